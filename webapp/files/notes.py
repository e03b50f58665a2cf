"""A layout in sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from webapp.files.cells import quoted, written
from webapp.files.formats.encoding import ENCODINGS
from webapp.files.layout import Layout, Role


def describe(layout: Layout) -> Iterator[str]:
    if layout.encoding and not layout.encoding.startswith("utf"):
        yield f"Read the text as {ENCODINGS.get(layout.encoding, 'you chose')} ({layout.encoding})."
    if len(layout.sheets) > 1:
        yield f"Read the sheet {quoted(layout.sheet)}, of {len(layout.sheets)}."
    header = f"with headings in row {layout.header}" if layout.header else "with no headings"
    row, column = ("movie", "user") if layout.transposed else ("user", "movie")
    if layout.shape == "list":
        yield f"Read one rating a line, {header}."
        roles: dict[Role, str] = {
            "name": f"The {row}",
            "movie": f"The {column}",
            "rating": "The rating",
            "set": "The set",
        }
        for role, subject in roles.items():
            if layout.having(role):
                yield f"{subject} is in {listed(layout.having(role))}."
        if not layout.having("name"):
            yield f"No column names a {row}, so all the ratings belong to one."
    else:
        yield f"Read a grid {header}: each row is a {row}, and each column is a {column}."
        if layout.having("name"):
            yield f"The {row}s' names are in {listed(layout.having('name'))}."
        else:
            yield f"No column names the {row}s, so they are numbered."
    left_out = defaultdict(list)
    for unused in layout.having("ignore"):
        if unused.heading or unused.why != "it is empty":
            left_out[unused.why].append(str(unused))
    for number, why in layout.rows_left_out.items():
        left_out[why].append(f"row {number}")
    for why, places in left_out.items():
        reason = why.replace("it ", "each ", 1) if len(places) > 1 else why
        yield f"Left out {listed(places, most=12)}: {reason}."
    if layout.blanks:
        yield f"Read {listed([quoted(mark) for mark in layout.blanks])} as not rated."
    if given := [f"{quoted(word)} as {written(value)}" for word, value in layout.words.items() if value is not None]:
        yield f"Read {listed(given, most=12)}."
    if layout.scale:
        yield f"The scale is {layout.scale}."


def listed(things: Sequence[object], most: int = 6) -> str:
    """Join things as a sentence does.

    >>> listed([1]), listed([1, 2, 3]), listed(range(9), most=2)
    ('1', '1, 2 and 3', '0, 1 and 7 more')
    """
    words = [str(thing) for thing in things[:most]]
    if len(things) > most:
        words.append(f"{len(things) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
