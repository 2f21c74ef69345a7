//! Programs with known answers, and programs that are refused.

use calibrex::optimize::{Constraints, Domain, LinearProgram, QuadraticProgram, Relation};
use calibrex::{Error, Extended, Matrix, Rational};
use itertools::Itertools;

use crate::support::q;

/// Minimises over x ≥ 0 and Ax ≤ b, where each row ends with its b: by both solvers, and with
/// the variables in every order, since a rule cycles only in some.
fn assert_minimum(cost: &str, rows: &[&str], expected: &Extended) {
    let read = |text: &str| text.split(' ').map(q).collect_vec();
    let cost = read(cost);
    let size = cost.len();
    let flat = Matrix::from_fn(size, size, |_, _| Rational::ZERO).unwrap();
    for order in (0..size).permutations(size) {
        let arrange = |row: &[Rational]| order.iter().map(|&x| row[x].clone()).collect_vec();
        let mut constraints = Constraints::new(vec![Domain::NonNegative; size]);
        for row in rows.iter().map(|row| read(row)) {
            constraints.add(arrange(&row), Relation::AtMost, &row[size]).unwrap();
        }
        let linear = LinearProgram::new(arrange(&cost), constraints.clone()).unwrap();
        assert_eq!(linear.solve().unwrap().value(), *expected);
        let quadratic = QuadraticProgram::new(&flat, arrange(&cost), constraints).unwrap();
        assert_eq!(quadratic.solve().unwrap().value(), *expected);
    }
}

#[test]
fn beale_does_not_cycle() {
    let rows = ["1/4 -60 -1/25 9 0", "1/2 -90 -1/50 3 0", "0 0 1 0 1"];
    assert_minimum("-3/4 150 -1/50 6", &rows, &q("-1/20").into());
}

#[test]
fn kuhn_does_not_cycle() {
    let rows = ["-2 -9 1 9 0", "1/3 1 -1/3 -2 0", "2 3 -1 -12 2"];
    assert_minimum("-2 -3 1 12", &rows, &q("-2").into());
}

#[test]
fn marshall_and_suurballe_do_not_cycle() {
    let rows = ["0.5 -5.5 -2.5 9 0", "0.5 -1.5 -0.5 1 0", "1 0 0 0 1"];
    assert_minimum("-10 57 9 24", &rows, &q("-1").into());
    assert_minimum("-10 57 9 24", &rows[..2], &Extended::NegativeInfinity);
}

#[test]
fn the_klee_minty_cube_is_solved() {
    let rows = ["1 0 0 0 5", "4 1 0 0 25", "8 4 1 0 125", "16 8 4 1 625"];
    assert_minimum("-8 -4 -2 -1", &rows, &q("-625").into());
}

#[test]
fn malformed_programs_are_refused() {
    let mut plane = Constraints::new([Domain::Free; 2]);
    let message = plane.add([1, 2, 3], Relation::Equal, 0).unwrap_err().to_string();
    assert_eq!(message, "constraint 0 has 3 coefficients for 2 variables");
    assert!(matches!(LinearProgram::new([1], plane.clone()), Err(Error::Shape(_))));
    let refusal =
        |form: Matrix| QuadraticProgram::new(&form, [0, 0], plane.clone()).unwrap_err().to_string();
    assert!(refusal(Matrix::identity(3).unwrap()).contains("does not fit 2 variables"));
    assert!(refusal(Matrix::from_rows([[1, 1], [0, 1]]).unwrap()).contains("not symmetric"));
    assert!(refusal(Matrix::from_rows([[0, 1], [1, 0]]).unwrap()).contains("not convex"));
}
