"""The build that shows a program's decisions and holds its mutants. The compiler says which patches fit."""

from __future__ import annotations

import re
import threading
from dataclasses import replace
from importlib.resources import files

from setterkit.execute.build import BINARY, Built, compile_with, complaints
from setterkit.execute.probe.native.build import build_probed, require_probes
from setterkit.execute.probe.native.rewrite import Rewriter
from setterkit.execute.probe.native.syntax import ParsedSource
from setterkit.execute.probe.records import Layout, Mutant, ProbeFailed
from setterkit.execute.records import Program
from setterkit.execute.run import remark_on

_PRELUDE = files(__package__).joinpath("prelude.h").read_text("utf-8")
_ROUNDS = 5  # an error can hide another
_SAID = re.compile(r"(?m)^(?:tk(\d+)|[^:\n]+):(?:\d+:)* *((?:fatal )?error|In |required from|note: in inst)")


_lock = threading.Lock()
_known: dict[str, tuple[Built, str, Layout, dict[Mutant, int]]] = {}  # with the version of its headers


def build_inside(program: Program) -> tuple[Built, Layout, dict[Mutant, int]]:
    """Threads that ask for one program wait for the first, and then find its work done."""
    require_probes()
    with _lock:
        known = _known.get(program.key)
        if not known or not known[0].folder.is_dir() or known[0].version != known[1]:
            built, layout, numbers = _build_inside(program)
            known = _known[program.key] = built, built.version, layout, numbers
        return known[0], *known[2:]


def _build_inside(program: Program) -> tuple[Built, Layout, dict[Mutant, int]]:
    language, main = program.language, program.files[0][0]
    command = language.fallback if remark_on(program) else language.build
    program = replace(program, language=replace(language, build=command, fallback=()))
    alone = (word for word in command if word.removeprefix("./") not in program.grader)
    expanded = compile_with(program, (*alone, "-E", "-dI"), keep=(BINARY,))
    if not expanded.ok:
        raise ProbeFailed("its macros cannot be expanded")
    source = ParsedSource(expanded.files[BINARY].decode(errors="replace"), dict(program.files), main)
    rewriter, refused = Rewriter(source, cpp=not main.endswith(".c")), set[int]()
    for _ in range(_ROUNDS):
        patched, layout, numbers = rewriter.kept(refused)
        trial = replace(program, files=((main, (_PRELUDE + patched).encode()), *program.files[1:]))
        if not (more := _refused(trial) - refused):
            return build_probed(trial, "-O1"), layout, numbers
        refused |= more
    raise ProbeFailed("it does not build with the probe")


def _refused(program: Program) -> set[int]:
    """The patch at each error; for an error inside a library's template, the patch that asked for it."""
    found, asker = set(), ""
    for patch, what in _SAID.findall(complaints(program, "-fsyntax-only", "-w").decode(errors="replace")):
        if what == "In ":
            asker = ""
        elif "error" not in what:
            asker = asker or patch
        elif patch or asker:
            found.add(int(patch or asker))
    return found
