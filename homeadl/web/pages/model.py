"""The model: which one serves, what each run gained, retraining and rolling back."""

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from homeadl.events.times import wall_clock
from homeadl.home.models import SERVING, available_models, roll_back
from homeadl.store.corrections import read_corrections
from homeadl.store.runs import RunStatus, read_runs, request_run
from homeadl.web import forms
from homeadl.web.confusion import confusion_of
from homeadl.web.visit import changing, site, tell, visit

RUNS_SHOWN = 14

pages = Blueprint("model", __name__, url_prefix="/model")


@pages.get("")
def show() -> ResponseReturnValue:
    db = visit().db
    serving, stored = SERVING.get(db), available_models(site().store.folder)
    latest = read_runs(db, RUNS_SHOWN)
    older = set(stored) - {run.id for run in latest}
    runs = latest + [
        run for number in sorted(older, reverse=True) for run in read_runs(db, id=number)
    ]
    serving_run = next((run for run in runs if run.id == serving), None)
    return render_template(
        "model.html",
        serving=serving,
        serving_run=serving_run,
        stored=stored,
        runs=runs,
        busy=any(run.status in (RunStatus.REQUESTED, RunStatus.RUNNING) for run in latest),
        answers=len(read_corrections(db)),
        confusion=serving_run and confusion_of(serving_run.scores),
    )


@pages.get("/run")
def one_run() -> ResponseReturnValue:
    """What one run's model mistook for what."""
    found = read_runs(visit().db, id=forms.field("run", forms.number))
    if not found:
        abort(404)
    return render_template("model/run.html", run=found[0], confusion=confusion_of(found[0].scores))


@pages.post("/retrain")
def retrain() -> ResponseReturnValue:
    with changing() as db:
        request_run(db, wall_clock())
    tell("Training has been asked for")
    return redirect(url_for(".show"), 303)


@pages.post("/serve")
def serve() -> ResponseReturnValue:
    run, before = forms.field("run", forms.number), SERVING.get(visit().db)
    with changing() as db:
        roll_back(site().store.folder, db, run)
    which = f"The model of run {run}" if run else "The starter model"
    tell(f"{which} is in use", url_for(".serve", run=before))
    return redirect(url_for(".show"), 303)
