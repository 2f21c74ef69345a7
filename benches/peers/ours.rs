//! Our side of `benches/compare`: times one job, and prints the seconds and then the answer.

use std::error::Error;
use std::time::Instant;

use calibrex::calibration::Setting;
use calibrex::loss::{map_loss, map_scores, sort_scores};
use calibrex::{Matrix, Rational, io};

fn timed<T: ToString>(job: impl FnOnce() -> calibrex::Result<T>) -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    let answer = job()?;
    println!("{}\n{}", start.elapsed().as_secs_f64(), answer.to_string());
    Ok(())
}

/// The matrix and the right-hand side, which is the last column of the file.
fn system(path: &str) -> calibrex::Result<(Matrix, Vec<Rational>)> {
    let table = io::load(path, &io::Options::default())?.value;
    let (both, cols) = (table.matrix(), table.matrix().cols() - 1);
    Ok((Matrix::from_fn(both.rows(), cols, |row, col| both.get(row, col))?, both.column(cols)))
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
        _ => Err("this is run by benches/compare".into()),
    }
}
