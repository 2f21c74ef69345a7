"""The base of results that stay in the engine, and are written out on request."""

import os
from pathlib import Path
from typing import ClassVar, NoReturn

from . import _native
from ._errors import Error, InvalidError
from ._running import running

StrPath = str | os.PathLike[str]


def written(held: _native.Held, form: str, digits: int | None = None) -> bytes:
    if digits is not None and digits < 1:
        raise InvalidError("a decimal needs at least one digit")
    with running() as runner:
        return _native.write(runner, held, form, digits)


class Holding:
    __slots__ = ()
    _held: _native.Held

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            f"a {type(self).__name__} lives in the engine, and cannot be pickled: "
            "keep its digits, its text or its verdict"
        )

    def _text(self, form: str = "text", digits: int | None = None) -> str:
        return written(self._held, form, digits).decode()

    def _shown(self, form: str) -> str | None:
        """For a notebook, which takes another form if this one fails."""
        try:
            return self._text(form)
        except Error:
            return None


class Picture(Holding):
    """A plot. A notebook shows it."""

    _FORMS: ClassVar[dict[str, str]] = {".svg": "svg", ".pdf": "pdf"}

    def __init__(self, held: _native.Held) -> None:
        self._held = held

    def to_svg(self) -> str:
        return self._text("svg")

    def to_pdf(self) -> bytes:
        return written(self._held, "pdf")

    def save(self, path: StrPath) -> None:
        """Writes a whole file or nothing, in the format that the name ends in."""
        form = self._FORMS.get(Path(path).suffix.lower())
        if form is None:
            endings = ", ".join(self._FORMS)
            raise InvalidError(f"cannot write {os.fspath(path)!r}: it must end in one of {endings}")
        _native.write_file(Path(path), written(self._held, form))

    def _repr_svg_(self) -> str | None:
        return self._shown("svg")
