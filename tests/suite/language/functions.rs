//! Functions as values.

use super::judge;
use crate::support::calibrex;

#[test]
fn a_function_can_be_passed_and_called() {
    for expression in [
        "fn twice(f, x) = f(f(x)); fn next(x) = x + 1; twice(next, 1) == 3",
        "fn apply(f, x) = f(x); apply(abs, -2) == 2",
        "fn half(x) = x / 2; map(half, 1..=2) == [1/2, 1]",
        "[f(5/2) for f in [floor, ceil]] == [2, 3]",
        "let f = lower_bound in f(map_loss(4), map_scores(4), 3/4, v=1) == 69/5728",
        "const size = abs; size(-1) == 1 and map(size, [-1]) == [1]",
        // A parameter that holds a function hides any other of its name.
        "fn apply(abs, x) = abs(x); apply(floor, -1/2) == -1",
        // One that holds anything else does not.
        "let rank = rank(identity(2)) in rank(identity(3)) == rank + 1",
        "const sum = sum([1, 2]); sum([sum]) == 3",
    ] {
        let run = calibrex(&["eval", expression]);
        assert_eq!(run.out, "true\n", "{expression}: {run:?}");
    }
    assert_eq!(judge("forall x[2] check sum(map(abs, x)) >= abs(sum(x))").1["verdict"], "proved");
    assert_eq!(judge("let all = any check all([true, false])").1["verdict"], "verified");
}

#[test]
fn a_misused_function_is_named() {
    for (expression, message) in [
        ("rank", "call it as `rank(…)`"),
        ("rank + 1", "the function `rank`"),
        ("let f = 1 in f(2)", "expected a function to call, found the number 1"),
        ("map(1, [1])", "argument `f`: expected a function"),
        ("map(dot, [1])", "`dot(x, y)` cannot be called with 1 argument"),
        ("fn inverse(x) = 1 / x; map(inverse, [1, 0])", "in inverse(x = 0)"),
        ("fn f(x) = map(f, [x]); f(1)", "the depth of recursion"),
        ("let f = abs in f(1, 2)", "too many arguments"),
        ("abs == abs", "cannot compare"),
    ] {
        let run = calibrex(&["eval", expression]);
        assert!(run.status == 2 && run.err.contains(message), "{expression}: {run:?}");
    }
}
