//! The report as text. A number too long to read is rounded, and marked with ≈.

use std::fmt;

use itertools::Itertools;

use super::{Reason, Report, Row, Section, Witness};
use crate::calibration::{Curve, Piece};
use crate::number::Surd;
use crate::{Extended, Rational, Real};

const DIGITS: usize = 4;
/// The longest exact number in a table or a formula.
const ROOM: usize = 21;
/// The most labels of a distribution, or pieces of a curve, that are listed.
const LISTED: usize = 10;

/// What a column of the table shows for a row, if that was computed.
type Column<'a> = &'a dyn Fn(&Row) -> Option<String>;

/// A rounded number. Only one that is too close to a tie has no decimal.
pub(super) fn decimal(value: &Real, digits: usize) -> String {
    value.to_decimal(digits).unwrap_or_else(|_| value.to_string())
}

/// `= 1/3 ≈ 0.3333`, without the part that is too long or says nothing new.
pub(super) fn exact_and_decimal(value: &Rational, room: usize) -> String {
    let (exact, rounded) = (value.to_string(), value.to_decimal(DIGITS));
    match (exact.len() <= room, value.is_integer(), rounded.parse().as_ref() == Ok(value)) {
        (true, true, _) => format!("= {exact}"),
        (true, false, true) => format!("= {exact} = {}", value.to_f64()),
        (true, false, false) => format!("= {exact} ≈ {rounded}"),
        (false, ..) => format!("≈ {rounded}"),
    }
}

fn short(value: impl Into<Surd>) -> String {
    let value: Surd = value.into();
    let exact = value.to_string();
    if exact.len() <= ROOM { exact } else { format!("≈{}", decimal(&value.into(), DIGITS + 2)) }
}

fn cell(value: &Extended) -> String {
    let both = |value| exact_and_decimal(value, ROOM).trim_start_matches("= ").to_owned();
    value.finite().map_or_else(|| value.to_string(), both)
}

/// A name that cannot break the line, or drive the terminal.
fn plain(name: &str) -> String {
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    name.chars().map(escape).collect()
}

fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let width = |col: usize| rows.iter().map(|row| row[col].chars().count()).max().unwrap_or(0);
    for row in rows {
        let cells = row.iter().enumerate().map(|(col, cell)| format!("{cell:0$}", width(col)));
        write!(f, "\n  {}", cells.format("   ").to_string().trim_end())?;
    }
    Ok(())
}

/// The formula of a piece: exact, or with every coefficient rounded.
fn formula(piece: &Piece) -> String {
    let is_exact = piece.coefficients().iter().all(|value| value.to_string().len() <= ROOM);
    let mut sum = String::from(if is_exact { "" } else { "≈ " });
    let terms = piece.coefficients().iter().zip(["", " ε", " ε²"]).rev();
    for (index, (value, power)) in terms.filter(|(value, _)| !value.is_zero()).enumerate() {
        sum += match (index, value.is_negative()) {
            (0, false) => "",
            (0, true) => "-",
            (_, false) => " + ",
            (_, true) => " - ",
        };
        let size =
            if is_exact { value.abs().to_string() } else { value.abs().to_decimal(DIGITS + 2) };
        sum += &if size == "1" && !power.is_empty() { power.trim().into() } else { size + power };
    }
    if sum.is_empty() { "0".into() } else { sum }
}

fn write_curve(f: &mut fmt::Formatter<'_>, heading: &str, curve: &Curve) -> fmt::Result {
    let row = |start: &Surd, end: &Surd, value| {
        vec![format!("on ({}, {}]", short(start.clone()), short(end.clone())), value]
    };
    let pieces = curve.pieces();
    let (listed, rest) =
        pieces.split_at(if pieces.len() > LISTED + 1 { LISTED } else { pieces.len() });
    let mut rows = listed.iter().map(|p| row(p.start(), p.end(), formula(p))).collect_vec();
    if let [first, .., last] = rest {
        rows.push(row(first.start(), last.end(), format!("{} more pieces", rest.len())));
    }
    rows.push(vec![format!("above {}", short(curve.end())), "inf".into()]);
    write!(f, "\n\n  {heading}")?;
    rows.iter_mut().for_each(|row| row[0].insert_str(0, "  "));
    write_table(f, &rows)
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = self.labels.iter().take(LISTED).map(|(_, name, mass)| {
            let mass = short(mass.clone());
            let relation =
                mass.strip_prefix('≈').map_or(format!("= {mass}"), |rest| format!("≈ {rest}"));
            format!("P({}) {relation}", plain(name))
        });
        write!(f, "\n  Worst case: {}", labels.format(", "))?;
        if self.labels.len() > LISTED {
            write!(f, " and {} more", self.labels.len() - LISTED)?;
        }
        let [chosen, better] = [&self.chosen, &self.better]
            .map(|(name, risk)| format!("{} (risk {})", plain(name), short(risk.clone())));
        write!(f, ".\n  The surrogate's best scores can then pick {chosen} over {better}.")
    }
}

impl Report {
    fn write_section(&self, f: &mut fmt::Formatter<'_>, section: &Section) -> fmt::Result {
        write!(f, "\n\nThe {} surrogate", section.surrogate)?;
        match section.level.as_ref().map(|level| &level.value) {
            None => write!(f, ": its level is unknown.")?,
            Some(level) if level.is_zero() => write!(f, " is consistent: its level is 0.")?,
            Some(level) => write!(
                f,
                " is not consistent: its level η {}.",
                exact_and_decimal(level, 2 * ROOM)
            )?,
        }
        if let Some(witness) = section.witness(&self.request.loss) {
            write!(f, "{witness}")?;
        }
        let samples = |value: &Extended<Real>| match value.finite() {
            Some(value) if value.as_rational() != Some(&Rational::ZERO) => {
                format!("≈ {}", decimal(value, 3))
            }
            _ => value.to_string(),
        };
        let columns: [(&str, Column); 4] = [
            ("ε", &|row| Some(short(row.eps.clone()))),
            ("H(ε)", &|row| row.calibration.as_ref().map(cell)),
            ("Theorem 3", &|row| row.bound.as_ref().map(cell)),
            ("samples", &|row| row.sample_complexity.as_ref().map(samples)),
        ];
        let is_known = |value: Column| section.rows.iter().any(|row| value(row).is_some());
        let columns = columns.iter().filter(|(_, value)| is_known(*value)).collect_vec();
        if columns.len() > 1 {
            let heading = columns.iter().map(|(name, _)| name.to_string()).collect();
            let cells =
                |row| columns.iter().map(|(_, value)| value(row).unwrap_or("?".into())).collect();
            writeln!(f)?;
            write_table(
                f,
                &[heading].into_iter().chain(section.rows.iter().map(cells)).collect_vec(),
            )?;
        }
        if section.rows.iter().any(|row| row.sample_complexity.is_some()) {
            let source = if section.curve.is_some() { "H" } else { "Theorem 3's bound" };
            let (radius, q_max) = (&self.request.radius, &self.request.q_max);
            write!(
                f,
                "\n  Samples: Eq. 10 on the convex envelope of {source}, with R = {radius} and Q_max = {q_max}."
            )?;
        }
        match (&section.curve, &section.bound_curve) {
            (Some(curve), Some(bound)) if curve == bound => {
                write_curve(f, "H(ε), which equals Theorem 3's bound", curve)
            }
            (curve, bound) => {
                curve.iter().try_for_each(|curve| write_curve(f, "H(ε)", curve))?;
                bound.iter().try_for_each(|bound| write_curve(f, "Theorem 3's bound", bound))
            }
        }
    }

    fn write_trade_off(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = ["depth", "blocks", "level", "weight of ε²", "at ε"].map(String::from).into();
        let rows = self.trade_off.iter().map(|row| {
            let (weight, eps) = match &row.weight {
                Some(weight) => {
                    (cell(&weight.value), weight.eps.clone().map(short).unwrap_or_default())
                }
                None => ("?".into(), String::new()),
            };
            vec![
                row.depth.to_string(),
                row.blocks.to_string(),
                cell(&row.level.clone().into()),
                weight,
                eps,
            ]
        });
        write!(f, "\n\nThe trade-off in Theorem 3, with one score for each block of leaves:")?;
        write_table(f, &[heading].into_iter().chain(rows).collect_vec())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let request = &self.request;
        let rank = |which: usize| {
            self.ranks.map_or(String::new(), |ranks| format!(", rank {}", ranks[which]))
        };
        let (k, m) = (request.loss.rows(), request.loss.cols());
        writeln!(
            f,
            "Loss    {}: {k} predictions × {m} labels{}",
            plain(&request.loss_source),
            rank(0)
        )?;
        writeln!(
            f,
            "Scores  {}: {k} × {}{}",
            plain(&request.scores_source),
            request.scores.cols(),
            rank(1)
        )?;
        write!(f, "Rules   ties {}, baseline {}", request.ties, request.baseline)?;
        if !self.trade_off.is_empty() {
            self.write_trade_off(f)?;
        }
        self.sections.iter().try_for_each(|section| self.write_section(f, section))?;
        if !self.left_out.is_empty() {
            write!(f, "\n\nLeft out:")?;
        }
        self.left_out
            .iter()
            .try_for_each(|part| write!(f, "\n  {}: {}", part.what, part.reason))?;
        if self.left_out.iter().any(|part| matches!(part.reason, Reason::OutOfTime)) {
            write!(f, "\nA long --timeout allows more time.")?;
        }
        Ok(())
    }
}
