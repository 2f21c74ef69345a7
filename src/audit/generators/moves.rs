//! Random steps from some doubles to others, whatever format they will be rounded to.

use fastrand::Rng;

/// 2 to this power, subnormals included, which `powi` flushes to 0.
pub(super) fn power_of_two(exponent: i64) -> f64 {
    (exponent as f64).exp2()
}

/// Uniform between −1 and 1.
pub(super) fn signed_unit(rng: &mut Rng) -> f64 {
    2.0 * rng.f64() - 1.0
}

/// −1 or 1.
pub(super) fn sign(rng: &mut Rng) -> f64 {
    if rng.bool() { 1.0 } else { -1.0 }
}

/// A moderate number, such as everyday data holds.
pub(super) fn ordinary(rng: &mut Rng) -> f64 {
    match rng.u8(..8) {
        0 | 1 => signed_unit(rng),
        2 | 3 => 4.0 * signed_unit(rng),
        4 => 20.0 * signed_unit(rng),
        5 => f64::from(rng.i32(-100..=100)) / [1.0, 2.0, 10.0][rng.usize(..3)],
        _ => sign(rng) * (10.0 * signed_unit(rng)).exp2(),
    }
}

/// A factor that differs from 1 from some bit on. Early bits are likelier, since every format has
/// them.
pub(super) fn near_one(rng: &mut Rng) -> f64 {
    let last_bit = [4, 12, 24, 52][rng.usize(..4)];
    1.0 + signed_unit(rng) * power_of_two(-rng.i64(0..=last_bit))
}

/// A factor that makes a term vanish in a sum of floats, and often in one of the next wider format.
pub(super) fn negligible(rng: &mut Rng) -> f64 {
    let last_bit = if rng.u8(..4) == 0 { 40 } else { 120 };
    power_of_two(-rng.i64(last_bit / 3..=last_bit))
}

/// One step of a climb. There must be at least one float.
pub(super) fn moved(floats: &[f64], rng: &mut Rng) -> Vec<f64> {
    let mut moved = floats.to_vec();
    let at = rng.usize(..floats.len());
    let other = floats[rng.usize(..floats.len())];
    let reach = 1 << rng.u8(..8);
    let leap = power_of_two(rng.i64(-reach..=reach));
    let step = near_one(rng);
    let mut move_each = |step: &mut dyn FnMut(f64) -> f64| {
        moved.iter_mut().for_each(|float| *float = step(*float));
    };
    match rng.u8(..13) {
        0 => move_each(&mut |float| float * leap),
        1 => move_each(&mut |float| float * step),
        2 => move_each(&mut |float| float * (1.0 + (step - 1.0) * rng.f64())),
        // These two change the ratio of a common offset to the spread around it.
        3 => move_each(&mut |float| float + other * leap),
        4 => move_each(&mut |float| other + (float - other) * leap),
        5 => moved[at] *= leap,
        6 => moved[at] = sign(rng) * other * step,
        7 => {
            let integer = floats[at].round();
            moved[at] = integer + (floats[at] - integer) * leap * step;
        }
        8 => moved[at] = sign(rng) * other * negligible(rng),
        _ => moved[at] *= step,
    }
    moved
}

/// Makes one float nearly cancel a product of the others, as in ab + c, b² − 4ac and ad − bc.
pub(super) fn cancel_product(floats: &mut [f64], rng: &mut Rng) {
    let mut places = Vec::from_iter(0..floats.len());
    rng.shuffle(&mut places);
    let factor = |nth: usize| floats[places[1 + nth % (places.len() - 1)]];
    let product = match rng.u8(..4) {
        0 | 1 => factor(0) * factor(1),
        2 => factor(0) * (factor(0) / factor(1)) / 4.0,
        _ => factor(0) * (factor(1) / factor(2)),
    };
    floats[places[0]] = sign(rng) * product * if rng.bool() { 1.0 } else { near_one(rng) };
}
