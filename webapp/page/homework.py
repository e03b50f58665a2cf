"""Numbered versions of an exercise, on paper or as a question bank."""

import json
import secrets
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import NamedTuple, Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from webapp.model.errors import InputError
from webapp.model.method import PRESETS
from webapp.page.numbers import Numbers
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.practice import wording
from webapp.practice.exercises import MAX_SEED, WORKABLE, Exercise, exercise
from webapp.practice.marking import Key
from webapp.practice.numbers import rounded
from webapp.practice.question import Question
from webapp.practice.skills import PRACTICED, SKILLS

MOST_VERSIONS = 500
GIVEN = ("mean", "user-bias", "movie-bias", "similarity")


@dataclass(frozen=True)
class Order:
    """What an instructor asks for. Version n is the exercise with seed + n − 1."""

    count: int
    seed: int
    skills: tuple[str, ...]
    preset: str
    format: str

    @classmethod
    def of(cls, count: str, seed: str, skills: Iterable[str], preset: str, format: str) -> Self:
        """Read an order as it was typed, and refuse one that cannot be filled. No seed means a random one."""
        if not (count.strip().isdecimal() and len(count) < 10 and 1 <= int(count) <= MOST_VERSIONS):
            raise InputError(f"The number of versions is a whole number from 1 to {MOST_VERSIONS}, not “{count}”.")
        last, seed = MAX_SEED - int(count) + 1, seed.strip() or str(secrets.randbelow(MAX_SEED - MOST_VERSIONS))
        if not (seed.isdecimal() and len(seed) < 20 and int(seed) <= last):
            raise InputError(f"The seed is a whole number from 0 to {last:,}, not “{seed}”.")
        asked, preset = {skill.strip().lower().replace("_", "-") for skill in skills} - {""}, preset.lower()
        if preset not in PRESETS:
            _known("preset", [preset], WORKABLE)
        _known("format", [format], FORMATS)
        _known("skill", sorted(asked), PRACTICED)
        first = exercise(int(seed), PRESETS[preset])
        possible = [skill for skill in SKILLS if any(question.skill == skill for question in first.questions)]
        if missing := sorted(asked - set(possible)):
            raise InputError(f"The {preset} method has no {missing[0]}. Its skills are {', '.join(possible)}.")
        return cls(
            int(count), int(seed), tuple(each for each in possible if each in asked or not asked), preset, format
        )

    def version(self, number: int) -> "Version":
        made = exercise(self.seed + number - 1, PRESETS[self.preset])
        return Version(number, made, made.answer_keys(self.skills))

    def file(self, watch: Callable[[int], None] = lambda done: None) -> bytes:
        """Make the file, telling `watch` how many versions are done."""
        versions = []
        for number in range(1, self.count + 1):
            versions.append(self.version(number))
            watch(number)
        return FORMATS[self.format].write(self, versions)

    @property
    def identity(self) -> str:
        """A name that no other order has, so that importing a second bank does not replace the first."""
        return f"ratings_lab_{self.seed}_{zlib.crc32(repr(self).encode()):08x}"


def _known(kind: str, names: Iterable[str], known: Mapping[str, object]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"There is no {kind} “{name}”. The {kind}s are {', '.join(known)}.")


class Likely(NamedTuple):
    """A wrong answer to expect."""

    value: float
    tolerance: float
    text: str
    label: str
    feedback: wording.Feedback


class Task(NamedTuple):
    key: Key
    title: str
    prompt: str
    answer: str
    also: list[float]  # right too, though past the tolerance: what the sheet's rounded numbers give
    choices: list[tuple[int, str]]  # empty when the answer is a number
    likely: list[Likely]
    hint: str


@dataclass(frozen=True, eq=False)
class Version:
    number: int
    exercise: Exercise
    keys: list[Key]

    @cached_property
    def scene(self) -> Scene:
        return Scene.of(self.exercise.table)

    @cached_property
    def tasks(self) -> list[Task]:
        return [self._task(key.without(GIVEN) if key.question.skill not in GIVEN else key) for key in self.keys]

    def given(self, skill: str, user: int | None = None, movie: int | None = None, other: int | None = None) -> str:
        """Write an early step's number, unless the version asks for it."""
        question = Question(skill, user, movie, other)
        if any(key.question == question for key in self.keys):
            return "?"
        value = self.exercise.work(question)
        return Numbers.exact(value) if skill == "mean" else Numbers().signed(value)

    @property
    def asked(self) -> set[str]:
        return {key.question.skill for key in self.keys}

    def similarity(self, *pair: int) -> str:
        return self.given(*Question.about("similarity", self.exercise.table.method, *sorted(pair))[:4])

    def _task(self, key: Key) -> Task:
        table, question = self.exercise.table, key.question
        values = list({rounded(value): value for value in key.mistakes.values()}.values())
        likely = []
        for value in values:
            # A system takes the first answer that matches, so the ranges must not overlap.
            room = min([key.tolerance, *(abs(value - other) / 2 for other in values if other != value)])
            verdict = key.mark(rounded(value))
            label = "; or ".join(mistake.clause for mistake in verdict.mistakes[: wording.MOST_NAMED])
            text = wording.answer_text(table, question, value)
            likely.append(Likely(value, room, text, label, wording.feedback(table, question, verdict)))
        also = sorted(value for value in set(map(rounded, key.accepted)) if abs(value - key.answer) > key.tolerance)
        return Task(
            key,
            SKILLS[question.skill].title,
            wording.prompt(table, question),
            " or ".join(wording.answer_text(table, question, value) for value in (key.answer, *also)),
            also,
            wording.choices(table, question),
            likely,
            wording.hint(table, question),
        )


def _print(order: Order, versions: list[Version]) -> bytes:
    return render("homework/print.html", order=order, versions=versions).encode()


def _moodle(order: Order, versions: list[Version]) -> bytes:
    return render("homework/moodle.xml", order=order, versions=versions).encode()


def _canvas(order: Order, versions: list[Version]) -> bytes:
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, template in (("imsmanifest.xml", "manifest"), (f"{order.identity}.xml", "canvas")):
            text = render(f"homework/{template}.xml", order=order, versions=versions)
            archive.writestr(ZipInfo(name), text, ZIP_DEFLATED)
    return packed.getvalue()


def _json(order: Order, versions: list[Version]) -> bytes:
    def asked(key: Key) -> dict[str, object]:
        kind = int if SKILLS[key.question.skill].choice else float
        mistakes: dict[str, float] = {}
        for mistake, value in key.mistakes.items():
            mistakes.setdefault(mistake.name, kind(value))
        return {**key.question.as_dict(), "answer": kind(key.answer), "tolerance": key.tolerance, "mistakes": mistakes}

    exercises = [
        {
            "seed": version.exercise.seed,
            "rows": [" ".join(row) for row in version.exercise.rows],
            "questions": [asked(key) for key in version.keys],
        }
        for version in versions
    ]
    return json.dumps(exercises, indent=1).encode() + b"\n"


class Format(NamedTuple):
    title: str
    note: str
    suffix: str
    write: Callable[[Order, list[Version]], bytes]


FORMATS = {
    "print": Format("Paper", "Numbered versions, then their keys with the likely wrong answers.", ".html", _print),
    "moodle": Format("Moodle", "A category of versions. Add one random question from it to a quiz.", ".xml", _moodle),
    "canvas": Format("Canvas", "A QTI quiz that draws a version of each question.", ".zip", _canvas),
    "json": Format("JSON", "Tables, answers and mistakes, for your own scripts.", ".json", _json),
}
