//! The inputs of a search, under one type whatever their generator.

use std::any::Any;
use std::fmt::{self, Debug};
use std::sync::Arc;

use calibrex::audit::{Float, SavedFloats};
use calibrex::number::Precision;
use half::{bf16, f16};
use num_complex::Complex;
use pyo3::prelude::*;

/// One argument for the code under test, with the last index running fastest.
#[derive(Clone, Default, IntoPyObject)]
pub(crate) struct Array {
    pub(crate) shape: Vec<usize>,
    real: Vec<f64>,
    imag: Option<Vec<f64>>,
    is_whole: bool,
}

impl Array {
    pub(crate) fn saved(&self, precision: Precision) -> calibrex::Result<SavedFloats> {
        let precision = (!self.is_whole).then_some(precision);
        SavedFloats::of_doubles(&self.shape, self.real.clone(), self.imag.clone(), precision)
    }
}

/// A number, or lists of numbers that are nested to one depth.
pub(crate) trait Nested {
    /// Appends the entries, which lie under so many axes of the array.
    fn append_to(&self, array: &mut Array, depth: usize);
}

macro_rules! numbers {
    ($($float:ty),+; $($integer:ty),+) => {
        $(impl Nested for $float {
            fn append_to(&self, array: &mut Array, _: usize) {
                array.real.push((*self).into());
            }
        })+
        $(impl Nested for $integer {
            fn append_to(&self, array: &mut Array, _: usize) {
                array.real.push(*self as f64);
                array.is_whole = true;
            }
        })+
    };
}
numbers!(f16, bf16, f32, f64; u8, usize);

impl<T: Float> Nested for Complex<T> {
    fn append_to(&self, array: &mut Array, _: usize) {
        array.real.push(self.re.into());
        array.imag.get_or_insert_default().push(self.im.into());
    }
}

impl<T: Nested> Nested for Vec<T> {
    fn append_to(&self, array: &mut Array, depth: usize) {
        if array.shape.len() == depth {
            array.shape.push(self.len());
        }
        self.iter().for_each(|item| item.append_to(array, depth + 1));
    }
}

pub(crate) trait Input: Any + Debug + Send + Sync {
    fn arrays(&self) -> Vec<Array>;
}

impl<T: Nested + Any + Debug + Send + Sync> Input for T {
    fn arrays(&self) -> Vec<Array> {
        let mut array = Array::default();
        self.append_to(&mut array, 0);
        vec![array]
    }
}

macro_rules! tuple {
    ($($part:ident $at:tt),+) => {
        impl<$($part: Input),+> Input for ($($part,)+) {
            fn arrays(&self) -> Vec<Array> {
                [$(self.$at.arrays()),+].concat()
            }
        }
    };
}
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5);

/// It prints as the input that it holds, so that a report is the same as in Rust.
#[derive(Clone)]
pub(crate) struct Sample(Arc<dyn Input>);

impl Sample {
    pub(crate) fn new(input: impl Input) -> Self {
        Self(Arc::new(input))
    }

    pub(crate) fn held<T: Input>(&self) -> &T {
        let input: &dyn Any = &*self.0;
        input.downcast_ref().expect("a generator is given only its own inputs")
    }
}

impl Input for Sample {
    fn arrays(&self) -> Vec<Array> {
        self.0.arrays()
    }
}

impl Debug for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
