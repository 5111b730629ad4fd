"""Figures, graphs and mazes through `tk show`, the search, the audit and an exported validator."""

import subprocess
import sys

import pytest

POINTS = "input: [n, {repeat: n, line: x y, points: general polygon ccw}]\nvalues: {n: 3..12, x y: 0..99}"
GRAPH = "input: [n m, {repeat: m, line: u v, graph: %s}]\nvalues: {n: 1..12, m: 0..66, u v: 1..n}\n"
MAZE = """input: [h w, {repeat: h, line: row}]
values: {h w: 1..9, row: {chars: '.#ST', length: w}}
require: ["reachable(row, 'S', 'T', '.')", "connected(row, '.ST')"]"""


@pytest.mark.parametrize(
    ("description", "said", "bad"),
    [
        (POINTS, "x y are in anticlockwise order", "4/0 0/5 5/5 0/0 9"),
        (GRAPH % "cactus" + "require: max_degree(u, v) <= 4", "form a cactus", "2 3/1 2/1 2/1 2"),
        (GRAPH % "tournament strongly-connected", "a strongly connected tournament", "2 1/1 2"),
        (GRAPH % "dag" + "require: reachable(u, v, 1, n)", "reachable(u, v, 1, n)", "2 1/2 1"),
        (MAZE, "connected(row, '.ST')", "1 3/S#T"),
    ],
    ids=["points", "cactus", "tournament", "reachable", "maze"],
)
def test_every_command_takes_it(description, said, bad, tk, write, tmp_path):
    write("validators/p.yaml", description)
    write("reference/p/solution.py", "import sys\nprint(len(sys.stdin.read().split()) % 3)\n")
    assert said in tk("show", "p").out
    assert tk("gen", "p", "--count", 6, "--jobs", 1, "--effort", int(description == MAZE)).code == 0
    assert tk("export", "p", "--format", "kattis-2025", "--out", "package").code == 0
    (script,) = (tmp_path / "package").rglob("input_validators/**/*.py")
    assert "import numpy" not in script.read_text()
    good = max((path.read_text() for path in (tmp_path / "testsets/p").glob("*.in")), key=len)
    for data, code in ((good, 42), (bad.replace("/", "\n") + "\n", 43)):
        done = subprocess.run([sys.executable, "-I", "-S", script], input=data.encode(), check=False)
        assert done.returncode == code
