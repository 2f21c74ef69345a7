//! Cross-entropy with free scores, where the loss is the distance on a tree.

use super::convex::rounded_logarithm;
use crate::calibration::link::Link;
use crate::calibration::outcome::{Attained, Enclosed, Pair, WorstCase};
use crate::calibration::problem::Problem;
use crate::control::poll_after;
use crate::loss::Paths;
use crate::number::{Integer, integer};
use crate::{Matrix, Rational, Result};

/// The score of a label that has no mass, where the largest is 0.
fn negligible_score() -> Rational {
    rounded_logarithm(&Rational::ZERO, 0)
}

/// The level under argmax.
///
/// The chosen leaf must be a likeliest one, so the worst q is even on it and on some other leaves. A
/// label's gap falls with the distance from the better leaf to where it leaves the path. So the others
/// are all those on the better leaf's side of some edge, and the chosen one is the farthest beyond it.
pub(super) fn level(paths: &Paths) -> Result<Attained<Rational>> {
    let farthest = paths.sides(0, true, |_| Some(integer::ZERO));
    let behind = |from: usize, to: usize| match to < from {
        true => paths.widths[from],
        false => paths.leaves.len() - paths.widths[to],
    };
    let mut level = Rational::ZERO;
    let mut worst = None;
    for better in paths.unlike_rows().map(|row| paths.leaves[row]).filter(|&leaf| leaf != 0) {
        // Each edge, with the distance to its start, and the sum of those at which labels have left.
        let mut pending = vec![(better, paths.parents[better], integer::ZERO, integer::ZERO)];
        while let Some((from, to, start, total)) = pending.pop() {
            poll_after(512)?;
            let Some((rest, chosen)) = farthest.beyond(from, to) else { continue };
            let end = start + paths.step(from, to);
            let count = behind(from, to);
            let gaps = (&end + rest) * Integer::from(count - 1) - (&total << 1_u8);
            let gap = Rational::ratio(gaps, (count + 1).into());
            if gap > level {
                level = gap;
                worst = Some([better, *chosen, from, to]);
            }
            // No label further on has a larger gap than this.
            if Rational::integer(rest - &end) > level {
                pending.extend(paths.neighbours(to, 0).filter(|&next| next != from).map(|next| {
                    (to, next, end.clone(), &total + &end * Integer::from(behind(to, next) - count))
                }));
            }
        }
    }
    let worst_case = worst.map(|[better, chosen, from, to]| {
        let lower = from.max(to);
        let has_mass = |leaf: &usize| {
            *leaf == chosen || (lower..paths.ends[lower]).contains(leaf) == (lower == from)
        };
        let mass = Rational::new(1, behind(from, to) as i64 + 1);
        let negligible = negligible_score();
        let of_label = |leaf| match has_mass(leaf) {
            true => (mass.clone(), Rational::ZERO),
            false => (Rational::ZERO, negligible.clone()),
        };
        let (q, f) = paths.leaves.iter().map(of_label).unzip();
        WorstCase { pair: pair_of(paths, [better, chosen]), q, f }
    });
    Ok(Attained { value: level * &paths.unit, worst_case })
}

fn pair_of(paths: &Paths, leaves: [usize; 2]) -> Pair {
    let [better, chosen] = leaves.map(|leaf| paths.rows[leaf].expect("the node is a leaf"));
    Pair { better, chosen }
}

/// What `answer` gives under Bayes decoding, where no two leaves are at the distance 0.
///
/// A pair's gaps lie between ± its distance, and rounding them to those ends at random raises no
/// relative entropy. So no pair does worse than two farthest leaves do on their own. They do just
/// as badly in the tree, since no third leaf beats both where they are equally likely.
pub(super) fn by_farthest_leaves(
    paths: &Paths,
    answer: impl FnOnce(&Problem) -> Result<Enclosed>,
) -> Result<Enclosed> {
    let (diameter, leaves) = paths.diameter(0).expect("the tree has two leaves");
    let loss = Matrix::from_rows([[0, 1], [1, 0]])?
        .try_scale(&(Rational::integer(diameter) * &paths.unit))?;
    let enclosed = answer(&Problem::linked(loss.into(), &Matrix::identity(2)?, Link::Bayes)?)?;
    let worst_case = enclosed.worst_case.map(|WorstCase { pair, q, f }| {
        let own = pair_of(paths, [pair.better, pair.chosen].map(|at| leaves[at]));
        let count = paths.leaves.len();
        let mut case = WorstCase {
            pair: own,
            q: vec![Rational::ZERO; count],
            f: vec![negligible_score() + &f[pair.better]; count],
        };
        for (row, at) in [(own.better, pair.better), (own.chosen, pair.chosen)] {
            case.q[row] = q[at].clone();
            case.f[row] = f[at].clone();
        }
        // This outweighs what the other labels add to the two risks.
        case.f[own.chosen] += Rational::power_of_two(-100);
        case
    });
    Ok(Enclosed { worst_case, ..enclosed })
}

#[cfg(test)]
mod tests {
    use super::super::SmoothSolver;
    use super::*;
    use crate::calibration::solver::{Question, Solver};
    use crate::calibration::{Setting, Surrogate};
    use crate::linalg::dot;
    use crate::loss::{random_tree, tree_loss};

    #[test]
    fn the_answers_are_those_of_the_listed_loss() {
        for seed in 0..40 {
            let tree = random_tree(seed, 4 + seed as usize % 14);
            let (paths, loss) =
                (Paths::new(&tree).unwrap(), tree_loss(&tree).unwrap().matrix().clone());
            let free = Matrix::identity(loss.rows()).unwrap();
            let listed =
                Setting::new(&loss, &free).unwrap().with_surrogate(Surrogate::CrossEntropy);
            let found = level(&paths).unwrap();
            assert_eq!(found.value, listed.level().unwrap().value, "seed {seed}");
            if let Some(WorstCase { pair, q, .. }) = found.worst_case {
                assert_eq!(dot(&pair.gaps(&loss), &q).unwrap(), found.value);
                assert_eq!(q.iter().max(), Some(&q[pair.chosen]));
            }
            if loss.rows() > 1 && paths.distinct_leaves() == loss.rows() {
                let eps = loss.entries().max().unwrap() * Rational::new(seed as i64 % 4 + 1, 5);
                let expected =
                    listed.with_link(Link::Bayes).unwrap().enclose_calibration(&eps, 16).unwrap();
                let solver = SmoothSolver::new(Surrogate::CrossEntropy);
                let answer = |two: &Problem| solver.enclose(two, &Question::Calibration(eps), 16);
                let found = by_farthest_leaves(&paths, answer).unwrap();
                assert!(
                    found.lower <= expected.upper && expected.lower <= found.upper,
                    "seed {seed}"
                );
            }
        }
    }
}
