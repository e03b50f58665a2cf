"""Fits run in the background, one at a time for a table, and the newest revision wins."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from cachetools import LRUCache

from webapp.model.evaluation import evaluate
from webapp.page.scene import Result
from webapp.store.document import Document

# How long a reply waits for new numbers before it shows the old ones as stale.
PATIENCE = 0.1


@dataclass
class _Slot:
    wanted: Document
    asked: float = 0
    running: bool = False
    result: Result | None = None
    failure: Exception | None = None
    changed: threading.Condition = field(default_factory=threading.Condition)

    def has(self, document: Document) -> bool:
        return self.result is not None and self.result.document.revision >= document.revision


class Fits:
    def __init__(self, tables: int, workers: int, on_ready: Callable[[], None] = lambda: None) -> None:
        self._slots: LRUCache[Hashable, _Slot] = LRUCache(tables)
        self._lock = threading.Lock()
        self._workers = ThreadPoolExecutor(workers, "fit")
        self._on_ready = on_ready

    def latest(self, document: Document, variant: Hashable = None, wait: float | None = None) -> Result | None:
        """Return the newest result for a table, which is older than the document if its fit is still running.

        Variants of one table, such as one with cells blanked, never share a result.
        """
        with self._lock:
            key = (document.id, variant)
            slot = self._slots.setdefault(key, _Slot(document))
        with slot.changed:
            if document.revision > slot.wanted.revision or not (slot.running or slot.has(document)):
                slot.wanted, slot.asked, slot.failure = document, time.monotonic(), None
                if not slot.running:
                    slot.running = True
                    self._workers.submit(self._work, slot)
            timeout = slot.asked + PATIENCE - time.monotonic() if wait is None else wait
            slot.changed.wait_for(lambda: slot.has(document) or not slot.running, timeout)
            if slot.failure:
                raise slot.failure
            return slot.result

    def close(self) -> None:
        self._workers.shutdown(wait=False, cancel_futures=True)

    def _work(self, slot: _Slot) -> None:
        running = True
        while running:
            result, failure = slot.result, None
            try:
                result = _evaluate(slot.wanted, slot.result)
            except Exception as error:
                failure = error
            with slot.changed:
                slot.result, slot.failure = result, failure
                running = slot.running = not (failure or slot.has(slot.wanted))
                slot.changed.notify_all()
            self._on_ready()


def _evaluate(document: Document, last: Result | None) -> Result:
    inputs = document.table.ratings, document.table.scale, document.table.method
    evaluation = (last and last.evaluation.revised(*inputs)) or evaluate(*inputs)
    return Result(document, evaluation, last.evaluation.rmse if last else None)
