"""Python's values as the text of settings. The library reads and checks that text."""

from collections.abc import Iterable, Mapping

import numpy as np

from . import _native
from ._data import is_circuit


def items(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{name}:{item}" for name, values in value.items() for item in items(values)]
    if isinstance(value, np.ndarray):
        return [str(item) for item in value.flat]
    if isinstance(value, Iterable) and not isinstance(value, str) and not is_circuit(value):
        return [str(item) for item in value]
    return ["none" if value is None else str(value)]


def link(settings: str | Mapping[str, object], keywords: Mapping[str, object]) -> str:
    if isinstance(settings, Mapping):
        return link("", {**settings, **keywords})
    if settings.isidentifier():
        settings = f"study={settings}"
    return _native.with_settings(
        settings, [(name, ",".join(items(value))) for name, value in keywords.items()]
    )


def size(memory: str | float | None) -> str | None:
    return None if memory is None else str(memory)
