//! The function whose stability is audited, on the floats of one case.

use itertools::Itertools;

use super::batch::Batch;
use crate::audit::{Report, SavedFloats};
use crate::lang::builtins::Environment;
use crate::lang::eval::{Callable, FloatCall};
use crate::lang::syntax::Located;
use crate::lang::value::{Array, Value};
use crate::number::Parts;
use crate::{Rational, Real};

pub(super) struct Formula<'a> {
    pub(super) function: Callable<'a>,
    pub(super) is_gradient: bool,
}

fn floats(input: &SavedFloats) -> Array<Parts<f64>> {
    Array { shape: input.shape().to_vec(), entries: input.entries().collect() }
}

/// The exact value of finite, real floats.
pub(super) fn exact_value(input: &SavedFloats) -> crate::Result<Value> {
    let exact = |entry: Parts<f64>| Rational::try_from(entry.into_real("an input")?);
    let entries: Vec<_> = input.entries().map(exact).try_collect()?;
    Value::nested(input.shape(), &mut entries.into_iter().map(Value::from))
}

impl Formula<'_> {
    fn at<T>(
        &self,
        environment: &Environment,
        inputs: &[SavedFloats],
        work: impl FnOnce(FloatCall) -> T,
    ) -> T {
        let arguments = &inputs.iter().map(floats).collect_vec();
        work(FloatCall {
            function: &self.function,
            environment,
            arguments,
            is_gradient: self.is_gradient,
        })
    }

    /// The shape of the value, unless there is no value to tell it by.
    pub(super) fn shape(
        &self,
        environment: &Environment,
        inputs: &[SavedFloats],
    ) -> Located<Option<Vec<usize>>> {
        self.at(environment, inputs, |call| call.shape())
    }

    pub(super) fn audit(
        &self,
        environment: &Environment,
        inputs: &[SavedFloats],
        got: &SavedFloats,
        is_strict: bool,
    ) -> Located<Report> {
        self.at(environment, inputs, |call| call.audit(&got, is_strict))
    }

    /// Whether a function of vectors seems to treat each entry alone, as `[exp(v) for v in x]` does.
    /// It is tried on three entries together, and then on one at a time.
    pub(super) fn is_entrywise(&self, environment: &Environment, batch: &Batch) -> bool {
        if self.is_gradient || batch.axes().max() != Some(1) {
            return false;
        }
        let first_case = batch.case(&batch.index(0));
        let on_eighths = |eighths: &[i64]| {
            let vector =
                || eighths.iter().map(|&count| Value::from(Rational::new(count, 8))).collect();
            let argument =
                |(axes, input)| if axes == 1 { Some(vector()) } else { exact_value(input).ok() };
            let arguments =
                batch.axes().zip_eq(&first_case).map(argument).collect::<Option<_>>()?;
            let value: Vec<Real> = self.function.call(environment, arguments).ok()?.to().ok()?;
            value.iter().map(|entry| entry.to_f64().ok()).collect::<Option<Vec<_>>>()
        };
        let eighths = [5, 2, 7];
        let apart: Option<Vec<_>> = eighths.chunks(1).map(on_eighths).collect();
        apart.is_some_and(|apart| on_eighths(&eighths) == Some(apart.concat()))
    }
}
