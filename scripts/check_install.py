"""Install from a built wheel and from a git URL, outside the checkout, and use the page and a packed one."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from scripts.launch import ROOT, uv
from tests.browser import lecture
from tests.browser.driving import expect_scores, launch_options, rate
from tests.harness import Server
from tests.takehome.pages import pack, started


def check(source: str, folder: Path) -> None:
    subprocess.run([uv(), "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([uv(), "pip", "install", "--quiet", "--python", folder, source], check=True, cwd=folder)
    command = shutil.which("ratings-lab", path=folder / ("Scripts" if sys.platform == "win32" else "bin"))
    server = Server(folder / "data", command=[command])
    try:
        with sync_playwright() as playwright:
            page, failed = playwright.chromium.launch(**launch_options()).new_page(), []
            page.on("requestfailed", lambda request: failed.append(request.url))
            page.on("response", lambda response: response.status >= 400 and failed.append(response.url))
            page.goto(server.link)
            expect_scores(page, lecture.SCORES)
            rate(page, 1, 1, "1")
            expect_scores(page, lecture.rmse(lecture.edited({(1, 1): 1})))
            assert not failed, failed
            pack(folder / "page.html", command=[command])
            page.context.set_offline(True)
            page.goto((folder / "page.html").as_uri())
            rate(started(page), 1, 1, "1")
            expect_scores(page, lecture.rmse(lecture.edited({(1, 1): 1})))
    finally:
        server.kill()
    print(f"Works when installed from {source}")


with tempfile.TemporaryDirectory() as name:
    subprocess.run([uv(), "build", "--quiet", "--out-dir", name, ROOT], check=True)
    check(str(next(Path(name).glob("*.whl"))), Path(name, "from-wheel"))
    check(f"git+{ROOT.as_uri()}", Path(name, "from-git"))
