"""Renders a table's screen: the workbench or the lesson, to edit or to watch."""

from typing import Any

from flask import render_template

from webapp.examples import EXAMPLES
from webapp.page.activities import GuessSummary, guess_summary, rating_summary
from webapp.page.lesson import Lesson
from webapp.page.scene import Scene
from webapp.page.workbench import watched_workbench, workbench
from webapp.web.lab import Lab


def context(scene: Scene) -> dict[str, Any]:
    """The names that every template about a table uses."""
    return {"s": scene, "f": scene.numbers, "example": EXAMPLES.get(scene.document.origin)}


def activities(lab: Lab) -> dict[str, bool]:
    """Name students' activities, and say which are open. A finished one stays while its table is the shared one."""
    state, offered = lab.classroom.state, {}
    if state.rating_open or (state.rating_table and state.rating_table == state.table):
        offered["rate"] = state.rating_open
    if state.guess and state.guess_table == state.table:
        offered["guess"] = state.guess_open
    return offered


def student_tabs(lab: Lab, tab: str) -> dict[str, Any]:
    """The names that a student's own screens use. Call it first, or an old state could go out as the new version."""
    version = lab.classroom.versions["activity"]
    return {"tab": tab, "activities": activities(lab), "stamps": f"activity={version}", "stream": "/events"}


def guess_on(lab: Lab, scene: Scene, phone: bool = False) -> GuessSummary | None:
    state = lab.classroom.state
    if not state.guess or state.guess_table != scene.document.id:
        return None
    # Until the reveal a phone shows no one else's guesses, and reading them all for each would be slow.
    answers = {} if phone and state.guess_open else lab.roster.answers_to(state.guess)
    return guess_summary(scene, state.guess_cells, answers)


def table_screen(lab: Lab, scene: Scene, **extra: Any) -> str:
    extra["invitation"] = lab.sharing.invitation()
    if scene.view.step:
        lesson = Lesson(scene)
        return render_template(
            f"lesson/{lesson.template}.html", lesson=lesson, w=lesson.worked, **context(lesson.scene), **extra
        )
    state = lab.classroom.state
    rating_open = state.rating_open and state.rating_table == scene.document.id
    return render_template(
        "screens/workbench.html",
        parts=workbench(scene) if scene.links else watched_workbench(scene, from_end=rating_open),
        rating=rating_summary(scene) if rating_open else None,
        guess=guess_on(lab, scene),
        **context(scene),
        **extra,
    )
