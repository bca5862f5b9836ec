"""The examples in the manual run.

On each page, a block whose first line is a comment with a file name is written to that file. The `sh` blocks
run in order, and then the other `python` blocks as one program. `console` blocks are not run here.
"""

import os
import re
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(python|java|sh|ini)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples(command, tmp_path, page):
    program, commands = "", []
    for language, code in blocks(page):
        if named := re.match(r"(?:#|//) ([\w/]+\.\w+)\n", code):
            (tmp_path / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / named[1]).write_text(code, "utf-8")
        elif language == "sh":
            commands.append(["bash", "-ec", code])
        else:
            assert language == "python", f"this block needs a file name:\n{code}"
            program += code
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for args in [*commands, [sys.executable, "-c", program]]:
        result = command(*args, env={"PATH": path})
        assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
