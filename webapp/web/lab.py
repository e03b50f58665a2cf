"""Everything that one running server holds, and the steps that its routes share."""

import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from cachetools import LRUCache
from flask import current_app

from webapp.examples import EXAMPLES
from webapp.model.errors import InputError
from webapp.model.limits import MAX_REFIT_RATINGS
from webapp.page.scene import Result, Scene
from webapp.page.view import View
from webapp.page.window import Order
from webapp.store.change import among
from webapp.store.database import Database, DiskFull
from webapp.store.document import Document, Lines, make_cells
from webapp.store.history import Author, History
from webapp.store.tables import Tables
from webapp.web.audience import Audience, CellIds
from webapp.web.fits import Fits, fitted
from webapp.web.keys import Keys
from webapp.web.server.live import Hub
from webapp.web.visit import visit

INSTRUCTOR = "instructor"
DATABASE = "ratings-lab.sqlite"


class Lab:
    def __init__(self, folder: Path, threads: bool = False) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.keys = Keys.load(folder)
        self.database = Database(folder / DATABASE)
        self.tables = Tables(self.database)
        self.history = History(self.database, self.tables)
        self.hub = Hub()
        self.audience = Audience()
        # There are more workers than tables that an instructor could have on screen, so none waits behind another.
        self._fits = Fits(
            room=450_000,
            workers=16 * threads,
            on_news=lambda: self.audience.changed(),
            watched=lambda table_id: self.audience.follows(table_id),
        )
        # Copies have their own room and worker, so that they neither evict nor delay the instructor's fits.
        self._copy_fits = Fits(room=1_000_000, workers=1 * threads, patience=0.025)
        self._orders: LRUCache[str, tuple[Lines, Lines, Order, Order]] = LRUCache(8)
        self._ordering = threading.Lock()

    def close(self) -> None:
        self.audience.close()
        self._fits.close()
        self._copy_fits.close()
        self.database.close()

    def table(self, table_id: str) -> Document | None:
        """Return a table with every rating that students have sent to it."""
        with suppress(DiskFull):  # they then wait where they are
            if self.audience.gather(table_id):
                return self.changed(table_id)
        return self.tables.get(table_id)

    def whole(self, table_id: str) -> Document:
        """Return a table to export. It has the students' last ratings even if there is no room to put them in."""
        with self.database.if_room():
            self.audience.gather(table_id)
            document = self.tables.get(table_id)
        assert document is not None
        return document

    def last_used(self) -> Document:
        """Return the instructor's table to open on. Where there is none, make the first example."""
        with self.database.transaction():
            kept = [listing.id for listing in self.tables.owned_by(INSTRUCTOR) if not listing.deleted]
            last = self.database.setting("last used")
            document = self.tables.get(last if last in kept else kept[-1]) if kept else None
            example = next(iter(EXAMPLES.values()))
            return document or self.tables.create(example.table(), INSTRUCTOR, example.key)

    def visible(self, document: Document) -> Document:
        """Return a table as pages, streams, copies and students' exports may show it."""
        return _blanked(document, self.audience.hidden(document))

    def scene(self, document: Document, view: View, wait: float | None = None) -> Scene:
        scene = self.unfitted(document, view)
        if self.audience.covers(document.owner):
            return replace(scene, covered=True)
        result = self._latest(scene.document, scene.hidden, wait)
        if result and result.document.revision > document.revision:
            scene = self._scene(result.document, view, scene.hidden)
        users, movies = scene.document.users, scene.document.movies
        if result and not (result.document.users.same(users) and result.document.movies.same(movies)):
            result = None
        return replace(scene, result=result, progress=self._fits_of(document).progress(document, scene.hidden))

    def current_scene(self, document: Document, view: View) -> Scene:
        """Wait for a table's numbers, where stale ones would not do."""
        scene = self.scene(document, view, wait=120)
        if scene.covered:
            raise InputError("The class is working a number out. Try again when the instructor has uncovered it.")
        if scene.stale:
            raise InputError("The table is still being computed. Try again in a moment.")
        return scene

    def unfitted(self, document: Document, view: View) -> Scene:
        hidden = self.audience.hidden(document)
        return self._scene(_blanked(document, hidden), view, hidden)

    def result(self, scene: Scene) -> Result | None:
        """Have a scene's table fitted, and return the last fit that is ready, whatever users and movies it has."""
        return self._latest(scene.document, scene.hidden, 0)

    def _scene(self, visible: Document, view: View, hidden: CellIds) -> Scene:
        return Scene(visible, view, None, *self.orders(visible, view), _dense(visible, view), hidden)

    def _fits_of(self, document: Document) -> Fits:
        return self._fits if document.owner == INSTRUCTOR else self._copy_fits

    def _latest(self, visible: Document, hidden: CellIds, wait: float | None) -> Result | None:
        fits = self._fits_of(visible)
        # Students share two threads, so none may wait for the instructor's fit, or in the queue of copies.
        impatient = visit().door == "student" and (fits is self._fits or wait is not None)
        result = fits.latest(visible, hidden, 0 if impatient else wait)
        if wait and fits is self._copy_fits and not (result and result.document.revision >= visible.revision):
            return fitted(visible, result)
        return result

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
        return self.audience.author(person)

    def changed(self, table_id: str) -> Document:
        """Tell other pages about a table's new revision, and return it."""
        with self.database.transaction():  # so that revisions are announced in order
            document = self.tables.get(table_id)
            assert document is not None
            self.hub.stamp(table_id, document.revision)
        self.audience.changed(table_id)
        return document


def _blanked(document: Document, hidden: CellIds) -> Document:
    """Return a table without its hidden ratings. All that is shown comes from this, so nothing can give one away."""
    if not hidden:
        return document
    ratings, (users, movies) = document.table.ratings, zip(*hidden, strict=True)
    kept = ratings.where(~among(document.cells(ratings), make_cells(users, movies, np.nan, False)))
    return replace(document, table=replace(document.table, ratings=kept))


def _dense(document: Document, view: View) -> bool:
    return view.order == "dense" or (view.order == "auto" and len(document.table.ratings) > MAX_REFIT_RATINGS)


def lab() -> Lab:
    found: Lab = current_app.extensions["lab"]
    return found
