"""A home's models: which one serves, and how another takes over.

Each is a file named for the run that made it. Run 0 is the starter model.
"""

from hashlib import sha256
from pathlib import Path

from sqlalchemy import Connection

from homeadl.errors import InputError, ModelError
from homeadl.events.times import DAY, NEVER
from homeadl.home.present import report_trouble
from homeadl.recognition.model import Model, starter_model
from homeadl.store.episodes import mark_stale
from homeadl.store.events import time_before
from homeadl.store.facts import HEARTBEAT, Fact
from homeadl.store.folder import Folder
from homeadl.store.runs import RunStatus, add_run

STARTER = 0
RELABELLED_DAYS = 7
MODELS_KEPT = 10

SERVING = Fact("serving", int, STARTER)
_GIVEN = Fact("given_model", tuple[str, int], ("", STARTER))


def model_file(folder: Folder, run: int) -> Path:
    return folder.models / f"{run}.npz"


def available_models(folder: Folder) -> list[int]:
    """The runs whose models can serve, newest first and the starter last."""
    runs = [int(file.stem) for file in folder.models.glob("*.npz") if file.stem.isdecimal()]
    return [*sorted(runs, reverse=True), STARTER]


def load_model(folder: Folder, run: int) -> Model:
    return starter_model() if run == STARTER else Model.load(model_file(folder, run))


def serving_model(folder: Folder, db: Connection) -> Model:
    """The model that labels the home's events."""
    return load_model(folder, SERVING.get(db))


def serve(db: Connection, run: int) -> None:
    """Hand over to another model, and have it label the last week again."""
    SERVING.set(db, run)
    relabel_lately(db)


def relabel_lately(db: Connection) -> None:
    """Ask for the last week's episodes to be worked out again."""
    if latest := time_before(db, (HEARTBEAT.get(db) or NEVER) + DAY):
        mark_stale(db, (latest - RELABELLED_DAYS * DAY, latest))


def roll_back(folder: Folder, db: Connection, run: int | None = None) -> int:
    """Serve the model of ``run``, or else the one before the serving one, and return its run."""
    available = available_models(folder)
    if run is None:
        if SERVING.get(db) == STARTER:
            raise InputError("the starter model is serving, and there is none before it")
        run = _earlier(folder, SERVING.get(db))
    if run not in available:
        raise InputError(f"run {run} has no model; 'homeadl models' lists those that have")
    load_model(folder, run)
    serve(db, run)
    return run


def sound_model(folder: Folder, db: Connection, now: int) -> Model:
    """The serving model. One that cannot be read is set aside, and an earlier one takes over."""
    while True:
        run = SERVING.get(db)
        try:
            return load_model(folder, run)
        except (ModelError, FileNotFoundError) as error:
            if run == STARTER:
                raise
            place, earlier = folder.set_aside(model_file(folder, run)), _earlier(folder, run)
            SERVING.set(db, earlier)
            heir = f"the model of run {earlier}" if earlier else "the starter model"
            cause = str(error).partition(";")[0]
            report_trouble(db, now, f"{cause}. It was set aside in {place}, and {heir} took over.")


def adopt(folder: Folder, db: Connection, file: Path, now: int) -> None:
    """Serve a model that a person gives. The same file again does not undo later training."""
    digest, run = _GIVEN.get(db)
    try:
        model = Model.load(file)
    except (ModelError, FileNotFoundError) as error:
        if not digest:
            raise
        report_trouble(db, now, f"{str(error).partition(';')[0]}. The stored model serves instead.")
        return
    given = sha256(file.read_bytes()).hexdigest()
    if given != digest or run not in available_models(folder):
        run = add_run(db, RunStatus.PROMOTED, now, finished=now, reason=f"Given as {file.name}.")
        model.save(model_file(folder, run))
        _GIVEN.set(db, (given, run))
        serve(db, run)


def prune_models(folder: Folder, db: Connection) -> None:
    """Keep the newest models, the serving one and the one that a person gave."""
    spared = {STARTER, SERVING.get(db), _GIVEN.get(db)[1]}
    for run in set(available_models(folder)[MODELS_KEPT:]) - spared:
        model_file(folder, run).unlink()


def _earlier(folder: Folder, run: int) -> int:
    return next(other for other in available_models(folder) if other < run)
