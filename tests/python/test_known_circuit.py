"""The decoder that is told the circuit, against brute force on Stim's detector error model."""

import json
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
import stim


def joint_distribution(circuit):
    """The chance of each pattern of flipped detectors, with the key right and wrong. None if there is no key."""
    label = circuit.num_measurements - 1
    # Every qubit starts in |0⟩.
    flows = (stim.Circuit(f"R {' '.join(map(str, range(circuit.num_qubits)))}") + circuit).flow_generators()
    fixed = [set(flow.measurements_copy()) for flow in flows if flow.output_copy().weight == 0]
    key = next((parity for parity in fixed if label in parity), None)
    if key is None:
        return None
    detectors = [parity ^ key if label in parity else parity for parity in fixed if parity is not key]
    for parity in [*detectors, key]:
        circuit.append("DETECTOR", [stim.target_rec(bit - label - 1) for bit in parity])
    chances = np.zeros(2 ** (len(detectors) + 1))
    chances[0] = 1
    for error in circuit.detector_error_model().flattened():
        if error.type == "error":
            chance, flips = error.args_copy()[0], sum(1 << target.val for target in error.targets_copy())
            chances = (1 - chance) * chances + chance * chances[np.arange(len(chances)) ^ flips]
    return chances.reshape(2, -1)


def entropy(chances):
    return -sum(chances[chances > 0] * np.log2(chances[chances > 0]))


@pytest.mark.parametrize(
    "circuits",
    [
        "L=6&T=8&p=0.35&readout=0.02&depolarize=0.01",
        "L=7&T=7&p=0.3&layout=line&start=scrambled&readout=0.015&depolarize=0.005",
        "L=4&T=6&p=0.5&start=scrambled&depolarize=0.05",
        "L=4&T=4&p=0.5&gates=ising&start=scrambled&readout=0.05",
    ],
)
def test_each_circuits_noisy_entropy_and_best_accuracy(entlab, command, tmp_path, circuits):
    detectors = []
    for seed in range(12):
        settings = f"study=entropy&{circuits}&circuits=1&seed={seed}&decoder=none"
        assert command("export", settings, "--out", tmp_path / f"{seed}.zip").returncode == 0
        archive = ZipFile(tmp_path / f"{seed}.zip")
        name = json.loads(archive.read("manifest.json"))["circuits"][0]["name"]
        texts = [archive.read(f"{name}_{axis}.stim").decode().split("TICK\n") for axis in "XYZ"]
        for row in entlab(settings)["tables"]["entropy"]:
            cut = [stim.Circuit("".join([*steps[: row["t"]], steps[-1]])) for steps in texts]
            joint = next((joint for joint in map(joint_distribution, cut) if joint is not None), None)
            joint = np.full((2, 1), 0.5) if joint is None else joint
            assert row["exact"] == pytest.approx(entropy(joint) - entropy(joint.sum(0)), abs=1e-9)
            assert row["best_accuracy"] == pytest.approx(joint.max(0).sum(), abs=1e-9)
        detectors.append(np.log2(joint.shape[1]))
    assert np.mean(detectors) > 1


def test_a_manifest_of_the_first_release_tells_the_model_its_circuits(entlab):
    shots, archive = (Path(__file__).parents[1] / f"stored/ensemble-1{end}.zip" for end in ("-shots", ""))
    link = json.loads(ZipFile(archive).read("manifest.json"))["link"]
    decoded = entlab("study=decode&decoder=model", "--data", shots, archive)["tables"]
    assert {row["decoder"] for row in decoded["score"]} - {None} == {"model"}
    for bound, row in zip(decoded["entropy"], entlab(link)["tables"]["entropy"], strict=True):
        assert -0.05 < bound["bound"] - row["exact"] < 0.15
