"""What keeps one student from stalling the lecture or filling the disk. Nothing here goes by address."""

import threading
import time

from webapp.model.errors import InputError
from webapp.store.change import Change
from webapp.store.document import Document

MAX_STUDENTS = 2000
COPIES_EACH = 3
COPIES_IN_ALL = 2000
COPY_CELLS = 10_000
COPY_LINES = 1000
COPY_UNDO = 30
COPIES_BYTES = 500 * 2**20  # how far the database may grow while sharing before copies stop changing
SLOW_WORK_COST = 20  # in requests
REFRESHES_A_SECOND = 40  # of the whole class's own screens


def check_copy(document: Document, change: Change) -> None:
    """Refuse a change that would make a copy too large."""
    users, movies = (
        len(lines.ids) + sum(lines.position(key) is None for key in names)
        for lines, names in ((document.users, change.users), (document.movies, change.movies))
    )
    if users * movies > COPY_CELLS or max(users, movies) > COPY_LINES:
        raise InputError(
            f"A copy holds at most {COPY_CELLS:,} cells and {COPY_LINES:,} users or movies."
            f" This one would be {users:,} × {movies:,}."
        )


class Allowance:
    """A budget for each spender that refills steadily, up to a burst."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = burst
        self._paid_until: dict[str, float] = {}
        self._lock = threading.Lock()

    def wait(self, spender: str = "") -> float:
        """Return the seconds until this spender is within budget."""
        return max(0, self._paid_until.get(spender, 0) - time.monotonic() - self._burst / self._per_second)

    def spend(self, amount: float, spender: str = "") -> None:
        with self._lock:
            start = max(self._paid_until.get(spender, 0), time.monotonic())
            self._paid_until[spender] = start + amount / self._per_second
