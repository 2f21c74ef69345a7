//! Comparisons, for formulas that are written once for numbers and for symbols.

use std::cmp::Ordering;
use std::fmt;

use itertools::Itertools;

use super::field::Field;
use super::rational::Rational;
use super::surd::Surd;
use crate::Result;
use crate::error::require;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
}

impl Relation {
    pub(crate) fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }

    /// The relation that holds exactly where this one does not.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
        }
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::AtLeast => ">=",
            Self::Greater => ">",
        })
    }
}

/// Decides comparisons in a [`Field`].
///
/// Rationals are simply compared. Symbols are compared on a region of their values, which may have
/// to be split first, and the formula is then run again on the other part. So a formula may branch
/// on any comparison, and a proof about it covers every branch.
pub(crate) trait Order {
    type Number: Field;

    fn decide(&self, left: &Self::Number, relation: Relation, right: &Self::Number)
    -> Result<bool>;

    /// The number, as a message should call it.
    fn show(number: &Self::Number) -> String;

    /// Whether `number` stands in this relation to 0.
    fn has_sign(&self, number: &Self::Number, relation: Relation) -> Result<bool> {
        self.decide(number, relation, &Field::constant(0))
    }

    /// As [`has_sign`](Self::has_sign), where to have it is an error.
    fn is_fault(&self, number: &Self::Number, relation: Relation) -> Result<bool> {
        self.has_sign(number, relation)
    }

    fn require_not_negative(&self, name: impl fmt::Display, number: &Self::Number) -> Result<()> {
        let holds = !self.is_fault(number, Relation::Less)?;
        require!(holds, "{name} is {}, and must not be negative", Self::show(number));
        Ok(())
    }

    fn maximum(&self, numbers: &[Self::Number]) -> Result<Option<Self::Number>> {
        let Some(mut largest) = numbers.first() else { return Ok(None) };
        for number in numbers {
            if !self.decide(largest, Relation::AtLeast, number)? {
                largest = number;
            }
        }
        Ok(Some(largest.clone()))
    }

    fn minimum(&self, numbers: &[Self::Number]) -> Result<Option<Self::Number>> {
        let negatives: Vec<_> = numbers.iter().map(Field::negated).collect();
        Ok(self.maximum(&negatives)?.as_ref().map(Field::negated))
    }

    /// Compares x with a + b√c, through the squares of (x − a)/b and √c.
    fn decide_against_surd(
        &self,
        x: &Self::Number,
        relation: Relation,
        surd: &Surd,
    ) -> Result<bool> {
        if let Some(rational) = surd.as_rational() {
            return self.decide(x, relation, &rational.clone().into());
        }
        let (a, b, c) = surd.parts();
        let scaled = (x.clone() - a.clone().into()).divide(&b.clone().into())?;
        if self.has_sign(&scaled, Relation::AtMost)? {
            return Ok(relation.holds(b.sign().reverse()));
        }
        let square = scaled.squared();
        let radicand = c.clone().into();
        match b.is_positive() {
            true => self.decide(&square, relation, &radicand),
            false => self.decide(&radicand, relation, &square),
        }
    }
}

/// The order of the rationals.
pub(crate) struct Rationals;

impl Order for Rationals {
    type Number = Rational;

    fn decide(&self, left: &Rational, relation: Relation, right: &Rational) -> Result<bool> {
        Ok(relation.holds(left.cmp(right)))
    }

    fn show(number: &Rational) -> String {
        number.to_string()
    }
}

/// The indices below `length` in increasing order of their items. Equal items keep their order.
///
/// It is a merge sort, since the standard ones take no comparison that can fail.
pub(crate) fn argsort(
    length: usize,
    is_less: impl Fn(usize, usize) -> Result<bool>,
) -> Result<Vec<usize>> {
    let merge = |left: Vec<usize>, right: Vec<usize>| {
        let mut merged = Vec::new();
        let mut right = right.into_iter().peekable();
        for index in left {
            while let Some(&next) = right.peek()
                && is_less(next, index)?
            {
                merged.extend(right.next());
            }
            merged.push(index);
        }
        merged.extend(right);
        Ok(merged)
    };
    let runs = (0..length).map(|index| Ok(vec![index]));
    runs.tree_reduce(|left, right| merge(left?, right?)).unwrap_or(Ok(Vec::new()))
}
