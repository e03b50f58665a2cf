"""Writes the take-home page. It starts from an empty data folder, so nothing else of the instructor's can get in."""

import base64
import gzip
import json
import re
import secrets
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path

from webapp.examples import EXAMPLES
from webapp.model.table import Table
from webapp.page.render import ASSETS, PACKAGE, render
from webapp.takehome.adapter import Adapter
from webapp.takehome.limits import check_packable
from webapp.web.lab import INSTRUCTOR

RUNTIME = Path(__file__).parent / "runtime"  # filled by the build hook
# These are plain Python, or can run as such, so the installed ones go into the page.
LIBRARIES = "blinker cachetools chardet click flask itsdangerous jinja2 markupsafe segno werkzeug"
LEFT_OUT = re.compile(r"/__pycache__/|^webapp/(cli|takehome/runtime|templates|static)/")


def pack(table: Table, origin: str = "") -> bytes:
    check_packable(table)
    with tempfile.TemporaryDirectory() as folder, closing((adapter := Adapter(Path(folder))).lab) as lab:
        for opened_on in lab.tables.owned_by(INSTRUCTOR):
            lab.tables.erase(opened_on.id)
        lab.tables.create(table, INSTRUCTOR, origin if origin in EXAMPLES else "")
        *_, page, address = adapter.respond("GET", "/", {}, b"", scripts=False)
        work = adapter.take() or b""
    parts = {path.name.removesuffix(".gz"): path.read_bytes() for path in sorted(RUNTIME.glob("*.gz"))}
    parts |= {"app.zip": gzip.compress(_app(), 6), "work": gzip.compress(work)}
    ending = render(
        "takehome/ending.html",
        id=secrets.token_hex(12),
        address=address,
        parts={name: base64.b64encode(data).decode() for name, data in parts.items()},
        source=lambda name: (ASSETS / "static" / "takehome" / name).read_text(encoding="utf-8"),
        licenses=_licenses(),
    )
    before, _, after = page.decode().rpartition("</body>")
    return f"{before}{ending}</body>{after}".encode()


def _app() -> bytes:
    archive = BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, path in _sources():
            zipped.writestr(zipfile.ZipInfo(name), path.read_bytes())
    return archive.getvalue()


def _sources() -> Iterator[tuple[str, Path]]:
    for path in PACKAGE.rglob("*.*"):
        if path.is_file() and not LEFT_OUT.search(name := path.relative_to(PACKAGE.parent).as_posix()):
            yield name, path
    for path in (*ASSETS.glob("templates/**/*.*"), *ASSETS.glob("static/**/*.*")):
        yield f"webapp/{path.relative_to(ASSETS).as_posix()}", path
    for library in LIBRARIES.split():
        for file in distribution(library).files or ():
            # chardet keeps its models in .bin files, and Flask's test client asks for Werkzeug's version.
            if file.suffix in (".py", ".bin") or file.name == "METADATA":
                yield file.as_posix(), Path(file.locate())


def _licenses() -> dict[str, str]:
    texts: dict[str, str] = json.loads((RUNTIME / "licenses.json").read_bytes())
    texts["Inter"] = (ASSETS / "static" / "vendor" / "inter-license.txt").read_text(encoding="utf-8")
    for library in LIBRARIES.split():
        files = distribution(library).files or ()
        texts |= {file.as_posix(): file.read_text("utf-8") for file in files if file.name.startswith("LICENSE")}
    return texts
