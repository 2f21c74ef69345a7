//! The library's generators, built from the descriptions in `calibrex._generators`.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use calibrex::audit::{self, Complexes, Float, Generator};
use calibrex::number::Precision;
use calibrex::{Error, Result};
use pyo3::prelude::*;

use crate::errors::panic_message;
use crate::samples::{Input, Nested, Sample};

/// The least and the most.
type Ends<T> = (T, T);

fn range<T>((least, most): Ends<T>) -> RangeInclusive<T> {
    least..=most
}

/// Each is told from the others by its attributes.
#[derive(FromPyObject)]
pub(crate) enum Description {
    Vectors {
        lengths: Ends<usize>,
        within: Option<Ends<f64>>,
        positive: bool,
        infinities: bool,
        probabilities: bool,
        with_label: bool,
        pairs: bool,
    },
    Scalars {
        within: Option<Ends<f64>>,
        positive: bool,
        infinities: bool,
    },
    Matrices {
        rows: Ends<usize>,
        cols: Option<Ends<usize>>,
        form: String,
        wide_range: Option<bool>,
        condition_below: Option<f64>,
        with_rhs: bool,
    },
    Rankings {
        items: Ends<usize>,
        labels_up_to: u8,
        single_class: bool,
    },
    Tuple(Vec<Description>),
}

/// Any generator, as one of samples.
#[derive(Clone)]
pub(crate) struct Samples(Arc<dyn Generator<Input = Sample> + Send + Sync>);

struct Sampling<G>(G);

fn samples<G: Generator<Input: Input> + Send + Sync + 'static>(generator: G) -> Samples {
    Samples(Arc::new(Sampling(generator)))
}

/// Implements `Generator` by the one in the field 0. `$wrap` makes a sample of an input of that one,
/// and `$unwrap` gives the input back.
macro_rules! forward {
    ($wrap:expr, $unwrap:expr) => {
        type Input = Sample;

        fn small(&self) -> Vec<Sample> {
            self.0.small().into_iter().map($wrap).collect()
        }

        fn hard(&self, seed: u64) -> Sample {
            $wrap(self.0.hard(seed))
        }

        fn simpler(&self, input: &Sample) -> Vec<Sample> {
            self.0.simpler($unwrap(input)).into_iter().map($wrap).collect()
        }

        fn every_input(&self) -> Option<Vec<Sample>> {
            Some(self.0.every_input()?.into_iter().map($wrap).collect())
        }

        fn floats(&self, input: &Sample) -> Vec<f64> {
            self.0.floats($unwrap(input))
        }

        fn with_floats(&self, input: &Sample, floats: &[f64]) -> Option<Sample> {
            self.0.with_floats($unwrap(input), floats).map($wrap)
        }

        fn nearby(&self, input: &Sample, seed: u64) -> Option<Sample> {
            self.0.nearby($unwrap(input), seed).map($wrap)
        }
    };
}

impl<G: Generator<Input: Input>> Generator for Sampling<G> {
    forward!(Sample::new, Sample::held);
}

impl Generator for Samples {
    forward!(std::convert::identity, std::convert::identity);
}

/// Applies the options that generators of numbers share.
macro_rules! narrowed {
    ($generator:expr, $within:expr, $infinities:expr) => {{
        let generator =
            $within.iter().copied().map(range).fold($generator, |it, ends| it.within(ends));
        if *$infinities { generator.with_infinities() } else { generator }
    }};
}

fn unsupported(what: &str) -> Error {
    Error::Invalid(format!("no generator gives {what}"))
}

impl Description {
    pub(crate) fn build(&self, precision: Precision, is_complex: bool) -> Result<Samples> {
        let build = || match precision {
            Precision::Half => self.of::<half::f16>(is_complex),
            Precision::BFloat => self.of::<half::bf16>(is_complex),
            Precision::Single => self.of::<f32>(is_complex),
            _ => self.of::<f64>(is_complex),
        };
        // The generators refuse an empty range with a panic, whose message is meant for users.
        catch_unwind(AssertUnwindSafe(build))
            .unwrap_or_else(|payload| Err(Error::Invalid(panic_message(&*payload))))
    }

    fn of<T: Float + Nested + Send + Sync + 'static>(&self, is_complex: bool) -> Result<Samples> {
        Ok(match self {
            Self::Scalars { positive: true, .. } if is_complex => {
                return Err(unsupported("positive complex numbers"));
            }
            Self::Scalars { within, infinities, .. } if is_complex => {
                samples(narrowed!(Complexes::<T>::new(), within, infinities))
            }
            Self::Scalars { within, positive, infinities } => {
                let scalars = narrowed!(audit::Scalars::<T>::new(), within, infinities);
                samples(if *positive { scalars.positive() } else { scalars })
            }
            Self::Vectors { .. }
            | Self::Rankings { .. }
            | Self::Matrices { with_rhs: true, .. }
                if is_complex =>
            {
                return Err(unsupported("complex vectors"));
            }
            Self::Vectors {
                lengths,
                within,
                positive,
                infinities,
                probabilities,
                with_label,
                pairs,
            } => {
                let new = if *probabilities {
                    audit::Vectors::<T>::probabilities
                } else {
                    audit::Vectors::new
                };
                let vectors = narrowed!(new(range(*lengths)), within, infinities);
                let vectors = if *positive { vectors.positive() } else { vectors };
                match (with_label, pairs) {
                    (true, true) => return Err(unsupported("pairs with a label")),
                    (true, false) => samples(vectors.with_label()),
                    (false, true) => samples(vectors.pairs()),
                    (false, false) => samples(vectors),
                }
            }
            Self::Matrices { rows, cols, form, wide_range, condition_below, with_rhs } => {
                let matrices = matrices::<T>(*rows, *cols, form)?;
                let matrices = match wide_range {
                    Some(true) => matrices.with_wide_range(),
                    Some(false) => matrices.with_moderate_range(),
                    None => matrices,
                };
                let matrices = condition_below
                    .iter()
                    .fold(matrices, |it, &most| it.with_condition_below(most));
                match (is_complex, with_rhs) {
                    (true, _) => samples(matrices.complex()),
                    (false, true) => samples(matrices.with_rhs()),
                    (false, false) => samples(matrices),
                }
            }
            Self::Rankings { items, labels_up_to, single_class } => {
                let rankings =
                    audit::Rankings::<T>::new(range(*items)).with_labels_up_to(*labels_up_to);
                samples(if *single_class { rankings.with_single_class() } else { rankings })
            }
            Self::Tuple(parts) => together(
                &parts.iter().map(|part| part.of::<T>(is_complex)).collect::<Result<Vec<_>>>()?,
            )?,
        })
    }
}

fn matrices<T: Float>(
    rows: Ends<usize>,
    cols: Option<Ends<usize>>,
    form: &str,
) -> Result<audit::Matrices<T>> {
    let sides = range(rows);
    Ok(match (form, cols) {
        ("any", cols) => audit::Matrices::new(sides, range(cols.unwrap_or(rows))),
        (_, Some(_)) => return Err(Error::Invalid("`cols` is only for the form \"any\"".into())),
        ("tall", _) => audit::Matrices::tall(sides),
        ("square", _) => audit::Matrices::square(sides),
        ("symmetric", _) => audit::Matrices::symmetric(sides),
        ("positive_definite", _) => audit::Matrices::positive_definite(sides),
        _ => {
            let known = "any, tall, square, symmetric or positive_definite";
            return Err(Error::Invalid(format!("{form:?} is no form of matrix: use {known}")));
        }
    })
}

fn together(parts: &[Samples]) -> Result<Samples> {
    let part = |at: usize| parts[at].clone();
    Ok(match parts.len() {
        1 => part(0),
        2 => samples((part(0), part(1))),
        3 => samples((part(0), part(1), part(2))),
        4 => samples((part(0), part(1), part(2), part(3))),
        5 => samples((part(0), part(1), part(2), part(3), part(4))),
        6 => samples((part(0), part(1), part(2), part(3), part(4), part(5))),
        count => return Err(unsupported(&format!("tuples of {count}: give one to six"))),
    })
}
