//! Errors that point at a place in a claim file.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::source::{Source, Span};
use crate::Error;
use crate::text::{one_line, printable};

/// An error in a claim file or an expression. It displays with the line at fault, the cause, and
/// the values of the case in which it arose.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    cause: Error,
    span: Option<Span>,
    source: Option<Arc<Source>>,
    notes: Vec<String>,
    help: Option<String>,
}

/// The result of work on a claim file.
pub(crate) type Located<T> = Result<T, Diagnostic>;

impl Diagnostic {
    pub(crate) fn invalid(span: Span, message: impl Into<String>) -> Self {
        Self::from(Error::Invalid(message.into())).at(span)
    }

    /// What went wrong, without the place.
    pub fn cause(&self) -> &Error {
        &self.0.cause
    }

    /// The line and the column, both from 1, if the error has a place.
    pub fn position(&self) -> Option<(usize, usize)> {
        Some(self.0.source.as_ref()?.position(self.0.span?))
    }

    /// Its place, unless that is known to be in another file.
    pub(crate) fn span_in(&self, source: &Arc<Source>) -> Option<Span> {
        self.0.span.filter(|_| self.0.source.as_ref().is_none_or(|own| Arc::ptr_eq(own, source)))
    }

    /// Gives the error a place, unless it has one.
    pub(crate) fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Says which file the error's place is in, unless that is known.
    pub(crate) fn within(mut self, source: &Arc<Source>) -> Self {
        if self.0.source.is_none() || self.0.span.is_none() {
            self.0.source = Some(source.clone());
        }
        self
    }

    /// Adds a note, unless recursion has piled up enough of them.
    pub(crate) fn with_context(self, note: impl FnOnce() -> String) -> Self {
        if self.0.notes.len() < 4 { self.with_note(note()) } else { self }
    }

    pub(crate) fn with_note(mut self, note: String) -> Self {
        self.0.notes.push(note);
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into();
        self
    }

    pub(crate) fn render(&self, renderer: &Renderer) -> String {
        let Details { cause, span, source, notes, help } = &*self.0;
        let title = one_line(&cause.to_string()).into_owned();
        let mut group = Group::with_title(Level::ERROR.primary_title(title));
        if let Some((source, span)) = source.as_ref().zip(*span) {
            let shown = source.surroundings(span);
            let (line, column) = source.position(span);
            let path = one_line(&source.name);
            let [before, marked, after] =
                [(shown.start, span.start), (span.start, span.end), (span.end, shown.end)]
                    .map(|(start, end)| printable(source.slice(Span { start, end })));
            let annotation =
                AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
            let snippet = Snippet::source(format!("{before}{marked}{after}"))
                .line_start(line)
                .annotation(annotation);
            // The renderer counts the column itself, which is wrong if the line was cut or escaped.
            group = match before.chars().count() + 1 == column {
                true => group.element(snippet.path(path)),
                false => group
                    .element(Origin::path(path).line(line).char_column(column))
                    .element(snippet),
            };
        }
        let group = group
            .elements(notes.iter().map(|note| Level::NOTE.message(one_line(note))))
            .elements(help.iter().map(|help| Level::HELP.message(one_line(help))));
        renderer.render(&[group])
    }
}

impl From<Error> for Diagnostic {
    fn from(cause: Error) -> Self {
        Self(Box::new(Details { cause, span: None, source: None, notes: Vec::new(), help: None }))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Diagnostic {}

impl crate::error::Caused for Diagnostic {
    fn cause(&self) -> &Error {
        &self.0.cause
    }
}

/// As `message`, `line`, `column` and `notes`.
impl serde::Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Fields<'a> {
            message: String,
            line: Option<usize>,
            column: Option<usize>,
            notes: &'a [String],
        }
        let (line, column) = self.position().unzip();
        let message = self.cause().to_string();
        Fields { message, line, column, notes: &self.0.notes }.serialize(serializer)
    }
}

/// Gives a place to the error of a result.
pub(crate) trait At<T> {
    fn at(self, span: Span) -> Located<T>;
}

impl<T, E: Into<Diagnostic>> At<T> for Result<T, E> {
    fn at(self, span: Span) -> Located<T> {
        self.map_err(|error| error.into().at(span))
    }
}

/// "did you mean …?", if one of the known names is close enough.
pub(crate) fn suggestion<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    if name.len() > 64 {
        return None;
    }
    let name = name.to_lowercase();
    let distances =
        known.into_iter().map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known));
    let (distance, nearest) = distances.min()?;
    (distance <= name.len().div_ceil(3) && distance < name.len())
        .then(|| format!("did you mean `{nearest}`?"))
}
