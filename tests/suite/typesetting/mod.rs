//! LaTeX, HTML and PDF.

mod pages;
mod reading;
mod reports;
mod values;

use calibrex::analysis::{Analysis, Request, analyze};
use calibrex::engine::Value;
use calibrex::loss::Loss;
use calibrex::{Engine, Matrix};

/// Names that are markup, or that the default fonts lack.
const AWKWARD: [&str; 4] =
    [r"[1] \input{x} $5 or $6", "*a&b#c%d_e^f~", "<b>|\"q\" -- !` \\(x\\)", "ε 猫 é ą\n\n\u{1}"];

#[track_caller]
fn eval(expression: &str) -> Value {
    Engine::new().eval(expression).unwrap_or_else(|error| panic!("{expression}: {error}")).value
}

fn loss_named(names: [&str; 4]) -> Loss {
    let matrix = Matrix::from_rows([[0, 2, 5, 1], [1, 0, 2, 3], [3, 1, 0, 2], [2, 2, 1, 0]]);
    let names = names.map(String::from).to_vec();
    let loss = Loss::from(matrix.unwrap()).with_prediction_names(names.clone()).unwrap();
    loss.with_label_names(names).unwrap()
}

/// A report in which the loss, a prediction and a label all have this name.
fn report_naming(name: &str) -> Analysis {
    let scores = Matrix::from_rows([[1], [1], [1], [1]]).unwrap();
    let mut request = Request::new(loss_named([name; 4])).with_scores(scores).unwrap();
    request.loss_source = name.into();
    analyze(&request).unwrap()
}
