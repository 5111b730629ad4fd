import os
from dataclasses import replace

import pytest

from programs import MIB, in_and_out, linux, needs, needs_sandbox, ran
from setterkit.base.errors import JuryError, UsageError
from setterkit.execute import build, pool
from setterkit.execute.languages import LANGUAGES, language_of
from setterkit.execute.program import load_program, program_from
from setterkit.execute.records import Job
from setterkit.execute.run import run
from setterkit.model.format import Limits

DOUBLERS = [
    ("python3", "heapq.py", "import heapq; heapq.heapify([]); print(2 * int(input()))"),
    ("pypy3", "a.py", "#!/usr/bin/env pypy3\nimport __pypy__; print(2 * int(input()))"),
    ("gcc", "-o.c", '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }'),
    ("g++", "A.CPP", '#include <cstdio>\nint main() { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }'),
    (
        "rustc",
        "my file.rs",
        "fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); "
        'println!("{}", 2 * s.trim().parse::<i32>().unwrap()); }',
    ),
    ("fpc", "a.pas", "program other; uses math; var n: longint; begin read(n); writeln(max(0, 2 * n)) end."),
]
JAVA = """\ufeffpackage school; // public class Decoy
class Helper { public static class Inner {} }
public final class Twice {
    static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }
    public static void main(String[] args) {
        int mib = new java.util.Scanner(System.in).nextInt();
        System.out.println(mib > 0 ? new byte[mib << 20].length >> 20 : down(500000));
    }
}"""


@needs_sandbox
@pytest.mark.parametrize(
    ("name", "source"), [pytest.param(n, s, marks=needs(t), id=t) for t, n, s in DOUBLERS]
)
def test_each_language_runs_and_reports_a_syntax_error(name, source):
    assert ran(source, b"21\n", name=name, sandboxed=True, limits=Limits(processes=1)).stdout == b"42\n"
    refused = ran(source.replace("(", ")(", 1), name=name, sandboxed=True)
    assert refused.status == "CE" and "error" in refused.message.lower()


@needs_sandbox
@needs("javac")
def test_java_has_any_class_name_a_deep_stack_and_most_of_the_memory():
    runs = [
        ran(JAVA, n, name="1.java", sandboxed=True, limits=Limits(9, 256 * MIB, processes=1))
        for n in (b"0", b"190", b"300")
    ]
    assert [(done.status, done.stdout) for done in runs] == [
        ("OK", b"500000\n"),
        ("OK", b"190\n"),
        ("MLE", b""),
    ]


@in_and_out
def test_a_syntax_error_at_run_time_is_no_ce(sandboxed):
    assert ran("eval('1 +')", sandboxed=sandboxed).status == "RE"


@needs("gcc")
def test_builds_are_cached_by_content(monkeypatch):
    source = f"int main(void) {{ return 7; }} // {os.urandom(4).hex()}"
    assert ran(source, name="a.c").exit_code == 7
    build._built.clear()
    monkeypatch.setattr(build, "launch", lambda command: pytest.fail("built again"))
    assert ran(source, name="other.c").exit_code == 7
    with pytest.raises(pytest.fail.Exception):
        ran(source + " ", name="a.c")


@pytest.mark.parametrize(
    ("tool", "said"),
    [("no-such-compiler", "not on the PATH"), pytest.param("false", "an empty program", marks=linux)],
)
def test_a_missing_or_broken_compiler_is_no_verdict(tool, said):
    language = replace(language_of("a.c"), build=(tool, "{source}"))
    with pytest.raises(JuryError, match=f"(?s){said}.*apt install gcc"):
        run(Job(program_from("a.c", b"int main() {}", languages=[language])))


def test_an_unknown_suffix_lists_the_known_ones(write):
    with pytest.raises(UsageError, match=r"(?s)a\.txt: no language has the suffix '\.txt'.*\.cpp"):
        load_program(write("a.txt", ""))
    assert [language_of(name, LANGUAGES).name for name in ("a.c", "a.C", "A.PAS")] == ["c", "cpp", "pascal"]


def test_only_the_modules_that_it_names_come_along(write):
    write("first.py", "import second\nX = second.X")
    write("second.py", "X = 5")
    write("third.py", "")
    program = load_program(write("main.py", "from first import X\nprint(X)"), beside=True)
    assert [name for name, _ in program.files[1:]] == ["first.py", "second.py"]
    assert run(Job(program, quick=True)).stdout == b"5\n"


SAME_WHEN_FORKED = [
    "import sys; print(__name__, sys.argv[1:], sys.stdin.read(), 'é', {'a', 'b', 'c', 'd'})",
    "import os; print(os.read(0, os.fstat(0).st_size))",
    "from sys import stdin, stdout; stdout.buffer.write(stdin.buffer.readline())",
    "out = open(1, 'w'); out.write(open(0).read())",
    "import atexit; atexit.register(print, 'last'); print('first')",
    "import threading, time; threading.Thread(target=lambda: (time.sleep(0.05), print('late'))).start()",
    "import io, sys; print('a'); sys.stdout = io.StringIO(); print('b')",
    "class Out:\n  def __del__(self): print('gone')\nout = Out()",
    "def g():\n  try: yield\n  finally: print('closed')\nx = g(); next(x)",
    "import sys; print(1); sys.stdout.close()",
    "print(1); exit(3)",
    "raise SystemExit('why')",
    "print(1); [][0]",
    "def f(n): return n and 1 + f(n - 1)\nprint(f(997))",
    "import sys, functools; sys.setrecursionlimit(10**6)\n"
    "f = functools.cache(lambda n: n and 1 + f(n - 1)); print(f(50000))",
    "import math; print(hasattr(math, 'mark')); math.mark = 1",
    "import dataclasses, pickle\n@dataclasses.dataclass\nclass A: x: int\n"
    "print(pickle.loads(pickle.dumps(A(1))))",
    "print(",
    "print(1) # привет".encode("cp1251"),
    "# coding: cp1251\nprint('привет')".encode("cp1251"),
    "\ufeffprint(1)\r\n",
    "import sys; sys.setrecursionlimit(50)\ndef f(n): return n and 1 + f(n - 1)\nprint(f(47))",
]


@linux
@pytest.mark.parametrize("source", SAME_WHEN_FORKED)
def test_the_fork_server_changes_no_result(source):
    ways = {"fresh": True}, {}, {"quick": True}, {"quick": True}
    runs = [ran(source, b"1 2\r\n3\n", args=("x",), **way) for way in ways]
    assert len({(done.status, done.exit_code, done.stdout, done.message) for done in runs}) == 1


@pytest.mark.parametrize(
    ("source", "status", "output"),
    [
        ("open('d/out', 'w').write(input() + open('a').read())", "OK", b"12"),
        ("raise ValueError", "RE", b""),
        ("import time; time.sleep(60)", "TLE", b""),
        ("print(", "CE", b""),
    ],
)
def test_named_files_go_in_and_come_out(source, status, output):
    files, limits = (("a", b"2"), ("d/", b"")), Limits(0.3 if status == "TLE" else 30)
    done = ran(source, b"1\n", files=files, output_file="d/out", limits=limits)
    assert (done.status, done.stdout) == (status, output)


ON_A_JUDGE = [
    ("python3", "a.py", "import os; print(os.environ['ONLINE_JUDGE'])"),
    ("gcc", "a.c", '#include <stdio.h>\nint main() { printf("%d\\n", ONLINE_JUDGE); }'),
    ("g++", "a.cpp", '#include <cstdio>\nint main() { printf("%d\\n", ONLINE_JUDGE); }'),
    ("rustc", "a.rs", 'fn main() { println!("{}", cfg!(all(ONLINE_JUDGE, online_judge)) as i32); }'),
    ("fpc", "a.pas", "begin {$ifdef ONLINE_JUDGE} writeln(1) {$endif} end."),
    (
        "fpc",
        "a.dpr",
        "function F: Integer; begin Result := SizeOf(Integer) div 4 end;\n"
        "begin {$ifdef ONLINE_JUDGE} writeln(F) {$endif} end.",
    ),
]


@pytest.mark.parametrize(
    ("name", "source"), [pytest.param(n, s, marks=needs(t), id=n) for t, n, s in ON_A_JUDGE]
)
def test_a_program_is_built_as_on_a_judge(name, source):
    assert ran(source, name=name).stdout == b"1\n"


@needs("javac")
def test_java_is_on_a_judge_whatever_the_users_settings(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("_JAVA_OPTIONS", "-Duser.language=de -Duser.country=DE")
    pool.close_all()
    call = 'System.out.printf("%.1f Да %s", 0.5, System.getProperty("ONLINE_JUDGE"));'
    source = f"class A {{ public static void main(String[] a) {{ {call} }} }}"
    assert ran(source, name="a.java", limits=Limits(9)).stdout.decode() == "0.5 Да true"


@in_and_out
@pytest.mark.parametrize(
    "body",
    [
        "with m.Pool(2) as p: print(sum(p.map(abs, [-1, 2])))",
        "with m.get_context('forkserver').Pool(1) as p: print(p.apply(abs, [-3]))",
        "with futures.ProcessPoolExecutor(2) as p: print(p.submit(abs, -3).result())",
        "with m.Manager() as manager: print(manager.list([m.Value('i', 3).value])[0])",
    ],
)
def test_multiprocessing_works(sandboxed, body):
    source = (
        f"import multiprocessing as m\nfrom concurrent import futures\nif __name__ == '__main__':\n  {body}"
    )
    done = ran(source, sandboxed=sandboxed, limits=Limits(9))
    assert (done.message, done.stdout) == ("", b"3\n")


@needs_sandbox
def test_a_python_with_no_memory_files_has_the_sandbox(monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    source = "open('/dev/stdout', 'w').write(open('/dev/stdin').read())"
    assert ran(source, b"5\n", sandboxed=True).stdout == b"5\n"
