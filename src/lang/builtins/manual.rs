//! The tables as text for people.

#![cfg_attr(not(feature = "cli"), allow(dead_code))]

use std::fmt::Write;

use itertools::Itertools;

use super::record::{Builtin, Entry};
use super::table::GROUPS;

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

/// The summary, and what else the record says that a user should know.
fn description(builtin: &Builtin) -> String {
    let mut text = builtin.summary.to_owned();
    if let Some(symbolic) = builtin.symbolic {
        let names = symbolic.parameters.iter().map(|name| format!("`{name}`")).join(", ");
        text += &format!(" In a proof, {names} may hold variables.");
    }
    if builtin.certificate.is_some() {
        text += " It has a certificate.";
    }
    text
}

/// Each way to call a function, or the name of a constant.
fn usages(entry: &Entry) -> Vec<String> {
    if entry.is_constant() {
        return vec![entry.name().to_owned()];
    }
    entry.forms.iter().map(ToString::to_string).collect()
}

/// All about one function.
pub(crate) fn help_on(entry: &Entry) -> String {
    let builtin = entry.builtin;
    format!("{}\n\n{}\n\n    {}", usages(entry).join("\n"), description(builtin), builtin.example)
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
                usages(&Entry::new(builtin)).iter().map(|form| format!("`{form}`")).join("<br>");
            _ = write!(
                page,
                "\n| {forms} | {} | `{}` |",
                cell(&description(builtin)),
                cell(builtin.example)
            );
        }
    }
    page
}
