"""Everything that one running server holds, and the steps that its routes share."""

import threading
from pathlib import Path

import numpy as np
from cachetools import LRUCache
from flask import Flask, current_app

from webapp.examples import EXAMPLES
from webapp.model.errors import InputError
from webapp.model.limits import MAX_REFIT_RATINGS
from webapp.page.scene import Scene
from webapp.page.view import View
from webapp.page.window import Order
from webapp.store.change import Change
from webapp.store.database import Database
from webapp.store.document import Document, Lines
from webapp.store.history import Author, History
from webapp.store.roster import Roster
from webapp.store.tables import Tables
from webapp.web.classroom import guessing, limits, rating
from webapp.web.classroom.collecting import Collector
from webapp.web.classroom.sharing import Sharing
from webapp.web.classroom.state import Classroom
from webapp.web.fits import Fits
from webapp.web.keys import Keys
from webapp.web.server.live import Hub

INSTRUCTOR = "instructor"


class Lab:
    def __init__(self, app: Flask, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.keys = Keys.load(folder)
        self.database = Database(folder / "ratings-lab.sqlite")
        self.tables = Tables(self.database)
        self.history = History(self.database, self.tables)
        self.roster = Roster(self.database)
        self.collector = Collector(self.database, self.history, self.roster)
        self.hub = Hub()
        self.news = threading.Event()  # set when what the class follows may have changed
        self.classroom = Classroom(self.database, self.hub, self.news.set)
        self.sharing = Sharing(app, self.hub, self.classroom)
        self.requests = limits.Allowance(per_second=10, burst=100)
        self.wrong_codes = limits.Allowance(per_second=2, burst=20)
        self.rating_screens = limits.Allowance(per_second=10, burst=20)
        self.student_plot = threading.Lock()
        self._size_at_start = self.database.size()
        # Copies have their own cache and worker, so that they neither evict nor delay the instructor's fits.
        self._fits = Fits(tables=4, workers=2, on_ready=self.news.set)
        self._copy_fits = Fits(tables=40, workers=1)
        self._orders: LRUCache[str, tuple[Lines, Lines, Order, Order]] = LRUCache(8)
        self._ordering = threading.Lock()

    def close(self) -> None:
        self.sharing.stop()
        self._fits.close()
        self._copy_fits.close()
        self.database.close()

    def table(self, table_id: str) -> Document | None:
        """Return a table with every rating that students have sent to it."""
        return self.changed(table_id) if self.collector.gather(table_id) else self.tables.get(table_id)

    def last_used(self) -> Document:
        """Return the instructor's table to open on. Where there is none, make the first example."""
        with self.database.transaction():
            kept = [listing.id for listing in self.tables.owned_by(INSTRUCTOR) if not listing.deleted]
            last = self.database.setting("last used")
            document = self.tables.get(last if last in kept else kept[-1]) if kept else None
            example = next(iter(EXAMPLES.values()))
            return document or self.tables.create(example.table(), INSTRUCTOR, example.key)

    def share_from_start(self, resume: bool) -> None:
        """Start sharing before any window is open. The first one to open the shared table is followed."""
        shared = self.tables.get(self.classroom.state.table) if resume else None
        if shared and not shared.deleted:
            # A lecture that was cut short goes on with its own table, not one that a private tab last used.
            self.database.set("last used", shared.id)
        else:
            self.classroom.update(table=self.last_used().id, view={}, window="")
        self.sharing.unclaimed, self.sharing.former_window = True, self.classroom.state.window
        self.sharing.start()

    def visible(self, document: Document) -> Document:
        """Return a table as pages, streams, copies and students' exports may show it."""
        return guessing.blanked(document, self.hidden(document))

    def hidden(self, document: Document) -> guessing.CellIds:
        """Return the cells that an open guess hides in a table."""
        state = self.classroom.state
        if not state.guess_open:
            return ()
        cells = tuple((user, movie) for user, movie in state.guess_cells if document.position(user, movie))
        if state.guess_table in (document.id, document.origin):
            return cells
        guessed = self.tables.get(state.guess_table) if document.owner != INSTRUCTOR else None
        return guessing.namesakes(cells, guessed, document) if guessed else ()

    def scene(self, document: Document, view: View, wait: float | None = None) -> Scene:
        hidden = self.hidden(document)
        document = guessing.blanked(document, hidden)
        result = (self._fits if document.owner == INSTRUCTOR else self._copy_fits).latest(document, hidden, wait)
        if result and result.document.revision > document.revision:
            document = result.document
        if result and not (result.document.users.same(document.users) and result.document.movies.same(document.movies)):
            result = None
        return Scene(document, view, result, *self.orders(document, view), _dense(document, view), hidden)

    def orders(self, document: Document, view: View) -> tuple[Order, Order]:
        ratings = document.table.ratings
        if not _dense(document, view):
            return Order(np.arange(ratings.shape[0])), Order(np.arange(ratings.shape[1]))
        # The order is kept while the users and movies stay, or rating a cell would move it under the pointer.
        with self._ordering:
            known = self._orders.get(document.id)
            if not (known and known[0].same(document.users) and known[1].same(document.movies)):
                rows = Order.densest_first(ratings.users, ratings.shape[0])
                columns = Order.densest_first(ratings.movies, ratings.shape[1])
                known = self._orders[document.id] = document.users, document.movies, rows, columns
        return known[2:]

    def author(self, person: str) -> Author:
        """Return a person as the author of edits to their own tables."""

        def check(document: Document, change: Change) -> None:
            state = self.classroom.state
            guessing.check_hidden(self.hidden(document), change)
            if state.rating_open and state.rating_table == document.id:
                rating.check_students_rows(document, change)
            if person != INSTRUCTOR:
                limits.check_copy(document, change)
                self.check_room()

        return Author(person, check=check) if person == INSTRUCTOR else Author(person, limits.COPY_UNDO, check)

    def check_room(self) -> None:
        if self.database.size() - self._size_at_start > limits.COPIES_BYTES:
            raise InputError("The room for students' copies on the instructor's computer is used up.")

    def changed(self, table_id: str) -> Document:
        """Tell other pages about a table's new revision, and return it."""
        with self.database.transaction():  # so that revisions are announced in order
            document = self.tables.get(table_id)
            assert document is not None
            self.hub.stamp(table_id, document.revision)
        if table_id == self.classroom.state.table:
            self.news.set()
        return document


def _dense(document: Document, view: View) -> bool:
    return view.order == "dense" or (view.order == "auto" and len(document.table.ratings) > MAX_REFIT_RATINGS)


def lab() -> Lab:
    found: Lab = current_app.extensions["lab"]
    return found
