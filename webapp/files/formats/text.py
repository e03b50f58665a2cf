"""Delimited text to a sheet."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest

from webapp.files.cells import STATED, is_small, means_blank, number_in
from webapp.files.formats.sheet import Sheet, sheet_of
from webapp.files.words import kind
from webapp.model.errors import InputError

# A tie goes to the earlier one: a comma may be a decimal comma, and a space may be part of a name.
_SEPARATORS = ("::", "\t", ";", "|", ",", " ")
_LONGEST_LINE = 5_000_000  # The most names, each of the greatest length, take less.
_SAMPLE = 1000
_WIDEST_PAGE = 2000  # in characters, for a table whose columns are lined up
_LINE_END = re.compile(r"[\r\n]")
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.M)  # around a table copied from Markdown
_DECLARED = re.compile(rf'"?(?:sep=|{STATED.pattern}"?)(?P<separator>[,;\t|])')
_RULE = re.compile(r"^(?=.*[|+])(?=.*(--|:-))[-:|+ \t]+(?=\r?$)", re.M)  # in Markdown, or from a database
_MARKUP = re.compile(r"^[ \t]*\||\|[ \t]*(?=\r?$)|\*\*|\\(?=[*_])", re.M)


def text_sheet(name: str, text: str) -> Sheet:
    for start in range(0, len(text) - _LONGEST_LINE, _LONGEST_LINE):
        if not _LINE_END.search(text, start, start + _LONGEST_LINE):
            raise InputError(f"A row is longer than the limit of {_LONGEST_LINE:,} characters.")
    text = _FENCE.sub("", text) if text.lstrip().startswith("```") else text
    rule = _RULE.search(text, 0, 20_000)
    text = _MARKUP.sub("", _RULE.sub("", text)) if rule else text
    separator = "|" if rule else _separator(text)
    rows = _spaced(text) if separator == " " else split(text, separator)
    first = list(islice(rows, 50))
    if separator == "," and _has_split_heading(text, first):
        raise InputError(
            f"Row 1 has {len(first[0])} cells and the rows below have {len(first[1])}, so a comma may have split a "
            "title. Put such a title in double quotes, or else end each row with a comma for each blank."
        )
    if _lacks_corner(first):
        first[0].insert(0, "")
    return sheet_of(name, chain(first, rows))


def split(text: str, separator: str, strict: bool = True) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # StringIO takes 4 bytes a letter.
    if separator == "::":
        yield from (line.rstrip().split("::") for line in lines)
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    done = 0
    try:
        for row in reader:
            done += 1
            yield row
    except csv.Error:
        # Reading on would swallow the rows after a stray quote.
        raise InputError(
            f"Row {done + 1} has a quotation mark that is out of place or never closed, or a huge cell."
        ) from None


def _spaced(text: str) -> Iterator[list[str]]:
    """Split at spaces. They cannot mark a blank, so rows of uneven length must be lined up in columns."""
    rows = ([cell for cell in row if cell] for row in split(text, " "))
    first = list(islice(rows, _SAMPLE))
    rated = [index for index, row in enumerate(first) if _ends_in_rating(row) and (index or len(row) > 2)]
    if not rated:
        return chain(first, rows)
    top, lengths = max(rated[0] - 1, 0), {len(first[index]) for index in rated}
    top -= top > 0 and len(first[top]) == 1 and bool(kind(first[top][0]))  # pandas names the rows below the headings.
    uneven = len(lengths) > 1 or len(first[top]) > max(lengths)
    lines = text.splitlines() if uneven and "  " in text and len(first) < _SAMPLE else []
    if lines and max(map(len, lines)) <= _WIDEST_PAGE:
        # Columns two spaces apart can have titles of several words.
        for column in ("#+( #+)*", "#+"):
            if len(spans := _columns(lines[top : rated[-1] + 1], column)) >= max(lengths):
                return ([line[start:end] for start, end in spans] for line in lines)
    # Headings may lack a corner, so they set the length only where they are no shorter than the row below.
    below = next((index for index in rated if index > top), top)
    model = below if len(first[top]) < len(first[below]) else top
    return _of_one_length(chain(first, rows), model, len(first[model]))


def _ends_in_rating(row: list[str]) -> bool:
    return len(row) > 1 and (is_small(row[-1]) or means_blank(row[-1]))


def _of_one_length(rows: Iterator[list[str]], model: int, length: int) -> Iterator[list[str]]:
    for index, row in enumerate(rows):
        if len(row) != length and index > model and _ends_in_rating(row):
            raise InputError(
                f"Rows {model + 1} and {index + 1} have different numbers of values, and spaces do not show which "
                "are blank. Write - for each blank, or separate the values with commas."
            )
        yield row


def _columns(lines: list[str], pattern: str) -> list[tuple[int, int | None]]:
    """Return the stretches that lie between the positions where every line has a space."""
    ink = "".join("#" if "".join(letters).strip() else " " for letters in zip_longest(*lines, fillvalue=" "))
    starts = [match.start() for match in re.finditer(pattern, ink)]
    return list(zip([0, *starts[1:]], [*starts[1:], None], strict=True))


def _has_split_heading(text: str, rows: list[list[str]]) -> bool:
    """In “Up,I, Robot,Jaws” the one comma with a space after it makes every row too short."""
    lengths, line = {len(row) for row in rows[1:] if row}, _LINE_END.split(text, 1)[0]
    spaced = len(re.findall(r", \w", re.sub(r'"[^"]*"', "", line)))
    return len(rows) > 2 and 0 < 2 * spaced < len(rows[0]) and lengths == {len(rows[0]) - spaced}


def _separator(text: str) -> str:
    """Return the separator that sets the most numbers free, or else splits the most rows."""
    if declared := _DECLARED.match(text):
        return declared["separator"]
    start = text[:200_000]

    def merit(separator: str) -> tuple[int, int]:
        rows: list[list[str]] = []
        with suppress(InputError):
            rows.extend(row for row in islice(split(start, separator, strict=False), 60) if len(row) > 1)
        cells = [cell.strip() for row in rows for cell in row if cell]
        if separator == " " and any(re.search(r"[;\t|]|::|\D,|,\D|,$|,.*,", cell) for cell in cells[-40:]):
            return 0, 0
        return sum(number_in(cell) is not None for cell in cells), len(rows) * (separator != " ")

    return max((separator for separator in _SEPARATORS if separator in start), key=merit, default=",")


def _lacks_corner(rows: list[list[str]]) -> bool:
    """R's write.table gives the names no heading, so that every other heading sits one column early."""
    body = [row for row in rows[1:] if row]
    if len(body) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) + 1 for row in body):
        return False
    if kind(rows[0][0]):  # Then the unheaded column can only be R's row numbers.
        return "rating" in map(kind, rows[0]) and [row[0] for row in body[:3]] == ["1", "2", "3"]
    has_ratings = any(len(cell) < 4 and number_in(cell) for cell in rows[0])
    return all(rows[0]) and not has_ratings and any(number_in(row[-1].strip()) for row in body)
