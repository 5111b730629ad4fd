import dataclasses
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import setterkit
from packing import zip_of

PAGE = (Path(__file__).parents[1] / "docs" / "library.md").read_text(encoding="utf-8")


@pytest.fixture
def minesweeper(tmp_path):
    return setterkit.load("minesweeper", tmp_path)


def test_the_documented_example_runs_and_leaves_no_trace(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", PAGE, re.S)
    exec(example, {})
    assert capfd.readouterr() == ("", "")
    assert list(tmp_path.iterdir()) == []


def test_each_public_name_exists_and_is_documented():
    assert sorted(name for names in setterkit._EXPORTS.values() for name in names) == sorted(
        setterkit.__all__
    )
    for name in setterkit.__all__:
        assert getattr(setterkit, name)
        assert re.search(rf"`(setterkit\.)?{name}\b", PAGE), name
    assert not hasattr(setterkit, "lode")


def test_importing_the_package_loads_nothing_else():
    script = "import sys; before = set(sys.modules); import setterkit; print(*set(sys.modules) - before)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["setterkit"]


def test_bytes_and_paths_are_alike(minesweeper, write):
    data = b"2\n..\n"
    path = write("1.in", data)
    for source in (data, bytearray(data), path, str(path)):
        assert minesweeper.validate(source).subtasks == ("no-mines", "full")
        assert minesweeper.solve(source) == b"00\n"
        assert minesweeper.check(source, b"00\r\n", allow=["crlf"]).ok
    with pytest.raises(dataclasses.FrozenInstanceError):
        minesweeper.validate(data).ok = False


def test_an_upload_may_be_bytes(minesweeper, tmp_path):
    packed = zip_of({"t/1.in": b"1\r\n*\r\n", "t/1.out": b"*\n"})
    upload = minesweeper.validate_upload(packed)
    assert [(test.name, test.ok, test.answer.verdict) for test in upload.tests] == [("1", False, "AC")]
    fixed = minesweeper.validate_upload(packed, out=tmp_path / "clean")
    assert (upload.ok, fixed.ok) == (False, True)
    assert [path.read_bytes() for path in fixed.tests[0].written] == [b"1\n*\n", b"*\n"]


def test_the_jurys_fault_is_never_the_contestants(minesweeper):
    assert minesweeper.check(b"2\n.\n", b"0\n").verdict == "FAIL"
    assert minesweeper.check(b"1\n.\n", b"7\n", b"7\n").verdict == "FAIL"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda problem: setterkit.load("cluods"), "did you mean 'clouds'"),
        (lambda problem: setterkit.load("clouds", "nowhere"), "no such folder"),
        (lambda problem: problem.validate("1\n.\n"), "give content as bytes"),
        (lambda problem: problem.validate("nowhere.in"), "no such file"),
        (lambda problem: problem.solve(b"0\n\n"), "input:1: the input is invalid"),
        (lambda problem: problem.generate(0), "at least 1"),
        (lambda problem: problem.check(b"1\n.\n", b"0\n", mode="nearly"), "nearly"),
    ],
)
def test_a_wrong_call_is_a_usage_error(minesweeper, call, cause):
    with pytest.raises(setterkit.UsageError, match=cause):
        call(minesweeper)


def test_threads_get_their_own_results(minesweeper):
    def work(n):
        test = b"%d\n%s\n" % (n, b"." * n)
        result = minesweeper.check(test, b"0" * (n - 1) + b"1\n")
        return (
            minesweeper.solve(test),
            result.column,
            minesweeper.validate(test[:-2] + b"x\n").problems[0].column,
        )

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(1, 33))) == [(b"0" * n + b"\n", n, n) for n in range(1, 33)]
