//! Families, whose symmetries must change nothing, and bad input.

use calibrex::calibration::{Baseline, Setting, Ties};
use calibrex::loss::{self, Loss, Tree};
use calibrex::{Matrix, Rational};
use itertools::iproduct;

use super::definition::Definition;
use crate::support::q;

fn families() -> Vec<(Loss, Matrix)> {
    let tree = Tree::regular(&[2, 3], &["2/3", "1/3"].map(q)).unwrap();
    let tree_loss = loss::tree_loss(&tree).unwrap();
    // These scores break some of the loss's symmetries, and put some rows inside the others' hull.
    let lopsided = Matrix::from_rows([[1, 0], [2, 0], [3, 0], [0, 1], [0, 1], [0, 1]]).unwrap();
    vec![
        (loss::map_loss(3).unwrap(), loss::sort_scores(3).unwrap()),
        (loss::map_loss(3).unwrap(), lopsided.clone()),
        (loss::hamming_loss(2).unwrap(), loss::hamming_scores(2).unwrap()),
        (tree_loss.clone(), loss::tree_scores(&tree, 1).unwrap()),
        (tree_loss.matrix().into(), loss::tree_scores(&tree, 1).unwrap()),
        (tree_loss, lopsided.clone()),
        (loss::zero_one_loss(6).unwrap(), lopsided),
    ]
}

#[test]
fn symmetries_change_no_answer() {
    let conventions = iproduct!([Ties::First, Ties::Worst], [Baseline::All, Baseline::Scores]);
    for ((loss, scores), (ties, baseline)) in iproduct!(families(), conventions) {
        let setting = Setting::new(loss, &scores).unwrap().with_ties(ties).with_baseline(baseline);
        let definition = Definition::of(&setting);
        assert_eq!(setting.level().unwrap().value, definition.level(), "{setting:?}");
        for eps in &["1/4", "1/2"].map(q) {
            assert_eq!(
                setting.calibration(eps).unwrap().value,
                definition.calibration(eps),
                "{setting:?}"
            );
            assert_eq!(
                setting.lower_bound(eps).unwrap().value,
                definition.lower_bound(eps),
                "{setting:?}"
            );
        }
    }
}

#[test]
fn the_bound_names_its_pair_its_v_and_its_weight() {
    let tree = Tree::regular(&[3, 4], &["7/10", "3/10"].map(q)).unwrap();
    let setting =
        Setting::new(loss::tree_loss(&tree).unwrap(), &loss::tree_scores(&tree, 1).unwrap());
    let bound = setting.unwrap().lower_bound(&q("1/2")).unwrap();
    // Across blocks ρ = 1, with ρ̄ = 9/40 and η = 3/10, so v* = (ρ − ρ̄)/(ρ − η/2); there are 3 blocks.
    let (pair, v) = (bound.pair.unwrap(), q("31/34"));
    assert_ne!(pair.better / 4, pair.chosen / 4);
    assert_eq!((bound.weight, bound.v), ((v.square() / q("12")).into(), v.into()));
}

/// From an unrelated implementation, on FLINT's rationals.
#[test]
fn map_has_the_values_found_elsewhere() {
    let (sort, map) = (loss::sort_scores, loss::map_scores);
    for (items, scores, eps, value) in [
        (4, sort(4), "4/5", "inf"),
        (4, map(4), "1/2", "56005/7250472"),
        (5, sort(5), "1/10", "125165924378054293427/2483287323901950934584000"),
        (5, map(5), "1/2", "2199928738227382722918747101/460618752647176874115654818880"),
    ] {
        let setting = Setting::new(loss::map_loss(items).unwrap(), &scores.unwrap()).unwrap();
        assert_eq!(setting.calibration(&q(eps)).unwrap().value.to_string(), value);
        assert_eq!(setting.curve().unwrap().at(&q(eps)).unwrap().to_string(), value);
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let answers = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let setting =
                Setting::new(loss::map_loss(6).unwrap(), &loss::sort_scores(6).unwrap()).unwrap();
            (setting.calibration(&q("1/4")), setting.level(), setting.lower_bound(&q("1/4")))
        })
    });
    assert_eq!(answers[0], answers[1]);
}

#[test]
fn bad_input_is_named() {
    let (loss, scores) = (loss::zero_one_loss(2).unwrap(), Matrix::identity(2).unwrap());
    let setting = Setting::new(&loss, &scores).unwrap();
    let negative = Matrix::from_rows([[0, 1], [-2, 0]]).unwrap();
    let empty = Matrix::identity(0).unwrap();
    for (error, expected) in [
        (
            Setting::new(&loss, &Matrix::identity(3).unwrap()).unwrap_err(),
            "2×2 and the scores are 3×3",
        ),
        (Setting::new(&empty, &empty).unwrap_err(), "needs a prediction and a label"),
        (Setting::new(negative, &scores).unwrap_err(), "prediction 1 on label 0 is -2"),
        (setting.calibration(&q("-1")).unwrap_err(), "ε is -1"),
        (setting.lower_bound_at(&q("1"), &q("-1")).unwrap_err(), "v is -1"),
        (setting.xi(0, 2, &Rational::ONE).unwrap_err(), "no prediction 2"),
        (setting.sample_complexity(&q("1"), &q("0"), &q("1")).unwrap_err(), "R is 0"),
        ("last".parse::<Ties>().unwrap_err(), r#""first" or "worst", not "last""#),
    ] {
        assert!(error.to_string().contains(expected), "{error}");
    }
}
