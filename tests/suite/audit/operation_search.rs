//! A search that the engine judges, as Python's is, against one with a formula in Rust.

use calibrex::Engine;
use calibrex::audit::{self, SavedFloats, Scalars, Search};
use calibrex::engine::{Operation, OwnFunctions, Response};
use calibrex::number::Precision;

/// `python/tests/test_search.py` expects the same.
const REPORT: &str = include_str!("search-for-hypot.txt");

fn naive_hypot(x: f64, y: f64) -> f64 {
    (x * x + y * y).sqrt()
}

#[test]
fn both_give_one_report() {
    let search = Search::new((Scalars::<f64>::new(), Scalars::<f64>::new()));
    let in_rust = search
        .run(|&(x, y)| audit::stable(&(x, y), naive_hypot(x, y), |(x, y)| (x * x + y * y).sqrt()));

    let mut operation = Operation::new("stable");
    operation.definitions = OwnFunctions::Text("fn stable(x, y) = sqrt(x * x + y * y)".into());
    operation.axes = Some(vec![0, 0]);
    let by_name =
        Engine::new().search_operation(&operation, &search, Precision::Double, |&(x, y)| {
            let inputs = vec![SavedFloats::of(x)?, SavedFloats::of(y)?];
            Ok((inputs, Response::Results(vec![SavedFloats::of(naive_hypot(x, y))?])))
        });

    let report = REPORT.replace("\r\n", "\n");
    assert_eq!(by_name.unwrap().value.to_string(), report.trim_end());
    // Rust's goes on with the input as code to paste.
    assert!(in_rust.to_string().starts_with(report.trim_end()), "{in_rust}");
}
