"""Where a student is in Practice, as a URL holds it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Self
from urllib.parse import urlencode

from webapp.model.table import Table
from webapp.page.view import whole_number
from webapp.practice.exercises import MAX_SEED, WORKABLE
from webapp.practice.topics import TOPICS


@dataclass(frozen=True)
class Place:
    """An exercise and how far it has got: what the URL holds."""

    topic: str
    seed: int  # a fresh table's number, which also picks the question
    on: str  # the preset of a fresh table, or "table" for the current one
    tried: str = ""
    at: str = ""
    table: str = ""  # the current table's fingerprint, when the answers are about it

    @classmethod
    def parse(cls, query: Mapping[str, str], table: Table | None) -> Self:
        """Read a query string. A value that makes no sense gives way to the default."""
        topic, on, seed = query.get("topic", ""), query.get("on", ""), whole_number(query.get("seed", "").strip())
        return cls(
            topic if topic in TOPICS else next(iter(TOPICS)),
            1 if seed is None else seed,
            on if on == "table" or on in WORKABLE else fresh_preset(table),
            query.get("tried", "")[:2000],
            query.get("at", "")[:40],
            query.get("table", "")[:8],
        )

    @property
    def query(self) -> dict[str, str]:
        return {name: str(value) for name, value in asdict(self).items()}

    def link(self, **changes: object) -> str:
        return "?" + urlencode({**self.query, **changes})

    def anew(self, **changes: object) -> str:
        """Link to the start of an exercise."""
        return self.link(tried="", at="", table="", **changes)

    @property
    def next_seed(self) -> int:
        """Everyone goes through the same tables, so a hall that practices at once makes each only once."""
        return self.seed % MAX_SEED + 1


def fresh_preset(table: Table | None) -> str:
    """Fresh tables follow the current table's book, where that can be worked by hand."""
    preset = table.method.preset if table else None
    return preset if preset and preset in WORKABLE else "lecture"
