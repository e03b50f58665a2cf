"""Rate: each student fills one row of a table.

Ratings are stored one by one as they arrive, and gathered into their table many at a time.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from flask import Blueprint, Response, request

from webapp.model.errors import InputError
from webapp.model.limits import check_name
from webapp.model.ratings import Ratings
from webapp.model.scale import Scale
from webapp.model.table import Table
from webapp.page.activities import own_ratings, rating_summary
from webapp.page.edits import Request, read_rating, read_scale
from webapp.page.predictors import prediction
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.page.screen import Frame, Slot
from webapp.page.view import View
from webapp.store.change import Change
from webapp.store.document import Cells, Document, make_cells
from webapp.store.history import Author
from webapp.web.classroom.activity import Activity, Tab
from webapp.web.classroom.names import friendly_name
from webapp.web.classroom.room import classroom
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import go_to

MAX_MOVIES = 30
HOLD_OUT_FROM = 3
ROW = "row"  # a student's answer to this question is the identity of their row
THE_CLASS = Author("class", depth=0)

routes = Blueprint("rate", __name__, url_prefix="/activities/rate")


@dataclass(frozen=True)
class State:
    table: str = ""
    open: bool = False


class Rate(Activity[State]):
    name, blueprint, kind = "rate", routes, State

    def reset(self) -> None:
        self.lab.table(self.state.table)  # gathers the last ratings
        super().reset()

    def busy(self) -> str:
        return "The class is rating. Close rating first." if self.state.open else ""

    def check(self, document: Document, change: Change) -> None:
        """Refuse the instructor's changes to the cells of rows that stay."""
        if not (self.state.open and self.state.table == document.id):
            return
        users, movies = change.cells["user"], change.cells["movie"]
        # Cells of a row or column that is being restored by undo are not yet in the table.
        if ((document.users.positions(users) >= 0) & (document.movies.positions(movies) >= 0)).any():
            raise InputError("While rating is open, only each student can fill their row. Close rating to edit it.")

    def check_deletion(self, document: Document) -> None:
        if self.state.open and self.state.table == document.id:
            raise InputError("The class is rating in this table. Close rating first.")

    def row_of(self, table_id: str, student: str) -> int | None:
        user = self.room.roster.answers_by(table_id, student).get(ROW)
        return None if user is None else int(user)

    def store(self, student: str, edit: Mapping[str, Any]) -> None:
        document = self.lab.tables.get(self.state.table)
        if not (document and self.state.open and edit.get("round") == document.id):
            raise InputError("That rating was not saved, because rating has closed.")
        asked = Request(edit, document, self.lab.orders)
        column = asked.line("movie")
        value, _ = read_rating(asked.text("text"), document.table.scale, document.table.movies[column])
        user = self.row_of(document.id, student)
        if user is not None and document.users.position(user) is None:
            raise InputError("The instructor has removed your row.")
        self.room.roster.deliver(document.id, student, int(document.movies.ids[column]), value)

    def gather(self, table_id: str) -> bool:
        if not self.room.roster.has_deliveries(table_id):
            return False
        self.lab.history.edit(table_id, THE_CLASS, secrets.token_hex(8), self._change)
        return True

    def _change(self, document: Document) -> tuple[str, Change]:
        roster, rows, names = self.room.roster, [], dict[int, str]()
        for student, given in roster.take_deliveries(document.id).items():
            user, number = self.row_of(document.id, student), roster.number(student) or 1
            if user is None:
                user = document.users.next_id + len(names)
                names[user] = friendly_name(number)
                roster.answer(document.id, student, ROW, user)
            for movie in given:
                roster.answer(document.id, student, str(movie), 1)
            rows.append(row_with(document, user, given, number))
        return "rate", Change(np.concatenate(rows), names) if rows else Change()

    def catch_up(self) -> None:
        if document := self.lab.table(self.state.table):
            self.room.stir(self.name, document.revision)

    def tab(self) -> Tab | None:
        """Once closed, it stays while its table is the shared one."""
        if self.state.open:
            return Tab("Rate", "Rate the movies now")
        return Tab("Rate", "") if self.state.table and self.state.table == self.room.state.table else None

    def phone(self, student: str, frame: Frame) -> str:
        lab, state, roster = self.lab, self.state, self.room.roster
        document = (lab.table if roster.has_deliveries(state.table, student) else lab.tables.get)(state.table)
        if document is None:
            return ""
        user = self.row_of(document.id, student)
        answered = {int(question) for question in roster.answers_by(document.id, student) if question != ROW}
        scene = replace(lab.scene(document, View()), links=False)
        row = scene.document.users.position(user)
        column = scene.document.movies.position(request.args.get("movie", None, int))
        why = None
        if scene.evaluation and scene.fit and row is not None and column is not None:
            why = prediction(scene.evaluation, scene.fit, (row, column), "neighborhood", most_terms=3)
        return render(
            "class/rate/phone.html",
            scene,
            movies=own_ratings(scene, row, answered),
            choices=[(value, scene.numbers.exact(value)) for value in scene.table.scale.choices()],
            why=why,
            mine="" if row is None else f"{document.id}.{user}",
            own_name="" if row is None else scene.name("user", row),
            removed=user is not None and row is None,
            open=state.open,
            frame=replace(
                frame,
                stamps=f"{frame.stamps} crowd-rate={scene.document.revision}",
                stream=f"{frame.stream}?crowd=rate",
            ),
        )

    def part(self, slot: Slot, scene: Scene, frame: Frame) -> str:
        if slot == "banner" and self.state.open and self.state.table == scene.document.id:
            return render("class/rate/banner.html", scene, frame=frame, rating=rating_summary(scene))
        return ""


@routes.get("")
def dialog() -> str:
    return render("class/rate/dialog.html")


@routes.post("")
def start() -> Response:
    classroom().check_free()
    table = empty_table(request.form.get("movies", ""), read_scale(request.form))
    document = lab().tables.create(table, INSTRUCTOR)
    classroom()[Rate].update(table=document.id, open=True)
    classroom().follow_this_window(document.id)
    return go_to(f"/tables/{document.id}")


@routes.post("/close")
def close() -> Response:
    classroom()[Rate].update(open=False)
    return go_to("")


@routes.post("/reopen")
def reopen() -> Response:
    classroom().check_free()
    document = lab().table(classroom()[Rate].state.table)
    if document is None or document.deleted:
        raise InputError("The table that the class rated has been deleted. Restore it first.")
    classroom()[Rate].update(open=True)
    return go_to("")


def empty_table(titles: str, scale: Scale) -> Table:
    """Make the table for a list of movies, one to a line."""
    movies = tuple(title.strip() for title in titles.splitlines() if title.strip())
    if not 2 <= len(movies) <= MAX_MOVIES:
        raise InputError(f"List from 2 to {MAX_MOVIES} movies, one to a line.")
    for movie in movies:
        check_name(movie)
        if movies.count(movie) > 1:
            raise InputError(f"“{movie}” is listed twice.")
    return Table("Class ratings", (), movies, Ratings.of((0, len(movies)), [], [], [], []), scale)


def row_with(document: Document, user: int, given: dict[int, float | None], student_number: int) -> Cells:
    """Return a student's row with new ratings, of which exactly one is held out once there are enough.

    The held-out rating stays the same one for as long as it exists.
    """
    row = document.current(make_cells(user, document.movies.ids, np.nan, False))
    for movie, value in given.items():
        row["value"][row["movie"] == movie] = np.nan if value is None else value
    rated = np.flatnonzero(~np.isnan(row["value"]))
    held = [column for column in rated if row["test"][column]]
    row["test"] = False
    if len(rated) >= HOLD_OUT_FROM:
        row["test"][held[0] if held else rated[student_number % len(rated)]] = True
    return row
