//! Certified values from NIST, and the expected output of trec_eval.

use std::collections::HashMap;
use std::fs;

use calibrex::metric::{Metric, Ties};
use calibrex::{Matrix, Rational};
use itertools::Itertools;

use crate::support::{q, shared};

fn read(path: &str) -> String {
    fs::read_to_string(shared(path)).unwrap()
}

fn fields(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().map(|line| line.split_whitespace().collect_vec()).filter(|line| !line.is_empty())
}

#[test]
#[ignore = "reads public data from beside the repository"]
fn lstsq_gives_every_certified_coefficient_of_nist() {
    let sets =
        "Filip Longley NoInt1 NoInt2 Norris Pontius Wampler1 Wampler2 Wampler3 Wampler4 Wampler5";
    for set in sets.split(' ') {
        let text = read(&format!("data/nist-strd/{set}.dat"));
        let (header, data) = text.rsplit_once("Data:").unwrap();
        let certified = fields(header)
            .filter(|line| line.len() == 3)
            .filter_map(|line| Some((line[0].strip_prefix('B')?.parse().ok()?, q(line[1]))))
            .collect::<Vec<(i64, Rational)>>();
        let rows =
            fields(data).skip(1).map(|line| line.into_iter().map(q).collect_vec()).collect_vec();
        let predictor = |row: &[Rational], index: i64| match (row.len(), index) {
            (2, _) | (_, 0) => row[1].pow(index).unwrap(),
            _ => row[index as usize].clone(),
        };
        let design = Matrix::from_fn(rows.len(), certified.len(), |i, j| {
            predictor(&rows[i], certified[j].0)
        });
        let solution = design.unwrap().lstsq(&rows.iter().map(|row| row[0].clone()).collect_vec());
        assert!(!certified.is_empty());
        for (got, (index, expected)) in solution.unwrap().iter().zip_eq(&certified) {
            assert_eq!(got.to_decimal(15), expected.to_decimal(15), "B{index} of {set}");
        }
    }
}

/// trec_eval breaks ties by decreasing document name, and counts relevant documents that were not
/// retrieved: here they have the score −∞, below the cut-off.
#[test]
#[ignore = "reads public data from beside the repository"]
fn the_metrics_give_what_trec_eval_prints() {
    let [judged, run, printed] = ["qrels.test", "results.test", "out.test.aq"]
        .map(|name| read(&format!("data/trec-eval/{name}")));
    let mut checked = 0;
    for line in fields(&printed).filter(|line| line[1] != "all") {
        let (measure, query) = (line[0], line[1]);
        let (metric, k) = match measure.rsplit_once('_').unwrap_or((measure, "")) {
            ("map", "") => (Metric::average_precision(), None),
            ("ndcg", "") => (Metric::ndcg(), None),
            ("map_cut", k) => (Metric::average_precision(), k.parse().ok()),
            ("ndcg_cut", k) => (Metric::ndcg(), k.parse().ok()),
            ("P", k) => (Metric::precision_at(1), k.parse().ok()),
            _ => continue,
        };
        let column = |text, value: usize| -> HashMap<&str, f64> {
            fields(text)
                .filter(|line| line[0] == query)
                .map(|line| (line[2], line[value].parse().unwrap()))
                .collect()
        };
        let (labels, scores) = (column(&judged, 3), column(&run, 4));
        if k.is_some_and(|k: usize| k > scores.len()) {
            continue;
        }
        let metric = metric.at(k.unwrap_or(scores.len())).with_ties(Ties::Last);
        let documents = labels.keys().chain(scores.keys()).sorted().dedup();
        let (labels, scores): (Vec<f64>, Vec<f64>) = documents
            .map(|name| {
                (labels.get(name).unwrap_or(&0.0), scores.get(name).unwrap_or(&f64::NEG_INFINITY))
            })
            .unzip();
        let value = metric.evaluate(&labels, &scores).unwrap().unwrap();
        assert_eq!(
            format!("{:.4}", value.to_f64().unwrap()),
            line[2],
            "{measure} of query {query}"
        );
        checked += 1;
    }
    assert_eq!(checked, 3 * (2 + 3 * 8));
}
