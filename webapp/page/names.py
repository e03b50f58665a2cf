"""One short label for each user and movie, which can be told from every other."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from string import ascii_lowercase
from unicodedata import east_asian_width

from webapp.model.errors import InputError
from webapp.model.limits import MAX_LABEL
from webapp.store.document import Axis, Document

# MovieLens ends a title with its article, its other names and its year.
EXTRAS = re.compile(r"(?:, (?:The|An?))?(?: \([^()]+\))*( \(\d{4}\))$")
SEQUEL = re.compile(r"(?:[:,]| -)? (?:Part|Vol\.|Volume|Chapter) (?=\w+$)")
SUBTITLE = re.compile(r": | - |(?<=\w{5}) and the ")
ARTICLE = re.compile(r"^(?:The|An?) ")
TRAILING = re.compile(r"(?: (?:of|the|an?|and|&|in|on|to|at|for|from|with))*[,:]?$")
TELLING = 7  # a shorter start does not say which title it is from


def labels(document: Document, axis: Axis) -> tuple[str, ...]:
    return _labels(axis, document.names(axis), tuple(document.chosen_labels(axis).items()))


def spoken(axis: Axis, label: str) -> str:
    """Return a label for a sentence, where a bare number would read as a count."""
    return f"{axis.capitalize()} {label}" if label.isdecimal() else label


def check_label(document: Document, axis: Axis, line: int, label: str) -> None:
    """Refuse a chosen label that is too long, or is another's."""
    if width(label) > MAX_LABEL:
        raise InputError(f"A label has room for {MAX_LABEL} letters, and “{label[:30]}” needs {width(label):,}.")
    for other, theirs in enumerate(labels(document, axis)):
        if other != line and _as_read(axis, theirs) == _as_read(axis, label):
            raise InputError(f"“{theirs}” already stands for {document.names(axis)[other]}. Choose another label.")


def _as_read(axis: Axis, label: str) -> str:
    """Return what two labels share if a reader would take them for the same."""
    return spoken(axis, label).casefold()


@lru_cache(maxsize=64)
def _labels(axis: Axis, names: tuple[str, ...], chosen: tuple[tuple[int, str], ...] = ()) -> tuple[str, ...]:
    """In each round every name offers its next short form, and keeps it if no other has it or offers it.

    So a new name changes only the labels that it could be mistaken for.

    >>> _labels("user", ("Maria Fernanda García", "Maria Fernanda Gutiérrez", "Christopher Montgomery", "Bo", "Bo"))
    ('Maria García', 'Maria Gutiérrez', 'Christopher M', 'Bo', 'Bo (2)')
    >>> _labels("movie", ("Star Wars: Episode IV - A New Hope (1977)", "Star Wars: The Last Jedi", "Fly, The (1986)"))
    ('New Hope', 'Last Jedi', 'Fly')
    """
    forms = _person_forms if axis == "user" else _title_forms
    plain = [" ".join(name.split()) or axis.capitalize() for name in names]
    offers = {line: forms(name) for line, name in enumerate(plain)}
    found, first, taken = dict[int, str](), dict[int, str](), set[str]()
    while offers:
        offered = {line: form for line, each in offers.items() if (form := next(each, None)) is not None}
        wanted = Counter(_as_read(axis, form) for form in offered.values())
        for line, form in offered.items():
            if form and width(form) <= MAX_LABEL:
                first.setdefault(line, form)
                if wanted[key := _as_read(axis, form)] == 1 and key not in taken:
                    found[line] = form
                    taken.add(key)
        offers = {line: offers[line] for line in offered if line not in found}
    # Chosen labels come only now, so that they change no other. Names that words cannot tell apart come last.
    claims = dict(chosen)
    for line, form in (*found.items(), *sorted(first.items())):
        claims.setdefault(line, form)
    granted = dict(zip(claims, _distinct(axis, claims.values()), strict=True))
    return tuple(granted[line] for line in range(len(names)))


def _distinct(axis: Axis, claims: Iterable[str]) -> Iterator[str]:
    """The earliest to claim a label keeps it, and the rest are numbered."""
    taken, numbered = set[str](), dict[str, Iterator[str]]()
    for claim in claims:
        label = claim
        while (key := _as_read(axis, label)) in taken:
            label = next(numbered.setdefault(claim, _numbered(claim)))
        taken.add(key)
        yield label


def _person_forms(name: str) -> Iterator[str]:
    yield name
    if width(name) > MAX_LABEL:
        name = name.partition("@")[0].strip() or name  # an address's domain tells nobody apart
        given, *others = name.split()
        if others:
            yield from (f"{given} {others[-1][0]}", f"{given} {others[-1]}", f"{given[0]}. {others[-1]}")
        yield from (_cut(given), _cut(name), _ends(name))


def _title_forms(name: str) -> Iterator[str]:
    extras = EXTRAS.search(name)
    bare, year = (name[: extras.start()] or name, extras[1]) if extras else (name, "")
    yield bare
    if width(bare) > MAX_LABEL:
        bare = ARTICLE.sub("", SEQUEL.sub(" ", bare))
        parts = [ARTICLE.sub("", part) for part in SUBTITLE.split(bare) if part.strip()] or [bare]
        yield from (bare, _start(parts[0]), _start(parts[-1]), _ends(parts[-1]), _ends(bare))
    yield _cut(bare, MAX_LABEL - len(year)) + year


def _numbered(label: str) -> Iterator[str]:
    for number in count(2):
        yield f"{_cut(label, MAX_LABEL - len(f' ({number})'))} ({number})"


def _start(title: str) -> str:
    """Return as many of the first words as fit, or both ends if those say too little."""
    if width(title) <= MAX_LABEL:
        return title
    words = TRAILING.sub("", title[: MAX_LABEL + 1].rpartition(" ")[0])
    if len(words) >= TELLING and width(words) <= MAX_LABEL:
        return words
    ends = f"{title.partition(' ')[0]}…{title.rpartition(' ')[2]}"
    return ends if width(ends) <= MAX_LABEL else _cut(title)


def _ends(name: str) -> str:
    """Return the first letters and the last.

    >>> _ends("student-number-20260417")
    'student-…0260417'
    """
    if width(name) <= MAX_LABEL:
        return name
    end = _cut(name[::-1], MAX_LABEL // 2)[-2::-1]
    return _cut(name, MAX_LABEL - width(end)) + end


def _cut(text: str, room: int = MAX_LABEL) -> str:
    if width(text) <= room:
        return text
    text = text[: room - 1]
    while width(text) >= room:
        text = text[:-1]
    return text.rstrip() + "…"


def width(text: str) -> int:
    """Count a Chinese, Japanese or Korean character as two letters."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(each) in "WF") for each in text)


def column_keys(names: list[str]) -> list[str]:
    """Return a short key for each of a few names, which cannot be read as another's.

    >>> column_keys(["Movie 2", "Movie 6"]), column_keys(["Up", "Alien"]), column_keys(["Alice", "User 1"])
    (['2', '6'], ['1', '2'], ['a', 'b'])
    """
    ends = [name.rpartition(" ")[2] for name in names]
    if len(set(ends)) == len(ends) and all(len(end) == 1 or (len(end) < 5 and end.isdecimal()) for end in ends):
        return ends
    if any(end.isdecimal() for end in ends):
        return list(ascii_lowercase[: len(names)])
    return [str(number + 1) for number in range(len(names))]
