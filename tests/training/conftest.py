import pytest

from tests.small_models import few_trees


@pytest.fixture(autouse=True)
def _few_trees():
    with few_trees():
        yield
