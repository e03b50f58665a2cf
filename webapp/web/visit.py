"""Which listener a request came through, and the orders that a route leaves for it."""

from dataclasses import dataclass
from typing import Literal

from flask import has_request_context, request

from webapp.model.limits import MAX_BYTES
from webapp.web.server.live import Subscription

Door = Literal["instructor", "student"]
# The instructor's has room for the largest file and the form around it.
MAX_BODY = {"instructor": MAX_BYTES + 2**20, "student": 128 * 1024}


@dataclass
class Visit:
    door: Door = "instructor"
    waited: float = 0  # seconds that the request stood in line for a thread
    written: int = 0  # the reply waits until the database's commits up to this one are on the disk
    delay: float = 0  # seconds to hold the reply back
    subscription: Subscription | None = None  # turns the reply into an event stream


def visit() -> Visit:
    """A request that no listener brought, as from Flask's test client, comes to the instructor's door."""
    found: Visit = request.environ.setdefault("visit", Visit()) if has_request_context() else Visit()
    return found
