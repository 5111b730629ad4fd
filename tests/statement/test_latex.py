"""The exported LaTeX, compiled with only the packages that judges' templates share."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from exchange.fixtures import put

pytestmark = pytest.mark.skipif(not os.environ.get("CI_LATEX"), reason="needs pdfLaTeX; .ci/run installs it")

PREAMBLE = r"""
\documentclass{article}
\usepackage[T2A]{fontenc}
\usepackage{amsmath,amssymb,graphicx}
\tracinglostchars=3
\newcommand{\problemname}[1]{\section*{#1}}
"""
AWKWARD = r"""# 100% of A_B & {C}

\input{missing} ^^5c ~ # < > | "a" «б» — ≤ 10⁹ × № ’
`\end{document}` $\input{missing}$ $x^{{{n.max}}}$ $я ≠ 5%$

![A page](<figures/сторінка 1.pdf>)

| a | b |
|---|---|
| *c* | d |
| [e] | $\|s\|$ |

- [f] g\
  [h]

```
\end{verbatim}
```
"""


def compiled(tk, tmp_path, name, tests):
    done = tk("export", name, "--format", "kattis-legacy", "--tests", tests, "--out", "package")
    assert done.code == 0, done.err
    folder = tmp_path / "package/problem_statement"
    names = sorted(path.name for path in folder.glob("*.tex"))
    inputs = "\n".join(rf"\input{{{name}}}" for name in names)
    (folder / "main.tex").write_text(rf"{PREAMBLE}\begin{{document}}{inputs}\end{{document}}")
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "main.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    assert run.returncode == 0, run.stdout[-2000:]
    return names, run.stdout


@pytest.mark.parametrize(
    ("name", "language", "input"),
    [("clouds", "kk", "1 1\nc\n"), ("minesweeper", "uk", "1\n*\n"), ("world-tour", "uk", "2 1\n500\nx\nx\n")],
)
def test_the_shipped_statements(tk, tmp_path, name, language, input):
    shipped = Path(__file__).parents[2]
    for part in f"validators/{name}.yaml", f"reference/{name}/solution.py":
        put(tmp_path, {part: (shipped / part).read_bytes(), "tests/1.in": input})
    shutil.copytree(shipped / "seeds" / name, tmp_path / "seeds" / name)
    assert compiled(tk, tmp_path, name, "tests")[0] == ["problem.en.tex", f"problem.{language}.tex"]


def test_every_construct_and_every_special_character(tk, tmp_path):
    shutil.copytree(Path(__file__).with_name("showcase"), tmp_path, dirs_exist_ok=True)
    assert tk("statement", "roads", "--out", "seeds/roads/figures/сторінка 1.pdf").code == 0
    put(tmp_path, {"seeds/roads/statement.ru.md": AWKWARD, "t/1.in": "2 1\n0 0\n1 2\na\n", "t/1.out": "0\n"})
    names, log = compiled(tk, tmp_path, "roads", "t")
    assert names == ["problem.en.tex", "problem.ru.tex"] and "201.pdf" in log.replace("\n", "")
