//! The permutations and changes of sign that leave a system as it is.

use itertools::Itertools;

use super::super::identity::{Identity, Summand};
use super::super::problem::Sign;
use super::system::{Premise, System};
use crate::Rational;
use crate::poly::{Monomial, Polynomial, Work};

/// A certificate has a copy of each square for each permutation, so a large group gives way to a
/// subgroup.
const ORDER: usize = 24;
/// The most candidates that are tried.
const CANDIDATES: usize = 120;

/// Where each variable goes, and each premise.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Permutation {
    variables: Vec<usize>,
    /// An equation may go to its negative, and then the flag is set.
    premises: Vec<(usize, bool)>,
}

pub(super) struct Group(Vec<Permutation>);

pub(super) fn rename(monomial: &Monomial, names: &[usize]) -> Monomial {
    let renamed = |product: Monomial, (old, power)| product.with_exponent(names[old], power);
    monomial.powers().fold(Monomial::default(), renamed)
}

pub(super) fn rename_all(polynomial: &Polynomial, names: &[usize]) -> Polynomial {
    polynomial.terms().map(|(term, value)| (rename(term, names), value.clone())).collect()
}

/// How two variables occur together. No renaming of the others changes it.
pub(super) fn profile(premises: &[Premise], i: usize, j: usize) -> Vec<(u32, u32, u32, Rational)> {
    let terms = premises.iter().flat_map(|premise| {
        let terms = premise.polynomial.terms();
        terms.filter(|(term, _)| term.exponent(i) > 0).map(|(term, value)| {
            let value = if premise.sign == Sign::Zero { value.abs() } else { value.clone() };
            (term.degree(), term.exponent(i), term.exponent(j), value)
        })
    });
    terms.sorted().collect()
}

impl Permutation {
    fn new(variables: Vec<usize>, system: &System) -> Option<Self> {
        let image = |premise: &Premise| {
            let moved = rename_all(&premise.polynomial, &variables);
            let negated = (premise.sign == Sign::Zero).then(|| -&moved);
            system.premises.iter().enumerate().find_map(|(index, other)| {
                let is_negated = negated.as_ref() == Some(&other.polynomial);
                let is_alike = (other.sign, other.is_implied) == (premise.sign, premise.is_implied);
                (is_alike && (is_negated || moved == other.polynomial))
                    .then_some((index, is_negated))
            })
        };
        let premises = system.premises.iter().map(image).collect::<Option<_>>()?;
        Some(Self { variables, premises })
    }

    fn after(&self, first: &Self) -> Self {
        let premise = |&(index, is_negated): &(usize, bool)| {
            (self.premises[index].0, self.premises[index].1 != is_negated)
        };
        Self {
            variables: first.variables.iter().map(|&variable| self.variables[variable]).collect(),
            premises: first.premises.iter().map(premise).collect(),
        }
    }

    fn apply(&self, summand: &Summand) -> Summand {
        match summand {
            Summand::Product { weight, root, facts } => Summand::Product {
                weight: weight.clone(),
                root: rename_all(root, &self.variables),
                facts: facts.iter().map(|&(id, power)| (self.premises[id].0, power)).collect(),
            },
            Summand::Multiple { factor, fact } => {
                let (fact, is_negated) = self.premises[*fact];
                let factor = rename_all(factor, &self.variables);
                Summand::Multiple { factor: if is_negated { -&factor } else { factor }, fact }
            }
        }
    }
}

/// The group that some permutations generate, unless it is too large.
fn closure(generators: &[Permutation]) -> Option<Vec<Permutation>> {
    let mut members = generators.to_vec();
    let mut next = 0;
    while let Some(member) = members.get(next).cloned() {
        for product in generators.iter().map(|generator| generator.after(&member)) {
            members.extend((!members.contains(&product)).then_some(product));
        }
        next += 1;
        if members.len() > ORDER {
            return None;
        }
    }
    Some(members)
}

impl Group {
    pub(super) fn of(system: &System, work: &Work) -> Option<Self> {
        let count = system.variables;
        let terms: usize = system.premises.iter().map(|premise| premise.polynomial.len()).sum();
        work.spend(count * count * terms)?;
        let profiles_of = |i| (0..count).map(|j| profile(&system.premises, i, j)).collect_vec();
        let profiles = (0..count).map(profiles_of).collect_vec();

        let (mut generators, mut members) = (Vec::new(), Vec::<Permutation>::new());
        let (mut pending, mut tried) = (vec![Vec::new()], 0);
        while let Some(images) = pending.pop().filter(|_| tried < CANDIDATES) {
            work.spend(count * count)?;
            let next = images.len();
            if next < count {
                let fits = |&image: &usize| {
                    !images.contains(&image)
                        && profiles[next][next] == profiles[image][image]
                        && (0..next).all(|i| profiles[i][next] == profiles[images[i]][image])
                };
                let longer = (0..count).rev().filter(fits);
                pending.extend(longer.map(|image| [&images[..], &[image]].concat()));
            } else if members.iter().all(|member| member.variables != images) {
                tried += 1;
                work.spend(terms)?;
                let Some(permutation) = Permutation::new(images, system) else { continue };
                generators.push(permutation);
                match closure(&generators) {
                    Some(larger) => members = larger,
                    None => drop(generators.pop()),
                }
            }
        }
        (!members.is_empty()).then_some(Self(members))
    }

    pub(super) fn order(&self) -> usize {
        self.0.len()
    }

    /// The variables that a variable can become.
    pub(super) fn orbit(&self, variable: usize) -> Vec<usize> {
        self.0.iter().map(|permutation| permutation.variables[variable]).sorted().dedup().collect()
    }

    /// The monomial that stands for all that this one can become.
    pub(super) fn representative(&self, monomial: &Monomial) -> Monomial {
        let images = self.0.iter().map(|permutation| rename(monomial, &permutation.variables));
        images.max().unwrap_or_default()
    }

    /// Whether a sorted list of premises stands for all that it can become.
    pub(super) fn represents(&self, premises: &[usize]) -> bool {
        self.0.iter().all(|permutation| {
            let image = premises.iter().map(|&index| permutation.premises[index].0);
            image.sorted().ge(premises.iter().copied())
        })
    }

    /// Every image of every summand.
    pub(super) fn spread(&self, summands: &[Summand]) -> Identity {
        summands.iter().cartesian_product(&self.0).map(|(it, by)| by.apply(it)).collect()
    }
}

/// The changes of sign. An identity can be averaged over them, so a square need not mix monomials
/// that they tell apart.
pub(super) struct Parities {
    /// An echelon basis of the sets of variables whose product no such change affects.
    unaffected: Vec<u64>,
}

fn odd_variables(monomial: &Monomial) -> u64 {
    monomial.powers().map(|(variable, power)| u64::from(power % 2) << variable).sum()
}

impl Parities {
    pub(super) fn of(system: &System) -> Self {
        let mut parities = Self { unaffected: Vec::new() };
        for premise in system.premises.iter().filter(|premise| !premise.is_implied) {
            let terms = premise.polynomial.terms().map(|(term, _)| odd_variables(term));
            let shift = terms.clone().next().filter(|_| premise.sign == Sign::Zero).unwrap_or(0);
            for odd in terms {
                let rest = parities.reduce(odd ^ shift);
                parities.unaffected.extend((rest != 0).then_some(rest));
            }
        }
        parities
    }

    fn reduce(&self, odd: u64) -> u64 {
        self.unaffected.iter().fold(odd, |odd, basis| odd.min(odd ^ basis))
    }

    pub(super) fn class(&self, monomial: &Monomial) -> u64 {
        self.reduce(odd_variables(monomial))
    }
}
