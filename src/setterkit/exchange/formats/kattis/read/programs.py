"""A Kattis package's output validator and submissions, as a workspace's files. They are read, never run."""

from __future__ import annotations

import ast
import re
import shutil
import warnings
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from setterkit.base.errors import UsageError
from setterkit.exchange.formats.kattis.common import file_name
from setterkit.exchange.formats.kattis.read.data import Group
from setterkit.exchange.formats.kattis.read.folder import Folder, Settings, number_of
from setterkit.exchange.package import number
from setterkit.execute.languages import Language, language_of
from setterkit.store.files import read_bytes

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
_TOLERANCES = {
    "float_tolerance": ("absolute", "relative"),
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
}


def read_checker(
    package: Folder, problem: Settings, data: Group, name: str, languages: Sequence[Language]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The content of checkers/NAME.yaml, and the program's files."""
    kinds = [*problem.words("validation"), *problem.words("type")]
    if unknown := {"multi-pass", "submit-answer"}.intersection(kinds):
        raise UsageError(f"tk cannot judge a {min(unknown)} problem", problem.shown)
    # tk's own exports tell their checker each group's scale.
    seen = Counter(
        tuple("score_multiplier" if f.startswith("full_score=") else f for f in test.flags)
        for test in data.tests()
    )
    if len({tuple(f for f in flags if f != "score_multiplier") for flags in seen}) > 1:
        package.notes.append(
            "the groups give the output validator different arguments; tk uses the commonest for all tests"
        )
    flags = [*problem.words("validator_flags"), *seen.most_common(1)[0][0]]
    new_style = package.root / "output_validator"
    if package.has(new_style):
        programs = [new_style]
    elif "custom" in kinds or problem.text("problem_format_version", "legacy")[0].isdigit():
        programs = package.entries(package.root / "output_validators")
    else:
        programs = []
    if not programs and not {"custom", "interactive"}.intersection(kinds):
        return _comparison(package, problem, flags), {}
    if len(programs) != 1:
        raise UsageError(
            f"the problem needs one output validator, and the package has {len(programs)}", problem.shown
        )
    files = _program_files(package, programs[0], languages)
    if files is None or language_of(_name_for(*files[0], False), languages) is None:
        hint = "tk builds one source file and its headers; languages.yaml in the workspace adds languages"
        raise UsageError("tk cannot build this output validator", package.shown(programs[0]), hint=hint)
    program: dict[str, Any] = {
        "program": f"{name}/{files[0][0]}",
        "protocol": "kattis",
        **({"args": flags} if flags else {}),
    }
    if "score" in kinds and "score_multiplier" not in flags:
        program["full_score"] = number(most := _greatest_score(data))
        package.notes.append(
            "the output validator gives scores; `full_score: "
            f"{number(most)}` in checkers/{name}.yaml is a guess"
        )
    rules = {"interactor": program} if "interactive" in kinds else {"mode": "custom", **program}
    return rules, {f"checkers/{name}/{file}": content for file, content in files}


def _greatest_score(group: Group) -> Fraction:
    stated = (
        number_of(group.settings.text("range").rpartition(" ")[2])
        or group.settings.number("accept_score", 1)
        or Fraction(1)
    )
    return max(map(_greatest_score, group.groups()), default=stated)


def _comparison(package: Folder, problem: Settings, flags: list[str]) -> dict[str, Any]:
    tolerance: dict[str, str] = {}
    words = iter(flags)
    for flag in words:
        if flag in _TOLERANCES:
            if number_of(value := next(words, "")) is None:
                raise UsageError(f"{flag} needs a number after it", problem.shown)
            tolerance |= dict.fromkeys(_TOLERANCES[flag], value)
        elif flag not in ("case_sensitive", "space_change_sensitive"):
            raise UsageError(f"the default output validator has no flag {flag!r}", problem.shown)
    case = {} if "case_sensitive" in flags else {"case": "ignore"}
    if not tolerance:
        return {"mode": "exact" if "space_change_sensitive" in flags else "tokens", **case}
    if "space_change_sensitive" in flags:
        package.notes.append("with a tolerance tk takes any whitespace, so space_change_sensitive is lost")
    return {"mode": "floats", "tolerance": tolerance, "allow": ["scientific"], **case}


def _program_files(
    package: Folder, path: Path, languages: Sequence[Language]
) -> list[tuple[str, bytes]] | None:
    """Its main source and then what that includes, or None unless exactly one file is the main one."""
    files = list(package.files(path))
    sources = [file for file in files if file.suffix in _COMMENTS or language_of(file, languages)]
    entry = [file for file in sources if file.name in ("main.py", "__main__.py")]
    if len(entry or sources) != 1 or len({file.parent for file in sources}) > 1:
        return None
    main = (entry or sources)[0]
    beside = [
        file
        for file in files
        if file != main and (file in sources or file.suffix in _HEADERS) and file.name != "__init__.py"
    ]
    return [(file_name(main.name), read_bytes(main)), *((file.name, read_bytes(file)) for file in beside)]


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


def read_solutions(package: Folder, name: str, languages: Sequence[Language]) -> dict[str, bytes]:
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
            for v in permitted or _FOLDERS.get(folder.name, ())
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
            files[f"{home}/{own}"] = _expecting(source, Path(own).suffix, " or ".join(verdicts))
            files |= {f"{home}/{file}": data for file, data in program[1:]}
            if language_of(own, languages) is None:
                unknown[Path(own).suffix] += 1
            elif folder.name == "accepted":
                accepted.append(f"{home}/{own}")
    if unknown:
        listed = ", ".join(f"{count} {suffix}" for suffix, count in sorted(unknown.items()))
        package.notes.append(
            f"'tk run' skips the solutions in languages that it lacks ({listed}); "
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


def _expecting(source: bytes, suffix: str, verdicts: str) -> bytes:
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
