"""The examples of the docs, states as NumPy writes them, shards, and the folder of --out."""

import os
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from conftest import ENTLAB

DOCS = Path(__file__).parents[2] / "docs"
ON_PATH = {**os.environ, "PATH": f"{ENTLAB.parent}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.parametrize(("page", "examples"), [("formats.md", 16), ("own-circuits.md", 4)])
def test_the_documented_examples_give_what_they_say(tmp_path, monkeypatch, page, examples):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"^```(\w+)(?: file=(\S+)| tool=(\w+))?\n(.*?)^```",
        (DOCS / page).read_text(),
        re.MULTILINE | re.DOTALL,
    )
    assert len(blocks) >= examples
    for language, name, tool, content in blocks:
        if tool not in ("", "stim"):
            continue  # test_round_trips.py runs these, on fewer circuits.
        if name:
            Path(name).write_text(content)
        elif language == "python":
            subprocess.run([sys.executable, "-c", content], check=True)
        else:
            for line in content.splitlines():
                printed = subprocess.check_output(line, shell=True, text=True, env=ON_PATH)
                assert line.partition("# gives ")[2] in printed, line


@pytest.mark.parametrize("form", ["str", "repr", "list", "savetxt", "csv", "npy"])
def test_a_state_from_numpy_has_numpys_negativity(entlab, tmp_path, form):
    rng = np.random.default_rng(5)
    for rank in (1, 2, 4, 4):
        factor = rng.normal(size=(4, rank)) + 1j * rng.normal(size=(4, rank))
        rho = factor @ factor.conj().T / np.linalg.norm(factor) ** 2
        path = tmp_path / ("rho.npy" if form == "npy" else "rho.txt")
        if form == "npy":
            np.save(path, np.asfortranarray(rho))
        elif form in ("savetxt", "csv"):
            np.savetxt(path, rho, delimiter="," if form == "csv" else " ")
        else:
            path.write_text({"str": str(rho), "repr": repr(rho), "list": str(rho.tolist())}[form])
        tables = entlab("study=state", "--data", path)["tables"]
        smallest = np.linalg.eigvalsh(rho.reshape(2, 2, 2, 2).swapaxes(1, 3).reshape(4, 4))[0]
        assert [entry["real"] + 1j * entry["imaginary"] for entry in tables["matrix"]] == pytest.approx(
            rho.ravel(), abs=1e-6
        )
        assert tables["state"][0]["negativity"] == pytest.approx(max(0, -smallest), abs=1e-6)
        assert tables["state"][0]["verdict"] == ("entangled" if smallest < 0 else "separable")


def run_shards(settings, count, folder):
    """Through the job script, with the variables that Slurm would set."""
    for task in range(1, count + 1):
        variables = {**ON_PATH, "SLURM_ARRAY_TASK_ID": str(task), "SLURM_CPUS_PER_TASK": "1"}
        subprocess.run([DOCS / "slurm-array.sh", settings, str(count), folder], env=variables, check=True)


@pytest.mark.parametrize(
    "settings",
    [
        "study=entropy&L=8,12&T=8&p=0.1,0.3&circuits=700",
        "study=entropy&gates=haar&L=6&T=4&p=0.1,0.3&circuits=30&decoder=none",
        "study=critical&circuits=200",
    ],
)
def test_merged_shards_equal_the_whole_run(command, tmp_path, settings):
    run_shards(settings, 3, tmp_path)
    merged = command("merge", tmp_path)
    assert (merged.returncode, merged.stdout) == (0, command("run", settings).stdout)


def test_merging_names_missing_repeated_mismatched_and_cut_shards(command, tmp_path):
    settings = "study=entropy&L=4&T=2&circuits=50"
    run_shards(settings, 4, tmp_path / "a")
    run_shards(f"{settings}&seed=2", 1, tmp_path / "b")
    shards = sorted((tmp_path / "a").iterdir())
    (tmp_path / "cut.json").write_bytes(shards[3].read_bytes()[:-20])
    for files, expected in [
        (shards[1:2], "Shards 1,3-4 of 4 are missing"),
        ([*shards, shards[2]], "Shard 3 of 4 is repeated"),
        ([*shards, tmp_path / "b"], "seed=1 against seed=2"),
        ([*shards[:3], tmp_path / "cut.json"], "cut.json, line 1: the file is cut short"),
    ]:
        refused = command("merge", *files)
        assert (refused.returncode, refused.stdout) == (2, "")
        assert expected in refused.stderr


def test_a_run_that_dies_while_writing_leaves_no_partial_file(command, tmp_path):
    # The limit on a file's size ends the process in the middle of its write.
    script = "ulimit -f 1; entlab run 'study=entropy&L=4&T=99&circuits=9' --shard 1/1 --out ."
    assert subprocess.call(script, shell=True, cwd=tmp_path, env=ON_PATH) != 0
    assert [path.name[:8] for path in tmp_path.iterdir()] == [".entlab-"]
    assert "no shard to merge" in command("merge", tmp_path).stderr


def test_a_file_past_the_limit_is_refused_unread(command, tmp_path):
    with (tmp_path / "vast.b8").open("wb") as file:
        file.truncate(10**9)
    refused = command("run", "study=decode", "--data", tmp_path / "vast.b8")
    assert refused.returncode == 2
    assert "the limit is 500 MB" in refused.stderr


def visible(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.name.startswith(".")}


def test_out_replaces_no_file_of_the_users(command, tmp_path):
    pairs = DOCS.parent / "www/files/examples/pairs.csv"
    (tmp_path / "counts.csv").write_text("mine")
    refused = command("run", "study=state", "--data", pairs, "--out", tmp_path)
    assert (refused.returncode, visible(tmp_path)) == (2, {"counts.csv": b"mine"})
    assert "counts.csv" in refused.stderr
    assert '"verdict":"entangled"' in refused.stdout

    (tmp_path / "counts.csv").rename(tmp_path / "own.csv")
    assert command("run", "study=state", "--data", pairs, "--out", tmp_path).returncode == 0
    (tmp_path / "state.csv").write_text("edited")
    assert command("run", "study=state", "--data", pairs, "--out", tmp_path).returncode == 2
    assert command("run", "study=entropy&L=4&T=2&circuits=9", "--out", tmp_path).returncode == 0
    left = visible(tmp_path)
    assert (left["own.csv"], left["state.csv"], "counts.csv" in left) == (b"mine", b"edited", False)


def test_a_folder_holds_one_whole_run(command, tmp_path):
    settings = "study=circuit&L=4&T=2&shots=20&circuits="
    for folder, counts in [("fresh", [1]), ("used", [3, 1])]:
        for count in counts:
            assert command("run", f"{settings}{count}", "--out", tmp_path / folder).returncode == 0
    assert visible(tmp_path / "used") == visible(tmp_path / "fresh")
    # The limit on a file's size ends the process at the first file of shots.
    script = "ulimit -f 400; entlab run 'study=circuit&L=4&T=2&shots=200000&seed=2' --out used"
    assert subprocess.call(script, shell=True, cwd=tmp_path, env=ON_PATH, stdout=subprocess.DEVNULL) != 0
    assert visible(tmp_path / "used") == visible(tmp_path / "fresh")
    assert command("run", f"{settings}1", "--out", tmp_path / "used").returncode == 0
    assert [path.name for path in (tmp_path / "used").glob(".*")] == [".entlab-written"]


def test_a_shard_or_an_export_replaces_only_its_own_kind(command, tmp_path):
    settings = "study=entropy&L=4&T=2&circuits=9"
    codes = [
        command("run", settings + more, "--shard", "1/2", "--out", tmp_path) for more in ("", "", "&seed=2")
    ]
    assert [finished.returncode for finished in codes] == [0, 0, 2]
    assert "seed=1 against seed=2" in codes[2].stderr

    archive = tmp_path / "ensemble.zip"
    assert [command("export", settings, "--out", archive).returncode for _ in range(2)] == [0, 0]
    with ZipFile(archive, "a") as shots:
        shots.writestr("L4_T2_p0.1_c0_X.01", "01\n")
    assert command("export", settings, "--out", archive).returncode == 2


def test_a_large_output_is_announced_before_the_run(tmp_path):
    arguments = [ENTLAB, "run", "study=circuit&shots=1000000&circuits=20", "--out", tmp_path]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        first = process.stderr.readline()
        process.kill()
    assert re.search(r"will write about [\d.]+ GB", first)


def test_folders_tell_files_of_one_name_apart(entlab, tmp_path):
    for size, run in [(8, 0), (16, 1), (32, 2)]:
        text = (DOCS.parent / f"tests/cases/scaling/sample_size/run{run}.dat").read_text()
        (tmp_path / f"L{size}").mkdir()
        (tmp_path / f"L{size}/data.dat").write_text(text.split("\n", 2)[2])
    for data in [[tmp_path], tmp_path.glob("L*"), tmp_path.glob("L*/*")]:
        tables = entlab("study=collapse", "--data", *data, "--out", tmp_path / "results")["tables"]
        assert [row["L"] for row in tables["sizes"]] == [8, 16, 32]
    assert entlab("study=collapse", "--data", tmp_path)["tables"]["sizes"] == tables["sizes"]
