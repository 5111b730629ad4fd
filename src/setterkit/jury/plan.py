"""Reads a problem's test plan and finds its own generators."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from setterkit.base.errors import SpecError
from setterkit.generate.plan import Plan, read_plan
from setterkit.loader.document import Document, Place
from setterkit.model.format import Format
from setterkit.store.cache import cached
from setterkit.store.files import read_bytes
from setterkit.store.modules import load_module
from setterkit.store.strays import refuse_strays
from setterkit.store.workspace import ProblemFiles


def generators_of(problem: ProblemFiles) -> dict[str, Callable[..., Any]]:
    """The functions of gen/NAME.py whose first parameter is `rng`, but for those whose names start with
    `_`.
    """
    path = problem.file("gen", ".py")
    if path is None:
        return {}
    module = load_module(path, problem.shown(path))
    own = {
        name: f
        for name, f in vars(module).items()
        if inspect.isfunction(f) and f.__module__ == module.__name__
    }
    return {
        name: f
        for name, f in own.items()
        if name[0] != "_" and list(inspect.signature(f).parameters)[:1] == ["rng"]
    }


def needs_arguments(function: Callable[..., Any], keywords: Mapping[str, Any]) -> str | None:
    """What is wrong with calling a generator with these arguments, if anything."""
    try:
        inspect.signature(function).bind(None, **keywords)
    except TypeError as error:
        return str(error)
    return None


def load_plan(problem: ProblemFiles) -> Plan:
    plan, script = _read_plan(problem), f"{problem.name}.py"
    programs = {case.program for case in plan.cases if case.program}
    refuse_strays(problem, "gen", {f"{problem.name}.yaml", script, *programs})
    if problem.file("gen", ".py") and script not in programs:
        functions, called = generators_of(problem), {case.generator for case in plan.cases}
        if not any(name in called or not needs_arguments(each, {}) for name, each in functions.items()):
            message = (
                "no case gives its generators their arguments" if functions else "this file has no generator"
            )
            hint = (
                f"write a case with `generator:` and `args:` in gen/{problem.name}.yaml"
                if functions
                else "a generator is `def name(rng):`, and returns the input's values by name; "
                "a script needs a case with `program:`"
            )
            raise SpecError(f"{message}, so it would never run", f"gen/{script}", 1, hint)
    return plan


def _read_plan(problem: ProblemFiles) -> Plan:
    path = problem.root / "gen" / f"{problem.name}.yaml"
    if not path.exists():
        return Plan()
    data, source, described = read_bytes(path), problem.shown(path), problem.spec.input.source

    def parse() -> Document:
        from setterkit.loader.yamlfile import load_yaml

        return load_yaml(data, source, "plan")

    document = cached("plan", source.encode() + data, parse)

    def narrowed(subtask: str | None, place: Place) -> Format:
        def build() -> Format:
            from setterkit.loader.problem import narrow

            return narrow(whole, described, subtask, document, place)

        whole = read_bytes(problem.root / described)
        return cached("case", repr((whole, described, data, subtask, place)).encode(), build)

    functions = generators_of(problem)
    plan = read_plan(document, problem.spec, functions, narrowed)
    calls = [(case.generator, case.keywords, case.line) for case in plan.cases if case.generator]
    for name, keywords, line in (
        *calls,
        *((name, {}, document.line("mix", name)) for name in plan.mix if name in functions),
    ):
        if wrong := needs_arguments(functions[name], keywords):
            raise SpecError(
                f"cannot call {name}: {wrong}", source, line, "a case gives arguments as `args: {n: 100}`"
            )
    return plan
