"""The checker in C++ against `tk check`, on outputs that are an answer with a few slips."""

import os
import random
import shutil
import subprocess
from collections import Counter
from fractions import Fraction

import pytest

from setterkit.check.modes.table import MODES, compare
from setterkit.check.rules import ALLOW, Rules
from setterkit.exchange.formats.polygon.checker import checker_source, rules_text

pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")

TINY, THIRD = Fraction(1, 10**6), Fraction(1, 3)
SCIENTIFIC = frozenset({"scientific"})
RULES = [
    *(Rules(mode, case) for mode in ("exact", "lines", "tokens") for case in (False, True)),
    *(Rules("exact", allow=frozenset({option})) for option in ALLOW[:-1]),
    Rules("exact", allow=frozenset(ALLOW)),
    Rules("unordered"),
    Rules("unordered", True, unit="tokens"),
    Rules("floats", absolute=TINY, relative=TINY),
    Rules("floats", True, SCIENTIFIC, absolute=TINY),
    Rules("floats", allow=SCIENTIFIC, relative=THIRD),
    Rules("floats", absolute=Fraction(0)),
    Rules("kattis"),
    Rules("kattis", args=("case_sensitive", "space_change_sensitive")),
    Rules("kattis", args=("float_tolerance", "1e-6")),
    Rules("kattis", args=("float_relative_tolerance", "0.25", "space_change_sensitive")),
]
# Each row holds tokens that some rules take for each other, with the edges of the tolerances.
KIN = [
    "yes YES Yes yes\0no no",
    "Їжак їжак ЇЖАК ΟΔΟΣ οδος οδοσ ıſ is",
    "0 -0 0.0 .0 0. +0 0.000001 -0.000001 0.0000010000000000000000001 1e-6 1e-9999 0x. 0x - . 0e",
    "3 3.0 03 4 2 4.0000000000000000000001 1.9999999999999999999999 3.000003 3.0000030000000000000001",
    "3.0 3.000001 2.999999 3.00000100000000000001 30e-1 0.3E+1 3e 3e+ 3e0e 3,0 0x3 0x1.8p1 0x3p 3e00000",
    "-1000000 -1000001 -1000001.0000001 -999999.0 1000000 -1e6 -1e999 inf -nan",
    f"{10**400} {10**400 + 10**394} {10**400 + 10**394 + 1} 1e400",
]
GAPS = [" ", "\n", "  ", "\t", "\r\n", " \n", "\n\n", "\r", "\r\r\n", " \r\n", "\n ", "\n \n", "\v", "\n\r\n"]
CODES = {"AC": 0, "WA": 1, "PE": 2, "FAIL": 3}


def has_exact_integers(rules):
    return rules.mode == "floats" and not rules.ignore_case


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    """One build holds all the rules, and the environment picks among them."""
    folder, letters = tmp_path_factory.mktemp("checker"), [" ".join(KIN).encode()]
    every = ",".join(rules_text(rules, has_exact_integers(rules), letters) for rules in RULES)
    head = checker_source(RULES[0], False, ()).partition(b"\nconst Rules RULES =")[0]
    tail = f'const Rules EVERY[] = {{{every}}};\nconst Rules RULES = EVERY[atoi(getenv("RULES"))];\n'
    (folder / "check.cpp").write_bytes(head + tail.encode())
    command = ["g++", "-std=c++17", "-Wall", "-Werror", "-D_GLIBCXX_ASSERTIONS", "check.cpp", "-o", "check"]
    subprocess.run(command, cwd=folder, check=True)

    def run(rules, output, answer, *words):
        (folder / "output").write_bytes(output)
        (folder / "answer").write_bytes(answer)
        return subprocess.run(
            [folder / "check", *(words or ("input", "output", "answer"))],
            cwd=folder,
            input=output,
            env={**os.environ, "RULES": str(RULES.index(rules))},
            capture_output=True,
        )

    run.folder = folder
    return run


def pair(chance, rules):
    rows = KIN[2:] if "tolerance" in str(rules.args) or rules.mode == "floats" else KIN[:3]
    rows = [
        chance.choice(rows if chance.random() < 0.9 else KIN).split(" ") for _ in range(chance.randrange(4))
    ]

    def gap(usual):
        return chance.choice(GAPS if chance.random() < 0.3 else usual)

    answer = [gap([""])]
    for at, row in enumerate(rows, 1):
        answer += [
            chance.choice(row[: chance.choice([2, 99])]),
            gap(["\n", ""] if at == len(rows) else " \n"),
        ]
    output = list(answer)
    for _ in range(chance.randrange(1, 3)):
        at, slip = chance.randrange(len(output)), chance.randrange(12)
        if slip < 5 and rows:
            at = chance.randrange(len(rows))
            output[2 * at + 1] = chance.choice(rows[at])
        elif slip < 9:
            output[at - at % 2] = chance.choice([*GAPS, "", "\n"])
        elif slip == 9:
            output[1::2] = chance.sample(output[1::2], len(rows))
        elif slip == 10:
            output[at] += chance.choice(["\u00a0", "\u200b", " 7", "\x1a"])
        else:
            side = chance.choice([output, output, answer])
            side[0] = chance.choice(["\ufeff", "\ufeff", "\udcff\udcfe"]) + side[0]
    return tuple("".join(side).encode(errors="surrogateescape") for side in (output, answer))


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: f"{RULES.index(rules)}-{rules.mode}")
def test_it_gives_the_verdicts_of_tk_check(checker, rules):
    chance, seen = random.Random(RULES.index(rules)), Counter()
    for _ in range(int(os.environ.get("TK_PAIRS", 80))):
        output, answer = pair(chance, rules)
        tokens = answer.removeprefix(b"\xef\xbb\xbf").split()
        integers = {at for at, token in enumerate(tokens) if token.removeprefix(b"-").isdigit()}
        verdict = compare(rules, output, answer, integers if has_exact_integers(rules) else None).verdict
        assert checker(rules, output, answer).returncode == CODES[verdict], (output, answer)
        seen[verdict] += 1
    assert seen["AC"] and seen["WA"] and (seen["PE"] or rules.mode != "exact")


def test_every_mode_is_tried():
    assert {rules.mode for rules in RULES} == set(MODES)


def test_it_reports_as_testlib_and_as_domjudge_expect(checker):
    words = "--testset", "tests", "input", "output", "answer", "report", "-appes"
    done = checker(RULES[0], b"<2>\n", b"1\n", *words)
    assert (done.returncode, done.stderr) == (1, b"wrong answer token 1: expected '1', found '?2?'\n")
    assert '<result outcome = "wrong-answer">token 1' in (checker.folder / "report").read_text()
    assert checker(RULES[0], b"1\n", b"1\n", "input", "answer", ".").returncode == 42
    assert checker(RULES[0], b"1", b"1\n", "input", "answer", ".").returncode == 43
    assert (checker.folder / "judgemessage.txt").read_text() == "after token 1: missing-final-newline"
    assert checker(RULES[0], b"", b"", "input", "output", "absent").returncode == 3
