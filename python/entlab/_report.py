"""What a run returns."""

import json
from base64 import b64encode
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._display import Display

# Where `make run` serves the page.
LOCAL_PAGE = "http://127.0.0.1:8220/"


@dataclass(frozen=True)
class Figure:
    """One of a report's figures. It shows in Jupyter, with its caption."""

    title: str
    caption: str
    svg: str = field(repr=False)
    _caption_html: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        # As an image, the SVG is out of reach of the notebook's styles, and shows in an untrusted notebook.
        source = "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()
        return (
            f'<figure style="margin: 1em 0; max-width: 720px"><img src="{source}" alt="{escape(self.title)}">'
            f"<figcaption>{self._caption_html}</figcaption></figure>"
        )


def column(dtype: str, content: bytes) -> NDArray[Any]:
    if dtype == "object":
        return np.fromiter(json.loads(content), object)
    return np.frombuffer(content, dtype).copy()


def marked_up(runs: list[tuple[str | None, str]]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" if tag else escape(text) for tag, text in runs)


class Report:
    """The result of `run` or `load`. In Jupyter it shows as its figures and notes."""

    link: str
    """The settings string that makes this report again."""
    settings: dict[str, Any]
    """Every setting, defaults included."""
    complete: bool
    """False only for a report that the page saved before its run had finished."""
    notes: list[str]
    """Sentences that belong beside the numbers, such as why a value is missing."""

    def __init__(self, native: _native.Report) -> None:
        self._native = native
        vars(self).update(json.loads(native.head()))

    @cached_property
    def tables(self) -> dict[str, dict[str, NDArray[Any]]]:
        """`tables[name][column]` is a NumPy array, and `pandas.DataFrame` takes `tables[name]`."""
        return {
            table: {name: column(dtype, content) for name, dtype, content in columns}
            for table, columns in self._native.tables()
        }

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The figures by name, as the page draws them."""
        return {
            name: Figure(title, caption, svg, marked_up(runs))
            for name, title, caption, runs, svg in self._native.figures()
        }

    def url(self, page: str = LOCAL_PAGE) -> str:
        """The address of this experiment in the lab that is served at `page`."""
        return f"{page.partition('#')[0]}#{self.link}"

    def save(self, folder: str | PathLike[str]) -> None:
        """Writes report.json, the tables as CSV, the figures as SVG and the study's own files.

        They replace the run that the lab last wrote to that folder, and never a file of yours.
        """
        self._native.save(folder, Display(progress=False))

    def __reduce__(self) -> tuple[object, tuple[str, bytes]]:
        return opened, ("a pickled report", self._native.json())

    def __repr__(self) -> str:
        state = "" if self.complete else ", unfinished,"
        head = f"<entlab.Report of study={self.settings['study']}{state} with the tables {', '.join(self.tables)}>"
        return "\n".join([head, *self.notes])

    def _repr_html_(self) -> str:
        figures = "".join(figure._repr_html_() for figure in self.figures.values())
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        tables = ", ".join(f"<code>{escape(name)}</code>" for name in self.tables)
        link = f'<a href="{escape(self.url())}" target="_blank">Open in the page</a>'
        return f"{figures}<ul>{notes}</ul><p>Tables: {tables}. {link}</p>"


def opened(name: str, content: bytes) -> Report:
    return Report(_native.Report(name, content))
