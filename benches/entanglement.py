"""A peer's seconds for one monitored ring with T = 4L: entanglement.py stim|qulacs L P."""

import sys
import time

import numpy as np
import qulacs
import stim
from numpy.typing import NDArray

ONE_QUBIT = ["I", "H", "S", "SQRT_X", "C_XYZ", "C_ZYX"]
# The four classes of two-qubit Clifford gates, and their shares of the group.
TWO_QUBIT = {"I": 0.05, "CX": 0.45, "ISWAP": 0.45, "SWAP": 0.05}


def layer(width: int, step: int) -> NDArray[np.int64]:
    left = np.arange(step % 2, width, 2)
    return np.stack([left, (left + 1) % width], axis=1)


def stim_seconds(width: int, rate: float, rng: np.random.Generator) -> float:
    """The time inside one call, on a circuit built beforehand with its gates grouped by kind. No entropies."""
    lines = []

    def add(names: list[str], targets: NDArray[np.int64], shares: list[float] | None = None) -> None:
        kinds = rng.choice(len(names), len(targets), p=shares)
        for kind, name in enumerate(names[1:], start=1):
            lines.append(f"{name} {' '.join(map(str, targets[kinds == kind].ravel()))}")

    # The one-qubit gates that end a layer merge into those that begin the next, and turn each measurement.
    for step in range(4 * width):
        add(ONE_QUBIT, np.arange(width))
        add(list(TWO_QUBIT), layer(width, step), list(TWO_QUBIT.values()))
        add(["I", "MX", "MY", "M"], np.arange(width), [1 - rate, rate / 3, rate / 3, rate / 3])
    circuit, simulator = stim.Circuit("\n".join(lines)), stim.TableauSimulator()
    simulator.set_num_qubits(width)
    started = time.perf_counter()
    simulator.do(circuit)
    return time.perf_counter() - started


def qulacs_seconds(width: int, rate: float, rng: np.random.Generator) -> float:
    """The time to run a circuit built beforehand, and to find the seven spectra of I3."""
    circuit, state = qulacs.QuantumCircuit(width), qulacs.QuantumState(width)
    for step in range(4 * width):
        for sites in layer(width, step):
            circuit.add_gate(qulacs.gate.RandomUnitary([int(site) for site in sites]))
        for site in np.flatnonzero(rng.random(width) < rate):
            circuit.add_gate(qulacs.gate.Measurement(int(site), 0))
    started = time.perf_counter()
    circuit.update_quantum_state(state)
    quarters = state.get_vector().reshape([2 ** (width // 4)] * 4)
    for kept in [0], [1], [2], [3], [0, 1], [1, 2], [0, 2]:
        matrix = np.moveaxis(quarters, kept, range(len(kept))).reshape(len(quarters) ** len(kept), -1)
        np.linalg.eigvalsh(matrix @ matrix.conj().T)
    return time.perf_counter() - started


def main() -> None:
    peer, width, rate = {"stim": stim_seconds, "qulacs": qulacs_seconds}[sys.argv[1]], *sys.argv[2:]
    rng = np.random.default_rng(1)
    print(min(peer(int(width), float(rate), rng) for _ in range(1 if int(width) > 256 else 5)))


main()
