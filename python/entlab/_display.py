"""Shows the progress and the warnings of work that runs in the background."""

import sys
import warnings
from collections.abc import Callable
from typing import NoReturn

from tqdm import tqdm

Progress = bool | Callable[[int, int], object] | None

# Quicker work shows no bar.
DELAY_SECONDS = 0.5


class Display:
    def __init__(self, progress: Progress) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._progress = progress
        self._bar: tqdm[NoReturn] | None = None

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def warn(self, message: str) -> None:
        # Above this method are the package's function and its caller.
        warnings.warn(message, stacklevel=3)

    def progress(self, done: int, total: int) -> None:
        if callable(self._progress):
            self._progress(done, total)
        elif self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif self._progress and done < total:
            layout = "{bar} {percentage:.0f}% · {elapsed} gone · {remaining} left"
            self._bar = tqdm(
                total=total, bar_format=layout, delay=DELAY_SECONDS, leave=False, miniters=0, smoothing=0
            )
