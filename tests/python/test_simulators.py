"""The simulators against Stim, and against a density matrix evolved in NumPy."""

import numpy as np
import pytest
import stim
from qiskit import qasm3
from qiskit.quantum_info import Operator

PAULIS = [np.eye(2), np.array([[0, 1], [1, 0]]), np.array([[0, -1j], [1j, 0]]), np.diag([1, -1])]


def lab_shots(folder, circuit, axis):
    """One row per shot: the record, then the label."""
    rows = [line.split(",") for line in (folder / f"circuit{circuit}_shots.csv").read_text().splitlines()[1:]]
    return np.array([[*row[2:], row[1]] for row in rows if row[0] == axis], dtype=np.uint8)


def stim_shots(folder, circuit, axis, count):
    program = stim.Circuit.from_file(folder / f"circuit{circuit}_{axis}.stim")
    return program.compile_sampler(seed=1).sample(count).astype(np.uint8)


def parities(shots):
    """Each determined column, with the earlier columns whose XOR it is. Column -1 is the constant 1."""
    basis, determined = [], {}
    for index, column in enumerate([np.ones(len(shots), np.uint8), *shots.T], start=-1):
        vector, terms = int.from_bytes(np.packbits(column).tobytes(), "big"), frozenset()
        for other, its_terms in basis:
            if vector ^ other < vector:
                vector, terms = vector ^ other, terms ^ its_terms
        if vector:
            basis.append((vector, terms | {index}))
        else:
            determined[index] = terms
    return determined


@pytest.mark.parametrize(
    "settings",
    [
        "L=2&T=6&p=0.5",
        "L=10&T=12&p=0.4",
        "L=6&T=40&p=0.15&start=scrambled",
        "L=64&T=5&p=0.5",
        "L=130&T=4&p=0.7",
        "layout=line&L=2&T=6&p=0.5",
        "layout=line&L=9&T=14&p=0.4&start=scrambled",
    ],
)
def test_clifford_shots_have_stims_determined_measurements_and_parities(entlab, tmp_path, settings):
    tables = entlab(f"study=circuit&{settings}&circuits=6&shots=500", "--out", tmp_path)["tables"]
    found = 0
    for circuit in tables["circuit"]:
        index = circuit["circuit"]
        keys = [row["key"] for row in tables["measurements"] if row["circuit"] == index]
        for axis in "XYZ":
            expected = parities(stim_shots(tmp_path, index, axis, 500))
            assert parities(lab_shots(tmp_path, index, axis)) == expected
            found += len(expected)
            key = {int(bit) for bit in np.flatnonzero(keys)} | ({-1} if circuit["key_flipped"] else set())
            assert expected.get(len(keys)) == (key if axis == circuit["axis"] else None)
    assert found > 6


@pytest.mark.parametrize("settings", ["L=8&T=10&p=0.2", "L=66&T=8&p=0.25&start=scrambled"])
def test_purification_times_are_stims(entlab, tmp_path, settings):
    report = entlab(f"study=circuit&{settings}&circuits=8&shots=1", "--out", tmp_path)
    for circuit in report["tables"]["circuit"]:
        simulator, step, purified = stim.TableauSimulator(), 0, None
        for instruction in stim.Circuit.from_file(tmp_path / f"circuit{circuit['circuit']}_Z.stim"):
            simulator.do(instruction)
            if instruction.name == "TICK":
                step += 1
                if purified is None and simulator.peek_bloch(circuit["L"]).weight:
                    purified = step
        assert circuit["purification_time"] == purified


@pytest.mark.parametrize("noise", ["readout=0.03", "depolarize=0.04", "readout=0.01&depolarize=0.02"])
def test_noisy_clifford_shots_break_parities_as_often_as_stims(entlab, tmp_path, noise):
    count, settings = 20_000, "study=circuit&L=6&T=8&p=0.45&circuits=3"
    tables = entlab(f"{settings}&shots=200", "--out", tmp_path / "clean")["tables"]
    entlab(f"{settings}&shots={count}&{noise}", "--out", tmp_path / "noisy")
    for circuit in tables["circuit"]:
        index, axis = circuit["circuit"], circuit["axis"] or "Z"
        checks = parities(stim_shots(tmp_path / "clean", index, axis, 200))
        assert checks

        def rates(shots, checks=checks):
            """How often each parity is odd, and each two together: errors are correlated."""
            odd = np.array(
                [shots[:, [last, *(terms - {-1})]].sum(axis=1) % 2 for last, terms in checks.items()]
            )
            return odd.astype(float) @ odd.T / count

        ours = rates(lab_shots(tmp_path / "noisy", index, axis))
        theirs = rates(stim_shots(tmp_path / "noisy", index, axis, count))
        mean = (ours + theirs) / 2
        assert np.all(np.abs(ours - theirs) <= 4.5 * np.sqrt(2 * mean * (1 - mean) / count) + 1e-9)


def exact_distribution(program, width, depolarize, readout):
    """The chance of each shot, from one density matrix for each record."""
    size = 2 ** (width + 1)

    def on(qubits, matrix):
        return Operator(np.eye(size)).compose(Operator(matrix), qargs=qubits).data

    states = np.zeros((1, size, size), complex)
    states[0, 0, 0] = 1
    for instruction in program.data:
        qubits = [program.find_bit(qubit).index for qubit in instruction.qubits]
        if instruction.name == "measure":
            sides = [on(qubits, np.diag(side)) for side in ([1, 0], [0, 1])]
            zero, one = (side @ states @ side for side in sides)
            read = [(1 - readout) * zero + readout * one, readout * zero + (1 - readout) * one]
            states = np.concatenate(read)
        else:
            gate = on(qubits, instruction.operation)
            states = gate @ states @ gate.conj().T
            if len(qubits) == 2 and width not in qubits:
                errors = [on(qubits, np.kron(left, right)) for left in PAULIS for right in PAULIS][1:]
                states = (1 - depolarize) * states + depolarize / 15 * sum(e @ states @ e for e in errors)
    return np.trace(states, axis1=1, axis2=2).real


@pytest.mark.parametrize(
    ("settings", "depolarize", "readout"),
    [
        ("L=4&T=3&p=0.4", 0, 0),
        ("L=4&T=3&p=0.4", 0.15, 0.05),
        ("L=2&T=3&p=0.6&start=scrambled", 0.1, 0),
        ("layout=line&L=3&T=4&p=0.5", 0.1, 0.02),
    ],
)
def test_haar_shots_follow_a_density_matrix(entlab, tmp_path, settings, depolarize, readout):
    count, noise = 60_000, f"depolarize={depolarize}&readout={readout}"
    report = entlab(
        f"study=circuit&gates=haar&{settings}&{noise}&shots={count}&circuits=2", "--out", tmp_path
    )
    for circuit, axis in [(0, "X"), (0, "Y"), (1, "Z")]:
        program = qasm3.loads((tmp_path / f"circuit{circuit}_{axis}.qasm").read_text())
        expected = count * exact_distribution(program, report["settings"]["L"], depolarize, readout)
        shots = lab_shots(tmp_path, circuit, axis)
        seen = np.bincount(shots @ (1 << np.arange(shots.shape[1])), minlength=len(expected))
        common = expected > 5
        freedom = common.sum()
        assert freedom >= 8
        assert ((seen - expected)[common] ** 2 / expected[common]).sum() < freedom + 4.5 * np.sqrt(
            2 * freedom
        )
