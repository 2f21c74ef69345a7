//! The built-in functions that need a form of their own when an argument is symbolic.

use super::{bound, tree};
use crate::calibration::Curve;
use crate::claim::builtins::{self, Call};
use crate::claim::syntax::Operator;
use crate::claim::value::{Number, Relation, Value};
use crate::error::require;
use crate::{Error, Extended, Matrix, Rational, Real, Result};

type Function = fn(&Call) -> Result<Value>;

/// The form to use in place of the numeric one, if these arguments call for it.
pub(crate) fn find(name: &str, call: &Call) -> Option<Function> {
    let closed_form: Option<Function> = match name {
        "tree_blocks" => Some(tree::blocks),
        "tree_max_distance" => Some(tree::max_distance),
        "tree_mean_distance" => Some(tree::mean_distance),
        "tree_bound" => Some(tree::bound),
        _ => None,
    };
    if !call.is_symbolic() {
        // What is proved for every real branching must have a value at 5/2 too.
        let is_fractional = |d: Vec<Rational>| d.iter().any(|children| !children.is_integer());
        return closed_form.filter(|_| call.get("d").is_ok_and(is_fractional));
    }
    Some(match name {
        "tree_loss" => tree::loss,
        "det" => determinant,
        "project" => |call| through(call, call.get::<Matrix>("F")?.projector()?, "x"),
        "lstsq" => least_squares,
        "solve" => solve,
        "xi" => bound::xi,
        "max_xi" => bound::max_xi,
        "lower_bound" => bound::lower_bound,
        "calibration" => |call| on_curve(call, &builtins::setting(call)?.curve()?),
        "at" => |call| on_curve(call, &call.get("curve")?),
        _ => return closed_form,
    })
}

pub(super) fn not_negative(call: &Call, name: &str) -> Result<Number> {
    let number: Number = call.get(name)?;
    number.exact.symbolic()?;
    let holds = call.context.holds(&number, Relation::AtLeast, &Rational::ZERO.into())?;
    require!(holds, "`{name}` must not be negative");
    Ok(number)
}

/// A numeric matrix times a symbolic vector or matrix.
fn through(call: &Call, matrix: Matrix, operand: &str) -> Result<Value> {
    let operand: Value = call.get(operand)?;
    require!(operand.length().is_some(), "expected a vector or a matrix");
    call.context.apply(&matrix.into(), Operator::Multiply, &operand)
}

fn least_squares(call: &Call) -> Result<Value> {
    through(call, call.get::<Matrix>("A")?.pinv()?, "b")
}

fn solve(call: &Call) -> Result<Value> {
    let nearest = least_squares(call)?;
    let reached = call.context.apply(&call.get("A")?, Operator::Multiply, &nearest)?;
    let is_solved = call.context.compare(&reached, Relation::Equal, &call.get("b")?)?;
    if is_solved { Ok(nearest) } else { Err(Error::NoSolution) }
}

/// By the Faddeev–LeVerrier recurrence, which divides by integers only.
fn determinant(call: &Call) -> Result<Value> {
    let (matrix, apply) =
        (call.get::<Value>("A")?, |a: &_, operator, b: &_| call.context.apply(a, operator, b));
    let size = match matrix.shape().as_deref() {
        Some(&[rows, cols]) if rows == cols => rows,
        _ => return Err(matrix.mismatch("a square matrix")),
    };
    let identity = Value::from(Matrix::identity(size)?);
    let (mut adjugate, mut coefficient) = (identity.clone(), Value::from(1));
    for step in 1..=size {
        let product = apply(&matrix, Operator::Multiply, &adjugate)?;
        let trace = Number::sum((0..size).map(|at| product.entry(at, at).to()))?;
        coefficient = apply(&trace.into(), Operator::Divide, &step.into())?;
        adjugate = apply(
            &apply(&coefficient, Operator::Multiply, &identity)?,
            Operator::Subtract,
            &product,
        )?;
    }
    Ok(coefficient)
}

/// The curve at the argument `eps`: one region for each piece.
pub(super) fn on_curve(call: &Call, curve: &Curve) -> Result<Value> {
    let eps = not_negative(call, "eps")?;
    if call.context.holds(&eps, Relation::AtMost, &Rational::ZERO.into())? {
        return Ok(curve.at(&Rational::ZERO)?.into());
    }
    // By bisection, so that a region is bounded by few facts.
    let mut pieces = curve.pieces();
    while pieces.len() > 1 {
        let (before, after) = pieces.split_at(pieces.len() / 2);
        let is_before = call.context.holds(
            &eps,
            Relation::AtMost,
            &Real::from(after[0].start().clone()).into(),
        )?;
        pieces = if is_before { before } else { after };
    }
    match pieces.first() {
        Some(piece) if call.context.holds(&eps, Relation::AtMost, &curve.end().into())? => {
            let [constant, linear, square] = piece.coefficients().clone().map(Number::from);
            Ok(constant.plus(&eps.times(&linear.plus(&eps.times(&square)?)?)?)?.into())
        }
        _ => Ok(Extended::<Rational>::Infinity.into()),
    }
}
