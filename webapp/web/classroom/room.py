"""The class as a whole: who is in it, what it follows, and the activities that have a say."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar, cast

from flask import Flask, request
from markupsafe import Markup

from webapp.model.errors import InputError
from webapp.page.grid import Face, grid, scrolled_window
from webapp.page.lesson import Lesson
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.page.screen import Frame, Slot
from webapp.page.view import View
from webapp.store.change import Change
from webapp.store.database import DiskFull
from webapp.store.document import Document
from webapp.store.history import Author
from webapp.store.results import Results
from webapp.store.roster import Roster
from webapp.web.access import person
from webapp.web.audience import Audience, CellIds
from webapp.web.classroom import limits
from webapp.web.classroom.activity import Activity, Place
from webapp.web.classroom.broadcast import Broadcast
from webapp.web.classroom.following import Following, asking_window
from webapp.web.classroom.names import friendly_name
from webapp.web.classroom.sharing import Sharing
from webapp.web.classroom.state import Kept, State
from webapp.web.lab import INSTRUCTOR, Lab, lab
from webapp.web.server.live import OWN, Subscription

Some = TypeVar("Some", bound=Activity[Any])


class Classroom(Audience):
    def __init__(self, app: Flask, lab: Lab, activities: list[type[Activity[Any]]]) -> None:
        self.lab = lab
        self.roster = Roster(lab.database)
        self.results = Results(lab.database)
        self.present: set[str] = set()  # the students seen since sharing began
        self.news = threading.Event()  # set when what the class follows may have changed
        # Versions start from the clock, so that none repeats after a restart.
        self.versions = dict.fromkeys(("class", "activity"), time.time_ns() // 1000)
        self.wrong_codes = limits.Allowance(per_second=2, burst=20)
        self.screens = limits.Allowance(per_second=10, burst=20)  # sent in reply to a rush of edits
        self._requests = limits.Allowance(per_second=10, burst=100)
        self._kept = Kept(lab.database, "class", State)
        self._announcing, self._slow_work = threading.Lock(), threading.Lock()
        self._size_at_start = lab.database.size()
        self._covered = self._shows_a_cover()
        self.activities = {kind.name: kind(self) for kind in activities}
        self.sharing = Sharing(app, self)
        self.following = Following(self)
        self.broadcast = Broadcast(self, app.logger)

    def close(self) -> None:
        self.broadcast.close()
        self.sharing.stop()

    def __getitem__(self, kind: type[Some]) -> Some:
        return cast(Some, self.activities[kind.name])

    # Its state.

    @property
    def state(self) -> State:
        return self._kept.value

    @property
    def place(self) -> Place:
        return Place(self.state.table, self.state.view)

    def update(self, **changes: Any) -> None:
        with self.lab.database.transaction():
            old, covered = self.state, self._covered
            if "table" in changes:
                place = Place(changes["table"], changes.get("view", old.view))
                for activity in self.activities.values():
                    place = activity.steer(place)
                changes |= place._asdict()
            if not self._kept.update(**changes):
                return
            self._covered = self._shows_a_cover()
        same = replace(self.state, view=old.view) == old
        self.announce(*(() if same else ("class",)), *(() if same and covered == self._covered else ("activity",)))

    def announce(self, *topics: str) -> None:
        """Have pages ask again: "class" is heard by the instructor's, and "activity" by students'."""
        with self._announcing:
            for topic in topics:
                self.versions[topic] += 1
                self.lab.hub.stamp(topic, self.versions[topic])
        self.news.set()

    def stir(self, name: str, version: int) -> None:
        """Have the phones that listen to /events?crowd=NAME ask again, a few at a time."""
        if self.versions.get(topic := f"crowd-{name}") != version:
            self.versions[topic] = version
            self.lab.hub.stamp(topic, version)

    def make_way(self) -> None:
        """Prepare for an activity to open. Only one is open at a time."""
        for activity in self.activities.values():
            activity.give_way()

    def check_disk(self) -> None:
        if self.lab.database.size() - self._size_at_start > limits.COPIES_BYTES:
            raise InputError("The room for students' copies on the instructor's computer is used up.")

    @property
    def covered(self) -> bool:
        """Whether the class is working a number out, which students' own screens must not give them."""
        return self._covered or any(activity.covers() for activity in self.activities.values())

    def _shows_a_cover(self) -> bool:
        document, view = self.lab.tables.get(self.state.table), View.parse(self.state.view)
        if document is None or document.deleted or not (view.step or view.mode == "learn"):
            return False
        return not Lesson(self.lab.unfitted(document, view)).revealed

    # Its say in tables.

    def gather(self, table_id: str) -> bool:
        return any(activity.gather(table_id) for activity in self.activities.values())

    def changed(self, table_id: str = "") -> None:
        if table_id in ("", self.state.table):
            self.news.set()

    def follows(self, table_id: str) -> bool:
        return table_id == self.state.table

    def shared_table(self) -> str:
        return self.state.table

    def hidden(self, document: Document) -> CellIds:
        return tuple(cell for activity in self.activities.values() for cell in activity.hidden(document))

    def covers(self, person: str) -> bool:
        return person != INSTRUCTOR and self.covered

    def author(self, person: str) -> Author:
        def check(document: Document, change: Change) -> None:
            for activity in self.activities.values():
                activity.check(document, change)
            if person != INSTRUCTOR:
                limits.check_copy(document, change)
                self.check_disk()

        return Author(person, check=check) if person == INSTRUCTOR else Author(person, limits.COPY_UNDO, check)

    def check_deletion(self, document: Document) -> None:
        for activity in self.activities.values():
            activity.check_deletion(document)

    # Its say in screens.

    def frame(self, tab: str, document: Document | None = None) -> Frame:
        if person() != INSTRUCTOR:
            return Frame("/events", f"activity={self.versions['activity']}", tab=tab, parts=self.part)
        followed = document is not None and self.following.keep_up(document.id)
        return Frame(
            "/events",
            f"class={self.versions['class']}",
            instructor=True,
            shareable=True,
            invitation=self.sharing.invitation(),
            followed=followed,
            private=not followed and bool(asking_window()),
            parts=self.part,
        )

    def part(self, slot: Slot, scene: Scene | None, frame: Frame) -> Markup:
        parts = [each.part(slot, scene, frame) for each in self.activities.values() if scene]
        if slot == "top" and frame.tab:
            tabs = [tab for each in self.activities.values() if (tab := each.tab())]
            own = OWN if frame.tab == "follow" else self._name_call(person())
            parts.insert(0, render("class/top.html", frame=frame, tabs=tabs, own=Markup(own)))
        if slot == "slide" and scene and scene.covered:
            ratings = grid(scene, *scrolled_window(scene), Face())
            parts = [render("class/covered.html", scene, frame=frame, grid=ratings)]
        return Markup(next(filter(None, parts), "") if slot == "slide" else "".join(parts))

    def own(self, scene: Scene | None) -> Callable[[str], str] | None:
        """Return what renders each student's own part of Follow, if they have one."""
        parts: list[Callable[[str], str]] = [self._name_call] if self.state.names else []
        parts += [own for each in reversed(self.activities.values()) if scene and (own := each.own(scene))]
        return (lambda student: "".join(part(student) for part in parts)) if parts else None

    def shell(self, person: str) -> Mapping[str, object]:
        number = student.number if (student := self.roster.students.get(person)) else 0
        claim = person == INSTRUCTOR and self.following.unclaimed
        return {"student_number": number, "student_name": friendly_name(number) if number else "", "claim": claim}

    def resumed_view(self) -> Mapping[str, str]:
        return self.state.view if self.following.unclaimed else {}

    def subscription(self, versions: dict[str, int]) -> Subscription:
        """Followers are sent the screen itself. Other pages are sent versions, and ask for their own screen."""
        student = None if person() == INSTRUCTOR else person()
        if "follow" in request.args:
            return self.broadcast.subscription(student)
        topic = "activity" if student else "class"
        versions = {topic: self.versions[topic], **versions}
        # A topic that changes every phone's screen: the larger the class, the less often each one asks.
        crowd = request.args.getlist("crowd")[:1]
        heard = super().subscription(versions)
        topics = (*heard.topics, *(f"crowd-{name}" for name in crowd))
        return Subscription(
            topics, heard.first, lambda: 0.15 + len(crowd) * len(self.present) / limits.REFRESHES_A_SECOND, student
        )

    # Its students.

    def tunnel(self) -> str:
        return self.state.public_url

    def knows(self, student: str) -> bool:
        if student not in self.roster.students:
            return False
        with suppress(DiskFull):
            self.roster.see(student)
        if student not in self.present:
            self.present.add(student)
            self.announce("class")
        return True

    def needs_name(self, student: str) -> bool:
        known = self.roster.students.get(student)
        return self.state.names and known is not None and not known.name

    def _name_call(self, student: str) -> str:
        """Ask those who had joined before the instructor wanted names."""
        return render("class/name-call.html") if self.needs_name(student) else ""

    def charge(self, person: str, requests: float) -> bool:
        if person == INSTRUCTOR:
            return True
        if self._requests.wait(person):
            return False
        self._requests.spend(requests, person)
        return True

    @contextmanager
    def turn(self, person: str) -> Iterator[None]:
        """Let students do slow work one at a time."""
        if person == INSTRUCTOR:
            yield
            return
        if not self._slow_work.acquire(blocking=False):
            raise InputError("Another student's plot is running. Try again in a moment.")
        try:
            self._requests.spend(limits.SLOW_WORK_COST, person)
            yield
        finally:
            self._slow_work.release()


def classroom() -> Classroom:
    return cast(Classroom, lab().audience)
