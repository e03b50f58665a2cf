"""`ratings-lab evaluate`: the three predictors' scores on a file."""

import argparse
import io
import json
import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from webapp.cli.reading import add_reading_flags, reading_flags, report
from webapp.files.export import predictions_csv
from webapp.files.held_out import with_test_file
from webapp.files.paths import Imported, open_path, read_path
from webapp.files.reader import Choices
from webapp.model.errors import InputError
from webapp.model.evaluation import Evaluation, evaluate
from webapp.model.method import OPTIONS, PRESETS, Method
from webapp.model.splits import hold_out_percent
from webapp.model.table import Table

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
    reading = read_path(flags.file, **reading_flags(flags))
    # Notes wait until nothing can fail, so that bad input gets one message.
    notes = list(reading.notes)
    table = _with_test_set(reading.table, reading, flags, notes)
    table = replace(table, method=_method(table, reading, flags, notes))
    evaluation = evaluate(table.ratings, table.scale, table.method)
    try:
        if flags.predictions:
            _write_predictions(flags.predictions, table, evaluation, flags.all_cells)
        report(notes)
        summary = _summary(table, evaluation)
        print(json.dumps(summary, indent=2) if flags.json else _readable(table, summary), flush=True)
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
        if joined[-1:] in (["--scale"], ["--blank"]) and re.match(r"-[\d.]", argument):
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


def _with_test_set(table: Table, reading: Imported, flags: argparse.Namespace, notes: list[str]) -> Table:
    if flags.holdout is not None:
        seed = DEFAULT_SEED if flags.seed is None else flags.seed
        tested = replace(table, ratings=hold_out_percent(table.ratings, flags.holdout, seed))
        notes.append(f"Held out {flags.holdout:g}% of the ratings, with seed {seed}.")
    elif flags.test:
        choices = Choices(blanks=tuple(flags.blank))
        tested = with_test_file(table, open_path(flags.test), choices, reading.movie_ids, notes.append)
    else:
        notes += ["--seed has no effect without --holdout."] * (flags.seed is not None)
        return table
    if table.ratings.test.any():
        notes.append(f"That test set replaces the one that {flags.file.name} marks.")
    return tested


def _method(table: Table, reading: Imported, flags: argparse.Namespace, notes: list[str]) -> Method:
    if reading.carries_method and not flags.preset:
        notes.append(f"Using the file's method, {_named(table.method)}. --preset overrides it.")
    options = {}
    for setting in flags.set:
        option, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set takes OPTION=VALUE, such as k=2, not “{setting}”.")
        options[option.strip()] = value.strip()
    return (PRESETS[flags.preset] if flags.preset else table.method).with_options(options)


def _named(method: Method) -> str:
    """Return a method's preset, or the nearest preset and what differs from it."""

    def changes(name: str) -> list[str]:
        values = {option: getattr(method, option) for option in OPTIONS if method.applies(option)}
        return [
            f"{option}={value}".removesuffix(".0")
            for option, value in values.items()
            if value != getattr(PRESETS[name], option)
        ]

    nearest = min(PRESETS, key=lambda name: len(changes(name)))
    return method.preset or f"{nearest} with {' '.join(changes(nearest))}"


def _write_predictions(path: Path, table: Table, evaluation: Evaluation, all_cells: bool) -> None:
    try:
        with path.open("wb") as file:
            file.writelines(predictions_csv(table, evaluation, all_cells))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _summary(table: Table, evaluation: Evaluation) -> dict[str, Any]:
    test = int(table.ratings.test.sum())
    return {
        "users": len(table.users),
        "movies": len(table.movies),
        "scale": [int(end) if end % 1 == 0 else end for end in (table.scale.low, table.scale.high)],
        "ratings": {"train": len(table.ratings) - test, "test": test},
        "mean": evaluation.fit.mean if evaluation.fit else None,
        "rmse": evaluation.rmse,
    }


def _readable(table: Table, summary: dict[str, Any]) -> str:
    train, test = summary["ratings"].values()
    lines = [
        f"Table    {table.name}",
        f"Users    {summary['users']:,}",
        f"Movies   {summary['movies']:,}",
        f"Ratings  {train:,} training and {test:,} test, on a scale of {table.scale}",
        f"Method   {_named(table.method)}",
    ]
    if not train:
        return "\n".join([*lines, "", "There is no training rating, so there are no predictions."])
    lines += [
        f"Mean     {summary['mean']:.4f}",
        "",
        f"{'Predictor':<14}{'Training RMSE':>13}{'Test RMSE':>12}",
    ]
    for predictor, scores in summary["rmse"].items():
        tested = f"{scores['test']:.4f}" if test else "none"
        lines.append(f"{predictor.capitalize():<14}{scores['train']:>13.4f}{tested:>12}")
    if not test:
        lines += ["", "There are no test ratings. Star some (4*), or use --holdout 20 or --test FILE."]
    return "\n".join(lines)
