//! Reports on trees whose answers come from their paths.

use calibrex::analysis::{Request, analyze};
use calibrex::calibration::{Link, Setting, Surrogate};
use calibrex::loss::{Edge, Tree, tree_loss, tree_max_distance};
use calibrex::{Matrix, Rational};

use crate::support::q;

fn uneven(nodes: usize) -> Tree {
    let mut random = fastrand::Rng::with_seed(1);
    let edge = |node: usize| Edge {
        parent: random.usize(..node).to_string(),
        child: node.to_string(),
        length: random.i64(1..4).into(),
    };
    Tree::from_edges((1..nodes).map(edge)).unwrap()
}

/// A loss that is only a matrix takes the general methods.
#[test]
fn a_tree_loss_has_the_answers_of_its_matrix() {
    let loss = tree_loss(&uneven(108)).unwrap();
    assert!(loss.rows() > 48);
    let free = Matrix::identity(loss.rows()).unwrap();
    let settings =
        [Setting::new(&loss, &free), Setting::new(loss.matrix(), &free)].map(Result::unwrap);
    let [on_tree, general] = settings.map(|setting| {
        let entropy = setting.clone().with_surrogate(Surrogate::CrossEntropy);
        let constant =
            entropy.clone().with_link(Link::Bayes).unwrap().enclose_regret_constant(&q("2"), 4);
        let value = setting.calibration(&q("12")).unwrap().value;
        ((setting.curve().unwrap(), value, entropy.level().unwrap().value), constant.unwrap())
    });
    assert_eq!(on_tree.0, general.0);
    assert!(on_tree.1.lower <= general.1.upper && general.1.lower <= on_tree.1.upper);
}

#[test]
fn a_regular_tree_of_ten_thousand_leaves_has_the_levels_of_the_closed_form() {
    let (branching, alpha) = ([10, 20, 5, 10], ["2/5", "3/10", "1/5", "1/10"].map(q));
    let request = Request::for_tree(Tree::regular(&branching, &alpha).unwrap()).unwrap();
    let report = analyze(&request.with_depth(2).unwrap()).unwrap();
    assert_eq!((report.loss.rank, report.scores.columns), (Some(10_000), 200));
    assert_eq!(report.trade_off.len(), 4);
    for row in &report.trade_off {
        assert_eq!(row.level, tree_max_distance(&branching, &alpha, row.depth).unwrap());
        assert_eq!(row.order.depends_on_order, Some(false));
    }
    assert_eq!(report.trade_off[3].weight, Some(Rational::new(1, 40_000).into()));
    let worst = report.surrogates[0].worst_case.as_ref().unwrap();
    assert_eq!(&worst.chosen.risk - &worst.better.risk, q("3/10"));
    assert!(report.to_string().contains("the leaves of a tree whose H is in a report is 2048"));
}

#[test]
fn without_a_deadline_only_sizes_leave_parts_out() {
    let row = |row: i64| (0..110).map(move |col| (row * 37 + col * col * 11 + row * col) % 101);
    let loss = Matrix::from_rows((0..110).map(row)).unwrap();
    let mut request = Request::new(loss);
    request.eps = vec![q("1")];
    let report = analyze(&request).unwrap();
    let [omission] = &report.left_out[..] else { panic!("{report}") };
    assert!(omission.reason.to_string().contains("H as a formula in a report without a timeout"));
    assert!(report.surrogates[0].values[0].calibration.is_some());
}
