"""Python's objects as the files that they would be saved as, so that one set of readers checks all data."""

import io
import json
import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ._errors import RefusedError


def is_circuit(value: object) -> bool:
    """Whether it is a `stim.Circuit`, without importing Stim."""
    return type(value).__module__.startswith("stim") and type(value).__name__ == "Circuit"


def circuit_text(circuit: object) -> str:
    if isinstance(circuit, PathLike):
        return Path(circuit).read_text(encoding="utf-8-sig")
    if isinstance(circuit, str) or is_circuit(circuit):
        return str(circuit)
    raise RefusedError(
        f"The circuit must be a stim.Circuit, its text or a Path, not a {type(circuit).__name__}."
    )


def qubits(region: Any) -> list[int]:
    items: list[Any] = list(region) if isinstance(region, Iterable) else [None]
    # A mask of truth values would pass for the qubits 0 and 1.
    if not all(
        isinstance(item, int | np.integer) and not isinstance(item, bool) and 0 <= item < 2**32
        for item in items
    ):
        raise RefusedError(
            f"Each region must list its qubits' numbers, from 0, as in [[0], [0, 1]]. One is {region!r:.40}."
        )
    return [int(item) for item in items]


def is_path(value: object) -> bool:
    return isinstance(value, str | PathLike)


def is_file_name(name: object) -> bool:
    return isinstance(name, str) and re.search(r"\.([a-z]\w*|01)$", name, re.IGNORECASE) is not None


def as_array(value: object) -> np.ndarray[Any, Any]:
    if np.ma.is_masked(value):
        raise RefusedError("A masked array would be read without its mask. Leave the masked rows out.")
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise RefusedError(f"This {type(value).__name__} is no array: {error}") from None
    if array.dtype.hasobject:
        raise RefusedError(
            f"This {type(value).__name__} is no array of numbers. Give data as paths, arrays, tables or a stim.Circuit."
        )
    return array


def plain(value: Any) -> object:
    """For JSON: a NumPy array or number, or a pandas column."""
    if not hasattr(value, "tolist"):
        raise RefusedError(f"A table or a dictionary of data cannot hold a {type(value).__name__}.")
    return value.tolist()


def has_labels(index: Any) -> bool:
    """Whether a pandas index does more than number the rows."""
    return any(index.names) or bool(index.dtype.kind != "i")


def as_file(value: Any) -> tuple[str, bytes]:
    """The extension and the content."""
    buffer = io.BytesIO()
    if isinstance(value, bytes | str):
        return "", value.encode() if isinstance(value, str) else value
    if isinstance(value, PathLike):
        raise RefusedError(f"{value} is a path, where a file's content is expected. Give paths in a list.")
    if is_circuit(value):
        return ".stim", str(value).encode()
    if hasattr(value, "to_pandas"):
        return as_file(value.to_pandas())
    if hasattr(value, "to_csv") and (value.ndim == 2 or has_labels(value.index)):
        has_header = value.ndim == 1 or list(value.columns) != list(range(value.shape[1]))
        return ".csv", value.to_csv(index=has_labels(value.index), header=has_header).encode()
    if isinstance(value, Mapping) and any(getattr(item, "ndim", 0) > 1 for item in value.values()):
        np.savez(buffer, **{name: as_array(item) for name, item in value.items()})  # type: ignore[arg-type]
        return ".npz", buffer.getvalue()
    if isinstance(value, Mapping) and any(isinstance(key, tuple) for key in value):
        # pytket's counts, which JSON cannot hold. The readers take them as Python prints them.
        return ".json", str(dict(value)).encode()
    if isinstance(value, Mapping):
        return ".json", json.dumps(dict(value), default=plain).encode()
    if isinstance(value, list | tuple) and all(isinstance(item, Mapping | str) for item in value):
        return ".json", json.dumps(value, default=plain).encode()
    array = as_array(value)
    if array.dtype.names:
        return as_file({name: array[name] for name in array.dtype.names})
    if array.dtype.kind == "U":
        return as_file(array.ravel().tolist())
    np.save(buffer, array)
    return ".npy", buffer.getvalue()


def split(data: Any) -> tuple[list[str | PathLike[str]], list[tuple[str, bytes]]]:
    """The paths to read, and the named files that stand for everything else."""
    if data is None:
        return [], []
    if isinstance(data, Mapping) and all(map(is_file_name, data)):
        return [], [(name, as_file(value)[1]) for name, value in data.items()]
    # A list of numbers, of lists or of dictionaries is one matrix or table.
    is_several = isinstance(data, list | tuple) and not any(
        isinstance(item, list | tuple | Mapping | int | float | complex | np.number) for item in data
    )
    items = list(data) if is_several else [data]
    files = [as_file(item) for item in items if not is_path(item)]
    stems = ["data"] if len(files) == 1 else [f"data{index}" for index in range(len(files))]
    named = [(stem + extension, content) for stem, (extension, content) in zip(stems, files, strict=True)]
    return [item for item in items if is_path(item)], named
