//! The checker does what `docs/certificates.md` says, in the corners that a second one could miss.

use calibrex::check::{Fault, check};

use super::{confirm, frozen, root};

fn verdict(body: &str) -> Result<String, Fault> {
    check(&format!("calibrex-certificate 1\n{body}\nend")).map_err(|rejection| rejection.fault)
}

#[test]
fn the_worked_certificates_establish_what_the_page_says() {
    let page = std::fs::read_to_string(root().join("docs/certificates.md")).unwrap();
    let examples = page.split("```text\n").filter(|text| text.starts_with("calibrex-certificate"));
    assert_eq!(examples.clone().count(), 3);
    for example in examples {
        let (text, after) = example.split_once("```").unwrap();
        let statement = check(text).unwrap();
        assert!(
            after.trim_start().starts_with(&format!("It establishes `{statement}`")),
            "{statement}"
        );
        confirm(&statement);
    }
}

#[test]
#[rustfmt::skip]
fn each_rule_separates_two_neighbouring_certificates() {
    use Fault::{Malformed, TooLarge, Unjustified};
    let rank = "rank identity 2 = 2 basis (0 1) coordinates over 1 rows (0 1) modulo 2 inverse over 1 1 0 0 1";
    let minor = "rank matrix 1 2 over 1 1 0 = 1 basis (0) coordinates over 1 0 rows (0) modulo 2 inverse over 1 1";
    let half = "forall (x) (> (/ 1 2) 0) form () 1/2 1 line (0) (0)";
    let quartic = "forall (x) (or (= x 0) (> (/ 1 (^ x 4)) 0)) form () x 1 form ((^ x 2)) 1 (^ x 2) line (6) (-1 1)";
    let name = "forall (truth) (= 1 1) form () 0 1 cases 2 sum product 1 1 (0) sum product 1 1 (1)";
    let alone = "level zero_one_loss 2 tree_scores (2) 0 ties first baseline scores = 0
        basis (0) coordinates over 1 inverse_gram over 2 1 never 1 (0 1)";
    let swaps = "level zero_one_loss 3 identity 3 ties worst baseline all = 0
        basis (0 1 2) coordinates over 1 inverse_gram over 1 1 0 0 0 1 0 0 0 1
        symmetry (0 1 1 0) (0 1 1 0) symmetry (1 2 2 1) (1 2 2 1) pair 1 0 1 (1 1)";
    for (body, old, new, fault) in [
        (rank, "modulo 2", "modulo 18446744073709551616", TooLarge),
        (rank, "rows (0 1)", "rows (1 0)", Malformed),
        (minor, "2 over 1 1 0", "2 over 2 2 0", Unjustified),
        (half, "form ()", "form (2)", Unjustified),
        (quartic, "((^ x 2))", "((^ x 2) (^ x 3))", Unjustified),
        (name, "truth", "true", Malformed),
        ("lower_bound identity 1 identity 1 0 = 0", "= 0", "= inf", Unjustified),
        (alone, "baseline scores", "baseline all", Unjustified),
        (alone, "ties first", "ties worst", Malformed),
        (swaps, "(1 2 2 1) (1 2 2 1)", "(0 2 2 0) (0 2 2 0)", Unjustified),
        (swaps, "0 0 0 1\n", "0 0 0 1 worst 1 0 over 2 1 1 0 over 2 -1 -1 -2\n", Malformed),
    ] {
        assert!(verdict(body).is_ok() && body.contains(old), "{body}");
        assert_eq!(verdict(&body.replacen(old, new, 1)), Err(fault), "{body} with {new}");
    }
}

#[test]
fn large_matrices_on_one_line_get_different_names() {
    let [points, zeros] =
        ["1 ", "0 "].map(|entry| format!("matrix 1 1025 over 1 {}", entry.repeat(1025)));
    let statement = |gap: &str| {
        let span = "basis () coordinates over 1 inverse_gram over 1";
        verdict(&format!("project matrix 1 1 over 1 0{gap}{points}={gap}{zeros}{span}")).unwrap()
    };
    let named = |x: &str, value: &str| {
        format!("project([[0]], the 1x1025 matrix at {x}) = the 1x1025 matrix at {value}")
    };
    assert_eq!(statement("\n"), named("line 3", "line 4"));
    let second = format!("line 2, column {}", 29 + points.len() + 2);
    assert_eq!(statement(" "), named("line 2, column 29", &second));
}

#[test]
fn very_long_fractions_are_reduced() {
    let zeros = "0".repeat(20_000);
    let text = frozen("level").replace("= 1/2", &format!("= 21{zeros}/42{zeros}"));
    assert_eq!(check(&text), check(&frozen("level")));
}
