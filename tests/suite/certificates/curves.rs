//! Certificates of whole curves and of polyhedral surrogates.

use std::collections::BTreeSet;

use calibrex::calibration::{Baseline, Setting, Surrogate, Ties};
use calibrex::check::{Fault, check};
use calibrex::polyhedral::{Affine, Polyhedral};
use calibrex::{Engine, Matrix, Rational, certificate, loss};
use fastrand::Rng;

use super::mutation::damage;
use super::root;
use super::writer::random_matrix;

/// The value at the end of a statement, and the question before it.
fn sides(statement: &str) -> (&str, &str) {
    statement.rsplit_once(" = ").unwrap()
}

/// The solver's spelling of a curve, as the checker writes it: on one line, and with no factor 1.
fn on_one_line(curve: impl ToString) -> String {
    let text = format!(" {}", curve.to_string().replace('\n', ", "));
    text.replace(" 1*", " ")[1..].to_owned()
}

fn with_random_conventions(setting: Setting, random: &mut Rng) -> Setting {
    let setting = setting.with_ties([Ties::First, Ties::Worst][random.usize(..2)]);
    setting.with_baseline([Baseline::All, Baseline::Scores][random.usize(..2)])
}

#[test]
fn random_curves_are_certified_as_the_solver_finds_them() {
    let mut irrational = 0;
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let (k, m, d) = (random.usize(1..=6), random.usize(1..=4), random.usize(1..=4));
        let setting =
            Setting::new(random_matrix(k, m, 0, random), &random_matrix(k, d, -1, random));
        let setting = with_random_conventions(setting.unwrap(), random);
        let certificate = certificate::curve(&setting).unwrap_or_else(|e| panic!("{seed}: {e}"));
        assert_eq!(sides(certificate.statement()).1, on_one_line(setting.curve().unwrap()));
        irrational += usize::from(certificate.statement().contains("sqrt"));
    }
    assert!(irrational >= 5, "only {irrational} curves have an irrational breakpoint");
}

#[test]
fn the_curves_of_families_are_certified() {
    for (loss, scores) in [
        (loss::map_loss(4), loss::sort_scores(4)),
        (loss::map_loss(3), loss::map_scores(3)),
        (loss::hamming_loss(3), loss::hamming_scores(3)),
    ] {
        let setting = Setting::new(loss.unwrap(), &scores.unwrap()).unwrap();
        let certificate = certificate::curve(&setting).unwrap();
        assert_eq!(sides(certificate.statement()).1, on_one_line(setting.curve().unwrap()));
    }
}

/// Maxima of one to three pieces. One of them is constant, so that the risk has a lower bound.
fn random_hinge(k: usize, m: usize, random: &mut Rng) -> Polyhedral {
    let mut hinge = Polyhedral::new(k, m).unwrap();
    for _ in 0..random.usize(..=2 * m) {
        let sloped = random_matrix(random.usize(..=2), k + 1, -2, random);
        let piece = |row| Affine::new(sloped.row(row)[..k].to_vec(), sloped.get(row, k));
        let constant = Affine::new(vec![0; k], random.i64(-1..=1));
        let pieces = (0..sloped.rows()).map(piece).chain([constant]);
        hinge.add_max(random.usize(..m), pieces).unwrap();
    }
    hinge
}

#[test]
fn random_hinges_are_certified_as_the_solver_finds_them() {
    let mut with_splits = 0;
    for seed in 0..160 {
        let random = &mut Rng::with_seed(seed);
        let (k, labels) = (random.usize(1..=4), random.usize(1..=3));
        let (surrogate, m) = match seed % 4 {
            0 => (Surrogate::CrammerSinger, k),
            1 => (Surrogate::WestonWatkins, k),
            2 => (Surrogate::LeeLinWahba, labels),
            _ => (Surrogate::Custom(random_hinge(k, labels, random)), labels),
        };
        let scores = match random.bool() {
            true => Matrix::identity(k).unwrap(),
            false => random_matrix(k, random.usize(1..=3), -1, random),
        };
        let setting = Setting::new(random_matrix(k, m, 0, random), &scores).unwrap();
        let setting = with_random_conventions(setting.with_surrogate(surrogate), random);
        let eps = Rational::new(random.i64(0..=6), 4);
        let (certificate, value) = match seed % 3 {
            0 => (certificate::curve(&setting), on_one_line(setting.curve().unwrap())),
            1 => (certificate::level(&setting), setting.level().unwrap().value.to_string()),
            _ => {
                let value = setting.calibration(&eps).unwrap().value;
                (certificate::calibration(&setting, &eps), value.to_string())
            }
        };
        let certificate = certificate.unwrap_or_else(|e| panic!("{seed}: {e}"));
        let (question, certified) = sides(certificate.statement());
        assert_eq!(certified, value, "{seed}");
        with_splits += usize::from(certificate.text().contains("split"));
        // The statement, with the surrogate as the checker spells it, means what was asked.
        if !question.contains("matrix at") {
            let again = Engine::new().eval(question).unwrap_or_else(|e| panic!("{question}: {e}"));
            assert_eq!(on_one_line(again.value), value, "{question}");
        }
    }
    assert!(with_splits >= 3, "only {with_splits} certificates split an edge");
}

fn frozen(name: &str) -> String {
    let path = root().join(format!("tests/suite/certificates/version-2/{name}.cert"));
    std::fs::read_to_string(path).unwrap()
}

/// Each row is a piece of the frozen certificate, what replaces it, and the reason expected.
fn rejected(name: &str, fault: Fault, table: &[[&str; 3]]) {
    let text = frozen(name);
    for [old, new, reason] in table {
        assert!(text.contains(old), "{name} has no {old:?}");
        let rejection = check(&text.replacen(old, new, 1)).expect_err(new);
        assert!(rejection.reason.contains(reason), "{name} with {new:?}: {rejection}");
        assert_eq!(rejection.fault, fault, "{rejection}");
    }
}

#[test]
#[rustfmt::skip]
fn arcs_must_attain_all_of_a_curve() {
    rejected("curve", Fault::Unjustified, &[
        ["piece 1/12 0 0 1 0", "piece 1/12 0 0 1/10 0", "must increase"],
        ["piece 1/12 0 0 1 0", "piece 1/12 0 0 -1/7 3/49", "must increase"],
        ["piece 1/12 0 0 1 0", "piece 1/12 0 0 1/2 -1/6", "must increase"],
        ["worst 2 1 over 2", "worst 0 1 over 2", "different pairs"],
        ["arc 1 2", "arc 3/2 2", "too small a gap"],
        ["arc 0 1/2", "arc 0 2/3", "too small a gap"],
        ["arc 0 1/2", "arc 0 0", "is empty"],
        ["1/36 7/18 49/36", "1/37 7/18 49/36", "off its piece"],
        ["1/36 7/18 49/36", "1/36 7/19 49/36", "off its piece"],
        ["1/36 7/18 49/36", "1/36 7/18 49/37", "off its piece"],
        ["arc 0 1\n", "arc 11/100 1\n", "leave a hole"],
        ["over 2\n  1 1", "over 3\n  1 1", "not a distribution"],
        ["over 3\n  0 1", "over 3\n  0 -1", "not maximal"],
    ]);
    rejected("curve", Fault::Malformed, &[
        ["piece 0 0 1/12 2 0", "piece 0 0 1/12 2 1/100", "expected `arc`"],
        ["ties worst", "ties first", "expected `picked`"],
    ]);
}

#[test]
#[rustfmt::skip]
fn each_pair_must_stay_above_a_curve() {
    let level = "to 1\n  0 1/2 (2 1)\n  0 1/2 (2 1)";
    rejected("curve", Fault::Unjustified, &[
        // The crossing of the first two pieces is where they are least apart.
        ["-1/7 3/49", "-1/7 3001/49000", "is below the curve"],
        ["-1/7 3/49", "-1/7 2999/49000", "is below the curve"],
        [level, "to 1\n  0 1/4 (2 1)\n  0 1/2 (2 1)", "is below the curve"],
        [level, "to 1\n  0 1/2 (2 1)\n  0 1/4 (2 1)", "is below the curve"],
        ["1/2 1/2 (2 1)", "0 1/2 (2 1)", "dips below the curve"],
        ["pair 2 1\nto 1", "pair 2 1\nto 3", "past the last piece"],
        ["7/6 1/3", "-7/6 1/3", "v is negative"],
        ["7/6 1/3", "7/6 -1/3", "s is negative"],
        ["1/3 (2 1)", "1/3 (2 -1)", "a weight is not positive"],
        ["pair 0 1\n", "", "no pair stands for (0, 1)"],
    ]);
    rejected("curve", Fault::Malformed, &[["to 2\n  1/2 1/2 (2 1)\n  1 1 (2 1)\n", "", "expected `to`"]]);
}

#[test]
#[rustfmt::skip]
fn the_evidence_for_a_hinge_is_verified() {
    let (first, corner) = ("over 1  0 0 0 0 0 0 1 0 0\n", "over 1  0 0 0 0 0 0 0 0 1  1 (2 1)");
    rejected("polyhedral", Fault::Unjustified, &[
        ["over 1\n  0 0\nover 2  1", "over 1\n  1 0\nover 2  1", "different scores"],
        [first, "over 1  0 0 0 0 0 0 2 -1 0\n", "a share is negative"],
        [first, "over 1  0 0 0 0 0 0 2 0 0\n", "do not add up"],
        [first, "over 1  0 0 0 0 0 0 0 1 0\n", "do not cancel"],
        [corner, "over 1  0 0 0 0 0 0 0 0 1  1 (1 1)", "do not cancel"],
        [corner, "over 1  0 0 0 0 0 0 0 0 1  -1 (2 1)", "s is negative"],
        // These floors are true, but too low.
        [corner, "over 1  0 0 0 0 0 0 1 0 0  1 ()", "is below the curve"],
        ["over 2  1 0 0 0 0 0 0 0 1\n", "over 2  0 0 1 0 0 0 1 0 0\n", "off its piece"],
        // Without these scores, the listed risk is too high at a corner.
        ["scores 5\nover 2\n  1 2\n", "scores 4\n", "is below the curve"],
        ["floors 2", "floors 2 over 1 0 0 0 0 0 0 0 0 0 1 ()", "do not add up"],
        ["split 0 5 3 over 4  1 0 0 1 0 0 0 0 2  1/4 (1 1)\n", "", "is below the curve"],
        ["split 0 5 3", "split 1 2 3", "not the ends of an edge"],
        ["split 0 5 3", "split 0 99 3", "not the ends of an edge"],
        ["split 0 5 3", "split 0 5 -3", "w is negative"],
        ["split 0 5 3", "split 0 5 2", "do not add up"],
        ["pair 2 1\n", "", "no pair stands for (2, 1)"],
    ]);
    rejected("polyhedral", Fault::Malformed, &[
        ["maxima 3 3", "maxima 3 0", "needs a piece"],
        ["pair 1 0", "symmetry () () pair 1 0", "takes no symmetry"],
        ["polyhedral curve", "polyhedral envelope", "expected `curve`"],
    ]);
    rejected("polyhedral", Fault::TooLarge, &[["maxima 3 3", "maxima 4000000 4000000", "the limit on"]]);

    let text = frozen("polyhedral");
    let (start, end) = (text.find("floors 2").unwrap(), text.find("pair 1 0").unwrap());
    rejected("polyhedral", Fault::Unjustified, &[[&text[start..end], "", "no floors for 2"]]);
    let (start, end) = (text.find("piece -1/3").unwrap(), text.find("scores 5").unwrap());
    rejected("polyhedral", Fault::Unjustified, &[[&text[start..end], "", "past the last piece"]]);
}

#[test]
fn the_level_and_each_value_are_read_off_the_curve() {
    let value = |kind: &str, eps: &str| {
        let text = frozen("polyhedral").replace("polyhedral curve", &format!("polyhedral {kind}"));
        let statement = check(&text.replace("ties worst", &format!("{eps} ties worst")));
        statement
            .map(|statement| sides(&statement).1.to_owned())
            .map_err(|rejection| rejection.reason)
    };
    assert_eq!(value("level", "").unwrap(), "3");
    for (eps, expected) in [("0", "0"), ("3", "0"), ("7/2", "5/6"), ("4", "1"), ("9/2", "inf")] {
        assert_eq!(value("calibration", eps).unwrap(), expected);
    }
    assert_eq!(value("calibration", "-1").unwrap_err(), "epsilon is negative");
}

#[test]
fn no_damage_makes_a_false_curve_pass() {
    for name in ["curve", "polyhedral"] {
        let (text, random) = (frozen(name), &mut Rng::with_seed(2018));
        let accepted =
            BTreeSet::from_iter((0..2500).filter_map(|_| check(&damage(&text, random)).ok()));
        let mut compared = 0;
        for statement in &accepted {
            let (question, value) = sides(statement);
            match Engine::new().eval(question) {
                Ok(solved) => assert_eq!(on_one_line(solved.value), value, "{question}"),
                // The solvers take no negative loss.
                Err(error) => {
                    assert!(error.to_string().contains("must not be negative"), "{error}");
                    continue;
                }
            }
            compared += 1;
        }
        assert!(compared >= 1, "{name}: {accepted:?}");
    }
}

#[test]
fn the_worked_certificates_establish_what_their_page_says() {
    let page = std::fs::read_to_string(root().join("docs/curve-certificates.md")).unwrap();
    let examples = Vec::from_iter(page.split("```text\ncalibrex-certificate 2").skip(1));
    assert_eq!(examples.len(), 2);
    for example in examples {
        let (body, after) = example.split_once("```").unwrap();
        let statement = check(&format!("calibrex-certificate 2{body}")).unwrap();
        assert!(
            after.trim_start().starts_with(&format!("It establishes `{statement}`")),
            "{statement}"
        );
    }
}
