"""Files in a problem's folders that nothing uses, though they look meant for it. One stops the command.

Problems share their folders, so a file counts for the problem whose name it bears, however loosely.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from setterkit.base.errors import SpecError
from setterkit.store.entry_names import is_litter
from setterkit.store.workspace import ProblemFiles, problem_roots

# The suffixes of notes, headers, and what editors and compilers leave behind.
_HARMLESS = (
    "md markdown txt rst org tex typ pdf html doc docx odt rtf csv ods xlsx ipynb png jpg jpeg gif svg "
    "h hh hpp inc bak old orig rej tmp log pyc class o obj so dll exe ilk pdb gch ppu plist "
    "cbp depend layout iml lpi lps sln vcxproj filters user"
)
_NAMELESS = ("check", "checker", "interactor", "gen", "generator", "plan", "validator", "solution")
_MENDS = {
    "validators": "the description is validators/{name}.yaml, and its 'check:' names each guarantee in code",
    "gen": "the plan is gen/{name}.yaml, generators are in gen/{name}.py, "
    "and a case's 'program:' names any other",
    "checkers": "the rules are checkers/{name}.yaml, where 'mode: custom' with 'program:', or 'interactor:', "
    "names a program",
    "reference": "solutions lie directly in reference/{name}/ or its wrong/, "
    "with the suffix of a known language; languages.yaml adds languages",
    "seeds": "hand-made tests lie in seeds/{name}/",
}


def refuse_strays(problem: ProblemFiles, folder: str, names: Iterable[str | Path]) -> None:
    """`names` are the files and folders that the problem uses, from that folder of its root."""
    used = {problem.root / folder / name for name in names} | {problem.workspace / "seeds" / problem.name}
    for root in {root.resolve(): root for root in (problem.workspace, problem.root)}.values():
        top = root / folder
        entries = [entry for entry in _inside(top) if entry not in used]
        known = problem_roots(problem.workspace) if entries else {}
        for entry in (entry for entry in entries if _is_for(problem.name, entry, known)):
            for path in _files(entry, used):
                if looks_meant(path) and not _is_named(path, top, problem.name):
                    mend = _MENDS[folder].format(name=problem.name)
                    if root != problem.root:
                        mend = f"to change a shipped problem, copy all of its files from {problem.root}"
                    raise SpecError(
                        f"'{problem.name}' does not use this file",
                        path.relative_to(root).as_posix(),
                        1,
                        hint=f"{mend}. If it is not meant to be used, move it out of {folder}/",
                    )


def looks_meant(path: Path) -> bool:
    """Whether it may be a program, a test or a configuration."""
    suffix = path.suffix.lower()[1:]
    if suffix in ("", "out") and path.is_file():  # a Makefile or a compiled program, unless it is a script
        with path.open("rb") as file:
            return file.read(2) == b"#!"
    if suffix == "txt":  # Notepad adds it to any name
        from setterkit.execute.languages import language_of

        return path.stem.lower().endswith((".yaml", ".yml")) or language_of(path.stem) is not None
    return suffix not in _HARMLESS.split()


def _inside(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [path for path in paths if not path.name.startswith((".", "#")) and not is_litter(path.name)]


def files_in(folder: Path) -> list[Path]:
    """In order of name, without litter."""
    return [path for path in _inside(folder) if path.is_file()]


def _files(entry: Path, used: Collection[Path]) -> Iterator[Path]:
    if entry in used:
        return
    if not entry.is_dir():
        yield entry
    for path in _inside(entry):
        if not (path.is_symlink() and path.is_dir()):
            yield from _files(path, used)


def _folded(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.casefold())


def _is_for(name: str, entry: Path, known: Collection[str]) -> bool:
    """`Sums.yaml`, `sums_checker.py`, `sum.py` and `checker.py` are for `sums`, if for no other."""
    if entry.is_dir():  # one with a longer name may be of a problem that has no description yet
        return entry.name == name or (entry.name not in known and _folded(entry.name) == _folded(name))
    bearers = [other for other in known if f"{_folded(entry.name)}-".startswith(f"{_folded(other)}-")]
    if bearers:
        return name == max(bearers, key=lambda other: (len(other), entry.name.startswith(other)))
    from difflib import get_close_matches

    stem = _folded(entry.stem)
    near = get_close_matches(stem, map(_folded, known), n=1, cutoff=0.75)
    return near == [_folded(name)] or stem in _NAMELESS or stem.rpartition("-")[2] == _folded(name)


def _is_named(path: Path, top: Path, name: str) -> bool:
    """Whether another problem's YAML names it, or a source beside it includes, opens or imports it."""
    from setterkit.execute.program import imported_files

    relative, own = (re.escape(bytes(part)) for part in (path.relative_to(top), Path(path.name)))
    others = {*files_in(top), *files_in(top / name), *files_in(path.parent)}
    for other in others - {path, top / f"{name}.yaml"}:
        text = other.read_bytes()
        if other.suffix == ".yaml":
            named = re.search(rb"(?m)^[^#\n]*(?<![\w./-])%b(?![\w.-])" % relative, text)
        else:
            named = None if other.suffix in (".md", ".txt") else re.search(rb"[\"'/]%b[\"']" % own, text)
        if named or (
            other.parent == path.parent and other.suffix == ".py" and path.name in imported_files(text)
        ):
            return True
    return False
