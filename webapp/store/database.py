"""The SQLite file and its format."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from webapp.model.errors import InputError

# Entry n takes a file from format n to format n + 1. Add entries; never change one that was released.
MIGRATIONS = [
    """
    CREATE TABLE tables (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, origin TEXT NOT NULL, revision INTEGER NOT NULL,
        name TEXT NOT NULL, scale TEXT NOT NULL, method TEXT NOT NULL, size TEXT NOT NULL,
        deleted INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX tables_by_owner ON tables (owner);
    CREATE TABLE lines (
        table_id TEXT PRIMARY KEY REFERENCES tables ON DELETE CASCADE, users TEXT NOT NULL, movies TEXT NOT NULL
    );
    CREATE TABLE ratings (
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE, user INTEGER NOT NULL, cells BLOB NOT NULL,
        PRIMARY KEY (table_id, user)
    );
    CREATE TABLE edits (
        number INTEGER PRIMARY KEY, table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        author TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL, label TEXT, problem TEXT,
        change BLOB, inverse BLOB, UNIQUE (table_id, author, id)
    );
    CREATE INDEX edits_by_state ON edits (table_id, author, state);
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE students (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);
    CREATE TABLE answers (
        activity TEXT NOT NULL, student TEXT NOT NULL, question TEXT NOT NULL, value REAL NOT NULL,
        PRIMARY KEY (activity, student, question)
    ) WITHOUT ROWID;
    CREATE TABLE deliveries (
        number INTEGER PRIMARY KEY, table_id TEXT NOT NULL, student TEXT NOT NULL, movie INTEGER NOT NULL, value REAL
    );
    """,
    """
    ALTER TABLE tables ADD COLUMN split TEXT NOT NULL DEFAULT '{}';
    """,
]


class Database:
    """One connection, which threads take turns on."""

    def __init__(self, path: Path) -> None:
        self.lock = threading.RLock()
        self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            self._prepare(path)
        except BaseException:
            self.close()
            raise

    def _prepare(self, path: Path) -> None:
        ((version,),) = self.run("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise InputError(f"{path} was written by a newer Ratings Lab. Upgrade, or use another --data-dir.")
        self._connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            self._connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT")
        # SQLite opens a read-only file without complaint. Find out now, not at the first edit.
        self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def run(self, statement: str, *values: object) -> list[Any]:
        with self.lock:
            return self._connection.execute(statement, values).fetchall()

    def run_many(self, statement: str, rows: list[Any]) -> None:
        with self.lock:
            self._connection.executemany(statement, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Store everything in the block, or nothing. An inner block joins the outer one."""
        with self.lock:
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield

    def setting(self, name: str) -> Any:
        rows = self.run("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else None

    def set(self, name: str, value: object) -> None:
        with self.lock:
            if self.setting(name) != value:
                self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def size(self) -> int:
        """Return the bytes in use."""
        pages = self.run("PRAGMA page_count")[0][0] - self.run("PRAGMA freelist_count")[0][0]
        return int(pages * self.run("PRAGMA page_size")[0][0])

    def close(self) -> None:
        with self.lock:
            self._connection.close()
