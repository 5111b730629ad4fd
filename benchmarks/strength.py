"""How many wrong solutions a generated set rejects, when `tk gen` cannot see them.

    python benchmarks/strength.py WORKSPACE [NAME...] [--tk PATH] [--seeds 1,2] [--effort E]

Works on a copy of the workspace without its `reference/NAME/wrong/` folders. Give another `--tk` to
compare two versions. `CPU s` is that of `tk gen`, answers included. Needs Linux or macOS.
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


def call(tk: str, workspace: Path, *args: str | Path) -> dict[str, Any]:
    done = subprocess.run([tk, "-C", workspace, *args, "--json", "-j1"], capture_output=True, text=True)
    if done.returncode > 1:
        raise SystemExit(f"tk {args[0]} {args[1]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return json.loads(done.stdout)


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("names", nargs="*", help="default: every problem that has wrong solutions")
    parser.add_argument("--tk", default=TK)
    parser.add_argument("--seeds", default="1")
    parser.add_argument("--count", default="50")
    parser.add_argument("--effort", default="1")
    args = parser.parse_args()
    references = args.workspace.resolve() / "reference"
    names = args.names or sorted(folder.parent.name for folder in references.glob("*/wrong"))
    rejected = total = 0
    print("| Problem | Seed | Rejected | CPU s | Survivors |\n|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        for folder in ("validators", "checkers", "gen", "seeds", "reference"):
            if (args.workspace / folder).is_dir():
                shutil.copytree(
                    args.workspace / folder, copy / folder, ignore=shutil.ignore_patterns("wrong")
                )
        for name, seed in ((name, seed) for name in names for seed in args.seeds.split(",")):
            start = cpu_seconds()
            call(args.tk, copy, "gen", name, "--seed", seed, "--count", args.count, "--effort", args.effort)
            seconds = cpu_seconds() - start
            judged = call(args.tk, copy, "run", name, references / name / "wrong")["solutions"]
            if unjudged := [each["path"] for each in judged if each["verdict"] in ("CE", "FAIL")]:
                raise SystemExit(f"these could not be judged: {' '.join(unjudged)}")
            survivors = [Path(each["path"]).name for each in judged if each["verdict"] == "AC"]
            caught = len(judged) - len(survivors)
            rejected, total = rejected + caught, total + len(judged)
            row = f"{name} | {seed} | {caught} of {len(judged)} | {seconds:.1f} | {' '.join(survivors)}"
            print(f"| {row} |", flush=True)
    print(f"| all | | {rejected} of {total} | | |")


if __name__ == "__main__":
    main()
