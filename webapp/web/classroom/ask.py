"""Ask the room: the phones answer a question, and the reveal shows how the class did.

The question is a covered number of the lesson or, from guess.py, a few test ratings that are hidden meanwhile.
"""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from functools import cache
from typing import Any
from urllib.parse import urlencode

import numpy as np
from flask import Blueprint, Response, request

from webapp.model.errors import InputError
from webapp.page.asking import CoveredNumber, HiddenRatings, Outcome, namesakes, own_rmse
from webapp.page.grid import Face, grid
from webapp.page.lesson import Lesson
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.page.screen import Frame, Slot
from webapp.page.view import View
from webapp.practice.question import Question
from webapp.store.change import Change, among
from webapp.store.document import Document, make_cells
from webapp.store.results import Result
from webapp.web.audience import CellIds
from webapp.web.classroom.activity import SLIDE, Activity, Place, Tab
from webapp.web.classroom.following import asked_view
from webapp.web.classroom.names import friendly_name
from webapp.web.classroom.rate import Rate
from webapp.web.classroom.room import Classroom, classroom
from webapp.web.lab import INSTRUCTOR
from webapp.web.replies import current_scene, go_to

SLIDE_PARTS = ("step", "user", "movie", "shown", "covers")  # of a view: the last two lift covers

routes = Blueprint("ask", __name__, url_prefix="/activities")


@dataclass(frozen=True)
class State:
    rounds: list[str] = field(default_factory=list)  # a name for each time that the question was asked
    open: bool = False
    table: str = ""
    cells: list[list[int]] = field(default_factory=list)  # the hidden ratings: [user, movie], by identity
    question: dict[str, Any] = field(default_factory=dict)  # or else the covered number,
    view: dict[str, str] = field(default_factory=dict)  # the slide that covers it,
    revision: int = 0  # and the table's revision then
    outcome: Outcome = field(default_factory=dict)  # from the reveal on


class Ask(Activity[State]):
    name, blueprint, kind = "ask", routes, State

    def __init__(self, room: Classroom) -> None:
        super().__init__(room)
        state = self.state
        self._given = room.roster.answers_to(state.rounds[-1]) if state.rounds else {}  # in the latest round
        self._shown = False  # whether the followed window has been to the outcome
        self._subject: CoveredNumber | HiddenRatings | None = None
        if state.rounds and not (state.open or state.outcome):  # format 1 kept the guesses alone
            self.update(outcome=self.subject().outcome(self._scene(), [list(self._given.values())]))

    def subject(self) -> CoveredNumber | HiddenRatings:
        state, document = self.state, self.lab.tables.get(self.state.table)
        assert document is not None
        if not (self._subject and self._subject.document is document):
            asked = state.question
            self._subject = (
                CoveredNumber(document, Question(**asked)) if asked else HiddenRatings(document, state.cells)
            )
        return self._subject

    # Its rounds.

    def start(self, state: State) -> None:
        with self.lab.database.transaction():
            self.room.make_way()
            self._given, self._subject = {}, None
            self.update(**asdict(replace(state, rounds=[secrets.token_hex(6)], open=True)))

    def again(self) -> None:
        self._finish_round(
            lambda scene: {"rounds": [*self.state.rounds, secrets.token_hex(6)], "open": True, "outcome": {}}
        )

    def reveal(self) -> None:
        def revealed(scene: Scene) -> dict[str, Any]:
            rounds = [list(self.room.roster.answers_to(each).values()) for each in self.state.rounds]
            return {"open": False, "outcome": self.subject().outcome(scene, rounds)}

        if self.state.open:
            self._shown = False
            self._finish_round(revealed)

    def reset(self) -> None:
        if self.state.open:
            self._finish_round(lambda scene: asdict(State()))
        super().reset()

    def _finish_round(self, following: Callable[[Scene], dict[str, Any]]) -> None:
        """Record an open round's marks and go on in one step, so that no screen shows what lies between."""
        before, scene = self.state, self._scene()
        with self.lab.database.transaction():
            if self.state is not before:  # a second press of the same key
                return
            if before.open:
                self._record(scene)
            changes = following(scene)
            if changes.get("rounds", before.rounds) != before.rounds:
                self._given = {}
            self.update(**changes)

    def _record(self, scene: Scene) -> None:
        room, subject, now = self.room, self.subject(), datetime.now()
        results = []
        for student, given in self._given.items():
            number, name, _ = room.roster.students[student]
            who = f"{now:%Y-%m-%d}", f"{now:%H:%M}", room.state.number, friendly_name(number), name, scene.table.name
            for skill, question, *marked in subject.marks(scene, given):
                results.append(Result._make((*who, skill, question, len(self.state.rounds), *marked)))
        room.results.add(results)

    def _scene(self) -> Scene:
        return Lesson(self.lab.current_scene(self.subject().document, View.parse(self.state.view))).scene

    # Its rules.

    def give_way(self) -> None:
        if self.state.open:
            doing = "answering a question" if self.state.question else "guessing"
            raise InputError(f"The class is {doing}. Reveal or end that first.")
        self.reset()

    def steer(self, place: Place) -> Place:
        """Hold the class at the question until its outcome has been shown. Going on after that ends it."""
        state = self.state
        if not state.rounds:
            return place
        if self._is_at(place):
            self._shown = not state.open
        elif place.table and (state.open or not self._shown):
            # Any other table or slide may give the answer away.
            return self.room.place if self._is_at(self.room.place) else Place(state.table, state.view)
        elif not (self._is_at(place, SLIDE_PARTS[:-2]) or (state.open and state.cells)):
            self.reset()  # only a guess stays open from one lecture to the next
        return place

    def _is_at(self, place: Place, parts: tuple[str, ...] = SLIDE_PARTS) -> bool:
        return self._shows(place.table, View.parse(place.view), parts)

    def _shows(self, table_id: str, view: View, parts: tuple[str, ...] = SLIDE_PARTS) -> bool:
        """Say whether a view is of the question's table and, for a covered number, of its slide."""
        asked = View.parse(self.state.view)
        same = not self.state.question or all(getattr(view, part) == getattr(asked, part) for part in parts)
        return same and table_id == self.state.table

    def is_on(self, scene: Scene) -> bool:
        """Say whether a screen is the question's own. An edit after the reveal makes a covered number another one."""
        unchanged = not self.state.question or scene.document.revision == self.state.revision
        return bool(self.state.rounds) and unchanged and self._shows(scene.document.id, scene.view)

    def covers(self) -> bool:
        return self.state.open and bool(self.state.question)

    def hidden(self, document: Document) -> CellIds:
        state = self.state
        if not (state.open and state.cells):
            return ()
        cells = tuple((user, movie) for user, movie in state.cells if document.position(user, movie))
        if state.table in (document.id, document.origin):
            return cells
        guessed = self.lab.tables.get(state.table) if document.owner != INSTRUCTOR else None
        return namesakes(cells, guessed, document) if guessed else ()

    def check(self, document: Document, change: Change) -> None:
        """Refuse a change that would change the answer, or whose outcome could give a hidden rating away."""
        if self.covers() and document.id == self.state.table:
            raise InputError("The class is working on this table. It can change after the reveal.")
        if not (hidden := self.hidden(document)):
            return
        users, movies = zip(*hidden, strict=True)
        names = [change.users.get(user, "") for user in users] + [change.movies.get(movie, "") for movie in movies]
        if None in names or among(change.cells, make_cells(users, movies, np.nan, False)).any():
            raise InputError("The class is guessing a rating there. It can change after the reveal.")
        if change.scale:
            raise InputError("The class is guessing on this scale. It can change after the reveal.")

    def check_deletion(self, document: Document) -> None:
        if self.state.open and document.id == self.state.table:
            doing = "working" if self.state.question else "guessing"
            raise InputError(f"The class is {doing} in this table. Reveal or end that first.")
        if document.id == self.state.table:
            self.reset()

    def store(self, student: str, edit: Mapping[str, Any]) -> None:
        state, item = self.state, str(edit.get("cell"))
        if not (state.open and edit.get("round") == state.rounds[-1]):
            raise InputError("That answer was not saved, because the question has closed.")
        value = self.subject().read(item, str(edit.get("text")))
        self.room.roster.answer(state.rounds[-1], student, item, value)
        self._given[student] = {**self._given.get(student, {}), item: value}
        self.room.announce("class")

    # What it shows.

    def tab(self) -> Tab | None:
        """It has no tab of its own: the question comes to Follow."""
        call = "Answer the question now" if self.state.question else "Make your guess now"
        return Tab("", call, "follow") if self.state.open else None

    def own(self, scene: Scene) -> Callable[[str], str] | None:
        state, given, rows = self.state, self._given, self.room[Rate].rows(scene.document.id)
        if not state.rounds or scene.document.id != state.table:
            return None
        items = self.subject().items(scene) if state.open else []
        owners = {item.owner for item in items}

        @cache  # most of a hall gives one of a few answers
        def card(answers: tuple[tuple[str, float], ...], user: int | None) -> str:
            mine = dict(answers)
            if state.open:
                return render("class/ask/form.html", scene, state=state, items=items, mine=mine, user=user)
            score = own_rmse(state.outcome, mine) if state.cells else None
            return render("class/ask/verdict.html", scene, outcome=state.outcome, mine=mine, score=score)

        def of(student: str) -> str:
            user = rows.get(student)
            return card(tuple(given.get(student, {}).items()), user if user in owners else None)

        return of

    def part(self, slot: Slot, scene: Scene, frame: Frame) -> str:
        state, on = self.state, self.is_on(scene)
        presenting = not scene.links or (frame.instructor and scene.view.step)

        def show(template: str, about: Scene = scene, **names: object) -> str:
            names |= {"state": state, "outcome": state.outcome, "answered": len(self._given), "on": on}
            return render(f"class/ask/{template}.html", about, frame=frame, **names)

        if slot == "top" and frame.followed and state.rounds and (state.open or not self._shown):
            return "" if self._shows(scene.document.id, scene.view) else show("held", url=self.url)
        if slot == "banner" and on and state.cells and frame.instructor:
            return show("banner")
        if slot == "footer" and not frame.tab:
            lesson = Lesson(scene)
            askable = frame.followed and not state.open and not lesson.revealed and lesson.question
            return show("keys") if askable or on else ""
        if slot != "slide" or not (on and presenting):
            return ""
        if state.question:
            lesson = Lesson(scene)
            return "" if state.open else show("mistakes", lesson.scene, lesson=lesson, w=lesson.worked)
        if not state.open:
            return show("guesses")
        if scene.view.step not in ("", SLIDE):  # the lesson may go on while the class guesses
            return ""
        cells = [cell for ids in scene.hidden if (cell := scene.document.position(*ids))]
        rows = scene.rows.excerpt(6, [row for row, _ in cells])
        columns = scene.columns.excerpt(5, [column for _, column in cells])
        return show("guessing", cells=cells, grid=grid(scene, rows, columns, Face()))

    @property
    def url(self) -> str:
        view = dict.fromkeys(SLIDE_PARTS, "") | self.state.view if self.state.question else {}
        return f"/tables/{self.state.table}?{urlencode(view)}".rstrip("?")


@routes.post("/ask/<table_id>")
def ask(table_id: str) -> Response:
    """Send the phones the number that the asking window covers. If they have had it, that is another round."""
    activity, scene = classroom()[Ask], current_scene()
    lesson = Lesson(scene)
    if activity.state.question and activity.is_on(scene):
        activity.again()
        return go_to("")
    if not scene.view.step or lesson.revealed or lesson.question is None:
        raise InputError("There is no covered number here that the class could work out.")
    CoveredNumber(scene.document, lesson.question).key(scene.fit)
    question, revision = lesson.question.as_dict(), scene.document.revision
    activity.start(State(table=table_id, question=question, view=asked_view(), revision=revision))
    classroom().following.turn_here(table_id)
    return go_to("")


@routes.post("/ask/reveal")
def reveal() -> Response:
    """Close the question. A window that has gone elsewhere comes back to see the outcome."""
    activity = classroom()[Ask]
    activity.reveal()
    return go_to(activity.url if "back" in request.args and activity.state.rounds else "")


@routes.post("/ask/end")
def end() -> Response:
    classroom()[Ask].reset()
    return go_to("")
