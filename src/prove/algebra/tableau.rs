//! The split into cases, and the order in which the methods are tried on each.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::coordinates::Coordinates;
use super::effort::Effort;
use super::identity::{Identity, Summand, confirmed};
use super::line::{Scan, scan};
use super::problem::{Fact, Node, Problem, Sign};
use super::search::Search;
use crate::Rational;
use crate::poly::{Polynomial, Work};
use crate::prove::formula::Formula;
use crate::prove::point::Point;

/// How deep cases may nest.
const DEPTH: usize = 100;
/// How many splits on one branch may be guesses.
const GUESSES: usize = 4;
/// What one method may spend on one case.
const METHOD_STEPS: u64 = 400_000;
const PROGRAM_STEPS: u64 = 2_000_000;
/// What all methods together may spend on one case.
const CASE_STEPS: u64 = 5_000_000;

/// Why the facts and disjunctions that are held cannot all be true.
#[derive(Clone, Debug)]
pub(super) enum Contradiction {
    Identity(Identity),
    /// These nodes, in one variable, never hold together. The points separate their roots.
    Line {
        nodes: Vec<usize>,
        points: Vec<Rational>,
    },
    /// A proof for each member of a disjunction.
    Cases {
        node: usize,
        cases: Vec<Self>,
    },
    /// A proof for each of p > 0, p = 0 and −p > 0, which is then the fact `id`.
    Signs {
        id: usize,
        polynomial: Polynomial,
        cases: Vec<Self>,
    },
}

impl Contradiction {
    fn uses(&self, is_new: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Identity(identity) => identity.iter().flat_map(Summand::facts).any(is_new),
            Self::Line { nodes, .. } => nodes.iter().copied().any(is_new),
            Self::Cases { node, cases } => is_new(*node) || cases.iter().any(|c| c.uses(is_new)),
            Self::Signs { cases, .. } => cases.iter().any(|case| case.uses(is_new)),
        }
    }
}

pub(super) enum Closing {
    Closed(Contradiction),
    Holds(Point),
    Open,
}

/// What is assumed in one case.
#[derive(Clone, Default)]
struct Branch {
    facts: Vec<Fact>,
    disjunctions: Vec<usize>,
    /// Facts that follow from the signs of their factors, or that have none.
    factored: BTreeSet<usize>,
    depth: usize,
    guesses: usize,
}

impl Branch {
    fn holds(&self, id: usize) -> bool {
        self.disjunctions.contains(&id) || self.facts.iter().any(|fact| fact.id == id)
    }

    /// The fact that gives the polynomial's exact sign, and that sign.
    fn sign_of(&self, polynomial: &Polynomial) -> Option<(usize, i64)> {
        let negated = -polynomial;
        self.facts.iter().find_map(|fact| match fact.sign {
            Sign::Zero if fact.polynomial == *polynomial => Some((fact.id, 0)),
            Sign::Positive if fact.polynomial == *polynomial => Some((fact.id, 1)),
            Sign::Positive if fact.polynomial == negated => Some((fact.id, -1)),
            _ => None,
        })
    }
}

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
            let most = self.work.left() / 2;
            match self.work.share(most, |work| scan(&facts, variable, condition, work)) {
                Some(Scan::Nowhere(points)) => {
                    return Closing::Closed(Contradiction::Line { nodes: vec![root], points });
                }
                Some(Scan::At(value)) => {
                    let mut point = vec![Rational::ZERO; self.dimension];
                    point[variable] = value;
                    return Closing::Holds(Point::Rational(point));
                }
                Some(Scan::Irrational(root)) => {
                    return Closing::Holds(Point::root(variable, root, Vec::new()));
                }
                None => {}
            }
        }
        self.close(&self.assuming(&Branch::default(), root))
    }

    fn assuming(&self, branch: &Branch, node: usize) -> Branch {
        let (mut branch, mut pending) =
            (Branch { depth: branch.depth + 1, ..branch.clone() }, vec![node]);
        while let Some(node) = pending.pop() {
            match &self.problem.nodes[node] {
                Node::Fact(fact) => branch.facts.push(fact.clone()),
                Node::All(members) => pending.extend(members.iter().rev()),
                Node::Any(_) => branch.disjunctions.push(node),
            }
        }
        branch
    }

    fn members(&self, disjunction: usize) -> &[usize] {
        match &self.problem.nodes[disjunction] {
            Node::All(members) | Node::Any(members) => members,
            Node::Fact(_) => &[],
        }
    }

    fn close(&self, branch: &Branch) -> Closing {
        let system = Coordinates::new(&branch.facts, self.work).filter(|_| branch.depth <= DEPTH);
        let Some(system) = system else { return Closing::Open };
        if let Some(proof) = self.at_sight(branch, &system) {
            return Closing::Closed(proof);
        }
        if let Some(node) = self.narrowest(branch) {
            let mut rest = branch.clone();
            rest.disjunctions.retain(|&other| other != node);
            let cases = self.members(node).iter().map(|&member| self.assuming(&rest, member));
            return self.split(&rest, cases, |cases| Contradiction::Cases { node, cases });
        }
        if self.effort == Effort::Glance {
            return self.along_lines(branch).map_or(Closing::Open, Closing::Closed);
        }
        let close = |work: &Work| Tableau { work, ..*self }.close_conjunction(branch, &system);
        self.work.share(CASE_STEPS, close)
    }

    /// Closes every case. One whose proof does not use what it adds closes the parent by itself.
    fn split(
        &self,
        parent: &Branch,
        cases: impl Iterator<Item = Branch>,
        join: impl FnOnce(Vec<Contradiction>) -> Contradiction,
    ) -> Closing {
        let (mut proofs, mut open) = (Vec::new(), false);
        for case in cases {
            match self.close(&case) {
                Closing::Closed(proof)
                    if !proof.uses(&|id| case.holds(id) && !parent.holds(id)) =>
                {
                    return Closing::Closed(proof);
                }
                Closing::Closed(proof) => proofs.push(proof),
                Closing::Holds(point) => return Closing::Holds(point),
                // Another case of the formula may still have a counterexample.
                Closing::Open
                    if case.guesses == 0
                        && self.work.left() > 0
                        && self.effort > Effort::Glance =>
                {
                    open = true
                }
                Closing::Open => return Closing::Open,
            }
        }
        if open { Closing::Open } else { Closing::Closed(join(proofs)) }
    }

    /// The first disjunction that does not really branch, or else the last, which is the goal.
    fn narrowest(&self, branch: &Branch) -> Option<usize> {
        let (&last, others) = branch.disjunctions.split_last()?;
        let is_open = |&&member: &&usize| {
            let case = self.assuming(branch, member);
            let system = Coordinates::new(&case.facts, self.work);
            system.and_then(|system| self.at_sight(&case, &system)).is_none()
        };
        let is_forced = |&node: &usize| self.members(node).iter().filter(is_open).nth(1).is_none();
        Some(others.iter().copied().find(is_forced).unwrap_or(last))
    }

    fn checked(
        &self,
        identity: Identity,
        branch: &Branch,
        system: &Coordinates,
    ) -> Option<Contradiction> {
        confirmed(system.old_identity(identity, self.work)?, &branch.facts, self.work)
            .map(Contradiction::Identity)
    }

    fn at_sight(&self, branch: &Branch, system: &Coordinates) -> Option<Contradiction> {
        let identity =
            system.targets().find_map(|target| target.by_coefficients()).or_else(|| {
                let linear =
                    system.others.iter().filter(|fact| fact.polynomial.degree() == 1).count();
                (linear > 1).then(|| system.by_products(1, false, self.work))?
            })?;
        self.checked(identity, branch, system)
    }

    fn close_conjunction(&self, branch: &Branch, system: &Coordinates) -> Closing {
        let search = |method: &dyn Fn(&Search) -> Option<Point>| {
            let run = |work: &Work| method(&Search { system, dimension: self.dimension, work });
            self.work.share(METHOD_STEPS.min(self.work.left() / 4), run).map(Closing::Holds)
        };
        let attempt = |steps: u64, method: &dyn Fn(&Work) -> Option<Identity>| {
            self.checked(self.work.share(steps.min(self.work.left() / 2), method)?, branch, system)
                .map(Closing::Closed)
        };
        let degree = system.others.iter().map(|fact| fact.polynomial.degree()).max().unwrap_or(1);
        let thorough = branch.guesses == 0 && self.effort == Effort::Full;
        let programs = |extras: &[u32]| {
            extras.iter().cartesian_product([false, true]).find_map(|(extra, squares)| {
                attempt(PROGRAM_STEPS, &|work| system.by_products(degree + extra, squares, work))
            })
        };
        search(&|search| search.sample().map(Point::Rational))
            .or_else(|| {
                attempt(METHOD_STEPS, &|work| system.targets().find_map(|t| t.by_squares(work)))
            })
            .or_else(|| self.along_lines(branch).map(Closing::Closed))
            .or_else(|| self.by_factors(branch))
            .or_else(|| {
                attempt(PROGRAM_STEPS, &|work| {
                    let mut roots = BTreeSet::new();
                    work.share(METHOD_STEPS, |work| self.formula.find_squares(&mut roots, work));
                    system.by_given_squares(&roots, work)
                })
            })
            .or_else(|| {
                attempt(METHOD_STEPS, &|work| system.targets().find_map(|t| t.by_polya(work)))
            })
            .or_else(|| programs(&[0]))
            .or_else(|| {
                thorough.then(|| search(&|search| search.descend().map(Point::Rational)))?
            })
            .or_else(|| thorough.then(|| search(&|search| search.cross(&branch.facts)))?)
            .or_else(|| programs(if thorough { &[1, 2, 4] } else { &[] }))
            .or_else(|| (self.effort == Effort::Full).then(|| self.by_guessing(branch, system))?)
            .unwrap_or(Closing::Open)
    }

    /// Decides the facts that are in one variable alone.
    fn along_lines(&self, branch: &Branch) -> Option<Contradiction> {
        let only = |fact: &Fact| fact.polynomial.variables().into_iter().exactly_one().ok();
        let curved = branch.facts.iter().filter(|fact| fact.polynomial.degree() > 1);
        curved.filter_map(only).unique().find_map(|variable| {
            let facts =
                branch.facts.iter().filter(|fact| only(fact) == Some(variable)).collect_vec();
            let condition = |holds: &dyn Fn(&Fact) -> bool| facts.iter().all(|fact| holds(fact));
            match self.work.share(METHOD_STEPS, |work| scan(&facts, variable, condition, work))? {
                Scan::Nowhere(points) => Some(Contradiction::Line {
                    nodes: facts.iter().map(|fact| fact.id).collect(),
                    points,
                }),
                _ => None,
            }
        })
    }

    fn by_signs(&self, branch: &Branch, polynomial: Polynomial) -> Closing {
        let id = self.problem.nodes.len() + branch.depth;
        let signs = [
            (polynomial.clone(), Sign::Positive),
            (polynomial.clone(), Sign::Zero),
            (-&polynomial, Sign::Positive),
        ];
        let cases = signs.into_iter().map(|(polynomial, sign)| {
            let mut case = Branch { depth: branch.depth + 1, ..branch.clone() };
            case.facts.push(Fact { id, polynomial, sign });
            case
        });
        self.split(branch, cases, |cases| Contradiction::Signs { id, polynomial, cases })
    }

    /// Replaces a fact that is a product by the signs of its factors.
    fn by_factors(&self, branch: &Branch) -> Option<Closing> {
        let mut branch = branch.clone();
        for fact in branch.facts.clone().iter().rev() {
            if fact.polynomial.degree() < 2 || branch.factored.contains(&fact.id) {
                continue;
            }
            let (constant, factors) = self.work.share(METHOD_STEPS, |w| fact.polynomial.factors(w));
            if factors.values().sum::<u32>() < 2 {
                branch.factored.insert(fact.id);
                continue;
            }
            let (mut product, mut powers) = (constant, Vec::new());
            let mut multiple = None;
            for (factor, &exponent) in factors.iter().sorted_by_key(|(factor, _)| factor.len()) {
                match branch.sign_of(factor) {
                    None => return Some(self.by_signs(&branch, factor.clone())),
                    Some((id, 0)) => {
                        let factor = -&fact.polynomial.over(factor, self.work)?;
                        multiple = Some(Summand::Multiple { factor, fact: id });
                        break;
                    }
                    Some((id, sign)) => {
                        product *= Rational::from(sign.pow(exponent));
                        powers.push((id, exponent));
                    }
                }
            }
            let own = match fact.sign {
                Sign::Zero => {
                    let factor = Rational::from(if product.is_positive() { -1 } else { 1 }).into();
                    Summand::Multiple { factor, fact: fact.id }
                }
                _ => Summand::product(Rational::ONE, vec![(fact.id, 1)]),
            };
            let sign = if multiple.is_some() { Rational::ZERO.sign() } else { product.sign() };
            if !fact.sign.admits(sign) {
                let other = multiple.unwrap_or_else(|| Summand::product(product.abs(), powers));
                let identity = confirmed(vec![own, other], &branch.facts, self.work)?;
                return Some(Closing::Closed(Contradiction::Identity(identity)));
            }
            branch.facts.retain(|other| other.id != fact.id);
            return Some(self.close(&branch));
        }
        None
    }

    /// Splits on the sign of a variable, or on the order of two.
    fn by_guessing(&self, branch: &Branch, system: &Coordinates) -> Option<Closing> {
        let variables = system.variables();
        let is_positive = |v| system.axis(v).is_some_and(|axis| axis.sign == Sign::Positive);
        let unsigned = variables.iter().filter(|&&variable| !is_positive(variable));
        let unsigned =
            unsigned.filter_map(|&v| system.old_polynomial(&Polynomial::variable(v), self.work));
        let orders = variables.iter().enumerate().flat_map(|(index, &a)| {
            let difference = move |&b| Polynomial::variable(a) - Polynomial::variable(b);
            variables[..index].iter().map(difference)
        });
        let guess = unsigned.chain(orders).find(|guess| branch.sign_of(guess).is_none())?;
        let branch = Branch { guesses: branch.guesses + 1, ..branch.clone() };
        (branch.guesses <= GUESSES).then(|| self.by_signs(&branch, guess))
    }
}
