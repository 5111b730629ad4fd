"""A Kattis package's title, statement and limits."""

from __future__ import annotations

import re
from fractions import Fraction

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.exchange.folder import Folder, Settings, number_of
from setterkit.exchange.package import number
from setterkit.statement.latex import markdown_of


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


def read_statement(package: Folder, problem: Settings, fallback: str) -> tuple[str, str | None]:
    """The title, and the statement as Markdown: in English, if the package has several."""
    entries = [
        path
        for folder in ("statement", "problem_statement")
        for path in package.entries(package.root / folder)
    ]
    texts = [path for path in entries if re.fullmatch(r"problem(\.[\w-]+)?\.(md|tex)", path.name)]
    texts.sort(key=lambda path: path.stem not in ("problem", "problem.en"))
    names = problem.data.get("name")
    title = (
        problem.section("name").text("en" if "en" in names else min(names))
        if names and isinstance(names, dict)
        else problem.text("name")
    )
    if not texts:
        package.notes.append("the package has no statement in Markdown or LaTeX")
        return " ".join(title.split()) or fallback, None
    try:
        is_latex = texts[0].suffix == ".tex"
        text = package.text(texts[0], rb"\\constant\{([\w.]+)\}") if is_latex else package.text(texts[0])
    except UsageError as error:  # no score depends on it
        package.notes.append(f"{error.path} is left out: {error.message}")
        return " ".join(title.split()) or fallback, None
    if is_latex:
        plain = re.search(r"(?m)^%+ *plainproblemname: *(.+)", text)
        title, text = title or (plain[1] if plain else ""), markdown_of(text)
        package.notes.append(f"the statement comes from {texts[0].name}; some LaTeX may be left in it")
    if others := [path.name for path in entries if path != texts[0]]:
        package.notes.append(f"left out beside the statement: {', '.join(others)}")
    heading = re.search(r"(?m)^# (.+)", text)
    title = " ".join((title or (heading[1] if heading else "")).split()) or fallback
    return title, (text if heading else f"# {title}\n\n{text}") + _credit(problem)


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
    time = f"{number(seconds or 0)}s"
    if not seconds:
        factor = (
            limits.number("time_multiplier", 5)
            if is_legacy(problem)
            else limits.section("time_multipliers").number("ac_to_time_limit", 2)
        )
        # Nothing may be run here, so the slowest accepted solution is taken to need a second.
        guess = number(min(max(factor, Fraction(2)), Fraction(5)))
        rule = f"Kattis takes {number(factor)} times the slowest accepted solution's time, rounded up"
        time = f"{guess}s  # guess: {rule}"
        package.notes.append(f"the package has no time limit, so {guess}s is a guess; {rule}")
    memory, output = (number(limits.number(key, usual)) for key, usual in (("memory", 2048), ("output", 8)))
    return f"limits:\n  time: {time}\n  memory: {memory}MiB\n  output: {output}MiB\n"
