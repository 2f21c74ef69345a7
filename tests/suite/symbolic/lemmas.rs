//! `use`, `import` and the standard library.

use std::fs;

use serde_json::Value as Json;

use crate::language::verify;
use crate::support::{Run, calibrex, calibrex_in};

const LEMMAS: &str = "
    claim reciprocal forall x > 0 check x + 1/x >= 2
    claim ordered forall x, y assume 0 <= x <= y check x^2 <= y^2
    claim lengths for n in 2..4 forall x[n] >= 0 check sum(x)^2 >= norm_sq(x)
    claim signs for n in 1..3 forall x[n] for i in 0..n check abs(x[i]) >= x[i]
    claim corner forall M[2, 2] where M[0, 1] == M[1, 0] check det(M) <= M[0, 0] * M[1, 1]
";

/// The exit status, and the report on a last claim with these clauses.
fn judge(lemmas: &str, clauses: &str) -> (i32, Json) {
    let run = verify(format!("{lemmas}\nclaim last {clauses}"), &["--json"]);
    (run.status, run.json()["claims"].as_array_mut().unwrap().pop().unwrap())
}

/// Writes the files, and runs the command among them.
fn among(files: &[(&str, &str)], commands: &[&[&str]]) -> Run {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let runs = Vec::from_iter(commands.iter().map(|command| calibrex_in(root.path(), command)));
    runs.into_iter().next_back().unwrap()
}

fn assert_error(run: &Run, message: &str) {
    let text = format!("{}{}", run.out, run.err);
    assert!(run.status == 2 && text.contains(message), "{message}: {run:?}");
}

#[test]
fn lemmas_are_applied_at_any_values() {
    for clauses in [
        "forall a > 0, b > 0 use reciprocal(x = a / b) check a / b + b / a >= 2",
        "forall a use reciprocal(x = exp(a)) check exp(a) + exp(-a) >= 2",
        "forall a, b use ordered(y = abs(a) + abs(b), x = abs(a)) check a^2 <= (abs(a) + abs(b))^2",
        "forall a use ordered(x = 0, y = if a > 0 then a else -a) check a^2 >= 0",
        "forall a >= 0 use lengths(x = [a, 1]) check (a + 1)^2 >= a^2 + 1",
        "forall a >= 0 use lengths(n = 3, x = [a, sqrt(2), a]) check a >= 0",
        "forall a for k in 1..3 use corner(M = [[a, k], [k, a]]) check a^2 - k^2 <= a^2",
        "forall a use signs(x = [a, 2 * a]) check abs(a) + abs(2 * a) >= 3 * a",
        "use reciprocal(x = 3) forall a check a^2 >= 0",
    ] {
        let (status, claim) = judge(LEMMAS, clauses);
        assert_eq!((status, claim["verdict"].as_str()), (0, Some("proved")), "{clauses}: {claim}");
    }
}

#[test]
fn a_lemma_proves_what_the_prover_alone_does_not() {
    let verdict = |clause: &str| {
        let clauses = format!(
            "forall a, b, c let p = 1 / (2 + a^2 + b^4), t = a*b + c^3 {clause}
            check log(1 - p + p * exp(t)) <= p * t + t^2 / 8"
        );
        judge("", &clauses).1["verdict"].take()
    };
    assert_eq!(verdict("use hoeffding(p = p, t = t)"), "proved");
    assert_eq!(verdict(""), "undecided", "if the prover has learnt this, find a harder claim");
}

/// At constants and at equal values the evaluator would take short cuts that the checker does not.
#[test]
fn every_form_of_statement_can_be_used() {
    for check in [
        "abs(x + y) <= abs(x) + abs(y)",
        "min(x, y) <= max(x, y, 1)",
        "if x > y then x - y > 0 else y - x >= 0",
        "x >= y or y > x",
        "x == y or (x - y) / (x - y) == 1",
        "sqrt(x^2 + y^2) >= 0 and (x^2)^(3/2) >= 0",
        "0 < sigmoid(x) < 1 and cosh(y) > 0",
        "exp(x + y) == exp(x) * exp(y)",
        "logsumexp([x, y]) == log(exp(x) + exp(y))",
        "2^x > 0 and (pi * y)^2 >= 0",
        "sort([x, y])[0] <= x",
    ] {
        let lemma = format!("claim lemma forall x, y check {check}");
        let uses = ["a, y = 2 * b", "a, y = a", "0, y = -1", "1 / (1 + a^2), y = exp(b)"]
            .map(|values| format!("use lemma(x = {values})\n"));
        let (status, claim) =
            judge(&lemma, &format!("forall a, b {} check a^2 >= 0", uses.concat()));
        assert_eq!((status, claim["verdict"].as_str()), (0, Some("proved")), "{check}: {claim}");
    }
}

#[test]
fn a_hypothesis_that_is_not_proved_is_named() {
    for (clauses, reason) in [
        ("forall a >= 0 use reciprocal(x = a)", "`x > 0` of `reciprocal` fails at a = 0"),
        ("forall a > 0 use ordered(x = a, y = 1)", "`0 <= x <= y` of `ordered` fails"),
        ("forall a use lengths(x = [1, a])", "`x[1] >= 0` of `lengths` fails"),
        ("forall a use corner(M = [[1, a], [0, 1]])", "`M[0, 1] == M[1, 0]` of `corner`"),
        ("use reciprocal(x = -1) forall a", "`x > 0` of `reciprocal` fails"),
    ] {
        let (status, claim) = judge(LEMMAS, &format!("{clauses} check a^2 >= 0"));
        assert_eq!((status, claim["verdict"].as_str()), (3, Some("undecided")), "{claim}");
        assert!(claim.to_string().contains(reason), "{claim}");
    }
}

#[test]
fn no_lemma_proves_a_false_claim() {
    let false_lemma = "claim wrong expect refuted for n in 1..3 forall x check x^(2 * n) >= n - 1";
    for (lemmas, clauses) in [
        (LEMMAS, "forall a assume a != 0 use reciprocal(x = a) check a + 1/a >= 2"),
        (LEMMAS, "forall a > 0 use reciprocal(x = a) check a + 1/a > 2"),
        (LEMMAS, "forall a, b assume a <= b use ordered(x = a, y = b) check a^2 <= b^2"),
        (false_lemma, "forall a use wrong(n = 2, x = a) check a^4 >= 1"),
    ] {
        assert_eq!(judge(lemmas, clauses).1["verdict"], "refuted", "{clauses}");
    }
    // The case that is used is true, but the lemma as a whole is not.
    let (_, claim) = judge(false_lemma, "forall a use wrong(n = 1, x = a) check a^2 >= 0");
    assert!(claim.to_string().contains("the lemma `wrong` is refuted"), "{claim}");
    let (_, claim) =
        judge("claim open forall x check erf(x) < 2", "forall a use open(x = a) check a^2 >= 0");
    assert!(claim.to_string().contains("the lemma `open` is undecided"), "{claim}");
}

#[test]
fn mistakes_in_a_use_are_errors() {
    for (clause, message) in [
        ("reciprocl(x = a)", "did you mean `reciprocal`?"),
        ("reciprocal(a)", "as in `x = 1`"),
        ("reciprocal(y = a)", "`reciprocal` has no variable `y`"),
        ("reciprocal(x = a, x = a)", "`x` is defined twice"),
        ("reciprocal(x = b)", "unknown name `b`"),
        ("ordered(x = a)", "needs a value for `y`"),
        ("reciprocal(x = [a])", "`x` must be a real number"),
        ("reciprocal(x = inf)", "`x` must be a real number"),
        ("lengths(n = 2, x = [a, a, a])", "a vector of 2 real numbers"),
        ("lengths(n = 4, x = [a, a, a, a])", "n = 4 is not listed in `2..4`"),
        ("lengths(n = a, x = [a, a])", "is not listed"),
        ("plain()", "has no `forall`"),
        ("last(a = a)", "the uses go in a circle: last → last"),
        ("around(x = a)", "the uses go in a circle: last → around → last"),
    ] {
        let text = format!(
            "{LEMMAS} claim plain check true
            claim last forall a > 0 use {clause} check a > 0
            claim around forall x > 0 use last(a = x) check x > 0"
        );
        assert_error(&verify(text, &[]), message);
    }
    let link = |n: usize| format!("claim c{} forall x use c{n}(x = x) check x == x\n", n + 1);
    let chain = String::from_iter((0..5000).map(link));
    assert_error(&verify(format!("claim c0 forall x check x == x {chain}"), &[]), "nesting");
}

#[test]
fn the_certificate_holds_the_lemma_and_prints_the_claim_alone() {
    let main = "import \"lemmas.claim\"
        claim c forall a use reciprocal(x = exp(max(a, 0))) check a^2 + 1 > 0";
    let files = [("lemmas.claim", LEMMAS), ("main.claim", main)];
    let certify: &[&str] = &["verify", "main.claim", "--certificates", "out"];
    let run = among(&files, &[certify, &["check", "out"]]);
    assert_eq!(run.status, 0, "{run:?}");
    assert!(run.out.contains(": for all real a: a^2 + 1 > 0\n"), "{run:?}");
}

#[test]
fn use_and_import_are_still_names() {
    let text = "const import = 2 fn use(use) = use + import
        claim use for import in 0..2 let use = use(import) check use == import + 2";
    assert_eq!(verify(text, &[]).status, 0);
    assert_eq!(calibrex(&["eval", "const import = 2; import + 1"]).out, "3\n");
}

#[test]
fn an_imported_file_means_what_it_means_alone() {
    let files = [
        ("lib/table.csv", "7\n"),
        ("lib/base.claim", "const unit = 1 fn twice(f, x) = f(f(x)) claim unused check false"),
        (
            "lib/more.claim",
            "import \"base.claim\" fn size(x) = abs(x) * unit fn table() = load(\"table.csv\")
            fn is_round() = 3 < pi claim sizes forall x check size(x) >= x",
        ),
        (
            "main.claim",
            "import \"lib/more.claim\" import \"./lib/../lib/base.claim\"
            fn abs(x) = x + 10 const pi = 3
            claim own check pi == 3 and is_round() and size(-2) == 2 and twice(abs, unit) == 21
                check table() == [[7]]
            claim using forall y use sizes(x = 2 * y) check size(2 * y) >= 2 * y",
        ),
    ];
    let run = among(&files, &[&["verify", "main.claim", "--json"]]);
    assert_eq!((run.status, run.json()["claims"].as_array().unwrap().len()), (0, 2), "{run:?}");
    assert_eq!(among(&files, &[&["eval", "import \"lib/more.claim\" size(-4)"]]).out, "4\n");
}

#[test]
fn faults_are_shown_in_the_file_that_has_them() {
    let padding = "# é\n".repeat(50);
    let other = format!("{padding}fn inverse(x) = 1 / x fn is_big(x) = x > 9 fn odd(x) = erf(x)");
    let run = |claim: &str| {
        let main = format!("import \"other.claim\" claim c {claim}");
        among(&[("other.claim", &other), ("main.claim", &main)], &[&["verify", "main.claim"]])
    };
    assert_error(&run("check inverse(0) > 0"), "other.claim:51");
    assert_error(&run("forall x check inverse(x) != 0"), "other.claim:51");
    let refuted = run("check is_big(1)");
    assert!(refuted.status == 1 && refuted.out.contains("is_big(1)"), "{refuted:?}");
    assert_eq!(run("forall x check odd(x) < 2").status, 3);
}

#[test]
fn mistakes_in_an_import_are_errors() {
    for (main, message) in [
        ("import \"none.claim\"", "cannot read none.claim"),
        ("import \"folder\"", "it is not a file"),
        ("import a", "a path in quotes"),
        ("import \"main.claim\"", "circle: main.claim → main.claim"),
        ("import \"back.claim\"", "circle: main.claim → back.claim → main.claim"),
        ("import \"a.claim\" const f = 2", "`f` is defined both in main.claim and in a.claim"),
        ("import \"a.claim\" import \"folder/b.claim\"", "`d` is defined both in a.claim and in"),
        ("import \"needy.claim\" const k = 1", "unknown name `k`"),
        ("import \"a.claim\" fn abs(x) = x claim e check passes() == 1", "cannot be a value here"),
    ] {
        let main = format!("claim c check true {main}");
        let files = [
            ("main.claim", main.as_str()),
            ("a.claim", "fn f(x) = x fn passes() = let g = abs in g(-1) claim d check true"),
            ("folder/b.claim", "claim d check true"),
            ("back.claim", "import \"main.claim\""),
            ("needy.claim", "fn g(x) = k"),
        ];
        assert_error(&among(&files, &[&["verify", "main.claim"]]), message);
    }
}

#[test]
fn the_standard_library_is_proved_and_documented() {
    let run = calibrex(&["verify", "src/lang/eval/standard.claim", "--json"]);
    let page = include_str!("../../../docs/lemmas.md");
    for claim in run.json()["claims"].as_array().unwrap() {
        assert_eq!(claim["verdict"], "proved", "{claim}");
        assert!(page.contains(&format!("| `{}(", claim["name"].as_str().unwrap())), "{claim}");
    }
}

#[test]
fn a_claim_hides_the_lemma_of_the_library_with_its_name() {
    let clauses = "forall a use cauchy_schwarz(x = [a, 1], y = [1, a]) check 4*a^2 <= (a^2 + 1)^2";
    assert_eq!(judge("", clauses).1["verdict"], "proved");
    let own = "claim cauchy_schwarz expect refuted forall x[2], y[2] check x == y";
    assert_eq!(judge(own, clauses).1["verdict"], "undecided");
}
