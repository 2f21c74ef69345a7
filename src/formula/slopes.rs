//! The chain rule, backwards and forwards along the tape.
//!
//! Slopes are traced numbers themselves, so they can be differentiated again. They are those of the
//! branches that the formula took; `gradient.rs` checks the others.

use super::operation::Operation;
use super::tape::Handle;
use super::traced::Traced;
use crate::Error;
use crate::number::{Function, Shape};

/// f′(x), given y = f(x). No form subtracts numbers that are nearly equal in a tail.
fn derivative(function: Function, x: Traced, y: Traced) -> Traced {
    match function {
        Function::Exp => y,
        Function::Expm1 => x.exp(),
        Function::Log => 1.0 / x,
        Function::Log1p => 1.0 / (1.0 + x),
        Function::Log2 => 1.0 / (x * Traced::from(2.0).ln()),
        Function::Sin => x.cos(),
        Function::Cos => -x.sin(),
        Function::Tan => 1.0 + y * y,
        Function::Asin => 1.0 / (1.0 - x * x).sqrt(),
        Function::Acos => -1.0 / (1.0 - x * x).sqrt(),
        Function::Atan => 1.0 / (1.0 + x * x),
        Function::Sinh => x.cosh(),
        Function::Cosh => x.sinh(),
        Function::Tanh => 4.0 * (2.0 * x).sigmoid() * (-2.0 * x).sigmoid(),
        Function::Sigmoid => y * (-x).sigmoid(),
        Function::Softplus => x.sigmoid(),
        Function::Erf => 2.0 * (-x * x).exp() / Traced::pi().sqrt(),
        Function::Erfc => -derivative(Function::Erf, x, y),
        Function::NormalCdf => (-x * x / 2.0).exp() / (2.0 * Traced::pi()).sqrt(),
        Function::Gamma => y * digamma(x),
        Function::LogGamma => digamma(x),
        Function::Polygamma(order) => x.apply(Function::Polygamma(order + 1)),
    }
}

fn digamma(x: Traced) -> Traced {
    x.apply(Function::Polygamma(0))
}

/// The slope in x of `gamma_inc` or `beta_inc`, or with a `shape` the slope of that in the shape.
fn density(arguments: &[Traced], shape: Option<Shape>) -> Traced {
    if arguments.iter().any(|argument| argument.known().value.is_ok_and(|x| x.finite().is_none())) {
        return Traced::ZERO;
    }
    let a = arguments[0];
    let x = arguments[arguments.len() - 1];
    let b = (arguments.len() == 3).then(|| arguments[1]);
    let rest = b.map_or_else(
        || (-x - a.ln_gamma()).exp(),
        |b| power(1.0 - x, b - 1.0) * ((a + b).ln_gamma() - a.ln_gamma() - b.ln_gamma()).exp(),
    );
    let of_sum = || b.map_or(Traced::ZERO, |b| digamma(a + b));
    let score = match (shape, b) {
        (None, _) => Traced::ONE,
        (Some(Shape::B), Some(b)) => (-x).ln_1p() - digamma(b) + of_sum(),
        (Some(_), _) => x.ln() - digamma(a) + of_sum(),
    };
    power(x, a - 1.0) * rest * score
}

fn power(base: Traced, exponent: Traced) -> Traced {
    Traced::of(Operation::Power, [base, exponent])
}

fn is_zero(number: Traced) -> bool {
    number.known().finite().is_some_and(num_traits::Zero::is_zero)
}

/// The slope of a step's result `y` in its operand number `which`.
fn partial(operation: Operation, operands: &[Traced], which: usize, y: Traced) -> Traced {
    match (operation, operands, which) {
        (Operation::Variable | Operation::Add, ..) => Traced::ONE,
        (Operation::Negate, ..) => -Traced::ONE,
        (Operation::Multiply, _, _) => operands[1 - which],
        (Operation::Divide, [_, divisor], 0) => 1.0 / divisor,
        (Operation::Divide, [_, divisor], _) => -y / divisor,
        (Operation::Sqrt, ..) => 0.5 / y,
        (Operation::Power, &[_, exponent], 0)
            if is_zero(exponent) && exponent.0.latest_variable().is_none() =>
        {
            Traced::ZERO
        }
        (Operation::Power, &[base, exponent], 0) => exponent * power(base, exponent - 1.0),
        (Operation::Power, &[base, _], _) if is_zero(y) && base.0.latest_variable().is_none() => y,
        (Operation::Power, [base, _], _) => y * base.ln(),
        (Operation::Function(function), &[x], _) => derivative(function, x, y),
        (Operation::Incomplete, ..) if which + 1 == operands.len() => density(operands, None),
        (Operation::Incomplete, ..) => {
            let shape = if which == 0 { Shape::A } else { Shape::B };
            Traced::of(Operation::ShapeSlope(shape), operands.iter().copied())
        }
        (Operation::ShapeSlope(shape), ..) if which + 1 == operands.len() => {
            density(operands, Some(shape))
        }
        (Operation::ShapeSlope(_), ..) => Traced::failed(Error::Undecided(
            "gamma_inc and beta_inc can be differentiated only once in their shapes".into(),
        )),
        _ => Traced::failed(Error::Bug("a step of a formula has no slope".into())),
    }
}

/// Each operand of the step at `index` that may depend on the variables from `first` on: its place
/// on the tape, and a way to multiply by the step's slope in it.
fn links(index: usize, first: Handle) -> impl Iterator<Item = (usize, impl Fn(Traced) -> Traced)> {
    let (result, operation, operands) = Handle::at(index);
    let operands: Vec<Traced> = operands.into_iter().map(Traced).collect();
    (0..operands.len()).filter_map(move |which| {
        let place = operands[which].0.index().filter(|_| operands[which].0.follows(first))?;
        let operands = operands.clone();
        let scale = move |factor: Traced| match operation {
            Operation::Variable | Operation::Add => factor,
            _ => factor * partial(operation, &operands, which, Traced(result)),
        };
        Some((place, scale))
    })
}

fn accumulate(total: &mut Option<Traced>, term: Traced) {
    *total = Some(total.map_or(term, |total| total + term));
}

/// The slope of `result` in each variable, or `None` where it was not computed from that variable.
/// The variables are in the order in which they were made.
pub(crate) fn slopes(result: Traced, variables: &[Traced]) -> Vec<Option<Traced>> {
    let first = variables.first().map(|first| first.0).filter(|&first| result.0.follows(first));
    let Some(((first, start), end)) =
        first.zip(first.and_then(Handle::index)).zip(result.0.index())
    else {
        return vec![None; variables.len()];
    };
    let mut adjoints = vec![None; end - start + 1];
    adjoints[end - start] = Some(Traced::ONE);
    for index in (start..=end).rev() {
        let Some(adjoint) = adjoints[index - start] else { continue };
        for (operand, scale) in links(index, first) {
            accumulate(&mut adjoints[operand - start], scale(adjoint));
        }
    }
    variables.iter().map(|variable| *adjoints.get(variable.0.index()? - start)?).collect()
}

/// The slope of each result in one direction, which gives each variable its speed.
pub(crate) fn tangents(results: &[Traced], direction: &[(Traced, Traced)]) -> Vec<Traced> {
    let first = direction.first().map(|(first, _)| first.0);
    let end = results.iter().filter_map(|result| result.0.index()).max();
    let Some(((first, start), end)) = first.zip(first.and_then(Handle::index)).zip(end) else {
        return vec![Traced::ZERO; results.len()];
    };
    let mut speeds = vec![None; (end + 1).saturating_sub(start)];
    for (variable, speed) in direction {
        if let Some(slot) = variable.0.index().and_then(|index| speeds.get_mut(index - start)) {
            *slot = Some(*speed);
        }
    }
    for index in start..=end {
        for (operand, scale) in links(index, first) {
            if let Some(speed) = speeds[operand - start] {
                accumulate(&mut speeds[index - start], scale(speed));
            }
        }
    }
    let speed = |result: &Traced| speeds[result.0.index()?.checked_sub(start)?];
    results.iter().map(|result| speed(result).unwrap_or(Traced::ZERO)).collect()
}
