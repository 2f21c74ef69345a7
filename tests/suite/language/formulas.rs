//! Gradients, and the functions of learning and statistics, in the language.

use calibrex::Engine;

use super::judge;

#[track_caller]
fn assert_true(expression: &str) {
    let answer = Engine::new().eval(expression).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(answer.value.to_string(), "true", "{expression}");
}

#[track_caller]
fn assert_refused(expression: &str, phrase: &str) {
    let error = Engine::new().eval(expression).expect_err(expression).to_string();
    assert!(error.contains(phrase), "{phrase:?} is not in {error}");
}

#[test]
fn each_function_is_its_definition() {
    let close = "fn close(a, b) = abs(a - b) < 1e-60; const x = [1/3, -2, 5/4, 1]; \
                 const p = [1/2, 1/8, 3/8, 0]; const q = [1/4, 1/4, 1/3, 1/6];";
    for claim in [
        "close(logsumexp(x), log(sum(exp(x))))",
        "close(norm_inf(softmax(x) - exp(x) / sum(exp(x))), 0)",
        "close(norm_inf(log_softmax(x) - log(softmax(x))), 0)",
        "close(cross_entropy(x, 1), log(sum(exp(x))) - x[1])",
        "close(entropy(p), -sum(a * log(a) for a in p where a > 0))",
        "close(kl(p, q), sum(p[i] * log(p[i] / q[i]) for i in 0..3))",
        "kl(q, p) == inf",
        "sparsemax(x) == [0, 0, 5/8, 3/8] and sparsemax([-inf, 0, 0]) == [0, 1/2, 1/2]",
        "variance(x, 1) == (norm_sq(x) - sum(x)^2 / 4) / 3",
        "covariance(x, p) == (dot(x, p) - sum(x) * sum(p) / 4) / 3",
        "close(correlation(x, p)^2, covariance(x, p, ddof=0)^2 / variance(x) / variance(p))",
        "[quantile(x, p) for p in [0, 1/2, 3/4, 1]] == [-2, 2/3, 17/16, 5/4]",
    ] {
        assert_true(&format!("{close} {claim}"));
    }
}

#[test]
fn tails_keep_their_digits_over_the_whole_range() {
    assert_true("f64(logsumexp([1e300, 1e300, -1e300])) == f64(1e300)");
    assert_true("f64(softmax([1e300, 0])) == [1, 0] and softmax([1e300, 0])[1] > 0");
    assert_true("0.99 < cross_entropy([1e9, 0], 0) * exp(1e9) < 1.01");
    assert_true("softmax([inf, 0]) == [1, 0]");
}

#[test]
fn arguments_outside_a_domain_are_refused() {
    assert_refused("correlation([1, 2], [3, 3])", "constant");
    assert_refused("entropy([1/2, -1/2])", "must not be negative");
    assert_refused("kl([1], [1/2, 1/2])", "lengths 1 and 2");
    assert_refused("cross_entropy([1, 2], 2)", "the label is 2");
    assert_refused("variance([1], ddof=1)", "ddof is 1");
    assert_refused("quantile([1, 2], 50)", "from 0 to 1");
    assert_refused("softmax([-inf, -inf])", "undefined");
    for name in ["mean", "logsumexp", "variance"] {
        assert_refused(
            &format!("{name}([])"),
            if name == "logsumexp" { "no logits" } else { "empty" },
        );
        assert_refused(&format!("{name}(3)"), "expected a list");
    }
}

#[test]
fn gradients_of_the_users_functions_are_exact() {
    assert_true("fn f(x) = x^3 / (1 + x); gradient(f, 2) == 28/9");
    assert_true("fn f(x) = x[0]^x[1]; gradient(f, [2, 3]) == [12, 8 * log(2)]");
    assert_true("fn f(x) = dot(x, [[1, 2], [3, 4]] * x); gradient(f, [1, -1]) == [-3, -3]");
    assert_true("fn f(A) = trace(A * A); gradient(f, [[1, 2], [3, 4]]) == [[2, 6], [4, 8]]");
    assert_true("fn f(A) = log(det(A)); gradient(f, [[0, -1], [2, 3]]) == [[3/2, -1], [1/2, 0]]");
    assert_true("fn f(x) = solve([[0, x], [x, 1]], [1, 2])[0]; gradient(f, 2) == -1/4");
    assert_true("fn f(x) = x^4; fn g(x) = gradient(f, x); gradient(g, 1/2) == 3");
    assert_true("fn f(x) = abs(complex(x, 4)); gradient(f, 3) == 3/5");
    assert_true("fn f(x) = sort(x)[1] * max(x); gradient(f, [5, 1, 3]) == [3, 0, 5]");
    assert_true("gradient(cross_entropy, [0, log(3)], 0) == [-3/4, 3/4]");
    assert_true("fn f(x) = max(1 - x, 0)^2; gradient(f, 1) == 0");
    assert_true(
        "fn f(x) = 2 * x; const c = gradient(f, 0); fn g(x) = c * x; gradient(g, 1) + c == 4",
    );
}

#[test]
fn a_gradient_is_never_guessed() {
    assert_refused("gradient(abs, 0)", "a kink");
    assert_refused("gradient(max, [1, 2, 2])", "a kink");
    assert_refused("fn f(x) = if x < 1 then x else 2 * x - 1; gradient(f, 1)", "a kink");
    assert_refused("fn f(x) = x % 1; gradient(f, 2)", "a jump");
    assert_refused("fn f(x) = sqrt(norm_sq(x)); gradient(f, [0, 0])", "a kink");
    let sliver = "fn f(x) = if x[0]^2 < x[1] < 2 * x[0]^2 then 1 else 0;";
    assert_refused(&format!("{sliver} gradient(f, [0, 0])"), "a jump");
    assert_refused("fn f(x) = floor(x[1] + x[0]^2) - floor(x[1]); gradient(f, [0, 0])", "a jump");
    assert_refused("fn f(x) = imag(log(x)); gradient(f, -4)", "undefined");
    assert_refused("gradient(log, -1)", "undefined");
    assert_refused("gradient(softmax, [1, 2])", "one number");
    assert_refused("fn f(x) = [1, 2][x]; gradient(f, 1)", "only an integer");
    assert_refused("fn f(x) = rank([[x]]); gradient(f, 1)", "cannot be differentiated");
    assert_refused("fn f(x) = f64(x); gradient(f, 1)", "cannot be differentiated");
}

#[test]
fn the_rational_functions_take_symbols() {
    let verdict = |clauses: &str| judge(clauses).1["verdict"].take();
    assert_eq!(verdict("forall x[3] check variance(x) == norm_sq(x) / 3 - mean(x)^2"), "proved");
    assert_eq!(verdict("forall x[3] check sum(sparsemax(x)) == 1"), "proved");
    assert_eq!(verdict("forall x[3] check quantile(x, 1/2) == mean(x)"), "refuted");
    assert_eq!(verdict("forall x[2] check logsumexp(x) >= x[0]"), "proved");
}
