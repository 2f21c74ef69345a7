//! The surrogates, the link and the condition that `analyze` is given by name.

use itertools::Itertools;

use super::core::Engine;
use super::functions::OwnFunctions;
use crate::Error;
use crate::analysis::{NotCompared, Request};
use crate::calibration::{Condition, Link, Surrogate};
use crate::lang::builtins::{Call, Environment, Wanted, setting};
use crate::lang::eval::Definitions;
use crate::lang::syntax::{Diagnostic, Located, suggestion};
use crate::report::Answer;

/// Each name is built in, or that of a function in the file. The file's own comes first.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Named {
    pub definitions: OwnFunctions,
    pub surrogates: Vec<String>,
    pub link: Option<String>,
    /// It may be an expression in `q`, too.
    pub given: Option<String>,
}

/// Records a file's functions for one loss.
struct Recorder<'a> {
    definitions: &'a Definitions,
    environment: &'a Environment,
    scores: usize,
    labels: usize,
}

impl Recorder<'_> {
    /// For a name that is neither built in nor in the file.
    fn unknown(&self, name: &str, error: Error) -> Diagnostic {
        let own = self.definitions.own_functions().map(|(name, _)| name);
        let help = suggestion(name, own)
            .unwrap_or_else(|| "a function of your own must be in the file given to --with".into());
        Diagnostic::from(error).with_help(help)
    }

    fn with_size(&self, name: &str, error: Diagnostic) -> Diagnostic {
        error
            .with_note(format!("`{name}` was given {} scores; --scores sets how many", self.scores))
    }

    fn surrogate(&self, name: &str) -> Located<Surrogate> {
        if !self.definitions.defines(name) {
            return name.parse().map_err(|error| self.unknown(name, error));
        }
        let recorded = self.definitions.passing(name, "surrogate", self.environment, |call| {
            setting::surrogate(call, self.scores, self.labels)
        });
        Ok(match recorded.map_err(|error| self.with_size(name, error))? {
            // A report must tell it from the built-in one.
            Surrogate::Formula(formula) if name.parse::<Surrogate>().is_ok() => {
                Surrogate::Formula(formula.named(format!("your {name}")))
            }
            surrogate => surrogate,
        })
    }

    fn link(&self, name: &str) -> Located<Link> {
        if !self.definitions.defines(name) {
            return name.parse().map_err(|error| self.unknown(name, error));
        }
        let link = |call: &Call| setting::link(call, self.scores);
        let recorded = self.definitions.passing(name, "link", self.environment, link);
        recorded.map_err(|error| self.with_size(name, error))
    }

    fn condition(&self, text: &str) -> Located<Option<Condition>> {
        let record = |definitions: &Definitions, name| {
            let condition = |call: &Call| setting::condition(call, self.labels);
            definitions.passing(name, "given", self.environment, condition)
        };
        if self.definitions.defines(text) {
            return record(self.definitions, text);
        }
        if text.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
            return Err(
                self.unknown(text, Error::Invalid(format!("unknown condition `{text:.80}`")))
            );
        }
        record(&Definitions::parse("--given", &format!("fn given(q) = {text}"))?, "given")
    }

    /// Offers a comparison each function that works as phi(f, y), and says why the others do not.
    fn offer(&self, request: &mut Request, named: &Named) -> Located<()> {
        let is_spoken_for =
            |name: &str| [&named.link, &named.given].into_iter().flatten().any(|used| used == name);
        for (name, parameters) in self.definitions.own_functions() {
            let reason = match (parameters == 2).then(|| self.surrogate(name)) {
                _ if is_spoken_for(name) => continue,
                None => "a surrogate has two parameters, as in phi(f, y)".into(),
                Some(Ok(surrogate)) => {
                    request.offered.push(surrogate);
                    continue;
                }
                Some(Err(error)) => match error.cause() {
                    Error::Stopped(_) | Error::Bug(_) => return Err(error),
                    cause => format!("it fails as phi(f, y) on {} scores: {cause}", self.scores),
                },
            };
            request.passed_over.push(NotCompared { surrogate: name.into(), link: None, reason });
        }
        if request.offered.is_empty() && matches!(request.link, Link::Function(_)) {
            let error = Error::Invalid(format!("the link {} has no surrogate", request.link));
            let reasons = request.passed_over.iter();
            let notes = reasons.map(|tried| format!("`{}`: {}", tried.surrogate, tried.reason));
            let error = notes.fold(Diagnostic::from(error), Diagnostic::with_note);
            return Err(error.with_help("name one with --surrogate".to_owned()));
        }
        Ok(())
    }
}

impl Engine {
    /// The request with what the names stand for.
    #[doc(hidden)]
    pub fn resolve(
        &self,
        mut request: Request,
        named: &Named,
    ) -> Result<Answer<Request>, Diagnostic> {
        self.run(|| {
            let definitions = named.definitions.read()?;
            let environment = self.environment(definitions.folder(), Wanted::default());
            let [predictions, labels] = request.sides();
            let is_bayes = named.link.as_deref() == Some("bayes");
            let free_scores = if is_bayes { labels } else { predictions };
            let recorder = Recorder {
                definitions: &definitions,
                environment: &environment,
                scores: request.given_scores().unwrap_or(free_scores),
                labels,
            };
            if let Some(name) = &named.link {
                request.link = recorder.link(name)?;
            }
            if let Some(text) = &named.given {
                request.given = recorder.condition(text)?;
                request.given_source.clone_from(text);
            }
            if !named.surrogates.is_empty() {
                let surrogates = named.surrogates.iter().map(|name| recorder.surrogate(name));
                request.surrogates = surrogates.try_collect()?;
            } else if request.compare {
                request.surrogates.clear();
                recorder.offer(&mut request, named)?;
            }
            let mut warnings = environment.take_warnings();
            let mut names = named.surrogates.iter().chain(&named.link).chain(&named.given);
            if request.offered.is_empty() && !names.any(|name| definitions.defines(name)) {
                warnings.extend(unused(&named.definitions));
            }
            Ok(Answer { value: request, warnings })
        })
    }
}

fn unused(definitions: &OwnFunctions) -> Option<String> {
    let OwnFunctions::File(file) = definitions else { return None };
    Some(format!(
        "nothing in {} is used: name its functions with --surrogate, --link or --given",
        file.display()
    ))
}
