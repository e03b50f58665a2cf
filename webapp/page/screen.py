"""A table's whole screen, to edit or to watch, and what surrounds every screen."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from webapp.page.activities import GuessSummary, RatingSummary
from webapp.page.invitation import Invitation
from webapp.page.lesson import Lesson
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.page.workbench import watched_workbench, workbench


@dataclass(frozen=True)
class Frame:
    """What a screen shows that is not in its table: who is looking, and what the class is doing."""

    stream: str = "/events?follow"  # where the page hears of changes
    stamps: str = ""  # the versions that this screen shows, to compare with what it hears
    instructor: bool = False
    undo: str | None = None  # what Undo would take back
    redo: str | None = None
    invitation: Invitation | None = None
    followed: bool = False  # the class follows this window
    private: bool = False  # it follows another
    left_behind: str = ""  # the table that the class stays on
    tab: str = ""  # a student's current tab
    activities: Mapping[str, bool] = field(default_factory=dict)  # a student's other tabs, and whether each is open
    rating: RatingSummary | None = None
    guess: GuessSummary | None = None


def table_screen(scene: Scene, frame: Frame) -> str:
    if scene.view.step or scene.view.mode == "learn":
        lesson = Lesson(scene)
        return render(f"lesson/{lesson.template}.html", lesson.scene, frame=frame, lesson=lesson, w=lesson.worked)
    parts = workbench(scene) if scene.links else watched_workbench(scene, from_end=bool(frame.rating))
    return render("screens/workbench.html", scene, frame=frame, parts=parts)
