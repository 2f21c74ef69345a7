//! Long arrays of a built-in function, and every float of a format.

use std::sync::{Arc, Mutex};

use calibrex::audit::Verdict::{Fail, Invalid, Pass};
use calibrex::audit::{self, SavedFloats, Scalars, Sweep, Tolerance};
use calibrex::engine::{Operation, OwnFunctions};
use calibrex::{Engine, assert_audit};
use half::{bf16, f16};
use itertools::{Itertools, iproduct};

type Code = fn(f64) -> f64;

/// The user's own function is never screened.
#[test]
fn a_screened_array_has_the_summary_of_the_full_audit() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut x = vec![0.0, 0.0, -0.0, 1.0, 1.0, -1.0, 8.0, 1e-310, -800.0, 800.0, f64::INFINITY];
    x.extend((0..200).map(|_| (random.f64() - 0.3) * 2_f64.powi(random.i32(-20..8))));
    let functions: [(&str, Code); 4] =
        [("exp", f64::exp), ("log", f64::ln), ("tanh", f64::tanh), ("log2", f64::log2)];
    let spoilers: [Code; 4] = [
        |y| y,
        |y| y * (1.0 + 3e-15),
        |y| (y as f32).into(),
        |y| if y > 2.0 { f64::NAN } else { y },
    ];
    let tolerances = [None, Some(Tolerance::correctly_rounded()), Some(Tolerance::absolute(1e-9))];
    let mut verdicts = Vec::new();
    for ((name, code), spoil, tolerance) in iproduct!(functions, spoilers, tolerances) {
        let inputs = [SavedFloats::of(&x).unwrap()];
        let got = [SavedFloats::of(x.iter().map(|&x| spoil(code(x))).collect_vec()).unwrap()];
        let mut built_in = Operation::new(name);
        built_in.tolerance = tolerance;
        let mut own = built_in.clone();
        own.name = "own".into();
        own.definitions = OwnFunctions::Text(format!("fn own(x) = {name}(x)"));
        let [screened, full] = [built_in, own].map(|operation| {
            Engine::new().audit_operation(&operation, &inputs, &got).unwrap().value
        });
        assert_eq!(screened.report.replacen(name, "own", 1), full.report);
        verdicts.push(full.verdict);
    }
    assert!(verdicts.contains(&Pass) && verdicts.contains(&Fail));
}

#[test]
fn a_sweep_finds_what_an_exhaustive_search_finds() {
    let code = |x: f16| f16::from_f64(f64::from(x).tanh() * (1.0 + 1e-3 * f64::from(x).sin()));
    let swept = Sweep::new("tanh").run(|x: f16| {
        if (1.0..4.0).contains(&x.to_f32()) { code(x) } else { f16::from_f64(f64::from(x).tanh()) }
    });
    let searched = audit::search(Scalars::<f16>::new().within(1.0..4.0), |x| {
        audit::stable(x, code(*x), |x| x.tanh())
    });
    assert_audit!(swept);
    assert!(swept.is_exhaustive() && swept.passed == 1 << 16 && searched.is_exhaustive());
    let [swept, searched] = [swept, searched].map(|outcome| {
        [outcome.worst(), outcome.least_accurate()].map(|trial| *trial.unwrap().input())
    });
    assert_eq!(swept, searched);
}

#[test]
fn one_wrong_result_among_all_is_found_in_one_shard() {
    let right = |x: bf16| bf16::from_f64(f64::from(x).exp());
    let strict = Sweep::new("exp").within(Tolerance::ulps(1));
    assert_audit!(strict.run(right));
    let wrongs = [(0.75, 2.25), (-200.0, 1e-30), (100.0, f32::NAN), (f32::NAN, 1.0), (0.0, 1.5)];
    for ((at, result), sweep) in iproduct!(wrongs, [strict, Sweep::new("exp")]) {
        let [at, result] = [at, result].map(bf16::from_f32);
        let code = |x: bf16| if x.to_bits() == at.to_bits() { result } else { right(x) };
        let shards = [0, 1, 2].map(|index| sweep.clone().shard(index, 3).run(code));
        assert_eq!(shards.iter().map(|outcome| outcome.passed).sum::<usize>(), (1 << 16) - 1);
        let faulty = shards.iter().filter(|outcome| outcome.verdict() != Pass).exactly_one();
        let faulty = faulty.ok().unwrap();
        assert_eq!(faulty.counterexample().map(|x| x.to_bits()), Some(at.to_bits()), "{faulty}");
        assert!(!faulty.is_exhaustive());
    }
}

#[test]
fn a_sweep_tells_its_progress_and_ends_early_on_countless_faults() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let listener = heard.clone();
    let sweep = Sweep::new("log").shard(5, 4096);
    let told = sweep
        .clone()
        .with_progress(move |done, total| listener.lock().unwrap().push((done, total)));
    assert_audit!(told.run(|x: f32| f64::from(x).ln() as f32));
    assert_eq!(*heard.lock().unwrap(), [0, 1, 2, 3, 4].map(|runs| (runs << 18, 1 << 20)));

    let outcome = sweep.run(|_: f32| f32::NAN);
    assert!(outcome.verdict() == Fail && outcome.failed < 2000, "{outcome}");
}

#[test]
fn what_a_sweep_does_not_take_is_invalid() {
    let exp = Sweep::new("exp");
    for (outcome, phrase) in [
        (Sweep::new("sin").run(f32::sin), "a sweep takes one of exp, expm1"),
        (exp.clone().shard(4, 4).run(f32::exp), "there is no shard 4 of 4"),
        (exp.clone().within(Tolerance::ulps(0)).run(f32::exp), "between 1e-60 and 1e60"),
    ] {
        assert!(outcome.verdict() == Invalid && outcome.to_string().contains(phrase), "{outcome}");
    }
    assert!(exp.run(f64::exp).check().unwrap_err().to_string().contains("up to 32 bits"));
}

#[test]
fn a_tolerance_settles_what_ties_with_the_allowance_for_stability() {
    let mut operation = Operation::new("sigmoid");
    operation.tolerance = Some(Tolerance::ulps(1));
    let [x, got] = [10_000.0, 1.0 + 4.0 * f32::EPSILON].map(|own| [SavedFloats::of(own).unwrap()]);
    assert_eq!(Engine::new().audit_operation(&operation, &x, &got).unwrap().value.verdict, Fail);
}
