"""Why there is no answer."""


class Error(Exception):
    """The base of calibrex's exceptions.

    `position` is the line and the column in a claim file or an expression, both from 1.
    """

    def __init__(self, message: str, position: tuple[int, int] | None = None) -> None:
        super().__init__(message)
        self.position = position


class InvalidError(Error, ValueError):
    """The input is malformed, or has no value."""


class ShapeError(InvalidError):
    """The sizes of the arguments do not fit together."""


class DivisionByZeroError(InvalidError, ZeroDivisionError):
    """A divisor is exactly zero."""


class LimitError(Error, ValueError):
    """The request is past a stated limit."""


class UndecidedError(Error):
    """The question is well posed, but exact arithmetic did not settle it."""


class OutOfTimeError(Error, TimeoutError):
    """The timeout passed before there was an answer."""


class BugError(Error, RuntimeError):
    """calibrex contradicted itself. Please report it."""


class CalibrexWarning(UserWarning):
    """A sign that the input is not what was meant, or that a result says less than it seems to."""


def placed(error: BaseException, place: str) -> BaseException:
    """The error with the argument that it is about, if it is one of ours."""
    if isinstance(error, Error) or type(error) is TypeError:
        return type(error)(f"{place}: {error}")
    return error
