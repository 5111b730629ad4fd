import ast

import pytest

from setterkit.execute.probe.python.mutants import folded, mutants_of

PROGRAM = '''"""Its words are not code: 1 + 2."""
import sys
sys.setrecursionlimit(10**6)
def main(k: int = 3) -> list[int]:
    h, w = map(int, input().split())
    best = 10**18
    for i in range(h):
        if"é" != "e" and (i + 1) % 2 <= w: best = min(best, abs(i - w) // 2); continue
        best += -i if i else(
            1 + 2)
    print(f"{best + 1}", "Yes"[i:], (0, 1, -1))
if __name__ == "__main__":
    main()
'''


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("x = a < b", "x = a <= b"),
        ("x = (a) >= (b)", "x = (a) > (b)"),
        ("x = 0 <= a < b", "x = 0 <= a <= b"),
        ("x = (a + b) % m", "x = (a + b)"),
        ("x = a // (b + c)", "x = int(a / (b + c))"),
        ("x = 10**18", "x = (10**9)"),
        ("x = -float('inf')", "x = -(10**9)"),
        ("x = max(a, b)", "x = min(a, b)"),
        ("x = max(a, b)", "x = (b)"),
        ("x = range(n)", "x = range(1, n)"),
        ("x = range(a, b if c else d)", "x = range(a, (b if c else d) + 1)"),
        ("x = bisect.bisect_left(a, b)", "x = bisect.bisect_right(a, b)"),
        ("x += y", "x = y"),
        ("x %= m", "pass"),
        ("h, w = w, 'é' * h", "h, w = w, 'é' * w"),
    ],
)
def test_makes_the_slip(line, expected):
    assert expected in [mutant.after for mutant in mutants_of(line + "\n")]


def test_each_mutant_is_a_different_program_with_one_line_changed():
    mutants = mutants_of(PROGRAM)
    sources = [mutant.apply(PROGRAM) for mutant in mutants]
    assert len(set(sources)) == len(mutants) > 40
    for mutant, source in zip(mutants, sources, strict=True):
        ast.parse(source)
        pairs = enumerate(zip(PROGRAM.split("\n"), source.split("\n"), strict=True), 1)
        assert [(n, a.strip(), b.strip()) for n, (a, b) in pairs if a != b] == [
            (mutant.line, mutant.before, mutant.after)
        ]


def test_leaves_alone_what_is_not_the_algorithm():
    mutants = mutants_of(PROGRAM)
    assert not {mutant.line for mutant in mutants} & {1, 2, 12}
    assert all("10**6" in m.after or m.after == "pass" for m in mutants if m.line == 3)
    assert all("{best + 1}" in m.after or m.after == "pass" for m in mutants if m.line == 11)


@pytest.mark.parametrize(
    ("text", "value"), [("10**9 + 7", 10**9 + 7), ("int(2e5)", 200_000), ("9**9**9", None), ("0.5", None)]
)
def test_folds_constants_of_a_modest_size(text, value):
    assert folded(ast.parse(text, mode="eval").body) == value
