"""Building a program once for each content.

A build is kept in the user's cache folder as `builds/NAME/VERSION/`. NAME covers the sources, the commands
and the tools; VERSION the other files that the compiler read, which the folder lists. Where the compiler
does not tell what it read, the build is kept only while `tk` runs.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from setterkit.base.atomic import drafting
from setterkit.base.characters import foreign_format
from setterkit.base.errors import JuryError
from setterkit.base.folders import cache_dir, session_dir
from setterkit.base.text import wide_mark
from setterkit.base.visible import visible
from setterkit.execute import compilers, sandbox
from setterkit.execute.launch import launch
from setterkit.execute.program import program_from
from setterkit.execute.records import Command, Program, Run
from setterkit.execute.tools import fill, tools_of
from setterkit.model.format import Limits

BINARY = "program.exe" if sys.platform == "win32" else "program"
_LIMITS = Limits(seconds=60, memory_bytes=2 << 30, output_bytes=256 << 20, processes=512)
_FACTS = ".build.json"
_JAVA_MAIN = b"\x01\x00\x04main", b"([Ljava/lang/String;)V"  # as they stand among a class file's constants


@dataclass(frozen=True)
class Built:
    folder: Path
    main_class: str = ""
    remark: str = ""  # for the program's author, if it took the language's `fallback`
    read: tuple[str, ...] = ()

    @property
    def version(self) -> str:
        """Changes with any file outside the program that the compiler read."""
        return _version(self.read)


_locks: dict[str, threading.Lock] = {}
_built: dict[str, tuple[Program, Built | Run]] = {}
_checked: dict[tuple[str, str], Run | None] = {}
_sound: set[object] = set()  # the tools that have built their sample


def build(program: Program) -> Built | Run:
    """The folder that it runs from, or the `CE`."""
    with _locks.setdefault(program.key, threading.Lock()):
        # Looking at the files that a build read takes as long as a run, so it is done once a `Program`.
        asker, known = _built.get(program.key, (None, None))
        if isinstance(known, Run) and asker and asker.name != program.name:
            known = None  # a `CE` names its file
        if known is None or (isinstance(known, Built) and not _stands(known, asker is not program)):
            known = _build(program)
        _built[program.key] = program, known
        return known


def _stands(built: Built, closely: bool) -> bool:
    return built.folder.is_dir() and not (closely and built.read and built.version != built.folder.name)


def syntax_error(program: Program) -> Run | None:
    """The `CE` of a program in a language that has no build."""
    key = program.key, program.name
    if program.language.check and key not in _checked:
        done = compile_with(program, program.language.check)
        _checked[key] = None if done.ok else _refusal(program, program.language.check, done)
    return _checked.get(key)


def box_for(program: Program, folder: Path | None = None) -> sandbox.Box | None:
    if not program.sandboxed:
        return None
    hidden = (*program.hidden, str(cache_dir()), str(session_dir()))
    return sandbox.Box(None if folder is None else str(folder), sandbox.paths_for(program.language), hidden)


def _build(program: Program) -> Built | Run:
    language = program.language
    if not language.build:
        return Built(_store(session_dir() / program.key, dict(program.files)))
    name = _build_name(program)
    homes = _builds_dir() / name, session_dir() / name
    kept = (_stored(facts.parent) for home in homes for facts in home.glob(f"[!.]*/{_FACTS}"))
    built = next((each for each in kept if _stands(each, True)), None) or _build_anew(program, name)
    if isinstance(built, Run) or "{class}" not in language.run:
        return built
    main = _main_class(built.folder, program)
    return replace(built, main_class=main) if main else Run("CE", message="no class has a main method")


def _build_anew(program: Program, name: str) -> Built | Run:
    language, remark = program.language, ""
    command = language.build
    done = first = compile_with(program, compilers.with_options(command), keep=("./",))
    if first.status == "RE" and language.fallback:
        command = language.fallback
        done = compile_with(program, compilers.with_options(command), keep=("./",))
        other = " ".join(word for word in command if word not in language.build)
        remark = f"builds only with {other}; otherwise: {_refusal(program, language.build, first).message}"
    if not done.ok:
        return _refusal(program, language.build, first)
    if "{binary}" in language.run and BINARY not in done.files:
        return Run("CE", message="the build made no program to run", stderr=done.stderr)
    read = [] if language.self_contained else compilers.files_read(command, done)
    home = session_dir() if read is None else _builds_dir()
    facts = json.dumps([remark, read or []]).encode()
    return _stored(_store(home / name / _version(read or []), {**done.files, _FACTS: facts}))


def _stored(folder: Path) -> Built:
    remark, read = json.loads((folder / _FACTS).read_bytes())
    return Built(folder, remark=remark, read=tuple(read))


def _build_name(program: Program) -> str:
    searched = [os.environ.get(name) for name in compilers.SEARCH_PATHS]
    return _digest((program.key, _version(tools_of(program.language)), searched))


def _version(paths: Sequence[str]) -> str:
    def stamp(path: str) -> tuple[int, int] | None:
        with contextlib.suppress(OSError):
            return (facts := os.stat(path)).st_mtime_ns, facts.st_size
        return None

    return _digest([(path, stamp(path)) for path in paths])


def _digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:32]


def export_build(program: Program) -> tuple[str, dict[str, bytes]] | None:
    """For `adopt_build` on another machine. None for a failure, which each machine then finds for itself."""
    try:
        built = build(program)
    except JuryError:
        return None
    if isinstance(built, Run):
        return None
    files = {
        p.relative_to(built.folder).as_posix(): p.read_bytes() for p in built.folder.rglob("*") if p.is_file()
    }
    return f"{built.folder.parent.name}/{built.folder.name}", files


def adopt_build(name: str, files: dict[str, bytes]) -> None:
    """A machine with other tools or headers looks for another name, and so builds its own."""
    if not (session_dir() / name).is_dir():
        _store(session_dir() / name, files)


def _builds_dir() -> Path:
    folder = cache_dir() / "builds"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        mine = not hasattr(os, "getuid") or folder.stat().st_uid == os.getuid()
        return folder if mine and os.access(folder, os.W_OK) else session_dir()
    except OSError:
        return session_dir()


def compile_with(
    program: Program, command: tuple[str, ...], keep: tuple[str, ...] = (), merged: bool = False
) -> Run:
    """With `merged`, its complaints go to the standard output, of which more is kept."""
    values = {"source": program.files[0][0], "binary": BINARY, "folder": "."}
    shell = ["/bin/sh", "-c", 'exec "$@" 2>&1', "sh"] if merged else []
    argv = [*shell, *fill(program.language, command, values)]
    call = Command(argv, _LIMITS, 2 * _LIMITS.seconds, box_for(program), files=program.files, keep=keep)
    # Summing the memory of a compiler's processes takes milliseconds, a fifth of the build at the usual rate.
    return launch(replace(call, look_every=0.2))


def complaints(program: Program, *options: str) -> bytes:
    """What its compiler says with these further options. It is kept as a build is, by the same name."""
    home = _builds_dir() / _build_name(program) / f".said-{_digest(options)}"
    if not home.is_dir():
        done = compile_with(program, (*program.language.build, *options), merged=True)
        if done.status not in ("OK", "RE"):
            return done.stdout
        home = _store(home, {"said": done.stdout})
    return (home / "said").read_bytes()


def _refusal(program: Program, command: tuple[str, ...], done: Run) -> Run:
    language = program.language
    if language.sample and (language, program.sandboxed) not in _sound:
        sample = program_from("x" + language.suffixes[0], language.sample.encode(), languages=[language])
        trial = compile_with(replace(program, files=sample.files), command)
        if not trial.ok:
            raise JuryError(
                f"the tools for {language.name} fail on an empty program: {_first_error(trial)}",
                hint=language.install or None,
            )
        _sound.add((language, program.sandboxed))
    shown = os.fsencode(Path(program.name).name)
    said = compilers.complaints(command, done).replace(os.fsencode(program.files[0][0]), shown)
    message = _first_error(replace(done, stdout=b"", stderr=said))
    return Run("CE", done.exit_code, stderr=said[: 1 << 15], message=_misencoded(program, message) or message)


def _misencoded(program: Program, message: str) -> str | None:
    """The cause in plain words, where the compiler could not read the source as text."""
    source = program.source
    if wide := wide_mark(source):
        return f'the source is in {wide} (Notepad\'s "Unicode"); save it as UTF-8'
    if kind := foreign_format(source[:4096]):
        return f"this is {kind}, not source code"
    try:
        source.decode()
    except UnicodeDecodeError as error:
        if re.search(r"(?i)utf-8|encoding", message):
            line = source.count(b"\n", 0, error.start) + 1
            return f"line {line} of the source is not UTF-8; save it as UTF-8"
    return None


def _first_error(done: Run) -> str:
    if done.status != "RE":
        return f"the compiler {done.message}"
    said = done.stdout + done.stderr
    line = re.search(rb"(?m)^\w*Error: .*|^.*(?:\b[Ee]rror(?:\[\w+\])?:|Fatal:|undefined reference).*", said)
    place = re.search(rb'File ".*", (line \d+)', said)
    if not line:
        return done.message
    return visible(line[0].strip(), 200) + (f" ({place[1].decode()})" if place else "")


def _store(folder: Path, files: dict[str, bytes]) -> Path:
    """Appears whole or not at all. Anyone may read inside, for the sandbox's user; the parent is private."""
    folder.parent.mkdir(exist_ok=True)
    try:
        with drafting(folder) as draft:
            draft.mkdir()
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            for path in (draft, *draft.rglob("*")):
                path.chmod(0o755)
            draft.rename(folder)
    except OSError:
        if not folder.is_dir():  # else another process has just built the same
            raise
    return folder


def _main_class(folder: Path, program: Program) -> str | None:
    paths = [
        path for path in folder.rglob("*.class") if all(part in path.read_bytes() for part in _JAVA_MAIN)
    ]
    public = program.files[0][0].rpartition(".")[0]
    best = min(paths, key=lambda path: (path.stem != public, "$" in path.stem, path), default=None)
    return ".".join(best.relative_to(folder).with_suffix("").parts) if best else None
