//! Formulas in the case at hand, in Kleene's logic. One is true, or false, only if it is so at
//! every point of the case.

use super::case::Case;
use super::*;

/// `None` if it is not known.
type Truth = Option<bool>;

pub(super) fn truth(case: &mut Case, terms: &Terms, root: Term, depth: usize) -> Checked<Truth> {
    check_limit(depth, MAX_NESTING, "nesting")?;
    terms.pay(1 + terms.node(root).1.len())?;
    if let Some(&known) = case.truths.get(&root) {
        return Ok(Some(known));
    }
    let mut of = |member| truth(case, terms, member, depth + 1);
    let found = match terms.applied(root) {
        ("not", members) => of(members[0])?.map(|truth| !truth),
        ("if", members) => {
            of(members[0])?.map_or(Ok(None), |yes| of(members[if yes { 1 } else { 2 }]))?
        }
        (word @ ("and" | "or"), members) => {
            let (decisive, mut found) = (Some(word == "or"), Some(word == "and"));
            for &member in members {
                let truth = if found == decisive { break } else { of(member)? };
                found = if truth == decisive { truth } else { found.and(truth) };
            }
            found
        }
        (relation, difference) => {
            let known =
                case.value(terms, difference[0], depth)?.map_or(Ok(ANY), |d| case.signs(&d))?;
            let holding = known & signs::of(relation);
            (holding == known || holding == 0).then_some(holding == known)
        }
    };
    case.truths.extend(found.map(|truth| (root, truth)));
    Ok(found)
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
                let Some(yes) = truth(case, terms, members[0], 0)? else { continue };
                pending.push((members[if yes { 1 } else { 2 }], is_true));
            }
            "and" | "or" if (word == "and") == is_true => {
                pending.extend(members.iter().rev().map(|&member| (member, is_true)));
            }
            "and" | "or" => {
                let mut possible = Vec::new();
                for &member in members {
                    if possible.len() < 2 && truth(case, terms, member, 0)? != Some(!is_true) {
                        possible.push((member, is_true));
                    }
                }
                case.is_absurd |= possible.is_empty();
                pending.extend(possible.first().filter(|_| possible.len() == 1));
            }
            _ => {
                let Some(value) = case.value(terms, members[0], 0)? else { continue };
                case.assume(value, signs::of(word) ^ if is_true { 0 } else { ANY })?;
            }
        }
    }
    Ok(())
}
