"""Building a program once for each content. What a compiler made is kept in the user's cache folder."""

from __future__ import annotations

import codecs
import os
import re
import shutil
import sys
import tempfile
import threading
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from setterkit.base.characters import foreign_format
from setterkit.base.errors import JuryError
from setterkit.base.folders import cache_dir, session_dir
from setterkit.base.visible import visible
from setterkit.execute import sandbox
from setterkit.execute.launch import Command, launch
from setterkit.execute.program import program_from
from setterkit.execute.records import Program, Run
from setterkit.execute.tools import fill, tools_of
from setterkit.model.format import Limits

BINARY = "program.exe" if sys.platform == "win32" else "program"
_LIMITS = Limits(seconds=60, memory_bytes=2 << 30, output_bytes=256 << 20, processes=512)
_JAVA_MAIN = b"\x01\x00\x04main", b"([Ljava/lang/String;)V"  # as they stand among a class file's constants


@dataclass(frozen=True)
class Built:
    folder: Path
    main_class: str = ""


_locks: dict[str, threading.Lock] = {}
_built: dict[str, Built | Run] = {}
_checked: dict[str, Run | None] = {}
_sound: set[object] = set()  # the tools that have built their sample


def build(program: Program) -> Built | Run:
    """The folder that it runs from, or the `CE`."""
    with _locks.setdefault(program.key, threading.Lock()):
        known = _built.get(program.key)
        if known is None or (isinstance(known, Built) and not known.folder.is_dir()):
            known = _built[program.key] = _build(program)
        return known


def syntax_error(program: Program) -> Run | None:
    """The `CE` of a program in a language that has no build."""
    if program.language.check and program.key not in _checked:
        done = _compile(program, program.language.check)
        _checked[program.key] = None if done.ok else _refusal(program, program.language.check, done)
    return _checked.get(program.key)


def box_for(program: Program, folder: Path | None = None) -> sandbox.Box | None:
    if not program.sandboxed:
        return None
    hidden = (*program.hidden, str(cache_dir()), str(session_dir()))
    return sandbox.Box(None if folder is None else str(folder), sandbox.paths_for(program.language), hidden)


def _build(program: Program) -> Built | Run:
    language, name = program.language, _build_name(program)
    if not language.build:
        return Built(_store(session_dir() / program.key, dict(program.files)))
    folder = _builds_dir() / name
    if not folder.is_dir():
        done = _compile(program, language.build, keep=("./",))
        if not done.ok:
            return _refusal(program, language.build, done)
        if "{binary}" in language.run and BINARY not in done.files:
            return Run("CE", message="the build made no program to run", stderr=done.stdout + done.stderr)
        _store(folder, done.files)
    if "{class}" not in language.run:
        return Built(folder)
    main = _main_class(folder, program)
    return Built(folder, main) if main else Run("CE", message="no class has a main method")


def _build_name(program: Program) -> str:
    """The same only for the same sources, commands and tools."""
    tools = [
        (tool, int(os.stat(tool).st_mtime), os.stat(tool).st_size) for tool in tools_of(program.language)
    ]
    return sha256(repr((program.key, tools)).encode()).hexdigest()[:32]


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
    return built.folder.name, files


def adopt_build(name: str, files: dict[str, bytes]) -> None:
    """A machine with other tools looks for another name, and so builds its own."""
    if not (_builds_dir() / name).is_dir():
        _store(_builds_dir() / name, files)


def _builds_dir() -> Path:
    folder = cache_dir() / "builds"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        mine = not hasattr(os, "getuid") or folder.stat().st_uid == os.getuid()
        return folder if mine and os.access(folder, os.W_OK) else session_dir()
    except OSError:
        return session_dir()


def _compile(program: Program, command: tuple[str, ...], keep: tuple[str, ...] = ()) -> Run:
    values = {"source": program.files[0][0], "binary": BINARY, "folder": "."}
    argv = fill(program.language, command, values)
    return launch(
        Command(argv, _LIMITS, 2 * _LIMITS.seconds, box_for(program), files=program.files, keep=keep)
    )


def _refusal(program: Program, command: tuple[str, ...], done: Run) -> Run:
    language = program.language
    if language.sample and (language, program.sandboxed) not in _sound:
        sample = program_from("x" + language.suffixes[0], language.sample.encode(), languages=[language])
        trial = _compile(replace(program, files=sample.files), command)
        if not trial.ok:
            raise JuryError(
                f"the tools for {language.name} fail on an empty program: {_first_error(trial)}",
                hint=language.install or None,
            )
        _sound.add((language, program.sandboxed))
    shown = os.fsencode(Path(program.name).name)
    said = (done.stdout + done.stderr).replace(os.fsencode(program.files[0][0]), shown)
    message = _first_error(replace(done, stdout=b"", stderr=said))
    return Run("CE", done.exit_code, stderr=said[: 1 << 15], message=_misencoded(program, message) or message)


def _misencoded(program: Program, message: str) -> str | None:
    """The cause in plain words, where the compiler could not read the source as text."""
    source = program.source
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return 'the source is in UTF-16 (Notepad\'s "Unicode"); save it as UTF-8'
    if kind := foreign_format(source[:4096]):
        return f"this is {kind}, not source code"
    try:
        source.decode()
    except UnicodeDecodeError as error:
        if re.search(r"(?i)utf-8|encoding", message):
            line = source.count(b"\n", 0, error.start) + 1
            return f"line {line} of the source is not UTF-8, perhaps Windows-1251; save it as UTF-8"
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
    draft = Path(tempfile.mkdtemp(dir=folder.parent, prefix="draft-"))
    try:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        for path in (draft, *draft.rglob("*")):
            path.chmod(0o755)
        draft.rename(folder)
    except OSError:
        if not folder.is_dir():  # else another process has just built the same
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder


def _main_class(folder: Path, program: Program) -> str | None:
    paths = [
        path for path in folder.rglob("*.class") if all(part in path.read_bytes() for part in _JAVA_MAIN)
    ]
    public = program.files[0][0].rpartition(".")[0]
    best = min(paths, key=lambda path: (path.stem != public, "$" in path.stem, path), default=None)
    return ".".join(best.relative_to(folder).with_suffix("").parts) if best else None
