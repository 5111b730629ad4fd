"""One person's outputs, judged as if a program had printed them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.execute.records import Run
from setterkit.jury.jury import Jury
from setterkit.jury.listed import for_test
from setterkit.jury.records import JudgeTest, TestResult
from setterkit.jury.trial import result_of
from setterkit.store.outputs import open_outputs
from setterkit.store.solutions import Solution
from setterkit.store.tests import StoredTest


def judge_outputs(
    jury: Jury, solution: Solution, tests: Sequence[JudgeTest], part: slice
) -> tuple[list[TestResult], str]:
    """With a remark on the files that are not used. An archive that cannot be opened stops nobody else."""
    names = {test.name: test.name.partition("@")[0] if test.listed else test.name for test in tests}
    stored = {
        names[test.name]: StoredTest(names[test.name], test.input, None, test.name)
        for test in tests
        if isinstance(test.input, Path)
    }

    def judged(test: JudgeTest) -> TestResult:
        if (file := outputs.by_test.get(names[test.name])) is None:
            return TestResult(test.name, "WA", message="there is no output for this test")
        if file.path.stat().st_size > jury.spec.limits.output_bytes:
            return TestResult(test.name, "OLE", message=f"{file.name} is over the limit on output")
        checker = for_test(jury, test.input, test.listed).checker
        return result_of(test.name, Run("OK"), checker.check(test.input, file.path, test.answer))

    with ExitStack() as stack:
        try:
            outputs = stack.enter_context(open_outputs(solution.path, [*stored.values()], jury.name_encoding))
        except UsageError as error:
            return [TestResult(test.name, "WA", message=error.message) for test in tests[part]], ""
        unused = ", ".join(file.name for file in outputs.unmatched[:5])
        return list(map(judged, tests[part])), unused and f"{solution.name}: the output of no test: {unused}"
