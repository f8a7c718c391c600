"""The entropies of regions, on the lab's own exported circuits, against Stim's stabilizers and NumPy."""

import numpy as np
import pytest
import stim
from qiskit import qasm3
from qiskit.quantum_info import Operator
from stabilizers import stabilizer_entropy
from test_line import apply, project


def quarters(entropy, width):
    a, b, c, d = (list(range(k * width // 4, (k + 1) * width // 4)) for k in range(4))
    mutual = entropy(a) + entropy(c) - entropy(a + c)
    tripartite = mutual + entropy(b) - entropy(a + b) - entropy(b + c) + entropy(a + b + c)
    return {"half": entropy(a + b), "I2": mutual, "I3": tripartite, "total": entropy(a + b + c + d)}


@pytest.mark.parametrize(
    "settings",
    [
        "L=16&p=0.1",
        "L=13&p=0.2&layout=line&start=scrambled",
        "L=24&T=20&p=0.1&start=mixed",
        "L=100&T=60&p=0.16",
        "L=200&T=120&p=0.16",
        "L=170&T=61&p=0.04&start=mixed&layout=line",
        "gates=ising&L=30&p=0.5&start=scrambled",
        "gates=ising&L=180&T=90&p=0.48",
    ],
)
def test_clifford_and_ising_entropies_are_exactly_stims(entlab, tmp_path, settings):
    report = entlab(f"study=entanglement&{settings}&circuits=1&times=5", "--out", tmp_path)
    width, rows = report["settings"]["L"], {row["t"]: row for row in report["tables"]["entanglement"]}
    simulator, step = stim.TableauSimulator(), 0
    simulator.set_num_qubits(width)
    for instruction in stim.Circuit.from_file(next(tmp_path.glob("*.stim"))):
        simulator.do(instruction)
        step += instruction.name == "TICK"
        if instruction.name == "TICK" and step in rows:
            assert quarters(stabilizer_entropy(simulator), width).items() <= rows.pop(step).items()
    entropy = stabilizer_entropy(simulator)
    assert not rows
    assert [row["entropy"] for row in report["tables"]["profile"]] == [
        entropy(list(range(size))) for size in range(width + 1)
    ]


@pytest.mark.parametrize(
    "settings", ["L=8&T=12&p=0.15", "L=7&T=9&p=0.3&layout=line", "L=4&T=4&p=0.2&start=mixed"]
)
def test_haar_entropies_are_numpys(entlab, tmp_path, settings):
    report = entlab(f"study=entanglement&gates=haar&{settings}&circuits=1", "--out", tmp_path)
    program = qasm3.loads(next(tmp_path.glob("*.qasm")).read_text())
    bits = iter(next(tmp_path.glob("*_record.01")).read_text())
    state = np.zeros([2] * program.num_qubits, complex)
    state.flat[0] = 1
    for instruction in program.data:
        qubits = [program.find_bit(qubit).index for qubit in instruction.qubits]
        if instruction.name == "measure":
            state = project(state, qubits[0], int(next(bits)))
        else:
            state = apply(state, Operator(instruction.operation).data, qubits)

    def entropy(sites):
        matrix = np.moveaxis(state, sites, range(len(sites))).reshape(2 ** len(sites), -1)
        weights = np.linalg.svd(matrix, compute_uv=False) ** 2
        return -sum(weight * np.log2(weight) for weight in weights if weight > 1e-14)

    last = report["tables"]["entanglement"][-1]
    for name, expected in quarters(entropy, last["L"]).items():
        assert last[name] == pytest.approx(expected, abs=1e-4), name
    for row in report["tables"]["profile"]:
        assert row["entropy"] == pytest.approx(entropy(list(range(row["size"]))), abs=1e-4)
