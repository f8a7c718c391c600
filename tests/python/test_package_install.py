"""The package as users get it: its types, its manual, its notebook, and a build from a git URL."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import entlab as lab
import nbclient
import nbformat
import pytest

ROOT = Path(__file__).parents[2]
INSTALLED = Path(lab.__file__).parents[1]


def call(*command, cwd, **environment):
    finished = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def test_the_stubs_match_the_compiled_module_and_the_manuals_examples_run(tmp_path):
    call(sys.executable, "-m", "mypy.stubtest", "entlab._native", cwd=tmp_path, PYTHONPATH=str(INSTALLED))
    examples = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text())
    assert examples
    call(sys.executable, "-W", "error", "-c", "\n".join(examples), cwd=tmp_path, PYTHONPATH=str(INSTALLED))


def test_the_notebook_finds_the_critical_point(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(INSTALLED))
    notebook = nbformat.read(ROOT / "docs/i3-collapse.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/svg+xml" in output.get("data", {}) for output in outputs) == 3
    printed = "".join(output.text for output in outputs if output.get("name") == "stdout")
    assert "status: ok" in printed
    # Sierant et al., arXiv 2210.11957.
    for name, published in [("p_c", 0.15995), ("nu", 1.26)]:
        value, error = map(float, re.search(f"{name} = (.*) ± (.*)", printed).groups())
        assert value == pytest.approx(published, abs=3 * error)


def test_a_wheel_from_a_git_url_runs_outside_the_checkout(tmp_path):
    # The files as they are now, committed or not.
    repository, site = tmp_path / "entlab.git", tmp_path / "site"
    call("git", "init", "--bare", repository, cwd=tmp_path)
    git = ("git", "--git-dir", repository, "--work-tree", ROOT, "-c", "user.name=test", "-c", "user.email=")
    call(*git, "add", "--all", cwd=ROOT)
    call(*git, "commit", "--no-gpg-sign", "--message", "Test", cwd=ROOT)
    # The checkout's compiled dependencies are reused. The library gets a profile of its own, which compiles quickly
    # and leaves the checkout's build of it fresh.
    profile = [
        f"--config profile.release.package.entlab.{rule}" for rule in ("opt-level=0", "overflow-checks=true")
    ]
    call(
        *(sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-cache-dir"),
        *("--target", site, f"git+{repository.as_uri()}"),
        cwd=tmp_path,
        CARGO_TARGET_DIR=str(ROOT / "target"),
        MATURIN_PEP517_ARGS=" ".join(["--features entlab/default", *profile]),
    )
    shutil.rmtree(repository)
    script = """
import sys, entlab
report = entlab.run("entropy", L=8, T=3, p=0.3, circuits=100)
assert report.figures and not {"stim", "pandas"} & set(sys.modules)
print(entlab.__file__, report.tables["entropy"]["exact"].tolist())
"""
    exact = lab.run("entropy", L=8, T=3, p=0.3, circuits=100).tables["entropy"]["exact"].tolist()
    assert call(sys.executable, "-c", script, cwd=site) == f"{site / 'entlab/__init__.py'} {exact}\n"
    assert {"py.typed", "_native.pyi"} <= {file.name for file in (site / "entlab").iterdir()}
