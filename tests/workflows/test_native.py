"""`tk gen` and `tk audit` with a compiled reference."""

import shutil
import sys
from functools import partial

import pytest

from setterkit.search import session
from setterkit.workflows.audit.records import Mutants

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("gcc"), reason="needs GCC on Linux"
)


def in_c(body):
    return f'#include <stdio.h>\nint main(void) {{\nlong long n; scanf("%lld", &n);\n{body}\n}}\n'


@pytest.fixture(autouse=True)
def problem(monkeypatch, write):
    monkeypatch.setattr(session, "WORK", 1_200_000)
    write("validators/p.yaml", "input: [n]\nvalues: {n: 1..1e12}")


def generated(tk, tmp_path):
    done = tk("gen", "p", "--count", 25, "--seed", 1, "--no-answers")
    assert done.code == 0
    return [
        int(path.read_text()) for path in sorted(tmp_path.glob("testsets/p/**/*.in"))
    ], done.out + done.err


def findings(tk, write, answers, effort):
    for n, answer in answers.items():
        write(f"up/{n}.in", f"{n}\n")
        write(f"up/{n}.out", f"{answer}\n")
    report = tk("audit", "p", "--tests", "up", "--json", "--effort", effort).json
    return report, {finding["code"]: finding for finding in report["findings"]}


def test_finds_a_number_that_only_the_arithmetic_knows_and_the_same_again(tk, write, tmp_path):
    write("reference/p/solution.c", in_c('puts(7 * n + 11 == 864197534 ? "Yes" : "No");'))
    write("reference/p/wrong/odd.c", in_c('puts(7 * n + 11 == 864197534 || n % 32 == 21 ? "Yes" : "No");'))
    found, _ = generated(tk, tmp_path)
    assert {123456788, 123456789, 123456790} <= set(found) and any(n % 32 == 21 for n in found)
    assert generated(tk, tmp_path)[0] == found


def test_without_probes_it_uses_the_constants_and_says_so(tk, write, tmp_path, monkeypatch):
    monkeypatch.setattr("setterkit.execute.probe.native.build._OPTIONS", ("-fno-such-probe",))
    write("reference/p/solution.c", in_c('puts(n == 31415926 ? "Yes" : "No");'))
    found, said = generated(tk, tmp_path)
    assert 31415926 in found
    assert "saw no branch, comparison or mutant of reference/p/solution.c" in " ".join(said.split())


def test_a_compiled_mutant_that_passes_makes_the_set_weak(tk, write):
    write("reference/p/solution.c", in_c('printf("%lld\\n", n < 5000 ? n : 7);'))
    report, found = findings(tk, write, {1: 1, 4999: 4999, 10**12: 7}, 1)
    assert found["mutant-survives"]["weak"] and "undefined-behaviour" not in found
    survivors = {each["after"]: each["input"] for each in report["mutants"]["survivors"]}
    assert survivors['printf("%lld\\n", n <= 5000 ? n : 7);'] == "5000\n"


def test_the_sanitizers_name_the_line_and_the_test(tk, write):
    write("reference/p/solution.c", in_c('printf("%lld\\n", n % 7);'))
    write("reference/p/wide.c", in_c('volatile long long x = n * n;\nprintf("%lld\\n", n % 7);'))
    past = 'char *volatile a = __builtin_calloc(5, 1); int k = n % 7;\nprintf("%d\\n", a[k] == 99 ? 0 : k);'
    write("reference/p/past.c", in_c(past))
    report, _ = findings(tk, write, {1: 1, 5: 5, 10**12: 1}, 0)
    said = [f["message"] for f in report["findings"] if f["code"] == "undefined-behaviour" and f["weak"]]
    assert said[0] == "reference/p/past.c:5: on test 5: heap-buffer-overflow"
    assert said[1].startswith("reference/p/wide.c:4: on test 1000000000000: signed integer overflow")
    assert len(said) == 2


def test_sanitizers_that_cannot_start_are_reported(tk_process, write):
    import resource

    write("reference/p/solution.c", in_c('printf("%lld\\n", n % 7);'))
    capped = partial(tk_process, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 34,) * 2))
    assert "does not start" in findings(capped, write, {1: 1}, 0)[1]["no-sanitizer"]["message"]


def test_a_reference_that_is_heavy_on_every_input_is_searched(tk, write, tmp_path, monkeypatch):
    monkeypatch.setattr("setterkit.workflows.search.strengthen.WORK", 3_000_000)
    loop = "long long s = n; for (int i = 0; i < 90000; i++) if (s % 3 < i % 5) s = s / 2 + i;"
    write("reference/p/solution.c", in_c(loop + '\nprintf("%lld\\n", s + n);'))
    assert "no search" not in generated(tk, tmp_path)[1]


ARRAY = 'limits: {time: 0.2s}\ninput: [n, "a[n]"]\nvalues: {n: 1..50000, a: 1..1e9}'
INSERTION_SORT = """static int a[50000];
for (int i = 0, j, x; i < n && scanf("%d", &x); a[j] = x, i++)
  for (j = i; j && a[j - 1] > x; j--) a[j] = a[j - 1];
printf("%d\\n", a[0]);"""


def test_the_audit_finds_an_input_that_is_harder_than_any_test(tk, write, monkeypatch):
    monkeypatch.setattr("setterkit.workflows.audit.effort._WORK", 400_000)
    monkeypatch.setattr("setterkit.workflows.audit.examine._mutants", lambda *_: Mutants("", (), "untried"))
    write("validators/p.yaml", ARRAY.replace("50000", "5000"))
    write("reference/p/solution.c", in_c(INSERTION_SORT))

    def harder(name, values):
        write(f"up/{name}.in", f"5000\n{' '.join(map(str, values))}\n")
        found = tk("audit", "p", "--tests", "up", "--json").json["findings"]
        return [each["message"] for each in found if each["code"] == "harder-input"]

    [message] = harder("sorted", range(1, 5001))
    assert message.startswith("reference/p/solution.c takes ")
    assert harder("reversed", range(5000, 0, -1)) == []


def test_stress_breeds_an_input_that_a_compiled_solution_is_too_slow_on(tk, write, monkeypatch):
    monkeypatch.setattr("setterkit.workflows.stress.hunt._SHARES", (0, 0, 1))
    write("validators/p.yaml", ARRAY.replace("0.2s", "0.1s"))
    least = 'int x, m = 1e9; while (n-- && scanf("%d", &x)) m = x < m ? x : m;\nprintf("%d\\n", m);'
    write("reference/p/solution.c", in_c(least))
    write("slow.c", in_c(INSERTION_SORT.replace("static", "static volatile")))
    done = tk("stress", "p", "slow.c", "--seconds", 100, "--shrink-seconds", 0.01, "--json", "--no-sandbox")
    assert (done.code, done.json["verdict"]) == (1, "TLE")
