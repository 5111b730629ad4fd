"""A problem and its tests, as another judge's package."""

from __future__ import annotations

import base64
import sys
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from pathlib import Path

from setterkit.base.errors import JuryError, UsageError, did_you_mean
from setterkit.check.rules import Rules
from setterkit.exchange.formats.flat import namer
from setterkit.exchange.formats.kattis.common import short_name
from setterkit.exchange.formats.table import FORMATS, KINDS, ExportFormat
from setterkit.exchange.package import Block, Options, Package, PackedSolution, PackedTest
from setterkit.exchange.programs import Kit, portability_notes
from setterkit.exchange.runtime.foreign import Foreign
from setterkit.exchange.runtime.own_python import OwnFile
from setterkit.execute.build import BINARY, build
from setterkit.execute.executor import Executor
from setterkit.execute.probe.native.build import is_native, with_options
from setterkit.execute.records import Program, Run, bytes_of
from setterkit.execute.run import build_error
from setterkit.jury.jury import Jury
from setterkit.jury.records import JudgeTest, SolutionResult
from setterkit.jury.scoring import Outcome, flat_blocks, not_exportable
from setterkit.model.format import Limits
from setterkit.store.files import read_bytes
from setterkit.store.modules import modules_beside
from setterkit.store.solutions import jury_program
from setterkit.store.statements import attachments_of, pdfs_of
from setterkit.store.testsets import numbered
from setterkit.store.tree import write_package
from setterkit.validate.api import read_output
from setterkit.workflows.progress import Progress
from setterkit.workflows.run.entries import confined
from setterkit.workflows.run.judge import judge, prepare_tests
from setterkit.workflows.sets import open_set
from setterkit.workflows.statement.build import composed, dialogue, sources_for_export


@dataclass(frozen=True)
class Exported:
    path: Path
    tests: int
    files: tuple[str, ...]
    notes: tuple[str, ...]  # all that the format could not express


def export(
    jury: Jury,
    format: str,
    out: Path | None,
    tests_path: Path | None,
    options: Options,
    executor: Executor,
    progress: Progress,
) -> Exported:
    target = target_of(format, options)
    out = out or jury.files.workspace / "exports" / format / usual_name(jury.name, target)
    options = options if target.scores else replace(options, pass_fail=True)
    _require_carried(jury, format, options)
    sources, attachments = sources_for_export(jury, options.language), attachments_of(jury.files)
    options = replace(options, language=options.language or next(iter(sources), "en"))
    with open_set(jury, tests_path, executor, progress) as found:
        ready = sorted(prepare_tests(jury, found.tests, executor, progress), key=lambda test: not test.sample)
        ready = [replace(test, name=numbered(index, len(ready))) for index, test in enumerate(ready, 1)]
        if odd := next((t.listed for t in ready if t.listed and t.listed.args is not None), None):
            raise not_exportable(f"the test {odd.name} gives the checker arguments of its own")
        kit, notes = _kit(jury, ready, target.binaries), list(found.warnings())
        results = _judged(jury, ready, target, executor, progress, notes)
        cases = tuple(
            PackedTest(t.name, t.input, t.answer, t.sample, t.subtasks, dialogue(jury, t)) for t in ready
        )
        in_part = any(0 < test.score < 1 for result in results for test in result.tests)
        scales = any(program and program.full_score for program in (kit.rules.program, kit.rules.interactor))
        has_scores = bool(
            jury.spec.subtasks or jury.spec.sample_points or jury.spec.scoring == "sum" or in_part or scales
        )
        scored = has_scores and not options.pass_fail
        absolute = jury.rules.verbatim and any(t.points is not None for one in results for t in one.tests)
        if scored and absolute and not scales:
            raise not_exportable("the checker's points have no one scale", ", or export with --pass-fail")
        blocks = _blocks(jury, ready, cases, notes) if scored else (Block("all", Fraction(100), cases),)
        entries = tuple(_entry(result, scored) for result in results)
        plain = all(_is_plain(kit.rules, test) for test in ready)
        samples = [(test, case.dialogue) for test, case in zip(ready, cases, strict=True) if test.sample]
        statements, grader = composed(jury, sources, samples), tuple(jury.grader.items())
        package = Package(
            kit,
            cases,
            blocks,
            scored,
            entries,
            statements,
            attachments,
            plain,
            options,
            grader,
            pdfs_of(jury.files),
        )
        written = target.write(package)
        write_package(out, dict(written.files))
    notes += [*written.notes, *_general_notes(package, has_scores, target, out)]
    return Exported(out, len(cases), tuple(sorted(written.files)), tuple(notes))


def usual_name(name: str, target: ExportFormat) -> str:
    return (short_name(name) if target.plain_name else name) + target.suffix


def target_of(format: str, options: Options) -> ExportFormat:
    if format not in FORMATS:
        raise UsageError(
            f"there is no format '{format}'",
            hint=did_you_mean(format, FORMATS) or f"the formats: {', '.join(FORMATS)}",
        )
    for option in fields(Options):
        if getattr(options, option.name) != option.default and option.name not in FORMATS[format].options:
            raise UsageError(f"--{option.name.replace('_', '-')} means nothing to the format {format}")
    namer(options.naming)
    return FORMATS[format]


def _require_carried(jury: Jury, format: str, options: Options) -> None:
    spec = jury.spec
    rounds = {spec.digits, *(subtask.digits for subtask in spec.subtasks)} != {None}
    has = {
        "round": rounds and not options.pass_fail,
        "outputs": spec.submit == "outputs",
        "grader": jury.grader,
        "passes": jury.rules.passes > 1,
        "per_subtask": jury.rules.per_subtask,
        "manager": jury.rules.interactor and jury.rules.interactor.protocol == "cms",
    }
    if has["per_subtask"] and not options.tests_only and (options.pass_fail or spec.sample_points):
        what = "a pass-fail package" if options.pass_fail else "a sample with points of its own"
        raise UsageError(f"the checker scores by subtask, and {what} has none to tell it")
    needs = [kind for kind in has if has[kind] and not options.tests_only]
    if lacks := [kind for kind in needs if kind not in FORMATS[format].carries]:
        able = ", ".join(name for name, target in FORMATS.items() if set(needs).issubset(target.carries))
        raise UsageError(
            f"the format {format} cannot {' or '.join(map(KINDS.__getitem__, lacks))}, as this problem needs",
            hint=f"these can: {able or 'none'}" + "; or take 'round:' out" * (lacks == ["round"]),
        )


def _kit(jury: Jury, tests: Sequence[JudgeTest], binaries: bool) -> Kit:
    spec, rules = jury.spec, jury.rules
    formats = (spec.input, *(subtask.input for subtask in spec.subtasks))
    hooks = [hook for fmt in formats for hook in fmt.hooks if not binaries]
    python = {f"validators/{hook.file}" for hook in hooks if hook.function}
    sources = sorted({hook.file for hook in hooks if hook.protocol})
    validators = tuple((file, _foreign(jury, "validator", f"validators/{file}")) for file in sources)
    programs = []
    for role, called in (
        ("checker", rules.program if rules.mode == "custom" else None),
        ("interactor", rules.interactor),
    ):
        if called and called.protocol == "python":
            python.add(f"checkers/{called.file}")
        elif called:
            programs.append(_foreign(jury, role, f"checkers/{called.file}", binaries))
    paths = {name: jury.files.root / name for name in sorted(python)}
    files = tuple(OwnFile(name, read_bytes(path), modules_beside(path)) for name, path in paths.items())
    compared = tests if spec.output and rules.checks_output and rules.mode != "custom" else ()
    tidy = not any(read_output(spec, test.input, test.answer, keep=False).faults for test in compared)
    return Kit(spec, rules, files, tuple(programs), tidy, validators)


def _foreign(jury: Jury, role: str, file: str, binary: bool = False) -> Foreign:
    program = jury_program(jury.files, jury.files.root / file)
    builds = tuple(filter(None, (program.language.build, program.language.fallback)))
    made = _static(program) if binary and is_native(program) else b""
    return Foreign(role, program.files, builds, program.language.run, made)


def _static(program: Program) -> bytes:
    """As `foreign.binary_of` unpacks it."""
    if sys.platform != "linux":
        raise UsageError(
            "this judge needs it built for Linux", program.name, hint="export on Linux, or in WSL"
        )
    if isinstance(built := build(with_options(program, "-static", "-s")), Run):
        raise build_error(program, built)
    return base64.b64encode(zlib.compress((built.folder / BINARY).read_bytes()))


def _judged(
    jury: Jury,
    tests: Sequence[JudgeTest],
    target: ExportFormat,
    executor: Executor,
    progress: Progress,
    notes: list[str],
) -> tuple[SolutionResult, ...]:
    """Every solution, none of which may belie its folder or its `expect:`."""
    if not jury.solutions:
        return ()
    solutions, more = confined(jury, jury.solutions, executor, [])
    notes += more
    results = judge(
        jury, solutions, tests, executor, run_all=target.every_verdict, progress=progress
    ).solutions
    for result in results:
        failure = result.failure
        if failure and not result.judged:
            raise JuryError(f"it could not be judged: {failure.message}", result.solution.name)
        if said := result.surprise or (result.verdict == "FAIL" and "it gets FAIL"):
            where = f" (test {failure.name}: {failure.message})" if failure and failure.name else ""
            hint = f"'tk run {jury.name}' shows more; mend the solution or the tests, or say 'expect:' in it"
            raise JuryError(said + where, result.solution.name, hint=hint)
    return results


def _blocks(
    jury: Jury, tests: Sequence[JudgeTest], cases: tuple[PackedTest, ...], notes: list[str]
) -> tuple[Block, ...]:
    by_name = {case.name: case for case in cases}
    flat = flat_blocks(
        jury.spec,
        [
            Outcome(t.name, t.subtasks, Fraction(1), t.sample, t.listed.name if t.listed else None)
            for t in tests
        ],
    )
    notes += [
        f"the subtask '{b.name}' has no test, so it is left out with its points" for b in flat if not b.tests
    ]
    blocks = [
        Block(
            f"sample-{block.name}" if block.sample else block.name,
            block.points,
            tuple(by_name[name] for name in block.tests),
            block.sample,
            block.subtask,
        )
        for block in flat
        if block.tests
    ]
    covered = {test.name for block in blocks for test in block.tests}
    if rest := tuple(case for case in cases if case.name not in covered):
        blocks.append(Block("unscored", Fraction(0), rest))
    # DMOJ stops at the first failure among tests without points.
    return tuple(sorted(blocks, key=lambda block: not block.points))


def _entry(result: SolutionResult, scored: bool) -> PackedSolution:
    solution = result.solution
    program, name = solution.program, solution.path.name
    if program.language.name == "pypy" and not name.endswith(".py"):
        name = f"{solution.path.stem}.py"
    # Java needs its class's name, and a Python grader the one that it imports.
    main = name if program.files[0][0].startswith("_main.") else program.files[0][0]
    may_fail = solution.expected is not None and bool(solution.expected.named - {"AC"})
    role = "slow" if solution.role == "right" and may_fail else solution.role
    files = (main, program.source), *program.own_files[1:]
    verdicts = tuple((test.name, "AC" if scored and test.score else test.verdict) for test in result.tests)
    short = scored and result.score.total < result.score.maximum
    passes = role == "wrong" and result.verdict == "AC" and not short
    expected = solution.expected.subtasks if solution.expected else ()
    return PackedSolution(name, role, files, verdicts or (("", result.verdict),), passes, expected)


def _is_plain(rules: Rules, test: JudgeTest) -> bool:
    """Whether a judge that knows only bytes and ASCII's case reads this answer as we do."""
    if rules.mode not in ("exact", "lines", "tokens") or rules.interactor:
        return False
    answer = bytes_of(test.answer)
    odd = (
        b"\0" in answer
        or b"\r" in answer
        or answer.startswith(b"\xef\xbb\xbf")
        or (rules.ignore_case and not answer.isascii())
    )
    return not odd


def _general_notes(package: Package, has_scores: bool, target: ExportFormat, out: Path) -> Iterator[str]:
    spec = package.kit.spec
    if has_scores and not package.scored:
        why = "--pass-fail" if target.scores else "the format has no scores"
        yield f"{why}: the points are left out, and a solution must pass every test in full"
    elif package.has_program and not package.scored and target.plain_name:
        yield (
            "the package is pass-fail, so a partial score would be a rejection; "
            "'full_score:' beside the checker keeps them"
        )
    if spec.limits.processes != Limits().processes and "naming" not in target.options:
        yield f"the format has no limit on processes; yours is {spec.limits.processes}"
    if (
        spec.roster
        and spec.roster.root
        and spec.roster.root.digits is not None
        and "round" not in target.carries
    ):
        yield "the imported task rounds its total, and this format does not"
    if package.options.tests_only:
        return
    if not (package.statements or (package.pdfs and target.binaries)):
        yield f"there is no statement: write seeds/{spec.name}/statement.md"
    for statement in package.statements:
        yield from (*statement.notes, *(str(fault).partition("\n")[0] for fault in statement.faults))
    if not any(entry.role == "reference" for entry in package.solutions):
        yield "there is no reference solution, so nothing has checked the answers"
    if target.plain_name and (stem := out.name.removesuffix(".zip")) != short_name(stem):
        yield f"Kattis's tools want only a-z and 0-9 in a package's name: rename it to '{short_name(stem)}'"
    yield from portability_notes(package.kit)
