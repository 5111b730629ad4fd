"""Small problems, one for each way of checking, with their tests as seeds."""

import shutil
from pathlib import Path

MEAN = {
    "validators/mean.yaml": """\
title: Mean & count
input: [n, "a[n]"]
output: [total mean]
values: {n: 1..100, a: 0..1e8, total: 0..1e10, mean: {range: 0..1e8, decimals: 0..12}}
check: mean.py:not_all_zero
""",
    "validators/mean.py": "def not_all_zero(values):\n    return any(values.a)\n",
    "checkers/mean.yaml": "mode: floats\ntolerance: 1e-6\n",
    "reference/mean/solution.py": (
        "n = int(input())\ns = sum(map(int, input().split()))\nprint(s, f'{s / n:.9f}')\n"
    ),
    "reference/mean/rounded.py": (
        "n = int(input())\ns = sum(map(int, input().split()))\nprint(s, f'{s / n:.7f}')\n"
    ),
    "reference/mean/wrong/coarse.py": (
        "n = int(input())\ns = sum(map(int, input().split()))\nprint(s, f'{s / n:.2f}')\n"
    ),
    # Within the tolerance, but the total is declared an integer. Kattis's own comparison would accept it.
    "reference/mean/wrong/near-total.py": (
        "n = int(input())\ns = sum(map(int, input().split()))\nprint(s + (s > 10**7), f'{s / n:.9f}')\n"
    ),
    "seeds/mean/sample-1.in": "3\n1 1 2\n",
    "seeds/mean/large.in": "2\n30000000 1\n",
    "seeds/mean/statement.md": "# Mean\n\nPrint the sum and the mean of $n \\le 100$ numbers.\n",
}

_SPLIT = {
    "reference/split/solution.py": "n = int(input())\nprint(1, n - 1)\n",
    "reference/split/other.py": "n = int(input())\nprint(n - 1, 1)\n",
    "reference/split/wrong/too-much.py": "n = int(input())\nprint(1, n)\n",
    "seeds/split/sample-1.in": "5\n",
    "seeds/split/large.in": "90\n",
    "seeds/split/statement.md": "Write n as a sum of two positive integers.\n",
}

# A zero among the two earns half of the points.
SPLIT = {
    **_SPLIT,
    "validators/split.yaml": """\
input: [n]
values: {n: 2..100}
subtasks:
  small: {points: 30, values: {n: ..10}}
  full: {points: 70}
""",
    "checkers/split.yaml": "mode: custom\n",
    "checkers/split.py": """\
def check(values, output, answer):
    a, b = output.int(0, values.n), output.int(0, values.n)
    if a + b != values.n:
        output.reject("the sum is wrong")
    return 1 if a and b else 0.5
""",
    "reference/split/wrong/zero-if-large.py": "n = int(input())\nprint(int(n < 10), n - (n < 10))\n",
}

SPLIT_IN_C = {
    **_SPLIT,
    "validators/split.yaml": "input: [n]\nvalues: {n: 2..100}\n",
    "checkers/split.yaml": "mode: custom\nprotocol: testlib\n",
    "checkers/verdicts.h": "enum { OK, WRONG, FORMAT };\n",
    "checkers/split.c": """\
#include <stdio.h>
#include "verdicts.h"
int main(int count, char **paths) {
    long n, a, b;
    char more;
    FILE *input = fopen(paths[1], "r"), *output = fopen(paths[2], "r");
    if (fscanf(input, "%ld", &n) != 1) return 3;
    if (fscanf(output, "%9ld %9ld %c", &a, &b, &more) != 2) return FORMAT;
    return a > 0 && b > 0 && a + b == n ? OK : WRONG;
}
""",
}

ECHO = {
    "validators/echo.yaml": "input: [n]\nvalues: {n: 1..100}\n",
    "checkers/echo.yaml": "interactor: echo-interactor.py\n",
    "checkers/echo-interactor.py": """\
def interact(values, solution):
    for step in range(3):
        solution.send(values.n + step)
        if solution.int() != 2 * (values.n + step):
            solution.reject("not the double")
""",
    "reference/echo/solution.py": "for _ in range(3):\n    print(2 * int(input()), flush=True)\n",
    "reference/echo/wrong/square.py": (
        "import sys\nfor line in sys.stdin:\n    print(int(line) ** 2, flush=True)\n"
    ),
    "seeds/echo/sample-1.in": "2\n",
    "seeds/echo/large.in": "70\n",
    "seeds/echo/statement.md": "Double each of three numbers.\n",
}

# The same in C, with solutions that part from it in each way.
ECHO_IN_C = {
    **{name: text for name, text in ECHO.items() if not name.startswith("checkers/")},
    "checkers/echo.yaml": "interactor: {program: talk.c, protocol: testlib}\n",
    "checkers/talk.c": """\
#include <stdio.h>
int main(int count, char **paths) {
    int n, twice;
    if (fscanf(fopen(paths[1], "r"), "%d", &n) != 1) return 3;
    for (int step = 0; step < 3; step++) {
        printf("%d\\n", n + step);
        fflush(stdout);
        if (scanf("%d", &twice) != 1) return fputs("wrong output format Unexpected end of file", stderr), 2;
        if (twice != 2 * (n + step)) return 1;
    }
    return 0;
}
""",
}
# It hangs up and looks for stray output, without which BAPCtools warns.
STRICT_ECHO_IN_C = ECHO_IN_C | {
    "checkers/talk.c": ECHO_IN_C["checkers/talk.c"].replace(
        "return 0;", 'fclose(stdout);\nreturn scanf("%d", &n) == 1;'
    )
}
PARTING = {
    "reference/echo/to-the-end.py": "for line in open(0):\n    print(2 * int(line), flush=True)\n",
    "reference/echo/wrong/silent.py": "pass\n",
    "reference/echo/wrong/leaves.py": "import os\nn = int(input())\nos.close(0)\nprint(2 * n)\n",
}


def put(root, files):
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def install(root, files):
    """Writes the problem, and makes its seeds its test set. Returns its name."""
    put(root, files)
    name = next(Path(file).stem for file in files if file.startswith("validators/"))
    shutil.copytree(
        Path(root, "seeds", name), Path(root, "testsets", name), ignore=shutil.ignore_patterns("*.md")
    )
    return name


def contents(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in Path(root).rglob("*")
        if path.is_file()
    }
