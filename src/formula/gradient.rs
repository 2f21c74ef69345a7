//! Gradients, which exist only if every piece of the function that meets at the point agrees.

use std::cmp::Ordering;

use itertools::Itertools;

use super::operation::{Known, Singularity};
use super::slopes::slopes;
use super::tape::{self, Differentiation, Tie};
use super::traced::Traced;
use crate::{Error, Extended, Real, Result};

/// With more pieces than this at one point, the gradient is undecided.
const PIECES: usize = 1024;

/// The gradient of `function` at `x`, as a step of a larger formula. [`gradient_at`](super::gradient_at)
/// gives its exact value at once.
///
/// At a kink, a jump or an infinite slope it has no value, and says which it met. Where branches or
/// maxima tie, each side is tried, so the gradient of `max(x, 0)²` at 0 is 0.
///
/// ```
/// use calibrex::{audit, assert_audit, formula};
///
/// let logits = [2.0_f32, -1.0, 0.5];
/// let total: f32 = logits.iter().map(|x| x.exp()).sum();
/// let mut slopes = logits.map(|x| x.exp() / total);
/// slopes[1] -= 1.0;
/// assert_audit!(audit::stable(&logits, slopes, |x| {
///     formula::gradient(|x| formula::cross_entropy(x, 1), x)
/// }));
/// ```
pub fn gradient(function: impl Fn(&[Traced]) -> Traced, x: &[Traced]) -> Vec<Traced> {
    try_gradient(|x| Ok(function(x)), x)
        .unwrap_or_else(|error| vec![Traced::failed(error); x.len()])
}

/// The [`gradient`] of a function of one number.
pub fn derivative(function: impl Fn(Traced) -> Traced, x: Traced) -> Traced {
    gradient(|x| function(x[0]), &[x])[0]
}

/// The same for a function that can fail. Only its failures are errors.
pub(crate) fn try_gradient(
    function: impl Fn(&[Traced]) -> Result<Traced>,
    x: &[Traced],
) -> Result<Vec<Traced>> {
    if x.is_empty() {
        return function(x).map(|_| Vec::new());
    }
    let variables = x.iter().map(|entry| entry.variable()).collect_vec();
    let run = |ties: &mut Vec<Tie>, new_side: Ordering| {
        let handles = variables.iter().map(|variable| variable.0).collect();
        let differentiation = Differentiation {
            variables: handles,
            ties: std::mem::take(ties),
            ties_met: 0,
            new_side,
        };
        tape::with_recording(|recording| recording.differentiations.push(differentiation));
        let result = function(&variables);
        let finished = tape::with_recording(|recording| recording.differentiations.pop());
        ties.extend(finished.flatten().into_iter().flat_map(|finished| finished.ties));
        result.map(|result| Piece::new(result, &variables))
    };
    let mut ties = Vec::new();
    let at_point = run(&mut ties, Ordering::Equal)?;
    let outcome = match at_point.value.known().value {
        Err(error) => Err(Err(error).into()),
        Ok(Extended::Finite(_)) if ties.is_empty() => at_point.finite_slopes().map(|_| at_point),
        Ok(Extended::Finite(value)) => agreed_piece(&value, |ties| run(ties, Ordering::Greater)),
        Ok(_) => Err(Err(Error::Invalid("the function is infinite here".into())).into()),
    };
    Ok(outcome.map_or_else(|known| vec![Traced::given(known); x.len()], |piece| piece.slopes))
}

/// One smooth piece of the function, at the point.
struct Piece {
    value: Traced,
    slopes: Vec<Traced>,
}

/// No gradient, if that is certain, and otherwise none that we can find.
fn no_gradient(is_certain: bool, reason: &str) -> Known {
    let error = match is_certain {
        true => Error::Invalid(format!("the function is not differentiable here: it has {reason}")),
        false => Error::Undecided(format!(
            "the function may not be differentiable here: it may have {reason}"
        )),
    };
    Known { value: Err(error), singularity: Singularity::Kink }
}

impl Piece {
    fn new(value: Traced, variables: &[Traced]) -> Self {
        let slopes = slopes(value, variables).into_iter().map(Option::unwrap_or_default).collect();
        Self { value, slopes }
    }

    fn finite_slopes(&self) -> Result<Vec<Real>, Known> {
        let finite = |slope: &Traced| match slope.known().value {
            Ok(Extended::Finite(value)) if slope.known().singularity == Singularity::None => {
                Ok(value)
            }
            Ok(Extended::Infinity | Extended::NegativeInfinity) => {
                Err(no_gradient(true, "an infinite slope"))
            }
            Ok(_) | Err(Error::Invalid(_)) => {
                Err(no_gradient(false, "a kink or an infinite slope, as at the square root of 0"))
            }
            Err(error) => Err(Err(error).into()),
        };
        self.slopes.iter().map(finite).collect()
    }
}

/// Whether the sides of these ties bound a region of points, so that the piece is part of the
/// function. Normals are independent if they start at different entries, or are those of two flat
/// ties, which would be one tie if they were parallel.
fn is_surely_a_region(ties: &[Tie]) -> bool {
    let is_exact = |tie: &Tie| tie.normal.iter().all(|(_, entry)| entry.as_surd().is_some());
    ties.iter().all(|tie| tie.side.is_ne() && !tie.normal.is_empty() && is_exact(tie))
        && ((ties.len() <= 2 && ties.iter().all(|tie| tie.is_flat))
            || ties.iter().map(|tie| tie.normal[0].0).all_unique())
}

/// Moves to the next choice of sides, like an odometer. Returns false after the last.
fn advance(ties: &mut Vec<Tie>) -> bool {
    while let Some(last) = ties.last_mut() {
        last.side = match last.side {
            Ordering::Greater => Ordering::Less,
            Ordering::Less if last.may_jump => Ordering::Equal,
            _ => {
                ties.pop();
                continue;
            }
        };
        return true;
    }
    false
}

/// One of the pieces that meet at the point, if all have its value and the same slopes.
fn agreed_piece(
    value: &Real,
    run: impl Fn(&mut Vec<Tie>) -> Result<Piece>,
) -> Result<Piece, Known> {
    let unsure = |error: Error| match error {
        Error::Invalid(_) | Error::Undecided(_) => no_gradient(false, "a kink or a jump"),
        other => Err(other).into(),
    };
    let mut ties = Vec::new();
    let mut first: Option<(Piece, Vec<Real>, bool)> = None;
    for _ in 0..PIECES {
        let piece = run(&mut ties).map_err(unsure)?;
        let is_region = is_surely_a_region(&ties);
        if ties.iter().any(|tie| tie.may_jump) {
            let own = piece.value.known().value.map_err(unsure)?;
            let order = own.finite().map_or(Ok(Ordering::Less), |own| own.compare(value));
            if order.map_err(unsure)?.is_ne() {
                return Err(no_gradient(is_region, "a jump"));
            }
        }
        // In one variable, the piece on the tie itself is a single point, which has no slope.
        let is_point = piece.slopes.len() == 1
            && ties.iter().any(|tie| tie.side.is_eq() && !tie.normal.is_empty());
        match &first {
            _ if is_point => {}
            None => {
                let slopes = piece.finite_slopes()?;
                first = Some((piece, slopes, is_region));
            }
            Some((_, slopes, first_is_region)) => {
                for (a, b) in slopes.iter().zip_eq(piece.finite_slopes()?) {
                    if a.compare(&b).map_err(unsure)?.is_ne() {
                        return Err(no_gradient(is_region && *first_is_region, "a kink"));
                    }
                }
            }
        }
        if !advance(&mut ties) {
            return Ok(first.expect("the first piece is on no tie").0);
        }
    }
    Err(no_gradient(false, &format!("a kink, among more than {PIECES} pieces that meet")))
}
