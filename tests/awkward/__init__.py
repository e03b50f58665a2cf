"""Invented tables that slides and handouts must cope with: long names, a class's size, and ties."""

from dataclasses import replace
from pathlib import Path

from webapp.examples import EXAMPLES
from webapp.files.paths import read_path
from webapp.model.method import PRESETS

FILES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.csv"))}
NAMES = [*EXAMPLES, *FILES]


def table(name, preset=None):
    """Return an example or an awkward table, under its own method or a preset."""
    found = EXAMPLES[name].table() if name in EXAMPLES else read_path(FILES[name]).table
    return replace(found, method=PRESETS[preset]) if preset else found
