//! Reading the terms and formulas of version 2, with their abbreviations and defined functions.

use std::collections::HashSet;

use num_bigint::BigInt;
use num_traits::Signed;

use super::formula::{OPERATORS, RELATIONS, check_exponent, check_nesting, is_name};
use super::reader::{self, Reader};
use super::rejection::{Checked, ensure, fault};
use super::term::{Head, Term, Terms};

type Read<'a> = fn(&mut Terms<'a>, &mut Reader<'a>, usize) -> Checked<Term>;

/// As a number of arguments: one or more.
const MANY: usize = usize::MAX;

/// Each function, its number of arguments, and what it means unless it is primitive. For `min`,
/// `$0` is the `max` of the arguments' negatives, and for `logsumexp` the sum of their `exp`.
const FUNCTIONS: &[(&str, usize, &str)] = &[
    ("exp", 1, ""),
    ("log", 1, ""),
    ("root", 2, ""),
    ("sin", 1, ""),
    ("cos", 1, ""),
    ("atan", 1, ""),
    ("max", MANY, ""),
    ("min", MANY, "(* -1 $0)"),
    ("logsumexp", MANY, "(log $0)"),
    ("sqrt", 1, "(root $0 2)"),
    ("pow", 2, "(exp (* $1 (log $0)))"),
    ("abs", 1, "(max $0 (* -1 $0))"),
    ("pi", 0, "(* 4 (atan 1))"),
    ("expm1", 1, "(- (exp $0) 1)"),
    ("log1p", 1, "(log (+ 1 $0))"),
    ("log2", 1, "(/ (log $0) (log 2))"),
    ("sigmoid", 1, "(/ 1 (+ 1 (exp (* -1 $0))))"),
    ("softplus", 1, "(log (+ 1 (exp $0)))"),
    ("sinh", 1, "(/ (- (exp $0) (exp (* -1 $0))) 2)"),
    ("cosh", 1, "(/ (+ (exp $0) (exp (* -1 $0))) 2)"),
    ("tanh", 1, "(/ (- (exp (* 2 $0)) 1) (+ (exp (* 2 $0)) 1))"),
    ("tan", 1, "(/ (sin $0) (cos $0))"),
];

/// Whether a variable of version 2 may have this name.
pub fn is_name_in_version_2(name: &str) -> bool {
    is_name(name)
        && !["if", "then", "else", "where", "inf"].contains(&name)
        && FUNCTIONS.iter().all(|function| function.0 != name)
}

impl<'a> Terms<'a> {
    pub(super) fn define(&mut self, reader: &mut Reader<'a>) -> Checked<()> {
        let token = reader.token()?;
        let (mark, meaning) = match token.chars().next() {
            Some('#') => ('#', self.term(reader, 0)?),
            Some('@') => ('@', self.formula(reader, 0)?),
            _ => return Err(reader::unexpected("`#` or `@` and a count", token)),
        };
        let earlier = self.marked.insert((mark, reader::count(&token[1..])?), meaning);
        ensure!(earlier.is_none(), Malformed: "{token:.40} is defined twice");
        Ok(())
    }

    fn abbreviated(&self, mark: char, token: &str) -> Checked<Term> {
        let meaning = self.marked.get(&(mark, reader::count(&token[1..])?));
        meaning.copied().ok_or_else(|| fault!(Malformed: "{token:.40} is not defined"))
    }

    pub(super) fn name(&mut self, token: &'a str) -> Checked<Term> {
        if !is_name_in_version_2(token) {
            return Err(reader::unexpected("a name", token));
        }
        self.pay(1).map(|()| self.make(Head::Name(token), vec![]))
    }

    /// Requires the names to differ, and the term or formula to have no others.
    pub(super) fn check_names(&self, names: &[Term], root: Term) -> Checked<()> {
        let listed = HashSet::<&Term>::from_iter(names);
        ensure!(listed.len() == names.len(), Malformed: "a name is listed twice");
        for term in self.under(root, false)? {
            if let (Head::Name(name), _) = self.node(term) {
                ensure!(listed.contains(&term), Malformed: "the name {name:.40} is not listed");
            }
        }
        Ok(())
    }

    pub(super) fn term(&mut self, reader: &mut Reader<'a>, depth: usize) -> Checked<Term> {
        check_nesting(depth)?;
        self.pay(4)?;
        match reader.token()? {
            "(" => {
                let word = reader.token()?;
                let parts = reader.rest_of_list(|reader| self.term(reader, depth + 1))?;
                self.call(word, parts)
            }
            token if token.starts_with('#') => self.abbreviated('#', token),
            token if token.starts_with('$') && !self.given.is_empty() => {
                Ok(self.given[reader::count(&token[1..])?])
            }
            token if token.starts_with(char::is_alphabetic) => self.name(token),
            token => Ok(self.number(reader::rational(token, self.work)?)),
        }
    }

    fn call(&mut self, word: &str, parts: Vec<Term>) -> Checked<Term> {
        if let Some(operator) = OPERATORS.iter().find(|&&known| known == word && word != "^") {
            ensure!(parts.len() >= 2, Malformed: "`{operator}` needs two operands or more");
            return Ok(self.apply(operator, &parts));
        }
        let function = FUNCTIONS.iter().chain(&[("^", 2, "")]).find(|known| known.0 == word);
        let &(word, count, template) =
            function.ok_or_else(|| reader::unexpected("an operator or a function", word))?;
        let fits = parts.len() == count || count == MANY && !parts.is_empty();
        ensure!(fits, Malformed: "`{word}` has the wrong number of arguments");
        let meaning = match word {
            "^" | "root" => return self.power(word, parts[0], parts[1]),
            _ if template.is_empty() => return Ok(self.apply(word, &parts)),
            "min" | "logsumexp" => {
                let (join, each) =
                    if word == "min" { ("max", template) } else { ("+", "(exp $0)") };
                let members = parts.iter().map(|&part| self.fill(each, &[part]));
                let members = members.collect::<Checked<Vec<_>>>()?;
                let joined = self.apply(join, &members);
                self.fill(template, &[joined])?
            }
            _ => self.fill(template, &parts)?,
        };
        Ok(self.make(Head::Defined(word), [vec![meaning], parts].concat()))
    }

    /// The term of a template, with the given terms for `$0`, `$1` and so on.
    pub(super) fn fill(&mut self, template: &'static str, given: &[Term]) -> Checked<Term> {
        self.instance(Self::term, template, given)
    }

    /// The same for a formula.
    pub(super) fn state(&mut self, template: &'static str, given: &[Term]) -> Checked<Term> {
        self.instance(Self::formula, template, given)
    }

    fn instance(&mut self, read: Read<'a>, template: &'a str, given: &[Term]) -> Checked<Term> {
        let outer = std::mem::replace(&mut self.given, given.to_vec());
        let instance = read(self, &mut Reader::new(template), 0);
        self.given = outer;
        instance
    }

    /// A power or a root. Only those of a whole degree are primitive.
    fn power(&mut self, word: &'static str, base: Term, degree: Term) -> Checked<Term> {
        let number = self.as_number(degree);
        let number = number.ok_or_else(|| fault!(Malformed: "`{word}` needs a number"))?;
        let (above, below) = (check_exponent(number.numer())?, check_exponent(number.denom())?);
        let is_count = below == 1 && !number.is_negative();
        ensure!(word == "^" || is_count && above >= 2, Malformed: "a root's degree is 2, 3 or more");
        let template = match (number.is_negative(), below) {
            (false, 1) => return Ok(self.apply(word, &[base, degree])),
            (false, _) => "(^ (root $0 $2) $1)",
            (true, 1) => "(/ 1 (^ $0 $1))",
            (true, _) => "(/ 1 (^ (root $0 $2) $1))",
        };
        let [above, below] = [above, below].map(|count| self.number(BigInt::from(count).into()));
        let meaning = self.fill(template, &[base, above, below])?;
        Ok(self.make(Head::Defined("^"), vec![meaning, base, degree]))
    }

    pub(super) fn formula(&mut self, reader: &mut Reader<'a>, depth: usize) -> Checked<Term> {
        check_nesting(depth)?;
        self.pay(4)?;
        match reader.token()? {
            "(" => {}
            token if token.starts_with('@') => return self.abbreviated('@', token),
            token => return Err(reader::unexpected("a formula", token)),
        }
        let word = reader.one_of(&[&["and", "or", "not", "if"], RELATIONS].concat())?;
        if RELATIONS.contains(&word) {
            let (left, right) = (self.term(reader, depth)?, self.term(reader, depth)?);
            return reader.expect(")").map(|()| self.compare(left, word, right));
        }
        let members = reader.rest_of_list(|reader| self.formula(reader, depth + 1))?;
        let fits = matches!((word, members.len()), ("and" | "or", _) | ("not", 1) | ("if", 3));
        ensure!(fits, Malformed: "`{word}` has the wrong number of members");
        Ok(self.apply(word, &members))
    }
}
