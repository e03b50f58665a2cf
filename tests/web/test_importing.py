"""The import preview, and numbers as people type them."""

import json
import re

import pytest

from tests.harness import scores, words
from webapp.files.cells import without_commas
from webapp.model.errors import InputError

MOVIELENS = {
    "movies.csv": "movieId,title,genres\n3,Heat (1995),Crime\n7,Up (2009),Comedy\n9,Coco (2017),Comedy\n",
    "ratings.csv": "userId,movieId,rating,timestamp\n1,9,2,964982701\n1,7,4,964982703\n2,3,5,964982224\n",
}


class Preview:
    def __init__(self, instructor, files):
        self.instructor = instructor
        self.markup = instructor.act("/imports", files=[("file", file) for file in files.items()])
        self.path = re.search(r"/imports/\w+", self.markup)[0]

    def change(self, control, value="", **more):
        self.markup = self.instructor.act(self.path, changed=control, **{control: value}, **more)

    def says(self):
        return words(self.markup)

    def save(self):
        self.instructor.act(f"{self.path}/save")


def test_movielens_opens_from_its_two_files_and_takes_a_test_file_of_ids(instructor):
    Preview(instructor, MOVIELENS).save()
    instructor.edit("remove", axis="movie", movie=0)
    instructor.edit("rename", axis="movie", movie=2, name="Heat")
    instructor.act(f"{instructor.path}/duplicate")
    instructor.act(f"{instructor.path}/test-file", files={"file": ("u1.test", "1\t3\t2\t881250949\n")})
    assert instructor.csv().split() == ["user,Up", "(2009),Heat", "1,4,2*", "2,,5"]


def test_every_row_can_be_seen_and_left_out(instructor):
    rows = [f"Student {number},{number % 5 + 1},{'x' if number == 90 else number % 3 + 1}" for number in range(200)]
    preview = Preview(instructor, {"class.csv": "\n".join(["Name,Up,Heat", *rows])})
    assert "Row 92, column 3" in preview.says()
    assert 'id="import-row-92"' in preview.markup
    preview.change("row-92")
    preview.change("from", "195")
    assert "Student 199" in preview.says()
    preview.change("row-201")
    assert "198 users" in preview.says()


def test_each_answer_in_words_can_be_given_a_value_or_none(instructor):
    preview = Preview(instructor, {"form.csv": "Nom,Up,Heat\nAda,Bien,Nul\nBela,Pas vu,Bien\nChen,Nul,Pas vu\n"})
    for word, value in (("Bien", "4,5"), ("Nul", "1"), ("Pas vu", "-")):
        assert "which is not a number" in preview.says()
        preview.change("word-0", value, **{"text-0": word})
    preview.save()
    assert instructor.csv().split() == ["user,Up,Heat", "Ada,4.5,1", "Bela,,4.5", "Chen,1,"]


def test_a_row_of_headings_that_does_not_exist_is_refused_and_does_not_stick(instructor):
    preview = Preview(instructor, {"class.csv": "user,Up,Heat\nAda,5,4\nBela,3,1\n"})
    assert "from 1 to 3" in instructor.refusal(preview.path, changed="header", header="99")
    preview.change("row-3")
    assert "1 user, 2 movies" in preview.says()


@pytest.mark.parametrize("control", ["row-x", "row-", "column-²", "answer-x", "answer-7", "word-x", "row-1-2", ""])
def test_a_control_that_the_preview_lacks_changes_nothing(instructor, control):
    preview = Preview(instructor, {"class.csv": "user,Up,Heat\nAda,5,4\nBela,3,1\n"})
    preview.change(control or "none")
    assert "2 users, 2 movies and 4 ratings" in preview.says()


def test_the_encoding_is_shown_and_can_be_replaced(instructor):
    preview = Preview(instructor, {"class.csv": "user,Up,Heat\nBańa,5,4\nBela,3,1\n".encode("cp1250")})
    assert "Western European (cp1252)" in preview.says()
    preview.change("encoding", "cp1250")
    preview.save()
    assert "Bańa,5,4" in instructor.csv()


def test_the_preview_says_what_an_export_does_not_bring_back(instructor):
    said = {
        kind: Preview(instructor, {"export": instructor.http.get(f"{instructor.path}/download/{kind}").content}).says()
        for kind in ("table", "predictions", "file")
    }
    assert ["holds no method" in each for each in said.values()] == [True, True, False]
    assert ["the order of its movies" in each for each in said.values()] == [False, True, False]


def test_a_thousand_with_a_comma_is_a_thousand(instructor):
    instructor.edit("option", option="k", value="1,000")
    assert json.loads(instructor.http.get(f"{instructor.path}/download/file").content)["method"]["k"] == 1000
    with pytest.raises(InputError, match=r"could be 1250 or 1\.250"):
        without_commas("1,250", "damping")


def test_a_percentage_may_have_its_sign(instructor):
    found = []
    for text in ("20 %", "50", "20"):
        assert not instructor.edit("split", percent=text, seed="3")
        found.append(scores(instructor.get()))
    assert found[0] == found[2] != found[1]
