//! Each answer from the paths, against the same from the listed matrices.

use itertools::{Itertools, iproduct};

use super::{Blocks, FreeScores};
use crate::calibration::picks::Allowance;
use crate::calibration::{Baseline, Setting, Ties};
use crate::linalg::{dot, norm_sq};
use crate::loss::{Paths, random_tree, tree_loss, tree_scores};
use crate::{Extended, Matrix, Rational};

#[test]
fn levels_and_weights_are_those_of_the_listed_loss() {
    for seed in 0..400 {
        let tree = random_tree(seed, 4 + seed as usize % 18);
        let (paths, loss) = (Paths::new(&tree).unwrap(), tree_loss(&tree).unwrap());
        for depth in 0..=tree.depth() {
            let blocks = Blocks::new(&paths, depth).unwrap();
            let listed = Setting::new(&loss, &tree_scores(&tree, depth).unwrap()).unwrap();
            for baseline in [Baseline::All, Baseline::Scores] {
                let place = format!("seed {seed}, depth {depth}, {baseline}");
                let listed = listed.clone().with_baseline(baseline);
                for ties in [Ties::First, Ties::Worst] {
                    let expected = listed.clone().with_ties(ties).level().unwrap().value;
                    assert_eq!(
                        blocks.level(ties, baseline).unwrap().value,
                        expected,
                        "{place}, {ties}"
                    );
                }
                let highest = blocks.level_in_any_order(baseline).unwrap();
                assert_eq!(highest.value, listed.level_in_any_order().unwrap().value, "{place}");
                let depends = blocks.can_be_below(&highest, baseline, Allowance::unlimited());
                assert_eq!(depends, listed.level_depends_on_order(), "{place}");
            }
            let bound = |eps| (listed.lower_bound(&eps).unwrap(), eps);
            let mut bounds = loss.entries().sorted().dedup().map(bound);
            let expected = bounds.find(|(bound, _)| bound.value != Extended::ZERO);
            let expected =
                expected.map(|(bound, eps)| (eps, bound.weight.finite().unwrap().clone()));
            assert_eq!(blocks.weight().unwrap(), expected, "seed {seed}, depth {depth}");
        }
    }
}

#[test]
fn free_scores_have_the_curve_of_the_listed_loss() {
    for seed in 0..400 {
        let tree = random_tree(seed, 3 + seed as usize % 16);
        let loss = tree_loss(&tree).unwrap().matrix().clone();
        let free = FreeScores::new(&loss, &Paths::new(&tree).unwrap()).unwrap();
        let listed = Setting::new(&loss, &Matrix::identity(loss.rows()).unwrap()).unwrap();
        let curve = listed.curve().unwrap();
        assert_eq!(free.curve().unwrap(), curve, "seed {seed}");
        for (sevenths, _) in iproduct!(1..=8, curve.pieces().first()) {
            let eps = curve.end() * Rational::new(sevenths, 7);
            let found = free.calibration(&eps).unwrap();
            assert_eq!(found.value, curve.at(&eps).unwrap(), "seed {seed}");
            let Some(case) = found.worst_case else { continue };
            let risks = loss.apply(&case.q).unwrap();
            let errors = case.f.iter().zip(&risks).map(|(score, risk)| score + risk).collect_vec();
            assert_eq!(found.value, (norm_sq(&errors) / Rational::from(2 * loss.rows())).into());
            assert_eq!(dot(&case.pair.gaps(&loss), &case.q).unwrap(), eps);
            assert_eq!(case.f.iter().max(), Some(&case.f[case.pair.chosen]));
        }
    }
}
