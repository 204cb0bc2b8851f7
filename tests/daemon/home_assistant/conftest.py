import pytest

from tests.daemon.home_assistant.scenes import Home


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "home")
    yield home
    home.close()
