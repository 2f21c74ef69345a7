//! The statements that the proof of a claim rests on, kept for other checkers.

use std::collections::HashSet;

use crate::prove::{Decision, Domain, Formula};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Obligation {
    variables: Domain,
    statement: Formula,
    /// A script that is `unsat` exactly if the statement holds.
    pub(crate) smt: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Obligations {
    /// In the order of their first use.
    pub(crate) settled: Vec<Obligation>,
    /// The script of the first statement that is false or has no proof.
    pub(crate) open: Option<String>,
    scripts: HashSet<String>,
}

impl Obligation {
    pub(crate) fn certificate(&self) -> Result<String> {
        match self.variables.decide(&self.statement)? {
            Decision::Proved(theorem) => theorem.certificate(),
            _ => Err(Error::Undecided("no certificate was found for one step of the proof".into())),
        }
    }
}

impl Obligations {
    pub(super) fn add(&mut self, variables: &Domain, statement: Formula) {
        let smt = variables.smt(&statement);
        if self.scripts.insert(smt.clone()) {
            self.settled.push(Obligation { variables: variables.clone(), statement, smt });
        }
    }

    pub(super) fn leave_open(&mut self, variables: &Domain, statement: &Formula) {
        self.open.get_or_insert_with(|| variables.smt(statement));
    }
}
