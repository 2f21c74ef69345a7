//! The lemmas and theorems of version 2, and the rules by which they are proved.

use std::collections::HashMap;
use std::rc::Rc;

use num_traits::{One, Signed};

use super::algebra::{Fraction, Polynomial};
use super::case::{ANY, Case, POSITIVE, Value, ZERO};
use super::derivative::derivative;
use super::formula::{RELATIONS, check_exponent, check_nesting};
use super::notation::Notation;
use super::reader::Reader;
use super::rejection::{Checked, ensure, fault};
use super::term::{Term, Terms};
use super::truth::{learn, signs_of, truth};
use super::work::Work;
use super::{boxes, proof, spelling};

pub(super) const ITEMS: &[&str] = &["define", "theorem", "lemma", "algebra", "box"];
const RULES: &[&str] = &["case", "show", "use", "divisor", "atom", "replace", "law", "rises"];

pub(super) struct Theory<'a> {
    notation: Notation<'a>,
    /// Formulas that are true for all real values of their names.
    lemmas: HashMap<usize, (Vec<Term>, Term)>,
    work: &'a Work<'a>,
}

impl<'a> Theory<'a> {
    pub(super) fn new(work: &'a Work) -> Self {
        let notation = Notation { terms: Terms::new(work), abbreviations: HashMap::new() };
        Self { notation, lemmas: HashMap::new(), work }
    }

    /// Checks an item, and spells it if it is a theorem.
    pub(super) fn item(&mut self, kind: &str, reader: &mut Reader<'a>) -> Checked<Option<String>> {
        if kind == "define" {
            return self.notation.define(reader).map(|()| None);
        }
        let number = reader.count()?;
        ensure!(!self.lemmas.contains_key(&number), Malformed: "there are two lemmas {number}");
        if kind == "box" {
            self.lemmas.insert(number, boxes::lemma(&mut self.notation, reader)?);
            return Ok(None);
        }
        let start = *reader;
        let names = reader.list(|reader| self.notation.name(reader.token()?))?;
        let formula = self.notation.formula(reader, 0)?;
        self.notation.check_names(&names, formula)?;
        if kind == "algebra" {
            // A formula of version 1 means the same in version 2.
            *reader = start;
            proof::forall(reader, self.work, proof::VERSION_2)?;
            reader.expect("qed")?;
        } else {
            let mut case = Case::new(None, self.work);
            names.iter().try_for_each(|&name| case.declare(name))?;
            self.steps(reader, &mut case, Some(formula), 0)?;
        }
        let spelt =
            (kind == "theorem").then(|| spelling::theorem(&self.notation.terms, &names, formula));
        self.lemmas.insert(number, (names, formula));
        spelt.transpose()
    }

    /// Reads a proof of the goal. With no goal, reads steps up to `slope`, and they keep every
    /// point of the case.
    fn steps(
        &mut self,
        reader: &mut Reader<'a>,
        case: &mut Case,
        goal: Option<Term>,
        depth: usize,
    ) -> Checked<()> {
        check_nesting(depth)?;
        let words = [RULES, &[if goal.is_some() { "done" } else { "slope" }]].concat();
        loop {
            match reader.one_of(&words)? {
                "case" => self.split(reader, case, goal, depth),
                "show" => self.show(reader, case, depth),
                "use" => self.instance(reader, case),
                "divisor" => self.divisor(reader, case),
                "atom" => self.atom(reader, case),
                "replace" => self.replace(reader, case),
                "law" => self.law(reader, case),
                "rises" => self.rises(reader, case, depth),
                _ => break,
            }?;
        }
        if let Some(goal) = goal.filter(|_| !case.is_absurd) {
            let is_true = truth(case, &self.notation.terms, goal)? == Some(true);
            ensure!(is_true, "the goal is not known to be true, nor the case to be absurd");
        }
        Ok(())
    }

    fn value(&self, case: &mut Case, term: Term, what: &str) -> Checked<Value> {
        let value = case.value(&self.notation.terms, term)?;
        value.ok_or_else(|| fault!(Unjustified: "{what} has no value"))
    }

    fn valued(
        &mut self,
        reader: &mut Reader<'a>,
        case: &mut Case,
        what: &str,
    ) -> Checked<(Term, Value)> {
        let term = self.notation.term(reader, 0)?;
        Ok((term, self.value(case, term, what)?))
    }

    fn learn(
        &mut self,
        case: &mut Case,
        left: Term,
        relation: &'static str,
        right: Term,
    ) -> Checked<()> {
        let comparison = self.notation.terms.compare(left, relation, right);
        learn(case, &self.notation.terms, comparison, true)
    }

    fn split(
        &mut self,
        reader: &mut Reader<'a>,
        case: &mut Case,
        goal: Option<Term>,
        depth: usize,
    ) -> Checked<()> {
        ensure!(goal.is_some(), Malformed: "there can be no `case` between `rises` and `slope`");
        let comparison = self.notation.formula(reader, 0)?;
        let (relation, parts) = self.notation.terms.applied(comparison);
        ensure!(RELATIONS.contains(&relation), Malformed: "`case` needs a comparison");
        let difference = self.value(case, parts[0], "a side of the comparison")?;
        let mut inner = Case::new(Some(case), self.work);
        inner.assume(difference.clone(), signs_of(relation))?;
        self.steps(reader, &mut inner, goal, depth + 1)?;
        case.assume(difference, signs_of(relation) ^ ANY)
    }

    fn show(&mut self, reader: &mut Reader<'a>, case: &mut Case, depth: usize) -> Checked<()> {
        let formula = self.notation.formula(reader, 0)?;
        self.steps(reader, &mut Case::new(Some(case), self.work), Some(formula), depth + 1)?;
        learn(case, &self.notation.terms, formula, true)?;
        case.truths.insert(formula, true);
        Ok(())
    }

    fn instance(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let number = reader.count()?;
        let given =
            reader.list(|reader| Ok(self.valued(reader, case, "a term given to the lemma")?.0))?;
        let lemma = self.lemmas.get(&number);
        let (names, formula) =
            lemma.ok_or_else(|| fault!(Unjustified: "lemma {number} is not proved yet"))?;
        ensure!(given.len() == names.len(), Malformed: "lemma {number} needs one term for each name");
        let formula = self.notation.terms.substitute(*formula, names, &given)?;
        learn(case, &self.notation.terms, formula, true)
    }

    fn divisor(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let (_, value) = self.valued(reader, case, "the divisor")?;
        ensure!(case.invert(&value, false)?.is_some(), "the divisor is not known to differ from 0");
        Ok(())
    }

    fn atom(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let term = self.notation.term(reader, 0)?;
        let terms = &self.notation.terms;
        let (word, parts) = terms.applied(term);
        let is_atom = ["exp", "log", "root", "sin", "atan"].contains(&word);
        ensure!(is_atom, Malformed: "an atom is `exp`, `log`, `root`, `sin` or `atan`");
        let argument = self.value(case, parts[0], "the argument")?;
        let signs = case.signs(&argument)?;
        ensure!(
            word != "log" || signs & !POSITIVE == 0,
            "the argument is not known to be positive"
        );
        ensure!(word != "root" || signs & !signs_of(">=") == 0, "the argument may be negative");
        let atom = case.enter((word, parts.get(1).copied()), argument.clone())?;
        let one = Fraction::from(Polynomial::one());
        match word {
            "exp" => case.assume(atom.clone(), POSITIVE)?,
            "root" => {
                let power = case.arithmetic().power(&atom, terms.degree(parts))?;
                case.assume(atom.clone(), signs_of(">="))?;
                case.assume(case.difference(&power, &argument)?.into(), ZERO)?;
            }
            "sin" => {
                let cos = case.enter(("cos", None), argument)?;
                let rest = case.difference(&one, &case.arithmetic().power(&cos, 2)?)?;
                let error = case.difference(&case.arithmetic().power(&atom, 2)?, &rest)?;
                case.assume(error.into(), ZERO)?;
                if signs & !ZERO == 0 {
                    case.assume(case.difference(&cos, &one)?.into(), ZERO)?;
                }
            }
            _ => {}
        }
        if matches!(word, "sin" | "atan") && signs & !ZERO == 0 {
            case.assume(atom, ZERO)?;
        }
        Ok(())
    }

    fn replace(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let (_, old) = self.valued(reader, case, "what is replaced")?;
        let (_, new) = self.valued(reader, case, "the replacement")?;
        let unknown = match (&Vec::from_iter(&old.numerator.0)[..], &old.below[..]) {
            ([(monomial, value)], []) if monomial.len() == 1 && value.is_one() => monomial[0],
            _ => return Err(fault!(Unjustified: "only a single unknown can be replaced")),
        };
        ensure!(!case.mentions(&new, unknown)?, "the replacement has the unknown in it");
        let signs = case.signs(&case.difference(&old, &new)?)?;
        ensure!(signs & !ZERO == 0, "the replacement is not known to be equal");
        case.replace(unknown, &new)
    }

    /// exp increases, and turns sums into products.
    fn law(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<()> {
        let (left, right) = (self.side(reader, case)?, self.side(reader, case)?);
        let products = Rc::new(case.difference(&left.0, &right.0)?);
        let sums = Rc::new(case.difference(&left.1, &right.1)?);
        let signs = case.signs(&products)? & case.signs(&sums)?;
        case.assume(products, signs)?;
        case.assume(sums, signs)
    }

    /// A product of powers, and its logarithm.
    fn side(&mut self, reader: &mut Reader<'a>, case: &mut Case) -> Checked<(Fraction, Fraction)> {
        let (mut product, mut sum) = (Fraction::from(Polynomial::one()), Fraction::default());
        reader.expect("(")?;
        while !reader.accept(")") {
            let times = reader.integer(self.work)?;
            let (term, value) = self.valued(reader, case, "a term of the law")?;
            let (mut power, logarithm) = match self.notation.terms.applied(term) {
                ("exp", &[inner]) => (value, self.value(case, inner, "the argument")?),
                ("log", &[inner]) => (self.value(case, inner, "the argument")?, value),
                _ => return Err(fault!(Malformed: "a law is about `exp` and `log`")),
            };
            if times.is_negative() {
                let reciprocal = case.invert(&power, true)?;
                power = reciprocal.ok_or_else(|| fault!(Unjustified: "a power is 0"))?.into();
            }
            let arithmetic = case.arithmetic();
            let power = arithmetic.power(&power, check_exponent(&times)?)?;
            product = arithmetic.combine(product, "*", power)?;
            let times = Polynomial::constant(times.into()).into();
            let multiple = arithmetic.apply(times, "*", logarithm.copy(self.work)?)?;
            sum = arithmetic.combine(sum, "+", multiple)?;
        }
        Ok((product, sum))
    }

    /// The mean value theorem. Every function is continuous on its domain, so a term that is
    /// defined on the closed interval is continuous on it.
    fn rises(&mut self, reader: &mut Reader<'a>, case: &mut Case, depth: usize) -> Checked<()> {
        let name = self.notation.name(reader.token()?)?;
        let (from, low) = self.valued(reader, case, "the start of the interval")?;
        let (to, high) = self.valued(reader, case, "the end of the interval")?;
        let length = case.signs(&case.difference(&high, &low)?)?;
        ensure!(length & !signs_of(">=") == 0, "the ends are not known to be in order");
        let function = self.notation.term(reader, 0)?;
        let relation = reader.one_of(&["<", "<=", "=", ">=", ">"])?;
        let slope = derivative(&mut self.notation.terms, function, name)?;
        let slope = slope.ok_or_else(|| fault!(Unjustified: "`max` has no derivative"))?;

        let mut inner = Case::new(Some(case), self.work);
        inner.declare(name)?;
        self.learn(&mut inner, from, "<=", name)?;
        self.learn(&mut inner, name, "<=", to)?;
        self.steps(reader, &mut inner, None, depth + 1)?;
        self.value(&mut inner, function, "the function, between the ends,")?;
        self.learn(&mut inner, from, "<", name)?;
        self.learn(&mut inner, name, "<", to)?;
        let zero = self.notation.terms.integer(0);
        let goal = self.notation.terms.compare(slope, relation, zero);
        self.steps(reader, &mut inner, Some(goal), depth + 1)?;

        let mut at = |end| {
            let term = self.notation.terms.substitute(function, &[name], &[end])?;
            self.value(case, term, "the function, at an end,")
        };
        let (first, last) = (at(from)?, at(to)?);
        case.assume(case.difference(&last, &first)?.into(), signs_of(relation) | length & ZERO)
    }
}
