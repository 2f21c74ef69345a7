//! Steps from an input to one that is easier to read.

use std::ops::Range;

use itertools::Itertools;

use super::generator::{Generator, replaced};
use super::moves::power_of_two;

/// Each step costs an audit, so more floats than this are only shortened all together.
const MOST_FLOATS: usize = 32;

/// Ways to shorten a number, boldest first.
#[derive(Clone, Copy)]
enum Cut {
    To(f64),
    Digits(usize),
    Bits(i64),
    Sign,
}

impl Cut {
    fn all() -> impl Iterator<Item = Self> {
        let digits = [1, 2, 3, 5, 7, 10, 13].map(Self::Digits);
        let bits = [1, 4, 13, 27].map(Self::Bits);
        [Self::To(0.0), Self::To(1.0), Self::Sign].into_iter().chain(digits).chain(bits)
    }

    fn apply(self, value: f64) -> f64 {
        match self {
            Self::To(other) => other,
            Self::Digits(digits) => format!("{value:.*e}", digits - 1).parse().unwrap_or(value),
            Self::Bits(bits) if value.is_normal() => {
                let unit = power_of_two(value.abs().log2().floor() as i64 + 1 - bits);
                (value / unit).round() * unit
            }
            Self::Bits(_) => value,
            Self::Sign => value.abs(),
        }
    }
}

/// The same digits, with the decimal point moved this many places to the left.
fn shifted(value: f64, places: i32) -> f64 {
    let shift = || {
        let text = format!("{value:e}");
        let (digits, exponent) = text.split_once('e')?;
        format!("{digits}e{}", exponent.parse::<i32>().ok()? - places).parse().ok()
    };
    shift().unwrap_or(value)
}

/// Shifts that bring a number all or part of the way to a size near 1.
fn shifts(value: f64) -> impl Iterator<Item = i32> {
    let exponent = if value == 0.0 || value.is_infinite() { 0.0 } else { value.abs().log10() };
    std::iter::successors(Some(exponent.round() as i32), |places| Some(places / 2))
        .take_while(|&places| places != 0)
}

/// The inputs whose floats have fewer digits, zeros apart, or as many and are nearer to 1 in size.
pub(super) fn shortened<G: Generator>(generator: &G, input: &G::Input) -> Vec<G::Input> {
    let floats = generator.floats(input);
    let Some(largest) = floats.iter().map(|float| float.abs()).reduce(f64::max) else {
        return Vec::new();
    };
    let each = |change: &dyn Fn(f64) -> f64| floats.iter().map(|&float| change(float)).collect();
    let mut candidates: Vec<Vec<f64>> = Vec::new();
    candidates.extend(Cut::all().map(|cut| each(&|float| cut.apply(float))));
    candidates.extend(shifts(largest).map(|places| each(&|float| shifted(float, places))));
    candidates.push(each(&|_| floats[0]));
    if (2..=MOST_FLOATS).contains(&floats.len()) {
        for (cut, (at, &float)) in Cut::all().cartesian_product(floats.iter().enumerate()) {
            candidates.push(replaced(&floats, at, cut.apply(float)));
        }
        for (at, &float) in floats.iter().enumerate() {
            let nearer = shifts(float).map(|places| shifted(float, places));
            candidates.extend(nearer.map(|float| replaced(&floats, at, float)));
        }
    }
    let cost = |input: &G::Input| {
        let distance = |float: f64| if float == 0.0 { 0.0 } else { 1.0 + float.abs().ln().abs() };
        let distances = generator.floats(input).into_iter().map(distance);
        (format!("{input:?}").replace(['0', '.'], "").len(), distances.sum::<f64>())
    };
    let limit = cost(input);
    let bits = |floats: &Vec<f64>| floats.iter().map(|float| float.to_bits()).collect_vec();
    let inputs = candidates.iter().filter_map(|floats| generator.with_floats(input, floats));
    inputs
        .unique_by(|input| bits(&generator.floats(input)))
        .filter(|input| cost(input) < limit)
        .collect()
}

/// The runs of entries to try a list without, longest first. A long list loses at least an eighth.
pub(super) fn removable_runs(length: usize) -> Vec<Range<usize>> {
    let shortest = if length <= MOST_FLOATS { 1 } else { length / 8 };
    let sizes = std::iter::successors(Some(length / 2), |size| Some(size / 2));
    let runs = sizes
        .take_while(|&size| size >= shortest)
        .flat_map(|size| (0..=length - size).step_by(size).map(move |start| start..start + size));
    runs.collect()
}
