//! smartcore 0.4.10 and 0.7.0.

use calibrex::assert_audit;
use calibrex::audit::{self, Rankings, Report};
use calibrex::metric::Metric;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

use crate::{assert_caught, assert_found};

type Auc = fn(&Vec<f64>, &Vec<f64>) -> f64;
const OLD: Auc = smartcore_0_4::metrics::roc_auc_score;
const MENDED: Auc = smartcore::metrics::roc_auc_score;

fn audit_auc(auc: Auc, (labels, scores): &(Vec<u8>, Vec<f64>)) -> Report {
    let got = auc(&labels.iter().map(|&label| label.into()).collect(), scores);
    audit::metric(Metric::auc(), labels, scores, got)
}

#[test]
fn version_0_4_does_not_share_a_rank_among_ties() {
    let input = (vec![0, 1, 1], vec![0.5, 0.9, 0.5]);
    assert_caught(&audit_auc(OLD, &input), "ties=\"last\"");
    assert_audit!(audit_auc(MENDED, &input));
}

#[test]
fn the_search_finds_that_fault() {
    let search = |auc| audit::search(Rankings::new(2..=40), |input| audit_auc(auc, input));
    let outcome = search(OLD);
    assert_found(&outcome, "it would pass with ties=");
    assert_eq!(outcome.counterexample().unwrap().0.len(), 3);
    assert_audit!(search(MENDED));
}

#[test]
fn proptest_finds_it_too() {
    let run = |auc| {
        let config = Config {
            rng_seed: RngSeed::Fixed(2018),
            failure_persistence: None,
            ..Config::default()
        };
        let rankings = audit::strategy(Rankings::new(2..=40));
        TestRunner::new(config).run(&rankings, |input| Ok(audit_auc(auc, &input).check()?))
    };
    let Err(TestError::Fail(reason, (labels, _))) = run(OLD) else { panic!("no failure") };
    assert!(reason.message().contains("auc: failed") && labels.len() <= 4, "{reason}");
    assert_eq!(run(MENDED), Ok(()));
}
