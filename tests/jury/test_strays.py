"""A file that looks meant for a problem is used, or it stops the command."""

import pytest

from programs import DOUBLE, DOUBLER
from setterkit.base.errors import TkError
from setterkit.jury.jury import open_jury

CHECKER = "def check(values, output, answer):\n    return output.int() == answer.int()\n"
PARTS = {
    "validators": "guarantees",
    "gen": "plan",
    "checkers": "rules",
    "reference": "solutions",
    "seeds": "seeds",
}


@pytest.fixture
def sums(tmp_path, write):
    def opened(files):
        whole = {"validators/sums.yaml": DOUBLE, "checkers/sums.yaml": "mode: exact\n"}
        for name, text in {**whole, "reference/sums/solution.py": DOUBLER, **files}.items():
            write(name, text)
        return open_jury(tmp_path, "sums")

    return opened


def load_all(jury):
    return [getattr(jury, part) for part in PARTS.values()]


@pytest.mark.parametrize(
    "name",
    [
        *("checkers/sums.py", "checkers/sums.cpp", "checkers/sums.go", "checkers/Sums.yaml"),
        *("checkers/sums.yml", "checkers/sums.YAML", "checkers/sums.yaml.txt", "checkers/sums.py.txt"),
        *("checkers/sums.json", "checkers/sum.py", "checkers/sums_checker.py", "checkers/check-sums.cpp"),
        *("checkers/checker.cpp", "checkers/sums/check.cpp", "checkers/sums-interactor.py"),
        *("gen/sums.yml", "gen/Sums.py", "gen/sums.cpp", "gen/sums/big.py", "gen/gen.py", "gen/sums-1.in"),
        *("validators/sums.yml", "validators/sums.py", "validators/sums.cpp", "validators/Sums.py"),
        *("reference/sums/slow/a.py", "reference/sums/wrong/tle/a.cpp", "reference/sums/Wrong/a.py"),
        *(
            "reference/sums/a.kt",
            "reference/sums/a.d",
            "reference/sums/wrong/a.pyy",
            "reference/sums/a.cpp.txt",
        ),
        *("reference/sums/1.in", "reference/sums/script", "reference/sums.py", "reference/Sums/a.py"),
        *("seeds/Sums/1.in", "seeds/sums.in"),
    ],
)
def test_an_unused_file_is_named_with_the_mend(sums, name):
    jury, folder = sums({name: "#!/bin/sh\n"}), name.partition("/")[0]
    with pytest.raises(TkError, match=f"does not use this file(.|\n)*move it out of {folder}/") as caught:
        getattr(jury, PARTS[folder])
    assert (caught.value.path, caught.value.exit_code) == (name, 2)


def test_notes_litter_and_other_problems_files_may_lie_there(sums):
    names = [
        *("checkers/sums.md", "checkers/testlib.h", "checkers/sums.py~", "checkers/sums.yaml.bak"),
        *("checkers/.sums.yaml.swp", "checkers/__pycache__/sums.pyc", "checkers/helper.py", "gen/README"),
        *(
            "reference/sums/notes.txt",
            "reference/sums/Makefile",
            "reference/sums/a.out",
            "reference/README.md",
        ),
        *("reference/sums/wrong/Thumbs.db", "reference/sums/Main.class", "reference/sums/notes/idea.pdf"),
        *("checkers/sums-2.py", "gen/sums-2.cpp", "reference/sums-2/a.kt", "reference/sums-hard/solution.py"),
        *("checkers/Sum.py", "checkers/check.cpp", "seeds/sums-2/1.in"),
    ]
    others = {
        "validators/sums-2.yaml": "",
        "validators/Sum.yaml": "",
        "checkers/Sum.yaml": "program: check.cpp",
    }
    jury = sums({**dict.fromkeys(names, "text\n"), **others})
    load_all(jury)
    assert (jury.rules.mode, len(jury.solutions)) == ("exact", 1)


def test_what_a_used_file_imports_or_opens_is_used(sums):
    checker = "import sums_shared\nTABLE = 'sums.json'\n" + CHECKER
    files = {"checkers/sums.py": checker, "checkers/sums_shared.py": "", "checkers/sums.json": "{}"}
    assert sums({"checkers/sums.yaml": "mode: custom\n", **files}).rules.program.file == "sums.py"


def test_a_comment_uses_nothing(sums):
    files = {
        "gen/sums.yaml": "count: 5\n# program: sums.cpp\n",
        "gen/other.yaml": "# sums.cpp",
        "gen/sums.cpp": "",
    }
    with pytest.raises(TkError, match=r"gen/sums\.cpp"):
        _ = sums(files).plan


@pytest.mark.parametrize(
    ("source", "words"),
    [("print(1)\n", "has no generator"), ("def big(rng, n):\n    return {'n': n}\n", "no case gives")],
)
def test_generators_that_never_run_are_refused(sums, source, words):
    with pytest.raises(TkError, match=rf"gen/sums\.py:1: .*{words}"):
        _ = sums({"gen/sums.py": source, "gen/sums.yaml": "count: 5  # see sums.py\n"}).plan


def test_a_checker_behind_an_interactor_that_decides_is_refused(sums):
    files = {
        "checkers/sums.yaml": "interactor: talk.py\n",
        "checkers/talk.py": "",
        "checkers/sums.py": CHECKER,
    }
    with pytest.raises(TkError, match=r"checkers/sums\.py would never run"):
        _ = sums(files).rules


@pytest.mark.parametrize(
    "name",
    ["checkers/clouds.yaml", "gen/clouds.py", "reference/clouds/wrong/a.py", "validators/clouds.yaml.txt"],
)
def test_the_workspace_cannot_change_half_of_a_shipped_problem(tmp_path, write, name):
    write(name, "")
    with pytest.raises(TkError, match="copy all of its files") as caught:
        load_all(open_jury(tmp_path, "clouds"))
    assert caught.value.path == name


def test_a_misnamed_description_is_listed_with_its_mend(tk, write):
    write("validators/sums.yml", DOUBLE)
    listed = tk("list")
    assert listed.code == 2 and "validators/sums.yml: a description's name ends in .yaml" in listed.out


def test_a_reference_that_cannot_run_is_not_taken_for_none(sums, tmp_path):
    jury = sums({"reference/sums/solution.kt": ""})
    (tmp_path / "reference/sums/solution.py").unlink()
    with pytest.raises(TkError, match=r"solution\.kt"):
        _ = jury.has_reference


def test_a_solution_is_one_whatever_its_neighbours_import(sums):
    reference = "from math import sqrt\nimport bisect, shared as s\nfrom brute import solve\n" + DOUBLER
    files = dict.fromkeys(("sqrt.py", "bisect.py", "math.py", "s.py"), DOUBLER) | {
        "solution.py": reference,
        "shared.py": "LIMIT = 5\n",
        "brute.py": "solve = abs\nif __name__ == '__main__':\n    print(solve(int(input())))\n",
    }
    jury = sums({f"reference/sums/{name}": text for name, text in files.items()})
    assert {one.path.name for one in jury.solutions} == set(files) - {"shared.py"}
    assert [name for name, _ in jury.reference.program.files[1:]] == ["brute.py", "shared.py"]
