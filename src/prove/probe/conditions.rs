//! A region's conditions as a landscape.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashSet;

use itertools::Itertools;

use crate::Rational;
use crate::number::Relation;
use crate::poly::Work;
use crate::prove::algebra::Triangle;
use crate::prove::floats::{Quotient, ROUNDING, Rough};
use crate::prove::landscape::{Landscape, Range};
use crate::prove::point::Point;
use crate::prove::region::Region;
use crate::prove::signs::Condition;
use crate::prove::symbols::{Primitive, Symbols};

pub(super) const SEED: u64 = 2018;
/// A value below this share of its terms is taken for 0.
pub(super) const NOISE: f64 = 1e-10;

fn apply(function: Primitive, argument: Rough) -> Rough {
    let value = function.of_float(argument.value);
    let slope = match function {
        Primitive::Exp => value,
        Primitive::Log => 1.0 / argument.value,
        Primitive::Root(_) if value == 0.0 => 0.0,
        Primitive::Root(_) => value / argument.value,
        Primitive::Sin | Primitive::Cos => 1.0,
        Primitive::Atan => 1.0 / (1.0 + argument.value.powi(2)),
    };
    Rough { value, size: value.abs() + slope * argument.size }
}

pub(super) struct Inequality {
    value: Quotient,
    pub(super) relation: Relation,
    /// Whether it is the condition that was added to the region's own.
    pub(super) is_wanted: bool,
}

impl Inequality {
    /// By how much it holds, beside its size. Rounding error counts against a strict inequality,
    /// and for a weak one.
    fn slack(&self, value: Rough) -> f64 {
        let value = value.relative();
        match self.relation {
            Relation::Greater => value - ROUNDING,
            Relation::AtLeast => value + ROUNDING,
            Relation::Less => -value - ROUNDING,
            Relation::AtMost => ROUNDING - value,
            Relation::NotEqual => value.abs() - ROUNDING,
            Relation::Equal => ROUNDING - value.abs(),
        }
    }
}

/// Some conditions, ready to be evaluated at many points. A point has an entry for each variable.
pub(super) struct Probe<'a> {
    pub(super) symbols: &'a Symbols,
    pub(super) conditions: Vec<&'a Condition>,
    pub(super) variables: Vec<usize>,
    pub(super) atoms: Vec<(usize, Primitive, Quotient)>,
    /// The conditions that bound one variable by a number are kept here alone.
    pub(super) ranges: Vec<Range>,
    pub(super) inequalities: Vec<Inequality>,
    pub(super) equations: Vec<(Quotient, &'a Condition)>,
    has_atoms_in_equations: bool,
    /// What one evaluation costs.
    steps: usize,
    pub(super) has_seen_inside: Cell<bool>,
    pub(super) tried: RefCell<HashSet<Vec<Rational>>>,
    triangle: OnceCell<Option<Triangle>>,
}

impl<'a> Probe<'a> {
    pub(super) fn new(region: &'a Region, wanted: Option<&'a Condition>) -> Option<Self> {
        let symbols = &region.symbols;
        let variables = symbols.variables();
        let conditions = region.assumptions().chain(wanted).collect_vec();
        let atom = |index| {
            let atom = symbols.atom(index)?;
            Some(Quotient::new(&atom.argument).map(|argument| (index, atom.function, argument)))
        };
        let atoms: Vec<_> = (0..symbols.len()).filter_map(atom).collect::<Option<_>>()?;
        let mut ranges = vec![Range::ALL; variables.len()];
        let mut inequalities = Vec::new();
        let mut equations = Vec::new();
        let mut steps = 4 + atoms.iter().map(|(.., argument)| 1 + argument.steps()).sum::<usize>();
        for (index, &condition) in conditions.iter().enumerate() {
            let Condition { value, relation, .. } = condition;
            let line = |(axis, &variable)| Some((axis, value.as_polynomial()?.as_line(variable)?));
            if let Some((axis, (slope, offset))) = variables.iter().enumerate().find_map(line)
                && *relation != Relation::NotEqual
            {
                ranges[axis].restrict(&slope, &offset, *relation);
                continue;
            }
            let value = Quotient::new(value)?;
            steps += value.steps();
            let is_wanted = wanted.is_some() && index + 1 == conditions.len();
            match *relation {
                Relation::Equal => equations.push((value, condition)),
                relation => inequalities.push(Inequality { value, relation, is_wanted }),
            }
        }
        ranges.iter().all(|range| range.low <= range.high).then(|| Self {
            symbols,
            conditions,
            variables,
            atoms,
            ranges,
            inequalities,
            has_atoms_in_equations: equations
                .iter()
                .any(|(_, it)| !symbols.atoms_in(&it.value).is_empty()),
            equations,
            steps,
            has_seen_inside: Cell::new(false),
            tried: RefCell::default(),
            triangle: OnceCell::new(),
        })
    }

    /// The values of all symbols at a point.
    pub(super) fn whole(&self, point: &[f64]) -> Vec<Rough> {
        let mut whole = self.without_atoms(point);
        for (index, function, argument) in &self.atoms {
            whole[*index] = apply(*function, argument.at(&whole));
        }
        whole
    }

    fn without_atoms(&self, point: &[f64]) -> Vec<Rough> {
        let mut whole = vec![Rough::default(); self.symbols.len()];
        self.variables.iter().zip(point).for_each(|(&at, &value)| whole[at] = value.into());
        whole
    }

    pub(super) fn floats(&self, point: &Point) -> Vec<f64> {
        self.variables.iter().map(|&at| point.values()[at].to_f64()).collect()
    }

    /// The least slack. With the `sides` of the wanted comparison, its slack is measured against
    /// those, which tells a constant that is too large even where both sides are tiny.
    pub(super) fn height(
        &self,
        point: &[f64],
        sides: Option<&[Quotient]>,
        work: &Work,
    ) -> Option<f64> {
        work.spend(self.steps)?;
        let whole = self.whole(point);
        let slack = |inequality: &Inequality| {
            let value = inequality.value.at(&whole);
            let slack = inequality.slack(value);
            match sides.filter(|_| inequality.is_wanted) {
                Some(sides) => {
                    slack * value.size
                        / sides.iter().map(|side| side.at(&whole).value.abs()).sum::<f64>()
                }
                None => slack,
            }
        };
        let lower =
            |least: f64, slack: f64| if slack < least || slack.is_nan() { slack } else { least };
        Some(self.inequalities.iter().map(slack).fold(1.0, lower))
    }

    pub(super) fn residuals(&self, point: &[f64], work: &Work) -> Vec<f64> {
        if self.equations.is_empty() {
            return Vec::new();
        }
        // The next height ends the search, if this was the last of the work.
        let _ = work.spend(if self.has_atoms_in_equations { self.steps } else { 4 });
        let whole =
            if self.has_atoms_in_equations { self.whole(point) } else { self.without_atoms(point) };
        self.equations.iter().map(|(value, _)| value.at(&whole).value).collect()
    }

    pub(super) fn on_landscape<T>(
        &self,
        sides: Option<&[Quotient]>,
        work: &Work,
        method: impl FnOnce(&Landscape) -> T,
    ) -> T {
        method(&Landscape {
            ranges: &self.ranges,
            height: &|point| self.height(point, sides, work),
            residuals: &|point| self.residuals(point, work),
        })
    }

    /// The point of the variables' values, moved onto the equations that have no atom.
    pub(super) fn on_equations(&self, values: Vec<Rational>, work: &Work) -> Option<Point> {
        let triangle = self.triangle.get_or_init(|| {
            let plain = self.conditions.iter().filter(|it| {
                it.relation == Relation::Equal && self.symbols.atoms_in(&it.value).is_empty()
            });
            let numerators = plain.filter_map(|it| Some(it.value.parts().ok()?.0.clone()));
            Triangle::new(numerators.collect(), &Work::new(100_000))
        });
        let mut whole = vec![Rational::ZERO; self.symbols.len()];
        self.variables.iter().zip(values).for_each(|(&at, value)| whole[at] = value);
        Some(Point::of_algebra(triangle.as_ref()?.settle(whole, work)?, self.symbols))
    }
}
