"""The page's own markup and styles, for a notebook. The templates are loaded only when something is shown."""

import re
from functools import cache

from webapp.model.evaluation import Evaluation
from webapp.model.fit import Predictor
from webapp.model.table import Table

SHEETS = ("tokens", "base", "grid", "working", "workbench", "notebook")


def table_html(table: Table) -> str:
    from webapp.page import fragments
    from webapp.page.scene import Scene

    return styled(fragments.ratings_html(Scene.of(table)))


def result_html(table: Table, evaluation: Evaluation) -> str:
    from webapp.page import fragments
    from webapp.page.scene import Scene

    scene = Scene.of(table, evaluation)
    return styled(fragments.scores_html(scene) + fragments.ratings_html(scene))


def explanation_html(table: Table, evaluation: Evaluation, cell: tuple[int, int], predictor: Predictor) -> str:
    from webapp.page import fragments
    from webapp.page.scene import Scene
    from webapp.page.view import View

    view = View(predictor=predictor, user=cell[0], movie=cell[1])
    return fragments.explanation_html(Scene.of(table, evaluation, view))


def styled(html: str) -> str:
    return f'<style>{_styles()}</style><div class="ratings-lab">{html}</div>'


def sentences(html: str) -> str:
    """Return the words of some markup, with a line for each paragraph and each row.

    >>> print(sentences("<h2>Why?</h2><svg><text>1</text></svg><tr><th>A &amp; B</th><td>3</td></tr>"))
    Why?
    A & B 3
    """
    from markupsafe import Markup

    html = re.sub(r"</t[dh]>", " ", re.sub(r"<svg.*?</svg>", "", html, flags=re.S))
    return "\n".join(filter(None, (Markup(block).striptags() for block in re.split(r"</(?:h\d|p|tr|li)>", html))))


@cache
def _styles() -> str:
    """Nest the page's rules in one class, so that they leave the notebook around them alone."""
    from webapp.page.render import ASSETS

    rules = "".join((ASSETS / "static" / "css" / f"{sheet}.css").read_text(encoding="utf-8") for sheet in SHEETS)
    rules = re.sub(r"/\*.*?\*/|@font-face \{.*?\}", "", rules, flags=re.S)
    return ".ratings-lab { " + " ".join(re.sub(r":root|\bbody\b(?<![-\w]body)", "&", rules).split()) + " }"
