"""A peer's seconds for one monitored ring with T = 4L: entanglement.py stim|qulacs L P."""

import sys

import numpy as np
import qulacs
import stim
from numpy.typing import NDArray
from stim_form import CONTROLLED
from timing import best


def layer(width: int, step: int) -> NDArray[np.int64]:
    left = np.arange(step % 2, width, 2)
    return np.stack([left, (left + 1) % width], axis=1)


def stim_seconds(width: int, rate: float, rng: np.random.Generator) -> float:
    """One call, on a circuit drawn beforehand in the form of stim_form.py. It finds no entropies."""
    lines, wires = [], np.arange(width)

    def add(names: list[str], targets: NDArray[np.int64]) -> None:
        kinds = rng.integers(len(names), size=len(targets))
        for kind, name in enumerate(names):
            lines.extend([f"{name} {' '.join(map(str, targets[kinds == kind].ravel()))}"] * (name != "I"))

    for step in range(4 * width):
        pairs = layer(width, step)
        add(["I", *CONTROLLED], wires[pairs])
        swapped = pairs[rng.random(len(pairs)) < 0.5]
        wires[swapped] = wires[swapped[:, ::-1]]
        measured = wires[rng.random(width) < rate]
        add(["I", "H", "H_YZ"], measured)
        add(["M"], measured)
    circuit, simulator = stim.Circuit("\n".join(lines)), stim.TableauSimulator()

    def run() -> None:
        simulator.set_num_qubits(0)
        simulator.do_circuit(circuit)

    return best(run)


def qulacs_seconds(width: int, rate: float, rng: np.random.Generator) -> float:
    """Running a circuit that was drawn beforehand, and finding the seven spectra of I3."""
    circuit, state = qulacs.QuantumCircuit(width), qulacs.QuantumState(width)
    for step in range(4 * width):
        for sites in layer(width, step):
            circuit.add_gate(qulacs.gate.RandomUnitary([int(site) for site in sites]))
        for site in np.flatnonzero(rng.random(width) < rate):
            circuit.add_gate(qulacs.gate.Measurement(int(site), 0))

    def run() -> None:
        state.set_zero_state()
        circuit.update_quantum_state(state)
        quarters = state.get_vector().reshape([2 ** (width // 4)] * 4)
        for kept in [0], [1], [2], [3], [0, 1], [1, 2], [0, 2]:
            matrix = np.moveaxis(quarters, kept, range(len(kept))).reshape(len(quarters) ** len(kept), -1)
            np.linalg.eigvalsh(matrix @ matrix.conj().T)

    return best(run)


def main() -> None:
    peer, width, rate = {"stim": stim_seconds, "qulacs": qulacs_seconds}[sys.argv[1]], *sys.argv[2:]
    rng = np.random.default_rng(1)
    # A long circuit averages over its own gates.
    print(np.mean([peer(int(width), float(rate), rng) for _ in range(5 if int(width) < 256 else 1)]))


main()
