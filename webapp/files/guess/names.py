"""The users and the movies that a layout's rows and columns stand for."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from webapp.files.cells import unprotect
from webapp.files.guess.content import Content
from webapp.files.guess.draft import Draft
from webapp.files.words import is_family_name, is_id, without_question
from webapp.model.ratings import Index

_DITTOS = ("-", '"', "〃", "″")


@dataclass(frozen=True, eq=False)
class Names:
    names: list[str]  # in order of first appearance
    places: Index  # for each row (or column) of the file, its place in names, or -1 when it has no name
    ids: tuple[str, ...] = ()
    respelled: tuple[str, str] | None = None  # two spellings that were taken for one name


def folded(name: str) -> str:
    """Return a name without the differences that people do not mean, such as case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


def of_headings(draft: Draft, noun: str) -> Names:
    titles = [column.heading for column in draft.having("rating")]
    titles = titles if draft.stated else without_question(titles)
    return _numbered([unprotect(title) for title in titles], noun)


def of_rows(draft: Draft, noun: str) -> Names:
    """In a grid each row is its own, even when two have one name."""
    return _numbered(_joined(draft, draft.having("name"), draft.body), noun)


def of_lines(draft: Draft, columns: list[Content], lone_name: str) -> Names:
    """In a list, lines belong together when they have the same id, or with no id, the same name."""
    if not columns:
        return Names([lone_name], np.zeros(len(draft.body), np.intp))
    named = any(column.words for column in columns)
    ids = [each for each in columns if is_id(each.heading) or (named and not each.words and each.kind in ("", "id"))]
    keys, *more = draft.cells([column for column in ids if column.filled == len(column.codes)] or columns).T
    for codes in more:
        keys = np.unique(keys.astype(np.int64) << 32 | codes, return_inverse=True)[1]
    first_lines = np.full(keys.max() + 1, len(keys))
    np.minimum.at(first_lines, keys, np.arange(len(keys)))
    firsts = np.sort(first_lines[first_lines < len(keys)])
    rows = draft.body[firsts]
    labels = _joined(draft, ids, rows)
    names = _joined(draft, [column for column in columns if column not in ids], rows)
    names = ["" if name in _DITTOS else name or label for name, label in zip(names, labels, strict=True)]
    # A name typed twice may differ in case. An id that does so is another id.
    typed = [name if any(map(str.isdigit, name)) and " " not in name else folded(name) for name in names]
    identities = list(zip(labels, typed, strict=True))
    first_of: dict[tuple[str, str], int] = {}
    for place, identity in enumerate(identities):
        if names[place]:
            first_of.setdefault(identity, place)
    order = {identity: place for place, identity in enumerate(first_of)}
    places = np.array([order.get(identity, -1) for identity in identities], np.intp)
    lines = places[np.searchsorted(firsts, first_lines)[keys]]
    spellings = ((names[first_of[key]], name) for key, name in zip(identities, names, strict=True) if name)
    return Names(
        [names[place] for place in first_of.values()],
        _filled_down(lines) if draft.choices.fill_down else lines,
        tuple(labels[place] for place in first_of.values()) if 0 < len(ids) < len(columns) else (),
        next((pair for pair in spellings if pair[0] != pair[1]), None),
    )


def _filled_down(places: Index) -> Index:
    """Give each line that has no name the one above it."""
    return places[np.maximum.accumulate(np.where(places >= 0, np.arange(len(places)), 0))]


def _joined(draft: Draft, columns: list[Content], rows: Index) -> list[str]:
    columns = sorted(columns, key=lambda column: is_family_name(column.heading))
    parts = [draft.sheet.text(draft.sheet.codes[rows, column.number - 1]) for column in columns]
    return [" ".join(map(unprotect, filter(None, row))) for row in zip(*parts, strict=True)] or [""] * len(rows)


def _numbered(names: list[str], noun: str) -> Names:
    return Names([name or f"{noun} {place}" for place, name in enumerate(names, 1)], np.arange(len(names)))
