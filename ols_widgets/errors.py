"""The errors that a user can mend."""

from collections.abc import Mapping


class DataError(ValueError):
    """The data cannot be used as given. The message names the cause and what to do."""


class CollinearityError(DataError):
    """One column of X is a linear combination of others, so b is not unique."""


class Extrapolation(UserWarning):
    """A prediction lies beyond the data that the model was fitted to."""


class AmbiguousFile(DataError):
    """A file has several readings. `answers` has the arguments of `read` for each, by its name."""

    def __init__(self, message: str, answers: Mapping[str, Mapping[str, object]] | None = None):
        super().__init__(message)
        self.answers = answers or {}
