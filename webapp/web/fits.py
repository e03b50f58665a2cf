"""Fits, kept for the tables in use. With workers they run in the background, and the newest revision wins."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from cachetools import LRUCache

from webapp.model.evaluation import evaluate
from webapp.model.unit import Watch, unwatched
from webapp.page.scene import Result
from webapp.store.document import Document

# How long a reply waits for new numbers before it shows the old ones as stale.
PATIENCE = 0.1
# A page with stale numbers asks again every second or two. After this long, no page is showing them.
FORGOTTEN = 4.0
# The room that a result takes besides its ratings, counted in ratings.
OVERHEAD = 1000


class _Unwanted(Exception):
    pass


@dataclass
class _Slot:
    wanted: Document
    since: float = 0  # when that revision was first asked for
    asked: float = 0  # when someone last asked
    waiting: int = 0  # how many are waiting now
    running: bool = False
    restarted: bool = False  # the running fit displaced one that was under way
    progress: float = 0
    result: Result | None = None
    failure: Exception | None = None
    changed: threading.Condition = field(default_factory=threading.Condition)

    def has(self, document: Document) -> bool:
        return self.result is not None and self.result.document.revision >= document.revision


class Fits:
    """Without workers a fit runs in the thread that asks for it, and no result is ever stale.

    `room` is in ratings. `on_news` hears of a finished fit, and `watched` names tables whose fits must not stop.
    """

    def __init__(
        self,
        room: int,
        workers: int = 0,
        patience: float = PATIENCE,
        on_news: Callable[[], None] = lambda: None,
        watched: Callable[[str], bool] = lambda table_id: False,
    ) -> None:
        # No table counts for more than a third of the room, so that a huge one cannot push out the one being taught.
        self._slots: LRUCache[Hashable, _Slot] = LRUCache(
            room, lambda slot: min(len(slot.wanted.table.ratings) + OVERHEAD, room // 3)
        )
        self._running: dict[Hashable, _Slot] = {}
        self._lock = threading.Lock()
        self._workers = workers
        self._pool = ThreadPoolExecutor(workers, "fit") if workers else None
        self._patience, self._on_news, self._watched = patience, on_news, watched
        self._closed = False

    def latest(self, document: Document, variant: Hashable = None, wait: float | None = None) -> Result | None:
        """Return the newest result for a table, which is older than the document if its fit is still running.

        Variants of one table, such as one with cells blanked, never share a result. Unless told to wait, this
        gives the fit a moment if it can start at once, and never stands in a queue.
        """
        with self._lock:
            key = (document.id, variant)
            slot = self._slots[key] = self._running.get(key) or self._slots.get(key) or _Slot(document)
        with slot.changed:
            now = slot.asked = time.monotonic()
            if document.revision > slot.wanted.revision or not (slot.running or slot.has(document)):
                slot.wanted, slot.since, slot.failure = document, now, None
                if not slot.running:
                    slot.running, self._running[key] = True, slot
                    self._pool.submit(self._work, key, slot) if self._pool else self._work(key, slot)
            if wait is None:
                wait = slot.since + self._patience - now if len(self._running) <= self._workers else 0
            slot.waiting += 1
            slot.changed.wait_for(lambda: slot.has(document) or not slot.running, wait)
            slot.waiting, slot.asked = slot.waiting - 1, time.monotonic()
            if slot.failure:
                raise slot.failure
            return slot.result

    def progress(self, document: Document, variant: Hashable = None) -> float:
        """Return the fraction of a table's running fit that is done."""
        slot = self._running.get((document.id, variant))
        return slot.progress if slot else 0

    def close(self) -> None:
        self._closed = True
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)

    def _work(self, key: Hashable, slot: _Slot) -> None:
        running = True
        while running:
            result, failure, stopped = slot.result, None, False
            try:
                result = self._fit(slot, slot.wanted)
            except _Unwanted:
                stopped = True
            except Exception as error:
                failure = error
            with slot.changed:
                slot.result, slot.failure, slot.restarted, slot.progress = result, failure, stopped, 0
                running = slot.running = not (failure or slot.has(slot.wanted) or self._forgotten(slot))
                if not running:
                    del self._running[key]
                slot.changed.notify_all()
            self._on_news()

    def _fit(self, slot: _Slot, document: Document) -> Result:
        def watch(done: float) -> None:
            slot.progress = done
            # Under a stream of edits every other fit runs to its end, or no numbers would ever arrive.
            outdated = slot.wanted is not document and not slot.restarted
            if outdated or slot.wanted.table.method != document.table.method or self._forgotten(slot):
                raise _Unwanted

        watch(0)
        return fitted(document, slot.result, watch)

    def _forgotten(self, slot: _Slot) -> bool:
        unasked = self._pool is not None and not slot.waiting and time.monotonic() > slot.asked + FORGOTTEN
        return self._closed or (unasked and not self._watched(slot.wanted.id))


def fitted(document: Document, last: Result | None, watch: Watch = unwatched) -> Result:
    inputs = ratings, scale, method = document.table.ratings, document.table.scale, document.table.method
    if last and last.evaluation.scale == scale and last.evaluation.ratings.same(ratings):
        # A plot's question names its method, so the plots hold for as long as the ratings do.
        return Result(document, last.evaluation.under(method, watch), last.evaluation.rmse, last.plots)
    evaluation = (last and last.evaluation.revised(*inputs)) or evaluate(*inputs, watch)
    return Result(document, evaluation, last.evaluation.rmse if last else None)
