"""The exceptions. Each message is a sentence that names the cause."""


class Error(Exception):
    """Any error of entlab's."""


class RefusedError(Error, ValueError):
    """The settings or the data are wrong, ambiguous or past a limit. `setting` names the one to change, if any."""

    def __init__(self, message: str, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting


class FailedError(Error, RuntimeError):
    """The input was fine, but the machine could not do the work."""
