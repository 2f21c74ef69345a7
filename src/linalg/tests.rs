//! Each algorithm alone, against its plainest rival, on input chosen to defeat it.

use super::echelon::Echelon;
use super::modular::{self, Factorization, PRIMES_TO_TRY};
use super::product::{DIGIT_BITS, PRODUCTS_PER_WORD};
use super::*;
use crate::number::{Integer, integer};

fn random(rows: usize, cols: usize, bits: u64, rng: &mut fastrand::Rng) -> IntMatrix {
    IntMatrix::from_fn(rows, cols, |_, _| {
        let wide = (0..bits.div_ceil(64))
            .fold(integer::ZERO, |all, _| (all << 64_u32) + Integer::from(rng.u64(..)));
        let magnitude = wide >> (bits.next_multiple_of(64) - bits);
        if rng.bool() { magnitude } else { -magnitude }
    })
}

/// A dense matrix whose determinant is `determinant`.
fn with_determinant(size: usize, determinant: &Integer, rng: &mut fastrand::Rng) -> IntMatrix {
    let mut triangle = |corner: &Integer| {
        let noise = random(size, size, 3, rng);
        IntMatrix::from_fn(size, size, |row, col| match (row, col) {
            (0, 0) => corner.clone(),
            _ if row == col => integer::ONE,
            _ if row > col => noise.get(row, col),
            _ => integer::ZERO,
        })
    };
    triangle(&integer::ONE).times_transposed(&triangle(determinant)).unwrap()
}

#[test]
fn products_agree_at_every_digit_boundary() {
    let mut rng = fastrand::Rng::with_seed(1);
    let lengths = [1, 25, 26, 27, 52, 53, 62, 63, 64, 65, 78, 79, 128, 400];
    for (left_bits, right_bits) in itertools::iproduct!(lengths, lengths) {
        let (left, right) =
            (random(3, 17, left_bits, &mut rng), random(2, 17, right_bits, &mut rng));
        assert_eq!(left.product_by_digits(&right), left.product_by_entries(&right));
        let terms: Vec<_> = right.row(0).into_iter().enumerate().collect();
        assert_eq!(
            left.transpose().combine_rows(&terms),
            right.product_by_entries(&left).unwrap().row(0)
        );
    }
}

#[test]
fn products_of_extreme_words_do_not_wrap() {
    let largest_digit = (1_i64 << DIGIT_BITS) - 1;
    let extremes = [largest_digit, -largest_digit, i64::MAX, i64::MIN];
    let lengths = [1, 2, PRODUCTS_PER_WORD, PRODUCTS_PER_WORD + 1, 3 * PRODUCTS_PER_WORD];
    for (a, b, length) in itertools::iproduct!(extremes, extremes, lengths) {
        let [left, right] = [a, b].map(|word| IntMatrix::from_words(1, length, vec![word; length]));
        let expected = Integer::from(a) * Integer::from(b) * Integer::from(length);
        assert_eq!(left.times_transposed(&right).unwrap().get(0, 0), expected);
        let terms: Vec<_> = (0..length).map(|row| (row, Integer::from(b))).collect();
        assert_eq!(left.transpose().combine_rows(&terms), [expected]);
        assert_eq!(left.scaled(&b.into()).unwrap().get(0, 0), Integer::from(a) * Integer::from(b));
    }
}

#[test]
fn lifting_and_residues_agree_with_elimination() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (size, bits) in itertools::iproduct!([1, 2, 5, 9, 14], [2, 26, 64, 300]) {
        let (a, b) = (random(size, size, bits, &mut rng), random(size, 3, bits, &mut rng));
        assert_eq!(a.determinant_by_residues(), bareiss::determinant(&a).map(Some));
        let factors = Factorization::new(&a, 0..size, modular::primes().next().unwrap()).unwrap();
        let lifted = (factors.rank() == size).then(|| dixon::solve(&a, &b, &factors));
        assert_eq!(lifted.transpose(), bareiss::solve(&a, &b));
    }
}

#[test]
fn unlucky_primes_change_no_answer() {
    let mut rng = fastrand::Rng::with_seed(3);
    for unlucky in 1..=PRIMES_TO_TRY + 1 {
        let determinant: Integer =
            modular::primes().take(unlucky).map(|prime| Integer::from(prime.0)).product();
        let a = with_determinant(12, &determinant, &mut rng);
        let first = modular::primes().next().unwrap();
        assert!(Echelon::by_residues(&a, (0..12).collect(), first).unwrap().is_none());
        assert_eq!(Echelon::new(&a).unwrap().pivot_cols.len(), 12);
        assert_eq!(a.determinant_by_residues(), Ok(Some(determinant)));
        let x = random(12, 2, 40, &mut rng);
        assert_eq!(a.solve_square(&a.times(&x).unwrap()), Ok(Some(x.into())));
    }
}

#[test]
fn a_prime_that_hides_the_first_pivot_is_rejected() {
    let prime = modular::primes().next().unwrap();
    let a = IntMatrix::from_words(1, 8, [vec![prime.0.into()], vec![1; 7]].concat());
    assert!(Echelon::by_residues(&a, vec![0], prime).unwrap().is_none());
    assert_eq!(Echelon::new(&a).unwrap().pivot_cols, [0]);
}

#[test]
fn one_odd_row_outside_the_sample_counts() {
    for odd in [0, 1234, 4999] {
        let a = IntMatrix::from_fn(5000, 3, |row, col| {
            Integer::from(row * col + usize::from(row == odd && col == 2))
        });
        assert_eq!(Echelon::new(&a).unwrap().pivot_cols, [1, 2]);
    }
}
