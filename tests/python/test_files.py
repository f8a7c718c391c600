"""The examples of docs/formats.md, states as NumPy writes them, and shards."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ENTLAB

DOCS = Path(__file__).parents[2] / "docs"
ON_PATH = {**os.environ, "PATH": f"{ENTLAB.parent}{os.pathsep}{os.environ['PATH']}"}


def test_the_documented_examples_give_what_they_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", (DOCS / "formats.md").read_text(), re.MULTILINE | re.DOTALL
    )
    assert len(blocks) > 15
    for language, name, content in blocks:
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
