"""Which programs `tk run` judges, and which of them go into the sandbox."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from setterkit.base.errors import JuryError, UsageError
from setterkit.execute.executor import Executor
from setterkit.execute.languages import language_of
from setterkit.execute.pool import sandbox_fault
from setterkit.jury.jury import Jury
from setterkit.store import solutions as stored
from setterkit.store.entry_names import is_litter
from setterkit.store.pairing import natural_key
from setterkit.store.solutions import Solution
from setterkit.store.unpack import is_archive, is_collection, open_files, open_folder

_NO_LANGUAGE = "no language has its suffix"


@contextmanager
def open_entries(jury: Jury, paths: Sequence[Path]) -> Iterator[tuple[list[Solution], list[str]]]:
    """The solutions in files, folders and archives, or else the problem's own; and notes on the rest."""
    found: list[Solution] = []
    notes: list[str] = []
    with ExitStack() as stack:
        for path in dict.fromkeys(paths):
            if not (path.is_dir() or (not language_of(path, jury.languages) and is_collection(path))):
                found.append(jury.solution_at(path))
            elif jury.spec.submit == "outputs":
                found += _people(stack.enter_context(open_folder(path, jury.name_encoding))[0], str(path))
            else:
                found += _collected(jury, path, str(path), notes, stack)
        if not paths:
            found += jury.solutions
        if not found:
            raise UsageError(
                f"there is no solution in reference/{jury.name}/", hint="write one, or name a file"
            )
        yield list({solution.name: solution for solution in found}.values()), notes


def _people(folder: Path, shown: str) -> list[Solution]:
    """Each folder and archive in it is a person's outputs, unless outputs lie beside them."""
    inside = [path for path in folder.iterdir() if path.name[0] != "." and not is_litter(path.name)]
    inside = sorted((path for path in inside if not path.is_symlink()), key=lambda p: natural_key(p.name))
    own = [path for path in inside if path.is_dir() or is_archive(path, path.name)]
    if not own or any(re.search(r"\d", path.name) for path in inside if path not in own):
        return [stored.handed_in(folder, shown)]
    if len(own) == 1 and own[0].is_dir():
        return _people(own[0], f"{shown}/{own[0].name}")
    return [stored.handed_in(path, f"{shown}/{path.name}") for path in own]


def _collected(
    jury: Jury, path: Path, named: str, notes: list[str], stack: ExitStack, packed: bool = False
) -> list[Solution]:
    """Also opens each student's own archive, but none inside that. A bad one stops nobody else."""
    files: list[tuple[Path, str, str | None]] = []  # each with how it is shown, and why it is no program
    if path.is_dir():
        programs, others = stored.submissions_in(jury.files, path)
        files += ((file, str(file), why) for file, why in (dict.fromkeys(programs) | dict(others)).items())
    else:
        listing = stack.enter_context(open_files(path, False, jury.name_encoding, named))
        notes += (notice.text for notice in listing.notices())
        if len(names := [file.shown for file in listing.files]) > len(set(names)):
            raise UsageError("the archive has two entries with one name", named)
        files += (
            (file.path, file.shown, None if language_of(file.name, jury.languages) else _NO_LANGUAGE)
            for file in listing.files
            if "/." not in f"/{file.name}"
        )
    found = [jury.solution_at(file, shown) for file, shown, why in files if why is None]
    for file, shown, why in files:
        try:
            if why and not packed and not file.is_symlink() and file.is_file() and is_archive(file, shown):
                with ExitStack() as inner:  # the sources are read at once
                    found += _collected(jury, file, shown, notes, inner, packed=True)
                continue
        except UsageError as error:
            why = error.message
        notes += [f"{shown}: skipped: {why}"] if why else []
    if not found:
        suffixes = " ".join(language.suffixes[0] for language in jury.languages)
        raise UsageError(
            "there is no program here", named, hint=f"a program's name ends in one of: {suffixes}"
        )
    return sorted(found, key=lambda solution: natural_key(Path(solution.name).as_posix()))


def confined(
    jury: Jury,
    solutions: Sequence[Solution],
    executor: Executor,
    private: Sequence[Path],
) -> tuple[list[Solution], list[str]]:
    """All go into the sandbox. Where there is none, only the problem's own solutions may run."""
    fault = next(iter(executor.map(_fault, [None]))) if jury.sandbox else None
    stranger = next((solution for solution in solutions if solution.program.sandboxed), None)
    if fault and stranger:
        hint = "--no-sandbox runs it with your own rights; use that only for a program that you trust"
        raise JuryError(f"not run, since there is no sandbox here: {fault}", stranger.name, hint=hint)
    hidden = stored.private_paths(jury.files, *private)
    inside = jury.sandbox and not fault
    return (
        [replace(one, program=replace(one.program, sandboxed=inside, hidden=hidden)) for one in solutions],
        [f"the problem's own solutions run without a sandbox: {fault}"] if fault else [],
    )


def _fault(_: None) -> str | None:
    return sandbox_fault()
