//! Criterion benchmarks of the exact core. `benches/compare` sets it beside FLINT and Clarabel.

use calibrex::calibration::Setting;
use calibrex::loss::{Tree, map_loss, map_scores, sort_scores, tree_loss, tree_scores};
use calibrex::{Matrix, Rational, Result};
use criterion::{BenchmarkId, Criterion};
use fastrand::Rng;

fn linear_algebra(criterion: &mut Criterion) -> Result<()> {
    let mut random = Rng::with_seed(2018);
    for items in [6, 7, 8] {
        let (loss, scores) = (map_loss(items)?, map_scores(items)?);
        let column = loss.column(0);
        criterion.bench_function(&format!("rank/map/{items}"), |b| b.iter(|| loss.rank()));
        criterion.bench_function(&format!("project/map/{items}"), |b| {
            b.iter(|| scores.project(&column))
        });
    }
    for size in [100, 500] {
        let system = Matrix::from_fn(size, size, |_, _| random.i64(-100..=100).into())?;
        let rhs: Vec<Rational> = (0..size).map(|_| random.i64(-100..=100).into()).collect();
        criterion.bench_function(&format!("solve/{size}"), |b| b.iter(|| system.solve(&rhs)));
    }
    let floats = (0..2000 * 51).map(|_| Rational::try_from(random.f64() - 0.5));
    let floats = floats.collect::<Result<Vec<_>>>()?;
    let (rhs, design) = floats.split_at(2000);
    let design = Matrix::new(2000, 50, design)?;
    criterion.bench_function("lstsq/2000x50", |b| b.iter(|| design.lstsq(rhs)));
    Ok(())
}

fn calibration(criterion: &mut Criterion) -> Result<()> {
    type Question = fn(&Setting) -> Result<()>;
    let questions: [(&str, Question); 4] = [
        ("lower_bound", |setting| setting.lower_bound(&Rational::new(1, 4)).map(drop)),
        ("calibration", |setting| setting.calibration(&Rational::new(1, 4)).map(drop)),
        ("level", |setting| setting.level().map(drop)),
        ("curve", |setting| setting.curve().map(drop)),
    ];
    let tree = Tree::regular(&[5, 4, 5], &[7, 2, 1].map(|tenths| Rational::new(tenths, 10)))?;
    let settings = [
        ("tree/100", tree_loss(&tree)?, tree_scores(&tree, 2)?),
        ("sort/5", map_loss(5)?, sort_scores(5)?),
        ("sort/7", map_loss(7)?, sort_scores(7)?),
        ("map/6", map_loss(6)?, map_scores(6)?),
    ];
    for (question, ask) in questions {
        let mut group = criterion.benchmark_group(question);
        for (name, loss, scores) in &settings {
            if question != "curve" || loss.rows() <= 120 {
                // A setting caches, so each run builds its own.
                let run = || ask(&Setting::new(loss, scores)?);
                run()?;
                group.bench_function(BenchmarkId::from_parameter(name), |b| b.iter(run));
            }
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    linear_algebra(&mut criterion)?;
    calibration(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
