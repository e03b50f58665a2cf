"""What the class is doing. It is stored, so that everyone comes back to the same place after a restart."""

import secrets
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from webapp.store.database import Database

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Value = TypeVar("Value", bound="DataclassInstance")


@dataclass(frozen=True)
class State:
    number: int = 1  # counts the classes that were started
    names: bool = False  # students are asked for a name or number
    code: str = field(default_factory=lambda: f"{secrets.randbelow(10**6):06}")  # to type
    ticket: str = field(default_factory=lambda: secrets.token_urlsafe(9))  # in the QR code: too long to guess
    port: int = 0
    address: str = ""  # only one that the instructor chose
    public_url: str = ""
    window: str = ""  # the instructor's window that the class follows
    table: str = ""  # the table and the view in that window
    view: dict[str, str] = field(default_factory=dict)


class Kept(Generic[Value]):
    """A frozen dataclass that is stored as a setting."""

    def __init__(self, database: Database, name: str, kind: type[Value]) -> None:
        self._database, self._name = database, name
        self.value = kind(**database.setting(name) or {})

    def update(self, **changes: Any) -> bool:
        """Store some new fields, and say whether they differ."""
        with self._database.transaction():
            new = replace(self.value, **changes)
            if new == self.value:
                return False
            self._database.set(self._name, asdict(new))
            self.value = new
        return True
