//! Plans that put constant bounds in the place of an atom.

use super::piece::Piece;
use super::plan::{self, Behaviour, Focus, Plan};
use crate::Rational;
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::algebra::Effort;
use crate::prove::calculus::arithmetic::{product, sum};
use crate::prove::calculus::ranges::Side;
use crate::prove::calculus::spans::simplest;
use crate::prove::region::{Region, condition};
use crate::prove::symbols::{Atom, Primitive};

/// The distances from its limit at which bounds on an atom are tried.
const TOLERANCES: [f64; 3] = [0.1, 1e-2, 1e-4];

/// Where an angle grows without bound, its sine and cosine are known only to lie in [−1, 1].
pub(super) fn for_waves<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    let Focus { piece, value, side, .. } = *focus;
    let waves = |(_, atom): &(usize, Atom)| {
        matches!(atom.function, Primitive::Sin | Primitive::Cos)
            && piece.at_end(region, &atom.argument, side).is_none()
    };
    let wave = piece.atoms_in(region, value).into_iter().find(waves);
    let Some((index, Atom { argument, .. })) = wave else { return Vec::new() };
    let limits = [-1, 1].map(Rational::from);
    let plan = between(focus, index, limits, move |region, _, gap| {
        let [sine, cosine] = [Primitive::Sin, Primitive::Cos].map(|f| region.apply(f, &argument));
        let unit = sine?.squared() + cosine?.squared() - RationalFunction::constant(1);
        let premise = condition(&unit.normalised(), Relation::Equal)?;
        region.by_algebra_from(&[premise], &condition(gap, Relation::AtLeast)?, Effort::Brief)
    });
    let by_squares = Plan::new(Vec::new(), move |region, _| {
        region.by_algebra(&condition(value, Relation::Greater)?, Effort::Brief)
    });
    plan.into_iter().chain([by_squares]).collect()
}

/// Puts each of two bounds in the place of one power of an atom. The method shows that the distance
/// of the atom from a bound is not negative.
fn between<'a>(
    focus: &'a Focus<'a>,
    atom: usize,
    limits: [Rational; 2],
    method: impl Fn(&mut Region, &Piece, &RationalFunction) -> Option<()> + 'a,
) -> Option<Plan<'a>> {
    let (value, symbol) = (focus.value, RationalFunction::variable(atom));
    let without = RationalFunction::from(value.as_polynomial()?.coefficient_in(atom, 0));
    let weight = (value - &without).divide(&symbol).ok()?.normalised();
    let limits = limits.map(RationalFunction::from);
    let bounds = limits.each_ref().map(|limit| (&without + &(&weight * limit)).normalised());
    Some(Plan::new(bounds.to_vec(), move |region, zone| {
        let goal = &condition(value, Relation::Greater)?;
        let from = |region: &mut Region, side: Side| {
            let gap = side.orient(&(&symbol - &limits[side as usize]));
            method(region, zone, &gap)?;
            zone.positive(region, &bounds[side as usize])?;
            let excess = product(region, &side.orient(&weight), &gap)?;
            sum(region, &bounds[side as usize], &excess).map(drop)
        };
        match weight.as_constant() {
            Some(weight) => from(region, if weight.is_positive() { Side::Low } else { Side::High }),
            None => {
                let rising = condition(&weight, Relation::AtLeast)?;
                region.dispose_of(&rising, goal, |region| from(region, Side::Low))?;
                from(region, Side::High)
            }
        }
    }))
}

/// Bounds on any atom that has a limit.
pub(super) fn last_resorts<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    let atoms = focus.piece.atoms_in(region, focus.value);
    Vec::from_iter(atoms.iter().find_map(|(index, _)| near_limit(region, focus, *index)))
}

/// Derivatives of a deep nest of atoms swell, so bounds on it come first.
pub(super) fn for_nests<'a>(region: &mut Region, focus: &'a Focus<'a>) -> Vec<Plan<'a>> {
    let Focus { piece, value, behaviour, .. } = *focus;
    let nests = piece.atoms_in(region, value).into_iter().filter(|(_, atom)| {
        behaviour == Behaviour::Singular && piece.atoms_under(region, &atom.argument).len() > 1
    });
    nests.filter_map(|(index, _)| near_limit(region, focus, index)).take(1).collect()
}

fn near_limit<'a>(region: &Region, focus: &'a Focus<'a>, atom: usize) -> Option<Plan<'a>> {
    // The bounds are inequalities of that very kind.
    (!focus.compares_one_atom(region)).then_some(())?;
    let symbol = RationalFunction::variable(atom);
    let limit = focus.piece.estimate(region, &symbol, focus.near).middle();
    TOLERANCES.into_iter().find_map(|tolerance| {
        let bound = |step: f64| simplest(limit + step, limit + 2.0 * step);
        let limits = [bound(-tolerance)?, bound(tolerance)?];
        let gaps =
            Side::BOTH.map(|side| side.orient(&(&symbol - &limits[side as usize].clone().into())));
        let mut plan = between(focus, atom, limits, |region, zone, gap| {
            zone.on_trust()?.positive(region, gap)
        })?;
        plan.needs.extend(gaps);
        plan::zone(region, focus, &plan).map(|_| plan)
    })
}
