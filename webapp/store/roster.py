"""The students who have joined, and their answers."""

import secrets
from datetime import date, timedelta
from typing import NamedTuple

from webapp.store.database import Database

TERM = timedelta(days=120)

Answers = dict[str, dict[str, float]]  # by student, and then by question


class Student(NamedTuple):
    number: int  # their place in the order of joining, from 1
    name: str  # what they typed, if the instructor asked
    seen: str  # the last day on which they came


class Roster:
    def __init__(self, database: Database) -> None:
        self._run = database.run
        # Every request of a hall asks who its student is.
        self.students = {row[0]: Student(*row[1:]) for row in self._run("SELECT id, number, name, seen FROM students")}

    def join(self) -> str:
        """Enroll a student, and return their secret id."""
        student, today = secrets.token_urlsafe(16), date.today().isoformat()
        self._run("INSERT INTO students (id, seen) VALUES (?, ?)", student, today)
        ((number,),) = self._run("SELECT number FROM students WHERE id = ?", student)
        self.students[student] = Student(number, "", today)
        return student

    def see(self, student: str) -> None:
        if self.students[student].seen != (today := date.today().isoformat()):
            self._run("UPDATE students SET seen = ? WHERE id = ?", today, student)
            self.students[student] = self.students[student]._replace(seen=today)

    def name(self, student: str, name: str) -> None:
        self._run("UPDATE students SET name = ? WHERE id = ?", name, student)
        self.students[student] = self.students[student]._replace(name=name)

    def current(self) -> tuple[int, int]:
        """Count the students who were seen within a term, and their tables."""
        query = "SELECT count(DISTINCT number), count(owner) FROM students LEFT JOIN tables ON owner = students.id"
        ((students, tables),) = self._run(f"{query} WHERE seen >= ?", (date.today() - TERM).isoformat())
        return students, tables

    def answer(self, activity: str, student: str, question: str, value: float) -> None:
        self._run("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", activity, student, question, value)

    def answers_by(self, activity: str, student: str) -> dict[str, float]:
        query = "SELECT question, value FROM answers WHERE activity = ? AND student = ?"
        return dict(self._run(query, activity, student))

    def answers_to(self, activity: str) -> Answers:
        answers: Answers = {}
        query = "SELECT student, question, value FROM answers WHERE activity = ?"
        for student, question, value in self._run(query, activity):
            answers.setdefault(student, {})[question] = value
        return answers

    def deliver(self, table_id: str, student: str, movie: int, value: float | None) -> None:
        """Store a rating that is yet to be put in its table. None means not seen."""
        self._run("INSERT INTO deliveries VALUES (NULL, ?, ?, ?, ?)", table_id, student, movie, value)

    def has_deliveries(self, table_id: str) -> bool:
        return bool(self._run("SELECT 1 FROM deliveries WHERE table_id = ? LIMIT 1", table_id))

    def deliveries_by(self, table_id: str, student: str) -> dict[int, float | None]:
        query = "SELECT movie, value FROM deliveries WHERE table_id = ? AND student = ? ORDER BY number"
        return dict(self._run(query, table_id, student))

    def take_deliveries(self, table_id: str) -> dict[str, dict[int, float | None]]:
        """Remove the waiting ratings, and return each student's latest for each movie."""
        given: dict[str, dict[int, float | None]] = {}
        query = "SELECT student, movie, value FROM deliveries WHERE table_id = ? ORDER BY number"
        for student, movie, value in self._run(query, table_id):
            given.setdefault(student, {})[movie] = value
        self._run("DELETE FROM deliveries WHERE table_id = ?", table_id)
        return given

    def clear(self) -> None:
        self._run("DELETE FROM settings WHERE name IN (SELECT 'practice ' || id FROM students)")
        self._run("DELETE FROM students")
        self._run("DELETE FROM answers")
        self.students = {}
