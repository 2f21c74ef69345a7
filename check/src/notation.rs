//! Reading the terms and formulas of version 2, with their abbreviations and defined functions.

use std::collections::{HashMap, HashSet};

use num_traits::Signed;

use super::formula::{RELATIONS, check_exponent, check_nesting, is_name};
use super::reader::{self, Reader};
use super::rejection::{Checked, ensure, fault};
use super::term::{Head, Term, Terms};

/// As a number of arguments: one or more.
const MANY: usize = usize::MAX;

/// Each function, its number of arguments, and what it means unless it is primitive. The arguments
/// are `a` and `b`. For `min`, `a` is the `max` of their negatives; for `logsumexp`, the sum of
/// their exponentials.
const FUNCTIONS: &[(&str, usize, &str)] = &[
    ("exp", 1, ""),
    ("log", 1, ""),
    ("root", 2, ""),
    ("sin", 1, ""),
    ("cos", 1, ""),
    ("atan", 1, ""),
    ("max", MANY, ""),
    ("min", MANY, "(* -1 a)"),
    ("logsumexp", MANY, "(log a)"),
    ("sqrt", 1, "(root a 2)"),
    ("pow", 2, "(exp (* b (log a)))"),
    ("abs", 1, "(max a (* -1 a))"),
    ("pi", 0, "(* 4 (atan 1))"),
    ("expm1", 1, "(- (exp a) 1)"),
    ("log1p", 1, "(log (+ 1 a))"),
    ("log2", 1, "(/ (log a) (log 2))"),
    ("sigmoid", 1, "(/ 1 (+ 1 (exp (* -1 a))))"),
    ("softplus", 1, "(log (+ 1 (exp a)))"),
    ("sinh", 1, "(/ (- (exp a) (exp (* -1 a))) 2)"),
    ("cosh", 1, "(/ (+ (exp a) (exp (* -1 a))) 2)"),
    ("tanh", 1, "(/ (- (exp (* 2 a)) 1) (+ (exp (* 2 a)) 1))"),
    ("tan", 1, "(/ (sin a) (cos a))"),
];

/// Whether a variable of version 2 may have this name.
pub fn is_name_in_version_2(name: &str) -> bool {
    is_name(name)
        && !["if", "then", "else", "where", "inf"].contains(&name)
        && FUNCTIONS.iter().all(|function| function.0 != name)
}

/// The terms that were read, and the abbreviations of some.
pub(super) struct Notation<'a> {
    pub(super) terms: Terms<'a>,
    pub(super) abbreviations: HashMap<(char, usize), Term>,
}

impl<'a> Notation<'a> {
    pub(super) fn define(&mut self, reader: &mut Reader<'a>) -> Checked<()> {
        let token = reader.token()?;
        let (mark, meaning) = match token.chars().next() {
            Some('#') => ('#', self.term(reader, 0)?),
            Some('@') => ('@', self.formula(reader, 0)?),
            _ => return Err(reader::unexpected("`#` or `@` and a count", token)),
        };
        let earlier = self.abbreviations.insert((mark, reader::count(&token[1..])?), meaning);
        ensure!(earlier.is_none(), Malformed: "{token:.40} is defined twice");
        Ok(())
    }

    fn abbreviated(&self, mark: char, token: &str) -> Checked<Term> {
        let meaning = self.abbreviations.get(&(mark, reader::count(&token[1..])?));
        meaning.copied().ok_or_else(|| fault!(Malformed: "{token:.40} is not defined"))
    }

    pub(super) fn name(&mut self, token: &'a str) -> Checked<Term> {
        self.terms.pay(1)?;
        let name = is_name_in_version_2(token).then(|| self.terms.make(Head::Name(token), vec![]));
        name.ok_or_else(|| reader::unexpected("a name", token))
    }

    /// Requires the names to differ, and the term or formula to have no others.
    pub(super) fn check_names(&self, names: &[Term], root: Term) -> Checked<()> {
        let listed = HashSet::<&Term>::from_iter(names);
        ensure!(listed.len() == names.len(), Malformed: "a name is listed twice");
        for term in self.terms.under(&[root])? {
            if let (Head::Name(name), _) = self.terms.node(term) {
                ensure!(listed.contains(&term), Malformed: "the name {name:.40} is not listed");
            }
        }
        Ok(())
    }

    pub(super) fn term(&mut self, reader: &mut Reader<'a>, depth: usize) -> Checked<Term> {
        check_nesting(depth)?;
        self.terms.pay(4)?;
        match reader.token()? {
            "(" => {
                let word = reader.token()?;
                let parts = reader.rest_of_list(|reader| self.term(reader, depth + 1))?;
                self.call(word, parts)
            }
            token if token.starts_with('#') => self.abbreviated('#', token),
            token if token.starts_with(char::is_alphabetic) => self.name(token),
            token => Ok(self.terms.number(reader::rational(token, self.terms.work)?)),
        }
    }

    fn call(&mut self, word: &str, parts: Vec<Term>) -> Checked<Term> {
        if let Some(operator) = ["+", "-", "*", "/"].into_iter().find(|&known| known == word) {
            ensure!(parts.len() >= 2, Malformed: "`{operator}` needs two operands or more");
            return Ok(self.terms.apply(operator, &parts));
        }
        let function = FUNCTIONS.iter().chain(&[("^", 2, "")]).find(|known| known.0 == word);
        let &(word, count, template) =
            function.ok_or_else(|| reader::unexpected("an operator or a function", word))?;
        let fits = parts.len() == count || count == MANY && !parts.is_empty();
        ensure!(fits, Malformed: "`{word}` has the wrong number of arguments");
        let meaning = match word {
            "^" | "root" => return self.power(word, parts[0], parts[1]),
            _ if template.is_empty() => return Ok(self.terms.apply(word, &parts)),
            "min" | "logsumexp" => {
                let (join, each) = if word == "min" { ("max", template) } else { ("+", "(exp a)") };
                let members = parts.iter().map(|&part| self.fill(each, &[part]));
                let members = members.collect::<Checked<Vec<_>>>()?;
                let joined = self.terms.apply(join, &members);
                self.fill(template, &[joined])?
            }
            _ => self.fill(template, &parts)?,
        };
        Ok(self.terms.make(Head::Defined(word), [vec![meaning], parts].concat()))
    }

    fn fill(&mut self, template: &'static str, arguments: &[Term]) -> Checked<Term> {
        let template = self.term(&mut Reader::new(template), 0)?;
        let names = [self.name("a")?, self.name("b")?];
        self.terms.substitute(template, &names, arguments)
    }

    /// A power or a root. Only those of a whole degree are primitive.
    fn power(&mut self, word: &'static str, base: Term, degree: Term) -> Checked<Term> {
        let terms = &mut self.terms;
        let number = terms.as_number(degree);
        let number = number.ok_or_else(|| fault!(Malformed: "`{word}` needs a number"))?;
        let (above, below) = (check_exponent(number.numer())?, check_exponent(number.denom())?);
        let is_count = number.is_integer() && !number.is_negative();
        let fits = word == "^" || is_count && above >= 2;
        ensure!(fits, Malformed: "the degree of a root is a count of at least 2");
        if is_count {
            return Ok(terms.apply(word, &[base, degree]));
        }
        let [one, above, below] = [1, above, below].map(|count| terms.integer(count));
        let root = if below == one { base } else { terms.apply("root", &[base, below]) };
        let power = terms.apply("^", &[root, above]);
        let meaning = if number.is_negative() { terms.apply("/", &[one, power]) } else { power };
        Ok(terms.make(Head::Defined("^"), vec![meaning, base, degree]))
    }

    pub(super) fn formula(&mut self, reader: &mut Reader<'a>, depth: usize) -> Checked<Term> {
        check_nesting(depth)?;
        self.terms.pay(4)?;
        match reader.token()? {
            "(" => {}
            token if token.starts_with('@') => return self.abbreviated('@', token),
            token => return Err(reader::unexpected("a formula", token)),
        }
        let word = reader.one_of(&[&["and", "or", "not", "if"], RELATIONS].concat())?;
        if RELATIONS.contains(&word) {
            let (left, right) = (self.term(reader, depth)?, self.term(reader, depth)?);
            return reader.expect(")").map(|()| self.terms.compare(left, word, right));
        }
        let members = reader.rest_of_list(|reader| self.formula(reader, depth + 1))?;
        let fits = matches!((word, members.len()), ("and" | "or", _) | ("not", 1) | ("if", 3));
        ensure!(fits, Malformed: "`{word}` has the wrong number of members");
        Ok(self.terms.apply(word, &members))
    }
}
