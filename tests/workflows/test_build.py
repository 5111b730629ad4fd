import hashlib
import json
import re
from itertools import product
from pathlib import Path

import pytest

from setterkit.execute.executor import LocalExecutor
from setterkit.jury.jury import open_jury
from setterkit.validate.api import read_values
from setterkit.workflows.gen.build import make_tests

SUM = "input: [N, 'a[N]']\nvalues: {N: 1..50, a: 1..10}\n"
SOLUTION = "input()\nprint(sum(map(int, input().split())))\n"
QUICK = ("--no-answers", "--effort", "0")
GOLDEN = {
    "clouds": "a148fc6eecaec007",
    "minesweeper": "8e9f80f704941f31",
    "world-tour": "6a2a3e738d350d2f",
}


def inputs_of(folder, name, jobs=1, **options):
    problem = open_jury(folder, name)
    return make_tests(problem, LocalExecutor(jobs), effort=0, answers=False, **options).tests


def manifest(folder, name="p"):
    return json.loads((folder / "testsets" / name / "manifest.json").read_text())


@pytest.mark.parametrize("name", GOLDEN)
def test_the_bytes_are_pinned_whatever_the_jobs(tmp_path, name):
    """A change here needs a new `columns.chance.VERSION`."""
    tests = inputs_of(tmp_path, name)
    assert tests == inputs_of(tmp_path, name, jobs=3)
    assert hashlib.sha256(b"\0".join(test.input for test in tests)).hexdigest()[:16] == GOLDEN[name]


def test_clouds_gets_its_samples_corners_and_edges(tmp_path):
    tests = inputs_of(tmp_path, "clouds")
    assert len({test.input for test in tests}) == 50
    assert [test.family for test in tests[:2]] == ["sample", "sample"]
    grids = [test.input.decode().split()[2:] for test in tests]
    assert set(product((1, 100), repeat=2)) <= {(len(grid), len(grid[0])) for grid in grids}
    clouds = {"".join(grid).count("c") for grid in grids if len(grid) * len(grid[0]) == 10_000}
    assert {0, 5000, 10_000} <= clouds
    assert clouds & {1, 9999}
    assert all(test.why for test in tests)


def test_each_subtask_gets_its_edges(tmp_path):
    fields = {test.input.split()[1] for test in inputs_of(tmp_path, "minesweeper")}
    assert {b".", b"*", b"." * 100_000, b"*" * 100_000} <= fields
    only = inputs_of(tmp_path, "minesweeper", subtask="all-mines", count=12)
    assert [set(test.input.split()[1]) for test in only] == [{ord("*")}] * 12
    assert only[0].input == b"4\n****\n"


def test_world_tour_has_ties_and_a_player_who_needs_everything(tk, tmp_path):
    assert tk("gen", "world-tour", "--count", "8", "--effort", "0").code == 0
    fmt, folder = open_jury(tmp_path, "world-tour").spec.input, tmp_path / "testsets/world-tour"
    named = {test["family"]: folder / test["name"] for test in manifest(tmp_path, "world-tour")["tests"]}
    tied = read_values(fmt, named["bonus-decides-full"].with_suffix(".in"))
    assert len({sum(a for a, c in zip(tied.A, row, strict=True) if c == "o") for row in tied.S}) == 1
    assert len(set(tied.S)) > 1
    assert named["needs-everything-full"].with_suffix(".out").read_text().split()[0] == "100"


def test_another_seed_gives_other_tests(tmp_path, write):
    write("validators/p.yaml", SUM)
    first, second = ({test.input for test in inputs_of(tmp_path, "p", seed=seed)} for seed in (1, 2))
    assert len(first & second) < 10


def test_gen_writes_answers_and_a_manifest(tk, tmp_path, write):
    write("validators/p.yaml", SUM)
    write("reference/p/solution.py", SOLUTION)
    done = tk("gen", "p", "--count", "7", "--seed", "5", "--effort", "0", "--json")
    assert (done.code, done.json["count"], done.json["seed"], done.json["generator"]) == (0, 7, 5, 2)
    assert done.json["tests"] == manifest(tmp_path)["tests"]
    for test in done.json["tests"]:
        data = (tmp_path / f"testsets/p/{test['name']}.in").read_bytes()
        assert hashlib.sha256(data).hexdigest() == test["sha256"]
        assert int((tmp_path / f"testsets/p/{test['name']}.out").read_text()) == sum(
            map(int, data.split()[1:])
        )


def test_where_fewer_exist_it_writes_them_all_and_says_so(tk, tmp_path, write):
    write("validators/p.yaml", "input: [a b]\nvalues: {a b: 1..3}\nrequire: a != b")
    done = tk("gen", "p", *QUICK)
    assert (done.code, len(manifest(tmp_path)["tests"])) == (0, 6)
    assert "only 6 different inputs" in done.err


def test_nearly_all_that_exist(tmp_path, write):
    write("validators/p.yaml", "input: [a]\nvalues: {a: 1..101}")
    assert len({test.input for test in inputs_of(tmp_path, "p", count=100)}) == 100


@pytest.mark.parametrize(
    ("files", "args", "code", "words"),
    [
        ({}, ("--count", "0"), 2, "--count must be in 1.."),
        ({}, ("--subtask", "x"), 2, "no subtask 'x'"),
        ({"validators/p.yaml": SUM + "require: sum(a) > 500"}, (), 2, "p.yaml:3: no input can meet"),
        ({"validators/p.yaml": SUM + "subtasks:\n  s: {require: sum(a) < N}"}, (), 2, "in the subtask 's'"),
        (
            {"validators/p.yaml": "input: [a]\nvalues: {a: 1..9}\nrequire: a*a % 4 == 3"},
            (),
            2,
            "no input can meet",
        ),
        (
            {
                "validators/p.yaml": SUM + "check: p.py:never",
                "validators/p.py": "def never(values):\n    return False",
            },
            (),
            2,
            "p.yaml:3: 'check: p.py:never' starves the generator",
        ),
        ({"seeds/p/sample-1.in": "1\n11\n"}, (), 2, "seeds/p/sample-1.in:2: this seed is not valid"),
        ({"seeds/p/sample-1.in": "1\n5\n", "seeds/p/sample-1.out": "6\n"}, (), 3, "does not reproduce"),
        ({"reference/p/solution.py": "1 / 0"}, (), 3, "the reference crashed on test 001"),
        (
            {"gen/p.py": "def big(rng):\n    return {'a': [11]}"},
            (),
            3,
            "gen/p.py:1: big made an invalid test",
        ),
        ({"gen/p.py": "def bad(rng):\n\n    return rng.graph(3, 4)"}, (), 3, "gen/p.py:3: bad failed"),
        ({"gen/p.py": "def text(rng):\n    return '1\\n1\\n'"}, (), 3, "text returned str"),
        ({"gen/p.py": "def typo(rng):\n    return {'A': [1]}"}, (), 3, "did you mean 'a'"),
        ({"gen/p.py": "def main():\n    pass"}, (), 2, "has no generator"),
        ({"gen/p.yaml": "cont: 5"}, (), 2, "gen/p.yaml:1: unknown key 'cont'"),
        ({"gen/p.yaml": "mix:\n  smal: 1"}, (), 2, "gen/p.yaml:2: no size, family or generator"),
        ({"gen/p.yaml": "cases:\n  c:\n    values: {a: 11}"}, (), 2, "gen/p.yaml:3: 'a' is wider"),
        ({"gen/p.yaml": "cases:\n  c: {require: sum(a) < N}"}, (), 2, "gen/p.yaml:2: in the case 'c'"),
        ({"gen/p.yaml": "cases:\n  c: {generator: g}"}, (), 2, "no generator in gen/p.py is named 'g'"),
        ({"gen/p.yaml": "cases:\n  c: {program: g.py}"}, (), 2, "there is no gen/g.py"),
        ({"gen/p.yaml": "cases:\n  c: {program: g.py, count: 2}"}, (), 2, "the same test each time"),
        (
            {"gen/p.yaml": "cases:\n  c: {program: g.py}", "gen/g.py": "print(1)\nprint(11)"},
            (),
            3,
            "an invalid test",
        ),
        ({"gen/p.yaml": "cases:\n  c: {program: g.py}", "gen/g.py": "exit(4)"}, (), 3, "exit code 4"),
    ],
)
def test_a_failure_names_its_cause_and_saves_nothing(tk, tmp_path, write, files, args, code, words):
    for name, text in {"validators/p.yaml": SUM, "reference/p/solution.py": SOLUTION, **files}.items():
        write(name, text)
    done = tk("gen", "p", "--effort", "0", "--count", "8", *args)
    assert done.code == code
    assert words in done.err
    assert not list(tmp_path.glob("testsets/**/*.in"))


def test_a_generator_that_never_ends_is_stopped(tk, write, monkeypatch):
    monkeypatch.setattr("setterkit.workflows.gen.orders.GENERATOR_SECONDS", 0.05)
    write("validators/p.yaml", SUM)
    write("gen/p.py", "def spin(rng):\n    print('thinking')\n    while True:\n        pass")
    done = tk("gen", "p", *QUICK, "--json", "--count", "5")
    assert done.code == 3
    assert "spin did not finish" in done.json["error"]["message"]


def test_the_manual_s_example_runs(tk, tmp_path, write):
    page = (Path(__file__).parents[2] / "docs/generating.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.DOTALL):
        write(name, text.replace("1e5", "100"))
    assert tk("gen", "roads", *QUICK).code == 0
    assert {"long-path", "cheap", "two-stars", "from-outside"} <= {
        test["family"] for test in manifest(tmp_path, "roads")["tests"]
    }


def test_adding_a_case_leaves_the_others_alone(tmp_path, write):
    write("validators/p.yaml", SUM)
    write("gen/p.py", "def ramp(rng, n):\n    return {'a': rng.array(n, 1, 10, 'sorted')}")
    write("gen/out.py", "import sys\nprint(2)\nprint(int(sys.argv[1]) % 10 + 1, sys.argv[2])")
    rest = "  ones: {values: {a: ..2}, count: 3}\n  ramp: {generator: ramp, args: {n: 2*10}}\n"
    rest += "  out: {program: out.py, args: '{seed} {number}', count: 2}\n"
    found = []
    for first in ("", "  new: {size: small, family: sorted, count: 2}\n"):
        write("gen/p.yaml", f"count: 12\ncases:\n{first}{rest}")
        tests = inputs_of(tmp_path, "p")
        assert len(tests) == 12
        found.append([(test.family, test.input) for test in tests if test.family in ("ones", "ramp", "out")])
    assert found[0] == found[1]
    assert [family for family, _ in found[0]] == ["ones"] * 3 + ["ramp"] + ["out"] * 2
    assert set(found[0][0][1].split()) <= {b"50", b"1", b"2"}
    assert found[0][3][1].startswith(b"20\n")


def test_the_mix_sets_the_random_tests(tmp_path, write):
    write("validators/p.yaml", SUM)
    write("gen/p.py", "def own(rng):\n    values = rng.input('full')\n    values.a[0] = 7\n    return values")
    write("gen/p.yaml", "mix: {small: 3, reversed: 1, own: 1}")
    families = [test.family for test in inputs_of(tmp_path, "p", count=60)]
    assert set(families) - {family for family in families if family.startswith("edge/")} == {
        "full/uniform",
        "small/reversed",
        "own",
    }
    assert 10 <= families.count("own") <= 18


def test_a_family_that_suits_a_hook_is_found(tmp_path, write):
    write(
        "validators/p.yaml",
        "input: [N, {repeat: N-1, line: u v, graph: tree}]\nvalues: {N: 2..3000, u v: 1..N}\ncheck: "
        "p.py:star",
    )
    write(
        "validators/p.py",
        "def star(t):\n    return any(all(c in e for e in zip(t.u, t.v)) for c in (t.u[0], t.v[0]))",
    )
    assert sum(test.input.startswith(b"3000\n") for test in inputs_of(tmp_path, "p", count=10)) >= 3


def test_a_generator_fills_the_set_where_a_hook_starves_the_limits(tmp_path, write):
    write("validators/p.yaml", "input: [a b]\nvalues: {a b: 1..1e18}\ncheck: p.py:odd")
    write("validators/p.py", "def odd(values):\n    return values.b == values.a * 12347 + 1234567")
    write(
        "gen/p.py",
        "def line(rng):\n    a = rng.integer(1, 10**9)\n    return {'a': a, 'b': a * 12347 + 1234567}",
    )
    assert [test.family for test in inputs_of(tmp_path, "p", count=9)] == ["line"] * 9


def notes_of(folder, count):
    suite = make_tests(open_jury(folder, "p"), LocalExecutor(1), count=count, effort=0, answers=False)
    return " ".join(suite.notes)


@pytest.mark.parametrize(("rule", "noted"), [("n * m <= 3000", True), ("n * m <= 2000", False)])
def test_a_test_cut_by_the_generator_is_noted(tmp_path, write, monkeypatch, rule, noted):
    monkeypatch.setattr("setterkit.generate.analyse.blueprint.MAX_ROWS", 2000)
    grid = "input: [n m, {repeat: n, line: 'a[m]'}]\nvalues: {n m: 1..100, a: 0..9}\n"
    write("validators/p.yaml", f"{grid}require: {rule}")
    assert ("larger tests than tk writes" in notes_of(tmp_path, 5)) == noted


def test_a_set_kept_small_is_noted(tmp_path, write, monkeypatch):
    write("validators/p.yaml", SUM)
    assert notes_of(tmp_path, 50) == ""
    monkeypatch.setattr("setterkit.workflows.gen.inputs._MAX_BYTES", 100)
    assert "large random tests are smaller" in notes_of(tmp_path, 50)


def test_repeated_rounds_are_noted(tmp_path, write):
    rounds = "input: [t, {repeat: t, line: a}]\nvalues: {t: 300, a: 1e6..1e9}\n"
    write("validators/p.yaml", rounds + "require: a * a % 10007 == 4")
    assert "'a * a % 10007 == 4' rejects most rounds" in notes_of(tmp_path, 12)


@pytest.mark.parametrize(("family", "part"), [("spiral", "grid"), ("star", "tree"), ("points", "pairs")])
def test_a_family_with_nothing_to_shape_is_noted(tmp_path, write, family, part):
    write("validators/p.yaml", SUM)
    write("gen/p.yaml", f"cases: {{odd: {{family: {family}}}, fine: {{family: sorted}}}}")
    notes = notes_of(tmp_path, 2)
    assert f"'odd' asks for the family '{family}', but the input has no {part}" in notes
    assert "fine" not in notes


def test_a_named_generator_steps_in_where_a_hook_starves_large_tests(tmp_path, write):
    write("validators/p.yaml", "input: [N, 'a[N]']\nvalues: {N: 1..99, a: 1..1e6}\ncheck: p.py:odd")
    write("validators/p.py", "def odd(v):\n    return v.N < 9 or all(a % 97 == 41 for a in v.a)\n")
    write("gen/p.py", "def good(rng):\n    return {'a': [97 * a + 41 for a in rng.array(99, 0, 999)]}\n")
    write("gen/p.yaml", "cases: {one: {generator: good}}")
    assert sum(test.family == "good" for test in inputs_of(tmp_path, "p", count=25)) >= 5
