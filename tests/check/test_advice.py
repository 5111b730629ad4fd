import pytest

from setterkit.check.modes.table import compare
from setterkit.check.rules import Rules
from setterkit.jury.jury import open_jury


@pytest.mark.parametrize(
    ("output", "answer", "prompt"),
    [
        ("n: 5\n", "5\n", "n:"),
        ("n=5\n", "5\n", "n="),
        ("> 5", "5\n", ">"),
        ("Введіть n5\n", "5\n", "Введіть n"),
        ("Enter a number\nYES\n", "YES\n", "Enter a number"),
        ("a: 1\na: 2\n", "1\n2\n", "a:"),
        ("Сан енгізіңіз: 0 1\r\n", "0 1\n", "Сан енгізіңіз:"),
    ],
)
def test_a_prompt_is_named(output, answer, prompt):
    result = compare(Rules(), output.encode(), answer.encode())
    assert result.verdict == "WA"
    assert f"'{prompt}' looks like a prompt" in result.message


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("15\n", "5\n"),
        ("1 5\n", "5\n"),
        ("NO\nYES\n", "YES\n"),
        ("YES\n5\n", "5\n"),
        ("impossible\n", "possible\n"),
        ("Case 1: 55\n", "Case 1: 5\n"),
        ("12:30\n", "750\n"),
        ("> <\n", "< <\n"),
        ("error:\n", "5\n"),
    ],
)
def test_another_wrong_answer_is_no_prompt(output, answer):
    result = compare(Rules(), output.encode(), answer.encode())
    assert result.verdict == "WA" and "prompt" not in result.message


def test_the_line_that_a_presentation_error_names_accepts_the_output(tmp_path):
    for folder, text in ("validators", "input: [n]\nvalues: {n: 1..9}\n"), ("checkers", "allow: [crlf]\n"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "p.yaml").write_text(text)
    files = b"1\n", b"1 \r\n", b"1\n"
    line = "allow: [crlf, trailing-spaces]"
    message = open_jury(tmp_path, "p").checker.check(*files).message
    assert message.endswith(f"the line '{line}' in checkers/p.yaml would accept it")
    (tmp_path / "checkers/p.yaml").write_text(line)
    assert open_jury(tmp_path, "p").checker.check(*files).ok
