"""Drives the built command line, to check it against tools that we did not write."""

import json
import subprocess
from pathlib import Path

import pytest

ENTLAB = Path(__file__).parents[2] / "target/release/entlab"


@pytest.fixture
def entlab():
    """Runs a study and returns its report."""

    def run(settings, *arguments):
        command = [ENTLAB, "run", settings, *map(str, arguments)]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    return run
