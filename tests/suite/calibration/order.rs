//! The level in any order of the predictions, against trying every order.

use calibrex::calibration::{Baseline, Setting, Surrogate, Ties};
use calibrex::loss::{self, Loss, Tree};
use calibrex::{Matrix, Rational};
use fastrand::Rng;
use itertools::Itertools;

/// Counts the settings in which: the order does not matter; this order gives less than the highest
/// level; it gives the highest, and another gives less; the highest is below that of `Ties::Worst`.
#[derive(Debug, Default)]
struct Kinds([usize; 4]);

impl Kinds {
    fn compare(&mut self, loss: &Loss, scores: &Matrix, surrogate: &Surrogate) {
        for baseline in [Baseline::All, Baseline::Scores] {
            let setting = |loss: Loss, scores: &Matrix| {
                let setting = Setting::new(loss, scores).unwrap();
                setting.with_baseline(baseline).with_surrogate(surrogate.clone())
            };
            let level_in = |order: Vec<usize>| {
                // A hinge takes row y for the prediction of label y, so labels move with the rows.
                let label = |col: usize| if loss.rows() == loss.cols() { order[col] } else { col };
                let loss =
                    Matrix::from_fn(loss.rows(), loss.cols(), |r, c| loss.get(order[r], label(c)));
                let scores =
                    Matrix::from_fn(scores.rows(), scores.cols(), |r, c| scores.get(order[r], c));
                setting(loss.unwrap().into(), &scores.unwrap()).level().unwrap().value
            };
            let levels = (0..loss.rows()).permutations(loss.rows()).map(level_in);
            let (lowest, highest) = levels.minmax().into_option().unwrap();

            let setting = setting(loss.clone(), scores);
            let context = format!("{setting:?}, L = {}, F = {scores}", loss.matrix());
            assert_eq!(setting.level_in_any_order().unwrap().value, highest, "{context}");
            assert_eq!(setting.level_depends_on_order(), Ok(lowest < highest), "{context}");

            let is_highest = setting.level().unwrap().value == highest;
            self.0[if lowest == highest { 0 } else { 1 + usize::from(is_highest) }] += 1;
            let worst = setting.with_ties(Ties::Worst);
            assert_eq!(worst.level_depends_on_order(), Ok(false));
            assert_eq!(worst.level_in_any_order(), worst.level());
            self.0[3] += usize::from(highest < worst.level().unwrap().value);
        }
    }
}

/// Few values, so that rows repeat, and lie on the edges and inside of their hull.
fn small(random: &mut Rng, rows: usize, cols: usize, most: i64) -> Matrix {
    let entries = (0..rows * cols).map(|_| Rational::from(random.i64(0..=most))).collect_vec();
    Matrix::new(rows, cols, &entries).unwrap()
}

#[test]
fn the_quadratic_surrogate_agrees_with_every_order() {
    let mut kinds = Kinds::default();
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let (k, m, d) = (random.usize(1..=5), random.usize(1..=4), random.usize(0..=2));
        let most = random.i64(1..=3);
        let loss = small(random, k, m, 3).into();
        kinds.compare(&loss, &small(random, k, d, most), &Surrogate::Quadratic);
    }
    assert!(kinds.0.iter().all(|&count| count >= 10), "{kinds:?}");
}

#[test]
fn the_hinges_agree_with_every_order() {
    let mut kinds = Kinds::default();
    let hinges = [Surrogate::CrammerSinger, Surrogate::WestonWatkins, Surrogate::LeeLinWahba];
    for (seed, hinge) in (0..24).zip(hinges.iter().cycle()) {
        let random = &mut Rng::with_seed(seed);
        let (k, d) = (random.usize(3..=4), random.usize(1..=2));
        kinds.compare(&small(random, k, k, 3).into(), &small(random, k, d, 2), hinge);
    }
    assert!(kinds.0.iter().all(|&count| count >= 1), "{kinds:?}");
}

#[test]
fn symmetric_losses_agree_with_every_order() {
    let mut kinds = Kinds::default();
    let tree = Tree::regular(&[2, 2], &[Rational::ONE, Rational::new(1, 2)]).unwrap();
    let losses = [loss::tree_loss(&tree), loss::zero_one_loss(4), loss::hamming_loss(2)];
    for (loss, seed) in losses.map(Result::unwrap).iter().cartesian_product(0..16) {
        let scores = small(&mut Rng::with_seed(seed), 4, 1 + seed as usize % 2, 1);
        kinds.compare(loss, &scores, &Surrogate::Quadratic);
    }
    assert!(kinds.0[0] > 0 && kinds.0[1] + kinds.0[2] > 0, "{kinds:?}");
}

/// Three blocks of two, so that under `Baseline::Scores` the picks must suit each other.
#[test]
fn blocks_agree_with_every_order() {
    let mut kinds = Kinds::default();
    let blocks = Matrix::from_fn(6, 3, |row, col| u8::from(row / 2 == col).into()).unwrap();
    for seed in 0..12 {
        let loss = small(&mut Rng::with_seed(seed), 6, 3, 1 + seed as i64 % 2).into();
        kinds.compare(&loss, &blocks, &Surrogate::Quadratic);
    }
    assert!(kinds.0[..3].iter().all(|&count| count >= 1), "{kinds:?}");
}
