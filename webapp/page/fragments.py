"""Parts of the page on their own, as a notebook shows them."""

from webapp.page.grid import Face, grid
from webapp.page.render import render
from webapp.page.scene import Scene
from webapp.page.why import explain
from webapp.page.workbench import workbench

ROWS, COLUMNS = 12, 8


def ratings_html(scene: Scene) -> str:
    """Return the grid's first rows and columns, with the view's predictions if the scene has a fit."""
    rows, columns = scene.rows.lines[:ROWS], scene.columns.lines[:COLUMNS]
    return render("fragments/ratings.html", scene, grid=grid(scene, rows, columns, Face(scene.view.predictor)))


def scores_html(scene: Scene) -> str:
    return render("parts/scoreboard.html", scene, parts=workbench(scene))


def explanation_html(scene: Scene) -> str:
    """Return the explanation of the view's cell, or of the number that it has opened."""
    return render(
        "fragments/explanation.html", scene, why=explain(scene, scene.rows.lines[:0], scene.columns.lines[:0])
    )
