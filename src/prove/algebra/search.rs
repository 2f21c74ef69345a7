//! The seeded search for a point at which some facts hold.

use itertools::Itertools;

use super::branch::Branch;
use super::coordinates::Coordinates;
use super::line::separators;
use super::problem::{Fact, Sign};
use super::terrain::Terrain;
use super::witness::{Triangle, choices};
use crate::optimize::{Constraints, Domain, LinearProgram, Outcome, Relation};
use crate::poly::{Algebraic, Monomial, Univariate, Work, isolate};
use crate::prove::landscape::Landscape;
use crate::{Rational, control};

const SEED: u64 = 2018;
const SAMPLES: usize = 24;
const DESCENTS: usize = 24;
/// The orders in which the variables are fixed.
const ORDERS: usize = 6;
const SWEEPS: usize = 3;
/// How many of the samples are moved onto the equations, where there are any.
const SETTLED_SAMPLES: usize = 6;
/// A summit that is no lower than this may be a point of the set, but for rounding.
const NEAR_MISS: f64 = -1e-7;

/// How many facts fail, and by how much in all.
type Shortfall = (usize, Rational);

pub(super) struct Search<'a> {
    pub(super) branch: &'a Branch,
    pub(super) system: &'a Coordinates,
    pub(super) dimension: usize,
    pub(super) work: &'a Work,
}

impl Search<'_> {
    /// Tries simple points, and solves the linear facts.
    pub(super) fn sample(&self) -> Option<Algebraic> {
        let mut random = fastrand::Rng::with_seed(SEED);
        let samples = (0..SAMPLES).map(|round| self.random_point(round, &mut random)).collect_vec();
        let mut linear = std::iter::once_with(|| self.solve_linear()).flatten();
        let holds = |point: &Vec<Rational>| {
            let sign = |fact: &Fact| fact.polynomial.at(point, self.work).map(|value| value.sign());
            self.facts().all(|fact| sign(fact).is_some_and(|sign| fact.sign.admits(sign)))
        };
        if let Some(point) = samples.iter().cloned().chain(&mut linear).find(holds) {
            return self.system.old_point(point, self.work).map(Algebraic::from);
        }
        self.system.others.iter().find(|fact| fact.sign == Sign::Zero)?;
        let starts = samples.into_iter().take(SETTLED_SAMPLES);
        let starts = starts.filter_map(|start| self.system.old_point(start, self.work));
        self.first_of(starts, &self.triangle()?)
    }

    /// Raises the fact that fails worst, in floating point, and tries the simple points nearby.
    pub(super) fn climb(&self, rounds: std::ops::Range<usize>) -> Option<Algebraic> {
        let terrain = Terrain::new(self.branch);
        terrain.explore(self.work, |landscape| self.climb_on(&terrain, landscape, rounds))
    }

    fn climb_on(
        &self,
        terrain: &Terrain,
        landscape: &Landscape,
        rounds: std::ops::Range<usize>,
    ) -> Option<Algebraic> {
        let variables = &terrain.variables;
        let triangle = self.triangle()?;
        let mut random = fastrand::Rng::with_seed(SEED + rounds.start as u64);
        // Where the facts just fail, as around a tight inequality, most climbs end the same way.
        let mut near_misses = 0..3;
        for round in rounds {
            let summit = landscape.climb(round, &mut random)?;
            let is_inside = summit.height > 1e-14;
            if !is_inside && (summit.height < NEAR_MISS || near_misses.next().is_none()) {
                continue;
            }
            let is_promising = |values: &Vec<Rational>| {
                let floats = values.iter().map(Rational::to_f64).collect_vec();
                !triangle.is_empty()
                    || terrain.height(&floats, self.work).is_some_and(|height| height > -1e-14)
            };
            let whole = |values: Vec<Rational>| {
                let mut point = vec![Rational::ZERO; self.dimension];
                variables.iter().zip(values).for_each(|(&variable, value)| point[variable] = value);
                point
            };
            self.work.spend(300 * variables.len())?;
            let tries = if is_inside { usize::MAX } else { 4 };
            let nearby = landscape.roundings(&summit.point).filter(is_promising).take(tries);
            if let Some(point) = self.first_of(nearby.map(whole), &triangle) {
                return Some(point);
            }
        }
        None
    }

    /// Fixes one variable after another, each at up to `breadth` values where the facts about it and
    /// the earlier ones hold. The last is solved for exactly, so this finds the thinnest strips.
    pub(super) fn lift(&self, breadth: usize) -> Option<Algebraic> {
        let variables = self.branch.variables();
        let orders =
            variables.iter().copied().permutations(variables.len()).take(ORDERS).collect_vec();
        let origin = Algebraic::from(vec![Rational::ZERO; self.dimension]);
        orders.iter().enumerate().find_map(|(index, order)| {
            let share = self.work.left() / (orders.len() - index) as u64;
            self.work
                .share(share, |work| Search { work, ..*self }.lift_from(&origin, order, breadth))
        })
    }

    fn lift_from(&self, point: &Algebraic, free: &[usize], breadth: usize) -> Option<Algebraic> {
        let Some((&variable, later)) = free.split_first() else { return Some(point.clone()) };
        let is_ready = |fact: &&Fact| later.iter().all(|&v| fact.polynomial.degree_in(v) == 0);
        let facts = self.branch.about(variable).filter(is_ready).cloned().collect_vec();
        let breadth_here = if later.is_empty() { 1 } else { breadth };
        let points = choices(point, variable, &facts, breadth_here, self.work)?;
        points.iter().find_map(|point| self.lift_from(point, later, breadth))
    }

    fn triangle(&self) -> Option<Triangle> {
        let equations = self.branch.facts.iter().filter(|fact| fact.sign == Sign::Zero);
        Triangle::new(equations.map(|fact| fact.polynomial.clone()).collect(), self.work)
    }

    /// Moves points onto the equations, until the other facts hold at one. A few more are tried
    /// if that one is irrational.
    fn first_of(
        &self,
        starts: impl Iterator<Item = Vec<Rational>>,
        triangle: &Triangle,
    ) -> Option<Algebraic> {
        let holds = |point: &Algebraic| {
            self.branch.facts.iter().all(|fact| fact.holds_at(point, self.work))
        };
        let mut points = starts.filter_map(|start| triangle.settle(start, self.work));
        let first = points.find(holds)?;
        if first.roots.is_empty() {
            return Some(first);
        }
        Some(points.take(3).find(|point| point.roots.is_empty() && holds(point)).unwrap_or(first))
    }

    /// Moves one variable at a time to its best value, which finds thin sets too.
    pub(super) fn descend(&self) -> Option<Algebraic> {
        let mut random = fastrand::Rng::with_seed(SEED);
        let mut variables = self.system.variables();
        let starts = (0..DESCENTS).map(|round| self.random_point(round, &mut random)).collect_vec();
        for mut point in self.solve_linear().into_iter().chain(starts) {
            for &variable in variables.iter().cycle().take(SWEEPS * variables.len()) {
                let (shortfall, value) = self.best_value(&point, variable)?;
                point[variable] = value;
                if shortfall.0 == 0 {
                    return self.system.old_point(point, self.work).map(Algebraic::from);
                }
            }
            random.shuffle(&mut variables);
        }
        None
    }

    fn facts(&self) -> impl Iterator<Item = &Fact> {
        let axes = (0..self.dimension).filter_map(|variable| self.system.axis(variable));
        axes.chain(&self.system.others)
    }

    fn shortfall(&self, point: &[Rational]) -> Option<Shortfall> {
        self.facts().try_fold((0, Rational::ZERO), |(count, total), fact| {
            let value = fact.polynomial.at(point, self.work)?;
            let holds = fact.sign.admits(value.sign());
            Some(if holds { (count, total) } else { (count + 1, total + value.abs()) })
        })
    }

    /// A point where the coordinates have their signs. Later rounds reach further.
    fn random_point(&self, round: usize, random: &mut fastrand::Rng) -> Vec<Rational> {
        let reach = 1_i64 << round.div_ceil(2);
        let value = |variable| {
            let size = Rational::new(random.i64(1..=reach), random.i64(1..=reach));
            match self.system.axis(variable).map(|axis| axis.sign) {
                Some(Sign::Positive) => size,
                Some(Sign::Zero) => Rational::ZERO,
                _ if round == 0 || random.u8(..4) == 0 => Rational::ZERO,
                None if random.bool() => -size,
                _ => size,
            }
        };
        (0..self.dimension).map(value).collect()
    }

    /// A point that leaves the strict linear facts as much slack as it can, up to 1.
    fn solve_linear(&self) -> Option<Vec<Rational>> {
        let linear = self.facts().filter(|fact| fact.polynomial.degree() <= 1).collect_vec();
        self.work.spend(linear.len() * self.dimension * (1 + self.dimension / 4))?;
        let slack = || (0..=self.dimension).map(|column| -i64::from(column == self.dimension));
        let mut constraints = Constraints::new(slack().map(|_| Domain::Free));
        constraints.add(slack(), Relation::AtLeast, -1).ok()?;
        for Fact { polynomial, sign, .. } in linear {
            let slopes =
                (0..self.dimension).map(|v| polynomial.coefficient(&Monomial::power(v, 1)));
            let row = slopes.chain([Rational::from(-i64::from(*sign == Sign::Positive))]);
            let relation = if *sign == Sign::Zero { Relation::Equal } else { Relation::AtLeast };
            constraints.add(row, relation, -polynomial.coefficient(&Monomial::default())).ok()?;
        }
        match control::unless_bug(LinearProgram::new(slack(), constraints).ok()?.solve())? {
            Outcome::Optimal { point, .. } => Some(point[..self.dimension].to_vec()),
            _ => None,
        }
    }

    /// The best of the roots, the turning points and the points between, along one variable.
    fn best_value(&self, point: &[Rational], variable: usize) -> Option<(Shortfall, Rational)> {
        let mut polynomials = Vec::new();
        for fact in self.facts().filter(|fact| fact.polynomial.degree_in(variable) > 0) {
            let fixed = |other: usize| (other != variable).then(|| &point[other]);
            let along = Univariate::of(&fact.polynomial.fix(fixed, self.work)?, variable)?;
            polynomials.extend([along.derivative(), along]);
        }
        let roots = isolate(&polynomials, self.work)?;
        let mut values = [vec![point[variable].clone()], separators(&roots)].concat();
        for mut root in roots {
            let exact = root.refine(self.work)?;
            values.push(
                exact.unwrap_or_else(|| root.low.simplest_within(&Rational::power_of_two(-12))),
            );
        }
        let axis = self.system.axis(variable);
        values.retain(|value| axis.is_none_or(|axis| axis.sign.admits(value.sign())));
        let mut moved = point.to_vec();
        let tried = values.into_iter().map(|value| {
            moved[variable] = value.clone();
            Some((self.shortfall(&moved)?, value))
        });
        let tried: Vec<_> = tried.collect::<Option<_>>()?;
        tried.into_iter().min_by_key(|(shortfall, value)| (shortfall.clone(), value.bits()))
    }
}
