//! Seeded claims about x, y > 0 and z in [0, 1], and three readings of them that share no code with
//! the prover: as a claim, in SMT-LIB, and as numbers at a point.

use std::cmp::Ordering;

use calibrex::{Rational, Real};
use fastrand::Rng;

use crate::support::q;

/// In prefix notation. U and V stand for any terms, P and Q for positive ones, and K for a number
/// near 1. With K = 1, most are true and tight.
pub(super) const ALGEBRAIC: &[&str] = &[
    ">= + sqrt P sqrt Q * K sqrt + P Q",
    ">= + P Q * K * 2 sqrt * P Q",
    ">= + sq U sq V * K * 2 abs * U V",
    ">= sqrt * 2 + sq U sq V * K + U V",
    ">= + + * P sq P * Q sq Q 1 * K * 3 * P Q",
    ">= + 1 / P 3 * K cbrt + 1 P",
    ">= sqrt abs - P Q * K abs - sqrt P sqrt Q",
    "> + / P Q / Q P * K 2",
    "== * sqrt P sqrt Q * K sqrt * P Q",
    ">= U V",
    "< * P U + Q V",
];

pub(super) const TRANSCENDENTAL: &[&str] = &[
    ">= exp U + 1 * K U",
    "> exp U + K U",
    ">= P * K log + 1 P",
    ">= log + 1 P * K / P + 1 P",
    ">= + exp U exp V * K * 2 exp / + U V 2",
    ">= * P log / P Q * K - P Q",
    ">= exp P + + 1 P * K / sq P 2",
    ">= log + 1 exp U * K max U 0",
    ">= exp / sq U * 2 K / + exp U exp - 0 U 2",
    ">= log / + P Q 2 * K / + log P log Q 2",
    "== log * P exp U + log P * K U",
    ">= P * K sin P",
    ">= atan P * K / P + 1 sq P",
    ">= exp U * P V",
    "< log P + Q U",
];

#[derive(Clone)]
struct Term(String, Vec<Term>);

const RELATIONS: [&str; 5] = ["<", "<=", "==", ">=", ">"];

fn arity(word: &str) -> usize {
    match word {
        "+" | "-" | "*" | "/" | "max" => 2,
        "sq" | "abs" | "sqrt" | "cbrt" | "exp" | "log" | "sin" | "atan" => 1,
        _ => 2 * usize::from(RELATIONS.contains(&word)),
    }
}

fn parse<'a>(words: &mut impl Iterator<Item = &'a str>) -> Term {
    let word = words.next().unwrap();
    Term(word.to_owned(), (0..arity(word)).map(|_| parse(words)).collect())
}

fn any_term(random: &mut Rng, depth: u32) -> String {
    let kind = random.usize(..if depth == 0 { 6 } else { 12 });
    let mut part = || any_term(random, depth - 1);
    match kind {
        0..6 => ["x", "x", "y", "z", "1/2", "-2"][kind].into(),
        6..10 => format!("{} {} {}", ["+", "-", "*", "max"][kind - 6], part(), part()),
        _ => positive_term(random, depth),
    }
}

fn positive_term(random: &mut Rng, depth: u32) -> String {
    let kind = random.usize(..if depth == 0 { 4 } else { 10 });
    let mut part = || positive_term(random, depth - 1);
    match kind {
        0..4 => ["y", "y", "y", "3"][kind].into(),
        4..7 => format!("{} {} {}", ["+", "*", "/"][kind - 4], part(), part()),
        7 => format!("sqrt {}", part()),
        _ => format!("+ {} {} {}", part(), ["sq", "abs"][kind - 8], any_term(random, 0)),
    }
}

impl Term {
    fn text(&self) -> String {
        match (self.0.as_str(), &Vec::from_iter(self.1.iter().map(Self::text))[..]) {
            (word, []) => format!("({word})"),
            ("sq", [a]) => format!("({a}^2)"),
            ("cbrt", [a]) => format!("({a}^(1/3))"),
            (word, parts @ [_]) | (word @ "max", parts) => {
                format!("({word}({}))", parts.join(", "))
            }
            (word, parts) => format!("({})", parts.join(&format!(" {word} "))),
        }
    }

    /// Each root gets a variable, whose definition joins the script.
    fn smt(&self, script: &mut String) -> String {
        let parts = Vec::from_iter(self.1.iter().map(|part| part.smt(script)));
        match (self.0.as_str(), &parts[..]) {
            (name @ ("x" | "y" | "z"), _) => name.into(),
            (number, []) => {
                let size = q(number).abs().to_string();
                let (above, below) = size.split_once('/').unwrap_or((&size, "1"));
                let sign = if q(number).is_negative() { '-' } else { '+' };
                format!("({sign} 0.0 (/ {above}.0 {below}.0))")
            }
            ("sq", [a]) => format!("(* {a} {a})"),
            ("abs", [a]) => format!("(ite (< {a} 0.0) (- {a}) {a})"),
            ("max", [a, b]) => format!("(ite (< {a} {b}) {b} {a})"),
            (root @ ("sqrt" | "cbrt"), [a]) => {
                let r = format!("r{}", script.len());
                let power = vec![r.as_str(); if root == "sqrt" { 2 } else { 3 }].join(" ");
                *script += &format!(
                    "(declare-const {r} Real) (assert (>= {r} 0.0)) (assert (= (* {power}) {a}))\n"
                );
                r
            }
            (word, _) => format!("({} {})", word.replace("==", "="), parts.join(" ")),
        }
    }

    /// `None` if it is too large to compute quickly.
    fn at(&self, point: &[Rational]) -> Option<Real> {
        let parts: Vec<_> = self.1.iter().map(|part| part.at(point)).collect::<Option<_>>()?;
        Some(match (self.0.as_str(), &parts[..]) {
            (name @ ("x" | "y" | "z"), _) => point["xyz".find(name)?].clone().into(),
            (number, []) => q(number).into(),
            ("+", [a, b]) => a + b,
            ("-", [a, b]) => a - b,
            ("*", [a, b]) => a * b,
            ("/", [a, b]) => a / b,
            ("max", [a, b]) => a.max(b),
            ("sq", [a]) => a * a,
            ("abs", [a]) => a.abs(),
            ("sqrt", [a]) => a.sqrt().ok()?,
            ("cbrt", [a]) => a.powf(&q("1/3").into()).ok()?,
            ("exp", [a]) => (a.enclose(1).upper().abs() < q("20000")).then(|| a.exp())?.ok()?,
            ("log", [a]) => a.log().ok()?,
            ("sin", [a]) => a.sin().ok()?,
            ("atan", [a]) => a.atan().ok()?,
            (word, _) => panic!("`{word}` is no function"),
        })
    }

    /// The truth of a comparison. Sides that agree to 300 bits count as equal.
    fn holds_at(&self, point: &[Rational]) -> Option<bool> {
        let difference = (self.1[0].at(point)? - self.1[1].at(point)?).try_enclose(300).ok()?;
        let order = match difference.contains(&Rational::ZERO) {
            true if !difference.width().is_zero() && !self.0.contains('=') => return None,
            true => Ordering::Equal,
            false => difference.lower().sign(),
        };
        Some(self.0.contains(['<', '=', '>'][(order as i8 + 1) as usize]))
    }
}

pub(super) struct RandomClaim {
    assumption: Term,
    check: Term,
}

impl RandomClaim {
    pub(super) fn new(patterns: &[&str], seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let depth = random.u32(..=1);
        let near_one = ["1", "1", "1", "1", "0.9", "1.1", "0.999999", "1.000001"];
        let letters = [
            ("U", any_term(random, depth)),
            ("V", any_term(random, depth)),
            ("P", positive_term(random, depth)),
            ("Q", positive_term(random, depth)),
            ("K", random.choice(near_one).unwrap().to_owned()),
        ];
        let pattern = patterns[random.usize(..patterns.len())].to_owned();
        let check = letters.iter().fold(pattern, |text, (letter, term)| text.replace(letter, term));
        let assumption = match random.u8(..3) {
            0 => {
                let relation = random.choice(RELATIONS).unwrap();
                format!("{relation} {} {}", any_term(random, 1), any_term(random, 1))
            }
            _ => "> y 0".into(),
        };
        let [assumption, check] = [assumption, check].map(|text| parse(&mut text.split(' ')));
        Self { assumption, check }
    }

    pub(super) fn clauses(&self) -> String {
        let [assumption, check] = [&self.assumption, &self.check].map(Term::text);
        format!("forall x, y > 0, z in [0, 1] assume {assumption} check {check}")
    }

    /// A script that is `sat` if a point meets the assumption, and perhaps fails the check too.
    pub(super) fn smt(&self, with_check: bool) -> String {
        let mut script = "(declare-const x Real) (declare-const y Real) (declare-const z Real)\n\
                          (assert (> y 0.0)) (assert (<= 0.0 z 1.0))\n"
            .to_owned();
        let assumption = self.assumption.smt(&mut script);
        let check = if with_check { self.check.smt(&mut script) } else { "false".into() };
        format!("{script}(assert {assumption}) (assert (not {check})) (check-sat)\n")
    }

    /// Whether the point meets the assumption and fails the check, if that can be told.
    pub(super) fn fails_at(&self, point: &[Rational]) -> Option<bool> {
        let is_in_range = point[1].is_positive() && (q("0")..=q("1")).contains(&point[2]);
        Some(is_in_range && self.assumption.holds_at(point)? && !self.check.holds_at(point)?)
    }
}
