"""The files of a new problem: a small, whole one, to be edited into the real one."""

from __future__ import annotations

import os
from pathlib import Path

from setterkit.infer.rules import plain_or_quoted
from setterkit.loader.yamlfile import schema_path

_DESCRIPTION = """\
limits: {time: 2s, memory: 256MiB}
input:            # one item for each line of the input
  - n
  - a[n]          # n values on one line
output:           # optional: the answers are held to it
  - total
values:
  n: 1..1000
  a: -1e9..1e9
  total: -1e12..1e12
# require:
#   - distinct(a)
# subtasks:
#   small: {points: 30, values: {n: ..10}}
#   full: {points: 70}
"""

_CHECKER = """\
mode: exact       # or lines, tokens, floats (with `tolerance: 1e-6`), unordered, custom
# allow: [trailing-spaces, missing-final-newline]
"""

CLASS_CHECKER = """\
# Pupils' programs often end their lines as Windows does, and leave out the last newline.
allow: [crlf, missing-final-newline]    # also: trailing-spaces, trailing-blank-lines
"""

_PLAN = """\
count: 30         # tests, with the samples; `tk gen --count N` overrides it
"""

_SOLUTION = """\
input()
print(sum(map(int, input().split())))
"""

_WRONG = """\
# expect: WA
# The sum overflows 32 bits.
input()
total = sum(map(int, input().split()))
print((total + 2**31) % 2**32 - 2**31)
"""

_STATEMENT = """\
Find the sum of $n$ integers.

## Input

The first line has $n$, from 1 to 1000. The second has $n$ integers, each from $-10^9$ to $10^9$.

## Output

Print their sum.
"""


def schema_line(workspace: Path, schema: str) -> str:
    """Tells an editor where the schema is: by a relative path if tk is installed inside the workspace."""
    path = schema_path(schema).absolute()
    inside = path.is_relative_to(workspace)
    where = Path(os.path.relpath(path, workspace / "validators")).as_posix() if inside else path.as_uri()
    return f"# yaml-language-server: $schema={where}\n"


def heading(workspace: Path, title: str) -> str:
    return f"{schema_line(workspace, 'problem')}title: {plain_or_quoted(title)}\n"


def title_of(name: str) -> str:
    words = name.replace("-", " ").replace("_", " ").strip() or name
    return words[0].upper() + words[1:]


def skeleton(workspace: Path, name: str) -> dict[str, bytes]:
    files = {
        f"validators/{name}.yaml": heading(workspace, title_of(name)) + _DESCRIPTION,
        f"gen/{name}.yaml": schema_line(workspace, "plan") + _PLAN,
        f"checkers/{name}.yaml": schema_line(workspace, "checker") + _CHECKER,
        f"reference/{name}/solution.py": _SOLUTION,
        f"reference/{name}/wrong/overflow.py": _WRONG,
        f"seeds/{name}/sample-1.in": "3\n5 -2 4\n",
        f"seeds/{name}/sample-1.out": "7\n",
        f"seeds/{name}/statement.md": f"# {title_of(name)}\n\n{_STATEMENT}",
    }
    return {path: text.encode() for path, text in files.items()}
