"""`checkers/NAME.yaml` -> `Rules`. Its schema has already checked the keys and their types."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from setterkit.base.errors import UsageError, did_you_mean
from setterkit.base.visible import visible
from setterkit.check.modes.kattis import flags_of
from setterkit.check.modes.table import MODES
from setterkit.check.rules import ALLOW, CheckingProgram, Rules

if TYPE_CHECKING:
    from setterkit.loader.document import Document

USUAL_TOLERANCE = Fraction(1, 10**6)

_PROGRAM_KEYS = ("protocol", "args", "full_score", "verbatim")
_KEY_MODES = {"tolerance": "floats", "unordered": "unordered", "program": "custom"}


def make_rules(config: Document, programs: Sequence[str]) -> Rules:
    """`programs`: the source files in checkers/ that bear the problem's name."""
    data = config.data
    interactor = data.get("interactor")
    talker = interactor.get("program") if isinstance(interactor, dict) else interactor
    programs = [data["program"]] if "program" in data else [file for file in programs if file != talker]
    implied = [mode for key, mode in _KEY_MODES.items() if key in data]
    mode = data.get("mode") or next(iter(implied), "custom" if programs else "exact")
    for key, needed in _KEY_MODES.items():
        if key in data and mode != needed:
            raise config.error((key,), f"'{key}' is for 'mode: {needed}', but the mode is {mode}")
    for key in _PROGRAM_KEYS:
        taken = mode == "custom" or (key, mode) == ("args", "kattis") or isinstance(interactor, str)
        if key in data and not taken:
            raise config.error((key,), f"'{key}' is for a checker's program, but the mode is {mode}")
    rules = Rules(mode, data.get("case") == "ignore", frozenset(data.get("allow", ())))
    if mode == "floats":
        absolute, relative = _tolerances(config)
        rules = replace(rules, absolute=absolute, relative=relative)
    elif mode == "unordered":
        rules = replace(rules, unit=data.get("unordered", "lines"))
    elif mode == "kattis":
        rules = replace(rules, args=_kattis_flags(config))
    elif mode == "custom":
        if rules.ignore_case:
            raise config.error(
                ("case",), "'case' has no effect on a custom checker", "let the checker decide"
            )
        rules = replace(rules, program=_program(config, (), _only(config, programs), "program"))
    if isinstance(interactor, dict):
        rules = replace(rules, interactor=_program(config, ("interactor",), interactor["program"], "program"))
    elif interactor:
        rules = replace(rules, interactor=_program(config, (), interactor, "interactor"))
    return _with_turns(config, rules)


def _with_turns(config: Document, rules: Rules) -> Rules:
    passes, per_subtask = config.data.get("passes", "1"), config.data.get("per_subtask") == "true"
    if not (re.fullmatch("[1-9][0-9]?|100", passes)):
        raise config.error(("passes",), f"'passes' cannot be '{visible(passes, 40)}'", "write 1..100")
    judge = rules.interactor or rules.program
    for key in ("passes",) * (passes != "1") + ("per_subtask",) * per_subtask:
        if judge is None:
            raise config.error((key,), f"'{key}' needs a checker or an interactor of the problem's own")
        if judge.protocol == "cms":
            raise config.error((key,), f"'protocol: cms' has no way to take '{key}'", "use python or kattis")
        if key == "passes" and judge.protocol == "testlib" and not rules.interactor:
            hint = "make it an interactor, or use 'protocol: kattis' and write nextpass.in"
            raise config.error((key,), "a testlib checker cannot make the next pass's input", hint)
    return replace(rules, passes=int(passes), per_subtask=per_subtask)


def _kattis_flags(config: Document) -> tuple[str, ...]:
    for key in {"case", "allow"}.intersection(config.data):
        raise config.error((key,), f"'{key}' has no effect in the mode kattis", "give its flags as 'args'")
    try:
        flags_of(args := tuple(config.data.get("args", ())))
    except ValueError as error:
        raise config.error(("args",), str(error)) from None
    return args


def _only(config: Document, programs: Sequence[str]) -> str:
    if len(programs) > 1:
        message = f"there are several checkers: {', '.join(programs)}"
        raise config.error(("mode",), message, "choose one with 'program:'")
    if not programs:
        message = f"'mode: custom' needs a checker, and there is no {config.source.removesuffix('.yaml')}.py"
        raise config.error(("mode",), message, "write it, or name another file with 'program:'")
    return programs[0]


def _program(config: Document, path: tuple[str, ...], file: str, key: str) -> CheckingProgram:
    data = config.at(path)
    if re.search(r"^/|^$|[\\:\0]", file) or ".." in PurePosixPath(file).parts:
        raise config.error(
            (*path, key), f"'{visible(file, 80)}' is not a file in checkers/", "give its name there"
        )
    protocol = data.get("protocol", "python" if file.endswith(".py") else "testlib")
    if protocol == "python" and not file.endswith(".py"):
        raise config.error(
            (*path, "protocol"), f"'protocol: python' needs a .py file, not {visible(file, 80)}"
        )
    if protocol == "python" and "args" in data:
        hint = "for a script, say how it is called: 'protocol: testlib' or 'kattis'"
        raise config.error((*path, "args"), "a function in Python takes no 'args'", hint)
    if (fifo_io := data.get("user_io") == "fifo_io") and protocol != "cms":
        raise config.error((*path, "user_io"), "'user_io' is for 'protocol: cms'")
    if any("\0" in arg for arg in data.get("args", ())):
        raise config.error((*path, "args"), "an argument cannot hold a NUL character")
    full_score = _number(config, (*path, "full_score")) if "full_score" in data else None
    if full_score == 0:
        raise config.error((*path, "full_score"), "'full_score' must be above 0")
    if (verbatim := data.get("verbatim") == "true") and protocol == "python":
        raise config.error((*path, "verbatim"), "'verbatim' is for a program, not a function in Python")
    return CheckingProgram(file, protocol, tuple(data.get("args", ())), full_score, verbatim, fifo_io)


def _number(config: Document, path: tuple[str, ...]) -> Fraction:
    try:
        return number_of(config.at(path))
    except ValueError as error:
        raise config.error(path, f"'{path[-1]}': {error}") from None


def number_of(text: str) -> Fraction:
    """A constant such as 1e-6 or 10^-9, from 0 up. Raises ValueError."""
    from setterkit.loader.parse import constant

    if re.fullmatch(r"\d*,\d+", text):
        raise ValueError(f"write a decimal point, not a comma: {text.replace(',', '.')}")
    value = Fraction(constant(text))
    if value and not Fraction(1, 10**300) <= value <= 10**300:
        raise ValueError(f"{visible(text, 40)} is " + ("negative" if value < 0 else "outside 1e-300..1e300"))
    return value


def tolerance_of(text: str, may_be_large: bool = False) -> Fraction:
    """Raises ValueError, also for what looks like a dropped minus."""
    value = number_of(text)
    power = re.search(r"(?<=[eE^])\+?(?=\d)", text)
    if value >= 1 and (power or not may_be_large):
        mend = "for a large absolute one, write {absolute: N} in plain digits"
        if power:
            mend = f"did you mean {visible(text[: power.start()], 40)}-{visible(text[power.end() :], 40)}?"
        raise ValueError(f"a tolerance of {visible(text, 40)} accepts almost any number; {mend}")
    return value


def _tolerances(config: Document) -> tuple[Fraction | None, Fraction | None]:
    given = config.data.get("tolerance")
    if given is None:
        raise config.error(("mode",), "'mode: floats' needs 'tolerance'", "for example: tolerance: 1e-6")

    def read(*path: str) -> Fraction:
        try:
            return tolerance_of(config.at(path), may_be_large=path[-1] == "absolute")
        except ValueError as error:
            raise config.error(path, f"'{path[-1]}': {error}") from None

    if isinstance(given, str):
        return read("tolerance"), read("tolerance")
    absolute, relative = (
        read("tolerance", key) if key in given else None for key in ("absolute", "relative")
    )
    return absolute, relative


def override(rules: Rules, mode: str | None, allow: Iterable[str], tolerance: str | None = None) -> Rules:
    """The rules with a caller's choices. `allow` adds to the problem's own."""
    options = [
        part.strip() for item in ([allow] if isinstance(allow, str) else allow) for part in item.split(",")
    ]
    for what, words, known in (
        ("mode", [mode] if mode else [], (*MODES, "custom")),
        ("'allow' option", options, ALLOW),
    ):
        for word in words:
            if word not in known:
                hint = did_you_mean(word, known) or f"use one of: {', '.join(known)}"
                raise UsageError(f"there is no {what} '{visible(word, 40)}'", hint=hint)
    mode = mode or ("floats" if tolerance else rules.mode)
    if mode == "custom" and rules.program is None:
        raise UsageError("this problem has no custom checker", hint="write checkers/NAME.py")
    rules = replace(rules, mode=mode, allow=rules.allow.union(options))
    if tolerance is not None:
        if mode != "floats":
            raise UsageError(f"a tolerance is for the mode floats, not {mode}")
        try:
            return replace(rules, absolute=tolerance_of(tolerance), relative=tolerance_of(tolerance))
        except ValueError as error:
            raise UsageError(f"tolerance: {error}") from None
    if mode == "floats" and rules.absolute is None and rules.relative is None:
        return replace(rules, absolute=USUAL_TOLERANCE, relative=USUAL_TOLERANCE)
    return rules
