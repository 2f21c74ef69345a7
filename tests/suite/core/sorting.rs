//! The closed forms for mAP with sort scores, against the listed matrices.

use calibrex::calibration::Setting;
use calibrex::loss::{
    map_loss, sort_block_case, sort_cross, sort_gram, sort_max_xi, sort_optimum, sort_regret,
    sort_scores, sort_xi_entry,
};
use calibrex::{Error, Rational, Result};
use itertools::{Itertools, iproduct};

fn rankings(r: usize) -> Vec<Vec<usize>> {
    (1..=r).permutations(r).collect()
}

fn labels(r: usize) -> Vec<Vec<bool>> {
    (0..r).map(|_| [false, true]).multi_cartesian_product().skip(1).collect()
}

fn some_v() -> [Rational; 8] {
    [(-1, 1), (0, 1), (1, 5), (1, 2), (3, 5), (9, 10), (1, 1), (7, 2)]
        .map(|(numerator, denominator)| Rational::new(numerator, denominator))
}

/// Lq, and the optimal scores −PLq.
fn listed_risks_and_scores(r: usize, q: &[Rational]) -> (Vec<Rational>, Vec<Rational>) {
    let risks = map_loss(r).unwrap().apply(q).unwrap();
    let projected = sort_scores(r).unwrap().project(&risks).unwrap();
    (risks, projected.into_iter().map(|entry| -entry).collect())
}

#[test]
fn entries_and_their_maximum_are_those_of_the_listed_matrices() {
    for r in 1..=6 {
        let (rankings, labels) = (rankings(r), labels(r));
        let loss = map_loss(r).unwrap();
        let projected = sort_scores(r).unwrap().project_matrix(&loss).unwrap();
        for v in some_v() {
            let listed = loss.scale(&v).minus(&projected).unwrap();
            let mut random = fastrand::Rng::with_seed(15);
            for (col, y) in labels.iter().enumerate() {
                let [i, j] = [(); 2].map(|()| random.usize(..rankings.len()));
                let entry = sort_xi_entry(&rankings[i], &rankings[j], y, &v);
                assert_eq!(entry, Ok(listed.get(i, col) - listed.get(j, col)), "{i} {j} {y:?} {v}");
            }
            let spread = |col| {
                let (low, high) = listed.column(col).into_iter().minmax().into_option().unwrap();
                high - low
            };
            let expected = (0..labels.len()).map(spread).max().unwrap();
            assert_eq!(sort_max_xi(r, &v).unwrap().value, expected, "r = {r}, v = {v}");
        }
    }
}

/// Past the sizes that can be listed, the best positions of n relevant items come from a dynamic
/// program that assumes nothing about their shape, with slopes from Lemmas 11 and 12.
#[test]
fn the_maximum_is_that_over_all_positions_of_the_relevant_items() {
    for (r, v) in iproduct!([7, 12, 25, 40], some_v()) {
        let [diagonal, elsewhere] = sort_gram(r).unwrap();
        let spread = |n: usize| {
            let cross = sort_cross(&(0..r).map(|item| item < n).collect_vec()).unwrap();
            let slope = (&cross[r - 1] - &cross[0]) / (&diagonal - &elsewhere);
            let largest = |sign: i64| {
                // By the number of other items that come before the last one placed, at most.
                let mut best = vec![Rational::ZERO; r - n + 1];
                for k in 1..=n {
                    let coefficient = &v * Rational::new(k as i64, n as i64) - &slope;
                    for others in 0..=r - n {
                        let here =
                            &best[others] + &coefficient * Rational::new(sign, (k + others) as i64);
                        best[others] =
                            if others == 0 { here } else { here.max(best[others - 1].clone()) };
                    }
                }
                best.pop().unwrap()
            };
            largest(1) + largest(-1)
        };
        let expected = (1..r).map(spread).max().unwrap();
        assert_eq!(sort_max_xi(r, &v).unwrap().value, expected, "r = {r}, v = {v}");
    }
}

#[test]
fn a_regret_is_given_exactly_for_the_rankings_that_the_optimal_scores_pick() {
    let mut random = fastrand::Rng::with_seed(15);
    for (r, _) in iproduct!(1..=4, 0..10) {
        let (rankings, labels) = (rankings(r), labels(r));
        // Few labels with small weights, so that scores often tie.
        let mut weights = vec![Rational::ZERO; labels.len()];
        for _ in 0..3 {
            weights[random.usize(..labels.len())] = random.i32(1..=2).into();
        }
        let total: Rational = weights.iter().sum();
        let q = weights.iter().map(|weight| weight / &total).collect_vec();
        let (risks, scores) = listed_risks_and_scores(r, &q);
        let theta = sort_optimum(&labels, &weights).unwrap();
        assert_eq!(sort_scores(r).unwrap().apply(&theta).unwrap(), scores);
        let top = scores.iter().max().unwrap();
        for (i, j) in iproduct!(0..rankings.len(), 0..rankings.len()) {
            let regret = sort_regret(&labels, &weights, &rankings[i], &rankings[j]);
            assert_eq!(regret.ok(), (scores[j] == *top).then(|| &risks[j] - &risks[i]));
        }
    }
}

#[test]
fn any_blocks_give_the_worst_tied_ranking_and_at_most_the_level() {
    for r in 1..=5 {
        let (rankings, labels) = (rankings(r), labels(r));
        let setting = Setting::new(map_loss(r).unwrap(), &sort_scores(r).unwrap()).unwrap();
        let level = setting.level().unwrap().value;
        let all_sizes =
            (1..=r).flat_map(|count| (0..count).map(|_| 1..=r).multi_cartesian_product());
        for sizes in all_sizes.filter(|sizes| sizes.iter().sum::<usize>() <= r) {
            let case = sort_block_case(r, &sizes).unwrap();
            let mass = |y| case.labels.iter().position(|own| own == y).map(|at| case.q[at].clone());
            let q = labels.iter().map(|y| mass(y).unwrap_or_default()).collect_vec();
            let (risks, scores) = listed_risks_and_scores(r, &q);
            let row = |ranking| rankings.iter().position(|known| known == ranking).unwrap();
            let (better, chosen) = (row(&case.better), row(&case.chosen));
            let worst_pick = scores.iter().zip(&risks).max().unwrap();
            assert_eq!((&scores[chosen], &risks[chosen]), worst_pick, "{sizes:?}");
            assert_eq!(case.value, &risks[chosen] - &risks[better], "{sizes:?}");
            assert!(case.value <= level, "{sizes:?}");
        }
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    fn message<T>(result: Result<T>) -> String {
        result.err().expect("an error").to_string()
    }
    let one = &Rational::ONE;
    let entry = |pi: &[usize], y: &[bool]| message(sort_xi_entry(pi, &[1, 2], y, one));
    let weighted = |labels: &[Vec<bool>], weights: &[i32]| {
        message(sort_optimum(labels, &weights.iter().map(|&weight| weight.into()).collect_vec()))
    };
    let y = || vec![true, false];
    for (found, expected) in [
        (entry(&[0, 1], &y()), "`pi` is not a permutation of 1 to 2: it holds 0"),
        (entry(&[1, usize::MAX], &y()), "`pi` is not a permutation"),
        (entry(&[2, 2], &y()), "it holds 2 twice"),
        (entry(&[1, 2, 3], &[true; 3]), "`omega` has 2 positions for 3 items"),
        (entry(&[1, 2], &[false; 2]), "no item is relevant"),
        (entry(&[], &[]), "at least one item"),
        (weighted(&[], &[]), "at least one label"),
        (weighted(&[y()], &[1, 1]), "2 weights for 1 labels"),
        (weighted(&[y(), vec![true]], &[1, 1]), "label 1 has 1 items"),
        (weighted(&[y(), vec![false; 2]], &[1, 1]), "as in label 1"),
        (weighted(&[y(), y()], &[2, -1]), "label 1 has the negative weight -1"),
        (weighted(&[y()], &[0]), "all 0"),
        (message(sort_regret(&[y()], &[1.into()], &[1, 2], &[2, 1])), "item 1 before item 0"),
        (message(sort_block_case(3, &[])), "at least one block"),
        (message(sort_block_case(3, &[1, 0])), "a block needs"),
        (message(sort_block_case(3, &[2, usize::MAX])), "more than the 3 items"),
    ] {
        assert!(found.contains(expected), "{found}");
    }
    for error in [
        sort_xi_entry(&[], &[], &[true; 10_001], one).err(),
        sort_max_xi(usize::MAX, one).err(),
        sort_block_case(usize::MAX, &[1]).err(),
        sort_block_case(10_000, &[1; 101]).err(),
        sort_optimum(&vec![vec![true; 10_000]; 101], &[]).err(),
    ] {
        assert!(matches!(error, Some(Error::Limit(_))), "{error:?}");
    }
}
