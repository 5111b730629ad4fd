import unicodedata
import zipfile

import pytest

from setterkit.execute.languages import LANGUAGES
from setterkit.store.submissions import Known, open_submissions

PROBLEMS = {
    "sum": Known(("sum", "Сума чисел"), "A"),
    "sum-hard": Known(("sum-hard", "Sum"), "B"),
    "world-tour": Known(("world-tour", "Їжак"), "C"),
}


def placed(path, only=None):
    with open_submissions(path, PROBLEMS, only, LANGUAGES) as found:
        return found.people, [(file.person, file.problem or file.why) for file in found.files]


@pytest.mark.parametrize(
    ("names", "problem"),
    [
        ("a.cpp|А.py|A (2).py|taskA.pas|a_final.c|Sum2.py|сума_чисел.py|A/src/main.java|c++/a.cpp", "sum"),
        ("b.c|В.py|SumHard.java|sum_hard v2.py|a/sum-hard.py|задача B1.py", "sum-hard"),
        (f"worldtour.py|WORLD TOUR.PY|с.cpp|{unicodedata.normalize('NFD', 'Їжак')}.py", "world-tour"),
        ("main.c|d.py|1.py|summary.py|решение с циклом.py|c++/main.cpp|Б.py", "no-problem"),
        ("b/a.py|a and c.py|sum+world-tour.py", "several-problems"),
        ("a.docx|a.py.txt", "not-a-program"),
    ],
)
def test_a_name_or_a_letter_tells_the_problem(write, tmp_path, names, problem):
    for name in (names := names.split("|")):
        write(f"class/ann/{name}", "")
    write("class/bob/a.py", "")
    assert placed(tmp_path / "class")[1] == [("ann", problem)] * len(names) + [("bob", "sum")]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    "names",
    [
        "ann/a.py bob/b.py",
        "school/week/ann/a.py school/week/bob/b.py",
        "class/ann_A.py class/bob-sum-hard.py",
        "A/ann.py B/bob/main.py",
        "ann/a.py __MACOSX/ann/._a.py B_bob.py",
    ],
)
def test_each_layout_gives_the_same_people(write, tmp_path, names, packed):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in names.split():
            archive.write(write(f"class/{name}", ""), name)
    people, files = placed(tmp_path / ("class.zip" if packed else "class"))
    assert (people, sorted(files)) == (["ann", "bob"], [("ann", "sum"), ("bob", "sum-hard")])


@pytest.mark.parametrize("names", ["ann/a.py ann/b.py", "ann/A/main.py ann/B/main.py"])
def test_a_lone_persons_folder_is_still_theirs(write, tmp_path, names):
    for name in names.split():
        write(f"class/{name}", "")
    assert placed(tmp_path / "class") == (["ann"], [("ann", "sum"), ("ann", "sum-hard")])


def test_own_archives_links_and_empty_folders(write, tmp_path):
    write("class/Яна/try.py", "")
    write("class/Әсел.zip", "damaged")
    (tmp_path / "class/Іван").mkdir()
    with zipfile.ZipFile(tmp_path / "class/Бота.zip", "w") as archive:
        archive.writestr("main.py", "")
    (tmp_path / "class/Іван/a.py").symlink_to("../Яна/try.py")
    (tmp_path / "class/Ада").mkdir()
    people, files = placed(tmp_path / "class", only="sum")
    assert people == ["Ада", "Әсел", "Бота", "Іван", "Яна"]
    assert dict(files) == {"Әсел": "unopened", "Бота": "sum", "Іван": "link", "Яна": "sum"}
