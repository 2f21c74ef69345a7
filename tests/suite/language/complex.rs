//! Complex numbers and short floats in the language.

use calibrex::{Engine, Extended, Rational, Real};
use num_complex::{Complex, Complex64};
use proptest::prelude::*;
use serde_json::json;

use super::{judge, verify};
use crate::support::{calibrex, seeded};

fn eval(expression: &str) -> String {
    let answer = Engine::new().eval(expression);
    answer.map_or_else(|error| error.to_string(), |answer| answer.value.to_string())
}

fn parts(expression: &str) -> [Real; 2] {
    let Complex { re, im } = Engine::new().eval(expression).unwrap().value.to_complex().unwrap();
    [re, im].map(|part: Extended<Real>| part.finite().unwrap().clone())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn arithmetic_agrees_with_num_complex(numbers: [i8; 4], exponent in -4..5) {
        let [a, b, c, d] = numbers.map(|number| num_rational::BigRational::from_integer((number / 32).into()));
        let definitions = format!("const z = complex({a}, {b}); const w = complex({c}, {d});");
        let z = Complex::new(a, b);
        let w = Complex::new(c, d);
        prop_assume!(w != Complex::default());
        let power = w.powi(exponent);
        let cases = [("z + w", &z + &w), ("z - w", &z - &w), ("z * w", &z * &w), ("z / w", &z / &w), (&format!("w^({exponent})"), power)];
        for (expression, exact) in cases {
            let got = parts(&format!("{definitions} {expression}"));
            let exact = [exact.re, exact.im].map(Rational::from);
            prop_assert_eq!(got.each_ref().map(Real::as_rational), exact.each_ref().map(Some));
        }
    }
}

#[test]
fn roots_and_logarithms_take_the_principal_branch() {
    for re in [-3.0, -1e-9, 0.0, 0.5, 2.0] {
        for im in [-4.0, -1e-30, 1e-30, 1.0] {
            let z = Complex64::new(re, im);
            for (name, expected) in [("sqrt", z.sqrt()), ("exp", z.exp()), ("log", z.ln())] {
                let call = format!("{name}(complex({re:e}, {im:e}))");
                let [re, im] = parts(&call).map(|part| part.to_f64().unwrap());
                let error = (Complex64::new(re, im) - expected).norm();
                assert!(error <= 1e-15 * expected.norm().max(1.0), "{call}");
            }
        }
    }
}

#[test]
fn what_is_exact_stays_exact() {
    let cases = [
        ("complex(1/2, -3)", "complex(1/2, -3)"),
        ("complex(1, 2) * conj(complex(1, 2))", "5"),
        ("complex([1, 2], [0, 3])", "[1, complex(2, 3)]"),
        ("complex(0, [[1], [2]])", "[[complex(0, 1)], [complex(0, 2)]]"),
        ("[real(complex([1, 2], 3)), imag([complex(1, 2), 3])]", "[[1, 2], [2, 0]]"),
        ("abs([complex(3, -4), complex(1, inf)])", "[5, inf]"),
        ("sum(complex(0, 1)^k for k in 0..6)", "complex(1, 1)"),
        ("sqrt(complex(-3, -4))", "complex(1, -2)"),
        ("exp(complex(0, pi))", "-1"),
        ("[[complex(0, 1), 1], [0, 1]]^2", "[[-1, complex(1, 1)], [0, 1]]"),
        ("identity(2) * [complex(0, 1), 2] / complex(0, 1)", "[1, complex(0, -2)]"),
        ("trace(diag([complex(1, 1), complex(1, -1)]))", "2"),
        ("dot([5, complex(0, 3)], [5, complex(0, 3)])", "16"),
        ("[norm_sq([5, complex(0, 3)]), norm_inf([4, complex(3, 4)])]", "[34, 5]"),
        (
            "[complex(1, 2) == complex(1, 3), complex(1, 2) != 1, complex(1, 2) == inf]",
            "[false, true, false]",
        ),
        ("complex((sqrt(3) + sqrt(2))^2, 1) == 5 + 2 * sqrt(6)", "false"),
        ("f16(complex(2049, 2051))", "complex(2048, 2052)"),
        ("f16(complex(2049 + 1e-30, 1e-30))", "2050"),
        ("bf16([[257, -1e39]])", "[[256, -inf]]"),
        ("[[[1, 2]], [[3, 4]]] - [[[1, 1]], [[1, 1]]]", "[[[0, 1]], [[2, 3]]]"),
    ];
    for (expression, value) in cases {
        assert_eq!(eval(expression), value, "{expression}");
    }
}

#[test]
fn what_needs_a_real_number_says_so() {
    let cases = [
        ("z < 1", "not ordered"),
        ("z <= inf", "not ordered"),
        ("max([z])", "expected a real number"),
        ("sort([z, 1])", "expected a real number"),
        ("floor(z)", "expected a real number"),
        ("z % 2", "expected a real number"),
        ("z^(1/2)", "expected a real number"),
        ("2^z", "expected a real number"),
        ("sin(z)", "`sin` takes no complex number"),
        ("det([[z]])", "expected a rational number"),
        ("complex(z, 1)", "expected a real number"),
        ("complex([1, 2], [1])", "one shape"),
        ("z / (z - z)", "zero"),
        ("[[[1]], [[2]]] + [[[1]], [[2, 3]]]", "1×1 and 1×2 differ"),
    ];
    for (expression, cause) in cases {
        let message = eval(&format!("const z = complex(1, 2); {expression}"));
        assert!(message.contains(cause), "{expression}: {message}");
    }
}

#[test]
fn eval_writes_both_parts() {
    let run = calibrex(&["eval", "[complex(1/3, -sqrt(2)), 1]", "--digits", "3", "--json"]);
    assert_eq!(run.json()["value"], json!(["complex(0.333, -1.41)", "1.00"]));
}

#[test]
fn a_part_may_be_a_variable() {
    let cases = [
        ("check z * conj(z) >= 0", "proved"),
        ("check z^2 == complex(x^2 - y^2, 2 * x * y)", "proved"),
        ("check z^2 == complex(x^2 - y^2, x * y)", "refuted"),
        ("check z == conj(z)", "refuted"),
        ("check z^2 != -1", "refuted"),
        ("assume x > 0  check z / z == 1", "proved"),
    ];
    for (clauses, verdict) in cases {
        let (_, claim) = judge(&format!("forall x  forall y  let z = complex(x, y)  {clauses}"));
        assert_eq!(claim["verdict"], verdict, "{clauses}: {claim}");
    }
    let (status, claim) = judge("forall x  forall y  let z = complex(x, y)  check z / z == 1");
    assert!(status != 0 && claim.to_string().contains("zero"), "{claim}");
}

#[test]
fn a_file_may_give_the_new_names_its_own_meaning() {
    let text = "fn conj(x) = x + 1\nfn complex(a) = 2 * a\nconst real = 3\n\
        claim own for imag in 1..3 let f16 = imag check complex(conj(f16)) + real == 2 * imag + 5";
    let run = verify(text, &[]);
    assert_eq!(run.status, 0, "{run:?}");
}
