//! Values as LaTeX.

use itertools::Itertools;

use super::value::Value;
use crate::calibration::Curve;
use crate::lang::value::{self as language, Sample, Scalar, SmoothCurve};
use crate::loss::{Loss, Tree};
use crate::number::Surd;
use crate::typeset::Token::{Decimal, Exact, Signs};
use crate::typeset::latex::{self, environment, math, rows};
use crate::typeset::{Case, Cases, Phrase, phrase, polynomial};
use crate::{Limit, Rational, Real, Result, control};

const ENTRIES: Limit = Limit::new("the entries of a value to typeset", 5000);
const CHARACTERS: Limit = Limit::new("the characters of all those entries", 50_000);
const NESTING: Limit = Limit::new("the nesting of a value to typeset", 20);

/// The digits of an irrational number that has no formula, unless others are asked for.
const DIGITS: usize = 15;
/// amsmath's matrices take no more.
const MATRIX_COLUMNS: usize = 10;
const LEAVES_NAMED: usize = 10;

/// Counts what it writes, so that a large value is refused before much of it is written.
#[derive(Default)]
struct Writer {
    digits: Option<usize>,
    entries: usize,
    characters: usize,
    depth: usize,
    /// Whether a number was rounded, and no ≈ says so yet.
    has_rounded: bool,
}

fn bracketed(inside: &str) -> String {
    format!(r"\left[{inside}\right]")
}

/// The names, unless they are only the indices.
fn own_names(count: usize, name: impl Fn(usize) -> String) -> Option<Vec<String>> {
    let names = (0..count).map(name).collect_vec();
    names.iter().enumerate().any(|(index, name)| *name != index.to_string()).then_some(names)
}

impl Writer {
    fn count(&mut self, entry: Phrase) -> Result<Phrase> {
        self.entries += 1;
        self.characters += entry.to_string().chars().count();
        ENTRIES.check(self.entries)?;
        CHARACTERS.check(self.characters)?;
        control::poll().map(|()| entry)
    }

    fn words(&mut self, words: &str) -> Result<String> {
        Ok(math(&self.count(words.into())?))
    }

    fn rounded(&mut self, value: &Real, digits: usize) -> Result<Phrase> {
        CHARACTERS.check(digits)?;
        let decimal = value.to_decimal(digits)?;
        let is_exact =
            value.as_rational().is_some_and(|value| decimal.parse().as_ref() == Ok(value));
        self.has_rounded |= !is_exact;
        self.count(Decimal(decimal).into())
    }

    fn surd(&mut self, value: &Surd) -> Result<Phrase> {
        if let Some(digits) = self.digits {
            return self.rounded(&value.clone().into(), digits);
        }
        // A digit holds less than four bits.
        CHARACTERS.check(value.bits() / 4)?;
        self.count(Exact(value.clone()).into())
    }

    fn rational(&mut self, value: &Rational) -> Result<Phrase> {
        self.surd(&value.clone().into())
    }

    fn real(&mut self, value: &Real) -> Result<Phrase> {
        match (value.as_surd(), self.digits) {
            (_, Some(digits)) => return self.rounded(value, digits),
            (Some(surd), None) => return self.surd(surd),
            (None, None) => {}
        }
        // Where both bounds round alike, so does the number.
        let ends = value.decimal_bounds()?;
        let round = |end: &String| Some(end.parse::<Rational>().ok()?.to_decimal(DIGITS));
        match (ends.each_ref().map(round), ends) {
            ([Some(lower), Some(upper)], _) if lower == upper => {
                self.has_rounded = true;
                self.count(Decimal(lower).into())
            }
            (_, [lower, upper]) => {
                self.count(phrase!["between ", Decimal(lower), " and ", Decimal(upper)])
            }
        }
    }

    fn complex(&mut self, [re, im]: &[Scalar; 2]) -> Result<String> {
        let is_sum = |part: &str| [" + ", " - ", r"\text"].iter().any(|sign| part.contains(sign));
        let grouped = |part: String| format!(r"\left({part}\right)");
        let real = match (self.scalar(re)?, re) {
            (_, Scalar::Rational(value)) if value.is_zero() => None,
            (bounds, _) if bounds.starts_with(r"\text") => Some(grouped(bounds)),
            (real, _) => Some(real),
        };
        let factor = self.scalar(im)?;
        let factor = if is_sum(&factor) { grouped(factor) } else { factor };
        let (sign, size) = factor.strip_prefix('-').map_or(("+", &factor[..]), |size| ("-", size));
        let imaginary = if size == "1" { "i".into() } else { format!(r"{size}\,i") };
        Ok(match real {
            Some(real) => format!("{real} {sign} {imaginary}"),
            None => format!("{}{imaginary}", sign.trim_matches('+')),
        })
    }

    fn scalar(&mut self, value: &Scalar) -> Result<String> {
        Ok(math(&match value {
            Scalar::Rational(value) => self.rational(value)?,
            Scalar::Complex(parts) => return self.complex(parts),
            Scalar::Infinite { .. } => self.count(Decimal(value.to_string()).into())?,
            _ => self.real(&value.real()?)?,
        }))
    }

    fn cells(
        &mut self,
        matrix: &language::Value,
        [rows, cols]: [usize; 2],
    ) -> Result<Vec<Vec<String>>> {
        ENTRIES.check_product([rows, cols])?;
        let row = |row| (0..cols).map(|col| self.unmarked(&matrix.entry(row, col))).collect();
        (0..rows).map(row).collect()
    }

    /// The entries under the names of the labels and beside those of the predictions, if the loss
    /// has any.
    fn with_names(&mut self, loss: &Loss, cells: &[Vec<String>]) -> Result<Option<String>> {
        let predictions = own_names(loss.rows(), |row| loss.prediction_name(row));
        let labels = own_names(loss.cols(), |col| loss.label_name(col));
        if predictions.is_none() && labels.is_none() {
            return Ok(None);
        }
        let mut cells = cells.to_vec();
        for (row, name) in cells.iter_mut().zip(predictions.iter().flatten()) {
            row.insert(0, self.words(name)?);
        }
        let (side, corner) = if predictions.is_some() { ("l|", " & ") } else { ("", "") };
        let mut body = rows(cells);
        if let Some(labels) = labels {
            let heading: Vec<_> = labels.iter().map(|name| self.words(name)).try_collect()?;
            body = format!("{corner}{} \\\\\n\\hline\n{body}", heading.join(" & "));
        }
        Ok(Some(environment("array", Some(&format!("{side}{}", "c".repeat(loss.cols()))), &body)))
    }

    fn matrix(
        &mut self,
        matrix: &language::Value,
        sides @ [_, cols]: [usize; 2],
    ) -> Result<String> {
        let cells = self.cells(matrix, sides)?;
        if let language::Value::Matrix(loss) = matrix
            && let Some(named) = self.with_names(loss, &cells)?
        {
            return Ok(named);
        }
        Ok(match cols <= MATRIX_COLUMNS {
            true => environment("bmatrix", None, &rows(cells)),
            false => bracketed(&environment("array", Some(&"c".repeat(cols)), &rows(cells))),
        })
    }

    fn list(&mut self, list: &language::Value) -> Result<String> {
        ENTRIES.check(list.items()?.len())?;
        if let Some(&[rows, cols]) = list.shape().as_deref()
            && rows > 0
            && cols > 0
        {
            return self.matrix(list, [rows, cols]);
        }
        self.count(Phrase::default())?;
        let items: Vec<_> = list.items()?.map(|item| self.unmarked(&item)).try_collect()?;
        Ok(bracketed(&if items.is_empty() { r"\,".into() } else { items.join(r",\ ") }))
    }

    fn record(&mut self, fields: &[(&str, language::Value)]) -> Result<String> {
        let row = |(name, value): &(&str, language::Value)| {
            Ok(vec![self.words(&format!("{name}:"))?, self.marked(value)?])
        };
        let cells = fields.iter().map(row).collect::<Result<Vec<_>>>()?;
        Ok(format!(r"\left\{{{}\right\}}", environment("array", Some("ll"), &rows(cells))))
    }

    fn curve(&mut self, curve: &Curve) -> Result<String> {
        let mut cases = Vec::new();
        for piece in curve.pieces() {
            let mut failure = Ok(());
            let value = polynomial(piece, |size| {
                self.rational(size).map_err(|error| failure = Err(error)).unwrap_or_default()
            });
            failure?;
            cases.push(Case {
                value,
                start: self.surd(piece.start())?,
                end: self.surd(piece.end())?,
            });
        }
        Ok(latex::cases(&Cases::new(curve, cases, self.rational(&curve.end())?)))
    }

    fn smooth_curve(&mut self, curve: &SmoothCurve) -> Result<String> {
        let samples = curve.shown_samples(self.digits)?;
        let row = |sample: &Sample| {
            let [lower, upper] = sample.ends();
            let known = match (sample.lower.finite(), lower == upper) {
                (Some(value), true) => phrase![Signs("= "), value],
                (None, true) => phrase![Signs("= "), Decimal(lower)],
                (_, false) => {
                    phrase![Signs("∈ ["), Decimal(lower), Signs(", "), Decimal(upper), Signs("]")]
                }
            };
            let eps = math(&self.count(phrase![&sample.eps])?);
            Ok(vec![format!(r"H\left({eps}\right)"), math(&self.count(known)?)])
        };
        let cells = samples.iter().map(row).collect::<Result<Vec<_>>>()?;
        Ok(environment("aligned", None, &rows(cells)))
    }

    fn tree(&mut self, summary: &str, tree: &Tree) -> Result<String> {
        let leaves = tree.leaf_names();
        let named = leaves.iter().take(LEAVES_NAMED).format(", ");
        let rest = if leaves.len() > LEAVES_NAMED { ", …" } else { "" };
        self.words(&format!("{summary}: {named}{rest}"))
    }

    fn unmarked(&mut self, value: &language::Value) -> Result<String> {
        use language::Value::*;
        NESTING.check(self.depth)?;
        self.depth += 1;
        let written = match value {
            Bool(_) | Function(_) => self.words(&value.to_string()),
            Number(number) => self.scalar(&number.exact),
            Text(text) => self.words(&format!("“{text}”")),
            List(_) | Matrix(_) => self.list(value),
            Record(fields) => self.record(fields),
            Curve(curve) => self.curve(curve),
            SmoothCurve(curve) => self.smooth_curve(curve),
            Tree(tree) => self.tree(&value.to_string(), tree),
        };
        self.depth -= 1;
        written
    }

    /// One ≈ stands before all of a value in which some number is rounded.
    fn marked(&mut self, value: &language::Value) -> Result<String> {
        let outer = std::mem::take(&mut self.has_rounded);
        let written = self.unmarked(value)?;
        let has_rounded = std::mem::replace(&mut self.has_rounded, outer);
        Ok(if has_rounded { format!(r"\approx {written}") } else { written })
    }
}

impl Value {
    /// The value in LaTeX's math mode, without dollar signs. It needs only amsmath, and MathJax and
    /// KaTeX can show it too. It starts with `\approx` if a number in it is rounded.
    ///
    /// ```
    /// use calibrex::Rational;
    /// use calibrex::engine::Value;
    ///
    /// let value = Value::from(Rational::new(-2, 3));
    /// assert_eq!(value.to_latex()?, r"-\frac{2}{3}");
    /// assert_eq!(value.with_digits(3)?.to_latex()?, r"\approx -0.667");
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn to_latex(&self) -> Result<String> {
        Writer { digits: self.digits.count(), ..Writer::default() }.marked(&self.exact)
    }
}
