"""The failures that callers are expected to handle. Each message is fit to show to a person."""


class InputError(ValueError):
    """A text or a file cannot be used as it stands."""


class ModelUnavailableError(RuntimeError):
    """A model could not be downloaded or loaded. The message says why, and what to do."""
