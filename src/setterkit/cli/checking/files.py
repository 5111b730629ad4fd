"""`tk check` on single files, and a result in words."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.check.records import CheckResult, plain_number
from setterkit.jury.jury import Jury
from setterkit.jury.outputs import check_output
from setterkit.store.files import require_file


def check_files(jury: Jury, paths: Sequence[Path], earlier: Sequence[Path] = ()) -> CheckResult:
    """For the input, the output and perhaps the answer; and the outputs of earlier passes."""
    if sum(str(path) == "-" for path in (*paths, *earlier)) > 1:
        raise UsageError("only one file can come from standard input")
    # What a checker in Python prints must not mix with the result.
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        input, output, *given = (stack.enter_context(_regular(path)) for path in paths)
        before = [stack.enter_context(_regular(path)) for path in earlier]
        return check_output(jury, input, output, given[0] if given else None, str(paths[0]), before)


@contextmanager
def _regular(path: Path) -> Iterator[Path]:
    """A file that can be read more than once: a pipe is copied."""
    with ExitStack() as stack:
        try:
            stream = (
                sys.stdin.buffer if str(path) == "-" else stack.enter_context(require_file(path).open("rb"))
            )
        except OSError as error:
            raise UsageError(f"cannot be read: {error.strerror}", str(path)) from None
        if str(path) == "-" or not path.is_file():
            import shutil
            import tempfile

            path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tk-check-")), "copy")
            with path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
        yield path


def describe(result: CheckResult, paths: dict[str, str]) -> str:
    place = (
        f"{visible(paths[result.file])}:{result.line}:{result.column}: " if result.line is not None else ""
    )
    partial = f"(score {plain_number(result.score):.6g}) " if 0 < result.score < 1 else ""
    lines = [f"{result.verdict} {partial}{place}{result.message}"]
    expected, found = result.expected, result.found
    caret = max((side.caret for side in (expected, found) if side), default=0)
    for label, side in ("expected", expected), ("found", found):
        if side:
            lines.append(f"    {label:<9}{' ' * (caret - side.caret)}{side.text}")
    if found:
        lines.append(f"{' ' * (13 + caret)}^")
    return "\n".join(lines)
