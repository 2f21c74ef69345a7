//! A case for each order of some variables. In each, their differences become the variables, so
//! that a zero where some are equal lies on an axis. Often no coefficient is then negative.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::super::contradiction::{Contradiction, Split};
use super::super::identity::Identity;
use super::super::problem::{Fact, Sign};
use super::frame::Frame;
use super::program::search;
use super::symmetry::Group;
use super::system::System;
use crate::poly::{Polynomial, Work};

/// The most variables that are ordered.
const ORDERED: usize = 5;

pub(super) fn by_orders(
    facts: &[Fact],
    next_id: usize,
    extras: RangeInclusive<u32>,
    work: &Work,
) -> Option<Contradiction> {
    let frame = Frame::new(facts, work)?;
    let variables = unordered(&frame, &Group::of(&frame.system, work)?);
    let (first, rest) =
        variables.split_first().filter(|_| (2..=ORDERED).contains(&variables.len()))?;
    Orders { extras, facts: facts.to_vec(), next_id, known: Vec::new() }.insert(
        &[first],
        0,
        rest,
        work,
    )
}

/// The variables whose order is worth a split: those that the symmetry moves, or else all.
fn unordered(frame: &Frame, group: &Group) -> Vec<Polynomial> {
    let all =
        (0..frame.system.variables).filter(|&it| frame.meanings[it].degree() > 0).collect_vec();
    let orbit = all.iter().map(|&variable| group.orbit(variable)).max_by_key(Vec::len);
    let chosen = orbit.filter(|orbit| orbit.len() > 1 && all.len() > 3).unwrap_or(all);
    chosen.into_iter().map(|variable| frame.meanings[variable].clone()).collect()
}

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
            let found = search(&frame.system, self.extras.clone(), work)?;
            self.known.push((frame.system.clone(), found));
        }
        let (_, identity) = self.known.iter().find(|(system, _)| *system == frame.system)?;
        frame.proof(identity, self.next_id, work)
    }
}
