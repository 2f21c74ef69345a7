"""Trees of labels, such as taxonomies."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import _native
from ._errors import InvalidError
from ._holding import Holding
from ._running import running


class Tree(Holding):
    """A rooted tree whose leaves are labels. `tree` and `load_tree` make one."""

    def __init__(self, held: _native.Held) -> None:
        self._held = held
        self.depth, self.leaves = held.outline()

    def _given(self) -> object:
        return self._held

    def __repr__(self) -> str:
        return f"<Tree of depth {self.depth} with {len(self.leaves)} leaves>"


def _edges(source: Any) -> Iterable[Sequence[Any]]:
    if hasattr(source, "itertuples"):
        if source.isna().any(axis=None):
            raise InvalidError("the frame of edges has an empty cell")
        return list(source.itertuples(index=False))
    if not isinstance(source, Mapping):
        return source  # type: ignore[no-any-return]
    for parent, children in source.items():
        if isinstance(children, str | Mapping) or not isinstance(children, Iterable):
            raise InvalidError(
                f"the children of {parent!r} must be a list, unlike {children!r:.60}"
            )
    return [(parent, child) for parent, children in source.items() for child in children]


def tree(edges: object) -> Tree:
    """The tree with these edges. Leaves come in the order in which they first appear.

    An edge is `(parent, child)`, of length 1, or `(parent, child, length)`. The rows of a pandas
    frame serve too, and so does a dict from each parent to its children.

    >>> tree({"all": ["pet", "oak"], "pet": ["cat", "dog"]}).leaves
    ['oak', 'cat', 'dog']
    """
    if isinstance(edges, str) or not isinstance(edges, Iterable):
        raise TypeError("expected a list of edges; `load_tree` reads a file")
    ends = []
    lengths = []
    for at, edge in enumerate(_edges(edges)):
        if isinstance(edge, str) or not hasattr(edge, "__len__") or len(edge) not in (2, 3):
            raise InvalidError(
                f"edge {at} is {edge!r:.60}, and no (parent, child) with or without a length"
            )
        parent, child, *length = edge
        ends.append((str(parent), str(child)))
        lengths.append(length[0] if length else 1)
    with running() as runner:
        return _native.tree(runner, ends, lengths)
