"""Server-sent events. A topic keeps only its newest message, so a slow listener skips and delays nobody."""

import asyncio
import contextlib
import random
import re
import threading
import zlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

HEARTBEAT_SECONDS = 10
STREAMS_PER_STUDENT = 4
GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"


# Marks the place in a shared message where each student gets something of their own.
OWN = "<!--own-->"


@dataclass(frozen=True, eq=False)
class _Piece:
    plain: bytes

    @cached_property
    def packed(self) -> bytes:
        """Deflate blocks that refer to nothing before them, so one copy continues every gzip stream."""
        packer = zlib.compressobj(wbits=-zlib.MAX_WBITS)
        return packer.compress(self.plain) + packer.flush(zlib.Z_FULL_FLUSH)


@dataclass(frozen=True, eq=False)
class Message:
    event: str
    data: str
    own: Callable[[str], str] | None = None  # given a student, returns what stands for OWN

    def to(self, student: str | None) -> str:
        return self.data.replace(OWN, self.own(student)) if self.own and student else self.data

    def pieces(self, student: str | None) -> list[_Piece]:
        """What is shared is encoded and compressed once, for the whole hall."""
        first, *rest = self._shared
        return [first, _own_piece(self.own(student)), *rest] if self.own and student and rest else self._shared

    @cached_property
    def _shared(self) -> list[_Piece]:
        text = f"event: {self.event}\ndata: {_continued(self.data)}\n\n"
        return [_Piece(part.encode()) for part in (text.split(OWN, 1) if self.own else [text])]


@lru_cache(maxsize=2048)
def _own_piece(data: str) -> _Piece:
    return _Piece(_continued(data).encode())


def _continued(data: str) -> str:
    return "\ndata: ".join(re.split(r"\r\n|\r|\n", data))


BEAT = Message("beat", "")


@dataclass(frozen=True)
class Subscription:
    """What a route lets one stream hear."""

    topics: tuple[str, ...]
    first: tuple[Message, ...] = ()
    pause: Callable[[], float] = lambda: 0  # about how long to rest after sending, which merges bursts
    student: str | None = None


@dataclass(eq=False)
class _Stream:
    subscription: Subscription
    loop: asyncio.AbstractEventLoop
    news: asyncio.Event = field(default_factory=asyncio.Event)
    woken: bool = False
    ended: bool = False


class Hub:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest: dict[str, Message] = {}
        self._streams: dict[_Stream, None] = {}  # oldest first

    def publish(self, topic: str, message: Message) -> None:
        with self._lock:
            self._latest[topic] = message
            _wake([stream for stream in self._streams if not stream.woken and topic in stream.subscription.topics])

    def stamp(self, topic: str, version: int) -> None:
        """Tell pages that a topic has a new version. Those that show another one ask again."""
        self.publish(topic, stamp(topic, version))

    def end_students(self) -> None:
        with self._lock:
            _end([stream for stream in self._streams if stream.subscription.student])

    async def serve(self, subscription: Subscription, gzip: bool, write: Callable[[bytes], Awaitable[None]]) -> None:
        """Write the current state and then each change, until canceled or ended."""

        async def send(messages: list[Message]) -> None:
            pieces = (piece for message in messages for piece in message.pieces(subscription.student))
            await write(b"".join(piece.packed if gzip else piece.plain for piece in pieces))

        stream = _Stream(subscription, asyncio.get_running_loop())
        with self._lock:
            self._streams[stream] = None
            if student := subscription.student:
                _end([each for each in self._streams if each.subscription.student == student][:-STREAMS_PER_STUDENT])
        try:
            await write(GZIP_HEADER if gzip else b"")
            await send([BEAT, *subscription.first])
            sent: list[Message | None] = []
            while not stream.ended:
                stream.news.clear()
                stream.woken = False
                latest = [self._latest.get(topic) for topic in subscription.topics]
                await send([message for message in latest if message and message not in sent] or [BEAT])
                sent = latest
                if pause := subscription.pause():  # uneven, so that a hall of phones does not ask all at once
                    await asyncio.sleep(pause * random.uniform(0.6, 1.4))
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        await stream.news.wait()
        finally:
            with self._lock:
                del self._streams[stream]


def stamp(topic: str, version: int) -> Message:
    return Message("stamp", f"{topic}={version}")


def _end(streams: list[_Stream]) -> None:
    for stream in streams:
        stream.ended = True
    _wake(streams)


def _wake(streams: list[_Stream]) -> None:
    def wake(group: list[_Stream]) -> None:
        for stream in group:
            stream.news.set()

    for stream in streams:
        stream.woken = True
    for loop in {stream.loop for stream in streams}:
        loop.call_soon_threadsafe(wake, [stream for stream in streams if stream.loop is loop])
