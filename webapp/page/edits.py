"""What the page asks for, turned into labeled changes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from webapp.examples import EXAMPLES
from webapp.files.cells import parse_rating, read_block, without_commas
from webapp.model.errors import InputError
from webapp.model.limits import check_size
from webapp.model.method import PRESETS, SWITCHES
from webapp.model.ratings import Index, Ratings
from webapp.model.scale import Scale
from webapp.model.splits import hold_out_one_per_user, hold_out_percent
from webapp.page.names import check_label
from webapp.page.view import View, whole_number
from webapp.page.window import Order
from webapp.store.change import Change, among, toward
from webapp.store.document import Axis, Cells, Document, Lines, Split, make_cells

Labeled = tuple[str, Change]


@dataclass(frozen=True)
class Request:
    """One edit as the page sent it, with the table that it is for."""

    fields: Mapping[str, Any]
    document: Document
    orders: Callable[[Document, View], tuple[Order, Order]]

    def text(self, name: str) -> str:
        return _text(self.fields, name)

    def name(self) -> str:
        if name := self.text("name").strip():
            return name
        raise InputError("A name cannot be empty.")

    def axis(self) -> Axis:
        return "user" if self.text("axis") == "user" else "movie"

    def line(self, axis: Axis) -> int:
        line = self.document.lines(axis).position(whole_number(self.text(axis)))
        if line is None:
            raise InputError(f"That {axis} has been removed.")
        return line

    def cell(self) -> tuple[Cells, str]:
        """Return what the named cell holds now, and what to call it."""
        document, row, column = self.document, self.line("user"), self.line("movie")
        cell = document.current(make_cells(document.users.ids[row], document.movies.ids[column], 0, False))
        return cell, f"{document.table.users[row]}, {document.table.movies[column]}"


def number(text: str, what: str) -> float:
    text = without_commas(text, what)
    try:
        value, _ = parse_rating(text)
    except InputError as error:
        raise InputError(f"{what}: {error}") from error
    if value is None:
        raise InputError(f"{what} needs a number.")
    return value


def read_scale(fields: Mapping[str, Any]) -> Scale:
    return Scale(*(number(_text(fields, name), name.capitalize()) for name in ("low", "high", "step")))


def read_percent(text: str) -> float:
    return number(text.strip().rstrip("%％"), "The percentage")


def read_seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise InputError("The seed is a whole number of up to nine digits.")
    return int(text)


def read_rating(text: str, scale: Scale, where: str) -> tuple[float | None, bool]:
    try:
        value, star = parse_rating(text)
    except InputError as error:
        raise InputError(f"{where}: {error}") from error
    if value is not None and scale.outside(value):
        raise InputError(f"{where}: {text.strip()[:30]} is outside the scale, {scale}.")
    return value, star


def rate(edit: Request) -> Labeled:
    """Set a rating. A star holds it out, and without one it stays in the set that it was in."""
    cell, where = edit.cell()
    value, star = read_rating(edit.text("text"), edit.document.table.scale, where)
    cell["value"], cell["test"] = np.nan if value is None else value, cell["test"] | star
    return f"clear {where}" if value is None else f"set {where} to {value:g}", Change(cell)


def hold(edit: Request) -> Labeled:
    cell, where = edit.cell()
    if np.isnan(cell["value"]).all():
        raise InputError(f"{where} has no rating to hold out.")
    cell["test"] = test = edit.fields.get("test") is True
    return f"hold out {where}" if test else f"return {where} to training", Change(cell)


def paste(edit: Request) -> Labeled:
    """Lay a block over the grid from a cell on, adding users and movies where it overhangs."""
    document, block = edit.document, read_block(edit.text("text"))
    height, width = len(block), max(map(len, block), default=0)
    rows, columns = edit.orders(document, View.parse({"order": edit.text("order")}))
    top, left = int(rows.places[edit.line("user")]), int(columns.places[edit.line("movie")])
    check_size(max(len(rows), top + height), max(len(columns), left + width), 0)
    users, new_users = _covered(document, "user", rows.lines[top:], height)
    movies, new_movies = _covered(document, "movie", columns.lines[left:], width)
    if not width:
        raise InputError("There is nothing to paste.")
    # A large block is nearly all blank, so only its filled cells are visited, and the ratings that it covers.
    parsed: dict[str, tuple[float | None, bool]] = {}
    downs, alongs, entries = list[int](), list[int](), list[tuple[float | None, bool]]()
    for down, texts in enumerate(block):
        for along in compress(range(len(texts)), texts):
            if (text := texts[along]) not in parsed:
                where = f"Nothing was pasted. Row {down + 1}, column {along + 1} of the block"
                parsed[text] = read_rating(text, document.table.scale, where)
            downs.append(down)
            alongs.append(along)
            entries.append(parsed[text])
        check_size(0, 0, len(entries))
    values, stars = np.array(entries, np.float64).reshape(-1, 2).T
    filled = make_cells(np.array(users)[downs], np.array(movies)[alongs], values, stars)
    filled["test"] |= document.current(filled)["test"]

    ratings, widths = document.table.ratings, np.zeros(len(rows), np.intp)
    widths[rows.lines[top : top + height]] = [len(texts) for texts in block[: len(rows) - top]]
    places = columns.places[ratings.movies] - left
    cleared = document.cells(ratings.where((places >= 0) & (places < widths[ratings.users])))
    cleared["value"] = np.nan
    cells = np.concatenate([cleared[~among(cleared, filled)], filled])
    return f"paste {height} × {width} cells", Change(cells, new_users, new_movies)


def add(edit: Request) -> Labeled:
    _, names = _covered(edit.document, edit.axis(), np.empty(0, np.intp), 1)
    return f"add a {edit.axis()}", _naming(edit.axis(), names)


def rename(edit: Request) -> Labeled:
    axis, line = edit.axis(), edit.line(edit.axis())
    names = {int(edit.document.lines(axis).ids[line]): edit.name()}
    return f"rename {edit.document.names(axis)[line]}", _naming(axis, names)


def label(edit: Request) -> Labeled:
    """Choose what stands for a name on screens. With no text, the label is made from the name again."""
    axis, line, text = edit.axis(), edit.line(edit.axis()), " ".join(edit.text("name").split())
    check_label(edit.document, axis, line, text)
    identity = int(edit.document.lines(axis).ids[line])
    return f"label {edit.document.names(axis)[line]}", Change(labels={(axis, identity): text})


def remove(edit: Request) -> Labeled:
    axis, line = edit.axis(), edit.line(edit.axis())
    names = {int(edit.document.lines(axis).ids[line]): None}
    return f"remove {edit.document.names(axis)[line]}", _naming(axis, names)


def title(edit: Request) -> Labeled:
    return "rename the table", Change(name=edit.name())


def scale(edit: Request) -> Labeled:
    new = read_scale(edit.fields)
    return f"set the scale to {new}", Change(scale=new)


def preset(edit: Request) -> Labeled:
    if edit.text("preset") not in PRESETS:
        raise InputError("There is no such preset.")
    switches = {option: getattr(edit.document.table.method, option) for option in SWITCHES}
    return f"use the {edit.text('preset')} preset", Change(method=PRESETS[edit.text("preset")].with_options(switches))


def option(edit: Request) -> Labeled:
    name, value = edit.text("option"), without_commas(edit.text("value"), edit.text("option")[:20])
    return f"set {name} to {value[:20]}", Change(method=edit.document.table.method.with_options({name: value}))


def split(edit: Request) -> Labeled:
    ratings, seed = edit.document.table.ratings, read_seed(edit.text("seed"))
    percent = None
    if edit.text("amount") == "one":
        amount, marked = "one rating of each user", hold_out_one_per_user(ratings, seed)
    else:
        percent = read_percent(edit.text("percent"))
        amount, marked = f"{percent:g}%", hold_out_percent(ratings, percent, seed)
    if not marked.test.any():
        raise InputError(f"Holding out {amount} would leave no test rating here. Add ratings, or hold out more.")
    return f"split off {amount} with seed {seed}", _marking(edit.document, marked, Split(seed, percent))


def clear_test(edit: Request) -> Labeled:
    ratings = edit.document.table.ratings
    return "clear the test set", _marking(edit.document, replace(ratings, test=np.zeros_like(ratings.test)), Split())


def reset(edit: Request) -> Labeled:
    if edit.document.origin not in EXAMPLES:
        raise InputError("Only an example can be reset.")
    table = EXAMPLES[edit.document.origin].table()
    users, movies = map(Lines.numbered, table.ratings.shape)
    return "reset the example", toward(edit.document, replace(edit.document, table=table, users=users, movies=movies))


KINDS = {
    kind.__name__: kind
    for kind in (rate, hold, paste, add, rename, label, remove, title, scale, preset, option, split, clear_test, reset)
}


def interpret(edit: Request) -> Labeled:
    if edit.text("kind") not in KINDS:
        raise InputError("The server does not know that edit. Reload the page.")
    return KINDS[edit.text("kind")](edit)


def _text(fields: Mapping[str, Any], name: str) -> str:
    """JSON can carry half a surrogate pair, which UTF-8 cannot, and a NUL, which no text file has."""
    return str(fields.get(name, "")).encode(errors="replace").decode().replace("\0", "")


def _marking(document: Document, marked: Ratings, split: Split) -> Change:
    return Change(document.cells(marked.where(marked.test != document.table.ratings.test)), split=split)


def _naming(axis: Axis, names: Mapping[int, str | None]) -> Change:
    return Change(users=names) if axis == "user" else Change(movies=names)


def _covered(document: Document, axis: Axis, lines: Index, count: int) -> tuple[list[int], dict[int, str]]:
    """Return the identities of so many lines, and names for those that must be added to make up the number."""
    known, taken = document.lines(axis), set(document.names(axis))
    ids = known.ids[lines[:count]].tolist()
    lettered = axis == "user" and bool(taken) and all(re.fullmatch("[A-Z]", name) for name in taken)
    names = (
        chr(ord("A") + place) if lettered and place < 26 else f"{axis.capitalize()} {place + 1}"
        for place in range(len(known.ids), 2 * len(known.ids) + count)
    )
    fresh = range(known.next_id, known.next_id + count - len(ids))
    added = dict(zip(fresh, (name for name in names if name not in taken), strict=False))
    return ids + list(added), added
