//! The split into cases. `methods` closes a case that has no disjunction left.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::branch::{Branch, NonZero};
use super::contradiction::{Contradiction, Split};
use super::coordinates::Coordinates;
use super::effort::Effort;
use super::identity::{Identity, confirmed};
use super::line::{Scan, scan};
use super::problem::{Fact, Node, Problem, Sign};
use super::rewrite::Rewrite;
use super::terrain::Terrain;
use crate::Rational;
use crate::poly::{Algebraic, Work};
use crate::prove::formula::Formula;

/// How deep cases may nest.
const DEPTH: usize = 100;

pub(super) enum Closing {
    Closed(Contradiction),
    Holds(Algebraic),
    Open,
}

impl Closing {
    pub(super) fn settled(self) -> Option<Self> {
        (!matches!(self, Self::Open)).then_some(self)
    }
}

/// How to go on in a case.
pub(super) type Next<'a> = &'a dyn Fn(&Tableau, &Branch) -> Closing;

pub(super) struct Tableau<'a> {
    pub(super) formula: &'a Formula,
    pub(super) problem: &'a Problem,
    pub(super) dimension: usize,
    pub(super) effort: Effort,
    pub(super) work: &'a Work,
}

impl Tableau<'_> {
    pub(super) fn solve(&self) -> Closing {
        let root = self.problem.root();
        let facts = self.problem.facts().collect_vec();
        let variables =
            BTreeSet::from_iter(facts.iter().flat_map(|fact| fact.polynomial.variables()));
        if let Ok(variable) = variables.into_iter().exactly_one() {
            let condition = |holds: &dyn Fn(&Fact) -> bool| self.problem.holds(root, &holds);
            let decide = |work: &Work| {
                let found = scan(&facts, variable, condition, work)?;
                Tableau { work, ..*self }.scanned(found, variable, vec![root])
            };
            if let Some(closing) = self.work.share(self.work.left() / 2, decide) {
                return closing;
            }
        }
        match self.close(&Branch::new(self.problem)) {
            Closing::Holds(point) => {
                // Nothing else evaluates the formula at an irrational point.
                let work = &Work::new(Effort::Full.steps());
                let holds = self.problem.holds(root, &|fact| fact.holds_at(&point, work));
                if holds { Closing::Holds(point) } else { Closing::Open }
            }
            other => other,
        }
    }

    pub(super) fn origin(&self) -> Algebraic {
        vec![Rational::ZERO; self.dimension].into()
    }

    /// What the decision of some nodes in one variable comes to.
    pub(super) fn scanned(
        &self,
        found: Scan,
        variable: usize,
        nodes: Vec<usize>,
    ) -> Option<Closing> {
        Some(match found {
            Scan::Nowhere(points) => Closing::Closed(Contradiction::Line { nodes, points }),
            Scan::At(value) => Closing::Holds(self.origin().with_value(variable, value)),
            Scan::Irrational(root) => {
                Closing::Holds(self.origin().with_root(variable, root, self.work)?)
            }
        })
    }

    /// Runs a method on at most so many steps.
    pub(super) fn within<T>(&self, steps: u64, method: impl FnOnce(&Tableau) -> T) -> T {
        self.work.share(steps, |work| method(&Tableau { work, ..*self }))
    }

    pub(super) fn coordinates(&self, branch: &Branch) -> Option<Coordinates> {
        (branch.depth <= DEPTH).then(|| Coordinates::new(&branch.facts, self.work))?
    }

    fn members(&self, disjunction: usize) -> &[usize] {
        match &self.problem.nodes[disjunction] {
            Node::All(members) | Node::Any(members) => members,
            Node::Fact(_) => &[],
        }
    }

    pub(super) fn close(&self, branch: &Branch) -> Closing {
        if let Some(node) = decisive(branch) {
            return self.by_cases(branch, node);
        }
        // A glance is mostly asked about what is false, and its caller needs no point.
        if self.effort == Effort::Glance
            && branch.disjunctions.is_empty()
            && branch.spare.is_empty()
            && Terrain::new(branch).seems_inhabited(0, self.work)
        {
            return Closing::Open;
        }
        let Some(system) = self.coordinates(branch) else { return Closing::Open };
        if let Some(proof) = self.at_sight(branch, &system) {
            return Closing::Closed(proof);
        }
        if let Some(node) = self.narrowest(branch) {
            return self.by_cases(branch, node);
        }
        // What is kept back serves to seek a counterexample in the other cases.
        let steps = self.work.left() - if branch.is_attempt { 0 } else { self.work.left() / 16 };
        match self.within(steps, |this| this.close_conjunction(branch, &system)) {
            Closing::Holds(point) => self.heed_the_rest(branch, point),
            other => other,
        }
    }

    /// Takes up a condition that was set aside, if the point breaks it.
    fn heed_the_rest(&self, branch: &Branch, point: Algebraic) -> Closing {
        if let Some(broken) = branch.spare.iter().find(|fact| !fact.holds_at(&point, self.work)) {
            let mut branch = Branch { depth: branch.depth + 1, ..branch.clone() };
            branch.remove(broken.id);
            branch.needed.insert(broken.id);
            branch.facts.insert(0, broken.clone());
            return self.close(&branch);
        }
        let is_broken = |nonzero: &&NonZero| {
            point.sign(&nonzero.polynomial, self.work).is_none_or(|sign| sign.is_eq())
        };
        match branch.nonzero.iter().find(is_broken) {
            Some(broken) => self.by_cases(branch, broken.node),
            None => Closing::Holds(point),
        }
    }

    pub(super) fn by_cases(&self, branch: &Branch, node: usize) -> Closing {
        let mut rest = branch.clone();
        rest.disjunctions.retain(|&other| other != node);
        rest.nonzero.retain(|other| other.node != node);
        let cases = self.members(node).iter().map(|&member| rest.assuming(self.problem, member));
        let close = |this: &Tableau, case: &Branch| this.close(case);
        self.close_all(&rest, cases, &close, |cases| Contradiction::Cases { node, cases })
    }

    pub(super) fn by_split(&self, branch: &Branch, split: Split, next: Next) -> Closing {
        let id = branch.next_id;
        let cases = branch.cases(&split).into_iter();
        self.close_all(branch, cases, next, |cases| Contradiction::Split { id, split, cases })
    }

    pub(super) fn by_rewriting(&self, rewrite: Rewrite, next: Next) -> Closing {
        match next(self, &rewrite.branch) {
            Closing::Closed(proof) => Closing::Closed(rewrite.old_proof(proof)),
            Closing::Holds(point) => {
                rewrite.old_point(point, self.work).map_or(Closing::Open, Closing::Holds)
            }
            Closing::Open => Closing::Open,
        }
    }

    /// Closes every case. One whose proof does not use what it adds closes the parent by itself.
    fn close_all(
        &self,
        parent: &Branch,
        mut cases: impl Iterator<Item = Branch>,
        next: Next,
        join: impl FnOnce(Vec<Contradiction>) -> Contradiction,
    ) -> Closing {
        let mut proofs = Vec::new();
        while let Some(case) = cases.next() {
            match next(self, &case) {
                Closing::Closed(proof)
                    if !proof.uses(&|id| case.holds(id) && !parent.holds(id)) =>
                {
                    return Closing::Closed(proof);
                }
                Closing::Closed(proof) => proofs.push(proof),
                Closing::Holds(point) => return Closing::Holds(point),
                Closing::Open if parent.is_attempt || self.effort == Effort::Glance => {
                    return Closing::Open;
                }
                // No proof can be had now, but another case may have a counterexample.
                Closing::Open => {
                    let hasty = Tableau { effort: Effort::Brief, ..*self };
                    let mut closings = cases.map(|case| next(&hasty, &case));
                    let found = closings.find(|closing| matches!(closing, Closing::Holds(_)));
                    return found.unwrap_or(Closing::Open);
                }
            }
        }
        Closing::Closed(join(proofs))
    }

    /// The first disjunction that does not really branch, or else the last, which is the goal.
    fn narrowest(&self, branch: &Branch) -> Option<usize> {
        let (&last, others) = branch.disjunctions.split_last()?;
        let is_open = |&&member: &&usize| {
            let case = branch.assuming(self.problem, member);
            decisive(&case).is_none()
                && self.coordinates(&case).and_then(|it| self.at_sight(&case, &it)).is_none()
        };
        let is_forced = |&node: &usize| self.members(node).iter().filter(is_open).nth(1).is_none();
        Some(others.iter().copied().find(is_forced).unwrap_or(last))
    }

    /// Carries an identity out of the coordinates, and expands it again.
    pub(super) fn checked(
        &self,
        identity: Identity,
        branch: &Branch,
        system: &Coordinates,
    ) -> Option<Contradiction> {
        confirmed(system.old_identity(identity, self.work)?, &branch.facts, self.work)
            .map(Contradiction::Identity)
    }

    pub(super) fn at_sight(&self, branch: &Branch, system: &Coordinates) -> Option<Contradiction> {
        if let Some(identity) = branch.clash() {
            return Some(Contradiction::Identity(identity));
        }
        let identity =
            system.targets().find_map(|target| target.by_coefficients()).or_else(|| {
                let linear =
                    system.others.iter().filter(|fact| fact.polynomial.degree() == 1).count();
                (linear > 1).then(|| system.by_products(1, false, self.work))?
            })?;
        self.checked(identity, branch, system)
    }
}

/// A condition p ≠ 0 that leaves at most one case, since p = 0 or p ≥ 0 is a fact.
fn decisive(branch: &Branch) -> Option<usize> {
    let is_decisive = |nonzero: &&NonZero| {
        let mut weak = branch.facts.iter().filter(|fact| fact.sign != Sign::Positive);
        weak.any(|fact| fact.polynomial.ratio_to(&nonzero.polynomial).is_some())
    };
    branch.nonzero.iter().find(is_decisive).map(|nonzero| nonzero.node)
}
