"""The server's end of the page's channel: edits that come late or twice, and files that a browser may keep."""

import re

from tests.harness import cell


def rating(edit_id, movie, text, **more):
    return {"id": edit_id, "kind": "rate", "user": 0, "movie": movie, "text": text, **more}


def test_an_edit_left_in_another_browser_gives_way_only_to_a_newer_one_in_its_place(instructor):
    instructor.send(rating("t200-a", 0, "2"), {"id": "t201-a", "kind": "title", "name": "New"})
    refused = instructor.send(
        rating("t100-b", 0, "1", late=True),
        rating("t101-b", 1, "3", late=True),
        {"id": "t102-b", "kind": "title", "name": "Old", "late": True},
        {"id": "t103-b", "kind": "undo", "late": True},
        rating("t300-b", 2, "1", late=True),
    )
    assert refused == [
        "An earlier edit, to set A, Movie 1 to 1, was not saved, because a newer one has replaced it.",
        "An earlier edit, to rename the table, was not saved, because a newer one has replaced it.",
        "An earlier undo was not done, because the table has been edited since.",
    ]
    assert [cell(instructor.get(), 0, movie)[0] for movie in range(3)] == ["2", "3", "1"]


def test_a_clock_that_is_set_back_refuses_no_fresh_edit(instructor):
    assert instructor.send(rating("t200-a", 0, "2"), rating("t100-a", 0, "1")) == []
    assert cell(instructor.get(), 0, 0)[0] == "1"


def test_a_students_rating_that_arrives_twice_does_not_replace_a_newer_one(instructor, join):
    student = join()
    instructor.act("/activities/rate", movies="Alien\nUp", low=1, high=5, step=1)
    first, second, bad = ({"id": text, "round": instructor.table, "movie": 0, "text": text} for text in "129")
    refused = student.send(first, second, bad, path="/class/rate")
    assert student.send(first, bad, path="/class/rate") == refused != []
    assert cell(instructor.get(), 0, 0)[0] == "2"


def test_the_pages_files_may_be_kept_and_its_style_sheets_are_one_request(instructor):
    del instructor.http.headers["HX-Request"]
    page = instructor.http.get(instructor.path)
    urls = re.findall(r'(?:href|src)="(/static/[^"]+)"', page.text)
    assert page.headers["Cache-Control"] == "no-store"
    assert {instructor.http.get(url).headers["Cache-Control"] for url in urls} == {
        "public, max-age=31536000, immutable"
    }
    (sheets,) = [url for url in urls if url.endswith(".css")]
    assert all(rule in instructor.http.get(sheets).text for rule in ("--ink:", ".cell.pending"))
    assert instructor.http.get(sheets.replace("tokens", "missing")).status_code == 404
