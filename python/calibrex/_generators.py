"""Where a search takes its inputs from. The search's `dtype` gives them their format.

A range is a pair of the least and the most. None gives NaN.
"""

from dataclasses import dataclass

from ._errors import InvalidError


@dataclass(frozen=True)
class Scalars:
    """Single floats, of every size. If there are at most 65,536, a search tries them all."""

    within: tuple[float, float] | None = None
    positive: bool = False
    infinities: bool = False


@dataclass(frozen=True)
class Vectors:
    """Vectors with huge, tiny, nearly equal and cancelling entries.

    `probabilities` sum to 1. `with_label` adds an index as a second input, and `pairs` a second
    vector of the same length.
    """

    lengths: tuple[int, int] = (1, 20)
    within: tuple[float, float] | None = None
    positive: bool = False
    infinities: bool = False
    probabilities: bool = False
    with_label: bool = False
    pairs: bool = False


@dataclass(frozen=True)
class Matrices:
    """Matrices that are nearly singular, badly scaled, sparse or have clustered singular values.

    `form` is "any", "tall", "square", "symmetric" or "positive_definite". Only the first has `cols`
    apart from `rows`. `wide_range` scales them to every exponent, and `with_rhs` adds a vector as a
    second input.
    """

    rows: tuple[int, int] = (1, 4)
    cols: tuple[int, int] | None = None
    form: str = "any"
    wide_range: bool | None = None
    condition_below: float | None = None
    with_rhs: bool = False


@dataclass(frozen=True)
class Rankings:
    """Labels and scores, with ties and near ties. `single_class` lets all labels be equal."""

    items: tuple[int, int] = (1, 20)
    labels_up_to: int = 1
    single_class: bool = False


Generator = Scalars | Vectors | Matrices | Rankings
Generators = Generator | tuple[Generator, ...]

_SQUARE = Matrices(form="square")
_SYMMETRIC = Matrices(form="symmetric")
# Parts of a tuple are drawn apart, so they fit together only at one size.
_FIXED: dict[str, Generator] = {
    "number": Scalars(),
    "vector": Vectors((3, 3)),
    "matrix": Matrices((3, 3)),
}

_BUILT_IN: dict[str, Generators] = {
    "solve": Matrices(form="square", with_rhs=True),
    "lstsq": Matrices(form="tall", with_rhs=True),
    "matmul": (_FIXED["matrix"], _FIXED["matrix"]),
    "cholesky": Matrices(form="positive_definite", wide_range=False),
    "projector": Matrices(form="tall"),
    **dict.fromkeys(["eigh", "eigvalsh", "symmetric_eigen"], _SYMMETRIC),
    **dict.fromkeys(
        ["pinv", "rank", "matrix_rank", "lu", "qr", "svd", "svdvals", "singular_values"], Matrices()
    ),
    **dict.fromkeys(["roots", "real_roots"], Vectors((2, 5), within=(-1e6, 1e6))),
    **dict.fromkeys(["auc", "average_precision", "precision_at"], Rankings()),
    "ndcg": Rankings(labels_up_to=3),
    "entropy": Vectors(probabilities=True),
    "kl": Vectors(probabilities=True, pairs=True),
    "quantile": (Vectors(), Scalars(within=(0, 1))),
}


def _count(generators: Generators) -> int:
    """How many inputs they give."""
    if isinstance(generators, tuple):
        return sum(map(_count, generators))
    seconds = ("with_label", "pairs", "with_rhs", "labels_up_to")
    return 1 + any(getattr(generators, name, False) for name in seconds)


def usual(name: str | None, inputs: list[tuple[str, str]]) -> Generators:
    """For an operation whose inputs have these names and kinds. The user's own has no `name`."""
    known = _BUILT_IN.get(name or "")
    if known and _count(known) == len(inputs):
        return known
    kinds = [kind for _, kind in inputs]
    match kinds:
        case ["matrix"]:
            return _SQUARE
        case ["vector", "index"]:
            return Vectors(with_label=True)
        case ["vector", "vector"]:
            return Vectors(pairs=True)
        case ["vector", *rest] if set(rest) <= {"number"}:
            return (Vectors(), *(Scalars() for _ in rest))
    for parameter, kind in inputs:
        if kind == "index":
            raise InvalidError(
                f"`{parameter}` is a whole number: give it by name, as in {parameter}=2"
            )
    return tuple(_FIXED[kind] for kind in kinds)
