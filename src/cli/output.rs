//! Everything that a command writes: results, warnings, progress and files.
//!
//! All text is escaped on its way out, so that no file can send commands to the terminal. Colour is
//! added after that, and like progress it is left out where the stream is not a terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{process, thread};

use annotate_snippets::Renderer;
use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::status::{Failure, Status};
use crate::report::{TextLine, Tone};
use crate::text::printable;

static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {bar:30} {pos}/{len}");
    ProgressBar::no_length().with_style(style.expect("the template is valid"))
});

/// Held while a file is being written, so that the process does not end in the middle.
static WRITING: Mutex<()> = Mutex::new(());

static LOST_OUTPUT: OnceLock<io::Error> = OnceLock::new();

/// A stream that spells out control characters. What is written to it must be whole characters.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A reader that has stopped listening is not an error.
fn to_stdout(write: impl FnOnce() -> io::Result<()>) {
    if let Some(error) =
        BAR.suspend(write).err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
    {
        _ = LOST_OUTPUT.set(error);
    }
}

/// Prints as it is produced, so that a large value is never held as text. A line break follows.
pub(super) fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    to_stdout(|| {
        let mut out = BufWriter::with_capacity(1 << 16, Escaping(io::stdout()));
        write(&mut out)?;
        writeln!(out)?;
        out.flush()
    });
}

pub(super) fn print(text: impl Display) {
    print_with(|out| write!(out, "{text}"));
}

pub(super) fn print_json(report: &impl Serialize) {
    print_with(|out| Ok(serde_json::to_writer_pretty(out, report)?));
}

fn coloured(lines: &[TextLine]) -> String {
    let style = |tone| match tone {
        Tone::Plain => Style::new(),
        Tone::Good => AnsiColor::Green.on_default().bold(),
        Tone::Bad => AnsiColor::Red.on_default().bold(),
        Tone::Doubtful => AnsiColor::Yellow.on_default().bold(),
        Tone::Faint => Style::new().dimmed(),
        Tone::Strong => Style::new().bold(),
    };
    let piece = |(tone, text)| format!("{0}{text}{0:#}", style(tone));
    lines.iter().flat_map(|line| line.pieces().map(piece).chain(["\n".to_owned()])).collect()
}

pub(super) fn print_lines(lines: &[TextLine]) {
    to_stdout(|| anstream::stdout().write_all(coloured(lines).as_bytes()));
}

fn to_stderr(escaped: &str) {
    // Standard error has no buffer, and stripping colour on the way would write piece by piece.
    _ = BAR.suspend(|| match AutoStream::choice(&io::stderr()) {
        ColorChoice::Never => io::stderr().write_all(strip_str(escaped).to_string().as_bytes()),
        _ => anstream::stderr().write_all(escaped.as_bytes()),
    });
}

/// A usage error quotes the arguments, which may be the names of someone else's files.
pub(super) fn exit_with_usage(error: &clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit();
    }
    to_stderr(&printable(&error.render().to_string()));
    process::exit(error.exit_code())
}

pub(super) fn complain(line: &TextLine) {
    to_stderr(&coloured(std::slice::from_ref(line)));
}

pub(super) fn warn(message: impl Display) {
    complain(
        &TextLine::new(Tone::Doubtful, "warning").then(Tone::Plain, format_args!(": {message}")),
    );
}

/// Prints an error, and returns the status that it calls for.
pub(super) fn report(failure: &Failure) -> Status {
    to_stderr(&(failure.0.render(&Renderer::styled()) + "\n"));
    failure.status()
}

/// Prints the warnings of an answer, and returns its value.
pub(super) fn heed<T>(answer: crate::engine::Answer<T>) -> T {
    answer.warnings.iter().for_each(warn);
    answer.value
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
    let write = || {
        // Renaming over a link or a device would replace it, and not what it leads to.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.exists() && !path.is_file() {
            return std::fs::write(path, contents);
        }
        let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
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

/// Ends the process, whatever its other threads are waiting for.
pub(super) fn exit_out_of_time() -> ! {
    // Standard error may be blocked too, so the message gets a moment and no more.
    thread::spawn(|| writeln!(io::stderr(), "error: out of time"));
    thread::sleep(Duration::from_millis(50));
    let _writing = WRITING.lock();
    process::exit(Status::Undecided.code().into())
}
