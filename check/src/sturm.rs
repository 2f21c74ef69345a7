//! All the signs that polynomials in one variable take together, by Sturm's theorem.

use super::algebra::Polynomial;
use super::prelude::*;
use super::signs::{self, Signs, ZERO, sign};

fn sign_at(polynomial: &Polynomial, point: &BigRational, work: &Work) -> Checked<Signs> {
    let (mut value, mut terms) = (BigRational::zero(), polynomial.0.iter().rev().peekable());
    for degree in (0..=polynomial.degree()).rev() {
        value = work.mul(&value, point)?;
        if let Some((_, coefficient)) = terms.next_if(|(monomial, _)| monomial.len() == degree) {
            value = work.add(&value, coefficient)?;
        }
    }
    Ok(sign(&value))
}

/// Euclid's sequence with negated remainders. It ends in the greatest common divisor.
fn remainders(first: &Polynomial, second: &Polynomial, work: &Work) -> Checked<Vec<Polynomial>> {
    let (mut sequence, mut next) = (vec![first.clone()], second.clone());
    while let Some((_, lead)) = next.0.last_key_value() {
        // A positive factor changes no sign, and keeps the numbers short.
        let divisor = next.times(&Polynomial::constant(lead.abs().recip()), work)?;
        next = sequence[sequence.len() - 1].divide(&divisor, work)?.1.negated();
        sequence.push(divisor);
    }
    Ok(sequence)
}

struct Sturm(Vec<Polynomial>);

impl Sturm {
    fn new(polynomial: &Polynomial, work: &Work) -> Checked<Self> {
        let mut derivative = Polynomial::default();
        for (monomial, value) in polynomial.0.iter().filter(|(monomial, _)| !monomial.is_empty()) {
            let value = work.mul(value, &BigInt::from(monomial.len()).into())?;
            derivative.0.insert(monomial[1..].to_vec(), value);
        }
        remainders(polynomial, &derivative, work).map(Self)
    }

    /// The sign changes fall by one at each distinct root.
    fn changes(&self, sign_of: impl Fn(&Polynomial) -> Checked<Signs>) -> Checked<usize> {
        let mut signs = self.0.iter().map(sign_of).collect::<Checked<Vec<_>>>()?;
        signs.retain(|sign| *sign != ZERO);
        Ok(signs.windows(2).filter(|pair| pair[0] != pair[1]).count())
    }

    /// The number of distinct roots between two points that are not roots.
    fn between(&self, low: &BigRational, high: &BigRational, work: &Work) -> Checked<usize> {
        Ok(self.changes(|p| sign_at(p, low, work))? - self.changes(|p| sign_at(p, high, work))?)
    }

    /// The signs far to the right are those of the leading coefficients.
    fn in_all(&self) -> Checked<usize> {
        let right = |p: &Polynomial| p.0.values().next_back().map_or(ZERO, sign);
        let left = |p: &Polynomial| (0..p.degree()).fold(right(p), |sign, _| signs::negated(sign));
        Ok(self.changes(|p| Ok(left(p)))? - self.changes(|p| Ok(right(p)))?)
    }
}

/// Visits every vector of signs that the polynomials take. The points must lie around all roots,
/// with at most one between two neighbours.
pub(super) fn each_cell(
    polynomials: &[&Polynomial],
    points: &[BigRational],
    work: &Work,
    visit: impl Fn(&[Signs]) -> Checked<()>,
) -> Checked<()> {
    let sizes = polynomials.iter().map(|polynomial| polynomial.0.len() * (1 + polynomial.degree()));
    work.spend(sizes.sum(), 20)?;
    let variables = BTreeSet::from_iter(polynomials.iter().flat_map(|p| p.0.keys().flatten()));
    ensure!(variables.len() <= 1, "the conditions have more than one variable");
    ensure!(!points.is_empty(), "a line needs a point");
    let sturm: Vec<_> = polynomials.iter().map(|p| Sturm::new(p, work)).collect::<Checked<_>>()?;
    let mut missing: Vec<_> = sturm.iter().map(Sturm::in_all).collect::<Checked<_>>()?;
    let mut previous: Option<(&BigRational, Vec<Signs>)> = None;
    for point in points {
        let signs = polynomials.iter().map(|p| sign_at(p, point, work));
        let signs = signs.collect::<Checked<Vec<_>>>()?;
        let is_root = polynomials.iter().zip(&signs).any(|(p, &sign)| sign == ZERO && !p.is_zero());
        ensure!(!is_root, "the point {point} is a root");
        visit(&signs)?;
        if let Some((low, mut at_root)) = previous.replace((point, signs)) {
            ensure!(work.less(low, point)?, "the points must increase");
            let mut common = Polynomial::default();
            for (index, polynomial) in polynomials.iter().enumerate() {
                let count = sturm[index].between(low, point, work)?;
                if count > 0 {
                    common = remainders(polynomial, &common, work)?.pop().unwrap_or_default();
                    let shared = Sturm::new(&common, work)?.between(low, point, work)?;
                    let is_alone = count == 1 && shared == 1;
                    ensure!(is_alone, "there are two roots between {low} and {point}");
                    (at_root[index], missing[index]) = (ZERO, missing[index] - 1);
                }
            }
            visit(&at_root)?;
        }
    }
    ensure!(missing.iter().all(|&count| count == 0), "a root lies outside the points");
    Ok(())
}
