"""Every speed row beside its peer: `python benchmarks/run.py [WORD...]` prints Markdown tables."""

from itertools import chain

import checking
import constructs
import generating
import scaling
import validating
from harness import report

if __name__ == "__main__":
    report(chain(validating.rows(), checking.rows(), generating.rows()))
    print()
    report(constructs.rows())
    print()
    report(scaling.rows())
