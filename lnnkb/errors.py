"""Faults in what the user gave us. The command line prints them as one line and exits with status 2."""


class LnnkbError(Exception):
    """Unusable input or call; the message names the cause."""


class ModelError(LnnkbError):
    """The model cannot be read, or is not a well-formed graph."""


class UsageError(LnnkbError):
    """An argument is missing, unknown or malformed."""


class RecordError(LnnkbError):
    """The matrix holds a record that cannot be used."""


class ToolchainError(LnnkbError):
    """A vendor program is missing or cannot be started."""
