//! All that is known of one built-in function, and how a call uses it.

use std::sync::Arc;

use super::call::Call;
use super::twin::Twin;
use crate::Result;
use crate::audit::Expected;
use crate::certificate::Certificate;
use crate::lang::syntax::{Argument, Located, Signature};
use crate::lang::value::Value;
use crate::loss::Tree;

type Run<T> = fn(&Call) -> Result<T>;

/// One built-in function. Make it with [`builtin`], and add what else it has.
pub(crate) struct Builtin {
    pub(crate) usage: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) example: &'static str,
    run: Run<Value>,
    pub(crate) symbolic: Option<Symbolic>,
    traced: Option<Run<Value>>,
    twin: Option<fn(&Call) -> Option<Twin>>,
    pub(crate) certificate: Option<Run<Certificate>>,
    pub(crate) audit: Option<Run<Expected>>,
    /// The tree that the value is the loss of.
    pub(crate) tree: Option<Run<Arc<Tree>>>,
    generator: OnGenerator,
}

/// The form that runs when an argument holds a `forall` variable. Most functions need none, since
/// arithmetic and comparisons take symbols as they take numbers.
#[derive(Clone, Copy)]
pub(crate) struct Symbolic {
    /// The parameters that may hold symbols.
    pub(crate) parameters: &'static [&'static str],
    run: Run<Value>,
}

/// What happens to a first argument such as `x^2 for x in xs`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnGenerator {
    /// It is made into a list.
    Listed,
    /// It runs until an item has this truth value, which is then the result.
    StopsAt(bool),
    /// The function is applied to runs of its items, so that they are never all held at once.
    Folds,
}

/// A built-in function.
///
/// - `usage` is `name(a, b, option?)`. An option is given by name only; `…` after the last
///   parameter lets it repeat; ` | ` separates the forms of a function that has several. A bare
///   name is a constant.
/// - `summary` is a sentence or two of Markdown.
/// - `example` is an expression that is `true`. The tests evaluate it at the root of the
///   repository, and vary the arguments of its call.
pub(super) const fn builtin(
    usage: &'static str,
    summary: &'static str,
    example: &'static str,
    run: Run<Value>,
) -> Builtin {
    let generator = OnGenerator::Listed;
    Builtin {
        usage,
        summary,
        example,
        run,
        symbolic: None,
        traced: None,
        twin: None,
        certificate: None,
        audit: None,
        tree: None,
        generator,
    }
}

impl Builtin {
    /// A test holds this form to the plain one: on numbers, both give the same value or both fail.
    pub(super) const fn on_symbols(
        self,
        parameters: &'static [&'static str],
        run: Run<Value>,
    ) -> Self {
        Self { symbolic: Some(Symbolic { parameters, run }), ..self }
    }

    /// The form that passes slopes on, for a function whose plain form needs rational numbers.
    pub(super) const fn on_traced(self, run: Run<Value>) -> Self {
        Self { traced: Some(run), ..self }
    }

    /// The same function in `f64`, for the cross-check. It is asked once a call has succeeded.
    pub(super) const fn in_floats(self, twin: fn(&Call) -> Option<Twin>) -> Self {
        Self { twin: Some(twin), ..self }
    }

    pub(super) const fn certified_by(self, certificate: Run<Certificate>) -> Self {
        Self { certificate: Some(certificate), ..self }
    }

    /// An audit that says more than a comparison with the value would.
    pub(super) const fn audited_as(self, audit: Run<Expected>) -> Self {
        Self { audit: Some(audit), ..self }
    }

    /// `analyze` takes a call for this tree, so that its report can compare depths.
    pub(super) const fn of_tree(self, tree: Run<Arc<Tree>>) -> Self {
        Self { tree: Some(tree), ..self }
    }

    pub(super) const fn with_generator(self, generator: OnGenerator) -> Self {
        Self { generator, ..self }
    }
}

/// A built-in function, with its usage read.
pub(crate) struct Entry {
    pub(crate) builtin: &'static Builtin,
    pub(crate) forms: Vec<Signature<'static>>,
}

impl Entry {
    pub(super) fn new(builtin: &'static Builtin) -> Self {
        Self { builtin, forms: builtin.usage.split(" | ").map(Signature::parse).collect() }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.forms[0].name
    }

    /// Whether the name stands for a number, as `pi` does, and not for a function.
    pub(crate) fn is_constant(&self) -> bool {
        !self.builtin.usage.contains('(')
    }

    pub(crate) fn generator(&self) -> OnGenerator {
        self.builtin.generator
    }

    /// The result for the first form that fits, or else what is wrong with the very first.
    fn in_first_form<T, E>(
        &self,
        fit: impl Fn(&Signature<'static>) -> Result<T, E>,
    ) -> Result<T, E> {
        fit(&self.forms[0])
            .or_else(|error| self.forms[1..].iter().find_map(|form| fit(form).ok()).ok_or(error))
    }

    /// The parameter that each argument is for.
    pub(crate) fn arrange(&self, arguments: &[Argument]) -> Located<Vec<&'static str>> {
        self.in_first_form(|form| form.arrange(arguments))
    }

    /// The same for so many arguments without names.
    pub(crate) fn in_order(&self, count: usize) -> Result<Vec<&'static str>> {
        self.in_first_form(|form| form.in_order(count))
    }

    pub(crate) fn run(&self, call: &Call) -> Result<Value> {
        let Builtin { run, symbolic, traced, twin, certificate, .. } = self.builtin;
        if call.is_symbolic() {
            return symbolic.map_or(*run, |symbolic| symbolic.run)(call);
        }
        if let Some(traced) = traced.filter(|_| call.is_traced()) {
            return traced(call);
        }
        let exact = run(call)?;
        if let Some(certify) = certificate {
            call.environment.certify(self.name(), || certify(call))?;
        }
        match twin.zip(call.environment.cross_check.as_ref()) {
            Some((twin, cross_check)) if let Some(twin) = twin(call) => {
                let summary = &mut call.arithmetic().floats.borrow_mut();
                cross_check.borrow_mut().shadow(self.name(), &twin, exact, summary)
            }
            _ => Ok(exact),
        }
    }
}
