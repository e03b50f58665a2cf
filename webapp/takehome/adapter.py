"""Puts the page's requests to the app, with no socket between them. It runs in the browser, and while packing."""

from pathlib import Path
from typing import Any

from webapp.takehome.inlining import inlined
from webapp.web.app import create_app
from webapp.web.lab import DATABASE, Lab


class Adapter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._app = create_app(folder)
        self._client = self._app.test_client()
        self._client.get("/", query_string={"key": self.lab.keys.launch})
        self._taken = -1

    @property
    def lab(self) -> Lab:
        found: Lab = self._app.extensions["lab"]
        return found

    def respond(self, method: str, url: str, headers: Any, body: bytes, scripts: bool = True) -> list[Any]:
        """Return a reply's status, headers and body, and the address that it came from."""
        reply = self._client.open(url, method=method, headers=headers, data=body, follow_redirects=True)
        with reply:
            data = reply.get_data()
            if data.startswith(b"<!doctype html>"):
                data = inlined(data.decode(), self._static, scripts).encode()
            return [reply.status_code, list(reply.headers), data, reply.request.full_path.removesuffix("?")]

    def _static(self, path: str) -> bytes:
        with self._client.get(path) as reply:
            assert reply.status_code == 200, path
            return reply.get_data()

    def take(self) -> bytes | None:
        """Return the database's file, if it has changed since it was last taken or put."""
        if self.lab.database.written() == self._taken:
            return None
        self.lab.database.settle()
        self._taken = self.lab.database.written()
        return (self._folder / DATABASE).read_bytes()

    def put(self, file: bytes) -> None:
        """Go on from another state of the database, such as one that another tab has left."""
        self.lab.close()
        (self._folder / DATABASE).write_bytes(file)
        self._app.extensions["lab"] = Lab(self._folder)
        self._app.extensions["answers"].clear()  # an edit that it remembers may not be in this file
        self._taken = self.lab.database.written()
