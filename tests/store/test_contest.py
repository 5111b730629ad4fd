from datetime import timedelta

import pytest

from setterkit.base.errors import TkError
from setterkit.store.contest import open_contest

TOP = "title: Round\nproblems: [clouds, world-tour]\n"


@pytest.mark.parametrize(
    ("text", "minutes"), [("5h", 300), ("2h 30m", 150), ("45 min", 45), ("2:30", 150), ("5:00:00", 300)]
)
def test_a_duration_as_people_write_it(write, tmp_path, text, minutes):
    write("contest.yaml", f"{TOP}duration: {text}\n")
    assert open_contest(tmp_path).duration == timedelta(minutes=minutes)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("title: a\nproblems:\n- clouds\n- cloud\n", "4: there is no problem named 'cloud'\n    did you"),
        ("title: a\nproblems: [clouds, clouds]\n", "2: 'clouds' is listed twice"),
        (TOP + "start: 2027-03-14 10:00\n", "3: 'start' needs a time and its zone"),
        (TOP + "start: 14.03.2027\n", "3: '14.03.2027' is not a date"),
        (TOP + "duration: 5\n", "3: 'duration' cannot be '5'"),
        (TOP + "duration: 1h\nfreeze: 2h\n", "4: 'freeze' needs"),
        (TOP + "name: ../a\n", "3: 'name' cannot be"),
    ],
)
def test_a_mistake_is_named_with_its_line(write, tmp_path, text, said):
    write("contest.yaml", text)
    with pytest.raises(TkError) as error:
        open_contest(tmp_path)
    assert f"contest.yaml:{said}" in str(error.value)
