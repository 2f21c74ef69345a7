//! `calibrex analyze`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::{Either, Itertools};

use super::reading::{READING, Reading};
use super::{Failure, Global, Status, output};
use crate::analysis::{Omission, Reason, Report, Request};
use crate::calibration::{Baseline, Surrogate, Ties};
use crate::claim::Expression;
use crate::claim::value::Value;
use crate::error::require;
use crate::io::{self, Loaded, ParentColumn};
use crate::loss::{Loss, Tree, tree_loss, tree_scores};
use crate::{Error, Matrix, Rational};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true))]
pub(super) struct Arguments {
    /// A loss, with a row for each prediction, or a tree: a file, or an expression such as
    /// 'map_loss(4)'
    #[arg(long, value_name = "X", group = "subject")]
    loss: Option<String>,
    /// A file to read as a tree, even if its nodes are numbers
    #[arg(long, value_name = "FILE", group = "subject")]
    tree: Option<PathBuf>,
    /// The scores: a file or an expression [default: free scores]
    #[arg(long, value_name = "X")]
    scores: Option<String>,
    /// For a tree, use one score for the leaves under each node of this depth
    #[arg(long, conflicts_with = "scores")]
    depth: Option<usize>,
    /// quadratic, crammer_singer, weston_watkins or lee_lin_wahba; repeat it to compare them
    #[arg(long, value_name = "NAME", value_delimiter = ',', default_value = "quadratic")]
    surrogate: Vec<Surrogate>,
    /// Which of several maximal scores wins: first, or worst
    #[arg(long, value_name = "RULE", default_value_t)]
    ties: Ties,
    /// What the excess is measured against: all predictions, or those that the scores can pick
    #[arg(long, value_name = "all|scores", default_value_t)]
    baseline: Baseline,
    /// Where to tabulate, such as 1/4,0.5 [default: five shares of the largest excess]
    #[arg(long, value_delimiter = ',', allow_negative_numbers = true, value_parser = positive)]
    eps: Vec<Rational>,
    /// For the sample complexity: the bound R on the norm of the features
    #[arg(long, value_name = "R", default_value = "1", value_parser = positive)]
    radius: Rational,
    /// For the sample complexity: the bound on the summed norms of the labels' probabilities
    #[arg(long, value_name = "Q", default_value = "1", value_parser = positive)]
    q_max: Rational,
    /// Draw the curves, and a tree's trade-off
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Write the values as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Replace each entry by the simplest fraction that is at most this far away
    #[arg(long, value_name = "TOLERANCE", help_heading = READING)]
    snap: Option<Rational>,
    /// Which column of a list of edges holds the parent
    #[arg(long, value_name = "first|second", help_heading = READING)]
    parent: Option<ParentColumn>,
}

fn positive(text: &str) -> Result<Rational, String> {
    let value: Rational = text.trim().parse().map_err(|error: Error| error.to_string())?;
    if value.is_positive() { Ok(value) } else { Err("expected a positive number".into()) }
}

fn svg_path(text: &str) -> Result<PathBuf, String> {
    let is_svg =
        Path::new(text).extension().is_none_or(|ending| ending.eq_ignore_ascii_case("svg"));
    if is_svg { Ok(text.into()) } else { Err("plots are SVG, so the name must end in .svg".into()) }
}

fn heed<T>(loaded: Loaded<T>) -> T {
    loaded.warnings.iter().for_each(output::warn);
    loaded.value
}

/// The text as a path, unless it is an expression: that has a bracket, and no file ending.
fn as_path(text: &str) -> Option<&Path> {
    let path = Path::new(text);
    let ending = path.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
    let has_ending = !ending.is_empty() && ending.chars().all(char::is_alphabetic);
    (path.exists() || has_ending || !text.contains(['(', '['])).then_some(path)
}

/// The loss, and its tree if it has one.
type Subject = (Loss, Option<Arc<Tree>>);

fn of_tree(tree: Arc<Tree>) -> Result<Subject, Failure> {
    Ok((tree_loss(&tree)?, Some(tree)))
}

fn read_subject(text: &str, options: &io::Options) -> Result<Subject, Failure> {
    if let Some(path) = as_path(text) {
        return match heed(io::load_either(path, options)?) {
            Either::Left(table) => Ok((table.into_loss()?, None)),
            Either::Right(tree) => of_tree(tree.into()),
        };
    }
    let expression = Expression::parse("--loss", text)?;
    let tree = match expression.as_call() {
        Some(("tree_loss", arguments)) => {
            let values: Vec<Value> =
                arguments.iter().map(|(_, part)| super::evaluate(part)).try_collect()?;
            match &values[..] {
                [branching, alpha] => {
                    Tree::regular(&branching.to::<Vec<_>>()?, &alpha.to::<Vec<_>>()?)?.into()
                }
                _ => values[0].to()?,
            }
        }
        _ => match super::evaluate(&expression)? {
            Value::Tree(tree) => tree,
            value => return Ok((value.to()?, None)),
        },
    };
    of_tree(tree)
}

/// Scores from a file or an expression. Their rows are matched to the loss's by position, so
/// names that say otherwise are an error.
fn read_scores(text: &str, loss: &Loss, options: &io::Options) -> Result<Matrix, Failure> {
    let scores: Loss = match as_path(text) {
        Some(path) => heed(io::load(path, options)?).into_named()?,
        None => super::evaluate(&Expression::parse("--scores", text)?)?.to()?,
    };
    let has_names = (0..scores.rows()).any(|row| scores.prediction_name(row) != row.to_string());
    if has_names && scores.rows() == loss.rows() {
        let [ours, theirs] =
            [&scores, loss].map(|m| (0..m.rows()).map(|row| m.prediction_name(row)).collect_vec());
        let first_difference = ours.iter().zip(&theirs).position(|(a, b)| a != b);
        if let Some(row) =
            first_difference.filter(|_| ours.iter().sorted().eq(theirs.iter().sorted()))
        {
            return Err(Failure::bad_input(format!(
                "row {} is {:?} in the scores and {:?} in the loss: put the rows in the same order",
                row + 1,
                ours[row],
                theirs[row]
            )));
        }
    }
    Ok(scores.matrix().clone())
}

impl Arguments {
    /// `--csv loss.csv` is an easy slip, and would replace the loss by the report on it.
    fn check_outputs(&self) -> Result<(), Failure> {
        let named = [&self.loss, &self.scores].into_iter().flatten().map(Path::new);
        let inputs = named.chain(self.tree.as_deref()).filter_map(|path| path.canonicalize().ok());
        let inputs = inputs.collect_vec();
        for path in [&self.csv, &self.plot].into_iter().flatten() {
            require!(
                !path.canonicalize().is_ok_and(|path| inputs.contains(&path)),
                "{} is an input, and would be overwritten",
                path.display()
            );
        }
        Ok(())
    }
}

/// The status that a missing part gives the command.
fn status(part: &Omission, has_timeout: bool) -> Status {
    match part.reason {
        Reason::Refused(Error::Limit(_)) if part.is_essential => Status::BadInput,
        Reason::OutOfTime if has_timeout => Status::Undecided,
        _ if part.is_essential => Status::Undecided,
        _ => Status::Success,
    }
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    // Stop a little early, so that there is time to print what was found.
    let deadline =
        global.timeout.map(|time| Instant::now() + time - (time / 5).min(Duration::from_secs(2)));
    arguments.check_outputs()?;
    let options =
        io::Options { snap: arguments.snap, parent: arguments.parent, ..arguments.reading.into() };
    let ((loss, tree), loss_source) = match (arguments.tree, arguments.loss.unwrap_or_default()) {
        (Some(path), _) => {
            (of_tree(heed(io::load_tree(&path, &options)?).into())?, path.display().to_string())
        }
        (None, text) => (read_subject(&text, &options)?, text),
    };
    let (scores, scores_source) = match (arguments.scores, arguments.depth, &tree) {
        (Some(text), ..) => (read_scores(&text, &loss, &options)?, text),
        (None, Some(depth), Some(tree)) => {
            (tree_scores(tree, depth)?, format!("blocks at depth {depth}"))
        }
        (None, Some(_), None) => {
            return Err(Failure::bad_input("--depth is for a tree, and this loss is a matrix"));
        }
        (None, None, _) => (Matrix::identity(loss.rows())?, "free".into()),
    };
    let request = Request {
        loss,
        loss_source,
        scores,
        scores_source,
        tree,
        ties: arguments.ties,
        baseline: arguments.baseline,
        surrogates: arguments.surrogate.into_iter().unique_by(Surrogate::to_string).collect(),
        eps: arguments.eps.into_iter().sorted().dedup().collect(),
        radius: arguments.radius,
        q_max: arguments.q_max,
    };
    let report = Report::new(request, deadline, output::progress)?;
    if global.json {
        output::print_json(&report.to_json());
    } else {
        output::print(&report);
    }
    if let Some(path) = arguments.csv {
        output::write_file(&path, report.to_csv()?)?;
    }
    if let Some(path) = arguments.plot {
        output::write_file(&path, report.to_svg()?)?;
    }
    let statuses =
        report.left_out.iter().map(|part| (status(part, global.timeout.is_some()), part));
    let failures = statuses.filter(|(status, _)| *status != Status::Success);
    let failures = failures
        .inspect(|(_, part)| output::warn(format_args!("left out {}: {}", part.what, part.reason)));
    Ok(failures.map(|(status, _)| status).max().unwrap_or(Status::Success))
}
