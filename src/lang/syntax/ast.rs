//! The syntax tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::source::{Source, Span};
use crate::Rational;
use crate::number::Relation;

#[derive(Debug)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum Literal {
    Bool(bool),
    Number(Rational),
    Infinity,
    Text(Arc<str>),
}

/// Runs of one operator are flat, so that a long sum is not a deep tree.
#[derive(Debug)]
pub(crate) enum ExprKind {
    Literal(Literal),
    Variable(String),
    List(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Step>),
    Range { start: Option<Box<Expr>>, end: Option<Box<Expr>>, inclusive: bool },
    Negate(Box<Expr>),
    Arithmetic(Box<Expr>, Vec<(Operator, Expr)>),
    Comparison(Box<Expr>, Vec<(Relation, Expr)>),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If { condition: Box<Expr>, then: Box<Expr>, otherwise: Box<Expr> },
    Let { pattern: Pattern, value: Box<Expr>, body: Box<Expr> },
    Call(Name, Vec<Argument>),
    Index(Box<Expr>, Vec<Expr>),
    Field(Box<Expr>, Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Debug)]
pub(crate) struct Argument {
    pub(crate) name: Option<Name>,
    pub(crate) value: Expr,
}

#[derive(Debug)]
pub(crate) enum Pattern {
    Name(Name),
    List(Vec<Pattern>, Span),
}

/// What comprehensions and claims have in common.
#[derive(Debug)]
pub(crate) enum Step {
    For(Pattern, Expr),
    Let(Pattern, Expr),
    Where(Expr),
}

#[derive(Debug)]
pub(crate) enum Clause {
    Step(Step),
    Forall(Unknown),
    Assume(Expr),
    Use(Use),
    Check(Expr),
}

impl Clause {
    /// Of its expression, or of the name that it is about.
    pub(crate) fn span(&self) -> Span {
        match self {
            Self::Step(Step::For(_, part) | Step::Let(_, part) | Step::Where(part))
            | Self::Assume(part)
            | Self::Check(part) => part.span,
            Self::Forall(unknown) => unknown.name.span,
            Self::Use(using) => using.lemma.span,
        }
    }

    /// The `a` of `for n in a..inf`.
    pub(crate) fn endless_start(&self) -> Option<&Expr> {
        let Self::Step(Step::For(_, over)) = self else { return None };
        let ExprKind::Range { start, end: Some(end), .. } = &over.kind else { return None };
        start.as_deref().filter(|_| matches!(end.kind, ExprKind::Literal(Literal::Infinity)))
    }
}

/// Another claim, and values for its variables.
#[derive(Debug)]
pub(crate) struct Use {
    pub(crate) lemma: Name,
    pub(crate) values: Vec<(Name, Expr)>,
}

/// A real variable, or a vector or matrix of them.
#[derive(Debug)]
pub(crate) struct Unknown {
    pub(crate) name: Name,
    pub(crate) shape: Vec<Expr>,
    /// They hold for each entry.
    pub(crate) bounds: Vec<(Relation, Expr)>,
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub(crate) name: Name,
    pub(crate) title: Option<String>,
    pub(crate) citation: Option<String>,
    /// The theorems that its `coq` clauses name.
    pub(crate) coq: Vec<String>,
    pub(crate) expects_refutation: bool,
    /// Each is in the scope of those before it, and the last is a check.
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) parameters: Vec<Name>,
    pub(crate) body: Expr,
}

/// A whole file.
#[derive(Debug)]
pub(crate) struct Module {
    pub(crate) source: Arc<Source>,
    pub(crate) functions: BTreeMap<String, Function>,
    pub(crate) constants: BTreeMap<String, Expr>,
    pub(crate) statements: Vec<Statement>,
    /// The place of each statement, by its name.
    pub(super) claims: BTreeMap<String, usize>,
    /// The paths after `import`, until those files are read.
    pub(crate) imports: Vec<Name>,
    /// Each file that it imports, directly or not, once.
    pub(crate) imported: Vec<Arc<Module>>,
}

impl Module {
    /// Itself, and all that it imports.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.imported.iter().map(|file| &**file))
    }

    /// Whether this very file has a function or a constant of this name.
    pub(crate) fn defines(&self, name: &str) -> bool {
        self.functions.contains_key(name) || self.constants.contains_key(name)
    }

    /// The one of its files that defines a name, or else itself.
    pub(crate) fn home_of(&self, name: &str) -> &Self {
        self.imported.iter().find(|file| file.defines(name)).map_or(self, |file| file)
    }

    /// The place of a claim in this very file.
    pub(crate) fn claim(&self, name: &str) -> Option<usize> {
        self.claims.get(name).copied()
    }
}
