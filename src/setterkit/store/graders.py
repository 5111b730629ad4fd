"""`reference/NAME/grader/`: the files that are built with every solution in their language.

A grader changes only a program's files and its language's commands, so whatever runs a program runs this.
"""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path, PurePath

from setterkit.base.errors import SpecError
from setterkit.execute.languages import Language, language_of
from setterkit.execute.program import imported_files
from setterkit.execute.records import Program
from setterkit.store.files import read_bytes
from setterkit.store.languages import languages_of
from setterkit.store.strays import files_in, looks_meant
from setterkit.store.workspace import ProblemFiles

Files = dict[str, bytes]

_MAIN_STEMS = ("grader", "stub", "main", "__main__")


def grader_files(problem: ProblemFiles) -> Files:
    """Each file by its name, in all languages."""
    languages, folder = languages_of(problem), problem.reference_dir / "grader"
    headers = {suffix for language in languages for suffix in language.beside}
    paths = [path for path in files_in(folder) if path.suffix in headers or looks_meant(path)]
    for path in paths:
        language = language_of(path, languages)
        if not (language.name in _JOINS if language else path.suffix in headers):
            hint = "a grader is in C, C++, Python or Java; move other files away"
            raise SpecError("this cannot be built with a solution", problem.shown(path), 1, hint)
    return {path.name: read_bytes(path) for path in paths}


def with_grader(problem: ProblemFiles, program: Program, own: bool) -> Program:
    """Where other languages have one, only the jury's `own` solution may stand alone and read the tests."""
    language, every = program.language, grader_files(problem)
    suffixes = (*language.suffixes, *language.beside)
    files = {name: source for name, source in every.items() if PurePath(name).suffix in suffixes}
    graded = {entry.name for name in every if (entry := language_of(name, languages_of(problem)))}
    if graded and language.name.replace("pypy", "python") not in graded and not (own or problem.imported):
        return replace(program, barred=f"the problem has a grader only for {', '.join(sorted(graded))}")
    if not files or language.name not in _JOINS:
        return program
    main, language = _JOINS[language.name](problem, program, files)
    kept = (file for file in program.files[1:] if file[0] not in files and file[0] != main)
    whole = ((main, program.source), *kept, *files.items())
    return replace(program, language=language, files=whole, grader=tuple(files))


def _compiled_together(language: Language, files: Files) -> Language:
    sources = [f"./{name}" for name in files if PurePath(name).suffix in language.suffixes]

    def joined(command: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(
            each for word in command for each in ([word, *sources] if word == "{source}" else [word])
        )

    return replace(language, build=joined(language.build), fallback=joined(language.fallback), sample="")


def _starting(language: Language, word: str, start: str) -> Language:
    return replace(language, run=tuple(each.replace(word, start) for each in language.run))


def _join_native(problem: ProblemFiles, program: Program, files: Files) -> tuple[str, Language]:
    return program.files[0][0], _compiled_together(program.language, files)


def java_main(files: Files) -> str | None:
    """The class that starts."""
    sources = (name for name in files if name.endswith(".java"))
    mains = [name for name in sources if re.search(rb"\bvoid\s+main\s*\(", files[name])]
    if not mains:
        return None
    name = min(mains, key=lambda name: Path(name).stem.lower() not in _MAIN_STEMS)
    package = re.search(rb"(?m)^\s*package\s+([\w.]+)\s*;", files[name])
    return (f"{package[1].decode()}." if package else "") + Path(name).stem


def python_main(files: Files) -> str | None:
    return next((name for stem in _MAIN_STEMS for name in files if name.lower() == f"{stem}.py"), None)


def _join_java(problem: ProblemFiles, program: Program, files: Files) -> tuple[str, Language]:
    """The grader's `main` runs, whatever the solution has."""
    language, own = _compiled_together(program.language, files), program.files[0][0]
    if start := java_main(files):
        language = _starting(language, "{class}", start)
    return "_main.java" if own in files else own, language


def _join_python(problem: ProblemFiles, program: Program, files: Files) -> tuple[str, Language]:
    """The solution is the module that the grader imports and lacks. With no main file, it is the main one."""
    if (main := python_main(files)) is None:
        return program.files[0][0], program.language
    lacking = set().union(*map(imported_files, files.values())) - set(files)
    usual = ["solution.py", re.sub(r"\W", "_", problem.name) + ".py"]
    named = [name for name in usual if name in lacking] or sorted(lacking) or usual[:1]
    if named[1:] and named != usual:
        message = f"which of {', '.join(name[:-3] for name in named)} is the solution?"
        shown = problem.shown(problem.reference_dir / "grader" / main)
        raise SpecError(message, shown, 1, "import it as 'solution'")
    return named[0], _starting(program.language, "{source}", f"{{folder}}/{main}")


_JOINS = {
    "c": _join_native,
    "cpp": _join_native,
    "java": _join_java,
    "python": _join_python,
    "pypy": _join_python,
}
