//! At a low precision a remainder is as large as the rounding errors, so a wrong bound shows there.

use fastrand::Rng;

use super::bernoulli::stirling_coefficient;
use super::tail::{Point, Side};
use super::working::Working;
use super::{Incomplete, Shape};
use crate::number::dyadic::{Direction, Dyadic};
use crate::number::function::Function::{self, *};
use crate::number::interval::Interval;
use crate::number::{Integer, Rational};

const FUNCTIONS: [Function; 8] =
    [Erf, Erfc, NormalCdf, Gamma, LogGamma, Polygamma(0), Polygamma(1), Polygamma(4)];

/// A positive number with about this binary exponent.
fn of_size(random: &mut Rng, exponent: i64) -> Dyadic {
    Dyadic::new(random.u64(1 << 19..1 << 20).into(), exponent - 20)
}

fn positive(random: &mut Rng) -> Dyadic {
    let exponent = match random.u32(..6) {
        0 => random.i64(-1074..1024),
        1 | 2 => random.i64(-30..60),
        _ => random.i64(-3..12),
    };
    of_size(random, exponent)
}

/// Half the points are near the mean, on the scale of the standard deviation or of the mean itself.
fn point(random: &mut Rng) -> Point {
    let mut a = positive(random);
    let mut b = random.bool().then(|| positive(random));
    let mut x = positive(random);
    if random.bool() {
        let exponent = if random.bool() { a.magnitude() / 2 } else { a.magnitude() - 4 };
        let exponent = exponent + random.i64(-2..5);
        let offset = of_size(random, exponent);
        let offset = if random.bool() && offset < a { -&offset } else { offset };
        x = a.add(&offset, 2200, Direction::Up);
    }
    if let Some(b) = &mut b {
        let sum = x.add(b, 2200, Direction::Up);
        if x > *b {
            x = b.clone();
            std::mem::swap(&mut a, b);
        }
        x = x.divide(&sum, 30 + a.magnitude().max(0) as u64 / 2, Direction::Down);
    }
    Point { a, b, x }
}

fn operands(point: &Point) -> Vec<Interval> {
    let values = [Some(&point.a), point.b.as_ref(), Some(&point.x)];
    values.into_iter().flatten().cloned().map(Interval::point).collect()
}

fn overlap(a: &Interval, b: &Interval) -> bool {
    a.ends()[0] <= b.ends()[1] && b.ends()[0] <= a.ends()[1]
}

fn is_tight(interval: &Interval, bits: u64) -> bool {
    interval.sign().is_some()
        && interval.is_narrower_than(interval.ends()[0].exact_magnitude() - Integer::from(bits))
}

/// An interval that starts at `start`, and a number inside it.
fn around(random: &mut Rng, start: &Dyadic) -> (Interval, Interval) {
    let scale = start.exact_magnitude() - Integer::from(random.i64(8..30));
    let at = |steps: i64| start.add(&Dyadic::new(steps.into(), scale.clone()), 2400, Direction::Up);
    (Interval::between(at(0), at(4)), Interval::point(at(random.i64(0..=4))))
}

#[test]
fn stirling_coefficients_follow_from_the_definition_of_bernoulli_numbers() {
    // Bₙ/n! are the coefficients of the reciprocal of (eᵗ − 1)/t.
    let factorial = |n: usize| (1..=n).map(Rational::from).product::<Rational>();
    let mut scaled = vec![Rational::ONE];
    for n in 1..=60 {
        scaled.push(-(0..n).map(|j| &scaled[j] / factorial(n + 1 - j)).sum::<Rational>());
    }
    for k in 1..=30 {
        let found = stirling_coefficient(k, 400).unwrap().into_interval().unwrap();
        assert!(found.to_enclosure().contains(&(&scaled[2 * k] * factorial(2 * k - 2))), "{k}");
    }
}

#[test]
fn two_precisions_of_a_function_overlap_and_each_is_tight() {
    let mut random = Rng::with_seed(1730);
    for function in FUNCTIONS {
        let mut tested = 0;
        for _ in 0..150 {
            let x = positive(&mut random);
            let x = Interval::point(if random.bool() { x } else { -&x });
            let bits = random.u64(2..100);
            let Some(coarse) = function.enclose(&x, bits).unwrap() else { continue };
            let fine = function.enclose(&x, bits + random.u64(40..300)).unwrap().unwrap();
            assert!(overlap(&coarse, &fine), "{function:?} {x:?} at {bits}");
            // Φ rounds its argument. Below zero, the poles of a polygamma may all but cancel.
            let may_cancel = matches!(function, Polygamma(_)) && x.ends()[0].sign().is_lt();
            let is_excused = bits < 8 || function == NormalCdf || may_cancel;
            assert!(is_excused || is_tight(&coarse, bits - 4), "{function:?} {x:?} at {bits}");
            tested += 1;
        }
        assert!(tested > 100, "{function:?}");
    }
}

#[test]
fn the_image_of_an_interval_holds_the_values_inside_it() {
    let mut random = Rng::with_seed(1966);
    for function in FUNCTIONS {
        let mut tested = 0;
        for _ in 0..60 {
            let start = positive(&mut random);
            let start = if random.bool() { start } else { -&start };
            let (wide, inner) = around(&mut random, &start);
            let Some(image) = function.enclose(&wide, 60).unwrap() else { continue };
            let value = function.enclose(&inner, 120).unwrap().expect("there is no pole inside");
            assert!(overlap(&image, &value), "{function:?} {wide:?}");
            tested += 1;
        }
        assert!(tested > 30, "{function:?}");
    }
}

#[test]
fn two_precisions_of_a_tail_overlap_and_each_is_tight() {
    let mut random = Rng::with_seed(1922);
    for _ in 0..400 {
        let point = point(&mut random);
        let side = random.choice([Side::Below, Side::Above]).unwrap();
        let bits = random.u64(1..60);
        let at = |bits| point.tail(side, bits).unwrap().into_interval().unwrap();
        let coarse = at(bits);
        assert!(overlap(&coarse, &at(bits + random.u64(30..150))), "{point:?} {side:?} at {bits}");
        assert!(is_tight(&coarse, bits), "{point:?} {side:?} at {bits}: {coarse:?}");
    }
}

#[test]
fn two_precisions_of_a_derivative_overlap_and_each_is_tight() {
    let mut random = Rng::with_seed(1982);
    for _ in 0..100 {
        let point = point(&mut random);
        let shape = if point.b.is_some() && random.bool() { Shape::B } else { Shape::A };
        let bits = random.u64(8..24);
        let at = |bits| Incomplete::Derivative(shape).enclose(&operands(&point), bits).unwrap();
        let [coarse, fine] = [bits, bits + 30].map(|bits| at(bits).unwrap());
        assert!(overlap(&coarse, &fine), "{point:?} {shape:?} at {bits}");
        assert!(is_tight(&fine, bits + 20), "{point:?} {shape:?} at {bits}: {fine:?}");
    }
}

#[test]
fn wide_operands_of_a_tail_or_derivative_hold_the_values_inside_them() {
    let mut random = Rng::with_seed(1948);
    for _ in 0..150 {
        let [a, b] = [(); 2].map(|()| {
            let exponent = random.i64(-2..6);
            of_size(&mut random, exponent)
        });
        let point = Point { a, b: random.bool().then_some(b), x: of_size(&mut random, -1) };
        let shape = if point.b.is_some() { Shape::B } else { Shape::A };
        let operations = [Incomplete::Tail(Side::Below), Incomplete::Tail(Side::Above)];
        let operations = [operations, [Shape::A, shape].map(Incomplete::Derivative)].concat();
        let operation = random.choice(operations).unwrap();
        let (wide, inner): (Vec<_>, Vec<_>) =
            operands(&point).iter().map(|x| around(&mut random, x.ends()[0])).unzip();
        let [image, value] = [&wide, &inner].map(|x| operation.enclose(x, 40).unwrap().unwrap());
        assert!(overlap(&image, &value), "{operation:?} {wide:?}");
    }
}

/// The cut is precise and the sums are cut short, so only their remainders can make them agree.
#[test]
fn each_way_to_integrate_agrees_with_the_positive_series() {
    let mut random = Rng::with_seed(1979);
    let mut tested = [0; 3];
    for _ in 0..300 {
        let [a, c, b] = [0..10, 0..10, 10..14].map(|range| {
            let exponent = random.i64(range);
            of_size(&mut random, exponent)
        });
        let b = random.bool().then_some(b);
        let x = b.as_ref().map_or(c.clone(), |b| c.divide(&b.shift(&1.into()), 20, Direction::Up));
        if b.is_some() && x.magnitude() >= 0 {
            continue;
        }
        let point = Point { a, b, x };
        let cut = point.cut(1200).unwrap();
        let below = cut.below(1200).unwrap();
        let above = 1 / point.weight(1200).unwrap() - &below;
        let outer = if cut.slope().is_positive() { &below } else { &above };
        let bits = random.u64(4..24);
        let found = [
            (Some(cut.below(bits).unwrap()), &below),
            (cut.far_above(bits).unwrap(), &above),
            (cut.away_from_mean(bits).unwrap(), outer),
        ];
        for (method, (found, expected)) in found.into_iter().enumerate() {
            let Some(found) = found.and_then(Working::into_interval) else { continue };
            assert!(overlap(&found, expected.interval().unwrap()), "{method} {point:?} at {bits}");
            tested[method] += 1;
        }
    }
    assert!(tested.iter().all(|&count| count > 30), "{tested:?}");
}
