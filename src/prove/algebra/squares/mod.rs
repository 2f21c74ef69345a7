//! Identities made of sums of squares, with multipliers for the facts.
//!
//! The facts become a homogeneous `system` in a `frame`. For each degree in turn, the identities
//! form a semidefinite `program`, made small by `symmetry` and by the `quotient` by the equations.
//! The `solver` guesses in floats. If the inequality is tight, the guess shows the `face` on which
//! all solutions lie, and the program is solved again there. Then `rounding` makes it exact. Floats
//! only choose what to try: the identity is expanded in exact arithmetic before it counts.

mod dense;
mod face;
mod float;
mod frame;
mod program;
mod quotient;
mod relation;
mod rounding;
mod solver;
mod symmetry;
mod system;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use itertools::Itertools;

use self::frame::Frame;
use self::symmetry::Group;
use self::system::System;
use super::contradiction::{Contradiction, Split};
use super::identity::Identity;
use super::problem::{Fact, Sign};
use crate::poly::{Polynomial, Work};

/// The most variables whose orders are taken one by one.
const ORDERED: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Thoroughness {
    /// One identity, of low degree.
    Quick,
    /// Higher degrees too, and a case for each order of the variables.
    Full,
}

/// A proof that the facts cannot all hold. No fact has the number `next_id` or a higher one.
pub(super) fn refute(
    facts: &[Fact],
    next_id: usize,
    how: Thoroughness,
    work: &Work,
) -> Option<Contradiction> {
    let frame = Frame::new(facts, work)?;
    let group = Group::of(&frame.system, work)?;
    let whole = |extras, steps| {
        let found = work.share(steps, |work| identity(&frame.system, &group, extras, work))?;
        frame.proof(&found, next_id, work)
    };
    if how == Thoroughness::Quick {
        return whole(0..=2, work.left() / 8 * 7);
    }
    let unordered = unordered(&frame, &group);
    let by_orders = |extras| {
        let mut orders = Orders { extras, facts: facts.to_vec(), next_id, known: Vec::new() };
        let (first, rest) = unordered.split_first().filter(|(_, rest)| !rest.is_empty())?;
        work.share(work.left() / 3 * 2, |work| orders.insert(&[first], 0, rest, work))
    };
    whole(0..=2, work.left() / 3 * 2)
        .or_else(|| by_orders(0..=2))
        .or_else(|| whole(3..=6, work.left() / 4 * 3))
}

/// Tries the degrees that are so much above that of the system.
fn identity(
    system: &System,
    group: &Group,
    extras: RangeInclusive<u32>,
    work: &Work,
) -> Option<Identity> {
    system.by_coefficients().or_else(|| {
        let mut degrees = extras.map(|extra| system.degree() + extra);
        degrees.find_map(|degree| program::search(system, group, degree, work))
    })
}

/// The variables whose order is worth a split: those that the symmetry moves, or else all.
fn unordered(frame: &Frame, group: &Group) -> Vec<Polynomial> {
    let all = (0..frame.system.variables).filter(|&it| frame.meanings[it].degree() > 0);
    let orbit = all.clone().map(|variable| group.orbit(variable)).max_by_key(|orbit| orbit.len());
    let chosen = match orbit {
        Some(orbit) if orbit.len() > 2 || all.clone().count() > 3 && orbit.len() > 1 => {
            orbit.into_iter().collect_vec()
        }
        _ => all.collect(),
    };
    let meanings = chosen.iter().map(|&variable| frame.meanings[variable].clone());
    meanings.filter(|_| chosen.len() <= ORDERED).collect()
}

/// A proof for each order of some variables. In each, their differences become the variables, so
/// that a zero where some are equal lies on an axis.
struct Orders {
    extras: RangeInclusive<u32>,
    facts: Vec<Fact>,
    next_id: usize,
    /// Orders that the symmetry exchanges have the same system.
    known: Vec<(System, Identity)>,
}

impl Orders {
    /// Finds the place of the first of the `rest` in a falling list, from `place` on.
    fn insert(
        &mut self,
        sorted: &[&Polynomial],
        place: usize,
        rest: &[Polynomial],
        work: &Work,
    ) -> Option<Contradiction> {
        let Some((next, later)) = rest.split_first() else { return self.close(work) };
        let longer = [&sorted[..place], &[next], &sorted[place..]].concat();
        let Some(&other) = sorted.get(place) else { return self.insert(&longer, 0, later, work) };
        let (id, difference) = (self.next_id, next - other);
        self.next_id += 1;
        // Taking both cases as not strict keeps them alike.
        self.facts.push(Fact { id, polynomial: difference.clone(), sign: Sign::NonNegative });
        let above = self.insert(&longer, 0, later, work)?;
        self.facts.last_mut()?.polynomial = -&difference;
        let below = self.insert(sorted, place + 1, rest, work)?;
        self.facts.pop();
        self.next_id = id;
        Some(Contradiction::Split {
            id,
            split: Split::Halves(difference),
            cases: vec![above, below],
        })
    }

    fn close(&mut self, work: &Work) -> Option<Contradiction> {
        let frame = Frame::new(&self.facts, work)?;
        if self.known.iter().all(|(system, _)| *system != frame.system) {
            let group = Group::of(&frame.system, work)?;
            let found = identity(&frame.system, &group, self.extras.clone(), work)?;
            self.known.push((frame.system.clone(), found));
        }
        let (_, identity) = self.known.iter().find(|(system, _)| *system == frame.system)?;
        frame.proof(identity, self.next_id, work)
    }
}
