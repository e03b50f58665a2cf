import shutil
import subprocess
import sys

from jinja2 import DictLoader, Environment

from webapp.page.render import CompiledTemplates

NOTEBOOK = """
import sys
from webapp.examples import EXAMPLES
from webapp.model.evaluation import evaluate
from webapp.page import fragments
from webapp.page.scene import Scene
from webapp.page.screen import Frame, table_screen
from webapp.page.view import View

table = EXAMPLES["lecture"].table()
scene = Scene.of(table, evaluate(table.ratings, table.scale, table.method), View(user=5, movie=4))
assert "Movie 5" in fragments.ratings_html(Scene.of(table))
assert "0.6839" in fragments.scores_html(scene)
assert "Why 3.27?" in fragments.explanation_html(scene)
assert "Why 3.27?" in table_screen(scene, Frame())
assert not {"flask", "werkzeug", "sqlite3", "uvicorn"} & set(sys.modules)
"""


def test_a_table_renders_with_no_web_stack_or_database():
    subprocess.run([sys.executable, "-c", NOTEBOOK], check=True)


def test_templates_render_when_their_cache_is_removed_or_cannot_be_written(tmp_path):
    folder = tmp_path / "cache"
    templates = Environment(loader=DictLoader({n: n for n in "abc"}), bytecode_cache=CompiledTemplates(str(folder)))
    assert templates.get_template("a").render() == "a"
    shutil.rmtree(folder)
    assert templates.get_template("b").render() == "b" and list(folder.iterdir())
    shutil.rmtree(folder)
    folder.touch()
    assert templates.get_template("c").render() == "c"
