import itertools
import os
import signal
import subprocess
import sys

import pytest

from setterkit.base.atomic import adding, drafting, write_new

ADDER = """
import itertools, os, sys
from pathlib import Path
from setterkit.base.atomic import adding

root, last_step, number = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
steps = itertools.count()
stop = lambda: next(steps) == last_step and os.kill(os.getpid(), number)
sys.addaudithook(lambda event, _: event == "os.rename" and stop())
with adding(root) as draft:
    for name in ("seeds/p/1.in", "seeds/p/2.in", "gen/p.yaml", "validators/p.yaml"):
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_text("new")
"""
OLD = {"seeds/q/1.in"}
NEW = OLD | {"seeds/p/1.in", "seeds/p/2.in", "gen/p.yaml", "validators/p.yaml"}


def files(root):
    return {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_at_any_step_adds_all_or_nothing(tmp_path, write, name):
    number = getattr(signal, name)
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("the signal is ignored here")
    for step in itertools.count():
        root = write(f"{step}/seeds/q/1.in", "old").parents[2]
        done = subprocess.run([sys.executable, "-c", ADDER, root, str(step), str(int(number))])
        if done.returncode == 0:
            break
        if name == "SIGKILL":
            assert not (root / "validators").exists()
            with adding(root):
                pass
        assert files(root) == (NEW if step else OLD)
    assert step == 4
    assert files(root) == NEW


def test_a_name_that_is_taken_adds_nothing(tmp_path, write):
    mine = write("z/mine", "mine")
    with pytest.raises(FileExistsError), adding(tmp_path) as draft:
        (draft / "a").write_text("new")
        (draft / "z").mkdir()
        (draft / "z/mine").write_text("new")
    assert os.listdir(tmp_path) == ["z"]
    with pytest.raises(FileExistsError, match="mine"):
        write_new(mine, b"new")
    assert mine.read_text() == "mine"


def test_a_failed_draft_is_removed_and_the_error_names_the_target(tmp_path):
    with pytest.raises(OSError, match="package") as caught, drafting(tmp_path / "package") as draft:
        draft.mkdir()
        (draft / "no/folder").write_text("x")
    assert ".tk-" not in str(caught.value)
    assert os.listdir(tmp_path) == []
