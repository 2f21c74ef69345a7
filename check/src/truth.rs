//! Formulas in the case at hand, in Kleene's logic. One is true, or false, only if it is so at
//! every point of the case.

use std::collections::HashSet;

use super::case::{ANY, Case, NEGATIVE, POSITIVE, Signs, ZERO};
use super::rejection::Checked;
use super::term::{Term, Terms};

/// The signs of left − right at which a comparison holds.
pub(super) fn signs_of(relation: &str) -> Signs {
    match relation {
        "<" => NEGATIVE,
        "<=" => NEGATIVE | ZERO,
        "=" => ZERO,
        ">=" => POSITIVE | ZERO,
        ">" => POSITIVE,
        _ => NEGATIVE | POSITIVE,
    }
}

fn recall(case: &Case, formula: Term) -> Option<bool> {
    case.layers().find_map(|known| known.truths.get(&formula)).copied()
}

pub(super) fn truth(case: &mut Case, terms: &Terms, root: Term) -> Checked<Option<bool>> {
    let mut unknown = HashSet::new();
    // Each formula waits with the place after the member that it last asked about.
    let mut pending = vec![(root, 0)];
    while let Some((formula, at)) = pending.pop() {
        case.pay(3)?;
        if unknown.contains(&formula) || recall(case, formula).is_some() {
            continue;
        }
        let (word, members) = terms.applied(formula);
        let last = members[..at].last().and_then(|&member| recall(case, member));
        let next = match word {
            "and" | "or" => (at < members.len() && last != Some(word == "or")).then_some(at),
            "not" | "if" if at == 0 => Some(0),
            "if" if at == 1 => last.map(|condition| if condition { 1 } else { 2 }),
            _ => None,
        };
        if let Some(next) = next {
            pending.extend([(formula, next + 1), (members[next], 0)]);
            continue;
        }
        let found = match word {
            "and" | "or" if last == Some(word == "or") => last,
            "and" | "or" => members.iter().all(|m| !unknown.contains(m)).then_some(word == "and"),
            "not" => last.map(|truth| !truth),
            "if" => last,
            _ => {
                let value = case.value(terms, members[0])?;
                let known = value.map_or(Ok(ANY), |value| case.signs(&value))?;
                let holding = known & signs_of(word);
                (holding == known || holding == 0).then_some(holding == known)
            }
        };
        match found {
            Some(truth) => drop(case.known.truths.insert(formula, truth)),
            None => drop(unknown.insert(formula)),
        }
    }
    Ok(recall(case, root))
}

/// Narrows the case to the points where the formula is true, or to more than those.
pub(super) fn learn(case: &mut Case, terms: &Terms, root: Term) -> Checked<()> {
    let mut seen = HashSet::new();
    let mut pending = vec![(root, true)];
    while let Some((formula, is_true)) = pending.pop() {
        if !seen.insert((formula, is_true)) {
            continue;
        }
        let (word, members) = terms.applied(formula);
        terms.pay(1 + members.len())?;
        match word {
            "not" => pending.push((members[0], !is_true)),
            "if" => {
                let branch = truth(case, terms, members[0])?.map(|holds| if holds { 1 } else { 2 });
                pending.extend(branch.map(|branch| (members[branch], is_true)));
            }
            "and" | "or" if (word == "and") == is_true => {
                pending.extend(members.iter().rev().map(|&member| (member, is_true)));
            }
            "and" | "or" => {
                let mut possible = Vec::new();
                for &member in members {
                    if possible.len() < 2 && truth(case, terms, member)? != Some(!is_true) {
                        possible.push((member, is_true));
                    }
                }
                case.is_absurd |= possible.is_empty();
                pending.extend(possible.first().filter(|_| possible.len() == 1));
            }
            _ => {
                if let Some(value) = case.value(terms, members[0])? {
                    case.assume(value, signs_of(word) ^ if is_true { 0 } else { ANY })?;
                }
            }
        }
    }
    Ok(())
}
