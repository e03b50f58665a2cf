"""Gathers what a screen shows of the class."""

from dataclasses import replace

from webapp.page.activities import GuessSummary, guess_summary, rating_summary
from webapp.page.render import context as context
from webapp.page.scene import Scene
from webapp.page.screen import Frame
from webapp.web.lab import Lab


def activities(lab: Lab) -> dict[str, bool]:
    """Name students' activities, and say which are open. A finished one stays while its table is the shared one."""
    state, offered = lab.classroom.state, {}
    if state.rating_open or (state.rating_table and state.rating_table == state.table):
        offered["rate"] = state.rating_open
    if state.guess and state.guess_table == state.table:
        offered["guess"] = state.guess_open
    return offered


def student_frame(lab: Lab, tab: str) -> Frame:
    """The frame of a student's own screen. Call it first, or an old state could go out as the new version."""
    version = lab.classroom.versions["activity"]
    return Frame("/events", f"activity={version}", tab=tab, activities=activities(lab))


def guess_on(lab: Lab, scene: Scene, phone: bool = False) -> GuessSummary | None:
    state = lab.classroom.state
    if not state.guess or state.guess_table != scene.document.id:
        return None
    # Until the reveal a phone shows no one else's guesses, and reading them all for each would be slow.
    answers = {} if phone and state.guess_open else lab.roster.answers_to(state.guess)
    return guess_summary(scene, state.guess_cells, answers)


def with_class(lab: Lab, scene: Scene, frame: Frame) -> Frame:
    """Add to a table's frame what the class is doing in it."""
    state = lab.classroom.state
    rating_open = state.rating_open and state.rating_table == scene.document.id
    return replace(
        frame,
        invitation=lab.sharing.invitation(),
        rating=rating_summary(scene) if rating_open else None,
        guess=None if scene.view.step else guess_on(lab, scene),
    )
