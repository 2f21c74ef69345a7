//! All the signs that polynomials in one variable take together, by Sturm's theorem.

use super::*;

fn sign_at(polynomial: &Polynomial, point: &Number, work: &Work) -> Checked<Signs> {
    let zero = Number::zero();
    let mut coefficients = vec![&zero; polynomial.degree() + 1];
    polynomial.0.iter().for_each(|(monomial, value)| coefficients[monomial.len()] = value);
    Ok(sign(&work.horner(&coefficients, point)?))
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

type Cell = Vec<Signs>;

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
    fn between(&self, low: &Number, high: &Number, work: &Work) -> Checked<usize> {
        Ok(self.changes(|p| sign_at(p, low, work))? - self.changes(|p| sign_at(p, high, work))?)
    }

    /// The signs far to the right are those of the leading coefficients.
    fn in_all(&self) -> Checked<usize> {
        let right = |p: &Polynomial| p.0.values().next_back().map_or(ZERO, sign);
        let left = |p: &Polynomial| (0..p.degree()).fold(right(p), |sign, _| signs::negated(sign));
        Ok(self.changes(|p| Ok(left(p)))? - self.changes(|p| Ok(right(p)))?)
    }
}

/// Every vector of signs that the polynomials take. The points must lie around all roots, with at
/// most one between two neighbours.
pub(super) fn cells(all: &[&Polynomial], points: &[Number], work: &Work) -> Checked<Vec<Cell>> {
    let sizes = all.iter().map(|polynomial| polynomial.0.len() * (1 + polynomial.degree()));
    work.spend(sizes.sum(), 20)?;
    let variables = BTreeSet::from_iter(all.iter().flat_map(|p| p.0.keys().flatten()));
    ensure!(variables.len() <= 1, "the conditions have more than one variable");
    ensure!(!points.is_empty(), "a line needs a point");
    let sturm: Vec<_> = all.iter().map(|p| Sturm::new(p, work)).collect::<Checked<_>>()?;
    let mut missing: Vec<_> = sturm.iter().map(Sturm::in_all).collect::<Checked<_>>()?;
    let (mut cells, mut previous) = (Vec::new(), None);
    for point in points {
        let signs = all.iter().map(|p| sign_at(p, point, work));
        let signs = signs.collect::<Checked<Vec<_>>>()?;
        let is_root = all.iter().zip(&signs).any(|(p, &sign)| sign == ZERO && !p.is_zero());
        ensure!(!is_root, "the point {point} is a root");
        cells.push(signs.clone());
        if let Some((low, mut at_root)) = previous.replace((point, signs)) {
            ensure!(work.less(low, point)?, "the points must increase");
            let mut common = Polynomial::default();
            for (index, polynomial) in all.iter().enumerate() {
                let count = sturm[index].between(low, point, work)?;
                if count > 0 {
                    common = remainders(polynomial, &common, work)?.pop().unwrap_or_default();
                    let shared = Sturm::new(&common, work)?.between(low, point, work)?;
                    let is_alone = count == 1 && shared == 1;
                    ensure!(is_alone, "there are two roots between {low} and {point}");
                    (at_root[index], missing[index]) = (ZERO, missing[index] - 1);
                }
            }
            cells.push(at_root);
        }
    }
    verify!(missing.iter().all(|&count| count == 0), "a root lies outside the points")
        .map(|()| cells)
}
