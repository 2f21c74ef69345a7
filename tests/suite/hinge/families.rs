//! Each family against its definition, read from the names of its rows and columns.

use calibrex::loss::{self, Loss};
use calibrex::{Error, Rational};
use itertools::Itertools;

use crate::support::q;

fn assert_defined_by(loss: &Loss, definition: impl Fn(&str, &str) -> Rational) {
    for (row, col) in (0..loss.rows()).cartesian_product(0..loss.cols()) {
        let (prediction, label) = (loss.prediction_name(row), loss.label_name(col));
        assert_eq!(loss.get(row, col), definition(&prediction, &label), "{prediction} on {label}");
    }
}

fn digits(name: &str) -> Vec<i64> {
    name.chars().filter_map(|c| c.to_digit(10)).map(i64::from).collect()
}

fn count(t: &str, y: &str, holds: impl Fn(i64, i64) -> bool) -> i64 {
    digits(t).into_iter().zip_eq(digits(y)).filter(|&(t, y)| holds(t, y)).count() as i64
}

fn one_minus(numerator: i64, denominator: i64) -> Rational {
    if denominator == 0 {
        Rational::ZERO
    } else {
        Rational::ONE - Rational::new(numerator, denominator)
    }
}

#[test]
fn ordinal_and_abstain() {
    for k in 1..=5 {
        assert_defined_by(&loss::ordinal_loss(k).unwrap(), |t, y| (q(t) - q(y)).abs());
        let abstain = loss::abstain_loss(k, &q("2/7")).unwrap();
        assert_eq!((abstain.rows(), abstain.cols()), (k + 1, k));
        assert_defined_by(&abstain, |t, y| {
            if t == "abstain" { q("2/7") } else { u8::from(t != y).into() }
        });
    }
}

#[test]
fn precision_and_pairwise_disagreement() {
    for items in 2..=4 {
        for k in 1..=items as i64 {
            assert_defined_by(&loss::precision_loss(items, k as usize).unwrap(), |ranking, y| {
                one_minus(count(ranking, y, |position, relevant| position <= k && relevant == 1), k)
            });
        }
        let pairwise = loss::pairwise_loss(items).unwrap();
        assert_eq!(pairwise.cols(), items * (items - 1));
        assert_defined_by(&pairwise, |ranking, edge| {
            let position = |end: usize| digits(ranking)[digits(edge)[end] as usize - 1];
            u8::from(position(0) > position(1)).into()
        });
    }
}

#[test]
fn f1_and_jaccard() {
    let both = |t: &str, y: &str| count(t, y, |t, y| t + y == 2);
    let size = |set: &str| digits(set).iter().sum::<i64>();
    for tags in 1..=4 {
        assert_defined_by(&loss::f1_loss(tags).unwrap(), |t, y| {
            one_minus(2 * both(t, y), size(t) + size(y))
        });
        assert_defined_by(&loss::jaccard_loss(tags).unwrap(), |t, y| {
            one_minus(both(t, y), count(t, y, |t, y| t + y > 0))
        });
    }
}

#[test]
fn sizes_outside_a_family_are_refused() {
    for invalid in [
        loss::ordinal_loss(0),
        loss::abstain_loss(0, &q("1/2")),
        loss::abstain_loss(3, &q("-1/2")),
        loss::precision_loss(3, 0),
        loss::precision_loss(3, 4),
        loss::pairwise_loss(1),
        loss::f1_loss(0),
        loss::jaccard_loss(0),
    ] {
        assert!(matches!(invalid, Err(Error::Invalid(_))), "{invalid:?}");
    }
    for size in [20_000, usize::MAX] {
        for too_large in [
            loss::ordinal_loss(size),
            loss::abstain_loss(size, &q("1/2")),
            loss::precision_loss(size, 1),
            loss::pairwise_loss(size),
            loss::f1_loss(size),
            loss::jaccard_loss(size),
        ] {
            assert!(matches!(too_large, Err(Error::Limit(_))), "{too_large:?}");
        }
    }
}
