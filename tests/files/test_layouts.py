"""A known table, written in random layouts with extra columns, gives the same table or a question that leads to it."""

import csv
import io
import random

import pytest

from webapp.files.reader import NO_CHOICES, open_source, read

PEOPLE = "Ada Bela Chen Dora Emil Farid Grace Hugo Imani Jo Kai Lena Max Noor Omar Pia Quinn Ravi Sara Tom".split()  # noqa: SIM905
TITLES = ["Up", "Heat", "1917", "Mean Girls", "I, Robot", "Her", "Amélie", "Total Recall", "Coco", "300", "It", "Big"]
KNOWN = [("user", "movie", "rating"), ("Estudiante", "Película", "Nota"), ("학생", "영화", "평점")]
UNKNOWN = [("Katsoja", "Elokuva", "Arvosana"), ("a", "b", "c")]
# A heading, and a cell from the line's number, its user's and its movie's.
BESIDE_ANY = [
    ("When", lambda line, user, movie: f"2026-09-{line % 28 + 1:02} 10:{line % 60:02}"),
    ("Why", lambda line, user, movie: f"Remark number {line}, at some length" * (line % 3 > 0)),
    ("Dorm", lambda line, user, movie: ["North", "South"][user % 2]),
    ("Born", lambda line, user, movie: 2001 + user % 4),
    ("Age", lambda line, user, movie: 18 + user % 5),
]
BESIDE_A_LIST = [
    ("Minutes", lambda line, user, movie: 90 + 7 * movie),
    ("Kind", lambda line, user, movie: ["Drama", "Comedy"][movie % 2]),
    ("Sequels", lambda line, user, movie: movie % 3),
    ("Device", lambda line, user, movie: ["phone", "laptop", "TV"][line * line % 7 % 3]),
]


def known_table(rng):
    users, movies = rng.sample(PEOPLE, rng.randint(5, 20)), rng.sample(TITLES, rng.randint(4, 10))
    values, density = rng.choice([[1, 2, 3, 4, 5], [1, 2, 2.5, 3, 3.5, 4, 4.5, 5]]), rng.choice([0.6, 0.8, 1])
    return users, movies, {
        (user, movie): rng.choice(values)
        for row, user in enumerate(users)
        for column, movie in enumerate(movies)
        if rng.random() < density or row % len(movies) == column or column == 0
    }  # fmt: skip


def as_grid(rng, users, movies, ratings):
    blank, corner = rng.choice(["", "", "NA", "?", "Haven't seen it"]), rng.choice(KNOWN + UNKNOWN)
    if corner in KNOWN and rng.random() < 0.3:
        rows = [[movie, *(ratings.get((user, movie), blank) for user in users)] for movie in movies]
        return [[corner[1], *users], *rows]
    wording = rng.choice(["{}", "{}", "Rate these [{}]", "How would you rate {}?"])
    rows = [[rng.choice([corner[0], ""]), *map(wording.format, movies)]]
    rows += [[user, *(ratings.get((user, movie), blank) for movie in movies)] for user in users]
    for heading, cell in rng.sample(BESIDE_ANY, rng.randint(0, 3)):
        place = rng.choice([1, len(rows[0])])
        for line, row in enumerate(rows):
            row.insert(place, cell(line, line, 0) if line else heading)
    if rng.random() < 0.3:
        rows = [[line or "ID", *row] for line, row in enumerate(rows)]
    return rows


def as_list(rng, users, movies, ratings):
    lines = list(ratings)
    rng.choice([rng.shuffle, list.sort, lambda lines: lines.sort(key=lambda line: line[1])])(lines)
    headings = rng.choice([*KNOWN, *UNKNOWN, None])
    cells = [
        lambda line, user, movie: users[user],
        lambda line, user, movie: movies[movie],
        lambda line, user, movie: ratings[users[user], movies[movie]],
    ]
    columns = list(zip(headings or "abc", cells, strict=True))
    extras = rng.sample(BESIDE_ANY + BESIDE_A_LIST, rng.randint(0, 3))
    if rng.random() < 0.4:
        extras += [("Katsojan nro", lambda line, user, movie: user + 1), ("Nro", lambda line, user, movie: movie + 1)]
    if headings:  # With none, the user comes before the movie.
        rng.shuffle(columns)
    for extra in extras:
        columns.insert(rng.randint(0, len(columns)), extra)
    if rng.random() < 0.3:
        columns.insert(0, ("", lambda line, user, movie: line))
    rows = [
        [cell(line, users.index(user), movies.index(movie)) for _, cell in columns]
        for line, (user, movie) in enumerate(lines)
    ]
    return [[heading for heading, _ in columns]] * bool(headings) + rows


def written(seed):
    rng = random.Random(seed)
    users, movies, ratings = known_table(rng)
    rows = rng.choice([as_grid, as_list])(rng, users, movies, ratings)
    rows = rng.choice([[], [], [["Week 3"], []]]) + rows + rng.choice([[], [], [[], ["Source: our class"]]])
    csv.writer(text := io.StringIO(), delimiter=rng.choice(",;\t")).writerows(rows)
    return text.getvalue(), ratings


def ratings_of(table):
    found = table.ratings
    cells = zip(found.users, found.movies, found.values, strict=True)
    return {(table.users[user], table.movies[movie]): value for user, movie, value in cells}


def leads_to(source, choices, ratings, questions=3):
    reading = read(source, choices)
    if reading.table:
        return ratings_of(reading.table) == ratings
    answers = reading.question.answers if questions else ()
    return any(leads_to(source, answer.choices, ratings, questions - 1) for answer in answers)


@pytest.mark.parametrize("first", range(0, 600, 100))
def test_a_table_in_any_layout_is_read_or_asked_about(first):
    asked = 0
    for seed in range(first, first + 100):
        text, ratings = written(seed)
        source = open_source(text.encode(), "class.csv")
        assert leads_to(source, NO_CHOICES, ratings), f"seed {seed}:\n{text}"
        asked += bool(read(source).question)
    assert asked < 40
