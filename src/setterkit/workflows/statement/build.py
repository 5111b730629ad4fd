"""Opens a problem's statements. The samples are validated, and the reference fills in what they lack."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.execute.executor import Executor
from setterkit.execute.records import bytes_of
from setterkit.execute.run import solution_job
from setterkit.jury.dialogue import Heard, transcript
from setterkit.jury.jury import Jury
from setterkit.jury.passes import play
from setterkit.jury.records import JudgeTest
from setterkit.statement.compose import compose, language_of, sources_by_language
from setterkit.statement.record import Sample, Statement
from setterkit.store.statements import StatementSource
from setterkit.workflows.run.judge import prepare_tests

SAMPLE_LINES, SAMPLE_BYTES = 200, 10_000  # that one side of a sample shows


def languages_of(jury: Jury) -> tuple[str, ...]:
    """The main one first."""
    return tuple(sources_by_language(jury.files))


def open_statement(jury: Jury, language: str | None, executor: Executor) -> Statement:
    """In that language, or in the main one."""
    sources = sources_by_language(jury.files)
    language = language or next(iter(sources), None)
    if language is None or language not in sources:
        raise _missing(jury, language, sources)
    tests = prepare_tests(jury, [seed for seed in jury.seeds if seed.sample], executor)
    return composed(jury, {language: sources[language]}, [(test, dialogue(jury, test)) for test in tests])[0]


def sources_for_export(jury: Jury, language: str) -> dict[str, StatementSource]:
    """All of them, `language` first. It also names the language of a lone statement.md that shows none."""
    sources = sources_by_language(jury.files)
    if language and sources and language not in sources:
        only, *others = sources.values()
        if others or language_of(only):
            raise _missing(jury, language, sources)
        return {language: only}
    return dict(sorted(sources.items(), key=lambda one: one[0] != language))


def dialogue(jury: Jury, test: JudgeTest) -> bytes:
    """Of an interactive sample with the reference, as in Kattis's .interaction files."""
    if not (test.sample and jury.interactive and jury.has_reference):
        return b""
    log: list[Heard] = []
    job_for = partial(solution_job, jury.spec, jury.reference.program)
    play(jury, job_for, test.input, test.answer, jury.checker.turns(test.input)[-1], log)
    return b"---\n".join(map(transcript, log))


def _missing(jury: Jury, language: str | None, sources: dict[str, StatementSource]) -> UsageError:
    file = f"seeds/{jury.name}/statement{f'.{visible(language, 20)}' if language else ''}.md"
    where = f" in '{visible(language, 20)}'" if language else ""
    has = f"; it has {', '.join(sources)}" if sources else ""
    return UsageError(f"{jury.name} has no statement{where}{has}", hint=f"write {file}")


def composed(
    jury: Jury, sources: dict[str, StatementSource], tests: Sequence[tuple[JudgeTest, bytes]]
) -> tuple[Statement, ...]:
    """`tests` are the samples, each with its `dialogue`."""
    notes: list[str] = []

    def shown(data: bytes, test: JudgeTest) -> str:
        lines = (
            data[:SAMPLE_BYTES].decode(errors="replace").replace("\r\n", "\n").removesuffix("\n").split("\n")
        )
        if cut := len(data) > SAMPLE_BYTES or len(lines) > SAMPLE_LINES:
            notes.append(f"the sample {test.name} is long, so the statement shows only its start")
        return re.sub(r"[\0-\x08\x0b-\x1f\x7f]", "\ufffd", "\n".join(lines[:SAMPLE_LINES] + ["…"] * cut))

    samples: list[Sample] = []
    for test, said in tests:
        if jury.interactive:  # its input is the jury's secret
            turns = re.findall(r"(?m)^(---)|^(?=[<>])((?:<.*\n?)*)((?:>.*\n?)*)", shown(said, test))
            sides = ([re.sub("(?m)^.", "", side).rstrip("\n") for side in turn[1:]] for turn in turns)
            rows = [(a, b) if a or b else ("⋯", "⋯") for a, b in sides]  # the dots part two passes
            samples += [tuple(rows)] * bool(rows)
        else:
            samples.append(((shown(bytes_of(test.input), test), shown(bytes_of(test.answer), test)),))
    made = (
        compose(jury.files, source, language, samples, jury.interactive)
        for language, source in sources.items()
    )
    return tuple(replace(one, notes=(*one.notes, *dict.fromkeys(notes))) for one in made)
