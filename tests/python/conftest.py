"""Drives the built command line, to check it against tools that we did not write."""

import json
import subprocess
from pathlib import Path

import pytest

ENTLAB = Path(__file__).parents[2] / "target/release/entlab"


@pytest.fixture
def command():
    """Runs the program with any arguments, and returns the finished process."""
    return lambda *arguments: subprocess.run(
        [ENTLAB, *map(str, arguments)], capture_output=True, text=True, check=False
    )


@pytest.fixture
def entlab(command):
    """Runs a study and returns its report."""

    def run(settings, *arguments):
        finished = command("run", settings, *arguments)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    return run
