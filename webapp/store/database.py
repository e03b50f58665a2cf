"""The SQLite file and its format."""

import json
import os
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
    -- Format 1 kept a split only in the label of its edit: "split off 20% with seed 7".
    UPDATE tables SET split = coalesce((
        SELECT CASE WHEN label LIKE 'split off %' THEN
            '{"seed": ' || substr(label, instr(label, 'seed ') + 5) || ', "percent": ' ||
            CASE WHEN instr(label, '%') THEN substr(label, 11, instr(label, '%') - 11) ELSE 'null' END || '}' END
        FROM edits WHERE table_id = tables.id AND state = 'done' AND (
            label LIKE 'split off %' OR label LIKE 'clear the test set' OR label LIKE 'take the test %'
            OR label LIKE 'reset %'
        ) ORDER BY number DESC LIMIT 1
    ), '{}');
    UPDATE edits SET inverse = CAST('{"split": {}, ' || substr(inverse, 2) AS BLOB)
    WHERE state = 'done' AND label LIKE 'split off %';
    -- Format 1 kept each activity's state inside the class's.
    INSERT INTO settings SELECT 'rate', json_object(
        'table', json_extract(value, '$.rating_table'), 'open', json_extract(value, '$.rating_open')
    ) FROM settings WHERE name = 'class';
    INSERT INTO settings SELECT 'ask', json_object(
        'rounds', json_array(json_extract(value, '$.guess')), 'table', json_extract(value, '$.guess_table'),
        'cells', json_extract(value, '$.guess_cells'), 'open', json_extract(value, '$.guess_open')
    ) FROM settings WHERE name = 'class' AND json_extract(value, '$.guess') != '';
    UPDATE settings SET value = json_remove(
        value, '$.rating_table', '$.rating_open', '$.guess', '$.guess_table', '$.guess_cells', '$.guess_open',
        '$.address' -- which may have been only the first one found
    ) WHERE name = 'class';
    CREATE TABLE file_ids (table_id TEXT PRIMARY KEY REFERENCES tables ON DELETE CASCADE, movies TEXT NOT NULL);
    ALTER TABLE students ADD COLUMN name TEXT NOT NULL DEFAULT '';
    ALTER TABLE students ADD COLUMN seen TEXT NOT NULL DEFAULT '';
    UPDATE students SET seen = date('now', 'localtime');
    CREATE TABLE results (
        date TEXT NOT NULL, time TEXT NOT NULL, class_number INTEGER NOT NULL, student TEXT NOT NULL,
        name TEXT NOT NULL, table_name TEXT NOT NULL, skill TEXT NOT NULL, question TEXT NOT NULL,
        round INTEGER NOT NULL, answer TEXT NOT NULL, right_answer TEXT NOT NULL, correct INTEGER NOT NULL,
        mistakes TEXT NOT NULL
    );
    CREATE INDEX results_by_student ON results (class_number, student);
    """,
]
PRAGMAS = """
    PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON;
    PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY
"""


class InUseError(InputError):
    """Another program has the file open."""


class DiskFull(Exception):
    def __str__(self) -> str:
        return "Nothing can be saved: the disk where Ratings Lab runs is full, or failing. Free some space on it."


class Database:
    """One connection, which threads take turns on, and which has the file to itself.

    A commit survives the program's death at once, and a power cut after `sync`.
    """

    def __init__(self, path: Path) -> None:
        self.lock = threading.RLock()
        self._log = Path(f"{path}-wal")
        self._synced = self._settled = -1
        self._connection = sqlite3.connect(path, timeout=1, isolation_level=None, check_same_thread=False)
        try:
            self._prepare(path)
        except BaseException as error:
            self.close()
            if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
                raise InUseError(f"Another program has {path} open.") from error
            raise

    def _prepare(self, path: Path) -> None:
        with self._turn():
            self._connection.executescript(PRAGMAS)
            ((version,),) = self.run("PRAGMA user_version")
            if version > len(MIGRATIONS):
                raise InputError(f"{path} was written by a newer Ratings Lab. Upgrade, or use another --data-dir.")
            for number, script in enumerate(MIGRATIONS[version:], version + 1):
                self._connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT")
        # SQLite opens a read-only file without complaint. Find out now, not at the first edit.
        with self.if_room():
            self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def run(self, statement: str, *values: object) -> list[Any]:
        with self.lock:  # not _turn, which would cost as much as a short query
            try:
                return self._connection.execute(statement, values).fetchall()
            except sqlite3.OperationalError as error:
                raise _named(error) from None

    def run_many(self, statement: str, rows: list[Any]) -> None:
        with self._turn():
            self._connection.executemany(statement, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Store everything in the block, or nothing. An inner block joins the outer one."""
        with self._turn():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield

    @contextmanager
    def if_room(self) -> Iterator[None]:
        """A transaction that a reader makes in passing. On a full disk it is dropped, and the reader goes on."""
        with self.lock:
            droppable = () if self._connection.in_transaction else (DiskFull,)
            with suppress(*droppable), self.transaction():
                yield

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self.lock:
            try:
                yield
            except sqlite3.OperationalError as error:
                raise _named(error) from None

    def written(self) -> int:
        """Return a number that rises with every commit."""
        with self.lock:
            return self._connection.total_changes

    def sync(self, written: int) -> None:
        """Put the commits up to a `written` on the disk itself. Others go on meanwhile, and share the next sync.

        A Mac can do this some 50 times a second, and a hall sends ten times as many ratings.
        """
        if written > self._synced:
            written = self.written()
            with self._log.open("r+b") as log:
                if sys.platform == "darwin":  # its fsync stops at the drive's cache
                    import fcntl

                    with suppress(OSError):  # some file systems cannot
                        fcntl.fcntl(log, fcntl.F_FULLFSYNC)
                os.fsync(log)
            self._synced = written

    def settle(self) -> None:
        """Empty the write-ahead log into the file, so that a copy of that file alone holds everything."""
        with self.lock, suppress(DiskFull):
            if self.written() != self._settled:
                self.run("PRAGMA wal_checkpoint(TRUNCATE)")
                self._settled = self.written()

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


def _named(error: sqlite3.OperationalError) -> Exception:
    # A full disk is SQLITE_FULL, but a used-up quota is only an I/O error.
    return DiskFull() if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")) else error
