//! What the generators give, and that they keep their promises as inputs move and shrink.

use calibrex::Rational;
use calibrex::audit::{Complexes, Generator, Matrices, Rankings, Scalars, Vectors};
use half::{bf16, f16};
use itertools::Itertools;

fn hard<G: Generator>(generator: &G, count: u64) -> Vec<G::Input> {
    (0..count).map(|seed| generator.hard(seed)).collect()
}

/// Checks small and hard inputs, those nearby, and simpler ones.
#[track_caller]
fn assert_always<G: Generator>(generator: G, count: u64, holds: impl Fn(&G::Input) -> bool) {
    let hard = hard(&generator, count);
    let nearby = hard.iter().zip(0..).filter_map(|(input, seed)| generator.nearby(input, seed));
    let nearby = nearby.collect_vec();
    assert!(nearby.len() > hard.len() / 2);
    let simpler = hard.iter().step_by(10).flat_map(|input| generator.simpler(input)).collect();
    for input in [generator.small(), hard, nearby, simpler].concat() {
        assert!(holds(&input), "{input:?}");
    }
}

/// Each kind must make up at least one in 200 of the inputs.
#[track_caller]
fn assert_reaches<I>(inputs: &[I], kinds: &[fn(&I) -> bool]) {
    let counts = kinds.iter().map(|kind| inputs.iter().filter(|input| kind(input)).count());
    let counts = counts.collect_vec();
    assert!(counts.iter().all(|count| 200 * count >= inputs.len()), "{counts:?}");
}

fn is_near(x: f64, centre: f64) -> bool {
    x != centre && (x / centre - 1.0).abs() < 1e-4
}

#[test]
fn the_released_generators_give_the_same_inputs() {
    fn fingerprint(generator: impl Generator) -> u64 {
        let hard = hard(&generator, 60);
        assert!(generator.nearby(&hard[0], 0).is_none());
        let text = format!("{:?}", (generator.small(), generator.simpler(&hard[1]), hard));
        text.bytes().fold(0, |hash, byte| hash.wrapping_mul(1_000_003).wrapping_add(byte.into()))
    }
    let today = [
        fingerprint(Matrices::<f64>::new(1..=5, 2..=4)),
        fingerprint(Matrices::<f32>::symmetric(2..=5)),
        fingerprint(Matrices::<f64>::tall(1..=4).with_rhs()),
        fingerprint(Matrices::<f32>::square(3..=3).with_condition_below(1e3).with_rhs()),
        fingerprint(Rankings::<f32>::new(1..=30)),
        fingerprint(Rankings::<f64>::new(2..=30).with_labels_up_to(3)),
    ];
    let before_the_wide_range = [
        0xecfa_eded_9d4a_a6a0,
        0x1483_336e_6f6c_2781,
        0x0818_f4a1_17f2_2632,
        0xf0c3_b92a_e5f8_a488,
        0x42ed_9476_4360_382c,
        0x0533_491b_1a4b_84af,
    ];
    assert_eq!(today, before_the_wide_range);
}

#[test]
fn scalars_reach_every_kind_of_number() {
    let inputs = hard(&Scalars::<f64>::new(), 10_000);
    assert!(inputs.iter().all(|x| x.is_finite()));
    assert!(inputs.iter().filter(|x| (0.01..100.0).contains(&x.abs())).count() > 4_000);
    assert_reaches(
        &inputs,
        &[
            |x| x.is_subnormal(),
            |x| *x == 0.0 && x.is_sign_negative(),
            |x| *x > 1e300,
            |x| (1e150..1e160).contains(x),
            |x| (-1e-150..-1e-165).contains(x),
            |x| (710.0..900.0).contains(x),
            |x| is_near(*x, 1.0),
            |x| *x < -1.5 && is_near(*x, x.round()) && *x > -200.0,
            |x| (1.0..400.0).contains(x) && (2.0 * x).sin().abs() < 1e-8,
        ],
    );
}

#[test]
fn scalars_keep_to_their_range() {
    let unit = Scalars::<f32>::new().within(0.0..=1.0).with_infinities();
    assert_always(unit, 500, |x| x.is_sign_positive() && *x <= 1.0);
    assert_always(Scalars::<f64>::new().positive(), 500, |x| *x > 0.0 && x.is_finite());
    assert_always(Scalars::<f64>::new().within(..0.0), 500, |x| *x < 0.0);
    assert_always(Scalars::<f32>::new().within(0.1..0.7), 500, |&x| {
        (0.1..0.7).contains(&f64::from(x))
    });
    assert_always(Scalars::<f64>::new().within(1e300..), 500, |x| *x >= 1e300 && x.is_finite());
    let half_line = hard(&Scalars::<f32>::new().within(..=2.0).with_infinities(), 500);
    assert!(half_line.contains(&f32::NEG_INFINITY) && !half_line.contains(&f32::INFINITY));
}

#[test]
#[should_panic(expected = "leaves no finite f16")]
fn a_range_without_floats_is_refused() {
    _ = Scalars::<f16>::new().within(1e5..);
}

#[test]
fn every_16_bit_float_is_listed() {
    let listed = Scalars::<f16>::new().with_infinities().every_input().unwrap();
    let all = (0..=u16::MAX).filter(|&bits| !f16::from_bits(bits).is_nan());
    assert!(listed.iter().map(|x| x.to_bits()).sorted().eq(all));

    let listed = Scalars::<bf16>::new().positive().every_input().unwrap();
    assert!(listed.iter().map(|x| x.to_bits()).eq(1..bf16::INFINITY.to_bits()));

    let end = 1.0 + 2.0 * f64::EPSILON;
    let listed = Scalars::<f64>::new().within(1.0..=end).every_input();
    assert_eq!(listed, Some(vec![1.0, 1.0 + f64::EPSILON, end]));
    assert_eq!(Scalars::<f32>::new().every_input(), None);
}

#[test]
fn vectors_reach_every_kind_of_data() {
    assert_reaches(
        &hard(&Vectors::<f64>::new(3..=12), 3_000),
        &[
            |x| x.len() == 12,
            |x| x[0] != 0.0 && x.iter().all_equal(),
            |x| x[0] > 1e6 && x[1..].iter().all(|&entry| is_near(entry, x[0])),
            |x| x.iter().all(|entry| entry.is_subnormal()),
            |x| x.iter().all(|entry| entry.abs() > 1e200),
            |x| x.iter().all(|entry| (-900.0..-100.0).contains(entry)),
        ],
    );
}

#[test]
fn the_sum_of_a_vector_is_finite_unless_the_range_says_otherwise() {
    let overflows = |x: &Vec<f32>| x.iter().map(|entry| entry.abs()).sum::<f32>().is_infinite();
    assert_always(Vectors::<f32>::new(2..=40), 500, |x| {
        (2..=40).contains(&x.len()) && !overflows(x)
    });
    assert!(hard(&Vectors::new(2..=40).within(f64::MIN..=f64::MAX), 500).iter().any(overflows));
    let is_inside = |x: &Vec<f64>| x.iter().all(|entry| (2.0..3.0).contains(entry));
    assert_always(Vectors::new(1..=5).within(2.0..3.0), 200, is_inside);
    let masked = hard(&Vectors::<f32>::new(2..=5).with_infinities(), 200);
    assert!(masked.concat().contains(&f32::NEG_INFINITY));
}

#[test]
fn probabilities_sum_to_one() {
    let sums_to_one = |p: &Vec<f32>| {
        let sum: f64 = p.iter().map(|&entry| f64::from(entry)).sum();
        (sum - 1.0).abs() <= f64::from(f32::EPSILON)
            && p.iter().all(|entry| entry.is_sign_positive())
    };
    assert_always(Vectors::probabilities(1..=9), 300, sums_to_one);
    let positive = Vectors::probabilities(2..=9).positive();
    assert_always(positive.clone().pairs(), 300, |(p, q)| {
        p.len() == q.len() && [p, q].iter().all(|p| sums_to_one(p) && !p.contains(&0.0))
    });
    assert_always(Vectors::new(2..=9).paired_with(positive), 300, |(logits, p)| {
        logits.len() == p.len() && sums_to_one(p)
    });
    assert_reaches(
        &hard(&Vectors::<f32>::probabilities(2..=9), 1_000),
        &[|p| p.contains(&0.0), |p| p.iter().any(|entry| entry.is_subnormal())],
    );
}

#[test]
fn a_label_is_an_index() {
    assert_always(Vectors::<f16>::new(1..=9).with_label(), 300, |(x, label)| *label < x.len());
}

#[test]
fn the_parts_of_a_tuple_are_often_related() {
    let scalars = Scalars::<f64>::new;
    assert_reaches(
        &hard(&(scalars(), scalars(), scalars()), 10_000),
        &[
            |(a, b, c)| [a, b, c].iter().all(|x| x.abs() > 1e160),
            |(a, b, c)| [a, b, c].iter().all(|x| (0.1..10.0).contains(&x.abs())),
            |&(a, b, _)| is_near(a, -b),
            |&(a, b, c)| c != 0.0 && (a * b + c).abs() < 1e-4 * c.abs(),
            |&(a, b, c)| b != 0.0 && (b * b - 4.0 * a * c).abs() < 1e-4 * b * b,
        ],
    );
    let mixed = (scalars().positive(), Vectors::<f32>::new(2..=3), Rankings::<f32>::new(2..=3));
    assert_always(mixed, 200, |(x, vector, (labels, scores))| {
        *x > 0.0 && (2..=3).contains(&vector.len()) && labels.len() == scores.len()
    });
}

#[test]
fn complex_numbers_reach_the_axes_the_circle_and_the_ends_of_the_range() {
    assert_reaches(
        &hard(&Complexes::<f32>::new(), 3_000),
        &[
            |z| z.im == 0.0,
            |z| z.re * z.im != 0.0 && (z.norm() - 1.0).abs() < 1e-5,
            |z| z.re.abs().min(z.im.abs()) > 1e20,
        ],
    );
    assert_always(Complexes::<f32>::new(), 300, |z| z.l1_norm().is_finite());
}

/// By the pivots of exact elimination.
fn is_positive_definite(matrix: &[Vec<f64>]) -> bool {
    let exact = |row: &Vec<f64>| row.iter().map(|&x| Rational::try_from(x).unwrap()).collect_vec();
    let mut a = matrix.iter().map(exact).collect_vec();
    let side = a.len();
    let is_symmetric = (0..side).array_combinations().all(|[i, j]| a[i][j] == a[j][i]);
    for k in 0..side {
        if !a[k][k].is_positive() {
            return false;
        }
        for (i, j) in (k + 1..side).cartesian_product(k + 1..side) {
            a[i][j] = &a[i][j] - &a[i][k] * &a[k][j] / &a[k][k];
        }
    }
    is_symmetric
}

#[test]
fn positive_definite_matrices_are_exactly_so() {
    let matrices = Matrices::<f64>::positive_definite(1..=4);
    assert_always(matrices.clone(), 100, |a| is_positive_definite(a));
    assert_reaches(
        &hard(&matrices, 200),
        &[
            |a| a[0][0] > 1e200,
            |a| a[0][0] < 1e-200,
            |a| a.len() > 1 && is_near(a[0][1] / a[0][0], a[1][1] / a[0][1]),
        ],
    );
    let moderate = hard(&matrices.with_moderate_range(), 100);
    assert!(moderate.iter().all(|a| (1e-40..1e40).contains(&a[0][0])));

    // The conditions for a Hermitian 2×2 matrix, which doubles hold exactly enough for 16 bits.
    assert_always(Matrices::<f16>::positive_definite(2..=2).complex(), 100, |a| {
        let [p, q, r, s] =
            [a[0][0], a[0][1], a[1][0], a[1][1]].map(|z| [z.re, z.im].map(f64::from));
        let is_hermitian = p[1] == 0.0 && s[1] == 0.0 && q == [r[0], -r[1]];
        is_hermitian && p[0] > 0.0 && p[0] * s[0] > q[0] * q[0] + q[1] * q[1]
    });
}

#[test]
fn wide_matrices_reach_both_ends_of_the_range() {
    let matrices = Matrices::<f64>::tall(2..=3).with_wide_range();
    assert_reaches(
        &hard(&matrices, 500),
        &[
            |a| a.concat().iter().all(|x| (1e-300..1e-165).contains(&x.abs())),
            |a| a.concat().iter().all(|x| x.abs() > 1e160),
        ],
    );
    assert_always(matrices.clone().with_rhs(), 200, |(a, b)| {
        a.len() == b.len() && a.concat().iter().chain(b).all(|x| x.is_finite())
    });
    assert_reaches(&hard(&matrices.complex(), 100), &[|a| a[1][0].im.abs() > 1e100]);
}

#[test]
fn sixteen_bit_scores_are_finite() {
    let rankings = hard(&Rankings::<f16>::new(2..=9), 200);
    assert!(rankings.iter().flat_map(|(_, scores)| scores).all(|score| score.is_finite()));
}
