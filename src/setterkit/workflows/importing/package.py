"""A package becomes a problem of the workspace, whole or not at all."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from setterkit.base.atomic import adding
from setterkit.base.errors import SpecError, UsageError
from setterkit.exchange.formats.readers import find_package
from setterkit.exchange.incoming import Incoming, IncomingTest, Site
from setterkit.exchange.package import yaml_file
from setterkit.execute.executor import LocalExecutor
from setterkit.jury.jury import Jury
from setterkit.jury.reference import output_of
from setterkit.jury.rules import load_rules
from setterkit.jury.scoring import most_of
from setterkit.loader.problem import parse_spec
from setterkit.store.languages import languages_of
from setterkit.store.origins import program_digest
from setterkit.store.roster import roster_file
from setterkit.store.solutions import private_paths, reference_of
from setterkit.store.testsets import numbered, replacing
from setterkit.store.tree import Content, refuse_existing, write_tree
from setterkit.store.unpack import is_collection, open_folder
from setterkit.store.workspace import ProblemFiles, open_problem
from setterkit.workflows.importing.description import describe, subtasks_text
from setterkit.workflows.importing.roster import copies_of, roster_of, seed_name
from setterkit.workflows.new.create import DRAFT_NOTICE, claim_name
from setterkit.workflows.new.skeleton import heading, schema_line, title_of
from setterkit.workflows.progress import Progress, tracked

_ROOM = 30  # tests that a later `tk gen` adds to the imported ones
_OTHER_NAME = "give another name with --name"


@dataclass(frozen=True)
class Imported:
    name: str
    tests: int
    subtasks: tuple[str, ...]
    solutions: tuple[str, ...]
    files: tuple[str, ...]  # but for the tests
    notes: tuple[str, ...]  # what is guessed, changed or left out


def import_package(
    workspace: Path,
    path: Path,
    name: str | None,
    progress: Progress,
    name_encoding: str | None = None,
    sandbox: bool = True,
) -> Imported:
    if not path.exists():
        raise UsageError("no such file or folder", str(path))
    if not is_collection(path):
        raise UsageError(
            "this is neither a folder nor an archive",
            str(path),
            hint="give the folder that holds the package's settings",
        )
    with open_folder(path, name_encoding) as (folder, warnings), TemporaryDirectory(prefix="tk-") as scratch:
        package, importer = find_package(folder, str(path))
        package.notes.extend(warnings)
        own = (
            package.root.name
            if package.root != folder
            else re.sub(r"(?i)(\.(zip|kpp|tar|tgz|gz|bz2|xz))+$", "", path.resolve().name)
        )
        name = name or _name_from(re.sub(r"-\d+\$(linux|windows)$", "", own))  # as Polygon names an archive
        with adding(workspace) as draft:  # first, since it finishes an import that a kill cut short
            package.notes.extend(claim_name(workspace, name, whole=True, hint=_OTHER_NAME))
            refuse_existing(workspace, [f"testsets/{name}"], _OTHER_NAME)
            empty = ProblemFiles(name, workspace, workspace, parse_spec(b"input: [n]\nvalues: {n: 1}"))
            hidden = private_paths(empty)
            site = Site(name, title_of(name), languages_of(empty), Path(scratch), sandbox, hidden, progress)
            return _write(importer.read(package, site), site, workspace, draft)


def _name_from(text: str) -> str:
    return re.sub(r"[^\w-]+", "-", text).strip("-") or "problem"


def _answered(jury: Jury, tests: dict[str, IncomingTest], site: Site) -> dict[str, IncomingTest]:
    """With the reference's answers."""

    def answered(digest: str) -> tuple[str, IncomingTest]:
        test, path = tests[digest], site.scratch / f"{digest}.ans"
        path.write_bytes(output_of(jury, test.input, test.shown))
        return digest, replace(test, answer=path)

    return dict(tracked(LocalExecutor().map(answered, tests), site.progress, "making answers", len(tests)))


def _write(package: Incoming, site: Site, workspace: Path, draft: Path) -> Imported:
    name, progress, copies = site.name, site.progress, copies_of(package)
    kept = {digest: tests[0] for digest, tests in copies.items()}
    drafted, odd = describe({test.shown: test.input for test in kept.values()}, package.notes, progress)
    odd |= {test.input for test in kept.values() if test.as_is}
    roster, answers = roster_of(name, copies, package.scoring, odd)
    # For each subtask, the hashes of its inputs.
    subtasks = {
        group: {test.sha256 for test in roster.tests if test.name in members}
        for group, members in roster.members.items()
        if "/" not in group
    }
    worth = {
        group: (most_of(roster.groups[group]), [kept[h].input for h in hashes if kept[h].input not in odd])
        for group, hashes in subtasks.items()
    }
    text = heading(workspace, package.title) + package.limits + DRAFT_NOTICE + drafted
    text += subtasks_text(parse_spec(drafted.encode()), worth) if worth else ""
    files: dict[str, Content] = {
        f"validators/{name}.yaml": text.encode(),
        f"gen/{name}.yaml": f"{schema_line(workspace, 'plan')}count: {len(kept) + _ROOM}\n".encode(),
        f"checkers/{name}.yaml": schema_line(workspace, "checker").encode() + yaml_file(package.rules),
        f"seeds/{name}/groups.json": roster_file(roster),
        **{f"seeds/{name}/{file}": content for file, content in package.texts.items()},
        **package.programs,
        **package.solutions,
    }
    write_tree(draft, {**files, **answers})
    try:
        load_rules(problem := open_problem(draft, name, site.sandbox))
        reference = reference_of(problem)
    except SpecError as error:
        raise UsageError(f"tk cannot take this: {error.message}", package.shown, hint=error.hint) from None
    if reference and (jury := Jury(problem)).checks_output:
        kept |= _answered(jury, {digest: test for digest, test in kept.items() if not test.answer}, site)

    with replacing(draft / "testsets" / name) as tests:
        for index, (digest, test) in enumerate(kept.items(), 1):
            own = f"{numbered(index, len(kept))}-{_name_from(Path(test.shown).stem)[:60]}"
            groups = [group for group, hashes in subtasks.items() if digest in hashes]
            tests.add(
                own, test.input, test.answer, family="sample" if test.sample else "imported", subtasks=groups
            )
            # As seeds they outlive the next `tk gen`, which replaces the set.
            seed = f"seeds/{name}/{seed_name(test, index, len(kept))}"
            write_tree(
                draft, {f"{seed}.in": test.input, **({f"{seed}.out": test.answer} if test.answer else {})}
            )
        tests.commit(
            problem=name, seed=None, generator=None, reference=reference and program_digest(reference.program)
        )
    programs = tuple(file for file in package.solutions if not file.endswith((".h", ".hpp", ".hh")))
    return Imported(
        name, len(kept), tuple(subtasks), programs, tuple(files), tuple(dict.fromkeys(package.notes))
    )
