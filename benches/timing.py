"""How every peer is timed: as the lab is, by the least of three runs."""

import time
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    """In CPU time, so that a busy machine cannot count against a peer."""
    started = time.process_time()
    work()
    return time.process_time() - started


def best(work: Callable[[], object]) -> float:
    return min(seconds(work) for _ in range(3))
