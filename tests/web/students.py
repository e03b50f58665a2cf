"""Asking a class over HTTP, answering as its students, and reading what they are sent."""

import re


def fixed(student):
    return {"activity": "ask", "round": re.search(r"round=(\w+)", student.get("/class/follow"))[1]}


def guess(student, cell_key, text):
    return student.send({**fixed(student), "cell": cell_key, "text": text}, path="/class/follow")


def answer(student, text):
    return guess(student, "answer", text)


def ask(instructor, **view):
    instructor.get(**view)
    instructor.act(f"/activities/ask/{instructor.table}?" + "&".join(f"{name}={part}" for name, part in view.items()))


def screens(response):
    """Yield each screen that an event stream carries."""
    event = ""
    for line in response.iter_lines():
        event += line.removeprefix("data: ") + "\n"
        if not line:
            if event.startswith("event: screen"):
                yield event
            event = ""
