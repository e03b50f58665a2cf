"""Between uvicorn and Flask: it does the waiting that must not occupy one of Flask's threads.

Every request that learns anything goes through Flask and its access rules.
A route may then leave orders on the request's Visit.
A request crosses to a thread and back once. a2wsgi's own middleware crosses five times, which a hall cannot afford.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ
from flask import Flask
from werkzeug.test import run_wsgi_app
from werkzeug.wsgi import ClosingIterator

from webapp.web.lab import Lab
from webapp.web.server.live import Subscription
from webapp.web.visit import MAX_BODY, Door, Visit

Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]

# Each door has its own threads, so that students cannot take the instructor's.
WORKERS = {"instructor": 16, "student": 2}
# With more students' requests than this in line, a page that asks again of its own accord is told to try later.
LONG_LINE = 6
NO_SCREEN = [(b"x-problems", b"{}"), (b"content-length", b"0"), (b"cache-control", b"no-store")]


class Gateway:
    def __init__(self, app: Flask, door: Door) -> None:
        lab: Lab = app.extensions["lab"]
        self._app, self._hub, self._database, self._door = app, lab.hub, lab.database, door
        self._workers = ThreadPoolExecutor(WORKERS[door], door)
        self._syncer = ThreadPoolExecutor(1, "sync")
        self._in_line = 0

    def close(self) -> None:
        self._workers.shutdown(wait=False)
        self._syncer.shutdown(wait=False)

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        body: Any = await _read(receive, MAX_BODY[self._door])
        if body is None:
            return None
        if self._door == "student" and self._in_line > LONG_LINE and (b"x-refresh", b"yes") in scope["headers"]:
            await send({"type": "http.response.start", "status": 200, "headers": NO_SCREEN})
            return await send({"type": "http.response.body"})
        environ: Any = build_environ(scope, body)
        # The body is whole by now, even if it came in chunks.
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        environ["CONTENT_LENGTH"] = str(body.getbuffer().nbytes)
        orders = environ["visit"] = Visit(self._door)
        in_thread = asyncio.get_running_loop().run_in_executor
        self._in_line += 1
        try:
            start, whole, pieces = await in_thread(self._workers, self._respond, environ, time.monotonic())
        finally:
            self._in_line -= 1
        if orders.written:
            await in_thread(self._syncer, self._database.sync, orders.written)
        if orders.subscription:
            return await self._stream(orders.subscription, scope, receive, send)
        if orders.delay:
            await asyncio.sleep(orders.delay)
        await send(start)
        while pieces and (piece := await in_thread(self._workers, next, pieces, None)) is not None:
            await send({"type": "http.response.body", "body": piece, "more_body": True})
        return await send({"type": "http.response.body", "body": whole})

    def _respond(self, environ: Any, arrived: float) -> tuple[Event, bytes, Iterator[bytes] | None]:
        """Return a reply's head with its whole body, or with the pieces of a download that is still being made."""
        environ["visit"].waited = time.monotonic() - arrived
        body, status, headers = run_wsgi_app(self._app, environ)
        if environ["REQUEST_METHOD"] == "POST":
            environ["visit"].written = self._database.written()
        encoded = [(name.lower().encode(), value.encode("latin-1")) for name, value in headers]
        start = {"type": "http.response.start", "status": int(status[:3]), "headers": encoded}
        if "Content-Length" not in headers:
            return start, b"", iter(body)
        with closing(ClosingIterator(body)):
            return start, b"".join(body), None

    async def _stream(self, subscription: Subscription, scope: Event, receive: Receive, send: Send) -> None:
        async def write(data: bytes) -> None:
            await send({"type": "http.response.body", "body": data, "more_body": True})

        async def departure() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        gzip = b"gzip" in dict(scope["headers"]).get(b"accept-encoding", b"")
        headers = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-store, no-transform")]
        headers += [(b"x-accel-buffering", b"no")] + [(b"content-encoding", b"gzip")] * gzip
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        tasks = [asyncio.create_task(work) for work in (self._hub.serve(subscription, gzip, write), departure())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        await send({"type": "http.response.body"})


async def _read(receive: Receive, limit: int) -> BytesIO | None:
    """Collect a body before Flask sees it, so that a stalled phone holds no thread. Flask refuses a long one."""
    body, more = BytesIO(), True
    while more and body.tell() <= limit:
        event = await receive()
        if event["type"] == "http.disconnect":
            return None
        body.write(event.get("body", b""))
        more = event.get("more_body", False)
    body.seek(0)
    return body
