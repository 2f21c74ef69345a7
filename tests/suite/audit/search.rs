//! Searching and shrinking.

use calibrex::audit::Verdict::{Fail, Invalid, Pass, Undecided};
use calibrex::audit::{self, Generator, Matrices, Rankings, Report, Search};
use calibrex::metric::{self, Metric};
use calibrex::{Control, assert_audit};
use itertools::Itertools;

use super::assert_verdict;

#[test]
fn the_small_rankings_are_all_there() {
    // The labellings with both classes, times the rankings with ties.
    let small = Rankings::<f64>::new(1..=50).small();
    assert_eq!(small.len(), 2 * 3 + 6 * 13 + 14 * 75);
    assert!(small.iter().map(|input| format!("{input:?}")).all_unique());
    assert_eq!(Rankings::<f32>::new(1..=2).with_single_class().small().len(), 2 + 4 * 3);
}

#[test]
fn a_right_metric_passes() {
    let outcome =
        audit::search(Rankings::<f32>::new(1..=40).with_labels_up_to(3), |(gains, scores)| {
            let got = metric::ndcg(gains, scores).unwrap().to_f32().unwrap();
            audit::metric(Metric::ndcg(), gains, scores, got)
        });
    assert_audit!(outcome);
    assert!(outcome.passed > 500 && outcome.skipped == 0 && outcome.report().is_none());
}

#[test]
fn a_collision_in_f32_is_found_and_shrunk_to_two_items() {
    let outcome = audit::search(Rankings::<f64>::new(1..=60), |(labels, scores)| {
        let narrowed = scores.iter().map(|&score| score as f32).collect_vec();
        audit::metric(
            Metric::auc(),
            labels,
            scores,
            metric::auc(labels, &narrowed).unwrap().to_f64(),
        )
    });
    assert_eq!(outcome.counterexample().unwrap().1.len(), 2);
    assert_verdict(outcome.report().unwrap(), Fail, "scores rounded to f32");
}

#[test]
fn a_matrix_shrinks_to_the_entry_that_matters() {
    let outcome = Search::new(Matrices::<f64>::new(1..=6, 1..=6)).with_seed(7).run(|a| {
        let flushed = a
            .iter()
            .map(|row| row.iter().map(|&x| if x.abs() > 1e4 { 0.0 } else { x }).collect_vec());
        audit::compare(flushed.collect_vec(), a)
    });
    let a = outcome.counterexample().unwrap();
    assert_eq!((a.len(), a[0].len()), (1, 1));
    assert!(a[0][0].abs() > 1e4 && format!("{:e}", a[0][0].abs()).len() <= 5, "{a:?}");
}

#[test]
fn a_panic_is_a_failure() {
    let outcome = audit::search(Matrices::<f32>::symmetric(1..=4), |a| {
        assert!(a.len() < 3, "too big");
        audit::compare(a, a)
    });
    assert_eq!(outcome.counterexample(), Some(&vec![vec![0.0; 3]; 3]));
    assert_verdict(outcome.report().unwrap(), Fail, "too big");
}

#[test]
fn a_search_that_judges_nothing_does_not_pass() {
    let matrices = || Matrices::<f64>::new(1..=1, 2..=2);
    assert_eq!(audit::search(matrices(), |_| None::<Report>).verdict(), Invalid);
    let failure = audit::search(matrices(), |a| audit::det(a, 0.0)).check().unwrap_err();
    assert!(failure.to_string().contains("needs a square matrix"));
}

#[test]
fn a_search_that_skips_most_inputs_warns_and_can_be_made_to_insist() {
    let search = || Search::new(Matrices::<f64>::square(1..=3)).with_cases(50);
    let only_tiny = |a: &Vec<Vec<f64>>| (a.len() <= 2).then(|| audit::compare(a, a));
    let thin = search().run(only_tiny);
    assert_eq!(thin.verdict(), Pass);
    let total = thin.passed + thin.skipped;
    assert!(thin.to_string().contains(&format!("warning    {} of {total} inputs", thin.skipped)));

    let insisting = search().with_required_share(0.5).run(only_tiny);
    assert_eq!(insisting.verdict(), Undecided);
    assert!(insisting.check().unwrap_err().to_string().contains("and 50.0% must"));
    let content = search().with_required_share(thin.share_passed()).run(only_tiny);
    assert!(content.verdict() == Pass && content.warning().is_none());
    let full = search().with_required_share(1.0).run(|a| audit::compare(a, a));
    assert!(full.verdict() == Pass && full.warning().is_none());
}

#[test]
fn the_failing_input_is_printed_though_the_audit_never_saw_it() {
    let outcome = audit::search(Matrices::<f64>::square(2..=2), |a| audit::compare(a[1][0], 0));
    let text = outcome.check().unwrap_err().to_string();
    assert!(text.contains(&format!("{:?}", outcome.counterexample().unwrap())), "{text}");
}

#[test]
fn a_search_that_is_stopped_has_no_verdict() {
    let control = Control::new();
    let mut outcome = None;
    let stopped = control.run(|| {
        outcome = Some(audit::search(Matrices::<f64>::square(1..=2), |a| {
            if a.len() == 2 {
                control.cancel();
            }
            audit::compare(a, a)
        }));
        Ok(())
    });
    let outcome = outcome.unwrap();
    assert!(stopped.is_err() && outcome.passed > 0 && outcome.verdict() == Invalid, "{outcome}");
    assert!(outcome.to_string().contains("cancelled"));
}

#[test]
fn hard_inputs_are_seeded_and_keep_their_form_as_they_shrink() {
    let generator = Matrices::<f32>::symmetric(2..=4).with_rhs();
    for seed in 0..30 {
        assert_eq!(generator.hard(seed), generator.hard(seed));
        for (a, b) in generator.simpler(&generator.hard(seed)) {
            assert!(a.len() >= 2 && a.len() == b.len());
            assert!(
                (0..a.len())
                    .array_combinations()
                    .all(|[i, j]| a[i][j] == a[j][i] && a[i][j].is_finite())
            );
        }
    }
}
