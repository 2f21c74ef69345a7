//! Damaged certificates are rejected, unless what they now say is true.

use std::collections::BTreeSet;
use std::path::PathBuf;

use calibrex::check::{Fault, check};
use calibrex::claim::{self, Verdict};
use fastrand::Rng;

use super::{confirm, files_in, without_implies};

pub(super) fn damage(text: &str, random: &mut Rng) -> String {
    let spaced = text.replace('(', "( ").replace(')', " )");
    let mut lines = Vec::from_iter(
        spaced.lines().map(|line| Vec::from_iter(line.split_whitespace().map(String::from))),
    );
    // The first lines hold the statement, where damage matters most.
    let reach = if random.bool() { lines.len().min(6) } else { lines.len() };
    let (line, other) = (random.usize(..reach), random.usize(..lines.len()));
    let at = random.usize(..lines[line].len().max(1));
    match (random.u8(..12), lines[line].get(at).cloned()) {
        (0, _) => drop(lines.remove(other)),
        (1, _) => lines.insert(line, lines[other].clone()),
        (2, _) => lines.swap(line, other),
        (3, _) => return text[..random.usize(..text.len())].to_owned(),
        (4, _) => lines.push(lines[other].clone()),
        (_, Some(token)) => lines[line][at] = change(&token, random),
        (_, None) => {}
    }
    String::from_iter(lines.iter().map(|line| line.join(" ") + "\n"))
}

/// A nearby number, or another word of the same kind.
fn change(token: &str, random: &mut Rng) -> String {
    let kinds = [
        &["first", "worst"][..],
        &["all", "scores"],
        &["and", "or"],
        &["<", "<=", "=", "distinct", ">=", ">"],
        &["+", "-", "*", "/"],
        &["x", "y"],
        &["inf", "0"],
        &["exp", "log", "sin", "cos", "atan", "sqrt", "abs"],
        &["max", "min"],
        &["lemma", "theorem"],
        &["case", "show"],
        &[
            "identity",
            "zero_one_loss",
            "hamming_loss",
            "hamming_scores",
            "sort_scores",
            "map_scores",
        ],
    ];
    let (numerator, denominator) = token.split_once('/').unwrap_or((token, "1"));
    match (numerator.parse::<i128>(), denominator.parse::<i128>()) {
        (Ok(n), Ok(d)) => match random.u8(..7) {
            0 => "0".into(),
            1 => "inf".into(),
            2 => format!("{n}/{}", d + 1),
            3 => format!("{n}{}1/{d}{0}0", "0".repeat(29)),
            choice => format!("{}/{d}", [-n, n - 1, n + 1][usize::from(choice - 4)])
                .trim_end_matches("/1")
                .into(),
        },
        _ => match kinds.iter().find(|kind| kind.contains(&token)) {
            Some(kind) => kind[random.usize(..kind.len())].into(),
            None => String::new(),
        },
    }
}

#[test]
fn no_damage_makes_a_false_statement_pass() {
    confirm_what_passes(&files_in("tests/suite/certificates/version-1", "cert"), confirm);
}

#[test]
fn no_damage_makes_a_false_theorem_pass() {
    let mut files = files_in("tests/suite/certificates/version-2", "cert");
    files.retain(|path| std::fs::read_to_string(path).unwrap().contains("theorem"));
    confirm_what_passes(&files, prove_anew);
}

/// On a grid, two logarithms could not be shown to be equal. So the prover decides.
fn prove_anew(statement: &str) {
    let Some((names, formula)) =
        statement.strip_prefix("for all real ").and_then(|s| s.split_once(": "))
    else {
        return confirm(statement);
    };
    let text = format!("claim c forall {names} check {}", without_implies(formula));
    let report = claim::parse("statement", &text).and_then(|claims| claims[0].verify());
    assert_eq!(report.unwrap().verdict(), Verdict::Proved, "{statement}");
}

fn confirm_what_passes(files: &[PathBuf], confirm: fn(&str)) {
    let (mut accepted, mut rejected) = (BTreeSet::new(), 0);
    for path in files {
        let (text, random) = (std::fs::read_to_string(path).unwrap(), &mut Rng::with_seed(2018));
        for _ in 0..1500 {
            let mut damaged = damage(&text, random);
            if random.bool() && damaged.lines().count() > 1 {
                damaged = damage(&damaged, random);
            }
            match check(&damaged) {
                Ok(statement) => accepted.extend(statement.lines().map(String::from)),
                Err(_) => rejected += 1,
            }
        }
    }
    assert!(rejected > 1000 * files.len() && accepted.len() > files.len(), "{rejected} rejected");
    accepted.iter().for_each(|statement| confirm(statement));
}

#[test]
fn every_proper_prefix_is_malformed() {
    for path in files_in("tests/suite/certificates/version-1", "cert") {
        let text = std::fs::read_to_string(&path).unwrap();
        for length in 0..text.trim_end().len() {
            let fault = check(&text[..length]).map_err(|rejection| rejection.fault);
            assert_eq!(fault, Err(Fault::Malformed), "{path:?} cut at {length}");
        }
    }
}

#[test]
fn every_misspelt_word_is_malformed() {
    for path in files_in("tests/suite/certificates/version-1", "cert") {
        let text = std::fs::read_to_string(&path).unwrap();
        let words = text.split_whitespace().filter(|word| word.starts_with(char::is_alphabetic));
        for word in BTreeSet::from_iter(words.filter(|word| word.len() > 2)) {
            for (at, _) in text.match_indices(word) {
                let misspelt = format!("{}q{}", &text[..at], &text[at..]);
                let fault = check(&misspelt).map_err(|rejection| rejection.fault);
                assert_eq!(fault, Err(Fault::Malformed), "{path:?} with q{word} at {at}");
            }
        }
    }
}
