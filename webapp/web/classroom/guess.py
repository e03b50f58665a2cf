"""Guess: the instructor hides a few test ratings, and the class guesses them."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from flask import Blueprint, Response, request

from webapp.model.errors import InputError
from webapp.model.ratings import Ratings
from webapp.page.activities import guess_summary
from webapp.page.edits import read_rating
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.page.screen import Frame, Slot
from webapp.page.view import View
from webapp.store.change import Change, among
from webapp.store.document import Document, make_cells
from webapp.web.access import own_table
from webapp.web.audience import CellIds
from webapp.web.classroom.activity import Activity, Tab
from webapp.web.classroom.rate import Rate
from webapp.web.classroom.room import classroom
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import go_to, view

MAX_HIDDEN = 5
OFFERED = 20

routes = Blueprint("guess", __name__, url_prefix="/activities/guess")


@dataclass(frozen=True)
class State:
    round: str = ""
    table: str = ""
    cells: list[list[int]] = field(default_factory=list)  # [user, movie], by identity
    open: bool = False


class Guess(Activity[State]):
    name, blueprint, kind = "guess", routes, State

    def busy(self) -> str:
        return "The class is guessing. Reveal or end the guess first." if self.state.open else ""

    def pinned(self) -> str:
        return self.state.table if self.state.open else ""  # any other may hold the same ratings, unhidden

    def hidden(self, document: Document) -> CellIds:
        state = self.state
        if not state.open:
            return ()
        cells = tuple((user, movie) for user, movie in state.cells if document.position(user, movie))
        if state.table in (document.id, document.origin):
            return cells
        guessed = self.lab.tables.get(state.table) if document.owner != INSTRUCTOR else None
        return namesakes(cells, guessed, document) if guessed else ()

    def check(self, document: Document, change: Change) -> None:
        """Refuse a change whose outcome could give a hidden rating away, or spoil the guess."""
        if not (hidden := self.hidden(document)):
            return
        users, movies = zip(*hidden, strict=True)
        names = [change.users.get(user, "") for user in users] + [change.movies.get(movie, "") for movie in movies]
        if None in names or among(change.cells, make_cells(users, movies, np.nan, False)).any():
            raise InputError("The class is guessing a rating there. It can change after the reveal.")
        if change.scale:
            raise InputError("The class is guessing on this scale. It can change after the reveal.")

    def check_deletion(self, document: Document) -> None:
        if self.hidden(document):
            raise InputError("The class is guessing in this table. Reveal or end the guess first.")

    def store(self, student: str, edit: Mapping[str, Any]) -> None:
        state = self.state
        document = self.lab.tables.get(state.table)
        cells = [f"{user}.{movie}" for user, movie in state.cells]
        if not (document and state.open and edit.get("round") == state.round and edit.get("cell") in cells):
            raise InputError("That guess was not saved, because guessing has closed.")
        value, _ = read_rating(str(edit.get("text")), document.table.scale, "Your guess")
        if value is not None:
            self.room.roster.answer(state.round, student, edit["cell"], value)
            self.room.announce("class")

    def tab(self) -> Tab | None:
        if self.state.round and self.state.table == self.room.state.table:
            return Tab("Guess", "Make your guess now" if self.state.open else "")
        return None

    def phone(self, student: str, frame: Frame) -> str:
        state, roster = self.state, self.room.roster
        if (document := self.lab.tables.get(state.table)) is None:
            return ""
        scene = replace(self.lab.scene(document, View()), links=False)
        return render(
            "class/guess/phone.html",
            scene,
            guess=guess_summary(scene, state.cells, {} if state.open else roster.answers_to(state.round)),
            own=roster.answers_by(state.round, student),
            own_row=document.users.position(self.room[Rate].row_of(document.id, student)),
            round=state.round,
            frame=frame,
        )

    def part(self, slot: Slot, scene: Scene, frame: Frame) -> str:
        state = self.state
        if slot == "banner" and state.round and state.table == scene.document.id:
            summary = guess_summary(scene, state.cells, self.room.roster.answers_to(state.round))
            return render("class/guess/banner.html", scene, frame=frame, guess=summary)
        return render("class/guess/controls.html") if slot == "footer" and scene.hidden and frame.instructor else ""


@routes.get("/<table_id>")
def dialog(table_id: str) -> str:
    scene = lab().scene(own_table(), view())
    test = scene.table.ratings.where(scene.table.ratings.test)
    shown_first = np.argsort(scene.rows.places[test.users] + scene.columns.places[test.movies], kind="stable")[:OFFERED]
    cells = sorted(zip(test.users[shown_first].tolist(), test.movies[shown_first].tolist(), strict=True))
    return render("class/guess/dialog.html", scene, cells=cells, most=MAX_HIDDEN)


@routes.post("/<table_id>")
def start(table_id: str) -> Response:
    classroom().check_free()
    document = own_table()
    with lab().database.transaction():
        if "fresh" in request.form:
            drawn = draw_fresh(document.table.ratings)
            cells = document.cells(replace(drawn, test=~drawn.test))
            change = "hold out ratings to guess", Change(cells)
            lab().history.edit(table_id, lab().author(INSTRUCTOR), secrets.token_hex(8), lambda _: change)
        else:
            ids = np.array(request.form.getlist("cell", _cell_ids), np.int32).reshape(-1, 2)
            cells = make_cells(ids[:, 0], ids[:, 1], np.nan, True)
        if not 1 <= len(cells) <= MAX_HIDDEN:
            raise InputError(f"Choose from one to {MAX_HIDDEN} ratings to hide.")
        if not lab().changed(table_id).current(cells)["test"].all():
            raise InputError("One of those is no longer a test rating. Choose again.")
        hidden = [[int(cell["user"]), int(cell["movie"])] for cell in cells]
        classroom()[Guess].update(round=secrets.token_hex(6), table=table_id, cells=hidden, open=True)
    classroom().follow_this_window(table_id)
    return go_to("")


@routes.post("/reveal")
def reveal() -> Response:
    classroom()[Guess].update(open=False)
    return go_to("")


@routes.post("/end")
def end() -> Response:
    classroom()[Guess].reset()
    return go_to("")


def namesakes(cells: CellIds, guessed: Document, other: Document) -> CellIds:
    """Return those hidden cells that another table has under the same names, as a copy of a duplicate does."""

    def names(document: Document, user: int, movie: int) -> tuple[str, str] | None:
        cell = document.position(user, movie)
        return cell and (document.table.users[cell[0]], document.table.movies[cell[1]])

    return tuple(cell for cell in cells if names(guessed, *cell) == names(other, *cell))


def draw_fresh(ratings: Ratings) -> Ratings:
    """Pick training ratings to hide, leaving each user and movie another where possible."""
    training = ratings.training
    users, movies = np.bincount(training.users), np.bincount(training.movies)
    picked = np.zeros(len(training), np.bool_)
    luck = np.random.default_rng().random(len(training))
    for _ in range(min(MAX_HIDDEN, len(training) - 1)):
        spare = (users[training.users] > 1) & (movies[training.movies] > 1)
        entry = np.argmax(np.where(picked, -1, luck + spare))
        picked[entry] = True
        users[training.users[entry]] -= 1
        movies[training.movies[entry]] -= 1
    return training.where(picked)


def _cell_ids(text: str) -> tuple[int, int]:
    user, movie = text[:19].split(".")
    return int(user[:9]), int(movie[:9])
