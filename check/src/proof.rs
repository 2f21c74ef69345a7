//! Statements about all real numbers. The ways in which one could fail are written as sign
//! conditions under and and or, and the proof shows that those are contradictory.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use num_traits::Signed;

use super::algebra::{Divisors, Polynomial};
use super::formula::{Scope, check_nesting};
use super::limits::MAX_DIVISORS;
use super::reader::Reader;
use super::rejection::{Checked, ensure, fault};
use super::term::Term;
use super::work::Work;
use super::{spelling, sturm};

/// The words that start a proof, and then the word that follows the whole of it.
type Words = &'static [&'static str];
pub(super) const VERSION_1: Words = &["cases", "signs", "sum", "line", "end"];
pub(super) const VERSION_2: Words = &["cases", "signs", "halves", "sum", "line", "qed"];

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Positive,
    NonNegative,
    Zero,
}

enum Node {
    Fact(Polynomial, Sign),
    All(Vec<usize>),
    Any(Vec<usize>),
}

/// What is assumed in one case, by number.
type Held<'a> = BTreeMap<usize, &'a Node>;

struct Conditions<'a> {
    scope: Scope<'a>,
    nodes: Vec<Node>,
    words: Words,
}

pub(super) fn forall(reader: &mut Reader, work: &Work, words: Words) -> Checked<String> {
    let mut scope = Scope::new(reader.list(Reader::token)?, work)?;
    let formula = scope.formula(reader, 0)?;
    let spelt = spelling::spell(&scope.terms, formula, true)?;
    let statement = format!("for all real {}: {spelt}", scope.names.join(", "));
    let mut conditions = Conditions { scope, nodes: Vec::new(), words };
    let root = conditions.differs(reader, formula, true)?;
    conditions.refute(reader, &Held::new(), (root, &conditions.nodes[root]), 0)?;
    // The `end` after a proof of version 1 is that of the certificate.
    if words == VERSION_2 {
        reader.expect("qed")?;
    }
    Ok(statement)
}

impl Conditions<'_> {
    /// Adds a node that holds wherever the formula is undefined or has the other truth value.
    fn differs(&mut self, reader: &mut Reader, formula: Term, truth: bool) -> Checked<usize> {
        let (word, parts) = self.scope.terms.applied(formula);
        let (parts, first) = (parts.to_vec(), self.nodes.len());
        let members: Vec<_> = match word {
            "not" => return self.differs(reader, parts[0], !truth),
            "and" | "or" => parts
                .iter()
                .map(|&part| self.differs(reader, part, truth))
                .collect::<Checked<_>>()?,
            _ => {
                self.compare(reader, word, parts[0], truth)?;
                (first..self.nodes.len()).collect()
            }
        };
        let one_suffices = word != if truth { "or" } else { "and" };
        if members.len() != 1 {
            self.nodes.push(if one_suffices { Node::Any(members) } else { Node::All(members) });
        }
        Ok(self.nodes.len() - 1)
    }

    /// Where no listed divisor is zero, the gap left − right = p/s² is defined and has the sign of p.
    fn compare(&mut self, reader: &mut Reader, word: &str, gap: Term, truth: bool) -> Checked<()> {
        reader.expect("form")?;
        let listed = reader.list(|reader| self.scope.polynomial(reader))?;
        ensure!(listed.len() <= MAX_DIVISORS, TooLarge: "the limit on divisors is {MAX_DIVISORS}");
        ensure!(listed.iter().all(|divisor| divisor.degree() > 0), "a listed divisor is constant");
        let divisors = &Divisors(&listed, self.scope.terms.work);
        let p = self.scope.polynomial(reader)?;
        let s = self.scope.fraction(reader, divisors)?;
        let form = divisors.divide(divisors.divide(p.clone().into(), s.clone())?, s)?;
        let error = divisors.apply(self.scope.value(gap, divisors)?, "-", form)?;
        ensure!(error.numerator.is_zero(), "the form is not the difference of the two sides");

        let fails = |relations: [&str; 3]| relations.contains(&word) != truth;
        let (above, below) = (fails([">", ">=", "distinct"]), fails(["<", "<=", "distinct"]));
        let sign = if fails(["=", "<=", ">="]) { Sign::NonNegative } else { Sign::Positive };
        self.nodes.extend(listed.into_iter().map(|divisor| Node::Fact(divisor, Sign::Zero)));
        self.nodes.extend(above.then(|| Node::Fact(p.clone(), sign)));
        self.nodes.extend(below.then(|| Node::Fact(p.negated(), sign)));
        self.nodes.extend((!above && !below).then_some(Node::Fact(p, Sign::Zero)));
        Ok(())
    }

    /// Reads a proof that what is held, and one more node, cannot all be true.
    fn refute(
        &self,
        reader: &mut Reader,
        held: &Held,
        new: (usize, &Node),
        depth: usize,
    ) -> Checked<()> {
        check_nesting(depth)?;
        let (mut held, mut pending) = (held.clone(), vec![new]);
        while let Some((id, node)) = pending.pop() {
            held.insert(id, node);
            if let Node::All(members) = node {
                pending.extend(members.iter().map(|&member| (member, &self.nodes[member])));
            }
        }
        self.scope.terms.work.spend(held.len(), 100)?;
        match reader.one_of(&self.words[..self.words.len() - 1])? {
            "cases" => {
                let Node::Any(members) = assumed(reader, &held)? else {
                    return Err(fault!(Unjustified: "only a disjunction has cases"));
                };
                members.iter().try_for_each(|&id| {
                    self.refute(reader, &held, (id, &self.nodes[id]), depth + 1)
                })
            }
            rule @ ("signs" | "halves") => {
                let (id, p) = (reader.count()?, self.scope.polynomial(reader)?);
                let rest = match rule {
                    "signs" => vec![(p.clone(), Sign::Zero), (p.negated(), Sign::Positive)],
                    _ => vec![(p.negated(), Sign::NonNegative)],
                };
                [(p, Sign::Positive)].into_iter().chain(rest).try_for_each(|(p, sign)| {
                    self.refute(reader, &held, (id, &Node::Fact(p, sign)), depth + 1)
                })
            }
            "sum" => self.sum(reader, &held),
            _ => self.line(reader, &held),
        }
    }

    /// Terms that add up to zero, although none is negative and one is positive.
    fn sum(&self, reader: &mut Reader, held: &Held) -> Checked<()> {
        let work = self.scope.terms.work;
        let fact = |reader: &mut Reader| match assumed(reader, held)? {
            Node::Fact(polynomial, sign) => Ok((polynomial, *sign)),
            _ => Err(fault!(Unjustified: "only a sign condition can be multiplied")),
        };
        let (mut sum, mut has_positive) = (Polynomial::default(), false);
        loop {
            if reader.accept("multiple") {
                let (factor, (polynomial, sign)) = (self.scope.polynomial(reader)?, fact(reader)?);
                ensure!(sign == Sign::Zero, "only an equation may be multiplied by anything");
                sum.add_product(&factor, polynomial, work)?;
            } else if reader.accept("product") {
                let (weight, root) = (reader.rational(work)?, self.scope.polynomial(reader)?);
                ensure!(weight.is_positive(), "a weight is not positive");
                let facts = reader.list(fact)?;
                let mut product = root.times(&root, work)?;
                for (polynomial, _) in &facts {
                    product = product.times(polynomial, work)?;
                }
                sum.add_product(&Polynomial::constant(weight), &product, work)?;
                has_positive |= root.as_unit().is_some()
                    && facts.iter().all(|&(_, sign)| sign == Sign::Positive);
            } else {
                // A misspelt term must not be taken for the end of the sum.
                reader.expect_next(&[&["product", "multiple"], self.words].concat())?;
                ensure!(has_positive, "no term is known to be positive");
                ensure!(sum.is_zero(), "the terms do not add up to zero");
                return Ok(());
            }
        }
    }

    /// Nodes in one variable that hold together at no root, and nowhere between.
    fn line(&self, reader: &mut Reader, held: &Held) -> Checked<()> {
        let work = self.scope.terms.work;
        let nodes = reader.list(|reader| assumed(reader, held))?;
        let points = reader.list(|reader| reader.rational(work))?;
        let mut polynomials = Vec::new();
        for node in &nodes {
            self.holds(node, &mut |polynomial| {
                work.spend(1, 10_000)?;
                polynomials.push(polynomial);
                Ok(Ordering::Equal)
            })?;
        }
        sturm::each_cell(&polynomials, &points, work, |signs| {
            let (mut signs, mut all_hold) = (signs.iter(), true);
            for node in &nodes {
                all_hold &=
                    self.holds(node, &mut |_| Ok(*signs.next().expect("as listed above")))?;
            }
            ensure!(!all_hold, "the conditions hold together somewhere on the line");
            Ok(())
        })
    }

    /// Asks for the sign of every polynomial under the node, always in the same order.
    fn holds<'n>(
        &'n self,
        node: &'n Node,
        sign_of: &mut impl FnMut(&'n Polynomial) -> Checked<Ordering>,
    ) -> Checked<bool> {
        self.scope.terms.work.spend(1, 10)?;
        Ok(match node {
            Node::Fact(polynomial, Sign::Positive) => sign_of(polynomial)?.is_gt(),
            Node::Fact(polynomial, Sign::NonNegative) => sign_of(polynomial)?.is_ge(),
            Node::Fact(polynomial, Sign::Zero) => sign_of(polynomial)?.is_eq(),
            Node::All(members) | Node::Any(members) => {
                let values = members.iter().map(|&member| self.holds(&self.nodes[member], sign_of));
                let values = values.collect::<Checked<Vec<_>>>()?;
                if matches!(node, Node::All(_)) {
                    !values.contains(&false)
                } else {
                    values.contains(&true)
                }
            }
        })
    }
}

fn assumed<'a>(reader: &mut Reader, held: &Held<'a>) -> Checked<&'a Node> {
    let id = reader.count()?;
    held.get(&id).copied().ok_or_else(|| fault!(Unjustified: "node {id} is not assumed here"))
}
