"""Exact verification of mathematics and of floating-point code.

A float never decides an answer here. What exact arithmetic does not settle is undecided.

>>> import calibrex as cx
>>> cx.level(cx.zero_one_loss(4), cx.identity(4), surrogate="crammer_singer")
Fraction(1, 2)
>>> cx.verify("claim squares  forall x, y  check x^2 + y^2 >= 2 * x * y").claims[0].verdict
'proved'
>>> cx.audit("exp", 1.0, got=2.718281828459045).passed
True
"""

from . import _native
from ._analysis import Analysis as Analysis
from ._analysis import analyze as analyze
from ._analysis import figures as figures
from ._audit import Audit as Audit
from ._audit import audit as audit
from ._certificates import Certificate as Certificate
from ._certificates import Check as Check
from ._certificates import certify as certify
from ._certificates import check as check
from ._claims import ClaimResult as ClaimResult
from ._claims import Counterexample as Counterexample
from ._claims import Verification as Verification
from ._claims import verify as verify
from ._containers import Matrix as Matrix
from ._containers import Record as Record
from ._curves import Curve as Curve
from ._errors import BugError as BugError
from ._errors import CalibrexWarning as CalibrexWarning
from ._errors import DivisionByZeroError as DivisionByZeroError
from ._errors import Error as Error
from ._errors import InvalidError as InvalidError
from ._errors import LimitError as LimitError
from ._errors import OutOfTimeError as OutOfTimeError
from ._errors import ShapeError as ShapeError
from ._errors import UndecidedError as UndecidedError
from ._expressions import eval as eval
from ._expressions import exact as exact
from ._expressions import latex as latex
from ._functions import Function as Function
from ._functions import function as function
from ._generators import Matrices as Matrices
from ._generators import Rankings as Rankings
from ._generators import Scalars as Scalars
from ._generators import Vectors as Vectors
from ._holding import Picture as Picture
from ._numbers import Complex as Complex
from ._numbers import Real as Real
from ._running import settings as settings
from ._search import Search as Search
from ._search import search as search
from ._sweep import sweep as sweep
from ._trees import Tree as Tree
from ._trees import tree as tree

# isort: split
# Last, since a constant such as `pi` is of a class above.
from ._built_in import *

__version__: str = _native.VERSION
