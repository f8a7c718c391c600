"""A brickwork circuit in the form that Stim runs fastest. Making it is never counted in Stim's time.

Any two-qubit Clifford gate is one controlled Pauli gate or none, then perhaps a swap, then one-qubit gates. A swap only
renames qubits, and the one-qubit gates merge into the next brick. So a layer is nine instructions at most.
"""

import functools
import itertools
from collections import defaultdict

import stim

CONTROLLED = ["XCX", "XCY", "XCZ", "YCX", "YCY", "YCZ", "CX", "CY", "CZ"]
# A gate, as text, by the two qubits that it acts on.
Bricks = dict[tuple[int, int], str]
ONE_QUBIT = list(stim.Tableau.iter_all(1))
IDENTITY = ONE_QUBIT.index(stim.Tableau(1))


@functools.cache
def factorings() -> dict[str, tuple[str | None, bool, int, int]]:
    """For each two-qubit tableau: its controlled gate, whether it swaps, and the one-qubit gates that follow."""
    table = {}
    for name, swaps in itertools.product([None, *CONTROLLED], [False, True]):
        core = stim.Circuit(f"{name or 'I'} 0 1\n{'SWAP' if swaps else 'I'} 0 1").to_tableau()
        for (left, first), (right, second) in itertools.product(enumerate(ONE_QUBIT), repeat=2):
            table[str(core.then(first + second))] = (name, swaps, left, right)
    return table


@functools.cache
def tableau(text: str) -> stim.Tableau:
    return stim.Circuit(f"I 0 1\n{text}").to_tableau()


@functools.cache
def turned_to_z(waiting: int) -> tuple[str, int, bool]:
    """For a qubit that still owes a one-qubit gate: the gate to apply before M, what it then owes, and the sign."""
    name = ["H", "H_YZ", "I"][ONE_QUBIT[waiting].inverse().z_output(0)[0] - 1]
    rest = stim.Tableau.from_named_gate(name).then(ONE_QUBIT[waiting])
    return name, ONE_QUBIT.index(rest), rest.z_output(0).sign == -1


class Writer:
    """Takes a circuit a layer at a time, and holds its fast form in `lines`."""

    def __init__(self, qubits: int) -> None:
        self.lines: list[str] = []
        self.wires = list(range(qubits))
        self.waiting = [IDENTITY] * qubits

    def add(self, targets: dict[str, list[int]]) -> None:
        self.lines += [f"{name} {' '.join(map(str, own))}" for name, own in targets.items() if name != "I"]

    def gates(self, bricks: Bricks, noise: str) -> None:
        targets = defaultdict(list)
        for (left, right), text in bricks.items():
            whole = (ONE_QUBIT[self.waiting[left]] + ONE_QUBIT[self.waiting[right]]).then(tableau(text))
            name, swaps, self.waiting[left], self.waiting[right] = factorings()[str(whole)]
            targets[name or "I"] += [self.wires[left], self.wires[right]]
            if swaps:
                self.wires[left], self.wires[right] = self.wires[right], self.wires[left]
        self.add(targets)
        self.add({noise: [self.wires[site] for pair in bricks for site in pair]})

    def measure(self, sites: list[int], instruction: str) -> None:
        turns, targets = defaultdict(list), []
        for site in sites:
            name, self.waiting[site], is_negated = turned_to_z(self.waiting[site])
            turns[name].append(self.wires[site])
            targets.append(f"{'!' * is_negated}{self.wires[site]}")
        self.add(turns)
        self.lines += [f"{instruction} {' '.join(targets)}"] * bool(targets)


def fast_form(exported: str, width: int, steps: int | None = None) -> stim.Circuit:
    """The lab's export of a ring along Z, with the same outcomes. Cut after `steps`, it leaves the reference alone."""
    lines = [line for line in exported.splitlines() if not line.startswith("#")]
    writer = Writer(width + 1)
    writer.lines, layers = lines[:2], "\n".join(lines[2:]).split("TICK")
    for step, layer in enumerate(layers[:steps]):
        first = (step + width // 2) % 2
        bricks = {(left, (left + 1) % width): "" for left in range(first, width, 2) if step < len(layers) - 1}
        measured, instruction, noise = [], "M", "I"
        for name, *words in map(str.split, layer.strip().splitlines()):
            sites = [int(word) for word in words]
            if name.startswith("M"):
                measured, instruction = measured + sites, name
            elif name.startswith("DEPOLARIZE2"):
                noise = name
            else:
                left = (sites[0] - (sites[0] - first) % 2) % width
                bricks[left, (left + 1) % width] += (
                    f"{name} {' '.join(str(int(site != left)) for site in sites)}\n"
                )
        writer.gates(bricks, noise)
        writer.measure(measured, instruction)
    return stim.Circuit("\n".join(writer.lines))
