//! What a report says of one surrogate. A number too long to read is rounded, and marked with ≈.

use std::fmt;

use itertools::Itertools;

use super::outline::{Block, Shown};
use super::results::{Analysis, Defeat, LabelMass, Section, ValuesAt};
use super::spelling::{
    DIGITS, ROOM, cell, digits_of, exact_and_decimal, link_in_words, plain, short,
};
use crate::calibration::{Curve, Link, Piece};
use crate::number::Surd;
use crate::typeset::Token::{Decimal, Signs, Subscript};
use crate::typeset::{Case, Cases, Phrase, Table, phrase, polynomial};
use crate::{Extended, Rational, Real};

/// The most labels of a distribution, or pieces of a curve, that are listed.
const LISTED: usize = 10;

/// What a column of the table shows for a row, if that was computed.
type Column<'a> = &'a dyn Fn(&ValuesAt) -> Option<Phrase>;

/// The formula of a piece: exact, or with every coefficient rounded.
fn formula(piece: &Piece) -> Phrase {
    if piece.coefficients().iter().all(|value| value.to_string().len() <= ROOM) {
        return polynomial(piece, |size| size.into());
    }
    phrase![Signs("≈ "), polynomial(piece, |size| Decimal(size.to_decimal(DIGITS + 2)).into())]
}

fn cases(curve: &Curve) -> Cases {
    let case = |start: &Surd, end: &Surd, value| Case {
        value,
        start: short(start.clone()),
        end: short(end.clone()),
    };
    let pieces = curve.pieces();
    let (listed, rest) =
        pieces.split_at(if pieces.len() > LISTED + 1 { LISTED } else { pieces.len() });
    let mut cases = listed.iter().map(|p| case(p.start(), p.end(), formula(p))).collect_vec();
    if let [first, .., last] = rest {
        cases.push(case(first.start(), last.end(), format!("{} more pieces", rest.len()).into()));
    }
    Cases::new(curve, cases, short(curve.end()))
}

impl LabelMass {
    fn phrase(&self) -> Phrase {
        let mass = match self.probability.to_string().len() <= ROOM {
            true => phrase![Signs(" = "), &self.probability],
            false => phrase![Signs(" ≈ "), Decimal(self.probability.to_decimal(DIGITS + 2))],
        };
        phrase![Signs("P("), plain(&self.name), Signs(")"), mass]
    }
}

impl fmt::Display for LabelMass {
    /// Writes `P(dog) = 1/3`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.phrase().fmt(f)
    }
}

impl Defeat {
    fn remarks(&self) -> Vec<Phrase> {
        let labels = self.labels.iter().take(LISTED).map(LabelMass::phrase);
        let labels: Phrase = Itertools::intersperse(labels, ", ".into()).collect();
        let more = match self.labels.len().saturating_sub(LISTED) {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        let [chosen, better] = [&self.chosen, &self.better]
            .map(|role| phrase![plain(&role.name), " (risk ", short(role.risk.clone()), ")"]);
        let mut remarks = vec![
            phrase!["Worst case: ", labels, more, "."],
            phrase!["The surrogate's best scores can then pick ", chosen, " over ", better, "."],
        ];
        if self.is_limit {
            remarks.extend([
                "That is on the edge of the condition, just outside. Inside, scores that are as"
                    .into(),
                "nearly the best as one likes do the same.".into(),
            ]);
        }
        remarks
    }
}

impl fmt::Display for Defeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.remarks().iter().try_for_each(|remark| write!(f, "\n  {remark}"))
    }
}

fn level_equation(level: &Rational) -> Phrase {
    phrase![Signs("η "), exact_and_decimal(level, 2 * ROOM)]
}

impl Section {
    fn opening(&self) -> Phrase {
        let link = link_in_words(&self.link);
        let within = |bounds| phrase![": its level ", Signs("η"), " is in ", bounds];
        let predicate = match (&self.level, &self.level_bounds) {
            (Some(level), _) if level.is_zero() && self.link == Link::Argmax => {
                phrase![" is consistent: its level is 0"]
            }
            (Some(level), _) if level.is_zero() => {
                phrase![" is consistent with ", link, ": its level is 0"]
            }
            (Some(level), _) => {
                phrase![" is not consistent with ", link, ": its level ", level_equation(level)]
            }
            (None, Some(bounds)) if self.consistent.is_some() => {
                phrase![" is not consistent with ", link, within(bounds.phrase())]
            }
            (None, Some(bounds)) => {
                phrase![" may or may not be consistent with ", link, within(bounds.phrase())]
            }
            (None, None) => phrase![": its level is unknown"],
        };
        phrase!["The ", plain(&self.surrogate.to_string()), " surrogate", predicate, "."]
    }

    fn remarks(&self) -> Vec<Phrase> {
        let mut remarks = Vec::new();
        if let Some(bound) = &self.regret_bound {
            let caveat = if bound.is_best { "" } else { " A smaller factor may do." };
            remarks.push(phrase!["It has ", bound.phrase(), ".", caveat]);
        }
        remarks.extend(self.worst_case.iter().flat_map(Defeat::remarks));
        let on_links = match self.has_consistent_link {
            Some(true) => Some("Another link would make it consistent."),
            Some(false) => Some("No link would make it consistent."),
            None => (self.worst_case.is_some() && self.link == Link::Argmax).then_some(
                "Argmax picks the largest score. Another way to read the scores may do better.",
            ),
        };
        let on_order = (self.order.depends_on_order == Some(true)).then_some(
            "The level depends on the order of the predictions: the first of tied scores wins.",
        );
        remarks.extend(on_links.into_iter().chain(on_order).map(Phrase::from));
        if let Some(level) = &self.order.level_in_any_order
            && !self.order.is_ruled_out()
        {
            remarks.push(phrase![
                "The level that holds in any order is ",
                level_equation(level),
                "."
            ]);
        }
        remarks
    }

    /// `None` if nothing is known at any ε.
    fn table_of_values(&self) -> Option<Table> {
        let samples = |value: &Extended<Real>| match value.finite() {
            Some(value) if value.as_rational() != Some(&Rational::ZERO) => {
                phrase![Signs("≈ "), digits_of(value, 3)]
            }
            _ => Decimal(value.to_string()).into(),
        };
        let columns: [(Phrase, Column); 4] = [
            (Signs("ε").into(), &|row| Some(short(row.eps.clone()))),
            (Signs("H(ε)").into(), &|row| {
                let bounds = row.calibration_bounds.as_ref().map(|bounds| bounds.phrase());
                row.calibration.as_ref().map(cell).or(bounds)
            }),
            ("Theorem 3".into(), &|row| row.bound.as_ref().map(cell)),
            ("samples".into(), &|row| row.sample_complexity.as_ref().map(samples)),
        ];
        let is_known = |value: Column| self.values.iter().any(|row| value(row).is_some());
        let (heading, columns): (Vec<_>, Vec<_>) =
            columns.into_iter().filter(|(_, value)| is_known(*value)).unzip();
        let cells = |row| columns.iter().map(|value| value(row).unwrap_or("?".into())).collect();
        (columns.len() > 1)
            .then(|| Table { heading, rows: self.values.iter().map(cells).collect() })
    }
}

impl Analysis {
    pub(super) fn section_blocks(&self, section: &Section) -> Vec<Block> {
        let mut blocks = vec![Block::Verdict(section.opening())];
        blocks.extend(Some(section.remarks()).filter(|all| !all.is_empty()).map(Block::Remarks));
        blocks.extend(section.table_of_values().map(|table| Block::Table { caption: None, table }));
        if section.values.iter().any(|row| row.sample_complexity.is_some()) {
            let source = match section.curve {
                Some(_) => phrase![Signs("H")],
                None => phrase!["Theorem 3's bound"],
            };
            let radius = phrase![Signs("R = "), &self.radius];
            let q_max = phrase![Signs("Q"), Subscript("max"), Signs(" = "), &self.q_max];
            let method = "Samples: Eq. 10 on the convex envelope of ";
            let remark = phrase![method, source, ", with ", radius, " and ", q_max, "."];
            blocks.push(Block::Remarks(vec![remark]));
        }
        let curves = match (&section.curve, &section.bound_curve) {
            (curve, bound) if curve == bound => vec![(Shown::Both, curve)],
            (curve, bound) => vec![(Shown::Calibration, curve), (Shown::Bound, bound)],
        };
        for (shown, curve) in curves {
            blocks.extend(curve.iter().map(|curve| Block::Curve(shown, cases(curve))));
        }
        blocks
    }
}
