"""What `tk contest run` adds to the compilers and programs of a class: 30 people, 3 problems, 50 tests.

The peer is a bare loop that builds each program and runs it on each test, with no sandbox and no checking.
Both start with no cached build. Needs Linux, bubblewrap and g++. TK_BENCH_CLASS sets the number of people.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import TK, wanted

from setterkit.store.workspace import shipped_root

CLASS = int(os.environ.get("TK_BENCH_CLASS", "30"))
# ruff: noqa: E501
HEAD = "#include <bits/stdc++.h>\nusing namespace std;\n"
CPP = {
    "clouds": """int main() { int h, w; cin >> h >> w; for (string s; h-- && cin >> s;)
  for (int j = 0, t = -1; j < w; j++) cout << (t = s[j] == 'c' ? 0 : t + (t >= 0)) << " \\n"[j == w - 1]; }""",
    "minesweeper": """int main() { int n; string s; cin >> n >> s; s = "." + s + ".";
  for (int i = 1; i <= n; i++) cout << char(s[i] == '*' ? '*' : '0' + (s[i-1] == '*') + (s[i+1] == '*'));
  cout << '\\n'; }""",
    "world-tour": """int main() { int n, m; cin >> n >> m; vector<int> a(m), p(n); vector<string> s(n);
  for (int& x : a) cin >> x;
  for (int i = 0; i < n; i++) { cin >> s[i]; p[i] = i + 1; for (int j = 0; j < m; j++) p[i] += a[j] * (s[i][j] == 'o'); }
  int top = *max_element(p.begin(), p.end());
  for (int i = 0; i < n; i++) { vector<int> r; for (int j = 0; j < m; j++) if (s[i][j] == 'x') r.push_back(a[j]);
    sort(r.rbegin(), r.rend()); int k = 0; for (int x = p[i]; x < top;) x += r[k++]; cout << k << '\\n'; } }""",
}


def cpu_of(work: Callable[[], None]) -> float:
    before = sum(os.times()[2:4])
    work()
    return sum(os.times()[2:4]) - before


def measure(folder: Path, language: str) -> None:
    people = folder / language
    for person in range(CLASS):
        (own := people / f"person{person}").mkdir(parents=True)
        for name, source in CPP.items():
            if language == "C++":
                (own / f"{name}.cpp").write_text(f"// {person}\n{HEAD}{source}\n")
            else:
                source = (shipped_root() / "reference" / name / "solution.py").read_text("utf-8")
                (own / f"{name}.py").write_text(f"# {person}\n{source}", "utf-8")

    def build_and_run(path: Path) -> None:
        command = [sys.executable, path]
        if language == "C++":
            command = [folder / f"{path.parent.name}-{path.stem}"]
            subprocess.run(["g++", "-std=gnu++20", "-O2", path, "-o", *command], check=True)
        for test in (folder / "testsets" / path.stem).glob("*.in"):
            with test.open("rb") as input:
                subprocess.run(command, stdin=input, capture_output=True, check=True)

    def bare() -> None:
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            list(threads.map(build_and_run, people.glob("*/*")))

    def ours() -> None:
        call = [TK, "-C", folder, "contest", "run", people, "--json", "--csv", folder / "marks.csv"]
        marks = json.loads(subprocess.run(call, capture_output=True, check=True).stdout)
        assert [person["total"] for person in marks["people"]] == [300] * CLASS

    theirs, own_time = cpu_of(bare), cpu_of(ours)
    print(f"| {language} | {theirs:.1f} s | {own_time:.1f} s | {own_time / theirs - 1:+.0%} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        os.environ["TK_CACHE"] = f"{work}/cache"
        for problem in CPP:
            subprocess.run([TK, "-C", work, "gen", problem, "--effort", "0"], capture_output=True, check=True)
        print(f"| {CLASS} people in | Bare CPU time | `tk contest run` | Difference |\n|---|---|---|---|")
        for each in filter(wanted, ("C++", "Python")):
            measure(Path(work), each)
