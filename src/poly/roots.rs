//! Isolating real roots, by bisection on counts of the roots between two points.

use std::sync::Arc;

use itertools::Itertools;

use super::bracket::{Bracket, split_by_exponent};
use super::univariate::{Univariate, sign_changes};
use super::work::Work;
use crate::Rational;
use crate::number::Enclosure;

/// Counts a polynomial's distinct roots by sign changes, which fall by one at each.
enum Counter<'a> {
    /// Sturm's sequence, which serves any polynomial but is costly at a high degree.
    Sturm(Vec<Univariate>),
    /// The derivatives, for a polynomial whose roots are all real and simple.
    Descartes(&'a Univariate),
}

impl Counter<'_> {
    /// Euclid's sequence with negated remainders, from the polynomial and its derivative.
    fn sturm(polynomial: &Univariate, work: &Work) -> Option<Self> {
        let mut sequence = vec![polynomial.clone()];
        let mut next = polynomial.derivative();
        while !next.is_zero() {
            let after = sequence.last()?.negated_remainder(&next, work)?;
            sequence.push(std::mem::replace(&mut next, after));
        }
        Some(Self::Sturm(sequence))
    }

    fn polynomial(&self) -> &Univariate {
        match self {
            Self::Sturm(sequence) => &sequence[0],
            Self::Descartes(polynomial) => polynomial,
        }
    }

    /// The sign changes at a point that is not a root.
    fn changes(&self, point: &Rational, work: &Work) -> Option<usize> {
        match self {
            Self::Sturm(sequence) => {
                let signs: Option<Vec<_>> =
                    sequence.iter().map(|p| p.sign_at(point, work)).collect();
                Some(sign_changes(signs?.into_iter()))
            }
            Self::Descartes(polynomial) => polynomial.real_roots_above(point, work),
        }
    }
}

/// A real algebraic number: the only root of a polynomial between `low` and `high`.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub(crate) low: Rational,
    pub(crate) high: Rational,
    /// Which of the polynomials given to [`isolate`] are zero here, in increasing order.
    pub(crate) zeros: Vec<usize>,
    pub(super) defining: Arc<Univariate>,
}

impl Root {
    /// The root if it is rational. Otherwise the interval is narrowed to less than 2⁻³².
    pub(crate) fn refine(&mut self, work: &Work) -> Option<Option<Rational>> {
        if let [constant, slope] = self.defining.coefficients() {
            return Some(Some(Rational::ratio(-constant, slope.clone())));
        }
        let mut bracket = self.bracket(work)?;
        let rational = bracket.rational_root(work)?;
        if rational.is_none() {
            bracket.narrow(-32, work)?;
            let ends = bracket.enclosure();
            self.low = ends.lower().clone();
            self.high = ends.upper().clone();
        }
        Some(rational)
    }

    /// An interval around the root that is narrower than 2^`exponent`.
    pub(crate) fn enclose(&self, exponent: i64, work: &Work) -> Option<Enclosure> {
        let mut bracket = self.bracket(work)?;
        bracket.narrow(exponent, work)?;
        Some(bracket.enclosure())
    }

    fn bracket(&self, work: &Work) -> Option<Bracket> {
        let square_free = Arc::new(self.defining.square_free(work)?);
        Bracket::new(square_free, self.low.clone(), self.high.clone(), work)
    }
}

/// A short number in the middle half of an interval.
fn near_middle(low: &Rational, high: &Rational) -> Rational {
    let quarter = (high - low) * Rational::new(1, 4);
    Rational::simplest_between(&(low + &quarter), &(high - quarter))
}

/// One polynomial's sign changes at the ends of an interval.
struct Tally {
    index: usize,
    at_low: usize,
    at_high: usize,
}

/// The greatest common divisor of the polynomials, if the one root that each has in the interval
/// is the same for all; otherwise `Some(None)`.
fn with_common_root(
    polynomials: &[&Univariate],
    ends: [&Rational; 2],
    work: &Work,
) -> Option<Option<Univariate>> {
    let (&first, others) = polynomials.split_first()?;
    let common = others.iter().try_fold(first.clone(), |common, next| common.gcd(next, work))?;
    if others.is_empty() {
        return Some(Some(common));
    }
    let counter = Counter::sturm(&common, work)?;
    Some((counter.changes(ends[0], work)? > counter.changes(ends[1], work)?).then_some(common))
}

fn bisect(counters: &[Counter], work: &Work) -> Option<Vec<Root>> {
    let all = || counters.iter().map(Counter::polynomial);
    let high = all().map(Univariate::root_bound).max().unwrap_or(Rational::ONE);
    let low = -&high;
    let floor = all().map(Univariate::smallest_root_exponent).min().unwrap_or(0);
    let tally = |(index, counter): (usize, &Counter)| {
        let at_low = counter.changes(&low, work)?;
        Some(Tally { index, at_low, at_high: counter.changes(&high, work)? })
    };
    let tallies: Vec<Tally> = counters.iter().enumerate().map(tally).collect::<Option<_>>()?;
    let mut pending = vec![(low, high, tallies)];
    let mut roots = Vec::new();
    while let Some((low, high, mut tallies)) = pending.pop() {
        tallies.retain(|tally| tally.at_low > tally.at_high);
        if tallies.is_empty() {
            continue;
        }
        let zeros = tallies.iter().map(|tally| tally.index).collect_vec();
        let polynomials = zeros.iter().map(|&index| counters[index].polynomial()).collect_vec();
        if tallies.iter().all(|tally| tally.at_low == tally.at_high + 1)
            && let Some(common) = with_common_root(&polynomials, [&low, &high], work)?
        {
            roots.push(Root { low, high, zeros, defining: Arc::new(common) });
            continue;
        }
        let mut middle =
            split_by_exponent(&low, &high, || floor).unwrap_or_else(|| near_middle(&low, &high));
        while polynomials.iter().try_fold(false, |is_root, polynomial| {
            Some(is_root || polynomial.sign_at(&middle, work)?.is_eq())
        })? {
            middle = near_middle(&middle, &high);
        }
        let mut below = Vec::new();
        let mut above = Vec::new();
        for tally in tallies {
            let at_middle = counters[tally.index].changes(&middle, work)?;
            below.push(Tally { at_high: at_middle, ..tally });
            above.push(Tally { at_low: at_middle, ..tally });
        }
        pending.extend([(middle.clone(), high, above), (low, middle, below)]);
    }
    Some(roots)
}

/// The distinct real roots of all the polynomials that are not constant, in increasing order. No
/// end of an interval is a root.
pub(crate) fn isolate(polynomials: &[Univariate], work: &Work) -> Option<Vec<Root>> {
    let counters: Option<Vec<_>> = polynomials.iter().map(|p| Counter::sturm(p, work)).collect();
    bisect(&counters?, work)
}

/// As [`isolate`], and much faster, for one polynomial whose roots are all real and simple.
pub(crate) fn isolate_all_real(polynomial: &Arc<Univariate>, work: &Work) -> Option<Vec<Bracket>> {
    let roots = bisect(&[Counter::Descartes(polynomial)], work)?;
    roots
        .into_iter()
        .map(|root| Bracket::new(polynomial.clone(), root.low, root.high, work))
        .collect()
}
