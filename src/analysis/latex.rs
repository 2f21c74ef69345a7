//! The report as LaTeX.

use itertools::Itertools;

use super::outline::Block;
use super::results::Analysis;
use crate::Result;
use crate::typeset::latex::{self, PACKAGES, environment, math, text};
use crate::typeset::{Phrase, phrase};

fn paragraph(sentences: impl IntoIterator<Item = Phrase>) -> String {
    format!("\\noindent\n{}", sentences.into_iter().map(|sentence| text(&sentence)).join("\n"))
}

/// Names are not hyphenated, so the lines are not justified.
fn small_print(paragraphs: impl IntoIterator<Item = Phrase>) -> String {
    let paragraphs = paragraphs.into_iter().map(|paragraph| text(&paragraph) + "\\par\n");
    format!("{{\\footnotesize\\raggedright\n{}}}", paragraphs.collect::<String>())
}

/// The advice is for the author, and is left out.
fn typeset(block: Block) -> Option<String> {
    let list =
        |heading: &str, items: Vec<String>| small_print([phrase![heading, items.join("; "), "."]]);
    Some(match block {
        Block::Facts(facts) => {
            small_print(facts.map(|(name, fact)| phrase![name, ": ", fact, "."]))
        }
        Block::Verdict(verdict) => format!("\\medskip{}", paragraph([verdict])),
        Block::Remarks(remarks) => paragraph(remarks),
        Block::Table { caption, table } => {
            let caption = caption.map(|text| format!("\\medskip{}\n", paragraph([text.into()])));
            let body = format!(
                "\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\n{}",
                latex::table(&table)
            );
            caption.unwrap_or_default() + &environment("center", None, &body)
        }
        Block::Curve(shown, cases) => {
            let formula = format!("{} {}", math(&shown.left_side()), latex::cases(&cases));
            let caption = shown.caption().map(|caption| paragraph([caption]) + "\n");
            format!("{}\\[\n{formula}\n\\]", caption.unwrap_or_default())
        }
        Block::Footnotes(notes) => small_print(notes.into_iter().map(Phrase::from)),
        Block::NotCompared(items) => list("Not compared: ", items),
        Block::LeftOut { parts, .. } => list("Left out: ", parts),
        Block::Advice(_) => return None,
    })
}

impl Analysis {
    /// The report as LaTeX, to `\input` in a document that uses amsmath and booktabs.
    ///
    /// A comparison is its table with the footnotes. Otherwise each surrogate has its level, the
    /// table of values and the formula of H, after the trade-off if the loss is a tree's.
    pub fn to_latex(&self) -> Result<String> {
        let blocks = self.blocks().into_iter().filter_map(typeset).join("\n\n");
        Ok(format!("{PACKAGES}\n\\par\n{blocks}"))
    }
}
