//! Polynomial inequalities that need sums of squares. Each is tight: `E` marks where a small
//! positive number makes it false.

use crate::language::judge;

fn verdict(clauses: &str, excess: &str) -> String {
    let (_, claim) = judge(&clauses.replace('E', excess));
    claim["verdict"].as_str().unwrap_or("error").to_owned()
}

fn assert_sharp(table: &[&str]) {
    for clauses in table {
        assert_eq!(verdict(clauses, "0"), "proved", "{clauses}");
        assert_eq!(verdict(clauses, "(1/10^6)"), "refuted", "{clauses}");
    }
}

#[test]
fn inequalities_without_assumptions() {
    assert_sharp(&[
        // The polynomials of Motzkin and of Robinson are not sums of squares.
        "forall x, y check x^4*y^2 + x^2*y^4 + 1 >= (3 + E)*x^2*y^2",
        "forall x, y, z check x^6 + y^6 + z^6 + (3 - E)*x^2*y^2*z^2
           >= x^4*(y^2 + z^2) + y^4*(z^2 + x^2) + z^4*(x^2 + y^2)",
        "forall x[3], y[3] check (1 + E)*dot(x, y)^2 <= norm_sq(x)*norm_sq(y)",
        "forall x, y check (x^2 + y - 11)^2 + (x + y^2 - 7)^2 + (x*y - 6)^2 >= E",
    ]);
}

#[test]
fn zeros_inside_and_on_the_boundary() {
    assert_sharp(&[
        "forall a >= 0, b >= 0, c >= 0 check a^3 + b^3 + c^3 + (3 - E)*a*b*c
           >= a*b*(a + b) + b*c*(b + c) + c*a*(c + a)",
        "forall a >= 0, b >= 0, c >= 0 assume a + b + c == 3
         check a^2*b + b^2*c + c^2*a + a*b*c <= 4 - E",
        "forall a > 0, b > 0, c > 0
         check (a*b + b*c + c*a)*(1/(a + b)^2 + 1/(b + c)^2 + 1/(c + a)^2) >= 9/4 + E",
        "forall a > 0, b > 0, c > 0 assume a < b + c and b < c + a and c < a + b
         check a^2*b*(a - b) + b^2*c*(b - c) + c^2*a*(c - a) >= E*a^4",
    ]);
}

#[test]
fn equations_among_the_assumptions() {
    assert_sharp(&[
        "forall a > 0, b > 0, c > 0 assume a*b*c == 1
         check 1/(a^3*(b + c)) + 1/(b^3*(c + a)) + 1/(c^3*(a + b)) >= 3/2 + E",
        "forall x[4] assume sum(x) == 0 and norm_sq(x) == 12 check sum(t^3 for t in x) <= 24 - E",
    ]);
}

#[test]
fn parameters_and_uneven_scales() {
    assert_sharp(&[
        // Motzkin's polynomial for each t, which needs a multiplier in x, y and z alone.
        "forall x, y, z, t in [1, 2]
         check x^4*y^2 + t*x^2*y^4 + t^2*z^6 >= (3 + E)*t*x^2*y^2*z^2",
        "forall x in [0, 1000], y in [0, 1/1000]
         check x^2*y^2*(1000 - x)*(1/1000 - y) <= 16/729 - E",
    ]);
}

#[test]
fn a_high_degree_is_split_by_the_order_of_the_variables() {
    assert_sharp(&["forall a >= 0, b >= 0, c >= 0
        check a^10*(a - b)*(a - c) + b^10*(b - a)*(b - c) + c^10*(c - a)*(c - b) >= E*a^12"]);
}

#[test]
fn irrational_zeros() {
    assert_sharp(&[
        // Equality holds where x = √2·y and z = 0, but not where x = −√2·y.
        "forall x >= 0, y >= 0, z >= 0
         check (x^2 - 2*y^2)^2*(x + y) + z*(x^4 - x^2*y*z + y^2*z^2 + z^4) >= E*x^5",
        "forall x >= 0, y >= 0 assume x^3 + y^3 == 4 check x^2*y^2*(x^2 + y^2) <= 8 - E",
    ]);
}

#[test]
fn inequalities_of_probability() {
    assert_sharp(&[
        "forall p[4] >= 0, x[4] assume sum(p) == 1
         check sum(p[i]*x[i]^2 for i in 0..4) >= (1 + E)*dot(p, x)^2",
        // Popoviciu's bound on a variance.
        "forall p[3] >= 0, x[3] in [0, 1] assume sum(p) == 1
         check sum(p[i]*x[i]^2 for i in 0..3) - dot(p, x)^2 <= 1/4 - E",
        "forall p[3] > 0, q[3] > 0 assume sum(p) == 1 and sum(q) == 1
         check sum(p[i]^2/q[i] for i in 0..3) >= 1 + E",
    ]);
}

#[test]
fn a_strict_inequality_is_not_proved_where_equality_holds() {
    let claim = "forall a > 0, b > 0, c > 0 check a/(b + c) + b/(c + a) + c/(a + b) > 3/2 - E";
    assert_eq!(verdict(claim, "0"), "refuted");
    assert_eq!(verdict(claim, "(1/1000)"), "proved");
}
