"""The package follows a `stim.Circuit` as Stim does."""

import entlab as lab
import numpy as np
import pytest
import stim
from test_entanglement import stabilizer_entropy
from test_own_circuits import after_each_step, random_circuit

BELL = stim.Circuit("H 0\nCX 0 1\nTICK\nM 1")


def assert_entropies_are_stims(circuit, rng):
    width = circuit.num_qubits
    regions = [rng.permutation(width)[:size] for size in rng.integers(1, width + 1, 5)]
    expected = [list(map(stabilizer_entropy(state), regions)) for state in after_each_step(circuit)]
    assert np.any(expected)
    np.testing.assert_array_equal(lab.entropies(circuit, regions), np.array(expected, float), strict=True)


@pytest.mark.parametrize("seed", range(4))
def test_any_regions_of_a_random_circuit_have_stims_entropies(seed):
    assert_entropies_are_stims(stim.Circuit(random_circuit(seed, 7, 0.01)), np.random.default_rng(seed))


def test_any_regions_of_a_surface_code_have_stims_entropies():
    code = stim.Circuit.generated("surface_code:rotated_memory_x", distance=3, rounds=3)
    assert_entropies_are_stims(code, np.random.default_rng(1))


def test_a_circuit_may_be_text_or_a_file_and_regions_may_be_empty(tmp_path):
    BELL.to_file(tmp_path / "bell.stim")
    for circuit in (str(BELL), tmp_path / "bell.stim"):
        assert lab.entropies(circuit, [{0}, (), range(2)]).tolist() == [[1, 0, 0], [0, 0, 0]]
    assert lab.entropies(BELL, []).shape == (2, 0)


@pytest.mark.parametrize(
    ("circuit", "regions", "message"),
    [
        (BELL, [0, 1], "Each region must list"),
        (BELL, [[-1]], "Each region must list"),
        (BELL, [[True, False]], "Each region must list"),
        (BELL, [[2]], "names qubit 2"),
        ("H 0\nT 0", [[0]], "Line 2"),
        (np.eye(2), [[0]], "must be a stim.Circuit"),
        ("REPEAT 1000000 {\nH 0\nTICK\n}", [[0]] * 1000, "GB of memory"),
    ],
)
def test_bad_circuits_and_regions_are_refused(circuit, regions, message):
    with pytest.raises(lab.RefusedError, match=message):
        lab.entropies(circuit, regions)


def test_a_study_takes_a_circuit_as_data_or_in_its_link():
    in_link = lab.run(lab.run("circuit", stim=BELL).url())
    for report in (in_link, lab.run("circuit", data=BELL)):
        assert report.tables["circuit"]["purification_time"] == [2]
