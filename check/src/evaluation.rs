//! Terms and formulas in the case at hand. A term has a value only if it is defined throughout the
//! case. A formula is true, or false, in Kleene's logic, only if it is so at every point.

use super::*;

impl Theory<'_, '_> {
    /// A value is remembered, since it stays right as the case narrows. The lack of one is not.
    pub(super) fn evaluate(&mut self, root: Term, depth: usize) -> Known<Value> {
        check_limit(depth, MAX_NESTING, "nesting")?;
        let mut pending = vec![root];
        while let Some(term) = pending.pop() {
            let ((head, parts), known) = (self.terms.node(term), &self.case.values);
            let parts = if *head == Head::Apply("if") { &[] } else { parts };
            self.terms.pay(1 + parts.len())?;
            match parts.iter().map(|part| known.get(part).cloned()).collect::<Option<Vec<_>>>() {
                _ if known.contains_key(&term) => {}
                None => pending.extend([term].iter().chain(parts.iter().rev())),
                Some(values) => {
                    let Some(value) = self.compute(term, &values, depth)? else { return Ok(None) };
                    self.case.values.insert(term, value);
                }
            }
        }
        Ok(self.case.values.get(&root).cloned())
    }

    fn compute(&mut self, term: Term, values: &[Value], depth: usize) -> Known<Value> {
        let ((head, parts), case) = (self.terms.node(term), &mut self.case);
        let value = match *head {
            Head::Defined(_) => return Ok(Some(values[0].clone())),
            Head::Number(..) => Fraction::constant(self.terms.as_number(term).unwrap_or_default()),
            Head::Apply("^") => case.arithmetic().power(&values[0], self.terms.degree(parts))?,
            Head::Apply(word @ ("+" | "-" | "*" | "/")) => {
                let mut result = values[0].copy(case.work)?;
                let operator = if word == "/" { "*" } else { word };
                for next in values[1..].iter().cloned() {
                    let next = if word == "/" { case.invert(&next, false)? } else { Some(next) };
                    let Some(next) = next else { return Ok(None) };
                    result = case.arithmetic().combine(result, operator, &next)?;
                }
                result
            }
            Head::Apply("if") => {
                let branch = self.branch(term, depth)?;
                return branch.map_or(Ok(None), |branch| self.evaluate(branch, depth + 1));
            }
            Head::Series(..) => return self.series_value(term, values, depth),
            Head::Name(_) | Head::Apply(_) => {
                return case.look_up(self.terms.function(term), values);
            }
        };
        value.numerator.pay(case.work).map(|()| Some(value.into()))
    }

    /// The term or the formula that an `if` selects.
    fn branch(&mut self, choice: Term, depth: usize) -> Known<Term> {
        let holds = self.truth(self.terms.node(choice).1[0], depth + 1)?;
        Ok(holds.map(|holds| self.terms.node(choice).1[if holds { 1 } else { 2 }]))
    }

    pub(super) fn truth(&mut self, root: Term, depth: usize) -> Known<bool> {
        check_limit(depth, MAX_NESTING, "nesting")?;
        let (word, members) = self.terms.applied(root);
        self.terms.pay(1 + members.len())?;
        let found = match word {
            _ if self.case.truths.contains_key(&root) => Some(self.case.truths[&root]),
            "not" => self.truth(members[0], depth + 1)?.map(|truth| !truth),
            "if" => self.branch(root, depth)?.map_or(Ok(None), |f| self.truth(f, depth + 1))?,
            "and" | "or" => {
                let (decisive, mut found) = (Some(word == "or"), Some(word == "and"));
                let mut members = members.into_iter();
                while let Some(member) = members.next().filter(|_| found != decisive) {
                    let truth = self.truth(member, depth + 1)?;
                    found = if truth == decisive { truth } else { found.and(truth) };
                }
                found
            }
            relation => {
                let difference = self.evaluate(members[0], depth)?;
                let known = difference.map_or(Ok(ANY), |value| self.case.signs(&value))?;
                let holding = known & signs::of(relation);
                (holding == known || holding == 0).then_some(holding == known)
            }
        };
        self.case.truths.extend(found.map(|truth| (root, truth)));
        Ok(found)
    }

    /// Records some of what follows from a formula that is true throughout the case.
    pub(super) fn learn(&mut self, root: Term) -> Checked<()> {
        let mut pending = vec![(root, true)];
        while let Some((formula, is_true)) = pending.pop() {
            let (word, members) = self.terms.applied(formula);
            self.terms.pay(1 + members.len())?;
            match word {
                "not" => pending.push((members[0], !is_true)),
                "if" => pending.extend(self.branch(formula, 0)?.map(|member| (member, is_true))),
                "and" | "or" if (word == "and") == is_true => {
                    pending.extend(members.iter().rev().map(|&member| (member, is_true)));
                }
                "and" | "or" => {
                    let mut possible = Vec::new();
                    for member in members {
                        if possible.len() < 2 && self.truth(member, 0)? != Some(!is_true) {
                            possible.push((member, is_true));
                        }
                    }
                    self.case.is_absurd |= possible.is_empty();
                    pending.extend(possible.first().filter(|_| possible.len() == 1));
                }
                _ => {
                    let Some(value) = self.evaluate(members[0], 0)? else { continue };
                    self.case.assume(value, signs::of(word) ^ if is_true { 0 } else { ANY })?;
                }
            }
        }
        Ok(())
    }
}
