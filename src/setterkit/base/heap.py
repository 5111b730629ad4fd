"""Page faults on fresh memory can cost as much as the work on a large file."""

import numpy as np


def prepare_heap() -> None:
    """Makes the next 28 MiB of this thread's heap cheap to touch, on Linux; elsewhere it does no harm.

    Freeing a large block makes glibc serve later ones from its heap. NumPy asks for huge pages under a large
    array, and the heap keeps that wish when the array is freed.
    """
    for _ in range(2):
        np.empty(28 << 20, dtype=np.uint8)
