"""The table file (`.ratings.json`), which carries a table with its name, labels, scale and method."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from webapp.model.errors import InputError
from webapp.model.limits import MAX_LABEL, check_name, check_size
from webapp.model.method import Method
from webapp.model.ratings import Ratings
from webapp.model.scale import Scale
from webapp.model.table import Table

FORMAT = "ratings-lab"
VERSION = 1


def table_file(table: Table) -> bytes:
    ratings = table.ratings
    parts = {
        "format": FORMAT,
        "version": VERSION,
        "name": table.name,
        "scale": asdict(table.scale),
        "method": asdict(table.method),
        "users": table.users,
        "movies": table.movies,
        "labels": {"users": dict(table.user_labels), "movies": dict(table.movie_labels)},
        "ratings": {
            "user": ratings.users.tolist(),
            "movie": ratings.movies.tolist(),
            "value": ratings.values.tolist(),
            "test": ratings.test.tolist(),
        },
    }
    lines = (f' "{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in parts.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def read_table_file(text: str) -> Table:
    try:
        parts = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("The file is a damaged table file, or other JSON. Save other JSON as CSV.") from None
    if not isinstance(parts, dict) or parts.get("format") != FORMAT:
        raise InputError("The file is JSON, but not a table file from Ratings Lab. Save it as CSV.")
    if parts.get("version") != VERSION:
        raise InputError(
            f"The table file has version {parts.get('version')}, and this Ratings Lab reads version "
            f"{VERSION}. Update Ratings Lab, or ask for the table as CSV."
        )
    try:
        return _table(parts)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"The table file is damaged: it has no “{error.args[0]}”.") from None
    except (TypeError, ValueError, AttributeError, OverflowError):
        raise InputError("The table file is damaged: a part of it holds the wrong kind of value.") from None


def _table(parts: dict[str, Any]) -> Table:
    user_names, movie_names = _list_of(parts["users"], str), _list_of(parts["movies"], str)
    for name in _list_of([parts["name"], *user_names, *movie_names], str):
        check_name(name)
        name.encode()  # JSON can spell half a character, which nothing else can store.
    entries = parts["ratings"]
    users, movies = (np.array(_list_of(entries[key], int), np.intp) for key in ("user", "movie"))
    values = np.array(_list_of(entries["value"], int, float), np.float64)
    test = _list_of(entries["test"], bool)
    shape = len(user_names), len(movie_names)
    check_size(*shape, len(values))
    if not (all(shape) and len(users) == len(movies) == len(values) == len(test)):
        raise InputError("The table file is damaged: a list in it is empty or cut short.")
    scale = Scale(*_list_of([parts["scale"][key] for key in ("low", "high", "step")], int, float))
    for fine, problem in (
        ((users >= 0) & (users < shape[0]), "has no such user"),
        ((movies >= 0) & (movies < shape[1]), "has no such movie"),
        (~(scale.outside(values) | np.isnan(values)), f"lies outside the scale, {scale}"),
    ):
        if not fine.all():
            raise InputError(f"The table file is damaged: rating number {fine.argmin() + 1} {problem}.")
    ratings = Ratings.of(shape, users, movies, values, test)
    if len(ratings) < len(values):
        raise InputError("The table file is damaged: it has two ratings for one cell.")
    method = Method.stored(parts["method"])
    chosen = parts.get("labels", {})
    labels = _labels(chosen.get("users", {}), shape[0]), _labels(chosen.get("movies", {}), shape[1])
    return Table(parts["name"], tuple(user_names), tuple(movie_names), ratings, scale, method, *labels)


def _labels(stored: dict[str, Any], count: int) -> dict[int, str]:
    labels = dict(zip(map(int, stored), _list_of(list(stored.values()), str), strict=True))
    for line, label in labels.items():
        label.encode()
        if not (0 <= line < count and label.strip() and len(label) <= MAX_LABEL):
            raise InputError(f"The table file is damaged: label {line} is empty, too long or for no such name.")
    return labels


def _list_of(value: Any, *types: type) -> list[Any]:
    if not (isinstance(value, list) and set(map(type, value)) <= set(types)):
        raise TypeError
    return value
