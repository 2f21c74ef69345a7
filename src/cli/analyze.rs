//! `calibrex analyze`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::Global;
use super::reading::{READING, Reading};
use super::status::{Failure, Status};
use super::{output, paths};
use crate::analysis::{Omission, OmissionReason, Request};
use crate::calibration::{Baseline, Ties};
use crate::engine::Named;
use crate::io::{self, Layout, Loaded, ParentColumn};
use crate::{Control, Engine, Error, Rational};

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
    /// A name, such as quadratic, cross_entropy or crammer_singer, or a function phi(f, y) of the
    /// --with file; repeat it for several [default: quadratic]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    surrogate: Vec<String>,
    /// How scores become a prediction: argmax, bayes, or a function of the --with file
    /// [default: argmax]
    #[arg(long, value_name = "NAME")]
    link: Option<String>,
    /// Count only distributions whose best prediction leads every other by this much
    #[arg(long, value_name = "GAMMA", default_value = "0", allow_negative_numbers = true)]
    margin: Rational,
    /// Count only distributions q that meet a condition: a function of the --with file, or an
    /// expression such as 'max(q) >= 3/5'
    #[arg(long, value_name = "CONDITION")]
    given: Option<String>,
    /// A claim file that defines your own surrogates, links and conditions
    #[arg(long, value_name = "FILE.claim")]
    with: Option<PathBuf>,
    /// Set the surrogates and links that apply side by side, and recommend one
    #[arg(long)]
    compare: bool,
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
    /// Draw the curves, and a tree's trade-off, as FILE.svg or FILE.pdf
    #[arg(long, value_name = "FILE", value_parser = plot_path)]
    plot: Option<PathBuf>,
    /// Print the report as LaTeX, to input in a paper
    #[arg(long)]
    latex: bool,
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
    /// What the lines of a tree file hold: edges, children, parent_index or paths
    #[arg(long, value_name = "NAME", help_heading = READING)]
    layout: Option<Layout>,
    /// Whether a list of edges has a column of lengths
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true", help_heading = READING)]
    lengths: Option<bool>,
}

fn positive(text: &str) -> Result<Rational, String> {
    let value: Rational = text.trim().parse().map_err(|error: Error| error.to_string())?;
    if value.is_positive() { Ok(value) } else { Err("expected a positive number".into()) }
}

fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

fn plot_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    match path.extension().is_none() || ends_in(&path, "svg") || ends_in(&path, "pdf") {
        true => Ok(path),
        false => Err("plots are SVG or PDF, so the name must end in .svg or .pdf".into()),
    }
}

fn heed<T>(loaded: Loaded<T>) -> T {
    loaded.warnings.iter().for_each(output::warn);
    loaded.value
}

impl Arguments {
    /// `--csv loss.csv` is an easy slip, and would replace the loss by the report on it.
    fn check_outputs(&self) -> Result<(), Error> {
        let inputs =
            [&self.loss, &self.scores].into_iter().flatten().flat_map(|text| paths::named_in(text));
        let outputs = [("--csv", &self.csv), ("--plot", &self.plot)];
        let outputs = outputs.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?)));
        let files = [&self.tree, &self.with].into_iter().flatten().map(PathBuf::as_path);
        paths::require_distinct(inputs.chain(files), outputs)
    }

    fn into_request(self) -> Result<Request, Failure> {
        let options = io::Options {
            snap: self.snap,
            parent: self.parent,
            layout: self.layout,
            lengths: self.lengths,
            ..self.reading.into()
        };
        let (mut request, source) = match (self.tree, self.loss.unwrap_or_default()) {
            (Some(path), _) => (
                Request::for_tree(heed(io::load_tree(&path, &options)?))?,
                path.display().to_string(),
            ),
            (None, text) => (output::heed(Engine::new().subject(&text, &options)?), text),
        };
        request.loss_source = source;
        if let Some(text) = self.scores {
            request = request.with_scores(output::heed(Engine::new().scores(&text, &options)?))?;
            request.scores_source = text;
        }
        if let Some(depth) = self.depth {
            request = request.with_depth(depth)?;
        }
        request.ties = self.ties;
        request.baseline = self.baseline;
        request.margin = self.margin;
        request.compare = self.compare;
        request.eps = self.eps;
        request.radius = self.radius;
        request.q_max = self.q_max;
        let named = Named {
            definitions: self.with.into(),
            surrogates: self.surrogate,
            link: self.link,
            given: self.given,
        };
        Ok(output::heed(Engine::new().resolve(request, &named)?))
    }
}

/// The status that a missing part gives the command.
fn status(part: &Omission, has_timeout: bool) -> Status {
    match part.reason {
        OmissionReason::Refused(Error::Limit(_)) if part.is_essential => Status::BadInput,
        OmissionReason::OutOfTime if has_timeout => Status::Undecided,
        _ if part.is_essential => Status::Undecided,
        _ => Status::Success,
    }
}

pub(super) fn run(mut arguments: Arguments, global: Global) -> Result<Status, Failure> {
    let mut control = Control::new();
    if let Some(time) = global.timeout {
        // Stop a little early, so that there is time to print what was found.
        control = control.with_timeout(time - (time / 5).min(Duration::from_secs(2)));
    }
    let latex = arguments.latex;
    global.check_latex(latex)?;
    arguments.check_outputs()?;
    let csv = arguments.csv.take();
    let plot = arguments.plot.take();
    let mut request = arguments.into_request()?;
    request.needs_curves = global.json || csv.is_some() || plot.is_some();
    let report = Engine::new().with_control(control).analyze(&request)?;
    if global.json {
        output::print_json(&report);
    } else if latex {
        output::print(report.to_latex()?);
    } else {
        output::print(&report);
    }
    report.warnings.iter().for_each(output::warn);
    if let Some(path) = csv {
        output::write_file(&path, report.to_csv()?)?;
    }
    if let Some(path) = plot {
        let picture =
            if ends_in(&path, "pdf") { report.to_pdf()? } else { report.to_svg()?.into() };
        output::write_file(&path, picture)?;
    }
    let statuses =
        report.left_out.iter().map(|part| (status(part, global.timeout.is_some()), part));
    let failures = statuses.filter(|(status, _)| *status != Status::Success);
    let failures = failures
        .inspect(|(_, part)| output::warn(format_args!("left out {}: {}", part.what, part.reason)));
    Ok(failures.map(|(status, _)| status).max().unwrap_or(Status::Success))
}
