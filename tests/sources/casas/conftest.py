import pytest

from homeadl.sources.casas import read_log


@pytest.fixture
def read(tmp_path):
    """Reads text, or bytes, as a log."""

    def read(content, zone=None, name="log.txt", **more):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_log(path, zone, **more)

    return read
