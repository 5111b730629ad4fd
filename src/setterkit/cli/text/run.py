"""The table of solutions by subtask, as text and as CSV."""

from __future__ import annotations

from fractions import Fraction

from setterkit.base.visible import visible, visible_lines
from setterkit.cli.text.tables import aligned, csv_file, inert
from setterkit.jury.records import UNJUDGED, Judgement, SolutionResult, points_text
from setterkit.jury.scoring import Score


def text(judgement: Judgement, own: bool) -> str:
    results = judgement.solutions
    blocks = _columns(results[0].score)
    heads = [f"{visible(name)}/{points_text(points)}" for name, points, _ in blocks]
    rows = [
        [
            "solution",
            "verdict",
            f"score/{points_text(results[0].score.maximum)}",
            *heads,
            f"passed/{len(judgement.tests)}",
            "slowest",
            "first failure",
        ]
    ]
    for result in results:
        slowest = f"{result.slowest.seconds:.2f} of {result.time_limit:g} s" if result.slowest else "-"
        passed = f"{result.passed}{'+' * result.cut_short}" if result.judged else "-"
        figures = *_scores(result, "-"), passed, slowest
        rows.append([visible(result.solution.name), result.verdict, *figures, _why(result)])
    parts = [_details(results[0])] if len(results) == 1 else []
    parts += [aligned(rows, range(2, len(rows[0]) - 1)), _summary(judgement, own)]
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
    return aligned(rows, (2, 3)) + skipped


def _summary(judgement: Judgement, own: bool) -> str:
    results, tests = judgement.solutions, len(judgement.tests)
    lines = [f"{visible(result.solution.name)}: {result.surprise}" for result in results if result.surprise]
    if len(results) > 1 and any(result.cut_short for result in results):
        lines.insert(
            0, "+ means that tests were skipped once they could not change the score; --all runs them"
        )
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
    return [points_text(score) if result.judged else none for score in scores]


def _columns(score: Score) -> list[tuple[str, Fraction, Fraction]]:
    """Name, points and score. The samples share one column, and a lone block would repeat the total."""
    columns = [(block.name, block.points, block.score) for block in score.blocks if not block.sample]
    if samples := [block for block in score.blocks if block.sample]:
        columns.insert(
            0, ("samples", Fraction(sum(b.points for b in samples)), Fraction(sum(b.score for b in samples)))
        )
    return columns if len(columns) > 1 else []


def as_csv(judgement: Judgement) -> bytes:
    names = [inert(name) for name, _, _ in _columns(judgement.solutions[0].score)]
    rows = [["solution", "verdict", "score", *names, "seconds", "time_limit", "failed_test", "message"]]
    rows[0] += "passed", "skipped"
    for result in judgement.solutions:
        times = f"{result.slowest.seconds:.3f}" if result.slowest else "", f"{result.time_limit:g}"
        why = (inert(result.failure.name), inert(result.failure.message)) if result.failure else ("", "")
        rows.append([inert(result.solution.name), result.verdict, *_scores(result, ""), *times, *why])
        rows[-1] += str(result.passed) if result.judged else "", str(len(result.skipped))
    return csv_file(rows)
