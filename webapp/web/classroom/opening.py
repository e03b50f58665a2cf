"""Adds a class to an app."""

from typing import Any

from flask import Flask

from webapp.web.classroom import copies, guess, joining, results, share, students
from webapp.web.classroom.activity import Activity
from webapp.web.classroom.ask import Ask
from webapp.web.classroom.rate import Rate
from webapp.web.classroom.room import Classroom

ACTIVITIES: list[type[Activity[Any]]] = [Rate, Ask]


def open_classroom(app: Flask) -> Classroom:
    lab = app.extensions["lab"]
    room = lab.audience = Classroom(app, lab, ACTIVITIES)
    for feature in (joining, results, share, students, copies, guess):
        app.register_blueprint(feature.blueprint)
    for activity in ACTIVITIES:
        app.register_blueprint(activity.blueprint)
    return room
