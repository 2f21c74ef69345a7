//! The translator: its state, its limits, and one rule for each kind of expression.

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::goal::{Frame, Hint, Translation};
use super::partial::{LISTED_TERMS, Partial, Run, Scope, unsupported};
use crate::lang::builtins::Environment;
use crate::lang::eval::Evaluator;
use crate::lang::limits;
use crate::lang::syntax::{
    At, Diagnostic, Expr, ExprKind, Located, Module, Operator, Span, Statement,
};
use crate::lang::value::Value;
use crate::prove::induction::{Assertion, Context, Form, Name, Quantity, Variable};
use crate::prove::spelt;
use crate::{Error, Limit, Rational, Result, control};

const NODES: Limit = Limit::new("the parts of a formula in a proof about every n", 5000);
const DEPTH: Limit = Limit::new("the depth of a formula in a proof about every n", 200);
const STEPS: Limit =
    Limit::new("the steps of writing a claim about every n as formulas", 30_000_000);

/// An expression costs about as much as counting this many nodes.
const EXPRESSION_STEPS: usize = 50;
/// It takes less stack than this many do in the evaluator.
const NESTING_COST: usize = 20;

/// Something that the evaluator computes, and that may have no value.
#[derive(Clone)]
pub(super) enum Need<'a> {
    Number(Quantity),
    Truth(Assertion),
    /// The ends and all the items.
    Items(Rc<Run<'a>>),
}

/// The translations of the lemmas so far.
pub(super) type Lemmas<'a> = HashMap<*const Statement, Rc<Translation<'a>>>;

pub(super) struct Translator<'a> {
    /// The claim's file.
    pub(super) root: &'a Module,
    pub(super) evaluator: Evaluator<'a>,
    /// Its last variables are the indices of the series that are being written.
    pub(super) context: Context,
    pub(super) frame: Frame<'a>,
    /// What has been computed since the last condition or loop began.
    pub(super) needs: Vec<Need<'a>>,
    pub(super) hints: Vec<Hint<'a>>,
    pub(super) lemmas: Lemmas<'a>,
    pub(super) translation: Translation<'a>,
    /// In a `use`. It is the claim's error, whatever else becomes of the translation.
    pub(super) mistake: Option<Diagnostic>,
    /// Of the clause that is being translated.
    pub(super) span: Span,
    /// The functions whose bodies are being translated.
    pub(super) functions: Vec<&'a str>,
    depth: usize,
    nesting: usize,
    steps: usize,
}

impl<'a> Translator<'a> {
    pub(super) fn new(root: &'a Module, environment: &'a Environment, lemmas: Lemmas<'a>) -> Self {
        Self {
            root,
            evaluator: Evaluator::new(root, environment),
            context: Context::default(),
            frame: Frame::default(),
            needs: Vec::new(),
            hints: Vec::new(),
            lemmas,
            translation: Translation::default(),
            mistake: None,
            span: Span::default(),
            functions: Vec::new(),
            depth: 0,
            nesting: 0,
            steps: 0,
        }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        STEPS.check(self.steps).and_then(|()| control::poll())
    }

    /// Runs a call or the rest of a chain, which the nesting of the text does not bound.
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Located<T>) -> Located<T> {
        DEPTH.check(self.depth)?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Refuses what is too large as a tree, since the prover shares no part.
    pub(super) fn measure(&mut self, quantity: &Quantity) -> Result<()> {
        let mut nodes = 0;
        count_nodes(quantity, 0, &mut nodes)?;
        self.spend(nodes)
    }

    pub(super) fn measure_assertion(&mut self, assertion: &Assertion) -> Result<()> {
        let mut nodes = 0;
        count_connectives(assertion, 0, &mut nodes)?;
        self.spend(nodes)
    }

    /// A quantity that has just been built. It is `total` if it has a value wherever its parts have.
    pub(super) fn built(&mut self, quantity: Quantity, is_total: bool) -> Result<Quantity> {
        self.measure(&quantity)?;
        self.needs.extend((!is_total).then(|| Need::Number(quantity.clone())));
        Ok(quantity)
    }

    pub(super) fn built_truth(&mut self, truth: Assertion, is_total: bool) -> Result<Partial<'a>> {
        self.measure_assertion(&truth)?;
        self.needs.extend((!is_total).then(|| Need::Truth(truth.clone())));
        Ok(Partial::Truth(truth))
    }

    /// Adds a variable to the context, under a name that no other there has.
    pub(super) fn declare(&mut self, name: &str, is_whole: bool) -> Result<Name> {
        self.spend(self.context.variables.len())?;
        NODES.check(self.context.variables.len())?;
        let is_taken = |name: &str| self.context.variables.iter().any(|it| &*it.name == name);
        let name = Name::from(spelt(name, is_taken));
        self.context.variables.push(Variable { name: name.clone(), is_whole });
        Ok(name)
    }

    /// Gives `work` the evaluator, as it would be in this scope.
    pub(super) fn in_evaluator<T>(
        &mut self,
        scope: &Scope<'a>,
        work: impl FnOnce(&mut Evaluator<'a>) -> Located<T>,
    ) -> Located<T> {
        self.spend(scope.variables.len())?;
        self.evaluator.module = scope.module;
        self.evaluator.variables = scope.known_variables();
        let environment = self.evaluator.environment;
        environment.in_folder(scope.module.source.folder(), || work(&mut self.evaluator))
    }

    pub(super) fn value(&mut self, scope: &Scope<'a>, of: &'a Expr) -> Located<Partial<'a>> {
        // Finding whether it varies reads all of it.
        self.spend(EXPRESSION_STEPS + (of.span.end - of.span.start) / 4).at(of.span)?;
        if !scope.varies(of) {
            return self
                .in_evaluator(scope, |evaluator| evaluator.evaluate(of))
                .map(Partial::Known);
        }
        limits::EVALUATION_DEPTH.check(self.nesting * NESTING_COST).at(of.span)?;
        self.nesting += 1;
        let value = self.varying_value(scope, of);
        self.nesting -= 1;
        value.at(of.span)
    }

    pub(super) fn quantity(&mut self, scope: &Scope<'a>, of: &'a Expr) -> Located<Quantity> {
        self.value(scope, of)?.quantity().at(of.span)
    }

    fn varying_value(&mut self, scope: &Scope<'a>, of: &'a Expr) -> Located<Partial<'a>> {
        Ok(match &of.kind {
            ExprKind::Literal(_) => return Err(Error::Bug("a literal varies".into()).into()),
            ExprKind::Variable(name) => scope.get(name).expect("it varies").clone(),
            ExprKind::List(items) => {
                Partial::list(items.iter().map(|item| self.value(scope, item)).try_collect()?)?
            }
            ExprKind::Comprehension(element, steps) => self.comprehension(scope, element, steps)?,
            ExprKind::Range { .. } => self.sequence(scope, of, LISTED_TERMS)?,
            ExprKind::Negate(operand) => {
                let operand = self.value(scope, operand)?;
                self.negated(&operand)?
            }
            ExprKind::Arithmetic(first, rest) => {
                let mut value = self.value(scope, first)?;
                for (operator, operand) in rest {
                    let right = self.value(scope, operand)?;
                    value =
                        self.apply(&value, *operator, &right).at(first.span.to(operand.span))?;
                }
                value
            }
            ExprKind::Comparison(first, rest) => {
                let first = self.value(scope, first)?;
                self.chain(scope, &first, rest)?
            }
            ExprKind::Not(operand) => match self.value(scope, operand)? {
                Partial::Known(Value::Bool(truth)) => Partial::Known((!truth).into()),
                other => self.built_truth(Assertion::Not(other.assertion()?.into()), true)?,
            },
            ExprKind::And(parts) => self.connected(scope, parts, false)?,
            ExprKind::Or(parts) => self.connected(scope, parts, true)?,
            ExprKind::If { condition, then, otherwise } => match self.value(scope, condition)? {
                Partial::Known(Value::Bool(true)) => self.value(scope, then)?,
                Partial::Known(Value::Bool(false)) => self.value(scope, otherwise)?,
                other => self.choice(scope, other.assertion()?, [then, otherwise])?,
            },
            ExprKind::Let { pattern, value, body } => {
                let inner = scope.with(pattern, self.value(scope, value)?)?;
                self.value(&inner, body)?
            }
            ExprKind::Call(name, arguments) => self.call(scope, name, arguments)?,
            ExprKind::Index(target, indices) => {
                let target = self.value(scope, target)?;
                self.index(scope, target, indices)?
            }
            ExprKind::Field(..) => return Err(unsupported("a record that varies").into()),
        })
    }

    fn negated(&mut self, operand: &Partial<'a>) -> Result<Partial<'a>> {
        let minus_one = Partial::Known(Rational::from(-1).into());
        self.apply(&minus_one, Operator::Multiply, operand)
    }

    /// Single indices, and perhaps a slice after them.
    fn index(
        &mut self,
        scope: &Scope<'a>,
        target: Partial<'a>,
        indices: &'a [Expr],
    ) -> Located<Partial<'a>> {
        let Some((index, rest)) = indices.split_first() else { return Ok(target) };
        let items = target.items()?;
        self.spend(items.len())?;
        let mut position = |index: &'a Expr| match self.value(scope, index)? {
            Partial::Known(value) => value.to::<usize>().at(index.span),
            _ => Err(unsupported("an index that varies")).at(index.span),
        };
        let beyond = || Error::Invalid(format!("an index does not fit length {}", items.len()));
        match &index.kind {
            ExprKind::Range { start, end, inclusive } if rest.is_empty() => {
                let start = start.as_deref().map_or(Ok(0), &mut position)?;
                let end = end.as_deref().map(position).transpose()?;
                let end = end.map_or(items.len(), |end| end + usize::from(*inclusive));
                Ok(Partial::list(items.get(start..end).ok_or_else(beyond)?.into())?)
            }
            ExprKind::Range { .. } => Err(unsupported("a column that varies").into()),
            _ => {
                let item = items.get(position(index)?).ok_or_else(beyond)?;
                self.index(scope, item.clone(), rest)
            }
        }
    }
}

fn count_nodes(quantity: &Quantity, depth: usize, nodes: &mut usize) -> Result<()> {
    *nodes += 1;
    NODES.check(*nodes).and(DEPTH.check(depth))?;
    let parts = match quantity.form() {
        Form::If(condition, then, otherwise) => {
            count_connectives(condition, depth + 1, nodes)?;
            vec![then, otherwise]
        }
        Form::Series(series) => [quantity.parts(), vec![&series.summand.body]].concat(),
        _ => quantity.parts(),
    };
    parts.into_iter().try_for_each(|part| count_nodes(part, depth + 1, nodes))
}

fn count_connectives(assertion: &Assertion, depth: usize, nodes: &mut usize) -> Result<()> {
    *nodes += 1;
    NODES.check(*nodes).and(DEPTH.check(depth))?;
    let members = match assertion {
        Assertion::Compare(left, _, right) => {
            return [left, right].iter().try_for_each(|side| count_nodes(side, depth + 1, nodes));
        }
        Assertion::Not(inner) => std::slice::from_ref(&**inner),
        Assertion::All(members) | Assertion::Any(members) => members,
        Assertion::If(members) => &members[..],
    };
    members.iter().try_for_each(|member| count_connectives(member, depth + 1, nodes))
}
