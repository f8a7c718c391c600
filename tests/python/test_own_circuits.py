"""Circuits in Stim's language, and circuits with edits, against Stim itself."""

import random
from collections import Counter

import numpy as np
import pytest
import stim
from qiskit import qasm3
from qiskit_aer import AerSimulator
from scipy.stats import chi2_contingency
from stabilizers import stabilizer_entropy
from test_entanglement import quarters
from test_simulators import lab_shots, parities, stim_shots

GATES = stim.gate_data()
NAMES = sorted(alias for gate in GATES.values() for alias in gate.aliases)
FEEDBACK = ["CX {bit} {site}", "CY {bit} {site}", "CZ {bit} {site}"]
FEEDBACK += ["CZ {site} {bit}", "XCZ {site} {bit}", "YCZ {site} {bit}"]
COLLAPSES = [name for name, gate in GATES.items() if gate.is_reset or gate.produces_measurements]


def product(rng, width):
    """A Hermitian product, which may name a qubit more than once."""
    while True:
        factors = [(rng.choice("XYZ"), rng.randrange(width)) for _ in range(rng.randint(1, 4))]
        value = stim.PauliString(width)
        for pauli, site in factors:
            value *= stim.PauliString(f"{pauli}{site}")
        if value.sign.imag == 0:
            return "*".join(f"{rng.choice(['', '', '!'])}{pauli}{site}" for pauli, site in factors)


def statement(rng, name, width, noise):
    gate = stim.gate_data(name)
    if gate.name == "REPEAT":
        body = [statement(rng, rng.choice(NAMES), width, noise) for _ in range(2)]
        return "\n".join(["REPEAT 2 {", *body, "CY rec[-1] 0", "}"])
    fixed = {"TICK": "", "MPAD": " 1 0", "SHIFT_COORDS": "(1, 2)", "DETECTOR": "(1) rec[-1]"}
    fixed["OBSERVABLE_INCLUDE"] = "(0) rec[-1]"
    if gate.name in fixed:
        return name + fixed[gate.name]
    count = gate.num_parens_arguments_range.start or int(gate.produces_measurements and rng.random() < 0.2)
    chances = [0.0] * count
    for index in rng.sample(range(count), min(count, 2)):
        chances[index] = noise
    if gate.takes_pauli_targets:
        targets = [product(rng, width) for _ in range(2)]
    else:
        can_invert = gate.produces_measurements and "HERALD" not in name
        targets = [
            f"{'!' * (can_invert and rng.random() < 0.3)}{site}" for site in rng.sample(range(width), 2)
        ]
    return f"{name}{f'{tuple(chances)}'.replace(',)', ')') if chances else ''} {' '.join(targets)}"


def random_circuit(seed, width, noise):
    """Every instruction under each of its names, and more measurements and feedback. The last qubit starts paired."""
    rng = random.Random(seed)
    lines = [f"H {width}", f"CX {width} 0", "MX 1"]
    for name in rng.sample(NAMES + COLLAPSES * (seed % 3), len(NAMES) + len(COLLAPSES) * (seed % 3)):
        lines.append(statement(rng, name, width + (seed % 4 == 0), noise))
        if rng.random() < 0.1:
            lines.append(rng.choice(FEEDBACK).format(bit="rec[-1]", site=rng.randrange(width + 1)))
        if rng.random() < 0.1:
            lines.append("TICK")
    return "\n".join([*lines, "TICK"])


def after_each_step(circuit):
    simulator = stim.TableauSimulator(seed=1)
    simulator.set_num_qubits(circuit.num_qubits)
    is_open = False
    for instruction in circuit.flattened():
        simulator.do(instruction)
        is_open |= instruction.name not in ("DETECTOR", "OBSERVABLE_INCLUDE", "QUBIT_COORDS")
        if instruction.name == "TICK":
            is_open = False
            yield simulator
    if is_open:
        yield simulator


def assert_entropies_are_stims(report, circuit):
    width, rows = circuit.num_qubits, {row["t"]: row for row in report["tables"]["entanglement"]}
    for step, simulator in enumerate(after_each_step(circuit), start=1):
        if step in rows:
            assert quarters(stabilizer_entropy(simulator), width).items() <= rows.pop(step).items(), step
    entropy = stabilizer_entropy(simulator)
    assert not rows and report["tables"]["entanglement"][-1]["t"] == step
    found = [row["entropy"] for row in report["tables"]["profile"]]
    assert found == [entropy(list(range(size))) for size in range(width + 1)]


def assert_purification_is_stims(row, circuit, reference):
    vectors = [simulator.peek_bloch(reference) for simulator in after_each_step(circuit)]
    last_mixed = max((step for step, vector in enumerate(vectors, 1) if not vector.weight), default=0)
    assert row["T"] == len(vectors)
    assert row["purification_time"] == (last_mixed + 1 if vectors[-1].weight else None)
    assert row["axis"] == [None, *"XYZ"][vectors[-1][0]]


def assert_key_is_stims(tables, shots, axis):
    """`shots` end with the label. A key must give it, and without one nothing may."""
    row, keys = tables["circuit"][0], [row["key"] for row in tables.get("measurements", [])]
    if axis == row["axis"] and row["key_flipped"] is not None:
        assert np.array_equal(
            shots[:, np.flatnonzero(keys)].sum(axis=1) % 2 ^ row["key_flipped"], shots[:, -1]
        )
    else:
        assert len(keys) not in parities(shots)


def labelled_shots(circuit, axis, reference, count):
    labelled = circuit + stim.Circuit(f"M{axis} {reference}")
    return labelled.compile_sampler(seed=1).sample(count).astype(np.uint8)


@pytest.fixture
def on(entlab, tmp_path):
    """Runs a study on a circuit, and leaves its files in tmp_path/out."""

    def run(settings, text):
        (tmp_path / "own.stim").write_text(str(text))
        return entlab(settings, "--data", tmp_path / "own.stim", "--out", tmp_path / "out")

    return run


@pytest.mark.parametrize("seed", range(24))
def test_random_circuits_have_stims_entropies(on, seed):
    width = [4, 7, 12, 30, 70, 170][seed % 6]
    # Random gates first, so that each instruction acts on an entangled state.
    rng = random.Random(seed)
    gates = [
        f"{rng.choice(['SQRT_YY', 'XCY', 'ISWAP'])} {' '.join(map(str, rng.sample(range(width), 2)))}"
        for _ in range(3 * width)
    ]
    text = "\n".join([*gates, random_circuit(seed, width, noise=0.2)])
    assert_entropies_are_stims(on("study=entanglement", text), stim.Circuit(text))


@pytest.mark.parametrize("seed", range(36))
def test_random_circuits_have_stims_parities_purification_and_key(on, tmp_path, seed):
    width, noise = [3, 4, 6, 9, 70][seed % 5], 0.4 * (seed >= 28)
    text = random_circuit(seed, width, noise)
    circuit, tables = stim.Circuit(text), on(f"study=circuit&reference={width}&shots=600", text)["tables"]
    assert_purification_is_stims(tables["circuit"][0], circuit, width)
    for axis in "XYZ":
        expected = parities(labelled_shots(circuit, axis, width, 600))
        assert parities(lab_shots(tmp_path / "out", 0, axis)) == expected
        assert parities(stim_shots(tmp_path / "out", 0, axis, 600)) == expected
        noiseless = stim.Circuit(random_circuit(seed, width, noise=0))
        assert_key_is_stims(tables, labelled_shots(noiseless, axis, width, 600), axis)


@pytest.mark.parametrize("name", [name for name in NAMES if stim.gate_data(name).is_unitary])
def test_each_gate_is_stims_signs_and_all(on, tmp_path, name):
    """On halves of Bell pairs, its four stabilizers fix a gate."""
    targets = "!X0*Y1 Z1" if "SPP" in name else "0 1"
    circuit = stim.Circuit(f"H 2 3\nCX 2 0 3 1\n{name} {targets}")
    products = [stim.target_combined_paulis(row) for row in circuit.to_tableau().to_stabilizers()]
    text = f"H 2 3\nCX 2 0 3 1\n{name} {targets}\n"
    text += str(stim.CircuitInstruction("MPP", [target for factors in products for target in factors]))
    assert {row["record"] for row in on("study=circuit&shots=16", text)["tables"]["shots"]} == {"0000"}


@pytest.mark.parametrize(
    "noise",
    [
        "X_ERROR(0.1) 0\nY_ERROR(0.3) 1\nZ_ERROR(0.2) 0",
        "DEPOLARIZE1(0.3) 0\nDEPOLARIZE1(1) 1",
        "DEPOLARIZE2(0.4) 0 1",
        "PAULI_CHANNEL_1(0.05, 0.15, 0.3) 1",
        f"PAULI_CHANNEL_2{tuple(index / 150 for index in range(1, 16))} 1 0",
        "E(0.2) X0 Z1\nZ_ERROR(0.1) 0\nELSE_CORRELATED_ERROR(0.5) Y1\nELSE_CORRELATED_ERROR(0.7) Z0\nE(0.1) X1",
        "HERALDED_ERASE(0.3) 0\nCX rec[-1] 1",
        "HERALDED_PAULI_CHANNEL_1(0.1, 0.2, 0.05, 0.3) 1",
        "MR(0.2) !4\nCZ rec[-1] 0\nMPAD(0.1) 1\nMZZ(0.3) 1 3",
    ],
)
def test_noise_strikes_as_often_as_in_stim(on, tmp_path, noise):
    text = f"H 2 3\nCX 2 0 3 1\n{noise}\nMXX 0 2 1 3\nMZZ 0 2 1 3\nI 5"
    on("study=circuit&shots=20000", text)
    expected = Counter(map(bytes, labelled_shots(stim.Circuit(text), "Z", 5, 20_000)))
    for shots in (lab_shots(tmp_path / "out", 0, "Z"), stim_shots(tmp_path / "out", 0, "Z", 20_000)):
        found = Counter(map(bytes, shots))
        assert found.keys() == expected.keys()
        assert chi2_contingency([[found[key], expected[key]] for key in found]).pvalue > 1e-4


CODES = [
    ("repetition_code:memory", 5),
    ("surface_code:rotated_memory_x", 3),
    ("surface_code:rotated_memory_z", 9),
    ("surface_code:unrotated_memory_x", 3),
    ("surface_code:unrotated_memory_z", 3),
    ("color_code:memory_xyz", 5),
]


@pytest.mark.parametrize(("code", "distance"), CODES)
@pytest.mark.parametrize("noise", [0, 0.01])
def test_generated_codes_have_stims_entropies_and_detectors(on, tmp_path, code, distance, noise):
    circuit = stim.Circuit.generated(
        code,
        distance=distance,
        rounds=4,
        after_clifford_depolarization=noise,
        before_round_data_depolarization=noise,
        before_measure_flip_probability=noise,
        after_reset_flip_probability=noise,
    )
    assert_entropies_are_stims(on("study=entanglement", circuit), circuit)
    on("study=circuit&shots=3000", circuit)
    shots = lab_shots(tmp_path / "out", 0, "Z")[:, :-1]
    if not noise:
        assert parities(shots) == parities(circuit.compile_sampler(seed=1).sample(3000).astype(np.uint8))
    found = circuit.compile_m2d_converter().convert(measurements=shots.astype(bool), append_observables=True)
    rates = circuit.compile_detector_sampler(seed=1).sample(30_000, append_observables=True).mean(axis=0)
    assert np.all(abs(found.mean(axis=0) - rates) <= 5 * np.sqrt(rates * (1 - rates) * 1.1 / 3000))


@pytest.mark.parametrize("seed", range(3))
def test_an_own_circuits_qasm_has_the_same_parities_in_qiskit(on, tmp_path, seed):
    text = random_circuit(seed, 4, noise=0)
    on("study=circuit&reference=4&shots=1", text)
    axis = "XYZ"[seed]
    program = qasm3.loads((tmp_path / f"out/circuit0_{axis}.qasm").read_text())
    result = AerSimulator(method="stabilizer", seed_simulator=1).run(program, shots=300, memory=True).result()
    shots = np.array([list(shot.replace(" ", "")[::-1]) for shot in result.get_memory()], dtype=np.uint8)
    assert parities(shots) == parities(labelled_shots(stim.Circuit(text), axis, 4, 300))


def random_edits(seed, width, depth):
    rng = random.Random(seed)
    gates = [
        "none",
        "none",
        "CX",
        "H",
        *(name for name, gate in GATES.items() if gate.is_unitary and "SPP" not in name),
    ]
    contents = {"g": gates, "q": ["none", "none", "Z", "Z", "X", "Y"], "b": ["none", "none", "XX", "ZY"]}
    slots = {
        (rng.randint(1, depth), rng.choice("ggqqb"), rng.randrange(width)) for _ in range(width * depth // 2)
    }
    return ",".join(f"t{t}_{kind}{site}.{rng.choice(contents[kind])}" for t, kind, site in sorted(slots))


EDITED = [
    (8, 8, "p=0.2"),
    (7, 9, "p=0.3&layout=line&start=scrambled"),
    (12, 6, "p=0.5&gates=ising"),
    (32, 64, "p=0.16"),
    (170, 4, "p=0.3"),
]


@pytest.mark.parametrize(("width", "depth", "physics"), EDITED)
@pytest.mark.parametrize("seed", range(3))
def test_an_edited_circuits_export_agrees_with_the_lab(entlab, tmp_path, width, depth, physics, seed):
    settings = f"L={width}&T={depth}&{physics}&seed={seed}&edits={random_edits(seed, width, depth)}"
    report = entlab(f"study=circuit&{settings}&shots=900", "--out", tmp_path / "a")
    tables, exported = report["tables"], tmp_path / "a/circuit0_Z.stim"
    assert entlab(report["link"])["tables"] == tables
    assert_purification_is_stims(tables["circuit"][0], stim.Circuit.from_file(exported)[:-1], width)
    for axis in "XYZ":
        shots = stim_shots(tmp_path / "a", 0, axis, 900)
        assert parities(lab_shots(tmp_path / "a", 0, axis)) == parities(shots)
        assert_key_is_stims(tables, shots, axis)

    again = entlab("study=circuit", "--data", exported)["tables"]
    for column in ("T", "purification_time", "axis", "key_flipped"):
        assert again["circuit"][0][column] == tables["circuit"][0][column]
    assert [row["key"] for row in again["measurements"]] == [row["key"] for row in tables["measurements"]]

    report = entlab(f"study=entanglement&{settings}", "--out", tmp_path / "b")
    assert_entropies_are_stims(report, stim.Circuit.from_file(next(tmp_path.glob("b/*.stim"))))
