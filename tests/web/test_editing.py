import re

import pytest

from tests.harness import cell, part, scores, words

LECTURE = ["1.0247", "0.7365", "0.6839"]


def test_a_new_folder_opens_on_the_lecture_with_its_numbers(instructor):
    screen = instructor.get()
    assert scores(screen) == LECTURE
    assert scores(screen, "train") == ["1.1619", "0.4709", "0.3662"]
    assert cell(screen, 3, 1) == "2, test, predicted 1.50, error +0.50"
    assert cell(screen, 0, 1) == "blank, predicted 3.17"
    assert "33% better" in part(screen, "scoreboard")
    assert "0.6826" in part(screen, "scoring") and "0.4660" in part(screen, "scoring")


@pytest.mark.parametrize("text", ["7", "abc", "nan", "1e9", "inf", "-1", "0", "3..5", "4**", "\ud800"])
def test_a_bad_rating_is_refused_and_the_old_one_stays(instructor, text):
    (problem,) = instructor.rate(0, 0, text)
    assert problem.startswith("A, Movie 1: ")
    assert cell(instructor.get(), 0, 0).startswith("5,")


def test_a_comma_is_a_decimal_point_and_a_test_cell_stays_one(instructor):
    assert instructor.rate(2, 0, "3,5") == []
    assert cell(instructor.get(), 2, 0) == "3.5, test, predicted 2.80, error +0.70"


def test_the_scoreboard_says_how_the_last_edit_moved_each_score(instructor):
    instructor.rate(2, 0, "3")
    assert "0.5123 test RMSE, 50% better ▼down 0.2242" in part(instructor.get(), "scoreboard")


def test_a_name_shows_as_typed(instructor):
    name = '<b>Tom & "Jerry"</b>'
    instructor.edit("rename", axis="movie", movie=1, name=name)
    instructor.edit("rename", axis="user", user=5, name=name)
    instructor.edit("title", name=name)
    pages = [instructor.get(user=5, movie=4, step=step, shown=2) for step in ("", "rule", "neighborhood", "neighbors")]
    pages += [instructor.get(path, user=5, movie=1) for path in ("collection", "names", "handout/solution", "find")]
    for page in pages:
        assert "<b>Tom" not in page
        assert name in words(page) or "&lt;b&gt;Tom &amp;" in page
        assert "&amp;lt;" not in page


def test_a_paste_grows_the_table_and_one_undo_takes_it_back(instructor):
    before = instructor.csv()
    assert instructor.edit("paste", user=5, movie=3, text="1\t2\t3\r\n\t4,5*\t5\r\n") == []
    assert instructor.csv().splitlines()[-2:] == ["F,4,2,5,1,2*,3", "G,,,,,4.5*,5"]
    instructor.edit("undo")
    assert instructor.csv() == before


def test_a_paste_with_a_bad_value_changes_nothing_and_says_where(instructor):
    (problem,) = instructor.edit("paste", user=0, movie=0, text="1\t2\n3\t9")
    assert "Row 2, column 2" in problem
    assert scores(instructor.get()) == LECTURE


def test_a_narrower_scale_is_refused_while_a_rating_lies_outside_it(instructor):
    assert instructor.edit("scale", low="0,5", high="10", step="0.5") == []
    instructor.rate(0, 0, "9.5")
    assert instructor.edit("scale", low="1", high="5", step="1") == ["A, Movie 1: 9.5 is outside the scale 1 to 5."]


def test_an_edit_finds_its_cell_after_another_tab_removed_a_row(instructor):
    instructor.edit("remove", axis="user", user=0)
    instructor.rate(1, 0, "1")
    assert instructor.csv().splitlines()[1].startswith("B,1,")
    assert instructor.rate(0, 0, "1") == ["That user has been removed."]


def test_reset_restores_an_example_and_can_be_undone(instructor):
    original = instructor.csv()
    instructor.send(
        {"kind": "remove", "axis": "user", "user": 2},
        {"kind": "add", "axis": "movie"},
        {"kind": "rate", "user": 0, "movie": 5, "text": "2"},
        {"kind": "rate", "user": 0, "movie": 1, "text": "2"},
        {"kind": "preset", "preset": "mmds"},
    )
    edited = instructor.csv()
    instructor.edit("reset")
    assert (instructor.csv(), scores(instructor.get())) == (original, LECTURE)
    instructor.edit("undo")
    assert instructor.csv() == edited


def test_a_deleted_table_can_be_restored_with_its_edits(instructor):
    instructor.rate(0, 0, "1")
    first = instructor.path
    instructor.act(f"{first}/duplicate")
    assert "Lecture example (2)" in instructor.get() and cell(instructor.get(), 0, 0).startswith("1,")
    instructor.act(f"{first}/delete")
    assert "Deleted (1)" in instructor.get("collection")
    instructor.act(f"{first}/restore")
    assert instructor.path == first and cell(instructor.get(), 0, 0).startswith("1,")


def test_missing_scores_are_named_and_never_shown_as_zero(instructor):
    instructor.act("/tables", users=2, movies=2)
    assert scores(instructor.get()) == ["—"] * 3 and "no training rating" in instructor.get()
    instructor.rate(0, 0, "4")
    screen = instructor.get()
    assert scores(screen) == ["—"] * 3 and "no test cells" in screen
    assert scores(screen, "train") == ["0.0000"] * 3


def test_a_table_past_the_limit_is_refused(instructor):
    assert "the limit is 10,000" in instructor.refusal("/tables", users=6000, movies=10_001)
    assert "the limit is 200" in instructor.edit("title", name="x" * 201)[0]


def test_a_split_shows_its_seed_and_repeats(instructor):
    instructor.edit("split", percent="40", seed="7")
    first = instructor.csv()
    assert first.count("*") == 10 and "40% with seed 7" in instructor.get("test")
    instructor.edit("split", amount="one", seed="7")
    assert [line.count("*") for line in instructor.csv().splitlines()[1:]] == [1] * 6
    instructor.edit("clear_test")
    assert "*" not in instructor.csv() and "Hold out 20% as a test" in instructor.get()
    instructor.edit("split", percent="40", seed="7")
    assert instructor.csv() == first


def test_a_test_set_comes_from_a_second_file(instructor):
    file = "user,movie,rating\nA,Movie 2,3\nZoe,Movie 1,2\n"
    instructor.act(f"{instructor.path}/test-file", files={"file": ("test.csv", file)})
    lines = instructor.csv().splitlines()
    assert (lines[1], lines[-1]) == ("A,5,3*,4,,4", "Zoe,2*,,,,")
    instructor.edit("undo")
    assert scores(instructor.get()) == LECTURE


def test_only_the_options_that_apply_are_offered(instructor):
    assert "user_penalty" not in instructor.get("method")
    instructor.edit("preset", preset="surprise")
    assert "user_penalty" in instructor.get("method") and scores(instructor.get())[2] == "0.6473"
    assert "whole number" in instructor.edit("option", option="k", value="0")[0]


def test_a_reply_does_not_grow_with_the_table(instructor):
    sizes = []
    for side in (200, 2000):
        instructor.act("/tables", users=side, movies=side)
        screen = instructor.get(top=100, left=100)
        assert len(re.findall(r'id="cell-', screen)) == 14 * 11
        sizes.append(len(screen))
    assert sizes[1] < 1.1 * sizes[0]


def test_a_paste_clears_what_its_blanks_cover_and_nothing_past_a_short_row(instructor):
    assert instructor.edit("paste", user=1, movie=1, text="\t1\t\n\n \t\t\t2") == []
    assert instructor.csv().splitlines()[1:6] == ["A,5,,4,,4", "B,4,,1,,4", "C,4*,,,,3", "D,2,,,,2", "E,4,,5*,4,5"]


def test_the_last_split_follows_undo_a_duplicate_and_a_cleared_test_set(instructor):
    instructor.edit("split", percent="25", seed="0")
    instructor.edit("split", amount="one", seed="8")
    assert "one rating of each user with seed 8" in instructor.get("test")
    instructor.edit("undo")
    instructor.act(f"{instructor.path}/duplicate")
    assert "25% with seed 0" in instructor.get("test")
    instructor.edit("clear_test")
    assert "last draw" not in instructor.get("test")


def test_odd_names_and_fields_leave_a_table_that_exports_and_imports_again(instructor):
    assert "not a number" in instructor.edit("scale", low="\ud800", high="5", step="1")[0]
    instructor.edit("rename", axis="user", user=0, name="A\0da")
    instructor.edit("title", name="x" * 200)
    instructor.act(f"{instructor.path}/duplicate")
    stored = instructor.csv()
    for kind, name in (("file", "t.ratings.json"), ("table", "t.csv")):
        instructor.load(instructor.http.get(f"{instructor.path}/download/{kind}").content, name)
        assert instructor.csv() == stored and "\nAda," in stored


def test_a_textbook_example_opens_as_its_book_has_it(instructor):
    edited = instructor.path
    instructor.rate(0, 0, "1")
    instructor.act("/examples/lecture")
    fresh = instructor.path
    assert fresh != edited and scores(instructor.get())[2] == "0.6839"
    instructor.act("/examples/lecture")
    assert instructor.path == fresh


def test_a_table_may_have_any_number_of_blank_cells_but_not_export_them_all(instructor):
    instructor.act("/tables", users=6000, movies=6000)
    instructor.rate(5999, 5999, "4")
    for path in ("download/table", "download/predictions?all"):
        reply = instructor.http.get(f"{instructor.path}/{path}")
        assert "needs all 36,000,000 cells, and the limit is 25,000,000" in reply.text
        assert path not in instructor.get("export")
    assert instructor.get("download/predictions").splitlines()[1].endswith(",4,train,4,4,4")


@pytest.mark.parametrize("option", ["k", "min_shared", "shrinkage", "damping"])
def test_the_sweep_takes_the_largest_option(instructor, option):
    assert instructor.edit("option", option=option, value="1.7e308") == []
    assert "<svg" in instructor.get("plots/sweep")
