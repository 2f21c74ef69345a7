//! What a comparison says: one row for each surrogate and link.

use itertools::Itertools;

use super::outline::Block;
use super::results::{Analysis, Comparison, NotCompared, Section};
use super::spelling::{cell, plain};
use crate::typeset::{Phrase, Table, phrase};

const KEY: &str = "The regret is how much more a prediction is expected to cost than the best one. \
    The level is the regret that can remain when the excess in the surrogate goes to 0. Each \
    surrogate measures its excess on its own scale, so a smaller factor does not make it better.";

impl Section {
    fn verdict(&self) -> &'static str {
        match (self.consistent, self.has_consistent_link) {
            (Some(true), _) => "consistent",
            (Some(false), Some(true)) => "not consistent, but another link is",
            (Some(false), Some(false)) => "not consistent, with any link",
            (Some(false), None) => "not consistent",
            (None, _) => "not settled",
        }
    }

    fn cells(&self) -> Vec<Phrase> {
        let level = self
            .level_range()
            .map_or("?".into(), |bounds| bounds.exact().map_or_else(|| bounds.phrase(), cell));
        let bound = match &self.regret_bound {
            Some(bound) if bound.is_best => bound.right_side(),
            Some(bound) => phrase![bound.right_side(), " *"],
            None if self.consistent == Some(false) => "no bound".into(),
            None => "?".into(),
        };
        let [surrogate, link] = [self.surrogate.to_string(), self.link.to_string()];
        vec![plain(&surrogate).into(), plain(&link).into(), level, bound, self.verdict().into()]
    }
}

impl Analysis {
    fn notes(&self, comparison: &Comparison) -> impl Iterator<Item = &'static str> {
        let any = |test: fn(&Section) -> bool| self.surrogates.iter().any(test);
        let notes = [
            (
                any(|row| row.regret_bound.as_ref().is_some_and(|bound| !bound.is_best)),
                "* This bound is proved, but a smaller factor may do.",
            ),
            (
                any(|row| row.regret_bound.is_none() && row.consistent != Some(false)),
                "? Nothing was proved here.",
            ),
            (comparison.bayes_is_argmax, "On this loss, Bayes decoding is the same as argmax."),
            (
                any(|row| row.has_free_scores) && any(|row| !row.has_free_scores),
                "The scores above are those of your link. The other links have free scores.",
            ),
            (true, KEY),
        ];
        notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note)
    }

    pub(super) fn comparison_blocks(&self, comparison: &Comparison) -> Vec<Block> {
        let table = Table {
            heading: ["surrogate", "link", "level", "regret ≤", "verdict"].map(Phrase::from).into(),
            rows: self.surrogates.iter().map(Section::cells).collect(),
        };
        let cause = |NotCompared { link, reason, .. }: &NotCompared| match link {
            Some(link) => format!(" with {link}: {reason}"),
            None => format!(": {reason}"),
        };
        let line = |shared: String| {
            let alike = comparison.not_compared.iter().filter(|other| cause(other) == shared);
            plain(&(alike.map(|other| &other.surrogate).join(", ") + &shared))
        };
        let lines = comparison.not_compared.iter().map(cause).unique().map(line).collect_vec();
        let mut blocks = vec![
            Block::Table { caption: None, table },
            Block::Footnotes(self.notes(comparison).collect()),
        ];
        blocks.extend((!lines.is_empty()).then_some(Block::NotCompared(lines)));
        blocks
    }
}
