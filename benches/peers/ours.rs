//! Our side of `benches/compare`: times one job, and prints the seconds and then the answer.

use std::error::Error;
use std::time::Instant;

use calibrex::audit::Sweep;
use calibrex::calibration::Setting;
use calibrex::loss::{map_loss, map_scores, sort_scores};
use calibrex::{Matrix, Rational, Real, io, spectrum};

fn timed<T: ToString>(job: impl FnOnce() -> calibrex::Result<T>) -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    let answer = job()?;
    println!("{}\n{}", start.elapsed().as_secs_f64(), answer.to_string());
    Ok(())
}

fn load(path: &str) -> calibrex::Result<Matrix> {
    Ok(io::load(path, &io::Options::default())?.value.matrix().clone())
}

/// The matrix and the right-hand side, which is the last column of the file.
fn system(path: &str) -> calibrex::Result<(Matrix, Vec<Rational>)> {
    let both = load(path)?;
    let cols = both.cols() - 1;
    Ok((Matrix::from_fn(both.rows(), cols, |row, col| both.get(row, col))?, both.column(cols)))
}

/// Multiplies the matrices in these files in pairs, and gives the first entry of the last product.
fn products(paths: &[&str]) -> Result<(), Box<dyn Error>> {
    let factors = paths.iter().map(|path| load(path)).collect::<calibrex::Result<Vec<Matrix>>>()?;
    timed(|| {
        factors.chunks(2).try_fold(0.0, |_, pair| Ok(pair[0].times(&pair[1])?.get(0, 0).to_f64()))
    })
}

/// Works out every value to 30 digits, and gives the least.
fn digits(
    path: &str,
    values: fn(&Matrix) -> calibrex::Result<Vec<Real>>,
) -> Result<(), Box<dyn Error>> {
    let matrix = load(path)?;
    timed(|| values(&matrix)?.iter().try_fold(String::new(), |_, value| value.to_decimal(30)))
}

/// Gives the largest error in ULPs, on the first of so many shards.
fn sweep(name: &str, code: fn(f32) -> f32, shards: &str) -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    let outcome = Sweep::new(name).shard(0, shards.parse()?).run(code);
    outcome.check()?;
    let ulps = outcome.least_accurate().and_then(|trial| trial.ulps()).unwrap_or(0.0);
    println!("{}\n{ulps}", start.elapsed().as_secs_f64());
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let calibration = |items: usize, scores: fn(usize) -> calibrex::Result<Matrix>| {
        let setting = Setting::new(map_loss(items)?, &scores(items)?)?;
        Ok(setting.calibration(&Rational::new(1, 4))?.value)
    };
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["rank", items] => items.parse().map(|items| timed(|| map_loss(items)?.rank()))?,
        ["sort", items] => items.parse().map(|items| timed(|| calibration(items, sort_scores)))?,
        ["map", items] => items.parse().map(|items| timed(|| calibration(items, map_scores)))?,
        ["solve", path] => system(path).map(|(a, b)| timed(|| Ok(a.solve(&b)?.swap_remove(0))))?,
        ["lstsq", path] => system(path).map(|(a, b)| timed(|| Ok(a.lstsq(&b)?.swap_remove(0))))?,
        ["eigenvalues", path] => digits(path, spectrum::eigenvalues),
        ["singular_values", path] => digits(path, spectrum::singular_values),
        ["sweep", "exp", shards] => sweep("exp", f32::exp, shards),
        ["sweep", "log", shards] => sweep("log", f32::ln, shards),
        ["products", ref paths @ ..] => products(paths),
        _ => Err("this is run by benches/compare".into()),
    }
}
