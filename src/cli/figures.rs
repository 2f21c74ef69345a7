//! `calibrex figures`.

use std::path::PathBuf;

use super::options::Global;
use super::output;
use super::status::{Failure, Status};
use crate::analysis;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder to write the files in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The items to rank in Figures 1a and 1b; Figure 1c has exact levels for up to two more
    #[arg(long, value_name = "R", default_value_t = 5, value_parser = clap::value_parser!(u8).range(3..=6))]
    items: u8,
    /// Write PDF files in place of SVG
    #[arg(long)]
    pdf: bool,
}

pub(super) fn run(arguments: Arguments, global: Global) -> Result<Status, Failure> {
    let mut written = Vec::new();
    for figure in analysis::figures(arguments.items.into())? {
        let mut path = arguments.folder.join(figure.file_name);
        if arguments.pdf {
            path.set_extension("pdf");
            output::write_file(&path, figure.to_pdf()?)?;
        } else {
            output::write_file(&path, figure.svg)?;
        }
        written.push(path.display().to_string());
    }
    if global.json {
        output::print_json(&serde_json::json!({"figures": written}));
    } else {
        output::print(written.join("\n"));
    }
    Ok(Status::Success)
}
