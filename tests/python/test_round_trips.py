"""Circuits go out, other people's simulators run them, and the shots give back S_Q(t)."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
import stim
from qiskit import ClassicalRegister, QuantumCircuit, qasm3, transpile
from qiskit_aer import AerSimulator
from qiskit_aer.primitives import SamplerV2
from qiskit_ibm_runtime import RuntimeEncoder


@pytest.fixture
def export(command, tmp_path):
    """Exports an ensemble, and unpacks it in circuits/, beside an empty shots/."""

    def run(settings):
        assert command("export", settings, "--out", tmp_path / "ensemble.zip").returncode == 0
        ZipFile(tmp_path / "ensemble.zip").extractall(tmp_path / "circuits")
        (tmp_path / "shots").mkdir()
        circuits = json.loads((tmp_path / "circuits/manifest.json").read_text())["circuits"]
        # So that b8 has padding, whether or not the label is counted.
        assert any(circuit["bits"] % 8 not in (0, 7) for circuit in circuits)
        return circuits

    return run


def assert_recovered(entlab, settings, decoded, gaps=(0, 0.02)):
    exact = entlab(f"{settings}&decoder=none")["tables"]["entropy"]
    bounds = decoded["tables"]["entropy"]
    assert [(row["L"], row["p"], row["t"]) for row in bounds] == [
        (row["L"], row["p"], row["t"]) for row in exact
    ]
    assert exact[-1]["exact"] < 0.7
    for bound, row in zip(bounds, exact, strict=True):
        assert gaps[0] <= bound["bound"] - row["exact"] < gaps[1]


def write_images(path, circuit, shots):
    images = np.zeros((len(shots), circuit["T"], circuit["L"]), np.float32, order="F")
    for bit, place in enumerate(filter(None, circuit["places"].split(","))):
        step, site = map(int, place[1:].split("_q"))
        images[:, step - 1, site] = 1 - 2 * shots[:, bit]
    np.savez_compressed(path, images=images, labels=shots[:, -1])


@pytest.mark.parametrize(
    ("form", "start", "described_by"),
    [
        ("01", "product", "circuits/manifest.json"),
        ("b8", "scrambled", "ensemble.zip"),
        ("npz", "product", "circuits"),
    ],
)
def test_an_ensemble_sampled_in_stim_gives_its_entropy(entlab, export, tmp_path, form, start, described_by):
    settings = f"study=entropy&L=8,12&T=6&p=0.15,0.4&circuits=10&start={start}"
    for circuit in export(settings):
        for axis in "XYZ":
            name = f"{circuit['name']}_{axis}"
            sampler = stim.Circuit.from_file(tmp_path / f"circuits/{name}.stim").compile_sampler(seed=1)
            path = tmp_path / f"shots/{name}.{form}"
            if form == "npz":
                write_images(path, circuit, sampler.sample(500))
            else:
                sampler.sample_write(500, filepath=str(path), format=form)
    if described_by == "circuits":
        (tmp_path / "circuits/manifest.json").unlink()
    shots = (
        shutil.make_archive(tmp_path / "shots", "zip", tmp_path, "shots")
        if form == "01"
        else tmp_path / "shots"
    )
    assert_recovered(entlab, settings, entlab("study=decode", "--data", shots, tmp_path / described_by))


def with_registers_of_three(program):
    """The same circuit, as a device with small registers would run it."""
    sizes = np.diff([*range(0, program.num_clbits, 3), program.num_clbits])
    return QuantumCircuit(*program.qregs, *(ClassicalRegister(int(size)) for size in sizes)).compose(program)


def test_an_ensemble_run_in_aer_gives_its_entropy(entlab, export, tmp_path):
    settings = "study=entropy&L=4&T=4&p=0.35&circuits=6"
    simulator = AerSimulator(method="stabilizer", seed_simulator=1, max_parallel_threads=1)
    for index, circuit in enumerate(export(settings)):
        for axis in "XYZ":
            name = f"{circuit['name']}_{axis}"
            program = qasm3.loads((tmp_path / f"circuits/{name}.qasm").read_text())
            program = with_registers_of_three(program) if axis == "Y" else program
            result = simulator.run(program, shots=400, memory=True).result()
            extension, text = [
                ("json", json.dumps(result.get_counts())),
                ("txt", "\n".join(result.get_memory())),
                ("json", json.dumps(result.data()["counts"])),
            ][index % 3]
            (tmp_path / f"shots/{name}.{extension}").write_text(text)
    decoded = entlab("study=decode", "--data", tmp_path / "shots", tmp_path / "ensemble.zip")
    assert_recovered(entlab, settings, decoded)


def test_haar_circuits_run_in_aer_give_a_close_bound(entlab, export, tmp_path):
    settings = "study=entropy&gates=haar&L=2&T=2&p=0.6&circuits=3"
    simulator = AerSimulator(
        method="statevector", seed_simulator=1, shot_branching_enable=True, max_parallel_threads=1
    )
    for circuit in export(settings):
        for axis in "XYZ":
            name = f"{circuit['name']}_{axis}"
            program = qasm3.loads((tmp_path / f"circuits/{name}.qasm").read_text())
            result = simulator.run(transpile(program, simulator, optimization_level=0), shots=4000).result()
            (tmp_path / f"shots/{name}.json").write_text(json.dumps(result.get_counts()))
    decoded = entlab(
        "study=decode&decoder=mlp&device=cpu", "--data", tmp_path / "shots", tmp_path / "ensemble.zip"
    )
    exact = entlab(f"{settings}&decoder=parity")["tables"]["entropy"]
    assert exact[-1]["exact"] < 0.7
    for bound, row in zip(decoded["tables"]["entropy"], exact, strict=True):
        assert -0.06 < bound["bound"] - row["exact"] < 0.12


@pytest.mark.parametrize("tool", ["stim", "qiskit", "cirq", "pytket"])
def test_the_documented_recipes_give_the_entropy(entlab, export, tmp_path, tool):
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text()
    recipe = re.search(f"^```python tool={tool}\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)[1]
    settings = "study=entropy&L=4&T=7&p=0.35&circuits=2"
    # Past ten bits, names sorted by their letters are out of order.
    assert max(circuit["bits"] for circuit in export(settings)) > 10
    (tmp_path / "circuits").rename(tmp_path / "ensemble")
    subprocess.run([sys.executable, "-c", recipe], cwd=tmp_path, check=True)
    decoded = entlab("study=decode", "--data", tmp_path / "ensemble")
    assert "came out right in 100% of the shots" in " ".join(decoded["notes"])
    # The recipes draw unseeded shots, of which a hundred are held out.
    assert_recovered(entlab, settings, decoded, gaps=(-0.05, 0.1))


def test_a_whole_job_saved_by_ibms_runtime_gives_the_entropy(entlab, export, tmp_path):
    settings = "study=entropy&L=4&T=7&p=0.35&circuits=3"
    export(settings)
    programs = []
    for path in (tmp_path / "circuits").glob("*.qasm"):
        programs.append(qasm3.loads(path.read_text()))
        programs[-1].metadata = {"name": path.stem}
    result = SamplerV2(seed=1).run(programs, shots=400).result()
    (tmp_path / "job.json").write_text(json.dumps(result, cls=RuntimeEncoder))
    decoded = entlab("study=decode", "--data", tmp_path / "job.json", tmp_path / "ensemble.zip")
    assert_recovered(entlab, settings, decoded)


def test_noise_neither_hides_a_reversed_record_nor_fakes_one(entlab, command, export, tmp_path):
    for circuit in export("study=entropy&L=8&T=12&p=0.3&circuits=6&readout=0.05&depolarize=0.03"):
        for axis in "XYZ":
            name = f"{circuit['name']}_{axis}"
            shots = (
                stim.Circuit.from_file(tmp_path / f"circuits/{name}.stim").compile_sampler(seed=1).sample(300)
            )
            np.save(tmp_path / f"shots/{name}.npy", shots[:, ::-1])
    data = ["--data", tmp_path / "shots", tmp_path / "ensemble.zip"]
    assert "with format=qiskit." in command("run", "study=decode", *data).stderr
    assert re.search(
        r"right in [78]\d% of the shots", " ".join(entlab("study=decode&format=qiskit", *data)["notes"])
    )
