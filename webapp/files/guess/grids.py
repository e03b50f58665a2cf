"""What each column of a grid is, and which way round it lies."""

import re

import numpy as np

from webapp.files.cells import REACH, quoted
from webapp.files.guess.draft import Content, Draft
from webapp.files.guess.margins import drop_margins
from webapp.files.words import in_question, is_id, look_like, seem_swapped

_PERSONAL = re.compile(r"(?=.*\?$)(how (many|often|old)|.*\b(your|(do|are|have) you)\b)", re.I | re.S)
_MISTYPED = re.compile(r"\W?(10|\d)(\D.*)?|\d\d ?%|#.+[!?]|=.+")


def read_grid(draft: Draft) -> None:
    draft.transposed = bool(draft.choices.transpose)
    if draft.stated:
        for column in draft.contents:
            draft.decide(column, "rating" if column.number > 1 else "name", "the file says so")
        return
    rated = [column.number for column in draft.contents if column.has_small] or [0]
    for column in draft.undecided():
        # A spreadsheet turns answers like 4/5 into a few dates.
        turned = column.number > rated[0] > 0 and not column.kind and column.repeats and 1 < column.distinct < 6
        if not column.filled and (draft.header or not rated[0] < column.number < rated[-1]):
            draft.decide(column, "ignore", "it is empty")
        elif column.like_times and not turned:
            draft.decide(column, "ignore", "it holds dates or times")
    _find_names(draft)
    _find_movies(draft)
    drop_margins(draft)
    names = draft.having("name")
    if (
        len(draft.having("rating")) == len(names) == 1
        and 2 * names[0].distinct < names[0].filled
        and not draft.choices.shape
    ):
        cause = f"The names in {draft.column(names[0])} keep coming again, as in a list that lacks its users or movies."
        draft.ask(cause, draft.offer("Each row counts separately", shape="grid"))
    if draft.choices.transpose is None:
        _find_direction(draft)


def _find_names(draft: Draft) -> None:
    """Rows are named by columns headed as names, or else by the first text that tells them apart, or by an id."""
    columns = [column for column in draft.undecided() if column.filled]
    ids = [each for each in columns if each.kind == "id" and not (each.like_ratings and each.repeats)]
    ids += columns[:1] if columns and _counts_rows(draft, columns) else []
    ids += [column for column in columns if column.running and column.distinct > 7 and column not in ids]
    headed = [column for column in columns if column.kind in ("user", "name", "movie")]
    rest = [column for column in columns if column not in ids + headed]
    start = next((column.number for column in rest if column.like_ratings or _answers(column, rest)), np.inf)
    texts = [each for each in rest if each.number < start and each.texts and each.kind in ("", "rating")]
    texts = [each for each in texts if not each.numeric and (each.filled < 3 or 2 * each.distinct > each.filled)]
    texts.sort(key=lambda column: column.filled == 1)  # A lone word labels the side of the table.
    groups = [each for each in columns[:1] if each.kind == "other" and each.texts == each.distinct == len(each.codes)]
    named = [column for column in headed if not is_id(column.heading)]
    named = [column for column in named if column.kind == named[0].kind]
    for group in (named, *([column] for column in texts + headed + ids + groups)):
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
    """A column is left out when its heading and its values are both unlike a movie's. When only one is, ask."""
    columns = draft.undecided()
    rated = [column for column in columns if column.like_ratings and not column.kind]
    first_name = min((column.number for column in draft.having("name")), default=0)
    strangers = _strangers(columns, rated or columns)
    given = draft.choices.scale
    narrow = given.high <= REACH if given else len(rated) >= sum(column.large > 0 for column in columns)
    for column in columns:
        wordy = column.texts and not column.values
        large = narrow and not column.has_small and column.large > 1 and 2 * column.filled > len(column.codes)
        apart = column in strangers or (column.number < first_name and not column.like_ratings)
        if column.kind in ("time", "id", "other", "summary") or (column.kind == "rating" and not column.values):
            draft.decide(column, "ignore", "its heading is not a movie's")
            amid = rated and rated[0].number < column.number < rated[-1].number and " " not in column.heading
            if column.like_ratings and (column.kind in ("time", "id") or (amid and column.kind == "other")):
                draft.doubt_columns([column], "has a heading that is seldom a title. Is it a movie?")
        elif wordy and (apart or not _could_rate(column, [] if rated else columns)):
            draft.decide(column, "ignore", "it holds text")
        elif large and (apart or max(column.values) > 100):
            draft.decide(column, "ignore", "its numbers are too large for ratings")
        elif apart and set(column.values) == {0, 1}:
            draft.decide(column, "ignore", "it holds only 0 and 1")
        elif given and given.high > 1 and column.numbers > 6 and set(column.values) == {0, 1}:
            draft.doubt_columns([column], "holds only 0 and 1. Is it a movie?")
        elif apart and column.heading and not column.kind:
            draft.doubt_columns([column], "has a heading unlike the others. Is it a movie?")
        draft.decide(column, "rating", "it holds ratings")
    same = [each for each in rated if each.distinct == 1 and each.numbers == len(each.codes) > 6]
    draft.doubt_columns(same, "has the same number in every row.")
    firsts = {column.heading: column for column in reversed(rated)}
    again = [column for column in rated if column.heading and firsts[column.heading] is not column]
    draft.doubt_columns(again, "repeats a heading, as if a second table lay beside the first.")


def _strangers(columns: list[Content], rated: list[Content]) -> set[Content]:
    """Return the columns that lack the wording of a form's movies, or that ask about the person when few do."""
    worded = sum(in_question(column.heading) for column in rated)
    if 2 * worded > max(len(rated), 2):
        return {column for column in columns if not in_question(column.heading)}
    if 2 * sum(column.heading.endswith("?") for column in rated) >= len(rated):
        return set()
    return {each for each in columns if _PERSONAL.match(each.heading) or (each.heading[-1:] == "?" and not each.values)}


def _could_rate(column: Content, others: list[Content]) -> bool:
    """Answers in words are few, and come again or are short. Remarks and codes all differ, and a consent never does."""
    if len(column.words) == 1 and column.texts > 2:
        return _answers(column, others)
    if in_question(column.heading) or _answers(column, others) or any(map(_MISTYPED.fullmatch, column.words[:20])):
        return True
    short = column.texts < 6 and all(len(word) < 25 for word in column.words)
    return bool(column.heading) and len(column.words) <= REACH and (len(column.words) < column.texts or short)


def _find_direction(draft: Draft) -> None:
    """Movies run down the side when the corner, the rows' names or the headings give that away."""
    names = draft.having("name")[:1]
    side = {clue for column in names for clue in (column.kind, look_like(column.words))}
    if any(column.kind == "time" for column in draft.contents[:1]):
        side.add("user")  # A form stamps each person's answers.
    headings = [column.heading for column in draft.having("rating")[:500]]
    top = look_like(headings)
    draft.transposed = "movie" in side or top == "user"
    upright = "user" in side or top == "movie"
    offers = draft.offer("Each row is a movie", transpose=True), draft.offer("Each row is a user", transpose=False)
    if draft.transposed and upright:
        draft.ask("The headings and the names disagree on whether each row is a user or a movie.", *offers)
    elif names and not (draft.transposed or upright) and seem_swapped(names[0].words, headings, names[0].kind):
        draft.ask(f"Nothing says whether {quoted(names[0].words[0])}, down the side, is a movie or a user.", *offers)
