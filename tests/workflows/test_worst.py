import shutil

import pytest

NUMBER = """input: [x]
values: {x: 2..1e12}
subtasks: {small: {points: 30, values: {x: ..1e7}}, full: {points: 70}}
"""
ARRAY = "limits: {time: 0.01s}\ninput: [n, 'a[n]']\nvalues: {n: 1..10000, a: 0..1e12}\n"
SELECT = """*a, = map(int, open(0).read().split()[1:])
while len(a) > 1:
    pivot = a[len(a) // 3]
    a = [x for x in a if x > pivot] or [pivot]
print(a[0])
"""
native = pytest.mark.skipif(not shutil.which("gcc"), reason="needs a C compiler")


def worst(result):
    assert result.code == 0, result.err
    return [test for test in result.json["tests"] if test["family"].startswith("worst/")]


def test_subtasks_get_their_own_and_a_plan_leaves_some_out(tk, write):
    write("validators/p.yaml", NUMBER)
    write("gen/p.yaml", "without: [carmichael, two-primes]\n")
    tests = worst(tk("gen", "p", "--no-answers", "--json"))
    assert sorted((test["family"], "small" in test["subtasks"]) for test in tests) == [
        (f"worst/{name}", small) for name in ("highly-composite", "pseudoprimes") for small in (False, True)
    ]
    write("gen/p.yaml", "without: [all]\n")
    assert worst(tk("gen", "p", "--no-answers", "--json")) == []
    write("gen/p.yaml", "without: [carmichal]\n")
    refused = tk("gen", "p", "--no-answers")
    assert refused.code == 2 and "gen/p.yaml:1" in refused.err and "carmichael" in refused.err


def test_the_audit_reads_the_tests_for_worst_cases(tk, write):
    def lacking(*where):
        findings = tk("audit", "p", "--effort", 0, "--json", *where).json["findings"]
        return " ".join(each["message"] for each in findings if each["code"] == "worst-case")

    write("validators/p.yaml", NUMBER)
    write("own/1.in", "25326001\n")
    assert "carmichael" in lacking("--tests", "own") and "pseudoprimes" not in lacking("--tests", "own")
    tk("gen", "p", "--no-answers")
    assert lacking() == ""
    write("gen/p.yaml", "without: [all]\n")
    assert lacking("--tests", "own") == ""


def test_a_case_that_defeats_the_reference_is_left_out_with_a_note(tk, write, monkeypatch):
    monkeypatch.setattr("setterkit.jury.reference.jury_limits", lambda limits: limits)
    write("validators/p.yaml", "limits: {time: 0.3s}\ninput: [x]\nvalues: {x: 2..1e12}\n")
    write("reference/p/solution.py", "x = int(input())\nwhile x == 3215031751: pass\nprint(x)\n")
    made = tk("gen", "p", "--effort", 0, "--count", 16, "--json")
    assert len(worst(made)) == 3 and "`without: [pseudoprimes]`" in made.json["notes"][0]


@pytest.mark.parametrize(
    ("work", "kept"),
    [
        ("import hashlib; hashlib.pbkdf2_hmac('md5', b'', b'', 200_000)", 4),
        ("for _ in range(10**7): pass", 3),
    ],
)
def test_steps_decide_whether_a_slow_run_is_a_defeat(tk, write, work, kept):
    write("validators/p.yaml", "limits: {time: 0.01s}\ninput: [x]\nvalues: {x: 2..1e12}\n")
    write("reference/p/solution.py", f"if input() == '3215031751':\n    {work}\nprint(1)")
    assert len(worst(tk("gen", "p", "--effort", 0, "--count", 16, "--json"))) == kept


def aimed(tmp_path, write, description, name, source):
    from setterkit.jury.jury import open_jury
    from setterkit.workflows.gen.aimed import aimed_cases

    write("validators/p.yaml", description)
    write("reference/p/solution.py", "print(len(set(open(0).read().split()[1:])))\n")
    jury = open_jury(tmp_path, "p")
    return aimed_cases(jury, [(jury.spec.input, "")], 1, jury.solution_at(write(name, source)).program)


def test_a_fixed_hash_is_read_from_the_source(tk, write):
    write("validators/p.yaml", "input: [n, 's[n]']\nvalues: {n: 1..9, s: {chars: a-z, length: 1..20}}\n")
    write("reference/p/solution.py", "input()\nprint(len(set(input().split())))\n")
    hashed = "sum(ord(c) * 211**i for i, c in enumerate(s)) % (10**12 + 39)"
    write("reference/p/wrong/hash.py", f"input()\nprint(len({{{hashed} for s in input().split()}}))\n")
    [test] = worst(tk("gen", "p", "--count", 4, "--json"))
    assert test["why"].endswith("base 211 modulo 1000000000039")
    assert tk("run", "p", "reference/p/wrong/hash.py", "--json").json["solutions"][0]["verdict"] == "WA"


def rounds(case):
    """Of the selection that both programs below make, as far as 50."""
    a, count = list(map(int, case.data.split()[1:])), 0
    while len(a) > 1 and count < 50:
        pivot = a[len(a) // 3]
        a, count = [x for x in a if x > pivot], count + 1
    return count


def test_a_pivot_rule_in_python_is_defeated(tmp_path, write):
    [case] = aimed(tmp_path, write, ARRAY.replace("0.01s", "0.02s"), "select.py", SELECT)
    assert case.family == "worst/fixed-pivot" and rounds(case) == 50


@native
def test_a_pivot_rule_in_c_is_defeated(tmp_path, write):
    source = """#include <stdio.h>
long long a[10000];
int main(void) {
  int n, kept;
  scanf("%d", &n);
  for (int i = 0; i < n; i++) scanf("%lld", a + i);
  for (; n > 1; n = kept) {
    long long pivot = a[n / 3];
    for (int i = kept = 0; i < n; i++) if (a[i] > pivot) a[kept++] = a[i];
  }
}"""
    assert [rounds(case) for case in aimed(tmp_path, write, ARRAY, "select.c", source)] == [50]


def test_a_program_that_is_slow_on_any_order_gets_no_test(tmp_path, write):
    source = "*a, = map(int, open(0).read().split())\nprint(sum(x < y for x in sorted(a) for y in a))\n"
    assert aimed(tmp_path, write, ARRAY, "pairs.py", source) == []


def test_a_table_of_a_fixed_size_gets_its_own_keys(tmp_path, write):
    source = """table = [[] for _ in range(30011)]
for x in map(int, open(0).read().split()):
    for y in (chain := table[x % 30011]):
        pass
    chain.append(x)
"""
    [case] = aimed(tmp_path, write, ARRAY, "table.py", source)
    assert len({int(key) % 30011 for key in case.data.split()[1:]}) == 1
