"""A notebook in which a student programs the method, and has each stage checked."""

import json
import math
from dataclasses import asdict

import numpy as np
from markupsafe import Markup

from webapp.model.errors import InputError
from webapp.model.method import PRESETS
from webapp.model.table import Table
from webapp.page.render import TEMPLATES, context
from webapp.page.scene import Scene

MOST_CELLS = 100_000
# Each stage, and what its function is given.
STAGES = {
    "mean": "ratings, test",
    "user_bias": "ratings, test, mean",
    "movie_bias": "ratings, test, mean",
    "baseline": "mean, user_bias, movie_bias",
    "similarity": "ratings, test, baseline",
    "neighborhood": "ratings, test, baseline, similarity",
    "rmse": "ratings, test, neighborhood",
}
EMPTY = "    # Your code goes here.\n    return None"
INTRODUCTION = """# Predicting ratings

Fill in each function in turn. The check under it names the first stage that is wrong, and the likely cause.
It needs the `ratings_lab` package, which comes with Ratings Lab.

`ratings` has a row for each user and a column for each movie, with NaN for a blank. `test` marks the test ratings,
which are only for measuring errors."""


def starter_notebook(table: Table) -> bytes:
    if not 0 < math.prod(table.ratings.shape) <= MOST_CELLS:
        raise InputError(f"A notebook spells out every cell, so it takes a table of 1 to {MOST_CELLS:,} cells.")
    stages = [stage for stage in STAGES if stage != "rmse" or table.ratings.test.any()]
    words = TEMPLATES.get_template("notebook.html")
    names = words.new_context(context(Scene.of(table)))
    cells = [_cell("markdown", INTRODUCTION), _cell("code", _data(table))]
    for count, stage in enumerate(stages, 1):
        task = Markup("".join(words.blocks[stage](names))).striptags()
        call = f"my_{stage}({STAGES[stage]})"
        check = ", ".join(f"{each}={each}" for each in stages[:count])
        cells.append(_cell("markdown", f"## {count}. `{stage}`\n\n{task}"))
        cells.append(_cell("code", f"def {call}:\n{EMPTY}\n\n\n{stage} = {call}\nresult.check({check})"))
    notebook = {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1).encode()


def _cell(kind: str, source: str) -> dict[str, object]:
    unrun: dict[str, object] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True), **unrun}


def _data(table: Table) -> str:
    users, movies = table.ratings.shape
    values, test = table.ratings.at(np.arange(users)[:, None], np.arange(movies))
    preset = table.method.preset or "lecture"
    usual = asdict(PRESETS[preset])
    options = [f"{name}={value!r}" for name, value in asdict(table.method).items() if value != usual[name]]

    def rows(array: list[list[float]]) -> str:
        return "".join(f"    [{', '.join(repr(each).removesuffix('.0') for each in row)}],\n" for row in array)

    return f"""import numpy as np
from numpy import nan

import ratings_lab

users = {list(table.users)!r}
movies = {list(table.movies)!r}
low, high = {table.scale.low!r}, {table.scale.high!r}
ratings = np.array([
{rows(values.tolist())}], dtype=float)
test = np.array([
{rows(test.astype(int).tolist())}], dtype=bool)

table = ratings_lab.table(ratings, test=test, scale=(low, high), users=users, movies=movies)
result = table.evaluate({", ".join([repr(preset), *options])})"""
