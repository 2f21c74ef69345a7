//! The proof of a claim: a theorem for each of its listed cases.

use std::collections::HashSet;
use std::sync::Arc;

use super::derivation::{AlgebraicLemma, Derivation, Established, Lemma, Step, Theorem};
use super::{script, writer};
use crate::certificate::Certificate;
use crate::{Result, control};

/// The checker has accepted each theorem.
#[derive(Debug, Default)]
pub(crate) struct Proof {
    pub(crate) theorems: Vec<Arc<Theorem>>,
    /// Those that are about all integers.
    pub(crate) inductions: Vec<Arc<Established>>,
}

/// An algebraic step of a proof: some comparisons of rational functions imply another. A value such
/// as exp(x) is a variable of its own there.
#[derive(Clone, Debug)]
pub struct ProofStep {
    smt: String,
    certificate: Option<Certificate>,
}

impl ProofStep {
    /// An SMT-LIB script that is `unsat` exactly if the step holds.
    pub fn smt(&self) -> &str {
        &self.smt
    }

    /// Its certificate, if certificates were asked for.
    pub fn certificate(&self) -> Option<&Certificate> {
        self.certificate.as_ref()
    }
}

/// A proof in the forms that other programs read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Export {
    pub(crate) certificate: Option<Certificate>,
    pub(crate) script: Option<String>,
    pub(crate) steps: Vec<ProofStep>,
}

impl Proof {
    pub(crate) fn export(&self, certified: bool) -> Result<Export> {
        Ok(Export {
            certificate: certified
                .then(|| writer::certify(&self.theorems, &self.inductions))
                .transpose()?,
            script: script::of_theorems(&self.theorems).filter(|_| self.inductions.is_empty()),
            steps: self.steps(certified)?,
        })
    }

    /// The algebraic steps in the order of their use, without repeats.
    fn steps(&self, certified: bool) -> Result<Vec<ProofStep>> {
        let mut lemmas = Vec::new();
        let mut visited = HashSet::new();
        let theorems = self.theorems.iter().map(|theorem| &theorem.derivation);
        for derivation in theorems.chain(self.inductions.iter().map(|it| &it.derivation)) {
            gather(derivation, &mut visited, &mut lemmas);
        }
        let mut steps = Vec::new();
        let mut seen = HashSet::new();
        for lemma in lemmas {
            control::poll()?;
            let smt = lemma.symbols.domain.smt(&lemma.formula);
            if seen.insert(smt.clone()) {
                let certify =
                    || Certificate::of_version_2(&format!("forall {}qed\n", lemma.evidence));
                steps.push(ProofStep { smt, certificate: certified.then(certify).transpose()? });
            }
        }
        Ok(steps)
    }
}

fn gather<'a>(
    derivation: &'a Derivation,
    visited: &mut HashSet<*const Derivation>,
    lemmas: &mut Vec<&'a AlgebraicLemma>,
) {
    if !visited.insert(derivation) {
        return;
    }
    for (step, _) in derivation {
        match step {
            Step::Case(_, inner) | Step::Show(_, inner) | Step::ShowPart(_, inner) => {
                gather(inner, visited, lemmas);
            }
            Step::Rises(rise) => {
                gather(&rise.definition, visited, lemmas);
                gather(&rise.slope, visited, lemmas);
            }
            Step::Use(Lemma::Algebraic(lemma), _) => lemmas.push(lemma),
            Step::Use(Lemma::Theorem(theorem), _) => gather(&theorem.derivation, visited, lemmas),
            Step::Use(Lemma::Established(lemma), _) => gather(&lemma.derivation, visited, lemmas),
            Step::Total(total) => gather(&total.proof, visited, lemmas),
            _ => {}
        }
    }
}
