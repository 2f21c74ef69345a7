//! The order in which the methods are tried.

use std::collections::BTreeSet;

use super::guess::Guess;
use super::{concave, disguise, factors, laws, monotone, tangents};
use crate::number::Relation;
use crate::prove::algebra::Effort;
use crate::prove::region::Region;
use crate::prove::signs::Condition;
use crate::prove::symbols::Primitive;

/// For one comparison of a claim, in glances of the polynomial prover.
pub(in crate::prove) const WORK: u64 = 20_000;
/// How many times over a goal may be turned into others.
const DEPTH: u32 = 7;
const SIDE_DEPTH: u32 = 3;
/// The latest assumptions that a proof by contradiction tries to refute.
const CONTRADICTED: usize = 3;

/// Takes a polynomial in the symbols that is to be positive, or not negative, and that the guess
/// allows.
type Method = fn(Search, &mut Region, &Condition, &Guess) -> Option<()>;

const METHODS: &[Method] = &[
    laws::by_exp_of_both_sides,
    disguise::in_one_variable,
    tangents::of_logarithms,
    tangents::of_exponentials,
    monotone::from_an_anchor,
    laws::by_log_of_both_sides,
    concave::from_the_ends,
];

/// What a method may still do with its subgoals.
#[derive(Clone, Copy)]
pub(super) struct Search {
    depth: u32,
    /// Not straight after exp or log of both sides, each of which undoes the other.
    pub(super) may_use_laws: bool,
}

pub(in crate::prove) fn prove(region: &mut Region, goal: &Condition) -> Option<()> {
    let premises = region.premises(goal);
    region
        .by_algebra_from(&premises, goal, Effort::Brief)
        .or_else(|| region.with_part_of_work(|region| afresh(region, &premises, goal)))
        .or_else(|| region.with_part_of_work(|region| by_contradiction(region, &premises, goal)))
        .or_else(|| region.by_algebra_from(&premises, goal, Effort::Full))
}

pub(in crate::prove) fn prove_side_condition(region: &mut Region, goal: &Condition) -> Option<()> {
    region.with_part_of_work(|region| Search::new(SIDE_DEPTH).prove(region, goal))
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
    region.by_lemma(&premises, goal, |region, goal| Search::new(DEPTH).prove(region, goal))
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
        let absurdity = [suspect.clone(), suspect.being(false)];
        region.show(goal, |region| {
            region.dispose_of(&denial, goal, |region| {
                region.with_part_of_work(|region| afresh(region, &others, &absurdity[1]))?;
                region.by_algebra_from(&absurdity, goal, Effort::Brief)
            })
        })
    })
}

impl Search {
    fn new(depth: u32) -> Self {
        Self { depth, may_use_laws: true }
    }

    /// For a lemma in one variable, which starts from the top.
    pub(super) fn for_lemma() -> Self {
        Self::new(DEPTH)
    }

    pub(super) fn with_laws(self, may_use_laws: bool) -> Self {
        Self { may_use_laws, ..self }
    }

    /// Afterwards the region knows the goal, and nothing else that is new.
    pub(super) fn prove(self, region: &mut Region, goal: &Condition) -> Option<()> {
        region.show(goal, |region| {
            if region.by_algebra(goal, Effort::Glance).is_some() {
                return Some(());
            }
            let guess = Guess::new(region);
            guess.allows(region, goal).then_some(())?;
            let mut prove = |relation| self.inequality(region, &goal.with(relation), &guess);
            match goal.relation {
                Relation::Equal => prove(Relation::AtLeast).and_then(|()| prove(Relation::AtMost)),
                Relation::NotEqual => prove(Relation::Greater).or_else(|| prove(Relation::Less)),
                relation => prove(relation),
            }
        })
    }

    fn inequality(self, region: &mut Region, goal: &Condition, guess: &Guess) -> Option<()> {
        let goal = &goal.upright();
        guess.allows(region, goal).then_some(())?;
        region.show(goal, |region| {
            laws::learn_orders(region, goal, guess);
            if region.by_algebra(goal, Effort::Glance).is_some() {
                return Some(());
            }
            if is_algebraic(region, goal) && region.by_algebra(goal, Effort::Brief).is_some() {
                return Some(());
            }
            let deeper = Self { depth: self.depth.checked_sub(1)?, ..self };
            if factors::has_several(&goal.value) && !is_algebraic(region, goal) {
                return factors::by_their_signs(self, region, goal, guess);
            }
            if is_algebraic(region, goal) {
                return region.by_algebra(goal, Effort::Full);
            }
            region.by_algebra(goal, Effort::Brief).or_else(|| {
                METHODS.iter().find_map(|method| {
                    region.with_part_of_work(|region| {
                        region.show(goal, |region| method(deeper, region, goal, guess))
                    })
                })
            })
        })
    }
}

/// Whether nothing is lost by taking each atom for a variable of its own: apart from roots, each
/// has a variable as its argument, up to a factor, which occurs nowhere else.
fn is_algebraic(region: &Region, goal: &Condition) -> bool {
    let symbols = &region.symbols;
    let mut free = goal.value.variables();
    for index in symbols.under(&goal.value).into_iter().rev() {
        match symbols.atom(index) {
            Some(atom) if matches!(atom.function, Primitive::Root(_)) => {
                free.extend(atom.argument.variables());
            }
            Some(atom) => {
                let inner = atom.argument.variables();
                let is_plain = atom.argument.as_polynomial().is_some_and(|own| own.degree() == 1)
                    && symbols.atoms_in(&atom.argument).is_empty();
                if atom.function != Primitive::Exp || !is_plain || !free.is_disjoint(&inner) {
                    return false;
                }
                free.extend(inner);
            }
            None => {}
        }
    }
    true
}
