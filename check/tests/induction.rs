//! For each condition on whole numbers, series and induction, a certificate that meets it, and a
//! twin that breaks it.

use calibrex_check::{Fault, Rejection, check};

fn verdict(items: &str) -> Result<String, Rejection> {
    check(&format!("calibrex-certificate 2\n{items}\nend"))
}

fn assert_rejected(fault: Fault, reason: &str, items: &str) {
    let rejection = verdict(items).expect_err(items);
    assert!(rejection.reason.contains(reason), "{items:.300}: {rejection}");
    assert_eq!(rejection.fault, fault, "{items:.300}: {rejection}");
}

/// The items are accepted. Each row is a piece of them, what replaces it, and the reason expected.
fn twins(fault: Fault, items: &str, changes: &[[&str; 3]]) {
    verdict(items).unwrap_or_else(|rejection| panic!("{items}: {rejection}"));
    for [old, new, reason] in changes {
        assert!(items.contains(old), "{items} lacks {old}");
        assert_rejected(fault, reason, &items.replace(old, new));
    }
}

const GOAL: &str = "the goal is not known";

#[test]
fn the_worked_certificate_establishes_what_the_page_says() {
    let page = include_str!("../../docs/induction-certificates.md");
    let example = page.split("```text\n").find(|text| text.starts_with("calibrex-certificate"));
    let (text, after) = example.unwrap().split_once("```").unwrap();
    let statement = check(text).unwrap();
    assert!(after.trim_start().starts_with(&format!("It establishes `{statement}`")));
}

#[test]
fn the_frozen_certificate_keeps_its_statements() {
    let text = include_str!("../../tests/suite/certificates/version-2/induction.cert");
    let statements = [
        "for all integers n: n >= 1 implies sum(i for i in 1..=n) == n * (n + 1) / 2",
        "binomial(5, 2) == 10 and binomial(2, 5) == 0 and 2^(-3) == 1/8",
        "for all integers n and real x: (x > 0 and n >= 0) implies x^n > 0",
    ];
    assert_eq!(check(text), Ok(statements.join("\n")));
}

#[test]
#[rustfmt::skip]
fn the_format_is_strict() {
    let items = "lemma 0 (n x) (or (and) (= (sum (i y) (* i y) 1 n x) (if (> x 0) 1 2)))
        whole (n) induction n
        atom (sum (i) i 1 n) j any done
        atom (product (i) 2 1 n) j > done
        case (< n 0) done split (sum (i) i 1 n) n done theorem 1 () (and) done";
    twins(Fault::Malformed, items, &[
        ["(i y) (* i y)", "() 1", "needs an index"],
        ["(i y) (* i y)", "(i i) i", "one twice"],
        ["(* i y)", "(* i x)", "x is not listed"],
        ["(* i y)", "(sum (k) y 1 i)", "y is not listed"],
        ["(* i y)", "(if (> n 0) 1 2)", "n is not listed"],
        ["1 n x)", "1 n)", "number of arguments"],
        ["1 n x)", "1 n x x)", "number of arguments"],
        ["1 n x)", "1 n y)", "y is not listed"],
        ["1 n x)", "i n x)", "i is not listed"],
        ["0) 1 2)", "0) 1)", "number of arguments"],
        ["0) 1 2)", "0) 1 2 3)", "number of arguments"],
        ["(if (> x 0)", "(if x", "a formula"],
        ["(> x 0) 1 2", "(> x 0) (> x 0) 2", "a function"],
        ["(* i y)", "(factorial i y)", "number of arguments"],
        ["whole (n)", "whole (n k)", "not listed"],
        ["induction n", "induction (if (and) n k)", "k is not listed"],
        ["whole (n) induction n", "induction 0 whole (n)", "a step"],
        ["j any", "j >", "expected `any`"],
        ["j any", "j distinct", "expected `any`"],
        ["j any", "j =", "expected `any`"],
        ["j >", "j <=", "expected `any`"],
        ["j >", "j <", "expected `any`"],
        ["atom (sum (i) i 1 n)", "atom (factorial n)", "not an atom"],
        ["split (sum (i) i 1 n)", "split (factorial n)", "not a series"],
    ]);
    for name in ["sum", "product", "factorial", "power", "binomial", "for", "in", "if"] {
        assert_rejected(Fault::Malformed, "a new name", &format!("theorem 0 ({name}) (and) done"));
    }
    for term in ["(if (and) 1 -1)", "(if (> x 2) 1 -1)", "(sum (i) -1 1 1)", "(factorial x)"] {
        assert_rejected(Fault::Malformed, "a box has no", &format!("box 0 (x 0 1) (+ 9 {term}) 8 ."));
        assert_rejected(Fault::Malformed, "expected `+`", &format!("algebra 0 (x) (> {term} 0) qed"));
    }
    assert_rejected(Fault::Malformed, "expected", "algebra 0 (n) (and) whole (n) cases 0 qed");
}

#[test]
#[rustfmt::skip]
fn a_choice_has_the_value_of_the_branch_that_is_known() {
    let items = "theorem 0 (x) (= (if (= x 0) 1 (/ x x)) 1) case (= x 0) done done";
    twins(Fault::Unjustified, items, &[
        ["case (= x 0) done", "", GOAL],
        ["1 (/ x x)", "(/ x x) 1", GOAL],
        ["(= x 0) 1 (/ x x)", "(= (/ 1 x) 0) 1 1", GOAL],
    ]);
}

#[test]
fn a_choice_or_a_series_has_a_derivative_only_if_it_is_constant() {
    let items = "theorem 0 (x) (and) rises t 0 1 (+ t (* 0 1)) > slope done done";
    for term in [
        "(if (> _ 0) 1 2)",
        "(if (and) _ 2)",
        "(if (and) 2 _)",
        "(sum (t y) (* t y) 1 2 _)",
        "(product (i) i _ 2)",
        "(power _ 2)",
        "(factorial _)",
    ] {
        let [constant, moving] = ["1", "t"].map(|by| format!("(* 0 {})", term.replace('_', by)));
        let items = items.replace("(* 0 1)", &constant);
        twins(Fault::Unjustified, &items, &[[&constant, &moving, "no derivative"]]);
    }
}

#[test]
fn short_series_and_the_defined_functions_are_multiplied_out() {
    let is = |term: &str, value: &str| {
        let lemma = format!("lemma 0 (n x) (= {term} {value}) whole (n) done");
        let items = format!("{lemma} theorem 1 () (and) done");
        twins(Fault::Unjustified, &items, &[["(= ", "(distinct ", GOAL]]);
    };
    is("(sum (i) i 1 1000)", "500500");
    is("(sum (i) (/ 1 0) 1 0)", "0");
    is("(product (i) (/ 1 0) n (- n 5))", "1");
    is("(sum (i) i n n)", "n");
    is("(sum (i y) (* i y) (- n 1) (+ n 1) x)", "(* 3 n x)");
    is("(sum (i) (sum (j i) (* i j) 1 i i) 1 3)", "25");
    // A summand's names are its own.
    is("(+ n (sum (n x) (* n x) 1 2 n) x)", "(+ (* 4 n) x)");
    is("(sum (i) (if (> i 1) 10 1) 0 3)", "22");
    is("(power x 3)", "(* x x x)");
    is("(power 0 0)", "1");
    is("(power -2 -3)", "-1/8");
    let mut row = vec![1_u64];
    for n in 0..9 {
        row.push(0);
        row.iter()
            .enumerate()
            .for_each(|(k, c)| is(&format!("(binomial {n} {k})"), &c.to_string()));
        is(&format!("(factorial {n})"), &(1..=n).product::<u64>().to_string());
        row = Vec::from_iter([0].iter().chain(&row).zip(&row).map(|(a, b)| a + b));
    }
}

#[test]
fn what_is_undefined_or_too_long_has_no_value() {
    for term in [
        "(sum (i) i 1 1001)",
        "(sum (i) i 1 n)",
        "(sum (i) i n (* 2 n))",
        "(sum (i) i 1/2 1/2)",
        "(sum (i) i 1 1/2)",
        "(sum (i) i 1/2 0)",
        "(sum (i) i x x)",
        "(sum (i) (/ 1 i) -1 1)",
        "(product (i) (/ i (- i 2)) 0 2)",
        "(sum (i y) 1 1 0 (/ 1 x))",
        "(factorial -1)",
        "(factorial 1/2)",
        "(power 0 -1)",
        "(power x -1)",
        "(power 4 1/2)",
        "(binomial -1 0)",
        "(binomial 2 -1)",
        "(binomial 1 3/2)",
    ] {
        let items = format!("theorem 0 (n x) (and) whole (n) let y {term} done");
        assert_rejected(Fault::Unjustified, "has no value", &items);
    }
}

#[test]
#[rustfmt::skip]
fn only_whole_values_have_a_gap() {
    let items = "theorem 0 (n k x) (or (<= #0 0) (>= #0 1)) whole (n k)
        case (= k 0) done case (<= #0 0) done gap #0 done";
    let items = format!("define #0 (- (* 3 n k) k) {}", items.replace("(or", "(or (= k 0)"));
    twins(Fault::Unjustified, &items, &[
        ["gap #0", "", GOAL],
        ["(>= #0 1)", "(> #0 1)", GOAL],
        ["whole (n k)", "whole (n)", "not whole"],
        ["(* 3 n k)", "(* 3/2 n k)", "not whole"],
        ["(* 3 n k)", "(* 3 n x)", "not whole"],
        ["(* 3 n k)", "(/ n k)", "not whole"],
        ["gap #0", "gap (log n)", "no value"],
        ["gap #0", "atom (exp n) gap (exp n)", "not whole"],
        ["gap #0", "atom (sin n) gap (cos n)", "not whole"],
        ["gap #0", "rises t 0 1 t > gap t slope done", "not whole"],
        // The unknown of a dropped copy is not the next one of the case.
        ["gap #0", "atom (sum (i) i 1 n) j any done atom (exp n) gap (exp n)", "not whole"],
    ]);
    let items = "theorem 0 (n x) (and) whole (n) case (distinct x (* 2 n)) done
        replace x (* 2 n) gap x done";
    twins(Fault::Unjustified, items, &[
        ["replace x (* 2 n)", "replace n (/ x 2)", "not whole"],
        ["(* 2 n)", "(/ n 2)", "not whole"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_lemma_about_integers_is_used_for_integers() {
    let items = "lemma 0 (x n) (or (<= n 0) (>= n 1)) whole (n) case (<= n 0) done gap n done
        theorem 1 (k y) (and) whole (k) use 0 (y k) done";
    twins(Fault::Unjustified, items, &[
        ["(y k)", "(k y)", "not whole"],
        ["(y k)", "(y 1/2)", "not whole"],
        ["whole (k)", "", "not whole"],
    ]);
}

#[test]
#[rustfmt::skip]
fn induction_needs_a_measure_that_falls() {
    let items = "theorem 0 (n x) (and) whole (n) induction n
        case (< n 1) done use 0 ((- n 1) 1/2) done";
    twins(Fault::Unjustified, items, &[
        ["induction n", "", "not proved yet"],
        ["induction n", "induction x", "measure is not whole"],
        ["induction n", "induction (/ n 2)", "measure is not whole"],
        ["induction n", "induction (/ n n)", "measure has no value"],
        ["induction n", "induction 0", "to fall"],
        ["induction n", "induction (- n 1)", "to fall"],
        ["(< n 1)", "(< n 0)", "to fall"],
        ["(- n 1)", "n", "to fall"],
        ["(- n 1)", "(+ n 1)", "to fall"],
        ["(- n 1)", "(- n 1/2)", "not whole"],
        ["use 0 ((- n 1) 1/2)", "let n (+ n 1)", "not new"],
        ["use 0 ((- n 1) 1/2)", "case (> n 1) done replace n 1 use 0 (1 0)", "to fall"],
        ["use 0 ((- n 1) 1/2)", "atom (sum (i) i 0 n) j any use 0 (j 0) done", "to fall"],
    ]);
    // A finished item needs no measure, and lends none to the next.
    let items = format!("{items} theorem 1 (n) (and) whole (n) use 0 (n n) done");
    twins(Fault::Unjustified, &items, &[["use 0 (n n)", "use 1 (-1)", "not proved yet"]]);
}

#[test]
#[rustfmt::skip]
fn a_name_stands_for_one_value() {
    let items = "theorem 0 (x) (and) let y (+ x 1) show (> y x) done done";
    twins(Fault::Unjustified, items, &[
        ["let y", "let x", "not new"],
        ["show", "let y 0 show", "not new"],
        ["(+ x 1)", "(/ 1 x)", "no value"],
        ["(+ x 1)", "(+ y 1)", "no value"],
        ["let y (+ x 1)", "show (and) let y (+ x 1) done", GOAL],
        // Or else y > x would be shown of any later y.
        ["let y (+ x 1) show (> y x)", "show (> y x) let y (+ x 1)", "the goal has the name"],
        ["let y (+ x 1) show (> y x)", "show (> y x) case (= 0 0) let y (+ x 1) done", "the goal has the name"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_series_is_an_atom_if_its_members_are_defined() {
    let items = "theorem 0 (n x) (>= (sum (i x) (/ 1 i) 1 n x) 0) whole (n)
        atom (sum (i x) (/ 1 i) 1 n x) j >= use 1 (j) done done";
    let lemma = "algebra 1 (y) (or (< y 1) (and (> y 0) (> (/ 1 y) 0)))
        form () (- y 1) 1 form () y 1 form (y) y y line (6) (-1 1/2 2) qed";
    twins(Fault::Unjustified, &format!("{lemma} {items}"), &[
        ["use 1 (j)", "", GOAL],
        ["j >= use 1 (j)", "j any", GOAL],
        ["j >=", "j any", GOAL],
        ["j >=", "j <=", GOAL],
        ["(>= (sum", "(> (sum", GOAL],
        ["1 n x", "0 n x", GOAL],
        ["1 n x", "1 x x", "end is not whole"],
        ["1 n x", "3/2 n x", "end is not whole"],
        ["1 n x", "1 n (/ 1 x)", "argument has no value"],
        ["1 n x) j", "1 n x) n", "not new"],
        ["done done", "done atom (sum (i x) (/ 1 i) 1 (* 1 n) x) j >= use 1 (j) done done", "not new"],
        ["done done", "done gap j done", "no value"],
        ["done done", "done gap (sum (i x) (/ 1 i) 1 n x) done", "not whole"],
        // The entry is for one kind, one summand and equal arguments.
        ["(>= (sum", "(>= (product", GOAL],
        ["(>= (sum (i x) (/ 1 i)", "(>= (sum (i x) (/ -1 i)", GOAL],
        ["1 n x) 0)", "2 n x) 0)", GOAL],
        ["1 n x) 0)", "1 (* 2 n) x) 0)", GOAL],
        ["1 n x) 0)", "1 n (* 2 x)) 0)", GOAL],
    ]);
    let items = "theorem 0 (n x) (and) whole (n)
        atom (sum (i y) (* i y) 1 n n) j any done gap (sum (i y) (* i y) 1 n n) done";
    twins(Fault::Unjustified, items, &[["1 n n", "1 n x", "not whole"], ["(* i y)", "(/ i 2)", "not whole"]]);
}

#[test]
#[rustfmt::skip]
fn a_series_has_the_signs_that_its_members_and_the_empty_one_share() {
    for (kind, member, sign, stronger) in [
        ("sum", "1", ">=", ">"),
        ("sum", "-1", "<=", "<"),
        ("product", "2", ">", "<"),
        ("product", "0", ">=", "="),
        ("product", "-1", "distinct", "<"),
    ] {
        let series = format!("({kind} (i) {member} 1 n)");
        let goal = format!("({sign} {series} 0)");
        let items = format!("theorem 0 (n) {goal} whole (n) atom {series} j {sign} done done");
        twins(Fault::Unjustified, &items, &[[&goal, &format!("({stronger} {series} 0)"), GOAL]]);
    }
    // An absurd copy says nothing of the case, but that the series is empty.
    let items = "algebra 1 (y) (or (< y 1) (> y 0)) form () (- y 1) 1 form () y 1 line (2) (-1 1/2 2) qed
        theorem 0 () (>= (sum (i) -1 1 0) 0) atom (sum (i) -1 1 0) j >= use 1 (j) done done";
    twins(Fault::Unjustified, items, &[["(>= (sum", "(> (sum", GOAL], ["1 0)", "1 1)", GOAL]]);
}

#[test]
#[rustfmt::skip]
fn a_series_is_split_within_its_range() {
    let all = "(sum (i) i 1 n)";
    let [left, right] = ["(sum (i) i 1 k)", "(sum (i) i (+ k 1) n)"];
    let atoms = [all, left, right].map(|series| format!("atom {series} j any done"));
    for given in [&[0, 1, 2][..], &[0, 1], &[0, 2], &[1, 2]] {
        let steps = String::from_iter(given.iter().map(|&at| format!("{} ", atoms[at])));
        let items = format!("theorem 0 (n k x) (or (< k 0) (> k n) (= {all} (+ {left} {right})))
            whole (n k) case (< k 0) done case (> k n) done {steps} split {all} k done");
        let cut = format!("split {all} k");
        twins(Fault::Unjustified, &items, &[
            [&cut, "", GOAL],
            [&format!("(+ {left}"), &format!("(* {left}"), GOAL],
            ["(< k 0)", "(< k -1)", "in the range"],
            ["(> k n)", "(> k (+ n 1))", "in the range"],
            [&cut, &format!("split {all} x"), "cut is not whole"],
            [&cut, "split (sum (i) i 1 x) k", "end is not whole"],
            [&cut, "split (sum (i y) i 1 n (/ 1 x)) k", "argument has no value"],
            [&steps, &atoms[given[0]], "have no value"],
        ]);
    }
    // A factor that may be 0 cannot be taken away.
    let items = "theorem 0 (n) (and) whole (n) case (< n 1) done case (= n 5) done
        atom (product (i) (- i 5) 1 n) j any done split (product (i) (- i 5) 1 n) (- n 1)
        show (= (* (product (i) (- i 5) 1 (- n 1)) (- n 5)) (product (i) (- i 5) 1 n)) done done";
    twins(Fault::Unjustified, items, &[["case (= n 5) done", "", "quotient has no value"]]);
}

#[test]
fn a_series_that_is_one_unknown_can_be_replaced() {
    let items = "theorem 0 (n) (or (distinct #0 2) (= (* #0 #0) 4)) whole (n)
        atom #0 j any done case (distinct #0 2) done replace #0 2 done";
    let items = format!("define #0 (sum (i) i 1 n) {items}");
    twins(Fault::Unjustified, &items, &[["replace #0 2", "", GOAL]]);
}

#[test]
fn substitution_stays_out_of_a_summand() {
    let items = "lemma 0 (n i) (= (sum (i n) (* i n) 1 2 i) (* 3 i)) done
        theorem 1 (n i) (and) use 0 (i n) done";
    twins(Fault::Unjustified, items, &[["(* 3 i)", "(* 3 n)", GOAL]]);
}

#[test]
#[rustfmt::skip]
fn statements_are_printed_in_the_notation_of_claims() {
    let printed = |header: &str, term: &str, whole: &str| {
        verdict(&format!("theorem 0 {header} (or (= 0 0) (> {term} 0)) {whole} done"))
    };
    for (whole, opening) in [
        ("whole (k n)", "for all integers n, k and real x"),
        ("whole (n k x)", "for all integers n, x, k"),
        ("whole ()", "for all real n, x, k"),
    ] {
        assert_eq!(printed("(n x k)", "1", whole).unwrap(), format!("{opening}: 0 == 0 or 1 > 0"));
    }
    for (term, text) in [
        ("(sum (i x) (+ i x) (- n 1) (* 2 n) x)", "sum(i + x for i in n - 1..=2 * n)"),
        ("(sum (i) (product (j i) (/ i j) 1 i i) 1 n)", "sum(product(i / j for j in 1..=i) for i in 1..=n)"),
        ("(if (and (> x 0) (> n 0)) (+ x 1) 2)", "(if (x > 0 and n > 0) then x + 1 else 2)"),
        ("(* (power -1 (+ n 1)) (power x n))", "(-1)^(n + 1) * x^n"),
        ("(/ (binomial n 2) (factorial (- n 1)))", "binomial(n, 2) / factorial(n - 1)"),
    ] {
        assert_eq!(printed("(n x)", term, "").unwrap(), format!("for all real n, x: 0 == 0 or {text} > 0"));
    }
    for term in ["(sum (i x) x 1 2 n)", "(sum (i n x) x 1 2 x n)", "(sum (i) (sum (j x) x 1 2 i) 1 2)"] {
        assert_eq!(printed("(n x)", term, "").unwrap_err().fault, Fault::Malformed, "{term}");
    }
    let items = "theorem 0 (x[0]) (= (sum (i x[0]) x[0] 1 2 x[0]) (* 2 x[0])) done";
    twins(Fault::Malformed, items, &[["x[0]", "x[i]", "holds the index"]]);
}

/// Runs on the stack of a test's thread, which is smaller than the command's.
#[test]
#[rustfmt::skip]
fn deep_terms_are_refused() {
    let chain = |first: &str, next: &str| {
        let link = |n| format!("define #{} {}\n", n + 1, next.replace('_', &format!("#{n}")));
        format!("define #0 {first}\n{}", String::from_iter((0..600).map(link)))
    };
    let within = "atom (sum (i) i 1 n) j_ any ";
    let within = |count| String::from_iter((0..count).map(|n| within.replace('_', &format!("{n}"))));
    let evaluated = format!("lemma 0 (n) (and) whole (n) {} gap #600", within(499));
    for items in [
        format!("define #0 {}", "(if (> ".repeat(100_000)),
        format!("define #0 {}", "(sum (i) ".repeat(100_000)),
        format!("lemma 0 (n) (and) whole (n) {}", within(501)),
        format!("{} {evaluated}", chain("1", "(if (> _ 0) 1 0)")),
        format!("{} {evaluated}", chain("1", "(sum (i) _ 1 1)")),
        format!("{} {evaluated}", chain("1", "(factorial _)")),
    ] {
        assert_rejected(Fault::TooLarge, "nesting", &items);
    }
}

#[test]
fn a_vast_series_is_paid_for_as_it_is_multiplied_out() {
    let term =
        "(sum (i x) ".repeat(9) + "x" + &" 1 1000 (+ (* 1000 x) i))".repeat(8) + " 1 1000 0)";
    let text = format!("calibrex-certificate 2 lemma 0 () (= {term} 0) done end");
    let asked = std::cell::Cell::new(0);
    let verdict = calibrex_check::check_until(&text, || asked.replace(asked.get() + 1) > 100);
    assert_eq!(verdict.unwrap_err().fault, Fault::Stopped);
}
