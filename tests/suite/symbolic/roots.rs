//! Inequalities with roots of several variables.

use crate::language::judge;

/// Each is tight with 1 for K.
const TIGHT: &[&str] = &[
    "forall a >= 0, b >= 0 check K*sqrt(a + b) <= sqrt(a) + sqrt(b)",
    "forall a >= 0, b >= 0 check K*(a + b)^(2/3) <= a^(2/3) + b^(2/3)",
    "forall a >= 0, b >= 0 check K*(a + b)^(3/2) <= sqrt(2)*(a^(3/2) + b^(3/2))",
    "forall a >= 0, b >= 0 check K*a*b <= a^5/5 + 4*b^(5/4)/5",
    "forall a >= 0, b >= 0 check K*abs(sqrt(a) - sqrt(b)) <= sqrt(abs(a - b))",
    "forall a >= 0, b >= 0, c >= 0 check K*(a*b*c)^(1/3) <= (a + b + c)/3",
    "forall x[3], y[3] check K*sqrt(norm_sq(x + y)) <= sqrt(norm_sq(x)) + sqrt(norm_sq(y))",
    "forall s >= 0, g > 0 check K*g/sqrt(s + g) <= 2*(sqrt(s + g) - sqrt(s))",
    "forall x, y assume x^2 + y^2 == 1 check K*(x + y) <= sqrt(2)",
    "forall p in [0, 1], q in [0, 1] \
     check K*((sqrt(p) - sqrt(q))^2 + (sqrt(1 - p) - sqrt(1 - q))^2)/2 <= abs(p - q)",
    "forall p in [0, 1], q in [0, 1] \
     check K*abs(p - q) <= sqrt((sqrt(p) - sqrt(q))^2 + (sqrt(1 - p) - sqrt(1 - q))^2)",
];

#[test]
fn a_tight_inequality_is_proved_and_a_stronger_one_is_refuted() {
    for clauses in TIGHT {
        for (factor, verdict) in [("1", "proved"), ("1.000001", "refuted")] {
            let clauses = clauses.replace('K', factor);
            let (_, claim) = judge(&clauses);
            assert_eq!(claim["verdict"], verdict, "{clauses}: {claim}");
        }
    }
}

#[test]
fn a_strict_inequality_is_refuted_at_its_one_irrational_point() {
    let (status, claim) = judge("forall x, y assume x^2 + y^2 == 1 check x + y < sqrt(2)");
    assert_eq!(status, 1, "{claim}");
    let point = claim["counterexample"]["irrational"].as_str().unwrap();
    assert!(point.starts_with("x = the root of 2*x^2 - 1"), "{point}");
}
