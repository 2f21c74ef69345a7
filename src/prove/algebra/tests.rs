//! Formulas are written here in prefix notation, over the variables a, b, c, ….

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::domain::Decision;
use super::domain::Domain;
use super::effort::Effort;
use crate::Rational;
use crate::certificate::Certificate;
use crate::number::{Field, Relation};
use crate::poly::RationalFunction;
use crate::prove::formula::Formula;

type Tokens<'a> = std::str::SplitWhitespace<'a>;

fn scalar(tokens: &mut Tokens) -> RationalFunction {
    match tokens.next().unwrap() {
        "+" => scalar(tokens) + scalar(tokens),
        "-" => scalar(tokens) - scalar(tokens),
        "*" => scalar(tokens) * scalar(tokens),
        "/" => scalar(tokens).divide(&scalar(tokens)).unwrap(),
        "^" => scalar(tokens).pow(tokens.next().unwrap().parse().unwrap()).unwrap(),
        token => match "abcdef".find(token) {
            Some(variable) => RationalFunction::variable(variable),
            None => token.parse::<Rational>().unwrap().into(),
        },
    }
}

const RELATIONS: [(&str, Relation); 6] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    ("==", Relation::Equal),
    ("!=", Relation::NotEqual),
    (">=", Relation::AtLeast),
    (">", Relation::Greater),
];

fn formula(tokens: &mut Tokens) -> Formula {
    match tokens.next().unwrap() {
        "and" => Formula::all([formula(tokens), formula(tokens)]),
        "or" => Formula::any([formula(tokens), formula(tokens)]),
        "not" => formula(tokens).negated(),
        token => {
            let (_, relation) = RELATIONS.into_iter().find(|(name, _)| *name == token).unwrap();
            Formula::compare(&scalar(tokens), relation, &scalar(tokens))
        }
    }
}

struct Claim {
    domain: Domain,
    assumptions: Vec<Formula>,
    goal: Formula,
}

impl Claim {
    /// Assumptions and then the goal, with commas between.
    fn parse(text: &str) -> Self {
        let mut domain = Domain::default();
        for name in ["a", "b", "c", "d", "e", "f"] {
            domain.declare(name).unwrap();
        }
        let parts = text.split(',').map(|part| formula(&mut part.split_whitespace()));
        let mut assumptions = parts.collect_vec();
        Self { domain, goal: assumptions.pop().unwrap(), assumptions }
    }

    fn statement(&self) -> Formula {
        Formula::all(self.assumptions.iter().cloned()).implies(&self.goal)
    }

    fn verdict(&self, effort: Effort) -> String {
        match self.domain.decide(&self.statement(), effort).unwrap() {
            Decision::Proved(evidence) => {
                Certificate::of_version_2(&format!("forall {evidence}qed\n")).unwrap();
                "proved".into()
            }
            Decision::Refuted(found) if found.divides_by_zero => "undefined".into(),
            Decision::Refuted(found) if found.point.roots.is_empty() => "refuted".into(),
            Decision::Refuted(found) => self.domain.describe(&found.point),
            Decision::Undecided => "undecided".into(),
        }
    }
}

fn expect(expected: &str, claims: &[&str]) {
    expect_with(Effort::Full, expected, claims);
}

fn expect_with(effort: Effort, expected: &str, claims: &[&str]) {
    let verdicts = claims.iter().map(|text| (text, Claim::parse(text).verdict(effort)));
    let wrong = verdicts.filter(|(_, verdict)| !verdict.starts_with(expected)).collect_vec();
    assert!(wrong.is_empty(), "expected {expected}: {wrong:#?}");
}

#[test]
fn true_claims_are_proved() {
    expect(
        "proved",
        &[
            "== ^ + a b 2 + + * a a * b b * 2 * a b",
            "> a 0, > b 0, == + / a + a b / b + a b 1",
            "or == a 0 == / a a 1",
            "!= a 0, == / a a 1",
            "> / 1 + * a a 1 0",
            ">= ^ - * a a 2 2 0",
            "== * a a 2, < a 3/2",
            "< a b, < b c, < a c",
            "== + a b 1, <= * a b 1/4",
            ">= + * a a * b b * 2 * a b",
            "> a 0, > b 0, >= + / a b / b a 2",
            ">= a 0, <= a 1, >= b 0, <= b 1, <= + a b + 1 * a b",
            "> a 0, >= * a ^ - * b c + a 1 2 0",
            "> a 0, > b 0, > + - ^ a 4 * * a a * b b ^ b 4 0",
            ">= a 0, >= b 0, >= c 0, >= + + ^ a 3 ^ b 3 ^ c 3 * 3 * a * b c",
            "<= ^ + + * a d * b e * c f 2 * + + * a a * b b * c c + + * d d * e e * f f",
            "== + * a a * b b 1, <= * a b 1/2",
            "== * a b 0, or == a 0 == b 0",
            "> a 0, > * a b 0, > b 0",
            "> a 0, > b 0, > / 1 a / 1 b, < a b",
            "!= a 0, > + * a a * b b 0",
            "> b -1, >= + * ^ - a 2 2 * a a ^ + b 1 2 -1",
            "> a 0, >= * a ^ - * b c 2 2 -1",
            "> a 1, >= + / ^ - b 3 2 a ^ - * a a 2 2 -1",
            "== * a a 2, > b 0, > * b * a a b",
            // Motzkin's polynomial, which is no sum of squares, and Schur's inequality.
            ">= + + * ^ a 4 ^ b 2 * ^ a 2 ^ b 4 1 * 3 ^ * a b 2",
            "> a 0, > b 0, > c 0, >= + + * a * - a b - a c * b * - b a - b c * c * - c a - c b 0",
        ],
    );
}

#[test]
fn claims_that_fail_on_a_thin_set_are_refuted() {
    expect(
        "refuted",
        &[
            ">= a -1, <= a 1, > * a a 0",
            ">= ^ - a 1/3 2 1e-30",
            "> ^ - * 12345 a 6789 2 0",
            ">= + ^ - a 1/3 2 ^ - b 1/7 2 1e-30",
            "> + * a a * b b * 2 * a b",
            "> a 0, > b 0, >= + / a b / b a + 2 1e-30",
            ">= a 0, > b 0, >= * b ^ + a b 2 1e-30",
            "<= a b, <= b c, < a c",
            ">= a 0, > b 0, > * a b 0",
            "> a 0, > b 0, != * 1000003 a + b 1/7",
        ],
    );
    expect(
        "a = the root of a^2 - 2 between",
        &["> a 0, != * a a 2", "> a 1, > b 0, > ^ - * a a 2 2 0"],
    );
}

#[test]
fn a_divisor_is_never_lost() {
    expect(
        "undefined",
        &[
            "== / a a 1",
            "== * 0 / 1 a 0",
            "== - / 1 a / 1 a 0",
            "== / 1 / 1 a a",
            "== ^ / 1 a 0 1",
            "or == / a a 1 == a 1",
            "> / 1 a 0, > a 0",
            "!= / 1 - * a a 2 0",
            "> a 0, > b 0, == / - * a a * b b - a b + a b",
        ],
    );
}

#[test]
fn contradictory_assumptions_imply_anything() {
    expect(
        "proved",
        &["> a 1, < a 1, == 0 1", "< + * a a * b b 0, == 0 1", "< a b, < b a, == 0 1"],
    );
}

#[test]
fn a_glance_sees_the_signs_of_products_quotients_and_squares_under_bounds() {
    expect_with(
        Effort::Glance,
        "proved",
        &[
            "> a 0, < a 1, > b 0, > + - 1 a * a b 0",
            ">= a 0, <= a 1, >= b 0, <= b 1, <= * a b 1",
            "> a 0, < a 1, > b 0, < b 1, > / * a - 1 a * b - 1 b 0",
            "> a 0, >= * a ^ - b c 2 0",
            "> + ^ - a b 2 1 0",
            "> a b, > c d, > * - a b - c d 0",
            "> a 1, > b a, > - * b b a 0",
            ">= a 0, == * a a b, > b 1, > a 1",
        ],
    );
}

#[test]
fn a_thin_strip_between_curves_is_found() {
    expect("refuted", &["> a 2, > ^ b 3 + ^ a 5 1, >= ^ b 3 + + ^ a 5 1 / 1e-40 a"]);
}

#[test]
fn an_oversized_value_is_marked_and_never_compared() {
    let huge = |offset| {
        let base = RationalFunction::variable(0) + RationalFunction::constant(offset);
        (0..12).fold(base, |power, _| power.squared())
    };
    let domain = Claim::parse("== 0 0").domain;
    assert!(huge(1).within_limits().is_err() && huge(1) != huge(2));
    assert!(
        domain
            .decide(&Formula::compare(&huge(1), Relation::Equal, &huge(2)), Effort::Full)
            .is_err()
    );
}

#[test]
fn the_coefficient_of_the_tree_bound_is_at_most_one_for_all_real_branching() {
    for (depth, s0) in iproduct!(1..=5, 1..=5).filter(|(depth, s0)| s0 <= depth) {
        let mut domain = Domain::default();
        let mut assumptions = Vec::new();
        let mut declare = |name: &str, relation, low| {
            let one = |s| {
                let variable = domain.declare(&format!("{name}[{s}]")).unwrap();
                assumptions.push(Formula::compare(&variable, relation, &Field::constant(low)));
                variable
            };
            (0..depth).map(one).collect_vec()
        };
        let alpha = declare("alpha", Relation::Greater, 0);
        let branching = declare("d", Relation::AtLeast, 2);
        let [zero, one, two] = [0, 1, 2].map(RationalFunction::constant);
        let (mut largest, mut mean, mut leaves) = (zero.clone(), zero, one.clone());
        for level in s0..depth {
            leaves = leaves * &branching[level];
            mean = mean + &alpha[level] * (&one - one.divide(&leaves).unwrap());
            largest = largest + &alpha[level];
        }
        let (half, edge) = (largest.divide(&two).unwrap(), &alpha[s0 - 1]);
        let slope = (largest - &mean + edge).divide(&(&half + edge)).unwrap();
        let goal = Formula::all([
            Formula::compare(&half, Relation::AtMost, &mean),
            Formula::compare(&slope.squared(), Relation::AtMost, &one),
        ]);
        let verdict = Claim { domain, assumptions, goal }.verdict(Effort::Full);
        assert_eq!(verdict, "proved", "depth {depth}, s0 = {s0}");
    }
}

fn random_scalar(random: &mut Rng, variables: usize, depth: u32) -> String {
    if depth == 0 || random.u8(..5) == 0 {
        let leaves = [&["a", "b", "c"][..variables], &["1", "2", "-1", "1/2", "3"]];
        let kind = leaves[usize::from(random.u8(..3) == 0)];
        return kind[random.usize(..kind.len())].to_owned();
    }
    let [a, b] = [(); 2].map(|()| random_scalar(random, variables, depth - 1));
    match random.u8(..9) {
        0 | 1 => format!("+ {a} {b}"),
        2 | 3 => format!("- {a} {b}"),
        4 | 5 => format!("* {a} {b}"),
        6 | 7 => format!("^ {a} 2"),
        // No other term has the factor 7, so the divisor is not the zero function.
        _ => format!("/ {a} + {b} * 7 ^ a {}", [1, 3][random.usize(..2)]),
    }
}

fn random_formula(random: &mut Rng, variables: usize, depth: u32) -> String {
    let part = |random: &mut Rng| random_formula(random, variables, depth - 1);
    match if depth == 0 { 9 } else { random.u8(..7) } {
        0 => format!("and {} {}", part(random), part(random)),
        1..=3 => format!("or {} {}", part(random), part(random)),
        4 => format!("not {}", part(random)),
        _ => {
            let (relation, _) = RELATIONS[random.usize(..6)];
            let (left, right) = (random.u32(1..=3), random.u32(..2));
            let left = random_scalar(random, variables, left);
            format!("{relation} {left} {}", random_scalar(random, variables, right))
        }
    }
}

/// Seeded claims in up to three variables, with up to three assumptions.
fn random_claims(count: u64) -> impl Iterator<Item = String> {
    (0..count).map(|seed| {
        let random = &mut Rng::with_seed(seed);
        let variables = random.usize(1..=3);
        let depths = [&[0, 0, 1][..random.usize(..=3)], &[2]].concat();
        depths.into_iter().map(|depth| random_formula(random, variables, depth)).join(", ")
    })
}

/// Seeded claims in which c is a root, a and b are bounded, and a square tilts the goal to the true.
fn random_claims_with_roots(count: u64) -> impl Iterator<Item = String> {
    (0..count).map(|seed| {
        let random = &mut Rng::with_seed(seed);
        let [radicand, square, rest] =
            [2, 3, 3].map(|variables| random_scalar(random, variables, 2));
        let degree = random.u8(2..=3);
        let (relation, _) = RELATIONS[random.usize(4..6)];
        format!(
            ">= a 0, <= a 2, > b 0, >= c 0, == ^ c {degree} {radicand}, \
             {relation} + c ^ {square} 2 {rest}"
        )
    })
}

#[test]
fn random_verdicts_agree_with_evaluation_on_a_grid() {
    let grid =
        ["-2", "-1", "-1/2", "0", "1/3", "1", "2"].map(|text| text.parse::<Rational>().unwrap());
    let mut counts = BTreeMap::<String, usize>::new();
    for text in random_claims(300) {
        let claim = Claim::parse(&text);
        let verdict = claim.verdict(Effort::Full);
        if verdict == "proved" {
            for (a, b, c) in iproduct!(&grid, &grid, &grid) {
                let point = [a, b, c].map(Rational::clone);
                assert_eq!(claim.statement().at(&point), Some(true), "{text} at {point:?}");
            }
        }
        assert!(verdict != "undecided" || text.contains(['b', 'c']), "{text}");
        *counts.entry(verdict).or_default() += 1;
    }
    assert!(
        counts["proved"] > 25 && counts["refuted"] > 50 && counts["undefined"] > 20,
        "{counts:?}"
    );
}

#[test]
#[ignore = "needs z3"]
fn random_verdicts_agree_with_z3() {
    let count = std::env::var("CALIBREX_Z3_CLAIMS").map_or(1000, |text| text.parse().unwrap());
    let mut counts = BTreeMap::<(String, String), usize>::new();
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in random_claims(count).chain(random_claims_with_roots(count / 4)) {
        let claim = Claim::parse(&text);
        let verdict = claim.verdict(Effort::Full);
        std::fs::write(&file, claim.domain.smt(&claim.statement())).unwrap();
        let output =
            std::process::Command::new("z3").arg("-T:2").arg(file.path()).output().unwrap();
        let answer = String::from_utf8(output.stdout).unwrap().trim().to_owned();
        let expected = match verdict.as_str() {
            "proved" => &["unsat"][..],
            "undecided" => &["sat", "unsat"],
            _ => &["sat"],
        };
        assert!(
            [expected, &["timeout", "unknown"]].concat().contains(&&*answer),
            "{text}: {verdict}, {answer}"
        );
        let verdict = if verdict.contains("root") { "irrational".into() } else { verdict };
        *counts.entry((verdict, answer)).or_default() += 1;
    }
    println!("{counts:?}");
}
