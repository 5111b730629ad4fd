"""The table of solutions by subtask, as text and as CSV."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Container, Sequence
from fractions import Fraction

from rich.cells import cell_len

from setterkit.base.visible import visible, visible_lines
from setterkit.jury.records import UNJUDGED, Judgement, SolutionResult
from setterkit.jury.scoring import Score


def text(judgement: Judgement, own: bool) -> str:
    results = judgement.solutions
    blocks = _columns(results[0].score)
    heads = [f"{visible(name)}/{_points(points)}" for name, points, _ in blocks]
    rows = [
        [
            "solution",
            "verdict",
            f"score/{_points(results[0].score.maximum)}",
            *heads,
            "slowest",
            "first failure",
        ]
    ]
    for result in results:
        slowest = f"{result.slowest.seconds:.2f} of {result.time_limit:g} s" if result.slowest else "-"
        rows.append(
            [visible(result.solution.name), result.verdict, *_scores(result, "-"), slowest, _why(result)]
        )
    parts = [_details(results[0])] if len(results) == 1 else []
    parts += [_aligned(rows, range(2, len(rows[0]) - 1)), _summary(judgement, own)]
    return "\n\n".join(filter(None, parts))


def _details(result: SolutionResult) -> str:
    if not result.tests:
        return visible_lines(result.failure.stderr.strip()) if result.failure else ""
    rows = [["test", "verdict", "seconds", "MiB", ""]]
    for test in result.tests:
        partial = f"score {float(test.score):.4g}: " if 0 < test.score < 1 else ""
        figures = f"{test.seconds:.2f}", f"{test.memory_bytes / 2**20:.0f}"
        rows.append([visible(test.name), test.verdict, *figures, partial + test.message])
    skipped = (
        f"\n{len(result.skipped)} more cannot change the score; --all runs them" if result.skipped else ""
    )
    return _aligned(rows, (2, 3)) + skipped


def _summary(judgement: Judgement, own: bool) -> str:
    results, tests = judgement.solutions, len(judgement.tests)
    lines = [f"{visible(result.solution.name)}: {result.surprise}" for result in results if result.surprise]
    good = sum(
        not r.surprise and r.verdict not in ("FAIL", UNJUDGED) if own else r.verdict == "AC" for r in results
    )
    what = "as expected" if own else "accepted"
    return "\n".join([*lines, f"{good} of {len(results)} {what}, on {tests} test{'s' * (tests != 1)}"])


def _why(result: SolutionResult) -> str:
    failure = result.failure
    return "" if failure is None else ": ".join(filter(None, (visible(failure.name), failure.message)))


def _scores(result: SolutionResult, none: str) -> list[str]:
    scores = result.score.total, *(score for _, _, score in _columns(result.score))
    return [_points(score) if result.judged else none for score in scores]


def _columns(score: Score) -> list[tuple[str, Fraction, Fraction]]:
    """Name, points and score. The samples share one column, and a lone block would repeat the total."""
    columns = [(block.name, block.points, block.score) for block in score.blocks if not block.sample]
    if samples := [block for block in score.blocks if block.sample]:
        columns.insert(
            0, ("samples", Fraction(sum(b.points for b in samples)), Fraction(sum(b.score for b in samples)))
        )
    return columns if len(columns) > 1 else []


def _points(value: Fraction) -> str:
    """Rounded down, so that a score short of full never shows as full."""
    return f"{math.floor(value * 10_000) / 10_000:.4f}".rstrip("0").rstrip(".")


def _aligned(rows: Sequence[Sequence[str]], right: Container[int]) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        space = " " * (widths[index] - cell_len(cell))
        return space + cell if index in right else cell + space

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows)


def as_csv(judgement: Judgement) -> bytes:
    """With a byte order mark, without which Excel garbles names that are not ASCII."""
    file = io.StringIO()
    writer = csv.writer(file)
    names = [_inert(name) for name, _, _ in _columns(judgement.solutions[0].score)]
    writer.writerow(
        ["solution", "verdict", "score", *names, "seconds", "time_limit", "failed_test", "message"]
    )
    for result in judgement.solutions:
        times = f"{result.slowest.seconds:.3f}" if result.slowest else "", f"{result.time_limit:g}"
        why = (_inert(result.failure.name), _inert(result.failure.message)) if result.failure else ("", "")
        writer.writerow([_inert(result.solution.name), result.verdict, *_scores(result, ""), *times, *why])
    return file.getvalue().encode("utf-8-sig")


def _inert(cell: str) -> str:
    """A spreadsheet takes a cell that starts with = + - or @ for a formula; some also split cells at ';'."""
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@＝＋－＠")) else part
        for part in visible(cell).split(";")
    )
