//! The lemmas and theorems of version 2, and the rules by which they are proved.

use super::case::Case;
use super::*;

const ITEMS: &[&str] =
    &["define", "theorem", "lemma", "algebra", "box", "forall", "curve", "polyhedral"];

/// Each kind of atom, its domain, and what is true of it there. An atom `sin` brings `cos` with it.
const ATOMS: &[(&str, &str, &str)] = &[
    ("exp", "(and)", "(> (exp $0) 0)"),
    ("log", "(> $0 0)", "(and)"),
    ("root", "(>= $0 0)", "(and (>= (root $0 $1) 0) (= (^ (root $0 $1) $1) $0))"),
    ("atan", "(and)", "(or (distinct $0 0) (= (atan $0) 0))"),
    ("sin", "(and)", CIRCLE),
];
const CIRCLE: &str = "(and (= (+ (^ (sin $0) 2) (^ (cos $0) 2)) 1)
    (or (distinct $0 0) (and (= (sin $0) 0) (= (cos $0) 1))))";
pub(super) const BETWEEN: &str = "(and (<= $0 $2) (<= $2 $1))";

pub(super) struct Theory<'r, 'a> {
    pub(super) reader: &'r mut Reader<'a>,
    pub(super) terms: Terms<'a>,
    pub(super) case: Case<'a>,
    /// The item that is being proved is here only if that is by induction, and has its measure.
    lemmas: HashMap<usize, (Statement, Option<Term>)>,
}

/// What a proof must show. Steps without one keep every point of the case.
type Goal = Option<Term>;

pub(super) fn version_2<'a>(reader: &mut Reader<'a>, work: &'a Work) -> Checked<String> {
    let (terms, case, mut printed) = (Terms::new(false, work), Case::new(work), Vec::new());
    let mut theory = Theory { reader, terms, case, lemmas: HashMap::new() };
    while printed.is_empty() || !theory.reader.is_next("end") {
        let reader = &mut *theory.reader;
        let old = OF_VERSION_1.iter().find(|kind| !ITEMS.contains(kind) && reader.is_next(kind));
        ensure!(old.is_none(), Malformed: "expected version 1 for this statement");
        match reader.one_of(ITEMS)? {
            "define" => theory.terms.define(reader)?,
            "forall" => printed.push(proof::forall(reader, work, proof::VERSION_2)?),
            "curve" => printed.push(curve::quadratic(reader, work)?),
            "polyhedral" => printed.push(polyhedral::polyhedral(reader, work)?),
            kind => printed.extend(theory.item(kind)?),
        }
    }
    Ok(printed.join("\n"))
}

impl Theory<'_, '_> {
    /// Checks a numbered item, and spells it if it is a theorem.
    fn item(&mut self, kind: &str) -> Checked<Option<String>> {
        let number = self.reader.count()?;
        ensure!(!self.lemmas.contains_key(&number), Malformed: "there are two lemmas {number}");
        let statement = match kind {
            "box" => boxes::lemma(&mut self.terms, self.reader)?,
            "algebra" => {
                // A formula of version 1 means the same in version 2.
                let start = *self.reader;
                let statement = self.terms.statement(self.reader)?;
                *self.reader = start;
                proof::forall(self.reader, self.terms.work, proof::VERSION_2).map(|_| statement)?
            }
            _ => self.lemma(number)?,
        };
        let printed = (kind == "theorem").then(|| spelling::spell(&self.terms, &statement));
        self.lemmas.insert(number, (statement, None));
        printed.transpose()
    }

    fn lemma(&mut self, number: usize) -> Checked<Statement> {
        let statement = self.terms.statement(self.reader)?;
        self.case = Case::new(self.terms.work);
        for name in &statement.names {
            self.declare(*name, statement.whole.contains(name))?;
        }
        if self.reader.accept("induction") {
            let measure = self.term()?;
            self.terms.check_names(&statement.names, measure)?;
            self.whole(measure, "the measure")?;
            self.lemmas.insert(number, (statement.clone(), Some(measure)));
        }
        self.prove(Some(statement.formula)).map(|()| statement)
    }

    /// Reads steps up to `done`, or with no goal up to `slope`.
    pub(super) fn prove(&mut self, goal: Goal) -> Checked<()> {
        let last = if goal.is_some() { "done" } else { "slope" };
        while !self.reader.accept(last) {
            match self.reader.token()? {
                "case" if goal.is_some() => self.distinguish(goal),
                "show" => self.show(),
                "use" => self.cite(),
                "divisor" => self.divisor(),
                "atom" => self.atom(),
                "replace" => self.replace(),
                "law" => self.law(),
                "rises" => self.rises(),
                "pick" => self.pick(),
                "gap" => self.gap(),
                "let" => self.bind(goal),
                "split" => self.split(),
                other => Err(unexpected(&format!("a step or `{last}`"), other)),
            }?;
        }
        let Some(goal) = goal.filter(|_| !self.case.is_absurd) else { return Ok(()) };
        verify!(self.truth(goal, 0)? == Some(true), "the goal is not known to be true")
    }

    /// Works on a copy of the case, which is then dropped.
    pub(super) fn within<T>(&mut self, steps: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let inner = self.case.inner()?;
        let outer = std::mem::replace(&mut self.case, inner);
        steps(self).inspect(|_| self.case = outer)
    }

    pub(super) fn term(&mut self) -> Checked<Term> {
        self.terms.term(self.reader, 0)
    }

    fn value(&mut self, term: Term, what: &str) -> Checked<Value> {
        self.evaluate(term, 0)?.ok_or_else(|| fault!(Unjustified: "{what} has no value"))
    }

    pub(super) fn values(&mut self, terms: &[Term], what: &str) -> Checked<Vec<Value>> {
        terms.iter().map(|&term| self.value(term, what)).collect()
    }

    pub(super) fn whole(&mut self, term: Term, what: &str) -> Checked<()> {
        verify!(self.value(term, what)?.is_whole(self.terms.work)?, "{what} is not whole")
    }

    pub(super) fn knows(&mut self, template: &'static str, given: &[Term]) -> Checked<bool> {
        let formula = self.terms.fill(template, given)?;
        Ok(self.truth(formula, 0)? == Some(true))
    }

    pub(super) fn grant(&mut self, template: &'static str, given: &[Term]) -> Checked<()> {
        let formula = self.terms.fill(template, given)?;
        self.learn(formula)
    }

    /// Gives a new unknown to a name, or to a function at arguments that are in its domain.
    pub(super) fn declare(&mut self, term: Term, is_whole: bool) -> Checked<Value> {
        let arguments = self.values(&self.terms.applied(term).1, "the argument")?;
        self.case.declare(self.terms.function(term), &arguments, is_whole)
    }

    /// Enters for a name, or for a function at its arguments, the value of a term that equals it.
    pub(super) fn enter(&mut self, term: Term, equal: Term, what: &str) -> Checked<()> {
        let arguments = self.values(&self.terms.applied(term).1, what)?;
        let value = self.value(equal, what)?;
        self.case.enter((self.terms.function(term), arguments.into(), value))
    }

    fn distinguish(&mut self, goal: Goal) -> Checked<()> {
        let comparison = self.terms.formula(self.reader, 0)?;
        let (relation, parts) = self.terms.applied(comparison);
        ensure!(RELATIONS.contains(&relation), Malformed: "`case` needs a comparison");
        let difference = self.value(parts[0], "a side of the comparison")?;
        self.within(|inner| inner.learn(comparison).and_then(|()| inner.prove(goal)))?;
        self.case.assume(difference, signs::of(relation) ^ ANY)
    }

    fn show(&mut self) -> Checked<()> {
        let formula = self.terms.formula(self.reader, 0)?;
        self.within(|inner| inner.prove(Some(formula)))?;
        self.learn(formula).map(|()| self.case.truths.extend([(formula, true)]))
    }

    fn cite(&mut self) -> Checked<()> {
        let number = self.reader.count()?;
        let given = self.reader.list(|reader| self.terms.term(reader, 0))?;
        ensure!(self.lemmas.contains_key(&number), "lemma {number} is not proved yet");
        let (Statement { names, whole, formula }, measure) = self.lemmas[&number].clone();
        ensure!(given.len() == names.len(), Malformed: "lemma {number} needs a term for each name");
        self.values(&given, "a given term")?;
        for (_, &term) in names.iter().zip(&given).filter(|(name, _)| whole.contains(name)) {
            self.whole(term, "a given term")?;
        }
        // No name ever changes its meaning, so this is the measure that the proof started with.
        if let Some(measure) = measure {
            let lower = self.terms.substitute(measure, &names, &given)?;
            self.whole(lower, "the measure")?;
            let falls = self.knows("(and (>= $0 0) (< $0 $1))", &[lower, measure])?;
            ensure!(falls, "the measure is not known to fall, and to stay at least 0");
        }
        let formula = self.terms.substitute(formula, &names, &given)?;
        self.learn(formula)
    }

    fn gap(&mut self) -> Checked<()> {
        let term = self.term()?;
        self.whole(term, "the term of the gap")?;
        self.grant("(or (<= $0 0) (>= $0 1))", &[term])
    }

    /// The goal is kept after the name is dropped, so it must hold whatever the name stands for.
    fn bind(&mut self, goal: Goal) -> Checked<()> {
        let (name, term) = (self.terms.name(self.reader.token()?)?, self.term()?);
        ensure!(self.evaluate(name, 0)?.is_none(), "the name is not new");
        let in_goal = goal.map_or(Ok(vec![]), |goal| self.terms.under(goal, true))?;
        ensure!(!in_goal.contains(&name), "the goal has the name");
        self.enter(name, term, "the term that is named")
    }

    fn divisor(&mut self) -> Checked<()> {
        let reciprocal = self.term().and_then(|term| self.terms.fill("(/ 1 $0)", &[term]))?;
        self.value(reciprocal, "the reciprocal of the divisor").map(drop)
    }

    fn atom(&mut self) -> Checked<()> {
        let term = self.term()?;
        let (word, parts) = self.terms.applied(term);
        if word == "sum" || word == "product" {
            return self.series_atom(term);
        }
        let kind = ATOMS.iter().find(|atom| atom.0 == word);
        let (_, domain, facts) = kind.ok_or_else(|| fault!(Malformed: "this is not an atom"))?;
        let arguments = self.values(&parts, "the argument")?;
        ensure!(self.knows(domain, &parts)?, "the argument is not known to be in the domain");
        self.declare(term, false)?;
        if word == "sin" {
            self.case.declare(("cos", None), &arguments, false)?;
        }
        self.grant(facts, &parts)
    }

    fn pick(&mut self) -> Checked<()> {
        let members = self.reader.list(|reader| self.terms.term(reader, 0))?;
        let best = self.reader.index(members.len())?;
        let values = self.values(&members, "a member")?;
        for &other in &members {
            let is_beaten = self.knows("(>= $0 $1)", &[members[best], other])?;
            ensure!(is_beaten, "the member that is picked is not known to be the greatest");
        }
        self.case.enter((("max", None), values[..].into(), values[best].clone()))
    }

    fn replace(&mut self) -> Checked<()> {
        let sides = [self.term()?, self.term()?];
        let values = self.values(&sides, "a side of the replacement")?;
        ensure!(self.knows("(= $0 $1)", &sides)?, "the replacement is not known to be equal");
        self.case.replace(&values[0], &values[1])
    }

    /// exp increases, and turns sums into products.
    fn law(&mut self) -> Checked<()> {
        let (left, right) = (self.side()?, self.side()?);
        let [products, sums] = [0, 1].map(|at| self.terms.apply("-", &[left[at], right[at]]));
        let values = self.values(&[sums, products], "a term of the law")?;
        let signs = self.case.signs(&values[0])? & self.case.signs(&values[1])?;
        values.into_iter().rev().try_for_each(|value| self.case.assume(value, signs))
    }

    /// A product of powers, and its logarithm.
    fn side(&mut self) -> Checked<[Term; 2]> {
        let Self { reader, terms, .. } = self;
        let mut totals = [terms.fill("1", &[])?, terms.fill("0", &[])?];
        for (times, term) in reader.list(|r| Ok((r.integer(terms.work)?, terms.term(r, 0)?)))? {
            let times = terms.number(times.into());
            let [power, logarithm] = match terms.applied(term) {
                ("exp", parts) => [term, parts[0]],
                ("log", parts) => [parts[0], term],
                _ => return Err(fault!(Malformed: "a law is about `exp` and `log`")),
            };
            totals[0] = terms.fill("(* $0 (^ $1 $2))", &[totals[0], power, times])?;
            totals[1] = terms.fill("(+ $0 (* $1 $2))", &[totals[1], logarithm, times])?;
        }
        Ok(totals)
    }

    /// The mean value theorem. Every function that has a derivative is continuous on its domain,
    /// so a term that is defined on the closed interval is continuous on it.
    fn rises(&mut self) -> Checked<()> {
        let name = self.terms.name(self.reader.token()?)?;
        let given = [self.term()?, self.term()?, name];
        self.values(&given[..2], "an end")?;
        ensure!(self.knows("(<= $0 $1)", &given)?, "the ends are not known to be in order");
        let function = self.term()?;
        let relation = self.reader.one_of(&["<", "<=", "=", ">=", ">"])?;
        let slope = derivative::of(&mut self.terms, function, name)?;
        let goal =
            self.terms.fill("0", &[]).map(|zero| self.terms.compare(slope, relation, zero))?;
        self.within(|inner| {
            inner.declare(name, false)?;
            inner.grant(BETWEEN, &given)?;
            inner.prove(None)?;
            inner.value(function, "the function, between the ends,")?;
            inner.grant("(and (< $0 $2) (< $2 $1))", &given)?;
            inner.prove(Some(goal))
        })?;
        let [from, to] = [0, 1].map(|at| self.terms.substitute(function, &[name], &[given[at]]));
        let change = self.terms.apply("-", &[to?, from?]);
        let change = self.value(change, "the function, at an end,")?;
        let tie = if self.knows("(< $0 $1)", &given)? { 0 } else { ZERO };
        self.case.assume(change, signs::of(relation) | tie)
    }
}
