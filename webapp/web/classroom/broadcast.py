"""The screen that the class follows: rendered once for the projector, and once for all the phones."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from logging import Logger
from typing import TYPE_CHECKING

from webapp.page import jobs
from webapp.page.render import render
from webapp.page.screen import Frame, table_screen
from webapp.page.view import View
from webapp.web.server.live import Message, Subscription

if TYPE_CHECKING:
    from webapp.web.classroom.room import Classroom

HEAD_START = 0.02  # the instructor's own reply goes out first
REST = 0.08  # changes that come closer together than this are merged
PUSHES_A_SECOND = 500
IDLE = 4  # and catching up with the activities takes one part in so many of the time, at most


class Feed:
    """One screen that is pushed to its watchers. The phones' has no running counts, so it seldom changes."""

    def __init__(self, room: "Classroom", topic: str, version: str) -> None:
        self.topic, self.wanted = topic, False
        self._room, self._version = room, version
        self._lock = threading.Lock()
        self._source: object = None
        self._message = Message("screen", "")

    def refresh(self) -> Message:
        """Return the current screen, and send it to every watcher if it is new."""
        room, lab = self._room, self._room.lab
        with self._lock:
            version, state = room.versions[self._version], room.state
            document = lab.tables.get(state.table) if room.sharing.listener else None
            scene = lab.scene(document, View.parse(state.view), wait=0) if document and not document.deleted else None
            numbers = scene and (scene.document.revision, scene.hidden, scene.stale, jobs.finished(scene))
            source = state, version, numbers
            if source != self._source:
                phones = self._version == "activity"
                invitation = room.sharing.invitation() if scene and not phones else None
                frame = Frame(tab="follow" if phones else "", invitation=invitation, parts=room.part)
                scene = scene and replace(scene, links=False)
                html = table_screen(scene, frame) if scene else render("class/waiting.html", frame=frame)
                own: Callable[[str], str] | None = room.own(scene) if phones else None
                if own or self._message.own or html != self._message.data:
                    self._message = Message("screen", str(html), own)
                    lab.hub.publish(self.topic, self._message)
                self._source = source
            return self._message


class Broadcast:
    def __init__(self, room: "Classroom", logger: Logger) -> None:
        self._room = room
        self._logger = logger
        self._phones, self._projector = Feed(room, "phones", "activity"), Feed(room, "projector", "class")
        self._closed = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed = True
        self._room.news.set()
        self._thread.join()

    def screen(self, student: str | None) -> str:
        """Return what a student follows or, with none, what the projector shows."""
        return self._feed(student).refresh().to(student)

    def subscription(self, student: str | None) -> Subscription:
        feed = self._feed(student)
        feed.refresh()
        return Subscription((feed.topic,), pause=self._pause if student else lambda: 0, student=student)

    def refresh(self) -> None:
        for feed in (self._phones, self._projector):
            if feed.wanted:
                feed.refresh()

    def _pause(self) -> float:
        """In a rush, the larger the class, the less often each phone is sent the screen."""
        rushing = any(activity.rushing() for activity in self._room.activities.values())
        return rushing * len(self._room.present) / PUSHES_A_SECOND

    def _feed(self, student: str | None) -> Feed:
        feed = self._phones if student else self._projector
        feed.wanted = True
        return feed

    def _run(self) -> None:
        room, lab = self._room, self._room.lab
        while room.news.wait() and not self._closed:
            time.sleep(HEAD_START)
            room.news.clear()
            if self._closed:
                return
            began = spent = time.thread_time()
            try:
                for activity in room.activities.values():
                    activity.catch_up()
                spent = time.thread_time()
                # A quick fit is waited for here, and not under the lock that students' requests need.
                if shared := lab.table(room.state.table):
                    lab.scene(shared, View())
                self.refresh()
            except Exception:  # the next change may well render, and the class must not be left frozen
                self._logger.exception("The shared screen could not be rendered.")
            time.sleep(max(REST, IDLE * (spent - began)))
