"""A problem's programs in a package. Readers take one source for each, so headers are written into it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from xml.etree.ElementTree import Element, SubElement

from setterkit.base.errors import UsageError
from setterkit.exchange.formats.kattis.common import file_name
from setterkit.exchange.formats.polygon.checker import checker_source, has_exact_integers
from setterkit.exchange.formats.polygon.groups import Group
from setterkit.exchange.formats.polygon.names import SOURCE_TYPES, TAGS
from setterkit.exchange.package import Package, PackedSolution, Written
from setterkit.exchange.runtime.foreign import Foreign
from setterkit.execute.languages import language_of
from setterkit.execute.program import imported_files
from setterkit.execute.records import bytes_of
from setterkit.store.graders import python_main

_TESTLIB = "testlib.h"
_NO_TESTLIB = b"// No program of this package includes testlib, but some readers copy this file.\n"


def require_runnable(package: Package) -> None:
    kit, rules = package.kit, package.kit.rules
    judges = {"checker": rules.program if rules.mode == "custom" else None, "interactor": rules.interactor}
    for role, called in ((role, called) for role, called in judges.items() if called):
        hint = "write it in C++ with testlib" + ", or use a built-in mode" * (role == "checker")
        if _language(called.file) not in ("cpp", "c"):
            why = f"cpfed and CMS build a Polygon package's {role} as C++, and cannot run this one"
        elif called.protocol != "testlib" or called.args:
            why = f"Polygon's readers call the {role} by testlib's protocol, with no 'args'"
        else:
            continue
        raise UsageError(why, f"checkers/{called.file}", hint=f"{hint}; the other formats take it as it is")
    if rules.passes > 2:
        raise UsageError(
            f"Polygon runs a solution twice at most, and {kit.spec.name} has {rules.passes} passes"
        )


def validator_of(package: Package) -> Foreign | None:
    """The description's own rules stay behind: every test has met them."""
    hooks = (hook for hook in package.kit.spec.input.hooks if hook.protocol == "testlib" and not hook.args)
    found = (dict(package.kit.validators)[hook.file] for hook in hooks)
    return next((one for one in found if _language(one.files[0][0]) in ("cpp", "c")), None)


def add_programs(package: Package, written: Written, files: Element, assets: Element) -> None:
    kit, rules, resources = package.kit, package.kit.rules, SubElement(files, "resources")
    own = {one.role: one.files for one in (*kit.programs, validator_of(package)) if one}
    if "checker" not in own:
        answers = (bytes_of(test.answer) for test in package.tests)
        own["checker"] = (("check.cpp", checker_source(rules, has_exact_integers(kit), answers)),)
    elif rules.allow:
        written.notes.append("the checker gets the output as it is: 'allow:' does not travel")
    testlibs = (source for one in own.values() for name, source in one if name == _TESTLIB)
    written.files[f"files/{_TESTLIB}"] = next(testlibs, _NO_TESTLIB)
    SubElement(resources, "file", path=f"files/{_TESTLIB}", type="h.g++")
    for role in (role for role in ("checker", "interactor", "validator") if role in own):
        suffix = f".{_language(own[role][0][0])}"
        holder = SubElement(SubElement(assets, "validators") if role == "validator" else assets, role)
        path, source = f"files/{role}{suffix}", _joined(own[role], _TESTLIB)
        _add_source(written, holder, path, source)
        if suffix == ".c" and role != "validator":
            written.notes.append(f"cpfed takes no {role} in C")
        if role == "checker":
            holder.set("type", "testlib")
            written.files[SubElement(holder, "copy", path=f"check{suffix}").attrib["path"]] = source
        if role == "interactor" and rules.passes > 1:
            runs = SubElement(holder, "runs")
            for number in "12":
                SubElement(runs, "run").text = number
            written.notes.append(
                "Eolymp runs two passes; cpfed would run one, and ejudge refuses the package"
            )
    if rules.interactor and rules.checks_output:
        written.notes.append("cpfed and p2d run no checker after an interactor")
    _add_grader(package, written, resources)


def _language(name: str) -> str:
    language = language_of(name)
    return language.name if language else PurePath(name).suffix[1:]


def _add_source(written: Written, holder: Element, path: str, source: bytes) -> None:
    written.files[path] = source
    SubElement(holder, "source", path=path, type=SOURCE_TYPES.get(_language(path), _language(path)))


def _joined(files: Sequence[tuple[str, bytes]], *kept: str) -> bytes:
    """The main file, with each header in place of its first `#include`."""
    waiting = {name.encode(): source for name, source in files[1:] if name not in kept}

    def header(found: re.Match[bytes]) -> bytes:
        if found[1] not in waiting:
            return found[0]
        source, waiting[found[1]] = waiting[found[1]], b""
        return joined(source.removeprefix(b"\xef\xbb\xbf")) + b"\n"

    def joined(source: bytes) -> bytes:
        return re.sub(rb'(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', header, source)

    return joined(files[0][1])


def _add_grader(package: Package, written: Written, resources: Element) -> None:
    """As resources that are built with a solution."""
    files = dict(package.grader)
    main, kinds = python_main(files), {_language(name) for name in files}
    for name, source in files.items():
        kind = _language(name) if language_of(name) else "c" if "c" in kinds and "cpp" not in kinds else "cpp"
        if kind not in ("c", "cpp", "python") or (
            name == main and "solution.py" not in imported_files(source)
        ):
            raise UsageError(
                "a grader of Polygon is in C or C++, or in Python with 'import solution'",
                f"reference/{package.kit.spec.name}/grader/{name}",
            )
        path = f"files/{'main.py' if name == main else name}"
        if written.files.setdefault(path, source) != source:
            raise UsageError(f"the grader's {name} has the name of another file of the package; rename it")
        typed = SOURCE_TYPES[kind] if language_of(name) else "h.g++"
        file = SubElement(resources, "file", {"for-types": f"{kind}.*"}, path=path, type=typed)
        SubElement(SubElement(file, "stages"), "stage", name="compile")
        SubElement(SubElement(file, "assets"), "asset", name="solution")
    if files:
        written.notes.append("Eolymp only lays the grader's files beside a solution; cpfed and p2d drop them")


def add_solutions(package: Package, written: Written, assets: Element, groups: Mapping[str, Group]) -> None:
    solutions = SubElement(assets, "solutions")
    for entry in package.solutions:
        name, native = file_name(entry.name), _language(entry.name) in ("c", "cpp")
        while f"solutions/{name}".lower() in map(str.lower, written.files):
            name = f"_{name}"
        solution = SubElement(solutions, "solution", {"tag": _tag(entry)})
        _add_source(
            written, solution, f"solutions/{name}", _joined(entry.files) if native else entry.files[0][1]
        )
        written.files.update((f"solutions/{file}", source) for file, source in entry.files[1:] if not native)
        tags, verdicts = Element("extra-tags"), dict(entry.verdicts)
        for label, group in groups.items():
            said = dict(entry.expected).get(group.subtask, frozenset())
            got = {verdicts.get(test.name, "AC") for test, _ in group.tests} - {"AC"}
            if said and (tag := _narrowest(said if "AC" in said else got)):
                SubElement(tags, "extra-tag", {"group": label, "tag": tag})
        solution.extend([tags] * bool(len(tags)))


def _tag(entry: PackedSolution) -> str:
    got = {verdict for _, verdict in entry.verdicts} - {"AC"}
    if entry.role == "reference" or entry.role == "right" or entry.passes:
        return "main" if entry.role == "reference" else "accepted"
    return _narrowest(got | {"AC", "TLE"} if entry.role == "slow" else got) or "rejected"


def _narrowest(verdicts: Iterable[str]) -> str | None:
    own = set(verdicts)
    fits = (tag for tag, permits in TAGS.items() if own <= {*permits} and ("AC" in own) == ("AC" in permits))
    return next(fits, None) if own else None
