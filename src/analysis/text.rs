//! The report as text.

use std::fmt;

use itertools::Itertools;

use super::outline::Block;
use super::results::Analysis;

/// The longest line of prose.
const WIDTH: usize = 100;

/// Breaks prose into lines, each of which starts with the indent.
fn wrapped(text: &str, indent: &str) -> String {
    let lines = text.split(' ').map(String::from).coalesce(|line, word| {
        let fits = indent.len() + line.chars().count() + word.chars().count() < WIDTH;
        if fits { Ok(format!("{line} {word}")) } else { Err((line, word)) }
    });
    lines.map(|line| format!("{indent}{line}")).join("\n")
}

/// Every block but the first starts by ending the line before it.
fn write_block(f: &mut fmt::Formatter<'_>, block: &Block) -> fmt::Result {
    match block {
        Block::Facts(facts) => {
            write!(f, "{}", facts.iter().map(|(name, fact)| format!("{name:8}{fact}")).format("\n"))
        }
        Block::Verdict(verdict) => write!(f, "\n\n{verdict}"),
        Block::Remarks(lines) => lines.iter().try_for_each(|line| write!(f, "\n  {line}")),
        Block::Table { caption: Some(caption), table } => write!(f, "\n\n{caption}{table}"),
        Block::Table { caption: None, table } => write!(f, "\n{table}"),
        Block::Curve(shown, cases) => write!(f, "\n\n  {}{cases}", shown.heading()),
        Block::Footnotes(notes) => {
            write!(f, "\n\n{}", notes.iter().map(|note| wrapped(note, "  ")).format("\n"))
        }
        Block::NotCompared(lines) => {
            write!(f, "\n\nNot compared:")?;
            lines
                .iter()
                .try_for_each(|line| write!(f, "\n  {}", wrapped(line, "    ").trim_start()))
        }
        Block::LeftOut { parts, needs_time } => {
            let hint = if *needs_time { "\nA long --timeout allows more time." } else { "" };
            write!(f, "\n\nLeft out:\n  {}{hint}", parts.join("\n  "))
        }
        Block::Advice(advice) => write!(f, "\n\n{}", wrapped(advice, "")),
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blocks().iter().try_for_each(|block| write_block(f, block))
    }
}
