"""A verdict on a judge, from the same code that gives tk's."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import IO, NamedTuple

from setterkit.check import protocols
from setterkit.check.records import CheckResult
from setterkit.check.source import Source
from setterkit.exchange.runtime.kit import Kit


class _Ended(NamedTuple):
    exit_code: int
    stdout: bytes
    stderr: bytes
    files: dict[str, bytes]


def whole_or_nothing(result: CheckResult) -> CheckResult:
    """For a judge with no scores, to which a partial score must not be a pass."""
    return result if result.ok else replace(result, score=Fraction(0))


def check(kit: Kit, input: Source, output: Source, answer: Source) -> CheckResult:
    """Imports late: a judge starts this program for each test, and PyPy is slow to compile."""
    from setterkit.jury.checking import Checker
    from setterkit.store.workspace import ProblemFiles

    program = kit.rules.program
    if kit.rules.mode != "custom" or program is None:
        return Checker(ProblemFiles(kit.spec.name, Path(), Path(), kit.spec), kit.rules, False).check(
            input, output, answer
        )
    from functools import partial
    from tempfile import TemporaryDirectory

    from setterkit.check.modes.program import run_program
    from setterkit.exchange.runtime.site import unpacked

    if program.protocol != "python":
        return run_program(kit.rules, partial(_launch, kit, "checker", None), input, output, answer)
    with TemporaryDirectory(prefix="tk-") as folder:
        return Checker(unpacked(kit, Path(folder)), kit.rules, False).check(input, output, answer)


def interact(kit: Kit, input: bytes, answer: bytes, source: IO[bytes], sink: IO[bytes]) -> CheckResult:
    """`source` is what the solution prints, and `sink` is what it reads."""
    from tempfile import TemporaryDirectory

    from setterkit.exchange.runtime.site import unpacked
    from setterkit.jury.interactor import play
    from setterkit.validate.api import read_values

    called = kit.rules.interactor
    assert called is not None
    if called.protocol == "python":
        with TemporaryDirectory(prefix="tk-") as folder:
            shown, values = f"checkers/{called.file}", read_values(kit.spec.input, input, False)
            return play(
                unpacked(kit, Path(folder)).root / shown,
                shown,
                values,
                answer,
                called.full_score,
                source,
                sink,
            )
    files = ("input", input), ("answer", answer), ("feedback/", b"")
    arguments = tuple(name + "/" * (name == "feedback") for name in protocols.ARGUMENTS[called.protocol])
    done = _launch(
        kit, "interactor", (source, sink), b"", (*arguments, *called.args), files, ("output", "feedback/")
    )
    if called.protocol == "kattis":
        feedback = {name.rpartition("/")[2]: content for name, content in done.files.items()}
        return protocols.read_kattis(done.exit_code, feedback, called.full_score, called.verbatim)
    result = protocols.read_testlib(done.exit_code, done.stderr, called.full_score)
    leaves_it_to_checker = result.ok and kit.rules.mode != "exact"
    return check(kit, input, done.files.get("output", b""), answer) if leaves_it_to_checker else result


def _launch(
    kit: Kit,
    role: str,
    streams: tuple[IO[bytes], IO[bytes]] | None,
    stdin: Source,
    args: tuple[str, ...],
    files: tuple[tuple[str, Source], ...],
    keep: tuple[str, ...],
) -> _Ended:
    import subprocess
    from tempfile import TemporaryDirectory

    from setterkit.exchange.runtime.site import command_of

    def content(source: Source) -> bytes:
        return source if isinstance(source, bytes) else source.read_bytes()

    command = [*command_of(next(program for program in kit.programs if program.role == role)), *args]
    with TemporaryDirectory(prefix="tk-") as name:
        folder = Path(name)
        for file, source in files:
            (folder / file).mkdir() if file.endswith("/") else (folder / file).write_bytes(content(source))
        if streams:
            done = subprocess.run(
                command, cwd=folder, stdin=streams[0], stdout=streams[1], stderr=subprocess.PIPE
            )
        else:
            done = subprocess.run(command, cwd=folder, input=content(stdin), capture_output=True, timeout=60)
        made = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
        kept = {file: path.read_bytes() for file, path in made.items() if keep and file.startswith(keep)}
    return _Ended(done.returncode, done.stdout or b"", done.stderr, kept)
