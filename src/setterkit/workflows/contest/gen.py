"""Makes each test set that is missing or stale."""

from __future__ import annotations

from setterkit.base.errors import TkError
from setterkit.execute.executor import Executor
from setterkit.jury.jury import Jury
from setterkit.workflows.contest.standing import Round, Standing
from setterkit.workflows.gen.build import build
from setterkit.workflows.progress import Progress
from setterkit.workflows.sets import open_set


def generate(round: Round, executor: Executor, progress: Progress, force: bool, **asked: int | None) -> None:
    """`asked` may have a count, a seed and an effort; a set that was made with others is made anew."""

    def job(jury: Jury, standing: Standing) -> None:
        kept = 0 if force else _fresh_tests(jury, executor, progress, asked)
        count = kept
        if not kept:
            built = build(jury, executor, progress=progress, **asked)  # type: ignore[arg-type]
            count = len(built.manifest["tests"])
            standing.notes += built.notes
        standing.cells["tests"] = f"{count}, {'up to date' if kept else 'written'}"
        standing.facts |= {"count": count, "skipped": bool(kept)}

    round.each("tests", job)


def _fresh_tests(jury: Jury, executor: Executor, progress: Progress, asked: dict[str, int | None]) -> int:
    """How many a whole set has, if it is up to date; otherwise 0."""
    try:
        with open_set(jury, None, executor, progress) as found:
            made = {**(found.manifest or {}), "count": len(found.tests)}
            if made.get("complete") and made["count"] < (asked.get("count") or 0):
                made["count"] = asked["count"]
            whole = "subtask" not in made and all(test.answer for test in found.tests)
            as_asked = all(value in (None, made.get(key)) for key, value in asked.items())
            return len(found.tests) if whole and as_asked else 0
    except TkError:  # making the set mends it, or fails with the cause
        return 0
