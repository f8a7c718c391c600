"""A design goes out, Stim or a noisy Aer runs it, and its shots give what its rehearsal said."""

import json
import re
import runpy
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
import stim
from qiskit import qasm2, qasm3, transpile
from qiskit.transpiler import CouplingMap

MANUAL = (Path(__file__).parents[2] / "docs/device.md").read_text()
ERRORS = "readout=0.005&depolarize=0.002"


@pytest.fixture
def design(command, tmp_path, monkeypatch):
    """Exports a design to design.zip in the working folder, and returns the archive and its manifest."""
    monkeypatch.chdir(tmp_path)

    def export(settings):
        assert command("export", settings, "--out", "design.zip").returncode == 0
        archive = ZipFile("design.zip")
        return archive, json.loads(archive.read("manifest.json"))

    return export


def run_recipe(tool):
    Path("recipe.py").write_text(
        re.search(f"^```python tool={tool}\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)[1]
    )
    runpy.run_path("recipe.py")


def total(tables, column):
    return sum(row[column] for row in tables["keys"])


def test_the_manuals_ring_finds_the_crossing_in_stim_and_agrees_with_its_rehearsal(entlab, design):
    settings = f"study=critical&decoder=model&{ERRORS}&total_shots=1000000"
    assert settings in MANUAL
    _, manifest = design(settings)
    run_recipe("stim")
    decoded, rehearsed = entlab("study=decode", "--data", "shots")["tables"], entlab(settings)["tables"]
    fit = decoded["fit"][0]
    assert fit["p_c_err"] <= 0.02
    assert abs(fit["p_c"] - 0.15995) <= 0.02
    assert abs(fit["p_c"] - rehearsed["fit"][0]["p_c"]) <= fit["p_c_err"]
    assert total(decoded, "shots") == total(rehearsed, "shots") == manifest["shots"] <= 10**6
    assert decoded["exact_scaling"] == rehearsed["exact_scaling"]
    for row, rehearsal in zip(decoded["keys"], rehearsed["keys"], strict=True):
        assert row["accuracy"] == pytest.approx(rehearsal["accuracy"], abs=0.02)
    # The recipe's shots are unseeded.
    assert all(abs(row["measured"] - row["planned"]) < 5 * row["measured_err"] for row in decoded["errors"])
    assert all(row["measured_err"] < row["planned"] / 20 for row in decoded["errors"])


@pytest.mark.parametrize("circuits", ["L=4,6", "L=5&layout=line&start=product", "L=4&gates=ising"])
def test_the_manifests_keys_give_the_labels_and_no_other_circuit_or_axis_is_exported(
    entlab, design, circuits
):
    settings = f"study=critical&{circuits}&p=0.3,0.6&tau=1&circuits=15"
    archive, manifest = design(f"{settings}&decoder=model")
    entropies = entlab(f"{settings}&decoder=none")["tables"]["scaling"]
    assert [point["keys"] for point in manifest["points"]] == [
        round(15 * (1 - row["y"])) for row in entropies
    ]
    assert len(archive.namelist()) == 1 + 3 * sum(point["keys"] for point in manifest["points"]) > 20
    for entry in manifest["circuits"]:
        circuit = stim.Circuit(archive.read(f"{entry['name']}_{entry['axis']}.stim").decode())
        assert (circuit.num_qubits, circuit.num_measurements) == (entry["L"], entry["bits"] + 1)
        shots = circuit.compile_sampler(seed=1).sample(100)
        labels = shots[:, entry["label"]]
        assert np.array_equal((shots[:, entry["key"]].sum(1) + entry["key_flip"]) % 2, labels)
        assert 25 < labels.sum() < 75


@pytest.mark.parametrize("level", [0, 1, 2, 3])
def test_a_line_transpiles_to_a_line_without_routing(design, level):
    archive, manifest = design("study=critical&decoder=model&layout=line&L=6,7&p=0.3&circuits=2")
    for entry in manifest["circuits"]:
        program = qasm3.loads(archive.read(f"{entry['name']}_{entry['axis']}.qasm").decode())
        compiled = transpile(
            program,
            coupling_map=CouplingMap.from_line(entry["L"]),
            basis_gates=["cz", "swap", "rz", "sx", "x"],
            optimization_level=level,
            seed_transpiler=1,
        )
        pairs = sum(program.count_ops().get(name, 0) for name in ("cx", "cy", "cz"))
        assert program.num_qubits == entry["L"]
        assert "swap" not in compiled.count_ops()
        assert compiled.count_ops()["cz"] <= pairs


def test_a_line_run_in_a_noisy_aer_confirms_the_keys_of_its_rehearsal(entlab, design):
    settings = f"study=critical&decoder=model&layout=line&{ERRORS}&L=4,7&p=0.25&circuits=20&shots=150"
    archive, _ = design(settings)
    run_recipe("qiskit")
    decoded, rehearsed = entlab("study=decode", "--data", "shots")["tables"], entlab(settings)["tables"]
    assert total(decoded, "confirmed") == total(rehearsed, "confirmed") == total(decoded, "keys") > 15
    assert all(abs(row["measured"] - row["planned"]) < 5 * row["measured_err"] for row in decoded["errors"])
    name = archive.namelist()[2]
    older = qasm2.loads(
        archive.read(f"{name}2").decode(), custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS
    )
    assert {**older.count_ops(), "barrier": 0} == {
        **qasm3.loads(archive.read(name).decode()).count_ops(),
        "barrier": 0,
    }
