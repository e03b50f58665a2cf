"""Names that fit in a sentence, and can still be told apart."""

import re
from collections import Counter
from functools import lru_cache
from string import ascii_lowercase

# MovieLens ends a title with its article, its other names and its year.
EXTRAS = re.compile(r"(, (The|An?))?( \([^()]+\))*( \(\d{4}\))$")
BREAK = re.compile(r": | - ")
TELLING = 11  # an end shorter than this says less than a start does


def shortened(name: str, length: int, among: tuple[str, ...]) -> str:
    """Drop a title's year, then a series' name, and then its end, or its start where another's is the same.

    >>> titles = ("Star Wars: Episode IV - A New Hope (1977)", "Star Wars: The Last Jedi", "Princess Bride, The (1987)")
    >>> [shortened(title, 12, titles) for title in titles], shortened(titles[2], 20, titles)
    (['New Hope', 'Last Jedi', 'Princess Br…'], 'Princess Bride')
    >>> shortened("Harry Potter and the Goblet of Fire", 16, ("Harry Potter and the Goblet", "Harry Potter and Ron"))
    '…Goblet of Fire'
    """
    if len(name) <= length:
        return name
    bare = EXTRAS.sub("", name)
    if len(bare) <= length:
        return bare
    series, *parts = BREAK.split(bare)
    if parts and _series(among)[series] > 1:
        bare = re.sub(r"^(The|An?) ", "", parts[-1])
    elif length >= TELLING and _starts(among, length - 2)[name[: length - 2]] > 1:
        end = bare[-length:]
        return "…" + (end.partition(" ")[2].lstrip("-: ") or end[1:])
    return bare if len(bare) <= length else bare[: length - 1].rstrip() + "…"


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


@lru_cache(maxsize=4)
def _series(names: tuple[str, ...]) -> Counter[str]:
    return Counter(BREAK.split(name, 1)[0] for name in names)


@lru_cache(maxsize=16)
def _starts(names: tuple[str, ...], length: int) -> Counter[str]:
    return Counter(name[:length] for name in names)
