//! The report as one long table, with a value on each line.

use itertools::Itertools;

use super::results::{Analysis, OrderDependence, Section, ValuesAt};
use super::spelling::rounded;
use crate::calibration::Curve;
use crate::{Extended, Rational, Real, Result};

const HEADER: [&str; 7] = ["quantity", "surrogate", "depth", "eps", "name", "exact", "decimal"];
/// A curve is listed at this many equal steps, and at the report's own values of ε.
const STEPS: i64 = 100;

#[derive(Clone, Default)]
struct Line {
    surrogate: String,
    depth: String,
    eps: String,
    name: String,
}

impl Line {
    /// Decimals are what other programs read, so ε is a fraction only if it has no short one.
    fn at(&self, eps: &Rational) -> Self {
        let short = eps.to_f64().to_string();
        let eps = if short.parse().as_ref() == Ok(eps) { short } else { eps.to_string() };
        Self { eps, ..self.clone() }
    }

    /// A spreadsheet would run a name such as `=1+1`; a leading quote keeps it text.
    fn named(&self, name: &str) -> Self {
        let is_formula =
            name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(['\t', '\r']);
        let name = crate::text::printable(name);
        Self { name: if is_formula { format!("'{name}") } else { name.into() }, ..self.clone() }
    }

    fn with(&self, quantity: &str, value: impl Into<Extended>) -> [String; 7] {
        let value = value.into();
        self.with_text(quantity, value.to_string(), &value.map(Real::from))
    }

    fn with_order(&self, order: &OrderDependence) -> Option<[String; 7]> {
        let level = order.level_in_any_order.clone().filter(|_| !order.is_ruled_out())?;
        Some(self.with("level_in_any_order", level))
    }

    fn with_text(&self, quantity: &str, exact: String, value: &Extended<Real>) -> [String; 7] {
        let Self { surrogate, depth, eps, name } = self.clone();
        [quantity.into(), surrogate, depth, eps, name, exact, rounded(value)]
    }
}

impl Section {
    /// One function, from its curve, or else from the values that were tabulated.
    fn samples(
        &self,
        curve: Option<&Curve>,
        tabulated: fn(&ValuesAt) -> Option<Extended>,
    ) -> Result<Vec<(Rational, Extended)>> {
        let Some(curve) = curve else {
            return Ok(self
                .values
                .iter()
                .filter_map(|row| Some((row.eps.clone(), tabulated(row)?)))
                .collect());
        };
        let grid = (0..=STEPS).map(|step| curve.end() * Rational::new(step, STEPS));
        let grid = grid.chain(self.values.iter().map(|row| row.eps.clone())).sorted().dedup();
        grid.map(|eps| Ok((eps.clone(), curve.at(&eps)?))).collect()
    }
}

impl Analysis {
    fn lines(&self) -> Result<Vec<[String; 7]>> {
        let mut lines = vec![HEADER.map(String::from)];
        for section in &self.surrogates {
            let line = Line { surrogate: section.surrogate.to_string(), ..Line::default() };
            lines.extend(section.level.iter().map(|level| line.with("level", level.clone())));
            lines.extend(line.with_order(&section.order));
            if let Some(case) = &section.worst_case {
                for (quantity, role) in
                    [("chosen_risk", &case.chosen), ("better_risk", &case.better)]
                {
                    lines.push(line.named(&role.name).with(quantity, role.risk.clone()));
                }
                for label in &case.labels {
                    lines.push(
                        line.named(&label.name).with("probability", label.probability.clone()),
                    );
                }
            }
            for (quantity, values) in [
                (
                    "calibration",
                    section.samples(section.curve.as_ref(), |row| row.calibration.clone())?,
                ),
                ("bound", section.samples(section.bound_curve.as_ref(), |row| row.bound.clone())?),
            ] {
                lines.extend(
                    values.into_iter().map(|(eps, value)| line.at(&eps).with(quantity, value)),
                );
            }
            lines.extend(section.values.iter().filter_map(|row| {
                let value = row.sample_complexity.as_ref()?;
                Some(line.at(&row.eps).with_text("sample_complexity", String::new(), value))
            }));
        }
        for row in &self.trade_off {
            let line = Line {
                surrogate: "quadratic".into(),
                depth: row.depth.to_string(),
                ..Line::default()
            };
            lines.push(line.with("blocks", Rational::from(row.blocks)));
            lines.push(line.with("level", row.level.clone()));
            lines.extend(line.with_order(&row.order));
            lines.extend(row.weight.iter().map(|weight| {
                let line = row.eps.as_ref().map_or(line.clone(), |eps| line.at(eps));
                line.with("weight", weight.clone())
            }));
        }
        Ok(lines)
    }

    /// The report as one long table, with a value on each line.
    pub fn to_csv(&self) -> Result<String> {
        let mut writer = ::csv::Writer::from_writer(Vec::new());
        for line in self.lines()? {
            writer.write_record(line).expect("lines of one length can be written to memory");
        }
        let bytes = writer.into_inner().expect("memory needs no flushing");
        Ok(String::from_utf8(bytes).expect("every field is a string"))
    }
}
