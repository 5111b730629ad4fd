"""The one door to a problem's own test set, which opens only while the set is true to the problem."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from setterkit.base.errors import JuryError, UsageError
from setterkit.execute.executor import Executor
from setterkit.execute.tools import tools_of
from setterkit.jury.jury import Jury
from setterkit.jury.listed import for_test
from setterkit.jury.records import jury_limits
from setterkit.jury.reference import output_of, silence
from setterkit.jury.trial import judge_test
from setterkit.store.files import read_bytes
from setterkit.store.origins import (
    Confirmation,
    first_change,
    first_change_of_seeds,
    origins_of,
    program_digest,
)
from setterkit.store.seeds import is_imported
from setterkit.store.tests import FoundTests, StoredTest, open_tests
from setterkit.store.testsets import Manifest, file_hash
from setterkit.workflows.progress import Progress, tracked


@contextmanager
def open_set(jury: Jury, path: Path | None, executor: Executor, progress: Progress) -> Iterator[FoundTests]:
    """The problem's own set; or the tests at `path`, as they are."""
    if path is None and not jury.files.testset_dir.exists():
        hint = f"run 'tk gen {jury.name}'; some commands also take --tests PATH"
        raise UsageError(f"there are no tests in testsets/{jury.name}", hint=hint)
    with open_tests(path or jury.files.testset_dir, name_encoding=jury.name_encoding) as found:
        found.require()
        if path is None:
            if found.manifest:
                _hold_to_origins(jury, found.manifest)
            if jury.has_reference:
                _hold_to_reference(jury, found, executor, progress)
        yield found


def _mend(jury: Jury) -> str:
    return f"run 'tk gen {jury.name}' to make the set anew"


def _trust(jury: Jury) -> str:
    return f"take the set as it is, with --tests testsets/{jury.name}"


def _hold_to_origins(jury: Jury, manifest: Manifest) -> None:
    if isinstance(recorded := manifest.get("made_from"), dict):
        change = first_change(recorded, origins_of(jury.files, jury.plan, jury.seeds))
    else:
        change = first_change_of_seeds(jury.files, manifest, jury.seeds)
    if change:
        name, what = change
        raise UsageError(f"this {what} since testsets/{jury.name} was made", name, hint=_mend(jury))


def _hold_to_reference(jury: Jury, found: FoundTests, executor: Executor, progress: Progress) -> None:
    manifest, program = found.manifest or {}, jury.reference.program
    # An interactor's empty answer says nothing that could be contradicted.
    tests = [t for t in found.tests if t.answer and (t.answer.stat().st_size or not jury.interactive)]
    hashes = [(file_hash(test.input), file_hash(test.answer)) for test in tests if test.answer]
    if not tests:
        return
    try:
        tools_of(program.language)
        confirmation = Confirmation(jury.files, program)
    except JuryError as error:  # this machine cannot run it, which matters only if something has changed
        written = {(test["sha256"], test.get("answer_sha256")) for test in manifest.get("tests", ())}
        if manifest.get("reference") == program_digest(program) and written.issuperset(hashes):
            return
        message = f"the answers cannot be confirmed: {error.message}"
        hint = f"{error.hint}; or {_trust(jury)}" if error.hint else _trust(jury)
        raise JuryError(message, program.name, hint=hint) from None
    if confirmation.covers(hashes):
        return
    confirm = partial(_confirm, jury, manifest.get("generator") is not None)
    outcomes = list(tracked(executor.map(confirm, tests), progress, "confirming the answers", len(tests)))
    if set(outcomes) - {None} == {False}:
        raise silence(jury)
    if None not in outcomes:
        confirmation.save(hashes)


def _confirm(jury: Jury, generated: bool, test: StoredTest) -> bool | None:
    """Whether the reference said anything. None for an invalid input, which the caller will report."""
    assert test.answer
    if not jury.validate(test.input).ok:
        return None
    program, folder = jury.reference.program, f"testsets/{jury.name}"
    own = generated and not is_imported(jury.files, test)  # some reference wrote the answer
    if jury.interactive:
        result = judge_test(jury, program, test.input, test.answer, limits=jury_limits(jury.spec.limits))
        said, fault = True, None if result.verdict == "AC" else f"{result.verdict}: {result.message}"
    else:
        output = output_of(jury, test.input, f"{folder}/{test.file_name}")
        said, both_ways = bool(output.strip()), own and jury.rules.mode == "custom"
        fault = _contradiction(jury, test.input, output, read_bytes(test.answer), both_ways)
    if fault:
        message = f"{program.name} contradicts this answer: {fault}"
        hint = _mend(jury) if own else f"mend one of the two, or {_trust(jury)}"
        error = JuryError(message, f"{folder}/{test.answer_file_name}", hint=hint)
        raise error.on(test.input) if jury.interactive else error
    return said


def _contradiction(jury: Jury, input: Path, output: bytes, answer: bytes, both_ways: bool) -> str | None:
    """A checker may accept whatever is as good as the answer, so a worse answer shows only the other way."""
    if output == answer:
        return None
    result = for_test(jury, input).checker.check(input, output, answer)
    if not result.ok:
        return f"line {result.line}: " * bool(result.line) + result.message
    if both_ways and (reverse := jury.checker.check(input, answer, output)).score != result.score:
        return reverse.message or "they earn different scores"
    return None
