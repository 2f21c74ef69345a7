//! The ready audits' thresholds, both ways: stable routines pass, and their spoilt results fail.

use calibrex::audit::{Tolerance, Verdict};

use crate::routines::{Inputs, Library, Number, Routine, Rows};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Spoiler {
    Negated,
    Scaled,
    F16,
    Bf16,
}

const SPOILERS: [Spoiler; 4] = [Spoiler::Negated, Spoiler::Scaled, Spoiler::F16, Spoiler::Bf16];
const LIBRARIES: [Library; 2] = [Library::Faer, Library::Nalgebra];

impl Spoiler {
    fn spoil<T: Number>(self, rows: &Rows<T>) -> Rows<T> {
        let to_bits = |value: f64, bits: u32| {
            let dropped = f64::MANTISSA_DIGITS - bits;
            f64::from_bits((value.to_bits() + (1 << (dropped - 1))) >> dropped << dropped)
        };
        let spoil = |value: f64| match self {
            Self::Negated => -value,
            Self::Scaled => 1.1 * value,
            Self::F16 => to_bits(value, 11),
            Self::Bf16 => to_bits(value, 8),
        };
        rows.iter().map(|row| row.iter().map(|&x| T::from_f64(spoil(x.into()))).collect()).collect()
    }
}

/// Entries from `low` to 1, times a factor that keeps the determinant within the range of `f32`.
fn inputs<T: Number>(side: usize, low: f64) -> Inputs<T> {
    let mut rng = fastrand::Rng::with_seed(side as u64);
    let factor = (12.0 * std::f64::consts::E / side as f64).sqrt() / (1.0 - low);
    let mut random = |cols: usize| -> Rows<T> {
        let mut entry = |_| T::from_f64(factor * (low + (1.0 - low) * rng.f64()));
        (0..side).map(|_| (0..cols).map(&mut entry).collect()).collect()
    };
    let square = random(side);
    let symmetric = (0..side).map(|i| (0..side).map(|j| square[i.min(j)][i.max(j)]).collect());
    Inputs { symmetric: symmetric.collect(), tall: random(side / 2), b: random(1), square }
}

/// Whether a stable algorithm may lose about as much as rounding to 16 bits does.
fn is_too_coarse<T: Number>(routine: Routine, inputs: &Inputs<T>) -> bool {
    // In a large positive matrix, one singular value dwarfs the others.
    let is_lopsided =
        inputs.square.len() >= 400 && inputs.square.iter().flatten().all(|&x| x.into() >= 0.0);
    size_of::<T>() == 4
        && match routine {
            Routine::Det | Routine::Cond => true,
            Routine::Projector | Routine::Eigenvalues => is_lopsided,
            _ => false,
        }
}

/// Audits each library's results, and then the last library's with one part spoilt. The part moves
/// on with each spoiler, unless `every_part` is set.
fn check<T: Number>(
    inputs: &Inputs<T>,
    libraries: &[Library],
    spoilers: &[Spoiler],
    every_part: bool,
) -> Vec<String> {
    let problem = format!("{} at n = {}", std::any::type_name::<T>(), inputs.square.len());
    let mut surprises = Vec::new();
    for routine in Routine::ALL {
        let mut parts = Vec::new();
        for &library in libraries {
            parts = T::run(library, routine, inputs);
            let report = routine.audit(inputs, &parts);
            if report.verdict() != Verdict::Pass {
                surprises.push(format!("{library:?}, {problem}: {report}"));
            }
        }
        for (turn, &spoiler) in spoilers.iter().enumerate() {
            for part in (0..parts.len()).filter(|&part| every_part || part == turn % parts.len()) {
                let mut spoilt = parts.clone();
                spoilt[part] = spoiler.spoil(&parts[part]);
                let report = routine.audit(inputs, &spoilt);
                let is_rounded = matches!(spoiler, Spoiler::F16 | Spoiler::Bf16);
                let is_one_number = matches!(routine, Routine::Det | Routine::Cond);
                let is_expected = match report.verdict() {
                    Verdict::Fail => true,
                    Verdict::Undecided => is_rounded && is_too_coarse(routine, inputs),
                    // −V is as good as V, and a number may round to nearly itself.
                    Verdict::Pass if routine == Routine::Eigen => {
                        spoiler == Spoiler::Negated && part == 1
                    }
                    Verdict::Pass if is_one_number => {
                        report.clone().within(Tolerance::relative(4e-6)).verdict() == Verdict::Pass
                    }
                    _ => false,
                };
                if !is_expected {
                    surprises.push(format!("part {part} {spoiler:?}, {problem}: {report}"));
                }
            }
        }
    }
    surprises
}

#[track_caller]
fn assert_none(surprises: impl IntoIterator<Item = Vec<String>>) {
    let surprises: Vec<String> = surprises.into_iter().flatten().collect();
    assert!(surprises.is_empty(), "{}", surprises.join("\n\n"));
}

fn in_full<T: Number>(side: usize) -> [Vec<String>; 2] {
    [-1.0, 0.0].map(|low| check(&inputs::<T>(side, low), &LIBRARIES, &SPOILERS, true))
}

#[test]
fn up_to_64_in_f32() {
    assert_none([4, 10, 24, 64].into_iter().flat_map(in_full::<f32>));
}

#[test]
fn up_to_64_in_f64() {
    assert_none([4, 10, 24, 64].into_iter().flat_map(in_full::<f64>));
}

/// The narrowest gap is here: between stable results in `f32`, and those rounded to `f16`.
#[test]
fn at_400_in_f32() {
    assert_none([check(&inputs::<f32>(400, -1.0), &LIBRARIES, &[Spoiler::F16], false)]);
}

#[test]
fn at_400_in_f64() {
    assert_none([check(&inputs::<f64>(400, -1.0), &[Library::Nalgebra], &[], false)]);
}

/// Equal entries make rounding errors add up, where random ones make them cancel.
fn regular<T: Number>(side: usize, entry: fn(usize, usize) -> f64) -> Inputs<T> {
    let matrix = |cols: usize| -> Rows<T> {
        (0..side).map(|i| (0..cols).map(|j| T::from_f64(entry(i, j))).collect()).collect()
    };
    let row_sum = |i: usize| (0..side).map(|j| entry(i, j)).sum::<f64>();
    let b = (0..side).map(|i| vec![T::from_f64(0.7 * row_sum(i))]).collect();
    Inputs { square: matrix(side), symmetric: matrix(side), tall: matrix(side / 2), b }
}

#[test]
fn regular_matrices_get_no_blame() {
    let entries: [fn(usize, usize) -> f64; 3] = [
        |i, j| 0.1 + f64::from(i == j),
        |i, j| 0.7 * (1 + i.min(j)) as f64,
        |i, j| [2.0, -1.0].get(i.abs_diff(j)).copied().unwrap_or(0.0),
    ];
    assert_none(entries.map(|entry| check(&regular::<f32>(130, entry), &LIBRARIES, &[], false)));
}

#[test]
#[ignore = "takes several minutes"]
fn every_spoiler_at_400() {
    assert_none([
        check(&inputs::<f32>(400, -1.0), &LIBRARIES, &SPOILERS, false),
        check(&inputs::<f32>(400, 0.0), &LIBRARIES, &[Spoiler::F16], false),
        check(&inputs::<f64>(400, -1.0), &LIBRARIES, &SPOILERS, false),
    ]);
}
