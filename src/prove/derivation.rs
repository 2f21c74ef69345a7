//! A proof as a value. Its steps are the rules of a version 2 certificate.

use std::sync::Arc;

use super::formula::Formula;
use super::induction::{Application, Proposition, Quantity};
use super::signs::Condition;
use super::statement::{Place, Statement};
use super::symbols::{Atom, Symbols};
use crate::Rational;
use crate::number::Relation;
use crate::poly::RationalFunction;

/// Steps, each with what its variables stand for. After the last, the goal is known.
pub(super) type Derivation = Vec<(Step, Symbols)>;

/// Exponentials and logarithms, each with a whole weight.
pub(super) type LawSide = Vec<(i64, Atom)>;

#[derive(Clone, Debug)]
pub(super) enum Step {
    /// The goal holds under the condition, so the opposite is assumed from here on.
    Case(Condition, Derivation),
    Show(Condition, Derivation),
    /// The same for a part of the statement.
    ShowPart(Place, Derivation),
    /// A lemma, with a value for each of its variables.
    Use(Lemma, Vec<RationalFunction>),
    Divisor(RationalFunction),
    Atom(Atom),
    /// The members of a maximum, and the one that is its value.
    Pick(Vec<RationalFunction>, usize),
    ReplaceAtom(Atom, RationalFunction),
    ReplaceVariable(usize, RationalFunction),
    Law([LawSide; 2]),
    Rises(Box<Rise>),
    /// An integer is not between 0 and 1.
    Gap(RationalFunction),
    Total(Box<Total>),
    /// The variable with this number stands for a series.
    Let(usize, Application),
    /// A series is its part up to this index, and the rest.
    Split(Application, RationalFunction),
    ReplaceSeries(Application, RationalFunction),
}

/// That a series has a value, and perhaps a sign, because each of its terms has.
#[derive(Clone, Debug)]
pub(super) struct Total {
    pub(super) series: Application,
    /// The name of the index in the proof.
    pub(super) index: String,
    pub(super) sign: Option<Relation>,
    pub(super) proof: Derivation,
}

/// The mean value theorem: the function's slope stands in the relation to 0 between the ends.
#[derive(Clone, Debug)]
pub(super) struct Rise {
    /// The variable that runs between the ends, among the `symbols` of the function.
    pub(super) variable: usize,
    pub(super) ends: [RationalFunction; 2],
    pub(super) function: RationalFunction,
    pub(super) symbols: Symbols,
    pub(super) relation: Relation,
    /// That the function has a value, at the ends too.
    pub(super) definition: Derivation,
    pub(super) slope: Derivation,
}

#[derive(Clone, Debug)]
pub(super) enum Lemma {
    Algebraic(Arc<AlgebraicLemma>),
    Box(Arc<BoxLemma>),
    Theorem(Arc<Theorem>),
    Established(Arc<Established>),
    /// The one that is being proved, as the hypothesis of an induction.
    Itself,
}

/// That a value is positive on a box, as intervals show on each leaf of a tree of cuts.
#[derive(Debug)]
pub(super) struct BoxLemma {
    pub(super) symbols: Symbols,
    /// Each variable, with its ends.
    pub(super) sides: Vec<(usize, [Rational; 2])>,
    pub(super) value: RationalFunction,
    /// The fractional bits of the intervals.
    pub(super) bits: usize,
    /// In prefix order: a variable and where it is cut, or a leaf.
    pub(super) cuts: Vec<Option<(usize, Rational)>>,
}

/// What the polynomial prover has shown.
#[derive(Debug)]
pub(super) struct AlgebraicLemma {
    pub(super) symbols: Symbols,
    pub(super) formula: Formula,
    /// A version 1 `forall`, without that word. No checker has read it yet.
    pub(super) evidence: String,
}

/// A statement about all values of some variables, with a proof that no checker has read yet.
#[derive(Debug)]
pub(crate) struct Theorem {
    pub(super) variables: Vec<String>,
    pub(super) statement: Statement,
    pub(super) derivation: Derivation,
}

/// A proposition with its proof.
#[derive(Debug)]
pub(crate) struct Established {
    pub(crate) proposition: Proposition,
    /// In an induction, what is smaller wherever the proof uses the proposition itself.
    pub(super) measure: Option<Quantity>,
    pub(super) derivation: Derivation,
}
