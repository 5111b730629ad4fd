"""Which probe a program gets."""

from __future__ import annotations

from contextlib import suppress
from importlib.util import decode_source

from setterkit.execute.build import box_for
from setterkit.execute.probe.client import Probe
from setterkit.execute.probe.native.build import build_probed, is_native
from setterkit.execute.probe.native.client import NativeProbe
from setterkit.execute.probe.python.client import PythonProbe, grader_of
from setterkit.execute.probe.python.mutants import parse
from setterkit.execute.probe.records import Layout, ProbeFailed
from setterkit.execute.records import Program
from setterkit.model.format import Spec


def open_probe(program: Program, spec: Spec, *, inside: bool = False) -> Probe:
    """Raises `ProbeFailed`, with the reason. An imported program keeps its sandbox.

    Only with `inside` are traces and mutants sure to be there. They make a compiled program take more steps.
    """
    files = spec.input_file, spec.output_file
    if is_native(program) and inside:
        from setterkit.execute.probe.native.inside import build_inside

        built, layout, numbers = build_inside(program)
        return NativeProbe(program, built, files, layout, numbers)
    if is_native(program):
        return NativeProbe(program, build_probed(program), files, Layout(), {})
    if (source := python_source(program)) is not None:
        return PythonProbe(source, *files, box_for(program), grader_of(program))
    raise ProbeFailed(f"there is no probe for {program.language.name}")


def python_source(program: Program) -> str | None:
    if program.language.name in ("python", "pypy"):
        with suppress(SyntaxError, ValueError, RecursionError):
            parse(source := decode_source(program.source))
            return source
    return None
