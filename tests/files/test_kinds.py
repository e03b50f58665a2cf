"""One small table, as many programs and people write it."""

import pytest

from tests.files.helpers import grid_of, reading_of, table_of

USERS, MOVIES = ("Ada", "Bela", "Chidi", "Dara"), ("Up", "1917", "Mean Girls")
GRID = ["5 4 -", "3 - 2", "- 1 4", "2 5 3"]
CLEAN = "user,Up,1917,Mean Girls\nAda,5,4,\nBela,3,,2\nChidi,,1,4\nDara,2,5,3\n"
LINES = [
    (user, movie, value)
    for user, row in zip(USERS, GRID, strict=True)
    for movie, value in zip(MOVIES, row.split(), strict=True)
    if value != "-"
]


def grid(header: str, row: str, blank: str = "") -> str:
    """Fill in a row for each user: {n} is its number, {u} its name and {0}, {1} and {2} its ratings."""
    rows = [
        row.format(*(blank if value == "-" else value for value in values.split()), n=number, u=user)
        for number, (user, values) in enumerate(zip(USERS, GRID, strict=True), 1)
    ]
    return "\n".join([header, *rows]).lstrip("\n") + "\n"


def lines(header: str, line: str) -> str:
    """Fill in a line for each rating: {i} and {j} are the user's and the movie's numbers."""
    rows = [
        line.format(n=number, u=user, m=movie, r=value, i=USERS.index(user) + 1, j=MOVIES.index(movie) + 1)
        for number, (user, movie, value) in enumerate(LINES)
    ]
    return "\n".join([header, *rows]).lstrip("\n") + "\n"


NAMED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces around commas": CLEAN.replace(",", " , "),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "empty rows": "\n,,,\n" + CLEAN.replace("\n", "\n\n"),
    "empty columns": "".join(f",,{line},,\n" for line in CLEAN.splitlines()),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "a line that names the separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "a title": "Week 3\nExported,2026-09-14\n\n" + CLEAN,
    "a title with a number": "Week,3,,\n" + CLEAN,
    "comments": "# Ratings, by user, by movie, from 1, to 5\n" + CLEAN + "# The end\n",
    "a note below": CLEAN + "\nSource: our class\n",
    "headings twice": CLEAN.replace("Chidi", "user,Up,1917,Mean Girls\nChidi"),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "Canvas": CLEAN.replace("\nAda", "\nPoints Possible,5,5,5\nAda"),
    "a database console": grid("user | Up | 1917 | Mean Girls\n---+---+---+---", "{u} | {0} | {1} | {2}")
    + "(4 rows)\n",
    "a question around each title": grid(
        "Name,Did you like Up?,Did you like 1917?,Did you like Mean Girls?", "{u},{0},{1},{2}"
    ),
    "a row of units": CLEAN.replace("\nAda", "\n,-,-,-\nAda"),
    "a pivot table": CLEAN.replace("user,Up,1917,Mean Girls", "movie,Up,1917,Mean Girls\nuser,,,"),
    "a quiz form": grid("Timestamp,Score,Name,Up,1917,Mean Girls", "1/2/2026,0 / 0,{u},{0},{1},{2}"),
    "capitals": CLEAN.replace("user", "USER"),
    "an unknown corner": CLEAN.replace("user", "Qui"),
    "margins": "user,Up,1917,Mean Girls,Total,Avg. rating\nAda,5,4,,9,4.5\nBela,3,,2,5,2.5\n"
    "Chidi,,1,4,5,2.5\nDara,2,5,3,10,3.3\nCount,3,3,3\nMax,5,5,4\nMean,3.33,3.33,3\n",
    "margins in French": "Nom;Up;1917;Mean Girls;Moyenne\nAda;5;4;;4,5\nBela;3;;2;2,5\nChidi;;1;4;2,5\n"
    "Dara;2;5;3;3,33\nMoyenne;3,33;3,33;3;\n",
    "movies down the side": "Title,Ada,Bela,Chidi,Dara\nUp,5,3,,2\n1917,4,,1,5\nMean Girls,,2,4,3\n",
    "Markdown": grid("| user | Up | 1917 | Mean Girls |\n| --- | --- | --- | --- |", "| {u} | {0} | {1} | {2} |"),
    "Google Forms": grid(
        "Timestamp,Email Address,What is your name?,How was it? [Up],How was it? [1917],"
        "How was it? [Mean Girls],How old are you?,Anything to add?",
        '2026/09/14 10:0{n}:00 AM EST,s{n}@example.edu,{u},{0},{1},{2},2{n},"Fun, thanks"',
        "I have not watched this one",
    ),
    "Microsoft Forms": grid(
        "ID,Start time,Completion time,Email,Name,Last modified time,Up,1917,Mean Girls",
        "{n},9/14/26 10:02:0{n},9/14/26 10:03:0{n},anonymous,{u},,{0},{1},{2}",
    ),
    "Qualtrics": grid(
        "StartDate,Status,Progress,Duration (in seconds),Finished,ResponseId,RecipientLastName,"
        "Q1,Q2_1,Q2_2,Q2_3\n"
        "Start Date,Response Type,Progress,Duration (in seconds),Finished,Response ID,Recipient Last Name,"
        "Your name,Rate each movie - Up,Rate each movie - 1917,Rate each movie - Mean Girls\n"
        + ",".join(f'"{{""ImportId"":""q{number}""}}"' for number in range(11)),
        "2026-09-14 10:02:0{n},0,100,4{n},1,R_x{n},,{u},{0},{1},{2}",
    ),
    "SurveyMonkey": grid(
        "Respondent ID,Collector ID,Start Date,First Name,Please rate these,,\n,,,,Up,1917,Mean Girls",
        "1140000{n},4270,09/14/2026 10:02:00 AM,{u},{0},{1},{2}",
    ),
    "a pandas frame": grid(",name,Up,1917,Mean Girls", "{n},{u},{0},{1},{2}", "NaN"),
    "R write.csv": grid('"","Up","1917","Mean Girls"', '"{u}",{0},{1},{2}', "NA"),
    "R write.table": grid('"Up" "1917" "Mean Girls"', '"{u}" {0} {1} {2}', "NA"),
    "labeled answers": CLEAN.replace(",5", ",5 - Loved it").replace(",2", ",2 stars").replace(",3", ",★★★"),
    "columns lined up by spaces": grid("user    Up  1917  Mean Girls", "{u:6}  {0:>2}  {1:>4}  {2:>10}"),
    "a pivot as pandas prints it": grid("movie    Up  1917  Mean Girls\nuser", "{u:6}  {0:>3}  {1:>4}  {2:>10}", "NaN"),
    "a Google Forms quiz": grid("Name,Up,Up [Score],1917,1917 [Score],Mean Girls", "{u},{0},-- / 0,{1},-- / 0,{2}"),
    "a row of years": CLEAN.replace("\nAda", "\nYear,2009,2019,2004\nAda"),
    "a row of genres": CLEAN.replace("\nAda", "\nGenre,Comedy,War,Comedy\nAda"),
    "counts after the averages": CLEAN + "Average (1-5),3.33,3.33,3\nVotes,3,3,3\nSD,1.53,2.08,1\n\nRMSE,1.16\n",
    "an average that comes first": "Nom;Moyenne;Up;1917;Mean Girls\nAda;4,5;5;4;\nBela;2,5;3;;2\nChidi;2,5;;1;4\n"
    "Dara;3,33;2;5;3\n",
    "a corner that names both sides": "Movies / Students,Ada,Bela,Chidi,Dara\nUp,5,3,,2\n1917,4,,1,5\n"
    "Mean Girls,,2,4,3\n",
    "a label beside the names": grid(",,Up,1917,Mean Girls", ",{u},{0},{1},{2}").replace(",Ada", "Users,Ada"),
    "Moodle": grid(
        "Institution,Department,Full name,Year of study,Q1->Up,Q1->1917,Q1->Mean Girls", ",,{u},{n},{0},{1},{2}"
    ),
    "a class and an attempt": grid("Name,Class,Attempt,Up,1917,Mean Girls", "{u},2,1,{0},{1},{2}"),
    "a list in French": lines("Utilisateur;Film;Note", "{u};{m};{r}"),
    "a list from an anonymous form": lines("ID,Email,Name,Movie,Rating", "{n},anonymous,{u},{m},{r}"),
    "a list": lines("user,movie,rating", "{u},{m},{r}"),
    "a list in another order": lines("SCORE;FILM;DATE;STUDENT", "{r};{m};14.09.2026;{u}"),
    "a list in German": lines("Nutzer;Kinofilm;Wertung", "{u};{m};{r},0"),
    "a list with no headings": lines("", "{u},{m},{r}"),
    "a list under a title": lines("Our ratings\n\nuser,movie,rating", "{u},{m},{r}"),
    "a list under a report": lines("Topic,Room,Started\nWeek 3,B12,late\nNo,User,Movie,Answer", "{n},{u},{m},{r}"),
    "a column of a few words": grid("Name,Dorm,Up,1917,Mean Girls,Diet", "{u},North,{0},{1},{2},Vegan").replace(
        "Ada,North", "Ada,South"
    ),
    "SurveyMonkey with few other columns": grid("Qui,Please rate these,,\n,Up,1917,Mean Girls", "{u},{0},{1},{2}"),
    "a list with a total": lines("user,movie,rating", "{u},{m},{r}") + "Average,,3.2\n",
    "a pandas list": lines(",userId,name,movieId,title,rating,genres", "{n},{i},{u},{j},{m},{r}.0,Drama"),
    "a list with remarks": lines("ID,Name,Movie,Year,Stars,Review", "{n},{u},{m},2009,{r},So good"),
}
UNNAMED = {
    "bare numbers": grid("", "{0},{1},{2}"),
    "NumPy savetxt": grid("", "{0} {1} {2}", "nan"),
    "names but no headings": grid("", "{u},{0},{1},{2}"),
    "a pandas pivot": grid("userId,10,20,30", "{n},{0},{1},{2}"),
    "a pivot in another language": grid("Katsoja,10,20,30", "{n},{0},{1},{2}"),
    "a bare pandas frame": grid(",0,1,2", "{n},{0},{1},{2}"),
    "an anonymous form": grid("Up,1917,Mean Girls", "{0},{1},{2}"),
    "a form with a row of units": grid("Timestamp,Up,1917,Mean Girls\n,-,-,-", "1/2/2026,{0},{1},{2}"),
    "ids": lines("userId,movieId,rating,timestamp", "{i},{j},{r},96498270{n}"),
    "ids with no headings": lines("", "{i},{j},{r}"),
    "MovieLens 100K": lines("", "{i}\t{j}\t{r}\t88125094{n}"),
    "ids between spaces": lines("", "10{i}  20{j}  {r}"),
}


@pytest.mark.parametrize("kind", NAMED)
def test_every_way_of_writing_a_table_reads_the_same(kind):
    table = table_of(NAMED[kind])
    assert (table.users, table.movies, grid_of(table)) == (USERS, MOVIES, GRID)


@pytest.mark.parametrize("kind", UNNAMED)
def test_files_without_names_give_the_same_ratings(kind):
    assert grid_of(table_of(UNNAMED[kind])) == GRID


@pytest.mark.parametrize("title", ["Friends", "Show", "People", "Game"])
@pytest.mark.parametrize("corner", ["Name", ""])
@pytest.mark.parametrize("replaced", ["Up", "1917", "Mean Girls"])
def test_a_title_that_sounds_like_a_column_of_names_is_a_movie(title, corner, replaced):
    table = table_of(CLEAN.replace("user", corner).replace(replaced, title))
    assert (table.users, grid_of(table)) == (USERS, GRID)
    assert grid_of(table_of(f"{corner},Her,{title}\nAda,,5\nBela,2,4\n")) == ["- 5", "2 4"]


def test_an_anonymous_forms_first_title_may_sound_like_names_too():
    table = table_of(grid("Timestamp,Friends,Lost,Dark", "1/2/2026,{0},{1},{2}").replace("2026,3", "2026,5"))
    assert (table.movies, grid_of(table)[1]) == (("Friends", "Lost", "Dark"), "5 - 2")


def test_students_numbered_after_their_names_are_not_a_movie():
    assert grid_of(table_of(grid("Name,Student,Up,1917,Mean Girls", "{u},{n},{0},{1},{2}"))) == GRID


def test_a_first_user_called_major_and_one_who_rates_like_the_average_are_kept():
    text = "user,Up,Heat,Coco\nMajor,4.2,3.1,2\nBela,2.2,1.1,4\nChidi,3.2,2.1,3\nDara,5,1,1.7\n"
    assert table_of(text).users == ("Major", "Bela", "Chidi", "Dara")


def test_a_user_who_matches_only_the_few_rows_above_is_not_an_average():
    rows = "Ada,,,3\nBela,,,3\nCem,4,3.7,3\nGus,3,1,\nHal,5,3,1\nIda,,4,3\nDora,5,3,1\nEli,,2,5\n"
    assert "Cem" in table_of("user,Up,Heat,Jaws\n" + rows).users


def test_a_list_may_have_a_gap_after_each_users_lines():
    blocks = ["".join(f"{movie},{user},4\n" for movie in MOVIES) for user in USERS]
    assert grid_of(table_of("Movie,Reviewer,Rating\n" + "\n".join(blocks))) == ["4 4 4"] * 4


def test_a_pivots_headings_are_said_to_be_where_its_titles_are():
    assert reading_of(NAMED["a pivot table"]).layout.header == 1


def test_titles_that_end_in_a_number_in_brackets_are_headings():
    assert table_of("Qui,Up (2),Heat (5)\nAda,5,4\nBela,3,1\n").movies == ("Up (2)", "Heat (5)")


def test_a_column_that_says_train_or_test_marks_the_test_set():
    table = table_of("user,movie,rating,Split\nAda,Up,5,train\nAda,Heat,4,TEST\nBela,Up,3,train\nBela,Heat,,\n")
    assert grid_of(table) == ["5 4*", "3 -"]


def test_a_form_with_one_question_loses_the_question_too():
    assert table_of("Timestamp,Name,Rate these [Alien]\n1/4/2026,Ada,4\n1/4/2026,Bela,2\n").movies == ("Alien",)


def test_one_persons_diary_is_one_user():
    table = table_of(
        "Date,Name,Year,Letterboxd URI,Rating\n2026-01-03,Up,2009,https://example.org/a,4.5\n"
        "2026-01-09,1917,2019,https://example.org/b,3\n"
    )
    assert (table.users, table.movies, grid_of(table)) == (("class",), ("Up", "1917"), ["4.5 3"])


def test_a_name_typed_in_two_ways_is_one_user_and_the_reader_says_so():
    reading = reading_of("user,movie,rating\nAda,Up,5\nada,Heat,4\nBela,Up,3\n")
    assert grid_of(reading.table) == ["5 4", "3 -"]
    assert any("“Ada” and “ada”" in note for note in reading.notes)


def test_two_ids_with_one_name_are_two_users():
    table = table_of("student id,name,movie,rating\n1,Bela,Up,5\n2,Bela,Up,3\n")
    assert (table.users, grid_of(table)) == (("Bela", "Bela"), ["5", "3"])


def test_max_is_a_person_even_when_he_likes_everything_best():
    assert "Max" in table_of("user,Up,Heat,Coco\nAda,4,3,2\nMax,5,5,5\nBela,5,1,5\nChidi,2,5,3\n").users


def test_a_numeric_title_does_not_turn_a_lists_first_line_into_headings():
    assert grid_of(table_of("Ada,Up,4\nAda,9,3\nBela,9,5\n")) == ["4 3", "- 5"]


def test_people_and_movies_that_sound_like_something_else_are_kept():
    table = table_of("user,Total Recall,300,9,Her\nMax,5,4,3,1\nNan,3,,2,1\nMin,1,2,3,1\nNobody,,,,\n")
    assert (table.users, table.movies) == (
        ("Max", "Nan", "Min", "Nobody"),
        ("Total Recall", "300", "9", "Her"),
    )


@pytest.mark.parametrize(
    ("values", "scale"), [("1,5", (1, 5)), ("0.5,4", (0.5, 5)), ("6,7", (1, 7)), ("7,10", (1, 10))]
)
def test_the_scale_is_the_first_usual_one_that_fits(values, scale):
    found = table_of(f"user,Up,Heat\nAda,{values}\nBela,2,3\n").scale
    assert (found.low, found.high) == scale


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["Иван", "李雷", "Nguyễn", "Δήμητρα", "محمد", "O’Brien", "Björk"])
def test_one_name_in_another_alphabet_is_read_as_it_was_written(name, encoding):
    table = table_of(f"Alien,Ana,Bob\nAna,1,5\n{name},5,\n".encode(encoding))
    assert table.users == ("Ana", name)
