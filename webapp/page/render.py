"""Templates to HTML, for the server and for a notebook alike."""

import zlib
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from webapp.examples import EXAMPLES
from webapp.model.limits import MAX_BYTES, MAX_CELLS
from webapp.page import equations
from webapp.page.predictors import UNITS
from webapp.page.scene import Scene

PACKAGE = Path(__file__).parent.parent
# A wheel carries the templates and static files inside the package. A checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
_VERSIONS = [(file.name, file.stat().st_size, file.stat().st_mtime) for file in sorted(ASSETS.glob("static/**/*.*"))]
STATIC = f"/static/{zlib.crc32(str(_VERSIONS).encode()):08x}"  # a URL that changes with any static file


class CompiledTemplates(FileSystemBytecodeCache):
    """Compiling the templates would double the time to start. A folder that is gone, full or locked costs only that."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


TEMPLATES = Environment(
    loader=FileSystemLoader(ASSETS / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
    auto_reload=False,
    bytecode_cache=CompiledTemplates(str(Path(__file__).parent / "__pycache__")),
)
TEMPLATES.globals.update(eq=equations, units=UNITS, static=STATIC, megabytes=MAX_BYTES >> 20, most_cells=MAX_CELLS)


def context(scene: Scene) -> dict[str, object]:
    """The names that every template about a table uses."""
    return {"s": scene, "f": scene.numbers, "example": EXAMPLES.get(scene.document.origin)}


def render(template: str, scene: Scene | None = None, /, **names: object) -> str:
    return TEMPLATES.get_template(template).render(context(scene) if scene else {}, **names)
