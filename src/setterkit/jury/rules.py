"""How a problem's outputs are checked, from its files in checkers/."""

from __future__ import annotations

import os
from typing import Any

from setterkit.check.config import make_rules
from setterkit.check.rules import Rules
from setterkit.loader.document import Document
from setterkit.store.cache import cached
from setterkit.store.files import read_bytes
from setterkit.store.strays import refuse_strays
from setterkit.store.workspace import ProblemFiles


def load_rules(problem: ProblemFiles) -> Rules:
    folder, source = problem.root / "checkers", f"checkers/{problem.name}.yaml"
    files = sorted(path for path in folder.glob(f"{problem.name}.*") if path.stem == problem.name)
    config = Document({}, source, {})
    if problem.root / source in files:
        content = read_bytes(problem.root / source)

        def parse() -> tuple[Any, Any]:
            from setterkit.loader.yamlfile import load_yaml

            document = load_yaml(content, source, "checker")
            return document.data, document.lines

        data, lines = cached("checker", content, parse)
        config = Document(data, source, lines)
    programs = [path.name for path in files if path.suffix != ".yaml"]
    if not all(name.endswith(".py") for name in programs):
        from setterkit.execute.languages import language_of
        from setterkit.store.languages import languages_of

        programs = [name for name in programs if language_of(name, languages_of(problem))]
    rules = make_rules(config, programs)
    for key, program in ("program", rules.program), ("interactor", rules.interactor):
        if program is None:
            continue
        if not os.path.isfile(folder / program.file):
            raise config.error((key,), f"there is no file checkers/{program.file}")
        packaged = problem.imported and (folder / program.file).is_relative_to(folder / problem.name)
        if packaged and program.protocol == "python" and problem.sandbox:
            hint = "give its 'protocol:'; --no-sandbox runs it with your own rights"
            raise config.error((key,), "a package's code would run inside tk, with no sandbox", hint)
    named = [program.file for program in (rules.program, rules.interactor) if program]
    refuse_strays(problem, "checkers", [f"{problem.name}.yaml", *named, *[problem.name] * problem.imported])
    if rules.interactor and rules.interactor.protocol != "testlib" and rules.program:
        message = f"this interactor gives the verdict, so checkers/{rules.program.file} would never run"
        raise config.error(("interactor",), message, "move that file away, or use 'protocol: testlib'")
    if rules.per_subtask and not problem.spec.subtasks:
        raise config.error(("per_subtask",), "the problem has no subtasks")
    if problem.spec.submit == "outputs" and (rules.interactor or rules.passes > 1):
        key = "interactor" if rules.interactor else "passes"
        raise config.error((key,), f"'{key}' needs a program, but the problem says 'submit: outputs'")
    return rules
