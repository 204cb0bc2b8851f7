from pathlib import Path

import pytest
import sklearn.neighbors  # noqa: F401 (only libraries that are loaded can be limited)
from click.testing import CliRunner
from threadpoolctl import threadpool_limits

from homeadl.cli import main
from homeadl.wearable.model import Model
from homeadl.wearable.readers import read_dataset
from homeadl.wearable.simulator import simulate
from homeadl.wearable.windows import Windows

ROOT = Path(__file__).parents[2]
PEOPLE = ROOT / "sample_logs" / "wearable_people.csv.xz"
RECORDING = ROOT / "sample_logs" / "wearable_recording.csv"


def shared(name):
    path = ROOT.parent / "shared" / "data" / "wearable" / name
    if not path.exists():
        pytest.skip(f"{name} is not beside the repository")
    return path


def wearable(*arguments):
    return CliRunner().invoke(main, ["wearable", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="package", autouse=True)
def one_thread():
    """On a busy machine, threads that wait for each other make small fits many times slower."""
    with threadpool_limits(1):
        yield


@pytest.fixture
def saved(tmp_path):
    def save(table, name="data.csv", **options):
        table.to_csv(tmp_path / name, **{"index": False} | options)
        return tmp_path / name

    return save


@pytest.fixture(scope="package")
def people():
    return read_dataset(PEOPLE)


@pytest.fixture(scope="package")
def model(people):
    return Model.fit("default", Windows.cut(people), people.activities)


@pytest.fixture(scope="package")
def model_file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("wearable") / "model.npz"
    model.save(path)
    return path


@pytest.fixture(scope="package")
def stranger():
    """A labelled person who is not in the sample."""
    return simulate(5).query("subject == 5").reset_index(drop=True)
