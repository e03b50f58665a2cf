"""Archives, workbooks, files that cannot be read, and the limits."""

import pytest

from tests.files.helpers import SAMPLES, grid_of, question_of, reading_of, table_of, xlsx, zipped
from webapp.files.formats import source
from webapp.files.reader import open_source
from webapp.model.errors import InputError

MOVIELENS = {
    "latest": {
        "ml/ratings.csv": "userId,movieId,rating,timestamp\n1,7,4.0,964982703\n1,3,2.5,964981247\n2,7,5.0,964982224\n",
        "ml/movies.csv": 'movieId,title,genres\n3,"Misérables, Les (1995)",Drama\n7,Up (2009),Comedy\n',
        "ml/tags.csv": "userId,movieId,tag,timestamp\n2,7,funny,1445714994\n",
        "__MACOSX/ml/._ratings.csv": b"\0\5",
    },
    "100K": {
        "ml/u.data": "1\t7\t4\t881250949\n1\t3\t2.5\t891717742\n2\t7\t5\t878887116\n",
        "ml/u.item": "3|Misérables, Les (1995)|01-Jan-1995||0|1\n7|Up (2009)|01-Jan-2009||1|0\n".encode("latin-1"),
        "ml/u1.base": "1\t7\t4\t881250949\n",
    },
    "1M": {
        "ml/ratings.dat": "1::7::4::978300760\n1::3::2.5::978302109\n2::7::5::978301968\n",
        "ml/movies.dat": "3::Misérables, Les (1995)::Drama\n7::Up (2009)::Comedy|Drama\n".encode("latin-1"),
        "ml/users.dat": "1::F::1::10::48067\n",
    },
}


def ods(rows: str) -> bytes:
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Ratings">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_row(*cells: object, rows: int = 1, columns: int = 1) -> str:
    kinds = {
        str: 'office:value-type="string" office:string-value',
        int: 'office:value-type="float" office:value',
    }
    values = [f'{kinds[type(cell)]}="{cell}"' if cell else "" for cell in cells]
    row = "".join(f'<table:table-cell table:number-columns-repeated="{columns}" {value}/>' for value in values)
    return f'<table:table-row table:number-rows-repeated="{rows}">{row}</table:table-row>'


@pytest.mark.parametrize("layout", MOVIELENS)
def test_movielens_comes_with_its_titles(layout):
    reading = reading_of(zipped(MOVIELENS[layout]))
    assert (reading.table.movies, reading.movie_ids) == (("Up (2009)", "Misérables, Les (1995)"), ("7", "3"))
    assert grid_of(reading.table) == ["4 2.5", "5 -"]


def test_a_zipped_csv_is_read():
    assert grid_of(table_of(zipped({"Form.csv": "user,Up,Heat\nAda,5,4\n", "README.txt": "1 2 3"}))) == ["5 4"]


def test_ods_is_read_despite_its_million_empty_rows():
    rows = ods_row("user", "Up", 1917) + ods_row("Ada", 5, "4*") + ods_row(None, rows=1_048_000, columns=16_000)
    table = table_of(ods(rows))
    assert (table.movies, grid_of(table)) == (("Up", "1917"), ["5 4*"])


def test_xls_is_read():
    table = table_of((SAMPLES.parent / "old-excel.xls").read_bytes())
    assert (table.users, grid_of(table)) == (("Ada", "Émile"), ["5 4*", "3.5 -"])


def test_a_workbooks_rows_and_columns_are_counted_as_it_shows_them():
    data = xlsx(Sheet={"B3": "user", "C3": "Up", "D3": "Heat", "B4": "Ada", "C4": 5, "D4": "#REF!"})
    assert "Row 4, column 4 (“Heat”) holds “#REF!”" in question_of(data).cause


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gb18030", "张三 李四"),
        ("cp1251", "Иван Ольга"),
        ("cp949", "김민수 이지은"),
        ("cp932", "田中 さくら"),
        ("cp1250", "Michał Ola"),
        ("cp1250", "Kamiński Jaś"),
        ("cp1250", "Győző Bálint"),
        ("cp1250", "Jędrzej Ola"),
        ("cp1250", "Maćko Ola"),
        ("cp1250", "Jiří Ola"),
        ("cp1250", "Kučera Ola"),
        ("cp1250", "Mădălina Ola"),
        ("mac-roman", "Chloé Ola"),
        ("mac-roman", "Söderberg Göran"),
        ("cp1250", "Elżbieta Ola"),
        ("cp1254", "Ayşe Can"),
        ("cp1252", "Sœur Ola"),
        ("cp1252", "Åsa Ola"),
        ("cp1252", "¡Olé! Ola"),
    ],
)
def test_names_in_a_local_encoding_are_asked_about_and_never_garbled(encoding, names):
    data = "user,Up,Heat\n{},5,4\n{},3,1\n".format(*names.split()).encode(encoding)
    assert tuple(names.split()) in [table_of(data, answer.choices).users for answer in question_of(data).answers]


@pytest.mark.parametrize(
    "name",
    ["Conceição", "Iñigo", "Zoë", "Größe", "O’Brien", "José", "Müller", "Hämäläinen", "Hélène", "Søren", "Inês"],
)
def test_western_names_need_no_question(name):
    assert table_of(f"user,Up,Heat\n{name},5,4\nBela,3,1\n".encode("cp1252")).users[0] == name


def test_the_likeliest_encoding_is_offered_first_and_a_guessed_one_is_named():
    assert question_of("user,Up\nWałęsa,5\n".encode("cp1250")).answers[0].flag == "--encoding cp1250"
    assert "Western European (cp1252)" in reading_of("user,Up\nZoë,5\n".encode("cp1252")).notes[0]


def test_each_encoding_is_shown_on_words_that_tell_it_from_the_others():
    names = ["Zoé", "René", "Chloé", "Léo", "André", "Paweł", "Michał"]
    answers = question_of("\n".join(["user,Up", *(f"{name},5" for name in names)]).encode("cp1250")).answers
    assert len({answer.label.partition("as in")[2] for answer in answers}) == len(answers)


def test_a_table_is_named_after_its_file():
    assert open_source(b"user,Up\nAda,4\n", "C:\\Class\\Week 3.csv").name == "Week 3"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "empty"),
        (lambda: b" \n,,\n", "empty"),
        (lambda: bytes(range(256)) * 4, "neither a workbook nor text"),
        (lambda: b"%PDF-1.7", "PDF"),
        (lambda: b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 4\n", "Matrix Market"),
        (lambda: b"     [,1] [,2]\n[1,]    5   NA\n[2,]    3    4\n", "write.csv"),
        (lambda: b"# A tibble: 1 x 2\n  name Up\n  <chr> <dbl>\n1 Ada 5\n", "write.csv"),
        (lambda: b"Ada & 5 & 4 \\\\\nBela & 3 & 1 \\\\\n", "LaTeX"),
        (lambda: b"critics = {'Ada': {'Up': 5}}", "Python"),
        (lambda: b'{"user": 1, "rating": 4}\n{"user": 2, "rating": 3}', "other JSON"),
        (lambda: b'[{"user": 1}]', "not a table file"),
        (lambda: b'user,Up\nAda,4\n"Bela,3\nChidi,2\n', "Row 3 has a quotation mark"),
        (lambda: xlsx(Sheet=[["user"]])[:-100], "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (lambda: zipped({"word/document.xml": "<w/>"}), "neither a workbook"),
        (lambda: bytes(source.MAX_BYTES + 1), "limit of 64 MB"),
        (lambda: b"1," * 20_000, "limit is 10,000"),
        (lambda: b"," * 6_000_000, "limit of 5,000,000 characters"),
        (lambda: b"1\n" * 1_200_000, "limit is 1,100,000"),
        (lambda: xlsx(Sheet={"A1": "user", "XFD1048576": 4}), "limit"),
        (lambda: xlsx(Sheet={"A1": "user", "ZZ1000000": 4}), "limit is 25,000,000"),
        (lambda: ods(ods_row(4, rows=1_000_000, columns=1000)), "limit is 25,000,000"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(make, message):
    with pytest.raises(InputError, match=message):
        open_source(make(), "class.csv")


@pytest.mark.parametrize("member", ["ratings.csv", "xl/workbook.xml"])
def test_an_archive_is_refused_for_its_unpacked_size(monkeypatch, member):
    monkeypatch.setattr(source, "MAX_UNPACKED", 2**20)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        open_source(zipped({member: bytes(2**20 + 1)}), "small.zip")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([f"{user},Up,4" for user in range(10_001)], "10,001 users"),
        (["x" * 201 + ",Up,4"], "201 characters"),
    ],
)
def test_a_table_past_a_limit_is_not_made(lines, message):
    assert message in question_of("\n".join(["user,movie,rating", *lines])).cause


def test_a_list_may_span_more_cells_than_a_grid_can():
    lines = [f"user {number},movie {number},4" for number in range(5001)]
    assert reading_of("\n".join(["user,movie,rating", *lines])).table.ratings.shape == (5001, 5001)
