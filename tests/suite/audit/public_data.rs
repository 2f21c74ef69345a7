//! Certified values from NIST, and the expected output of trec_eval.

use std::collections::HashMap;
use std::fs;

use calibrex::audit::{self, Verdict};
use calibrex::formula;
use calibrex::metric::{Metric, Ties, Undefined};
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
fn the_univariate_sets_of_nist_have_their_certified_means_and_deviations() {
    for set in "Lew Lottery Mavro Michelso NumAcc1 NumAcc2 NumAcc3 NumAcc4 PiDigits".split(' ') {
        let text = read(&format!("data/nist-univariate/{set}.txt"));
        // The files come in two layouts. In both, only data has lines with a single number.
        let lone_number = |line: Vec<&str>| line.into_iter().exactly_one().ok()?.parse().ok();
        let sample: Vec<Rational> = fields(&text).filter_map(lone_number).collect();
        let certified = |names: [&str; 2]| {
            let line = fields(&text).find(|line| {
                names.iter().any(|name| {
                    line.contains(name)
                        && line.len() > 2
                        && line.last().unwrap().parse::<f64>().is_ok()
                })
            });
            q(line.unwrap().last().unwrap())
        };
        let deviation = |x: &[_]| formula::variance(x, 1).sqrt();
        let exact = formula::values(&sample, |x| [formula::mean(x), deviation(x)]).unwrap();
        for (exact, name) in exact.iter().zip_eq([["ybar:", "mean"], ["s:", "standardDeviation"]]) {
            let digits = exact.finite().unwrap().to_decimal(15).unwrap();
            assert_eq!(q(&digits), certified(name), "{name:?} of {set}");
        }

        let floats = sample.iter().map(Rational::to_f64).collect_vec();
        let count = floats.len() as f64;
        let mean = floats.iter().sum::<f64>() / count;
        let two_pass = floats.iter().map(|x| (x - mean).powi(2)).sum::<f64>();
        let textbook = floats.iter().map(|x| x * x).sum::<f64>() - count * mean * mean;
        let judge =
            |squares: f64| audit::stable(&floats, (squares / (count - 1.0)).sqrt(), deviation);
        assert_eq!(judge(two_pass).verdict(), Verdict::Pass, "{set}");
        if ["NumAcc3", "NumAcc4"].contains(&set) {
            assert_eq!(judge(textbook).verdict(), Verdict::Fail, "{set}");
        }
    }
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

/// The recipe of `docs/metrics.md`, from the judgements and the run's scores of one query.
fn as_trec_eval(
    metric: Metric,
    k: Option<usize>,
    judged: &HashMap<&str, f64>,
    run: &HashMap<&str, f64>,
) -> String {
    let k = k.unwrap_or(run.len().max(judged.len()));
    let label = |name| judged.get(name).copied().unwrap_or(0.0);
    let retrieved = run.keys().sorted().map(|name| (label(name), run[name]));
    let padding = std::iter::repeat_n((0.0, f64::MIN), k.saturating_sub(run.len()));
    let missed = judged.keys().filter(|name| !run.contains_key(*name));
    let (labels, scores): (Vec<f64>, Vec<f64>) =
        retrieved.chain(padding).chain(missed.map(|name| (label(name), f64::NEG_INFINITY))).unzip();
    let metric = metric.at(k).with_ties(Ties::Last).with_undefined(Undefined::Zero);
    format!("{:.4}", metric.evaluate(&labels, &scores).unwrap().unwrap().to_f64().unwrap())
}

/// The ideal ranking holds both documents, so NDCG is 1 / (1 + 1/log₂ 3).
#[test]
fn the_trec_eval_recipe_counts_relevant_documents_beyond_the_run() {
    let judged = HashMap::from([("a", 1.0), ("b", 1.0)]);
    let run = HashMap::from([("a", 0.5)]);
    assert_eq!(as_trec_eval(Metric::ndcg(), None, &judged, &run), "0.6131");
    assert_eq!(as_trec_eval(Metric::average_precision(), None, &judged, &run), "0.5000");
    assert_eq!(as_trec_eval(Metric::precision_at(1), Some(5), &judged, &run), "0.2000");
}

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
        let value = as_trec_eval(metric, k, &column(&judged, 3), &column(&run, 4));
        assert_eq!(value, line[2], "{measure} of query {query}");
        checked += 1;
    }
    assert_eq!(checked, 3 * (2 + 3 * 9));
}
