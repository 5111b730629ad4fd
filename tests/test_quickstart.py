"""The quick starts work as they are written."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parent.parent / "docs"


@pytest.mark.parametrize("name", ["quickstart.md", "quickstart.uk.md", "quickstart.kk.md"])
def test_the_commands_lead_to_the_table(tk, write, tmp_path, name):
    page = (DOCS / name).read_text(encoding="utf-8")
    for path, content in re.findall(r"`([^`\n]+)`:\n\n```\w+\n([^`]*)```", page):
        write(path, content)
    results = [tk(*command.split()) for command in re.findall(r"(?m)^tk (.*)", page)]
    assert [(result.code, "guess" in result.err) for result in results] == [(0, False)] * 3

    def cells(table):  # how many tests a wrong program passes is up to the generator
        return re.sub(r"WA \d+", "WA", table).split()

    assert cells(results[-1].out) == cells(re.search(r"```\n```\n([^`]*)```", page)[1])
    assert (tmp_path / "marks.csv").exists() and len(list(tmp_path.glob("marks-pages/*.html"))) == 2
