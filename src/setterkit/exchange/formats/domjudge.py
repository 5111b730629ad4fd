"""The `domjudge` format: those keys and files of Kattis's legacy format that DOMjudge 8.3 and 9.0 import."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import timedelta
from functools import partial

from setterkit.exchange.contest import ContestFiles
from setterkit.exchange.formats.kattis import common as kattis
from setterkit.exchange.package import Package, PackedSolution, Written, dialogue_files, yaml_file
from setterkit.model.format import Spec
from setterkit.statement.html import html_of
from setterkit.store.contest import Contest
from setterkit.store.tree import Script

_CHECKER = "output_validators/check"
_NEVER = "2099-01-01T09:00:00+00:00"  # DOMjudge needs a start, and a past one would publish the problems


def write_domjudge(package: Package) -> Written:
    written, spec = Written(), package.kit.spec
    files, checking = written.files, kattis.legacy_checking(package, written, _CHECKER)
    if "validation" in checking:  # without these two, DOMjudge would guess how to run a Python file
        files.setdefault(f"{_CHECKER}/build", Script(b"#!/bin/sh\n"))
        files[f"{_CHECKER}/run"] = kattis.RUN
    files["problem.yaml"] = yaml_file(
        {"name": package.title, "limits": kattis.limits(package, written), **checking}
    )
    files["domjudge-problem.ini"] = f"timelimit={spec.limits.seconds:g}\n".encode()
    kattis.Data(written).add_ungrouped(package.tests)
    # It shows teams no sample of an interactive problem, but it does show attachments.
    files.update(dialogue_files("attachments", package.tests))
    if package.statements:
        files["problem_statement/problem.html"] = html_of(package.statements[0]).encode()
        kattis.add_statements(package, written, "problem_statement")
    kattis.add_attachments(package, written)
    kattis.add_solutions(package, written, partial(_place, package))
    # It finds a solution of several files by its folder's own entry in the archive.
    inner = [name for name in files if name.startswith("submissions/") and name.count("/") == 3]
    files.update((name[: name.rindex("/") + 1], b"") for name in inner)
    return written


def _place(package: Package, entry: PackedSolution) -> str | None:
    if entry.role != "wrong":
        return None if entry.role == "slow" else "accepted"
    verdict = kattis.first_failure(package, entry)
    return "output_limit" if verdict == "OLE" else kattis.folder_for(verdict)


def domjudge_contest(contest: Contest, specs: Mapping[str, Spec], language: str) -> ContestFiles:
    """The folder that DOMjudge's `import-contest` reads. It packs each problem's folder itself."""
    layout, start = ContestFiles(booklet="problemset.pdf"), contest.start
    top = {
        "id": contest.name,
        "name": contest.title(language),
        "start_time": start.isoformat(timespec="seconds") if start else _NEVER,
        "duration": _clock(contest.duration or timedelta(hours=5)),
    }
    if contest.freeze:
        top["scoreboard_freeze_duration"] = _clock(contest.freeze)
    if not start:
        layout.notes.append(
            "contest.yaml has no 'start', so the contest starts in 2099 until you change that"
        )
    if not contest.duration:
        layout.notes.append("contest.yaml has no 'duration', so the contest lasts 5 hours")
    for name, letter in contest.letters.items():  # it drops any other character from a package's name
        plain = re.fullmatch("[A-Za-z0-9_-]+", name)
        layout.places[name] = name if plain else f"{contest.name}-{letter}"
    problems = [
        {"id": layout.places[name], "label": letter, "name": specs[name].title}
        for name, letter in contest.letters.items()
    ]
    layout.files.update({"contest.yaml": yaml_file(top), "problems.yaml": yaml_file(problems)})
    return layout


def _clock(span: timedelta) -> str:
    hours, minutes = divmod(span // timedelta(minutes=1), 60)
    return f"{hours}:{minutes:02}:00"
