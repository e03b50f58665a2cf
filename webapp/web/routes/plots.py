"""Answers that need new fits. They run on request, and never on an edit's path."""

import threading
from weakref import WeakKeyDictionary

from flask import Blueprint

from webapp.model import diagnosis
from webapp.model.errors import InputError
from webapp.model.scores import loses
from webapp.page import refits
from webapp.page.jobs import Job
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.web.access import person
from webapp.web.lab import lab
from webapp.web.replies import current_scene

blueprint = Blueprint("plots", __name__)

# Two windows may ask for the same plot, and its work can run in only one thread at a time.
_locks = WeakKeyDictionary[Job, threading.Lock]()


@blueprint.get(f"/tables/<table_id>/plots/<any({', '.join(refits.REFITS)}, loses):name>")
def plot(table_id: str, name: str) -> str:
    """Do a slice of a job. Reply with its plot, or with nothing if the page must ask for its whole screen again."""
    with lab().audience.turn(person()):
        scene = current_scene()
        if scene.fit is None:
            raise InputError("There is no training rating, so there is nothing to plot.")
        if name == "loses":
            return _loses(scene)
        job = refits.REFITS[name].advance(scene, alone=lambda job: _locks.setdefault(job, threading.Lock()))
    if job.finished:
        lab().audience.changed(table_id)
    return render("plots/refit.html", scene, job=job) if name in refits.PLOTS else ""


def _loses(scene: Scene) -> str:
    assert scene.evaluation is not None
    found = diagnosis.diagnose(scene.evaluation)
    better = diagnosis.better_preset(scene.evaluation) if found.loses else None
    return render(
        "dialogs/loses.html",
        scene,
        found=found,
        better=better,
        loses=loses,
        few_shared=diagnosis.FEW_SHARED,
        weak=diagnosis.WEAK,
    )
