"""All that the app knows of a class: the moments at which one has a say."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext

from webapp.page.screen import Frame
from webapp.store.document import Document
from webapp.store.history import Author
from webapp.web.server.live import Subscription, stamp

CellIds = tuple[tuple[int, int], ...]  # (user, movie), by identity


class Audience:
    """No class at all, with no socket and no thread. The Classroom takes its place in a server that can share."""

    def close(self) -> None:
        """Let go of everything."""

    def gather(self, table_id: str) -> bool:
        """Put into a table what has been sent to it, and say whether there was anything."""
        return False

    def changed(self, table_id: str = "") -> None:
        """Hear that a table has a new revision or, with no table, that a fit is ready."""

    def follows(self, table_id: str) -> bool:
        """Say whether a class is watching a table."""
        return False

    def shared_table(self) -> str:
        """Return the table that the class follows, if there is one."""
        return ""

    def hidden(self, document: Document) -> CellIds:
        """Return the ratings that no screen may show."""
        return ()

    def covers(self, person: str) -> bool:
        """Say whether a person's screens and exports must give no computed number just now."""
        return False

    def author(self, person: str) -> Author:
        """Return a person as the author of edits to their own tables."""
        return Author(person)

    def check_deletion(self, document: Document) -> None:
        """Refuse to have a table deleted that is in use."""

    def frame(self, tab: str, document: Document | None = None) -> Frame:
        """Return the frame of the screen that is being asked for, which a student finds under a tab.

        Call it before reading anything else of the class, or an old state could go out as the new version.
        """
        return Frame(stream="/events", instructor=True)

    def shell(self, person: str) -> Mapping[str, object]:
        """Return what the page around the screen says of a person."""
        return {"student_number": 0, "student_name": ""}

    def resumed_view(self) -> Mapping[str, str]:
        """Return the view at which a lecture was cut short, for the instructor's first window."""
        return {}

    def subscription(self, versions: dict[str, int]) -> Subscription:
        """Return what the page that is asking hears, given the revision of the table that it shows."""
        return Subscription(tuple(versions), tuple(stamp(*version) for version in versions.items()))

    def tunnel(self) -> str:
        """Return the public URL through which students come, if there is one."""
        return ""

    def knows(self, student: str) -> bool:
        return False

    def charge(self, person: str, requests: float) -> bool:
        """Count work against a student's budget. Say False, and count nothing, if that is used up."""
        return True

    def turn(self, person: str) -> AbstractContextManager[None]:
        """Hold a person's turn at slow work, such as a plot."""
        return nullcontext()
