import os
import pickle
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

import pytest

from setterkit.base.errors import JuryError, SpecError, UsageError
from setterkit.check.rules import CheckingProgram
from setterkit.jury.jury import open_jury
from setterkit.jury.outputs import check_output

SPEC = "input:\n  - n\n  - a[n]\nvalues:\n  n: 1..5\n  a: 1..9\n"
DECLARED = (
    SPEC + "  k: ..\n  x: {range: 0..1e9, decimals: 0..9}\n  w: {one_of: [ok]}\noutput:\n  - k x\n  - w\n"
)
INPUT = b"3\n1 2 3\n"


@pytest.fixture
def problem(tmp_path, write):
    def make(rules=None, spec=SPEC, **programs):
        write("validators/p.yaml", spec)
        if rules is not None:
            write("checkers/p.yaml", rules)
        for suffix, source in programs.items():
            write(f"checkers/p.{suffix}", source)
        return open_jury(tmp_path, "p")

    return make


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (None, {"mode": "exact", "allow": frozenset()}),
        ("", {"mode": "exact"}),
        ("mode: tokens\ncase: ignore\nallow: [bom]", {"ignore_case": True, "allow": {"bom"}}),
        ("mode: floats\ntolerance: 1e-6", {"absolute": Fraction(1, 10**6), "relative": Fraction(1, 10**6)}),
        ("tolerance: {relative: 0.01}", {"mode": "floats", "absolute": None, "relative": Fraction(1, 100)}),
        ("tolerance: {absolute: 2}", {"absolute": 2, "relative": None}),
        ("tolerance: 10^-3", {"absolute": Fraction(1, 1000)}),
        ("mode: unordered\nunordered: tokens", {"unit": "tokens"}),
    ],
)
def test_rules(problem, text, fields):
    for _ in range(2):  # the second time from the cache
        rules = problem(text).rules
        assert {name: getattr(rules, name) for name in fields} == fields


def test_a_file_with_the_problems_name_is_its_checker_unless_it_is_the_interactor(problem):
    assert problem(py="", md="notes").rules.program == CheckingProgram("p.py", "python")
    rules = problem("interactor: p.py\nprotocol: kattis").rules
    assert (rules.mode, rules.interactor) == ("exact", CheckingProgram("p.py", "kattis"))
    rules = problem(
        "interactor: {program: p.py, protocol: testlib}\nfull_score: 10\nargs: [-x, 1]", cpp=""
    ).rules
    assert rules.program == CheckingProgram("p.cpp", "testlib", ("-x", "1"), 10)
    with pytest.raises(SpecError, match=r"several checkers: p\.cpp, p\.py"):
        _ = problem("").rules


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("mode: floats\ntolerance: 1e9", 2, "did you mean 1e-9?"),
        ("tolerance: 10^6", 1, "did you mean 10^-6?"),
        ("tolerance:\n  relative: 1e-6\n  absolute: 1e+6", 3, "did you mean 1e-6?"),
        ("tolerance: {relative: 1}", 1, "accepts almost any number"),
        ("tolerance: 6", 1, "accepts almost any number"),
        ("tolerance: -1e-6", 1, "negative"),
        ("tolerance: 0,001", 1, "not a comma"),
        ("tolerance: nan", 1, "expected a number"),
        ("# about\nmode: floats", 2, "needs 'tolerance'"),
        ("mode: tokens\ntolerance: 1e-6", 2, "is for 'mode: floats'"),
        ("mode: token", 1, "did you mean 'tokens'?"),
        ("allow:\n  - crlf\n  - trailing-space", 3, "did you mean 'trailing-spaces'?"),
        ("tolerence: 1e-6", 1, "did you mean 'tolerance'?"),
        ("mode: custom", 1, "there is no checkers/p.py"),
        ("program: other.cpp", 1, "no file checkers/other.cpp"),
        ("program: ../validators/p.yaml", 1, "not a file in checkers/"),
        ("mode: tokens\nprotocol: kattis", 2, "for a checker's program"),
        ("interactor: talk.py", 1, "no file checkers/talk.py"),
    ],
)
def test_a_mistake_in_the_rules_has_its_line(problem, text, line, words):
    with pytest.raises(SpecError) as caught:
        _ = problem(text).rules
    assert str(caught.value).startswith(f"checkers/p.yaml:{line}: ")
    assert words in str(caught.value)


def test_no_rules_file_gives_a_traceback(problem):
    keys = [
        "mode",
        "tolerance",
        "case",
        "allow",
        "unordered",
        "program",
        "protocol",
        "args",
        "full_score",
        "interactor",
    ]
    values = [
        "floats",
        "custom",
        "1e-6",
        "0",
        "1/0",
        "9^9^9",
        "1e-999",
        "p.py",
        "p.py",
        "''",
        "[crlf]",
        "[]",
        "{}",
    ]
    values += [
        "{absolute: 1}",
        "{program: p.py}",
        "kattis",
        "cms",
        "ignore",
        '"\\0"',
        '["\\0"]',
        "x" * 300,
        ".",
    ]
    files, loaded = problem(py=""), 0
    for seed in range(150 * int(os.environ.get("TK_FUZZ", "1"))):
        rng = random.Random(seed)
        text = "".join(f"{key}: {rng.choice(values)}\n" for key in rng.sample(keys, rng.randint(1, 2)))
        (files.files.root / "checkers/p.yaml").write_text(text)
        try:
            loaded += replace(files).rules.mode is not None
        except SpecError as error:
            assert error.line in (1, 2), text
    assert loaded


def test_a_callers_choices(problem):
    files = problem("allow: [bom]")
    rules = files.checking_by("floats", ["crlf,trailing-spaces"]).rules
    assert (rules.allow, rules.absolute) == ({"bom", "crlf", "trailing-spaces"}, Fraction(1, 10**6))
    for choices in {"mode": "custom"}, {"mode": "word"}, {"allow": ["all"]}, {"tolerance": "1e6"}:
        with pytest.raises(UsageError):
            _ = files.checking_by(**{"mode": None, **choices}).rules


def test_an_invalid_input_or_answer_is_the_jurys_failure(problem):
    files = problem(spec=DECLARED)
    result = check_output(files, b"3\n1 2 30\n", b"1 2\nok\n", b"1 2\nok\n")
    assert (result.verdict, result.file, result.line, result.column) == ("FAIL", "input", 2, 5)
    for answer in b"1 2\nno\n", b"1 2\n", b"1 2\nok\n5\n", "1 2\nоk\n".encode(), b"1 2,5\nok\n":
        result = check_output(files, INPUT, answer, answer)
        assert (result.verdict, result.code) == ("FAIL", "invalid-answer"), answer


@pytest.mark.parametrize(
    "answer",
    [
        b"1 2.5 \r\nok",
        b"\xef\xbb\xbf1 2.5\nok\n\n",
        b" 1\t2.5\n\nok\n",
        b"\n1  2.5\nok\n",
        b"1 2.5 ok\n",
        b"1\n2.5\nok\n",
    ],
)
def test_a_declared_layout_counts_and_not_the_answers_own(problem, answer):
    files = problem(spec=DECLARED)
    assert check_output(files, INPUT, b"1 2.5\nok\n", answer).ok
    assert check_output(files, INPUT, b"1   2.5\nok\n", answer).verdict == "PE"


def test_a_declared_integer_stays_exact(problem):
    files, answer = problem("tolerance: 1e-6", DECLARED), b"30000000 30000000\nok\n"
    assert check_output(files, INPUT, b"30000000 30000001\nok\n", answer).ok
    assert check_output(files, INPUT, b"30000001 30000000\nok\n", answer).verdict == "WA"


ANY_ORDER = """
def check(values, output, answer):
    found = output.ints(values.n, 1, 9, "b")
    if sorted(found) != sorted(values.a):
        output.reject("not the same numbers")
    wanted = answer.ints(values.n)
    return sum(x == y for x, y in zip(found, wanted)) / 3 if found[0] != wanted[0] else None
"""


@pytest.mark.parametrize(
    ("output", "verdict", "score", "words"),
    [
        (b"3 2 1\n", "AC", 1, "right"),
        (b"1 2 3\r\n", "WA", pytest.approx(1 / 3), "partly right"),
        (b"1 1 1\n", "WA", 0, "not the same numbers"),
        (b"3 2 x\n", "WA", 0, "b[3]: expected an integer, found 'x'"),
        (b"3 2\n", "WA", 0, "the output ends"),
        (b"3 2 1 0\n", "WA", 0, "expected the end"),
        (b"1 2 3 0\n", "WA", 0, "expected the end"),
        (b"\xef\xbb\xbf3 2 1\n", "PE", 0, "BOM"),
    ],
)
def test_a_checker_in_python(problem, output, verdict, score, words):
    result = check_output(problem(py=ANY_ORDER), INPUT, output, b"3 2 1\r\n")
    assert (result.verdict, float(result.score)) == (verdict, score)
    assert words in result.message


@pytest.mark.parametrize(
    ("body", "verdict", "words"),
    [
        ("return False", "WA", "rejects"),
        ("return 0.5, 'half\\x1b'", "WA", r"half\x1b"),
        ("return __import__('numpy').bool_(True)", "AC", "right"),
        ("return 1 / 0", "FAIL", "checkers/p.py:2: ZeroDivisionError"),
        ("raise SystemExit(0)", "FAIL", "checkers/p.py:2: SystemExit"),
        ("return 'WA'", "FAIL", "returned 'WA'"),
        ("return float('nan')", "FAIL", "returned nan"),
        ("return 40", "FAIL", "a score from 0 to 1"),
        ("answer.int()", "FAIL", "the answer ends"),
        ("try: output.int()\n    except Exception: pass", "WA", "the output ends"),
    ],
)
def test_what_a_checker_returns_or_raises(problem, body, verdict, words):
    result = check_output(problem(py=f"def check(values, output, answer):\n    {body}\n"), INPUT, b"", b"")
    assert result.verdict == verdict
    assert words in result.message


@pytest.mark.parametrize(
    "source", ["input()\n", "def check(a, b):\n    pass\n", "import sys\ndef check(x): pass\ninput()"]
)
def test_a_script_is_not_taken_for_a_function(problem, source):
    with pytest.raises(SpecError, match=r"(?s)def check\(values, output, answer\).*protocol"):
        problem(py=source).checker.prepare()


def test_a_checker_prints_to_standard_error(problem, capsys):
    assert check_output(problem(py="def check(values, o, a):\n    print(values.n)\n"), INPUT, b"", b"").ok
    assert capsys.readouterr() == ("", "3\n")


def test_a_checker_is_shared_between_threads_and_pickles(problem):
    checker = problem(py=ANY_ORDER).checker
    outputs = [b"3 2 1", b"1 1 1"] * 20
    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(lambda output: checker.check(INPUT, output, b"3 2 1").ok, outputs))
            == [True, False] * 20
        )
    assert pickle.loads(pickle.dumps(checker)).check(INPUT, b"3 2 1", b"3 2 1").ok


PROGRAMS = {
    "testlib": """
given, found, wanted = (open(path, "rb").read() for path in sys.argv[1:4])
print("ok fine" if found == wanted else "points 5 " + sys.argv[4], file=sys.stderr)
sys.exit(0 if found == wanted and given == b"3\\n1 2 3\\n" else 7)""",
    "kattis": """
assert open(sys.argv[1]).read() == "3\\n1 2 3\\n"
if sys.stdin.buffer.read() != open(sys.argv[2], "rb").read():
    open(sys.argv[3] + "judgemessage.txt", "w").write(sys.argv[4])
    open(sys.argv[3] + "score.txt", "w").write("5")
sys.exit(42)""",
    "cms": """
given, wanted, found = (open(path, "rb").read() for path in sys.argv[1:4])
print(10 if found == wanted == b"6\\n" else 5)
print(sys.argv[4], file=sys.stderr)""",
}


@pytest.mark.parametrize("protocol", PROGRAMS)
def test_a_program_of_another_judge(problem, protocol):
    rules = f"protocol: {protocol}\nargs: [hello]\nfull_score: 10\nallow: [trailing-spaces]"
    checker = problem(rules, py="import sys" + PROGRAMS[protocol]).checker
    assert checker.check(INPUT, b"6 \n", b"\xef\xbb\xbf6\r\n").ok
    result = checker.check(INPUT, b"7\n", b"6\n")
    assert (result.verdict, result.score, result.points, result.message) == ("WA", Fraction(1, 2), 5, "hello")


@pytest.mark.parametrize("protocol", PROGRAMS)
def test_a_program_that_crashes_is_the_jurys_failure(problem, protocol):
    result = check_output(problem(f"protocol: {protocol}", py="1 / 0"), INPUT, b"", b"")
    assert result.verdict == "FAIL"
    assert "ZeroDivisionError" in result.message


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs a C compiler")
def test_a_compiled_checker_sees_the_header_beside_it(problem, write):
    write("checkers/codes.h", "#define WRONG 1\n")
    source = '#include "codes.h"\nint main(void) { return WRONG; }\n'
    assert check_output(problem(c=source), INPUT, b"", b"").verdict == "WA"
    with pytest.raises(JuryError, match="does not compile"):
        problem(c="int main(").checker.prepare()
