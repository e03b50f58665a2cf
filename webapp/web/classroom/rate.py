"""Rate: each student fills one row of a table.

Ratings are stored one by one as they arrive, and gathered into their table many at a time.
"""

import math
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from flask import Blueprint, Response, request

from webapp.model.errors import InputError
from webapp.model.limits import check_name
from webapp.model.ratings import Ratings, Vector
from webapp.model.scale import Scale
from webapp.model.table import Table
from webapp.page.edits import Request, read_rating, read_scale
from webapp.page.numbers import Numbers
from webapp.page.predictors import prediction
from webapp.page.rating import own_predictions, own_ratings, rating_summary
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.page.screen import Frame, Slot
from webapp.page.view import View
from webapp.store.change import Change
from webapp.store.document import Cells, Document, make_cells
from webapp.store.history import Author
from webapp.web.classroom import limits
from webapp.web.classroom.activity import SLIDE, Activity, Tab
from webapp.web.classroom.names import friendly_name
from webapp.web.classroom.room import Classroom, classroom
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
    settled: int = 0  # rows with a lower identity were there when rating reopened, so their marks are the instructor's


class Rate(Activity[State]):
    name, blueprint, kind = "rate", routes, State

    def __init__(self, room: Classroom) -> None:
        super().__init__(room)
        self._gatherings = 0  # with the fit's revision, this tells a phone that its screen is out of date
        answers = room.roster.answers_to(self.state.table)
        self._rows = {student: int(own[ROW]) for student, own in answers.items() if ROW in own}

    def start(self, table_id: str) -> None:
        self._rows = {}
        self.update(table=table_id, open=True, settled=0)

    def close(self) -> None:
        self.update(open=False)
        self.lab.table(self.state.table)  # gathers the last ratings

    def reset(self) -> None:
        self.close()
        super().reset()

    def give_way(self) -> None:
        if self.state.open:
            raise InputError("The class is rating. Close rating first.")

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

    def rows(self, table_id: str) -> Mapping[str, int]:
        """Return the identity of each student's row in a table."""
        return self._rows if table_id == self.state.table else {}

    def store(self, student: str, edit: Mapping[str, Any]) -> None:
        document = self.lab.tables.get(self.state.table)
        if not (document and self.state.open and edit.get("round") == document.id):
            raise InputError("That rating was not saved, because rating has closed.")
        asked = Request(edit, document, self.lab.orders)
        column = asked.line("movie")
        value, _ = read_rating(asked.text("text"), document.table.scale, document.table.movies[column])
        user = self._rows.get(student)
        if user is not None and user < document.users.next_id and document.users.position(user) is None:
            raise InputError("The instructor has removed your row.")
        self.room.roster.deliver(document.id, student, int(document.movies.ids[column]), value)
        self.room.news.set()

    def gather(self, table_id: str) -> bool:
        if not self.room.roster.has_deliveries(table_id):
            return False
        self.lab.history.edit(table_id, THE_CLASS, secrets.token_hex(8), self._change)
        return True

    def _change(self, document: Document) -> tuple[str, Change]:
        roster, by_user, names = self.room.roster, {}, dict[int, str]()
        for student, given in roster.take_deliveries(document.id).items():
            row = roster.answers_by(document.id, student).get(ROW)
            user = document.users.next_id + len(names) if row is None else int(row)
            if row is None:
                names[user] = friendly_name(roster.students[student].number)
                roster.answer(document.id, student, ROW, user)
                self._rows[student] = user
            for movie in (movie for movie, value in given.items() if value is None):
                roster.answer(document.id, student, str(movie), 1)
            by_user[user] = given
        self._gatherings += 1
        return "rate", Change(rated(document, by_user, self.state.settled), names) if by_user else Change()

    def rushing(self) -> bool:
        return self.state.open

    def catch_up(self) -> None:
        """Gather the ratings, have them fitted, and tell the phones of each fit that is ready."""
        document = self.lab.table(self.state.table) if self.tab() else None
        if document and (result := self.lab.result(self.lab.unfitted(document, View()))):
            self.room.stir(document.id, self._gatherings + result.document.revision)

    def tab(self) -> Tab | None:
        """Once closed, it stays while its table is the shared one."""
        if self.state.open or (self.state.table and self.state.table == self.room.state.table):
            return Tab("Rate", "Rate the movies now" if self.state.open else "", self.name)
        return None

    def phone(self, student: str, frame: Frame) -> str:
        """Render a student's own ratings as they stand, with predictions from whichever fit was last ready."""
        lab, state, roster = self.lab, self.state, self.room.roster
        with lab.database.lock:  # so that no rating is between the queue and the table
            gatherings = self._gatherings
            document, user = lab.tables.get(state.table), self.rows(state.table).get(student)
            waiting, answers = roster.deliveries_by(state.table, student), roster.answers_by(state.table, student)
        if document is None or document.deleted:
            return ""
        scene = replace(lab.unfitted(document, View()), links=False, covered=self.room.covered)
        result = lab.result(scene)
        fitted = scene
        if result and not scene.covered:
            fitted = replace(Scene.of(result.document.table), document=result.document, result=result)
        cell, why = fitted.document.position(user, request.args.get("movie", None, int)), None
        if fitted.evaluation and fitted.fit and cell:
            why = prediction(fitted.evaluation, fitted.fit, cell, "neighborhood", most_terms=3)
        unseen = {int(question) for question in answers if question != ROW}
        row, version = scene.document.users.position(user), gatherings + (result.document.revision if result else -1)
        return render(
            "class/rate/phone.html",
            replace(scene, result=result),
            movies=own_ratings(scene, user, unseen, waiting, finished=not state.open),
            predictions=own_predictions(fitted, user),
            choices=[(value, scene.numbers.exact(value)) for value in scene.table.scale.choices()],
            fitted=fitted,
            why=why,
            explained=request.args.get("movie", None, int) if why else None,
            own_name="" if row is None else scene.name("user", row),
            removed=user is not None and user < document.users.next_id and row is None,
            waiting=bool(waiting),
            open=state.open,
            frame=replace(
                frame,
                stamps=f"{frame.stamps} crowd-{document.id}={version}",
                stream=f"{frame.stream}?crowd={document.id}",
            ),
        )

    def own(self, scene: Scene) -> Callable[[str], str] | None:
        """Show each student their row, which the few rows in sight seldom include."""
        if not (rows := self.rows(scene.document.id)) or len(scene.columns) > 2 * MAX_MOVIES:
            return None
        ratings, document = scene.table.ratings, scene.document
        marked = np.full((2, *ratings.shape), np.nan)
        marked[:, ratings.users, ratings.movies] = ratings.values, ratings.test
        for user, movie in scene.hidden:
            marked[(1, *(document.position(user, movie) or ()))] = 1
        places = {user: row for row, user in enumerate(document.users.ids.tolist())}
        movies = tuple(scene.name("movie", column) for column in range(len(scene.columns)))

        def of(student: str) -> str:
            if (row := places.get(user := rows.get(student, -1))) is None:
                return ""
            return _row_card(f"{document.id}.{user}", scene.name("user", row), movies, marked[:, row].tobytes())

        return of

    def part(self, slot: Slot, scene: Scene, frame: Frame) -> str:
        if not (self.state.open and self.state.table == scene.document.id):
            return ""
        presenting = scene.view.step == SLIDE or not (scene.links or scene.view.step)
        if (slot == "banner" and frame.instructor) or (slot == "slide" and presenting):
            return render(f"class/rate/{slot}.html", scene, frame=frame, rating=rating_summary(scene))
        return ""


@lru_cache(maxsize=limits.MAX_STUDENTS)
def _row_card(key: str, name: str, movies: tuple[str, ...], marked: bytes) -> str:
    values, test = np.frombuffer(marked).reshape(2, -1).tolist()
    cells = [
        (movie, Numbers.exact(value) if not math.isnan(value) else "?" if held == 1 else "–", held == 1)
        for movie, value, held in zip(movies, values, test, strict=True)
    ]
    return render("class/rate/row.html", key=key, name=name, cells=cells)


@routes.get("")
def dialog() -> str:
    return render("class/rate/dialog.html")


@routes.post("")
def start() -> Response:
    table = empty_table(request.form.get("movies", ""), read_scale(request.form))
    classroom().make_way()
    document = lab().tables.create(table, INSTRUCTOR)
    classroom()[Rate].start(document.id)
    classroom().following.turn_here(document.id)
    return go_to(f"/tables/{document.id}")


@routes.post("/close")
def close() -> Response:
    classroom()[Rate].close()
    return go_to("")


@routes.post("/reopen")
def reopen() -> Response:
    document = lab().table(classroom()[Rate].state.table)
    if document is None or document.deleted:
        raise InputError("The table that the class rated has been deleted. Restore it first.")
    classroom().make_way()
    classroom()[Rate].update(open=True, settled=document.users.next_id)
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


def rated(document: Document, given: Mapping[int, Mapping[int, float | None]], settled: int) -> Cells:
    """Return the cells that new ratings change, given by user and movie.

    Once a row has enough, one is held out, and each is as likely as any other: the row has a fixed random order of the
    movies, and the first that was rated is the one. A settled row keeps the test marks that it has.
    """
    users, movies = np.array(list(given)), document.movies.ids
    rows = document.current(make_cells(users[:, None], movies, np.nan, False)).reshape(len(users), -1)
    values, test, was_test = rows["value"], rows["test"], rows["test"].copy()
    had, tapped = np.count_nonzero(~np.isnan(values), axis=1), np.zeros(rows.shape, np.bool_)
    for row, ratings in enumerate(given.values()):
        for movie, value in ratings.items():
            if (column := document.movies.position(movie)) is not None:
                values[row, column], tapped[row, column] = np.nan if value is None else value, True
    blank, kept = np.isnan(values), users < settled
    test &= ~blank & kept[:, None]
    enough = np.count_nonzero(~blank, axis=1) >= HOLD_OUT_FROM
    for row in np.flatnonzero(enough & ~(kept & ((had >= HOLD_OUT_FROM) | test.any(axis=1)))).tolist():
        luck = _luck(document.id, int(users[row]), document.movies.next_id)[movies]
        test[row, np.argmin(luck + blank[row])] = True
    changed: Cells = rows[tapped | (test != was_test)]
    return changed


@lru_cache(maxsize=limits.MAX_STUDENTS)
def _luck(table_id: str, user: int, movies: int) -> Vector:
    return np.random.default_rng([int(table_id, 16), user]).random(movies)
