"""See how machines learn entanglement: the studies of entlab's page and command line, from Python.

>>> report = run("entropy", L=8, T=1, p=1, circuits=50)
>>> report.tables["entropy"]["exact"]
array([0.])
"""

from collections.abc import Iterable, Mapping
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _data, _native, _report, _settings
from ._display import Display, Progress
from ._errors import Error, FailedError, RefusedError
from ._report import Figure, Report

__all__ = ["Error", "FailedError", "Figure", "RefusedError", "Report", "describe", "entropies", "load", "run"]
__version__ = _native.VERSION


def run(
    settings: str | Mapping[str, object] = "",
    data: object = None,
    *,
    threads: int | None = None,
    memory: str | float | None = None,
    progress: Progress = None,
    **keywords: object,
) -> Report:
    """Runs a study. Other Python threads go on meanwhile, and Ctrl-C stops it.

    Args:
        settings: A study's name, a settings string such as "study=entropy&L=32", a whole link, or a dictionary.
        data: For a study that reads data: a path, an array, a table or a `stim.Circuit`; a list of these; or a
            dictionary from file names to contents.
        threads: By default, all cores.
        memory: The most that the run may hold, such as "16GB"; a number is in GB. By default 1 GB.
        progress: Whether to show a bar, or a function to call with the units done and their total. By default a
            bar shows on a terminal and in a notebook.
        **keywords: More settings, such as `L=[16, 32]`, which replace any of the same name. `describe` lists them.

    Raises:
        RefusedError: If the settings or the data are wrong, ambiguous or past a limit.
    """
    if threads is not None and threads < 1:
        raise RefusedError(f"threads must be at least 1, not {threads}.")
    link = _settings.link(settings, keywords)
    paths, files = _data.split(data)
    with closing(Display(progress)) as display:
        return Report(_native.run(link, paths, files, threads, _settings.size(memory), display))


def entropies(
    circuit: object,
    regions: Iterable[Iterable[SupportsIndex]],
    *,
    memory: str | float | None = None,
    progress: Progress = None,
) -> NDArray[np.float64]:
    """Each region's entropy in bits after each step of a circuit, as an array of shape (steps, regions).

    It is the entropy within one run, with every outcome known, and is the same in all runs.

    Args:
        circuit: A `stim.Circuit`, its text, or the `Path` of its file. Each `TICK` ends a step.
        regions: The qubits of each region, such as `[[0], range(4)]`.
        memory: The most that the result may take, as for `run`.
        progress: As for `run`, in steps.
    """
    text, qubits = _data.circuit_text(circuit), [_data.qubits(region) for region in regions]
    with closing(Display(progress)) as display:
        steps, content = _native.entropies(text, qubits, _settings.size(memory), display)
    return _report.column("float64", content).reshape(steps, len(qubits))


def load(path: str | PathLike[str]) -> Report:
    """Opens a report that the page, the command line or `Report.save` wrote: its JSON file, or its folder."""
    file = Path(path, "report.json") if Path(path).is_dir() else Path(path)
    return _report.opened(str(file), file.read_bytes())


def describe(study: str | None = None) -> None:
    """Prints the studies, or the meaning, range and default of each setting of one."""
    print(_native.describe(study), end="")
