//! Claims with exp, log and real powers in several variables.
//!
//! `{a|b}` stands for a in the true claim, and for b in a slightly stronger one that is false.

use super::verdicts::assert_verdicts;
use crate::language::judge;

const TWO: &str = "forall p in (0, 1), q in (0, 1) let d = kl([p, 1-p], [q, 1-q])";
const THREE: &str = "forall p[3] > 0, q[3] > 0 assume sum(p) == 1 assume sum(q) == 1";

fn assert_sharp(table: &[&str]) {
    for template in table {
        let (before, rest) = template.split_once('{').unwrap();
        let (choices, after) = rest.split_once('}').unwrap();
        let (holds, fails) = choices.split_once('|').unwrap();
        assert_verdicts(0, "proved", &[&format!("{before}{holds}{after}")]);
        assert_verdicts(1, "refuted", &[&format!("{before}{fails}{after}")]);
    }
}

#[test]
fn identities_respect_their_domains() {
    assert_sharp(&[
        "forall x[3], c check logsumexp([t + c for t in x]) == logsumexp(x) + c{| + 1e-30}",
        "forall x[4] check sum(softmax(x)) == 1{| + 1e-30}",
        "forall a > 0, b > 0, p check (a*b)^p == a^p * b^{p|(p + 1e-9)}",
        "forall a > 0, p, q check (a^p)^q == a^(p {*|+} q)",
        "forall x, y assume x*y > 0 check log(x*y) == log(abs(x)) {+|-} log(abs(y))",
        "forall x {> 0|> -1e-9}, y > 0 check sqrt(x^2 * y) == x * sqrt(y)",
        "forall p in (0, 1) check sigmoid(log(p / (1 - p))) == {p|1 - p}",
        "forall x, y check tanh(x + y) == (tanh(x) + tanh(y)) / (1 {+|-} tanh(x)*tanh(y))",
    ]);
    for clauses in [
        "forall x, y assume x*y > 0 check log(x*y) == log(x) + log(y)",
        "forall x assume x != 0 check log(x^2) == 2*log(x)",
        "forall x check exp(log(x)) == x",
        "forall x >= 0 check 0 * log(x) == 0",
        "forall x, y >= 0 check sqrt(x) * sqrt(y) >= 0",
    ] {
        let (status, claim) = judge(clauses);
        assert_eq!((status, claim["verdict"].as_str()), (2, Some("error")), "{clauses}: {claim}");
    }
}

#[test]
fn identities_between_constants_hold_exactly() {
    let equal = ["check log(6) == log(2) + log(3)", "check exp(1) * exp(2) == exp(3)"];
    assert_verdicts(0, "verified", &equal);
    assert_verdicts(1, "refuted", &["check log(6) < log(2) + log(3)"]);
    assert_verdicts(3, "undecided", &["check log(6) == log(2) + log(3) + 10^-9000"]);
}

#[test]
fn divergences_are_bounded() {
    assert_sharp(&[
        &format!("{TWO} check d >= {{2|2.00001}} * (p - q)^2"),
        &format!("{TWO} check abs(p - q) <= sqrt(d / {{2|2.001}})"),
        &format!("{TWO} check (p - q)^2 <= 1 - exp(-d){{| - 1e-9}}"),
        &format!("{TWO} check d <= log(1 + (p - q)^2 / (q*(1 - q))){{| - 1e-9}}"),
        &format!("{THREE} check kl(p, q) >= {{0|1e-9}}"),
        &format!(
            "{THREE} check kl(p, q) >= sum((sqrt(p[i]) - sqrt(q[i]))^2 for i in 0..3){{| + 1e-9}}"
        ),
        "forall p[3] >= 0 assume sum(p) == 1 check entropy(p) <= log({3|2.999999})",
        "forall x > 0, y > 0 check x*log(x/y) - x + y >= (x - y)^2 / ({2|1.999} * max(x, y))",
        "forall m, s > 0, t > 0 check log(t/s) + (s^2 + m^2) / (2*t^2) {>=|>} 1/2",
    ]);
}

#[test]
fn convexity_is_found() {
    assert_sharp(&[
        "forall t in [0, {1|1.001}], x, y check exp(t*x + (1-t)*y) <= t*exp(x) + (1-t)*exp(y)",
        "forall w[3] > 0, x[3] > 0 assume sum(w) == 1 check log(dot(w, x)) {>=|>} dot(w, log(x))",
        "forall a[2] > 0, b[2] > 0 check kl(a, b) {>=|>} sum(a) * log(sum(a) / sum(b))",
        "forall p[3] > 0, x[3] assume sum(p) == 1 check dot(p, x) + entropy(p) <= logsumexp(x){| - 1e-6}",
        "forall a > 0, b > 0, p > 1, q > 1 assume 1/p + 1/q == 1 check {1|1.000001} * a*b <= a^p/p + b^q/q",
        "forall x, y > 0 check x*y {<=|<} exp(x) + y*log(y) - y",
        "forall t, x in [-1, {1|1.0001}] check exp(t*x) <= (1-x)/2 * exp(-t) + (1+x)/2 * exp(t)",
        "forall x, y {assume x != y|} check exp(y) > exp(x) * (1 + y - x)",
    ]);
}

#[test]
fn tail_bounds_are_proved() {
    assert_sharp(&[
        "forall p in [0, 1], t check log(1 - p + p*exp(t)) - p*t <= t^2 / {8|8.001}",
        "forall p in [0, 1], t check (1-p)*exp(-p*t) + p*exp((1-p)*t) <= exp(t^2 / {8|8.001})",
        "forall l >= 0, x assume l*x <= {1.79|1.8} check exp(l*x) <= 1 + l*x + l^2*x^2",
        "forall n > 0, e > 0, d in (0, 1) assume n >= log(2/d) / ({2|2.0001}*e^2) check 2*exp(-2*n*e^2) <= d",
        "forall m > 0, d >= 0 check (exp(d) / (1+d)^(1+d))^m <= exp(-d^2*m / ({2|1.99} + d))",
        "forall g in [0, 1/2], n >= 0 check (1 - 4*g^2)^(n/2) <= exp(-{2|2.0001} * g^2 * n)",
        "forall x > -1, r >= {1|0.999} check (1 + x)^r >= 1 + r*x",
        "forall a > 0, b > 0 assume a != b check (a - b) / (log(a) - log(b)) <= (a + b) / {2|2.0001}",
    ]);
}

#[test]
fn losses_are_smooth_and_monotone() {
    assert_sharp(&[
        "forall x, y check abs(sigmoid(x) - sigmoid(y)) <= abs(x - y) / {4|4.001}",
        "forall x, y check softplus(y) <= softplus(x) + sigmoid(x)*(y - x) + (y - x)^2 / {8|8.001}",
        "forall x[3] check max(x) < logsumexp(x) {<=|<} max(x) + log(3)",
        "forall x[3] assume softmax(x)[0] {>|>=} softmax(x)[1] check x[0] > x[1]",
        "forall x, y check (x - y) * (exp(x) - exp(y)) {>=|>} 0",
        "forall x, y > 0 assume x >= y check exp(x) >= y + {1|1.001}",
        "forall x, y assume exp(x) <= y check 1 + x {<=|<} y",
    ]);
}

#[test]
fn a_matrix_may_have_irrational_entries() {
    let kernel = "forall d > 0 let K = [[1, exp(-d)], [exp(-d), 1]]";
    assert_sharp(&[
        &format!("{kernel} check inverse(K) * K == {{1|2}} * identity(2)"),
        &format!("{kernel} check inverse(K)[0, 0] {{>|<}} 1"),
        "forall x > 0 check lstsq([[1], [0]], [x, sqrt(2)]) == [{x|2*x}]",
    ]);
}

#[test]
fn a_lemma_at_a_value_that_may_not_exist_leaves_the_claim_undecided() {
    for clauses in [
        "forall a >= 0, b > 0 use log_tangent(x = b/a, a = 1) check a + b > 0",
        "forall y use exp_tangent(x = 1/(y^2 - 2), a = 0) check y^2 >= 0",
    ] {
        let (status, claim) = judge(clauses);
        assert!(status == 3 && claim["reason"].to_string().contains("may not exist"), "{claim}");
    }
}
