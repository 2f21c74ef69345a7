//! Sums and products over a range of integers: their values, and the steps about them.

use super::theory::BETWEEN;
use super::*;

/// A series with at most this many members is multiplied out.
const MOST_MEMBERS: usize = 1000;

/// The empty series, the operator that adds a member to one, and the one that takes it away.
fn operators(word: &str) -> [&'static str; 3] {
    if word == "sum" { ["0", "+", "-"] } else { ["1", "*", "/"] }
}

impl Theory<'_, '_> {
    /// The value of a series, given those of its arguments.
    pub(super) fn series_value(&mut self, term: Term, of: &[Value], depth: usize) -> Known<Value> {
        let ((word, parts), case) = (self.terms.applied(term), &self.case);
        if !of[0].is_whole(case.work)? || !of[1].is_whole(case.work)? {
            return Ok(None);
        }
        if let Some(value) = case.look_up(self.terms.function(term), of)? {
            return Ok(Some(value));
        }
        let length: Value = case.arithmetic().combine(of[1].copy(case.work)?, "-", &of[0])?.into();
        let count = match (case.signs(&length)?, length.numerator.as_unit()) {
            (0 | NEGATIVE, _) => 0,
            _ if length.numerator.is_zero() => 1,
            (_, Some(last)) if *last.numer() < MOST_MEMBERS.into() => 1 + term::count(last),
            _ => return Ok(None),
        };
        let [empty, join, _] = operators(word);
        let mut members = vec![self.terms.fill(empty, &[])?];
        for step in 0..count {
            let step = self.terms.number(BigInt::from(step).into());
            let index = self.terms.apply("+", &[parts[0], step]);
            members.push(self.terms.member(term, index)?);
        }
        let total = self.terms.apply(join, &members);
        self.evaluate(total, depth + 1)
    }

    /// The word and the arguments of a series, which have values. Those of its ends are whole.
    fn series(&mut self, term: Term) -> Checked<(&'static str, Vec<Term>)> {
        let (word, parts) = self.terms.applied(term);
        ensure!(word == "sum" || word == "product", Malformed: "this is not a series");
        parts[..2].iter().try_for_each(|&end| self.whole(end, "an end"))?;
        self.values(&parts, "the argument").map(|_| (word, parts))
    }

    /// A series has one of these signs if each of its members has, and also if it has no member.
    pub(super) fn series_atom(&mut self, term: Term) -> Checked<()> {
        let ((word, parts), name) = (self.series(term)?, self.terms.name(self.reader.token()?)?);
        let signs: &[_] = if word == "sum" { &["<="] } else { &[">", "distinct"] };
        let sign = self.reader.one_of(&[&["any", ">="], signs].concat())?;
        let (member, zero) = (self.terms.member(term, name)?, self.terms.fill("0", &[])?);
        let (relation, other) = if sign == "any" { ("=", member) } else { (sign, zero) };
        let goal = self.terms.compare(member, relation, other);
        let is_whole = self.within(|inner| {
            inner.declare(name, true)?;
            inner.grant(BETWEEN, &[parts[0], parts[1], name])?;
            let value = inner.evaluate(member, 0)?;
            inner.prove(Some(goal))?;
            value.map_or(Ok(false), |value| value.is_whole(inner.case.work))
        })?;
        let unknown = self.declare(term, is_whole)?;
        self.case.assume(unknown, if sign == "any" { ANY } else { signs::of(sign) })
    }

    /// A series is defined just where both its pieces are.
    pub(super) fn split(&mut self) -> Checked<()> {
        let (all, cut) = (self.term()?, self.term()?);
        let (word, parts) = self.series(all)?;
        self.whole(cut, "the cut")?;
        let [before, after] =
            ["(- $0 1)", "(+ $1 1)"].map(|t| self.terms.fill(t, &[parts[0], cut]));
        let is_inside = self.knows(BETWEEN, &[before?, parts[1], cut])?;
        ensure!(is_inside, "the cut is not known to be in the range");
        let head = self.terms.node(all).0.clone();
        let [left, right] = [[parts[0], cut], [after?, parts[1]]]
            .map(|ends| self.terms.make(head.clone(), [&ends, &parts[2..]].concat()));
        let [_, join, remove] = operators(word);
        let joined = self.terms.apply(join, &[left, right]);
        let [l, r, s] = [left, right, all].map(|series| self.evaluate(series, 0));
        match [l?, r?, s?].map(|value| value.is_some()) {
            [true, true, true] => self.grant("(= $0 $1)", &[all, joined]),
            [true, true, false] => self.enter(all, joined, "the series"),
            [has_left, has_right, true] if has_left != has_right => {
                let [known, other] = if has_left { [left, right] } else { [right, left] };
                let rest = self.terms.apply(remove, &[all, known]);
                self.enter(other, rest, "the quotient")
            }
            _ => Err(fault!(Unjustified: "two of the series and its pieces have no value")),
        }
    }
}
