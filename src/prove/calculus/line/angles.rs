//! Equations between circular functions, which are proved by a slope of 0 when they are needed.
//!
//! Each is noted as a definition of one atom, so that [`reduction`](super::identities::reduction)
//! removes that atom.

use itertools::Itertools;

use super::identities::without_slope;
use super::piece::{Piece, Progress};
use super::plan::{Focus, Plan};
use crate::Rational;
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::algebra::Effort;
use crate::prove::calculus::ranges::Side;
use crate::prove::region::{Ground, Region, condition};
use crate::prove::rule::Bound;
use crate::prove::symbols::{Atom, Primitive};

/// The largest multiple of an angle whose sine is written with that of the angle.
const MULTIPLE: i64 = 12;

/// Proves that a function of one variable is 0 within the bounds, and learns that at a value.
fn zero_at(
    region: &mut Region,
    bounds: &[Bound],
    value: &RationalFunction,
    function: impl FnOnce(&mut Region, &RationalFunction) -> Option<RationalFunction>,
) -> Option<RationalFunction> {
    let state = |region: &mut Region, u: &RationalFunction| {
        condition(&function(region, u)?.normalised(), Relation::Equal)
    };
    let rule = region.draft(bounds, state)?.prove(|region, goal| {
        // An identity has no inequalities among its subgoals.
        let piece = Piece::of(region, 0, Progress::start(|_, _, _| None));
        without_slope(region, &piece, &goal.value)
    })?;
    Some(region.apply_rule(&rule, value)?.value)
}

fn define(region: &mut Region, atom: usize, zero: &RationalFunction) -> Option<()> {
    let equation = condition(&zero.normalised(), Relation::Equal)?;
    region.knows(&equation).then(|| region.learn(&equation, Ground::Defines(atom)))
}

fn sine_and_cosine(region: &mut Region, angle: &RationalFunction) -> Option<[RationalFunction; 2]> {
    Some([region.apply(Primitive::Sin, angle)?, region.apply(Primitive::Cos, angle)?])
}

/// Notes the equations between the circular functions in a value.
pub(super) fn relate(region: &mut Region, value: &RationalFunction) {
    let atoms = region.symbols.atoms_in(value);
    let sine = |(index, atom): &(usize, Atom)| match atom.function {
        Primitive::Sin => Some((*index, atom.argument.as_polynomial()?.primitive())),
        Primitive::Cos => Some((index - 1, atom.argument.as_polynomial()?.primitive())),
        _ => None,
    };
    let sines = atoms.iter().filter_map(sine).unique().collect_vec();
    for (_, parallel) in &sines.iter().chunk_by(|(_, (_, direction))| direction) {
        let parallel = parallel.map(|(index, (scale, direction))| (*index, scale, direction));
        let parallel = parallel.collect_vec();
        let direction = RationalFunction::from(parallel[0].2.clone());
        let is_quarter = quarter_of_pi(region, &direction).is_some();
        let least = parallel.iter().map(|(_, scale, _)| scale.abs()).min();
        let Some(unit) = least.map(|least| if is_quarter { Rational::ONE } else { least }) else {
            continue;
        };
        for (index, scale, _) in parallel {
            let times = scale.checked_div(&unit).ok().and_then(|times| times.to_i64());
            if let Some(times) = times.filter(|&times| times != 1 && times.abs() <= MULTIPLE) {
                expand(region, index, &(&direction * &unit.clone().into()), times);
            }
        }
    }
    for (index, Atom { function, argument }) in atoms {
        let is_negative =
            argument.parts().is_ok_and(|(above, _)| above.primitive().0.is_negative());
        if function == Primitive::Atan && is_negative {
            let is_odd = zero_at(region, &[], &argument, |region, u| {
                Some(region.apply(function, u)? + region.apply(function, &-u)?)
            });
            is_odd.and_then(|zero| define(region, index, &zero));
        }
    }
}

/// If the angle is atan 1, notes that its sine and cosine are equal.
fn quarter_of_pi(region: &mut Region, angle: &RationalFunction) -> Option<()> {
    let one = RationalFunction::constant(1);
    let (index, atom) = region.symbols.atoms_in(angle).into_iter().exactly_one().ok()?;
    let is_it = atom.function == Primitive::Atan && atom.argument.has_value_of(&one);
    (is_it && angle.has_value_of(&RationalFunction::variable(index))).then_some(())?;
    zero_at(region, &[], &one, |region, u| {
        let angle = region.apply(Primitive::Atan, u)?;
        let [sine, cosine] = sine_and_cosine(region, &angle)?;
        region.divide(&(sine - u * &cosine).squared(), &(u * u + &one))
    })?;
    let [sine, cosine] = sine_and_cosine(region, angle)?;
    let gap = (&cosine - &sine).normalised();
    region.by_pattern(std::slice::from_ref(&gap), |u| {
        vec![(&u[0] * &u[0], Relation::Equal), (u[0].clone(), Relation::Equal)]
    })?;
    let index = *sine.variables().first()?;
    define(region, index + 1, &gap)?;
    let half = sine.squared() - RationalFunction::from(Rational::new(1, 2));
    region.by_algebra(&condition(&half.normalised(), Relation::Equal)?, Effort::Brief)?;
    define(region, index, &half)
}

/// Writes the sine with this number, and its cosine, with those of a part of their angle.
fn expand(region: &mut Region, index: usize, part: &RationalFunction, times: i64) -> Option<()> {
    let errors = |region: &mut Region, part: &RationalFunction| {
        let [sine, cosine] = sine_and_cosine(region, part)?;
        let sine = if times < 0 { -&sine } else { sine };
        let turn = |[s, c]: [RationalFunction; 2], _| {
            [&s * &cosine + &c * &sine, &c * &cosine - &s * &sine]
        };
        let turned = (0..times.abs()).fold([0, 1].map(RationalFunction::constant), turn);
        let whole = sine_and_cosine(region, &(part * &Field::constant(times)))?;
        Some([0, 1].map(|at| (&whole[at] - &turned[at]).normalised()))
    };
    zero_at(region, &[], part, |region, u| {
        let [a, b] = errors(region, u)?;
        Some(a.squared() + b.squared())
    })?;
    let errors = errors(region, part)?;
    (0..2).try_for_each(|at| {
        region.by_pattern(&errors, |u| {
            vec![(&u[0] * &u[0] + &u[1] * &u[1], Relation::Equal), (u[at].clone(), Relation::Equal)]
        })?;
        define(region, index + at, &errors[at])
    })
}

/// Where y grows without bound, atan y is ±π/2 − atan(1/y).
pub(super) fn complements<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    let Focus { piece, value, side, near, .. } = *focus;
    let plan = |(index, Atom { function, argument }): (usize, Atom)| {
        let size = piece.estimate(region, &argument, near).middle();
        let grows = size.abs() > 1.0 && piece.at_end(region, &argument, side).is_none();
        (function == Primitive::Atan && grows).then_some(())?;
        let (turn, sign) =
            if size > 0.0 { (Side::Low, Relation::Greater) } else { (Side::High, Relation::Less) };
        Some(Plan::new(vec![turn.orient(&argument)], move |region, zone| {
            zone.positive(region, &turn.orient(&argument))?;
            let zero = zero_at(region, &[(sign, Rational::ZERO)], &argument, |region, u| {
                let one = RationalFunction::constant(1);
                let reciprocal = region.divide(&one, u)?;
                let half =
                    turn.orient(&region.apply(function, &one)?) * RationalFunction::constant(2);
                Some(region.apply(function, u)? + region.apply(function, &reciprocal)? - half)
            })?;
            define(region, index, &zero)?;
            zone.on_trust()?.positive(region, value)
        }))
    };
    Vec::from_iter(piece.atoms_in(region, value).into_iter().find_map(plan))
}
