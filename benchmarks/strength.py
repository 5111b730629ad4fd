"""How many wrong solutions a generated set rejects, and how many it holds to the score that they should get.

    python benchmarks/strength.py WORKSPACE [NAME...] [--tk PATH] [--seeds 1,2] [--effort E] [--show GLOB]

Works on a copy of the workspace without its `reference/NAME/wrong/` folders, but for the files that match
`--show`. A solution is held if it scores no more than its `expect:` comment allows: a score, or the points of
the subtasks where it may get AC. Give another `--tk` to compare two versions. `CPU s` is that of `tk gen`,
answers included. Needs Linux or macOS.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from harness import TK

from setterkit.jury.jury import open_jury


def call(tk: str, workspace: Path, *args: str | Path) -> dict[str, Any]:
    done = subprocess.run([tk, "-C", workspace, *args, "--json", "-j1"], capture_output=True, text=True)
    if done.returncode > 1:
        raise SystemExit(f"tk {args[0]} {args[1]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return json.loads(done.stdout)


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def allowed_scores(workspace: Path, name: str) -> dict[str, float]:
    """By file name, for the solutions whose `expect:` gives one."""
    jury, found = open_jury(workspace, name), {}
    for solution in jury.solutions:
        if (expected := solution.expected) and (expected.score or expected.subtasks):
            lost = {subtask for subtask, verdicts in expected.subtasks if "AC" not in verdicts}
            left = sum(subtask.points for subtask in jury.spec.subtasks if subtask.name not in lost)
            found[solution.path.name] = float(expected.score[1] if expected.score else left)
    return found


def measure(args: argparse.Namespace, copy: Path, name: str, seed: str) -> tuple[int, int, int]:
    """Prints a row, and gives how many are rejected, how many are held, and how many there are."""
    hidden, wrong = args.workspace / "reference" / name / "wrong", copy / "reference" / name / "wrong"
    shutil.rmtree(wrong, ignore_errors=True)
    wrong.mkdir()
    for path in (path for pattern in args.show for path in hidden.glob(pattern)):
        shutil.copy(path, wrong)
    start = cpu_seconds()
    call(args.tk, copy, "gen", name, "--seed", seed, "--count", args.count, "--effort", args.effort)
    seconds = cpu_seconds() - start
    shutil.copytree(hidden, wrong, dirs_exist_ok=True)
    # With no solution named, a test that cannot change a score is not run. One version judges every set.
    results = call(TK, copy, "run", name, "--tests", copy / "testsets" / name)["solutions"]
    judged = {Path(each["path"]).name: each for each in results if Path(each["path"]).parent.name == "wrong"}
    if unjudged := [file for file, each in judged.items() if each["verdict"] in ("CE", "FAIL")]:
        raise SystemExit(f"these could not be judged: {' '.join(unjudged)}")
    allowed = allowed_scores(args.workspace, name)
    passing = [file for file, each in judged.items() if each["verdict"] == "AC"]
    over = [
        file for file, each in judged.items() if file in passing or each["score"] > allowed.get(file, 1e99)
    ]
    words = (
        f"{file} ({judged[file]['score']:g} > {allowed[file]:g})" if file in allowed else file
        for file in over
    )
    counts = len(judged) - len(passing), len(judged) - len(over), len(judged)
    print("", name, seed, *counts, f"{seconds:.1f}", " ".join(words), "", sep=" | ", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace", type=lambda text: Path(text).resolve())
    parser.add_argument("names", nargs="*", help="default: every problem that has wrong solutions")
    parser.add_argument("--tk", default=TK)
    parser.add_argument("--seeds", default="1")
    parser.add_argument("--count", default="50")
    parser.add_argument("--effort", default="1")
    parser.add_argument("--show", action="append", default=[], help="wrong solutions that tk gen may see")
    parser.add_argument("--keep", type=Path, help="make the copy here, and leave it with its sets")
    args = parser.parse_args()
    names = args.names or sorted({path.parts[-3] for path in args.workspace.glob("reference/*/wrong/*")})
    print("| Problem | Seed | Rejected | Held | Of | CPU s | Not held |\n|---|--:|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        copy = args.keep or Path(scratch)
        for folder in ("validators", "checkers", "gen", "seeds", "reference"):
            if (args.workspace / folder).is_dir():
                hidden = shutil.ignore_patterns("wrong")
                shutil.copytree(args.workspace / folder, copy / folder, ignore=hidden, dirs_exist_ok=True)
        for languages in args.workspace.glob("languages.yaml"):
            shutil.copy(languages, copy)
        rows = [measure(args, copy, name, seed) for name in names for seed in args.seeds.split(",")]
    print("", "all", "", *map(sum, zip(*rows, strict=True)), "", "", "", sep=" | ")


if __name__ == "__main__":
    main()
