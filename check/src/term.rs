//! Terms and formulas, as one graph in which equal trees are one node. It may be very deep.

use super::*;

/// The place of a term or a formula. Its parts have earlier places.
pub(super) type Term = usize;

/// A formula that is true for all integer values of the whole names, and real values of the others.
#[derive(Clone)]
pub(super) struct Statement {
    pub(super) names: Vec<Term>,
    pub(super) whole: BTreeSet<Term>,
    pub(super) formula: Term,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Head<'a> {
    /// In lowest terms.
    Number(BigInt, BigInt),
    Name(&'a str),
    /// An operator, a primitive function, a connective, or a relation, whose one part is the
    /// difference of its sides.
    Apply(&'static str),
    /// A defined function. The first part is what it means, and the others are its arguments.
    Defined(&'static str),
    /// `sum` or `product`, and a summand: a node whose parts are a body, the index and the
    /// parameters. The series' own parts are its ends, and a term for each parameter.
    Series(&'static str, Term),
}

pub(super) struct Terms<'a> {
    nodes: Vec<(Head<'a>, Vec<Term>)>,
    places: HashMap<(Head<'a>, Vec<Term>), Term>,
    /// The meanings of `#N` and `@N`.
    pub(super) marked: HashMap<&'a str, Term>,
    /// The meanings of `$N`, while a template is read.
    pub(super) given: Vec<Term>,
    /// Whether it reads only what version 1 has: arithmetic, without abbreviations or `if`.
    pub(super) is_plain: bool,
    pub(super) work: &'a Work<'a>,
}

impl<'a> Terms<'a> {
    pub(super) fn new(is_plain: bool, work: &'a Work) -> Self {
        let (nodes, places, marked, given) = Default::default();
        Self { nodes, places, marked, given, is_plain, work }
    }

    pub(super) fn node(&self, term: Term) -> (&Head<'a>, &[Term]) {
        (&self.nodes[term].0, &self.nodes[term].1)
    }

    /// What is applied, and to what, once definitions are unfolded. A number or a name has no word.
    pub(super) fn applied(&self, term: Term) -> (&'static str, Vec<Term>) {
        match self.node(term) {
            (Head::Apply(word) | Head::Series(word, _), parts) => (word, parts.to_vec()),
            (Head::Defined(_), parts) => self.applied(parts[0]),
            _ => ("", vec![]),
        }
    }

    pub(super) fn function(&self, term: Term) -> case::Function {
        match *self.node(term).0 {
            Head::Name(_) => ("", Some(term)),
            Head::Series(word, summand) => (word, Some(summand)),
            _ => (self.applied(term).0, None),
        }
    }

    /// The parts without the meaning of a definition, and after the body of a series.
    pub(super) fn written(&self, term: Term) -> Vec<Term> {
        match self.node(term) {
            (Head::Defined(_), parts) => parts[1..].to_vec(),
            (Head::Series(_, summand), parts) => [&self.node(*summand).1[..1], parts].concat(),
            (_, parts) => parts.to_vec(),
        }
    }

    pub(super) fn spelling(&self, name: Term) -> &'a str {
        if let Head::Name(name) = self.nodes[name].0 { name } else { "" }
    }

    pub(super) fn as_number(&self, term: Term) -> Option<Number> {
        let Head::Number(above, below) = self.node(term).0 else { return None };
        Some(Number::new_raw(above.clone(), below.clone()))
    }

    /// The second part of a power or a root.
    pub(super) fn degree(&self, parts: &[Term]) -> usize {
        count(&self.as_number(parts[1]).unwrap_or_default())
    }

    pub(super) fn make(&mut self, head: Head<'a>, parts: Vec<Term>) -> Term {
        *self.places.entry((head, parts)).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        })
    }

    pub(super) fn number(&mut self, value: Number) -> Term {
        self.make(Head::Number(value.numer().clone(), value.denom().clone()), vec![])
    }

    pub(super) fn apply(&mut self, word: &'static str, parts: &[Term]) -> Term {
        self.make(Head::Apply(word), parts.to_vec())
    }

    pub(super) fn compare(&mut self, left: Term, relation: &'static str, right: Term) -> Term {
        let difference = self.apply("-", &[left, right]);
        self.apply(relation, &[difference])
    }

    /// Pays for looking at some nodes, and for making one from each.
    pub(super) fn pay(&self, count: usize) -> Checked<()> {
        check_limit(self.nodes.len(), MAX_NODES, "subterms")?;
        self.work.spend(count, 500)
    }

    /// The root and all that is under it, parts first: as it is meant, or as it is written.
    pub(super) fn under(&self, root: Term, unfolds: bool) -> Checked<Vec<Term>> {
        let (mut pending, mut found) = (BTreeSet::from([root]), Vec::new());
        while let Some(term) = pending.pop_last() {
            let parts = if unfolds { self.node(term).1.to_vec() } else { self.written(term) };
            self.pay(1 + parts.len())?;
            pending.extend(parts);
            found.push(term);
        }
        Ok(found.into_iter().rev().collect())
    }

    /// Puts terms in the place of names, all at once. A summand is closed, so none is captured.
    pub(super) fn substitute(&mut self, root: Term, names: &[Term], by: &[Term]) -> Checked<Term> {
        let mut images: HashMap<_, _> = names.iter().copied().zip(by.iter().copied()).collect();
        for term in self.under(root, true)? {
            let (head, parts) = self.node(term);
            let parts = Vec::from_iter(parts.iter().map(|part| images[part]));
            let image = if parts.is_empty() { term } else { self.make(head.clone(), parts) };
            images.entry(term).or_insert(image);
        }
        Ok(images[&root])
    }

    /// The member of a series at an index.
    pub(super) fn member(&mut self, series: Term, index: Term) -> Checked<Term> {
        let (_, summand) = self.applied(self.function(series).1.expect("it is a series"));
        let given = [&[index], &self.node(series).1[2..]].concat();
        self.pay(given.len())?;
        self.substitute(summand[0], &summand[1..], &given)
    }
}

pub(super) fn count(number: &Number) -> usize {
    number.numer().try_into().expect("it was seen to be a small count")
}
