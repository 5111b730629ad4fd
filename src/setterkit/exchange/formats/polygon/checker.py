"""The built-in modes as one file of C++: `checker.cpp`, and a problem's rules after it.

It never reads the input, so what `output:` adds to a mode is worked into the answers beforehand.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import count
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.check.declared import Declared
from setterkit.check.modes.kattis import flags_of
from setterkit.check.modes.table import compare
from setterkit.check.pieces import folded
from setterkit.check.rules import Rules
from setterkit.exchange.package import PackedTest
from setterkit.exchange.programs import Kit
from setterkit.execute.records import bytes_of

ONLY_INTERACTOR = b'/* mode */ "any"'
_LAST_CASED = 0x1E943


def checker_source(rules: Rules, exact_integers: bool, answers: Iterable[bytes]) -> bytes:
    own = f"\nconst Rules RULES = {rules_text(rules, exact_integers, answers)};\n"
    return Path(__file__).with_name("checker.cpp").read_bytes() + own.encode()


def rules_text(rules: Rules, exact_integers: bool, answers: Iterable[bytes]) -> str:
    mode = f"unordered-{rules.unit}" if rules.mode == "unordered" else rules.mode
    letters = _letters(answers) if rules.ignore_case else []
    absolute, relative = map(_tolerance, (rules.absolute, rules.relative))
    if mode == "kattis":
        flags = flags_of(rules.args)
        mode += "-spaces" * flags.space_change_sensitive
        rules = replace(rules, ignore_case=not flags.case_sensitive)
        absolute, relative = (f'{{"", "", {float(value)!r}}}' for value in flags[2:])
    fields = {
        "mode": f'"{mode if rules.checks_output else "any"}"',
        "allow": f'"{" ".join(sorted(rules.allow))}"',
        "ignore_case": str(rules.ignore_case).lower(),
        "exact_integers": str(exact_integers).lower(),
        "absolute": absolute,
        "relative": relative,
        "small_letters": "{" + ",\n        ".join(letters) + "}",
    }
    return "{\n" + "".join(f"    /* {name} */ {value},\n" for name, value in fields.items()) + "}"


def _tolerance(value: Fraction | None) -> str:
    if value is None:
        return '{"", "", -1}'
    return f'{{"{value.numerator}", "{value.denominator}", {float(value)!r}}}'


def _letters(answers: Iterable[bytes]) -> list[str]:
    """Each other form of a letter that some answer has."""
    used = {char for one in answers if not one.isascii() for char in set(folded(one).decode(errors="ignore"))}
    every = "".join(chr(code) for code in range(128, _LAST_CASED + 1) if used and not 0xD800 <= code < 0xE000)
    pairs = zip(every, folded(every.encode()).decode(), strict=True)
    return [
        "{" + ", ".join('"\\x' + char.encode().hex(" ").replace(" ", "\\x") + '"' for char in pair) + "}"
        for pair in pairs
        if pair[0] != pair[1] and pair[1] in used
    ]


def has_exact_integers(kit: Kit) -> bool:
    return kit.rules.mode == "floats" and kit.spec.output is not None


def answer_for_checker(kit: Kit, test: PackedTest) -> bytes | Path:
    """In the mode `floats`, only a value that is declared an integer looks like one."""
    declared, rules = Declared(kit.spec, test.input, test.answer), kit.rules
    if has_exact_integers(kit) and rules.checks_output:
        numbers = count()

        def marked(token: re.Match[bytes]) -> bytes:
            number = next(numbers)
            return token[0] + b".0" * bool(re.fullmatch(rb"-?\d+", token[0]) and number not in declared)

        return re.sub(rb"\S+", marked, bytes_of(test.answer))
    two_layouts = rules.mode in ("exact", "lines") and not kit.tidy_answers and declared.clean is not None
    if two_layouts and not compare(rules, declared.clean or b"", test.answer).ok:
        raise UsageError(
            f"the answer to test {test.name} is not laid out as 'output:' says; "
            "tk takes both layouts, and the package's checker would take only the answer's",
            hint="make the reference print that layout, or use 'mode: tokens'",
        )
    return test.answer
