"""Making one test. These are the tasks that an executor runs, so all that they take and return pickles."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from setterkit.base.deadline import Overdue, within
from setterkit.base.errors import JuryError, SpecError, did_you_mean
from setterkit.base.own_code import describe, line_in
from setterkit.base.spool import Held
from setterkit.columns.chance import Source
from setterkit.columns.convert import values_of
from setterkit.execute.outcome import as_written
from setterkit.execute.records import Job, Program
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.draw.attempts import FAMILIES, SCALES, Drawn, Judge, draw_style, judge_of, origin_of
from setterkit.generate.plan import NamedCase, Plan
from setterkit.generate.recipes import Recipe
from setterkit.generate.records import Case, Origin, Starved
from setterkit.generate.shapes import random_for
from setterkit.generate.style import Style
from setterkit.generate.suite import case_of
from setterkit.jury.jury import Jury
from setterkit.model.format import Format, Limits, Spec
from setterkit.model.values import ShapeError, Values, format_values
from setterkit.validate.api import validate

GENERATOR_SECONDS = 60.0  # for one test
_PROGRAM_LIMITS = Limits(GENERATOR_SECONDS, 4 << 30, 1 << 30, 256)
_REDRAWS = 20  # of a named case's test that repeats an earlier one of the same case


@dataclass(frozen=True)
class TestOrder:
    """A test to make: by a recipe within a format, or by one of the problem's own generators."""

    stream: str
    rank: int
    format: Format
    recipe: Recipe | None = None
    generator: str | None = None


@dataclass(frozen=True)
class Made:
    case: Case | None
    starved: Origin | None = None  # why there is no case, or why it is smaller than was asked
    scale: str | int = "full"
    copied: Origin | None = None  # these two are as in `Drawn`
    cut: int | None = None


def _is_within(spec: Spec, fmt: Format, subtasks: tuple[str, ...]) -> bool:
    """Whether a valid test of these subtasks is known to meet the format, with no second reading."""
    own = (each.input for each in spec.subtasks if each.name in subtasks and not each.includes)
    return fmt in (spec.input, *own)


def _judged(jury: Jury, fmt: Format, data: bytes) -> tuple[str, ...]:
    spec, hooks = jury.spec, jury.guarantees
    subtasks: tuple[str, ...] = ()
    if fmt.hooks != spec.input.hooks and fmt.hooks[-1].protocol:  # a rejection then asks no other group
        judge_of(fmt, hooks)(data)
    if not spec.subtasks:
        judge_of(spec.input, hooks)(data)
    elif (validation := validate(spec, data, hooks)).ok:
        subtasks = validation.subtasks
    else:
        raise Starved(origin_of(spec.input, validation.problems[0]))
    if not _is_within(spec, fmt, subtasks):
        judge_of(fmt, hooks)(data)
    return subtasks


def judge_for(jury: Jury, fmt: Format) -> Judge:
    """Takes what is valid for the problem and within this format, which may be a narrower one."""
    return partial(_judged, jury, fmt)


def _draw(jury: Jury, fmt: Format, style: Style, rng: Source) -> Drawn:
    return draw_style(blueprint_of(fmt), style, rng, judge_for(jury, fmt), jury.guarantees)


def _vetted(jury: Jury, fmt: Format, data: bytes, maker: str, path: str, line: int | None) -> tuple[str, ...]:
    """The subtasks of a test that the problem's own code made. An invalid one stops the build."""
    hooks = jury.guarantees
    validation = found = validate(jury.spec, data, hooks)
    if validation.ok and not _is_within(jury.spec, fmt, validation.subtasks):
        found = validate(Spec("", "", fmt), data, hooks)
    if not found.ok:
        fault, what = (
            found.problems[0],
            "a test outside its case's limits" if validation.ok else "an invalid test",
        )
        raise JuryError(
            f"{maker} made {what}: line {fault.line}, column {fault.column}: {fault.message}",
            path,
            line,
            fault.excerpt or None,
        )
    return validation.subtasks


def _drawn_values(jury: Jury, fmt: Format, rng: Source, size: str | int, family: str | None) -> Values:
    for word, known in ((size, SCALES), (family, FAMILIES)):
        if isinstance(word, str) and word not in known:
            hint = did_you_mean(word, known) or f"they are: {' '.join(known)}"
            raise ValueError(f"no size or family is named {word!r}; {hint}")
    try:
        return values_of(_draw(jury, fmt, Style(size, family), rng).table)
    except Starved as starved:
        raise ValueError(f"no input was found that meets '{starved.origin.text}'") from None


def _by_generator(jury: Jury, fmt: Format, name: str, keywords: Mapping[str, Any], *seed: int | str) -> Case:
    path, function = jury.files.root / "gen" / f"{jury.name}.py", jury.generators[name]
    shown, line = jury.files.shown(path), function.__code__.co_firstlineno
    try:
        rng = random_for(partial(_drawn_values, jury, fmt), *seed)
        values = within(GENERATOR_SECONDS, lambda: function(rng, **keywords))
    except Overdue as error:
        raise JuryError(
            f"{name} did not finish in {GENERATOR_SECONDS:g} s", shown, line_in(error, path)
        ) from None
    except (JuryError, SpecError):
        raise
    except (Exception, SystemExit) as error:
        raise JuryError(f"{name} failed: {describe(error)}", shown, line_in(error, path)) from None
    if not isinstance(values, Mapping):
        hint = 'return the values by name, such as {"N": 3, "a": [1, 2, 3]}; tk writes the text'
        raise JuryError(f"{name} returned {type(values).__name__}, not the input's values", shown, line, hint)
    try:
        data = format_values(jury.spec.input, values)
    except ShapeError as error:
        raise JuryError(f"{name} returned values of the wrong shape: {error}", shown, line) from None
    why = (inspect.getdoc(function) or f"made by {shown}:{name}").splitlines()[0]
    return Case(data, name, why, _vetted(jury, fmt, data, name, shown, line), keep=True)


def fulfil(jury: Jury, seed: int, order: TestOrder) -> Made:
    if order.recipe is None:
        assert order.generator is not None
        return Made(
            _by_generator(
                jury,
                jury.spec.input,
                order.generator,
                {},
                seed,
                "generator",
                order.generator,
                order.rank,
            )
        )
    rng = Source(seed, order.stream, order.recipe.name)
    try:
        drawn = _draw(jury, order.format, order.recipe.style, rng)
    except Starved as starved:
        return Made(None, starved.origin)
    plain = order.recipe.plain or bool(order.stream and order.recipe.name in ("full", "least"))
    case = replace(case_of(order.recipe, drawn, order.rank), plain=plain)
    return Made(case, drawn.starved, drawn.scale, drawn.copied, drawn.cut)


def program_of(jury: Jury, plan: Plan, case: NamedCase) -> Program | None:
    if case.program is None:
        return None
    from setterkit.store.solutions import jury_program

    path = jury.files.root / "gen" / case.program
    if not path.is_file():
        raise SpecError(
            f"there is no {jury.files.shown(path)}",
            plan.source,
            case.line,
            "a program's path starts from gen/",
        )
    return jury_program(jury.files, path)


def _by_program(jury: Jury, source: str, case: NamedCase, program: Program, rng: Source, number: int) -> Case:
    from setterkit.execute.run import require_built, run

    seed = str(rng.integer(1, 2**31 - 1))
    args = tuple(word.replace("{seed}", seed).replace("{number}", str(number + 1)) for word in case.arguments)
    require_built(program)
    done, call = run(Job(program, b"", _PROGRAM_LIMITS, args)), " ".join((program.name, *args))
    if not done.ok:
        raise JuryError(f"'{call}' failed: {done.message}", source, case.line)
    data = as_written(done.stdout)
    return Case(
        data,
        case.name,
        f"made by {call}",
        _vetted(jury, case.format, data, f"'{call}'", source, case.line),
    )


def _by_style(jury: Jury, source: str, case: NamedCase, rng: Source) -> Made:
    try:
        style = Style(case.size, case.family, "whole" if case.family is None else None)
        drawn = _draw(jury, case.format, style, rng)
    except Starved as starved:
        message = f"no input was found for the case '{case.name}': '{starved.origin.text}' rejected every one"
        raise SpecError(
            message, source, case.line, f"loosen the case, or build it in gen/{jury.name}.py"
        ) from None
    except SpecError as error:
        if error.path != jury.spec.input.source or case.format == jury.spec.input:
            raise
        raise SpecError(
            f"in the case '{case.name}', {error.message}", source, case.line, error.hint
        ) from None
    return Made(Case(drawn.data, case.name, drawn.why, drawn.subtasks), drawn.starved)


def fulfil_case(jury: Jury, source: str, seed: int, order: tuple[NamedCase, Program | None]) -> list[Made]:
    """The case's tests, all different. They depend on nothing else in the plan."""
    (case, program), made = order, dict[Held, Made]()
    for number in range(case.count + (_REDRAWS + case.count) * (program is None)):
        if len(made) == case.count:
            break
        if program is not None:
            one = Made(
                _by_program(jury, source, case, program, Source(seed, "case", case.name, number), number)
            )
        elif case.generator is not None:
            one = Made(
                _by_generator(
                    jury, case.format, case.generator, case.keywords, seed, "case", case.name, number
                )
            )
        else:
            one = _by_style(jury, source, case, Source(seed, "case", case.name, number))
        assert one.case is not None
        named = Case(one.case.text, case.name, case.why or one.case.why, one.case.subtasks, keep=True)
        made.setdefault(named.text, Made(named, one.starved))
    return list(made.values())
