//! Each algorithm alone, against its plainest rival, on input chosen to defeat it.

use super::echelon::Echelon;
use super::modular::{self, Factorization, PRIMES_TO_TRY};
use super::product::{DIGIT_BITS, PRODUCTS_PER_WORD};
use super::sliced::EXACT_STEPS;
use super::*;
use crate::Rational;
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
fn sliced_products_agree_at_every_slice_boundary() {
    let mut rng = fastrand::Rng::with_seed(4);
    let lengths = [0, 21, 22, 23, 44, 63, 64, 67, 127, 128, 300];
    for (left_bits, right_bits) in itertools::iproduct!(lengths, lengths) {
        let (left, right) =
            (random(7, 3, left_bits, &mut rng), random(33, 3, right_bits, &mut rng));
        assert_eq!(left.product_by_slices(&right), left.product_by_entries(&right));
    }
    let noise = random(101, 40, 75, &mut rng);
    let banded = |row, col| {
        if usize::abs_diff(row / 3, col) < 5 { noise.get(row, col) } else { integer::ZERO }
    };
    let banded = IntMatrix::from_fn(101, 40, banded);
    for (left, right) in [(&noise, &noise), (&banded, &banded), (&banded, &noise)] {
        assert_eq!(left.product_by_slices(right), left.product_by_digits(right));
    }
}

#[test]
fn sums_of_full_slices_are_not_rounded() {
    for length in [EXACT_STEPS - 1, EXACT_STEPS, EXACT_STEPS + 1, 5 * EXACT_STEPS + 1] {
        let ones = (integer::ONE << 66_u32) - integer::ONE;
        let [left, right] =
            [&ones, &-&ones].map(|entry| IntMatrix::new(1, length, vec![entry.clone(); length]));
        let expected = -&ones * &ones * Integer::from(length);
        assert_eq!(left.product_by_slices(&right).unwrap().get(0, 0), expected);
    }
}

#[test]
fn every_form_of_entries_agrees_with_fractions() {
    let mut rng = fastrand::Rng::with_seed(5);
    for (bits, denominator) in
        itertools::iproduct!([5, 63, 64, 65, 126, 127, 128, 200], [1, 48, 64])
    {
        let [a, b] = [(); 2].map(|()| {
            let numerators = random(3, 4, bits, &mut rng).scaled(&4.into()).unwrap();
            Matrix::from_integers(numerators, denominator.into())
        });
        let by_entries = |entry: &dyn Fn(Rational, Rational) -> Rational| {
            Matrix::from_fn(3, 4, |row, col| entry(a.get(row, col), b.get(row, col)))
        };
        assert_eq!(a.minus(&b), by_entries(&|a, b| a - b));
        assert_eq!(a.plus(&b).unwrap().minus(&b), Ok(a.clone()));
        assert_eq!(Ok(a.abs()), by_entries(&|a, _| a.abs()));
        let columns = a.numerators().transpose();
        let squares = (0..4).map(|col| integer::dot(&columns.row(col), &columns.row(col)));
        assert_eq!(a.numerators().column_squares(), Vec::from_iter(squares));
        let (row, col) = a.numerators().largest_magnitude_at().unwrap();
        assert_eq!(a.entries().map(|entry| entry.abs()).max(), Some(a.get(row, col).abs()));
    }
}

#[test]
fn doubles_become_their_exact_values() {
    let powers = [62, 63, 64, 126, 127, 128].map(|exponent| 2_f64.powi(exponent));
    let plain = [0.0, 1.0, 0.1, 1e-9, 5e-324, f64::MIN_POSITIVE, f64::MAX];
    let values = || plain.iter().chain(&powers).flat_map(|&value| [value, -value]);
    for pair in itertools::iproduct!(values(), values()).map(<[f64; 2]>::from) {
        let fractions = pair.map(|value| Rational::try_from(value).unwrap());
        assert_eq!(Matrix::of_doubles(1, 2, &pair), Matrix::new(1, 2, &fractions));
    }
}

#[test]
fn a_condition_number_is_within_its_bounds() {
    let mut rng = fastrand::Rng::with_seed(6);
    for (rows, cols, spread) in itertools::iproduct!([2, 5], [2, 5, 7], [0_u32, 10, 30]) {
        let noise = random(rows, cols, 20, &mut rng);
        let entry = |row, col| noise.get(row, col) + (noise.get(0, col) << spread);
        let a = Matrix::from(IntMatrix::from_fn(rows, cols, entry));
        let Some(bounds) = a.enclose_condition().unwrap() else {
            assert!(spread == 30 && rows != cols);
            continue;
        };
        let exact = crate::spectrum::cond(&a).unwrap().finite().unwrap().enclose(100);
        assert!(bounds.contains(exact.lower()) && bounds.contains(exact.upper()), "{a}");
    }
    let singular = Matrix::from_rows([[1, 2, 3], [4, 5, 6], [7, 8, 9]]).unwrap();
    assert_eq!(singular.enclose_condition(), Ok(None));
    assert!(Regular::prove(&singular).unwrap().is_none());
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
