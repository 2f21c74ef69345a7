//! The float cross-check.

use super::{judge, verify};

#[test]
fn every_twin_agrees_with_its_exact_function() {
    let setting = "map_loss(3), sort_scores(3)";
    let tree = "[3, 2, 3], [1/5, 3/10, 1/2], 2";
    for call in [
        "rank(map_scores(4))",
        "projector(map_scores(3))",
        "project(map_scores(3), delta(6, 1, 4))",
        "project(sort_scores(3), map_loss(3))",
        &format!("xi({setting}, 1, 4, 3/7)"),
        &format!("max_xi({setting}, 1)"),
        &format!("lower_bound({setting}, 1/3)"),
        &format!("lower_bound({setting}, 1/3, v=1)"),
        &format!("lower_bound({setting}, 1)"),
        &format!("calibration({setting}, 1/3)"),
        &format!("level({setting})"),
        &format!("tree_max_distance({tree})"),
        &format!("tree_mean_distance({tree})"),
        &format!("tree_bound({tree}, 9/10)"),
        "sort_gram(30)",
        "sort_cross([1, 0, 1, 1, 0])",
    ] {
        let floats = &judge(&format!("let value = {call} check true")).1["floats"];
        assert_eq!(
            [&floats["values"], &floats["misjudged"], &floats["skipped"]],
            [1, 0, 0],
            "{call}"
        );
        assert!(floats["worst_error"].as_f64() <= floats["tolerance"].as_f64(), "{call}: {floats}");
    }
}

#[test]
fn what_floats_misjudge_is_reported_and_changes_no_verdict() {
    for (check, remark) in [
        (
            "rank([[1 / (i + j + 1) for j in 0..14] for i in 0..14]) == 14",
            "rank is 14, and floats give 11",
        ),
        ("tree_max_distance([2, 2], [0.1, 0.2], 0) <= 0.3", "0.30000000000000004 <= 0.3 is false"),
        ("tree_max_distance([2], [1], 0) + 1e-20 != 1", "1.0 != 1.0 is false"),
        ("tree_bound([2, 2], [1, 1], 1, 1 + 1e-30) > 0", "tree_bound at a jump"),
    ] {
        let run = verify(format!("claim c check {check}"), &[]);
        assert!(run.status == 0 && run.out.contains(remark), "{run:?}");
    }
}

#[test]
fn what_was_not_cross_checked_is_said() {
    for (check, remark) in [
        ("lower_bound(map_loss(6), sort_scores(6), 1/2) > 0", "lower_bound at 720×63 is too large"),
        ("sort_gram(200)[0] > 0", "sort_gram overflows"),
    ] {
        let run = verify(format!("claim c check {check}"), &[]);
        assert!(run.status == 0 && run.out.contains(remark), "{run:?}");
    }
    assert!(
        !verify("claim c check rank(identity(2)) == 2", &["--no-floats"]).out.contains("floats")
    );
}

#[test]
fn straying_past_the_tolerance_is_flagged() {
    let text = "claim c check project([[1, 1], [1, 1 + 1e-30]], [1, 0]) == [1, 0]";
    let report = calibrex::claim::parse("test", text).unwrap()[0].verify().unwrap();
    assert!(report.passed() && !report.floats_agree(), "{report}");
    assert!(report.to_string().contains("past the tolerance"), "{report}");
}
