"""A problem's validator, checker and interactor, put together from the parts of `runtime` that each needs."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from posixpath import dirname
from typing import Any

from setterkit.check.dialogue import Contestant
from setterkit.check.modes.table import MODES
from setterkit.check.reader import Reader
from setterkit.check.rules import CheckingProgram, Rules
from setterkit.exchange.bundle import script
from setterkit.exchange.runtime import foreign, own_python, serve
from setterkit.exchange.runtime.foreign import Foreign
from setterkit.exchange.runtime.own_python import OwnFile
from setterkit.exchange.runtime.validator import guarantee_in, serve_validator
from setterkit.model.format import Format, Spec
from setterkit.model.values import Values
from setterkit.store.tree import Script


@dataclass(frozen=True)
class Kit:
    spec: Spec
    rules: Rules
    files: tuple[OwnFile, ...] = ()  # the problem's Python
    programs: tuple[Foreign, ...] = ()
    tidy_answers: bool = True  # each is laid out as `output:` says
    validators: tuple[tuple[str, Foreign], ...] = ()  # the programs that `check:` names, by their files

    def own_file(self, called: CheckingProgram, *library: type) -> OwnFile:
        file = next(file for file in self.files if file.name == f"checkers/{called.file}")
        return replace(file, library=(Values, Reader, *library))

    def program(self, role: str) -> Foreign:
        return next(program for program in self.programs if program.role == role)


def _trusted(fmt: Format) -> Format:
    """A checker is given valid inputs only, so it reads them without the rules on many values."""
    return replace(fmt, conditions=(), graphs=(), hooks=())


def checking(kit: Kit) -> serve.Check:
    spec, rules = kit.spec, replace(kit.rules, interactor=None)
    if rules.mode == "custom":
        assert rules.program is not None
        if rules.program.protocol != "python":
            return partial(foreign.by_program, kit.program("checker"), rules)
        return partial(own_python.by_function, kit.own_file(rules.program), rules, _trusted(spec.input))
    # `output:` changes a verdict only by another layout than an answer's, or by denying a tolerance.
    if spec.output and (not kit.tidy_answers or rules.mode == "floats"):
        bare = Spec(spec.name, spec.title, _trusted(spec.input), spec.output)
        return partial(serve.by_declared, MODES[rules.mode], rules, bare)
    return partial(serve.by_mode, MODES[rules.mode], rules)


def talking(kit: Kit, protocol: str = "") -> serve.Talk:
    called = kit.rules.interactor
    assert called is not None
    if called.protocol == "python":
        file = kit.own_file(called, Contestant)
        contestant = own_python.OnKattis if protocol == "kattis" else Contestant
        return partial(own_python.talk_by_function, contestant, file, called, _trusted(kit.spec.input))
    check = checking(kit) if kit.rules.checks_output else None
    return partial(foreign.talk_by_program, kit.program("interactor"), called, kit.rules.passes, check)


def checker_script(kit: Kit, protocol: str, full_score: Fraction | None = None) -> Script:
    """With no `full_score`, a partial score is a rejection."""
    talks, server = kit.rules.interactor is not None, serve.SERVERS[protocol]
    check: Any = partial(serve.by_dialogue, talking(kit, protocol)) if talks else checking(kit)
    main = partial(server, check, full_score)
    if talks and protocol == "kattis":
        main = partial(serve.serve_kattis, check, full_score, interactive=True)
    purpose = f"{'Talks to a solution' if talks else 'Checks an output'}, by the {protocol} convention."
    purpose += f" Scores are out of {full_score}." * bool(full_score) + f"\n\nArguments: {server.__doc__}"
    return Script(script(purpose, partial(foreign.building, kit.programs, main) if kit.programs else main))


def validator_script(kit: Kit, accept: int, reject: int) -> Script:
    files = tuple(
        replace(file, library=(Values,)) for file in kit.files if file.name.startswith("validators/")
    )
    guarantees = partial(guarantee_in, files) if files else None
    if kit.validators:
        guarantees = partial(foreign.validator_or, kit.validators, guarantees)
    purpose = f"Validates the input on stdin: exit code {accept}, or {reject} and why."
    main = partial(serve_validator, replace(kit.spec, output=None), guarantees, accept, reject)
    return Script(script(f"{purpose}\n\nArguments: the subtasks that it must be in.", main))


def portability_notes(kit: Kit) -> Iterator[str]:
    """What the problem's own Python needs that a judge may lack."""
    sources = {file.name: file.source for file in kit.files}
    sources |= {f"{dirname(file.name)}/{name}": source for file in kit.files for name, source in file.beside}
    for name, source in sources.items():
        try:
            tree = ast.parse(source, feature_version=(3, 9))
        except SyntaxError as error:
            yield f"{name}:{error.lineno}: Python 3.9, which many judges run, cannot read this: {error.msg}"
            continue
        for node in (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)):
            names = {alias.name for alias in node.names}
            modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else names
            for top in sorted({module.partition(".")[0] for module in modules} - sys.stdlib_module_names):
                if top != "setterkit" and f"{dirname(name)}/{top}.py" not in sources:
                    yield f"{name}:{node.lineno}: the judge needs the Python package '{top}'"
                elif top == "setterkit" and names - {"Values", "Reader"}:
                    yield f"{name}:{node.lineno}: of setterkit, the judge has only Values and Reader"
    for program in (*(one for one in kit.programs if not one.binary), *dict(kit.validators).values()):
        yield (
            f"the judge needs '{(*program.builds, program.run)[0][0].replace('{python}', 'python3')}' "
            f"for the {program.role}"
        )
