//! The older audits on complex matrices.

use calibrex::audit::Verdict::{Fail, Invalid, Pass};
use calibrex::audit::{self, Report};
use itertools::Itertools;

use super::assert_is;
use super::sound::{self, C, Rows, SPOILERS, adjoint, build, c, diagonal, map, random, times};

/// The result passes, and fails if it is spoilt or conjugated.
#[track_caller]
fn both_ways(result: &Rows, audit: impl Fn(Rows) -> Report) {
    assert_is(Pass, audit(result.clone()));
    for spoil in SPOILERS.into_iter().chain([(|z| z.conj()) as fn(C) -> C]) {
        assert_is(Fail, audit(map(result, spoil)));
    }
}

#[test]
fn systems_and_inverses() {
    let a = random(1, 5, 5);
    let b = random(3, 5, 2);
    both_ways(&sound::solve(&a, &b), |x| audit::solve(&a, &b, x));
    let real = random(2, 5, 5);
    both_ways(&sound::solve(&real, &b), |x| audit::solve(sound::real(&real), &b, x));

    let tall = random(5, 5, 3);
    let (q, r) = sound::qr(&tall);
    let pinv = sound::solve(&r[..3].to_vec(), &adjoint(&q)[..3].to_vec());
    both_ways(&pinv, |x| audit::pinv(&tall, x));
    both_ways(&times(&pinv, &b), |x| audit::lstsq(&tall, &b, x));
    both_ways(&times(&tall, &pinv), |p| audit::projector(&tall, p));
    both_ways(&r, |r| audit::qr(&tall, &q, r));
}

#[test]
fn determinants() {
    for side in [1, 2, 7] {
        let a = random(7, side, side);
        let (_, _, u) = sound::lu(&a, false);
        let det: C = (0..side).map(|at| u[at][at]).product();
        both_ways(&vec![vec![det]], |det| audit::det(&a, det[0][0]));
    }
    let singular = [[C::ONE, C::I], [C::I, -C::ONE]];
    assert_is(Pass, audit::det(singular, c(1e-17, 1e-17)));
    assert_is(Fail, audit::det(singular, c(0.0, 1e-9)));
}

#[test]
fn spectra() {
    for side in [3, 30] {
        let values = (1..=side).map(|at| (at as f64).sqrt()).collect_vec();
        let wrong = values.iter().map(|value| value + 1e-9).collect_vec();
        let [u, v] = [1, 3].map(|seed| sound::unitary(seed, side));
        let scaled = times(&u, &diagonal(&values.iter().map(C::from).collect_vec()));
        let a = times(&scaled, &adjoint(&v));
        assert_is(Pass, audit::singular_values(&a, &values));
        assert_is(Fail, audit::singular_values(&a, &wrong));
        assert_is(Pass, audit::svd(&a, &u, &values, adjoint(&v)));
        assert_is(Fail, audit::svd(&a, &u, &values, map(&adjoint(&v), |z| z.conj())));

        let h = times(&scaled, &adjoint(&u));
        let h = build(side, side, |i, j| (h[i][j] + h[j][i].conj()) / 2.0);
        assert_is(Pass, audit::eigenvalues(&h, &values));
        assert_is(Fail, audit::eigenvalues(&h, &wrong));
        assert_is(Pass, audit::symmetric_eigen(&h, &values, &u));
        assert_is(Fail, audit::symmetric_eigen(&h, &values, map(&u, |z| z.conj())));
        assert_is(Invalid, audit::eigenvalues(&a, &values));
    }
}
