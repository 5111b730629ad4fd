import pickle

from setterkit.base.folders import session_dir
from setterkit.generate.records import Case


def test_a_large_case_waits_on_disk_for_as_long_as_it_is_wanted():
    data, before = b"1 " * 100_000, set(session_dir().iterdir())
    case = Case(data, "", "")
    [file] = set(session_dir().iterdir()) - before
    copy = pickle.loads(pickle.dumps(case))
    assert case.data == data and case == copy != Case(data + b"1", "", "")
    del case
    assert not file.exists() and copy.data == data
