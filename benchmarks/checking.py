"""`tk check` beside testlib's checkers, `cmp`, and the start of Python with Typer."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from harness import TK, WORK, Command, Row, compare, compile_cpp, made, report, testlib_dir, wanted

FLOATS_CPP = r"""
#include "testlib.h"
int main(int argc, char* argv[]) {
    registerTestlibCmd(argc, argv);
    int count = 0;
    while (!ans.seekEof()) {
        double expected = ans.readDouble(), found = ouf.readDouble();
        count++;
        if (!doubleCompare(expected, found, 1e-6))
            quitf(_wa, "number %d: expected %.9f, found %.9f", count, expected, found);
    }
    quitf(_ok, "%d numbers", count);
}
"""
PLAIN = "input: [n]\nvalues:\n  n: 1..1e9\n"
PROBLEMS = {
    "exact": (PLAIN, "mode: exact"),
    "tokens": (PLAIN, "mode: tokens"),
    "floats": (PLAIN, "tolerance: 1e-6"),
    "declared": (
        PLAIN + "  x: {range: -1000..1000, decimals: 0..9}\noutput: [{repeat: n, line: x}]",
        "tolerance: 1e-6",
    ),
}


@cache
def integers() -> bytes:
    """1e7 of them on one line: 104 MB."""
    blocks = np.random.default_rng(1).integers(-(10**9), 10**9, (100, 10**5))
    return " ".join(" ".join(map(str, block.tolist())) for block in blocks).encode() + b"\n"


def decimals(places: int) -> bytes:
    values = np.random.default_rng(2).uniform(-1000, 1000, 10**6).tolist()
    return "".join(f"{value:.{places}f}\n" for value in values).encode()


def check(problem: str, *files: Path, says: str = "AC") -> Command:
    for folder, text in zip(("validators", "checkers"), PROBLEMS.get(problem, ()), strict=False):
        made(f"check/{folder}/{problem}.yaml", text.encode)
    args = [TK, "-C", WORK / "check", "check", problem, *files]
    return Command(args, exit_code=int(says != "AC"), verify=lambda printed: printed.startswith(says))


def _token_rows(given: Path) -> Iterator[Row]:
    for work, name, spaced, says, target in (
        ("compare 1e7 tokens, one a line", "lines", lambda: integers().replace(b" ", b"\n"), "AC", 4),
        ("compare 1e7 tokens, two spaces apart", "wide", lambda: integers().replace(b" ", b"  "), "AC", 4),
        (
            "compare 1e7 tokens, the last wrong",
            "wrong",
            lambda: integers().replace(b" ", b"\n")[:-1] + b"0",
            "WA",
            None,
        ),
    ):
        if wanted(work):
            files = given, made(f"check/{name}.out", spaced), made("check/integers.ans", integers)
            wcmp = compile_cpp((testlib_dir() / "wcmp.cpp").read_text())
            words = "ok 10000000 tokens" if says == "AC" else "wrong answer 10000000th"
            peer = Command(
                [wcmp, *files], exit_code=int(says != "AC"), verify=lambda text, w=words: w in text
            )
            yield compare(work, "testlib's `wcmp`", peer, check("tokens", *files, says=says), target)


def rows() -> Iterator[Row]:
    given = made("check/million.in", lambda: b"1000000\n")
    yield from _token_rows(given)
    for work, problem, target in (
        ("compare 1e6 floats that differ within tolerance", "floats", 2),
        ("compare 1e6 floats, and hold the answer to `output:`", "declared", None),
    ):
        if wanted(work):
            files = (
                given,
                made("check/floats.out", lambda: decimals(7)),
                made("check/floats.ans", lambda: decimals(9)),
            )
            peer = Command(
                [compile_cpp(FLOATS_CPP), *files], verify=lambda text: "ok 1000000 numbers" in text
            )
            yield compare(work, "testlib", peer, check(problem, *files), target)
    if wanted(work := "compare 100 MB exactly"):
        pair = made("check/integers.out", integers), made("check/integers.ans", integers)
        yield compare(work, "`cmp`", Command(["cmp", *pair]), check("exact", given, *pair), 1 / 4)
    if wanted(work := "check one small file, answer given"):
        sky = made("check/sky.in", lambda: b"3 4\nc..c\n..c.\n....\n")
        minutes = made("check/sky.ans", lambda: b"0 1 2 0\n-1 -1 0 1\n-1 -1 -1 -1\n")
        peer = Command([sys.executable, "-c", "import typer"])
        yield compare(work, "`import typer`", peer, check("clouds", sky, minutes, minutes), 1 / 2)


if __name__ == "__main__":
    report(rows())
