"""A file's bytes, parsed once. Its content says what kind of file it is, whatever its name."""

import io
import re
import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from webapp.files.formats.encoding import decode
from webapp.files.formats.sheet import Sheet
from webapp.files.formats.table_file import read_table_file
from webapp.files.formats.text import split, text_sheet
from webapp.files.formats.workbook import check_reach, with_formulas_shown, workbook_sheets
from webapp.model.errors import InputError
from webapp.model.limits import MAX_BYTES, MAX_NAME
from webapp.model.table import Table

MAX_UNPACKED = 256 * 2**20
_MAX_MEMBERS = 20
_TEXT_FILE = re.compile(r"(^|/)[^./][^/]*\.(csv|tsv|txt|dat|data|item)$", re.I)

# For each MovieLens layout: the file of ratings, the file of titles, and the latter's separator.
_MOVIELENS = (
    ("ratings.csv", "movies.csv", ","),
    ("u.data", "u.item", "|"),
    ("ratings.dat", "movies.dat", "::"),
)
_SAVE = "Save it as CSV, with a row for each user or one rating a line."
# Text that we do not read: how it starts, its name, and how to convert it.
_REFUSED = (
    (
        r"(?i)\A\s*<(!doctype|!--|html|head|body|table|meta|\?xml)",
        "a web page (HTML), not a table",
        "If the page shows the file that you want, use its download button instead of saving the page.",
    ),
    (r"\A\{\\rtf", "rich text (RTF)", "Save it as plain text."),
    (
        r"\\begin\{|&.*\\\\\s*$",
        "LaTeX",
        "Keep only the table's rows, replace each & with a comma, and remove each \\\\.",
    ),
    (r"\A%%MatrixMarket", "in Matrix Market format", "Delete its comments and its line of sizes, which leaves a list."),
    (
        r"^ *\[1,\] |^ +\[,1\]|^# A tibble",
        "a table as R prints it",
        'In R, save it with write.csv(ratings, "ratings.csv").',
    ),
    (
        r"\A\d+:\s*^\d+,",
        "in the Netflix Prize's layout, where a line like “1:” starts a movie",
        "Put the movie's number on each of its lines, under the headings movie,user,rating,date.",
    ),
    (r"(?i)^@relation ", "in Weka's ARFF format", _SAVE),
    (r"\A\s*(\w+ ?= ?)?(\{\s*'|(np\.)?array\(|\[\[[\d.na ]+\])|\A\w+ ?= ?[{\[]", "Python code or output", _SAVE),
)


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    sheets: list[Sheet] = field(default_factory=list)
    titles: Mapping[str, str] = field(default_factory=dict)  # by movie id
    table: Table | None = None  # from a table file, which has no sheets
    encoding: str = ""
    rivals: Mapping[str, str] = field(default_factory=dict)  # when the encoding is in doubt, a sample in each
    reopen: Callable[[str], "Source"] | None = None  # in another encoding


def open_source(data: bytes, filename: str, encoding: str | None = None) -> Source:
    """Do the costly parsing. Raise InputError for a file that no choice could make readable."""
    return open_sources({filename: data}, encoding)


def open_sources(files: Mapping[str, bytes], encoding: str | None = None) -> Source:
    """Open one file, or several text files as if they came in one archive."""
    if sum(map(len, files.values())) > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES >> 20} MB.")
    filename, data = max(files.items(), key=lambda file: len(file[1]))
    name = PurePosixPath(filename.replace("\\", "/")).stem.strip()[:MAX_NAME] or "Imported table"
    name = name.encode(errors="replace").decode()  # A file's name need not be valid Unicode.
    if len(files) > 1:
        if not all(map(_TEXT_FILE.search, files)):
            raise InputError("Only text files, such as ratings.csv and movies.csv, open together. Choose one file.")
        source = _open_members(list(files), files.__getitem__, name, encoding)
    elif data.startswith(b"PK\x03\x04"):
        source = _open_zip(data, name, encoding)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        source = Source(name, workbook_sheets(data))
    elif data.startswith(b"%PDF"):
        raise InputError("The file is a PDF. Copy its table into a spreadsheet, and save that.")
    else:
        source = _open_text(data, name, "", encoding)
    if source.table is None and not any(sheet.codes.size for sheet in source.sheets):
        raise InputError("The file is empty.")
    return replace(source, reopen=lru_cache(1)(partial(open_sources, files))) if source.encoding else source


def _open_text(data: bytes, name: str, sheet: str, encoding: str | None) -> Source:
    encoding, text, rivals = decode(data, encoding)
    for pattern, what, advice in _REFUSED:
        if re.search(pattern, text[:2000], re.M):
            raise InputError(f"The file is {what}. {advice}")
    if re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]])', text):
        return Source(name, table=read_table_file(text))
    return Source(name, [text_sheet(sheet, text)], encoding=encoding, rivals=rivals)


def _open_zip(data: bytes, name: str, encoding: str | None) -> Source:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise InputError(f"The file unpacks to more than the limit of {MAX_UNPACKED >> 20} MB.")
            if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
                return _open_members(archive.namelist(), archive.read, name, encoding)
            if archive.testzip():  # This also finds a member that is larger than it claims.
                raise BadZipFile
            check_reach(archive)
            data = with_formulas_shown(archive) or data
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise InputError("The file is damaged or incomplete, or it has a password.") from None
    return Source(name, workbook_sheets(data))


def _open_members(paths: list[str], content: Callable[[str], bytes], name: str, encoding: str | None) -> Source:
    """Read MovieLens with its titles, or else each text file as a sheet."""
    paths = [path for path in paths if _TEXT_FILE.search(path) and "readme" not in PurePosixPath(path).name.lower()]
    by_name = {PurePosixPath(path).name.lower(): path for path in paths}
    for ratings, movies, separator in _MOVIELENS:
        if ratings in by_name and movies in by_name:
            found, text, rivals = decode(content(by_name[movies]), encoding)
            source = _open_text(content(by_name[ratings]), name, by_name[ratings], encoding)
            return replace(source, titles=_titles(text, separator), encoding=found, rivals=rivals)
    if not 0 < len(paths) <= _MAX_MEMBERS:
        raise InputError(
            "The file is an archive or a document, but neither a workbook, MovieLens nor a few CSV files. "
            "Unpack it or save it as CSV, and open the file with the ratings."
        )
    members = [_open_text(content(path), name, path, encoding) for path in paths]
    oddest = max(members, key=lambda member: (bool(member.rivals), member.encoding != "utf-8"))
    return replace(oddest, sheets=[sheet for member in members for sheet in member.sheets])


def _titles(text: str, separator: str) -> dict[str, str]:
    """Return the titles by id. MovieLens gives a few titles to two movies, and these keep their id too."""
    titles = {row[0].strip(): row[1].strip() for row in split(text, separator, strict=False) if len(row) > 1}
    uses = Counter(titles.values())
    return {key: title if uses[title] == 1 else f"{title} [{key}]" for key, title in titles.items() if title}
