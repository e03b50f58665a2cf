"""The one way from a file to a table: `open_source` once, then `read` after every new choice."""

from dataclasses import replace

from webapp.files.cells import quoted
from webapp.files.formats.encoding import ENCODINGS
from webapp.files.formats.source import Source, open_source, open_sources
from webapp.files.guess.assembly import assemble, lacking
from webapp.files.guess.steps import guess
from webapp.files.guess.values import find_scale, read_entries
from webapp.files.layout import Choices, Layout, Question, Reading
from webapp.files.notes import describe
from webapp.model.errors import InputError
from webapp.model.limits import check_name
from webapp.model.ratings import Ratings
from webapp.model.table import Table

__all__ = ["Choices", "Reading", "Source", "open_source", "open_sources", "read"]

NO_CHOICES = Choices()
_PREDICTIONS = ["user", "movie", "rating", "set", "mean"]
_WHICH_ENCODING = "The file does not say how its letters are encoded. Which of these reads right?"
_NOT_THE_TABLE = (
    "These are exported predictions, which lack the table's method, its scale, the order of its movies and any user "
    "or movie with no rating. Scores may differ, since ties go by that order. A table file keeps everything."
)


def read(source: Source, choices: Choices = NO_CHOICES) -> Reading:
    """Read a source as the guesses and the choices have it. Whatever stands in the way becomes a question."""
    if source.table:
        return _read_carried(source.table, choices)
    if choices.encoding and source.reopen and (source.rivals or choices.encoding != source.encoding):
        source = source.reopen(choices.encoding)
    draft = guess(source.sheets, choices)
    if source.rivals:
        labels = {name: f"{ENCODINGS[name]}, as in {quoted(sample)}" for name, sample in source.rivals.items()}
        offers = tuple(draft.offer(label, encoding=name) for name, label in labels.items())
        draft.question = Question(_WHICH_ENCODING, offers)
    sheets = tuple(sheet.name for sheet in source.sheets if sheet.name)
    layout = replace(draft.layout(), encoding=source.encoding, sheets=sheets)
    table, ids, caveats = None, tuple[str, ...](), list[str]()
    try:
        entries = read_entries(draft)
        layout = replace(layout, blanks=entries.blanks, words=entries.words)
        if lack := lacking(draft, entries):
            draft.ask(lack)
        else:
            layout = replace(layout, scale=find_scale(draft, entries))
            users, movies, ratings, caveats = assemble(draft, entries, source.name)
            titles = [source.titles.get(name, name) for name in movies.names]
            ids = tuple(movies.names) if source.titles else movies.ids
            for name in (*users.names, *titles):
                check_name(name)
            if layout.scale and not draft.question:
                table = Table(source.name, tuple(users.names), tuple(titles), ratings, layout.scale)
    except InputError as limit:
        # A wrong layout can pass a limit too, so the preview stays.
        draft.question = Question(str(limit))
    caveats += [_NOT_THE_TABLE] * (draft.headings[:5] == _PREDICTIONS)
    notes = [*describe(layout), *["The titles come from the list of movies."] * bool(source.titles), *caveats]
    return Reading(layout, draft.sheet, tuple(notes), table, draft.question, caveats=tuple(caveats), movie_ids=ids)


def _read_carried(table: Table, choices: Choices) -> Reading:
    ratings, scale = table.ratings, choices.scale or table.scale
    if choices.transpose:
        turned = Ratings.of(ratings.shape[::-1], ratings.movies, ratings.users, ratings.values, ratings.test)
        table = replace(table, users=table.movies, movies=table.users, ratings=turned)
        table = replace(table, user_labels=table.movie_labels, movie_labels=table.user_labels)
    layout = Layout(transposed=bool(choices.transpose), scale=scale)
    notes = ("Read a table file, which carries its own scale and method.", f"The scale is {scale}.")
    question = None
    if replace(choices, scale=None, transpose=None) != NO_CHOICES:
        question = Question("A table file has no sheets, rows, columns or blanks to choose.")
    elif scale.outside(ratings.values).any():
        question = Question(f"The table has ratings outside {scale}. Its own scale is {table.scale}.")
    return Reading(layout, None, notes, None if question else replace(table, scale=scale), question, True)
