"""The second listener, which students join through."""

import threading
import time
from typing import TYPE_CHECKING

from flask import Flask

from webapp.page.invitation import Invitation
from webapp.web.classroom.addresses import network_addresses
from webapp.web.server.gateway import Gateway
from webapp.web.server.listener import Listener, PortBusyError, bind

if TYPE_CHECKING:
    from webapp.web.classroom.room import Classroom

EVERY_ADDRESS = "0.0.0.0"
LOOK_AGAIN_SECONDS = 2


class Sharing:
    def __init__(self, app: Flask, classroom: "Classroom") -> None:
        self._app = app
        self._hub = classroom.lab.hub
        self._classroom = classroom
        self._lock = threading.Lock()
        self._found: tuple[float, list[tuple[str, str]]] = (0.0, [])  # until when they hold, and the addresses
        self.host = EVERY_ADDRESS
        self.fixed_port: int | None = None
        self.usual_port = 0
        self.listener: Listener | None = None
        self.started = 0.0

    def start(self) -> None:
        with self._lock:
            if self.listener:
                return
            # The same port as last time lets phones reconnect by themselves.
            try:
                bound = bind(self.host, self.fixed_port or self._classroom.state.port or self.usual_port)
            except PortBusyError:
                if self.fixed_port:
                    raise
                bound = bind(self.host, 0)
            self.listener = Listener(Gateway(self._app, "student"), bound)
            self.started = time.monotonic()
            self._found = (0.0, [])
            self._classroom.update(port=self.listener.port)
        self._classroom.announce("class")

    def stop(self) -> None:
        with self._lock:
            listener, self.listener = self.listener, None
            if listener:
                self._hub.end_students()
                listener.close()
                self._classroom.present.clear()
                self._classroom.announce("class")

    def addresses(self) -> list[tuple[str, str]]:
        """Return this computer's addresses as they are now, since its Wi-Fi may change."""
        if self.host != EVERY_ADDRESS:
            return [(self.host, "--share-address")]
        if time.monotonic() >= self._found[0]:
            self._found = time.monotonic() + LOOK_AGAIN_SECONDS, network_addresses()
        return self._found[1]

    def address(self) -> str:
        """Return the address that the instructor chose while this computer has it, or else the likeliest."""
        addresses, chosen = [address for address, _ in self.addresses()], self._classroom.state.address
        return chosen if chosen in addresses else next(iter(addresses), "127.0.0.1")

    def invitation(self) -> Invitation | None:
        if not self.listener:
            return None
        state = self._classroom.state
        base = state.public_url or f"http://{self.address()}:{state.port}"
        return Invitation(base, state.code, state.ticket, len(self._classroom.present))
