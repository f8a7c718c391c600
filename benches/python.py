"""Times the Python package beside the command line, and prints the rows as JSON. `make python` builds both."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

TARGET = Path(__file__).parents[1] / "target"
sys.path.insert(0, str(TARGET / "python"))

import entlab

REPEATS = 5
MOST_TIMES = 1.1

WORK = {
    "a small study": "study=entropy&L=16&T=10&p=0.16&circuits=1000&decoder=none",
    "exact entropies": "study=entropy&L=64&T=64&p=0.16&circuits=20000&decoder=none",
    "the parity decoder": "study=entropy&L=32&T=16&p=0.2&circuits=3000&decoder=parity",
    "Haar entanglement": "study=entanglement&gates=haar&L=14&p=0.17&circuits=100&times=1",
    "a network": "study=entropy&L=8&T=3&p=0.3&circuits=4&decoder=mlp&shots=1000&device=cpu",
    "a fit": "study=critical&L=8,12,16,24&circuits=2000&decoder=none",
    "large tables": "study=circuit&L=32&T=32&p=0.16&circuits=500",
    "shots from an array": "study=decode&decoder=parity&label=last&label_axis=Z",
}


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def compare(work: str, settings: str, folder: Path, clock: Callable[[], float]) -> dict[str, object]:
    """Python's time is that of the call and its NumPy tables. The command line's is that of its process."""
    shots, command = None, [TARGET / "release/entlab", "run", settings]
    if "study=decode" in settings:
        shots = np.random.default_rng(1).integers(0, 2, (200_000, 100), np.uint8)
        shots[:, -1] = shots[:, 3] ^ shots[:, 50]
        np.save(folder / "shots.npy", shots)
        command += ["--data", folder / "shots.npy"]

    def seconds(run: Callable[[], object]) -> float:
        started = clock()
        run()
        return clock() - started

    pairs = [
        (
            seconds(lambda: entlab.run(settings, shots, progress=False).tables),
            seconds(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True)),
        )
        for _ in range(REPEATS)
    ]
    python, program = map(float, np.min(pairs, axis=0))
    verdict = f"≤ {MOST_TIMES}" + (", **missed**" if python > MOST_TIMES * program else "")
    return {
        "work": work,
        "Python, s": python,
        "command line, s": program,
        "ratio": python / program,
        "goal": verdict,
    }


if __name__ == "__main__":
    # On a busy machine, only CPU time means anything.
    clock = cpu_seconds if "--cpu" in sys.argv else time.perf_counter
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps([compare(*work, Path(folder), clock) for work in WORK.items()], indent=1))
