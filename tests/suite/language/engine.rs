//! The engine, as another program uses it.

use std::panic;
use std::time::Duration;

use calibrex::audit::{self, SavedFloats, Tolerance};
use calibrex::claim::{self, Verdict};
use calibrex::engine::Value;
use calibrex::{Control, Engine, Error, Extended, Matrix, Rational, Stop, check, loss};
use serde_json::json;

use super::verify;
use crate::support::{calibrex, q};

const ENDLESS: &str =
    "fn slow(n) = if n == 0 then rank(map_loss(6)) else slow(n - 1) + slow(n - 1)";

#[test]
fn values_go_in_by_name_and_come_out_typed() {
    let engine = Engine::new();
    let given = [("L", loss::map_loss(3).unwrap().into()), ("eps", q("1/4").into())];
    let found = engine
        .eval_with("fn worst(F) = worst_case(L, F, eps); worst(sort_scores(3))", given)
        .unwrap()
        .value;
    assert_eq!(found.field("value").unwrap().to_rational().unwrap(), q("5997601/1574646528"));
    let masses = found.field("q").unwrap().to_list().unwrap();
    assert_eq!(
        masses.iter().map(|mass| mass.to_rational().unwrap()).sum::<Rational>(),
        Rational::ONE
    );
    assert!(found.field("missing").is_none());

    let value = |text| engine.eval(text).unwrap().value;
    assert_eq!(value("[[1, 0], [0, 1]]").to_matrix().unwrap(), Matrix::identity(2).unwrap());
    assert!(matches!(value("inf").to_real().unwrap(), Extended::Infinity));
    assert_eq!(value("sqrt(2)").with_digits(5).unwrap().to_string(), "1.4142");
    assert_eq!(
        value("true").to_rational().unwrap_err().to_string(),
        "expected a rational number, found true"
    );
}

#[test]
fn a_name_that_is_missing_or_given_twice_is_an_error() {
    let error = |text, given: &[&'static str]| {
        let given = given.iter().map(|&name| (name, Value::from(1)));
        Engine::new().eval_with(text, given).unwrap_err().to_string()
    };
    assert!(error("epsilom", &["epsilon"]).contains("did you mean `epsilon`?"));
    assert!(error("x", &["x", "x"]).contains("`x` is given twice"));
    assert!(error("const x = 2; x", &["x"]).contains("`x` is given twice"));
    let functions = Engine::new().eval("fn f(x) = x; [f]").unwrap().value;
    assert!(Engine::new().eval_with("map(g[0], [1])", [("g", functions)]).is_err());
}

#[test]
fn results_serialise_as_the_command_prints_them() {
    let engine = Engine::new();
    let expression = "[curve(zero_one_loss(2), identity(2)), regular_tree([2], [1]), \"a\", 1 < 2]";
    assert_eq!(
        json!(engine.eval(expression).unwrap()),
        calibrex(&["eval", "--json", expression]).json()
    );

    let text = "claim a \"Title\" for n in 1..9 check all(n * m < 12 for m in 1..3)
        claim b forall x check x^2 >= 0   claim c check 1/0 == 1   claim d forall x check x^2 != 2";
    let verification = engine.verify(&engine.parse("test.claim", text).unwrap());
    let [ours, theirs] = [json!(verification), verify(text, &["--json"]).json()].map(|mut json| {
        json["claims"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|claim| claim["seconds"] = 0.into());
        json
    });
    assert_eq!(ours, theirs);
    let expected = json!({"case": {"n": "6"}, "irrational": null, "check": "n * m < 12", "line": 1,
        "with": {"m": "2"}, "left": "12", "right": "12"});
    assert_eq!(ours["claims"][0]["counterexample"], expected);
    assert!(!verification.passed() && !engine.verify(&[]).passed());
}

#[test]
fn a_proof_comes_with_its_steps() {
    let text = "claim c forall x, y check abs(x + y) <= abs(x) + abs(y)";
    let report = |engine: Engine| {
        engine.verify(&claim::parse("t", text).unwrap()).findings.remove(0).result.unwrap()
    };
    assert!(report(Engine::new()).steps().is_empty());
    let certified = report(Engine::new().with_certificates(true));
    assert!(certified.steps().len() >= 2);
    let whole = check::check(certified.proof().unwrap().text()).unwrap();
    assert_eq!(whole, "for all real x, y: abs(x + y) <= abs(x) + abs(y)");
    for step in certified.steps() {
        assert!(
            check::check(step.certificate().unwrap().text()).unwrap().starts_with("for all"),
            "{step:?}"
        );
    }
    let scripts = |report: &claim::Report| {
        report.steps().iter().map(|step| step.smt().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(scripts(&report(Engine::new().with_steps(true))), scripts(&certified));
}

#[test]
fn a_call_is_certified_on_values_of_the_caller() {
    let given = [("A", Value::from(vec![vec![1, 2], vec![2, 4]]))];
    let certificate = Engine::new().certify_with("rank(A)", given).unwrap().value;
    assert!(check::check(certificate.text()).unwrap().ends_with("= 1"));
}

#[test]
fn floats_are_audited_against_an_expression() {
    let got =
        SavedFloats::load("examples/data/solution.txt", &Default::default(), false).unwrap().value;
    let verdict = |tolerance| {
        let given = [("b", vec![1, 0].into())];
        Engine::new()
            .audit_with("solve([[2, 1], [1, 3]], b)", given, &got, tolerance)
            .unwrap()
            .value
            .verdict
    };
    assert_eq!(verdict(Tolerance::relative(1e-6)), audit::Verdict::Pass);
    assert_eq!(verdict(Tolerance::relative(1e-7)), audit::Verdict::Fail);
}

#[test]
fn a_tree_loss_is_analysed_with_its_tree() {
    let engine = Engine::new();
    let request =
        engine.request("tree_loss([2, 2], [2/3, 1/3])").unwrap().value.with_depth(1).unwrap();
    let analysis = engine.analyze(&request).unwrap();
    assert_eq!(
        (analysis.surrogates[0].level.clone(), analysis.trade_off.len()),
        (Some(q("1/3")), 2)
    );
}

#[test]
fn cancelling_from_the_progress_listener_stops_the_work() {
    let control = Control::new();
    let switch = control.clone();
    let engine = Engine::new().with_control(control.with_progress(move |_, _| switch.cancel()));
    let endless = format!("{ENDLESS}; level(map_loss(4), sort_scores(4)) + slow(90)");
    assert_eq!(*engine.eval(&endless).unwrap_err().cause(), Error::Stopped(Stop::Cancelled));
}

#[test]
fn a_control_holds_for_the_engines_that_run_under_it() {
    let control = Control::new().with_timeout(Duration::from_millis(50));
    let endless = format!("{ENDLESS}; slow(90)");
    let ran = control.run(|| Engine::new().eval(&endless).map_err(|error| error.cause().clone()));
    assert_eq!(ran.err(), Some(Error::Stopped(Stop::OutOfTime)));
}

#[test]
fn slow_claims_leave_time_for_quick_ones() {
    let slow: String = (0..20).map(|n| format!(" claim slow_{n} check slow(90) > 0")).collect();
    let claims = claim::parse("t", &format!("{ENDLESS} {slow} claim quick check true")).unwrap();
    let engine = Engine::new().with_control(Control::new().with_timeout(Duration::from_secs(3)));
    let reports: Vec<_> =
        engine.verify(&claims).findings.into_iter().map(|found| found.result.unwrap()).collect();
    assert!(reports[..20].iter().all(|report| report.reason() == Some("out of time")));
    assert_eq!(reports[20].verdict(), Verdict::Verified);
}

#[test]
fn one_line_verifies_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let message = || {
        panic::catch_unwind(|| claim::assert_all(folder.path()))
            .err()
            .map(|panic| *panic.downcast::<String>().unwrap())
    };
    assert!(message().unwrap().contains("there is no claim"));
    std::fs::write(folder.path().join("a.claim"), "claim good check 1 < 2").unwrap();
    assert_eq!(message(), None);
    std::fs::write(folder.path().join("b.claim"), "claim bad for n in 0..5 check n < 3").unwrap();
    assert!(message().unwrap().contains("case:  n = 3"));
}
