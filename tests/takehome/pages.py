"""Packing a take-home page, and waiting for one."""

import subprocess

from tests.browser.driving import settle
from tests.harness import COMMAND


def pack(out, *arguments, command=COMMAND):
    """Run the command, and return what it said."""
    done = subprocess.run([*command, "pack", "--out", out, *arguments], capture_output=True, text=True, timeout=120)
    assert (done.returncode == 0) == out.exists() and "Traceback" not in done.stderr, done.stderr
    return done.stderr


def started(page):
    """Wait until a page or a frame can be edited."""
    page.wait_for_selector("[data-src$='/main.js']", state="attached", timeout=90_000)
    settle(page)
    return page
