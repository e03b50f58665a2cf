"""`ratings-lab evaluate`: the predictors' scores on a file."""

import argparse
import io
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from ratings_lab import Table, read
from ratings_lab.report import named, report
from webapp.cli.reading import add_reading_flags, reading_flags
from webapp.cli.reading import report as print_notes
from webapp.model.errors import InputError
from webapp.model.method import OPTIONS, PRESETS

DEFAULT_SEED = 1  # as in the page, so that both draw the same test set


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See “{self.prog} --help”.")


def _parser() -> _Parser:
    parser = _Parser(
        prog="ratings-lab evaluate",
        description="Score the mean, baseline and neighborhood predictors on a file of ratings.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="CSV, TSV, a workbook, a MovieLens zip or a table file")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--predictions", metavar="OUT.csv", type=Path, help="write each rated cell's predictions")
    add("--all-cells", action="store_true", help="write the blank cells' predictions too")
    add("--mae", action="store_true", help="give the mean absolute error too")
    add(
        "--liked", metavar="RATING", type=float, help="give precision, recall and F1, with liked meaning RATING or more"
    )
    add = parser.add_argument_group("the method").add_argument
    add("--preset", metavar="NAME", type=str.lower, choices=PRESETS, help=", ".join(PRESETS))
    add("--set", metavar="OPTION=VALUE", action="append", default=[], help=", ".join(OPTIONS))
    add = parser.add_argument_group("the test set, instead of the file's starred ratings").add_argument
    add("--test", metavar="FILE", type=Path, help="take it from a second file")
    add("--holdout", metavar="PERCENT", type=percent, help="hold out this share of the ratings")
    add("--seed", metavar="N", type=int, help=f"for --holdout (default: {DEFAULT_SEED})")
    add_reading_flags(parser)
    return parser


def percent(text: str) -> float:
    return float(text.removesuffix("%"))


def run(arguments: list[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console can show every name.
    flags = _parser().parse_args(_with_negatives_attached(arguments))
    _check(flags)
    table = _with_test_set(read(flags.file, **reading_flags(flags)), flags)
    result = table.evaluate(flags.preset, **_options(flags.set))
    summary = result.summary(mae=flags.mae, liked=flags.liked)
    try:
        if flags.predictions:
            result.write_predictions(flags.predictions, flags.all_cells)
        # Notes wait until nothing can fail, so that bad input gets one message.
        print_notes(_notes(table, flags))
        print(json.dumps(summary, indent=2) if flags.json else report(result.source, summary), flush=True)
    except OSError as error:
        # Python flushes again as it exits, and that must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"Cannot write the results: {error.strerror}.") from None


def _with_negatives_attached(arguments: list[str]) -> list[str]:
    """Keep argparse from taking a negative value for a flag.

    >>> _with_negatives_attached(["--scale", "-2:2", "--json"])
    ['--scale=-2:2', '--json']
    """
    joined: list[str] = []
    for argument in arguments:
        if joined[-1:] in (["--scale"], ["--blank"], ["--liked"]) and re.match(r"-[\d.]", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _check(flags: argparse.Namespace) -> None:
    if flags.test and flags.holdout is not None:
        raise InputError("--test and --holdout each make a test set. Give only one of them.")
    if flags.all_cells and not flags.predictions:
        raise InputError("--all-cells needs --predictions OUT.csv.")
    if flags.predictions and os.path.exists(flags.predictions):  # noqa: PTH110 (this one never raises)
        for path in filter(None, (flags.file, flags.test)):
            if os.path.exists(path) and flags.predictions.samefile(path):  # noqa: PTH110
                raise InputError(f"--predictions would overwrite {path}. Choose another name.")


def _with_test_set(table: Table, flags: argparse.Namespace) -> Table:
    if flags.holdout is not None:
        return table.hold_out(flags.holdout, DEFAULT_SEED if flags.seed is None else flags.seed)
    return table.with_test(flags.test, flags.blank, flags.value) if flags.test else table


def _options(settings: list[str]) -> dict[str, str]:
    options = {}
    for setting in settings:
        option, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set takes OPTION=VALUE, such as k=2, not “{setting}”.")
        options[option.strip()] = value.strip()
    if "preset" in options:
        raise InputError("A preset is not an option. Use --preset NAME.")
    return options


def _notes(table: Table, flags: argparse.Namespace) -> Iterator[str]:
    yield from table.notes
    if flags.seed is not None and flags.holdout is None and not flags.test:
        yield "--seed has no effect without --holdout."
    if table.carries_method and not flags.preset:
        yield f"Using the file's method, {named(table.source.method)}. --preset overrides it."
