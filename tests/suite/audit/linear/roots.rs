//! The roots of polynomials.

use calibrex::audit::Verdict::{Fail, Invalid, Pass, Undecided};
use calibrex::audit::{self, Tolerance};
use itertools::Itertools;

use super::assert_is;
use super::sound::{self, C, SPOILERS, build, c, random};
use crate::audit::assert_verdict;

/// The eigenvalues of the companion matrix.
fn companion_roots(terms: &[C]) -> Vec<C> {
    let degree = terms.len() - 1;
    let entry = |i: usize, j: usize| {
        if i == 0 { -terms[j + 1] / terms[0] } else { C::from(f64::from(i == j + 1)) }
    };
    sound::eigen(&build(degree, degree, entry)).0
}

fn with_roots(roots: &[C]) -> Vec<C> {
    roots.iter().fold(vec![C::ONE], |terms, root| {
        let lowered = [C::ZERO].into_iter().chain(terms.iter().map(|term| term * root));
        terms.iter().chain([&C::ZERO]).zip(lowered).map(|(high, low)| high - low).collect()
    })
}

#[test]
fn roots_pass_unless_they_are_spoilt() {
    for (seed, degree) in (0..).zip([1, 2, 3, 5, 8, 12]) {
        let terms = &random(seed, 1, degree + 1)[0];
        let roots = companion_roots(terms);
        assert_is(Pass, audit::roots(terms, &roots));
        assert_is(Pass, audit::roots(terms, &roots).within(Tolerance::relative(1e-12)));
        for spoil in SPOILERS {
            assert_is(Fail, audit::roots(terms, roots.iter().copied().map(spoil).collect_vec()));
        }
        assert_verdict(&audit::roots(terms, &roots[1..]), Fail, "the degree is");
    }
}

#[test]
fn multiple_roots_need_fewer_digits() {
    let i = C::I;
    for exact in [&[C::ONE; 2][..], &[C::ONE; 6], &[i, i, i, -C::ONE], &[i, i, -i, -i, C::ONE]] {
        let terms = with_roots(exact);
        assert_is(Pass, audit::roots(&terms, exact).within(Tolerance::ulps(0)));
        assert_is(Pass, audit::roots(&terms, companion_roots(&terms)));
        assert_is(Fail, audit::roots(&terms, exact.iter().map(|root| root * 1.05).collect_vec()));
    }
    assert_is(Fail, audit::roots([1, -4, 5, -2], [1.0, 2.0, 2.0]));
    assert_is(Fail, audit::roots([1, -6, 11, -6], [1.0, 1.0, 2.0]));
    // Newton's method stops on one side of a double root.
    assert_is(Pass, audit::roots([1, -2, 1], [1.0 + 1e-8, 1.0 + 2e-8]));
}

/// `find_roots_quadratic` of the crate roots, in version 0.0.8.
#[test]
fn a_tiny_leading_coefficient_excuses_nothing() {
    let terms = [9.7e-16, 1.0, 1.0];
    let large = (-1.0 - (1.0_f64 - 4.0 * terms[0]).sqrt()) / (2.0 * terms[0]);
    let small = 1.0 / (terms[0] * large);
    for (verdict, roots) in [(Pass, [large, small]), (Fail, [-1.0008e15, small])] {
        assert_is(verdict, audit::roots(terms, roots));
        assert_is(verdict, audit::real_roots(terms, roots));
    }
}

#[test]
fn a_small_root_needs_its_own_digits() {
    let textbook = |b: f64| [-1.0, 1.0].map(|sign| (-b + sign * (b * b - 4.0).sqrt()) / 2.0);
    assert_is(Fail, audit::roots([1.0, 1e8, 1.0], textbook(1e8)));
    assert_is(Undecided, audit::roots([1.0, 1e17, 1.0], textbook(1e17)));
    assert_is(Pass, audit::roots([1.0, 1e300, 1.0], [-1e300, -1e-300]));
    assert_is(Pass, audit::roots([1.0, 1e300, 1e-300], [-1e300, 0.0]));
    assert_is(Pass, audit::roots([1e-300, 1e300, 1e300], [f64::NEG_INFINITY, -1.0]));
    assert_is(Fail, audit::roots([1, -3, 2], [f64::NAN, 1.0]));
}

#[test]
fn zeros_at_the_ends_are_read_as_numpy_does() {
    assert_is(Pass, audit::roots([0, 0, 1, -2, 0, 0], [2.0, 0.0, 0.0]));
    assert_is(Pass, audit::roots([1, -2, 0], [2.0, 1e-17]));
    assert_is(Pass, audit::roots([5], [0.0; 0]));
    assert_is(Invalid, audit::roots([0, 0], [0.0; 0]));
    assert_verdict(&audit::roots([1; 502], [0.0; 0]), Invalid, "degree");
}

#[test]
fn real_roots_may_leave_out_only_complex_ones() {
    let cubic = [1, -2, 1, -2];
    assert_is(Pass, audit::real_roots(cubic, [2.0]));
    assert_verdict(&audit::real_roots(cubic, [0.0; 0]), Fail, "the root 2.0 is missing");
    assert_is(Fail, audit::real_roots(cubic, [2.0, 0.0]));
    assert_is(Fail, audit::real_roots(cubic, [2.0, 2.0]));
    assert_is(Pass, audit::real_roots([1, 0, 1], [0.0; 0]));
    assert_is(Pass, audit::real_roots([1, -2, 1], [1.0]));
    assert_is(Pass, audit::real_roots([1, -2, 1], [1.0, 1.0]));
    assert_is(Undecided, audit::real_roots([1, -2, 1], [0.0; 0]));
    assert_is(Fail, audit::real_roots([1, -3, 3, -1], [0.0; 0]));
    assert_is(Pass, audit::real_roots([1.0, -2.0, 1.0_f64.next_up()], [1.0]));
    assert_is(Invalid, audit::real_roots([C::ONE, c(0.0, 1.0)], [0.0; 0]));
}
