"""Seeded properties: a naive comparison agrees, block edges change nothing, and each fast path has its twin.

TK_FUZZ=N runs N times as many cases, on other seeds.
"""

import os
import random
import re
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from fractions import Fraction

import pytest

from setterkit.check import pieces, source
from setterkit.check.modes import floats, layout, tokens, unordered
from setterkit.check.modes.fast import tokens as fast_tokens
from setterkit.check.modes.table import compare
from setterkit.check.rules import ALLOW, Rules

FUZZ = int(os.environ.get("TK_FUZZ", "1"))
WORDS = ["1", "2", "12", "-7", "a", "A", "я", "Я", "€", "\x01", "\x1c", "x" * 30, "0.5", "0.50"]
GAPS = [
    " ",
    " ",
    " ",
    "\n",
    "\n",
    "  ",
    "\t",
    "\r\n",
    " \n",
    "\n\n",
    "\n ",
    "\r",
    "\r\r\n",
    " \r\n",
    "\f",
    " " * 30,
]
JUNK = [
    b"\xff",
    b"\xc3",
    b"\xe2\x82",
    b"\x80",
    b"\0",
    b"\x1b[2J",
    b"\xc2\x9b",
    b"\xe2\x80\xae",
    b"\xc2\xa0",
    b"nan",
]
JUNK += [b"\xef\xbb\xbf", b"\xff\xfe", b"\x1a", b"\xd1\x8f", b"1e9", b"\\x80", b"\n" * 40]
MODES = ["exact", "exact", "lines", "tokens", "floats", "unordered"]


def cases(count):
    return (random.Random(f"{FUZZ} {seed}") for seed in range(count * FUZZ))


def some_rules(rng):
    allow = frozenset(option for option in ALLOW if rng.random() < 0.4)
    unit = rng.choice(["lines", "tokens"])
    return Rules(rng.choice(MODES), rng.random() < 0.3, allow, Fraction(1, 1000), None, unit)


def some_pair(rng, spaces=GAPS):
    """An output, and the clean answer that it was made from."""
    words = rng.choices(WORDS, k=rng.randint(1, 8))
    parts = ["", *(part for word in words for part in (word, rng.choice(" \n")))]
    parts[-1] = "\n"
    answer = "".join(parts).encode()
    for _ in range(rng.choice([0, 1, 1, 2, 3])):
        at = rng.choice([len(parts) - 1, rng.randrange(len(parts))])
        parts[at] = (
            rng.choice([*WORDS, "", f"{parts[at]} 1"])
            if at % 2
            else "".join(rng.choices(spaces, k=rng.randint(0, 2)))
        )
    return b"\xef\xbb\xbf" * (rng.random() < 0.1) + "".join(parts).encode(), answer


def damaged(rng, data):
    for _ in range(rng.randint(0, 3)):
        at = rng.randint(0, len(data))
        data = data[:at] + rng.choice(JUNK) + data[at + rng.randint(0, 1) :]
    return data


def naive_verdict(rules, output, answer):
    bom = output.startswith(b"\xef\xbb\xbf")
    output = output[3 * bom :]
    if rules.ignore_case:
        output, answer = (data.decode().lower().encode() for data in (output, answer))

    def lines(data):
        return [line.split() for line in data.rstrip().split(b"\n")]

    if rules.mode == "unordered":
        items = bytes.split if rules.unit == "tokens" else lambda data: filter(None, lines(data))
        if sorted(items(output)) != sorted(items(answer)):
            return "WA"
    elif output.split() != answer.split():
        return "WA"
    if "trailing-blank-lines" in rules.allow:
        output = re.sub(rb"\n\s*\Z", b"\n", output)
    if "crlf" in rules.allow:
        output = output.replace(b"\r\n", b"\n")
    if "trailing-spaces" in rules.allow:
        output = re.sub(rb"[ \t\f]+(?=\n)|(?<=\S)[ \t\f]+\Z", b"", output)
    if "missing-final-newline" in rules.allow and b"\n" not in output[len(output.rstrip()) :]:
        output += b"\n"
    same = {"exact": output == answer, "lines": lines(output) == lines(answer)}.get(rules.mode, True)
    return "AC" if same and (not bom or "bom" in rules.allow) else "PE"


def test_a_naive_comparison_gives_the_same_verdict():
    seen = set()
    for rng in cases(3000):
        rules = some_rules(rng)
        output, answer = some_pair(rng, [gap for gap in GAPS if gap not in ("\r", "\r\r\n")])
        if rules.mode != "floats":
            result = compare(rules, output, answer)
            assert result.verdict == naive_verdict(rules, output, answer), (rules, output, answer)
            seen.add(result.code)
    assert {"accepted", "bom", "crlf", "spacing", "too-long", "trailing-blank-lines", "extra-item"} <= seen


def test_the_advice_of_a_pe_is_enough_and_needed():
    for rng in cases(1500):
        rules, (output, answer) = replace(some_rules(rng), mode="exact"), some_pair(rng)
        result = compare(rules, output, answer)
        if result.verdict == "PE":
            mode = re.search(r"'mode: (\w+)'", result.message)
            allow = rules.allow | ({"bom"} if mode else set(result.allow))
            assert compare(replace(rules, mode=mode[1] if mode else "exact", allow=allow), output, answer).ok
            assert not any(
                compare(replace(rules, allow=allow - {o}), output, answer).ok for o in result.allow
            )


def test_no_form_of_the_answer_costs_a_point():
    for rng in cases(1500):
        rules, (output, answer) = some_rules(rng), some_pair(rng)
        saved = b"".join(line + rng.choice([b"\n", b" \n", b"\t \n"]) for line in answer.splitlines())
        saved = rng.choice([saved, saved.rstrip(b"\n"), saved + b"\n", saved + b" \n\n "])
        saved = saved.replace(b"\n", rng.choice([b"\n", b"\r\n", b"\r"]))
        saved = saved.decode().encode(rng.choice(["utf-8", "utf-8-sig"]))
        clean, dirty = compare(rules, output, answer), compare(rules, output, saved)
        assert dirty.ok or not clean.ok, (rules, output, saved)
        assert (dirty.verdict == "WA") == (clean.verdict == "WA"), (rules, output, saved)


def small_blocks(patch, rng):
    patch.setattr(source, "BLOCK", rng.choice([1, 2, 3, 5, 8, 13]))
    patch.setattr(pieces, "LONG", 20)
    patch.setattr(layout, "SHORTCUT", rng.choice([0, 1000]))
    patch.setattr(tokens, "FAST_TOKENS", 0)
    patch.setattr(floats, "FAST_FLOATS", 0)


def test_block_edges_and_fast_paths_change_nothing_and_all_that_is_shown_is_safe(monkeypatch):
    for rng in cases(1200):
        rules, (output, answer) = some_rules(rng), some_pair(rng)
        output, answer = damaged(rng, output), damaged(rng, answer) if rng.random() < 0.2 else answer
        output, answer = (answer, output) if rng.random() < 0.3 else (output, answer)
        whole = compare(rules, output, answer, fast=False)
        assert all(text.isprintable() for text in whole.as_json().values() if isinstance(text, str))
        with monkeypatch.context() as patch:
            small_blocks(patch, rng)
            assert compare(rules, output, answer, fast=False) == whole, (rules, output, answer)
            assert compare(rules, output, answer) == whole, (rules, output, answer)


def test_the_shortcut_for_usual_flaws_changes_nothing(monkeypatch):
    for rng in cases(1000):
        rules = replace(some_rules(rng), mode=rng.choice(["exact", "lines"]))
        ends = [b"\n", b"\r\n", b" \n", b" \r\n", b"\r \n", b"\r\r\n", b"  \n", b"\n \n", b"\r", b" " * 9]
        output, answer = (b"1%b2%b3\n" % tuple(rng.choices(ends, [4] * 4 + [1] * 6, k=2)) for _ in range(2))
        whole = compare(rules, output, answer)
        with monkeypatch.context() as patch:
            patch.setattr(layout, "SHORTCUT", 0)
            patch.setattr(source, "BLOCK", rng.choice([4, 6, 100]))
            assert compare(rules, output, answer) == whole, (rules, output, answer)


def test_the_fast_squeeze_is_the_plain_one():
    for rng in cases(2000):
        block = bytes(rng.choices([*b"  \n\r\t\v\fab\xff", rng.randrange(256)], k=rng.randint(1, 12)))
        for inside in False, True:
            assert fast_tokens.squeeze(block, inside, tokens.squeeze) == tokens.squeeze(block, inside)


def written(value, places):
    digits = str(abs(round(value * 10**places))).zfill(places + 1)
    return "-" * (value < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def some_numbers(rng, rules, careful):
    """A number, and one well within its tolerance, on the very edge, or just outside."""
    size = 10 ** rng.choice([0, 1, 3, 7, 8, 9, 15, 16, 17, 18, 19, 20, 24, 25, 30])
    places = rng.choice([0, 1, 6, 8, 9, 16, 17, 25, 30])
    value = Fraction(rng.randint(-size * 10**places, size * 10**places), 10**places) / rng.choice(
        [1, 1, 10**places]
    )
    expected = written(value, places)
    value = Fraction(expected)
    tolerance = max(rules.absolute or 0, abs(value) * (rules.relative or 0))
    hair = Fraction(1, 10 ** rng.choice([1, 10, 14, 16, 18, 25]))
    share = rng.choice([0, Fraction(1, 2), 1, 1 - hair, *([] if careful else [1 + hair] * 4)])
    found = written(value + tolerance * share * rng.choice([-1, 1]), 80).rstrip("0")
    if not careful and rng.random() < 0.3:
        at = rng.randint(0, len(found))
        found = found[:at] + rng.choice([".", "-", "e", ":", "/", "+", "0"]) + found[at:]
    return rng.choice([(found, expected)] * 6 + [(expected, expected), ("Case", "Case"), ("-", "-")])


def exactly_within(rules, found, expected):
    if found == expected or not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)", found):
        return found == expected
    error = abs(Fraction(found) - Fraction(expected))
    return error <= max(rules.absolute or 0, abs(Fraction(expected)) * (rules.relative or 0))


def test_floats_fast_and_plain_agree_with_fractions(monkeypatch):
    monkeypatch.setattr(floats, "FAST_FLOATS", 0)
    verdicts = []
    for rng in cases(700):
        absolute, relative = (Fraction(1, 10 ** rng.choice([1, 6, 9, 15, 18, 24])) for _ in range(2))
        absolute, relative = rng.choice([(absolute, None), (None, relative), (absolute, relative)])
        rules = Rules("floats", absolute=absolute, relative=relative)
        pairs = [some_numbers(rng, rules, careful=index > 0) for index in range(8)]
        rng.shuffle(pairs)
        output, answer = (rng.choice([" ", "\r\n"]).join(side).encode() for side in zip(*pairs, strict=True))
        integers = rng.choice([None, None, {rng.randrange(8)}])
        plain = compare(rules, output, answer, integers, fast=False)
        if integers is None:
            assert plain.ok == all(exactly_within(rules, *pair) for pair in pairs), (rules, pairs)
        with monkeypatch.context() as patch:
            patch.setattr(source, "BLOCK", rng.choice([100, 150, 333, 4096]))
            assert compare(rules, output, answer, integers) == plain, (rules, pairs)
        verdicts.append(plain.verdict)
    assert min(verdicts.count("AC"), verdicts.count("WA")) > len(verdicts) // 5


def test_a_large_unordered_answer_is_judged_in_parts(monkeypatch):
    for rng in cases(300):
        rules, (output, answer) = replace(some_rules(rng), mode="unordered"), some_pair(rng)
        output = b"\n".join(rng.sample(output.split(b"\n"), output.count(b"\n") + 1)).replace(
            b"\xef\xbb\xbf", b""
        )
        whole = compare(rules, output, answer)
        with monkeypatch.context() as patch:
            patch.setattr(unordered, "PART", 4)
            assert compare(rules, output, answer).verdict == whole.verdict


@pytest.mark.parametrize("mode", ["exact", "floats", "unordered"])
@pytest.mark.parametrize(("filling", "verdict"), [(b"7", "WA"), (b" ", "AC"), (b"\n", "AC"), (b"\xff", "WA")])
def test_a_huge_output_takes_little_memory(tmp_path, mode, filling, verdict):
    (tmp_path / "out").write_bytes(b"1" + filling * (12 << 20) + b"\n")
    rules = Rules(mode, allow=frozenset(ALLOW), absolute=Fraction(1, 10))
    compare(rules, b"1 ", b"1\n")  # loads the modules
    tracemalloc.start()
    try:
        assert compare(rules, tmp_path / "out", b"1\n").verdict == verdict
        assert tracemalloc.get_traced_memory()[1] < 5 << 20
    finally:
        tracemalloc.stop()


def test_the_plain_comparison_needs_only_the_standard_library():
    script = "import sys, setterkit.check.modes.table; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"numpy", "yaml"} & set(done.stdout.split())
