import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser import lecture
from tests.browser.driving import CLASS_HOST, PHONE, expect_scores, rate, rating
from tests.browser.layout import BROKEN_WORDS, OVERFLOWING, PROJECTORS
from tests.web.students import guess

LONG_NAMES = Path(__file__).parents[1] / "awkward" / "long-names.csv"
# Whatever on a screen lies outside the window, or on a slide is in less than the lesson's type.
UNREADABLE = """() => [...document.querySelectorAll("#screen *:not(.unseen, .unseen *, svg *)")].filter((each) => {
    const words = [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (!words || !each.checkVisibility()) return false;
    const { right, bottom } = each.getBoundingClientRect();
    const small = each.closest("#slide") && parseFloat(getComputedStyle(each).fontSize) < 18;
    return small || right > innerWidth + 1 || bottom > innerHeight + 1;
}).map((each) => each.textContent)"""


def share(page):
    page.click("#open-share")
    return page.get_attribute("#student-link", "href").replace("127.0.0.1", CLASS_HOST)


def open_projector(page):
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open projector window").click()
    opened.value.wait_for_selector("body:not(:has(#unloaded)) #screen")
    return opened.value


def press(phone, heading, button):
    phone.get_by_role("group", name=heading).get_by_role("button", name=button, exact=True).tap()


def test_a_lecture_with_one_instructor_and_three_phones(page, visit, audit):
    link = share(page)
    phones = [visit(link, **PHONE), visit(link, **PHONE), visit(link.partition("/join")[0], **PHONE)]
    audit(phones[2])
    phones[2].get_by_label("The code on the screen").fill(page.inner_text("#class-code"))
    phones[2].get_by_role("button", name="Join").tap()
    otter, falcon, panda = phones
    expect(page.locator("#joined")).to_have_text("3")
    assert not otter.evaluate("isSecureContext")
    projector = open_projector(page)
    page.keyboard.press("Escape")

    # Follow: the selection, an edit, a step and its reveal. Another tab stays private.
    private = page.context.new_page()
    private.goto(f"{page.url}?why=mean")
    rate(page, 1, 1, "1")
    page.click("#cell-5-4")
    for follower in (*phones, projector):
        expect_scores(follower, lecture.rmse(lecture.edited({(1, 1): 1})))
        expect(follower.locator("#why")).to_contain_text("F, Movie 5")
    expect(private.locator("#open-share")).to_contain_text("Private tab")
    audit(otter)
    page.click("#undo")
    for key in ("p", "PageDown", "PageDown"):
        page.keyboard.press(key)
    expect(otter.locator(".cover")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(otter.locator("#headline")).to_contain_text("3.50")
    expect(page.locator(".invitation")).to_contain_text("3 joined")
    page.keyboard.press("q")
    expect(page.locator(".huge-code svg")).to_be_visible()
    assert page.locator(".huge-code svg").bounding_box()["height"] > 700
    expect(projector.locator(".huge-code svg")).to_be_visible()
    projector.keyboard.press("q")
    projector.keyboard.press("PageDown")
    expect(otter.locator("#headline")).to_have_text("How far off is the mean?")
    expect(page.locator(".huge-code")).to_have_count(0)
    page.keyboard.press("p")

    # My copy
    falcon.get_by_role("button", name="My copy").tap()
    expect(falcon.locator("#toolbar")).to_be_visible()
    falcon.tap("#cell-0-0")
    falcon.tap("#cell-0-0")
    falcon.locator("#editor").get_by_role("button", name="1").tap()
    expect_scores(falcon, lecture.rmse(lecture.edited({(0, 0): 1})))
    falcon.tap("#open-export")
    with falcon.expect_download() as download:
        falcon.get_by_role("link", name="Ratings as CSV").tap()
    assert "A,1," in download.value.path().read_text()
    falcon.get_by_role("button", name="Close").tap()
    falcon.get_by_role("link", name="Follow").tap()
    expect_scores(falcon, lecture.SCORES)

    # Guess
    page.click("#open-share")
    page.get_by_role("button", name="Have the class guess").click()
    page.get_by_role("button", name="Hide these").click()
    expect(rating(projector, 5, 4)).to_have_text("?")
    for phone, value in ((otter, "5"), (falcon, "2")):
        press(phone, "What did F give Movie 5?", value)
    audit(otter)
    expect(page.locator("#guess-count")).to_have_text("2")
    page.get_by_role("button", name="Reveal").click()
    expect(projector.locator("#rmse-class-guess")).to_have_text("0.5000")
    expect(page.locator("#rmse-baseline-guess")).to_have_text("0.1500")
    expect(otter.locator("#rmse-own-guess")).to_have_text("1.0000")
    audit(page)
    audit(otter)

    # Rate
    page.click("#open-share")
    page.get_by_role("button", name="Have the class rate").click()
    page.get_by_label("Movies, one to a line").fill("Alien\nAmélie\nCoco\nHeat")
    page.get_by_role("button", name="Open rating").click()
    for phone, values in zip(phones, ("4 2 - 5", "3 3 4 4", "5 1 2 5"), strict=True):
        expect(phone.locator("#headline")).to_contain_text("Rate the movies")
        phone.get_by_role("link", name="Rate the movies now").tap()
        for movie, value in zip(("Alien", "Amélie", "Coco", "Heat"), values.split(), strict=True):
            press(phone, movie, value.replace("-", "Not seen"))
    expect(projector.locator("#headline")).to_contain_text("3 students, 11 ratings")
    expect(page.locator("#open-test")).to_contain_text("3 of 11")
    predicted = re.search(r"predicted ([\d.]+)", page.get_attribute("#cell-0-2", "aria-label"))[1]
    expect(otter.locator("#movie-2")).to_contain_text(f"The class predicts {predicted} for you.")
    otter.locator("#movie-2").get_by_role("link", name="Why?").tap()
    expect(otter.locator("#movie-2")).to_contain_text("Otter's bias")
    audit(otter)
    audit(page)
    panda.get_by_role("link", name="Follow").tap()
    expect(panda.locator("#own-row")).to_contain_text("Panda")
    page.get_by_role("button", name="Close rating").click()
    expect(panda.locator("#grid .mine")).to_contain_text("Panda")
    expect(falcon.locator("#closed")).to_have_text("Rating is closed.")


def test_a_phone_comes_back_as_the_same_student_after_losing_the_network_or_the_server(server, page, visit):
    phone = visit(share(page), **PHONE)
    page.get_by_role("button", name="Have the class rate").click()
    page.get_by_label("Movies, one to a line").fill("Alien\nUp")
    page.get_by_role("button", name="Open rating").click()
    phone.get_by_role("link", name="Rate", exact=True).tap()
    expect(phone.locator("#movie-0")).to_be_visible()
    phone.context.set_offline(True)
    press(phone, "Alien", "4")
    expect(phone.locator("#status")).to_have_text("Not saved yet")
    phone.context.set_offline(False)
    expect(rating(page, 0, 0)).to_have_text("4")
    phone.get_by_role("link", name="Follow").tap()
    expect(phone.locator("#own-row")).to_contain_text("Alien 4")

    server.kill()
    expect(phone.locator("#presence")).to_have_text("Offline")
    server.start("--share")
    page.keyboard.press("p")
    expect(phone.locator("#headline")).to_have_text("1 user, 2 movies, 1 rating")
    phone.reload()
    expect(phone.locator(".student-bar")).to_contain_text("Live · you are Otter")
    expect(phone.locator("#grid .mine")).to_contain_text("Otter")

    page.keyboard.press("p")
    page.click("#open-share")
    page.get_by_text("Address, tunnel and new class").click()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Start a new class").click()
    expect(phone.get_by_label("The code on the screen")).to_be_visible()


def test_a_guess_is_revealed_from_the_lesson_which_then_goes_on_where_it_was(page, visit):
    phone = visit(share(page), **PHONE)
    page.get_by_role("button", name="Have the class guess").click()
    page.get_by_role("button", name="Hide these").click()
    press(phone, "What did F give Movie 5?", "3")
    expect(page.locator("#guess-count")).to_have_text("1")
    page.set_viewport_size({"width": 1024, "height": 768})
    page.keyboard.press("p")
    expect(page.locator(".invitation .code")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Reveal the guess").click()
    expect(page.locator("#rmse-class-guess")).to_have_text("1.0000")
    page.keyboard.press("PageDown")
    expect(phone.locator("#headline")).to_have_text("6 users, 5 movies, 25 ratings")
    expect(phone.locator("#verdict")).to_have_count(0)


def test_sharing_from_the_command_line_follows_the_first_window_that_opens(server, visit):
    server.kill()
    server.start("--share")
    phone, page = visit(server.links[1].replace("127.0.0.1", CLASS_HOST), **PHONE), visit(server.link)
    expect(page.locator("#open-share")).to_contain_text("Sharing · 1 joined")
    page.reload()
    page.click("#cell-3-1")
    expect(phone.locator("#why")).to_contain_text("Why 1.50?")


def test_the_clicker_alone_asks_the_room_straight_after_the_projector_opens(page, visit, audit):
    link = share(page)
    page.get_by_label("Ask for a name or number").check()
    expect(page.locator("input[name=names][checked]")).to_be_attached()
    phone = visit(link, **PHONE)
    audit(phone)
    phone.get_by_label("Your name or student number").fill("Zoë 0012")
    phone.get_by_role("button", name="Join").tap()
    expect(phone.locator("#presence")).to_have_text("Live")
    phone.get_by_role("button", name="My copy").tap()
    expect(phone.locator("#toolbar")).to_be_visible()
    projector = open_projector(page)
    for headline in ("6 users", "Hold out", "the mean"):
        projector.keyboard.press("PageDown")
        expect(projector.locator("#headline")).to_contain_text(headline)
    expect(phone.locator("#covered")).to_be_visible()
    expect(phone.locator("body")).not_to_contain_text("1.0247")  # not even for a screen reader
    audit(phone)

    def answer(text):
        phone.get_by_label("What is the mean").fill(text)
        phone.get_by_role("button", name="Send").tap()

    projector.keyboard.press("a")
    phone.get_by_role("link", name="Answer the question now").tap()
    expect(phone.get_by_label("What is the mean")).to_be_visible()
    phone.context.set_offline(True)
    answer("88/25")
    expect(phone.get_by_text("Not saved yet")).to_be_visible()
    phone.context.set_offline(False)
    expect(phone.locator("#own-answer")).to_have_text("3.52")
    expect(projector.locator("#answered")).to_have_text("1 answered")
    audit(phone)
    projector.keyboard.press("PageDown")
    expect(phone.locator("#verdict")).to_contain_text("3.52 is what you get by")
    expect(projector.locator("#headline")).to_have_text("0 of 1 got 3.50 for the mean")
    audit(page)

    projector.keyboard.press("a")
    answer("3,5")
    expect(projector.locator("#answered")).to_have_text("Round 2: 1 answered")
    projector.keyboard.press("PageDown")
    expect(page.locator("#rounds")).to_contain_text("round 1, when 0 of 1 were right")
    projector.keyboard.press("PageDown")
    expect(projector.locator(".cover, #answers")).to_have_count(0)
    expect(phone.locator("#verdict")).to_have_text("3.5 is right.")

    page.keyboard.press("p")
    page.click("#open-share")
    with page.context.expect_page() as opened:
        page.click("#open-results")
    expect(opened.value.locator("#students")).to_contain_text("OtterZoë 00121 of 2")
    audit(opened.value)


def test_the_projector_shows_each_activity_whole_and_large_with_long_names(server, visit, visitor):
    instructor = visitor(server.link)
    instructor.load(LONG_NAMES.read_bytes())
    student = visitor(instructor.share())
    projector = visit(server.link)
    projector.goto(projector.url.partition("/tables")[0] + "/class/follow")

    def check(selector):
        expect(projector.locator(selector)).to_be_visible()
        for width, height in ((1280, 720), (1024, 768)):
            projector.set_viewport_size({"width": width, "height": height})
            projector.evaluate("document.fonts.ready.then(() => dispatchEvent(new Event('resize')))")
            assert projector.evaluate(UNREADABLE) == [], (selector, width)
            assert not projector.evaluate("scrollTo(0, 999) || 0, scrollY")

    instructor.act(f"/activities/guess/{instructor.table}", fresh="yes", count=5)
    for cell in set(re.findall(r"cell=([\d.]+)", student.get())):
        guess(student, cell, "3")
    check("#guess-count")
    instructor.act("/activities/ask/reveal")
    check("#contest")

    for text in ("1", "3"):
        instructor.act(f"/activities/ask/{instructor.table}?step=neighborhood")
        guess(student, "answer", text)
        check("#answered")
        expect(projector.locator(".neighbors")).to_be_visible()
    instructor.act("/activities/ask/reveal")
    check("#rounds")

    for count in (4, 30):
        titles = "\n".join(f"{number} Ways of Making a Title Long" for number in range(count))
        instructor.act("/activities/rate", movies=titles, low=1, high=5, step=1)
        student.send(*({"round": instructor.table, "movie": n, "text": "4"} for n in range(count)), path="/class/rate")
        check(f"#headline:has-text('{count} ratings')")
        instructor.act("/activities/rate/close")


def test_followers_see_a_small_example_whole_and_no_word_of_a_label_is_broken(page, visit, instructor):
    follower = visit(instructor.share(), viewport={"width": 1024, "height": 768})
    instructor.act("/examples/aggarwal")
    instructor.get()
    expect(follower.locator("#grid .head .title")).to_have_text([f"Item {n}" for n in range(1, 7)])

    instructor.load(LONG_NAMES.read_bytes())
    instructor.edit("option", option="factors", value="2")
    for predictor, columns in (("baseline", 5), ("factors", 4)):
        instructor.get(predictor=predictor)
        expect(follower.locator("#grid .head .title.long").first).to_have_text("Fellowship")
        expect(follower.locator("#grid .head .title")).to_have_count(columns)
        for width in (390, 1024):
            follower.set_viewport_size({"width": width, "height": 768})
            assert follower.evaluate(BROKEN_WORDS) == [], (predictor, width)

    instructor.load(b"user,Oppenheimer,Interstellar,Transformers,a,b,c,d,e,f\nChristopher Montgomery,1,2,3,4,5,1,2,3,4")
    page.set_viewport_size({"width": 1024, "height": 768})
    page.goto(page.url.partition("/tables")[0] + instructor.path)
    assert page.evaluate(BROKEN_WORDS) == []


def test_the_projector_has_room_for_each_score_and_the_margins_with_long_names_and_factors(server, visit, instructor):
    instructor.load(LONG_NAMES.read_bytes())
    instructor.edit("option", option="factors", value="2")
    instructor.share()
    projector = visit(server.link)
    projector.goto(projector.url.partition("/tables")[0] + "/class/follow")
    for view, shown in (
        ({}, "#scoring [data-result=root]"),
        ({"panel": "compare"}, "#comparison"),
        ({"predictor": "factors", "detail": "on"}, "#grid.margins-3"),
    ):
        instructor.get(**view)
        expect(projector.locator(shown)).to_be_visible()
        for width, height in PROJECTORS:
            projector.set_viewport_size({"width": width, "height": height})
            assert projector.evaluate(OVERFLOWING) == [], (view, width)
