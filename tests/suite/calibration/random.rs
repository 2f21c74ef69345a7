//! Seeded small settings, full of ties, repeats and dependent columns.

use calibrex::calibration::{Baseline, Setting, Ties};
use calibrex::{Extended, Matrix, Rational};
use fastrand::Rng;
use itertools::Itertools;

use super::definition::Definition;
use crate::support::q;

fn matrix(
    random: &mut Rng,
    rows: usize,
    cols: usize,
    entry: impl Fn(&mut Rng) -> Rational,
) -> Matrix {
    let mut entries =
        (0..rows).map(|_| (0..cols).map(|_| entry(random)).collect_vec()).collect_vec();
    if random.u8(..4) == 0 {
        entries[random.usize(..rows)] = entries[random.usize(..rows)].clone();
    }
    if cols >= 2 && random.u8(..3) == 0 {
        let factor = Rational::from(random.i64(0..3));
        entries.iter_mut().for_each(|row| row[cols - 1] = &row[0] * &factor);
    }
    Matrix::new(rows, cols, &entries.concat()).unwrap()
}

fn with_conventions(random: &mut Rng, loss: Matrix, scores: &Matrix) -> Setting {
    Setting::new(loss, scores)
        .unwrap()
        .with_ties(if random.bool() { Ties::First } else { Ties::Worst })
        .with_baseline(if random.bool() { Baseline::All } else { Baseline::Scores })
}

pub(super) fn setting(seed: u64) -> Setting {
    let random = &mut Rng::with_seed(seed);
    let (k, m, d) = (random.usize(1..=5), random.usize(1..=5), random.usize(0..=4));
    let spread = [2, 3, 7][random.usize(..3)];
    let loss = matrix(random, k, m, |random| Rational::new(random.i64(0..spread), spread - 1));
    let scores = matrix(random, k, d, |random| random.i64(-spread / 2..=spread / 2).into());
    with_conventions(random, loss, &scores)
}

/// Entries that floats cannot tell apart, or cannot hold.
fn hostile_setting(seed: u64) -> Setting {
    let random = &mut Rng::with_seed(seed);
    let (k, m, d) = (random.usize(2..=4), random.usize(2..=4), random.usize(1..=3));
    let tiny = q(["1e-9", "1e-16", "1e-40", "1e-400"][random.usize(..4)]);
    let entry = |random: &mut Rng| {
        Rational::from(random.i64(0..2)) + Rational::from(random.i64(0..3)) * &tiny
    };
    let (loss, scores) = (matrix(random, k, m, entry), matrix(random, k, d, entry));
    with_conventions(random, loss, &scores)
}

fn describe(setting: &Setting) -> String {
    format!("{setting:?}, L = {}, F = {}", setting.loss().matrix(), setting.scores())
}

fn check_against_definition(setting: &Setting, points: &[Rational]) {
    let definition = Definition::of(setting);
    for eps in points {
        let found = setting.calibration(eps).unwrap();
        assert_eq!(found.value, definition.calibration(eps), "ε = {eps}, {}", describe(setting));
        assert_eq!(found.worst_case.is_some(), eps.is_positive() && found.value.finite().is_some());
        if let Some(case) = found.worst_case {
            let (surrogate, task) = definition.excesses(&case);
            assert!(found.value == surrogate.into() && task >= *eps, "{}", describe(setting));
        }
    }
    let level = setting.level().unwrap();
    assert_eq!(level.value, definition.level(), "{}", describe(setting));
    assert_eq!(level.worst_case.is_some(), level.value.is_positive());
    if let Some(case) = level.worst_case {
        assert_eq!(definition.excesses(&case), (Rational::ZERO, level.value));
    }
}

#[test]
fn values_and_witnesses_match_the_definition() {
    for seed in 0..400 {
        check_against_definition(&setting(seed), &["0", "1/7", "1/2", "1"].map(q));
    }
}

#[test]
fn answers_stay_exact_where_floats_fail() {
    for seed in 0..80 {
        let setting = hostile_setting(seed);
        let points = ["1e-400", "1e-16", "1/2", "1"].map(q);
        check_against_definition(&setting, &points);
        let curve = setting.curve().unwrap();
        for eps in &points {
            assert_eq!(curve.at(eps), Ok(setting.calibration(eps).unwrap().value));
        }
    }
}

#[test]
fn no_sampled_scores_beat_the_calibration_function() {
    for seed in 0..150 {
        let (setting, random) = (setting(seed), &mut Rng::with_seed(seed));
        let (definition, curve) = (Definition::of(&setting), setting.curve().unwrap());
        for _ in 0..30 {
            let theta = (0..setting.scores().cols()).map(|_| Rational::new(random.i64(-4..=4), 8));
            let f = setting.scores().apply(&theta.collect_vec()).unwrap();
            let mut counts = (0..setting.loss().cols()).map(|_| random.i64(0..3)).collect_vec();
            counts[0] += i64::from(counts.iter().all(|&count| count == 0));
            let q =
                counts.iter().map(|&count| Rational::new(count, counts.iter().sum())).collect_vec();
            let maximal = f.iter().positions(|score| Some(score) == f.iter().max());
            for chosen in maximal.take(if setting.ties() == Ties::First { 1 } else { f.len() }) {
                let least = curve.at(&definition.task_excess(chosen, &q)).unwrap();
                assert!(
                    least <= definition.surrogate_excess(&f, &q).into(),
                    "{}",
                    describe(&setting)
                );
            }
        }
    }
}

#[test]
fn theorem_3_matches_its_definition() {
    for seed in 0..200 {
        let setting = setting(seed);
        let (definition, k) = (Definition::of(&setting), setting.loss().rows());
        let (curve, v) = (setting.bound_curve().unwrap(), q("3/4"));
        let pairs = (0..k).cartesian_product(0..k).filter(|(i, j)| i != j).collect_vec();
        for &(i, j) in &pairs {
            assert_eq!(setting.xi(i, j, &v).unwrap(), definition.xi(i, j, &v));
        }
        let largest = pairs.iter().map(|&(i, j)| definition.xi(i, j, &v)).max();
        assert_eq!(setting.max_xi(&v).unwrap(), largest.unwrap_or_default());
        for eps in &["1/7", "1/2", "1", "3/2"].map(q) {
            let bound = setting.lower_bound(eps).unwrap();
            assert_eq!(
                bound.value,
                definition.lower_bound(eps),
                "ε = {eps}, {}",
                describe(&setting)
            );
            assert_eq!(curve.at(eps).unwrap(), bound.value);
            assert!(bound.value <= setting.calibration(eps).unwrap().value);
            if let (Some(pair), Some(v)) = (bound.pair, bound.v.finite()) {
                assert_eq!(definition.term(pair.better, pair.chosen, eps, v), bound.value);
            }
            let least = pairs.iter().map(|&(i, j)| definition.term(i, j, eps, &v)).min();
            assert_eq!(
                setting.lower_bound_at(eps, &v).unwrap().value,
                least.unwrap_or(Extended::Infinity)
            );
        }
    }
}
