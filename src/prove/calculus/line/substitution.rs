//! Changes of variable, which bring an infinite end to 0, or make a root at an end smooth.

use itertools::Itertools;

use super::monotone;
use super::piece::Piece;
use super::plan::{Behaviour, Focus, Plan, behaviour};
use super::replacement::Replacement;
use super::rewriting::is_linear;
use crate::Rational;
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::calculus::ranges::{End, Side};
use crate::prove::region::{Ground, Region, condition};
use crate::prove::symbols::{Atom, Primitive};

/// The highest root that is made the variable.
const ROOT_DEGREE: u32 = 12;

/// A new variable u that is 0 at the end in focus, and grows from there.
#[derive(Clone)]
enum Change {
    /// u = exp(a·x + b), for these a and b.
    Exponential([RationalFunction; 2]),
    /// u = 1/|x|.
    Reciprocal,
    /// u is this root of the distance from the end.
    Root(u32),
}

impl Change {
    fn forward(&self, region: &mut Region, focus: &Focus) -> Option<RationalFunction> {
        let Focus { piece, side, .. } = *focus;
        match self {
            Self::Exponential([a, b]) => region.apply(Primitive::Exp, &(a * &piece.x() + b)),
            Self::Reciprocal => region.divide(&Field::constant(-1), &side.orient(&piece.x())),
            Self::Root(degree) => {
                let distance = piece.end(side)?.bounding(&piece.x(), side)?.value;
                region.apply(Primitive::Root(*degree), &distance)
            }
        }
    }

    /// The old variable, where the new one has a positive value.
    fn back(
        &self,
        region: &mut Region,
        focus: &Focus,
        new: &RationalFunction,
    ) -> Option<RationalFunction> {
        let Focus { piece, side, .. } = *focus;
        match self {
            Self::Exponential([a, b]) => {
                let exponent = region.apply(Primitive::Log, new)?;
                region.divide(&(exponent - b), a)
            }
            Self::Reciprocal => region.divide(&Field::constant(-1), &side.orient(new)),
            Self::Root(degree) => {
                let distance = new.pow((*degree).into()).ok()?;
                Some((&piece.end(side)?.value + &side.orient(&distance)).normalised())
            }
        }
    }
}

/// For a root that is not smooth at the end.
pub(super) fn that_remove_atoms<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    let Focus { piece, value, side, .. } = *focus;
    let branches = |(_, atom): (usize, Atom)| {
        let Primitive::Root(degree) = atom.function else { return None };
        let is_rough = behaviour(region, piece, &atom.argument, side) != Behaviour::Positive;
        (is_rough && piece.atoms_in(region, &atom.argument).is_empty()).then_some(degree)
    };
    let degrees = piece.atoms_under(region, value).into_iter().filter_map(branches).collect_vec();
    let common = (2..=ROOT_DEGREE).find(|all| degrees.iter().all(|degree| all % degree == 0));
    let degree = common.filter(|_| !degrees.is_empty() && piece.end(side).is_some());
    Vec::from_iter(degree.map(|degree| plan(region, focus, Change::Root(degree))))
}

/// For an infinite end.
pub(super) fn that_tame_the_end<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    let Focus { piece, value, side, .. } = *focus;
    let atoms = piece.atoms_under(region, value);
    if piece.end(side).is_some() || atoms.is_empty() {
        return Vec::new();
    }
    let exponential = atoms.iter().rev().find(|(_, atom)| {
        atom.function == Primitive::Exp && is_linear(region, piece, &atom.argument)
    });
    let change = |region: &mut Region| {
        let Some((_, Atom { argument, .. })) = exponential else { return Some(Change::Reciprocal) };
        let slope = region.derivative(argument, piece.variable)?;
        let falls = piece.estimate(region, &slope, 0.0).middle() * side.inward() > 0.0;
        let turn = if falls { Side::Low } else { Side::High };
        let constant = argument - &(&slope * &piece.x());
        Some(Change::Exponential([turn.orient(&slope), turn.orient(&constant)]))
    };
    Vec::from_iter(change(region).map(|change| plan(region, focus, change)))
}

fn plan<'a>(region: &Region, focus: &'a Focus<'a>, change: Change) -> Plan<'a> {
    let Focus { piece, value, side, .. } = *focus;
    let far = side.opposite();
    let is_reciprocal = matches!(change, Change::Reciprocal);
    let mut plan = Plan::new(Vec::new(), move |region, zone| {
        let goal = &condition(value, Relation::Greater)?;
        let new = change.forward(region, focus)?;
        zone.positive(region, &new)?;
        let old_end = zone.end(far)?;
        let end = region.substitute(&new, [(zone.variable, old_end.value.clone())])?;
        monotone::rises(region, zone, &(-&new).normalised(), far)?;
        let ends = [
            End::new(region, &Field::constant(0), false),
            End::new(region, &end, old_end.is_closed),
        ];

        let mut draft = region.scope();
        let letter = draft.declare(&format!("u[[{}]]", draft.symbols.len())).ok()?;
        let range = Piece { ends: ends.map(Some), ..zone.clone() }.bounding(&letter)?;
        range.iter().for_each(|bound| draft.learn(bound, Ground::Assumed));
        let old = change.back(&mut draft, focus, &letter)?;
        let progress = zone.on_trust()?.progress.deeper()?;
        let letter = Some((region.symbols.len(), new));
        let lemma = Replacement {
            source: &draft,
            variable: zone.variable,
            value: &old,
            letter,
            range: &range,
            goal,
        };
        lemma.prove(region, |inner, goal| {
            let piece = Piece::of(inner, 1, progress);
            piece.positive(inner, &goal.value)
        })
    });
    plan.is_local = behaviour(region, piece, value, far) == Behaviour::Singular;
    if is_reciprocal {
        plan.needs.push(
            (far.orient(&piece.x()) - RationalFunction::from(Rational::new(1, 2))).normalised(),
        );
    }
    plan
}
