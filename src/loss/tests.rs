//! A symmetry that does not hold is dropped in silence, so only a test shows a wrong one.

use super::*;
use crate::{Matrix, Rational, Result};

fn assert_symmetric(loss: Result<Loss>, scores: Result<Matrix>) {
    let (loss, scores) = (loss.unwrap(), scores.unwrap());
    let moves_something = |symmetry: &Symmetry| !symmetry.predictions.moves().is_empty();
    assert!(loss.offered_symmetries().iter().any(moves_something), "{loss:?}");
    for symmetry in loss.offered_symmetries() {
        assert!(symmetry.preserves(&loss).unwrap(), "{symmetry:?} on {loss:?}");
        let rows = symmetry.predictions.images(loss.rows()).unwrap();
        let moved = Matrix::from(scores.numerators().select_rows(&rows));
        assert_eq!(scores.hcat(&moved).unwrap().rank(), scores.rank(), "{symmetry:?}");
    }
}

#[test]
fn each_offered_symmetry_keeps_the_loss_and_the_span_of_its_scores() {
    let cost = Rational::new(1, 3);
    for n in 2..=5 {
        assert_symmetric(zero_one_loss(n), Matrix::identity(n));
        assert_symmetric(hamming_loss(n), hamming_scores(n));
        assert_symmetric(map_loss(n), map_scores(n));
        assert_symmetric(map_loss(n), sort_scores(n));
        assert_symmetric(ordinal_loss(n), ordinal_scores(n));
        assert_symmetric(abstain_loss(n, &cost), abstain_scores(n, &cost));
        assert_symmetric(pairwise_loss(n), pairwise_scores(n));
        assert_symmetric(f1_loss(n), f1_scores(n));
        assert_symmetric(jaccard_loss(n), Matrix::identity(1 << n));
        for k in 1..=n {
            assert_symmetric(precision_loss(n, k), precision_scores(n, k));
        }
        let tree = Tree::regular(&[2, n], &[cost.clone(), Rational::ONE]).unwrap();
        assert_symmetric(tree_loss(&tree), tree_scores(&tree, 1));
    }
}

/// An uneven tree with nodes of one child. Its lengths are all 1, or few and some 0, or far apart.
pub(crate) fn random_tree(seed: u64, nodes: usize) -> Tree {
    let mut random = fastrand::Rng::with_seed(seed);
    let node = |node: usize| {
        let length = match seed % 4 {
            0 => Rational::ONE,
            1 => random.i64(0..3).into(),
            2 => Rational::new(random.i64(1..40), 6),
            _ => Rational::new(1 << random.i64(0..9), 8),
        };
        let nearest = if seed.is_multiple_of(3) { node.saturating_sub(4) } else { 0 };
        (node.to_string(), (node > 0).then(|| random.usize(nearest..node)), length)
    };
    Tree::from_parents((0..nodes).map(node).collect()).unwrap()
}
