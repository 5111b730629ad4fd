import errno
import hashlib
import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from setterkit.base.errors import JuryError, UsageError
from setterkit.store import testsets
from setterkit.store.tests import open_tests
from setterkit.store.testsets import numbered, read_manifest, replacing


def save(folder, count, mark=b"x", answers=True):
    with replacing(folder) as draft:
        for index in range(1, count + 1):
            draft.add(numbered(index, count), mark * index, mark if answers else None, family="random")
        return draft.commit(seed=count)


def snapshot(folder):
    return {p.relative_to(folder).as_posix(): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


@pytest.fixture(params=["folders swap", "files move"])
def folder(request, tmp_path, monkeypatch):
    if request.param == "files move":
        monkeypatch.setattr(testsets, "exchange", lambda first, second: False)
    return tmp_path / "sets" / "task"


def test_a_smaller_set_leaves_no_stale_test(folder):
    save(folder, 3)
    manifest = save(folder, 1, b"y", answers=False)
    assert sorted(snapshot(folder.parent)) == ["task", "task/001.in", "task/manifest.json"]
    test = {"name": "001", "family": "random", "subtasks": [], "sha256": hashlib.sha256(b"y").hexdigest()}
    assert read_manifest(folder) == manifest == {"format": 1, "seed": 1, "tests": [test]}
    with open_tests(folder) as found:
        assert [(test.name, test.family) for test in found.tests] == [("001", "random")]
        assert found.warnings() == []


def test_a_test_that_went_missing_is_reported_and_made_again(folder):
    save(folder, 2, answers=False)
    (folder / "002.in").unlink()
    with open_tests(folder) as found:
        assert "002.in: the manifest lists" in found.warnings()[0]
    save(folder, 2)
    assert (folder / "002.in").read_bytes() == b"xx"


def test_other_files_stay(folder, write):
    save(folder, 3)
    mine = [write(f"sets/task/{name}", "mine") for name in ("notes.txt", "099.in", "old/001.in")]
    save(folder, 2, b"y")
    assert [path.read_text() for path in mine] == ["mine"] * 3
    assert (folder / "002.in").read_bytes() == b"yy"
    assert not (folder / "003.in").exists()


@pytest.mark.parametrize("name", ["001.in", "002.out", "003.in", "003.out", "manifest.json"])
def test_a_file_that_tk_did_not_write_stops_the_run(folder, name):
    save(folder, 2)
    (folder / name).write_text("mine")
    before = snapshot(folder.parent)
    with pytest.raises(UsageError, match=name):
        save(folder, 3, b"y", answers=False)
    assert snapshot(folder.parent) == before


def test_a_changed_test_is_kept_even_if_its_date_is_old(folder):
    save(folder, 2)
    (folder / "002.in").write_bytes(b"my")
    os.utime(folder / "002.in", (1, 1))
    before = snapshot(folder.parent)
    with pytest.raises(UsageError, match="changed after tk wrote it"):
        save(folder, 1)
    assert snapshot(folder.parent) == before


def test_a_manifest_cannot_name_a_file_outside(folder, write):
    victim, digest = write("sets/mine.in", "x"), hashlib.sha256(b"x").hexdigest()
    write(
        "sets/task/manifest.json", f'{{"format": 1, "tests": [{{"name": "../mine", "sha256": "{digest}"}}]}}'
    )
    with pytest.raises(UsageError, match="not a manifest"):
        save(folder, 1)
    assert victim.exists()


def test_a_file_is_not_a_folder(write):
    path = write("taken", "x")
    for folder in (path, path / "below"):
        with pytest.raises(UsageError, match="a folder is needed"):
            save(folder, 1)


def test_the_current_folder_stays_the_same_folder(tmp_path, monkeypatch):
    save(tmp_path / "task", 2)
    monkeypatch.chdir(tmp_path / "task")
    save(Path(), 1)
    assert sorted(os.listdir()) == ["001.in", "001.out", "manifest.json"]


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
@pytest.mark.parametrize("call", ["write_bytes", "rename"])
def test_a_failure_at_any_step_changes_nothing(folder, monkeypatch, call, error):
    save(folder, 3)
    (folder / "notes.txt").write_text("mine")
    before, real = snapshot(folder.parent), getattr(Path, call)
    for step in itertools.count():
        calls = itertools.count()

        def failing(*args, step=step, calls=calls):
            if next(calls) == step:
                raise error
            return real(*args)

        monkeypatch.setattr(Path, call, failing)
        try:
            save(folder, 2, b"y")
            break
        except (type(error), JuryError):
            assert snapshot(folder.parent) == before
    assert step >= 5


WRITER = """
import itertools, os, sys
from pathlib import Path
from setterkit.store.testsets import numbered, replacing

folder, count, last_step = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
steps = itertools.count()
changes = ("os.rename", "os.remove")
sys.addaudithook(lambda event, _: event in changes and next(steps) == last_step and os._exit(9))
with replacing(folder) as draft:
    for index in range(1, count + 1):
        draft.add(numbered(index, count), b"y" * index, b"y", family="random")
    draft.commit(seed=count)
"""


def start(folder, count, last_step=-1):
    return subprocess.Popen([sys.executable, "-c", WRITER, folder, str(count), str(last_step)])


@pytest.mark.parametrize("shared", [False, True])
def test_a_kill_at_any_step_leaves_one_whole_set(tmp_path, write, shared):
    folder = tmp_path / "task"
    if shared:
        write("task/notes.txt", "mine")
    save(folder, 1, b"y")
    new = snapshot(folder)
    for step in itertools.count():
        save(folder, 2)
        old = snapshot(folder)
        assert os.listdir(tmp_path) == ["task"]
        if start(folder, 1, step).wait() == 0:
            break
        assert snapshot(folder) in (old, new) or not (folder / "manifest.json").exists()
        read_manifest(folder)
        assert snapshot(folder) in (old, new)
    assert step >= 5
    assert snapshot(folder) == new


def test_runs_at_once_take_turns(folder):
    processes = [start(folder, count) for count in (40, 30, 20)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda count: save(folder, count), range(1, 25)))
    assert [process.wait() for process in processes] == [0, 0, 0]
    manifest = read_manifest(folder)
    assert len(os.listdir(folder)) == 2 * manifest["seed"] + 1
    assert all(testsets.file_hash(folder / f"{t['name']}.in") == t["sha256"] for t in manifest["tests"])
    assert os.listdir(folder.parent) == ["task"]
