import io
import json
import re
import zipfile
from pathlib import Path
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.benchmarks.tables import as_table, generate
from tests.browser import lecture
from tests.browser.driving import choose_file, expect_scores, open_example, rate, rating, set_decimals, settle
from webapp.examples import EXAMPLES, FOLDER
from webapp.files.export import table_file
from webapp.model.evaluation import evaluate
from webapp.model.method import PRESETS
from webapp.model.scale import Scale

SAMPLES = Path(__file__).parent.parent / "files" / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


def expect_in_table_menu(page, text):
    page.click("#open-table")
    expect(page.locator("dialog")).to_contain_text(text)
    page.keyboard.press("Escape")


def test_every_sample_gives_its_answer_through_the_page(page, audit):
    set_decimals(page, 6)
    for name, answer in EXPECTED.items():
        choose_file(page, SAMPLES / name)
        if answer.get("refused"):
            expect(page.locator("#dialog-problem")).to_contain_text("web page")
            page.keyboard.press("Escape")
            continue
        if "asks" in answer:
            expect(page.locator("#question")).to_contain_text(answer["asks"].split()[1])
            audit(page)
            page.locator("#question").get_by_role("button", name=re.compile("blank|not rated")).click()
        counts = f"{answer['users']} users, {answer['movies']} movies and {answer['ratings']} ratings"
        expect(page.locator("#understood")).to_contain_text(counts)
        page.click("#import-save")
        expect(page.locator("#score-mean")).to_contain_text(f"{answer['mean']:.6f} for all")
        expect_in_table_menu(page, "Scale {} to {}".format(*answer["scale"]))


def test_every_example_gives_the_same_scores_built_in_and_imported(page):
    for key, example in EXAMPLES.items():
        table = example.table()
        scores = [each["train"] for each in evaluate(table.ratings, table.scale, table.method).rmse.values()]
        open_example(page, example.name)
        expect_scores(page, scores, "train")
        choose_file(page, FOLDER / f"{key}.csv")
        page.click("#import-save")
        expect(page.locator("#open-tables")).to_have_text(key)
        page.click("#open-method")
        page.click(f"#preset-{example.preset}")
        expect(page.locator(f"#preset-{example.preset}")).to_have_attribute("aria-pressed", "true")
        expect_scores(page, scores, "train")
        page.keyboard.press("Escape")


def test_each_guess_can_be_changed_before_anything_is_saved(page):
    understood = page.locator("#understood")
    choose_file(page, SAMPLES / "title-and-averages.xlsx")
    expect(page.get_by_label("Sheet")).to_have_value("Ratings")
    page.get_by_label("Use of column 2").select_option("ignore")
    expect(understood).to_contain_text("8 users, 4 movies and 27 ratings")
    for layout, counts in (("grid turned", "4 users, 8 movies and 27"), ("grid", "8 users, 4 movies and 27")):
        page.get_by_label("Layout").select_option(layout)
        expect(understood).to_contain_text(counts)
    page.get_by_label("Keep row 4").uncheck()
    expect(understood).to_contain_text("7 users, 4 movies and 24 ratings")
    page.get_by_label("Also blank").fill("1")
    page.keyboard.press("Enter")
    expect(understood).to_contain_text("and 21 ratings")
    page.get_by_label("High").fill("10")
    page.get_by_label("Name", exact=True).fill("Week 3")
    page.click("#import-save")
    expect(page.locator("#open-tables")).to_have_text("Week 3")
    expect_in_table_menu(page, "Scale 1 to 10")
    page.get_by_role("button", name="Hold out 20%").click()
    expect(page.locator("#open-test")).to_contain_text("4 of 21")


@pytest.mark.parametrize(("label", "method"), [("Ratings as CSV", "Lecture"), ("Table file", "Surprise")])
def test_an_export_imports_back(page, tmp_path, label, method):
    page.click("#open-method")
    page.click("#preset-surprise")
    page.keyboard.press("Escape")
    page.click("#open-export")
    with page.expect_download() as download:
        page.get_by_role("link", name=label).click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    page.keyboard.press("Escape")
    choose_file(page, saved)
    page.click("#import-save")
    expect(page.locator("#open-tables")).to_have_text("Lecture example (2)")
    expect(page.locator("#open-method")).to_contain_text(method)
    expect(page.locator("#rmse-neighborhood-test")).to_have_text(lecture.SCORES[2] if method == "Lecture" else "0.6473")


def drop(page, files):
    page.evaluate(
        """(files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, bytes] of Object.entries(files)) {
                dataTransfer.items.add(new File([Uint8Array.from(bytes, (each) => each.charCodeAt(0))], name));
            }
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }""",
        {name: data.decode("latin-1") for name, data in files.items()},
    )


def test_two_dropped_files_open_together_and_a_folder_is_named_as_one(page, tmp_path):
    browser = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})
    expect(page.locator("#notice")).to_contain_text("is a folder")
    drop(page, {"movies.csv": b"movieId,title\n7,Up (2009)\n", "ratings.csv": b"userId,movieId,rating\n1,7,4\n"})
    expect(page.locator("#understood")).to_contain_text("the movies with “Up (2009)”")


def test_a_file_can_be_chosen_again_after_correcting_it(page, tmp_path):
    (path := tmp_path / "class.csv").write_text('user,Up\n"Ada,4\nBela,3\n')
    choose_file(page, path)
    expect(page.locator("#dialog-problem")).to_contain_text("quotation mark")
    path.write_text("user,Up\nAda,4\nBela,3\n")
    expect(page.locator("dialog input[type=file]")).to_have_value("")
    page.set_input_files("dialog input[type=file]", path)
    expect(page.locator("#understood")).to_contain_text("2 users")


def test_pasted_text_and_a_typed_name_outlast_a_question(page, audit):
    page.evaluate(
        "detail => document.dispatchEvent(new CustomEvent('import', { detail, bubbles: true }))",
        "user,Up,Heat\nAda,5,4\nBela,3,1\n",
    )
    page.get_by_label("Name", exact=True).fill("Week 3")
    page.get_by_text("Correct the pasted text").click()
    page.get_by_label("Pasted text").fill("user,Up,Heat\nAda,5,Bien\nBela,3,1\n")
    page.get_by_label("Pasted text").blur()
    expect(page.locator("#question")).to_contain_text("holds “Bien”")
    expect(page.get_by_label("Pasted text")).to_have_value(re.compile("Ada,5,Bien"))
    audit(page)
    page.get_by_label("“Bien” is").fill("4")
    page.keyboard.press("Enter")
    expect(page.locator("#understood")).to_contain_text("4 ratings")
    page.click("#import-save")
    expect(page.locator("#open-tables")).to_have_text("Week 3")
    expect(rating(page, 0, 1)).to_have_text("4")


def test_a_change_that_never_reached_the_server_is_not_imported_as_if_it_had(page):
    drop(page, {"class.csv": b"user,Up,Heat\nAda,5,4\nBela,3,1\n"})
    page.route("**/imports/*", lambda route: route.abort(), times=1)
    page.get_by_label("Keep row 3").uncheck()
    expect(page.locator("#dialog-problem")).to_contain_text("not answering")
    page.click("#import-save")
    expect(page.locator("#import-missed")).to_be_visible()
    expect(page.get_by_label("Keep row 3")).to_be_checked()
    page.get_by_label("Keep row 3").uncheck()
    expect(page.locator("#understood")).to_contain_text("1 user,")
    page.click("#import-save")
    expect(page.locator("#open-tables")).to_have_text("class")


def test_a_dropped_movielens_zip_scrolls_searches_explains_and_edits(page, audit):
    ratings, archive = generate(300, 900, 15_000, seed=3), io.BytesIO()
    lines = zip(ratings.users, ratings.movies, ratings.values, ratings.test, strict=True)
    with zipfile.ZipFile(archive, "w") as folder:
        rows = "".join(f"{user},{movie},{value}{'*' * int(test)},964982703\n" for user, movie, value, test in lines)
        folder.writestr("ml/ratings.csv", "userId,movieId,rating,timestamp\n" + rows)
        titles = "".join(f"{movie},Amélie {movie} (2001),Drama\n" for movie in range(900))
        folder.writestr("ml/movies.csv", "movieId,title,genres\n" + titles)
    drop(page, {"ml.zip": archive.getvalue()})
    expect(page.locator("#understood")).to_contain_text("starts on the real-data preset")
    page.click("#import-save")
    scale = Scale(ratings.values.min(), 5)
    baseline = evaluate(ratings, scale, PRESETS["real-data"]).rmse["baseline"]["test"]
    expect(page.locator("#rmse-baseline-test")).to_have_text(f"{baseline:.4f}")
    notice, card = (page.locator(each).bounding_box() for each in ("#notice", "#ratings"))
    assert notice["x"] >= card["x"] + card["width"], "The notice covers the buttons that it speaks of."
    page.click("#open-table")
    expect(page.get_by_label("Order")).to_have_value("dense")
    page.keyboard.press("Escape")
    audit(page)

    page.hover("#cell-2-2")
    page.mouse.wheel(82 * 400, 46 * 150)
    expect(page.locator("#cell-151-401")).to_be_in_viewport()
    expect(page.locator('#grid .head [aria-colindex="403"]')).to_be_in_viewport()
    assert page.locator(".cell").count() < 400

    page.keyboard.press("/")
    movie = ratings.movies[-1]
    page.get_by_label("A user or a title").fill(f"amelie {movie}")
    page.locator("#found").get_by_role("link", name=f"Amélie {movie} (2001)").click()
    identity = list(dict.fromkeys(ratings.movies)).index(movie)  # The file names the movies in this order.
    expect(page).to_have_url(re.compile(rf"[?&]movie={identity}\b"))
    expect(page.locator(".cell:focus")).to_be_in_viewport()
    page.keyboard.press("/")
    page.locator("#found").get_by_role("link").first.click()
    expect(page.locator("#why")).to_contain_text("was held out")
    expect(page.locator(".cell.test:focus")).to_be_in_viewport()

    page.keyboard.press("Control+End")
    page.keyboard.type("2")
    page.keyboard.press("Enter")  # typed before that corner has been fetched
    expect(rating(page, *(size - 1 for size in map(len, map(set, (ratings.users, ratings.movies)))))).to_have_text("2")
    page.keyboard.press("Control+Home")
    expect(page.locator("#cell-0-0")).to_be_focused()
    rate(page, 0, 0, "1.5")
    settle(page)
    expect(page.locator("#cell-0-0")).to_have_attribute("aria-label", re.compile(r"^1\.5,.* error"))
    expect(page.locator("#computing")).to_be_hidden()


def test_a_chosen_panel_stays_open_and_keeps_up_with_an_edit_to_a_large_table(server, page, visitor):
    person = visitor(server.link)
    person.load(table_file(as_table(generate(30, 20, 360, seed=1))), "table.json")
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(urljoin(server.link, person.path))
    page.click("#show-test")
    before = page.inner_text("#rmse-neighborhood-test")
    rate(page, 1, 1, "1.25")
    expect(page.locator("#rmse-neighborhood-test")).not_to_have_text(before)
    expect(page.locator("#scoring [data-result=root]")).to_have_text(page.inner_text("#rmse-neighborhood-test"))
    expect(page.locator("[aria-busy]")).to_have_count(0)
