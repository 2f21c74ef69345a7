//! The tables as text for people.

use std::fmt::Write;

use itertools::Itertools;

use super::{Builtin, Entry, GROUPS, find};

fn groups() -> impl Iterator<Item = (&'static str, Vec<&'static Builtin>)> {
    GROUPS
        .iter()
        .map(|&(heading, tables)| (heading, tables.iter().copied().flatten().collect_vec()))
        .filter(|(_, builtins)| !builtins.is_empty())
}

/// The names of all functions, by group.
pub(crate) fn overview() -> String {
    let section = |(heading, builtins): (&str, Vec<&'static Builtin>)| {
        let names = builtins.into_iter().map(|builtin| Entry::new(builtin).name()).collect_vec();
        format!("{heading}\n  {}", names.chunks(5).map(|line| line.join(", ")).join(",\n  "))
    };
    groups().map(section).join("\n\n")
}

/// All about one function.
pub(crate) fn help(name: &str) -> Option<String> {
    let Entry { builtin: Builtin { summary, example, .. }, forms } = find(name)?;
    Some(format!("{}\n\n{summary}\n\n    {example}", forms.iter().format("\n")))
}

/// The text of `docs/functions.md`.
pub(crate) fn markdown() -> String {
    let mut page = "# Functions\n\n\
        The built-in functions of the [claim language](language.md). An argument shown as `name=…` \
        is optional and is given by name; any other may be given by name too. Each example \
        evaluates to `true`.\n\n\
        `calibrex functions NAME` prints one entry, and `calibrex functions --markdown` this page."
        .to_owned();
    let cell = |text: &str| text.replace('|', "\\|");
    for (heading, builtins) in groups() {
        _ = write!(page, "\n\n## {heading}\n\n| Call | Value | Example |\n|---|---|---|");
        for builtin in builtins {
            let forms =
                Entry::new(builtin).forms.iter().map(|form| format!("`{form}`")).join("<br>");
            _ = write!(
                page,
                "\n| {forms} | {} | `{}` |",
                cell(builtin.summary),
                cell(builtin.example)
            );
        }
    }
    page
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claim::Expression;

    #[test]
    fn each_example_calls_its_function_and_is_true() {
        for builtin in groups().flat_map(|(_, builtins)| builtins) {
            let example = builtin.example;
            assert!(example.contains(&format!("{}(", Entry::new(builtin).name())), "{example}");
            let evaluated =
                Expression::parse("example", example).and_then(|it| it.evaluate(|_, _| {}));
            let (value, _) = evaluated.unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(value.to_string(), "true", "{example}");
        }
    }
}
