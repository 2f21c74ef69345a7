//! The report as HTML.

use itertools::Itertools;

use super::outline::Block;
use super::results::Analysis;
use crate::Result;
use crate::typeset::html::{self, text};

/// It sets no colour but shades of grey that let the page through, so it suits any theme.
const STYLE: &str = include_str!("report.css");

fn words(plain: &str) -> String {
    text(&plain.into())
}

fn list(heading: &str, items: &[String]) -> String {
    let items: String = items.iter().map(|item| format!("<li>{}</li>\n", words(item))).collect();
    format!("<p>{heading}</p>\n<ul>\n{items}</ul>")
}

fn lay_out(block: Block) -> String {
    match block {
        Block::Facts(facts) => {
            let facts =
                facts.map(|(name, fact)| format!("<dt>{name}</dt><dd>{}</dd>\n", text(&fact)));
            format!("<dl>\n{}</dl>", facts.concat())
        }
        Block::Verdict(verdict) => format!(r#"<p class="verdict">{}</p>"#, text(&verdict)),
        Block::Remarks(remarks) => format!("<p>{}</p>", remarks.iter().map(text).join(" ")),
        Block::Table { caption, table } => {
            let caption = caption.map(|caption| format!("<p>{}</p>\n", words(caption)));
            format!(
                r#"{}<div class="grid">{}</div>"#,
                caption.unwrap_or_default(),
                html::table(&table)
            )
        }
        Block::Curve(shown, cases) => {
            let caption = shown.caption().map(|caption| format!("<p>{}</p>\n", text(&caption)));
            format!(
                r#"{}<div class="cases"><span>{}</span>{}</div>"#,
                caption.unwrap_or_default(),
                text(&shown.left_side()),
                html::cases(&cases)
            )
        }
        Block::Footnotes(notes) => {
            notes.iter().map(|note| format!(r#"<p class="note">{}</p>"#, words(note))).join("\n")
        }
        Block::NotCompared(items) => list("Not compared:", &items),
        Block::LeftOut { parts, needs_time } => {
            let hint = if needs_time { "\n<p>A long timeout allows more time.</p>" } else { "" };
            list("Left out:", &parts) + hint
        }
        Block::Advice(advice) => format!(r#"<p class="advice">{}</p>"#, words(&advice)),
    }
}

impl Analysis {
    /// Each plot is a picture of its own, so that they wrap in a narrow cell.
    #[cfg(feature = "plots")]
    fn pictures(&self) -> String {
        let picture = |plot| match crate::plot::render(&[plot]) {
            Ok(svg) => html::isolate_delimiters(&svg, "tspan"),
            Err(error) => {
                format!(r#"<p class="note">A plot is left out: {}.</p>"#, words(&error.to_string()))
            }
        };
        format!(r#"<div class="plots">{}</div>"#, self.plots().into_iter().map(picture).join("\n"))
    }

    /// The whole report as a fragment of HTML, such as a notebook shows. With the feature `plots`
    /// it has the plots too. It loads nothing, and runs no script.
    pub fn to_html(&self) -> Result<String> {
        let parts = self.blocks().into_iter().map(lay_out);
        #[cfg(feature = "plots")]
        let parts = parts.chain([self.pictures()]);
        Ok(format!(
            "<div class=\"calibrex tex2jax_ignore mathjax_ignore\">\n<style>\n{STYLE}</style>\n{}\n</div>",
            parts.format("\n")
        ))
    }
}
