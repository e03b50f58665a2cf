"""Where the reader cannot know, it asks, and never drops or misreads a rating."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.files.helpers import grid_of, question_of, reading_of, table_of, xlsx
from webapp.files.reader import Choices
from webapp.model.errors import InputError
from webapp.model.scale import Scale

ROWS = [
    ["user", "Up", "Heat", "Coco"],
    ["Ada", "5", "4", ""],
    ["Bela", "3", "", ""],
    ["Chidi", "2", "1", "4"],
]
GRID = ["5 4 -", "3 - -", "2 1 4"]
CLEAN = "".join(",".join(row) + "\n" for row in ROWS)


@pytest.mark.parametrize("typo", ["4x", "abc", "four", "44", "3-4", "4**", "inf", "1e9", "#DIV/0!", "3/5/2026"])
@pytest.mark.parametrize("column", [2, 3, 4])
@pytest.mark.parametrize("row", [2, 3, 4])
def test_a_typo_anywhere_is_reported_with_its_row_and_column(typo, row, column):
    rows = [list(cells) for cells in ROWS]
    rows[row - 1][column - 1] = typo
    cause = question_of("\n".join(map(",".join, rows))).cause
    assert f"Row {row}, column {column} (“{ROWS[0][column - 1]}”) holds “{typo}”" in cause


@pytest.mark.parametrize(
    ("text", "cause", "flag", "grid"),
    [
        (
            CLEAN.replace("Bela,3,,", "Bela,3,99,"),
            "Row 3, column 3",
            "--blank 99",
            ["5 4 -", "3 - -", "2 1 4"],
        ),
        (
            CLEAN.replace("Bela,3,,", "Bela,3,-1,"),
            "Row 3, column 3",
            "--blank -1",
            ["5 4 -", "3 - -", "2 1 4"],
        ),
        (CLEAN.replace(",\n", ",pas vu\n"), "first of 2", '--blank "pas vu"', ["5 4 -", "3 - -", "2 1 4"]),
        ("user,Up,Heat\nAda,85,40\nBela,70,95\n", "no usual scale", "--scale 0:100", ["85 40", "70 95"]),
        (
            "user,Up,Heat\nAda,3,5,4\nBela,2,1\n",
            "Row 2 has a value in column 4",
            '--ignore "column 4"',
            ["3 5", "2 1"],
        ),
        (
            "user,Up,Heat,Mean\nAda,5,4,1\nBela,1,2,5\n",
            "labeled like a margin",
            "--column Mean=rating",
            ["5 4 1", "1 2 5"],
        ),
        ("user,movie,rating\nAda,Up,5\n,Heat,4\n", "Row 3 has a rating", "--ignore-row 3", ["5"]),
        (
            "user,movie,rating,score\nAda,Up,5,1\nBela,Up,4,2\n",
            "More than one",
            "--column score=rating",
            ["1", "2"],
        ),
        ("user,Ada,Bela\nUp (2009),5,4\nHeat (1995),3,\n", "disagree", "--transpose", ["5 3", "4 -"]),
        (
            "user,movie,rating\nAda,Up,3,5\nBela,Up,4\n",
            "Row 2 has a value",
            '--ignore "column 4"',
            ["3", "4"],
        ),
        ("user,movie,rating\nAda,Up,5\n,Heat,4\nBela,Up,3\n,Heat,1\n", "is empty", "--fill-down", ["5 4", "3 1"]),
        (
            "email,name,movie,rating\na@b.c,Ada,Up,5\nnone,Bela,Up,3\nnone,Chidi,Up,1\n",
            "“none” goes with both “Bela” and “Chidi”",
            "--ignore email",
            ["5", "3", "1"],
        ),
        (
            "user,title,year,rating\nAda,Dune,1984,2\nAda,Dune,2021,5\nBela,Up,2009,3\n",
            "“Dune” goes with both “1984” and “2021”",
            "--column title=movie --column year=movie",
            ["2 5 -", "- - 3"],
        ),
        (CLEAN + "Average,3.33,2.5,4\nDara,1,1,5\n", "after a margin", "--keep-row 6", [*GRID, "1 1 5"]),
        (CLEAN + "Spread,1.53,2.12,0.1\n", "has decimals", "--ignore-row 5", GRID),
        (CLEAN + "Guessed\n" + CLEAN, "a second table", "--ignore-row 5-9", GRID),
        (CLEAN.replace("Heat", "Feedback"), "does not look like a title", "--column Feedback=rating", GRID),
        (CLEAN.replace("Bela,3,,", "Bela,3,Would never watch again,"), "Row 3", "--ignore-row 3", GRID[::2]),
        ("Name,Spam,Please rate - Up,Please rate - Us\nAda,1,5,4\n", "unlike the others", "--ignore Spam", ["5 4"]),
        (
            "Timestamp,Favorite,Up,Heat\n1/4/2026,Big (1988),5,4\n1/5/2026,Her (2013),3,\n",
            "disagree",
            "--no-transpose",
            ["5 4", "3 -"],
        ),
        (CLEAN.replace("5", "5점").replace("4", "4/5"), "“5점” and “4/5”", "--value 5점=5 --value 4/5=4", GRID),
        ("user,movie,rating\n,Up,5\n,Heat,4\n,Up,3\n,Heat,1\n", "2 of 4 ratings", "--keep-last", ["3 1"]),
        (CLEAN + "\nLater\nuser,Jaws,Big\nDara,1,2\n", "a second table", "--ignore-row 6-8", GRID),
        (
            "Name,Up,Done\n" + "".join(f"P{n},{n % 5 + 1},2\n" for n in range(7)),
            "same number",
            "--ignore Done",
            [*"1234512"],
        ),
        (",Tom,Sara\nUp,5,4\nHeat,3,1\nBig,2,\n", "down the side", "--transpose", ["5 3 2", "4 1 -"]),
        ("Elokuva,Aino,Eero,Onni\nBig,5,4,1\nHeat,3,1,2\n", "down the side", "--transpose", ["5 3", "4 1", "1 2"]),
        (
            "Big,Tom,5\nBig,Sara,4\nHeat,Tom,3\n",
            "More than one",
            '--column "column 2=name" --column "column 1=movie" --column "column 3=rating"',
            ["5 3", "4 -"],
        ),
        (
            "Name,Rated by,Stars\nBig,Tom,5\nBig,Sara,4\nHeat,Tom,3\n",
            "More than one",
            '--column "Rated by=name" --column Name=movie --column Stars=rating',
            ["5 3", "4 -"],
        ),
        ("user,Up,Big\nAda,5,muy mala\nBela,3,muy buena\n", "“muy mala”", "--ignore Big", ["5", "3"]),
        ("user,Up,Her,Big\nAda,5,1,80\nBela,3,2,40\n", "Its numbers are too large", "--ignore Big", ["5 1", "3 2"]),
        ("user,Up,Big\nAda,5,0\nBela,3,1\n", "It holds only 0 and 1", "--ignore Big", ["5", "3"]),
        ("user,Up,Big,Up\nAda,5,1,2\nBela,3,2,4\n", "repeats a heading", '--ignore "column 4"', ["5 1", "3 2"]),
        (
            "user,Up,Date\nAda,5,1\nBela,3,2\n",
            "does not look like a title",
            "--column Date=rating",
            ["5 1", "3 2"],
        ),
        ("user,movie,rating\nAda,Up,5\n〃,Heat,4\nBela,Up,3\n", "Row 3", "--fill-down", ["5 4", "3 -"]),
        (
            "user,movie,rating,is_test\nAda,Up,5,False\nAda,Heat,4,True\nBela,Up,3,False\n",
            "test set",
            "--column is_test=set",
            ["5 4*", "3 -"],
        ),
        (CLEAN + "\nDara,,,good\n", "Row 6", "--value good=4", [*GRID, "- - 4"]),
        ("user,movie,rating\nAda,Up,5\nBela,Up,3\nAverage,Up,4\n", "may sum up", "--ignore-row 4", ["5", "3"]),
        ("Film,Betyg\nUp,5\nBig,4\nUp,3\nBig,2\nUp,1\n", "lacks its users", "--shape grid", ["5 4 3 2 1"]),
        (
            "1\n5\n5,4,3,1\n3,,2,2\n2,1,4,5\n",
            "shorter than the rows below",
            "--ignore-row 1-2",
            ["5 4 3 1", "3 - 2 2", "2 1 4 5"],
        ),
        ("Katsoja,Up,Heat,Coco\n1,5,4,\n2,3,,\n3,2,1,4\n", "counts up", "--ignore Katsoja", GRID),
        (
            "5,70,aino\n4,70,eero\n3,81,aino\n1,81,onni\n",
            "More than one",
            '--column "column 3=name" --column "column 2=movie" --column "column 1=rating"',
            ["5 3", "4 -", "- 1"],
        ),
        (
            "Name,Up,Her,Big\n" + "".join(f"P{n},{n % 5 + 1},5,5\n" for n in range(7)),
            "same number",
            "--column Her=rating --column Big=rating",
            [f"{value} 5 5" for value in "1234512"],
        ),
        ("Ryhmä,Name,Up,Big\n1,Ada,5,4\n1,Bela,3,1\n", "unlike the others", "--ignore Ryhmä", ["5 4", "3 1"]),
        (
            "Name,Up,Big,Did you enjoy this?\nAda,5,4,3\n",
            "unlike the others",
            '--ignore "Did you enjoy this?"',
            ["5 4"],
        ),
        (
            "user,Up,Big\nAda,***,**\nBela,*,***\n",
            "“***”",
            '--value "***=3" --value "**=2" --value "*=1"',
            ["3 2", "1 3"],
        ),
        (CLEAN + "\nAwful,1\nGreat,5\n", "a second table", "--ignore-row 6-7", GRID),
        ("Qui,1,2,3\nAda,5,4,3\n", "could number the movies", "--header 1", ["5 4 3"]),
        ("Name,Q [Up],Q [Heat],Siblings\nAda,5,4,3\n", "unlike the others", "--ignore Siblings", ["5 4"]),
        ("1,1,5\n2,1,3\n1,2,4\n2,2,1\n", "small grid", "--shape list", ["5 4", "3 1"]),
        ("Ada,Up,fiev\nAda,Heat,4\nBela,Up,3\n", "Row 1, column 3", "--blank fiev", ["- 4", "3 -"]),
        (
            "user,Up,Heat,Coco,Hours of sleep\nA,5,4,3,7\nB,3,2,1,8\nC,1,2,5,6\nD,4,4,2,7\n",
            "Row 2, column 5",
            '--ignore "Hours of sleep"',
            ["5 4 3", "3 2 1", "1 2 5", "4 4 2"],
        ),
    ],
)
def test_a_question_names_its_cause_and_has_an_answer_that_settles_it(text, cause, flag, grid):
    question = question_of(text)
    assert cause in question.cause
    answer = {answer.flag: answer for answer in question.answers}[flag]
    assert grid_of(table_of(text, answer.choices)) == grid


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Movie,1 star,2 stars,3 stars\nUp,1,4,2\nHeat,3,1,5\n", "count the votes"),
        ("Name,Up - 1,Up - 2,Big - 1,Big - 2\nAda,1,,,2\nBela,,2,,2\n", "Each answer has a column"),
        ("Name,Movie 1,Rating 1,Movie 2,Rating 2\nAda,Up,4,Big,2\nBela,Her,3,Up,5\n", "names its own movies"),
    ],
)
def test_a_layout_that_only_looks_like_a_grid_is_named(text, cause):
    assert cause in question_of(text).cause


def test_movies_that_a_person_leaves_out_do_not_change_the_layout():
    text = "Name,Movie 1,Movie 2,Movie 3\nAda,4x,2?,5\nBela,3,1,2\n"
    assert grid_of(table_of(text, Choices(columns={2: "ignore", 3: "ignore"}))) == ["5", "2"]


def test_a_user_with_no_ratings_is_mentioned_since_the_row_may_be_a_divider():
    assert "no ratings: “Table B”" in reading_of(CLEAN.replace("Chidi", "Table B,,,\nChidi")).caveats[0]


def test_a_column_that_lies_wholly_beyond_the_scale_is_first_offered_to_be_left_out():
    text = "Name,Taso,Up,Her,Big\nAda,9,5,4,1\nBela,10,3,1,2\n"
    assert question_of(text).answers[0].flag == "--ignore Taso"


def test_a_column_with_one_value_throughout_makes_no_list():
    rows = [f"1/4/2026,anonymous,1/5/2026,P{n},{n % 5 + 1},{n % 3 + 1}" for n in range(12)]
    assert table_of("\n".join(["Start date,Channel,End date,Name,Up,Big", *rows])).movies == ("Up", "Big")


def test_a_column_whose_heading_and_values_are_both_unlike_a_movies_needs_no_question():
    text = "Name,Q [Up],Q [Big],Dorm,Seat,Agreed\nAda,5,4,North,31,1\nBela,3,1,South,12,0\n"
    assert grid_of(table_of(text)) == ["5 4", "3 1"]


def test_likes_are_first_offered_their_own_scale_and_not_the_loss_of_every_zero():
    assert question_of("user,movie,rating\nAda,Up,1\nAda,Big,0\nBela,Up,0\n").answers[0].flag == "--scale 0:1"


def test_a_column_that_would_merge_users_does_not_win_by_holding_text():
    cities = ["Oslo", "Lima", "Pune", "Kiel", "Oslo"]
    lines = [f"{user},{movie},{user + 1},{city}" for user, city in enumerate(cities) for movie in ("Up", "Her")]
    lines[1] = "0,Her,4,Oslo"
    text = "\n".join(["From,movie,rating,City", *lines])
    assert len(table_of(text, question_of(text).answers[0].choices).users) == 5


def test_ninety_nine_is_likelier_a_rating_among_percentages():
    assert question_of("user,Up,Heat\nAda,99,40\nBela,70,95\n").answers[0].flag == "--scale 0:100"


def test_zero_is_likelier_a_rating_where_blanks_are_written_another_way():
    assert question_of("user,Up,Heat\nAda,5,0\nBela,3,4\n").answers[0].flag == "--blank 0"
    assert question_of("user,Up,Heat\nAda,5,0\nBela,NA,4\n").answers[0].flag == "--scale 0:5"


def test_a_survey_in_words_is_a_grid_whatever_else_repeats_in_it():
    answers = ["Superb,Dull", "Dull,Dull", "Dull,Superb", "Superb,Superb"]
    rows = [f"90{n},770{n % 2},{answer},{['18-24', '25-34'][n // 2]}" for n, answer in enumerate(answers)]
    text = "\n".join(["Respondent ID,Collector ID,Up,Heat,Age bracket", *rows])
    assert question_of(text).word == "Superb"
    assert grid_of(table_of(text, Choices(values={"Superb": 5, "Dull": 2}))) == ["5 2", "2 2", "2 5", "5 5"]


def test_groups_that_rate_together_keep_their_names():
    assert table_of("Group,Up,Big\nOwls,5,4\nFoxes,3,1\n").users == ("Owls", "Foxes")


def test_a_person_who_answered_twice_is_mentioned():
    assert "“Ada” is in rows 2 and 5" in reading_of(CLEAN + "ada,1,1,1\n").caveats[0]


def test_an_empty_column_is_no_movie():
    reading = reading_of(CLEAN.replace("Coco", "Coco,Jaws"))
    assert (grid_of(reading.table), "column 5 (“Jaws”): it is empty" in " ".join(reading.notes)) == (GRID, True)


def test_two_sheets_of_ratings_are_a_question():
    data = xlsx(Spring=[["user", "Up", "Heat"], ["Ada", 5, 4]], Fall=[["user", "Up", "Heat"], ["Bela", 1, 2]])
    spring, fall = question_of(data).answers
    assert (spring.flag, table_of(data, fall.choices).users) == ("--sheet Spring", ("Bela",))


def test_a_preview_has_its_layout_and_sample_even_with_a_question():
    reading = reading_of("Week 3\n" + CLEAN.replace("5", "x5"))
    assert [column.role for column in reading.layout.columns] == ["name", "rating", "rating", "rating"]
    assert (reading.layout.header, list(reading.layout.rows_left_out)) == (2, [1])
    assert (reading.question.row, reading.sheet.row(2)) == (3, ["Ada", "x5", "4", ""])


@pytest.mark.parametrize(
    ("choices", "grid"),
    [
        (Choices(transpose=True), ["5 3 2", "4 - 1", "- - 4"]),
        (Choices(columns={3: "ignore"}), ["5 -", "3 -", "2 4"]),
        (Choices(rows={3: False}), ["5 4 -", "2 1 4"]),
        (Choices(header=2), ["3 -", "2 1"]),
        (Choices(blanks=("4",)), ["5 - -", "3 - -", "2 1 -"]),
    ],
)
def test_each_guess_can_be_changed(choices, grid):
    text = "user,Up,Heat\nAda,5,4\nBela,3,\nChidi,2,1\n" if choices.header else CLEAN
    assert grid_of(table_of(text, choices)) == grid


def test_what_a_rule_left_out_can_be_kept():
    text = "user,Up,Age\nAda,5,4\nTotal,3,1\n"
    assert grid_of(table_of(text)) == ["5"]
    assert grid_of(table_of(text, Choices(columns={3: "rating"}, rows={3: True}))) == ["5 4", "3 1"]


def test_a_rating_outside_the_chosen_scale_is_reported():
    assert "Row 2, column 2" in question_of(CLEAN, Choices(scale=Scale(1, 4))).cause


CELLS = st.sampled_from(
    [
        "",
        "",
        "1",
        "2",
        "3*",
        "4.5",
        "0",
        "99",
        "Ada",
        "Up",
        "user",
        "movie",
        "rating",
        "ID",
        "Mean",
        "NA",
        "1/2/2026",
        "# x",
    ]
)
CHOICES = st.builds(
    Choices,
    shape=st.sampled_from([None, None, "grid", "list"]),
    transpose=st.sampled_from([None, True]),
    header=st.none() | st.integers(-1, 7),
    columns=st.dictionaries(st.integers(1, 6), st.sampled_from(["name", "movie", "rating", "ignore"]), max_size=2),
    rows=st.dictionaries(st.integers(0, 7), st.booleans(), max_size=2),
)


@settings(derandomize=True, deadline=None, max_examples=600)
@example([["Ada", "4", "3"]], Choices(shape="list", columns={2: "name", 3: "rating"}))
@example([["Up", "4", "3"], ["It", "1", "2"]], Choices(columns={1: "movie", 2: "rating", 3: "rating"}))
@example([[*"abcd"]], Choices(header=1, columns={1: "name", 2: "movie", 3: "rating", 4: "rating"}))
@example([["", "0", "Age"]], Choices(header=1, columns={2: "rating", 3: "name"}))
@given(st.lists(st.lists(CELLS, max_size=5), max_size=6), st.just(Choices()) | CHOICES)
def test_any_file_and_any_choices_give_a_table_or_a_question(rows, choices):
    try:
        reading = reading_of("\n".join(map(",".join, rows)), choices)
    except InputError as error:
        assert not any(map(any, rows)), error
    else:
        assert (reading.table is None) != (reading.question is None)
        assert (
            all(answer.choices != choices for answer in reading.question.answers) if reading.question else reading.notes
        )


def test_stars_on_a_wide_scale_do_not_make_a_column_pass_for_another_question():
    grid = "user,Up,Heat,Coco\nAda,-20*,61*,25*\nBo,-74,-6,3\nCy,83,92,-70\nDi,-95,56,-40\nEd,31,-26,59\n"
    (answer,) = question_of(grid).answers
    assert answer.flag == "--scale -95:92"
    assert table_of(grid, answer.choices).movies == ("Up", "Heat", "Coco")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name Up Heat Jaws\nAda 5 4 2\nBela 3 1\n", "Rows 1 and 3 have different numbers of values"),
        ("Name Up Mean Girls\nAda 5 4\nBela 3 1\n", "Rows 1 and 2 have different numbers of values"),
        ("Name,Up,I, Robot,Jaws\nAda,5,4,2\nBela,3,4,1\n", "a comma may have split a title"),
    ],
)
def test_rows_that_do_not_line_up_with_their_headings_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        reading_of(text)


def test_a_formula_that_was_never_calculated_is_not_taken_for_a_blank():
    rows = [["user", "Up", "Heat", "Average"], ["Ada", 5, 4, "=AVERAGE(B2:C2)"], ["Bela", 3, 1, "=AVERAGE(B3:C3)"]]
    assert grid_of(table_of(xlsx(Ratings=rows))) == ["5 4", "3 1"]
    rows[2][1] = "=1+2"
    assert "Row 3, column 2 (“Up”) holds “=1+2”" in question_of(xlsx(Ratings=rows)).cause
