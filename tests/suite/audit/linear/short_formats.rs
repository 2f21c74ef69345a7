//! Results in `f16` and `bf16`: a rounded right answer passes, and one that is 10% off never does.

use calibrex::audit::Verdict::Pass;
use calibrex::audit::{self, Float, Report};
use half::{bf16, f16};
use num_complex::Complex;

use super::sound::{self, C, Rows, adjoint, build, c, map, random, real, times};

/// The audits of results that are rounded after one of them is multiplied by `factor`.
fn reports<T>(seed: u64, side: usize, round: fn(f64) -> T, factor: f64) -> Vec<Report>
where
    T: Float + audit::Array<Entry = T>,
{
    let short = |a: &Rows| map(&real(a), round);
    let off = |a: &Rows| map(a, |z| round(factor * z.re));
    let complex = |a: &Rows, factor: f64| {
        map(a, |z| Complex::new(round(factor * z.re), round(factor * z.im)))
    };
    let noise = random(seed, side, side);
    let a = build(side, side, |i, j| noise[i][j] / (side as f64).sqrt() + f64::from(i == j));
    let b = random(seed + 2, side, 1);
    let gram = times(&a, &adjoint(&a));
    let x = sound::solve(&a, &b);
    let inverse = sound::inverse(&a);
    let (p, l, u) = sound::lu(&a, true);
    let (q, r) = sound::qr(&a);
    let (values, vectors) = sound::eigen(&a);
    let values = complex(&vec![values], factor).remove(0);
    let det = sound::eigen(&a).0.iter().product::<C>().re;

    let singular = build(1, side, |_, j| c(1.0 + j as f64 / 3.0, 0.0));
    let scaled = times(&q, &sound::diagonal(&singular[0]));
    let symmetric = times(&scaled, &adjoint(&q));
    let symmetric = build(side, side, |i, j| symmetric[i.max(j)][i.min(j)].re);
    let singular = off(&singular).remove(0);
    let unit_roots = build(1, side, |_, j| C::cis(std::f64::consts::TAU * j as f64 / side as f64));
    let cyclotomic = build(1, side + 1, |_, j| i32::from(j == 0) - i32::from(j == side));
    let signal = adjoint(&b);
    let a = real(&a);
    vec![
        audit::solve(&a, real(&b), off(&x)),
        audit::lstsq(&a, real(&b), off(&x)),
        audit::inverse(&a, off(&inverse)),
        audit::pinv(&a, off(&inverse)),
        audit::det(&a, round(factor * det)),
        audit::cholesky(real(&gram), off(&sound::cholesky(&gram).unwrap())),
        audit::lu(&a, p, short(&l), off(&u)),
        audit::qr(&a, short(&q), off(&r)),
        audit::svd(&symmetric, short(&q), &singular, short(&adjoint(&q))),
        audit::symmetric_eigen(&symmetric, &singular, short(&q)),
        audit::singular_values(&symmetric, &singular),
        audit::eigen(&a, &values, complex(&vectors, 1.0)),
        audit::general_eigenvalues(&a, &values),
        audit::matmul(&a, real(&x), off(&b)),
        audit::roots(&cyclotomic[0], &complex(&unit_roots, factor)[0]),
        audit::dft(&signal, complex(&vec![sound::fft(&signal[0])], factor)),
    ]
}

#[test]
fn only_the_rounded_answer_passes() {
    for (seed, side) in [(0, 2), (2, 3), (4, 5), (6, 12)] {
        for factor in [1.0, 1.1] {
            let halves = reports(seed, side, f16::from_f64, factor);
            for report in halves.into_iter().chain(reports(seed, side, bf16::from_f64, factor)) {
                assert_eq!(report.verdict() == Pass, factor == 1.0, "{report}");
            }
        }
    }
}
