"""Every speed row beside its peer: `python benchmarks/run.py [WORD...]` prints Markdown tables."""

from itertools import chain

import checking
import generating
import validating
from harness import report

if __name__ == "__main__":
    report(chain(validating.rows(), checking.rows(), generating.rows()))
    print()
    report(validating.own_rows())
