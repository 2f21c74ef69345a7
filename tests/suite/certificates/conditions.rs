//! For each condition of the checker, a certificate that breaks it and nothing before it.

use calibrex::check::{Fault, check};

use super::frozen;

/// Each row is a frozen certificate, a piece of it, what replaces that, and the reason expected.
fn rejected(fault: Fault, table: &[[&str; 4]]) {
    for [name, old, new, reason] in table {
        let text = frozen(name);
        assert!(check(&text).is_ok() && text.contains(old), "{name} has no {old:?}");
        let Err(rejection) = check(&text.replacen(old, new, 1)) else {
            panic!("{name} is accepted with {new:?}");
        };
        assert!(rejection.reason.contains(reason), "{name} with {new:.60}: {rejection}");
        assert_eq!(rejection.fault, fault, "{rejection}");
    }
}

#[test]
#[rustfmt::skip]
fn the_format_is_strict() {
    rejected(Fault::Malformed, &[
        ["rank", "calibrex-certificate", "certificate", "expected `calibrex-certificate`"],
        ["rank", "certificate 1", "certificate 3", "expected version 1 or 2"],
        ["rank", "certificate 1", "certificate 2", "expected version 1 for this statement"],
        ["rank", "rank", "trace", "expected `rank` or"],
        ["rank", "end", "", "stops short"],
        ["rank", "end", "end end", "text after `end`"],
        ["rank", "= 2", "= +2", "expected a count"],
        ["rank", "7 8 9", "7 8 9.0", "expected a number"],
        ["rank", "7 8 9", "7 8 1_0", "expected a number"],
        ["rank", "3 3 over 1", "3 3 over -1", "denominator must be positive"],
        ["rank", "basis (0 1)", "basis (0 3)", "index 3 is not below 3"],
        ["rank", "basis (0 1)", "basis (1 1)", "indices must increase"],
        ["project", "= matrix 3 1", "= matrix 1 3", "shapes"],
        ["level", "= 1/2", "= 1/0", "denominator must be positive"],
        ["level", "tree_scores (2 2) 1", "identity 3", "shapes"],
        ["level", "tree_scores (2 2) 1", "identity 0", "size of at least 1"],
        ["level", "tree_scores (2 2) 1", "tree_scores (2 2) 3", "index 3"],
        ["level", "(2 2) (1/2", "(2 0) (1/2", "needs a child"],
        ["level", "(1/2 1/2)", "(1/2)", "one weight for each level"],
        ["level", "picked over 1  1 0", "", "expected `picked`"],
        ["baseline", "picked over 1  0 1", "", "expected `picked`"],
        ["calibration", "worst 2 0", "", "expected `worst`"],
        ["forall", "(x y)", "(x x)", "a new name"],
        ["forall", "(x y)", "(x y 2)", "a new name"],
        ["forall", "(x y)", "(x y or)", "a new name"],
        ["forall", "(* 2 x)", "(- x)", "two operands"],
        ["forall", "line (6) (2)", "", "expected `cases`"],
    ]);
}

#[test]
#[rustfmt::skip]
fn spans_are_verified() {
    rejected(Fault::Unjustified, &[
        ["rank", "7 8 9", "7 8 10", "coordinates do not give"],
        ["rank", "= 2", "= 1", "the basis has 2 columns, not 1"],
        ["rank", "rows (0 1)", "rows (0)", "the minor has 1 rows"],
        ["rank", "32771", "1", "at least 2"],
        ["rank", "inverse over 1", "inverse over 32771", "shares a factor"],
        ["rank", "21847", "21846", "the minor times its inverse"],
        ["project", "inverse_gram over 2", "inverse_gram over 3", "the Gram matrix times its inverse"],
        ["project", "3 1 over 2", "3 1 over 3", "the projection is not"],
    ]);
}

#[test]
#[rustfmt::skip]
fn worst_cases_are_verified() {
    rejected(Fault::Unjustified, &[
        ["level", "(1/2 1/2)", "(1/2 -1/2)", "a weight of the tree is negative"],
        ["calibration", "3/4", "-3/4", "epsilon is negative"],
        ["calibration", "= 1/32", "= -1", "the value is negative"],
        ["calibration", "3/4", "0", "the value at 0 is 0"],
        ["calibration", "worst 2 0", "worst 0 0", "two different predictions"],
        ["calibration", "0 1 5 0", "0 1 6 0", "not a distribution"],
        ["calibration", "0 1 5 0", "-1 0 5 0", "not a distribution"],
        ["calibration", "-5 -5", "-7 -3", "score of 0 is not maximal"],
        ["calibration", "picked over 1  1 0", "picked over 1  0 1", "do not pick 0"],
        ["baseline", "picked over 1  0 1", "picked over 1  1 1", "do not pick 2"],
        ["calibration", "3/4", "4/5", "the gap 3/4, below epsilon"],
        ["calibration", "= 1/32", "= 1/33", "the excess 1/32, not 1/33"],
        ["level", "-1 -4", "-1 -3", "not 0"],
        ["level", "= 1/2", "= 2/3", "the gap 1/2, not 2/3"],
        ["lower-bound", "0 1 5 0", "0 1 6 0", "mass above 1"],
        ["lower-bound", "0 1 5 0", "0 2 4 0", "z has a gap below"],
        ["lower-bound", "= 1/32", "= 1/33", "may be 1/32"],
        ["fixed-v", "= 1/32", "= 1/33", "may be 1/32"],
    ]);
}

#[test]
#[rustfmt::skip]
fn every_pair_is_bounded() {
    rejected(Fault::Unjustified, &[
        ["level", "symmetry (0 1 1 0)", "symmetry (0 1 1 1)", "not a permutation"],
        ["level", "symmetry (0 1 1 0)", "symmetry (0 1 1 0 0 0)", "not a permutation"],
        ["level", "(0 1 1 0) (0 1 1 0)", "(0 1 1 0) ()", "changes the loss"],
        ["level", "(0 1 1 0) (0 1 1 0)", "() (0 1 1 0)", "changes the loss"],
        ["baseline", "never 1", "symmetry (0 1 1 0) (0 1 1 0) never 1", "changes the baseline"],
        ["level", "never 1 (0 1)", "never 0 (1 1)", "no rival of 0 comes before it"],
        ["level", "never 1 (0 1)", "never 2 (0 1)", "no average"],
        ["level", "never 1 (0 1)", "never 2 (0 0)", "weight is not positive"],
        ["level", "1 (2 1)", "1 (2 -1)", "weight is not positive"],
        ["level", "2 0 1 (", "2 0 -1 (", "s is negative"],
        ["calibration", "2 0 1 (", "2 0 -1 (", "v is negative"],
        ["lower-bound", "pair 2 0 1", "pair 2 0 -1", "v is negative"],
        ["level", "2 0 1 (", "2 0 1/2 (", "is 5/8, above the claimed 1/2"],
        ["calibration", "2 0 1 (", "2 0 2 (", "below the claimed 1/32"],
        ["calibration", "pair 1 0 1", "pair 1 0 0", "is 0, below the claimed"],
        ["lower-bound", "pair 2 0 1", "pair 2 0 2", "below the claimed 1/32"],
        ["lower-bound", "pair 2 0 1", "pair 2 0 inf", "does not grow"],
        ["fixed-v", "= 1/32", "= 1/31", "is 1/32, below the claimed 1/31"],
        ["level", "pair 1 0 0 ()", "", "no pair stands for (1, 0)"],
        ["level", "symmetry (2 3 3 2) (2 3 3 2)", "", "no pair stands for (3, 0)"],
        ["level", "symmetry (0 2 1 3 2 0 3 1) (0 2 1 3 2 0 3 1)", "", "no pair stands for choosing 2"],
        ["baseline", "never 1 (0 1)\nnever 3 (2 1)", "", "no pair stands for choosing 1"],
    ]);
}

#[test]
fn a_symmetry_of_the_loss_must_keep_the_span() {
    let text = "calibrex-certificate 1 level zero_one_loss 2 matrix 2 1 over 1 1 0
        ties worst baseline all = 0 basis (0) coordinates over 1 inverse_gram over 1 1
        symmetry (0 1 1 0) (0 1 1 0) pair 1 0 1 (1 1) end";
    let rejection = check(text).unwrap_err();
    assert_eq!(rejection.to_string(), "line 3: the symmetry changes the span of the scores");
}

#[test]
#[rustfmt::skip]
fn proofs_are_verified() {
    rejected(Fault::Unjustified, &[
        ["forall", "form (x)", "form (x 2)", "listed divisor is constant"],
        ["forall", "form (x)", "form ()", "no product of the listed ones"],
        ["forall", "(/ y x)", "(/ y (- x x))", "no product of the listed ones"],
        ["forall", "form () x 1", "form () x 0", "no product of the listed ones"],
        ["forall", "form () x 1", "form () (* -1 x) 1", "not the difference"],
        ["forall", "cases 7", "cases 5", "node 5 is not assumed"],
        ["forall", "1 1 (4)", "1 1 (3)", "node 3 is not assumed"],
        ["forall", "cases 7", "cases 8", "only a disjunction"],
        ["forall", "1 1 (0)", "1 1 (2)", "only a sign condition"],
        ["forall", "multiple -1 3", "multiple -1 0", "only an equation"],
        ["forall", "multiple -1 3", "product -1 1 (3)", "weight is not positive"],
        ["forall", "(> x 0)", "(>= x 0)", "no term is known to be positive"],
        ["forall", "product 1 1 (0)\n  multiple -1 3", "product 1 0 (0)", "no term is known to be positive"],
        ["forall", "product 1 1 (0)\n  multiple -1 3", "product 1 x () multiple (* -1 x) 3", "no term is known"],
        ["forall", "multiple x 1", "multiple y 1", "do not add up to zero"],
        ["forall", "line (6) (0)", "line (6 9) (0)", "more than one variable"],
        ["forall", "line (6) (0)", "line (6) ()", "needs a point"],
        ["forall", "line (6) (0)", "line () (0)", "hold together"],
        ["line", "line (2)", "line (0)", "hold together"],
        ["line", "10/7 2", "10/7 3/2", "the point 3/2 is a root"],
        ["line", "-2 0", "0 -2", "must increase"],
        ["line", "-2 0", "-2", "two roots"],
        ["line", "10/7 2", "2", "two roots"],
        ["line", "-2 0", "0", "outside the points"],
        ["line", "10/7 2", "10/7", "outside the points"],
    ]);
}

#[test]
#[rustfmt::skip]
fn hostile_sizes_are_refused() {
    let many = |piece: &str, count: usize| piece.repeat(count);
    let long = many("9", 40_000);
    let [few, names] = [120, 300].map(|count| String::from_iter((0..count).map(|n| format!(" x{n}"))));
    rejected(Fault::TooLarge, &[
        ["rank", "end", &many(" ", 1 << 27), "bytes"],
        ["rank", "7 8 9", &many("9", 50_001), "digits"],
        ["rank", "3 3", "99999999999999999999 3", "a count"],
        ["rank", "3 3", "4294967296 4294967296", "entries"],
        ["rank", "3 3", "0 18446744073709551615", "entries"],
        ["rank", "basis (", &format!("basis ({}", many("0 ", 4_000_001)), "items of a list"],
        ["level", "tree_scores (2 2) 1", "map_loss 8", "entries"],
        ["level", "tree_scores (2 2) 1", "map_scores 18446744073709551615", "entries"],
        ["level", "tree_scores (2 2) 1", "hamming_loss 64", "entries"],
        ["level", "(2 2) (1/2", "(4294967296 4294967296) (1/2", "entries"],
        ["level", "(2 2) (1/2", &format!("({}) (1/2", many("1 ", 101)), "levels"],
        ["level", "(2 2) (1/2", &format!("(30 30) ({long}"), "bits of a matrix"],
        ["forall", "(x y)", &format!("({names})"), "variables"],
        ["forall", "(> x 0)", &many("(not ", 100_000), "nesting"],
        ["forall", "(* 2 x)", &many("(* ", 100_000), "nesting"],
        ["forall", "cases 7", &many("signs 9 x ", 100_000), "nesting"],
        ["forall", "(^ x 2)", "(^ x 1001)", "exponent"],
        ["forall", "(^ x 2)", "(^ (^ x 1000) 1000)", "degree"],
        ["forall", "(/ y x)", "(^ (^ (/ 1 x) 1000) 1000)", "degree"],
        ["forall", "form (x)", &format!("form ({})", many("x ", 1001)), "divisors"],
        ["forall", "(^ x 2)", &format!("(^ {long} 1000)"), "bits of a result"],
        ["line", "(x)
(or (distinct (^ x 2)", &format!("(x{few})
(or (distinct (^ (+{few}) 3)"), "terms"],
    ]);
}

#[test]
fn a_long_computation_is_refused_before_it_starts() {
    let basis = String::from_iter((0..1000).map(|col| format!(" {col}")));
    let inverse = "1 ".repeat(1_000_000);
    let text = format!(
        "calibrex-certificate 1 rank zero_one_loss 1000 = 1000 basis ({basis}) coordinates over 1
        rows ({basis}) modulo 2 inverse over 1 {inverse} end"
    );
    assert!(check(&text).unwrap_err().reason.contains("arithmetic steps"));
}
