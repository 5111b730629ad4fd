"""Builds a C or C++ program with the probe's runtime, by its language's own command and more options."""

from __future__ import annotations

import re
import sys
from dataclasses import replace
from importlib.resources import files

from setterkit.execute.build import BINARY, Built, build
from setterkit.execute.compilers import is_gcc
from setterkit.execute.probe.records import ProbeFailed
from setterkit.execute.records import Program, Run

_RUNTIME = "_probe.o"
_SOURCE = files(__package__).joinpath("runtime.c").read_bytes()
_WRAPPED = (
    *("malloc", "memset", "memcpy", "memmove", "strlen", "fflush", "write", "read", "__read"),
    *("clock", "time", "clock_gettime", "gettimeofday", "_ZNSt13random_device9_M_getvalEv"),
)
_OPTIONS = (
    *("-w", "-fsanitize-coverage=trace-pc", "-fno-builtin-memset", "-fno-builtin-memcpy", _RUNTIME),
    "-Wl" + "".join(f",--wrap={name}" for name in _WRAPPED),
)


def is_native(program: Program) -> bool:
    """Whether it is C or C++, and built by GCC or Clang."""
    return program.language.run == ("{binary}",) and is_gcc(program.language.build)


def with_options(program: Program, *options: str) -> Program:
    language = program.language
    build, fallback = (command and (*command, *options) for command in (language.build, language.fallback))
    return replace(program, language=replace(language, build=build, fallback=fallback, sample=""))


def require_probes() -> None:
    if sys.platform != "linux":
        raise ProbeFailed("the probe for C and C++ needs Linux")


def build_probed(program: Program, *options: str) -> Built:
    require_probes()
    program = replace(program, files=(*program.files, (_RUNTIME, _runtime(program))))
    built = build(with_options(program, *_OPTIONS, *options, "-static"))  # which forks twice as fast
    if isinstance(built, Run) and re.search(rb"cannot find -l|unable to find library", built.stderr):
        built = build(with_options(program, *_OPTIONS, *options))
    return _required(built)


def _runtime(program: Program) -> bytes:
    """Compiled apart, or its own blocks would call it."""
    command = (program.language.build[0], "-x", "c", "-O2", "-fPIE", "-c", "-o", "{binary}", "{source}")
    language = replace(program.language, build=command, fallback=(), sample="")
    built = _required(build(Program("the probe", language, (("probe.c", _SOURCE),))))
    return (built.folder / BINARY).read_bytes()


def _required(built: Built | Run) -> Built:
    if isinstance(built, Run):
        raise ProbeFailed(f"it does not build with the probe: {built.message}")
    return built
