import os
import threading

import pytest

from programs import DOUBLER, doubling
from setterkit.cli.targets import save


@pytest.mark.parametrize(
    "args",
    [
        ("run", "double", "--csv"),
        ("run", "double", "--html"),
        ("validate", "double", "--html"),
        ("audit", "double", "--html"),
        ("stress", "double", "--out"),
    ],
)
def test_an_option_that_lacks_its_value_costs_no_submission(tk, write, args):
    doubling(write)
    first = write("ann.py", DOUBLER)
    result = tk(*args, "ann.py", write("bob.py", DOUBLER))
    assert result.code == 2 and "would overwrite" in result.err
    assert first.read_text() == DOUBLER


@pytest.mark.parametrize("option", ["--csv", "--html"])
def test_an_earlier_report_is_replaced_under_any_name(tk, write, tmp_path, option):
    doubling(write)
    for name in "ann.py", "bob.py":
        assert tk("run", "double", write(name, DOUBLER), "--no-sandbox", option, "marks").code == 0
        assert name in (tmp_path / "marks").read_text("utf-8")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    read = []
    reader = threading.Thread(target=lambda: read.append(pipe.read_bytes()), daemon=True)
    reader.start()
    save(pipe, b"marks")
    reader.join(20)
    assert read == [b"marks"] and pipe.is_fifo()


def test_testlibs_report_never_replaces_a_checked_file(tk, write):
    doubling(write)
    files = write("i", "1\n"), write("o", "2\n"), write("a", "2\n")
    assert tk("check", "double", *files, "a", "--protocol", "testlib").code == 3
    assert files[2].read_text() == "2\n"


@pytest.mark.parametrize(
    "name", ["seeds/double/sample.in", "testsets/double/1.out", "mine/tricky.txt", "link"]
)
def test_out_never_replaces_a_hand_made_test(tk, write, tmp_path, name):
    doubling(write)
    if name == "link":
        (tmp_path / name).symlink_to(write("seeds/double/sample.in", ""))
    test = write(name, "5\n")
    result = tk("shrink", "double", write("a.py", "print(0)"), "testsets/double/4.in", "--out", name)
    assert (result.code, test.read_text()) == (2, "5\n")


def test_out_replaces_its_own_input_until_that_has_an_answer(tk, write):
    doubling(write)
    call = (
        "shrink",
        "double",
        write("a.py", "print(0)"),
        "testsets/double/4.in",
        "--no-sandbox",
        "--runs",
        "0",
    )
    assert tk(*call, "--out", "found.in").code == tk(*call, "--out", "found.in").code == 1
    write("found.out", "100\n")
    assert tk(*call, "--out", "found.in").code == 2


@pytest.mark.parametrize(("option", "name"), [("--html", "seeds/double/a.html"), ("--csv", "gen/table.csv")])
def test_a_report_never_replaces_a_problems_file(tk, write, option, name):
    doubling(write)
    file = write(name, "mine")
    assert (tk("run", "double", option, name).code, file.read_text()) == (2, "mine")
