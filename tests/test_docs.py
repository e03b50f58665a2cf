import re
import subprocess
from pathlib import Path

import pytest

from tests.harness import COMMAND

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


@pytest.mark.parametrize("command", [[], ["evaluate"], ["exercises"], ["pack"]])
def test_every_flag_is_documented(command):
    usage = subprocess.run([*COMMAND, *command, "--help"], capture_output=True, text=True, check=True).stdout
    documented = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    assert set(re.findall(r"--[a-z-]*[a-z]\b", usage)) - set(re.findall(r"--[a-z-]+", documented)) == {"--help"}
