//! Writes theorems as a version 2 certificate, which `docs/certificates.md` specifies.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::algebra::prefix;
use super::derivation::{BoxLemma, Derivation, Established, LawSide, Lemma, Rise, Step, Theorem};
use super::induction::Summand;
use super::reading::{self, Literal, Notation};
use super::signs::Condition;
use super::statement::Comparison;
use super::symbols::{Atom, Primitive, Symbol, Symbols};
use crate::certificate::{Certificate, check_under_control};
use crate::poly::{Expression, Monomial, Polynomial, RationalFunction};
use crate::{Rational, Result};

/// Stands for the number of an item within its own proof. No name has this character.
const ITSELF: &str = "?";

/// The certificate of the theorems, if the checker accepts it.
pub(super) fn certify(
    theorems: &[Arc<Theorem>],
    inductions: &[Arc<Established>],
) -> Result<Certificate> {
    let mut writer = Writer::default();
    for theorem in theorems {
        writer.theorem("theorem", theorem);
    }
    for established in inductions {
        writer.established("theorem", established);
    }
    Certificate::of_version_2(&writer.items)
}

/// Whether the checker's intervals show what floats have suggested.
pub(super) fn accepts(lemma: &BoxLemma) -> bool {
    let mut writer = Writer::default();
    writer.box_lemma(lemma);
    // A certificate must have a theorem.
    writer.item("theorem", "() (> 1 0)\ndone\n");
    let text = format!("calibrex-certificate 2\n{}end\n", writer.items);
    matches!(check_under_control(&text), Ok(Ok(_)))
}

#[derive(Default)]
pub(super) struct Writer {
    pub(super) items: String,
    /// The name of each term and formula that has been defined, by its text.
    definitions: HashMap<String, String>,
    /// The names of shared values, by address. Those that are kept here cannot be freed.
    expressions: HashMap<*const Expression, (String, Arc<Expression>)>,
    atoms: HashMap<*const Symbol, (String, Arc<Symbol>)>,
    pub(super) summands: HashMap<Arc<Summand>, String>,
    /// The number of each theorem that is used, by the address of its proof.
    theorems: HashMap<*const Derivation, usize>,
    /// The number of each lemma, by its text.
    lemmas: HashMap<String, usize>,
}

impl Notation for Writer {
    fn literal(&mut self, (comparison, truth): Literal) -> String {
        let Comparison { sides, relation, symbols, .. } = comparison;
        let [left, right] = sides.each_ref().map(|side| self.expression(side, symbols));
        let relation = if truth { *relation } else { relation.opposite() };
        self.define('@', format!("({} {left} {right})", prefix(relation)))
    }

    fn join(&mut self, connective: &str, members: &[String]) -> String {
        let members = members.iter().map(|member| format!(" {member}")).join("");
        self.define('@', format!("({connective}{members})"))
    }

    fn implication(&mut self, premises: &[Literal], conclusion: String) -> String {
        let premises = premises.iter().map(|&premise| self.literal(premise)).collect_vec();
        let premises = match premises.into_iter().unique().collect_vec() {
            only if only.len() == 1 => only.concat(),
            several => self.join("and", &several),
        };
        self.define('@', format!("(or (not {premises}) {conclusion})"))
    }

    fn choice(&mut self, condition: &Comparison, otherwise: String, then: String) -> String {
        let condition = self.literal((condition, true));
        self.define('@', format!("(if {condition} {then} {otherwise})"))
    }
}

impl Writer {
    pub(super) fn define(&mut self, mark: char, text: String) -> String {
        let name = format!("{mark}{}", self.definitions.len());
        let items = &mut self.items;
        let define = |text: &String| {
            *items += &format!("define {name} {text}\n");
            name
        };
        self.definitions.entry(text).or_insert_with_key(define).clone()
    }

    /// Adds a numbered item, unless an equal one is there, and returns its number.
    pub(super) fn item(&mut self, kind: &str, body: &str) -> usize {
        let number = self.lemmas.len();
        *self.lemmas.entry(format!("{kind} {body}")).or_insert_with(|| {
            self.items += &format!("{kind} {number} {}", body.replace(ITSELF, &number.to_string()));
            number
        })
    }

    fn theorem(&mut self, kind: &str, theorem: &Theorem) -> usize {
        let (formula, parts) = reading::read(&theorem.statement, self);
        let proof = self.steps(&theorem.derivation, &parts);
        self.item(kind, &format!("({}) {formula}\n{proof}done\n", theorem.variables.join(" ")))
    }

    fn established(&mut self, kind: &str, established: &Established) -> usize {
        let heading = self.heading(&established.proposition, established.measure.as_ref());
        let proof = self.steps(&established.derivation, &HashMap::new());
        self.item(kind, &format!("{heading}\n{proof}done\n"))
    }

    fn lemma(&mut self, lemma: &Lemma) -> String {
        let number = match lemma {
            Lemma::Itself => return ITSELF.to_owned(),
            Lemma::Algebraic(lemma) => self.item("algebra", &format!("{}qed\n", lemma.evidence)),
            Lemma::Box(lemma) => self.box_lemma(lemma),
            Lemma::Theorem(it) => self.once(&it.derivation, |this| this.theorem("lemma", it)),
            Lemma::Established(it) => {
                self.once(&it.derivation, |this| this.established("lemma", it))
            }
        };
        number.to_string()
    }

    fn once(&mut self, proof: &Derivation, write: impl FnOnce(&mut Self) -> usize) -> usize {
        let number = self.theorems.get(&(proof as _)).copied().unwrap_or_else(|| write(self));
        self.theorems.insert(proof, number);
        number
    }

    fn box_lemma(&mut self, BoxLemma { symbols, sides, value, bits, cuts }: &BoxLemma) -> usize {
        let name = |variable: &usize| symbols.name(*variable).unwrap_or_default();
        let sides = sides.iter().map(|(at, [low, high])| format!("{} {low} {high}", name(at)));
        let sides = sides.format(" ");
        let cuts = cuts.iter().map(|cut| match cut {
            Some((variable, place)) => format!("{} {place}", name(variable)),
            None => ".".to_owned(),
        });
        let body =
            format!("({sides}) {} {bits}\n{}\n", self.value(value, symbols), cuts.format(" "));
        self.item("box", &body)
    }

    fn steps(&mut self, derivation: &Derivation, parts: &HashMap<usize, String>) -> String {
        derivation.iter().map(|(step, symbols)| self.step(step, symbols, parts) + "\n").collect()
    }

    fn step(&mut self, step: &Step, symbols: &Symbols, parts: &HashMap<usize, String>) -> String {
        match step {
            Step::Case(case, proof) => {
                format!("case {}\n{}done", self.condition(case, symbols), self.steps(proof, parts))
            }
            Step::Show(goal, proof) => {
                format!("show {}\n{}done", self.condition(goal, symbols), self.steps(proof, parts))
            }
            Step::ShowPart(place, proof) => {
                format!("show {}\n{}done", parts[&place.0], self.steps(proof, parts))
            }
            Step::Use(lemma, values) => {
                let values = values.iter().map(|value| self.value(value, symbols)).join(" ");
                format!("use {} ({values})", self.lemma(lemma))
            }
            Step::Divisor(divisor) => format!("divisor {}", self.value(divisor, symbols)),
            Step::Atom(atom) => format!("atom {}", self.application(atom, symbols)),
            Step::Pick(members, index) => {
                let members = members.iter().map(|member| self.value(member, symbols)).join(" ");
                format!("pick ({members}) {index}")
            }
            Step::ReplaceAtom(atom, value) => {
                format!(
                    "replace {} {}",
                    self.application(atom, symbols),
                    self.value(value, symbols)
                )
            }
            Step::ReplaceVariable(index, value) => {
                format!("replace {} {}", self.symbol(*index, symbols), self.value(value, symbols))
            }
            Step::Gap(whole) => format!("gap {}", self.value(whole, symbols)),
            Step::Total(total) => format!(
                "atom {} {} {}\n{}done",
                self.series(&total.series, symbols),
                total.index,
                total.sign.map_or("any", prefix),
                self.steps(&total.proof, parts),
            ),
            Step::Let(index, series) => {
                format!("let {} {}", self.symbol(*index, symbols), self.series(series, symbols))
            }
            Step::Split(series, at) => {
                format!("split {} {}", self.series(series, symbols), self.value(at, symbols))
            }
            Step::ReplaceSeries(series, value) => {
                format!("replace {} {}", self.series(series, symbols), self.value(value, symbols))
            }
            Step::Law(sides) => {
                let [left, right] = sides.each_ref().map(|side| self.law_side(side, symbols));
                format!("law ({left}) ({right})")
            }
            Step::Rises(rise) => {
                let Rise { variable, ends, function, symbols, relation, definition, slope } =
                    &**rise;
                let [from, to] = ends.each_ref().map(|end| self.value(end, symbols));
                format!(
                    "rises {} {from} {to} {} {}\n{}slope\n{}done",
                    self.symbol(*variable, symbols),
                    self.value(function, symbols),
                    prefix(*relation),
                    self.steps(definition, parts),
                    self.steps(slope, parts),
                )
            }
        }
    }

    fn law_side(&mut self, side: &LawSide, symbols: &Symbols) -> String {
        side.iter()
            .map(|(weight, atom)| format!("{weight} {}", self.application(atom, symbols)))
            .join(" ")
    }

    fn condition(&mut self, condition: &Condition, symbols: &Symbols) -> String {
        format!("({} {} 0)", prefix(condition.relation), self.value(&condition.value, symbols))
    }

    /// A value in normal form.
    pub(super) fn value(&mut self, value: &RationalFunction, symbols: &Symbols) -> String {
        self.expression(&value.normal_expression(), symbols)
    }

    /// An expression as it was written, each of whose parts is visited once.
    pub(super) fn expression(&mut self, expression: &Arc<Expression>, symbols: &Symbols) -> String {
        if let Some((name, _)) = self.expressions.get(&Arc::as_ptr(expression)) {
            return name.clone();
        }
        let name = self.term(expression, symbols);
        // Whatever has one owner is met only once.
        if Arc::strong_count(expression) > 1 {
            self.expressions.insert(Arc::as_ptr(expression), (name.clone(), expression.clone()));
        }
        name
    }

    fn term(&mut self, expression: &Expression, symbols: &Symbols) -> String {
        let mut part = |part| self.expression(part, symbols);
        let text = match expression {
            Expression::Polynomial(polynomial) => self.polynomial(polynomial, symbols),
            Expression::Power(base, exponent) => format!("(^ {} {exponent})", part(base)),
            Expression::Binary(operator, left, right) => {
                format!("({operator} {} {})", part(left), part(right))
            }
            Expression::Call(name, arguments) => {
                let arguments = arguments.iter().map(|argument| format!(" {}", part(argument)));
                format!("({name}{})", String::from_iter(arguments))
            }
        };
        if text.starts_with('(') { self.define('#', text) } else { text }
    }

    fn polynomial(&mut self, polynomial: &Polynomial, symbols: &Symbols) -> String {
        let chain = |operator, neutral: &str, operands: Vec<String>| match &operands[..] {
            [] => neutral.to_owned(),
            [only] => only.clone(),
            _ => format!("({operator} {})", operands.join(" ")),
        };
        let term = |(monomial, value): (&Monomial, &Rational)| {
            let powers =
                monomial.powers().map(|(index, exponent)| match self.symbol(index, symbols) {
                    base if exponent == 1 => base,
                    base => format!("(^ {base} {exponent})"),
                });
            let coefficient = (*value != Rational::ONE).then(|| value.to_string());
            chain('*', "1", coefficient.into_iter().chain(powers).collect())
        };
        chain('+', "0", polynomial.terms().rev().map(term).collect())
    }

    pub(super) fn symbol(&mut self, index: usize, symbols: &Symbols) -> String {
        let symbol = symbols.get(index);
        match (&**symbol, self.atoms.get(&Arc::as_ptr(symbol))) {
            (Symbol::Variable(name), _) | (_, Some((name, _))) => name.clone(),
            (Symbol::Atom(atom), None) => {
                let application = self.application(atom, symbols);
                let name = self.define('#', application);
                self.atoms.insert(Arc::as_ptr(symbol), (name.clone(), symbol.clone()));
                name
            }
        }
    }

    fn application(&mut self, Atom { function, argument }: &Atom, symbols: &Symbols) -> String {
        let argument = self.value(argument, symbols);
        match function {
            Primitive::Root(degree) => format!("(root {argument} {degree})"),
            _ => format!("({} {argument})", function.name()),
        }
    }
}
