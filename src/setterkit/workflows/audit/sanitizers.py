"""Right solutions in C and C++, run under the address and undefined-behaviour sanitizers.

A program that overflows or reads past an array may pass here, and answer otherwise on the judge.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from setterkit.base.visible import visible
from setterkit.execute.build import build
from setterkit.execute.executor import Executor
from setterkit.execute.probe.native.build import is_native, with_options
from setterkit.execute.records import Run
from setterkit.jury.jury import Jury
from setterkit.jury.records import UNJUDGED, Judgement, JudgeTest
from setterkit.jury.trial import judge_test
from setterkit.store.solutions import Solution
from setterkit.workflows.audit.records import AuditFinding
from setterkit.workflows.progress import Progress, tracked

_SETTINGS = (
    "_sanitize.h",
    b'#ifdef __cplusplus\nextern "C"\n#endif\n__attribute__((weak)) '  # a grader has it too
    b"const char *__asan_default_options(void) "
    b'{ return "detect_leaks=0:print_legend=0:quarantine_size_mb=16:allocator_may_return_null=1"; }\n',
)
_OPTIONS = (
    *("-O1", "-g1", "-w", "-include", _SETTINGS[0]),
    *("-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
    *(("-no-pie",) if sys.platform == "linux" else ()),  # or it may be loaded where the sanitizer's heap goes
)
_SLOWER, _LARGER = 10, 4
# Its frames are larger, so a stack that overflows here says nothing.
_REPORT = (
    rb"(?m)^(\S+):(\d+):\d+: runtime error: (.*)|^SUMMARY: AddressSanitizer: (?!stack-overflow)(\S+) (\S*)"
)
_NO_START = rb"AddressSanitizer failed to allocate.*|Shadow memory range interleaves.*"  # it maps terabytes


def sanitized(jury: Jury, judgement: Judgement, executor: Executor, progress: Progress) -> list[AuditFinding]:
    """Each solution runs on the tests that it passed, up to the first that shows a fault."""
    tasks = [
        (result.solution, {test.name for test in result.tests if test.verdict == "AC"})
        for result in judgement.solutions
        if result.solution.role != "wrong"
        and result.verdict not in ("CE", UNJUDGED)
        and is_native(result.solution.program)
    ]
    found = executor.map(partial(_finding, jury, judgement.tests), tasks)
    return list(filter(None, tracked(found, progress, "running sanitizers", len(tasks)))) if tasks else []


def _finding(jury: Jury, tests: Sequence[JudgeTest], task: tuple[Solution, set[str]]) -> AuditFinding | None:
    (solution, passed), limits = task, jury.spec.limits
    program = with_options(replace(solution.program, files=(*solution.program.files, _SETTINGS)), *_OPTIONS)
    if isinstance(failed := build(program), Run):
        message = f"{solution.name} does not build with the sanitizers: {failed.message}"
        return AuditFinding("no-sanitizer", False, message, "Install the compiler's libasan and libubsan")
    memory = _LARGER * limits.memory_bytes + (256 << 20)
    limits = replace(limits, seconds=_SLOWER * limits.seconds, memory_bytes=memory)
    for test in (test for test in tests if test.name in passed):
        done = judge_test(jury, program, test.input, test.answer, limits=limits, listed=test.listed)
        if report := re.search(_REPORT, done.stderr):
            place = report[5] if report[4] else b"%s:%s" % report.group(1, 2)
            line = re.search(rb"%s:(\d+)" % re.escape(program.files[0][0].encode()), place)
            where = solution.name + (f":{line[1].decode()}" if line else "")
            return AuditFinding(
                "undefined-behaviour",
                True,
                f"{where}: on test {test.name}: {visible(report[4] or report[3], 200)}",
                "Mend it: another compiler may give other answers. To see it, build with "
                "`-g -fsanitize=address,undefined`",
            )
        if failure := re.search(_NO_START, done.stderr):
            message = f"{solution.name} does not start with the sanitizers: {visible(failure[0], 200)}"
            return AuditFinding("no-sanitizer", False, message, "Lift the limits of `ulimit -v` and `-d`")
    return None
