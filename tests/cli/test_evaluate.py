"""`ratings-lab evaluate`, as a person or a script runs it."""

import csv
import json
import os
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import webapp
from tests.files.helpers import SAMPLES, question_of, table_of
from webapp.cli import main
from webapp.files.export import table_file
from webapp.model.method import PRESETS

LECTURE = Path(webapp.__file__).parent / "examples" / "lecture.csv"
COMMAND = [sys.executable, "-c", "from webapp.cli import main; main()", "evaluate"]


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Run the command in an empty folder, and return its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ratings-lab", "evaluate", *map(str, arguments)])
        try:
            main()
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run


@pytest.fixture
def summary(run):
    def summary(*arguments):
        status, output, messages = run(*arguments, "--json")
        assert status == 0, messages
        return json.loads(output)

    return summary


def test_the_lecture_gives_its_scores_in_a_table_and_its_guesses_apart(run):
    status, output, messages = run(LECTURE)
    assert status == 0
    assert [line.split() for line in output.splitlines()[-3:]] == [
        ["Mean", "1.1619", "1.0247"],
        ["Baseline", "0.4709", "0.7365"],
        ["Neighborhood", "0.3662", "0.6839"],
    ]
    assert "The scale is 1 to 5." in messages


def test_json_has_exactly_the_documented_keys(summary):
    result = summary(LECTURE)
    assert result.pop("rmse")["baseline"] == pytest.approx({"train": 0.470889, "test": 0.736546}, abs=1e-6)
    assert result == {
        "users": 6,
        "movies": 5,
        "scale": [1, 5],
        "ratings": {"train": 20, "test": 5},
        "mean": 3.5,
    }


def test_what_cannot_be_computed_is_null_and_said_in_words(run, summary):
    Path("test.csv").write_text("user,Up,Heat\nAda,4*,3*\n")
    assert summary("test.csv")["mean"] is None
    assert "no training rating" in run("test.csv")[1]
    aggarwal = LECTURE.with_name("aggarwal.csv")
    assert (summary(aggarwal)["scale"], summary(aggarwal)["rmse"]["mean"]["test"]) == ([1, 7], None)
    assert "no test ratings" in run(aggarwal)[1]


def test_a_preset_and_its_options_set_the_method(summary):
    surprise = summary(LECTURE, "--preset", "surprise")["rmse"]["neighborhood"]
    assert surprise == pytest.approx({"train": 0.706032, "test": 0.647279}, abs=1e-6)
    by_options = summary(LECTURE, "--set", "baseline=least-squares", "--set", "k=2")
    assert by_options == summary(LECTURE, "--preset", "networked-life") != summary(LECTURE)


def test_a_table_file_uses_its_own_method_unless_told_otherwise(run, summary):
    table = replace(table_of(LECTURE.read_bytes()), method=PRESETS["surprise"])
    Path("a.ratings.json").write_bytes(table_file(table))
    assert "Using the file's method, surprise." in run("a.ratings.json")[2]
    assert summary("a.ratings.json") == summary(LECTURE, "--preset", "surprise")
    assert summary("a.ratings.json", "--preset", "lecture") == summary(LECTURE)


def test_predictions_are_ready_for_a_script(run):
    run(LECTURE.with_name("jannach.csv"), "--preset", "jannach", "--predictions", "out.csv", "--all-cells")
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert (len(rows), rows[4]["user"], rows[4]["movie"], rows[4]["set"]) == (25, "Alice", "Item 5", "")
    assert float(rows[4]["neighborhood"]) == pytest.approx(4.87, abs=0.005)


def test_a_seed_repeats_its_split(summary):
    first = summary(LECTURE, "--holdout", "40%", "--seed", 1)
    assert first["ratings"] == {"train": 15, "test": 10}
    assert summary(LECTURE, "--holdout", 40) == first != summary(LECTURE, "--holdout", 40, "--seed", 2)


def test_a_second_file_gives_the_test_set(summary):
    Path("train.csv").write_text(LECTURE.read_text().replace("*", ""))
    Path("test.csv").write_text("C,Movie 1,4\nD,Movie 2,2\nE,Movie 3,5\nB,Movie 4,3\nF,Movie 5,4\n")
    assert summary("train.csv", "--test", "test.csv") == summary(LECTURE)


@pytest.mark.parametrize(
    ("file", "flags", "key", "value"),
    [
        (LECTURE, "--transpose", "users", 5),
        (LECTURE, "--ignore 'movie 1' --ignore 6", "movies", 3),
        (LECTURE, "--scale -2:8", "scale", [-2, 8]),
        (LECTURE, "--ignore-row 2", "users", 5),
        (SAMPLES / "form-responses.csv", "--ignore Up", "movies", 4),
        (SAMPLES / "movies-as-rows.csv", "--no-transpose", "users", 5),
        (SAMPLES / "title-and-averages.xlsx", "--sheet ratings --header 3 --keep-row 13", "users", 9),
    ],
)
def test_a_flag_replaces_a_guess(summary, file, flags, key, value):
    assert summary(file, *shlex.split(flags))[key] == value


@pytest.mark.parametrize(
    "text",
    [
        "user,Up,Heat\nAda,5,-1\nBela,3,2\n",
        "user,Up,Heat 2\nAda,5,pas vu\nBela,3,2\n",
        "user,Up,Heat\nAda,3,5,4\nBela,2,1\n",
        "1,1,5\n2,1,3\n1,2,4\n2,2,1\n",
        "user,Up,Heat\nAda,Very good,5\nBela,3,2\nChen,1,4\n",
        "user,Up,Heat\nAda,5,4\nBela,3,2\n\nLater\nuser,Up,Heat\nChen,1,2\n",
        "a,b,c\nAino,Up,5\nAino,Heat,4\nEero,Up,3\nOnni,Up,1\n",
        "user,movie,rating,score\nAda,Up,5,1\nBela,Up,4,2\n",
    ],
)
def test_every_flag_that_a_question_offers_does_what_its_answer_does(run, summary, text):
    Path("in.csv").write_text(text)
    message = run("in.csv")[2]
    for answer in question_of(text).answers:
        table, result = table_of(text, answer.choices), summary("in.csv", *shlex.split(answer.flag))
        assert answer.flag in message
        assert (result["users"], result["movies"]) == table.ratings.shape
        assert result["mean"] == pytest.approx(table.ratings.values.mean())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "FILE"),
        ("missing.csv", "Cannot read missing.csv"),
        (".", "folder"),
        ("in.csv --predictions nowhere/out.csv", "Cannot write"),
        ("in.csv --predictions ./in.csv", "would overwrite"),
        ("in.csv --all-cells", "needs --predictions"),
        ("in.csv --preset book", "lecture"),
        ("in.csv --set k", "OPTION=VALUE"),
        ("in.csv --set k=0", "whole number"),
        ("in.csv --scale five", "LOW:HIGH"),
        ("in.csv --scale 5:1", "lower number"),
        ("in.csv --scale 1:4", "Row 2, column 2"),
        ("in.csv --holdout nan", "percentage"),
        ("in.csv --holdout 20 --seed -1", "seed"),
        ("in.csv --holdout 20 --test in.csv", "only one"),
        ("in.csv --test missing.csv", "Cannot read missing.csv"),
        ("in.csv --sheet Fall", "no sheet"),
        ("in.csv --ignore Age", "no column “Age”"),
        ("in.csv --column user=boss", "COLUMN=name"),
        ("in.csv --header 99", "no row 99"),
    ],
)
def test_bad_input_gets_status_2_and_one_message(run, arguments, message):
    Path("in.csv").write_bytes(LECTURE.read_bytes())
    status, output, messages = run(*arguments.split())
    assert (status, output, messages.count("\n")) == (2, "", 1)
    assert message in messages
    assert Path("in.csv").read_bytes() == LECTURE.read_bytes()


def test_an_ascii_console_gets_its_results_without_flask(tmp_path):
    path = tmp_path / "Amélie.csv"
    path.write_bytes(LECTURE.read_bytes())
    environment = {**os.environ, "PYTHONIOENCODING": "ascii", "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([*COMMAND, path], capture_output=True, env=environment)
    assert (done.returncode, b"0.6839" in done.stdout) == (0, True)
    assert b"numpy" in done.stderr and b"flask" not in done.stderr


def test_a_closed_pipe_is_not_a_crash():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, LECTURE], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert b"Traceback" not in done.stderr and b"Exception" not in done.stderr
