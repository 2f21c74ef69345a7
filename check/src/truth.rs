//! Formulas in the case at hand, in Kleene's logic. One is true, or false, only if it is so at
//! every point of the case.

use super::case::Case;
use super::prelude::*;
use super::signs::{self, ANY};
use super::term::{Term, Terms};

pub(super) fn truth(case: &mut Case, terms: &Terms, formula: Term) -> Checked<Option<bool>> {
    truth_below(case, terms, formula, 0)
}

fn truth_below(case: &mut Case, terms: &Terms, root: Term, depth: usize) -> Checked<Option<bool>> {
    check_limit(depth, MAX_NESTING, "nesting")?;
    terms.pay(1 + terms.node(root).1.len())?;
    if let Some(&known) = case.truths.get(&root) {
        return Ok(Some(known));
    }
    let mut of = |member| truth_below(case, terms, member, depth + 1);
    let found = match terms.applied(root) {
        ("not", members) => of(members[0])?.map(|truth| !truth),
        ("if", members) => branch(members, of(members[0])?).map_or(Ok(None), of)?,
        (word @ ("and" | "or"), members) => {
            let (decisive, mut found) = (Some(word == "or"), Some(word == "and"));
            for &member in members {
                let truth = if found == decisive { break } else { of(member)? };
                found = if truth == decisive { truth } else { found.and(truth) };
            }
            found
        }
        (relation, difference) => {
            let known = case.value(terms, difference[0])?.map_or(Ok(ANY), |d| case.signs(&d))?;
            let holding = known & signs::of(relation);
            (holding == known || holding == 0).then_some(holding == known)
        }
    };
    case.truths.extend(found.map(|truth| (root, truth)));
    Ok(found)
}

/// The member of an `if` that its condition selects.
fn branch(members: &[Term], condition: Option<bool>) -> Option<Term> {
    condition.map(|holds| if holds { members[1] } else { members[2] })
}

/// Records some of what follows from a formula that is true throughout the case.
pub(super) fn learn(case: &mut Case, terms: &Terms, root: Term) -> Checked<()> {
    let mut pending = vec![(root, true)];
    while let Some((formula, is_true)) = pending.pop() {
        let (word, members) = terms.applied(formula);
        terms.pay(1 + members.len())?;
        match word {
            "not" => pending.push((members[0], !is_true)),
            "if" => {
                let selected = branch(members, truth(case, terms, members[0])?);
                pending.extend(selected.map(|member| (member, is_true)));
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
                let Some(value) = case.value(terms, members[0])? else { continue };
                case.assume(value, signs::of(word) ^ if is_true { 0 } else { ANY })?;
            }
        }
    }
    Ok(())
}
