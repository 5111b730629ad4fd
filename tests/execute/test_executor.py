import itertools

import pytest

from programs import alive, eventually, linux, marker, ran
from setterkit.execute.executor import LocalExecutor


@pytest.mark.parametrize(("jobs", "batch"), [(1, 1), (3, 1), (3, 4)])
def test_results_come_in_order_up_to_the_first_error(jobs, batch):
    seen = []
    with pytest.raises(ZeroDivisionError):
        seen.extend(LocalExecutor(jobs).map(lambda n: 60 // (6 - n), itertools.count(), batch))
    assert seen == [10, 12, 15, 20, 30, 60]


@linux
def test_leaving_early_ends_the_running_programs():
    name, naming = marker()
    sources = ["pass", naming + "import time; time.sleep(600)"]
    results = LocalExecutor(2).map(lambda source: ran(source, wall_seconds=600), sources)
    assert next(results).ok
    eventually(lambda: alive(name))
    results.close()
    assert not alive(name)
