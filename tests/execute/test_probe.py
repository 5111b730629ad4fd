import pytest

from setterkit.execute.probe.python.client import PythonProbe
from setterkit.execute.probe.python.mutants import mutants_of
from setterkit.execute.probe.records import ITSELF, RELATIONS, ProbeFailed

ADDERS = {
    "input": "print(sum(map(int, input().split())))",
    "buffer": "import sys\n"
    "sys.stdout.buffer.write(b'%d\\n' % sum(map(int, sys.stdin.buffer.read().split())))",
    "open": "with open(0) as f, open(1, 'w') as out:\n    print(sum(map(int, f.read().split())), file=out)",
    "os": "import os\nos.write(1, b'%d\\n' % sum(map(int, os.read(0, os.fstat(0).st_size).split())))",
    "exit": "a, b = map(int, input().split())\nprint(a + b)\nexit()\nprint('more')",
    "rebound": "import sys\ninput = sys.stdin.readline\nprint = sys.stdout.write\n"
    "print(f'{eval(input().replace(chr(32), chr(43)))}\\n')",
    "thread": "import threading\ndef main():\n    print(sum(map(int, input().split())))\n"
    "threading.stack_size(1 << 26)\nthreading.Thread(target=main).start()",
    "recursion": "import sys\nsys.setrecursionlimit(10**6)\nf = lambda n: n and 1 + f(n - 1)\n"
    "print(f(50000) - 50000 + sum(map(int, input().split())))",
    "atexit": "import atexit\natexit.register(lambda: print(total))\ntotal = sum(map(int, input().split()))",
    "numpy": "import numpy as np\nprint((np.array(input().split(), dtype=int) * np.ones(2, int)).sum())",
    "classes": "from dataclasses import dataclass\n@dataclass\nclass P:\n    a: int\n    b: int\n"
    "match P(*map(int, input().split())):\n    case P(-1, 1 + 2j): pass\n    case P(a, b): print(a + b)",
}


@pytest.fixture(scope="module")
def probe():
    with PythonProbe("print(input())") as opened:
        yield opened


def run(probe, source, data=b"", limit=100_000):
    return probe.run(data, limit, [probe.add(source)])[0]


@pytest.mark.parametrize("way", ADDERS)
def test_runs_programs_however_they_read_and_write(probe, way):
    variant = probe.add(ADDERS[way])
    outputs = [probe.run(data, 100_000, [variant])[0].output for data in (b"2 3\n", b"40 2\n")]
    assert outputs == [b"5\n", b"42\n"]


def test_named_files_stand_in_for_the_streams():
    source = "print('noise')\nopen('output.txt', 'w').write(open('input.txt').read().upper())"
    with PythonProbe(source, "input.txt", "output.txt") as probe:
        assert probe.trace(b"ab\n", 100).output == b"AB\n"


@pytest.mark.parametrize(
    "source",
    [
        "while True: pass",
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "def f(): f()\nf()",
        "print(list(map(lambda x: x, range(10**12))))",
        "n = 9\nprint(n ** n**9)",
        "n = 10**12\nprint([0] * n)",
        "print(sum(range(10**15)))",
        "x = 3\nfor _ in range(60): x *= x",
        "import time\nwhile time.time() < 100: pass",
    ],
)
def test_an_endless_program_runs_out_of_steps(probe, source):
    assert run(probe, source, limit=5000) == (None, 5000)


def test_a_growing_sequence_is_charged_by_its_length(probe):
    assert run(probe, "s = ''\nfor _ in range(50000): s = s + 'ab'") == (None, 100_000)


def test_steps_are_rounds_and_calls(probe):
    assert run(probe, "def f(): pass\nfor _ in range(10): f()\n[0 for _ in 'abc']") == (b"", 23)


def test_a_failure_has_no_output(probe):
    for source in ("print(1)\n1 // 0", "import sys\nsys.exit(3)", "input()", "def"):
        assert run(probe, source).output is None


def test_survives_the_end_of_its_process(probe):
    fatal, fine = probe.add("import os, signal\nos.kill(os.getpid(), signal.SIGTERM)"), probe.add("print(7)")
    results = probe.run(b"x\n", 100, [fine, fatal, fine, ITSELF])
    assert [result.output for result in results] == [b"7\n", None, b"7\n", b"x\n"]


def test_runs_share_no_state_and_no_chance(probe):
    source = (
        "import decimal, random\n"
        "print(decimal.getcontext().prec, random.random(), 'x' in globals(), hash('a'))\n"
        "decimal.getcontext().prec, x = 5, 1"
    )
    first, second = run(probe, source), run(probe, source)
    with PythonProbe(source) as other:
        assert first.output == second.output == other.trace(b"", 100).output
    assert first.output.startswith(b"28 ")


def test_a_trace_shows_branches_and_how_near_a_comparison_came():
    source = "n = int(input())\nif 3 * n == 999:\n    print('hit')\nelse:\n    print(n % 100)\n"
    with PythonProbe(source) as probe:
        miss, hit = probe.trace(b"298\n", 100), probe.trace(b"333\n", 100)
        assert probe.layout.block_lines == [1, 3, 5]
    assert (miss.hits, hit.hits) == ([1, 0, 1], [1, 1, 0])
    assert miss.near == {0: (-105, 894, 999), 1: (-2, 298, 300)}
    assert hit.masks == [1 << RELATIONS.index("equal"), 0]


def test_tracing_keeps_the_order_and_number_of_evaluations():
    source = (
        "def v(x):\n    print(x, end=' ')\n    return x\n"
        "a = [7]\na[v(0)] %= v(4)\nb = v(9)\nb //= v(2)\n"
        "print(v(1) < v(0) < v(5), v(2) in map(v, [2, 3]), min(v(4), v(3)), v(0) if v(1) else v(8), a, b)"
    )
    with PythonProbe(source) as probe:
        assert probe.trace(b"", 1000).output == b"0 4 9 2 1 0 2 2 4 3 1 0 False True 3 0 [3] 4\n"


def test_a_mutant_runs_as_its_own_source_does():
    source = (
        "import sys\ndef f(n):\n    return 1 if n < 2 else n * f(n - 1)\nn = int(input()); print(f(n) % 7)\n"
    )
    with PythonProbe(source) as probe:
        mutants = mutants_of(source)
        patched = probe.run(b"5\n", 999, [probe.add(mutant) for mutant in mutants])
        assert patched == probe.run(b"5\n", 999, [probe.add(mutant.apply(source)) for mutant in mutants])
    assert len({result.output for result in patched}) > 4


def test_refuses_a_program_that_does_not_compile():
    with pytest.raises(ProbeFailed):
        PythonProbe("return")


def test_counts_each_edge_even_of_a_run_that_is_cut_off():
    with PythonProbe("for i in range(int(input())):\n    if i % 3: pass\nprint(i)") as probe:
        whole, cut = probe.count(b"30000\n", 10**6), probe.count(b"30000\n", 300)
    assert whole.output == b"29999\n" and sorted(whole.edges.values()) == [1, 10000, 20000, 30000]
    assert (cut.output, cut.steps, max(cut.edges.values())) == (None, 300, 300)
