//! What a report says, in order.

use itertools::Itertools;

use super::effort;
use super::outline::Block;
use super::results::{Analysis, Depth, MatrixSummary};
use super::spelling::{cell, plain, short};
use crate::Extended;
use crate::typeset::Token::Signs;
use crate::typeset::{Phrase, Table, phrase};

impl Analysis {
    fn facts(&self) -> Block {
        let Self { loss, scores, ties, baseline, .. } = self;
        let summary = |of: &MatrixSummary, shape: String| {
            let rank = of.rank.map_or(String::new(), |rank| format!(", rank {rank}"));
            phrase![format!("{}: {shape}{rank}", plain(&of.source))]
        };
        let mut rules = vec![phrase![format!("ties {ties}, baseline {baseline}")]];
        if self.margin.is_positive() {
            rules.push(phrase![", margin ", short(self.margin.clone())]);
        }
        rules.extend(self.given.iter().map(|given| phrase![", given ", plain(given)]));
        Block::Facts([
            ("Loss", summary(loss, format!("{} predictions × {} labels", loss.rows, loss.columns))),
            ("Scores", summary(scores, format!("{} × {}", scores.rows, scores.columns))),
            ("Rules", rules.into_iter().collect()),
        ])
    }

    fn trade_off_blocks(&self) -> Vec<Block> {
        let order_may_matter = !self.trade_off.iter().all(|row| row.order.is_ruled_out());
        let line = |[depth, blocks, level, in_any_order, weight, eps]: [Phrase; 6]| {
            let in_any_order = order_may_matter.then_some(in_any_order);
            [depth, blocks, level].into_iter().chain(in_any_order).chain([weight, eps]).collect()
        };
        let heading = line([
            "depth".into(),
            "blocks".into(),
            "level".into(),
            "in any order".into(),
            phrase!["weight of ", Signs("ε²")],
            phrase!["at ", Signs("ε")],
        ]);
        let cells = |row: &Depth| {
            let if_known = |value: Option<Extended>| value.as_ref().map_or("?".into(), cell);
            line([
                row.depth.to_string().into(),
                row.blocks.to_string().into(),
                cell(&row.level.clone().into()),
                if_known(row.order.level_in_any_order.clone().map(Extended::from)),
                if_known(row.weight.clone()),
                row.eps.clone().map(short).unwrap_or_default(),
            ])
        };
        let mut blocks = vec![Block::Table {
            caption: Some("The trade-off in Theorem 3, with one score for each block of leaves:"),
            table: Table { heading, rows: self.trade_off.iter().map(cells).collect() },
        }];
        let rows = self.trade_off.iter().filter(|row| row.order.depends_on_order == Some(true));
        let depths = rows.map(|row| row.depth).join(", ");
        if !depths.is_empty() {
            blocks.push(Block::Remarks(vec![phrase![format!(
                "At depth {depths}, the level depends on the order of the leaves: the first in a \
                 block wins."
            )]]));
        }
        blocks
    }

    pub(super) fn blocks(&self) -> Vec<Block> {
        let mut blocks = vec![self.facts()];
        if !self.trade_off.is_empty() {
            blocks.extend(self.trade_off_blocks());
        }
        match &self.comparison {
            Some(comparison) => blocks.extend(self.comparison_blocks(comparison)),
            None => {
                blocks.extend(self.surrogates.iter().flat_map(|part| self.section_blocks(part)))
            }
        }
        if !self.left_out.is_empty() {
            let parts = || self.left_out.iter();
            blocks.push(Block::LeftOut {
                parts: parts()
                    .map(|part| format!("{}: {}", plain(&part.what), part.reason))
                    .collect(),
                needs_time: parts().any(|part| effort::needs_time(&part.reason)),
            });
        }
        let advice = self.comparison.iter().map(|comparison| plain(&comparison.advice));
        blocks.extend(advice.map(Block::Advice));
        blocks
    }
}
