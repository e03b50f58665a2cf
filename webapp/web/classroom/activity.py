"""What every class activity is. Each method's default is to stay out of the way."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple

from flask import Blueprint

from webapp.page.scene import Scene
from webapp.page.screen import Frame, Slot
from webapp.store.change import Change
from webapp.store.document import Document
from webapp.web.audience import CellIds
from webapp.web.classroom.state import Kept, Value

if TYPE_CHECKING:
    from webapp.web.classroom.room import Classroom


SLIDE = "class"  # the step at which the instructor's window presents an activity


class Tab(NamedTuple):
    name: str  # empty for a call to another's tab
    call: str  # what students on other tabs are told, while there is something to do
    page: str  # the tab is /class/PAGE


class Place(NamedTuple):
    """What the class is shown."""

    table: str
    view: dict[str, str]


class Activity(Generic[Value]):
    name: ClassVar[str]  # of its stored state, its folder in templates/class/, and its page, /class/NAME
    blueprint: ClassVar[Blueprint]  # the instructor's routes
    kind: type[Value]  # its state

    def __init__(self, room: "Classroom") -> None:
        self.room, self.lab = room, room.lab
        self._kept = Kept(room.lab.database, self.name, self.kind)

    @property
    def state(self) -> Value:
        return self._kept.value

    def update(self, **changes: Any) -> None:
        """Change the state, and tell every page."""
        if self._kept.update(**changes):
            self.room.announce("class", "activity")

    def reset(self) -> None:
        """Start over, for a new class."""
        self.update(**asdict(self.kind()))

    # Its rules.

    def give_way(self) -> None:
        """Leave the screen to an activity that is about to open, or refuse to."""

    def steer(self, place: Place) -> Place:
        """Return where the class goes when the followed window goes to a place."""
        return place

    def covers(self) -> bool:
        """Say whether students' own screens must show no computed number."""
        return False

    def hidden(self, document: Document) -> CellIds:
        """Return the ratings that no screen may show."""
        return ()

    def check(self, document: Document, change: Change) -> None:
        """Refuse an edit that would spoil it."""

    def check_deletion(self, document: Document) -> None:
        """Refuse to have its table deleted."""

    # What students send.

    def store(self, student: str, edit: Mapping[str, Any]) -> None:
        """Store what a phone sent, or raise InputError."""

    def gather(self, table_id: str) -> bool:
        """Put into a table what has been stored for it, and say whether there was anything."""
        return False

    def rushing(self) -> bool:
        """Say whether what students send keeps changing the screen that they follow."""
        return False

    def catch_up(self) -> None:
        """Do what no request should wait for. This runs in the background, soon after any change."""

    # What it shows.

    def tab(self) -> Tab | None:
        """Return its tab on students' phones, if it has one now."""
        return None

    def phone(self, student: str, frame: Frame) -> str:
        """Render that tab."""
        return ""

    def own(self, scene: Scene) -> Callable[[str], str] | None:
        """Return what renders each student's own part of Follow. That must be quick, and not use the database."""
        return None

    def part(self, slot: Slot, scene: Scene, frame: Frame) -> str:
        """Render what it adds to a table's screen, in one of the frame's slots."""
        return ""
