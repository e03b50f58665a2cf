"""Each sample stands for a kind of file that teachers have."""

import json

import pytest

from tests.files.helpers import SAMPLES, question_of, reading_of, table_of
from webapp.files.reader import NO_CHOICES
from webapp.model.errors import InputError

EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refused" not in EXPECTED[name]])
def test_a_sample_gives_its_answer(name):
    data, expected, choices = (SAMPLES / name).read_bytes(), EXPECTED[name], NO_CHOICES
    if "asks" in expected:
        choices = {answer.flag: answer.choices for answer in question_of(data).answers}[expected["asks"]]
    table = table_of(data, choices)
    assert (*table.ratings.shape, len(table.ratings)) == (
        expected["users"],
        expected["movies"],
        expected["ratings"],
    )
    assert table.ratings.values.mean() == pytest.approx(expected["mean"], abs=1e-6)
    assert [table.scale.low, table.scale.high] == expected["scale"]


def test_a_saved_web_page_is_refused_as_one():
    with pytest.raises(InputError, match="web page"):
        reading_of((SAMPLES / "web-page.xlsx").read_bytes())


@pytest.mark.parametrize(
    ("name", "user", "movie"),
    [
        ("excel-europe.csv", "Émile Roux", "Amélie"),
        ("form-responses.csv", "Bela Novak", "Amélie"),
        ("form-anonymous.xlsx", "User 8", "Coco"),
        ("movies-as-rows.csv", "1040", "12: Up (2009)"),
        ("double-colon.dat", "001", "101"),
        ("rated-twice.csv", "Bela Novak", "Up"),
    ],
)
def test_names_come_out_as_people_would_write_them(name, user, movie):
    table = table_of((SAMPLES / name).read_bytes())
    assert user in table.users
    assert movie in table.movies


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("rated-twice.csv", "rows 2 and 6. The later line counts"),
        ("title-and-averages.xlsx", "column 7 (“Average”) and row 13"),
        ("id-and-same-name.csv", "Left out column 3"),
        ("form-responses.csv", "“Haven't seen it” as not rated"),
        ("movies-as-rows.csv", "each row is a movie"),
    ],
)
def test_the_notes_say_what_was_guessed(name, said):
    assert said in " ".join(reading_of((SAMPLES / name).read_bytes()).notes)


HARDER = SAMPLES.parent / "harder"
HARDER_EXPECTED = json.loads((HARDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [name for name, each in HARDER_EXPECTED.items() if "refuse" not in each["must"]])
def test_a_harder_sample_is_read_or_its_offers_lead_to_its_answer(name):
    data, expected = (HARDER / name).read_bytes(), HARDER_EXPECTED[name]
    reading = reading_of(data)
    assert ("ask" if reading.question else "read") in expected["must"]
    while reading.question:
        reading = reading_of(data, reading.question.answers[0].choices)
    table = reading.table
    assert (*table.ratings.shape, len(table.ratings)) == (expected["users"], expected["movies"], expected["ratings"])
    assert table.ratings.values.mean() == pytest.approx(expected["mean"], abs=1e-6)
    assert table.users[0] == expected.get("first user", table.users[0])
    assert len(set(table.users)) == len(table.users)


@pytest.mark.parametrize(("name", "called"), [("latex.tex", "is LaTeX"), ("netflix-prize.txt", "Netflix Prize")])
def test_a_harder_sample_is_refused_by_name(name, called):
    with pytest.raises(InputError, match=called):
        reading_of((HARDER / name).read_bytes())
