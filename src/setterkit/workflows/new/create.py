"""A new problem: a skeleton, or a description drafted from example inputs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from setterkit.base.characters import describe_char, foreign_format
from setterkit.base.errors import UsageError
from setterkit.base.text import read_text
from setterkit.infer.api import draft
from setterkit.infer.examples import Example
from setterkit.loader.problem import parse_spec
from setterkit.model.format import Spec
from setterkit.store.files import read_bytes
from setterkit.store.tests import open_tests
from setterkit.store.tree import add_files, refuse_existing
from setterkit.store.workspace import check_name, problem_roots
from setterkit.validate.api import repair, validate
from setterkit.workflows.new.skeleton import CLASS_CHECKER, heading, schema_line, skeleton, title_of

OTHER_NAME = "choose another name, or move the old problem's files away"
DRAFT_NOTICE = (
    "# A draft. Each `guess` is only what the examples show: put the statement's limits in its place.\n"
)


@dataclass(frozen=True)
class Created:
    files: tuple[str, ...]
    notes: tuple[str, ...]
    description: str
    examples: int = 0


def claim_name(workspace: Path, name: str, whole: bool, hint: str = OTHER_NAME) -> list[str]:
    """Refuses a name that is taken; with `whole`, also one that has stray files, which would become
    the new problem's.
    """
    check_name(name)
    taken = [f"validators/{name}.yaml", f"validators/{name}.yml"]
    if whole:
        owned = (
            path
            for folder in ("validators", "gen", "checkers")
            for path in (workspace / folder).glob(f"{name}.*")
        )
        inside = (
            path
            for folder in ("reference", "seeds", "checkers")
            for path in (workspace / folder / name).glob("*")
        )
        taken += sorted(
            path.relative_to(workspace).as_posix()
            for path in (*(p for p in owned if p.stem == name), *inside)
        )
    refuse_existing(workspace, taken, hint)
    hidden = name in problem_roots(workspace)
    return [f"in this workspace, the new problem hides the shipped '{name}'"] if hidden else []


def new_problem(workspace: Path, name: str) -> Created:
    notes = claim_name(workspace, name, whole=True)
    files = skeleton(workspace, name)
    add_files(workspace, files)
    return Created(tuple(files), tuple(notes), files[f"validators/{name}.yaml"].decode())


def draft_problem(
    workspace: Path, name: str, paths: Sequence[Path], name_encoding: str | None = None
) -> Created:
    notes = claim_name(workspace, name, whole=False)
    source = f"validators/{name}.yaml"
    with open_tests(*paths, name_encoding=name_encoding) as found:
        inputs = {test.shown: test.input for test in found.require()}
        drafted = draft([example_of(shown, path) for shown, path in inputs.items()])
        text = heading(workspace, title_of(name)) + DRAFT_NOTICE + drafted.text
        spec = parse_spec(text.encode(), name, source)
        notes += [*found.warnings(), *drafted.doubts, *_faults_of_form(spec, inputs)]
    files = {source: text.encode()}
    if not any(path.stem == name for path in (workspace / "checkers").glob(f"{name}.*")):
        files[f"checkers/{name}.yaml"] = (schema_line(workspace, "checker") + CLASS_CHECKER).encode()
    add_files(workspace, files)
    return Created(tuple(files), tuple(notes), text, len(inputs))


def example_of(shown: str, path: Path) -> Example:
    return Example(shown, path.stat().st_size, partial(_text_of, shown, path))


def _text_of(shown: str, path: Path) -> str:
    data = read_bytes(path)
    if kind := foreign_format(data[:4096]):
        raise UsageError(f"this is {kind}, not a test", shown, hint="save the example as plain text")
    text = read_text(data, shown)
    if not text.replace("\n", "").replace("\t", "").isprintable():
        at = next(at for at, char in enumerate(text) if not char.isprintable() and char not in "\n\t")
        hint = "save it as UTF-8" if text[at] == "\0" else "delete it, or type a plain space"
        raise UsageError(f"found {describe_char(text[at])}", shown, text.count("\n", 0, at) + 1, hint)
    return text


def _faults_of_form(spec: Spec, inputs: dict[str, Path]) -> list[str]:
    """The draft sets spacing and line ends aside; the validator does not.

    Any other fault defeats the draft.
    """
    notes = []
    for shown, path in inputs.items():
        if not (validation := validate(spec, path)).ok:
            fault = validation.problems[0]
            if repair(spec, path).data is None:
                fault = next((other for other in validation.problems if other.fix is None), fault)
                raise UsageError(f"this line defeats the draft: {fault.message}", shown, fault.line)
            notes.append(f"{shown}:{fault.line}:{fault.column}: {fault.message}")
    if not notes:
        return []
    mend = f"'tk validate {spec.name} PATH --fix --out DIR'"
    return [
        *notes[:3],
        f"{len(notes)} of the examples have faults of form; the draft accepts them as {mend} mends them",
    ]
