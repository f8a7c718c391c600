"""Times a peer on the lab's own circuits. Usage: peers.py WORK FOLDER, where `entlab run --out` wrote FOLDER.

Prints the seconds for one circuit, on one core. Whatever a peer can prepare beforehand is left out of its time.
"""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import stim
from qiskit import QuantumCircuit, qasm3
from qiskit.quantum_info import Operator
from qiskit_aer import AerSimulator
from stim_form import fast_form
from timing import best, seconds

Report = dict[str, Any]

# Past this many, one state with every measurement deferred is far slower than branching.
MOST_DEFERRED_QUBITS = 24


def exported(folder: Path, row: dict[str, Any], extension: str) -> str:
    return (folder / f"circuit{row['circuit']}_Z.{extension}").read_text()


def purification_time(text: str, width: int) -> int:
    """Or the depth, if the reference stays mixed."""
    simulator, steps = stim.TableauSimulator(), text.split("TICK")[:-1]
    for time, step in enumerate(steps, start=1):
        simulator.do_circuit(stim.Circuit(step))
        if simulator.peek_bloch(width).weight:
            return time
    return len(steps)


def purification(report: Report, folder: Path) -> float:
    """Stim gets each circuit whole, already cut where it purifies, and looks at the reference once."""
    width = report["settings"]["L"]
    with ZipFile(folder / "ensemble.zip") as archive:
        texts = [archive.read(name).decode() for name in archive.namelist() if name.endswith("_Z.stim")]
    circuits = [fast_form(text, width, purification_time(text, width)) for text in texts]
    simulator = stim.TableauSimulator()

    def axis(circuit: stim.Circuit) -> stim.PauliString:
        simulator.set_num_qubits(0)
        simulator.do_circuit(circuit)
        return simulator.peek_bloch(width)

    mixed = np.mean([axis(circuit).weight == 0 for circuit in circuits])
    assert np.isclose(mixed, report["tables"]["entropy"][-1]["exact"])
    return best(lambda: [axis(circuit) for circuit in circuits]) / len(circuits)


def fastest(modes: list[Callable[[], object]]) -> float:
    """One trial of each mode chooses the one to time."""
    return best(min(modes, key=seconds))


def clifford_shots(report: Report, folder: Path) -> float:
    """Stim's compiled sampler, or its frame simulator, which need not transpose. Both give packed bits."""
    width, shots = report["settings"]["L"], report["settings"]["shots"]
    texts = [exported(folder, row, "stim") for row in report["tables"]["circuit"]]
    circuits = [fast_form(text, width) for text in texts]
    # With equal determined measurements and equal values for them, two circuits give the same shots.
    for plain, fast in zip(map(stim.Circuit, texts), circuits, strict=True):
        assert plain.count_determined_measurements() == fast.count_determined_measurements()
        assert np.array_equal(*(replayed(circuit) for circuit in (plain, fast)))
    samplers = [circuit.compile_sampler() for circuit in circuits]
    simulator = stim.FlipSimulator(batch_size=shots, num_qubits=width + 1)

    def flips(circuit: stim.Circuit) -> object:
        simulator.clear()
        simulator.do(circuit)
        return simulator.get_measurement_flips(bit_packed=True)

    modes: list[Callable[[], object]] = [
        lambda: [sampler.sample(shots, bit_packed=True) for sampler in samplers],
        lambda: [flips(circuit) for circuit in circuits],
    ]
    return fastest(modes) / len(circuits)


def replayed(circuit: stim.Circuit) -> list[bool]:
    """The noiseless record in which every random outcome is 0."""
    simulator, record = stim.TableauSimulator(), []
    for instruction in circuit.without_noise():
        if instruction.name != "M":
            simulator.do(instruction)
            continue
        for target in instruction.targets_copy():
            if simulator.peek_z(target.value) == 0:
                simulator.postselect_z(target.value, desired_value=target.is_inverted_result_target)
            record.append(simulator.measure(target.value) != target.is_inverted_result_target)
    return record


def with_matrices(text: str) -> QuantumCircuit:
    """An exported circuit, with one matrix for each gate."""
    loaded = qasm3.loads(text)
    circuit = loaded.copy_empty_like()
    for instruction in loaded.data:
        if instruction.name == "measure":
            circuit.append(instruction)
        else:
            circuit.unitary(Operator(instruction.operation), instruction.qubits)
    return circuit


def deferred(circuit: QuantumCircuit) -> QuantumCircuit:
    """Copies each early outcome to a further qubit and measures all at the end, so that one state serves every shot."""
    steps = [(each, [circuit.find_bit(qubit).index for qubit in each.qubits]) for each in circuit.data]
    last_use = {site: index for index, (_, sites) in enumerate(steps) for site in sites}
    early = [index for index, (each, sites) in enumerate(steps) if each.clbits and index < last_use[sites[0]]]
    result, read = QuantumCircuit(circuit.num_qubits + len(early), circuit.num_clbits), []
    for index, (each, sites) in enumerate(steps):
        if not each.clbits:
            result.append(each.operation, sites)
        elif index in early:
            read.append(circuit.num_qubits + early.index(index))
            result.cx(sites[0], read[-1])
        else:
            read.append(sites[0])
    result.measure(read, range(len(read)))
    return result


def haar_shots(report: Report, folder: Path) -> float:
    """Qiskit Aer, in the mode that is fastest for each circuit."""
    shots, total = report["settings"]["shots"], 0.0

    def mode(circuit: QuantumCircuit, branching: bool, fusion: bool, precision: str) -> Callable[[], object]:
        options = {"shot_branching_enable": branching, "fusion_enable": fusion, "precision": precision}
        simulator = AerSimulator(method="statevector", max_parallel_threads=1, **options)
        return lambda: simulator.run(circuit, shots=shots).result()

    for row in report["tables"]["circuit"]:
        circuit = with_matrices(exported(folder, row, "qasm"))
        forms = [partial(mode, circuit, True), partial(mode, circuit, False)]
        if (late := deferred(circuit)).num_qubits <= MOST_DEFERRED_QUBITS:
            forms[1] = partial(mode, late, False)
        total += fastest(
            [form(*how) for form in forms for how in [(False, "single"), (True, "single"), (False, "double")]]
        )
    return total / len(report["tables"]["circuit"])


if __name__ == "__main__":
    work = {"purification": purification, "clifford": clifford_shots, "haar": haar_shots}[sys.argv[1]]
    folder = Path(sys.argv[2])
    print(json.dumps(work(json.loads((folder / "report.json").read_text()), folder)))
