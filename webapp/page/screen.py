"""A table's whole screen, to edit or to watch, and what surrounds every screen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from webapp.page.invitation import Invitation
from webapp.page.lesson import Lesson
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.page.workbench import watched_workbench, workbench

# Above every screen, above the grid, in the lesson's footer, and in place of the whole screen.
Slot = Literal["top", "banner", "footer", "slide"]


@dataclass(frozen=True)
class Frame:
    """What a screen shows that is not in its table: who is looking, and what the class is doing."""

    stream: str = "/events?follow"  # where the page hears of changes
    stamps: str = ""  # the versions that this screen shows, to compare with what it hears
    instructor: bool = False
    undo: str | None = None  # what Undo would take back
    redo: str | None = None
    shareable: bool = False  # a class could join
    invitation: Invitation | None = None
    followed: bool = False  # the class follows this window
    private: bool = False  # it follows another
    tab: str = ""  # a student's current tab
    parts: Callable[[Slot, Scene | None, "Frame"], Markup] = lambda slot, scene, frame: Markup()

    def part(self, slot: Slot, scene: Scene | None = None) -> Markup:
        """Return what the class adds to the screen."""
        return self.parts(slot, scene, self)


def table_screen(scene: Scene, frame: Frame) -> str:
    if slide := frame.part("slide", scene):
        return slide
    if scene.view.step or scene.view.mode == "learn":
        lesson = Lesson(scene)
        return render(lesson.source, lesson.scene, frame=frame, lesson=lesson, w=lesson.worked)
    parts = workbench(scene) if scene.links else watched_workbench(scene)
    return render("screens/workbench.html", parts.scene, frame=frame, parts=parts)
