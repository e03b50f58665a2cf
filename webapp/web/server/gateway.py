"""Between uvicorn and Flask: it does the waiting that must not occupy one of Flask's threads.

Every request goes through Flask and its access rules. A route may then leave orders on the request's Visit.
A request crosses to a thread and back once. a2wsgi's own middleware crosses five times, which a hall cannot afford.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from io import BytesIO
from typing import Any, Literal

from a2wsgi.wsgi import build_environ
from flask import Flask, request
from werkzeug.test import run_wsgi_app
from werkzeug.wsgi import ClosingIterator

from webapp.web.server.live import Hub, Subscription

Door = Literal["instructor", "student"]
Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]

# Each door has its own threads, so that students cannot take the instructor's.
WORKERS = {"instructor": 16, "student": 2}
# The instructor's has room for the largest file and the form around it.
MAX_BODY = {"instructor": 65 * 2**20, "student": 128 * 1024}


@dataclass
class Visit:
    door: Door
    delay: float = 0  # seconds to hold the reply back
    subscription: Subscription | None = None  # turns the reply into an event stream


def visit() -> Visit:
    found: Visit = request.environ["asgi.scope"]["visit"]
    return found


class Gateway:
    def __init__(self, app: Flask, hub: Hub, door: Door) -> None:
        self._app = app
        self._hub = hub
        self._door = door
        self._workers = ThreadPoolExecutor(WORKERS[door], door)

    def close(self) -> None:
        self._workers.shutdown(wait=False)

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        orders = scope["visit"] = Visit(self._door)
        body: Any = await _read(receive, MAX_BODY[self._door])
        in_thread = asyncio.get_running_loop().run_in_executor
        start, whole, pieces = await in_thread(self._workers, self._respond, build_environ(scope, body))
        if orders.subscription:
            return await self._stream(orders.subscription, scope, receive, send)
        if orders.delay:
            await asyncio.sleep(orders.delay)
        await send(start)
        while pieces and (piece := await in_thread(self._workers, next, pieces, None)) is not None:
            await send({"type": "http.response.body", "body": piece, "more_body": True})
        return await send({"type": "http.response.body", "body": whole})

    def _respond(self, environ: Any) -> tuple[Event, bytes, Iterator[bytes] | None]:
        """Return a reply's head with its whole body, or with the pieces of a download that is still being made."""
        body, status, headers = run_wsgi_app(self._app, environ)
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


async def _read(receive: Receive, limit: int) -> BytesIO:
    """Collect a body before Flask sees it, so that a stalled phone holds no thread. Flask refuses a long one."""
    body, more = BytesIO(), True
    while more and body.tell() <= limit:
        event = await receive()
        body.write(event.get("body", b""))
        more = event.get("more_body", False)
    body.seek(0)
    return body
