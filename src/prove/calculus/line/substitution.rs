//! Changes of variable, which bring an infinite end to 0, or make a root at an end smooth.

use itertools::Itertools;

use super::piece::Piece;
use super::positive::{Behaviour, Focus, Plan, behaviour, positive};
use super::rewriting::is_linear;
use super::{monotone, side_condition};
use crate::Rational;
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::calculus::ranges::{End, Side};
use crate::prove::derivation::{Lemma, Step, Theorem};
use crate::prove::image::Image;
use crate::prove::region::{Ground, Region, condition};
use crate::prove::signs::Condition;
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
        positive(region, zone, &new)?;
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
            positive(inner, &piece, &goal.value)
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

/// Proves a goal where a variable is known to equal a constant.
pub(super) fn at_point(
    region: &mut Region,
    piece: &Piece,
    point: &RationalFunction,
    goal: &Condition,
) -> Option<()> {
    let source = region.scope();
    let lemma = Replacement {
        source: &source,
        variable: piece.variable,
        value: point,
        letter: None,
        range: &[],
        goal,
    };
    lemma.prove(region, super::points::of_constant)
}

/// The lemma that the goal holds where its variable equals a value, in which there may be a new
/// letter with a range.
struct Replacement<'a> {
    /// It has the symbols of the region, and then those of the letter.
    source: &'a Region,
    variable: usize,
    value: &'a RationalFunction,
    /// Its number, and what it stands for in the region.
    letter: Option<(usize, RationalFunction)>,
    range: &'a [Condition],
    goal: &'a Condition,
}

impl Replacement<'_> {
    /// The region must know the premises. The method gets the goal with the variable replaced.
    fn prove(
        self,
        region: &mut Region,
        method: impl FnOnce(&mut Region, &Condition) -> Option<()>,
    ) -> Option<()> {
        let Self { source, variable, value, letter, range, goal } = self;
        let old = RationalFunction::variable(variable);
        let (indices, values): (Vec<_>, Vec<_>) =
            [(variable, old.clone())].into_iter().chain(letter).unzip();
        let names = indices.iter().map(|&index| source.symbols.name(index).map(str::to_owned));
        let names: Vec<_> = names.collect::<Option<_>>()?;

        let mut inner = region.for_lemma();
        inner.fallback = side_condition;
        let letters: Vec<_> = names.iter().map(|name| inner.declare(name)).try_collect().ok()?;
        let mut images = indices.iter().copied().zip(letters).collect_vec();
        let mut image = Image::new(&source.symbols, 0, images.clone());
        for bound in range {
            let bound = condition(&image.of(&mut inner, &bound.value)?, bound.relation)?;
            inner.take_premise(&bound);
        }
        let replacement = image.of(&mut inner, value)?;
        let apart = condition(&(&images[0].1 - &replacement).normalised(), Relation::NotEqual)?;
        inner.record(Step::Case(apart, Vec::new()));
        inner.record(Step::ReplaceVariable(0, replacement.clone()));
        images[0].1 = replacement;
        let replaced = Image::new(&source.symbols, 0, images).of(&mut inner, &goal.value)?;
        let replaced = condition(&replaced, goal.relation)?;
        if !inner.knows(&replaced) {
            method(&mut inner, &replaced).filter(|()| inner.knows(&replaced))?;
        }

        let equation = condition(&(old - value).normalised(), Relation::Equal)?;
        let premises = [range, &[equation]].concat();
        let mut used = Image::new(&source.symbols, 0, indices.into_iter().zip(values.clone()));
        for premise in &premises {
            let premise = condition(&used.of(region, &premise.value)?, premise.relation)?;
            region.knows(&premise).then_some(())?;
        }
        let statement = source.stated(&premises, goal)?;
        let theorem = Theorem { variables: names, statement, derivation: inner.steps };
        region.record(Step::Use(Lemma::Theorem(theorem.into()), values));
        region.learn(goal, Ground::Derived);
        Some(())
    }
}
