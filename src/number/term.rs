//! The graph that a real number is made of, and its evaluation at one precision.
//!
//! Nothing here recurses, so a graph may be as deep as memory allows.
//!
//! To add a function, give [`Operation`] a variant and [`Operation::apply`] an arm, over a method
//! of [`Interval`] that rounds outward. A method of `Real` then checks the domain, returns what is
//! exact, and otherwise builds the term.

use std::cmp::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::interval::Interval;
use super::{Enclosure, Surd};
use crate::control::poll_after;
use crate::{Error, Result};

#[derive(Clone)]
pub(super) enum Operand {
    Exact(Arc<Surd>),
    Term(Arc<Term>),
}

pub(super) struct Term {
    operation: Operation,
    operands: Vec<Operand>,
    /// The best interval so far, and the highest precision that went into it.
    known: Mutex<Option<(u64, Interval)>>,
    #[cfg_attr(not(feature = "lang"), allow(dead_code))]
    held_bits: OnceLock<u64>,
}

pub(super) enum Operation {
    /// No operands: a number with an algorithm of its own, such as the root of a polynomial.
    Constant(Box<dyn Fn(u64) -> Result<Enclosure> + Send + Sync>),
    Negate,
    Abs,
    /// Of an operand that is known not to be negative.
    Sqrt,
    Add,
    Multiply,
    Divide,
    Max,
}

impl Operation {
    /// An interval around the result. An error means that no precision will give one; `None`, that
    /// a higher one may, as when the interval around a divisor still holds zero.
    fn apply(&self, operands: &[Interval], bits: u64) -> Result<Option<Interval>> {
        let interval = match (self, operands) {
            (Self::Constant(enclose), []) => Some(Interval::of_enclosure(&enclose(bits)?, bits)),
            (Self::Negate, [x]) => Some(x.negate()),
            (Self::Abs, [x]) => Some(x.abs()),
            (Self::Sqrt, [x]) => Some(x.sqrt(bits)),
            (Self::Add, [x, y]) => Some(x.add(y, bits)),
            (Self::Multiply, [x, y]) => Some(x.multiply(y, bits)),
            (Self::Divide, [_, y]) if y.sign() == Some(Ordering::Equal) => {
                return Err(Error::DivisionByZero);
            }
            (Self::Divide, [x, y]) => x.divide(y, bits),
            (Self::Max, [x, y]) => Some(x.max(y)),
            _ => return Err(Error::Bug("a term has the wrong number of operands".into())),
        };
        interval.map_or(Ok(None), Interval::within_range)
    }
}

impl Term {
    fn known(&self) -> MutexGuard<'_, Option<(u64, Interval)>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn recall(&self, bits: u64) -> Option<Interval> {
        let known = self.known();
        known.as_ref().filter(|(precision, _)| *precision >= bits).map(|(_, best)| best.round(bits))
    }

    /// Applies the operation, taking the intervals of the operands that are terms off `results`.
    /// The result is never wider than one that was kept, so a sign that is settled stays so.
    fn evaluate(
        &self,
        results: &mut Vec<Interval>,
        bits: u64,
        keep: bool,
    ) -> Result<Option<Interval>> {
        let take = |operand: &Operand| match operand {
            Operand::Exact(surd) => surd.interval_at(bits),
            Operand::Term(_) => results.pop().expect("operands are evaluated first"),
        };
        let operands: Vec<Interval> = self.operands.iter().map(take).collect();
        let Some(fresh) = self.operation.apply(&operands, bits)? else { return Ok(None) };
        let mut known = self.known();
        let best = match &*known {
            Some((_, earlier)) => fresh.intersect(earlier.round(bits)),
            None => fresh,
        };
        if keep && known.as_ref().is_none_or(|(precision, _)| *precision < bits) {
            *known = Some((bits, best.clone()));
        }
        Ok(Some(best))
    }
}

impl Drop for Term {
    /// Unlinks the terms below one at a time, where the derived drop would recurse through them.
    fn drop(&mut self) {
        while let Some(operand) = self.operands.pop() {
            if let Operand::Term(term) = operand
                && let Some(mut term) = Arc::into_inner(term)
            {
                self.operands.append(&mut term.operands);
            }
        }
    }
}

impl Operand {
    pub(super) fn term(operation: Operation, operands: Vec<Self>) -> Self {
        let known = Mutex::new(None);
        Self::Term(Arc::new(Term { operation, operands, known, held_bits: OnceLock::new() }))
    }

    /// An interval around the number, computed with a working precision of `bits`. `None` if that
    /// is too low to bound it.
    pub(super) fn interval_at(&self, bits: u64) -> Result<Option<Interval>> {
        enum Task<'a> {
            Visit(&'a Arc<Term>),
            Evaluate(&'a Arc<Term>),
        }
        poll_after(1024 + bits)?;
        let root = match self {
            Self::Exact(surd) => return Ok(Some(surd.interval_at(bits))),
            Self::Term(root) => root,
        };
        let mut tasks = vec![Task::Visit(root)];
        let mut results = Vec::new();
        while let Some(task) = tasks.pop() {
            match task {
                Task::Visit(term) if let Some(known) = term.recall(bits) => results.push(known),
                Task::Visit(term) => {
                    tasks.push(Task::Evaluate(term));
                    tasks.extend(term.operands.iter().filter_map(Self::as_term).map(Task::Visit));
                }
                Task::Evaluate(term) => {
                    poll_after(1024 + bits)?;
                    // A term with one user is reached only through that user, so it keeps nothing.
                    let keep = Arc::strong_count(term) > 1 || Arc::ptr_eq(term, root);
                    match term.evaluate(&mut results, bits, keep)? {
                        Some(interval) => results.push(interval),
                        None => return Ok(None),
                    }
                }
            }
        }
        Ok(results.pop())
    }

    fn as_term(&self) -> Option<&Arc<Term>> {
        match self {
            Self::Exact(_) => None,
            Self::Term(term) => Some(term),
        }
    }

    /// About how much memory the number holds, leaving out terms that it shares with others.
    #[cfg(feature = "lang")]
    pub(super) fn held_bits(&self) -> u64 {
        /// A node, its list of operands and an interval of the usual precision.
        const NODE_BITS: u64 = 2048;
        let mut total = 0_u64;
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            total = total.saturating_add(match node {
                Self::Exact(surd) => {
                    let (a, b, c) = surd.parts();
                    NODE_BITS + a.bits() + b.bits() + c.bits()
                }
                Self::Term(term) if let Some(&bits) = term.held_bits.get() => bits,
                Self::Term(term) => {
                    let is_shared = |term| Arc::strong_count(term) > 1;
                    pending.extend(
                        term.operands.iter().filter(|x| !x.as_term().is_some_and(is_shared)),
                    );
                    NODE_BITS
                }
            });
        }
        // Kept, so that measuring each step of a long computation stays linear.
        self.as_term().map_or(total, |term| *term.held_bits.get_or_init(|| total))
    }
}
