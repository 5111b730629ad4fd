"""What `tk stress` and `tk shrink` share: options, saving the input, and the report."""

from __future__ import annotations

import math
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.cli.output import note, print_json, say
from setterkit.cli.targets import check_input_target, save_input

if TYPE_CHECKING:
    from setterkit.jury.jury import Jury
    from setterkit.workflows.stress.shrink import StressResult
    from setterkit.workflows.stress.trial import StressTrial

SolutionPath = Annotated[Path, typer.Argument(metavar="SOLUTION", help="The program's source file.")]
Subtask = Annotated[
    str | None, typer.Option("--subtask", metavar="X", help="Use only this subtask's inputs.")
]
Out = Annotated[
    Path | None, typer.Option("--out", metavar="FILE", help="Write the failing input to this file.")
]
Keep = Annotated[bool, typer.Option("--keep", help="Save it in seeds/NAME/, so every later test set has it.")]

_LINES, _WIDTH = 30, 200  # shown of an input or an output
_INLINE = 160  # bytes of an input that a command may spell out
_ENDINGS = {
    "minimal": "no smaller step keeps the failure",
    "sampled": "the failure needs a large input, so only a sample of the last steps was tried",
    "runs": "stopped by --runs",
    "seconds": "stopped by the time limit; 'tk shrink' can go on from here",
    "interrupted": "interrupted",
}


def check_seconds(seconds: float | None) -> float | None:
    if seconds is not None and not (math.isfinite(seconds) and seconds >= 0):
        raise typer.BadParameter("give a number of seconds, 0 or more")
    return seconds


@dataclass(frozen=True)
class StressCommand:
    """Refuses a bad `--out`, or broken seeds under `--keep`, at once, rather than after the search."""

    ctx: typer.Context
    jury: Jury
    solution: Path
    given: Path | None
    out: Path | None
    keep: bool
    as_json: bool

    def __post_init__(self) -> None:
        if self.keep:
            _ = self.jury.seeds
        if self.out is None:
            return
        for what, path in ("solution", self.solution), ("input", self.given):
            if path is not None and self.out.exists() and self.out.samefile(path):
                raise UsageError(f"--out would overwrite the {what}", str(self.out), hint="give another name")
        check_input_target(self.jury.files.workspace, self.out, "--out")


def report(call: StressCommand, finding: StressResult) -> None:
    """Saves what was asked for, prints, and exits with 1 for a failure."""
    for text in finding.notes:
        note(text)
    failure = finding.failure
    if failure is None:
        if call.as_json:
            print_json({"found": False, "input": None, "runs": finding.runs})
        elif finding.searched:
            say(f"No failure on {finding.runs:,} inputs of up to {finding.original_bytes:,} bytes.")
        else:
            say(f"AC: {visible(str(call.solution))} passes this input, so there is nothing to shrink.")
        return
    kept, file = _save(
        call, failure.input, changed=len(failure.input) != finding.original_bytes or bool(finding.notes)
    )
    command = _command(call, failure.input, file)
    if not finding.repeats:
        note(
            "warning: a last run did not fail alike; the solution may depend on chance, time or stray memory"
        )
    if call.as_json:
        print_json(
            _record(finding, failure) | {"command": command, "out": _text(call.out), "kept": _text(kept)}
        )
    else:
        _print(call.jury, finding, failure)
        for label, path in ("Written to", call.out), ("Kept as", kept):
            if path is not None:
                say(f"{label} {visible(str(path))}")
        say(f"Repeat it with:\n    {command}")
    raise typer.Exit(1)


def _text(path: Path | None) -> str | None:
    return None if path is None else str(path)


def _save(call: StressCommand, data: bytes, changed: bool) -> tuple[Path | None, Path | None]:
    """The kept seed, and a file that holds the input, unless a command can spell it out."""
    from hashlib import sha256

    from setterkit.base.atomic import write_whole
    from setterkit.base.folders import cache_dir
    from setterkit.store.seeds import add_seed

    kept = add_seed(call.jury.files, data) if call.keep else None
    if kept is not None and kept.is_relative_to(Path.cwd()):
        kept = kept.relative_to(Path.cwd())
    if call.out is not None:
        save_input(call.out, data)
    files = call.out, kept, None if changed else call.given
    file = next(
        (f for f in files if f and f.is_file() and f.stat().st_size == len(data) and f.read_bytes() == data),
        None,
    )
    spelled = len(data) <= _INLINE and data.replace(b"\n", b"").decode(errors="replace").isprintable()
    if file is None and not (data and spelled and sys.platform != "win32"):
        file = cache_dir() / "failures" / f"{call.jury.name}-{sha256(data).hexdigest()[:10]}.in"
        write_whole(file, data)
    return kept, file


def _command(call: StressCommand, data: bytes, file: Path | None) -> str:
    def word(path: Path | str) -> str:
        return os.path.join(".", path) if str(path).startswith("-") else str(path)

    directory = call.ctx.find_root().params.get("directory")
    words = ["tk", *(("-C", word(directory)) if directory else ()), "shrink", call.jury.name]
    words += [
        word(call.solution),
        word(file) if file else "-",
        "--runs",
        "0",
        *["--no-sandbox"] * (not call.jury.sandbox),
    ]
    if sys.platform == "win32":
        from subprocess import list2cmdline

        return list2cmdline(words)
    command = " ".join(map(_quoted, words))
    if file is None:
        return f"printf '%s\\n' {shlex.join(data.decode().split(chr(10))[:-1])} | {command}"
    return command


def _quoted(word: str) -> str:
    """A name with control characters is spelled in escapes, since they are never printed."""
    if word.isprintable():
        return shlex.quote(word)
    return "$'" + "".join(chr(b) if bytes([b]).isalnum() else f"\\x{b:02x}" for b in os.fsencode(word)) + "'"


def _record(finding: StressResult, failure: StressTrial) -> dict[str, Any]:
    result, check = failure.result, failure.result.check
    return {
        "found": True,
        "input": failure.input.decode(),
        "runs": finding.runs,
        "search_runs": finding.searched,
        "verdict": result.verdict,
        "message": check.message if check else result.message,
        "line": check and check.line,
        "column": check and check.column,
        "output": result.output.decode(errors="replace"),
        "answer": failure.answer[:2000].decode(errors="replace"),
        "stderr": result.stderr.decode(errors="replace"),
        "original_bytes": finding.original_bytes,
        "ending": finding.ending,
        "repeats": finding.repeats,
    }


def _print(jury: Jury, finding: StressResult, failure: StressTrial) -> None:
    from setterkit.cli.checking.files import describe

    result = failure.result
    _block("Input", failure.input)
    if not jury.interactive:  # a dialogue leaves no outputs to compare
        if failure.answer or result.verdict in ("WA", "PE"):
            _block("The reference's output", failure.answer)
        _block("The solution's output" + (", its start" if len(result.output) >= 2000 else ""), result.output)
    if result.stderr:
        _block("Its standard error", b"".join(result.stderr.splitlines(keepends=True)[-10:]))
    say(
        describe(result.check, {"output": "output"}) if result.check else f"{result.verdict} {result.message}"
    )
    say()
    if finding.searched:
        say(f"Found on input {finding.searched:,} of the search.")
    if (runs := finding.runs - finding.searched) > 1 or finding.ending != "runs":
        sizes = f"from {finding.original_bytes:,} to {len(failure.input):,} bytes"
        say(f"Shrunk {sizes} in {runs:,} run{'s' * (runs != 1)}: {_ENDINGS[finding.ending or 'runs']}.")


def _block(title: str, data: bytes) -> None:
    lines = data.removesuffix(b"\n").split(b"\n", _LINES) if data else []
    say(f"{title}:" if data else f"{title}: nothing")
    for line in lines[:_LINES]:
        say(f"    {visible(line, _WIDTH)}")
    if len(lines) > _LINES:
        say(f"    … and {lines[-1].count(10) + 1:,} more lines")
