//! Eigenvalues, singular values and condition numbers.

use calibrex::loss::{map_scores, sort_scores, zero_one_loss};
use calibrex::spectrum::{cond, eigenvalues, singular_values};
use calibrex::{Error, Extended, Matrix, Rational, Real};
use proptest::prelude::*;

use crate::support::{q, seeded};

fn texts(values: &[Real]) -> Vec<String> {
    values.iter().map(Real::to_string).collect()
}

/// Q D Qᵀ, for the rational reflection Q in the plane normal to `normal`.
fn scrambled(matrix: &Matrix, normal: &[i64]) -> Matrix {
    let along =
        Matrix::from_rows(normal.iter().map(|&entry| [entry])).unwrap().projector().unwrap();
    let mirror = Matrix::identity(normal.len()).unwrap().minus(&along.scale(&q("2"))).unwrap();
    mirror.times(matrix).unwrap().times(&mirror).unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn planted_rational_values_come_back_exactly(
        planted in prop::collection::vec((-3_i64..=3, 1_i64..=2, -3_i64..=3), 1..8),
    ) {
        let mut values: Vec<_> = planted.iter().map(|&(a, b, _)| Rational::new(a, b)).collect();
        let entry = |i: usize, j: usize| if i == j { values[i].clone() } else { Rational::ZERO };
        let diagonal = Matrix::from_fn(values.len(), values.len(), entry).unwrap();
        let matrix = scrambled(&diagonal, &planted.iter().map(|entry| entry.2).collect::<Vec<_>>());
        let exact = |values: Vec<Real>| -> Vec<Rational> {
            values.iter().rev().map(|value| value.as_rational().unwrap().clone()).collect()
        };
        values.sort();
        prop_assert_eq!(&exact(eigenvalues(&matrix).unwrap()), &values);
        let mut magnitudes: Vec<_> = values.iter().map(Rational::abs).collect();
        magnitudes.sort();
        prop_assert_eq!(exact(singular_values(&matrix).unwrap()), magnitudes);
    }

    /// The first n power sums determine n numbers.
    #[test]
    fn power_sums_are_the_traces_of_powers(
        side in 1_usize..6,
        entries in prop::collection::vec((-2_i64..=2, prop::sample::select(vec![0, 0, 0, -70, 40])), 25),
    ) {
        let matrix = Matrix::from_fn(side, side, |i, j| {
            let (digit, exponent) = entries[5 * i.min(j) + i.max(j)];
            Rational::from(digit) * q("2").pow(exponent).unwrap()
        }).unwrap();
        let values = eigenvalues(&matrix).unwrap();
        prop_assert!(values.windows(2).all(|pair| pair[0].compare(&pair[1]).unwrap().is_ge()));
        let (mut power, mut powers) = (matrix.clone(), values.clone());
        for _ in 0..side {
            let trace: Rational = (0..side).map(|at| power.get(at, at)).sum();
            let sum = powers.iter().fold(Real::from(Rational::ZERO), |sum, term| sum + term);
            prop_assert!(sum.enclose(500).contains(&trace));
            power = power.times(&matrix).unwrap();
            powers = powers.iter().zip(&values).map(|(power, value)| power * value).collect();
        }
    }
}

#[test]
fn quadratic_irrationals_are_exact() {
    let path = Matrix::from_rows([[0, 1, 0], [1, 0, 1], [0, 1, 0]]).unwrap();
    let values = eigenvalues(&scrambled(&path, &[1, 2, 5])).unwrap();
    assert_eq!(texts(&values), ["sqrt(2)", "0", "-sqrt(2)"]);
    let shear = Matrix::from_rows([[1, 1], [0, 1]]).unwrap();
    assert_eq!(texts(&singular_values(&shear).unwrap()), ["1/2 + sqrt(5/4)", "-1/2 + sqrt(5/4)"]);
    assert_eq!(cond(&shear).unwrap().to_string(), "3/2 + sqrt(5/4)");
}

#[test]
fn repeated_irrational_values_compare_equal() {
    let block = [[2, 1, 0], [1, 3, 1], [0, 1, 7]];
    let entry = |i: usize, j: usize| if i / 3 == j / 3 { block[i % 3][j % 3] } else { 0 }.into();
    let twice = scrambled(&Matrix::from_fn(6, 6, entry).unwrap(), &[1, -2, 3, 4, 1, 1]);
    let values = singular_values(&twice).unwrap();
    let orders = values.windows(2).map(|pair| pair[0].compare(&pair[1]).unwrap() as i8);
    assert_eq!(orders.collect::<Vec<_>>(), [0, 1, 0, 1, 0]);
    assert!(values[0].as_surd().is_none());
}

#[test]
fn values_that_coincide_modulo_the_first_prime_stay_apart() {
    let prime = i64::from(i32::MAX);
    let matrix = Matrix::from_rows([[0, prime], [prime, 0]]).unwrap();
    assert_eq!(texts(&eigenvalues(&matrix).unwrap()), ["2147483647", "-2147483647"]);
}

#[test]
fn the_condition_number_of_sort_scores_has_its_closed_form() {
    for r in 2..=6 {
        let h1: Rational = (1..=r).map(|n| Rational::new(1, n)).sum();
        let h2: Rational = (1..=r).map(|n| Rational::new(1, n * n)).sum();
        let expected = Rational::from(r - 1) * h1.square() / (Rational::from(r) * h2 - h1.square());
        let kappa = cond(&sort_scores(r as usize).unwrap()).unwrap();
        let kappa = kappa.finite().unwrap();
        assert_eq!((kappa * kappa).as_rational(), Some(&expected));
    }
    assert!(matches!(cond(&map_scores(4).unwrap()), Ok(Extended::Infinity)));
}

#[test]
fn the_hilbert_matrix_has_its_known_condition_number() {
    let hilbert = Matrix::from_fn(10, 10, |i, j| Rational::new(1, (i + j + 1) as i64)).unwrap();
    assert_eq!(cond(&hilbert).unwrap().finite().unwrap().to_decimal(5).unwrap(), "1.6026e13");
}

#[test]
fn bad_input_is_refused() {
    let shear = Matrix::from_rows([[1, 1], [0, 1]]).unwrap();
    assert!(eigenvalues(&shear).unwrap_err().to_string().contains("(1, 0) and (0, 1) differ"));
    let empty = Matrix::new(0, 3, &[]).unwrap();
    assert!(singular_values(&empty).unwrap().is_empty());
    assert!(matches!(cond(&empty), Err(Error::Shape(_))));
    assert!(matches!(eigenvalues(&zero_one_loss(1001).unwrap()), Err(Error::Limit(_))));
}

#[test]
fn a_large_spectrum_is_that_of_the_blocks_that_were_scrambled_into_it() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut block = |_| {
        let factor = Matrix::from_fn(20, 19, |_, _| random.i64(-999..1000).into()).unwrap();
        factor.times(&factor.transpose()).unwrap()
    };
    let blocks = [0, 1, 2, 3].map(&mut block);
    let entry = |row: usize, col: usize| match row / 20 == col / 20 {
        true => blocks[row / 20].get(row % 20, col % 20),
        false => Rational::ZERO,
    };
    let whole = scrambled(&Matrix::from_fn(80, 80, entry).unwrap(), &Vec::from_iter(1..=80));
    let mut expected: Vec<_> = blocks.iter().flat_map(|own| eigenvalues(own).unwrap()).collect();
    expected.sort_by(|a, b| b.compare(a).unwrap());
    let digits =
        |values: &[Real]| Vec::from_iter(values.iter().map(|own| own.to_decimal(60).unwrap()));
    for found in [eigenvalues(&whole).unwrap(), singular_values(&whole).unwrap()] {
        assert_eq!(digits(&found), digits(&expected));
        assert_eq!(texts(&found[76..]), ["0"; 4]);
    }
}
