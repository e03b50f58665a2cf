"""Edits: each is stored once, with its inverse, so that its author can undo and redo it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from webapp.model.errors import InputError
from webapp.store.change import Change, among, apply, sparing_others
from webapp.store.database import Database
from webapp.store.document import Cells, Document
from webapp.store.tables import Tables

Direction = Literal["undo", "redo"]
# For each direction: the state of the edits that it picks from, which comes first, and the state that it leaves.
STACKS = {"undo": ("done", "DESC", "undone"), "redo": ("undone", "ASC", "done")}
# An author's edits in one state, but for so many of the newest.
OLDER = (
    "SELECT number FROM edits WHERE table_id = ? AND author = ? AND state = ? ORDER BY number DESC LIMIT -1 OFFSET ?"
)


@dataclass(frozen=True)
class Author:
    """Who edits, how many edits they can undo, and a check that may refuse any of their changes."""

    name: str
    depth: int = 1000
    check: Callable[[Document, Change], None] = lambda document, change: None


class History:
    """Every method that takes an edit id returns why the edit was refused, or None when it was stored.

    Given an id that it has seen, it does nothing more and gives the same answer.

    An edit that is `late` was kept waiting in a browser, and gives way to any that its author has made since in
    another. The page's ids begin with "t" and the time, so they sort in the order that the edits were made.
    """

    def __init__(self, database: Database, tables: Tables) -> None:
        self._database = database
        self._tables = tables

    def edit(
        self,
        table_id: str,
        author: Author,
        edit_id: str,
        make: Callable[[Document], tuple[str, Change]],
        late: bool = False,
    ) -> str | None:
        """Apply the labeled change that `make` builds from the table as it stands."""

        def work(document: Document, number: int) -> None:
            label, change = make(document)
            if late and any(change.overlaps(newer) for newer in self._since(table_id, author, edit_id)):
                raise InputError(f"An earlier edit, to {label}, was not saved, because a newer one has replaced it.")
            inverse = self._apply(document, author, change)
            self._claim(table_id, author, change.cells)
            if inverse:
                self._forget(table_id, author, "undone", keep=0)
                self._record(number, "done", label, change, inverse)
                self._forget(table_id, author, "done", keep=author.depth)

        return self._once(table_id, author, edit_id, work)

    def step(self, table_id: str, author: Author, edit_id: str, direction: Direction, late: bool = False) -> str | None:
        """Undo or redo this author's latest edit."""

        def work(document: Document, _: int) -> None:
            if late and self._since(table_id, author, edit_id):
                raise InputError(f"An earlier {direction} was not done, because the table has been edited since.")
            for number, label, done, inverse in self._top(
                table_id, author.name, direction, "number, label, change, inverse"
            ):
                change = sparing_others(document, Change.decode(done), Change.decode(inverse))
                back = self._apply(document, author, change)
                self._record(number, STACKS[direction][2], label, change, back)

        return self._once(table_id, author, edit_id, work)

    def label(self, table_id: str, author: str, direction: Direction) -> str | None:
        """Name the edit that undo or redo would act on."""
        return next((label for (label,) in self._top(table_id, author, direction, "label")), None)

    def _once(self, table_id: str, author: Author, edit_id: str, work: Callable[[Document, int], None]) -> str | None:
        run, key = self._database.run, (table_id, author.name, edit_id)
        with self._database.transaction():
            if seen := run("SELECT problem FROM edits WHERE table_id = ? AND author = ? AND id = ?", *key):
                return seen[0][0] or None
            document = self._tables.get(table_id)
            if document is None:
                return "That table no longer exists."
            run("INSERT INTO edits (table_id, author, id, state) VALUES (?, ?, ?, 'spent')", *key)
            ((number,),) = run("SELECT last_insert_rowid()")
            # An id is only sent again until its reply arrives, so old ones need not be kept.
            run(
                f"DELETE FROM edits WHERE number IN ({OLDER})",
                table_id,
                author.name,
                "spent",
                max(5 * author.depth, 200),
            )
            try:
                work(document, number)
            except InputError as error:
                run("UPDATE edits SET problem = ? WHERE number = ?", str(error), number)
                return str(error)
            return None

    def _apply(self, document: Document, author: Author, change: Change) -> Change:
        author.check(document, change)
        revised, inverse = apply(document, change)
        if inverse:
            self._tables.save(revised, inverse)
        return inverse

    def _claim(self, table_id: str, author: Author, cells: Cells) -> None:
        """Take cells out of other authors' edits, so that no undo of theirs reaches them, whatever their values."""
        query = "SELECT number, state, label, change, inverse FROM edits WHERE table_id = ? AND state != 'spent' AND"
        for others in ("author < ?", "author > ?"):  # "!=" would read all of this author's edits too
            for number, state, label, *stored in self._database.run(f"{query} {others}", table_id, author.name):
                done, inverse = map(Change.decode, stored)
                if among(done.cells, cells).any():
                    left = (replace(each, cells=each.cells[~among(each.cells, cells)]) for each in (done, inverse))
                    self._record(number, state, label, *left)

    def _since(self, table_id: str, author: Author, edit_id: str) -> list[Change]:
        query = "SELECT change FROM edits WHERE table_id = ? AND author = ? AND id > ? AND state = 'done'"
        return [Change.decode(change) for (change,) in self._database.run(query, table_id, author.name, edit_id)]

    def _top(self, table_id: str, author: str, direction: Direction, columns: str) -> list[Any]:
        state, order, _ = STACKS[direction]
        query = f"SELECT {columns} FROM edits WHERE table_id = ? AND author = ? AND state = ?"
        return self._database.run(f"{query} ORDER BY number {order} LIMIT 1", table_id, author, state)

    def _record(self, number: int, state: str, label: str, change: Change, inverse: Change) -> None:
        query = "UPDATE edits SET state = ?, label = ?, change = ?, inverse = ? WHERE number = ?"
        self._database.run(query, state, label, change.encode(), inverse.encode(), number)

    def _forget(self, table_id: str, author: Author, state: str, keep: int) -> None:
        query = f"UPDATE edits SET state = 'spent', change = NULL, inverse = NULL WHERE number IN ({OLDER})"
        self._database.run(query, table_id, author.name, state, keep)
