//! Regular trees, and the closed forms of Struminsky et al. 2018, §5.1.
//!
//! A node at depth s has `branching[s]` children, by edges of length `alpha[s]`/2. A block is the
//! set of leaves under one node of depth `s0`.

use super::Tree;
use crate::error::require;
use crate::number::{Field, Order, Rationals, Relation};
use crate::{Error, Rational, Result, limits};

impl Tree {
    /// The tree in which a node at depth s has `branching[s]` children, by edges of length
    /// `alpha[s]`/2. A node is named by its path from the root, such as `1.0.2`.
    pub fn regular(branching: &[usize], alpha: &[Rational]) -> Result<Self> {
        closed_forms(branching, alpha, 0)?;
        limits::TREE_LEAVES.check_product(branching.iter().copied())?;
        let mut bits = 0;
        let mut width = 1;
        for (&children, weight) in branching.iter().zip(alpha) {
            width *= children as u64;
            bits += width * weight.bits();
        }
        limits::TREE_BITS.check(bits)?;
        let mut nodes = vec![("root".to_owned(), None, Rational::ZERO)];
        let mut level = 0..1;
        for (&children, weight) in branching.iter().zip(alpha) {
            crate::control::poll()?;
            let length = weight * Rational::new(1, 2);
            for (parent, child) in itertools::iproduct!(level.clone(), 0..children) {
                let name = if parent == 0 {
                    child.to_string()
                } else {
                    format!("{}.{child}", nodes[parent].0)
                };
                nodes.push((name, Some(parent), length.clone()));
            }
            level = level.end..nodes.len();
        }
        Self::from_parents(nodes)
    }
}

/// The formulas themselves, on numbers or on symbols. The branching may be any real number from 1.
pub(crate) struct ClosedForms<'a, O: Order> {
    order: &'a O,
    branching: Vec<O::Number>,
    alpha: Vec<O::Number>,
    s0: usize,
}

fn closed_forms(
    branching: &[usize],
    alpha: &[Rational],
    s0: usize,
) -> Result<ClosedForms<'static, Rationals>> {
    let branching = branching.iter().map(|&children| children.into()).collect();
    ClosedForms::new(&Rationals, branching, alpha.to_vec(), s0)
}

impl<'a, N: Field, O: Order<Number = N>> ClosedForms<'a, O> {
    pub(crate) fn new(order: &'a O, branching: Vec<N>, alpha: Vec<N>, s0: usize) -> Result<Self> {
        let depth = branching.len();
        limits::TREE_LEVELS.check(depth)?;
        for children in &branching {
            let has_child = order.decide(children, Relation::AtLeast, &N::constant(1))?;
            require!(has_child, "every level needs at least one child");
        }
        require!(s0 <= depth, "the tree has depth {depth}, so s0 cannot be {s0}");
        require!(
            depth == alpha.len(),
            Shape: "a tree of depth {depth} needs as many weights, not {}", alpha.len()
        );
        for (level, weight) in alpha.iter().enumerate() {
            order.require_not_negative(format_args!("the weight of level {level}"), weight)?;
        }
        Ok(Self { order, branching, alpha, s0 })
    }

    pub(crate) fn blocks(&self) -> N {
        self.branching[..self.s0].iter().cloned().fold(N::constant(1), N::mul)
    }

    pub(crate) fn max_distance(&self) -> N {
        self.alpha[self.s0..].iter().cloned().fold(N::constant(0), N::add)
    }

    pub(crate) fn mean_distance(&self) -> Result<N> {
        let mut mean = N::constant(0);
        let mut subtrees = N::constant(1);
        for level in self.s0..self.alpha.len() {
            subtrees = subtrees * self.branching[level].clone();
            let share_parted = N::constant(1) - N::constant(1).divide(&subtrees)?;
            mean = mean + self.alpha[level].clone() * share_parted;
        }
        Ok(mean)
    }

    /// Eq. 14.
    pub(crate) fn bound(&self, eps: &N) -> Result<N> {
        require!(self.s0 >= 1, "Eq. 14 needs s0 ≥ 1");
        self.order.require_not_negative("ε", eps)?;
        let eta = self.max_distance();
        if self.order.decide(eps, Relation::AtMost, &eta)? {
            return Ok(N::constant(0));
        }
        let edge = self.alpha[self.s0 - 1].clone();
        let half_eta = eta.clone() * Rational::new(1, 2).into();
        // The other divisors are products of branchings, which are at least 1.
        let divisor = half_eta.clone() + edge.clone();
        if self.order.has_sign(&divisor, Relation::Equal)? {
            return Err(Error::DivisionByZero);
        }
        let slope = (eta - self.mean_distance()? + edge).divide(&divisor)?;
        (slope * (eps.clone() - half_eta)).squared().divide(&(N::constant(4) * self.blocks()))
    }
}

/// The number of blocks: b_s0 = Π_{s<s0} d_s.
pub fn tree_blocks(branching: &[usize], s0: usize) -> Result<Rational> {
    Ok(closed_forms(branching, &vec![Rational::ONE; branching.len()], s0)?.blocks())
}

/// η_s0 = Σ_{s≥s0} α_s: the largest distance within a block, if no level has one child.
pub fn tree_max_distance(branching: &[usize], alpha: &[Rational], s0: usize) -> Result<Rational> {
    Ok(closed_forms(branching, alpha, s0)?.max_distance())
}

/// ρ̄_s0 = Σ_{s≥s0} α_s (1 − 1/Π_{s′=s0…s} d_s′): the mean distance from a leaf to those of its
/// block, itself included.
pub fn tree_mean_distance(branching: &[usize], alpha: &[Rational], s0: usize) -> Result<Rational> {
    closed_forms(branching, alpha, s0)?.mean_distance()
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
    closed_forms(branching, alpha, s0)?.bound(eps)
}
