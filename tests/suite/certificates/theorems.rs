//! For each condition of version 2, a certificate that breaks it and nothing else.

use calibrex::check::{Fault, check};

use super::{files_in, root};

pub(super) fn verdict(items: &str) -> Result<String, calibrex::check::Rejection> {
    check(&format!("calibrex-certificate 2\n{items}\nend"))
}

/// Each row is the reason expected, and the items of a certificate.
fn rejected(fault: Fault, table: &[[&str; 2]]) {
    for [reason, items] in table {
        let rejection = verdict(items).expect_err(items);
        assert!(rejection.reason.contains(reason), "{items:.200}: {rejection}");
        assert_eq!(rejection.fault, fault, "{items:.200}: {rejection}");
    }
}

#[test]
fn the_frozen_certificates_keep_their_statements() {
    let folder = "tests/suite/certificates/version-2";
    let listed = std::fs::read_to_string(root().join(folder).join("theorems.txt")).unwrap();
    let files = files_in(folder, "cert");
    for entry in listed.split("\n\n") {
        let (name, statements) = entry.trim_end().split_once('\n').unwrap();
        let path = files.iter().find(|path| path.ends_with(name)).unwrap();
        assert_eq!(check(&std::fs::read_to_string(path).unwrap()).as_deref(), Ok(statements));
    }
}

#[test]
#[rustfmt::skip]
fn the_format_is_strict() {
    rejected(Fault::Malformed, &[
        ["found \"end\"", "lemma 0 () (and) done"],
        ["two lemmas 0", "lemma 0 () (and) done theorem 0 () (and) done"],
        ["`#` or `@`", "define x 1 theorem 0 () (and) done"],
        ["#0 is defined twice", "define #0 1 define #0 2 theorem 0 () (and) done"],
        ["#0 is not defined", "define #0 (+ #0 1) theorem 0 () (and) done"],
        ["@0 is not defined", "define #0 1 theorem 0 () @0 done"],
        ["expected a formula", "define #0 1 theorem 0 () #0 done"],
        ["$0 is not defined", "theorem 0 () (= $0 $0) done"],
        ["a new name", "theorem 0 (pi) (and) done"],
        ["a new name", "theorem 0 (where) (and) done"],
        ["a new name", "theorem 0 (x-1) (and) done"],
        ["one twice", "theorem 0 (x x) (and) done"],
        ["y is not listed", "theorem 0 (x) (or (and) (> y 0)) done"],
        ["y is not listed", "define #0 (abs y) theorem 0 (x) (or (and) (> #0 0)) done"],
        ["two operands", "theorem 0 (x) (= (- x) x) done"],
        ["expected a function", "theorem 0 (x) (= (erf x) x) done"],
        ["number of arguments", "theorem 0 (x) (> (exp x 1) 0) done"],
        ["number of arguments", "theorem 0 () (> (max) 0) done"],
        ["needs a number", "theorem 0 (x) (> (^ 2 x) 0) done"],
        ["degree is 2, 3 or more", "theorem 0 (x) (= (root x 0) 0) done"],
        ["degree is 2, 3 or more", "theorem 0 (x) (= (root x 5/2) 0) done"],
        ["number of members", "theorem 0 () (not (or) (and)) done"],
        ["number of members", "theorem 0 () (if (and) (and)) done"],
        ["needs a comparison", "theorem 0 () (and) case (and) done done"],
        ["a term for each name", "lemma 0 (x y) (= x x) done theorem 1 () (and) use 0 (1) done"],
        ["not an atom", "theorem 0 (x) (and) atom (max x 1) done"],
        ["not an atom", "theorem 0 (x) (and) atom x done"],
        ["about `exp` and `log`", "theorem 0 (x) (and) atom (sin x) law (1 (sin x)) () done"],
        ["index 2 is not below 2", "theorem 0 () (and) pick (1 2) 2 done"],
        ["a step or `slope`", "theorem 0 () (and) rises t 0 1 t > case (> t 0) done slope done done"],
        ["expected `<`", "theorem 0 () (and) rises t 0 1 t distinct slope done done"],
        ["out of order", "box 0 (x 1 0) 1 8 . theorem 1 () (and) done"],
        ["y is not listed", "box 0 (x 0 1) y 8 . theorem 1 () (and) done"],
        ["one twice", "box 0 (x 0 1 x 1 2) x 8 . theorem 1 () (and) done"],
        ["a name of the box", "box 0 (x 0 1) 1 8 y 1/2 . . theorem 1 () (and) done"],
        // Algebra knows no functions, abbreviations or choices.
        ["expected `+`", "algebra 0 (x) (> (exp x) 0) qed"],
        ["expected a count", "algebra 0 (x) (>= (^ x 1/2) 0) qed"],
        ["#0 is not defined", "define #0 1 algebra 0 () (> #0 0) qed"],
        ["expected `and`", "algebra 0 () (if (and) (and) (and)) qed"],
        ["a listed name", "forall (x) (> 1 0) form () y 1 qed"],
        ["expected `qed`", "forall () (and) cases 0"],
    ]);
}

/// Every statement here is false, or undefined somewhere.
#[test]
#[rustfmt::skip]
fn each_step_needs_its_conditions() {
    rejected(Fault::Unjustified, &[
        ["the goal", "theorem 0 (x) (> x 0) done"],
        ["the goal", "theorem 0 (x) (> x 0) case (<= x 0) done done"],
        ["the goal", "theorem 0 (x) (> x 0) case (> x 0) done done"],
        ["the goal", "theorem 0 (x) (> x 0) show (> x 0) done done"],
        ["comparison has no value", "theorem 0 (x) (= (/ x x) 1) case (= (/ x x) 1) done done"],
        ["not proved yet", "theorem 0 () (< 1 0) use 0 () done"],
        ["given term has no value", "lemma 0 (x) (= x x) done
            theorem 1 () (= (/ 1 0) (/ 1 0)) use 0 ((/ 1 0)) done"],
        ["divisor has no value", "theorem 0 (x) (= (/ x x) 1) divisor (log x) done"],
        ["divisor has no value", "theorem 0 (x) (= (/ x x) 1) divisor x done"],
        ["argument has no value", "theorem 0 (x) (> (exp (/ 1 x)) 0) atom (exp (/ 1 x)) done"],
        ["the domain", "theorem 0 (x) (>= x 0) atom (root x 2) done"],
        ["the domain", "theorem 0 (x) (or (< x 0) (= (log x) (log x)))
            case (< x 0) done atom (log x) done"],
        ["not new", "theorem 0 (x) (< (exp x) 0) atom (exp x) atom (exp (* 1 x)) done"],
        ["member has no value", "theorem 0 (x) (= (max 1 (log x)) 1) pick (1 (log x)) 0 done"],
        ["the greatest", "theorem 0 (x y) (= (max x y) x) pick (x y) 0 done"],
        ["the greatest", "theorem 0 () (= (max 0 1 2) 1) pick (0 1 2) 1 done"],
        ["replacement has no value", "theorem 0 (x) (= x 0) replace x (log x) done"],
        ["known to be equal", "theorem 0 (x) (= x 0) replace x 0 done"],
        ["single unknown", "theorem 0 (x) (or (distinct (^ x 2) 1) (= x 1))
            case (distinct (^ x 2) 1) done replace (^ x 2) 1 done"],
        ["single unknown", "theorem 0 (x) (or (distinct (* 2 x) 1) (= x 1))
            case (distinct (* 2 x) 1) done replace (* 2 x) 1 done"],
        ["single unknown", "theorem 0 (x y) (or (= y 0) (distinct (/ x y) 1) (= x 1))
            case (= y 0) done case (distinct (/ x y) 1) done replace (/ x y) 1 done"],
        ["law has no value", "theorem 0 (x) (> x 0) law (1 (log x)) () done"],
        ["an end has no value", "theorem 0 () (< 1 0) rises t t t t > slope done done"],
        ["in order", "theorem 0 (x) (>= x 0) rises t 0 x t > slope done done"],
        ["not new", "theorem 0 (x) (< 1 0) rises x 0 1 (* -1 x) > slope done done"],
        ["between the ends, has no value", "theorem 0 () (< 1 0) rises t 0 1 (/ t t) = slope done done"],
        ["the goal", "theorem 0 () (< 1 0) rises t 0 1 t < slope done done"],
        ["no derivative", "theorem 0 () (< 1 0) rises t 0 1 (abs t) < slope done done"],
        ["an end, has no value", "theorem 0 () (< 1 0) rises t 0 1 (exp t) > atom (exp t) slope done done"],
        ["cut is not inside", "box 0 (x -1 1) x 8 x 2 . . theorem 1 () (< 1 0) done"],
        ["cut is not inside", "box 0 (x -1 1) x 8 x -2 . . theorem 1 () (< 1 0) done"],
        ["positive on a leaf", "box 0 (x 0 1) x 8 . theorem 1 () (< 1 0) use 0 (0) done"],
        ["positive on a leaf", "box 0 (x 0 1) x 8 x 1/2 . . theorem 1 () (< 1 0) use 0 (0) done"],
        ["positive on a leaf", "box 0 (x -1 0) (* -1 x) 8 x -1/2 . . theorem 1 () (< 1 0) use 0 (0) done"],
        ["divisor holds 0", "box 0 (x -1 1) (^ (/ 1 x) 2) 8 . theorem 1 () (< 1 0) done"],
        ["under a root", "box 0 (x -1 1) (+ 2 (root x 3)) 8 . theorem 1 () (< 1 0) done"],
        ["under a log", "box 0 (x 0 1) (- 1 (log x)) 8 . theorem 1 () (< 1 0) done"],
        // The second half includes 0.
        ["no term is known to be positive", "forall (x) (distinct x 0) form () x 1
            halves 1 x sum product 1 1 (1) multiple -1 0 sum product 1 1 (1) multiple 1 0 qed"],
    ]);
}

/// Each step is in order, but gives less than these false statements need.
#[test]
fn no_step_gives_more_than_it_should() {
    for items in [
        // What a subproof learns stays in it.
        "(x) (or (> x 0) (= (log x) (log x))) case (> x 0) atom (log x) done",
        "(x) (= (max x 0) x) case (> x 0) pick (x 0) 0 done",
        "(x) (= (/ x x) 1) case (distinct x 0) divisor x done",
        "(x) (= x 1) case (= x 1) replace x 1 done",
        "(x) (< 1 0) show (and) case (< 1 0) done done",
        "() (< 1 0) rises t 0 0 t < slope done",
        // A divisor that is replaced stays what it was.
        "(x y) (or (= x 0) (distinct x y) (< (/ 1 x) (/ 1 y)))
            case (= x 0) done case (distinct x y) done divisor x replace x y",
        // Whatever is undefined is neither true nor false.
        "(x) (or (> (/ 1 x) 0) (not (> (/ 1 x) 0)))",
        "(x) (if (> (/ 1 x) 0) (and) (and))",
        "(x) (= (* 0 (/ 1 x)) 0)",
        "(x) (= (^ (/ 1 x) 0) 1)",
        "(x) (and (> (log x) 0) (and))",
        "(x) (not (or (> (log x) 0) (or)))",
        // An entry of the table is for one function at equal arguments, not proportional ones.
        "(x) (= (exp x) (exp (* 2 x))) atom (exp x)",
        "(x) (= (exp x) (atan x)) atom (exp x)",
        "(x) (= (sin x) (cos x)) atom (sin x)",
        "() (= (root 2 2) (root 2 3)) atom (root 2 2)",
        "() (= (max 1 0 5) 1) pick (1 0) 0",
        "() (= (max 1 2) 1) pick (1 -2) 0",
        "(x) (= (max x (+ x 1)) x) pick (x (- x 1)) 0",
        // A sign carries over to a multiple, with the sign of the factor.
        "(x) (or (< x 0) (>= (* -2 x) 0)) case (< x 0) done",
        "(x) (or (< x 0) (> x 0)) case (< x 0) done",
        "(x) (or (< x 0) (> (root x 2) 0)) case (< x 0) done atom (root x 2)",
        "(x) (= (atan x) 0) atom (atan x)",
        "(x) (= (cos x) 1) atom (sin x)",
        "(x) (> (exp x) 1) atom (exp x) law (1 (exp x)) ()",
        "(x) (or (< x 0) (> (exp x) 1)) case (< x 0) done atom (exp x) law (1 (exp x)) ()",
        "(x) (= (exp x) (exp (* 2 x))) atom (exp x) atom (exp (* 2 x))
            law (2 (exp x)) (1 (exp (* 2 x)))",
        // A strict slope gives a strict change only over more than a point.
        "(x) (or (< x 0) (> (* x 2) 0)) case (< x 0) done rises t 0 x (* t 2) > slope done",
        "() (< 1 0) rises t 0 1 0 >= slope done",
    ] {
        let rejection = verdict(&format!("theorem 0 {items} done")).expect_err(items);
        assert_eq!(rejection.reason, "the goal is not known to be true", "{items}");
    }
}

#[test]
fn a_lemma_gives_only_what_follows_from_it() {
    let lemmas = "lemma 0 (x y) (or (> x y) (<= x y)) case (> x y) done done box 1 (x 1 2) x 8 .";
    for (goal, step) in [("(> x y)", "0 (x y)"), ("(<= x y)", "0 (y x)"), ("(> x 0)", "1 (x)")] {
        let items = format!("{lemmas} theorem 2 (x y) {goal} use {step} done");
        assert!(verdict(&items).unwrap_err().reason.contains("the goal"), "{goal}");
    }
}

#[test]
#[rustfmt::skip]
fn hostile_sizes_are_refused() {
    let chain = |mark: &str, first: &str, next: &str, count: usize| {
        let link = |n| format!("define {mark}{} {}\n", n + 1, next.replace('_', &format!("{mark}{n}")));
        format!("define {mark}0 {first}\n{}", String::from_iter((0..count).map(link)))
    };
    let divisors = String::from_iter((0..1001).map(|n| format!("case (= x {n}) done divisor (- x {n}) ")));
    let halves = String::from_iter((2..600).map(|n| format!("x 1/{n} ")));
    rejected(Fault::TooLarge, &[
        ["nesting", &format!("theorem 0 () {}", "(not ".repeat(100_000))],
        ["nesting", &format!("define #0 {}", "(exp ".repeat(100_000))],
        ["nesting", &format!("theorem 0 () (and) {}", "show (and) ".repeat(100_000))],
        ["nesting", &format!("{} theorem 0 () @9999 done", chain("@", "(and)", "(and _)", 9999))],
        ["nesting", &format!("box 0 (x 0 1) 1 8 {halves}")],
        ["an exponent", "theorem 0 (x) (>= (root x 1001) 0) done"],
        ["an exponent", "theorem 0 (x) (>= (^ x -1/1001) 0) done"],
        ["an exponent", "theorem 0 (x) (and) atom (exp x) law (1001 (exp x)) () done"],
        ["fractional bits", "box 0 () 1 10001 ."],
        ["bits of a result", "box 0 () (exp (^ 10 30)) 8 ."],
        ["degree", &format!("{} theorem 0 (x) (>= #99 0) done", chain("#", "x", "(* _ _)", 99))],
        ["divisors", &format!("theorem 0 (x) (or (and) (= x x)) {divisors} done")],
    ]);
}

#[test]
fn a_statement_that_doubles_without_end_is_printed_with_names() {
    let links = (0..2000).map(|n| format!("define #{} (- #{n} #{n})\n", n + 1));
    let items = format!("define #0 x {} theorem 0 (x) (= #2000 0) done", String::from_iter(links));
    let statement = verdict(&items).unwrap();
    assert!(statement.contains(" where _1 = x - x - (x - x)") && statement.len() < 1_000_000);
}

#[test]
fn a_long_statement_names_the_terms_that_it_repeats() {
    let statement = |count: usize| {
        let members = String::from_iter((0..count).map(|n| format!("(>= (+ #0 {n}) #0)")));
        verdict(&format!(
            "define #0 (+ (* 1000 x) (^ x 1000) 1000) theorem 0 (x) (and {members}) done"
        ))
    };
    let term = "1000 * x + x^1000 + 1000";
    assert_eq!(statement(1).unwrap(), format!("for all real x: {term} + 0 >= {term}"));
    assert!(statement(30).unwrap().ends_with(&format!("_1 + 29 >= _1 where _1 = {term}")));
}

#[test]
#[rustfmt::skip]
fn statements_are_printed_with_their_structure() {
    for (formula, text) in [
        ("(= (- x (- x 1) (* -1 x)) (/ x (* x 2) 1/2))", "x - (x - 1) - -x == x / (x * 2) / (1/2)"),
        ("(< (^ (* -1 x) 2) (* -1 (^ x 2)))", "(-x)^2 < -x^2"),
        ("(< (^ -2 2) (^ (^ x 2) -1/2))", "(-2)^2 < (x^2)^(-1/2)"),
        ("(distinct (root (+ x 1) 3) (pow x (* -1 x)))", "(x + 1)^(1/3) != x^(-x)"),
        ("(> (logsumexp x 1) (min (max x) (pi)))", "logsumexp([x, 1]) > min(max([x]), pi)"),
        ("(or (not (or (not (> x 0)) (or))) (not (= x 0)))", "(x > 0 implies (false)) implies (not (x == 0))"),
        ("(if (> x 0) (and (> x 1) (> x 2)) (> x 3))", "if x > 0 then (x > 1 and x > 2) else x > 3"),
    ] {
        let statement = verdict(&format!("theorem 0 (x) (or (= x x) {formula}) done")).unwrap();
        let printed = statement.strip_prefix("for all real x: x == x or ").unwrap();
        assert!(printed == text || printed == format!("({text})"), "{printed}");
    }
}
