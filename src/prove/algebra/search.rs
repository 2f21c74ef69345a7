//! The seeded search for a rational point at which some facts hold.

use itertools::Itertools;

use super::coordinates::Coordinates;
use super::line::{Scan, scan, separators};
use super::problem::{Fact, Sign};
use crate::optimize::{Constraints, Domain, LinearProgram, Outcome, Relation};
use crate::poly::{Monomial, Univariate, Work, isolate};
use crate::prove::point::Point;
use crate::{Rational, control};

const SEED: u64 = 2018;
const SAMPLES: usize = 24;
const DESCENTS: usize = 24;
const SWEEPS: usize = 3;

/// How many facts fail, and by how much in all.
type Shortfall = (usize, Rational);

pub(super) struct Search<'a> {
    pub(super) system: &'a Coordinates,
    pub(super) dimension: usize,
    pub(super) work: &'a Work,
}

impl Search<'_> {
    /// Tries simple points, and solves the linear facts.
    pub(super) fn sample(&self) -> Option<Vec<Rational>> {
        let mut random = fastrand::Rng::with_seed(SEED);
        let samples = (0..SAMPLES).map(|round| self.random_point(round, &mut random));
        let mut points = samples.chain(std::iter::once_with(|| self.solve_linear()).flatten());
        let found = points.find(|point| self.shortfall(point).is_some_and(|(count, _)| count == 0));
        self.system.old_point(found?, self.work)
    }

    /// Moves one variable at a time to its best value, which finds thin sets too.
    pub(super) fn descend(&self) -> Option<Vec<Rational>> {
        let mut random = fastrand::Rng::with_seed(SEED);
        let mut variables = self.system.variables();
        let starts = (0..DESCENTS).map(|round| self.random_point(round, &mut random)).collect_vec();
        for mut point in self.solve_linear().into_iter().chain(starts) {
            for &variable in variables.iter().cycle().take(SWEEPS * variables.len()) {
                let (shortfall, value) = self.best_value(&point, variable)?;
                point[variable] = value;
                if shortfall.0 == 0 {
                    return self.system.old_point(point, self.work);
                }
            }
            random.shuffle(&mut variables);
        }
        None
    }

    /// Decides the facts, in their original variables, on lines parallel to an axis. Unlike the
    /// descent, this finds irrational points.
    pub(super) fn cross(&self, facts: &[Fact]) -> Option<Point> {
        let mut random = fastrand::Rng::with_seed(SEED);
        let variables = facts
            .iter()
            .flat_map(|fact| fact.polynomial.variables())
            .sorted()
            .dedup()
            .collect_vec();
        let starts = (0..DESCENTS).map(|round| self.random_point(round, &mut random)).collect_vec();
        for (start, &variable) in
            self.solve_linear().into_iter().chain(starts).cartesian_product(&variables)
        {
            let mut point = self.system.old_point(start, self.work)?;
            let on_line = |fact: &Fact| {
                let fixed = |other: usize| (other != variable).then(|| &point[other]);
                Some(Fact { polynomial: fact.polynomial.fix(fixed, self.work)?, ..*fact })
            };
            let line: Vec<Fact> = facts.iter().map(on_line).collect::<Option<_>>()?;
            match scan(
                &line.iter().collect_vec(),
                variable,
                |holds| line.iter().all(holds),
                self.work,
            )? {
                Scan::Nowhere(_) => {}
                Scan::At(value) => {
                    point[variable] = value;
                    return Some(Point::Rational(point));
                }
                Scan::Irrational(root) => {
                    let others =
                        point.into_iter().enumerate().filter(|&(other, _)| other != variable);
                    return Some(Point::root(variable, root, others.collect()));
                }
            }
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
