//! The sentence or two that end a comparison. They say only what its sections have proved.

use itertools::Itertools;

use super::results::{Analysis, Defeat, Section};
use super::spelling::{link_in_words, short};
use crate::calibration::{Baseline, Link};

/// A distribution with more labels than this is too long for a sentence.
const LABELS_NAMED: usize = 3;

/// `it can pick "a" although "b" would cost 1/4 less, when …`.
fn mistake(Defeat { chosen, better, labels, .. }: &Defeat) -> String {
    let when = match labels.len() <= LABELS_NAMED {
        true => format!(", when {}", labels.iter().format(", ")),
        false => String::new(),
    };
    let saving = short(&chosen.risk - &better.risk).to_string().replace('≈', "about ");
    format!(
        "it can pick \"{}\" although \"{}\" would cost {saving} less{when}",
        chosen.name, better.name
    )
}

impl Section {
    fn in_words(&self) -> String {
        format!("{} with {}", self.surrogate, link_in_words(&self.link))
    }

    /// The most that it can cost, if that is known.
    fn ceiling(&self) -> Option<String> {
        let exact = self.level.as_ref().map(|level| short(level.clone()).to_string());
        let exact = exact.filter(|level| !level.starts_with('≈'));
        exact.or_else(|| Some(self.level_range()?.ceiling()))
    }

    /// What speaks against a surrogate that is not known to be consistent.
    fn caution(&self) -> String {
        let subject = self.in_words();
        match (self.consistent, &self.worst_case, self.ceiling()) {
            (Some(_), Some(case), _) if case.is_limit => format!(
                "Take care with {subject}: towards the edge of the condition, scores that are all \
                 but the best can pick \"{}\" over \"{}\".",
                case.chosen.name, case.better.name
            ),
            (Some(_), Some(case), _) => {
                format!("Avoid {subject}: however well it is trained, {}.", mistake(case))
            }
            (Some(_), None, _) => format!("Avoid {subject}, which is not consistent."),
            (None, _, Some(most)) => format!(
                "It is not settled whether {subject} is consistent, but its level is at most {most}."
            ),
            (None, _, None) => format!("It is not settled whether {subject} is consistent."),
        }
    }
}

impl Analysis {
    fn recipe(&self, section: &Section) -> String {
        let is_restricted_elsewhere = self.surrogates.iter().any(|other| !other.has_free_scores);
        let scores = match section.has_free_scores && is_restricted_elsewhere {
            true => " on free scores",
            false => "",
        };
        let rule = match &section.link {
            Link::Argmax => "argmax (the largest score)".into(),
            Link::Bayes => {
                "Bayes decoding (the least expected loss under the model's probabilities)".into()
            }
            link => link_in_words(link),
        };
        format!("{}{scores} and predict by {rule}", section.surrogate)
    }

    /// What a prediction is measured against, and on which distributions.
    fn the_best(&self) -> String {
        let among = if self.baseline == Baseline::All { "" } else { " that it can pick" };
        let margin = (self.margin.is_positive())
            .then(|| format!("the best prediction leads every other by {}", self.margin));
        let given = self.given.iter().map(|name| format!("the labels' probabilities meet {name}"));
        match margin.into_iter().chain(given).join(" and ") {
            conditions if conditions.is_empty() => format!("the best prediction{among}"),
            conditions => format!("the best prediction{among}, wherever {conditions}"),
        }
    }

    /// The sections are in order of preference: the user's own, and then what most people train with.
    pub(super) fn advice(&self) -> String {
        let sections = &self.surrogates;
        let Some(best) = sections.iter().position(|section| section.consistent == Some(true))
        else {
            return self.advice_without_consistency();
        };
        let advice = format!(
            "Train with {}: a model that reaches the least surrogate risk then makes {}.",
            self.recipe(&sections[best]),
            self.the_best()
        );
        [advice].into_iter().chain(sections[..best].first().map(Section::caution)).join(" ")
    }

    fn advice_without_consistency(&self) -> String {
        let known = self.surrogates.iter().filter_map(|section| {
            Some((section.level_range()?.upper.finite()?.clone(), section.ceiling()?, section))
        });
        let Some((_, most, safest)) = known.min_by(|a, b| a.0.cmp(&b.0)) else {
            return "No level was found, so there is nothing to recommend.".into();
        };
        let is_settled = self.surrogates.iter().all(|section| section.consistent.is_some());
        let verdict = if is_settled { "is" } else { "is proved to be" };
        // Free scores can be the expected losses themselves, with their signs changed.
        let remedy = match safest.has_free_scores {
            true => "",
            false => " with these scores, though quadratic with free scores would be",
        };
        format!(
            "None of those compared {verdict} consistent{remedy}. The best guarantee is to train \
             with {}: a model that reaches the least surrogate risk then costs at most {most} more than {}.",
            self.recipe(safest),
            self.the_best()
        )
    }
}
