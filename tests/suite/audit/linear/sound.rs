//! Textbook algorithms in complex doubles, and ways to spoil their results.

use itertools::Itertools;
pub(super) use num_complex::Complex64 as C;

pub(super) type Rows<T = C> = Vec<Vec<T>>;

pub(super) fn c(re: f64, im: f64) -> C {
    C::new(re, im)
}

pub(super) fn build<T>(
    rows: usize,
    cols: usize,
    mut entry: impl FnMut(usize, usize) -> T,
) -> Rows<T> {
    (0..rows).map(|i| (0..cols).map(|j| entry(i, j)).collect()).collect()
}

pub(super) fn map<T: Copy, U>(a: &Rows<T>, convert: impl Fn(T) -> U) -> Rows<U> {
    a.iter().map(|row| row.iter().map(|&entry| convert(entry)).collect()).collect()
}

pub(super) fn real(a: &Rows) -> Rows<f64> {
    map(a, |entry| entry.re)
}

/// An odd seed gives a complex matrix, and an even one a real matrix.
pub(super) fn random(seed: u64, rows: usize, cols: usize) -> Rows {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut part = || 2.0 * rng.f64() - 1.0;
    build(rows, cols, |_, _| c(part(), part() * (seed % 2) as f64))
}

pub(super) fn diagonal(values: &[C]) -> Rows {
    build(values.len(), values.len(), |i, j| if i == j { values[i] } else { C::ZERO })
}

pub(super) fn adjoint(a: &Rows) -> Rows {
    build(a[0].len(), a.len(), |i, j| a[j][i].conj())
}

pub(super) fn times(a: &Rows, b: &Rows) -> Rows {
    build(a.len(), b[0].len(), |i, j| (0..b.len()).map(|k| a[i][k] * b[k][j]).sum())
}

/// Ways to spoil each entry: a wrong sign, a wrong ninth digit, and the precision of an `f32`.
pub(super) const SPOILERS: [fn(C) -> C; 3] =
    [|z| -z, |z| z * (1.0 + 1e-9), |z| c((z.re as f32).into(), (z.im as f32).into())];

/// P, L and U by elimination.
pub(super) fn lu(a: &Rows, pivots: bool) -> (Rows<u8>, Rows, Rows) {
    let mut w = a.clone();
    let [rows, cols] = [a.len(), a[0].len()];
    let inner = rows.min(cols);
    let mut order = (0..rows).collect_vec();
    for k in 0..inner {
        let largest = (k..rows).max_by(|&i, &j| w[i][k].norm().total_cmp(&w[j][k].norm()));
        let pivot = largest.filter(|_| pivots).unwrap_or(k);
        w.swap(k, pivot);
        order.swap(k, pivot);
        let top = w[k].clone();
        for row in &mut w[k + 1..] {
            let factor = row[k].fdiv(top[k]);
            row[k] = factor;
            (k + 1..cols).for_each(|j| row[j] -= factor * top[j]);
        }
    }
    let l = build(rows, inner, |i, j| if i > j { w[i][j] } else { f64::from(i == j).into() });
    let u = build(inner, cols, |i, j| if i <= j { w[i][j] } else { C::ZERO });
    (build(rows, rows, |i, j| u8::from(order[j] == i)), l, u)
}

pub(super) fn solve(a: &Rows, b: &Rows) -> Rows {
    let (p, l, u) = lu(a, true);
    let permuted = times(&adjoint(&map(&p, |entry| f64::from(entry).into())), b);
    let substitute = |col: usize| {
        let mut x = permuted.iter().map(|row| row[col]).collect_vec();
        for i in 0..a.len() {
            x[i] = (0..i).fold(x[i], |sum, k| sum - l[i][k] * x[k]);
        }
        for i in (0..a.len()).rev() {
            x[i] = (i + 1..a.len()).fold(x[i], |sum, k| sum - u[i][k] * x[k]).fdiv(u[i][i]);
        }
        x
    };
    let columns = (0..b[0].len()).map(substitute).collect_vec();
    build(a.len(), columns.len(), |i, j| columns[j][i])
}

pub(super) fn inverse(a: &Rows) -> Rows {
    solve(a, &diagonal(&vec![C::ONE; a.len()]))
}

pub(super) fn cholesky(a: &Rows) -> Option<Rows> {
    let mut l = map(a, |_| C::ZERO);
    for i in 0..a.len() {
        for j in 0..=i {
            let rest = (0..j).fold(a[i][j], |rest, k| rest - l[i][k] * l[j][k].conj());
            l[i][j] = if i > j {
                rest / l[j][j].re
            } else {
                (rest.re > 0.0).then(|| rest.re.sqrt())?.into()
            };
        }
    }
    Some(l)
}

/// The full Q and R, by rotations.
pub(super) fn qr(a: &Rows) -> (Rows, Rows) {
    let mut r = a.clone();
    let mut q = diagonal(&vec![C::ONE; a.len()]);
    for (k, i) in (0..a[0].len()).flat_map(|k| (k + 1..a.len()).map(move |i| (k, i))) {
        let length = r[k][k].norm().hypot(r[i][k].norm());
        if length == 0.0 {
            continue;
        }
        let [x, y] = [r[k][k] / length, r[i][k] / length];
        for w in [&mut r, &mut q] {
            for j in 0..w[0].len() {
                [w[k][j], w[i][j]] =
                    [x.conj() * w[k][j] + y.conj() * w[i][j], x * w[i][j] - y * w[k][j]];
            }
        }
        r[i][k] = C::ZERO;
    }
    (adjoint(&q), r)
}

pub(super) fn unitary(seed: u64, side: usize) -> Rows {
    qr(&random(seed, side, side)).0
}

/// QAQᴴ for a random unitary Q.
pub(super) fn rotated(seed: u64, a: &Rows) -> Rows {
    let q = unitary(seed, a.len());
    times(&times(&q, a), &adjoint(&q))
}

/// Eigenvalues and eigenvectors, by the shifted QR algorithm and back substitution.
pub(super) fn eigen(a: &Rows) -> (Vec<C>, Rows) {
    let side = a.len();
    let mut t = a.clone();
    let mut z = diagonal(&vec![C::ONE; side]);
    let tiny = f64::EPSILON * a.iter().flatten().map(|entry| entry.norm()).fold(0.0, f64::hypot);
    for last in (1..side).rev() {
        for round in 0..500 {
            if t[last][..last].iter().all(|entry| entry.norm() <= tiny) {
                break;
            }
            let shift = t[last][last] + c(0.0, 0.3) * t[last][last - 1] * f64::from(round % 8 == 0);
            let (q, _) = qr(&build(last + 1, last + 1, |i, j| t[i][j] - shift * f64::from(i == j)));
            let q = build(side, side, |i, j| {
                if i.max(j) <= last { q[i][j] } else { f64::from(i == j).into() }
            });
            t = times(&times(&adjoint(&q), &t), &q);
            z = times(&z, &q);
        }
    }
    let mut v = diagonal(&vec![C::ONE; side]);
    for (k, i) in (0..side).flat_map(|k| (0..k).rev().map(move |i| (k, i))) {
        let gap = Some(t[k][k] - t[i][i]).filter(|gap| gap.norm() > tiny).unwrap_or(tiny.into());
        v[i][k] = (i + 1..=k).map(|j| t[i][j] * v[j][k]).sum::<C>().fdiv(gap);
    }
    ((0..side).map(|at| t[at][at]).collect(), times(&z, &v))
}

/// By Cooley and Tukey's splitting, at the least prime factor.
pub(super) fn fft(x: &[C]) -> Vec<C> {
    let n = x.len();
    let Some(radix) = (2..=n).find(|&radix| n.is_multiple_of(radix)) else { return x.to_vec() };
    let part = |start: usize| fft(&x[start..].iter().copied().step_by(radix).collect_vec());
    let parts = (0..radix).map(part).collect_vec();
    let twiddle = |power: usize| C::cis(-std::f64::consts::TAU * (power % n) as f64 / n as f64);
    (0..n).map(|k| (0..radix).map(|j| parts[j][k % (n / radix)] * twiddle(j * k)).sum()).collect()
}
