//! Regular trees, and the closed forms of Struminsky et al. 2018, §5.1.
//!
//! A node at depth s has `branching[s]` children, by edges of length `alpha[s]`/2. A block is the
//! set of leaves under one node of depth `s0`.

use super::Tree;
use crate::error::require;
use crate::number::Field;
use crate::{Rational, Result, limits};

/// Checks the shape, and returns the branching as scalars.
fn checked(branching: &[usize], alpha: &[Rational], s0: usize) -> Result<Vec<Rational>> {
    limits::TREE_LEVELS.check(branching.len())?;
    require!(
        branching.iter().all(|&children| children >= 1),
        "every level needs at least one child"
    );
    require!(s0 <= branching.len(), "the tree has depth {}, so s0 cannot be {s0}", branching.len());
    require!(
        branching.len() == alpha.len(),
        Shape: "a tree of depth {} needs as many weights, not {}", branching.len(), alpha.len()
    );
    for (level, weight) in alpha.iter().enumerate() {
        require!(
            !weight.is_negative(),
            "the weight of level {level} is {weight}, and must not be negative"
        );
    }
    Ok(branching.iter().map(|&children| children.into()).collect())
}

impl Tree {
    /// The tree in which a node at depth s has `branching[s]` children, by edges of length
    /// `alpha[s]`/2. A node is named by its path from the root, such as `1.0.2`.
    pub fn regular(branching: &[usize], alpha: &[Rational]) -> Result<Self> {
        checked(branching, alpha, 0)?;
        limits::TREE_LEAVES.check_product(branching.iter().copied())?;
        let mut nodes = vec![("root".to_owned(), None, Rational::ZERO)];
        let mut level = 0..1;
        for (&children, weight) in branching.iter().zip(alpha) {
            for (parent, child) in itertools::iproduct!(level.clone(), 0..children) {
                let name = if parent == 0 {
                    child.to_string()
                } else {
                    format!("{}.{child}", nodes[parent].0)
                };
                nodes.push((name, Some(parent), weight * Rational::new(1, 2)));
            }
            level = level.end..nodes.len();
        }
        Self::from_parents(nodes)
    }
}

/// The formulas themselves, on numbers or on symbols. The shapes have been checked.
pub(crate) struct ClosedForms<'a, T> {
    pub(crate) branching: &'a [T],
    pub(crate) alpha: &'a [T],
    pub(crate) s0: usize,
}

impl<T: Field> ClosedForms<'_, T> {
    pub(crate) fn blocks(&self) -> T {
        self.branching[..self.s0].iter().cloned().fold(T::constant(1), T::mul)
    }

    pub(crate) fn max_distance(&self) -> T {
        self.alpha[self.s0..].iter().cloned().fold(T::constant(0), T::add)
    }

    pub(crate) fn mean_distance(&self) -> Result<T> {
        let (mut mean, mut subtrees) = (T::constant(0), T::constant(1));
        for level in self.s0..self.alpha.len() {
            subtrees = subtrees * self.branching[level].clone();
            let share_parted = T::constant(1) - T::constant(1).divide(&subtrees)?;
            mean = mean + self.alpha[level].clone() * share_parted;
        }
        Ok(mean)
    }

    /// η/2 + α_{s0−1}: the one divisor in Eq. 14 that can be zero.
    pub(crate) fn slope_divisor(&self) -> T {
        self.max_distance() * Rational::new(1, 2).into() + self.alpha[self.s0 - 1].clone()
    }

    /// Eq. 14 where ε > η, so that its bracket is 1 and ε − η/2 is positive.
    pub(crate) fn bound_above_level(&self, eps: &T) -> Result<T> {
        let (eta, edge) = (self.max_distance(), self.alpha[self.s0 - 1].clone());
        let half_eta = eta.clone() * Rational::new(1, 2).into();
        let slope = (eta - self.mean_distance()? + edge).divide(&self.slope_divisor())?;
        (slope * (eps.clone() - half_eta)).squared().divide(&(T::constant(4) * self.blocks()))
    }
}

/// The number of blocks: b_s0 = Π_{s<s0} d_s.
pub fn tree_blocks(branching: &[usize], s0: usize) -> Result<Rational> {
    let alpha = &vec![Rational::ONE; branching.len()];
    Ok(ClosedForms { branching: &checked(branching, alpha, s0)?, alpha, s0 }.blocks())
}

/// η_s0 = Σ_{s≥s0} α_s: the largest distance within a block, if no level has one child.
pub fn tree_max_distance(branching: &[usize], alpha: &[Rational], s0: usize) -> Result<Rational> {
    Ok(ClosedForms { branching: &checked(branching, alpha, s0)?, alpha, s0 }.max_distance())
}

/// ρ̄_s0 = Σ_{s≥s0} α_s (1 − 1/Π_{s′=s0…s} d_s′): the mean distance from a leaf to those of its
/// block, itself included.
pub fn tree_mean_distance(branching: &[usize], alpha: &[Rational], s0: usize) -> Result<Rational> {
    ClosedForms { branching: &checked(branching, alpha, s0)?, alpha, s0 }.mean_distance()
}

/// Eq. 14, a lower bound on the calibration function. With a = α_{s0−1}, it is
/// \[ε > η\] · (η − ρ̄ + a)² / (η/2 + a)² · (ε − η/2)₊² / 4b.
///
/// ```
/// use calibrex::Rational;
///
/// let alpha = [Rational::new(1, 5), Rational::new(3, 10), Rational::new(1, 2)];
/// let bound = calibrex::loss::tree_bound(&[3, 2, 3], &alpha, 2, &Rational::new(9, 10))?;
/// assert_eq!(bound, Rational::new(8281, 653400));
/// # Ok::<(), calibrex::Error>(())
/// ```
pub fn tree_bound(
    branching: &[usize],
    alpha: &[Rational],
    s0: usize,
    eps: &Rational,
) -> Result<Rational> {
    require!(s0 >= 1, "Eq. 14 needs s0 ≥ 1");
    require!(!eps.is_negative(), "ε is {eps}, and must not be negative");
    let forms = ClosedForms { branching: &checked(branching, alpha, s0)?, alpha, s0 };
    if *eps > forms.max_distance() { forms.bound_above_level(eps) } else { Ok(Rational::ZERO) }
}
