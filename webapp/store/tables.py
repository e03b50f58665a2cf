"""Stored tables: making, listing, reading and writing them."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
from cachetools import LRUCache

from webapp.model.limits import MAX_NAME
from webapp.model.method import Method
from webapp.model.ratings import Index, Ratings
from webapp.model.scale import Scale
from webapp.model.table import Table
from webapp.store.change import Change
from webapp.store.database import Database
from webapp.store.document import CELL, Axis, Document, Lines, Split

REVISION = "SELECT revision FROM tables WHERE id = ?"
# How many ratings' worth of tables stay in memory.
ROOM = 600_000


@dataclass(frozen=True)
class Listing:
    id: str
    name: str
    origin: str
    size: str
    deleted: bool


class Tables:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._documents: LRUCache[str, Document] = LRUCache(ROOM, _weight)  # used only under the database's lock

    def create(self, table: Table, owner: str, origin: str = "", like: Document | None = None) -> Document:
        """Store a new table. A copy keeps the identities of the document that it is like."""
        users, movies = (like.users, like.movies) if like else map(Lines.numbered, table.ratings.shape)
        with self._database.transaction():
            taken = {listing.name for listing in self.owned_by(owner) if not listing.deleted}
            endings = ["", *(f" ({number})" for number in range(2, len(taken) + 2))]
            names = (table.name[: MAX_NAME - len(ending)] + ending for ending in endings)
            table = replace(table, name=next(name for name in names if name not in taken))
            split = like.split if like else Split()
            document = Document(secrets.token_hex(6), owner, origin, 0, table, users, movies, split=split)
            self._database.run(
                "INSERT INTO tables (id, owner, origin, revision, name, scale, method, size)"
                " VALUES (?, ?, ?, 0, '', '', '', '')",
                document.id,
                owner,
                origin,
            )
            self._write(document, users.ids, lines=True)
            if like and like.owner == owner:
                copy = "INSERT INTO file_ids SELECT ?, movies FROM file_ids WHERE table_id = ?"
                self._database.run(copy, document.id, like.id)
        return document

    def create_imported(self, table: Table, owner: str, file_ids: Sequence[str], origin: str = "") -> Document:
        """Store a new table with the ids that its file gave its movies, which a test file may go by."""
        with self._database.transaction():
            document = self.create(table, owner, origin)
            if file_ids:
                self._database.run("INSERT INTO file_ids VALUES (?, ?)", document.id, json.dumps(file_ids))
        return document

    def file_ids(self, document: Document) -> list[str]:
        """Return each movie's id in the imported file, or else its name. A new table's identities count from 0."""
        rows = self._database.run("SELECT movies FROM file_ids WHERE table_id = ?", document.id)
        ids = dict(enumerate(json.loads(rows[0][0]) if rows else ()))
        return [ids.get(*movie) for movie in zip(document.movies.ids.tolist(), document.table.movies, strict=True)]

    def owned_by(self, owner: str) -> list[Listing]:
        query = "SELECT id, name, origin, size, deleted FROM tables WHERE owner = ? ORDER BY rowid"
        return [Listing(*row) for row in self._database.run(query, owner)]

    def get(self, table_id: str) -> Document | None:
        # The file, not the cache, says what is current: a transaction may have failed.
        with self._database.lock:
            document = self._documents.get(table_id)
            if document and self._database.run(REVISION, table_id) == [(document.revision,)]:
                return document
            if document := self._read(table_id):
                self._documents[table_id] = document
            return document

    def save(self, document: Document, inverse: Change) -> None:
        """Store a new revision. The inverse of its change tells which parts to write."""
        renamed = any((inverse.users, inverse.movies, inverse.labels))
        self._write(document, np.unique(inverse.cells["user"]), lines=renamed)

    def set_deleted(self, table_id: str, deleted: bool) -> None:
        """Move a table to the bin, or back."""
        self._database.run("UPDATE tables SET deleted = ?, revision = revision + 1 WHERE id = ?", deleted, table_id)

    def erase(self, table_id: str) -> None:
        self._database.run("DELETE FROM tables WHERE id = ?", table_id)

    def _write(self, document: Document, user_ids: Index, lines: bool) -> None:
        table, ratings = document.table, document.table.ratings
        self._database.run(
            "UPDATE tables SET revision = ?, name = ?, scale = ?, method = ?, split = ?, size = ? WHERE id = ?",
            document.revision,
            table.name,
            json.dumps(asdict(table.scale)),
            json.dumps(asdict(table.method)),
            json.dumps(asdict(document.split)),
            "{:,} × {:,}".format(*ratings.shape),
            document.id,
        )
        if lines:
            users, movies = _encode(document, "user"), _encode(document, "movie")
            self._database.run("INSERT OR REPLACE INTO lines VALUES (?, ?, ?)", document.id, users, movies)
        # One record for each user: an edit rewrites little, and a million ratings load as a few thousand records.
        cells = document.cells(ratings.where(np.isin(document.users.ids, user_ids)[ratings.users]))
        owners = np.ascontiguousarray(cells["user"])
        starts, ends = np.searchsorted(owners, user_ids), np.searchsorted(owners, user_ids, "right")
        self._database.run_many(
            "INSERT OR REPLACE INTO ratings VALUES (?, ?, ?)",
            [
                (document.id, user, cells[start:end].tobytes())
                for user, start, end in zip(user_ids.tolist(), starts, ends, strict=True)
            ],
        )
        self._documents[document.id] = document

    def _read(self, table_id: str) -> Document | None:
        rows = self._database.run(
            "SELECT owner, origin, revision, name, scale, method, split, deleted, users, movies"
            " FROM tables JOIN lines ON table_id = id WHERE id = ?",
            table_id,
        )
        if not rows:
            return None
        owner, origin, revision, name, scale, method, split, deleted, stored_users, stored_movies = rows[0]
        users, user_names, user_labels = _decode(stored_users)
        movies, movie_names, movie_labels = _decode(stored_movies)
        records = self._database.run("SELECT cells FROM ratings WHERE table_id = ? ORDER BY user", table_id)
        cells = np.frombuffer(b"".join(record for (record,) in records), CELL)
        ratings = Ratings(
            (len(user_names), len(movie_names)),
            users.positions(cells["user"]),
            movies.positions(cells["movie"]),
            cells["value"].astype(np.float64),
            cells["test"].copy(),
        )
        table = Table(
            name, user_names, movie_names, ratings, Scale(**json.loads(scale)), Method.stored(json.loads(method))
        )
        table = replace(table, user_labels=user_labels, movie_labels=movie_labels)
        return Document(
            table_id, owner, origin, revision, table, users, movies, bool(deleted), Split(**json.loads(split))
        )


def _weight(document: Document) -> int:
    """No table counts for more than a third of the room, so that a huge one cannot push out all the others."""
    ratings = document.table.ratings
    return min(len(ratings) + 5 * sum(ratings.shape) + 200, ROOM // 3)


def _encode(document: Document, axis: Axis) -> str:
    lines, names, labels = document.lines(axis), document.names(axis), list(document.chosen_labels(axis).items())
    return json.dumps({"ids": lines.ids.tolist(), "names": names, "labels": labels, "next": lines.next_id})


def _decode(text: str) -> tuple[Lines, tuple[str, ...], dict[int, str]]:
    stored = json.loads(text)
    labels = dict(stored.get("labels", ()))  # format 1 had none
    return Lines(np.array(stored["ids"], np.intp), stored["next"]), tuple(stored["names"]), labels
