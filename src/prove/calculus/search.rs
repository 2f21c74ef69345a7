//! The order in which the methods are tried.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::arithmetic::absurdly;
use super::boxes::on_box;
use super::guess::Guess;
use super::line::on_line;
use super::subgoals::{DEEPEST, Search};
use super::{concave, disguise, factors, laws, monotone, roots, tangents};
use crate::number::Relation;
use crate::poly::RationalFunction;
use crate::prove::algebra::Effort;
use crate::prove::region::Region;
use crate::prove::signs::Condition;
use crate::prove::symbols::Primitive;

/// For one comparison of a claim. A unit is a small step of a region, such as a derivative.
pub(in crate::prove) const WORK: u64 = 20_000;
/// A short proof is sought first, since a wrong turn early in a long search is costly.
const ROUNDS: [Search; 3] =
    [round(2, Effort::Brief), round(4, Effort::Brief), round(DEEPEST, Effort::Full)];
/// The latest assumptions that a proof by contradiction tries to refute.
const CONTRADICTED: usize = 3;

/// Takes a polynomial in the symbols that is to be positive, or not negative, and that the guess
/// allows.
type Method = fn(Search, &mut Region, &Condition, &Guess) -> Option<()>;

const METHODS: &[Method] = &[
    laws::by_exp_of_both_sides,
    roots::by_power_of_both_sides,
    disguise::in_one_variable,
    tangents::of_logarithms,
    tangents::of_exponentials,
    laws::of_curved_exponent,
    monotone::from_an_anchor,
    laws::of_straight_exponent,
    |_, region, goal, _| on_box(region, goal),
    concave::from_the_ends,
];

pub(in crate::prove) fn prove(region: &mut Region, goal: &Condition) -> Option<()> {
    let premises = region.premises(goal);
    region
        .by_algebra_from(&premises, goal, Effort::Brief)
        .or_else(|| region.with_part_of_work(|region| on_line(region, goal)))
        .or_else(|| region.with_part_of_work(|region| afresh(region, &premises, goal)))
        .or_else(|| region.with_part_of_work(|region| by_contradiction(region, &premises, goal)))
        .or_else(|| region.by_algebra_from(&premises, goal, Effort::Full))
}

pub(in crate::prove) fn prove_side_condition(region: &mut Region, goal: &Condition) -> Option<()> {
    region.with_part_of_work(|region| ROUNDS[0].prove(region, goal))
}

/// Searches in a lemma, which is free of equations and of the variables that do not matter.
fn afresh(region: &mut Region, premises: &[Condition], goal: &Condition) -> Option<()> {
    let variables = |condition: &Condition| region.symbols.variables_under(&condition.value);
    let mut linked = variables(goal);
    for _ in premises {
        let touching = premises.iter().map(variables).filter(|own| !own.is_disjoint(&linked));
        linked.extend(BTreeSet::from_iter(touching.flatten()));
    }
    let matters = |premise: &&Condition| variables(premise).is_subset(&linked);
    let premises = Vec::from_iter(premises.iter().filter(matters).cloned());
    region.by_lemma(&premises, goal, in_rounds)
}

fn in_rounds(region: &mut Region, goal: &Condition) -> Option<()> {
    let [first @ .., last] = ROUNDS;
    let short = first.iter().find_map(|round| region.with_part_of_work(|it| round.prove(it, goal)));
    short.or_else(|| last.prove(region, goal))
}

/// Shows that an assumption with atoms would fail if the goal did. So "f(x) ≤ f(y) gives x ≤ y"
/// becomes a statement that f increases.
fn by_contradiction(region: &mut Region, premises: &[Condition], goal: &Condition) -> Option<()> {
    let has_atoms = |fact: &&Condition| !region.symbols.atoms_in(&fact.value).is_empty();
    let suspects = Vec::from_iter(region.assumptions().filter(has_atoms).cloned());
    let denial = goal.being(false);
    suspects.iter().rev().take(CONTRADICTED).find_map(|suspect| {
        let others = premises.iter().filter(|premise| !premise.is_about_same_value(suspect));
        let others = Vec::from_iter(others.chain([&denial]).cloned());
        region.show(goal, |region| {
            region.dispose_of(&denial, goal, |region| {
                region
                    .with_part_of_work(|region| afresh(region, &others, &suspect.being(false)))?;
                absurdly(region, suspect, goal)
            })
        })
    })
}

const fn round(depth: u32, effort: Effort) -> Search {
    Search { depth, effort, may_use_laws: true, methods: any_relation }
}

fn any_relation(search: Search, region: &mut Region, goal: &Condition) -> Option<()> {
    let at_once = region.by_algebra(goal, Effort::Glance);
    if at_once.or_else(|| region.with_part_of_work(|region| on_line(region, goal))).is_some() {
        return Some(());
    }
    let guess = Guess::new(region);
    guess.allows(region, goal).then_some(())?;
    let mut prove = |relation| {
        let goal = &Some(goal.with(relation).upright()).filter(|it| guess.allows(region, it))?;
        region.show(goal, |region| inequality(search, region, goal, &guess))
    };
    match goal.relation {
        Relation::Equal => prove(Relation::AtLeast).and_then(|()| prove(Relation::AtMost)),
        Relation::NotEqual => prove(Relation::Greater)
            .or_else(|| prove(Relation::Less))
            .or_else(|| on_each_side(search, region, goal)),
        relation => prove(relation),
    }
}

/// Splits the region where it is assumed that some value is not 0.
fn on_each_side(search: Search, region: &mut Region, goal: &Condition) -> Option<()> {
    let is_open = |fact: &&Condition| region.known_sign(&fact.value) == Some(Relation::NotEqual);
    let above = region.assumptions().filter(is_open).last()?.with(Relation::Greater);
    region.dispose_of(&above, goal, |region| search.prove(region, goal))?;
    search.prove(region, goal)
}

fn inequality(search: Search, region: &mut Region, goal: &Condition, guess: &Guess) -> Option<()> {
    laws::learn_orders(region, goal, guess);
    if region.by_algebra(goal, Effort::Glance).is_some() {
        return Some(());
    }
    let is_algebraic = is_algebraic(region, goal);
    if let Some(reduction) = roots::Reduction::of(region, goal)
        && (!is_algebraic || reduction.is_much_shorter())
    {
        return reduction.prove(search, region);
    }
    if is_algebraic {
        let mut efforts = [Effort::Brief, search.effort].into_iter().dedup();
        let proved = efforts.find_map(|effort| region.by_algebra(goal, effort));
        let atoms = region.symbols.atoms_in(&goal.value);
        if proved.is_some() || atoms.iter().all(|(_, atom)| atom.function != Primitive::Exp) {
            return proved;
        }
    }
    if factors::has_several(&goal.value) {
        return factors::by_their_signs(search, region, goal, guess);
    }
    if !is_algebraic && region.by_algebra(goal, Effort::Brief).is_some() {
        return Some(());
    }
    let deeper = search.deeper()?;
    METHODS.iter().find_map(|method| {
        let attempt = |region: &mut Region| method(deeper, region, goal, guess);
        region.with_part_of_work(|region| region.show(goal, attempt))
    })
}

/// Whether little is lost by taking each atom for a variable of its own. Apart from roots, that is
/// so for exp(x) if x occurs nowhere else in the goal, nor in an assumption that is not linear.
fn is_algebraic(region: &Region, goal: &Condition) -> bool {
    let symbols = &region.symbols;
    let is_linear = |value: &RationalFunction| {
        value.as_polynomial().is_some_and(|own| own.degree() == 1)
            && symbols.atoms_in(value).is_empty()
    };
    let assumed = region.assumptions().map(|fact| &fact.value);
    let values = assumed.filter(|value| !is_linear(value)).chain([&goal.value]);
    let mut free = BTreeSet::from_iter(values.flat_map(|value| value.variables()));
    for index in (0..symbols.len()).rev() {
        let Some(atom) = symbols.atom(index).filter(|_| free.contains(&index)) else { continue };
        let inner = atom.argument.variables();
        match atom.function {
            Primitive::Root(_) => {}
            Primitive::Exp if is_linear(&atom.argument) && free.is_disjoint(&inner) => {}
            _ => return false,
        }
        free.extend(inner);
    }
    true
}
