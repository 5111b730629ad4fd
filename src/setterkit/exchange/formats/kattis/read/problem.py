"""A Kattis package's title, statement and limits."""

from __future__ import annotations

import re
from fractions import Fraction
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.check.records import plain_number
from setterkit.exchange.folder import Folder, Settings, number_of
from setterkit.exchange.incoming import statement_files
from setterkit.statement.from_latex import markdown_of
from setterkit.store.statements import LANGUAGE, LARGEST, PICTURE
from setterkit.store.tree import Content


def is_legacy(problem: Settings) -> bool:
    versions = "legacy", "legacy-icpc", "2025-09", "2025-09-draft", "2023-07", "2023-07-draft", "draft"
    return problem.choice("problem_format_version", *versions).startswith("legacy")


def kinds_of(problem: Settings) -> set[str]:
    """The words of `type` and `validation`."""
    kinds = {*problem.words("type"), *problem.words("validation")}
    if problem.section("grading").text("custom_scoring").lower() in ("true", "yes"):  # its older spelling
        kinds.add("score")
    known = (
        "pass-fail",
        "scoring",
        "interactive",
        "multi-pass",
        "submit-answer",
        "default",
        "custom",
        "score",
    )
    if unknown := kinds.difference(known):
        raise UsageError(f"tk cannot judge a {visible(min(unknown), 40)} problem", problem.shown)
    return kinds


def read_constants(problem: Settings) -> dict[str, str]:
    """By `name`, and by `name.variant`."""
    found, constants = dict[str, str](), problem.section("constants")
    for name, value in constants.data.items():
        variants = Settings(value if isinstance(value, dict) else {"value": value}, problem.shown)
        found |= {
            name: variants.text("value"),
            **{f"{name}.{key}": variants.text(key) for key in variants.data},
        }
    return found


def read_statements(package: Folder, problem: Settings, fallback: str) -> tuple[str, dict[str, Content]]:
    """The title, in English if the package has several; and the files for `Incoming.texts`."""
    names = problem.section("name") if isinstance(problem.data.get("name"), dict) else None
    titles = (
        {code: names.text(code) for code in sorted(names.data)} if names else {"en": problem.text("name")}
    )
    files: dict[str, Content] = {
        path.relative_to(package.root).as_posix(): path
        for path in package.files(package.root / "attachments")
    }
    read, left = set[str](), []
    for folder in (package.root / "statement", package.root / "problem_statement"):
        for path in sorted(package.files(folder), key=lambda path: (path.suffix, path.name)):
            name = path.relative_to(folder).as_posix()
            named = re.fullmatch(rf"problem(?:\.({LANGUAGE}))?\.(md|tex|pdf)", name)
            if not named and re.search(PICTURE, name):
                files[name] = path
            elif not named or named[2] == "pdf" or (language := named[1] or "en") in read:
                left.append(name)
            elif text := _statement_text(package, path):
                plain = re.search(r"(?m)^%+ *plainproblemname: *(.+)", text)
                heading = plain or re.search(r"(?m)^# (.+)", markdown_of(text) if named[2] == "tex" else text)
                titles[language] = titles.get(language) or (heading[1] if heading else "")
                title = " ".join(titles[language].split()) or fallback
                files |= statement_files(language, title, text, named[2] == "tex", _credit(problem))
                read.add(language)
    if not read:
        package.notes.append("the package has no statement in Markdown or LaTeX")
    if left:
        package.notes.append(f"not kept as files of their own: {visible(', '.join(left), 200)}")
    title = titles.get("en") or next(filter(None, titles.values()), "")
    return " ".join(title.split()) or fallback, files


def _statement_text(package: Folder, path: Path) -> str:
    """LaTeX takes in the files that it names with `\\input`, if they lie beside it."""
    constant = rb"\\constant\{([\w.]+)\}"

    def included(found: re.Match[str]) -> str:
        other = path.with_name(found[2].removesuffix(".tex") + ".tex")
        return found[1] + package.text(other, constant) if package.has(other) else found[0]

    try:
        text = package.text(path, constant) if path.suffix == ".tex" else package.text(path)
        if path.suffix == ".tex":
            text = re.sub(r"(?m)^([^%\n]*?)\\input\{([\w.-]+)\}", included, text, count=20)
        if len(text.encode()) > LARGEST // 2:
            raise UsageError("it is too long for a statement", package.shown(path))
    except UsageError as error:  # no score depends on it
        package.notes.append(f"{error.path} is left out: {error.message}")
        return ""
    return text


def _credit(problem: Settings) -> str:
    """The package's licence may require it."""
    credits = problem.data.get("credits")
    facts = {
        "Source": problem.data.get("source"),
        "Authors": problem.data.get("author")
        or (credits.get("authors") if isinstance(credits, dict) else credits),
        "Licence": problem.data.get("license"),
        "Rights owner": problem.data.get("rights_owner"),
    }
    lines = []
    for label, value in facts.items():
        items = (
            item.get("name") if isinstance(item, dict) else item
            for item in (value if isinstance(value, list) else [value])
        )
        if names := [item for item in items if item and isinstance(item, str)]:
            lines.append(f"- {label}: {', '.join(names)}\n")
    return f"\n## Credits\n\n{''.join(lines)}" if lines else ""


def read_limits(package: Folder, problem: Settings) -> str:
    """The `limits:` of a description."""
    limits = problem.section("limits")
    in_ini = re.search(
        r"(?m)^\s*timelimit\s*=\s*['\"]?([0-9.]+)", package.text(package.root / "domjudge-problem.ini")
    )
    in_file = package.text(package.root / ".timelimit").strip()
    seconds = limits.number("time_limit", 0) or number_of(in_file) or number_of(in_ini[1] if in_ini else "")
    time = f"{plain_number(seconds or 0)}s"
    if not seconds:
        factor = (
            limits.number("time_multiplier", 5)
            if is_legacy(problem)
            else limits.section("time_multipliers").number("ac_to_time_limit", 2)
        )
        # Nothing may be run here, so the slowest accepted solution is taken to need a second.
        guess = plain_number(min(max(factor, Fraction(2)), Fraction(5)))
        rule = f"Kattis takes {plain_number(factor)} times the slowest accepted solution's time, rounded up"
        time = f"{guess}s  # guess: {rule}"
        package.notes.append(f"the package has no time limit, so {guess}s is a guess; {rule}")
    memory, output = (
        plain_number(limits.number(key, usual)) for key, usual in (("memory", 2048), ("output", 8))
    )
    return f"limits:\n  time: {time}\n  memory: {memory}MiB\n  output: {output}MiB\n"
