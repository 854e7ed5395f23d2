"""The errors that a user can mend."""


class DataError(ValueError):
    """The data cannot be used as given. The message names the cause and what to do."""


class CollinearityError(DataError):
    """One column of X is a linear combination of others, so b is not unique."""
