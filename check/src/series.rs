//! The steps about sums and products over a range of integers.

use super::case::{Case, Value};
use super::theory::Theory;
use super::*;

/// The operator that joins the members of a series, and the one that takes a member away.
pub(super) fn operators(word: &str) -> [&'static str; 2] {
    if word == "sum" { ["+", "-"] } else { ["*", "/"] }
}

impl<'a> Theory<'a> {
    /// The word of a series, its parts, and the values of its arguments. The ends must be whole.
    fn series(
        &self,
        case: &mut Case,
        term: Term,
    ) -> Checked<(&'static str, Vec<Term>, Vec<Value>)> {
        let (word @ ("sum" | "product"), parts) = self.terms.applied(term) else {
            return Err(fault!(Malformed: "this is not a series"));
        };
        parts[1..3].iter().try_for_each(|&end| self.whole(case, end, "an end"))?;
        Ok((word, parts.to_vec(), self.values(case, &parts[1..], "the argument")?))
    }

    /// A series has these signs if each of its members has, and also if it has no member.
    pub(super) fn series_atom(
        &mut self,
        reader: &mut Reader<'a>,
        case: &mut Case,
        term: Term,
    ) -> Checked<()> {
        let (word, parts, arguments) = self.series(case, term)?;
        let name = self.terms.name(reader.token()?)?;
        let signs: &[_] = if word == "sum" { &["<="] } else { &[">", "distinct"] };
        let sign = reader.one_of(&[&["any", ">="], signs].concat())?;
        let (body, names) = self.terms.summand(parts[0]);
        let member = self.terms.substitute(body, &names, &[&[name], &parts[3..]].concat())?;

        let mut inner = case.inner()?;
        inner.declare(("", Some(name)), &[], true)?;
        self.grant(&mut inner, "(and (<= $0 $2) (<= $2 $1))", &[parts[1], parts[2], name])?;
        let is_whole = inner
            .value(&self.terms, member, 0)?
            .map_or(Ok(false), |f| f.is_whole(self.terms.work))?;
        let zero = self.terms.number(Number::zero());
        let (relation, other) = if sign == "any" { ("=", member) } else { (sign, zero) };
        let goal = self.terms.compare(member, relation, other);
        self.prove(reader, &mut inner, Some(goal))?;

        let unknown = case.declare((word, Some(parts[0])), &arguments, is_whole)?;
        case.assume(unknown, if sign == "any" { ANY } else { signs::of(sign) })
    }

    /// A series is defined just where both its pieces are.
    pub(super) fn split(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let (all, cut) = (self.terms.term(reader, 0)?, self.terms.term(reader, 0)?);
        let (word, parts, _) = self.series(case, all)?;
        self.whole(case, cut, "the cut")?;
        let is_inside =
            self.knows(case, "(and (<= (- $0 1) $2) (<= $2 $1))", &[parts[1], parts[2], cut])?;
        ensure!(is_inside, "the cut is not known to be in the range");
        let next = self.terms.fill("(+ $0 1)", &[cut])?;
        let [left, right] = [[parts[1], cut], [next, parts[2]]]
            .map(|ends| self.terms.apply(word, &[&parts[..1], &ends, &parts[3..]].concat()));
        let [join, remove] = operators(word);
        let [l, r, s] = [left, right, all].map(|series| case.value(&self.terms, series, 0));
        let (target, equal) = match (l?, r?, s?) {
            (Some(_), Some(_), Some(_)) => {
                let joined = self.terms.apply(join, &[left, right]);
                return self.grant(case, "(= $0 $1)", &[all, joined]);
            }
            (Some(_), Some(_), None) => (all, self.terms.apply(join, &[left, right])),
            (Some(_), None, Some(_)) => (right, self.terms.apply(remove, &[all, left])),
            (None, Some(_), Some(_)) => (left, self.terms.apply(remove, &[all, right])),
            _ => return Err(fault!(Unjustified: "two of the series and its pieces have no value")),
        };
        let value = self.value(case, equal, "the quotient")?;
        let (_, _, arguments) = self.series(case, target)?;
        case.enter(((word, Some(parts[0])), arguments.into(), value))
    }
}
