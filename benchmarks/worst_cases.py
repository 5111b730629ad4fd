"""Whether the known worst cases reject programs that other tests let through.

    python benchmarks/worst_cases.py WORKSPACE [NAME...] [--without] [--tk PATH]

The programs lie in the workspace's `victims/NAME/`. Those named `aimed-...` are shown to `tk gen`, in
`wrong/`; the others are hidden. `--without` leaves all worst cases out. Needs Linux or macOS.
"""

from __future__ import annotations

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from harness import TK
from strength import call, cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--without", action="store_true")
    parser.add_argument("--tk", default=TK)
    args = parser.parse_args()
    print("| Victim | Verdict | First on | Score | CPU s of `tk gen` |\n|---|---|---|--:|--:|")
    for name in args.names or sorted(path.name for path in (args.workspace / "victims").iterdir()):
        victims = args.workspace.resolve() / "victims" / name
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch)
            for folder in ("validators", "gen", f"reference/{name}/wrong"):
                (copy / folder).mkdir(parents=True)
            shutil.copyfile(args.workspace / f"validators/{name}.yaml", copy / f"validators/{name}.yaml")
            for path in (args.workspace / "reference" / name).iterdir():
                shutil.copyfile(path, copy / "reference" / name / path.name)
            for path in victims.glob("aimed-*"):
                shutil.copyfile(path, copy / "reference" / name / "wrong" / path.name)
            (copy / f"gen/{name}.yaml").write_text(json.dumps({"without": ["all"] * args.without}))
            start = cpu_seconds()
            families = {test["name"]: test["family"] for test in call(args.tk, copy, "gen", name)["tests"]}
            seconds = cpu_seconds() - start
            for each in call(args.tk, copy, "run", name, victims)["solutions"]:
                failed = (families[test["name"]] for test in each["tests"] if test["verdict"] != "AC")
                cells = (each["verdict"], next(failed, ""), each["score"], f"{seconds:.0f}")
                print(f"| {name}/{Path(each['path']).name}", *cells, sep=" | ", end=" |\n", flush=True)


if __name__ == "__main__":
    main()
