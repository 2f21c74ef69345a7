//! Reads a statement's tree of outcomes as a formula with `and`, `or` and `implies`.

use std::collections::{HashMap, VecDeque};

use itertools::Itertools;

use super::statement::{Comparison, Node, Place, Statement};

/// That a comparison has a truth value.
pub(super) type Literal<'a> = (&'a Comparison, bool);

/// A language of formulas. Each method returns a short name for its result, the same for equal
/// results.
pub(super) trait Notation {
    fn literal(&mut self, literal: Literal) -> String;

    /// `and` or `or` of any number of members.
    fn join(&mut self, connective: &str, members: &[String]) -> String;

    fn implication(&mut self, premises: &[Literal], conclusion: String) -> String;

    fn choice(&mut self, condition: &Comparison, otherwise: String, then: String) -> String;
}

/// A formula that may still take more members in front.
enum Open<'a> {
    All(VecDeque<String>),
    Any(VecDeque<String>),
    Implication(VecDeque<Literal<'a>>, String),
}

impl<'a> Open<'a> {
    fn constant(&self) -> Option<bool> {
        match self {
            Self::All(members) if members.is_empty() => Some(true),
            Self::Any(members) if members.is_empty() => Some(false),
            _ => None,
        }
    }

    fn close(self, notation: &mut impl Notation) -> String {
        let mut join = |connective, members: VecDeque<String>| {
            let members = members.into_iter().unique().collect_vec();
            if let [only] = &members[..] {
                only.clone()
            } else {
                notation.join(connective, &members)
            }
        };
        match self {
            Self::All(members) => join("and", members),
            Self::Any(members) => join("or", members),
            Self::Implication(premises, conclusion) => {
                notation.implication(&Vec::from(premises), conclusion)
            }
        }
    }

    fn and_before(self, first: String, notation: &mut impl Notation) -> Self {
        let mut members = match self {
            Self::All(members) => members,
            other => [other.close(notation)].into(),
        };
        members.push_front(first);
        Self::All(members)
    }

    /// The formula is claimed only where the literal holds.
    fn under(self, literal: Literal<'a>, notation: &mut impl Notation) -> Self {
        let (comparison, truth) = literal;
        match self {
            Self::Any(mut members) if !truth => {
                members.push_front(notation.literal((comparison, true)));
                Self::Any(members)
            }
            Self::All(members) if !truth && members.len() == 1 => {
                Self::Any(members).under(literal, notation)
            }
            Self::Implication(mut premises, conclusion) => {
                premises.push_front(literal);
                Self::Implication(premises, conclusion)
            }
            other => Self::Implication([literal].into(), other.close(notation)),
        }
    }
}

/// The name of the whole, and of each part that is proved by itself.
pub(super) fn read(
    statement: &Statement,
    notation: &mut impl Notation,
) -> (String, HashMap<usize, String>) {
    let mut parts = HashMap::new();
    let mut open = HashMap::<usize, Open>::new();
    // Children come after their parents, and a tree may be too deep for recursion.
    for (index, node) in statement.nodes.iter().enumerate().rev() {
        let mut take = |place: Place| open.remove(&place.0).expect("a node has one parent");
        let formula = match node {
            Node::Unreached => Open::Any(VecDeque::new()),
            Node::True => Open::All(VecDeque::new()),
            Node::Both([part, rest]) => {
                let name = take(*part).close(notation);
                parts.insert(part.0, name.clone());
                take(*rest).and_before(name, notation)
            }
            Node::If(comparison, places) => branch(comparison, places.map(take), notation),
        };
        open.insert(index, formula);
    }
    (open.remove(&0).expect("there is a root").close(notation), parts)
}

fn branch<'a>(
    comparison: &'a Comparison,
    [otherwise, then]: [Open<'a>; 2],
    notation: &mut impl Notation,
) -> Open<'a> {
    match [otherwise.constant(), then.constant()] {
        [_, Some(false)] if comparison.is_exception => otherwise,
        [Some(false), _] => then.and_before(notation.literal((comparison, true)), notation),
        [_, Some(false)] => otherwise.and_before(notation.literal((comparison, false)), notation),
        [Some(true), Some(true)] => then,
        [Some(true), _] => then.under((comparison, true), notation),
        [_, Some(true)] => otherwise.under((comparison, false), notation),
        _ => {
            let [otherwise, then] = [otherwise, then].map(|formula| formula.close(notation));
            let choice =
                if otherwise == then { then } else { notation.choice(comparison, otherwise, then) };
            Open::All([choice].into())
        }
    }
}
