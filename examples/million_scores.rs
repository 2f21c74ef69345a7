//! Times the exact metrics on up to a million scores, to show how they grow.
//!
//! Run it with `cargo run --release --example million_scores`.

use std::time::Instant;

use calibrex::metric::{Metric, Ties};

const SIZES: [usize; 3] = [10_000, 100_000, 1_000_000];

/// The least of three times to reach the correctly rounded `f64`, with half the items relevant and
/// scores drawn from `levels` values.
fn seconds(metric: Metric, items: usize, levels: u64) -> calibrex::Result<f64> {
    let mut rng = fastrand::Rng::with_seed(2018);
    let labels: Vec<bool> = (0..items).map(|_| rng.bool()).collect();
    let scores: Vec<f64> = (0..items).map(|_| rng.u64(..levels) as f64).collect();
    let mut least = f64::INFINITY;
    for _ in 0..3 {
        let start = Instant::now();
        metric.evaluate(&labels, &scores)?.map(|value| value.to_f64()).transpose()?;
        least = least.min(start.elapsed().as_secs_f64());
    }
    Ok(least)
}

fn main() -> calibrex::Result<()> {
    let distinct = ("distinct", u64::MAX);
    let tied = ("1000 values", 1000);
    println!("Seconds for {SIZES:?} items");
    for (metric, (scores, levels)) in [
        (Metric::auc(), distinct),
        (Metric::precision_at(100), distinct),
        (Metric::ndcg(), distinct),
        (Metric::average_precision(), distinct),
        (Metric::average_precision(), tied),
        (Metric::average_precision().with_ties(Ties::Mean), tied),
    ] {
        print!("{:<32}{scores:<12}", metric.to_string());
        for items in SIZES {
            print!("{:>9.4}", seconds(metric, items, levels)?);
        }
        println!();
    }
    Ok(())
}
