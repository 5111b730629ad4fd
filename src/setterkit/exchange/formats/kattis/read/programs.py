"""A Kattis package's output validator and submissions, as a workspace's files. They are read, never run."""

from __future__ import annotations

import ast
import re
import shutil
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from setterkit.base.errors import UsageError
from setterkit.exchange.folder import Folder, Settings
from setterkit.exchange.formats.kattis.common import file_name
from setterkit.exchange.formats.kattis.read.problem import is_legacy, kinds_of
from setterkit.execute.languages import Language, language_of

_HEADERS = (".h", ".hpp", ".hh")
_COMMENTS = {
    **dict.fromkeys((".py", ".py2", ".py3", ".pypy", ".rb"), b"#"),
    **dict.fromkeys(
        (".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".java", ".rs", ".cs", ".go", ".kt", ".js", ".pas"), b"//"
    ),
    ".hs": b"--",
}
_VERDICTS = {"AC": "AC", "WA": "WA or PE or OLE", "TLE": "TLE", "RTE": "RE or MLE or OLE"}
# What each standard folder of submissions/ permits, beside AC on some tests; none listed: any failure.
_FOLDERS = {
    "wrong_answer": ("WA",),
    "time_limit_exceeded": ("TLE",),
    "run_time_error": ("RTE",),
    "brute_force": ("TLE", "RTE"),
    "partially_accepted": (),
    "rejected": (),
}
# The legacy format asks less of these two.
_LEGACY_FOLDERS = {**_FOLDERS, "time_limit_exceeded": ("TLE", "WA"), "run_time_error": ("RTE", "TLE", "WA")}


def read_checker(
    package: Folder, problem: Settings, args: Sequence[str], name: str, languages: Sequence[Language]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The content of checkers/NAME.yaml, and the program's files."""
    kinds, flags = kinds_of(problem), {"args": list(args)} if args else {}
    if package.has(new_style := package.root / "output_validator"):
        programs = [new_style]
    elif "custom" in kinds or not is_legacy(problem):
        programs = package.entries(package.root / "output_validators")
    else:
        programs = []
    if not programs and not {"custom", "interactive", "multi-pass"} & kinds:
        return {"mode": "kattis", **flags}, {}
    main, files = read_program(package, programs, "output validator", name, languages)
    program = {"program": main, "protocol": "kattis", "verbatim": True, **flags}
    rules: dict[str, Any] = (
        {"interactor": program} if "interactive" in kinds else {"mode": "custom", **program}
    )
    if "multi-pass" in kinds:
        rules["passes"] = int(problem.section("limits").number("validation_passes", 2))
    return rules, files


def read_program(
    package: Folder, found: list[Path], what: str, home: str, languages: Sequence[Language]
) -> tuple[str, dict[str, bytes]]:
    """A program of the jury, for checkers/HOME/: its main file's name from checkers/, and all its files."""
    found = [path for path in found if path.is_dir() or _is_source(path, languages)]
    if len(found) != 1:
        raise UsageError(f"the problem needs one {what}, and the package has {len(found)}", package.named)
    files, shown = _program_files(package, found[0], languages), package.shown(found[0])
    if files is None or language_of(_name_for(*files[0], False), languages) is None:
        hint = "tk builds one source file and its headers; languages.yaml in the workspace adds languages"
        raise UsageError(f"tk cannot build this {what}", shown, hint=hint)
    scripts = [script for script in ("build", "run") if package.has(found[0] / script)]
    if scripts and b"`tk export`" not in files[0][1]:
        hint = f"if it only compiles or starts {files[0][0]}, delete it"
        raise UsageError(f"tk does not follow the script '{scripts[0]}' of this {what}", shown, hint=hint)
    files[0] = _name_for(*files[0], False), files[0][1]
    return f"{home}/{files[0][0]}", {f"checkers/{home}/{file}": content for file, content in files}


def _is_source(path: Path, languages: Sequence[Language]) -> bool:
    return path.suffix in _COMMENTS or language_of(path, languages) is not None


def _program_files(
    package: Folder, path: Path, languages: Sequence[Language]
) -> list[tuple[str, bytes]] | None:
    """Its main source and then what that includes, or None unless exactly one file is the main one."""
    files = list(package.files(path))
    sources = [file for file in files if _is_source(file, languages)]
    entry = [file for file in sources if file.name in ("main.py", "__main__.py")]
    if len(entry or sources) != 1 or len({file.parent for file in sources}) > 1:
        return None
    main = (entry or sources)[0]
    beside = [
        file
        for file in files
        if file != main and (file in sources or file.suffix in _HEADERS) and file.name != "__init__.py"
    ]
    return [(file_name(main.name), package.read(main)), *((file.name, package.read(file)) for file in beside)]


def _name_for(name: str, source: bytes, pypy: bool) -> str:
    """A Python program's suffix tells which Python runs it."""
    stem, dot, suffix = name.rpartition(".")
    if suffix not in ("py", "py3"):
        return name
    return stem + dot + ("py2" if _is_python2(source) else "pypy" if pypy else suffix)


def _is_python2(source: bytes) -> bool:
    if version := re.match(rb"#![^\n]*(?:python|pypy)([23])", source):
        return version[1] == b"2"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            names = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return bool(
        {"raw_input", "xrange"}
        & {n.id for n in names} - {n.id for n in names if isinstance(n.ctx, ast.Store)}
    )


def read_solutions(
    package: Folder, legacy: bool, name: str, languages: Sequence[Language]
) -> dict[str, bytes]:
    top, files = package.root / "submissions", dict[str, bytes]()
    described, pypy = package.settings(top / "submissions.yaml"), shutil.which("pypy3") is not None
    accepted: list[str] = []
    unknown: Counter[str] = Counter()
    for folder in filter(Path.is_dir, package.entries(top)):
        permitted = described.section(folder.name).words("permitted")
        right = folder.name == "accepted" or (
            folder.name not in _FOLDERS
            and "AC" in permitted
            and not described.section(folder.name).words("required")
        )
        if not (right or permitted or folder.name in _FOLDERS):
            package.notes.append(
                f"{package.shown(folder)} is left out: the format gives this folder no verdict"
            )
            continue
        verdicts = [
            _VERDICTS[v]
            for v in permitted or (_LEGACY_FOLDERS if legacy else _FOLDERS).get(folder.name, ())
            if v in _VERDICTS and (right or v != "AC")
        ]
        home = f"reference/{name}{'' if right else '/wrong'}"
        for path in package.entries(folder):
            program = _program_files(package, path, languages)
            if program is None or any(
                files.get(f"{home}/{file}", data) != data for file, data in program[1:]
            ):
                package.notes.append(
                    f"{package.shown(path)} is left out: it is not one source file with headers of its own"
                )
                continue
            main, source = program[0]
            own = _name_for(
                main if path.is_file() else file_name(path.name) + Path(main).suffix, source, pypy
            )
            while f"{home}/{own}" in files or (right and Path(own).stem == "solution"):
                own = f"{folder.name}-{own}"
            files[f"{home}/{own}"] = expecting(source, Path(own).suffix, " or ".join(verdicts))
            files |= {f"{home}/{file}": data for file, data in program[1:]}
            if language_of(own, languages) is None:
                unknown[Path(own).suffix] += 1
            elif folder.name == "accepted":
                accepted.append(f"{home}/{own}")
    if unknown:
        listed = ", ".join(f"{count} {suffix}" for suffix, count in sorted(unknown.items()))
        package.notes.append(
            f"'tk run' cannot judge the solutions in languages that it lacks ({listed}); "
            "languages.yaml adds languages"
        )
    if any(file.endswith(".pypy") for file in files):
        package.notes.append(
            "Kattis runs Python on PyPy, so those solutions end in .pypy; rename one to .py for CPython"
        )
    if accepted:
        first = min(
            accepted,
            key=lambda file: (
                Path(file).suffix not in (".cpp", ".cc", ".c"),
                Path(file).stem != "accepted-solution",
            ),
        )
        files[f"reference/{name}/solution{Path(first).suffix}"] = files.pop(first)
        if Path(first).stem != "accepted-solution":
            package.notes.append(
                f"the accepted {Path(first).name} is the reference, as solution{Path(first).suffix}"
            )
    else:
        package.notes.append("no accepted solution is in a language that tk has, so there is no reference")
    return files


def expecting(source: bytes, suffix: str, verdicts: str) -> bytes:
    """Adds an `expect:` comment, below the lines that must stay first."""
    if (
        not verdicts
        or suffix not in _COMMENTS
        or re.search(rb"(?i)expect\s*:", b"".join(source.splitlines()[:20]))
    ):
        return source
    first = re.match(rb"(?:\xef\xbb\xbf)?(?:#![^\n]*\n)?(?:#[^\n]*coding[:=][^\n]*\n)?", source)
    at = first.end() if first else 0
    return source[:at] + _COMMENTS[suffix] + f" expect: {verdicts}\n".encode() + source[at:]
