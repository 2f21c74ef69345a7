"""Looking for an input on which code fails its audit."""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import _native
from ._containers import Record
from ._errors import InvalidError
from ._generators import Generator, Generators, usual
from ._holding import StrPath
from ._operations import Reference, judging, operation
from ._outcomes import Outcome
from ._running import running


class Settings(NamedTuple):
    generator: Generators
    format: str
    is_complex: bool
    seed: int
    cases: int
    required_share: float


class Search(Outcome):
    """What a search found. A pass is evidence and not proof, unless it `is_exhaustive`."""

    def __init__(self, found: dict[str, Any], as_arguments: Callable[[Any], Any]) -> None:
        def trial(fields: dict[str, Any] | None) -> Record | None:
            return Record(fields, input=as_arguments(fields["input"])) if fields else None

        super().__init__(found["verdict"] == "passed", found["report"])
        self.verdict: str = found["verdict"]
        """`passed`, `failed` or `undecided`."""
        self.cases = Record(
            zip(("passed", "failed", "undecided", "skipped"), found["cases"], strict=True)
        )
        self.is_exhaustive: bool = found["is_exhaustive"]
        self.counterexample: Any = found["counterexample"] and as_arguments(found["counterexample"])
        """The failing input after shrinking, or a tuple if the code takes several."""
        self.worst = trial(found["worst"])
        """The `input` whose error is the largest `share_of_allowance`, and its `ulps`."""
        self.least_accurate = trial(found["least_accurate"])
        """The same for the input whose error is the most ULPs."""


def search(
    code: Callable[..., Any],
    exact: Reference,
    /,
    inputs: Generators | None = None,
    *,
    dtype: object = "float64",
    seed: int = 0,
    cases: int = 500,
    required_share: float = 0,
    definitions: StrPath | None = None,
    gradient: bool = False,
    strict: bool = False,
    ulps: object = None,
    rel: object = None,
    normwise: object = None,
    abs: object = None,
    correctly_rounded: bool = False,
    timeout: float | None = None,
    **options: object,
) -> Search:
    """Runs `code` on small and hard inputs, audits each result, and shrinks the worst failure.

    `exact`, the tolerances and the options are as in `audit`. The code gets NumPy's arrays of the
    `dtype`, or tensors if it or the `dtype` is PyTorch's. Its result is rounded to that format.

    The code may return None to decline an input. `ValueError`, `ArithmeticError` and `LinAlgError`
    say that there is no value, and pass only if that is so. Any other exception is a failure.

    inputs: `Scalars`, `Vectors`, `Matrices`, `Rankings` or a tuple of them. By default they suit
        the operation.
    seed, cases: which hard inputs are tried, and how many.
    required_share: the search is undecided unless this share of the inputs passed.

    >>> import numpy as np
    >>> search(lambda x: np.exp(x) - 1, "expm1").passed
    False
    """
    from ._calling import Arguments, Code, quietly

    if not callable(code):
        raise TypeError(
            f"the code under test comes first, and must be a function, unlike {code!r:.60}"
        )
    parts = inputs if isinstance(inputs, tuple) else (inputs,)
    if inputs is not None and not all(isinstance(part, Generator) for part in parts):
        raise TypeError(
            "`inputs` must be Scalars(), Vectors(), Matrices(), Rankings() or a tuple of them"
        )
    if not 0 <= required_share <= 1:
        raise InvalidError(f"`required_share` must be from 0 to 1, unlike {required_share}")
    if seed < 0 or cases < 0:
        raise InvalidError("`seed` and `cases` must not be negative")
    how = judging(
        ulps=ulps,
        rel=rel,
        normwise=normwise,
        abs=abs,
        correctly_rounded=correctly_rounded,
        strict=strict,
    )
    wanted = operation(exact, definitions, options, how, gradient)
    arguments = Arguments(code, dtype)
    with running(timeout) as runner, quietly():
        if inputs is None:
            inputs = usual(
                None if wanted.definitions else wanted.name, _native.inputs_of(runner, wanted)
            )
        settings = Settings(
            inputs, arguments.format, arguments.is_complex, seed, cases, required_share
        )
        tested = Code(code, arguments, wanted.name, _native.results_of(runner, wanted))
        return Search(_native.search(runner, wanted, settings, tested), arguments.shown)
