//! The real and imaginary parts of something that may be complex.

use crate::{Error, Result};

/// A real part, and an imaginary one if the data is complex. Each may be a number, or a whole table
/// or matrix of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts<T> {
    pub(crate) re: T,
    pub(crate) im: Option<T>,
}

impl<T> Parts<T> {
    pub(crate) fn real(re: T) -> Self {
        Self { re, im: None }
    }

    #[cfg_attr(not(feature = "complex"), allow(dead_code))]
    pub(crate) fn complex(re: T, im: T) -> Self {
        Self { re, im: Some(im) }
    }

    pub(crate) fn is_complex(&self) -> bool {
        self.im.is_some()
    }

    pub(crate) fn as_ref(&self) -> Parts<&T> {
        Parts { re: &self.re, im: self.im.as_ref() }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        std::iter::once(&self.re).chain(&self.im)
    }

    pub(crate) fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Parts<U> {
        Parts { re: convert(self.re), im: self.im.map(convert) }
    }

    pub(crate) fn try_map<U, E>(
        self,
        mut convert: impl FnMut(T) -> Result<U, E>,
    ) -> Result<Parts<U>, E> {
        Ok(Parts { re: convert(self.re)?, im: self.im.map(convert).transpose()? })
    }

    /// The real part, for code that cannot handle complex data. The error calls the data `name`.
    pub(crate) fn into_real(self, name: &str) -> Result<T> {
        if self.is_complex() {
            return Err(Error::Invalid(format!("{name} is complex, and must be real")));
        }
        Ok(self.re)
    }
}

impl Parts<String> {
    /// Parts that are already text, as `1 - 2i`.
    pub(crate) fn joined(self) -> String {
        let Self { re, im: Some(im) } = self else { return self.re };
        let (sign, im) = im.strip_prefix('-').map_or(('+', &im[..]), |magnitude| ('-', magnitude));
        let is_plain = im.bytes().all(|byte| byte.is_ascii_digit() || b".e-".contains(&byte));
        if is_plain { format!("{re} {sign} {im}i") } else { format!("{re} {sign} ({im})i") }
    }
}
