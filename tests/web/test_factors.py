"""Latent factors, the sweep and the other scores, through an app that has no threads."""

import json
import re
import secrets
import threading

import pytest

from tests.harness import cell, part, words
from tests.web.arithmetic import checked_results
from tests.web.students import guess
from webapp.page import jobs
from webapp.page.lesson import STEPS
from webapp.page.predictors.factors import learning
from webapp.web.app import close_app, create_app


class Page:
    def __init__(self, app):
        self.client = app.test_client()
        self.path = self.client.get(f"/?key={app.extensions['lab'].keys.launch}", follow_redirects=True).request.path

    def edit(self, kind, **fields):
        edits = json.dumps([{"id": secrets.token_hex(6), "kind": kind, **fields}])
        assert self.client.post(self.path, data={"edits": edits}).headers["X-Problems"] == "{}"

    def set(self, **options):
        for option, value in options.items():
            self.edit("option", option=option, value=str(value))

    def get(self, path="", **view):
        reply = self.client.get(path or self.path, query_string=view, headers={"HX-Request": "true"})
        assert reply.status_code == 200
        return reply.text

    def finished(self, **view):
        """Ask for a screen's slow work until there is no more, as the page does."""
        while asked := re.search(r'data-work="([^"]+)"', screen := self.get(**view)):
            self.get(asked[1], **view)
        return screen


@pytest.fixture
def tab(tmp_path, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", None)
    app = create_app(tmp_path)
    yield Page(app)
    close_app(app)


def test_a_preset_leaves_the_factors_on_and_they_can_be_turned_off(tab):
    assert "option=factors&value=2" in tab.get() and "rmse-factors" not in tab.get()
    tab.set(factors=2)
    assert "4. Factors + tastes × traits 0.7154" in part(tab.get(), "scoreboard")
    tab.edit("preset", preset="mmds")
    assert "rmse-factors" in tab.get() and "Mining of Massive Datasets" in tab.get()
    tab.set(factors=0)
    assert "rmse-factors" not in tab.finished(predictor="factors", panel="learning", round=3)


def test_the_margins_hold_the_numbers_that_an_explanation_multiplies(tab):
    tab.set(factors=2, factor_penalty=0)
    screen = tab.get(predictor="factors", user=5, movie=4)
    assert "−0.33 +0.61 trait 1 +0.41 +0.53 −0.70 −0.29 −0.72" in part(screen, "ratings")
    assert "−0.33 × (−0.72) ≈ +0.24 and 0.61 × (−0.33) ≈ −0.20" in part(screen, "why")
    tab.set(factors=9)
    screen = tab.get(predictor="factors", user=5, movie=4)
    assert "taste 1" not in part(screen, "ratings") and "7 smaller products" in part(screen, "why")


@pytest.mark.parametrize("at_once", [learning.AT_ONCE, 0])
@pytest.mark.parametrize(
    ("number", "headline"),
    [(50, "At round 50, it is still learning"), (400, "After round 93, it learns the noise")],
)
def test_a_round_shows_the_table_that_so_many_rounds_give(tab, monkeypatch, at_once, number, headline):
    monkeypatch.setattr(learning, "AT_ONCE", at_once)
    tab.set(factors=2, factor_penalty=0)
    view = {"predictor": "factors", "panel": "learning", "round": number}
    assert ('class="workbench waiting"' in tab.get(**view)) == (at_once == 0)
    then = tab.finished(**view)
    assert headline in part(then, "learning") and f"at round {number}" in part(then, "scoreboard")
    tab.set(rounds=number)
    kept = tab.get(predictor="factors")
    assert part(then, "ratings") == part(kept, "ratings")
    assert re.search(r'rmse-factors-test"[^>]*>([\d.]+)', kept)[1] in part(then, "learning")


def test_one_step_and_the_slides_hold_true_arithmetic(tab):
    tab.set(factors=2)
    step = tab.get(panel="learning", learning="step", user=0, movie=2)
    assert checked_results(step)[:2] == [-0.317, 0.787] and "The miss is then −0.302" in words(step)
    slides = " ".join(words(tab.finished(step=key, shown=1)) for key in ("learning", "overfitting", "penalty"))
    assert all(text in slides for text in ("0.4713 to 0.2806", "to 0.0602", "0.7786 with the penalty, and 1.0151"))
    assert "1.0151" not in tab.finished(step="overfitting") + tab.finished(step="penalty")


@pytest.mark.parametrize("clip", ["always", "never"])
def test_divergence_is_said_on_every_screen_and_no_number_is_missing_or_endless(tab, clip):
    tab.set(factors=2, step=2, clip=clip)
    said = [{"panel": panel} for panel in ("why", "test", "compare", "plots", "learning")]
    said += [{"why": "recommend.0"}, {"panel": "test", "score": "hits"}, {"panel": "test", "score": "mae"}]
    said += [{"panel": "learning", "learning": each} for each in ("step", "map")] + [{"step": "penalty"}]
    others = [{"panel": "plots", "plot": plot, "option": "step"} for plot in ("whatif", "splits", "sweep")]
    others += [{"panel": "learning", "learning": each, "round": n} for each in ("curve", "step", "map") for n in (3, 4)]
    for view in said + others + [{"step": step.key, "shown": 2} for step in STEPS[-2:]]:
        text = words(tab.finished(predictor="factors", user=0, movie=0, **view))
        assert not re.search(r"\b(nan|inf|None)\b|\d{13}", text), view
        assert view not in said or "diverged in round" in text, view
    assert "nan" not in tab.get(f"{tab.path}/download/predictions").lower()


def test_a_title_on_the_map_opens_its_nearest(tab):
    tab.set(factors=2, factor_penalty=0)
    screen = tab.get(panel="learning", learning="map", near=0)
    assert "Nearest to Movie 1: Movie 2; Movie 4." in words(screen) and screen.count("<text") == 5


def test_a_sweep_comes_a_slice_at_a_time_can_be_stopped_and_outlasts_choosing_a_point(tab, monkeypatch):
    monkeypatch.setattr(jobs, "SLICE", 0)
    view = {"panel": "plots", "plot": "sweep"}
    assert 'progress value="0.25"' in tab.get(f"{tab.path}/plots/sweep", **view)
    stopped = tab.get(**view, paused="on")
    assert "data-work" not in stopped and "so far is 0.6839" in stopped and "Go on" in stopped
    assert "flatters" in (whole := tab.finished(**view))
    tab.set(k=3)
    score = re.search(r'rmse-neighborhood-test"[^>]*>([\d.]+)', chosen := tab.get(**view))[1]
    assert f"Use 3: test RMSE {score}" in whole and "data-work" not in chosen
    tab.edit("rate", user=0, movie=0, text="1")
    assert "data-work" in tab.get(**view)


def test_the_score_panel_works_mae_precision_and_recall(tab):
    assert "Mean absolute error: 0.5533" in tab.get(score="mae") and checked_results(words(tab.get(score="mae")))
    screen = tab.get(score="hits", corner="fn")
    assert "Liked 1 2 Not liked 0 2" in words(screen) and checked_results(words(screen)) == [1, 0.3333, 0.5]
    assert re.findall(r'id="cell-(\d-\d)" class="[^"]* lit', screen) == ["2-0", "5-4"]
    assert cell(screen, 5, 4) == "4, test, predicted 3.27, error +0.73"
    assert "Liked 1 0 Not liked 0 4" in words(tab.get(score="hits", liked=5))
    assert "undefined: none recommended" in words(tab.get(score="hits", predictor="mean"))


@pytest.mark.parametrize(("step", "said"), [("0.05", "Factors 0.0"), ("2", "The factor model diverged")])
def test_the_factors_enter_the_contest_and_students_copies(instructor, join, step, said):
    student = join()
    for option, value in (("factors", "2"), ("step", step)):
        instructor.edit("option", option=option, value=value)
    instructor.act(f"/activities/guess/{instructor.table}", cell=["5.4"])
    instructor.get()  # this fit may wait for the compiler, and a student may not poll for so long
    assert guess(student, "5.4", "3") == []
    instructor.act("/activities/ask/reveal")
    assert ("factors diverged" in part(instructor.get(), "guess")) == ("diverged" in said)
    assert said in words(student.get())
    student.act("/class/copies")
    assert "4. Factors" in part(student.http.get(student.path).text, "scoreboard")
