"""What each column of a grid is, and which way round it lies."""

import re

import numpy as np

from webapp.files.cells import REACH
from webapp.files.guess.draft import Content, Draft
from webapp.files.guess.margins import drop_margins, is_margin
from webapp.files.notes import listed
from webapp.files.words import in_question, is_id, look_like, rung

_PERSONAL = re.compile(r"(?=.*\?$)(how (many|often|old)|.*\b(your|(do|are|have) you)\b)", re.I | re.S)
_MISTYPED = re.compile(r"\W?(?!(?!10)\d\d)\d[\d.,/ -]*\D{0,2}|#.+[!?]|=.+")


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
    drop_margins(draft)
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


def _ask_about_strangers(draft: Draft) -> None:
    """Small numbers may answer another of a form's questions, and a movie may be called “Feedback”."""
    columns = draft.having("rating")
    plain = [column for column in columns if not in_question(column.heading)]
    odd = plain if len(columns) - len(plain) > 1 else [each for each in columns if _PERSONAL.match(each.heading)]
    amid = [
        column
        for column in draft.having("ignore")
        if columns and columns[0].number < column.number < columns[-1].number
        if column.numeric and not is_margin(column.heading) and not (column.kind and " " in column.heading)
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
