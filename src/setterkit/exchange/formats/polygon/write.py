"""The `polygon` format: all the tests and answers, and only the words that ejudge's strict reader knows."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from setterkit.base.errors import UsageError
from setterkit.check.records import plain_number
from setterkit.exchange.contest import ContestFiles
from setterkit.exchange.formats.cms.names import task_name
from setterkit.exchange.formats.polygon import names
from setterkit.exchange.formats.polygon.checker import answer_for_checker
from setterkit.exchange.formats.polygon.groups import Group, groups_of
from setterkit.exchange.formats.polygon.programs import (
    add_programs,
    add_solutions,
    require_runnable,
    validator_of,
)
from setterkit.exchange.package import MIB, Package, Written, flat_attachments
from setterkit.execute.records import bytes_of
from setterkit.model.format import Spec
from setterkit.statement.html import html_of
from setterkit.statement.latex import escape, latex_body, latex_sections
from setterkit.statement.record import Statement
from setterkit.store.contest import Contest
from setterkit.store.tree import Content

_COMMANDS = {"input": "InputFile", "output": "OutputFile", "interaction": "Interaction", "scoring": "Scoring"}
_IN_EJUDGE = "af az be bg bs de en et fi he hr hu hy id ms pl ro ru sk sl sr tr uz vi zh"


def write_polygon(package: Package) -> Written:
    require_runnable(package)
    written, spec = Written(), package.kit.spec
    problem = Element("problem", {"revision": "1", "short-name": _short_name(spec.name)})
    _add_statements(package, written, problem)
    streams = {"input-file": spec.input_file or "", "output-file": spec.output_file or ""}
    judging = SubElement(problem, "judging", {**streams, "run-count": str(package.kit.rules.passes)})
    partial = _allow_points(package, written, judging)
    groups = _labelled(package, groups_of(package, partial)) if package.scored else {}
    _add_tests(package, written, SubElement(judging, "testset", name="tests"), groups)
    files, assets = SubElement(problem, "files"), SubElement(problem, "assets")
    add_programs(package, written, files, assets)
    add_solutions(package, written, assets, groups)
    properties = SubElement(problem, "properties")
    SubElement(properties, "property", name=names.OURS, value="true")
    for label, group in groups.items():
        SubElement(properties, "property", name=names.SUBTASK_OF + label, value=group.subtask)
    if attachments := flat_attachments(package, written):  # p2d reads the first list, and Eolymp the second
        lists = SubElement(files, "attachments"), SubElement(problem, "materials")
        for name, content in attachments.items():
            written.files[path := f"materials/{name}"] = content
            SubElement(lists[0], "file", path=path)
            SubElement(lists[1], "material", path=path, publish="with-statement")
    if spec.submit == "outputs":
        SubElement(SubElement(problem, "tags"), "tag", value=names.OUTPUT_ONLY)
        written.notes.append(
            "only Eolymp reads that outputs are handed in; the other judges would want a program"
        )
    written.files["problem.xml"] = _xml_file(problem)
    return written


def _short_name(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else task_name(name)


def _xml_file(root: Element) -> bytes:
    indent(root, "    ")
    text = re.sub("[\0-\x08\x0b-\x1f\ufffe\uffff]", " ", tostring(root, "unicode"))  # no XML can hold these
    return f'<?xml version="1.0" encoding="utf-8" standalone="no"?>\n{text}\n'.encode()


def _allow_points(package: Package, written: Written, judging: Element) -> bool:
    """Whether a test can earn a part. Readers take a checker's number as points, not as a share."""
    rules = package.kit.rules
    for program in package.kit.programs:
        called = rules.interactor if program.role == "interactor" else rules.program
        assert called is not None
        if not (called.full_score or names.gives_points(program.files[0][1])):
            continue
        full, shown = called.full_score or Fraction(1), f"checkers/{called.file}"
        if not package.scored or (full != 100 and _worths(package) != {full}):
            raise UsageError(
                f"Polygon's readers would take this {program.role}'s partial score as the test's own points",
                shown,
                hint="export with scores, and " * (not package.scored)
                + "let it give percents, with 'full_score: 100'",
            )
        if _worths(package) != {full}:
            judging.set(names.PERCENT, "true")
            written.notes.append(
                f"{shown} gives percents, as Polygon can; but Eolymp and cpfed would take them as points, "
                "and ejudge refuses the package"
            )
        if any(block.tests[1:] for block in package.blocks):
            written.notes.append(
                "Eolymp gives a group nothing for a partial score, unless you set it to 'worst'"
            )
        return True
    return False


def _worths(package: Package) -> set[Fraction]:
    return {block.points for block in package.blocks if block.points}


def _labelled(package: Package, groups: list[Group]) -> dict[str, Group]:
    """By number, with 0 for the samples; but a validator knows the subtasks by their names."""
    labels = ["0", *(group.subtask for group in groups[1:])]
    if not validator_of(package) or len(set(labels)) < len(labels):
        labels = [str(at) for at in range(len(groups))]
    return dict(zip(labels, groups, strict=True))


def _add_tests(package: Package, written: Written, testset: Element, groups: Mapping[str, Group]) -> None:
    limits, labels = package.kit.spec.limits, list(groups)
    rows = [
        (test, {"group": label, "points": str(float(points))}, label == labels[0])
        for label, group in groups.items()
        for test, points in group.tests
    ] or [(test, {}, test.sample) for test in package.tests]
    settings = {
        "time-limit": max(1, round(limits.seconds * 1000)),
        "memory-limit": limits.memory_bytes,
        "test-count": len(rows),
        "input-path-pattern": "tests/%02d",
        "answer-path-pattern": "tests/%02d.a",
    }
    for key, value in settings.items():
        SubElement(testset, key).text = str(value)
    tests, answers = (
        SubElement(testset, "tests"),
        {t.name: answer_for_checker(package.kit, t) for t in package.tests},
    )
    for index, (test, scoring, sample) in enumerate(rows, 1):
        # p2d takes any value of `sample` as true.
        SubElement(tests, "test", {**scoring, "method": "manual", **({"sample": "true"} if sample else {})})
        written.files |= {f"tests/{index:02}": test.input, f"tests/{index:02}.a": answers[test.name]}
    listed = SubElement(testset, "groups") if groups else Element("groups")
    for label, group in ((label, group) for label, group in groups.items() if group.tests):
        own = {
            "feedback-policy": "icpc" if group.complete and label != labels[0] else "complete",
            "name": label,
            **({"points": str(float(group.points))} if group.complete else {}),
            "points-policy": "complete-group" if group.complete else "each-test",
        }
        element = SubElement(listed, "group", own)
        needs = SubElement(element, "dependencies") if group.needs else element
        needs.extend(Element("dependency", group=labels[at]) for at in group.needs)
    if copies := len(rows) - len(package.tests):
        written.notes.append(
            f"a test has one group in Polygon, so {copies} of the {len(rows)} tests are copies"
        )
    if any(points.denominator > 1 for points in _worths(package)):
        written.notes.append("some points are not whole: cpfed cuts them to hundredths and scales them up")


def _language_name(code: str) -> str:
    if (name := names.LANGUAGES.get(code.partition("-")[0])) is None:
        raise UsageError(f"tk knows no name under which Polygon has the language '{code}'")
    return name


def _add_statements(package: Package, written: Written, problem: Element) -> None:
    """cpfed fails on a package with none, so that gets an empty one."""
    spec, titles, listed = package.kit.spec, SubElement(problem, "names"), SubElement(problem, "statements")
    empty = Statement(spec, package.options.language, spec.title, "", "", (), False, {})
    for statement in package.statements or (empty,):
        language, title = _language_name(statement.language), package.titles[statement.language]
        tex, html = f"statements/{language}/problem.tex", f"statements/.html/{language}/problem.html"
        if tex in written.files:
            raise UsageError(
                f"Polygon has one statement in {language}", statement.shown, hint="move one away"
            )
        SubElement(titles, "name", language=language, value=title)
        for path, kind in (tex, "application/x-tex"), (html, "text/html"):
            SubElement(listed, "statement", charset="UTF-8", language=language, path=path, type=kind)
        written.files[html] = html_of(statement).encode()
        _add_latex(package, written, statement, language, title)
    for code, pdf in package.pdfs:
        written.files[path := f"statements/.pdf/{_language_name(code)}/problem.pdf"] = pdf
        SubElement(listed, "statement", language=_language_name(code), path=path, type="application/pdf")
    if odd := [_language_name(code) for code in package.titles if code[:2] not in _IN_EJUDGE.split()]:
        written.notes.append(f"ejudge refuses a package with a statement in {' or '.join(odd)}")


def _add_latex(package: Package, written: Written, statement: Statement, language: str, title: str) -> None:
    """Readers take the parts from problem-properties.json; Polygon's own scripts set problem.tex."""
    spec, (body, pictures, notes) = package.kit.spec, latex_body(statement)
    parts, own = latex_sections(body), dict[str, bytes]()
    samples = [(bytes_of(test.input), bytes_of(test.answer)) for test in package.tests if test.sample]
    if statement.interactive:  # each side's lines, with blank ones while the other talks
        samples = [(_side(sample, 0), _side(sample, 1)) for sample in statement.samples]
    examples = []
    for index, (input, output) in enumerate(samples, 1):
        own |= {(name := f"example.{index:02}"): input, f"{name}.a": output}
        texts = {"input": input.decode(errors="replace"), "output": output.decode(errors="replace")}
        examples.append({**texts, "inputFile": name, "outputFile": f"{name}.a"})
    properties = {
        "name": title,
        "language": language,
        **{kind: parts.get(kind, "") for kind in names.SECTIONS},
        "sampleTests": examples,
        "inputFile": spec.input_file or "stdin",
        "outputFile": spec.output_file or "stdout",
        "timeLimit": round(spec.limits.seconds * 1000),
        "memoryLimit": spec.limits.memory_bytes,
    }
    streams = spec.input_file or "standard input", spec.output_file or "standard output"
    head = (
        title,
        *streams,
        f"{spec.limits.seconds:g} s",
        f"{plain_number(spec.limits.memory_bytes / MIB)} megabytes",
    )
    shown = "".join(f"\\exmpfile{{{one['inputFile']}}}{{{one['outputFile']}}}%\n" for one in examples)
    tex = [
        "\\begin{problem}" + "".join(f"{{{escape(text)}}}" for text in head) + "\n",
        parts.get("legend", ""),
        *(f"\\{command}\n{parts[kind]}" for kind, command in _COMMANDS.items() if kind in parts),
        f"\\Examples\n\n\\begin{{example}}\n{shown}\\end{{example}}\n" if shown else "",
        f"\\Note\n{parts['notes']}" if "notes" in parts else "",
        "\\end{problem}\n",
    ]
    folders = {
        "statements": {
            "problem.tex": "\n".join(filter(None, tex)),
            "problem-properties.json": json.dumps(properties, ensure_ascii=False, indent=1) + "\n",
        },
        "statement-sections": {f"{kind}.tex": text for kind, text in {"name": title, **parts}.items()},
    }
    for folder, texts in folders.items():
        files: dict[str, Content] = {
            **pictures,
            **own,
            **{name: text.encode() for name, text in texts.items()},
        }
        written.files.update((f"{folder}/{language}/{name}", content) for name, content in files.items())
    written.notes += notes


def _side(sample: tuple[tuple[str, str], ...], side: int) -> bytes:
    lines = (
        line * (at == side) for row in sample for at, text in enumerate(row) for line in text.splitlines()
    )
    return "\n".join(lines).rstrip("\n").encode() + b"\n"


def polygon_contest(contest: Contest, specs: Mapping[str, Spec], language: str) -> ContestFiles:
    """contest.xml names a problem by the last part of its `url`, which is all that its readers take."""
    layout = ContestFiles(places={name: f"{_short_name(name)}.zip" for name in contest.problems})
    root = Element("contest")
    titles, problems = SubElement(root, "names"), SubElement(root, "problems")
    for code in dict.fromkeys((language, *filter(None, contest.titles))):
        SubElement(titles, "name", language=_language_name(code), value=contest.title(code))
    for name, letter in contest.letters.items():
        SubElement(problems, "problem", index=letter, url=_short_name(name))
    layout.files["contest.xml"] = _xml_file(root)
    return layout
