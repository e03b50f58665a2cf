"""`ratings-lab exercises`. The banks are read back with other people's parsers."""

import json
import re
import sys
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
import qti2latex as qti
from moodle_xml_parser import parser as moodle

from tests.harness import words
from webapp.cli import main
from webapp.model.method import PRESETS
from webapp.practice.exercises import exercise as generated
from webapp.practice.mistakes import MISTAKES
from webapp.practice.numbers import rounded
from webapp.practice.skills import SKILLS


@pytest.fixture
def run(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, out="out"):
        monkeypatch.setattr(sys, "argv", ["ratings-lab", "exercises", "--out", str(tmp_path / out), *arguments])
        main()
        return (tmp_path / out).read_bytes()

    return run


@pytest.fixture(params=["lecture", "jannach"])
def bank(run, request):
    """Make three versions in a format, and give them with the same ones as JSON."""
    flags = ["--count", "3", "--seed", "1", "--preset", request.param]
    return lambda format: (run(*flags, "--format", format), json.loads(run(*flags, "--format", "json")))


def test_json_has_only_the_keys_that_each_skill_needs(run):
    first, second = json.loads(
        run("--count", "2", "--seed", "7", "--skills", "Similarity, rmse", "--preset", "Lecture", out="a.json")
    )
    assert (first["seed"], second["seed"]) == (7, 8)
    assert all(re.fullmatch(r"(([1-5]\*?|\.) ?){4}", row) for row in first["rows"])
    marking = {"skill", "answer", "tolerance", "mistakes"}
    assert [set(each) - marking for each in first["questions"]] == [{"movie", "other"}, {"predictor"}, {"predictor"}]


def test_moodle_has_one_cloze_question_a_version_with_tolerances_and_feedback(bank):
    data, exercises = bank("moodle")
    assert ElementTree.fromstring(data).find("question").get("type") == "category"
    for question, exercise in zip(moodle.parse_string(data.decode())["cloze"], exercises, strict=True):
        for gap, asked in zip(question.gaps, exercise["questions"], strict=True):
            (right,) = [option for option in gap.options if option.score == 100]
            if asked["skill"] == "neighbor":
                assert gap.sub_type == "MULTICHOICE"
                assert right.answer in (f"Movie {asked['answer'] + 1}", "ABCD"[asked["answer"]])
                continue
            assert (gap.sub_type, gap.options[0], gap.options[-1].answer) == ("NUMERICAL", right, "*")
            ranges = [tuple(map(float, option.answer.split(":"))) for option in gap.options[:-1]]
            assert ranges[0] == pytest.approx((asked["answer"], 0.02), abs=1e-4)
            assert all("is what you get by" in option.feedback for option in gap.options[1:-1])
            if "wrong-sign" in asked["mistakes"] and asked["skill"] != "baseline":
                assert any(abs(value - asked["mistakes"]["wrong-sign"]) < 0.01 for value, _ in ranges[1:])


def test_no_feedback_holds_a_character_that_would_end_a_cloze_alternative():
    texts = [each.by + each.hint for each in MISTAKES] + [re.sub(r"{\w+}", "", each.hint) for each in SKILLS.values()]
    assert not set("".join(texts)) & set("~}#<&\\")


def test_canvas_draws_one_version_of_each_question_and_lists_no_range_but_the_right_one(bank):
    data, exercises = bank("canvas")
    archive = ZipFile(BytesIO(data))
    (file,) = qti.findall_anyns(ElementTree.fromstring(archive.read("imsmanifest.xml")), "file")
    root, *groups = qti.findall_anyns(ElementTree.fromstring(archive.read(file.get("href"))), "section")
    idents = [item.get("ident") for item in qti.findall_anyns(root, "item")]
    assert len(set(idents)) == len(idents) == 3 * len(exercises[0]["questions"])
    for place, group in enumerate(groups):
        picks, points, items = qti.get_group(group)
        assert (picks, points) == (1, 1)
        for item, exercise in zip(items, exercises, strict=True):
            asked = exercise["questions"][place]
            assert "<table" in qti.get_item_stem(item)
            if asked["skill"] == "neighbor":
                assert qti.get_qti_metadata(item)["question_type"] == "multiple_choice_question"
                (scored,) = [each for each in qti.findall_anyns(item, "respcondition") if each.get("continue") == "No"]
                assert qti.findall_anyns(scored, "varequal")[0].text == str(asked["answer"] + 1)
                assert str(asked["answer"] + 1) in dict(qti.get_choices(item))
                continue
            assert qti.get_qti_metadata(item)["question_type"] == "numerical_question"
            assert [float(each) for each in qti.get_correct_idents(item)] == pytest.approx([asked["answer"]], abs=1e-4)
            ((low,), (high,)) = (qti.findall_anyns(item, bound) for bound in ("vargte", "varlte"))
            assert float(high.text) - float(low.text) == pytest.approx(0.04)


def test_paper_keeps_the_answers_and_the_seed_off_the_versions(run):
    page = run("--count", "2", "--seed", "4172").decode()
    versions, keys = page.split('<section class="key">', 1)
    assert "version 2" in versions and "4172" not in versions and "The mean of the training ratings is" not in versions
    assert versions.count("<i>?</i>") == 2 * 2 and versions.count("<td>?</td>") == 2 * 2
    assert "Exercise 4173" in keys and "added the error, though the similarity is negative" in keys


def test_a_sheet_states_any_method_but_the_lectures(run):
    sheet = words(run("--seed", "7", "--preset", "networked-life").decode())
    assert "rating − mean − the cell's other bias" in sheet and "Take the 2 nearest movies" in sheet
    assert "cosine" not in words(run("--seed", "7").decode().split('<section class="key">')[0])


def test_a_canvas_question_needs_no_other(run):
    archive = ZipFile(BytesIO(run("--seed", "7", "--preset", "jannach", "--format", "canvas")))
    items = qti.findall_anyns(ElementTree.fromstring(archive.read(archive.namelist()[1])), "item")
    mean, *_, last = (words(qti.get_item_stem(item)) for item in items)
    assert "cosine" not in mean and "marked ?" not in mean
    assert all(each in last for each in ("is not clipped", "cosine", "Take the 2 nearest users", "marked ?"))


def test_every_format_accepts_what_the_sheets_rounded_similarities_give(run):
    flags = ["--seed", "28", "--preset", "mmds", "--skills", "neighborhood"]
    made = generated(28, PRESETS["mmds"])
    (shown,) = {
        rounded(value)
        for key in made.answer_keys(["neighborhood"])
        for value in key.accepted
        if abs(value - key.answer) > 0.02
    }
    assert f" or {shown:g}" in words(run(*flags).decode())
    assert f"~={shown:.4f}:0" in run(*flags, "--format", "moodle").decode()
    archive = ZipFile(BytesIO(run(*flags, "--format", "canvas")))
    assert f">{shown:.4f}</varequal>" in archive.read(archive.namelist()[1]).decode()


def test_steps_that_are_not_asked_for_are_given(run):
    versions = run("--seed", "1", "--skills", "neighborhood").decode().split('<section class="key">')[0]
    assert "The mean of the training ratings is" in versions and "Similarities" in versions and ">?<" not in versions


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--count", "0"], "from 1 to 500"),
        (["--count", "100000"], "from 1 to 500"),
        (["--seed", "-1"], "The seed is a whole number"),
        (["--skills", "median"], "There is no skill “median”"),
        (["--preset", "other"], "There is no preset “other”"),
        (["--preset", "real-data"], "has no exercises. Those that have are lecture, networked-life"),
        (["--out", "week3.pdf"], "print it to PDF"),
        (["--preset", "jannach", "--skills", "movie-bias"], "The jannach method has no movie-bias"),
    ],
)
def test_an_impossible_request_is_refused_and_writes_nothing(run, capsys, tmp_path, arguments, message):
    with pytest.raises(SystemExit) as stop:
        run(*arguments)
    assert stop.value.code == 2 and message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
