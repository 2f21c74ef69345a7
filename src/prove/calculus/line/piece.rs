//! An interval of one variable, on which a goal is to be proved.

use itertools::Itertools;

use crate::Rational;
use crate::number::Relation;
use crate::poly::RationalFunction;
use crate::prove::calculus::ranges::{End, Side, ends};
use crate::prove::calculus::spans::{Estimator, Jet, Span, simplest};
use crate::prove::region::Region;
use crate::prove::signs::Condition;
use crate::prove::symbols::Atom;

/// How many lemmas may nest. A zero of order n can take n of them.
const DEPTH: usize = 32;
/// How many steps on one path may leave the problem no simpler.
const PATIENCE: usize = 4;

/// Shows a value positive on a piece.
pub(super) type Prover = fn(&mut Region, &Piece, &RationalFunction) -> Option<()>;

/// Where the search stands, and how it goes on with a subgoal.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub(super) depth: usize,
    patience: usize,
    prover: Prover,
}

impl Progress {
    pub(super) fn start(prover: Prover) -> Self {
        Self { depth: 0, patience: PATIENCE, prover }
    }

    pub(super) fn deeper(self) -> Option<Self> {
        (self.depth < DEPTH).then_some(Self { depth: self.depth + 1, ..self })
    }
}

/// The region knows that the variable lies within the ends. An infinite end is `None`.
#[derive(Clone)]
pub(super) struct Piece {
    pub(super) variable: usize,
    pub(super) ends: [Option<End>; 2],
    pub(super) progress: Progress,
}

impl Piece {
    pub(super) fn of(region: &mut Region, variable: usize, progress: Progress) -> Self {
        Self { variable, ends: ends(region, variable), progress }
    }

    pub(super) fn positive(&self, region: &mut Region, value: &RationalFunction) -> Option<()> {
        (self.progress.prover)(region, self, value)
    }

    /// Proves a goal as a lemma that assumes only the piece. That keeps the algebra in one variable,
    /// and gives the atoms the simplest form that the piece allows.
    pub(super) fn in_lemma(
        &self,
        region: &mut Region,
        goal: &Condition,
        method: impl FnOnce(&mut Region, &Self, &Condition) -> Option<()>,
    ) -> Option<()> {
        let progress = self.progress.deeper()?;
        region.by_lemma(&self.bounding(&self.x())?, goal, |inner, goal| {
            if inner.symbols.variables_under(&goal.value).is_empty() {
                return inner.establish(goal);
            }
            let piece = Self::of(inner, 0, progress);
            method(inner, &piece, &goal.upright())
        })
    }

    /// Compares a function with its value at an end. The method proves the relation of its slope to
    /// 0, in a lemma.
    pub(super) fn compare_with_end(
        &self,
        region: &mut Region,
        function: &RationalFunction,
        anchor: Side,
        relation: Relation,
        method: impl FnOnce(&mut Region, &Self, &Condition) -> Option<()>,
    ) -> Option<()> {
        let (end, x) = (&self.end(anchor)?.value, &self.x());
        let ends = if anchor == Side::Low { [end, x] } else { [x, end] };
        let between = |inner: &mut Region, slope: &Condition, moving| {
            Self::of(inner, moving, self.progress).in_lemma(inner, slope, method)
        };
        region.by_slope(function, self.variable, ends, relation, between).map(drop)
    }

    pub(super) fn x(&self) -> RationalFunction {
        RationalFunction::variable(self.variable)
    }

    pub(super) fn end(&self, side: Side) -> Option<&End> {
        self.ends[side as usize].as_ref()
    }

    pub(super) fn with_end(&self, side: Side, end: End) -> Self {
        let mut piece = self.clone();
        piece.ends[side as usize] = Some(end);
        piece
    }

    /// The same piece, for a step that may lead nowhere.
    pub(super) fn on_trust(&self) -> Option<Self> {
        let patience = self.progress.patience.checked_sub(1)?;
        Some(Self { progress: Progress { patience, ..self.progress }, ..self.clone() })
    }

    /// An end as a float, which may be infinite.
    pub(super) fn place(&self, side: Side) -> f64 {
        self.end(side).map_or(-side.inward() * f64::INFINITY, |end| end.estimate.middle())
    }

    /// A simple number well inside.
    pub(super) fn middle(&self) -> Option<Rational> {
        let [low, high] = Side::BOTH.map(|side| self.place(side));
        let step = |end: f64| 1.0 + end.abs() / 8.0;
        match (low.is_finite(), high.is_finite()) {
            (true, true) => simplest(low + (high - low) / 4.0, high - (high - low) / 4.0),
            (true, false) => simplest(low + step(low), low + 2.0 * step(low)),
            (false, true) => simplest(high - step(high), high - 2.0 * step(high)),
            (false, false) => Some(Rational::ZERO),
        }
    }

    /// That a value lies within the ends.
    pub(super) fn bounding(&self, value: &RationalFunction) -> Option<Vec<Condition>> {
        let finite = Side::BOTH.into_iter().filter_map(|side| Some((self.end(side)?, side)));
        finite.map(|(end, side)| end.bounding(value, side)).collect()
    }

    /// The estimate of a value and its slope at an end, if the value has one there.
    pub(super) fn at_end(
        &self,
        region: &Region,
        value: &RationalFunction,
        side: Side,
    ) -> Option<Jet> {
        let place = [(self.variable, self.end(side)?.estimate)];
        let jet = Estimator::new(&region.symbols, value)?.on(&place, Some(self.variable));
        jet.value.is_defined().then_some(jet)
    }

    pub(super) fn estimate(&self, region: &Region, value: &RationalFunction, place: f64) -> Span {
        let estimator = Estimator::new(&region.symbols, value);
        estimator.map_or(Span::UNDEFINED, |ready| ready.at(self.variable, Span::point(place)))
    }

    pub(super) fn moves(&self, region: &Region, value: &RationalFunction) -> bool {
        region.symbols.under(value).contains(&self.variable)
    }

    /// The atoms that stand in a value itself and depend on the variable, the latest first.
    pub(super) fn atoms_in(&self, region: &Region, value: &RationalFunction) -> Vec<(usize, Atom)> {
        let atoms = region.symbols.atoms_in(value).into_iter().rev();
        atoms.filter(|(_, atom)| self.moves(region, &atom.argument)).collect()
    }

    /// The same, with the atoms inside atoms.
    pub(super) fn atoms_under(
        &self,
        region: &Region,
        value: &RationalFunction,
    ) -> Vec<(usize, Atom)> {
        let symbols = region.symbols.under(value).into_iter().rev();
        let atoms = symbols.filter_map(|index| Some((index, region.symbols.atom(index)?.clone())));
        atoms.filter(|(_, atom)| self.moves(region, &atom.argument)).collect_vec()
    }
}
