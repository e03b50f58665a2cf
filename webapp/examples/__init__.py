"""The built-in tables, each from a textbook."""

import tomllib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from webapp.model.method import PRESETS
from webapp.model.scale import Scale
from webapp.model.table import Table

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Example:
    key: str
    name: str
    preset: str
    cell: list[int]
    scale: list[float]
    source: str
    note: str
    question: str = "What does the book get?"  # which the note is folded under

    def table(self) -> Table:
        return self._table

    def is_unchanged(self, table: Table) -> bool:
        """Say whether a table still gives the book's figures. Its names do not matter."""
        own = self._table
        return (table.scale, table.method) == (own.scale, own.method) and table.ratings.same(own.ratings)

    @cached_property
    def _table(self) -> Table:
        # The reader is slow to load, and homework needs none of it.
        from webapp.files.reader import open_source, read

        path = FOLDER / f"{self.key}.csv"
        table = read(open_source(path.read_bytes(), path.name)).table
        assert table is not None
        return replace(table, name=self.name, scale=Scale(*self.scale), method=PRESETS[self.preset])


EXAMPLES = {
    key: Example(key, **entry)
    for key, entry in tomllib.loads((FOLDER / "examples.toml").read_text(encoding="utf-8")).items()
}
