"""Times every study through the command line, at a small size and one ten times larger.

Usage: growth.py [--entlab PROGRAM] [STUDY...]. Prints a row for each case as JSON. Times are CPU times on one thread,
so a busy machine hardly changes them.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

# Writes a case's input of a given size into a folder.
Files = Callable[[Path, int], None]

# A case is flagged if its time grows this much faster than its job.
TOLERANCE = 2.0


@dataclass
class Case:
    """`settings` has {n} where the size goes, unless the size is that of the files, which `what` then names."""

    settings: str
    size: int
    # How many times larger the job is. Where it is over ten, a comment says why.
    job: float = 10
    files: Files | None = None
    what: str = ""


def write_shots(path: Path, shots: int, steps: int, sites: int, seed: int = 1) -> None:
    """Random records, with a label that is the parity of their first and last bits nine times in ten."""
    rng = np.random.default_rng(seed)
    images = rng.choice(np.array([-1, 1], np.int8), (shots, steps, sites))
    np.savez(path, images=images, labels=(images[:, 0, 0] != images[:, -1, -1]) ^ (rng.random(shots) < 0.1))


def many_shots(folder: Path, shots: int) -> None:
    write_shots(folder / "run_Z.npz", shots, 8, 6)


def many_steps(folder: Path, steps: int) -> None:
    write_shots(folder / "run_Z.npz", 2_000, steps, 4)


def many_circuits(folder: Path, circuits: int) -> None:
    for index in range(circuits):
        write_shots(folder / f"c{index}_Z.npz", 300, 4, 3, index)


def scaling_table(folder: Path, sizes: int, rates: int) -> None:
    rng = np.random.default_rng(1)
    rows = [
        f"{size},{p:.6f},{1 / (1 + np.exp((p - 0.25) * size**0.75)) + rng.normal(0, 0.003):.6f},0.003"
        for size in np.linspace(16, 256, sizes, dtype=int)
        for p in np.linspace(0.2, 0.3, rates)
    ]
    (folder / "scaling.csv").write_text("\n".join(["L,p,y,error", *rows]))


def many_rates(folder: Path, rates: int) -> None:
    scaling_table(folder, 4, rates)


def many_sizes(folder: Path, sizes: int) -> None:
    scaling_table(folder, sizes, 15)


def many_settings(folder: Path, settings: int) -> None:
    """A noisy Bell pair behind two polarisers."""
    rng = np.random.default_rng(1)
    angles = rng.uniform(0, 180, (settings, 2)).round(1)
    counts = rng.poisson(100 + 800 * np.cos(np.radians(angles[:, 0] - angles[:, 1])) ** 2)
    rows = [f"{first},{second},{count}" for (first, second), count in zip(angles, counts, strict=True)]
    (folder / "counts.csv").write_text("\n".join(["alpha,beta,counts", *rows]))


def many_pairs(folder: Path, pairs: int) -> None:
    """The same state in two bases."""
    shares = {"HH": 0.45, "HV": 0.05, "VH": 0.05, "VV": 0.45, "DD": 0.45, "DA": 0.05, "AD": 0.05, "AA": 0.45}
    rows = [f"{setting},{round(share * pairs)}" for setting, share in shares.items()]
    (folder / "counts.csv").write_text("\n".join(["setting,counts", *rows]))


def whole_tomography(folder: Path, pairs: int) -> None:
    """A Werner state with a visibility of 0.8, in all 36 settings."""
    correlation = {"HH": 1, "VV": 1, "HV": -1, "VH": -1, "DD": 1, "AA": 1, "DA": -1, "AD": -1}
    correlation |= {"RR": -1, "LL": -1, "RL": 1, "LR": 1}
    settings = [first + second for first in "HVDARL" for second in "HVDARL"]
    rows = [f"{each},{round(pairs * (1 + 0.8 * correlation.get(each, 0)) / 4)}" for each in settings]
    (folder / "counts.csv").write_text("\n".join(["setting,counts", *rows]))


def stim_circuit(folder: Path, steps: int) -> None:
    """Eight qubits in a line, and a ninth as their reference."""
    layers = ["H 0 2 4 6\nCX 0 1 2 3 4 5 6 7\nM {}\nTICK", "S 1 3 5\nCX 1 2 3 4 5 6\nMX {}\nTICK"]
    sites = np.random.default_rng(1).integers(8, size=steps)
    lines = [layers[step % 2].format(site) for step, site in enumerate(sites)]
    (folder / "circuit.stim").write_text("\n".join(["H 8\nCX 8 4", *lines]))


CASES = [
    Case("study=circuit&circuits={n}", 20),
    Case("study=circuit&L={n}&T=100&shots=10", 200, job=100),  # A tableau is L × L.
    Case("study=circuit&L=32&T={n}&p=0.05&shots=10", 1_000),
    Case("study=circuit&decoder=parity&shots={n}", 20_000),
    Case("study=circuit", 250, files=stim_circuit, what="steps"),
    Case("study=entropy&circuits={n}", 500),
    Case("study=entropy&decoder=model&readout=0.01&circuits={n}", 100),
    Case("study=critical&decoder=model&readout=0.005&circuits={n}", 100),
    Case("study=entropy&decoder=none&L={n}&T=10&p=0.16&circuits=1000", 400),
    Case("study=entropy&decoder=none&L=32&T={n}&p=0.02&circuits=100", 1_000),
    # Scrambling takes 2L layers.
    Case("study=entropy&decoder=none&start=scrambled&L={n}&T=4&p=0.1&circuits=3", 200, job=1_000),
    Case("study=entropy&L={n}&T=10&p=0.16&circuits=100", 40, job=100),  # Shots grow with the record.
    Case("study=entropy&L=16&T={n}&p=0.05&circuits=100", 100, job=100),  # The same.
    Case("study=entropy&L=16&T=10&p=0.16&readout=0.01&circuits=10&shots={n}", 1_000),
    Case("study=entropy&gates=haar&decoder=none&L=8&T={n}&p=0.2&circuits=10", 20),
    Case("study=entropy&gates=haar&L=6&T=4&p=0.3&shots=1000&device=cpu&circuits={n}", 4),
    Case("study=entropy&gates=haar&L=6&T=6&p=0.3&circuits=2&device=cpu&shots={n}", 5_000),
    Case("study=entropy&decoder=cnn&L=8&T=2&p=0.4&axis=known&shots=300&device=cpu&circuits={n}", 4),
    Case("study=entropy&decoder=model&L=8&T={n}&p=0.02&readout=0.01&circuits=50", 30),
    Case("study=entropy&decoder=model&gates=haar&L=8&T=8&p=0.3&circuits=4&shots={n}", 1_000),
    Case("study=entanglement&L=64&p=0.16&circuits={n}", 300),
    Case("study=entanglement&L={n}&T=256&p=0.16&circuits=10", 256),
    Case("study=entanglement&L=128&T={n}&p=0.16&circuits=10", 1_000),
    Case("study=entanglement&gates=ising&L={n}&T=256&p=0.5&circuits=10", 256),
    Case("study=entanglement", 250, files=stim_circuit, what="steps"),
    Case("study=complexity&circuits={n}", 100),
    Case("study=learnability&circuits={n}", 40),
    Case("study=learnability&T={n}&circuits=10", 10),
    Case("study=transfer&circuits={n}", 200),
    Case("study=transfer&L={n}&circuits=100", 32),
    Case("study=critical&circuits={n}", 100),
    Case("study=critical&protocol=rate&circuits={n}", 200),
    Case("study=critical&protocol=tripartite&L=16,32,64&circuits={n}", 50),
    Case("study=observables&device=cpu&paths={n}", 1),
    Case("study=decode&decoder=parity", 100_000, files=many_shots, what="shots"),
    Case("study=decode&device=cpu", 10_000, files=many_shots, what="shots"),
    Case("study=decode&device=cpu", 30, files=many_steps, what="steps"),
    Case("study=decode&decoder=linear", 300, files=many_steps, what="steps"),
    Case("study=decode&decoder=parity", 200, files=many_circuits, what="circuits"),
    Case("study=decode&device=cpu", 10, files=many_circuits, what="circuits"),
    Case("study=collapse", 200, files=many_rates, what="values of p"),
    Case("study=collapse", 4, files=many_sizes, what="sizes"),
    Case("study=state", 200, files=many_settings, what="settings"),
    Case("study=state", 100_000, files=many_pairs, what="pairs"),
    Case("study=witness", 1_000, files=whole_tomography, what="pairs in each setting"),
]


def cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(entlab: str, case: Case, size: int) -> float:
    """With `--out`, so that figures and files count too."""
    with tempfile.TemporaryDirectory() as name:
        data, out = Path(name, "data"), Path(name, "out")
        command = [entlab, "run", case.settings.format(n=size), "--threads", "1", "--out", str(out)]
        if case.files:
            data.mkdir()
            case.files(data, size)
            command += ["--data", str(data)]
        return cpu_seconds(command)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entlab", default="target/release/entlab")
    parser.add_argument("studies", nargs="*")
    arguments = parser.parse_args()
    for case in CASES:
        if arguments.studies and case.settings.split("&")[0].removeprefix("study=") not in arguments.studies:
            continue
        work = f"`{case.settings.format(n='n')}`, n = {case.size:,} {case.what}".strip()
        try:
            small, large = (measure(arguments.entlab, case, size) for size in (case.size, 10 * case.size))
        except subprocess.CalledProcessError as error:
            sys.exit(f"{work}: {error.stderr}")
        row = {"work": work, "small (s)": small, "large (s)": large, "growth": large / small, "job": case.job}
        print(
            json.dumps(row | {"verdict": "**outgrows the job**" * (large > TOLERANCE * case.job * small)}),
            flush=True,
        )


if __name__ == "__main__":
    main()
