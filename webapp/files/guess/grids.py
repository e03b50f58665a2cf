"""What each column of a grid is, and which way round it lies."""

import re
from itertools import takewhile

from webapp.files.cells import REACH, quoted
from webapp.files.guess.content import Content
from webapp.files.guess.draft import Draft
from webapp.files.guess.margins import judge_margins
from webapp.files.guess.objections import Objection, judge
from webapp.files.layout import Role
from webapp.files.words import HINT, in_question, is_id, is_personal, lean, rung

_IN_A_GRID: dict[Role | None, Role] = {"movie": "name", "set": "ignore"}
_MISTYPED = re.compile(r"\W?(10|\d)(\D.{0,10})?|\d\d ?%|#.+[!?]|=.+|\*+")


def read_grid(draft: Draft) -> None:
    for column in draft.contents:
        column.role = _IN_A_GRID.get(column.role, column.role)
    if draft.stated:  # An exported grid is read as it stands.
        for column in draft.contents:
            column.decide("rating" if column.number > 1 else "name")
        return
    _find_names(draft)
    _judge_columns(draft)
    for column in draft.having(None):
        column.decide("rating")
    judge_margins(draft)
    if draft.choices.transpose is None:
        _find_direction(draft)


def _find_names(draft: Draft) -> None:
    """Rows are named by columns headed as names, or else by the first text that tells them apart, or by an id."""
    columns = [column for column in draft.having(None) if column.filled and column.holds != "times"]
    ids = [column for column in columns if _identifies(draft, column, columns)]
    rest = [column for column in columns if column not in ids]
    # “Friends” sounds like a column of users, but over ratings it is a movie.
    headed = [each for each in rest if each.kind in ("user", "name", "movie") and each.holds != "ratings"]
    leading = takewhile(lambda column: column.holds != "ratings", rest)
    texts = [column for column in leading if column.holds == "text" and 2 * column.distinct > column.filled]
    labels = sorted(texts + ids, key=lambda column: (column.kind == "other", not column.unique, not column.words))
    for group in ([each for each in headed if each.kind == headed[0].kind], *([each] for each in labels)):
        if not draft.having("name") and any(each.varies for each in group):
            for column in group:
                column.decide("name")
    for column in ids + headed:
        column.decide("ignore", "it numbers or identifies the rows")


def _identifies(draft: Draft, column: Content, columns: list[Content]) -> bool:
    """Say whether a column is an id by its heading, or a running number, or else an id by its place and size."""
    if is_id(column.heading) or column.kind == "id":
        return column.kind != "id" or not (column.holds == "ratings" and column.repeats)
    if not (column.unique and column.whole and column.values and column.holds != "text"):
        return False
    if column is not columns[0]:
        return column.running and column.distinct > (2 if column.kind else 7)
    others = columns[1:]
    numbered = all(each.heading.isdecimal() for each in others[:3]) and not column.heading.isdecimal()
    if column.kind or (draft.header and (not column.heading or numbered)) or (others and others[0].holds == "text"):
        return True
    largest = max(column.values) > max((max(other.values, default=0) for other in others), default=0)
    return column.distinct > 3 if column.running else largest and (column.distinct > 5 or not column.small)


def _judge_columns(draft: Draft) -> None:
    columns = draft.having(None)
    rated = [column for column in columns if column.holds == "ratings" and not column.kind]
    headings = [column.heading for column in rated or columns]
    worded = 2 * sum(map(in_question, headings)) > max(len(headings), 2)
    plain = 2 * sum(heading.endswith("?") for heading in headings) < len(headings)
    first_name = min((column.number for column in draft.having("name")), default=0)
    names_lead = 2 * sum(column.number > first_name for column in rated) > len(rated)
    firsts = {column.heading: column for column in reversed(rated)}
    given = draft.choices.scale
    small = [2 * column.small >= len(column.values) for column in columns if column.values]
    narrow = given.high <= REACH if given else 2 * sum(small) >= len(small)
    graded = given.high > 1 if given else any(value > 1 for column in rated for value in column.values)

    def by_heading(column: Content) -> Objection | None:
        if column.kind in ("time", "id", "other", "summary") or (column.kind == "rating" and not column.values):
            # “Date” and “Feedback” could be movies too, when they hold ratings and lie among them.
            amid = bool(rated) and rated[0].number < column.number < rated[-1].number and " " not in column.heading
            doubtful = column.holds == "ratings" and (amid or column.kind in ("time", "id"))
            return Objection("its heading does not look like a title", "likely" if doubtful else "sure")
        unlike = not in_question(column.heading) if worded else plain and is_personal(column.heading)
        if column.heading and not column.kind and (unlike or (names_lead and column.number < first_name)):
            return Objection("its heading is unlike the others")
        if column.heading and firsts.get(column.heading, column) is not column:
            return Objection("it repeats a heading, as if a second table lay beside the first")
        return None

    def by_values(column: Content) -> Objection | None:
        among = bool(rated) and rated[0].number < column.number
        if not column.filled and (draft.header or not among or column.number > rated[-1].number):
            return Objection("it is empty", "sure")
        # A spreadsheet turns answers like 4/5 into a few dates.
        if column.holds == "times" and not (among and column.repeats and 1 < column.distinct < 6):
            return Objection("it holds dates or times", "sure")
        if column.holds == "text" and not column.values and not _could_rate(column):
            return Objection("it holds text", "sure")
        if narrow and not column.small and len(column.values) > 1 and 2 * column.filled > len(column.codes):
            return Objection("its numbers are too large for ratings", "sure" if max(column.values) > 100 else "likely")
        if graded and set(column.values) == {0, 1}:
            return Objection("it holds only 0 and 1")
        if column.running and column is columns[0] and draft.header and not first_name:
            return Objection("it counts up, as ids do")
        if column.distinct == 1 and column.numbers == len(column.codes) > 6:
            return Objection("it has the same number in every row")
        return None

    judge(draft, "column", {column.number: (by_values(column), by_heading(column)) for column in columns})


def _could_rate(column: Content) -> bool:
    """Say whether text could be ratings in words, or a slip in a column that is nearly empty."""
    if in_question(column.heading):
        return True
    if any(rung(word) or _MISTYPED.fullmatch(word) for word in column.words[:20]):
        return len(column.words) > 1 or column.texts < 3
    return bool(column.heading) and column.texts + column.times == 1 and all(len(word) < 25 for word in column.words)


def _find_direction(draft: Draft) -> None:
    """Movies run down the side when the corner or the names say so. A mere hint of it brings a question."""
    headings = [column.heading for column in draft.having("rating")]
    names = next(iter(draft.having("name")), None)
    corner, side, top = names.kind if names else "", lean(names.words if names else []), lean(headings)
    # A form stamps each person's answers, and asks about each movie.
    form = any(column.kind == "time" for column in draft.contents[:1]) or any(map(in_question, headings[:1]))
    draft.transposed = corner == "movie" or side < -0.5 or top > 0.5
    upright = corner == "user" or side > 0.5 or top < -0.5 or form
    offers = draft.offer("Each row is a movie", transpose=True), draft.offer("Each row is a user", transpose=False)
    if draft.transposed and upright:
        draft.ask("The headings and the names disagree on whether each row is a user or a movie.", *offers)
    elif names and names.words and not (draft.transposed or upright):
        # A corner that we cannot read may say “movie”, and a class usually outnumbers its movies.
        outnumbered = sum(heading[:1].isalpha() for heading in headings) > names.filled
        unread = names.heading and not corner and side <= top and outnumbered
        if (hinted := top - side > max(side, HINT)) or unread:
            cause = f"Nothing says whether {quoted(names.words[0])}, down the side, is a movie or a user."
            draft.ask(cause, *(offers if hinted else offers[::-1]))
    if names and len(headings) == 1 and 2 * names.distinct < names.filled and not draft.choices.shape:
        cause = f"The names in {names} keep coming again, as in a list that lacks its users or movies."
        draft.ask(cause, draft.offer("Each row counts separately", shape="grid"))
