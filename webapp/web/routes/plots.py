"""Answers that need new fits. They run on request, and never on an edit's path."""

from dataclasses import replace

from flask import Blueprint

from webapp.model import diagnosis
from webapp.model.errors import InputError
from webapp.page import refits
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.page.view import View
from webapp.web.access import person
from webapp.web.lab import lab
from webapp.web.replies import current_scene

blueprint = Blueprint("plots", __name__)


@blueprint.get(f"/tables/<table_id>/plots/<any({', '.join(refits.REFITS)}, loses):name>")
def plot(table_id: str, name: str) -> str:
    with lab().audience.turn(person()):
        scene = current_scene()
        if scene.fit is None:
            raise InputError("There is no training rating, so there is nothing to plot.")
        if name == "loses":
            return _loses(scene)
        scene = replace(scene, view=replace(scene.view, plot=View.parse({"plot": name}).plot))
        drawn = refits.draw(scene)
    lab().audience.changed(table_id)
    return render("plots/refit.html", scene, plot=drawn, question=refits.question(scene))


def _loses(scene: Scene) -> str:
    assert scene.evaluation is not None
    found = diagnosis.diagnose(scene.evaluation)
    better = diagnosis.better_preset(scene.evaluation) if found.loses else None
    return render(
        "dialogs/loses.html", scene, found=found, better=better, few_shared=diagnosis.FEW_SHARED, weak=diagnosis.WEAK
    )
