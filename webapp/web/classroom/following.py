"""Which of the instructor's windows the class follows."""

from dataclasses import fields
from typing import TYPE_CHECKING

from flask import request

from webapp.page.view import View

if TYPE_CHECKING:
    from webapp.web.classroom.room import Classroom


class Following:
    def __init__(self, room: "Classroom") -> None:
        self._room = room
        self.unclaimed = False  # sharing began on the command line, and no window is being followed yet
        self._former_window = ""  # the one followed before a restart, which takes the class back if it returns

    def share_from_start(self, resume: bool) -> None:
        """Start sharing before any window is open. The first one to open the shared table is followed."""
        room, lab = self._room, self._room.lab
        shared = lab.tables.get(room.state.table) if resume else None
        if shared and not shared.deleted:
            # A lecture that was cut short goes on with its own table, not one that a private tab last used.
            lab.database.set("last used", shared.id)
        else:
            room.update(table=lab.last_used().id, view={}, window="")
        self.unclaimed, self._former_window = True, room.state.window
        room.sharing.start()

    def turn_here(self, table_id: str, chosen: bool = True) -> None:
        """Follow the window that is asking, as it now looks. A chosen one cannot be displaced."""
        self.unclaimed = False
        if chosen:
            self._former_window = ""
        self._room.update(window=asking_window(), table=table_id, view=asked_view())

    def keep_up(self, table_id: str) -> bool:
        """Pass the asking window's view on to the class, if it is the one that the class follows."""
        room, window = self._room, asking_window()
        claims = self.unclaimed and "X-Claim" in request.headers and table_id == room.state.table
        if not (room.sharing.listener and window and (claims or window in (room.state.window, self._former_window))):
            return False
        with room.lab.database.if_room():
            self.turn_here(table_id, chosen=window == self._former_window)
        return True


def asked_view() -> dict[str, str]:
    """Return the view that the request carries, as it is stored."""
    return {field.name: request.args[field.name][:40] for field in fields(View) if field.name in request.args}


def asking_window() -> str:
    return request.headers.get("X-Window", "")[:64]
