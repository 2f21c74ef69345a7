//! Notices a matrix of rewards or similarities that was given in place of a loss.

use std::collections::HashMap;

use itertools::Itertools;

use crate::loss::Loss;

/// For each label, the row that predicts just that label, where that can be told.
fn own_rows(loss: &Loss) -> Vec<Option<usize>> {
    let predictions = (0..loss.rows()).map(|row| loss.prediction_name(row)).collect_vec();
    let labels = (0..loss.cols()).map(|col| loss.label_name(col)).collect_vec();
    let are_indices =
        |names: &[String]| names.iter().enumerate().all(|(at, name)| *name == at.to_string());
    if are_indices(&predictions) || are_indices(&labels) {
        return (0..loss.cols()).map(|col| (loss.rows() == loss.cols()).then_some(col)).collect();
    }
    let row_of: HashMap<&String, usize> = predictions.iter().zip(0..).collect();
    // `pred_cat` and `True cat` are about one class.
    let class = |name: &String| name.rsplit(['_', ' ']).next().unwrap_or(name).to_lowercase();
    let rows_of_class = predictions.iter().map(class).zip(0..).into_group_map();
    let alike = |label| rows_of_class.get(&class(label))?.iter().exactly_one().ok();
    labels.iter().map(|label| row_of.get(label).or_else(|| alike(label)).copied()).collect()
}

/// A warning if, for most labels, the right prediction has the largest entry.
pub(super) fn warning(loss: &Loss) -> Option<String> {
    // Most predictions are then no labels, as when they are rankings.
    if loss.rows() > 2 * loss.cols() {
        return None;
    }
    let entries = loss.numerators();
    let is_worst = |&(col, own): &(usize, Option<usize>)| {
        let column = || (0..loss.rows()).map(|row| entries.get(row, col));
        let own = own.map(|row| entries.get(row, col));
        own.is_some_and(|own| {
            column().all(|entry| entry <= own) && column().any(|entry| entry < own)
        })
    };
    let worst = own_rows(loss).into_iter().enumerate().filter(is_worst).count();
    (2 * worst > loss.cols()).then(|| {
        format!(
            "this looks like a matrix of rewards or similarities, not a loss: for {worst} of {} labels, \
             the right prediction has the largest entry. It was analyzed as a loss, where less is \
             better. To turn rewards into a loss, subtract them from the largest",
            loss.cols()
        )
    })
}
