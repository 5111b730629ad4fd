"""The table of export formats."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from setterkit.exchange.contest import ContestWriter
from setterkit.exchange.formats.cms.write import cms_contest, write_cms
from setterkit.exchange.formats.dmoj import write_dmoj
from setterkit.exchange.formats.domjudge import domjudge_contest, write_domjudge
from setterkit.exchange.formats.flat import write_flat
from setterkit.exchange.formats.kattis.legacy import write_legacy
from setterkit.exchange.formats.kattis.v2025 import write_2025
from setterkit.exchange.formats.polygon.write import polygon_contest, write_polygon
from setterkit.exchange.package import Package, Written


@dataclass(frozen=True)
class ExportFormat:
    write: Callable[[Package], Written]
    options: tuple[str, ...]  # the fields of `Options` that it reads
    suffix: str = ""  # of its default name
    scores: bool = True  # False is always as with --pass-fail
    plain_name: bool = False  # its folder's name may have only a-z and 0-9
    every_verdict: bool = False  # it files a wrong solution by all of its verdicts, not by the first
    carries: tuple[str, ...] = ()  # of `KINDS`; a problem of any other kind is refused
    contest: ContestWriter | None = None  # without one, a contest is only its packages
    binaries: bool = False  # the judge builds no checker, and runs no validator


# What only some judges can do.
KINDS = {
    "round": "round a score",
    "outputs": "take outputs in place of a program",
    "grader": "build a grader with each solution",
    "passes": "run a solution in several passes",
    "per_subtask": "tell the checker which subtask it scores",
    "manager": "run a manager of CMS",
}


FORMATS = {
    "zip": ExportFormat(
        write_flat,
        ("pass_fail", "language", "naming", "tests_only", "protocol", "full_score"),
        ".zip",
        carries=("round", "outputs", "grader", "passes", "per_subtask"),
    ),
    "kattis-legacy": ExportFormat(
        write_legacy, ("pass_fail", "language"), plain_name=True, carries=("grader", "per_subtask")
    ),
    "kattis-2025": ExportFormat(
        write_2025,
        ("pass_fail", "language"),
        plain_name=True,
        every_verdict=True,
        carries=("grader", "passes", "per_subtask"),
    ),
    "domjudge": ExportFormat(
        write_domjudge, ("pass_fail", "language"), ".zip", scores=False, contest=domjudge_contest
    ),
    "polygon": ExportFormat(
        write_polygon,
        ("pass_fail", "language"),
        ".zip",
        every_verdict=True,
        carries=("outputs", "grader", "passes"),
        contest=polygon_contest,
    ),
    "cms": ExportFormat(
        write_cms, ("pass_fail", "language"), carries=tuple(KINDS), contest=cms_contest, binaries=True
    ),
    "dmoj": ExportFormat(write_dmoj, ("pass_fail", "language")),
}
