//! Inputs on which published code went wrong. Each test computes the right value, rejects the
//! wrong one that was reported, and accepts the right one rounded.

use calibrex::audit::Verdict::{Fail, Invalid};
use calibrex::audit::{self, Tolerance};
use calibrex::loss::{Edge, Tree};
use calibrex::metric::{self, Denominator, Metric, Ties, Undefined};
use calibrex::{Matrix, Rational, Real, assert_audit, spectrum};

use super::assert_verdict;
use crate::support::q;

fn exactly<const N: usize>(rows: &[[f64; N]]) -> Matrix {
    Matrix::from_rows(rows.iter().map(|row| row.map(|entry| Rational::try_from(entry).unwrap())))
        .unwrap()
}

/// Checks 20 digits of each value, and gives the nearest floats.
fn rounded(values: &[Real], digits: &[&str]) -> Vec<f64> {
    assert_eq!(
        values.iter().map(|value| value.to_decimal(20).unwrap()).collect::<Vec<_>>(),
        digits
    );
    values.iter().map(|value| value.to_f64().unwrap()).collect()
}

fn text(metric: Metric, labels: &[u8], scores: &[f64]) -> String {
    metric.evaluate(labels, scores).unwrap().unwrap().to_string()
}

/// pyg-team/pytorch_geometric#9989
#[test]
fn average_precision_at_k_has_three_denominators() {
    let (labels, scores) = ([1, 0, 0, 0, 1], [0.5, 0.2, 0.3, 0.4, 0.1]);
    let metric = Metric::average_precision().at(3);
    let denominators = [Denominator::Hits, Denominator::Relevant, Denominator::Capped];
    let values = denominators.map(|choice| text(metric.with_denominator(choice), &labels, &scores));
    assert_eq!(values, ["1", "1/2", "1/2"]);
    assert_verdict(
        &audit::metric(metric, &labels, &scores, 1.0),
        Fail,
        "with denominator=\"hits\"",
    );
    assert_audit!(audit::metric(metric, &labels, &scores, 0.5));
}

/// scikit-learn/scikit-learn#8245
#[test]
fn average_precision_without_a_relevant_item_is_a_convention() {
    let metric = Metric::average_precision();
    for (got, name) in [(f64::NAN, "nan"), (0.0, "zero"), (1.0, "one")] {
        let under =
            |undefined| audit::metric(metric.with_undefined(undefined), &[0; 5], &[0.1; 5], got);
        assert_verdict(&under(Undefined::Refuse), Invalid, &format!("with undefined=\"{name}\""));
        assert_audit!(under(name.parse().unwrap()));
        let other = if got.is_nan() { Undefined::Zero } else { Undefined::Nan };
        assert_verdict(&under(other), Fail, name);
    }
}

/// tracel-ai/burn#5683
#[test]
fn average_precision_must_not_depend_on_the_order_of_ties() {
    let metric = Metric::average_precision();
    let conventions = [Ties::Threshold, Ties::Mean, Ties::Best, Ties::Worst];
    let values = conventions.map(|ties| text(metric.with_ties(ties), &[1, 0], &[0.5; 2]));
    assert_eq!(values, ["1/2", "3/4", "1", "1/2"]);
    assert_verdict(&audit::metric(metric, &[1, 0], &[0.5; 2], 1.0), Fail, "ties=\"first\"");
    assert_audit!(audit::metric(metric, &[1, 0], &[0.5; 2], 0.5));
}

/// smartcorelib/smartcore#373
#[test]
fn auc_counts_a_tie_as_half() {
    let (labels, scores) = ([0, 1, 1], [0.5, 0.9, 0.5]);
    assert_eq!(metric::auc(&labels, &scores), Ok(q("3/4")));
    assert_verdict(&audit::metric(Metric::auc(), &labels, &scores, 1.0), Fail, "ties=\"last\"");
    assert_audit!(audit::metric(Metric::auc(), &labels, &scores, 0.75));
}

/// elixir-nx/scholar#360
#[test]
fn ndcg_averages_over_ties() {
    let (gains, scores) = ([10, 0, 0, 1, 5], [1.0; 5]);
    let exact = metric::ndcg(&gains, &scores).unwrap();
    assert_eq!(exact.to_decimal(25).unwrap(), "0.6909785334518438292295183");
    assert_verdict(&audit::metric(Metric::ndcg(), &gains, &scores, 1.0), Fail, "ties=\"best\"");
    assert_audit!(audit::metric(Metric::ndcg(), &gains, &scores, exact.to_f32().unwrap()));
}

/// dimforge/nalgebra#1072
#[test]
fn singular_values_of_a_nearly_singular_2_by_2() {
    let a =
        [[-0.49670314663105064, -0.6862316561259733], [0.3115718003633741, 0.43045918677122247]];
    let exact = spectrum::singular_values(&exactly(&a)).unwrap();
    let right = rounded(&exact, &["0.99999999999999972252", "9.0710747510990620005e-18"]);
    assert_verdict(
        &audit::singular_values(a, [1.1503016006828526, 1.5415627596860353e-16]),
        Fail,
        "entry [0]",
    );
    assert_audit!(audit::singular_values(a, &right).within(Tolerance::ulps(0.5)));
    assert_audit!(audit::singular_values(a, [0.0, 1.0]));
    assert_verdict(&audit::rank(a, 1e-10, 2), Fail, "σ2 = 9.07e-18), and exactly 2");
}

/// nalgebra 0.35.0, `Matrix3::svd`
#[test]
fn small_singular_values_of_a_3_by_3() {
    let a = [[1.0, 1.0, 1.0], [1.0, 1.0000000149011612, 1.0], [1.0, 1.0, 1.0000000298023224]];
    let exact = spectrum::singular_values(&exactly(&a)).unwrap();
    let right = rounded(
        &exact,
        &["3.0000000149011612432", "2.3504350595681983010e-8", "6.2979717426700839515e-9"],
    );
    let wrong = [3.0000000149011616, 2.2761899708977423e-8, 6.503399877704271e-9];
    assert_verdict(&audit::singular_values(a, wrong), Fail, "0.0316 relative");
    assert_audit!(audit::singular_values(a, right));
    assert_audit!(audit::singular_values(
        a,
        [3.0000000149011607, 2.350435057370916e-8, 6.297971660666472e-9]
    ));
}

/// dimforge/nalgebra#1109
#[test]
fn eigenvectors_must_go_with_their_values() {
    let a = [
        [-19884.07, -10.07188, 11.277279, -188560.63],
        [-10.07188, 12.518197, 1.3770627, -102.97504],
        [11.277279, 1.3770627, 14.587362, 113.26099],
        [-188560.63, -102.97504, 113.26099, -1788112.3],
    ];
    let digits = [
        "15.280901412166481053",
        "11.925443414861276803",
        "0.0013738054109808885209",
        "-1807996.4721596324850",
    ];
    assert_audit!(audit::eigenvalues(
        a,
        rounded(&spectrum::eigenvalues(&exactly(&a)).unwrap(), &digits)
    ));
    let values =
        [-1807996.4721596318, 11.925443415263537, 0.0013738054251397958, 15.280901412266493];
    let vectors = [
        [0.10487085630231242, 5.722513195909553e-5, -6.295270566769545e-5, 0.9944858451786331],
        [0.9908604398670435, -0.06792747661870037, 0.0516245047300245, -0.10448137220617176],
        [0.08325856963833672, 0.8947462348122045, -0.4386555628866641, -0.008859064270334468],
        [0.01630039222494334, -0.4413785562698799, -0.8971712231770038, -0.0017503089751874392],
    ];
    let in_order = |order: [usize; 4]| audit::from_fn(4, 4, move |i, j| vectors[order[j]][i]);
    assert_verdict(
        &audit::symmetric_eigen(a, values, in_order([0, 1, 2, 3])),
        Fail,
        "11.6 absolute",
    );
    assert_audit!(audit::symmetric_eigen(a, values, in_order([0, 2, 1, 3])));
}

/// sarah-quinones/faer-rs#265, which faer 0.24.4 mends.
#[test]
fn least_squares_with_a_huge_row_is_not_nan() {
    let a = [[1e16, -1e15, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let nan = f64::NAN;
    let cases = [
        ([0, 0, 0], [0, 0, 0], [nan; 3]),
        ([0, 10, 1], [1, 10, 1], [nan, f64::NEG_INFINITY, f64::NEG_INFINITY]),
    ];
    for (b, x, wrong) in cases {
        assert_eq!(exactly(&a).lstsq(&b.map(Rational::from)).unwrap(), x.map(Rational::from));
        assert_verdict(&audit::lstsq(a, b, wrong), Fail, "NaN");
        assert_audit!(audit::lstsq(a, b, x.map(f64::from)).within(Tolerance::ulps(0)));
    }
}

/// scikit-bio/scikit-bio#807
#[test]
fn the_path_to_a_parent_is_one_edge() {
    let edges = [("G", "A", 1), ("G", "B", 2), ("root", "G", 3)];
    let edge = |(parent, child, length): (&str, &str, i32)| Edge {
        parent: parent.into(),
        child: child.into(),
        length: length.into(),
    };
    let tree = Tree::from_edges(edges.map(edge)).unwrap();
    assert_eq!(tree.lowest_common_ancestor("A", "G"), Ok("G"));
    assert_verdict(&audit::tree_distance(&tree, "A", "G", 7.0), Fail, "turns at \"G\"");
    assert_audit!(audit::tree_distance(&tree, "A", "G", 1.0).within(Tolerance::ulps(0)));
}
