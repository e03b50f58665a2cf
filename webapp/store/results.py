"""Students' marked answers. Each stands on its own, so it outlives its class and its table."""

from typing import NamedTuple

from webapp.store.database import Database


class Result(NamedTuple):
    date: str
    time: str
    class_number: int  # a new class gives out the same generated names again
    student: str  # the generated name
    name: str  # what the student typed, if the instructor asked
    table_name: str
    skill: str
    question: str
    round: int
    answer: str
    right_answer: str
    correct: bool
    mistakes: str


COLUMNS = ", ".join(Result._fields)


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, results: list[Result]) -> None:
        places = ", ".join("?" * len(Result._fields))
        self._database.run_many(f"INSERT INTO results ({COLUMNS}) VALUES ({places})", results)

    def name(self, class_number: int, student: str, name: str) -> None:
        """Put a student's name on the answers that they gave before it."""
        query = "UPDATE results SET name = ? WHERE class_number = ? AND student = ?"
        self._database.run(query, name, class_number, student)

    def all(self) -> list[Result]:
        return [Result(*row) for row in self._database.run(f"SELECT {COLUMNS} FROM results ORDER BY rowid")]

    def delete(self) -> None:
        self._database.run("DELETE FROM results")
