//! Terms and formulas, as one graph in which equal trees are one node. It may be very deep.

use super::*;

/// The place of a term or a formula. Its parts have earlier places.
pub(super) type Term = usize;

/// Names, and a formula that is true for all their real values.
pub(super) type Statement = (Vec<Term>, Term);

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
    /// The body of a series, then its index and parameters. They are bound, and so are no parts. A
    /// series applies `sum` or `product` to this, to its ends, and to a term for each parameter.
    Summand(Vec<Term>),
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
    pub(super) fn applied(&self, term: Term) -> (&'static str, &[Term]) {
        match self.node(term) {
            (Head::Apply(word), parts) => (word, parts),
            (Head::Defined(_), parts) => self.applied(parts[0]),
            _ => ("", &[]),
        }
    }

    /// The parts without the meaning of a definition, and with the inside of a summand.
    pub(super) fn written(&self, term: Term) -> &[Term] {
        match self.node(term) {
            (Head::Defined(_), parts) => &parts[1..],
            (Head::Summand(inside), _) => inside,
            (_, parts) => parts,
        }
    }

    /// The body of a summand, and its names.
    pub(super) fn summand(&self, summand: Term) -> (Term, Vec<Term>) {
        (self.written(summand)[0], self.written(summand)[1..].to_vec())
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
        let degree = self.as_number(parts[1]).and_then(|n| n.numer().try_into().ok());
        degree.expect("it was read as a count")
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
            let parts = if unfolds { self.node(term).1 } else { self.written(term) };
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
}
