//! The one kind of proof: some first cases, and then the rest, which may cite the proposition
//! itself at a smaller n.

use std::sync::Arc;

use super::proposition::Proposition;
use super::quantity::{Assertion, Name, Quantity, Substitution};
use crate::number::Relation;
use crate::prove::derivation::Established;

/// What is established, at some values of its variables. Any other variable stands for itself.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub(crate) lemma: Arc<Established>,
    pub(crate) values: Substitution,
}

#[derive(Clone)]
pub(super) struct Citation {
    /// `None` for the proposition that is being proved.
    pub(super) lemma: Option<Arc<Established>>,
    pub(super) values: Substitution,
    /// The goal's excess is the sum of those that are cited, each times its weight.
    pub(super) weight: Option<Quantity>,
}

/// So many values at one end of a variable's range, each of which is a case of its own.
#[derive(Clone)]
pub(super) struct Margin {
    pub(super) variable: Name,
    /// `AtLeast` for the lower end, and `AtMost` for the upper.
    pub(super) side: Relation,
    pub(super) count: i64,
}

#[derive(Clone, Default)]
pub(super) struct Plan {
    pub(super) margins: Vec<Margin>,
    /// The variable that is smaller wherever the proposition itself is cited.
    pub(super) induction: Option<Name>,
    pub(super) citations: Vec<Citation>,
}

impl Instance {
    pub(super) fn of(lemma: &Arc<Established>) -> Self {
        Self { lemma: lemma.clone(), values: Substitution::new() }
    }

    /// With a value for one variable of the place where it is cited.
    pub(super) fn at(&self, name: &Name, value: &Quantity) -> Self {
        let moved = |(own, old): (&Name, &Quantity)| (own.clone(), old.at(name, value));
        let mut values = Substitution::from_iter(self.values.iter().map(moved));
        values.entry(name.clone()).or_insert_with(|| value.clone());
        Self { lemma: self.lemma.clone(), values }
    }

    pub(super) fn goal(&self) -> Assertion {
        self.lemma.proposition.goal.substituted(&self.values)
    }

    pub(super) fn cited(&self, weight: Option<Quantity>) -> Citation {
        Citation { lemma: Some(self.lemma.clone()), values: self.values.clone(), weight }
    }
}

impl Citation {
    /// The hypothesis of an induction, so many steps back.
    pub(super) fn earlier(name: &Name, steps: i64) -> Self {
        let values = [(name.clone(), Quantity::variable(name).plus(-steps))].into();
        Self { lemma: None, values, weight: None }
    }

    pub(super) fn proposition<'a>(&'a self, itself: &'a Proposition) -> &'a Proposition {
        self.lemma.as_ref().map_or(itself, |lemma| &lemma.proposition)
    }

    /// That it applies.
    pub(super) fn guard(&self, itself: &Proposition) -> Assertion {
        Assertion::All(self.proposition(itself).context.hypotheses.clone())
            .substituted(&self.values)
    }
}

impl Margin {
    pub(super) fn first(variable: &Name, count: i64) -> Self {
        Self { variable: variable.clone(), side: Relation::AtLeast, count }
    }
}

impl Plan {
    pub(super) fn citing<'a>(instances: impl IntoIterator<Item = &'a Instance>) -> Self {
        Self {
            citations: instances.into_iter().map(|it| it.cited(None)).collect(),
            ..Self::default()
        }
    }

    /// An induction from the first value on, whose step needs no more than is cited.
    pub(super) fn stepping(mut self, variable: &Name) -> Self {
        self.margins.push(Margin::first(variable, 1));
        self.citations.push(Citation::earlier(variable, 1));
        Self { induction: Some(variable.clone()), ..self }
    }
}
