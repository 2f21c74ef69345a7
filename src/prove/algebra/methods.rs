//! The order in which the methods are tried on a case without disjunctions, and their shares of the
//! work. Cheap methods come first, and the search for a point comes before the costly proofs.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::bernstein::{Finding, examine};
use super::branch::Branch;
use super::contradiction::{Contradiction, Split};
use super::coordinates::Coordinates;
use super::effort::Effort;
use super::eliminate::{Elimination, Progress};
use super::identity::Identity;
use super::line::scan;
use super::problem::{Fact, Sign};
use super::rewrite::Rewrite;
use super::search::Search;
use super::squares::{self, Thoroughness};
use super::tableau::{Closing, Tableau};
use super::terrain::Terrain;
use crate::poly::{Algebraic, Polynomial, Work};

/// How many splits on one branch may be guesses.
const GUESSES: usize = 4;
/// The most that a method may spend at a glance.
const GLANCE_STEPS: u64 = 3000;
/// The most that a cheap method may spend on one case, and a costly one at its first try.
const CHEAP_STEPS: u64 = 200_000;
const TRIAL_STEPS: u64 = 1_000_000;
const PROGRAM_STEPS: u64 = 2_000_000;

fn close(tableau: &Tableau, branch: &Branch) -> Closing {
    tableau.close(branch)
}

impl Tableau<'_> {
    pub(super) fn close_conjunction(&self, branch: &Branch, system: &Coordinates) -> Closing {
        if branch.facts.is_empty() {
            return Closing::Holds(self.origin());
        }
        let mut rewrite = Rewrite::new(branch);
        if self.cheaply(|this| rewrite.tidy(system, this.work)).is_some() && rewrite.changes(branch)
        {
            return self.by_rewriting(rewrite, &close);
        }
        if let Some(closing) = self.by_components(branch) {
            return closing;
        }
        if let Ok(variable) = branch.variables().into_iter().exactly_one() {
            let most = self.work.left() / 4 * 3;
            if let Some(closing) = self.within(most, |this| this.along(branch, variable)) {
                return closing;
            }
        }
        let found = match self.effort {
            Effort::Glance => self.at_a_glance(branch, system),
            _ => self.briefly(branch, system).or_else(|| self.at_length(branch, system)),
        };
        found.unwrap_or(Closing::Open)
    }

    fn at_a_glance(&self, branch: &Branch, system: &Coordinates) -> Option<Closing> {
        let squares = |work: &Work| system.targets().find_map(|target| target.by_squares(work));
        self.along_lines(branch)
            .or_else(|| self.by_identity(GLANCE_STEPS, branch, system, &squares))
            .or_else(|| self.by_subdivision(GLANCE_STEPS, branch))
            .or_else(|| self.by_factors(branch))
    }

    fn briefly(&self, branch: &Branch, system: &Coordinates) -> Option<Closing> {
        let identity = |method: &dyn Fn(&Work) -> Option<Identity>| {
            self.by_identity(CHEAP_STEPS, branch, system, method)
        };
        let is_first = self.effort == Effort::Full && !branch.is_attempt;
        self.by_search(CHEAP_STEPS, branch, system, |search| search.sample())
            .or_else(|| self.without_divisors(branch))
            .or_else(|| self.without_lone_root(branch))
            .or_else(|| identity(&|work| system.targets().find_map(|t| t.by_squares(work))))
            .or_else(|| self.along_lines(branch))
            .or_else(|| {
                let rounds = if is_first { 30 } else { 4 };
                self.by_search(2 * CHEAP_STEPS, branch, system, |search| search.climb(0..rounds))
            })
            .or_else(|| self.by_lifting(CHEAP_STEPS, 1, branch, system))
            .or_else(|| {
                let steps = if is_first { 2 * TRIAL_STEPS } else { CHEAP_STEPS };
                let steps = steps.min(self.work.left() / 3);
                self.by_sums_of_squares(steps, Thoroughness::Quick, branch)
            })
            .or_else(|| self.by_factors(branch))
            .or_else(|| is_first.then(|| self.by_lifting(2 * TRIAL_STEPS, 8, branch, system))?)
            .or_else(|| self.by_fewer_facts(branch))
            .or_else(|| {
                identity(&|work| {
                    let mut roots = BTreeSet::new();
                    self.formula.find_squares(&mut roots, work);
                    system.by_given_squares(&roots, work)
                })
            })
            .or_else(|| identity(&|work| system.targets().find_map(|t| t.by_polya(work))))
            .or_else(|| {
                let most = self.work.left() / 3 * 2;
                self.by_elimination(
                    if branch.is_attempt { most } else { most.min(TRIAL_STEPS) },
                    branch,
                )
            })
            .or_else(|| self.by_programs(CHEAP_STEPS, &[0], branch, system))
    }

    fn at_length(&self, branch: &Branch, system: &Coordinates) -> Option<Closing> {
        let left = || self.work.left();
        if self.effort < Effort::Full {
            return self.by_subdivision(left() / 2, branch);
        }
        if branch.guesses > 0 {
            return self
                .by_programs(PROGRAM_STEPS, &[0], branch, system)
                .or_else(|| self.by_guessing(branch, system));
        }
        let is_first = !branch.is_attempt;
        let search = |method: fn(&Search) -> Option<Algebraic>| {
            is_first.then(|| self.by_search(TRIAL_STEPS, branch, system, method))?
        };
        self.by_subdivision((left() / 3).min(TRIAL_STEPS / 2), branch)
            .or_else(|| search(|search| search.climb(30..200)))
            .or_else(|| search(|search| search.descend()))
            .or_else(|| self.by_sums_of_squares(left() / 4 * 3, Thoroughness::Full, branch))
            .or_else(|| is_first.then(|| self.by_elimination(left() / 2, branch))?)
            .or_else(|| self.by_programs(PROGRAM_STEPS, &[0, 1, 2, 4], branch, system))
            .or_else(|| self.within(left() / 2, |this| this.by_guessing(branch, system)))
            .or_else(|| self.by_subdivision(left(), branch))
    }

    fn cheaply<T>(&self, method: impl FnOnce(&Tableau) -> T) -> T {
        self.within((self.work.left() / 2).min(TRIAL_STEPS), method)
    }

    fn by_search(
        &self,
        steps: u64,
        branch: &Branch,
        system: &Coordinates,
        method: impl FnOnce(&Search) -> Option<Algebraic>,
    ) -> Option<Closing> {
        let dimension = self.dimension;
        let run = |work: &Work| method(&Search { branch, system, dimension, work });
        self.work.share(steps.min(self.work.left() / 8), run).map(Closing::Holds)
    }

    /// A thin set takes several curved facts. What one alone leaves, a climb finds sooner.
    fn by_lifting(
        &self,
        steps: u64,
        breadth: usize,
        branch: &Branch,
        system: &Coordinates,
    ) -> Option<Closing> {
        curved_inequalities(branch).nth(1)?;
        self.by_search(steps, branch, system, |search| search.lift(breadth))
    }

    /// Sets aside the facts without which the others still seem to have no point. Should they have
    /// one after all, a fact that it breaks is taken up again.
    fn by_fewer_facts(&self, branch: &Branch) -> Option<Closing> {
        curved_inequalities(branch).nth(1).filter(|_| !branch.is_attempt)?;
        let mut fewer = Branch { is_attempt: true, depth: branch.depth + 1, ..branch.clone() };
        let optional = curved_inequalities(branch).filter(|fact| !branch.needed.contains(&fact.id));
        for fact in optional.sorted_by_key(|fact| Reverse(fact.polynomial.len())) {
            let mut rest = fewer.clone();
            rest.set_aside(fact.id);
            let seems_empty = |this: &Tableau| {
                let has_point = |system| this.by_lifting(CHEAP_STEPS, 1, &rest, &system).is_some();
                !Terrain::new(&rest).seems_inhabited(6, this.work)
                    && !this.coordinates(&rest).is_none_or(has_point)
            };
            if self.within(CHEAP_STEPS.min(self.work.left() / 16), seems_empty) {
                fewer = rest;
            }
        }
        (fewer.facts.len() < branch.facts.len()).then_some(())?;
        self.within(self.work.left() / 3, |this| this.close(&fewer)).settled()
    }

    fn by_identity(
        &self,
        steps: u64,
        branch: &Branch,
        system: &Coordinates,
        method: &dyn Fn(&Work) -> Option<Identity>,
    ) -> Option<Closing> {
        let identity = self.work.share(steps.min(self.work.left() / 3), method)?;
        self.checked(identity, branch, system).map(Closing::Closed)
    }

    fn by_sums_of_squares(
        &self,
        steps: u64,
        how: Thoroughness,
        branch: &Branch,
    ) -> Option<Closing> {
        let refute = |work: &Work| squares::refute(&branch.facts, branch.next_id, how, work);
        self.work.share(steps, refute).map(Closing::Closed)
    }

    /// Linear programs over the products of facts, up to so much more than the facts' degree.
    fn by_programs(
        &self,
        steps: u64,
        extras: &[u32],
        branch: &Branch,
        system: &Coordinates,
    ) -> Option<Closing> {
        let degree = system.others.iter().map(|fact| fact.polynomial.degree()).max()?;
        extras.iter().cartesian_product([false, true]).find_map(|(extra, squares)| {
            let solve = |work: &Work| system.by_products(degree + extra, squares, work);
            self.by_identity(steps, branch, system, &solve)
        })
    }

    /// Facts that share no variable are decided apart.
    fn by_components(&self, branch: &Branch) -> Option<Closing> {
        let components = Some(branch.components()).filter(|parts| parts.len() > 1)?;
        let mut whole = Some(self.origin());
        for (variables, part) in components {
            match (self.close(&part), &mut whole) {
                (Closing::Closed(proof), _) => return Some(Closing::Closed(proof)),
                (Closing::Holds(point), Some(whole)) => {
                    variables.iter().for_each(|&v| whole.values[v] = point.values[v].clone());
                    whole.roots.extend(point.roots);
                }
                _ => whole = None,
            }
        }
        Some(whole.map_or(Closing::Open, Closing::Holds))
    }

    /// Decides the facts that are in one variable alone.
    fn along(&self, branch: &Branch, variable: usize) -> Option<Closing> {
        let facts =
            branch.held().filter(|fact| only_variable(fact) == Some(variable)).collect_vec();
        let condition = |holds: &dyn Fn(&Fact) -> bool| facts.iter().all(|fact| holds(fact));
        let found = scan(&facts, variable, condition, self.work)?;
        self.scanned(found, variable, facts.iter().map(|fact| fact.id).collect())
    }

    fn along_lines(&self, branch: &Branch) -> Option<Closing> {
        let curved = branch.facts.iter().filter(|fact| fact.polynomial.degree() > 1);
        let variables = curved.filter_map(only_variable).unique();
        let mut closings = variables.filter_map(|v| self.cheaply(|this| this.along(branch, v)));
        closings.find(|closing| matches!(closing, Closing::Closed(_)))
    }

    /// Closes a case that a split has just made, if that is easy.
    fn at_once(&self, case: &Branch) -> Option<Closing> {
        let proof = self.at_sight(case, &self.coordinates(case)?).map(Closing::Closed);
        proof.or_else(|| {
            let variable = only_variable(case.facts.last()?)?;
            let closing = self.within(CHEAP_STEPS / 4, |this| this.along(case, variable));
            closing.filter(|closing| matches!(closing, Closing::Closed(_)))
        })
    }

    /// Proves the signs of the denominators that were multiplied into a fact, and cancels them.
    fn without_divisors(&self, branch: &Branch) -> Option<Closing> {
        let mut rewrite = Rewrite::new(branch);
        let divisors = self.problem.cleared.iter().flat_map(|cleared| &cleared.root);
        for divisor in divisors.map(|(divisor, _)| divisor).unique() {
            let is_multiple = |fact: &&Fact| {
                fact.polynomial.degree() > divisor.degree()
                    && fact.polynomial.over(divisor, self.work).is_some()
            };
            if rewrite.branch.examined.insert(divisor.clone())
                && let Some(fact) = rewrite.branch.facts.iter().rfind(is_multiple).cloned()
                && self.cheaply(|this| this.find_sign(divisor, &fact, &mut rewrite)).is_some()
            {
                rewrite.cancel_factors(fact, self.work)?;
            }
        }
        rewrite.changes(branch).then(|| self.by_rewriting(rewrite, &close))
    }

    /// Shows, from the smaller facts, as much of a factor's sign as cancelling it needs.
    fn find_sign(&self, factor: &Polynomial, fact: &Fact, rewrite: &mut Rewrite) -> Option<()> {
        let sign = if fact.sign == Sign::Positive { Sign::NonNegative } else { Sign::Positive };
        let prover = Tableau { effort: Effort::Brief, ..*self };
        [factor.clone(), -factor].into_iter().find_map(|side| {
            let mut opposite = Branch { is_attempt: true, ..rewrite.branch.clone() };
            opposite.facts.retain(|other| other.id != fact.id);
            opposite.add(-&side, sign.of_failure());
            let attempt = prover.within(2 * CHEAP_STEPS, |this| this.close(&opposite));
            let Closing::Closed(proof) = attempt else { return None };
            let id = rewrite.establish(side, sign, proof).id;
            rewrite.branch.set_aside(id);
            Some(())
        })
    }

    /// Splits on the sign of a factor of a fact, which can then be cancelled.
    fn by_factors(&self, branch: &Branch) -> Option<Closing> {
        let curved = branch.facts.iter().rev().filter(|fact| fact.polynomial.degree() > 1);
        let factor = curved.into_iter().find_map(|fact| {
            let (_, factors) = self.work.share(CHEAP_STEPS.min(self.work.left() / 16), |work| {
                fact.polynomial.factors(work)
            });
            let is_product = factors.values().sum::<u32>() > 1;
            let unknown =
                factors.into_keys().filter(|factor| branch.shows_exactly(factor).is_none());
            unknown.min_by_key(Polynomial::len).filter(|_| is_product)
        })?;
        let branch = Branch { is_attempt: true, ..branch.clone() };
        let most = self.work.left() / 2;
        self.within(most, |this| this.by_split(&branch, Split::Signs(factor), &close)).settled()
    }

    fn by_elimination(&self, steps: u64, branch: &Branch) -> Option<Closing> {
        let elimination = Elimination::best(branch)?;
        let branch = Branch { is_attempt: true, ..branch.clone() };
        self.within(steps, |this| this.eliminate(&elimination, &branch)).settled()
    }

    /// The result is nearly always easier, so it gets every method and most of the work.
    fn without_lone_root(&self, branch: &Branch) -> Option<Closing> {
        let elimination = Elimination::of_lone_root(branch)?;
        self.within(self.work.left() / 4 * 3, |this| this.eliminate(&elimination, branch)).settled()
    }

    fn eliminate(&self, elimination: &Elimination, branch: &Branch) -> Closing {
        let mut rewrite = Rewrite::new(branch);
        match elimination.run(&mut rewrite, self.work) {
            None => Closing::Open,
            Some(Progress::Done) => self.by_rewriting(rewrite, &close),
            Some(Progress::Needs(split)) => self.by_rewriting(rewrite, &|this, branch| {
                this.by_split(branch, split.clone(), &|this, case| {
                    this.at_once(case).unwrap_or_else(|| this.eliminate(elimination, case))
                })
            }),
        }
    }

    fn by_subdivision(&self, steps: u64, branch: &Branch) -> Option<Closing> {
        let branch = Branch { is_attempt: true, ..branch.clone() };
        self.within(steps, |this| this.subdivide(&branch, 0)).settled()
    }

    fn subdivide(&self, branch: &Branch, cuts: usize) -> Closing {
        match examine(branch, self.work) {
            Some(Finding::Empty(identity)) => Closing::Closed(Contradiction::Identity(identity)),
            Some(Finding::Cut(split)) if cuts < 12 * branch.variables().len() => {
                self.by_split(branch, split, &|this, case| this.subdivide(case, cuts + 1))
            }
            _ => Closing::Open,
        }
    }

    /// Splits on the sign of a variable, on the order of two, or on a condition p ≠ 0.
    fn by_guessing(&self, branch: &Branch, system: &Coordinates) -> Option<Closing> {
        let guesses = Some(branch.guesses + 1).filter(|&guesses| guesses <= GUESSES)?;
        let branch = Branch { guesses, is_attempt: true, ..branch.clone() };
        if branch.facts.last()?.sign != Sign::Positive
            && let Some(nonzero) = branch.nonzero.last()
        {
            return self.by_cases(&branch, nonzero.node).settled();
        }
        let variables = system.variables();
        let is_positive = |v| system.axis(v).is_some_and(|axis| axis.sign == Sign::Positive);
        let unsigned = variables.iter().filter(|&&variable| !is_positive(variable));
        let unsigned =
            unsigned.filter_map(|&v| system.old_polynomial(&Polynomial::variable(v), self.work));
        let orders = variables.iter().enumerate().flat_map(|(index, &a)| {
            let difference = move |&b| Polynomial::variable(a) - Polynomial::variable(b);
            variables[..index].iter().map(difference)
        });
        let guess = unsigned.chain(orders).find(|guess| branch.shows_exactly(guess).is_none())?;
        self.by_split(&branch, Split::Signs(guess), &close).settled()
    }
}

fn curved_inequalities(branch: &Branch) -> impl Iterator<Item = &Fact> {
    branch.facts.iter().filter(|fact| fact.sign != Sign::Zero && fact.polynomial.degree() > 1)
}

fn only_variable(fact: &Fact) -> Option<usize> {
    fact.polynomial.variables().into_iter().exactly_one().ok()
}
