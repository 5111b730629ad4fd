import json

import pytest

from exchange.fixtures import put
from setterkit.jury.jury import open_jury
from setterkit.workflows.audit.statements import statement_findings

DESCRIPTION = """\
input: [n k, 'a[n]', s, x]
values:
  n: 1..2e5
  k: 1..n
  a: -1e9..1e9
  s: {chars: a-z, length: 1..100}
  x: {range: 0.01..0.99, decimals: 2}
require: [sum(a) <= 1e12]
subtasks:
  small: {points: 30, values: {n: ..1000}}
  few: {points: 30, require: [k < 11]}
  full: {points: 40}
"""


def findings(folder, text):
    put(folder, {"validators/p.yaml": DESCRIPTION, "seeds/p/statement.uk.md": text})
    return list(statement_findings(open_jury(folder, "p")))


@pytest.mark.parametrize(
    "text",
    [
        r"$1 \le k \le n \le 2 \cdot 10^5$, $|a_i| \le 10^9$, 0 < |s| < 101, $0 < x < 1$, k ≤ 200 000",
        r"$\sum a_i \le 10^{12}$, $1 \le i \le 5$",
        "If $n < 5$ or $a_i > 0$, stop.\n\n"
        "## Input\n\n{{n.range}}, $1 \\le k \\le {{n.max}}$\n\n## Notes\n\n1 ≤ n ≤ 3",
        "## Обмеження\n\n1 ≤ N ≤ 200000\n\n## Оцінювання\n\n- n ≤ 1000\n- k ≤ 10\n",
        "## Input\n\n$1 \\le n \\le 200000$, $0 \\le n_i \\le 7$, $3 \\le N \\le 5$",  # three things
        "Time limit: 2000 ms\n\nMemory limit: 256 MB\n\nA train waits 5 seconds.",
        "<!-- 1 ≤ n ≤ 7 -->\n\n```\n1 <= n <= 7\n```\n",
    ],
)
def test_limits_that_agree_and_mere_inequalities_pass(tmp_path, text):
    assert findings(tmp_path, text) == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "# A\n\n## Input\n\n$1 \\le n \\le 10^5$",
            "uk.md:5 says 1 <= n <= 10^5, but the description has n <= 200000",
        ),
        ("## Input\n\n$2 \\le N \\le 200\\,000$", "n >= 1"),
        ("## Input\n\n1 ≤ n ≤ 1000", "n <= 200000"),  # a subtask's, given as the problem's
        ("## Input\n\n1 ≤ n < 200000", "n <= 200000"),
        ("# A\n\nОбмеження: 1 сек., 256 МіБ", "md:3 gives the time limit as 1s, but the description has 2s"),
        ("Memory limit: 1 GB", "has 256MiB"),
        ("Here n ≤ 10⁶.", "n <= 200000"),
        ("## Input\n\n$|a_i| \\le 10^6$", "|a| <= 1e9"),
        ("## Input\n\n$|s| \\le 10$", "|s| <= 100"),
        ("## Input\n\n$\\sum a_i \\le 10^9$", "sum(a) <= 1e12"),
        ("## Scoring\n\n- $n \\le 2000$", "no subtask with that bound"),
    ],
)
def test_a_limit_that_differs_is_a_weakness(tmp_path, text, said):
    (found,) = findings(tmp_path, text)
    assert (found.code, found.weak) == ("statement-limit", True) and said in found.message


def test_the_audit_reports_it_and_a_bad_formula(tk, tmp_path):
    files = {"validators/p.yaml": "input: [n]\nvalues: {n: 1..2}\n", "t/1.in": "1\n", "t/2.in": "2\n"}
    put(tmp_path, {**files, "seeds/p/statement.md": "$1 \\le n \\le 3$\n\n$\\foo$"})
    done = tk("audit", "p", "--tests", "t", "--json")
    codes = [finding["code"] for finding in json.loads(done.out)["findings"]]
    assert done.code == 1 and codes[:2] == ["statement-limit", "statement"]
