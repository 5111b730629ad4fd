"""Generating: large tests beside a testlib generator and validator, and a whole set beside BAPCtools.

BAPCtools is taken from the PATH, or else installed into the work folder.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import HERE, TK, WORK, Command, Row, compare, compile_cpp, made, report, run_once, wanted
from validating import VALIDATOR

GENERATOR = """#include "testlib.h"
using namespace std;
int main(int argc, char** argv) { registerGen(argc, argv, 1); ios::sync_with_stdio(false); %s }
"""

# The description, and the bodies of the testlib generator and validator.
LARGE = {
    "1e7 integers": (
        "input: [N, 'a[N]']\nvalues: {N: 1..1e7, a: -1e9..1e9}\n",
        """int n = 10000000; cout << n << '\\n';
        for (int i = 0; i < n; i++) cout << rnd.next(-1000000000, 1000000000) << " \\n"[i + 1 == n];""",
        """int n = inf.readInt(1, 10000000, "N"); inf.readEoln();
        inf.readInts(n, -1000000000, 1000000000, "a"); inf.readEoln();""",
    ),
    "a tree of 1e6 nodes": (
        "input: [N, {repeat: N-1, line: u v, graph: tree}]\nvalues: {N: 1..1e6, u v: 1..N}\n",
        """int n = 1000000; auto name = rnd.perm(n, 1); vector<pair<int, int>> edges;
        for (int i = 1; i < n; i++) {
            edges.push_back({name[i], name[rnd.next(i)]});
            if (rnd.next(2)) swap(edges.back().first, edges.back().second);
        }
        shuffle(edges.begin(), edges.end()); cout << n << '\\n';
        for (auto [u, v] : edges) cout << u << ' ' << v << '\\n';""",
        """int n = inf.readInt(1, 1000000, "N"); inf.readEoln(); nodes(n);
        for (int i = 1; i < n; i++) {
            int u = inf.readInt(1, n, "u"); inf.readSpace(); int v = inf.readInt(1, n, "v"); inf.readEoln();
            ensuref(join(u, v), "a cycle");
        }""",
    ),
}

CLOUDS_GENERATOR = """import random, sys
random.seed(int(sys.argv[1]))
h, w, share = random.randint(1, 100), random.randint(1, 100), random.random()
print(h, w)
for _ in range(h):
    print("".join("c" if random.random() < share else "." for _ in range(w)))
"""
CLOUDS_VALIDATOR = """import re, sys
text = sys.stdin.read()
h, w = map(int, re.match(r"([1-9]\\d*) ([1-9]\\d*)\\n", text).groups())
sys.exit(42 if h <= 100 >= w and re.fullmatch(r".*\\n([c.]{%d}\\n){%d}" % (w, h), text) else 43)
"""
# Each run has a seed of its own, so that neither side can answer from a cache of tests.
NEW_SEED = "n=$(($(cat runs 2>/dev/null || echo 0) + 1)); echo $n > runs; "


def tk_gen(name: str, description: str, least_bytes: float) -> Command:
    """Writes one test of full size."""
    made(f"generating/validators/{name}.yaml", description.encode)
    made(f"generating/gen/{name}.yaml", lambda: b"cases: {full: {family: uniform}}\n")
    args = [TK, "gen", name, "--count", "1", "--no-answers", "--effort", "0"]
    test = WORK / "generating" / "testsets" / name / "001.in"
    return Command(args, cwd=WORK / "generating", verify=lambda _: test.stat().st_size > least_bytes)


def _large(work: str, description: str, generator: str, validator: str) -> Row:
    name, least_bytes = work.replace(" ", "-"), 100e6 if "integers" in work else 13e6
    own, folder = tk_gen(name, description, least_bytes), WORK / "generating"
    programs = compile_cpp(GENERATOR % generator), compile_cpp(VALIDATOR % validator)
    peer = Command(
        ["sh", "-c", '"$0" 1 > peer.in && "$1" < peer.in', *programs],
        cwd=folder,
        verify=lambda _: (folder / "peer.in").stat().st_size > least_bytes,
    )
    row = compare(f"generate and validate {work}", "testlib", peer, own, 2)
    run_once(Command(programs[1:], stdin=folder / "testsets" / name / "001.in"))  # testlib accepts tk's test
    return row


def _bapctools() -> str:
    program = WORK / "bapctools" / "bin" / "bt"
    if found := shutil.which("bt"):
        return found
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", program.parents[1]], check=True)
        subprocess.run([program.with_name("pip"), "install", "--quiet", "bapctools"], check=True)
    return str(program)


def _package() -> Path:
    files = {
        "problem.yaml": "problem_format_version: 2025-09\nname: {en: Clouds}\nuuid: "
        "6f1a3c0e-5b0c-4c36-9d0e-7a1c2b3d4e5f\n",
        "statement/problem.en.md": "Clouds move east.\n",
        "generators/random_city.py": CLOUDS_GENERATOR,
        "input_validators/validate.py": CLOUDS_VALIDATOR,
        "submissions/accepted/solution.py": (HERE.parent / "reference/clouds/solution.py").read_text(),
        "plan.txt": "solution: /submissions/accepted/solution.py\nrandom_salt: run-RUN\ndata:\n  "
        "sample: {data: []}\n"
        "  secret:\n    data:\n    - random: {generate: 'random_city.py {seed:{count}}', count: 50}\n",
    }
    for name, text in files.items():
        made(f"contest/clouds/{name}", text.encode)
    return WORK / "contest" / "clouds"


def _clouds(effort: int, target: float) -> Row:
    package, folder = _package(), WORK / "clouds"
    folder.mkdir(exist_ok=True)

    def has_fifty(tests: Path, suffix: str) -> bool:
        return sum(path.stat().st_size > 0 for path in tests.glob(f"*.{suffix}")) == 50

    # BAPCtools exits with 1 after any warning, so its run is judged by the files that it reports.
    script = NEW_SEED + 'sed "s/RUN/$n/" plan.txt > generators/generators.yaml; "$0" generate -B -S; true'
    peer = Command(
        ["sh", "-c", script, _bapctools()],
        cwd=package,
        verify=lambda printed: printed.count(".in\n") >= 50 and has_fifty(package / "data/secret", "ans"),
    )
    script = NEW_SEED + f'"$0" gen clouds --count 50 --seed $n --effort {effort}'
    own = Command(
        ["sh", "-c", script, TK], cwd=folder, verify=lambda _: has_fifty(folder / "testsets/clouds", "out")
    )
    return compare(
        f"generate 50 clouds tests with answers, effort {effort}", "BAPCtools, warm", peer, own, target
    )


def rows() -> Iterator[Row]:
    for work, sources in LARGE.items():
        if wanted(f"generate {work}"):
            yield _large(work, *sources)
    for effort, target in ((0, 5), (1, 2)):
        if wanted(f"generate clouds effort {effort}"):
            yield _clouds(effort, target)


if __name__ == "__main__":
    report(rows())
