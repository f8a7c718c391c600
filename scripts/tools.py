"""What the scripts share: where tools go, and how to install and run them. Runs on Python 3.9, as macOS has."""

from __future__ import annotations

import atexit
import hashlib
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = Path(os.environ.get("ENTLAB_TOOLS") or sys.exit("Run this through make, which says where tools are."))
TOOLCHAIN = TOOLS / "toolchain"
CONDA = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")

started: list[subprocess.Popen[bytes]] = []


@atexit.register
def end_commands() -> None:
    """So that no compiler outlives a script that failed or was told to stop."""
    for process in started:
        process.terminate()


for stop in (signal.SIGINT, signal.SIGTERM):
    signal.signal(stop, lambda number, _: sys.exit(128 + number))


def run(*command: str | Path, **variables: str) -> None:
    """Runs in the checkout, with these further variables of the environment. A failure ends the script."""
    process = subprocess.Popen(command, cwd=ROOT, env={**os.environ, **variables})
    started.append(process)
    if process.wait() != 0:
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def from_conda_forge(prefix: Path, *packages: str) -> None:
    if not CONDA:
        sys.exit(f"Install micromamba, mamba or conda, which is needed for {', '.join(packages)}.")
    channel = ["--override-channels", "--channel", "conda-forge"]
    run(CONDA, "create", "--yes", "--quiet", "--prefix", prefix, *channel, *packages)


def digest(paths: Iterable[Path]) -> str:
    """Of these files and of all the files in these folders, by their places in the checkout."""
    files = sorted(file for path in paths for file in [path, *path.rglob("*")] if file.is_file())
    parts = (os.fsencode(file.relative_to(ROOT)) + file.read_bytes() for file in files)
    return hashlib.sha256(b"".join(parts)).hexdigest()


def holds(stamp: Path, text: str) -> bool:
    return stamp.is_file() and stamp.read_text() == text
