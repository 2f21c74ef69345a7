//! The inputs of a formula, and the traced forms in which it gets them.

use std::vec;

use itertools::Itertools;
#[cfg(feature = "complex")]
use num_complex::Complex;

use super::traced::Traced;
use crate::metric::scalar::Sealed as Scalar;
use crate::{Rational, Real};

/// The input of a formula. The trait is sealed.
///
/// | Input | The formula gets |
/// |---|---|
/// | A float of any format, a [`Rational`] or a [`Real`] | A [`Traced`] |
/// | A `Complex` of one | A `Complex<Traced>` |
/// | An integer or a `bool`, such as a label | The same |
/// | A slice, an array or a `Vec` | A slice. Its rows, if it has any, are `Vec`s |
/// | A tuple of up to four inputs | A tuple |
pub trait Argument: Sealed {
    /// What the formula gets.
    type View<'a>;

    #[doc(hidden)]
    type Owned: 'static;

    /// Appends the real numbers in it.
    #[doc(hidden)]
    fn flatten(&self, numbers: &mut Vec<Traced>);

    /// The same input with other numbers in their places.
    #[doc(hidden)]
    fn rebuild(&self, numbers: &mut vec::IntoIter<Traced>) -> Self::Owned;

    #[doc(hidden)]
    fn view(owned: &Self::Owned) -> Self::View<'_>;

    /// Its type and its value, as Rust.
    #[doc(hidden)]
    fn source(&self) -> [String; 2];
}

pub trait Sealed {}

pub(crate) fn numbers_of(argument: &(impl Argument + ?Sized)) -> Vec<Traced> {
    let mut numbers = Vec::new();
    argument.flatten(&mut numbers);
    numbers
}

fn source_of<T: Scalar>(number: &T) -> [String; 2] {
    [T::PRIMITIVE.unwrap_or("Rational").to_owned(), number.literal()]
}

/// A real number. One implementation of [`Argument`] serves them all, so that a closure's parameter
/// has a known type even when the input is a literal such as `2.0`.
pub trait RealInput {
    fn traced(&self) -> Traced;
    fn source(&self) -> [String; 2];
}

impl<T: RealInput> Sealed for T {}
impl<T: RealInput> Argument for T {
    type View<'a> = Traced;
    type Owned = Traced;

    fn flatten(&self, numbers: &mut Vec<Traced>) {
        numbers.push(self.traced());
    }

    fn rebuild(&self, numbers: &mut vec::IntoIter<Traced>) -> Traced {
        numbers.next().expect("there is a number for each that was flattened")
    }

    fn view(owned: &Traced) -> Traced {
        *owned
    }

    fn source(&self) -> [String; 2] {
        RealInput::source(self)
    }
}

macro_rules! numbers {
    ($($number:ty: $traced:expr, $source:expr;)+) => {$(
        impl RealInput for $number {
            fn traced(&self) -> Traced {
                $traced(Clone::clone(self)).into()
            }

            fn source(&self) -> [String; 2] {
                $source(self)
            }
        }
    )+};
}
numbers! {
    f32: f64::from, source_of;
    f64: f64::from, source_of;
    Rational: Real::from, source_of;
    Real: Real::from, |real: &Real| ["Real".to_owned(), real.to_string()];
}
#[cfg(feature = "half")]
numbers! {
    half::f16: f64::from, source_of;
    half::bf16: f64::from, source_of;
}

macro_rules! labels {
    ($($label:ty),+) => {$(
        impl Sealed for $label {}
        impl Argument for $label {
            type View<'a> = Self;
            type Owned = Self;

            fn flatten(&self, _: &mut Vec<Traced>) {}

            fn rebuild(&self, _: &mut vec::IntoIter<Traced>) -> Self {
                *self
            }

            fn view(owned: &Self) -> Self {
                *owned
            }

            fn source(&self) -> [String; 2] {
                source_of(self)
            }
        }
    )+};
}
labels!(bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

#[cfg(feature = "complex")]
impl<T> Sealed for Complex<T> {}
#[cfg(feature = "complex")]
impl<T: RealInput> Argument for Complex<T> {
    type View<'a> = Complex<Traced>;
    type Owned = Complex<Traced>;

    fn flatten(&self, numbers: &mut Vec<Traced>) {
        numbers.extend([self.re.traced(), self.im.traced()]);
    }

    fn rebuild(&self, numbers: &mut vec::IntoIter<Traced>) -> Complex<Traced> {
        Complex::new(self.re.rebuild(numbers), self.im.rebuild(numbers))
    }

    fn view(owned: &Complex<Traced>) -> Complex<Traced> {
        *owned
    }

    fn source(&self) -> [String; 2] {
        let [[kind, re], [_, im]] = [&self.re, &self.im].map(RealInput::source);
        [format!("Complex<{kind}>"), format!("Complex::new({re}, {im})")]
    }
}

macro_rules! lists {
    ($([$($generics:tt)+] $list:ty;)+) => {$(
        impl<$($generics)+> Sealed for $list {}
        impl<$($generics)+> Argument for $list {
            type View<'a> = &'a [A::Owned];
            type Owned = Vec<A::Owned>;

            fn flatten(&self, numbers: &mut Vec<Traced>) {
                self.iter().for_each(|item| item.flatten(numbers));
            }

            fn rebuild(&self, numbers: &mut vec::IntoIter<Traced>) -> Self::Owned {
                self.iter().map(|item| item.rebuild(numbers)).collect()
            }

            fn view(owned: &Self::Owned) -> Self::View<'_> {
                owned
            }

            fn source(&self) -> [String; 2] {
                let kind = self.first().map_or("_".into(), |first| first.source()[0].clone());
                let items = self.iter().map(|item| item.source()[1].clone()).join(", ");
                [format!("[{kind}; {}]", self.len()), format!("[{items}]")]
            }
        }
    )+};
}
lists! {
    [A: Argument] [A];
    [A: Argument] Vec<A>;
    [A: Argument, const N: usize] [A; N];
    [A: Argument] &[A];
    [A: Argument] &Vec<A>;
    [A: Argument, const N: usize] &[A; N];
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),+))+) => {$(
        impl<$($part),+> Sealed for ($($part),+) {}
        impl<$($part: Argument),+> Argument for ($($part),+) {
            type View<'a> = ($($part::View<'a>),+);
            type Owned = ($($part::Owned),+);

            fn flatten(&self, numbers: &mut Vec<Traced>) {
                $(self.$index.flatten(numbers);)+
            }

            fn rebuild(&self, numbers: &mut vec::IntoIter<Traced>) -> Self::Owned {
                ($(self.$index.rebuild(numbers)),+)
            }

            fn view(owned: &Self::Owned) -> Self::View<'_> {
                ($($part::view(&owned.$index)),+)
            }

            fn source(&self) -> [String; 2] {
                let parts = [$(self.$index.source()),+];
                [0, 1].map(|half| format!("({})", parts.iter().map(|part| &part[half]).join(", ")))
            }
        }
    )+};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
