"""What a student opens: Follow, Rate and Guess."""

from dataclasses import replace

from flask import Blueprint, Response, current_app, request

from webapp.model.errors import InputError
from webapp.model.limits import MAX_NAME
from webapp.page.activities import own_ratings
from webapp.page.edits import Request, read_rating
from webapp.page.predictors import prediction
from webapp.page.render import render
from webapp.page.view import View
from webapp.web.access import person
from webapp.web.lab import INSTRUCTOR, lab
from webapp.web.replies import Edit, receive_edits, screen_reply
from webapp.web.screens import guess_on, student_frame

blueprint = Blueprint("students", __name__, url_prefix="/class")


@blueprint.get("/follow")
def follow() -> Response:
    screen, table_id = current_app.extensions["broadcast"].refresh(), lab().classroom.state.rating_table
    user = lab().collector.row_of(table_id, person())
    return screen_reply(screen, mine="" if user is None else f"{table_id}.{user}", projector=person() == INSTRUCTOR)


@blueprint.route("/rate", methods=["GET", "POST"])
def rate() -> Response:
    problems = receive_edits(_store_rating) if request.method == "POST" else {}
    if request.method == "POST":
        lab().news.set()
        # In a rush a rating is only acknowledged, and the phone's screen follows once ratings are gathered.
        if not problems and lab().rating_screens.wait():
            return screen_reply("")
        lab().rating_screens.spend(1)
    frame, state = student_frame(lab(), "rate"), lab().classroom.state
    read = lab().table if lab().roster.has_deliveries(state.rating_table, person()) else lab().tables.get
    document = read(state.rating_table) if "rate" in frame.activities else None
    if document is None:
        return screen_reply(render("screens/waiting.html", frame=frame), problems)
    user, answered = lab().collector.row_of(document.id, person()), lab().collector.answered(document.id, person())
    scene = replace(lab().scene(document, View()), links=False)
    row = scene.document.users.position(user)
    column = scene.document.movies.position(request.args.get("movie", None, int))
    why = None
    if scene.evaluation and scene.fit and row is not None and column is not None:
        why = prediction(scene.evaluation, scene.fit, (row, column), "neighborhood", most_terms=3)
    stamps = f"{frame.stamps} {document.id}={scene.document.revision}"
    frame = replace(frame, stamps=stamps, stream=f"{frame.stream}?rating={document.id}")
    html = render(
        "screens/rate.html",
        scene,
        movies=own_ratings(scene, row, answered),
        choices=[(value, scene.numbers.exact(value)) for value in scene.table.scale.choices()],
        why=why,
        mine="" if row is None else f"{document.id}.{user}",
        own_name="" if row is None else scene.name("user", row),
        removed=user is not None and row is None,
        open=state.rating_open,
        frame=frame,
    )
    return screen_reply(html, problems)


@blueprint.route("/guess", methods=["GET", "POST"])
def guess() -> Response:
    problems = receive_edits(_store_guess) if request.method == "POST" else {}
    frame, state = student_frame(lab(), "guess"), lab().classroom.state
    document = lab().tables.get(state.guess_table) if "guess" in frame.activities else None
    if document is None:
        return screen_reply(render("screens/waiting.html", frame=frame), problems)
    if request.method == "POST":
        lab().classroom.announce("class")
    scene = replace(lab().scene(document, View()), links=False, name_length=MAX_NAME)
    own = lab().roster.answers_by(state.guess, person())
    own_row = document.users.position(lab().collector.row_of(document.id, person()))
    html = render(
        "screens/guess.html",
        scene,
        guess=guess_on(lab(), scene, phone=True),
        own=own,
        own_row=own_row,
        round=state.guess,
        frame=frame,
    )
    return screen_reply(html, problems)


def _store_rating(edit_id: str, edit: Edit) -> str | None:
    state = lab().classroom.state
    document = lab().tables.get(state.rating_table)
    if not (document and state.rating_open and edit.get("round") == document.id):
        return "That rating was not saved, because rating has closed."
    asked = Request(edit, document, lab().orders)
    try:
        column = asked.line("movie")
        value, _ = read_rating(asked.text("text"), document.table.scale, document.table.movies[column])
        lab().collector.accept(document, person(), int(document.movies.ids[column]), value)
    except InputError as error:
        return str(error)
    return None


def _store_guess(edit_id: str, edit: Edit) -> str | None:
    state = lab().classroom.state
    document = lab().tables.get(state.guess_table)
    cells = [f"{user}.{movie}" for user, movie in state.guess_cells]
    if not (document and state.guess_open and edit.get("round") == state.guess and edit.get("cell") in cells):
        return "That guess was not saved, because guessing has closed."
    try:
        value, _ = read_rating(str(edit.get("text")), document.table.scale, "Your guess")
    except InputError as error:
        return str(error)
    if value is not None:
        lab().roster.answer(state.guess, person(), edit["cell"], value)
    return None
