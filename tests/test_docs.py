"""The manual's examples work."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(r"```yaml\n([^`]*)```\n(?:```python\n([^`]*)```\n)?```text\n([^`]*)```")
PAGES = [(ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("language.md", "recipes.md")]


@pytest.mark.parametrize(
    ("description", "code", "sample"),
    [found for page in PAGES for found in EXAMPLE.findall(page)],
    ids=lambda _: "",
)
def test_an_example_validates_and_generates(tk, write, description, code, sample):
    write("validators/example.yaml", description)
    if code:
        write("validators/example.py", code)
    assert tk("validate", "example", write("1.in", sample)).code == 0
    assert tk("validate", "example", write("2.in", sample + "-\n\n")).code == 1
    assert tk("show", "example").code == 0
    made = tk("gen", "example", "--count", 6, "--no-answers", "--effort", 0)
    assert made.code == 0, made.err
    assert len(tk("validate", "example", "testsets/example", "--json").json["files"]) == 6


def test_every_description_is_an_example():
    assert all(page.count("```yaml") == len(EXAMPLE.findall(page)) for page in PAGES)


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
