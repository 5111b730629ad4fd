"""Every problem's package and the format's own contest files, in one folder: all of them, or none."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.exchange.contest import ContestFiles
from setterkit.exchange.package import Options
from setterkit.execute.executor import Executor
from setterkit.jury.jury import Jury
from setterkit.store.tree import placing, write_tree
from setterkit.workflows.contest.booklet import booklet, main_language
from setterkit.workflows.contest.standing import Round, Standing
from setterkit.workflows.export.package import export, target_of, usual_name
from setterkit.workflows.progress import Progress
from setterkit.workflows.statement.build import languages_of


class _Abandoned(Exception):
    """Leaves the draft unplaced."""


def export_round(
    round: Round,
    format: str,
    out: Path,
    pass_fail: bool,
    asked: str | None,
    executor: Executor,
    progress: Progress,
) -> list[str]:
    """Returns the notes on the contest as a whole. Nothing is written if a problem has something to mend."""
    options = Options(pass_fail=pass_fail)
    target, contest = target_of(format, options), round.contest
    if out.suffix.lower() == ".zip":
        raise UsageError("a contest is exported as a folder, not as an archive", str(out))
    if round.exit_code:
        return []
    language = asked or main_language(round)
    specs = {name: jury.spec for name, jury in round.juries.items()}
    layout = target.contest(contest, specs, language) if target.contest else ContestFiles()
    places = {name: layout.places.get(name) or usual_name(name, target) for name in specs}
    if len({place.lower() for place in places.values()}) < len(places):  # a format may shorten names
        if target.contest:
            raise UsageError(f"the format {format} gives two problems one name", hint="rename one of them")
        places = {name: contest.letters[name].lower() + place for name, place in places.items()}
    if "language" in target.options and (asked or contest.languages or _all_have(round, language)):
        options = replace(options, language=language)

    def job(jury: Jury, standing: Standing) -> None:
        done = export(jury, format, draft / places[jury.name], None, options, executor, progress)
        standing.cells |= {"tests": str(done.tests), "package": places[jury.name]}
        standing.facts |= {"path": str(out / places[jury.name]), "tests": done.tests}
        standing.notes += done.notes

    with suppress(_Abandoned), placing(out) as draft:
        round.each("package", job)
        if layout.booklet and not (find_spec("typst") and _all_have(round, language)):
            layout.notes.append(
                f"{layout.booklet} needs the extra 'pdf', and every statement in '{language}'"
            )
        elif layout.booklet and not round.exit_code:
            layout.files[layout.booklet] = booklet(round, language, True, executor) or b""
        if round.exit_code:
            raise _Abandoned
        write_tree(draft, layout.files)
    return [] if round.exit_code else layout.notes


def _all_have(round: Round, language: str) -> bool:
    return all(language in languages_of(jury) for jury in round.juries.values())
