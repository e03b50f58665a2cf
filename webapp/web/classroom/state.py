"""What the class is doing. It is stored, so that everyone comes back to the same place after a restart."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from webapp.store.database import Database
from webapp.web.server.live import Hub


@dataclass(frozen=True)
class State:
    code: str = field(default_factory=lambda: f"{secrets.randbelow(10**6):06}")  # to type
    ticket: str = field(default_factory=lambda: secrets.token_urlsafe(9))  # in the QR code: too long to guess
    port: int = 0
    address: str = ""
    public_url: str = ""
    window: str = ""  # the instructor's window that the class follows
    table: str = ""  # the table and the view in that window
    view: dict[str, str] = field(default_factory=dict)
    rating_table: str = ""
    rating_open: bool = False
    guess: str = ""  # names one round of guessing
    guess_table: str = ""
    guess_cells: list[list[int]] = field(default_factory=list)  # [user, movie], by identity
    guess_open: bool = False


class Classroom:
    def __init__(self, database: Database, hub: Hub, on_change: Callable[[], None]) -> None:
        self._database = database
        self._hub = hub
        self._on_change = on_change
        self._lock = threading.Lock()
        self.state = State(**database.setting("class") or {})
        self.present: set[str] = set()  # the students seen since sharing began
        # Versions start from the clock, so that none repeats after a restart.
        self.versions = dict.fromkeys(("class", "activity"), time.time_ns() // 1000)

    def update(self, **changes: Any) -> None:
        with self._database.transaction():
            old, new = self.state, replace(self.state, **changes)
            if new.guess_open and new.table not in ("", new.guess_table):
                # Any other table may hold the same ratings, unhidden.
                new = replace(new, table=new.guess_table, view=old.view if old.table == new.guess_table else {})
            if new == old:
                return
            self._database.set("class", asdict(new))
            self.state = new
        if replace(new, view=old.view) == old:
            self._on_change()
        else:
            self.announce("class", "activity")

    def greet(self, student: str) -> None:
        if student not in self.present:
            self.present.add(student)
            self.announce("class")

    def announce(self, *topics: str) -> None:
        """Have pages ask again: "class" is heard by the instructor's, and "activity" by students'."""
        with self._lock:
            for topic in topics:
                self.versions[topic] += 1
                self._hub.stamp(topic, self.versions[topic])
        self._on_change()
