"""Times the peers on one core. Usage: peers.py WORK FOLDER, where `entlab run --out` wrote FOLDER.

Prints the seconds for one circuit as JSON. Whatever a peer can prepare beforehand is left out of its time.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import stim

Report = dict[str, Any]


def best_of(repeats: int, work: Callable[[], object]) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def purification(report: Report, _: Path) -> float:
    """Stim's TableauSimulator, stopped at purification, with all random draws made beforehand."""
    width, depth, rate = (report["settings"][name] for name in ("L", "T", "p"))
    rng, gates = np.random.default_rng(1), list(stim.Tableau.iter_all(2))
    layers = [
        [[(site + shift) % width, (site + shift + 1) % width] for site in range(0, width, 2)]
        for shift in (0, 1)
    ]
    circuits = [
        [
            (
                [(gates[rng.integers(len(gates))], pair) for pair in layers[(step + width // 2) % 2]],
                np.flatnonzero(rng.random(width) < rate).tolist(),
            )
            for step in range(depth)
        ]
        for _ in range(16_000 // width)
    ]

    def run() -> None:
        for circuit in circuits:
            simulator = stim.TableauSimulator()
            simulator.h(width)
            simulator.cx(width, width // 2)
            for bricks, measured in circuit:
                for gate, pair in bricks:
                    simulator.do_tableau(gate, pair)
                simulator.measure_many(*measured)
                if simulator.peek_bloch(width).weight:
                    break

    return best_of(2, run) / len(circuits)


def clifford_shots(report: Report, folder: Path) -> float:
    """Stim's compiled sampler on the lab's own circuits, with packed output."""
    samplers = [stim.Circuit.from_file(path).compile_sampler() for path in folder.glob("*_Z.stim")]
    shots = report["settings"]["shots"]
    return best_of(3, lambda: [sampler.sample(shots, bit_packed=True) for sampler in samplers]) / len(
        samplers
    )


def haar_shots(report: Report, _: Path) -> float:
    """Qiskit Aer, with the lab's measured places and one matrix for each gate. Its fastest mode counts."""
    from qiskit import QuantumCircuit
    from qiskit.quantum_info import random_unitary
    from qiskit_aer import AerSimulator

    width, depth, shots = (report["settings"][name] for name in ("L", "T", "shots"))
    circuits = []
    for index in range(report["settings"]["circuits"]):
        places = [row for row in report["tables"]["measurements"] if row["circuit"] == index]
        circuit = QuantumCircuit(width + 1, len(places) + 1)
        circuit.h(width)
        circuit.cx(width, width // 2)
        for step in range(1, depth + 1):
            for site in range((step + 1 + width // 2) % 2, width, 2):
                circuit.unitary(random_unitary(4, seed=step * width + site), [site, (site + 1) % width])
            for bit, place in enumerate(places):
                if place["t"] == step:
                    circuit.measure(place["site"], bit)
        circuit.measure(width, len(places))
        circuits.append(circuit)

    def seconds(chosen: list[QuantumCircuit], branching: bool, fusion: bool, precision: str) -> float:
        options = {"shot_branching_enable": branching, "fusion_enable": fusion, "precision": precision}
        simulator = AerSimulator(method="statevector", max_parallel_threads=1, **options)
        return best_of(1, lambda: simulator.run(chosen, shots=shots).result()) / len(chosen)

    modes = [
        (True, False, "single"),
        (True, True, "single"),
        (True, False, "double"),
        (False, False, "single"),
    ]
    return seconds(circuits, *min(modes, key=lambda mode: seconds(circuits[:1], *mode)))


if __name__ == "__main__":
    work = {"purification": purification, "clifford": clifford_shots, "haar": haar_shots}[sys.argv[1]]
    folder = Path(sys.argv[2])
    print(json.dumps(work(json.loads((folder / "report.json").read_text()), folder)))
