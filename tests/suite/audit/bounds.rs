//! Audits of ξ, the bounds and the tree closed forms.

use calibrex::audit::Verdict::{Fail, Pass};
use calibrex::calibration::Setting;
use calibrex::loss::{map_loss, map_scores, sort_scores};
use calibrex::{assert_audit, audit};

use super::assert_verdict;
use crate::support::q;

#[test]
fn xi_and_the_bounds_allow_rounding_and_no_more() {
    let consistent = Setting::new(map_loss(3).unwrap(), &map_scores(3).unwrap()).unwrap();
    assert_audit!(audit::xi(&consistent, 0, 1, 1, 3e-16));
    assert_verdict(&audit::xi(&consistent, 0, 1, 1, 1e-9), Fail, "exact      0");

    let sorting = Setting::new(map_loss(4).unwrap(), &sort_scores(4).unwrap()).unwrap();
    let eq_12 = sorting.lower_bound(&q("1/4")).unwrap().value.to_f64();
    let eq_13 = sorting.lower_bound_at(&q("1/4"), &q("1")).unwrap().value.to_f64();
    assert_audit!(audit::lower_bound(&sorting, 0.25, eq_12));
    assert_audit!(audit::lower_bound_at(&sorting, 0.25, 1, eq_13));
    assert_verdict(&audit::lower_bound(&sorting, 0.25, eq_12 * (1.0 + 1e-8)), Fail, "at no ε");
    assert_verdict(&audit::lower_bound(&sorting, 0.01, 1e-33), Pass, "at some ε");
    assert_verdict(&audit::lower_bound(&sorting, 0.25, f64::INFINITY), Fail, "inf");
}

#[test]
fn the_tree_bound_may_be_taken_on_either_side_of_its_jump() {
    let (branching, alpha) = ([2, 2, 2], [0.7, 0.1, 0.2]);
    assert_audit!(audit::tree_max_distance(&branching, alpha, 1, 0.1 + 0.2));
    assert_audit!(audit::tree_mean_distance(&branching, alpha, 1, 0.1 / 2.0 + 0.2 * 0.75));
    assert_verdict(&audit::tree_mean_distance(&branching, alpha, 1, 0.15), Fail, "let alpha");
    // The float 0.1 + 0.2 is above the exact sum, where the bound is no longer 0.
    assert_verdict(&audit::tree_bound(&branching, alpha, 1, 0.1 + 0.2, 0.0), Pass, "at some ε");
    assert_verdict(&audit::tree_bound(&branching, alpha, 1, 0.31, 0.0), Fail, "at no ε");
}
