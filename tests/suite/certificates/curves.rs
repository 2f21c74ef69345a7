//! Certificates of whole curves and of polyhedral surrogates.

use calibrex::calibration::{Baseline, Setting, Surrogate, Ties};
use calibrex::polyhedral::{Affine, Polyhedral};
use calibrex::{Engine, Matrix, Rational, certificate, loss};
use fastrand::Rng;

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
