//! The lemmas and theorems of version 2, and the rules by which they are proved.

use super::case::{Case, Value};
use super::truth::{learn, truth};
use super::*;

pub(super) const ITEMS: &[&str] = &["define", "theorem", "lemma", "algebra", "box"];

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

pub(super) struct Theory<'a> {
    pub(super) terms: Terms<'a>,
    /// Each statement, and those of its names that are whole.
    lemmas: HashMap<usize, (Statement, BTreeSet<Term>)>,
    /// The item that is being proved by induction, and its measure.
    induction: Option<(usize, Term)>,
}

/// What a proof must show. Steps without one keep every point of the case.
type Goal = Option<Term>;

impl<'a> Theory<'a> {
    pub(super) fn new(work: &'a Work) -> Self {
        Self { terms: Terms::new(false, work), lemmas: HashMap::new(), induction: None }
    }

    /// Checks an item, and spells it if it is a theorem.
    pub(super) fn item(&mut self, kind: &str, reader: &mut Reader<'a>) -> Checked<Option<String>> {
        if kind == "define" {
            return self.terms.define(reader).map(|()| None);
        }
        let number = reader.count()?;
        ensure!(!self.lemmas.contains_key(&number), Malformed: "there are two lemmas {number}");
        if kind == "box" {
            self.lemmas.insert(number, (boxes::lemma(&mut self.terms, reader)?, BTreeSet::new()));
            return Ok(None);
        }
        let start = *reader;
        let (names, formula) = self.terms.statement(reader)?;
        let mut whole = BTreeSet::new();
        if kind == "algebra" {
            // A formula of version 1 means the same in version 2.
            *reader = start;
            proof::forall(reader, self.terms.work, proof::VERSION_2)?;
        } else {
            if reader.accept("whole") {
                whole.extend(reader.list(|reader| self.terms.name(reader.token()?))?);
            }
            let is_listed = whole.is_subset(&names.iter().copied().collect());
            ensure!(is_listed, Malformed: "a whole name is not listed");
            let mut case = Case::new(self.terms.work);
            for name in &names {
                case.declare(("", Some(*name)), &[], whole.contains(name))?;
            }
            if reader.accept("induction") {
                let measure = self.terms.term(reader, 0)?;
                self.terms.check_names(&names, measure)?;
                self.whole(&mut case, measure, "the measure")?;
                self.induction = Some((number, measure));
                self.lemmas.insert(number, ((names.clone(), formula), whole.clone()));
            }
            self.prove(reader, &mut case, Some(formula))?;
            self.induction = None;
        }
        let printed =
            (kind == "theorem").then(|| spelling::spell(&self.terms, &names, &whole, formula));
        self.lemmas.insert(number, ((names, formula), whole));
        printed.transpose()
    }

    /// Reads steps up to `done`, or with no goal up to `slope`.
    pub(super) fn prove(
        &mut self,
        reader: &mut Reader<'a>,
        case: &mut Case,
        goal: Goal,
    ) -> Checked<()> {
        let last = if goal.is_some() { "done" } else { "slope" };
        while !reader.accept(last) {
            match reader.token()? {
                "case" if goal.is_some() => self.case(reader, case, goal),
                "show" => self.show(reader, case),
                "use" => self.cite(reader, case),
                "divisor" => self.divisor(reader, case),
                "atom" => self.atom(reader, case),
                "replace" => self.replace(reader, case),
                "law" => self.law(reader, case),
                "rises" => self.rises(reader, case),
                "pick" => self.pick(reader, case),
                "gap" => self.gap(reader, case),
                "let" => self.bind(reader, case, goal),
                "split" => self.split(reader, case),
                other => Err(unexpected(&format!("a step or `{last}`"), other)),
            }?;
        }
        let Some(goal) = goal.filter(|_| !case.is_absurd) else { return Ok(()) };
        let is_reached = truth(case, &self.terms, goal, 0)? == Some(true);
        verify!(is_reached, "the goal is not known to be true")
    }

    pub(super) fn value(&self, case: &mut Case, term: Term, what: &str) -> Checked<Value> {
        case.value(&self.terms, term, 0)?.ok_or_else(|| fault!(Unjustified: "{what} has no value"))
    }

    pub(super) fn whole(&self, case: &mut Case, term: Term, what: &str) -> Checked<()> {
        verify!(self.value(case, term, what)?.is_whole(self.terms.work)?, "{what} is not whole")
    }

    pub(super) fn values(
        &self,
        case: &mut Case,
        terms: &[Term],
        what: &str,
    ) -> Checked<Vec<Value>> {
        terms.iter().map(|&term| self.value(case, term, what)).collect()
    }

    pub(super) fn knows(
        &mut self,
        case: &mut Case,
        template: &'static str,
        given: &[Term],
    ) -> Checked<bool> {
        let formula = self.terms.fill(template, given)?;
        Ok(truth(case, &self.terms, formula, 0)? == Some(true))
    }

    pub(super) fn grant(
        &mut self,
        case: &mut Case,
        template: &'static str,
        given: &[Term],
    ) -> Checked<()> {
        let formula = self.terms.fill(template, given)?;
        learn(case, &self.terms, formula)
    }

    fn case(&mut self, reader: &mut Reader<'a>, case: &mut Case, goal: Goal) -> Checked<()> {
        let comparison = self.terms.formula(reader, 0)?;
        let (relation, parts) = self.terms.applied(comparison);
        ensure!(RELATIONS.contains(&relation), Malformed: "`case` needs a comparison");
        let difference = self.value(case, parts[0], "a side of the comparison")?;
        let mut inner = case.inner()?;
        inner.assume(difference.clone(), signs::of(relation))?;
        self.prove(reader, &mut inner, goal)?;
        case.assume(difference, signs::of(relation) ^ ANY)
    }

    fn show(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let formula = self.terms.formula(reader, 0)?;
        self.prove(reader, &mut case.inner()?, Some(formula))?;
        learn(case, &self.terms, formula).map(|()| case.truths.extend([(formula, true)]))
    }

    fn cite(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let number = reader.count()?;
        let given = reader.list(|reader| self.terms.term(reader, 0))?;
        ensure!(self.lemmas.contains_key(&number), "lemma {number} is not proved yet");
        let ((names, formula), whole) = self.lemmas[&number].clone();
        ensure!(given.len() == names.len(), Malformed: "lemma {number} needs a term for each name");
        self.values(case, &given, "a given term")?;
        for (_, &term) in names.iter().zip(&given).filter(|(name, _)| whole.contains(name)) {
            self.whole(case, term, "a given term")?;
        }
        if let Some((_, measure)) = self.induction.filter(|own| own.0 == number) {
            let lower = self.terms.substitute(measure, &names, &given)?;
            self.whole(case, lower, "the measure")?;
            let falls = self.knows(case, "(and (>= $0 0) (< $0 $1))", &[lower, measure])?;
            ensure!(falls, "the measure is not known to fall, and to stay at least 0");
        }
        let formula = self.terms.substitute(formula, &names, &given)?;
        learn(case, &self.terms, formula)
    }

    fn gap(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let term = self.terms.term(reader, 0)?;
        self.whole(case, term, "the term of the gap")?;
        self.grant(case, "(or (<= $0 0) (>= $0 1))", &[term])
    }

    /// The goal is kept after the name is dropped, so it must hold whatever the name stands for.
    fn bind(&mut self, reader: &mut Reader<'a>, case: &mut Case, goal: Goal) -> Checked<()> {
        let (name, term) = (self.terms.name(reader.token()?)?, self.terms.term(reader, 0)?);
        ensure!(case.look_up(("", Some(name)), &[])?.is_none(), "the name is not new");
        let in_goal = goal.map_or(Ok(vec![]), |goal| self.terms.under(goal, true))?;
        ensure!(!in_goal.contains(&name), "the goal has the name");
        let value = self.value(case, term, "the term that is named")?;
        case.enter((("", Some(name)), [].into(), value))
    }

    fn divisor(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let term = self.terms.term(reader, 0)?;
        let reciprocal = self.terms.fill("(/ 1 $0)", &[term])?;
        self.value(case, reciprocal, "the reciprocal of the divisor").map(drop)
    }

    fn atom(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let term = self.terms.term(reader, 0)?;
        let (word, parts) = self.terms.applied(term);
        if word == "sum" || word == "product" {
            return self.series_atom(reader, case, term);
        }
        let kind = ATOMS.iter().find(|atom| atom.0 == word);
        let (_, domain, facts) = kind.ok_or_else(|| fault!(Malformed: "this is not an atom"))?;
        let (arguments, parts) = (self.values(case, parts, "the argument")?, parts.to_vec());
        ensure!(self.knows(case, domain, &parts)?, "the argument is not known to be in the domain");
        case.declare((word, None), &arguments, false)?;
        if word == "sin" {
            case.declare(("cos", None), &arguments, false)?;
        }
        self.grant(case, facts, &parts)
    }

    fn pick(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let members = reader.list(|reader| self.terms.term(reader, 0))?;
        let best = reader.index(members.len())?;
        let values = self.values(case, &members, "a member")?;
        for &other in &members {
            let is_beaten = self.knows(case, "(>= $0 $1)", &[members[best], other])?;
            ensure!(is_beaten, "the member that is picked is not known to be the greatest");
        }
        case.enter((("max", None), values[..].into(), values[best].clone()))
    }

    fn replace(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let sides = [self.terms.term(reader, 0)?, self.terms.term(reader, 0)?];
        let values = self.values(case, &sides, "a side of the replacement")?;
        ensure!(self.knows(case, "(= $0 $1)", &sides)?, "the replacement is not known to be equal");
        case.replace(&values[0], &values[1])
    }

    /// exp increases, and turns sums into products.
    fn law(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let (left, right) = (self.side(reader)?, self.side(reader)?);
        let [products, sums] = [0, 1].map(|at| self.terms.apply("-", &[left[at], right[at]]));
        let sums = self.value(case, sums, "a term of the law")?;
        let products = self.value(case, products, "a term of the law")?;
        let signs = case.signs(&products)? & case.signs(&sums)?;
        case.assume(products, signs)?;
        case.assume(sums, signs)
    }

    /// A product of powers, and its logarithm.
    fn side(&mut self, reader: &mut Reader<'a>) -> Checked<[Term; 2]> {
        let terms = &mut self.terms;
        let mut totals = [terms.fill("1", &[])?, terms.fill("0", &[])?];
        for (times, term) in reader.list(|r| Ok((r.integer(terms.work)?, terms.term(r, 0)?)))? {
            let times = terms.number(times.into());
            let [power, logarithm] = match terms.applied(term) {
                ("exp", &[argument]) => [term, argument],
                ("log", &[argument]) => [argument, term],
                _ => return Err(fault!(Malformed: "a law is about `exp` and `log`")),
            };
            totals[0] = terms.fill("(* $0 (^ $1 $2))", &[totals[0], power, times])?;
            totals[1] = terms.fill("(+ $0 (* $1 $2))", &[totals[1], logarithm, times])?;
        }
        Ok(totals)
    }

    /// The mean value theorem. Every function is continuous on its domain, so a term that is
    /// defined on the closed interval is continuous on it.
    fn rises(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let name = self.terms.name(reader.token()?)?;
        let given = [self.terms.term(reader, 0)?, self.terms.term(reader, 0)?, name];
        self.values(case, &given[..2], "an end")?;
        ensure!(self.knows(case, "(<= $0 $1)", &given)?, "the ends are not known to be in order");
        let function = self.terms.term(reader, 0)?;
        let relation = reader.one_of(&["<", "<=", "=", ">=", ">"])?;
        let slope = derivative::of(&mut self.terms, function, name)?;

        let mut inner = case.inner()?;
        inner.declare(("", Some(name)), &[], false)?;
        self.grant(&mut inner, "(and (<= $0 $2) (<= $2 $1))", &given)?;
        self.prove(reader, &mut inner, None)?;
        self.value(&mut inner, function, "the function, between the ends,")?;
        self.grant(&mut inner, "(and (< $0 $2) (< $2 $1))", &given)?;
        let zero = self.terms.number(Number::zero());
        let goal = self.terms.compare(slope, relation, zero);
        self.prove(reader, &mut inner, Some(goal))?;

        let [from, to] = [0, 1].map(|at| self.terms.substitute(function, &[name], &[given[at]]));
        let change = self.terms.apply("-", &[to?, from?]);
        let change = self.value(case, change, "the function, at an end,")?;
        let tie = if self.knows(case, "(< $0 $1)", &given)? { 0 } else { ZERO };
        case.assume(change, signs::of(relation) | tie)
    }
}
