"""The system's Firefox and WebKit, on a virtual screen. Playwright cannot drive these builds, but WebDriver can.

with firefox(folder) as browser:
    browser.open(path.as_uri())
    browser.click("#cell-0-0")
    browser.type("4\\n")
    browser.expect("#status", "Saved")
"""

import base64
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx

PROGRAMS = {"firefox": ("Xvfb", "firefox-esr"), "webkit": ("Xvfb", "WebKitWebDriver")}
KEYS = {"\n": "\ue007", "\t": "\ue004"}
ESCAPE, PAGE_DOWN = "\ue00c", "\ue00f"
# Each command, as Firefox's Marionette names it, and its place in the HTTP protocol.
ROUTES = {
    "Navigate": "POST url",
    "ExecuteScript": "POST execute/sync",
    "PerformActions": "POST actions",
    "FindElement": "POST element",
    "ElementClick": "POST element/{id}/click",
    "ElementSendKeys": "POST element/{id}/value",
    "SetWindowRect": "POST window/rect",
    "TakeScreenshot": "GET screenshot",
}


class NotYetError(Exception):
    """A browser refused a command, as it does for an element that is not there."""


def eventually(attempt, seconds=30):
    """Return what a function returns, once it no longer fails."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(AssertionError, NotYetError, OSError, httpx.TransportError):
            return attempt()
        time.sleep(0.05)
    return attempt()


class Browser:
    def __init__(self, command):
        self.command = command
        command("SetWindowRect", width=1400, height=950)

    def open(self, url):
        """Open a page. From then on `faults` lists its script's errors."""
        self.command("Navigate", url=url)
        self.run(
            """window.faults = [];
            for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
                addEventListener(type, (fault) => faults.push(`${fault.message ?? fault.reason ?? type}`));"""
        )

    def faults(self):
        return self.run("return window.faults")

    def run(self, script, *arguments):
        return self.command("ExecuteScript", script=script, args=arguments)

    def _element(self, selector):
        (found,) = self.command("FindElement", using="css selector", value=selector).values()
        return found

    def click(self, selector):
        eventually(lambda: self.command("ElementClick", id=self._element(selector)))

    def fill(self, selector, text):
        """Type at the end of a field, or give a file's field a path."""
        eventually(lambda: self.command("ElementSendKeys", id=self._element(selector), text=str(text)))

    def type(self, keys):
        presses = [{"type": way, "value": KEYS.get(key, key)} for key in keys for way in ("keyDown", "keyUp")]
        self.command("PerformActions", actions=[{"type": "key", "id": "keys", "actions": presses}])

    def expect(self, selector, text=""):
        """Wait until an element is in sight and holds some text, and return all of its text."""

        def check():
            script = """const element = document.querySelector(arguments[0]);
                return element?.getClientRects().length && [element.textContent];"""
            found = self.run(script, selector)
            assert found and text in found[0], f"{selector} holds {found}, not {text!r}"
            return found[0]

        return eventually(check)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.command("TakeScreenshot", full=False)))


def missing(name):
    return [program for program in PROGRAMS[name] if not shutil.which(program)]


@contextmanager
def _running(*command, **options):
    with subprocess.Popen(
        command, **{"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def _on_a_screen(folder, *command):
    folder.mkdir(parents=True, exist_ok=True)
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1440x1000x24"]
    with _running(*screen, stdout=subprocess.PIPE, text=True) as display:
        settings = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
        with _running(*command, env={**settings, "DISPLAY": f":{display.stdout.readline().strip()}"}):
            yield


def _value(reply):
    value = reply.get("value", reply) if isinstance(reply, dict) else reply
    if isinstance(value, dict) and "error" in value:
        raise NotYetError(value)
    return value


@contextmanager
def firefox(folder):
    """Firefox takes the commands itself, each as its length, a colon and JSON."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "user.js").write_text('user_pref("marionette.port", 0); user_pref("network.dns.disabled", true);')

    def connect():
        return socket.create_connection(("127.0.0.1", int((folder / "MarionetteActivePort").read_text() or 0)), 60)

    with (
        _on_a_screen(folder, "firefox-esr", "--marionette", "--no-remote", "--profile", folder),
        eventually(connect, 90) as line,
        line.makefile("rb") as replies,
    ):

        def receive():
            length = b"".join(iter(lambda: replies.read(1) or b":", b":"))
            return json.loads(replies.read(int(length)))

        def command(name, **parameters):
            message = json.dumps([0, 0, f"WebDriver:{name}", parameters])
            line.sendall(f"{len(message)}:{message}".encode())
            _, _, error, result = receive()
            return _value(error or result)

        receive()
        command("NewSession")
        yield Browser(command)


@contextmanager
def webkit(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with (
        _on_a_screen(folder, "WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as http,
    ):
        eventually(lambda: http.get("/status"))
        session = "/session/" + _value(http.post("/session", json={"capabilities": {}}).json())["sessionId"]

        def command(name, **parameters):
            method, route = ROUTES[name].format(**parameters).split()
            return _value(http.request(method, f"{session}/{route}", json=parameters).json())

        try:
            yield Browser(command)
        finally:
            http.delete(session)


BROWSERS = {"firefox": firefox, "webkit": webkit}
