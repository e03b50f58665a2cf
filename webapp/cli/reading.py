"""The flags for reading a file."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast, get_args

from webapp.files.layout import Shape
from webapp.files.paths import Flags, open_path
from webapp.files.reader import Reading, read
from webapp.model.errors import InputError


def read_path(path: Path) -> Reading:
    """Read a file with the default guesses, and report them."""
    reading = read(open_path(path))
    if question := reading.question:
        raise InputError(
            f"{path}: {question.cause}" + " To settle this, import the file in the page." * bool(question.answers)
        )
    report(reading.notes)
    return reading


def report(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading FILE", "Each flag replaces a guess. A COLUMN is a heading or a number; rows count from 1."
    ).add_argument
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--scale", metavar="LOW:HIGH", help="the lowest and the highest rating")
    add("--blank", metavar="VALUE", **many, help="this value means not rated")
    add("--value", metavar="TEXT=NUMBER", **many, help="the rating that an answer in words stands for")
    add("--encoding", metavar="NAME", help="the text's encoding, such as cp1251")
    add("--transpose", action=argparse.BooleanOptionalAction, help="each row is a movie, not a user")
    add("--sheet", metavar="NAME", help="the sheet of a workbook, or the file in a zip")
    add("--ignore", metavar="COLUMN", **many, help="leave out a column")
    add("--column", metavar="COLUMN=ROLE", **many, help="a column's role: name, movie, rating or set")
    add("--shape", choices=get_args(Shape), help="a list has one rating a line")
    add("--fill-down", action="store_true", help="in a list, an empty name repeats the one above")
    add("--keep-last", action="store_true", help="in a list, the last line for a cell counts")
    add("--header", metavar="ROW", type=int, help="the row of headings, or 0 for none")
    add("--ignore-row", metavar="ROW", **many, help="leave out a row, or a range such as 9-14")
    add("--keep-row", metavar="ROW", **many, help="keep a row that would be left out")


def reading_flags(parsed: argparse.Namespace) -> Flags:
    return cast(Flags, {name: getattr(parsed, name) for name in Flags.__annotations__})
