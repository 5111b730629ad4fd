import pytest

from setterkit.infer.prose.page import read_page

HEAD = "Input\nAn integer n, and n numbers.\nOutput\nThe sum.\n\n"


@pytest.mark.parametrize(
    "samples",
    [
        "Examples\nInput\n2\n1 2\nOutput\n3\n\nOne and two make three.",
        "Example\ninputCopy\n2\n1 2\noutputCopy\n3\nNote\nOne and two make three.",
        "## Sample Input 1\n```\n2\n1 2\n```\n## Sample Output 1\n```\n3\n```\nOne and two make three.",
        "**Example 1**\n```\n2\n1 2\n```\n```\n3\n```\n**Explanation**\nOne and two make three.",
        "| Input | Output |\n|---|---|\n| 2<br>1 2 | 3 |\n\nOne and two make three.",
        "Примеры\n№\tINPUT.TXT\tOUTPUT.TXT\n1\t2\n1 2\t3\n\nOne and two make three.",
        "1-мысал\nКіріс деректер 1\n\n2 \n1\u00a02\n\nШығыс деректер 1\n\n3\n\nOne and two make three.",
    ],
)
def test_samples_are_found_however_they_are_laid_out(samples):
    page = read_page(HEAD + samples)
    assert [(each.input, each.output) for each in page.samples] == [("2\n1 2\n", "3\n")]
    assert [(each.section, each.text) for each in page.lines if each.text] == [
        ("input", "An integer n, and n numbers."),
        ("output", "The sum."),
        ("notes", "One and two make three."),
    ]


def test_a_word_of_a_sample_is_no_heading():
    assert read_page(HEAD + "Input\n2\nNote\nTask\nOutput\n3").samples[0].input == "2\nNote\nTask\n"


@pytest.mark.parametrize(
    "header",
    [
        "Sum\ntime limit per test1.5 seconds\nmemory limit per test64 megabytes\ninputstandard input\n",
        "# Sum\nTime limit\n1.5 s\nMemory limit\n64 MB\n",
        "Sum\nОбмеження: 1,5 сек., 64 МіБ\n",
        "Sum\nУақыт шектеуі: 1,5 секунд\nЖады шектеуі: 64 мегабайт\n",
        "\\begin{problem}{Sum}{standard input}{standard output}{1.5 seconds}{64 megabytes}\n",
    ],
)
def test_the_header_leaves_the_text(header):
    page = read_page(header + "A lap takes 5 seconds.\n")
    assert {key: each.value for key, each in page.resources.items()} == {"time": "1.5s", "memory": "64MiB"}
    assert (page.title, [line.text for line in page.lines if line.text]) == (
        "Sum",
        ["A lap takes 5 seconds."],
    )
