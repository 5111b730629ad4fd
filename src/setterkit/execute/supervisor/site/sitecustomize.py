"""Read by each Python that starts in the sandbox.

`multiprocessing`'s fork server, its default since Python 3.14, waits for SIGCHLD, which no program may handle
here (see `confine`). Spawning gives a program the same view, so it takes the server's place.
"""

import sys


def _attribute(name: str) -> object:
    if name != "Popen":
        raise AttributeError(name)
    from multiprocessing.popen_spawn_posix import Popen

    return Popen


_stand_in = type(sys)("multiprocessing.popen_forkserver")
vars(_stand_in)["__getattr__"] = _attribute
sys.modules[_stand_in.__name__] = _stand_in
