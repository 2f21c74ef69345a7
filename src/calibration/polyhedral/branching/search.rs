//! Splits each pair's region of scores, until no part can lower the frontier.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use itertools::{Itertools, zip_eq};
use rayon::prelude::*;

use super::guess;
use super::model::{Action, Model, Slack};
use super::region::{Cap, Region};
use super::relaxation::{Orbit, Relaxation};
use super::scan::Scan;
use super::swaps::nested_swaps;
use crate::calibration::orbits::leaders_under;
use crate::calibration::outcome::{Pair, WorstCase};
use crate::calibration::piecewise::Interval;
use crate::calibration::polyhedral::frontier::Frontier;
use crate::calibration::problem::Problem;
use crate::error::require;
use crate::linalg::dot;
use crate::loss::{Permutation, Symmetry};
use crate::optimize::{HalfSpace, LinearForm, Polyhedron};
use crate::{Error, Limit, Rational, Result, control};

const KINDS: Limit =
    Limit::new("the predictions or labels that symmetry leaves for a pair, by branching", 12);
const WORK: Limit = Limit::new("the work on linear programs, by branching", 3_000_000_000);

/// So many tasks work from one state of the frontier, whatever the number of threads.
const BATCH: usize = 8;
/// A task's turns double in length up to so many regions.
const LONGEST_TURN: usize = 64;
const REMEMBERED_PROGRAMS: usize = 16;

/// The problem with the symmetries of the hinge, among them those that its entries show.
pub(in crate::calibration::polyhedral) fn admitted(
    model: &Model,
    problem: &Problem,
) -> Result<Problem> {
    let keeps = |symmetry: &Symmetry| model.is_preserved_by(symmetry);
    problem.narrowed_with(problem.scores(), nested_swaps(&model.loss, keeps)?, keeps)
}

/// A relaxation with what all its regions share.
struct Program {
    relaxation: Relaxation,
    /// For each potential, the first of its orbit.
    leader_of: Vec<usize>,
    gap: Vec<Rational>,
    /// A point with the largest gap, unless none is feasible.
    widest: Option<Arc<[Rational]>>,
}

/// One pair on one polytope of distributions.
struct Task<'a> {
    model: &'a Model,
    pair: Pair,
    walls: Vec<HalfSpace>,
    /// Those that fix the pair and preserve the walls.
    actions: Vec<&'a Action>,
    /// Regions, each with the ε at which it may still be below the frontier. `None` before the start.
    pending: Option<Vec<(Region, Vec<Interval>)>>,
    /// By the actions that generate the group.
    programs: HashMap<Vec<usize>, Program>,
    traced: HashSet<Vec<i64>>,
    turn: usize,
    work: u64,
}

fn preserves_walls(labels: &Permutation, walls: &[HalfSpace]) -> bool {
    walls.iter().all(|wall| {
        let moves = labels.moves();
        let is_image = |other: &HalfSpace| {
            moves.iter().all(|&(y, image)| other.slope[image] == wall.slope[y])
                && other.offset == wall.offset
                && (0..wall.slope.len()).all(|y| other.slope[labels.image(y)] == wall.slope[y])
        };
        moves.iter().all(|&(y, image)| wall.slope[y] == wall.slope[image])
            || walls.iter().any(is_image)
    })
}

/// Every ε that the pair can reach.
fn reach(gaps: &[Rational]) -> Vec<Interval> {
    let largest = gaps.iter().max().cloned().unwrap_or_default();
    Vec::from_iter(Interval::between(&Rational::ZERO.into(), &largest.into()))
}

/// An orbit of slacks, and a condition on its first member that the potentials x meet and that cuts
/// the region. It is where the bound loses most against x. `None` if every slack is constant.
fn cut<'a>(
    relaxation: &'a Relaxation,
    region: &Region,
    x: &[i64],
    totals: &[f64],
) -> Option<(&'a Orbit, Cap)> {
    let of_orbit = |(orbit, &total): (&'a Orbit, &f64)| {
        let slack @ Slack { plus, minus, offset } = orbit.slack;
        let own = slack.at(x[plus] - x[minus]);
        let least = slack.at(-region.most(minus, plus));
        if own > least {
            let below = Cap { plus, minus, most: (own + least - 1) / 2 - offset };
            Some((total.max(1e-12) * (own - least) as f64, orbit, below.complement()))
        } else {
            let is_constant = slack.at(region.most(plus, minus)) == least;
            (!is_constant).then_some((0.0, orbit, Cap { plus, minus, most: least - offset }))
        }
    };
    let cuts = zip_eq(&relaxation.orbits, totals).filter_map(of_orbit);
    cuts.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, orbit, cap)| (orbit, cap))
}

/// Either the whole orbit meets the condition, or some member fails it. The group preserves the
/// region and maps that member to any other, so one stands for all.
fn split(model: &Model, region: Region, orbit: &Orbit, cap: Cap) -> [Option<Region>; 2] {
    let on_member = |&member: &usize| {
        let Slack { plus, minus, .. } = model.weights[member].slack;
        let (plus, minus) =
            if cap.plus == orbit.slack.plus { (plus, minus) } else { (minus, plus) };
        Cap { plus, minus, ..cap }
    };
    let caps = orbit.members.iter().map(on_member).collect_vec();
    // High potentials go first and low ones last, so that equal ones stay next to each other, where
    // the swaps that are on offer join them again.
    let failing = caps.iter().min_by_key(|cap| (cap.plus, Reverse(cap.minus)));
    [region.clone().within(failing.map(|cap| cap.complement())), region.within(caps)]
}

impl<'a> Task<'a> {
    fn new(
        model: &'a Model,
        problem: &Problem,
        (pair, polytope): (Pair, &Polyhedron),
        actions: &'a [Action],
    ) -> Result<Self> {
        // Where another prediction is better still, its pair has a larger gap.
        let contest = problem.contest()?;
        let rivals = (0..model.loss.rows()).filter(|&rival| contest.is_baseline_for_all(rival));
        let trails = |chosen| Pair { chosen, ..pair }.gaps(&model.loss);
        let leads = rivals.map(|rival| LinearForm::homogeneous(trails(rival)).not_negative());
        let walls = leads.chain(polytope.half_spaces().iter().cloned()).collect_vec();

        let mut kept = Vec::new();
        for (symmetry, action) in zip_eq(problem.symmetries()?, actions) {
            control::poll()?;
            if [pair.better, pair.chosen].iter().all(|&row| symmetry.predictions.image(row) == row)
                && preserves_walls(&symmetry.labels, &walls)
            {
                kept.push((symmetry, action));
            }
        }
        let rows = leaders_under(model.loss.rows(), kept.iter().map(|(own, _)| &own.predictions));
        let cols = leaders_under(model.loss.cols(), kept.iter().map(|(own, _)| &own.labels));
        KINDS.check(rows.iter().unique().count().max(cols.iter().unique().count()))?;
        Ok(Self {
            model,
            pair,
            walls,
            actions: kept.into_iter().map(|(_, action)| action).collect(),
            pending: None,
            programs: HashMap::new(),
            traced: HashSet::new(),
            turn: 1,
            work: 0,
        })
    }

    /// Settles the next few regions.
    fn advance(&mut self, frontier: &mut Frontier) -> Result<()> {
        let gaps = self.pair.gaps(&self.model.loss);
        let whole = || vec![(self.model.picking(self.pair.chosen), reach(&gaps))];
        let mut pending = self.pending.take().unwrap_or_else(whole);
        for _ in 0..self.turn {
            let Some((region, open)) = pending.pop() else { break };
            pending.extend(self.settle(region, &open, &gaps, frontier)?);
            if self.work > WORK.most() / (2 * BATCH as u64) {
                break;
            }
        }
        self.pending = Some(pending);
        self.turn = LONGEST_TURN.min(2 * self.turn);
        Ok(())
    }

    /// The parts of a region that may still lower the frontier, with the more promising one last.
    fn settle(
        &mut self,
        region: Region,
        open: &[Interval],
        gaps: &[Rational],
        frontier: &mut Frontier,
    ) -> Result<Vec<(Region, Vec<Interval>)>> {
        let Self { model, pair, walls, actions, programs, traced, work, .. } = self;
        let key = actions.iter().positions(|action| region.is_preserved_by(&action.potentials));
        let key = key.collect_vec();
        if programs.len() >= REMEMBERED_PROGRAMS && !programs.contains_key(&key) {
            programs.clear();
        }
        let Program { relaxation, leader_of, gap, widest } = match programs.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let group = place.key().iter().map(|&at| actions[at]).collect_vec();
                place.insert(Program::new(model, walls, &group, gaps)?)
            }
        };
        let Some(widest) = widest else { return Ok(Vec::new()) };
        let least = relaxation.excess(model, |a, b| region.most(a, b));
        let mut bound = Scan::new(gap, least, widest.clone(), open)?;
        let mut parts = Vec::new();
        while let Some(dip) = bound.dip(relaxation, &frontier.least)? {
            let variables = dip.variables();
            let totals = relaxation.totals(&variables);
            let x =
                guess::potentials((model, relaxation), (&region, leader_of), pair.chosen, &totals)?;
            let is_symmetric = zip_eq(&x, &*leader_of).all(|(own, &leader)| *own == x[leader]);
            require!(region.contains(&x) && is_symmetric, Bug: "scores have left their region");

            let excess = relaxation.excess(model, |a, b| x[a] - x[b]);
            let estimate: f64 = zip_eq(&excess, &variables).map(|(a, b)| a.to_f64() * b).sum();
            let known =
                frontier.least.at(&dip.eps).finite().map_or(f64::INFINITY, Rational::to_f64);
            let is_promising = estimate <= known * (1.0 + 1e-9) && traced.insert(x.clone());
            if !is_promising && let Some((orbit, cap)) = cut(relaxation, &region, &x, &totals) {
                let halves = split(model, region, orbit, cap).into_iter().flatten();
                parts.extend(halves.map(|half| (half, bound.open.clone())));
                break;
            }
            // With no cut the bound is the excess of x, so that it has no dip after this.
            let f = model.scores(&x);
            let mut exact = Scan::new(gap, excess, widest.clone(), &reach(gaps))?;
            while let Some(dip) = exact.dip(relaxation, &frontier.least)? {
                let q =
                    dip.ends.each_ref().map(|end| relaxation.distribution(model, &end.variables));
                frontier.add_segment(*pair, &f, q, dip.ends.map(|end| end.point));
            }
        }
        *work += relaxation.take_work();
        Ok(parts)
    }
}

impl Program {
    fn new(
        model: &Model,
        walls: &[HalfSpace],
        group: &[&Action],
        gaps: &[Rational],
    ) -> Result<Self> {
        let mut relaxation = Relaxation::new(model, walls, group)?;
        let gap = relaxation.on_labels(gaps);
        let widest = relaxation.minimize(&gap.iter().map(|entry| -entry).collect_vec())?;
        let potentials = group.iter().map(|action| &action.potentials);
        let leader_of = leaders_under(model.potentials(), potentials);
        Ok(Self { relaxation, leader_of, gap, widest: widest.map(Into::into) })
    }
}

/// All of H, for an [`admitted`] problem.
pub(in crate::calibration::polyhedral) fn frontier(
    model: &Model,
    problem: &Problem,
) -> Result<Frontier> {
    let actions = problem.symmetries()?.iter().map(|symmetry| model.action(symmetry)).collect_vec();
    let mut tasks = VecDeque::new();
    for &pair in problem.pairs()? {
        for polytope in problem.distributions(pair.better)? {
            tasks.push_back(Task::new(model, problem, (pair, &polytope), &actions)?);
        }
    }
    let total = tasks.len();
    let mut frontier = Frontier::default();
    let mut work = 0;
    while !tasks.is_empty() {
        let mut batch = tasks.drain(..BATCH.min(tasks.len())).collect_vec();
        let advanced = batch.par_iter_mut().with_max_len(1).map(|task| {
            let mut own = frontier.without_segments();
            task.advance(&mut own).map(|()| own)
        });
        for own in advanced.collect::<Result<Vec<_>>>()? {
            frontier.absorb(own);
        }
        work += batch.iter_mut().map(|task| std::mem::take(&mut task.work)).sum::<u64>();
        batch.retain(|task| task.pending.as_ref().is_some_and(|pending| !pending.is_empty()));
        tasks.extend(batch);
        if !tasks.is_empty() {
            WORK.check(work)?;
        }
        problem.report(total - tasks.len(), total)?;
    }
    Ok(frontier)
}

/// The excess in a worst case, from the hinge's formula and a least risk that is computed afresh.
/// `None` if the hinge does not admit its scores.
pub(in crate::calibration::polyhedral) fn excess(
    model: &Model,
    problem: &Problem,
    WorstCase { q, f, .. }: &WorstCase,
) -> Result<Option<Rational>> {
    let keeps_q = |own: &&Symmetry| own.labels.moves().iter().all(|&(y, image)| q[y] == q[image]);
    let actions = problem.symmetries()?.iter().filter(keeps_q).map(|own| model.action(own));
    let actions = actions.collect_vec();
    // Probabilities that are at least those of q are those of q.
    let at_least = |(y, mass): (usize, &Rational)| {
        LinearForm { offset: -mass, ..LinearForm::coordinate(y, q.len()) }.not_negative()
    };
    let walls = q.iter().enumerate().map(at_least).collect_vec();
    let mut relaxation = Relaxation::new(model, &walls, &actions.iter().collect_vec())?;
    let floor = relaxation.floor(model);
    let best = relaxation.minimize(&floor.iter().map(|entry| -entry).collect_vec())?;
    let best = best.ok_or_else(|| Error::Bug("a worst case has no distribution".into()))?;
    let optimal_risk = dot(&floor, &best)?;
    Ok(model.risk(f, q)?.map(|risk| risk - optimal_risk))
}
