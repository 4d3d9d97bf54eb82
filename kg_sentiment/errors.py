"""Errors, divided by what the caller can do about them."""


class KgSentimentError(Exception):
    """A failure whose message gives the value, the cause and the cure. The command prints it and exits with 1."""


class InputError(KgSentimentError, ValueError):
    """A file or value cannot be used as it is: correct it and try again."""


class SettingError(KgSentimentError, ValueError):
    """The call is wrong, whatever the data. The command exits with 2."""


class MissingExtraError(KgSentimentError, ImportError):
    """An optional dependency is not installed."""

    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(f'{purpose} needs the {extra} extra. In a clone of the project, run: pip install ".[{extra}]"')
