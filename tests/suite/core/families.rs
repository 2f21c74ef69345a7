//! The paper's losses, scores and closed forms, against their definitions.

use calibrex::loss::{
    Edge, Tree, hamming_loss, hamming_scores, map_loss, map_scores, sort_cross, sort_gram,
    sort_scores, tree_blocks, tree_bound, tree_loss, tree_max_distance, tree_mean_distance,
    tree_scores, zero_one_loss,
};
use calibrex::{Error, Matrix, Rational};
use itertools::Itertools;
use num_rational::BigRational;
use proptest::prelude::*;

use super::naive::{Naive, whole};
use crate::support::{q, seeded};

/// Every tuple whose entry s is below `sizes[s]`, in lexicographic order.
fn tuples(sizes: &[usize]) -> Vec<Vec<usize>> {
    sizes.iter().map(|&size| 0..size).multi_cartesian_product().collect()
}

fn table<R, C>(rows: &[R], cols: &[C], entry: impl Fn(&R, &C) -> BigRational) -> Matrix {
    Naive::from_fn(rows.len(), cols.len(), |i, j| entry(&rows[i], &cols[j])).exact()
}

#[test]
fn zero_one_and_hamming_count_mistakes() {
    for size in 1..=4 {
        let classes = Vec::from_iter(0..size);
        assert_eq!(
            *zero_one_loss(size).unwrap(),
            table(&classes, &classes, |a, b| whole(u8::from(a != b)))
        );
        let vectors = tuples(&vec![2; size]);
        let share = |a: &Vec<usize>, b: &Vec<usize>| {
            whole(a.iter().zip(b).filter(|(a, b)| a != b).count()) / whole(size)
        };
        assert_eq!(*hamming_loss(size).unwrap(), table(&vectors, &vectors, share));
        let affine =
            |bits: &Vec<usize>, &col: &usize| whole(if col == 0 { 1 } else { bits[col - 1] });
        assert_eq!(hamming_scores(size), Ok(table(&vectors, &Vec::from_iter(0..=size), affine)));
    }
}

#[test]
fn the_map_loss_and_its_scores_follow_equation_15() {
    for r in 1..=5 {
        let rankings = (1..=r).permutations(r).sorted().collect_vec();
        let labels = &tuples(&vec![2; r])[1..];
        let pairs = (0..r).flat_map(|p| (0..=p).map(move |q| (p, q))).collect_vec();
        let pair_score =
            |sigma: &Vec<usize>, &(p, q): &(usize, usize)| whole(sigma[p].max(sigma[q])).recip();
        let loss = table(&rankings, labels, |sigma, y| {
            let relevant = pairs.iter().filter(|&&(p, q)| y[p] * y[q] == 1);
            let total: BigRational = relevant.map(|pair| pair_score(sigma, pair)).sum();
            whole(1) - total / whole(y.iter().sum::<usize>())
        });
        let sort = table(&rankings, &Vec::from_iter(0..r), |sigma, &p| whole(sigma[p]).recip());
        assert_eq!(*map_loss(r).unwrap(), loss);
        assert_eq!(map_scores(r), Ok(table(&rankings, &pairs, pair_score)));
        assert_eq!(sort_scores(r).as_ref(), Ok(&sort));

        let [diagonal, elsewhere] = sort_gram(r).unwrap();
        let gram =
            Matrix::from_fn(r, r, |p, q| if p == q { &diagonal } else { &elsewhere }.clone());
        assert_eq!(sort.transpose().times(&sort), gram);
        for (col, y) in labels.iter().enumerate() {
            let relevant = y.iter().map(|&bit| bit == 1).collect_vec();
            assert_eq!(sort_cross(&relevant), sort.transpose().apply(&loss.column(col)), "{y:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_regular_tree_has_its_closed_forms(levels in prop::collection::vec((2..4_usize, 0..6), 1..4)) {
        let (branching, weights): (Vec<usize>, Vec<BigRational>) =
            levels.iter().map(|&(children, weight)| (children, whole(weight) / whole(7))).unzip();
        let alpha = weights.iter().map(Rational::from).collect_vec();
        let (tree, leaves) = (Tree::regular(&branching, &alpha).unwrap(), tuples(&branching));
        let distance = |a: &Vec<usize>, b: &Vec<usize>| -> BigRational {
            weights[a.iter().zip(b).take_while(|(a, b)| a == b).count()..].iter().sum()
        };
        prop_assert_eq!(&*tree_loss(&tree).unwrap(), &table(&leaves, &leaves, distance));
        for s0 in 0..=branching.len() {
            let blocks = leaves.iter().map(|leaf| &leaf[..s0]).unique().collect_vec();
            let member = |leaf: &Vec<usize>, block: &&[usize]| whole(u8::from(leaf.starts_with(block)));
            prop_assert_eq!(tree_scores(&tree, s0), Ok(table(&leaves, &blocks, member)));
            prop_assert_eq!(tree_blocks(&branching, s0), Ok(blocks.len().into()));
            let block = leaves.iter().filter(|leaf| leaf.starts_with(blocks[0]));
            let within = block.map(|leaf| distance(&leaves[0], leaf)).collect_vec();
            let eta = within.iter().max().unwrap();
            let mean = within.iter().sum::<BigRational>() / whole(within.len());
            prop_assert_eq!(tree_max_distance(&branching, &alpha, s0), Ok(eta.into()));
            prop_assert_eq!(tree_mean_distance(&branching, &alpha, s0), Ok((&mean).into()));
            if s0 > 0 && weights[s0 - 1] > whole(0) {
                let (a, half, eps) = (&weights[s0 - 1], eta / whole(2), eta + whole(3).recip());
                let bound = ((eta - mean + a) / (&half + a) * (&eps - &half)).pow(2) / whole(4 * blocks.len());
                prop_assert_eq!(tree_bound(&branching, &alpha, s0, &eps.into()), Ok(bound.into()));
                prop_assert_eq!(tree_bound(&branching, &alpha, s0, &eta.into()), Ok(Rational::ZERO));
            }
        }
    }

    #[test]
    fn any_tree_has_its_path_lengths(nodes in prop::collection::vec((any::<prop::sample::Index>(), 0..4_i64), 1..14)) {
        // Node n + 1 hangs below an earlier node.
        let parent = |node: usize| node.checked_sub(1).map(|n| nodes[n].0.index(node));
        let length = |node: usize| whole(nodes[node - 1].1) / whole(3);
        let edge = |node: usize| Edge {
            parent: parent(node).unwrap().to_string(),
            child: node.to_string(),
            length: length(node).into(),
        };
        let tree = Tree::from_edges((1..=nodes.len()).map(edge)).unwrap();
        let leaves = (1..=nodes.len()).filter(|&leaf| (1..=nodes.len()).all(|node| parent(node) != Some(leaf)));
        let paths = leaves.map(|leaf| {
            std::iter::successors(Some(leaf), |&node| parent(node)).sorted().collect_vec()
        }).collect_vec();
        let apart = |a: &Vec<usize>, b: &Vec<usize>| -> BigRational {
            a.iter().filter(|node| !b.contains(node)).map(|&node| length(node)).sum()
        };
        let loss = tree_loss(&tree).unwrap();
        prop_assert_eq!(&*loss, &table(&paths, &paths, |a, b| apart(a, b) + apart(b, a)));
        let names = tree.leaf_names();
        prop_assert_eq!(tree.distance(names[0], names[names.len() - 1]), Ok(loss.get(0, names.len() - 1)));
        for depth in 0..=tree.depth() {
            let block = |path: &Vec<usize>| path[depth.min(path.len() - 1)];
            let blocks = paths.iter().map(block).unique().collect_vec();
            let expected = table(&paths, &blocks, |path, &top| whole(u8::from(block(path) == top)));
            prop_assert_eq!(tree_scores(&tree, depth), Ok(expected));
        }
    }
}

#[test]
fn sizes_out_of_range_are_refused() {
    let one = [q("1")];
    for error in [
        zero_one_loss(0).err(),
        hamming_loss(0).err(),
        map_loss(0).err(),
        sort_cross(&[false; 3]).err(),
        Tree::regular(&[0], &one).err(),
        Tree::regular(&[2], &[q("-1")]).err(),
        tree_blocks(&[2], 2).err(),
    ] {
        assert!(matches!(error, Some(Error::Invalid(_))), "{error:?}");
    }
    for huge in [20_000, usize::MAX] {
        for error in [
            zero_one_loss(huge).err(),
            hamming_loss(huge).err(),
            hamming_scores(huge).err(),
            map_loss(huge).err(),
            map_scores(huge).err(),
            sort_gram(huge).err(),
            Tree::regular(&[huge], &one).err(),
        ] {
            assert!(matches!(error, Some(Error::Limit(_))), "{error:?}");
        }
    }
}
