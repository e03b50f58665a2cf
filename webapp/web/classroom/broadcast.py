"""The screen that the class follows, rendered once for everyone."""

import threading
import time
from dataclasses import replace

from flask import Flask

from webapp.page.render import render
from webapp.page.screen import Frame, table_screen
from webapp.page.view import View
from webapp.web.lab import Lab
from webapp.web.screens import activities, with_class
from webapp.web.server.live import Message

TOPIC = "follow"
HEAD_START = 0.02  # the instructor's own reply goes out first
REST = 0.08  # changes that come closer together than this are merged


class Broadcast:
    def __init__(self, app: Flask, lab: Lab) -> None:
        self._app = app
        self._lab = lab
        self._lock = threading.Lock()
        self._rendered: tuple[object, str] = (None, "")
        self._closed = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed = True
        self._lab.news.set()
        self._thread.join()

    def refresh(self) -> str:
        """Return the current screen, and send it to every follower if it is new."""
        lab = self._lab
        with self._lock:
            state, version = lab.classroom.state, lab.classroom.versions["class"]
            lab.table(state.rating_table)  # gathers ratings, even while another table is shown
            document = lab.table(state.table) if lab.sharing.listener else None
            scene = lab.scene(document, View.parse(state.view)) if document and not document.deleted else None
            source = state, version, scene and (scene.document.revision, scene.hidden, scene.stale)
            if source != self._rendered[0]:
                frame = Frame(tab="follow", activities=activities(lab))
                if scene:
                    html = table_screen(replace(scene, links=False), with_class(lab, scene, frame))
                else:
                    html = render("screens/waiting.html", frame=frame)
                if html != self._rendered[1]:
                    lab.hub.publish(TOPIC, Message("screen", html))
                self._rendered = source, html
            return self._rendered[1]

    def _run(self) -> None:
        while self._lab.news.wait() and not self._closed:
            time.sleep(HEAD_START)
            self._lab.news.clear()
            if self._closed:
                return
            try:
                self.refresh()
            except Exception:  # the next change may well render, and the class must not be left frozen
                self._app.logger.exception("The shared screen could not be rendered.")
            time.sleep(REST)
