"""The screen that the class follows, rendered once for everyone."""

import threading
import time
from dataclasses import replace
from logging import Logger
from typing import TYPE_CHECKING

from webapp.page.render import render
from webapp.page.screen import Frame, table_screen
from webapp.page.view import View
from webapp.web.server.live import Message, Subscription

if TYPE_CHECKING:
    from webapp.web.classroom.room import Classroom

TOPIC = "follow"
HEAD_START = 0.02  # the instructor's own reply goes out first
REST = 0.08  # changes that come closer together than this are merged


class Broadcast:
    def __init__(self, room: "Classroom", logger: Logger) -> None:
        self._room = room
        self._logger = logger
        self._lock = threading.Lock()
        self._rendered: tuple[object, str] = (None, "")
        self._closed = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed = True
        self._room.news.set()
        self._thread.join()

    def subscription(self, student: str | None) -> Subscription:
        self.refresh()
        return Subscription((TOPIC,), student=student)

    def refresh(self) -> str:
        """Return the current screen, and send it to every follower if it is new."""
        room, lab = self._room, self._room.lab
        with self._lock:
            version, state = room.versions["class"], room.state
            document = lab.table(state.table) if room.sharing.listener else None
            scene = lab.scene(document, View.parse(state.view), wait=0) if document and not document.deleted else None
            source = state, version, scene and (scene.document.revision, scene.hidden, scene.stale)
            if source != self._rendered[0]:
                frame = Frame(tab="follow", parts=room.part)
                if scene:
                    frame = replace(frame, invitation=room.sharing.invitation())
                    html = table_screen(replace(scene, links=False), frame)
                else:
                    html = render("class/waiting.html", frame=frame)
                if html != self._rendered[1]:
                    lab.hub.publish(TOPIC, Message("screen", html))
                self._rendered = source, html
            return self._rendered[1]

    def _run(self) -> None:
        while self._room.news.wait() and not self._closed:
            time.sleep(HEAD_START)
            self._room.news.clear()
            if self._closed:
                return
            try:
                for activity in self._room.activities.values():
                    activity.catch_up()
                # A quick fit is waited for here, and not under the lock that students' requests need.
                if shared := self._room.lab.table(self._room.state.table):
                    self._room.lab.scene(shared, View())
                self.refresh()
            except Exception:  # the next change may well render, and the class must not be left frozen
                self._logger.exception("The shared screen could not be rendered.")
            time.sleep(REST)
