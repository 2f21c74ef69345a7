//! Bad input, and input past a limit.

use super::verify;
use crate::support::calibrex;

fn assert_refused(table: &[(&str, &str)]) {
    for (expression, cause) in table {
        let run = calibrex(&["eval", expression]);
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{expression:.80}: {}", run.err);
        assert!(run.err.contains(cause), "{expression:.80}: {}", run.err);
    }
}

#[test]
fn syntax_errors_say_what_was_expected() {
    assert_refused(&[
        ("", "expected an expression, found the end"),
        ("1 2", "expected an operator or the end, found `2`"),
        ("[1, 2", "expected `,` or `]`"),
        ("1 = 1", "equality is written `==`"),
        ("2x", "a product needs `*`"),
        ("1.2.3", "`1.2.3` is not a number"),
        ("0...5", "did you mean `..=`?"),
        ("1 ≤ 2", "did you mean `<=`?"),
        ("\"open", "does not end"),
        ("if true then 1", "expected `else`"),
        ("fn f(x, x) = 1; 2", "`x` is defined twice"),
    ]);
}

#[test]
fn names_and_calls_are_checked_before_anything_runs() {
    assert_refused(&[
        ("if true then 1 else rnak(2)", "did you mean `rank`?"),
        ("let alpha = 1 in alpah", "did you mean `alpha`?"),
        ("fn f() = x; let x = 1 in f()", "unknown name `x`"),
        ("rank", "is a function"),
        ("rank()", "needs the argument `A`"),
        ("rank(1, 2)", "too many arguments"),
        ("level(identity(2), identity(2), tie=\"worst\")", "did you mean `ties`?"),
        ("delta(2, 0, 1, k=2)", "`k` is given twice"),
    ]);
}

#[test]
fn values_of_the_wrong_kind_are_never_coerced() {
    assert_refused(&[
        ("[1, 2] == [1, 2, 3]", "cannot compare a vector of length 2 with a vector of length 3"),
        ("[1, [2]] != [0, [2, 3]]", "cannot compare"),
        ("identity(1) == [1]", "cannot compare a 1×1 matrix"),
        ("true == 1", "cannot compare"),
        ("[1] < [2]", "only numbers are ordered"),
        ("[1, 2] + [1]", "cannot add"),
        ("identity(2) + [1, 2]", "cannot add"),
        ("[1, 2] * [1, 2]", "`dot`"),
        ("identity(2) * identity(3)", "2×2"),
        ("rank([[1, 2], [3]])", "row 1 has 1 entries"),
        ("zip([1], [1, 2])", "lengths 1, 2"),
        ("if 1 then 2 else 3", "expected true or false"),
        ("[1, 2][2]", "index 2 is out of range"),
        ("[1, 2][-1]", "not negative"),
        ("[1, 2][1..3]", "does not fit"),
        ("0..1/2", "expected an integer"),
        ("map_loss(2.5)", "argument `r`"),
        ("(-2)^(1/2)", "a negative base needs an integer exponent"),
        ("inf - inf", "undefined"),
        ("0 * inf", "undefined"),
        ("max([])", "empty"),
        ("solve([[1], [1]], [1, 2])", "no solution"),
        ("level(identity(2), identity(2), ties=\"last\")", "last"),
    ]);
}

#[test]
fn each_limit_is_named() {
    assert_refused(&[
        ("map_loss(20)", "the items of a ranking"),
        ("1e999999999", "a decimal exponent"),
        ("9^9^9^9", "the bits of a number"),
        ("sqrt(2)^(10^15)", "the bits of a number"),
        ("[[2]]^(10^15)", "the bits of a number"),
        (&"[".repeat(100_000), "nesting"),
        (&"-".repeat(100_000).replacen('-', "0", 1), "nesting"),
        (&format!("[1]{}", "[0]".repeat(30_000)), "nesting"),
        ("fn f(x) = f(x + 1); f(0)", "recursion"),
        ("const c = c + 1; c", "recursion"),
        (&format!("fn f(x) = {}f(x); f(0)", "-".repeat(150)), "nesting and recursion together"),
        ("fn f(x, n) = if n == 0 then x else f([x], n - 1); f(0, 900)", "nesting"),
        ("fn f(x, n) = if n == 0 then x else f([x, x], n - 1); f(0, 90)", "the entries of a list"),
        ("sum(0..10^12)", "the length of a range"),
        ("all(true for i in 0..10^6, j in 0..10^6)", "nested loops"),
        ("permutations(10^9)", "the entries of a list"),
        ("bit_vectors(40)", "the entries of a list"),
        ("random_matrix(10^6, 10^6, 0)", "the entries of a list"),
        ("factorial(10^9)", "a factorial"),
    ]);
}

#[test]
fn an_error_shows_its_place_and_the_values_of_its_case() {
    let text = "fn share(n) = 1 / (n - 3)\n\nclaim c\n  for r in 1..5\n  check share(r) < 9\n";
    let run = verify(text, &[]);
    let expected = "\
error: division by zero
 --> test.claim:1:15
  |
1 | fn share(n) = 1 / (n - 3)
  |               ^^^^^^^^^^^
  |
  = note: in share(n = 3)
  = note: in the claim `c`, at r = 3
";
    assert_eq!((run.status, run.err.as_str()), (2, expected));
}

#[test]
fn a_file_is_read_to_its_end() {
    for (text, cause) in [
        ("claim a check true\nchek false", "did you mean `check`?"),
        ("claim a check true\nclam b check false", "did you mean `claim`?"),
        ("claim a check true\nclaim a check true", "`a` is defined twice"),
        ("claim a check true for r in 0..2", "must end with a `check`"),
        ("claim a assume false check true", "must follow a `forall`"),
        ("# nothing\n", "there is no claim"),
        ("claim a check true\n\0", "line 2 is not UTF-8"),
    ] {
        let run = verify(text, &[]);
        assert!(run.status == 2 && run.err.contains(cause), "{text}: {run:?}");
    }
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let text: Vec<char> = include_str!("fixtures/version_1.claim").chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..1500 {
        let (mut damaged, at) = (text.clone(), random.usize(..text.len()));
        match random.u8(..3) {
            0 => damaged.truncate(at),
            1 => _ = damaged.remove(at),
            _ => damaged[at] = text[random.usize(..text.len())],
        }
        if let Err(error) = calibrex::claim::parse("damaged", &String::from_iter(damaged)) {
            assert!(error.to_string().contains("--> damaged:"), "{error}");
            refused += 1;
        }
    }
    assert!(refused > 500);
}
