//! Audits two implementations of average precision, of which the first mishandles ties.
//!
//! Run it with `cargo run --example audit_metric --no-default-features`.

use std::error::Error;

use calibrex::audit::{self, Rankings};
use calibrex::metric::{Metric, Ties};

/// The items, from the highest score down.
fn ranked(labels: &[u8], scores: &[f64]) -> Vec<(f64, f64)> {
    let mut items: Vec<_> =
        scores.iter().zip(labels).map(|(&score, &label)| (score, label.into())).collect();
    items.sort_by(|a, b| b.0.partial_cmp(&a.0).expect("no score is NaN"));
    items
}

/// Takes the precision after each run of items for which `together` holds.
fn average_precision(labels: &[u8], scores: &[f64], together: fn(f64, f64) -> bool) -> f64 {
    let (mut seen, mut hits, mut sum) = (0.0, 0.0, 0.0);
    for run in ranked(labels, scores).chunk_by(|a, b| together(a.0, b.0)) {
        let found: f64 = run.iter().map(|&(_, label)| label).sum();
        seen += run.len() as f64;
        hits += found;
        sum += found * hits / seen;
    }
    sum / hits
}

pub(crate) fn main() -> Result<(), Box<dyn Error>> {
    let search = |metric: Metric, together| {
        audit::search(Rankings::new(1..=100), |(labels, scores)| {
            audit::metric(metric, labels, scores, average_precision(labels, scores, together))
        })
    };
    let metric = Metric::average_precision();

    let item_by_item = search(metric, |_, _| false);
    println!("One item at a time:\n{item_by_item}\n");
    item_by_item.counterexample().ok_or("the search missed the fault")?;

    let as_hinted = search(metric.with_ties(Ties::First), |_, _| false);
    println!("The same code, under the convention that the report names:\n{as_hinted}\n");
    as_hinted.check()?;

    let by_threshold = search(metric, |a, b| a == b);
    println!("One threshold at a time:\n{by_threshold}");
    Ok(by_threshold.check()?)
}
