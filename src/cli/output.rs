//! Everything that a command writes: results, warnings, progress and files.
//!
//! Colour is removed, and progress is left out, where the stream is not a terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const STRONG: Style = Style::new().bold();

static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {bar:30} {pos}/{len}");
    ProgressBar::no_length().with_style(style.expect("the template is valid"))
});

/// Held while a file is being written, so that the process does not end in the middle.
static WRITING: Mutex<()> = Mutex::new(());

static LOST_OUTPUT: OnceLock<io::Error> = OnceLock::new();

/// Prints a result, and a line break. A reader that has stopped listening is not an error.
pub(super) fn print(text: impl Display) {
    let text = format!("{text}\n");
    let written = BAR.suspend(|| anstream::stdout().write_all(text.as_bytes()));
    if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        _ = LOST_OUTPUT.set(error);
    }
}

pub(super) fn print_json(report: &serde_json::Value) {
    print(format_args!("{report:#}"));
}

pub(super) fn print_error(text: impl Display) {
    _ = BAR.suspend(|| writeln!(anstream::stderr(), "{text}"));
}

pub(super) fn warn(message: impl Display) {
    print_error(format_args!("{DOUBTFUL}warning{DOUBTFUL:#}: {message}"));
}

/// Shows that `done` of `total` parts are finished, once the work has gone on for a while.
pub(super) fn progress(done: usize, total: usize) {
    if BAR.elapsed() > Duration::from_millis(300) && !BAR.is_hidden() && !BAR.is_finished() {
        if BAR.length().is_none() {
            BAR.enable_steady_tick(Duration::from_millis(200));
        }
        BAR.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
    }
}

/// Writes a whole file or nothing, and makes its folder if need be.
pub(super) fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    let write = || {
        // Renaming over a link or a device would replace it, and not what it leads to.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.exists() && !path.is_file() {
            return std::fs::write(path, contents);
        }
        let folder =
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        file.write_all(contents.as_ref())?;
        file.persist(&path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| Failure::bad_input(format!("cannot write {}: {error}", path.display())))
}

/// Ends all output. No file is written after it.
pub(super) fn finish() -> Result<(), Failure> {
    std::mem::forget(WRITING.lock());
    BAR.finish_and_clear();
    LOST_OUTPUT
        .get()
        .map_or(Ok(()), |error| Err(Failure::bad_input(format!("cannot print: {error}"))))
}
