"""The table of times by subtask, and the proposed limit."""

from __future__ import annotations

from setterkit.base.visible import visible
from setterkit.cli.text.tables import aligned
from setterkit.model.format import Spec
from setterkit.workflows.limits.propose import Proposal, said
from setterkit.workflows.limits.timing import Time


def limits_text(spec: Spec, proposal: Proposal, written: bool) -> str:
    names = [subtask.name for subtask in spec.subtasks]
    rows = [["solution", *map(visible, names), "slowest", "on test", "expected"]]
    for one in proposal.solutions:
        solution, slowest = one.solution, one.times[-1]
        times = (_seconds(time) for time in (*map(one.by_subtask.get, names), slowest))
        expected = solution.expected or ("a rejection" if solution.role == "wrong" else "AC")
        rows.append([visible(solution.name), *times, visible(slowest.test), str(expected)])
    lines = [aligned(rows, range(1, len(names) + 2)), ""]
    if proposal.time is None:
        advice = "Add tests on which the slow solution takes longer, or mend a solution or its 'expect:'"
        return "\n".join([*lines, "no time limit fits:", *(f"  {one}" for one in proposal.faults), advice])
    deciding = {"slowest right": proposal.slowest_right, "fastest slow": proposal.fastest_slow}
    lines += (f"{what}: {said(time)}" for what, time in deciding.items() if time)
    if written:
        rest = f", written to {spec.input.source} in place of {proposal.present:g} s"
    elif proposal.time == proposal.present:
        rest = ", as it is now"
    else:
        fits = "fits too" if proposal.present_fits else "is not shown to fit"
        rest = f"; --write sets it. The present {proposal.present:g} s {fits}"
    return "\n".join([*lines, f"time limit: {proposal.time:g} s{rest}"])


def _seconds(time: Time | None) -> str:
    return "-" if time is None else f"{'>' * time.stopped}{time.seconds:.2f}"
