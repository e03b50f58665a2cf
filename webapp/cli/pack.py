"""`ratings-lab pack`: write the take-home page."""

import argparse
from dataclasses import replace
from pathlib import Path

from webapp.cli.reading import add_reading_flags, reading_flags, report
from webapp.examples import EXAMPLES
from webapp.files.paths import read_path
from webapp.model.errors import InputError
from webapp.model.method import PRESETS
from webapp.takehome.names import anonymous, personal_names
from webapp.takehome.pack import pack


def run(arguments: list[str]) -> None:
    flags = _parser().parse_args(arguments)
    if flags.file:
        if flags.out.resolve() == flags.file.resolve():
            raise InputError("--out names the file of ratings itself. Choose another name for the page.")
        reading = read_path(flags.file, **reading_flags(flags))
        table, origin, notes = reading.table, "", list(reading.notes)
    else:
        example = next(iter(EXAMPLES.values()))
        table, origin, notes = example.table(), example.key, []
    if flags.preset:
        table = replace(table, method=PRESETS[flags.preset])
    if (names := personal_names(table)) and not flags.keep_names:
        table = anonymous(table)
        notes.append(f"Users seem to have people's names, such as “{names[0]}”, so the page has User 1, User 2, …")
        notes.append("To hand out the names too, add --keep-names.")
    page = pack(table, origin)
    report(notes)
    try:
        flags.out.write_bytes(page)
    except OSError as error:
        raise InputError(f"Cannot write {flags.out}: {error.strerror}.") from error
    report([f"Wrote {flags.out} ({len(page) / 1e6:.1f} MB)."])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratings-lab pack", description="Write the whole lab as one HTML file, which needs no server or network."
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="the table to open on (default: the lecture's)")
    add("--out", required=True, type=Path, metavar="PAGE.html", help="the file to write")
    add("--preset", metavar="NAME", type=str.lower, choices=PRESETS, help=", ".join(PRESETS))
    add("--keep-names", action="store_true", help="keep users' names that may be real people's")
    add_reading_flags(parser)
    return parser
