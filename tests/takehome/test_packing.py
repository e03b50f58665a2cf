import base64
import gzip
import io
import re
import zipfile

import pytest

from tests.harness import scores, words
from tests.takehome.pages import pack
from webapp.takehome.limits import MAX_LINES

CLASS = "name,Up,Heat,Jaws\nZebedee Quill,5,3*,1\nOttoline Marsh,1,4,2\nB,2,2,5*\n"


def everything_in(page):
    """Return all of a page's bytes, with its parts unpacked."""
    parts = re.findall(rb'data-part="(?:work|app.zip)">([^<]*)', page)
    assert len(parts) == 2
    return b"".join([page, *(gzip.decompress(base64.b64decode(part)) for part in parts)])


def test_the_page_is_small_shows_its_scores_with_no_script_and_carries_its_licenses(tmp_path):
    assert "Wrote" in pack(tmp_path / "page.html", "--preset", "surprise")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert len(page.encode()) < 16_000_000 and scores(page)[2] == "0.6473"
    licenses = page.partition('<template id="licenses">')[2]
    for owner in ("Mozilla Public License", "Python Software Foundation", "NumPy Developers", "Pallets", "Inter"):
        assert owner in licenses
    app = zipfile.ZipFile(io.BytesIO(gzip.decompress(base64.b64decode(re.search(r'"app.zip">([^<]*)', page)[1]))))
    assert not [name for name in app.namelist() if name.startswith(("/", "..")) or name.endswith((".pyc", ".nbi"))]


def test_the_command_replaces_peoples_names_unless_told_to_keep_them(tmp_path):
    (tmp_path / "class.csv").write_text(CLASS)
    said = pack(tmp_path / "page.html", tmp_path / "class.csv")
    assert "Zebedee Quill" in said and "--keep-names" in said
    assert b"Zebedee" not in everything_in((tmp_path / "page.html").read_bytes())
    pack(tmp_path / "page.html", tmp_path / "class.csv", "--keep-names")
    assert b"Zebedee" in (tmp_path / "page.html").read_bytes()


def test_a_table_that_a_browser_would_labor_over_is_refused(tmp_path):
    rows = "".join(f"U{row},{row % 5 + 1},{row % 3 + 1}\n" for row in range(MAX_LINES + 1))
    (tmp_path / "long.csv").write_text(f"user,Up,Heat\n{rows}")
    assert f"in {MAX_LINES + 1} × 2" in pack(tmp_path / "page.html", tmp_path / "long.csv")
    assert not (tmp_path / "page.html").exists()


@pytest.mark.parametrize("keep", [False, True])
def test_the_export_warns_of_names_and_holds_nothing_else_of_the_instructors(server, visitor, keep):
    instructor = visitor(server.link)
    assert "people's names" not in words(instructor.get("take-home"))
    instructor.edit("title", name="Exam of Xanadu")
    instructor.load(CLASS.encode())
    instructor.edit("rename", axis="movie", movie=0, name="Formerly Yonder")
    instructor.edit("rename", axis="movie", movie=0, name="Up")
    link = instructor.share()
    assert "Take-home page" in instructor.get("export")
    assert "people's names in it: Zebedee Quill, Ottoline Marsh." in words(instructor.get("take-home"))

    page = everything_in(instructor.http.get(f"{instructor.path}/take-home/page" + "?names=keep" * keep).content)
    keys = [(server.folder / name).read_text() for name in ("launch-key", "cookie-secret")]
    for secret in ("Xanadu", "Yonder", instructor.table, link.rpartition("/")[2], str(server.folder), *keys):
        assert secret.encode() not in page
    assert (b"Ottoline" in page) == keep

    student = visitor(link)
    student.act("/class/copies")
    assert "Take-home" not in student.get("export")
    assert student.http.get(f"{student.path}/take-home/page").status_code == 403
    instructor.act(f"/activities/guess/{instructor.table}", cell=["0.1"])
    assert "Reveal them first" in instructor.http.get(f"{instructor.path}/take-home/page").text
