"""`seeds/NAME/groups.json`: the tests that a problem lists, and the groups that score them."""

from __future__ import annotations

import json
from dataclasses import fields, is_dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from setterkit.base.errors import SpecError
from setterkit.base.visible import visible
from setterkit.model.format import Spec
from setterkit.model.roster import Listed, Roster, ScoreGroup
from setterkit.store.files import read_bytes
from setterkit.store.testsets import read_manifest

_NUMBERS = ("each", "rejected", "most", "weight")
_WORDS = {"scoring": ("min", "max", "sum", "avg", "all"), "accepts": ("all", "any", "always")}


def roster_file(roster: Roster) -> bytes:
    def plain(value: Any) -> Any:
        if not is_dataclass(value):
            return str(value)  # a fraction
        pairs = ((field, getattr(value, field.name)) for field in fields(value))
        return {field.name: held for field, held in pairs if held != field.default}

    return json.dumps(roster, default=plain, indent=1).encode() + b"\n"


def read_roster(path: Path, shown: str, spec: Spec) -> Roster:
    try:
        data = json.loads(read_bytes(path))
        tests = tuple(Listed(**{key: _value(key, test[key]) for key in test}) for test in data["tests"])
        roster = Roster(tests, _group(data["root"]) if "root" in data else None)
        named = {name for group in roster.groups.values() for name in group.requires} - set(roster.groups)
        if unknown := named.union(*roster.members.values()) - {test.name for test in tests}:
            raise ValueError(f"no test or group is named {min(unknown)!r}")
    except (ValueError, KeyError, TypeError, ArithmeticError, RecursionError) as error:
        message = f"this is not a list of tests and groups: {visible(str(error), 200)}"
        hint = "mend it, or import the package again"
        raise SpecError(message, shown, getattr(error, "lineno", 1), hint) from None
    subtasks = {subtask.name for subtask in spec.subtasks}
    if lost := [name for name in roster.groups if "/" not in name and name not in subtasks]:
        message = f"the group '{visible(lost[0], 80)}' is not a subtask of {spec.input.source}"
        raise SpecError(message, shown, 1, "rename or delete it in both files")
    return roster


def _group(data: dict[str, Any]) -> ScoreGroup:
    items = tuple(item if isinstance(item, str) else _group(item) for item in data["items"])
    return ScoreGroup(items=items, **{key: _value(key, data[key]) for key in data if key != "items"})


def _value(key: str, value: Any) -> Any:
    if key in _WORDS and value not in _WORDS[key]:
        raise ValueError(f"'{key}' is one of {', '.join(_WORDS[key])}")
    if key in _NUMBERS:
        return Fraction(str(value))
    if key in ("args", "requires", "grader"):
        return tuple(map(str, value))
    return str(value) if key in ("name", "sha256", "answer") else value


def roster_of_set(folder: Path, spec: Spec) -> Roster | None:
    """The first release kept an import's groups only in its set's manifest."""
    tests = [test for test in (read_manifest(folder) or {}).get("tests", ()) if "groups" in test]
    groups = tuple(
        ScoreGroup(s.name, tuple(t["name"] for t in tests if s.name in t["groups"]), each=Fraction(s.points))
        for s in spec.subtasks
    )
    listed = tuple(Listed(test["name"], test["sha256"]) for test in tests)
    return Roster(listed, ScoreGroup("/", groups, "sum")) if tests else None
