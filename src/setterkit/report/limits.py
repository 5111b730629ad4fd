"""The page of `tk limits`: each run on one logarithmic axis, against the limit and the room around it."""

from __future__ import annotations

import math

from setterkit.model.format import Spec
from setterkit.report.pages import Headline
from setterkit.report.render import render
from setterkit.workflows.limits.propose import RIGHT_ROOM, SLOW_ROOM, Proposal
from setterkit.workflows.limits.timing import Time

_MARKS = (0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)


def limits_page(spec: Spec, proposal: Proposal) -> str:
    limit = proposal.time or proposal.present
    first = limit / 200
    last = 1.3 * max(2 * limit, *(one.times[-1].seconds for one in proposal.solutions))

    def place(seconds: float) -> float:
        return round(100 * math.log(max(seconds, first) / first, last / first), 2)

    return render(
        "limits.html",
        command="limits",
        spec=spec,
        proposal=proposal,
        ok=proposal.time is not None,
        headline=f"A time limit of {limit:g} s fits" if proposal.time else "No time limit fits",
        summary="Right solutions must take at most half of it, and slow ones half as much again.",
        figures=[
            _figure("Slowest right", proposal.slowest_right),
            _figure("Fastest slow", proposal.fastest_slow),
            Headline("In the description", f"{proposal.present:g} s"),
        ],
        limit=limit,
        room=(place(limit / RIGHT_ROOM), place(limit * SLOW_ROOM)),
        marks=[mark for mark in _MARKS if first < mark < last],
        place=place,
    )


def _figure(label: str, time: Time | None) -> Headline:
    if time is None:
        return Headline(label, "none")
    return Headline(label, f"{'over ' * time.stopped}{time.seconds:.2f} s", f"on test {time.test}")
