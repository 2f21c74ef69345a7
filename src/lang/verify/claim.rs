//! A claim that has been read.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::lang::eval::{file_of_lemma, names_in, read_module, standard_library};
use crate::lang::syntax::{Clause, Located, Module, Source, Statement, Step};
use crate::prove::Theorem;

/// A claim's theorems, each by the route to its first `forall`.
pub(super) type Theorems = HashMap<Vec<usize>, Arc<Theorem>>;

/// What an attempt to prove a claim for another's use came to.
#[derive(Clone)]
pub(super) enum Lemma {
    Proved(Arc<Theorems>),
    /// Its verdict, in words.
    Unproved(String),
}

/// By the claim's file, its place there, and the start of the routes that were taken.
type Lemmas = HashMap<(String, usize, Vec<usize>), Lemma>;

/// One claim, with the definitions of its file. Cloning it is cheap.
#[derive(Clone)]
pub struct Claim {
    pub(super) module: Arc<Module>,
    index: usize,
    /// The claims of a file share them.
    lemmas: Arc<Mutex<Lemmas>>,
}

/// The claims of the file `name`, if it could be read.
pub(crate) fn claims_in(name: &str, source: crate::Result<Source>) -> Located<Vec<Claim>> {
    let module = Arc::new(read_module(name, source)?);
    let lemmas = Arc::<Mutex<_>>::default();
    let claim = |index| Claim { module: module.clone(), index, lemmas: lemmas.clone() };
    Ok((0..module.statements.len()).map(claim).collect())
}

impl Claim {
    pub(super) fn statement(&self) -> &Statement {
        &self.module.statements[self.index]
    }

    /// The claim that a `use` in this one names.
    pub(super) fn lemma(&self, name: &str) -> Located<Self> {
        let module = file_of_lemma(&self.module, name)?.unwrap_or(&self.module).clone();
        let index = module.claim(name).expect("names were checked");
        Ok(Self { module, index, lemmas: self.lemmas.clone() })
    }

    pub(super) fn has_forall(&self) -> bool {
        self.statement().clauses.iter().any(|clause| matches!(clause, Clause::Forall(_)))
    }

    /// The variable of each endless `for`, with its start as it was written.
    pub(crate) fn endless_variables(&self) -> impl Iterator<Item = (&str, String)> {
        self.statement().clauses.iter().filter_map(|clause| {
            let Clause::Step(Step::For(pattern, _)) = clause else { return None };
            let start = self.module.source.quote(clause.endless_start()?.span);
            Some((names_in(pattern).first().map_or("_", |name| &name.text), start))
        })
    }

    /// Whether it has an endless `for`, or rests on a lemma that has one.
    pub(super) fn is_about_all_integers(&self) -> Located<bool> {
        let mut seen = HashSet::new();
        let mut pending = vec![self.clone()];
        while let Some(claim) = pending.pop() {
            for clause in &claim.statement().clauses {
                if clause.endless_start().is_some() {
                    return Ok(true);
                }
                let Clause::Use(using) = clause else { continue };
                let lemma = claim.lemma(&using.lemma.text)?;
                if seen.insert((Arc::as_ptr(&lemma.module), lemma.index)) {
                    pending.push(lemma);
                }
            }
        }
        Ok(false)
    }

    pub(super) fn is_standard(&self) -> Located<bool> {
        Ok(Arc::ptr_eq(&self.module, standard_library()?))
    }

    /// What `prove` gives for the cases on a route, unless that is known.
    pub(super) fn as_lemma(
        &self,
        route: &[usize],
        prove: impl FnOnce() -> Located<Lemma>,
    ) -> Located<Lemma> {
        let lemmas = || self.lemmas.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (self.file().to_owned(), self.index, route.to_vec());
        let known = lemmas().get(&key).cloned();
        known.map_or_else(|| prove().inspect(|lemma| _ = lemmas().insert(key, lemma.clone())), Ok)
    }

    /// The name after `claim`.
    pub fn name(&self) -> &str {
        &self.statement().name.text
    }

    /// The path of its file.
    pub fn file(&self) -> &str {
        &self.module.source.name
    }

    /// The string after its name.
    pub fn title(&self) -> Option<&str> {
        self.statement().title.as_deref()
    }

    /// What its `source` clauses say.
    pub fn citation(&self) -> Option<&str> {
        self.statement().citation.as_deref()
    }

    /// The Coq theorems that its `coq` clauses name. Verifying the claim does not check them.
    pub fn coq_theorems(&self) -> &[String] {
        &self.statement().coq
    }

    /// Whether it says `expect refuted`.
    pub fn expects_refutation(&self) -> bool {
        self.statement().expects_refutation
    }

    /// Where the relative paths in it start.
    /// The line of its name in the file, from 1.
    pub fn line(&self) -> usize {
        self.module.source.position(self.statement().name.span).0
    }

    pub(crate) fn folder(&self) -> &Path {
        self.module.source.folder()
    }
}

impl fmt::Debug for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "claim {} in {}", self.name(), self.file())
    }
}
