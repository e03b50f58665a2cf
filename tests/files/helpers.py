"""Ways to make a file and to look at what was read from it."""

import io
import zipfile
from pathlib import Path

import openpyxl

from webapp.files.layout import Question
from webapp.files.reader import NO_CHOICES, Choices, Reading, open_source, read
from webapp.model.table import Table

SAMPLES = Path(__file__).parent / "samples"


def reading_of(data: str | bytes, choices: Choices = NO_CHOICES) -> Reading:
    return read(open_source(data.encode() if isinstance(data, str) else data, "class.csv"), choices)


def table_of(data: str | bytes, choices: Choices = NO_CHOICES) -> Table:
    reading = reading_of(data, choices)
    assert reading.table, reading.question
    return reading.table


def question_of(data: str | bytes, choices: Choices = NO_CHOICES) -> Question:
    reading = reading_of(data, choices)
    assert reading.question, reading.notes
    assert reading.table is None
    return reading.question


def grid_of(table: Table) -> list[str]:
    """Return each user's ratings as one string, with a dash for a blank."""
    rows = [["-"] * len(table.movies) for _ in table.users]
    ratings = table.ratings
    for user, movie, value, test in zip(ratings.users, ratings.movies, ratings.values, ratings.test, strict=True):
        rows[user][movie] = f"{value:g}{'*' * int(test)}"
    return [" ".join(row) for row in rows]


def zipped(members: dict[str, str | bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def xlsx(**sheets: list[list[object]] | dict[str, object]) -> bytes:
    """Make a workbook. A sheet is its rows, or its cells by address."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        if isinstance(content, dict):
            for address, value in content.items():
                sheet[address] = value
        else:
            for row in content:
                sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
