//! Matrices of planted rank, on each side of the sizes at which the algorithms change.

use calibrex::linalg::{delta, dot, norm_inf, norm_sq};
use calibrex::{Error, Matrix, Rational};
use fastrand::Rng;
use itertools::iproduct;
use num_bigint::BigInt;
use num_rational::BigRational;
use proptest::prelude::*;

use super::naive::{Naive, fraction, whole};
use crate::support::{q, seeded};

/// An integer of up to `bits` bits; one time in three, the largest or the smallest.
fn random_integer(bits: usize, rng: &mut Rng) -> BigRational {
    let half = BigInt::from(1) << bits;
    let bytes: Vec<u8> = (0..=bits / 8 + 1).map(|_| rng.u8(..)).collect();
    whole(match rng.u8(..6) {
        0 => half - 1,
        1 => -half,
        _ => BigInt::from_signed_bytes_le(&bytes) % half,
    })
}

fn random(rows: usize, cols: usize, bits: usize, rng: &mut Rng) -> Naive {
    Naive::from_fn(rows, cols, |_, _| random_integer(bits, rng))
}

/// A product of two triangular factors with `rank` ones on their diagonals, shuffled, and with
/// each row over its own denominator.
fn planted(rows: usize, cols: usize, rank: usize, bits: usize, rng: &mut Rng) -> Naive {
    let mut factor = |length: usize, bits: usize| {
        let mut factor = Naive::from_fn(length, rank, |i, j| match i > j {
            true => random_integer(bits, rng),
            false => whole(u8::from(i == j)),
        });
        rng.shuffle(&mut factor.rows);
        factor
    };
    let product = factor(rows, bits).times(&factor(cols, 1).transpose());
    Naive::from_fn(rows, cols, |i, j| &product.rows[i][j] / whole(1 + i % 3))
}

/// Compares every operation that takes any shape, with a right-hand side that may be unreachable.
fn check_against_naive(naive: &Naive, rhs: &Naive) {
    let (matrix, b) = (naive.exact(), rhs.exact());
    let (pinv, rank) = (naive.pinv(), naive.rank());
    let nearest = pinv.times(rhs);
    assert_eq!(matrix.rank(), Ok(rank));
    assert_eq!(matrix.nullspace(), Ok(naive.nullspace().exact()));
    assert_eq!(matrix.pinv(), Ok(pinv.exact()));
    assert_eq!(matrix.projector(), Ok(naive.times(&pinv).exact()));
    assert_eq!(matrix.lstsq_matrix(&b), Ok(nearest.exact()));
    assert_eq!(matrix.lstsq(&b.column(0)), Ok(nearest.exact().column(0)));
    let image = naive.times(&nearest).exact();
    assert_eq!(matrix.project(&b.column(0)), Ok(image.column(0)));
    assert_eq!(matrix.solve(&image.column(0)), Ok(nearest.exact().column(0)));
    let solution = (naive.beside(rhs).rank() == rank).then(|| nearest.exact());
    assert_eq!(matrix.solve_matrix(&b), solution.ok_or(Error::NoSolution));
    if naive.rows.len() == naive.cols {
        assert_eq!(matrix.det(), Ok(naive.det().into()));
    }
}

fn corner_heavy(rows: usize, cols: usize) -> impl Strategy<Value = Naive> {
    prop::collection::vec(prop::collection::vec(fraction(), cols), rows)
        .prop_map(move |rows| Naive { rows, cols })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn planted_ranks_agree(rows in 0..11_usize, cols in 0..11_usize, deficit in 0..4_usize, seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let rank = rows.min(cols).saturating_sub(deficit);
        let naive = planted(rows, cols, rank, 3, rng);
        prop_assert_eq!(naive.exact().rank(), Ok(rank));
        check_against_naive(&naive, &random(rows, 2, 4, rng));
    }

    #[test]
    fn huge_entries_agree(
        (naive, rhs) in (0..3_usize, 0..4_usize).prop_flat_map(|(rows, cols)| (corner_heavy(rows, cols), corner_heavy(rows, 1))),
    ) {
        check_against_naive(&naive, &rhs);
    }

    #[test]
    fn entrywise_operations_agree(
        (a, b) in (0..4_usize, 0..4_usize).prop_flat_map(|(rows, cols)| (corner_heavy(rows, cols), corner_heavy(rows, cols))),
        factor in fraction(),
    ) {
        let entrywise = |operation: &dyn Fn(&BigRational, &BigRational) -> BigRational| {
            Naive::from_fn(a.rows.len(), a.cols, |i, j| operation(&a.rows[i][j], &b.rows[i][j])).exact()
        };
        let (x, y) = (a.exact(), b.exact());
        prop_assert!(x.entries().eq(a.rows.concat().iter().map(Rational::from)));
        prop_assert_eq!(x.plus(&y), Ok(entrywise(&|a, b| a + b)));
        prop_assert_eq!(x.minus(&y), Ok(entrywise(&|a, b| a - b)));
        prop_assert_eq!(x.scale(&(&factor).into()), entrywise(&|a, _| a * &factor));
        prop_assert_eq!(x.hcat(&y), Ok(a.beside(&b).exact()));
        prop_assert_eq!(x.times(&y.transpose()), Ok(a.times(&b.transpose()).exact()));
    }
}

#[test]
fn every_empty_shape_agrees() {
    for (rows, cols) in [(0, 0), (0, 3), (3, 0), (0, 9), (9, 0), (50, 0), (0, 50), (7, 7)] {
        let zero = Naive::from_fn(rows, cols, |_, _| whole(0));
        check_against_naive(&zero, &Naive::from_fn(rows, 1, |_, _| whole(1)));
        assert_eq!(
            zero.exact().times(&zero.exact().transpose()),
            Ok(zero.times(&zero.transpose()).exact())
        );
    }
}

#[test]
fn words_at_the_edge_of_overflow_agree() {
    let edges = [i64::MIN, i64::MIN + 1, -1, 0, i64::MAX];
    for (a, b, c) in iproduct!(edges, edges, edges) {
        let naive = Naive::from_fn(2, 2, |i, j| whole([[a, b], [c, a]][i][j]));
        check_against_naive(&naive, &Naive::from_fn(2, 1, |i, _| whole([c, b][i])));
        let matrix = naive.exact();
        assert_eq!(matrix.times(&matrix), Ok(naive.times(&naive).exact()));
        assert_eq!(matrix.plus(&matrix), Ok(matrix.scale(&q("2"))));
        let factor = Rational::new(-1, i64::MIN);
        assert_eq!(matrix.scale(&factor).get(0, 1), Rational::from(b) * factor);
        assert_eq!(matrix.scale(&q("-1")).get(0, 0), -Rational::from(a));
    }
}

#[test]
fn products_agree_across_digit_counts_and_lengths() {
    let rng = &mut Rng::with_seed(1);
    let sizes = [1, 25, 26, 51, 52, 63, 64, 311, 312];
    for (left, right, length) in iproduct!(sizes, sizes, [1, 15, 16]) {
        let (a, b) = (random(2, length, left, rng), random(length, 2, right, rng));
        assert_eq!(a.exact().times(&b.exact()), Ok(a.times(&b).exact()), "{left} and {right} bits");
    }
    // One sign and the largest digits, so that a sum in a word would overflow if it could.
    for (bits, length) in iproduct!([26, 52, 63], [2047, 2048, 2049, 4100]) {
        let largest = Rational::from(whole(2).pow(bits) - whole(1));
        let row = Matrix::from_fn(1, length, |_, _| largest.clone()).unwrap();
        let expected = whole(length) * (whole(2).pow(bits) - whole(1)).pow(2);
        assert_eq!(row.times(&row.transpose()).unwrap().get(0, 0), expected.into());
    }
    for rows in [256, 257, 600] {
        let (a, b) = (random(rows, 3, 31, rng), random(3, 2, 31, rng));
        assert_eq!(a.exact().times(&b.exact()), Ok(a.times(&b).exact()));
    }
}

#[test]
fn square_systems_agree_across_sizes() {
    let rng = &mut Rng::with_seed(2);
    for (size, bits) in iproduct!([8, 9], [1, 25, 26, 63, 64]).chain([(14, 8)]) {
        let (a, b) = (random(size, size, bits, rng), random(size, 5, bits, rng));
        assert_eq!(a.exact().det(), Ok(a.det().into()), "{size} rows of {bits} bits");
        assert_eq!(a.exact().solve_matrix(&b.exact()), Ok(a.solve(&b).exact()));
    }
}

/// Where naive elimination is too slow, the answer is planted: A = LU has a known determinant.
#[test]
fn large_systems_give_back_what_was_planted() {
    let rng = &mut Rng::with_seed(3);
    for (size, bits) in [(9, 1280), (9, 1300), (30, 20)] {
        let lower = Naive::from_fn(size, size, |i, j| match i > j {
            true => random_integer(bits, rng),
            false => whole(u8::from(i == j)),
        });
        let upper = Naive::from_fn(size, size, |i, j| whole(if i <= j { rng.i8(1..5) } else { 0 }));
        let a = lower.times(&upper);
        let det: BigRational = (0..size).map(|i| &upper.rows[i][i]).product();
        assert_eq!(a.exact().det(), Ok(det.into()));
        let x = Naive::from_fn(size, 1, |i, _| random_integer(100, rng) / whole(i + 1));
        assert_eq!(a.exact().solve_matrix(&a.times(&x).exact()), Ok(x.exact()));
    }
}

#[test]
fn tall_and_wide_matrices_keep_their_planted_rank() {
    let rng = &mut Rng::with_seed(4);
    for (rows, rank, bits) in iproduct!([6, 7, 52, 53, 300], [1, 4, 5], [2, 63]) {
        let naive = planted(rows, 5, rank, bits, rng);
        let (tall, kernel) = (naive.exact(), naive.exact().nullspace().unwrap());
        assert_eq!((tall.rank(), tall.transpose().rank()), (Ok(rank), Ok(rank)));
        assert_eq!(kernel.rank(), Ok(5 - rank));
        assert!(tall.times(&kernel).unwrap().entries().all(|entry| entry.is_zero()));
        // The least-squares residual is orthogonal to the columns, and the solution to the kernel.
        let b = random(rows, 1, bits, rng).exact();
        let x = tall.lstsq_matrix(&b).unwrap();
        let residual = tall.times(&x).unwrap().minus(&b).unwrap();
        for (basis, vector) in [(tall, residual), (kernel, x)] {
            assert!(
                basis.transpose().times(&vector).unwrap().entries().all(|entry| entry.is_zero())
            );
        }
    }
}

#[test]
fn shapes_that_do_not_fit_are_errors() {
    let (wide, three) =
        (Matrix::from_rows([[1, 2, 3], [4, 5, 6]]).unwrap(), ["1", "-4", "1/2"].map(q));
    for error in [
        wide.times(&wide).err(),
        wide.plus(&wide.transpose()).err(),
        wide.hcat(&wide.transpose()).err(),
        wide.det().err(),
        wide.solve(&three).err(),
        wide.project(&three).err(),
        wide.apply(&three[..2]).err(),
        dot(&three, &three[..2]).err(),
        Matrix::new(2, 2, &three).err(),
        Matrix::from_rows([vec![1, 2], vec![3]]).err(),
    ] {
        assert!(matches!(error, Some(Error::Shape(_))), "{error:?}");
    }
    assert!(matches!(Matrix::identity(usize::MAX), Err(Error::Limit(_))));
}

#[test]
fn vectors_have_their_norms() {
    let vector = ["1", "-4", "1/2"].map(q);
    assert_eq!((norm_sq(&vector), norm_inf(&vector), norm_inf(&[])), (q("69/4"), q("4"), q("0")));
    assert_eq!(dot(&vector, &delta(3, 2, 1).unwrap()), Ok(q("9/2")));
    assert_eq!(norm_sq(&delta(3, 1, 1).unwrap()), q("0"));
    assert!(delta(3, 0, 3).is_err());
}
