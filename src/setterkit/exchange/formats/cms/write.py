"""The `cms` format: a task's folder for `cmsImportTask`, and a contest's for `cmsImportContest`."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import timedelta
from typing import Any, NamedTuple

from setterkit.base.errors import UsageError
from setterkit.check.records import plain_number
from setterkit.exchange.contest import ContestFiles
from setterkit.exchange.formats.cms.names import LANGUAGE_FILES, codename, task_name
from setterkit.exchange.formats.cms.programs import add_grader, add_judge
from setterkit.exchange.package import MIB, Block, Package, PackedTest, Written, flat_attachments, yaml_file
from setterkit.exchange.runtime.cms import packed
from setterkit.execute.records import bytes_of
from setterkit.model.format import Spec
from setterkit.store.contest import Contest

UNROUNDED = 6  # digits: CMS always rounds, by default to whole points
_NEVER = 4070908800  # the start of 2099
# Java among them lets a manager start another process.
_LANGUAGES = ("C11 / gcc", "C++20 / g++", "Java / JDK", "Pascal / fpc", "Python 3 / CPython", "Rust")


class _Slot(NamedTuple):
    """A test of CMS. One of ours fills several if each subtask scores it in its own way."""

    test: PackedTest
    subtask: str


def write_cms(package: Package) -> Written:
    written, spec, rules = Written(), package.kit.spec, package.kit.rules
    name, talks = task_name(spec.name), rules.interactor is not None or rules.passes > 1
    if talks and (spec.input_file or spec.output_file):
        raise UsageError("a solution that talks to CMS's manager has only the standard streams, not 'files:'")
    task: dict[str, Any] = {
        "name": name,
        "title": spec.title,
        "primary_language": _add_statements(package, written),
        "time_limit": spec.limits.seconds,
        "memory_limit": -(-spec.limits.memory_bytes // MIB),
        "infile": spec.input_file or "",
        "outfile": spec.output_file or "",
        **({"output_only": True} if spec.submit == "outputs" else {}),
        **add_judge(package, written, talks),
        "token_mode": "disabled",
        "public_testcases": "all",
        "feedback_level": "restricted",
        "score_mode": "max_subtask",
        "score_precision": _precision(package),
    }
    add_grader(package, written, name, "stub" if talks else "grader")
    task |= _add_tests(package, written, talks)
    written.files["task.yaml"] = yaml_file(task)
    _add_attachments(package, written, name, talks)
    for entry in package.solutions:  # not in sol/ itself, whose headers every submission would be built with
        folder = "sol/wrong" if entry.role == "wrong" else "sol/right"
        files = ((entry.name, entry.files[0][1]), *entry.files[1:])
        written.files.update((f"{folder}/{file}", source) for file, source in files)
    if spec.submit == "outputs":
        written.notes.append("CMS numbers the tests from 000, and tk from 001")
    return written


def _precision(package: Package) -> int:
    """CMS rounds only the total, which is the same while one subtask alone can earn a fraction."""
    spec = package.kit.spec
    digits = {spec.digits, *(subtask.digits for subtask in spec.subtasks)}
    if digits == {None} or not package.scored:
        imported = spec.roster.root.digits if spec.roster and spec.roster.root else None
        return UNROUNDED if imported is None else imported
    parted = [one for one in spec.subtasks if one.points and (package.has_program or one.scoring == "sum")]
    kept = min(
        (d for d in (spec.digits, *(one.digits for one in parted)) if d is not None), default=UNROUNDED
    )
    others = [spec.sample_points, *(one.points for one in spec.subtasks if one not in parted)]
    rounded = [one.name for one in parted if one.digits is not None]
    if rounded and (parted[1:] or any(points * 10**kept % 1 for points in others)):
        message = f"CMS rounds only a task's total, and this problem rounds the subtask '{rounded[0]}' apart"
        raise UsageError(message, spec.input.source, hint="take 'round:' out, or export with --pass-fail")
    return kept


def _add_tests(package: Package, written: Written, talks: bool) -> dict[str, Any]:
    rules = package.kit.rules

    def slots_of(block: Block) -> list[_Slot]:
        apart = rules.per_subtask
        return [_Slot(t, (block.subtask or "".join(t.subtasks[-1:])) * apart) for t in block.tests]

    slots = sorted({one for block in package.blocks for one in slots_of(block)}, key=_order)
    codes = {slot: codename(index) for index, slot in enumerate(slots)}
    own_manager = talks and not (rules.interactor and rules.interactor.protocol == "cms")
    for index, (test, subtask) in enumerate(slots):
        input, answer = test.input, test.answer
        if own_manager and (subtask or bytes_of(answer) or bytes_of(input).startswith(b"#tk ")):
            input = packed(subtask, bytes_of(input), bytes_of(answer))
        elif rules.per_subtask and not talks:
            answer = packed(subtask, bytes_of(answer))
        written.files |= {f"input/input{index}.txt": input, f"output/output{index}.txt": answer}
    if len(slots) > len(package.tests):
        written.notes.append("a test of several subtasks is there once for each, to be scored by its formula")
    keys: dict[str, Any] = {"n_input": len(slots)}
    groups = [(block, [codes[slot] for slot in slots_of(block)]) for block in package.blocks]
    shares = {block.points for block in package.blocks}
    alike = len(shares) == 1 and [own for _, own in groups] == [[code] for code in codes.values()]
    # Outputs come in several submissions, and CMS keeps the best of each group.
    if alike and not package.kit.spec.subtasks and package.kit.spec.submit != "outputs":
        return keys | {"score_type": "Sum", "score_type_parameters": float(*shares)}
    return keys | {
        "score_type": "GroupMin",
        "score_type_parameters": [
            [plain_number(block.points), f"({'|'.join(own)})$"] for block, own in groups
        ],
        # CMS ignores this; `tk import` reads it.
        "subtask_names": ["samples" if block.sample else block.subtask or block.name for block, _ in groups],
    }


def _order(slot: _Slot) -> tuple[str, str]:
    return slot.test.name, slot.subtask


def _add_statements(package: Package, written: Written) -> str:
    """Returns the main language. The loader refuses a task with no PDF, so that gets a title page."""
    from setterkit.statement.pdf import pdf_of
    from setterkit.statement.record import Statement

    spec = package.kit.spec
    pdfs = {one.language: pdf_of(one) for one in package.statements}
    pdfs = pdfs or {language: path.read_bytes() for language, path in package.pdfs}
    pdfs = pdfs or {"en": pdf_of(Statement(spec, "en", spec.title, "", "", (), False, {}))}
    if len(pdfs) > 1 and (odd := [language for language in pdfs if language not in LANGUAGE_FILES]):
        message = f"tk knows no name under which CMS takes a statement in '{odd[0]}'"
        raise UsageError(message, hint="move that one away, and add it in CMS's admin pages")
    for language, pdf in pdfs.items():
        written.files[f"statement/{LANGUAGE_FILES[language] if len(pdfs) > 1 else 'statement'}.pdf"] = pdf
    return next(iter(pdfs))


def _add_attachments(package: Package, written: Written, name: str, talks: bool) -> None:
    """The samples too. CMS takes no folders there, and few characters in a name."""
    files: dict[str, Any] = {}
    for index, test in enumerate(test for test in package.tests if test.sample):
        shown = {"interaction": test.dialogue} if talks else {"input": test.input, "output": test.answer}
        files |= {f"{name}.{what}{index}.txt": content for what, content in shown.items() if content}
    own = flat_attachments(package, written)
    written.files.update((f"att/{file}", content) for file, content in (files | own).items())


def cms_contest(contest: Contest, specs: Mapping[str, Spec], language: str) -> ContestFiles:
    layout = ContestFiles(places={name: task_name(name) for name in contest.problems})
    if len(set(layout.places.values())) < len(layout.places):
        raise UsageError("two problems' names differ only in '-', '_' and '.', which CMS cannot tell apart")
    start = int(contest.start.timestamp()) if contest.start else _NEVER
    layout.files["contest.yaml"] = yaml_file(
        {
            "name": contest.name,
            "description": contest.title(language),
            "start": start,
            "stop": start + int((contest.duration or timedelta(hours=5)).total_seconds()),
            "token_mode": "disabled",
            "score_precision": max(2 if spec.digits is None else spec.digits for spec in specs.values()),
            "languages": list(_LANGUAGES),
            "tasks": list(layout.places.values()),
            "users": [],
        }
    )
    if not contest.start:
        layout.notes.append(
            "contest.yaml has no 'start', so the contest starts in 2099 until you change that"
        )
    if not contest.duration:
        layout.notes.append("contest.yaml has no 'duration', so the contest lasts 5 hours")
    if contest.freeze:
        layout.notes.append("CMS does not freeze its ranking, so 'freeze' is left out")
    return layout
