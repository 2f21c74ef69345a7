//! The linear program on the weights, with one variable for each orbit of a group.
//!
//! The group must preserve the model, the walls on q and the cost. The mean of a feasible point's
//! images is then feasible, has the same cost, and is constant on each orbit.

use itertools::Itertools;

use super::model::{Action, Form, Model, Slack};
use crate::calibration::orbits::leaders_under;
use crate::number::integer;
use crate::optimize::{Constraints, Domain, GuidedSimplex, HalfSpace, Outcome, Relation};
use crate::{Error, Rational, Result, control};

/// Weights that the group maps to each other.
pub(super) struct Orbit {
    pub(super) members: Vec<usize>,
    /// That of the first member.
    pub(super) slack: Slack,
    /// What each member equals, in the program's variables.
    value: Form,
}

pub(super) struct Relaxation {
    pub(super) orbits: Vec<Orbit>,
    /// For each weight that is a variable, that of its orbit.
    column_of: Vec<usize>,
    columns: usize,
    simplex: GuidedSimplex,
}

/// A linear function of the variables among the weights, as one of the orbits' variables.
fn fold<'a>(
    column_of: &[usize],
    columns: usize,
    form: impl IntoIterator<Item = (usize, &'a Rational)>,
) -> Vec<Rational> {
    let mut folded = vec![Rational::ZERO; columns];
    for (weight, coefficient) in form.into_iter().filter(|(_, entry)| !entry.is_zero()) {
        folded[column_of[weight]] += coefficient;
    }
    folded
}

fn terms(form: &Form) -> impl Iterator<Item = (usize, &Rational)> {
    form.iter().map(|(weight, coefficient)| (*weight, coefficient))
}

impl Relaxation {
    pub(super) fn new(model: &Model, walls: &[HalfSpace], group: &[&Action]) -> Result<Self> {
        let weights = &model.weights;
        let leader_of = leaders_under(weights.len(), group.iter().map(|action| &action.weights));
        let mut members = vec![Vec::new(); weights.len()];
        leader_of.iter().enumerate().for_each(|(weight, &leader)| members[leader].push(weight));
        members.retain(|members| !members.is_empty());

        let mut column_of = vec![usize::MAX; weights.len()];
        let mut columns = 0;
        for members in members.iter().filter(|members| weights[members[0]].definition.is_none()) {
            members.iter().for_each(|&member| column_of[member] = columns);
            columns += 1;
        }
        let ones = vec![Rational::ONE; model.loss.cols()];
        let on_q = |slope: &[Rational]| fold(&column_of, columns, slope.iter().enumerate());
        let mut rows = vec![(on_q(&ones), true, Rational::ONE)];
        for equation in &model.equations {
            control::poll()?;
            rows.push((fold(&column_of, columns, terms(equation)), true, Rational::ZERO));
        }
        let mut orbits = Vec::new();
        for members in members {
            let first = &weights[members[0]];
            let value = match &first.definition {
                None => vec![(column_of[members[0]], Rational::ONE)],
                Some(definition) => {
                    let row = fold(&column_of, columns, terms(definition));
                    rows.push((row.clone(), false, Rational::ZERO));
                    row.into_iter().enumerate().filter(|(_, entry)| !entry.is_zero()).collect()
                }
            };
            orbits.push(Orbit { members, slack: first.slack, value });
        }
        rows.extend(walls.iter().map(|wall| (on_q(&wall.slope), false, -&wall.offset)));

        let mut constraints = Constraints::new(vec![Domain::NonNegative; columns]);
        for (row, is_equation, bound) in rows.iter().unique() {
            if !bound.is_zero() || !row.iter().all(Rational::is_zero) {
                let relation = if *is_equation { Relation::Equal } else { Relation::AtLeast };
                constraints.add(row, relation, bound)?;
            }
        }
        let simplex = GuidedSimplex::new(constraints)?;
        Ok(Self { orbits, column_of, columns, simplex })
    }

    /// What it has cost since the last call.
    pub(super) fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.simplex.work)
    }

    /// A linear function of q, on the program's variables.
    pub(super) fn on_labels(&self, slope: &[Rational]) -> Vec<Rational> {
        fold(&self.column_of, self.columns, slope.iter().enumerate())
    }

    /// The same for the model's floor.
    pub(super) fn floor(&self, model: &Model) -> Vec<Rational> {
        fold(&self.column_of, self.columns, terms(&model.floor))
    }

    /// The same for Σ weight · slack, with the least slacks that these bounds on the differences of
    /// the potentials allow. The group must preserve the bounds.
    pub(super) fn excess(
        &self,
        model: &Model,
        most: impl Fn(usize, usize) -> i64,
    ) -> Vec<Rational> {
        let mut excess = vec![Rational::ZERO; self.columns];
        let factor = model.factor(&most);
        for Orbit { members, slack, value } in &self.orbits {
            let least = slack.at(-most(slack.minus, slack.plus));
            if least > 0 {
                let total = &factor * Rational::from(least * members.len() as i64);
                value.iter().for_each(|(column, share)| excess[*column] += share * &total);
            }
        }
        excess
    }

    /// A point at which a cost is least, unless none is feasible.
    pub(super) fn minimize(&mut self, cost: &[Rational]) -> Result<Option<Vec<Rational>>> {
        let (whole, _) = integer::clear_denominators(cost)?;
        match self.simplex.minimize(&whole.into_iter().map(Rational::integer).collect_vec())? {
            Outcome::Optimal { point, .. } => Ok(Some(point)),
            Outcome::Infeasible { .. } => Ok(None),
            Outcome::Unbounded { .. } => Err(Error::Bug("a hinge's weights have no bound".into())),
        }
    }

    pub(super) fn distribution(&self, model: &Model, point: &[Rational]) -> Vec<Rational> {
        self.column_of[..model.loss.cols()].iter().map(|&column| point[column].clone()).collect()
    }

    /// The sum of the weights in each orbit, roughly.
    pub(super) fn totals(&self, point: &[f64]) -> Vec<f64> {
        let total = |orbit: &Orbit| {
            let terms = orbit.value.iter().map(|(column, share)| share.to_f64() * point[*column]);
            terms.sum::<f64>() * orbit.members.len() as f64
        };
        self.orbits.iter().map(total).collect()
    }
}
