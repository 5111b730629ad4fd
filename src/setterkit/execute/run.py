"""Running a program: build it if need be, start it under its limits, and return one record."""

from __future__ import annotations

import os
import sys
from dataclasses import replace

from setterkit.base.errors import JuryError
from setterkit.base.visible import visible_lines
from setterkit.execute.build import BINARY, Built, box_for, build, syntax_error
from setterkit.execute.languages import PYTHON
from setterkit.execute.launch import launch, stack_bytes
from setterkit.execute.outcome import as_written
from setterkit.execute.records import Command, Data, Job, Program, Run, wall_limit
from setterkit.execute.sandbox import PROGRAM
from setterkit.execute.tools import fill
from setterkit.model.format import Limits, Spec

_LOADED = {*sys.stdlib_module_names, "numpy", "supervisor"}


def solution_job(
    spec: Spec, program: Program, input: Data, *, quick: bool = False, limits: Limits | None = None
) -> Job:
    """A solution on one input, through the streams or the named files that the problem asks for."""
    return Job(
        program,
        b"" if spec.input_file else input,
        limits or spec.limits,
        files=((spec.input_file, input),) if spec.input_file else (),
        output_file=spec.output_file,
        quick=quick,
    )


def run(job: Job) -> Run:
    built = build(job.program)
    if isinstance(built, Run):
        return built
    command = command_for(job, built)
    done = launch(command)
    if command.warm and _too_close(done, command.limits):
        done = launch(replace(command, warm=""))
    if job.output_file:
        done = replace(done, stdout=as_written(done.files.get(job.output_file, b"")))
    return explained(job.program, done)


def _too_close(done: Run, limits: Limits) -> bool:
    """Whether a fresh interpreter might fare otherwise than a fork, which starts later and deeper."""
    near = done.seconds > limits.seconds - 0.05 or done.memory_bytes > limits.memory_bytes - (5 << 20)
    return near if done.ok else b"RecursionError" in done.stderr


def explained(program: Program, done: Run) -> Run:
    """A syntax error is looked for only after a crash, which spares every other program a process."""
    maybe = done.status == "RE" and (program.language.name != "python" or b"Error" in done.stderr)
    return (syntax_error(program) if maybe else None) or done


def limits_for(program: Program, limits: Limits) -> Limits:
    language = program.language
    return replace(
        limits, seconds=limits.seconds * language.time_factor, processes=limits.processes + language.threads
    )


def command_for(job: Job, built: Built) -> Command:
    program, limits = job.program, limits_for(job.program, job.limits)
    folder = PROGRAM if program.sandboxed else str(built.folder)
    values = {
        "folder": folder,
        "source": os.path.join(folder, program.files[0][0]),
        "binary": os.path.join(folder, BINARY),
        "class": built.main_class,
        "memory": str(max(32, limits.memory_bytes >> 20)),
        "stack": str(stack_bytes(limits) >> 20),
    }
    return Command(
        [*fill(program.language, program.language.run, values), *job.args],
        limits,
        job.wall_seconds or wall_limit(limits),
        box_for(program, built.folder),
        job.stdin,
        job.files,
        (*job.keep, job.output_file) if job.output_file else job.keep,
        warm=("loaded" if job.quick else "bare") if _can_fork(program) else "",
    )


def _can_fork(program: Program) -> bool:
    """Not if a module of its own has the name of a loaded one, or if it is not in UTF-8."""
    names = {name.removesuffix(".py") for name, _ in program.files[1:]}
    if sys.platform == "win32" or program.language.run != PYTHON.run or names & _LOADED:
        return False
    return program.source.decode(errors="ignore").encode() == program.source


def remark_on(program: Program) -> str:
    """What its author should know of how it was built, if anything."""
    built = build(program)
    return f"{program.name}: {built.remark}" if isinstance(built, Built) and built.remark else ""


def require_built(program: Program) -> None:
    """For the jury's own programs, whose failure to build is no verdict."""
    built = Run("CE", message=program.barred) if program.barred else build(program)
    if failed := built if isinstance(built, Run) else syntax_error(program):
        raise build_error(program, failed)


def build_error(program: Program, failed: Run) -> JuryError:
    lines = visible_lines(failed.stderr).splitlines()[:12]
    return JuryError(f"does not compile: {failed.message}", program.name, hint="\n    ".join(lines) or None)
