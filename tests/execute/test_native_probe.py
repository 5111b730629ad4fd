import shutil
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from setterkit.execute.pool import sandbox_fault
from setterkit.execute.probe.python.meter import Recorder
from setterkit.execute.probe.records import ProbeFailed
from setterkit.execute.probe.table import open_probe
from setterkit.execute.program import program_from
from setterkit.execute.records import Job
from setterkit.execute.run import run

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("g++"), reason="needs GCC on Linux"
)

STREAMS = SimpleNamespace(input_file=None, output_file=None)
ERRANDS = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <pthread.h>
pthread_spinlock_t lock;
int table[1 << 20];
int read(void) { int n = 0; scanf("%d", &n); return n; }
int main(void) {
    for (int i = 0; i < 1 << 20; i++) table[i] = table[i / 2] + 1;
    int errand = read(), n = read();
    volatile int sum = 0;
    if (errand == 0) for (int i = 0; i < n; i++) sum += i % 3;
    if (errand == 1) for (;;) sum++;
    if (errand == 2) for (;;) puts("x"), fflush(stdout);
    if (errand == 3) for (;;) memset(table, sum++, sizeof table);
    if (errand == 4) abort();
    if (errand == 5) while (clock() < CLOCKS_PER_SEC / 50) sum += time(0);
    if (errand == 6) sum = !!fopen(SECRET, "r");
    if (errand == 7) pthread_spin_init(&lock, 0), pthread_spin_lock(&lock), pthread_spin_lock(&lock);
    printf("%d\n", sum);
}
""".replace("SECRET", f'"{__file__}"')
MACROS = r"""#include <algorithm>
#include <cassert>
#include <cstdio>
#include <string>
#define rep(i, n) for (int i = 0; i < (n); ++i)
const long long INF = 1e18;
struct Odd { int v; bool operator<(const Odd &o) const { return v < o.v; } };
constexpr int twice(int x) { return x + x; }
int cells[twice(4)];
int main() {
    long long a, b, low = INF;
    char word[20];
    scanf("%lld %lld %s", &a, &b, word);
    assert(b > 0);
    rep(i, 3) low = std::min(low, a * i - b);
    if (a < b) puts("less");
    if (Odd{1} < Odd{2} && std::string(word) == "kitten") puts("cat");
    auto rest = [&] { return a % b; };
    printf("%lld %lld\n", low, rest() + a * b);
}
"""


def opened(name, source, spec=STREAMS, sandboxed=False, **options):
    return open_probe(program_from(name, source.encode(), sandboxed=sandboxed), spec, **options)


@pytest.fixture(scope="module")
def errands():
    with opened("errands.c", ERRANDS) as probe:
        yield probe


@pytest.fixture(scope="module")
def inside():
    with opened("macros.cpp", MACROS, inside=True) as probe:
        yield probe


def test_counts_each_edge_the_same_every_time(errands):
    first, again, more = (errands.count(b"0 %d\n" % n, 10**6) for n in (3_000_000, 3_000_000, 6_000_000))
    assert first == again and first.output == b"3000000\n"
    assert max(more.edges.values()) - max(first.edges.values()) == 3_000_000
    assert first.steps == errands.run(b"0 3000000\n", 10**6)[0].steps < more.steps


@pytest.mark.parametrize("errand", [1, 2, 3, 7])
def test_steps_end_an_endless_run(errands, errand):
    assert errands.run(b"%d 0\n" % errand, 50_000) == [(None, 50_000)]
    assert errands.run(b"0 3\n", 50_000)[0].output == b"3\n"


def test_a_crash_is_no_lack_of_steps(errands):
    output, steps = errands.run(b"4 0\n", 50_000)[0]
    assert output is None and 0 < steps < 50_000


def test_the_clock_follows_the_steps(errands):
    first, again = errands.run(b"5 0\n", 10**6, [-1, -1])
    assert first == again and first.output and 200_000 <= first.steps < 201_000


def test_a_late_start_fills_the_tables_once(errands):
    with errands.started_late() as late:
        output, steps = late.run(b"0 3\n", 50_000)[0]
    assert output == b"3\n" and 100 * steps < errands.run(b"0 3\n", 50_000)[0].steps


@pytest.mark.skipif(sys.platform == "linux" and bool(sandbox_fault()), reason="needs the sandbox")
def test_an_imported_program_stays_in_the_sandbox(errands):
    with opened("errands.c", ERRANDS, sandboxed=True) as boxed:
        assert [each.run(b"6 0\n", 50_000)[0].output for each in (errands, boxed)] == [b"1\n", b"0\n"]


def test_named_files_stand_in_for_the_streams():
    source = '#include <stdio.h>\nint main(void) { puts("noise");'
    source += ' fputc(fgetc(fopen("in.txt", "r")) + 1, fopen("out.txt", "w")); }'
    with opened("files.c", source, SimpleNamespace(input_file="in.txt", output_file="out.txt")) as probe:
        assert [probe.run(data, 1000)[0].output for data in (b"a", b"x")] == [b"b", b"y"]


def test_says_what_it_lacks():
    program = program_from("a.c", b"int main(void) { return 0; }")
    build = (*program.language.build, "-Werror", "-fno-sanitize-coverage=no-such-probe")
    with pytest.raises(ProbeFailed, match=r"does not build with the probe: .*no-such-probe"):
        open_probe(replace(program, language=replace(program.language, build=build)), STREAMS)
    with pytest.raises(ProbeFailed, match="no probe for rust"):
        opened("a.rs", "fn main() {}")


def test_sees_the_branches_inside_macros_and_the_words(inside):
    trace, layout = inside.trace(b"1 2 mitten\n", 1000), inside.layout
    assert trace.output == b"less\n-2 3\n"
    assert [hits for line, hits in zip(layout.block_lines, trace.hits, strict=True) if line in (15, 16)] == [
        3,
        0,
        1,
    ]
    assert (1, "mitten", "kitten") in trace.near.values()


@pytest.mark.parametrize(
    ("a", "b"),
    [(0, 1), (5, 5), (6, 5), (4, 5), (-7, 3), (2, 90), (2**30, 2**30), (10**9 + 3, 10**9), (17, 5)],
)
def test_records_a_site_as_pythons_probe_does(inside, a, b):
    trace, twin = inside.trace(b"%d %d x\n" % (a, b), 1000), Recorder(0, 2)
    for site, meet in enumerate((twin.right, twin.divisor)):
        twin.left(site, a)
        meet(site, b)
    sites = [list(inside.layout.site_lines).index(line) for line in (16, 18)]
    assert [trace.masks[site] for site in sites] == twin.masks
    assert [trace.near.get(site) for site in sites] == [twin.near.get(site) for site in (0, 1)]


def test_keeps_the_mutants_that_compile(inside):
    changed = {mutant.after for mutant in inside.layout.mutants}
    assert {
        'if (a <= b) puts("less");',
        "long long a, b, low = 1000000000;",
        "for (int i = 1; i < (3); ++i) low = std::min(low, a * i - b);",
        "for (int i = 0; i < (3); ++i) low = std::max(low, a * i - b);",
    } <= changed
    assert not any("Odd{1} <= " in line or "assert" in line or "(int)(x + x)" in line for line in changed)


@pytest.mark.parametrize("change", ["rest() + (int)(a * b)", "a / b;", 'if (1) puts("less'])
def test_a_mutant_answers_as_its_own_build_does(inside, change):
    [mutant] = [mutant for mutant in inside.layout.mutants if change in mutant.after]
    data = b"3000000007 100000 kitten\n"
    changed, itself = inside.run(data, 1000, [inside.add(mutant), -1])
    alone = run(Job(program_from("mutant.cpp", mutant.apply(MACROS).encode()), data))
    assert changed.output == alone.stdout != itself.output
