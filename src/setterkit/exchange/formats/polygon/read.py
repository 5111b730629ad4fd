"""A package of Polygon. Its generators and its validator are built from source, and run in the sandbox."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from setterkit.base.errors import JuryError, UsageError
from setterkit.base.visible import visible
from setterkit.exchange.folder import Folder
from setterkit.exchange.formats.kattis.common import file_name
from setterkit.exchange.formats.kattis.read.programs import expecting
from setterkit.exchange.formats.polygon import names
from setterkit.exchange.formats.polygon.checker import ONLY_INTERACTOR
from setterkit.exchange.formats.polygon.descriptor import Descriptor, read_descriptor
from setterkit.exchange.formats.polygon.tests import (
    paths_of,
    read_scoring,
    read_tests,
    subtask_names,
    worths_in,
)
from setterkit.exchange.incoming import (
    JURY_LIMITS,
    Incoming,
    IncomingTest,
    Site,
    limits_text,
    statement_files,
)
from setterkit.execute.executor import LocalExecutor
from setterkit.execute.languages import language_of
from setterkit.execute.program import named_files, program_from
from setterkit.execute.records import Job, Program
from setterkit.execute.run import require_built, run
from setterkit.model.format import Hook
from setterkit.model.roster import ScoreGroup
from setterkit.statement.words import words_in
from setterkit.store.statements import LARGEST, PICTURE
from setterkit.store.tree import Content
from setterkit.validate.guarantees import complaint_of

_CODES = {name: code for code, name in names.LANGUAGES.items()}
_SUFFIXES = {"python.2": ".py2", "python.pypy2": ".py2", "python.pypy3": ".pypy", "pas.dpr": ".dpr"}


def read_polygon(package: Folder, site: Site) -> Incoming:
    xml = read_descriptor(package)
    judging = xml.child(xml.root, "judging")
    testset = next(iter(judging.findall("testset[@name='tests']")), xml.child(judging, "testset"))
    for other in (one for one in judging.iterfind("testset") if one is not testset):
        package.notes.append(f"the testset '{visible(other.get('name', ''), 40)}' is left out")
    if (scorer := xml.root.find("assets/scorer")) is not None:
        raise xml.error(scorer, "tk cannot run a scorer, which gives this problem's points")
    limits, load = _limits(xml, judging, testset), partial(_program, xml, site)
    judges = {
        role: load(xml.child(element, "source"))
        for role in ("checker", "interactor")
        for element in xml.root.findall(f"assets/{role}")[:1]
    }
    in_part = any(names.gives_points(program.source) for program in judges.values())
    shown = [package.shown(path) for path in paths_of(xml, testset, "input")]
    scoring = read_scoring(xml, testset, shown, in_part)
    rules, programs = _rules(xml, judging, site.name, judges, scoring)
    subtasks = subtask_names(xml, testset) if scoring else {}
    solutions, (title, texts) = _solutions(xml, site, subtasks), _statements(xml, site)
    tests = read_tests(xml, testset, site, load)
    lacking = next((test for test in tests if test.answer is None), None)
    if lacking and rules.get("mode") and not any(Path(file).stem == "solution" for file in solutions):
        raise UsageError("this test has no answer, and tk has no main solution to run for one", lacking.shown)
    check, validator = _validator(xml, site, tests, subtasks)
    for file in xml.root.iterfind("files/resources/file[@for-types]"):
        if file.find("assets/asset[@name='solution']") is not None:
            path = xml.file(file)
            programs[f"reference/{site.name}/grader/{file_name(path.name)}"] = package.read(path)
    return Incoming(
        shown=xml.shown,
        title=title,
        texts=texts,
        limits=limits + check,
        rules=rules,
        programs=programs | validator,
        solutions=solutions,
        tests=tuple(sorted(tests, key=lambda test: not test.sample)),
        scoring=scoring,
        notes=package.notes,
    )


def _limits(xml: Descriptor, judging: Element, testset: Element) -> str:
    time, memory = (xml.number(xml.child(testset, f"{what}-limit")) for what in ("time", "memory"))
    named = {side: judging.get(f"{side}-file", "") for side in ("input", "output")}
    files = {side: name for side, name in named.items() if name not in ("", "stdin", "stdout")}
    outputs = xml.root.find(f"tags/tag[@value='{names.OUTPUT_ONLY}']") is not None
    return limits_text(time / 1000, memory / 2**20, files, outputs)


def _suffix(source: Element, path: Path) -> str:
    """A source's type can say more than its name."""
    return _SUFFIXES.get(source.get("type", "").removesuffix("-64"), path.suffix)


def _program(xml: Descriptor, site: Site, source: Element) -> Program:
    """With what it includes from beside it, or from the resources in files/."""
    package, path = xml.package, xml.file(source)
    if not language_of(name := path.stem + _suffix(source, path), site.languages):
        hint = "languages.yaml in the workspace adds languages"
        raise xml.error(source, f"tk lacks the language of {visible(path.name, 80)}", hint)
    program = program_from(name, package.read(path), languages=site.languages, sandboxed=site.sandbox)
    near = {one.name: one for top in (package.root / "files", path.parent) for one in package.entries(top)}
    files = program.files + named_files(program, (one for one in near.values() if one != path))
    return replace(program, name=package.shown(path), files=files, hidden=site.hidden)


def _placed(program: Program, folder: str, stem: str) -> tuple[str, dict[str, bytes]]:
    """Its main file's path from the top folder, and all of its files."""
    main = f"{folder}/{stem}{program.language.suffixes[0]}"
    beside = {f"{folder}/{name}": source for name, source in program.files[1:]}
    return main.partition("/")[2], {main: program.source, **beside}


def _rules(
    xml: Descriptor, judging: Element, name: str, judges: Mapping[str, Program], scoring: ScoreGroup | None
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The content of checkers/NAME.yaml, and the programs' files."""
    if not judges:
        raise xml.error(xml.root, "the package names no checker")
    rules, files, worths = dict[str, Any](), dict[str, bytes](), worths_in(scoring) if scoring else set()
    full = (
        Fraction(100) if judging.get(names.PERCENT) == "true" else min(worths) if len(worths) == 1 else None
    )
    for role, program in judges.items():
        if "interactor" in judges and ONLY_INTERACTOR in program.source:
            continue
        main, own = _placed(program, f"checkers/{name}", role)
        called: dict[str, Any] = {"program": main, "protocol": "testlib"}
        if (in_part := names.gives_points(program.source)) and full:
            called["full_score"] = str(full)
        elif in_part:
            xml.package.notes.append(
                f"the {role} gives points, and the tests differ in worth: "
                "tk takes them as a share of what the jury's answer gets"
            )
        if role == "checker":  # tk's own scale needs a run on the answer, which `verbatim` leaves out
            rules |= {"mode": "custom", **called, **({} if in_part and not full else {"verbatim": True})}
        else:
            rules["interactor"] = called
        files |= own
    if (passes := xml.number(judging, "run-count", "1")) > 1:
        if len(xml.root.findall("assets/interactor/runs/run")) != passes:
            raise xml.error(
                judging, "tk runs a solution again only where the interactor takes part in each run"
            )
        rules["passes"] = int(passes)
    return rules, files


def _validator(
    xml: Descriptor, site: Site, tests: list[IncomingTest], subtasks: Mapping[str, str]
) -> tuple[str, dict[str, bytes]]:
    """The description's `check:`, and its files. A test that it rejects is marked in `tests`."""
    notes, sources = xml.package.notes, xml.root.findall("assets/validators/validator/source")
    notes += ["only the first validator is kept"] * bool(sources[1:])
    if not sources:
        return "", {}
    try:
        require_built(program := _program(xml, site, sources[0]))
        main, files = _placed(program, f"validators/{site.name}", "validator")

        def complaint(test: IncomingTest) -> str | None:
            done = run(Job(program, test.input, JURY_LIMITS))
            return complaint_of(Hook(main, "", 0, "testlib"), done.exit_code, done.stdout, done.stderr)

        faults = {at: said for at, said in enumerate(LocalExecutor().map(complaint, tests)) if said}
    except (JuryError, UsageError) as error:  # no score depends on it
        notes.append(f"the validator is left out: {error.message}")
        return "", {}
    for at in faults:
        tests[at] = replace(tests[at], as_is=True)
    for at, said in list(faults.items())[:1]:
        notes.append(f"{len(faults)} of the tests are kept against the validator: {tests[at].shown}: {said}")
    # One that knows no groups would let any new test into each of them.
    grouped = re.search(rb"\bgroup\s*\(", program.source) and all(
        one == other for one, other in subtasks.items()
    )
    check = {"program": main, **({} if grouped else {"groups": False})}
    return f"check: {json.dumps(check, ensure_ascii=False)}\n", files


def _solutions(xml: Descriptor, site: Site, subtasks: Mapping[str, str]) -> dict[str, bytes]:
    files, notes = dict[str, bytes](), xml.package.notes
    solutions = xml.root.findall("assets/solutions/solution")
    for at, solution in enumerate(sorted(solutions, key=lambda one: one.get("tag") != "main")):
        source, tag = xml.child(solution, "source"), solution.get("tag", "")
        path = xml.file(source)
        suffix, verdicts = _suffix(source, path), names.TAGS.get("accepted" if tag == "main" else tag)
        if verdicts is None or not language_of(path.stem + suffix, site.languages):
            why = "tk lacks its language" if verdicts else f"its tag is '{visible(tag, 40)}'"
            notes.append(f"{xml.package.shown(path)} is left out: {why}")
            continue
        extra = [
            (subtasks.get(one.get("group", "/")), names.TAGS[one.attrib["tag"]])
            for one in solution.iterfind("extra-tags/extra-tag")
            if one.get("tag") in names.TAGS and one.get("testset", "tests") == "tests"
        ]
        # Its first failure may be in a group with a tag of its own.
        every = dict.fromkeys((*verdicts, *(one for _, own in extra for one in own if one != "AC")))
        right = "AC" in verdicts and all("AC" in own for _, own in extra)
        said = [" or ".join(every)] * (tuple(every) not in (("AC",), names.TAGS["rejected"]))
        said += [f"{name} {' or '.join(own)}" for name, own in extra if name]
        home, main = f"reference/{site.name}{'' if right else '/wrong'}", tag == "main" and not at
        name = ("solution" if main else file_name(path.stem)) + suffix
        while f"{home}/{name}" in files or (not main and Path(name).stem == "solution"):
            name = f"_{name}"
        program = _program(xml, site, source)
        files[f"{home}/{name}"] = expecting(program.source, suffix, ", ".join(said))
        grader = {
            Path(one.get("path", "")).name for one in xml.root.iterfind("files/resources/file[@for-types]")
        }
        files |= {f"{home}/{file}": content for file, content in program.files[1:] if file not in grader}
    return files


def _statements(xml: Descriptor, site: Site) -> tuple[str, dict[str, Content]]:
    """The title, in English if the package has several; and the files for `Incoming.texts`."""
    package, files = xml.package, dict[str, Content]()
    titles = {
        one.get("language"): " ".join(one.get("value", "").split()) for one in xml.root.iterfind("names/name")
    }
    title = titles.get("english") or next(filter(None, titles.values()), site.title)
    for statement in xml.root.iterfind("statements/statement[@type='application/x-tex']"):
        language, folder = (
            statement.get("language", ""),
            xml.place(statement, statement.get("path", "")).parent,
        )
        try:
            if language not in _CODES:
                raise UsageError("tk has no code for this language")
            if latex := _latex(package, folder / "problem-properties.json", _CODES[language]):
                files |= statement_files(_CODES[language], titles.get(language) or title, latex, True)
        except UsageError as error:  # no score depends on it
            package.notes.append(f"the statement in {visible(language, 40)} is left out: {error.message}")
            continue
        pictures = (path for path in package.files(folder) if re.search(PICTURE, path.name))
        files = {path.relative_to(folder).as_posix(): path for path in pictures} | files
    public = xml.root.findall("materials/material[@publish='with-statement']")
    public += [one for one in xml.root.iterfind("files/resources/file") if "/pub_" in one.get("path", "")]
    for path in filter(package.holds, (xml.place(one, one.get("path", "")) for one in public)):
        files[f"attachments/{path.name.removeprefix('pub_') or path.name}"] = path
    shared = {one.get("path") for one in public}
    if kept := [
        one.get("path", "")
        for one in xml.root.iterfind("files/attachments/file")
        if one.get("path") not in shared
    ]:
        package.notes.append(
            f"not published with the statement, and left out: {visible(', '.join(kept), 200)}"
        )
    return title, files


def _latex(package: Folder, path: Path, code: str) -> str:
    """The parts, each under its heading."""
    try:
        small = package.holds(path) and path.stat().st_size < 20 * LARGEST
        parts = json.loads(package.text(path) if small else "")
        texts = {kind: (parts.get(kind) or "").replace("\r\n", "\n").strip() for kind in names.SECTIONS}
        size = len("".join(texts.values()).encode())
    except (ValueError, AttributeError, RecursionError):
        raise UsageError(f"{path.name} is missing, damaged or too long") from None
    if size > LARGEST // 2:
        raise UsageError("it is too long for a statement")
    headings = words_in(code)["headings"]
    return "\n".join(
        (f"\\section*{{{headings[kind][0]}}}\n\n" if kind != "legend" else "") + f"{text}\n"
        for kind, text in texts.items()
        if text
    )
