"""What each column of a grid is, which of its lines only sum up the others, and which way round it lies."""

import re
import warnings

import numpy as np

from webapp.files.cells import REACH
from webapp.files.guess.draft import Content, Draft
from webapp.files.notes import listed
from webapp.files.words import in_question, is_id, kind, look_like, rung
from webapp.model.ratings import Matrix

_PERSONAL = re.compile(r"(?=.*\?$)(how (many|often|old)|.*\b(your|(do|are|have) you)\b)", re.I | re.S)
_MISTYPED = re.compile(r"\W?(?!(?!10)\d\d)\d[\d.,/ -]*\D{0,2}|#.+[!?]|=.+")
_EDGE = 4  # how many lines at either edge may be margins that have no known name
_MOST_CELLS = 1_000_000  # Nobody adds margins by hand to a larger grid.


def read_grid(draft: Draft) -> None:
    if draft.stated:
        for column in draft.contents:
            draft.decide(column, "rating" if column.number > 1 else "name", "the file says so")
        draft.transposed = bool(draft.choices.transpose)
        return
    rated = [column.number for column in draft.contents if column.has_small] or [0]
    for column in draft.undecided():
        void = not column.filled or (column.number < rated[0] - 1 and not column.numbers + column.texts + column.times)
        if void and (draft.header or not rated[0] < column.number < rated[-1]):
            draft.decide(column, "ignore", "it is empty")
        elif column.like_times:
            draft.decide(column, "ignore", "it holds dates or times")
    _find_names(draft)
    _find_movies(draft)
    _ask_about_more_tables(draft)
    _drop_margins(draft)
    _ask_about_strangers(draft)
    _find_direction(draft)


def _find_names(draft: Draft) -> None:
    """Rows are named by columns headed as names, or else by the first text that tells them apart, or by an id."""
    columns = [column for column in draft.undecided() if column.filled]
    ids = [each for each in columns if each.kind == "id" or (each is columns[0] and _counts_rows(draft, columns))]
    ids += [column for column in columns if column.running and column.distinct > 7 and column not in ids]
    headed = [column for column in columns if column.kind in ("user", "name", "movie")]
    rest = [column for column in columns if column not in ids + headed]
    start = next((column.number for column in rest if column.like_ratings or _answers(column, rest)), np.inf)
    texts = [each for each in rest if each.number < start and each.texts and each.kind in ("", "rating")]
    texts = [each for each in texts if not each.numeric and (each.filled < 3 or 2 * each.distinct > each.filled)]
    texts.sort(key=lambda column: column.filled == 1)  # A lone word labels the side of the table.
    named = [column for column in headed if not is_id(column.heading)]
    named = [column for column in named if column.kind == named[0].kind]
    for group in (named, *([column] for column in texts + headed + ids)):
        # A column with one value throughout names nobody.
        names_anyone = any(each.distinct > 1 or each.filled < (2 if is_id(each.heading) else 3) for each in group)
        if names_anyone and not draft.having("name"):
            for column in group:
                draft.decide(column, "name", "it names the rows")
    for column in ids + headed:
        draft.decide(column, "ignore", "it numbers or identifies the rows")


def _counts_rows(draft: Draft, columns: list[Content]) -> bool:
    """Say whether a first column of numbers is a running number or an id."""
    first, *others = columns
    if not first.numeric or first.starred or any(value % 1 for value in first.values):
        return False
    if draft.header and (not first.heading or (others and all(each.heading.isdecimal() for each in others[:3]))):
        return not first.heading or (first.unique and not first.heading.isdecimal())
    before_names = bool(others) and others[0].texts == len(first.codes)
    stands_out = max(first.values) > max((max(other.values, default=0) for other in others), default=0)
    many = first.distinct > 3 * first.running + 5 * (not first.running) or not first.has_small
    return first.unique and (before_names or (many and (first.running or stands_out)))


def _answers(column: Content, columns: list[Content]) -> bool:
    """Ratings in words come again in other columns. Names and remarks do not."""
    others = [other for other in columns[:100] if other is not column]
    return any(2 * len(column.vocabulary & other.vocabulary) >= len(column.vocabulary) > 0 for other in others)


def _find_movies(draft: Draft) -> None:
    """Leave out what a form asks besides movies. A column with even one rating in it stays."""
    columns = draft.undecided()
    small = sum(column.like_ratings and column.large <= 2 for column in columns)
    in_words = not small and any(_answers(column, columns) for column in columns[:100])
    given = draft.choices.scale
    narrow = given.high <= REACH if given else in_words or small >= sum(column.large > 0 for column in columns)
    has_zero = any(0 in column.values and max(column.values) > 1 for column in columns)
    above_one = any(max(column.values, default=0) > 1 for column in columns)
    for column in columns:
        full = column.filled == len(column.codes)
        lone = column.texts == 1 and " " not in column.words[0] and bool(column.heading)
        mistyped = lone or any(_MISTYPED.fullmatch(word) or rung(word) for word in column.words[:20])
        if column.kind in ("time", "other", "summary") or (column.kind == "rating" and not column.values):
            draft.decide(column, "ignore", "its heading is not a movie's")
        elif column.texts and not column.values:
            answers = in_question(column.heading) or (in_words and _answers(column, columns))
            if (column.distinct == 1 and column.texts > 2) or not (mistyped or answers):
                draft.decide(column, "ignore", "it holds text")
        elif narrow and not column.has_small and column.large > 1 and 2 * column.filled > len(column.codes):
            draft.decide(column, "ignore", "its numbers are too large for ratings")
        elif set(column.values) == {0, 1} and full and above_one and not has_zero:
            draft.decide(column, "ignore", "it holds only 0 and 1")
        draft.decide(column, "rating", "it holds ratings")


def _drop_margins(draft: Draft) -> None:
    """A line is left out when its label says that it sums up the others. On its values alone, ask."""
    columns, rows = draft.having("rating"), draft.body.tolist()
    labels = [""] * len(rows)
    if (sides := draft.cells(draft.having("name") + draft.having("ignore"))).size:
        labels = draft.sheet.text(sides[np.arange(len(sides)), (sides != 0).argmax(axis=1)])
    headings = [column.heading for column in columns]
    if not 0 < len(rows) * len(columns) <= _MOST_CELLS:
        values = np.full((len(rows), 0), np.nan), np.full((len(columns), 0), np.nan)
    else:
        grid = draft.sheet.numbers(draft.cells(columns), draft.choices.number)
        values = grid[:, [not _labeled(each) for each in headings]], grid[[not _labeled(each) for each in labels]].T
    for place, (doubt, likely) in _margins(headings, values[1]).items():
        if (column := columns[place]).number not in draft.choices.columns:
            draft.roles[column.number] = "ignore", "it sums up the ratings"
            if doubt:
                offers = draft.column_offers(column)[:: 1 if likely else -1]
                draft.ask(f"{str(draft.column(column)).replace('c', 'C', 1)} {doubt}", *offers)
    for place, (doubt, likely) in _margins(labels, values[0]).items():
        if doubt and (row := rows[place] + 1) not in draft.choices.rows:
            draft.ask(f"Row {row} {doubt}", *draft.row_offers(row)[:: 1 if likely else -1], row=row)
        draft.leave_out([rows[place]], "it sums up the ratings")


def _labeled(label: str) -> bool:
    return kind(label) in ("average", "summary")


def _margins(labels: list[str], lines: Matrix) -> dict[int, tuple[str, bool]]:
    """Return the lines that may be margins, each with any reason for doubt and whether it is likely to be one."""
    count, labeled = len(labels), [place for place, label in enumerate(labels) if _labeled(label)]
    edges = [place for place in range(count) if not _EDGE <= place < count - _EDGE]
    end = min((place for place in labeled if 2 * place >= count and place in edges), default=count)
    found: dict[int, tuple[str, bool]] = {}
    for place in sorted({*labeled, *edges}, key=lambda place: (place not in labeled, -place)):
        line, label = lines[place], labels[place].casefold()
        others = np.delete(lines[:end], [each for each in {place, *labeled, *found} if each < end], axis=0)
        fine, others_fine = np.count_nonzero(line % 0.5 > 0), np.any(others % 0.5 > 0)
        with warnings.catch_warnings(action="ignore"):  # A movie that nobody rated has no mean.
            mean, counts = np.nanmean(others, axis=0), np.sum(~np.isnan(others), axis=0)
        extreme = {"max": np.fmax, "min": np.fmin}.get(label) if len(others) > 2 else None
        outermost = len(others) > 1 and len(line) > 2 and (place == 0 or place + len(found) >= count - 1)
        if place in labeled:
            agrees = kind(label) == "summary" or fine or np.isnan(line).all() or _near(line, mean, 0.5)
            found[place] = ("", True) if agrees else ("is labeled like a margin, but its values are not.", False)
        elif extreme and _near(line, extreme.reduce(others), 0) and (labeled or place + 2 >= count):
            found[place] = "" if labeled else "could be a person, or the extremes of the ratings.", True
        elif extreme and outermost and np.ptp(line) == 0:
            found[place] = "could be a person, or an end of the scale.", True
        elif place > end and not np.isnan(line).all():
            found[place] = "comes after a margin, so it may sum up the ratings too.", bool(fine)
        elif outermost and _near(line, mean, 0.05 if label else 0.5) and (fine or (not label and any(labels))):
            found[place] = "has the averages of the others, so it may not hold ratings.", not others_fine
        elif (
            outermost and others.size > 11 and any(_near(line, each, 0) for each in (counts, np.nansum(others, axis=0)))
        ):
            found[place] = "has the counts or sums of the others, so it may not hold ratings.", True
        elif 2 * fine > np.sum(~np.isnan(line)) > 2 and len(others) > 2 and not others_fine:
            found[place] = "has finer values than the rest, so they may not be ratings.", True
    return dict(sorted(found.items()))


def _near(line: Matrix, expected: Matrix, tolerance: float) -> bool:
    misses = ~(np.abs(line - expected) <= tolerance + 1e-9) & ~np.isnan(expected)
    # The last cell may be where two margins meet.
    return not misses[: -1 if len(line) > 3 else None].any() and not np.isnan(expected).all()


def _ask_about_strangers(draft: Draft) -> None:
    """Small numbers may answer another of a form's questions, and a movie may be called “Feedback”."""
    columns = draft.having("rating")
    plain = [column for column in columns if not in_question(column.heading)]
    odd = plain if len(columns) - len(plain) > 1 else [each for each in columns if _PERSONAL.match(each.heading)]
    amid = [
        column
        for column in draft.having("ignore")
        if columns and columns[0].number < column.number < columns[-1].number
        if column.numeric and not _labeled(column.heading) and not (column.kind and " " in column.heading)
    ]
    for column in amid + (odd if 2 * len(odd) < len(columns) < 500 else []):
        if column.heading and column.number not in draft.choices.columns:
            cause = f"Among the movies, {draft.column(column)} is unlike the others. Is it a movie?"
            draft.ask(cause, *draft.column_offers(column))
    unchosen = [column for column in columns if column.number not in draft.choices.columns]
    if same := [each for each in unchosen if each.distinct == 1 and each.numbers == len(each.codes) > 6]:
        _ask_about_columns(draft, f"Every row has the same number in {draft.column(same[0])}.", same, "It is a movie")


def _ask_about_columns(draft: Draft, cause: str, columns: list[Content], keep: str) -> None:
    numbers = [column.number for column in columns]
    draft.ask(
        cause,
        draft.offer(
            f"Leave out column{'s' * (len(numbers) > 1)} {listed(numbers)}", columns=dict.fromkeys(numbers, "ignore")
        ),
        draft.offer(keep, columns={number: draft.roles[number][0] for number in numbers}),
    )


def _ask_about_more_tables(draft: Draft) -> None:
    """A second table may lie beside the first, and a row may name its own movies."""
    columns = [column for column in draft.contents if column.filled and column.number not in draft.choices.columns]
    firsts = {column.heading: column for column in reversed(columns)}
    again = [column for column in columns if column.heading and firsts[column.heading] is not column]
    if 3 * len(again) > len(draft.having("rating")) and len({column.heading for column in again}) > 1:
        cause = f"The headings start again in {draft.column(again[0])}, as if a second table lay beside the first."
        _ask_about_columns(draft, cause, columns[columns.index(again[0]) :], "Read both as one")
    texts = [each for each in columns if draft.roles[each.number][0] == "ignore" and len(each.words) > 2]
    texts = [each for each in texts[:50] if draft.roles.get(each.number + 1, ("",))[0] == "rating"]
    if titles := [column for column in texts if _answers(column, texts)]:
        draft.ask(
            f"If {draft.column(titles[0])} and those like it name the movie that is rated next, each row has its own "
            "movies, which cannot be read. Rearrange the file with one rating a line: a user, a movie and a rating.",
            draft.offer("They do not name movies", columns={column.number: "ignore" for column in titles}),
        )


def _find_direction(draft: Draft) -> None:
    """Movies run down the side when the corner, the rows' names or the headings give that away."""
    if draft.choices.transpose is not None:
        draft.transposed = draft.choices.transpose
        return
    side = {clue for column in draft.having("name")[:1] for clue in (column.kind, look_like(column.words))}
    if any(column.kind == "time" and column.like_times for column in draft.contents[:1]):
        side.add("user")  # A form stamps each person's answers.
    top = look_like([column.heading for column in draft.having("rating")])
    draft.transposed = "movie" in side or top == "user"
    if draft.transposed and ("user" in side or top == "movie"):
        draft.ask(
            "The headings and the names disagree on whether each row is a user or a movie.",
            draft.offer("Each row is a movie", transpose=True),
            draft.offer("Each row is a user", transpose=False),
        )
