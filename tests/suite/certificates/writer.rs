//! What the writer produces is accepted, and says what the solvers say.

use calibrex::calibration::{Baseline, Setting, Ties};
use calibrex::check::check;
use calibrex::loss::{self, Tree};
use calibrex::{Matrix, Rational, certificate};
use fastrand::Rng;

use super::{confirm, files_in, root};
use crate::support::q;

pub(super) fn random_matrix(rows: usize, cols: usize, low: i64, random: &mut Rng) -> Matrix {
    let entries = (0..rows * cols).map(|_| Rational::new(random.i64(low..=2), random.i64(1..=2)));
    Matrix::new(rows, cols, &Vec::from_iter(entries)).unwrap()
}

fn certify_everything(setting: &Setting, eps: &Rational) {
    let mut certificates = vec![
        certificate::lower_bound(setting, eps),
        certificate::lower_bound_at(setting, eps, &q("4/5")),
        certificate::rank(setting.loss()),
        certificate::rank(setting.scores()),
        certificate::projector(setting.scores()),
        certificate::project(setting.scores(), setting.loss()),
    ];
    for ties in [Ties::First, Ties::Worst] {
        for baseline in [Baseline::All, Baseline::Scores] {
            let setting = setting.clone().with_ties(ties).with_baseline(baseline);
            certificates
                .extend([certificate::calibration(&setting, eps), certificate::level(&setting)]);
        }
    }
    for (index, certificate) in certificates.into_iter().enumerate() {
        let (loss, scores) = (setting.loss().matrix(), setting.scores());
        let certificate =
            certificate.unwrap_or_else(|e| panic!("{index} of {loss}, {scores}, {eps}: {e}"));
        assert_eq!(check(certificate.text()).unwrap(), certificate.statement());
        confirm(certificate.statement());
    }
}

#[test]
fn random_settings_are_certified() {
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let (k, m, d) = (random.usize(1..=6), random.usize(1..=4), random.usize(1..=4));
        let setting =
            Setting::new(random_matrix(k, m, 0, random), &random_matrix(k, d, -1, random));
        certify_everything(&setting.unwrap(), &Rational::new(random.i64(0..=8), 4));
    }
}

#[test]
fn families_are_named_and_rebuilt() {
    let tree = Tree::regular(&[3, 2, 2], &[q("1/5"), q("3/10"), q("1/2")]).unwrap();
    let blocks = Tree::regular(&[2, 3], &[q("1"), q("0")]).unwrap();
    let settings = [
        (loss::zero_one_loss(5), Matrix::identity(5), "zero_one_loss(5), identity(5)"),
        (loss::hamming_loss(3), loss::hamming_scores(3), "hamming_loss(3), hamming_scores(3)"),
        (loss::map_loss(4), loss::sort_scores(4), "map_loss(4), sort_scores(4)"),
        (loss::map_loss(3), loss::map_scores(3), "map_loss(3), map_scores(3)"),
        (
            loss::tree_loss(&blocks),
            loss::tree_scores(&blocks, 1),
            "tree_loss([2, 3], [1, 0]), tree_scores([2, 3], 1)",
        ),
        (
            loss::tree_loss(&tree),
            loss::tree_scores(&tree, 2),
            "[1/5, 3/10, 1/2]), tree_scores([3, 2, 2], 2)",
        ),
    ];
    for (loss, scores, names) in settings {
        let setting = Setting::new(loss.unwrap(), &scores.unwrap()).unwrap();
        let level = certificate::level(&setting).unwrap();
        assert!(level.statement().contains(names), "{}", level.statement());
        for eps in ["1/10", "3/5", "1", "3/2"] {
            certify_everything(&setting, &q(eps));
        }
    }
}

#[test]
fn a_prime_that_divides_the_minor_or_the_denominator_is_passed_over() {
    let matrix = Matrix::from_rows([[q("32771"), q("0")], [q("0"), q("1/32779")]]).unwrap();
    assert!(certificate::rank(&matrix).unwrap().text().contains("modulo 32783\n"));
}

/// The statements are listed beside the certificates, as `name: statement`.
fn establish_what_is_listed(folder: &str) {
    let established = files_in(folder, "cert").into_iter().map(|path| {
        let statement = check(&std::fs::read_to_string(&path).unwrap());
        format!("{}: {}", path.file_name().unwrap().display(), statement.unwrap())
    });
    let listed = std::fs::read_to_string(root().join(folder).join("statements.txt")).unwrap();
    assert_eq!(Vec::from_iter(established), Vec::from_iter(listed.lines()));
}

/// These files never change: every later release must accept them, with the same meaning.
#[test]
fn version_1_is_still_read() {
    establish_what_is_listed("tests/suite/certificates/version-1");
}

#[test]
fn the_headline_results_are_certified() {
    establish_what_is_listed("proofs/certificates");
}
