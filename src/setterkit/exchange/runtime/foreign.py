"""A checker, an interactor or a validator that is a program of its own, built and run on the judge."""

from __future__ import annotations

import atexit
import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from setterkit.base.errors import JuryError
from setterkit.base.folders import cache_dir
from setterkit.check.dialogue import program_verdict
from setterkit.check.modes.program import Files, call_of, run_program
from setterkit.check.records import FIRST, CheckResult, Turn
from setterkit.check.rules import CheckingProgram, Rules
from setterkit.check.source import Source
from setterkit.exchange.runtime.serve import Check
from setterkit.model.format import Hook
from setterkit.validate.guarantees import Hooks, complaint_of


@dataclass(frozen=True)
class Foreign:
    role: str  # checker, interactor or validator
    files: tuple[tuple[str, bytes], ...]  # the main one first
    builds: tuple[tuple[str, ...], ...]  # its language's commands, tried in turn
    run: tuple[str, ...]
    binary: bytes = b""  # built beforehand, for a judge that cannot; see `binary_of`


def binary_of(program: Foreign) -> bytes:
    return zlib.decompress(base64.b64decode(program.binary))


class _Ending(NamedTuple):
    exit_code: int
    stdout: bytes
    stderr: bytes
    files: dict[str, bytes]


def building(programs: tuple[Foreign, ...], serve: Callable[[list[str]], int], words: list[str]) -> int:
    """`--build` builds the programs beside this file."""
    if words != ["--build"]:
        return serve(words)
    for program in programs:
        _command(program, build_here=True)
    return 0


def by_program(
    program: Foreign, rules: Rules, input: Source, output: Source, answer: Source, turn: Turn = FIRST
) -> CheckResult:
    return run_program(rules, partial(_launch, program), input, output, answer, turn)


def validator_or(programs: tuple[tuple[str, Foreign], ...], functions: Hooks | None, hook: Hook) -> Any:
    def complaint(input: bytes) -> str | None:
        done = _launch(dict(programs)[hook.file], input, hook.args, (), ())
        return complaint_of(hook, done.exit_code, done.stdout, done.stderr)

    return functions(hook) if functions and hook.function else complaint


def talk_by_program(
    program: Foreign,
    called: CheckingProgram,
    passes: int,
    check: Check | None,
    input: bytes,
    answer: bytes,
    source: IO[bytes],
    sink: IO[bytes],
    turn: Turn = FIRST,
) -> CheckResult:
    """`check` has the last word, on the file that the interactor wrote."""
    (heard, spoken), ended = os.pipe(), threading.Event()
    relay = threading.Thread(target=_pass_on, args=(heard, sink, ended), daemon=True)
    relay.start()
    done = _launch(program, source, *call_of(called, input, None, answer, turn), spoken)
    ended.set()
    result = program_verdict(called, done, turn, passes)
    if result.passes:  # else the solution may be stuck, and never take the rest
        relay.join()
    if check and result.ok and not result.next_turn:
        return check(input, done.files.get("output", b""), answer, Turn(turn.subtask))
    return result


def _pass_on(heard: int, sink: IO[bytes], ended: threading.Event) -> None:
    """As under tk, the interactor can go on writing after the solution has ended, and no signal kills it."""
    with open(heard, "rb", 0) as pipe:
        while data := pipe.read(1 << 16):
            with suppress(OSError, ValueError):
                while data:
                    data = data[os.write(sink.fileno(), data) :]
    if not ended.wait(0.5):  # it has hung up, and waits for the solution
        sink.close()


def _launch(
    program: Foreign,
    stdin: Source | IO[bytes],
    args: tuple[str, ...],
    files: Files,
    keep: tuple[str, ...],
    stdout: int = -1,
) -> _Ending:
    def content(source: Source) -> bytes:
        return source if isinstance(source, bytes) else source.read_bytes()

    with tempfile.TemporaryDirectory(prefix="tk-") as name:
        folder = Path(name)
        for file, source in files:
            (folder / file.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
            if not file.endswith("/"):
                (folder / file).write_bytes(content(source))
        command = [*_command(program), *args]
        if isinstance(stdin, (bytes, Path)):
            done = subprocess.run(command, cwd=folder, input=content(stdin), capture_output=True, timeout=60)
        else:
            child = subprocess.Popen(command, cwd=folder, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE)
            os.close(stdout)  # so that the solution learns when the interactor hangs up
            stderr = child.communicate()[1]
            done = subprocess.CompletedProcess(command, child.returncode, b"", stderr)
        made = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
        kept = {file: path.read_bytes() for file, path in made.items() if keep and file.startswith(keep)}
    return _Ending(done.returncode, done.stdout, done.stderr, kept)


def _command(program: Foreign, build_here: bool = False) -> list[str]:
    """Builds it once: beside this file when the judge asks, or else on first use, in the user's cache."""
    name = f"{program.role}-{hashlib.sha256(repr(program).encode()).hexdigest()[:16]}"
    beside = Path(sys.argv[0]).absolute().parent
    folder = beside / name if build_here or (beside / name).is_dir() else cache_dir() / "exported" / name
    if not folder.is_dir():
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft = Path(tempfile.mkdtemp(dir=folder.parent))
            draft.chmod(0o755)
        except OSError:  # a judge's user may have no home
            folder = draft = Path(tempfile.mkdtemp(prefix="tk-"))
            atexit.register(shutil.rmtree, draft, ignore_errors=True)
        _build(program, draft)
        try:
            draft.rename(folder)
        except OSError:  # another process was quicker
            shutil.rmtree(draft)
    return _filled(program, program.run, folder)


def _build(program: Foreign, folder: Path) -> None:
    for name, content in program.files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    if program.binary:
        (folder / "program").write_bytes(binary_of(program))
        return (folder / "program").chmod(0o755)
    errors = []
    for command in program.builds:
        done = subprocess.run(_filled(program, command, folder), cwd=folder, capture_output=True)
        if not done.returncode:
            return
        errors.append(done.stderr.decode(errors="replace")[:2000])
    if errors:
        shutil.rmtree(folder)
        raise JuryError(f"the {program.role} does not build: {errors[0]}")


def _filled(program: Foreign, command: tuple[str, ...], folder: Path) -> list[str]:
    main = program.files[0][0]
    values = {
        "source": folder / main,
        "binary": folder / "program",
        "folder": folder,
        "class": main.partition(".")[0],
    }
    settings = {**values, "python": sys.executable, "memory": 1024, "stack": 256}
    return [
        re.sub(r"\{(\w+)\}", lambda match: str(settings.get(match[1], match[0])), word) for word in command
    ]
