//! The metrics against their definitions.

use calibrex::loss::map_loss;
use calibrex::metric::{self, Denominator, Gain, Metric, Ties, Undefined};
use calibrex::{Error, Rational, Real};
use itertools::Itertools;
use proptest::prelude::*;

use crate::support::{q, seeded};

fn share(numerator: usize, denominator: usize) -> Rational {
    Rational::new(numerator as i64, denominator as i64)
}

fn hits(ranked: &[u8], k: usize) -> usize {
    ranked.iter().take(k).filter(|&&label| label == 1).count()
}

fn naive_average_precision(ranked: &[u8], k: usize, denominator: Denominator) -> Rational {
    let places = (1..=k.min(ranked.len())).filter(|&place| ranked[place - 1] == 1);
    let sum: Rational = places.map(|place| share(hits(ranked, place), place)).sum();
    sum / Rational::from(match denominator {
        Denominator::Relevant => hits(ranked, usize::MAX),
        Denominator::Capped => hits(ranked, usize::MAX).min(k),
        _ => hits(ranked, k).max(1),
    })
}

fn naive_auc(ranked: &[u8]) -> Rational {
    let pairs = ranked.iter().array_combinations().filter(|[a, b]| a != b).collect_vec();
    share(pairs.iter().filter(|[a, b]| a > b).count(), pairs.len())
}

fn naive_ndcg(ranked: &[u8], k: usize) -> f64 {
    let dcg = |gains: &[u8]| -> f64 {
        gains.iter().take(k).zip(2..).map(|(&gain, n)| f64::from(gain) / f64::from(n).log2()).sum()
    };
    dcg(ranked) / dcg(&ranked.iter().copied().sorted().rev().collect_vec())
}

/// The labels in each order that the convention averages over.
fn orders(labels: &[u8], scores: &[u8], ties: Ties) -> Vec<Vec<u8>> {
    let all = (0..labels.len())
        .permutations(labels.len())
        .filter(|order| order.is_sorted_by(|&a, &b| scores[a] >= scores[b]))
        .map(|order| order.iter().map(|&item| labels[item]).collect_vec());
    match ties {
        Ties::First => all.take(1).collect(),
        Ties::Last => all.last().into_iter().collect(),
        Ties::Best => all.max().into_iter().collect(),
        Ties::Worst => all.min().into_iter().collect(),
        _ => all.collect(),
    }
}

fn value(metric: Metric, labels: &[u8], scores: &[u8]) -> Real {
    metric.evaluate(labels, scores).unwrap().unwrap()
}

fn rankings(top: u8, most: usize) -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    prop::collection::vec((0..=top, 0_u8..3), 2..=most)
        .prop_map(|items| -> (Vec<u8>, Vec<u8>) { items.into_iter().unzip() })
        .prop_filter("labels must differ", |(labels, _)| !labels.iter().all_equal())
}

const ORDERED: [Ties; 5] = [Ties::Mean, Ties::First, Ties::Last, Ties::Best, Ties::Worst];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn binary_metrics_are_means_over_orders((labels, scores) in rankings(1, 6), k in 1_usize..8) {
        for ties in ORDERED {
            let orders = orders(&labels, &scores, ties);
            let agrees = |metric: Metric, naive: &dyn Fn(&[u8]) -> Rational| {
                let mean = orders.iter().map(|order| naive(order)).sum::<Rational>() / Rational::from(orders.len());
                let metric = metric.with_ties(ties);
                assert_eq!(value(metric, &labels, &scores).as_rational(), Some(&mean), "{metric}");
            };
            agrees(Metric::auc(), &naive_auc);
            agrees(Metric::precision_at(k), &|order| share(hits(order, k), k));
            for denominator in [Denominator::Relevant, Denominator::Capped, Denominator::Hits] {
                let metric = Metric::average_precision().at(k).with_denominator(denominator);
                agrees(metric, &|order| naive_average_precision(order, k, denominator));
            }
        }
    }

    #[test]
    fn ndcg_is_its_mean_over_orders((labels, scores) in rankings(3, 6), k in 1_usize..8) {
        for ties in ORDERED {
            let orders = orders(&labels, &scores, ties);
            let mean = orders.iter().map(|order| naive_ndcg(order, k)).sum::<f64>() / orders.len() as f64;
            let exact = value(Metric::ndcg().at(k).with_ties(ties), &labels, &scores);
            prop_assert!((exact.to_f64().unwrap() - mean).abs() < 1e-13);
        }
    }

    #[test]
    fn tied_scores_share_a_threshold((labels, scores) in rankings(1, 12), k in 1_usize..=2) {
        let precision = |threshold: u8| {
            let chosen = (0..labels.len()).filter(|&item| scores[item] >= threshold).map(|item| labels[item]).collect_vec();
            share(hits(&chosen, usize::MAX), chosen.len())
        };
        let sum: Rational = labels.iter().positions(|&label| label == 1).map(|item| precision(scores[item])).sum();
        prop_assert_eq!(metric::average_precision(&labels, &scores)?, sum / Rational::from(hits(&labels, usize::MAX)));
        let kth = *scores.iter().sorted().rev().nth(k - 1).unwrap();
        prop_assert_eq!(metric::precision_at(&labels, &scores, k)?, precision(kth));
    }
}

#[test]
fn average_precision_is_one_minus_the_map_loss() {
    let loss = map_loss(4).unwrap();
    for (row, positions) in (1..=4_i32).permutations(4).enumerate() {
        let scores = positions.iter().map(|position| -position).collect_vec();
        for mask in 1..16 {
            let labels = [8, 4, 2, 1].map(|bit| mask & bit != 0);
            let value = metric::average_precision(&labels, &scores).unwrap();
            assert_eq!(value, Rational::ONE - loss.get(row, mask - 1));
        }
    }
}

#[test]
fn ndcg_is_exact_when_it_is_rational() {
    let only_at = |place: usize| {
        let gains = (1..=70).map(|at| at == place).collect_vec();
        metric::ndcg(&gains, &(0..70).rev().collect_vec()).unwrap()
    };
    assert_eq!([1, 3, 7, 63].map(|place| only_at(place).to_string()), ["1", "1/2", "1/3", "1/6"]);
    assert_eq!(metric::ndcg(&[3, 2, 2, 0], &[9, 5, 5, 1]).unwrap().to_string(), "1");
    // 1/log₂ 3 and 1/log₂ 10 = log₁₀ 2.
    assert_eq!(only_at(2).to_decimal(40).unwrap(), "0.6309297535714574370995271143427608542996");
    assert_eq!(only_at(9).to_decimal(40).unwrap(), "0.3010299956639811952137388947244930267682");
}

#[test]
fn exponential_gain_is_linear_gain_on_other_labels() {
    let exponential =
        value(Metric::ndcg().with_gain(Gain::Exponential), &[1, 3, 0, 2], &[4, 3, 2, 1]);
    let linear = value(Metric::ndcg(), &[1, 7, 0, 3], &[4, 3, 2, 1]);
    assert_eq!(exponential.to_decimal(30), linear.to_decimal(30));
}

#[test]
fn scores_are_only_compared() {
    assert_eq!(metric::auc(&[1, 0], &[0.0, -0.0]), Ok(q("1/2")));
    assert_eq!(metric::auc(&[1, 0, 0], &[-1e300, f64::NEG_INFINITY, f64::INFINITY]), Ok(q("1/2")));
    assert_eq!(metric::auc(&[1, 0], &[u64::MAX, u64::MAX - 1]), Ok(q("1")));
}

#[test]
fn zero_over_zero_follows_its_convention() {
    for metric in [Metric::average_precision(), Metric::auc(), Metric::ndcg()] {
        for labels in [&[0_u8, 0][..], &[]] {
            let under =
                |undefined| metric.with_undefined(undefined).evaluate(labels, labels).unwrap();
            assert!(under(Undefined::Refuse).is_none() && under(Undefined::Nan).is_none());
            assert_eq!(under(Undefined::One).unwrap().to_string(), "1");
        }
    }
    assert!(metric::auc(&[1, 1], &[1, 2]).unwrap_err().to_string().contains("both labels"));
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let message = |metric: Metric, labels: &[f64], scores: &[f64]| {
        metric.evaluate(labels, scores).unwrap_err().to_string()
    };
    let (auc, ndcg) = (Metric::auc(), Metric::ndcg());
    assert_eq!(message(auc, &[1.0], &[1.0, 2.0]), "1 labels do not fit 2 scores");
    assert_eq!(message(auc, &[1.0, 0.0], &[1.0, f64::NAN]), "score 1 is NaN");
    assert_eq!(message(auc, &[1.0, -1.0], &[1.0, 2.0]), "label 1 is -1.0, and must be 0 or 1");
    assert_eq!(message(auc.at(1), &[1.0], &[1.0]), "AUC has no cut-off k");
    assert_eq!(message(ndcg.at(0), &[1.0], &[1.0]), "the cut-off k must be at least 1");
    assert!(message(ndcg, &[-1.0], &[1.0]).contains("must not be negative"));
    assert!(message(ndcg.with_gain(Gain::Exponential), &[0.5], &[1.0]).contains("needs integers"));
    assert!(matches!(
        ndcg.with_gain(Gain::Exponential).evaluate(&[1e30], &[1]),
        Err(Error::Limit(_))
    ));
    assert!("stable".parse::<Ties>().unwrap_err().to_string().contains("\"threshold\", \"mean\""));
}
