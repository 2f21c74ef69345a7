//! roots 0.0.8.

use calibrex::audit::{Report, Scalars, real_roots, search};
use roots::{find_roots_linear, find_roots_quadratic};

use crate::{assert_finds, assert_sound};

fn any() -> Scalars<f64> {
    Scalars::new()
}

fn quadratic(&(a, b, c): &(f64, f64, f64)) -> Report {
    real_roots([a, b, c], find_roots_quadratic(a, b, c).as_ref())
}

#[test]
fn the_larger_root_of_a_quadratic_is_lost() {
    let has_roots_far_apart = |&(a, b, c): &(f64, f64, f64)| (a / b * (c / b)).abs() < 1e-6;
    assert_finds((any(), any(), any()), quadratic, has_roots_far_apart, (1.0, 2e154, 0.0));
    // Where b² cannot overflow, the search comes upon the cancellation.
    let moderate = || any().within(1e-20..=1e20);
    let triples = (moderate(), moderate(), moderate());
    assert_finds(triples, quadratic, has_roots_far_apart, (9.7e-16, 1.0, 1.0));
}

#[test]
fn the_root_of_a_line_is_stable() {
    assert_sound(search((any(), any()), |&(a, b)| {
        real_roots([a, b], find_roots_linear(a, b).as_ref())
    }));
}
