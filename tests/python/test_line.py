"""S_Q on a line, against circuits that are drawn and run here, by Stim and by a plain state vector."""

import numpy as np
import pytest
import stim
from qiskit import qasm3
from qiskit.quantum_info import Operator, random_unitary


def gates_of(width, step):
    """Odd steps pair the middle site with its right neighbour, and nothing joins the ends."""
    return [(left, left + 1) for left in range((width // 2 + step + 1) % 2, width - 1, 2)]


def assert_agrees(rows, entropies):
    mean, error = entropies.mean(axis=0), entropies.std(axis=0, ddof=1) / np.sqrt(len(entropies))
    for row in rows:
        step = row["t"] - 1
        assert abs(row["exact"] - mean[step]) < 4 * np.hypot(row["exact_err"], error[step]), row


@pytest.mark.parametrize("width", [4, 5])
def test_clifford_entropy_is_stims(entlab, width):
    depth, rate, rng = 12, 0.15, np.random.default_rng(width)
    group, entropies = list(stim.Tableau.iter_all(2, unsigned=True)), np.zeros((4000, depth))
    for curve in entropies:
        simulator = stim.TableauSimulator(seed=1)
        simulator.h(width)
        simulator.cx(width, width // 2)
        for step in range(1, depth + 1):
            for sites in gates_of(width, step):
                simulator.do_tableau(group[rng.integers(len(group))], sites)
            simulator.measure_many(*np.flatnonzero(rng.random(width) < rate))
            curve[step - 1] = simulator.peek_bloch(width).weight == 0
    settings = f"study=entropy&L={width}&T={depth}&p={rate}&circuits=100000&decoder=none"
    assert_agrees(entlab(f"{settings}&layout=line")["tables"]["entropy"], entropies)
    if width == 4:
        with pytest.raises(AssertionError):
            assert_agrees(entlab(f"{settings}&layout=ring")["tables"]["entropy"], entropies)


def apply(state, matrix, qubits):
    """The first of `qubits` is the matrix's lowest bit, as in Qiskit."""
    axes = list(qubits)[::-1]
    front = np.moveaxis(state, axes, range(len(axes)))
    return np.moveaxis((matrix @ front.reshape(len(matrix), -1)).reshape(front.shape), range(len(axes)), axes)


def project(state, qubit, outcome):
    state = apply(state, np.diag([1 - outcome, outcome]), [qubit])
    return state / np.linalg.norm(state)


def reference_entropy(state):
    weights = np.linalg.svd(state.reshape(-1, 2), compute_uv=False) ** 2
    return -sum(weight * np.log2(weight) for weight in weights if weight > 1e-12)


def test_haar_entropy_is_a_state_vectors(entlab):
    width, depth, rate, rng = 5, 6, 0.25, np.random.default_rng(1)
    entropies = np.zeros((1200, depth))
    for curve in entropies:
        state = np.zeros([2] * (width + 1), complex)
        state[0, 0, 0, 0, 0, 0] = state[0, 0, 1, 0, 0, 1] = np.sqrt(0.5)
        for step in range(1, depth + 1):
            for sites in gates_of(width, step):
                state = apply(state, random_unitary(4, seed=rng).data, sites)
            for site in np.flatnonzero(rng.random(width) < rate):
                state = project(state, site, int(rng.random() < np.linalg.norm(state.take(1, site)) ** 2))
            curve[step - 1] = reference_entropy(state)
    settings = f"study=entropy&gates=haar&layout=line&L={width}&T={depth}&p={rate}&circuits=8000&decoder=none"
    assert_agrees(entlab(settings)["tables"]["entropy"], entropies)


@pytest.mark.parametrize("settings", ["L=2", "L=5", "L=6&start=scrambled"])
def test_each_haar_trajectory_is_that_of_its_export(entlab, tmp_path, settings):
    report = entlab(f"study=circuit&gates=haar&layout=line&T=7&p=0.4&shots=2&{settings}", "--out", tmp_path)
    tables, width = report["tables"], report["settings"]["L"]
    program = qasm3.loads((tmp_path / "circuit0_Z.qasm").read_text())
    for shot in tables["shots"]:
        state, bits = np.zeros([2] * (width + 1), complex), iter(shot["record"])
        state.flat[0] = 1
        for instruction in program.data[:-1]:
            qubits = [program.find_bit(qubit).index for qubit in instruction.qubits]
            assert width in qubits or max(qubits) - min(qubits) <= 1
            if instruction.name == "measure":
                state = project(state, qubits[0], int(next(bits)))
            else:
                state = apply(state, Operator(instruction.operation).data, qubits)
        last = [row for row in tables["trajectory"] if row["shot"] == shot["shot"]][-1]
        assert last["entropy"] == pytest.approx(reference_entropy(state), abs=1e-3)
