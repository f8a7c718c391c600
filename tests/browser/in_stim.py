"""Runs the circuit on standard input in Stim, and prints as JSON what the page's tests compare with."""

import json
import sys
from pathlib import Path

import stim

sys.path.append(str(Path(__file__).parents[1] / "python"))
from stabilizers import stabilizer_entropy

circuit = stim.Circuit(sys.stdin.read())
simulator = stim.TableauSimulator(seed=1)
simulator.set_num_qubits(circuit.num_qubits)
steps = []
for instruction in circuit.flattened():
    simulator.do(instruction)
    if instruction.name == "TICK":
        entropy = stabilizer_entropy(simulator)
        steps.append(
            {
                "last_qubit": str(simulator.peek_bloch(circuit.num_qubits - 1))[1],
                "entropies": [entropy(list(range(size))) for size in range(1, circuit.num_qubits + 1)],
            }
        )
shots = circuit.compile_sampler(seed=1).sample(50).astype(int).tolist()
json.dump({"steps": steps, "shots": shots}, sys.stdout)
