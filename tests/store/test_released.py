"""What version 1.0.0 stored must open whole in every later release. Never rewrite the files in released/.

The folder is as a stopped server left it, with everything still in its -wal file. Its cookie secret guards nothing.
"""

import tarfile

import pytest

from tests.harness import Server, cell, scores, words
from tests.store.format_1 import OTTER, RELEASED

LECTURE, DELETED, SPLIT, COPY, CLASS = (
    f"/tables/{key}" for key in ("20b3904da916", "6f704e960c43", "c5d1efa5e6e8", "19873efe8259", "a1383f101c66")
)
LECTURE_CSV = """user (scale 1 to 5 in steps of 1),Movie 1,Movie 2,Movie 3,Movie 4,Movie 5,Movie 6
A,2,,4,,4,3.5*
Zoë,4,3,5,3*,4,
C,4*,2,,,3,
D,2,2*,3,1,2,
E,4,,5*,4,5,
F,4,2,5,4,4*,
"""
SPLIT_SCORES = ["1.5908", "1.8937", "1.6339"]


@pytest.fixture
def server(tmp_path):
    (tmp_path / "data").mkdir()
    with tarfile.open(RELEASED / "format-1.tar.xz") as archive:
        for member in archive:
            (tmp_path / "data" / member.name).write_bytes(archive.extractfile(member).read())
    running = Server(tmp_path / "data", "--share")
    yield running
    running.kill()


def test_tables_open_with_their_history(server, visitor):
    instructor = visitor(server.link)
    assert (instructor.path, instructor.csv()) == (LECTURE, LECTURE_CSV)
    assert scores(instructor.get()) == ["0.9605", "0.8339", "0.9681"]
    instructor.edit("redo")
    assert "\nD," not in instructor.csv()
    for _ in range(6):
        assert instructor.edit("undo") == []
    assert scores(instructor.get()) == ["1.0247", "0.7365", "0.6839"]

    assert "Deleted (1)" in instructor.get("collection")
    instructor.act(f"{DELETED}/restore")
    assert "\nAlice,5,3,4,4,\n" in instructor.csv()

    instructor.path = SPLIT
    assert scores(instructor.get()) == SPLIT_SCORES
    assert "20% with seed 7" in words(instructor.get("test"))
    instructor.edit("undo")
    assert "seed 7" not in instructor.get("test") and scores(instructor.get()) != SPLIT_SCORES
    instructor.edit("redo")
    assert "seed 7" in instructor.get("test") and scores(instructor.get()) == SPLIT_SCORES
    instructor.path = CLASS
    assert instructor.csv().endswith("Up,Heat,Jaws,Amélie\nOtter,5,4*,1,3\nFalcon,4,5,2*,4\nPanda,1,2,,\n")


def test_a_student_comes_back_to_their_copy_their_guess_and_their_row(server, visitor):
    instructor, student = visitor(server.link), visitor(server.links[1])
    assert server.links[1].endswith("/join/PGKvT4kNrgBw")
    student.http.headers["Cookie"], student.path = OTTER, COPY
    assert scores(student.get()) == ["0.9895", "0.7641", "1.0372"]
    student.edit("undo")
    assert cell(student.get(), 1, 1).startswith("3,")

    revealed = words(student.get("/class/follow"))
    assert "You guessed 5" in revealed and "3.67" in revealed and "1.6500" in revealed

    instructor.path = CLASS
    instructor.share()
    instructor.act("/activities/rate/reopen")
    assert student.send({"round": instructor.table, "movie": 0, "text": "2"}, path="/class/rate") == []
    assert "\nOtter,2,4*,1,3\n" in instructor.csv()


def test_a_table_file_opens_with_its_scale_method_and_test_cells(server, visitor):
    instructor = visitor(server.link)
    instructor.path = SPLIT
    stored = instructor.csv()
    instructor.load((RELEASED / "version-1.ratings.json").read_bytes(), "version-1.ratings.json")
    assert instructor.path != SPLIT and instructor.csv() == stored and "0 to 10 in steps of 0.5" in stored
    assert scores(instructor.get()) == SPLIT_SCORES
