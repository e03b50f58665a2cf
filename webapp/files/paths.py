"""A file on disk, read with the command's flags as keywords."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack, cast, get_args

from webapp.files.cells import number_in
from webapp.files.guess.names import folded
from webapp.files.layout import Column, Role, Shape
from webapp.files.notes import listed
from webapp.files.reader import Choices, Source, open_source, read
from webapp.model.errors import InputError
from webapp.model.limits import MAX_BYTES
from webapp.model.scale import Scale
from webapp.model.table import Table


class Flags(TypedDict, total=False):
    """A repeatable flag takes one value or several. One written as `A=B` also takes a dictionary."""

    scale: str | tuple[float, float] | None
    blank: str | float | Sequence[str | float]
    value: str | Sequence[str] | Mapping[str, float]
    encoding: str | None
    transpose: bool | None
    sheet: str | None
    ignore: str | int | Sequence[str | int]
    column: str | Sequence[str] | Mapping[str | int, str]
    shape: Shape | None
    fill_down: bool
    keep_last: bool
    header: int | None
    ignore_row: int | str | Sequence[int | str]
    keep_row: int | str | Sequence[int | str]


@dataclass(frozen=True, eq=False)
class Imported:
    table: Table
    notes: tuple[str, ...]  # every guess, in sentences
    carries_method: bool
    movie_ids: tuple[str, ...]  # one for each movie, when the file has ids besides titles


def read_path(path: str | PathLike[str], **flags: Unpack[Flags]) -> Imported:
    """Read a file. Raise InputError with any question, and with the flags that answer it."""
    return read_source(open_path(path, flags.get("encoding")), str(path), flags)


def read_source(source: Source, where: str, flags: Flags) -> Imported:
    if unknown := sorted(flags.keys() - Flags.__annotations__.keys()):
        raise InputError(f"There is no flag “{unknown[0]}”. The flags are {', '.join(Flags.__annotations__)}.")
    reading = read(source, choices_for(source, flags))
    if reading.table is None:
        raise InputError(f"{where}: {reading.question}")
    return Imported(reading.table, reading.notes, reading.carries_method, reading.movie_ids)


def open_path(path: str | PathLike[str], encoding: str | None = None) -> Source:
    path = Path(path)
    try:
        if path.is_dir():
            raise InputError("That is a folder, not a file.")
        with path.open("rb") as file:
            return open_source(file.read(MAX_BYTES + 1), path.name, encoding)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def choices_for(source: Source, flags: Flags) -> Choices:
    kept, unwanted = (_rows(_each(rows)) for rows in (flags.get("keep_row"), flags.get("ignore_row")))
    scale = flags.get("scale")
    choices = Choices(
        sheet=flags.get("sheet"),
        shape=flags.get("shape"),
        transpose=flags.get("transpose"),
        header=flags.get("header"),
        rows=dict.fromkeys(kept, True) | dict.fromkeys(unwanted, False),
        blanks=tuple(_each(flags.get("blank"))),
        values=dict(map(_value, _each(flags.get("value")))),
        keep_last=flags.get("keep_last", False),
        fill_down=flags.get("fill_down", False),
        scale=None if scale is None else scale_from(scale),
    )
    roles = [(name, "ignore") for name in _each(flags.get("ignore"))]
    roles += [text.rpartition("=")[::2] for text in _each(flags.get("column"))]
    columns = read(source, choices).layout.columns if roles else ()
    for name, role in roles:
        if not name or role not in get_args(Role):
            raise InputError("Give --ignore a COLUMN, and --column a COLUMN=name, =movie, =rating or =set.")
        choices = choices.adding(columns={_column_number(columns, name): role})
    return choices


def _each(given: object) -> list[str]:
    """Return a flag's values as they would be typed.

    >>> _each(None), _each(0), _each(["-", 9]), _each({"Stars": "rating"})
    ([], ['0'], ['-', '9'], ['Stars=rating'])
    """
    if isinstance(given, Mapping):
        return [f"{key}={value}" for key, value in given.items()]
    several = isinstance(given, Sequence | set) and not isinstance(given, str)
    return [str(each) for each in (cast(Sequence[object], given) if several else [given]) if each is not None]


def _rows(spans: list[str]) -> list[int]:
    rows: list[int] = []
    for span in spans:
        if not (ends := re.fullmatch(r"(\d{1,7})(?:-(\d{1,7}))?", span)):
            raise InputError(f"A ROW is a number, or a range such as 9-14, not “{span}”.")
        rows += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return rows


def _value(text: str) -> tuple[str, float]:
    answer, _, number = text.rpartition("=")
    if not (answer.strip() and (value := number_in(number.strip()))):
        raise InputError(f'--value takes TEXT=NUMBER, such as "Very good=5", not “{text}”.')
    return answer.strip(), value[0]


def scale_from(given: str | tuple[float, float]) -> Scale:
    text = ":".join(_each(given))
    try:
        low, high = (float(end.replace(",", ".")) for end in text.split(":"))
    except ValueError:
        raise InputError(f"--scale takes LOW:HIGH, such as 1:5, not “{text}”.") from None
    return Scale(low, high, min(0.5 if low % 1 else 1, high - low))


def _column_number(columns: Sequence[Column], name: str) -> int:
    """Find a column by its heading, by the title within a form's question, or by its number."""
    wanted = folded(name)
    found = (
        [column for column in columns if column.heading == name]
        or [column for column in columns if folded(column.heading) == wanted]
        or [
            column
            for column in columns
            if folded(column.heading).endswith((f"[{wanted}]", f" - {wanted}", f" {wanted}?"))
        ]
        or [column for column in columns if wanted.removeprefix("column ") == str(column.number)]
    )
    if len(found) > 1:
        raise InputError(f'“{name}” could be {listed(found)}. Name one, as in "column {found[0].number}".')
    if not found:
        known = f" The file has {listed(columns, most=12)}." if columns else ""
        raise InputError(f"There is no column “{name}”.{known}")
    return found[0].number
