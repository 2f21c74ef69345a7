//! Reading terms and formulas, with their abbreviations and defined functions.

use super::*;

const CONNECTIVES: &[&str] = &["and", "or", "not", "if"];
const OPERATORS: &[&str] = &["+", "-", "*", "/", "^"];
/// As a number of arguments: one or more.
const MANY: usize = usize::MAX;

/// Each primitive function, and its number of arguments.
const PRIMITIVES: &[(&str, usize)] =
    &[("exp", 1), ("log", 1), ("sin", 1), ("cos", 1), ("atan", 1), ("root", 2), ("max", MANY)];
/// Each other function, its number of arguments, and what it means. For `min`, `$0` is the `max` of
/// the arguments' negatives, and for `logsumexp` the sum of their `exp`.
const FUNCTIONS: &[(&str, usize, &str)] = &[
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
    ("factorial", 1, "(if (>= $0 0) (product (i) i 1 $0) (/ 1 0))"),
    ("power", 2, POWER),
    ("binomial", 2, BINOMIAL),
];
const POWER: &str =
    "(if (>= $1 0) (product (i x) x 1 $1 $0) (/ 1 (product (i x) x 1 (* -1 $1) $0)))";
const BINOMIAL: &str = "(if (<= $1 $0) (/ (factorial $0) (factorial $1) (factorial (- $0 $1)))
    (* 0 (factorial $0) (factorial $1)))";

/// Whether a variable may have this name: one that cannot pass for anything else in a statement.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_[]".contains(c))
        && !["and", "or", "not", "implies", "true", "false"].contains(&name)
}

/// The same for version 2, whose statements have more words.
pub fn is_name_in_version_2(name: &str) -> bool {
    let is_keyword =
        ["then", "else", "where", "inf", "sum", "product", "for", "in"].contains(&name);
    let step = |depth: usize, c| {
        if c == ']' { depth.checked_sub(1) } else { Some(depth + usize::from(c == '[')) }
    };
    let is_balanced = name.chars().try_fold(0, step) == Some(0);
    is_name(name) && is_balanced && !is_keyword && function(name).is_none()
}

fn function(word: &str) -> Option<(&'static str, usize, &'static str)> {
    let primitives = PRIMITIVES.iter().chain(&[("^", 2), ("if", 3)]).map(|&(f, n)| (f, n, ""));
    primitives.chain(FUNCTIONS.iter().copied()).find(|known| known.0 == word)
}

impl<'a> Terms<'a> {
    pub(super) fn define(&mut self, reader: &mut Reader<'a>) -> Checked<()> {
        let token = reader.token()?;
        let meaning = match token.split_at_checked(1) {
            Some(("#", digits)) if reader::is_digits(digits) => self.term(reader, 0)?,
            Some(("@", digits)) if reader::is_digits(digits) => self.formula(reader, 0)?,
            _ => return Err(unexpected("`#` or `@` and digits", token)),
        };
        let is_new = self.marked.insert(token, meaning).is_none();
        verify!(is_new, Malformed: "{token:.40} is defined twice")
    }

    fn abbreviated(&self, token: &str) -> Checked<Term> {
        let given = token.strip_prefix('$').and_then(|n| self.given.get(n.parse::<usize>().ok()?));
        let meaning = self.marked.get(token).or(given).copied();
        meaning.ok_or_else(|| fault!(Malformed: "{token:.40} is not defined"))
    }

    pub(super) fn name(&mut self, token: &'a str) -> Checked<Term> {
        let is_name = if self.is_plain { is_name(token) } else { is_name_in_version_2(token) };
        is_name.then_some(()).ok_or_else(|| unexpected("a new name", token))?;
        self.pay(1).map(|()| self.make(Head::Name(token), vec![]))
    }

    /// Requires the names to differ, and the term or formula to have no others.
    pub(super) fn check_names(&self, names: &[Term], root: Term) -> Checked<()> {
        let listed = BTreeSet::from_iter(names);
        ensure!(listed.len() == names.len(), Malformed: "expected a new name, found one twice");
        for term in self.under(root, true)? {
            let (Head::Name(name), _) = self.node(term) else { continue };
            ensure!(listed.contains(&term), Malformed: "the name {name:.40} is not listed");
        }
        Ok(())
    }

    fn names(&mut self, reader: &mut Reader<'a>) -> Checked<Vec<Term>> {
        reader.list(|reader| self.name(reader.token()?))
    }

    /// Reads `({NAME}) FORMULA [whole ({NAME})]`.
    pub(super) fn statement(&mut self, reader: &mut Reader<'a>) -> Checked<Statement> {
        let names = self.names(reader)?;
        check_limit(if self.is_plain { names.len() } else { 0 }, MAX_VARIABLES, "variables")?;
        let formula = self.formula(reader, 0)?;
        self.check_names(&names, formula)?;
        let has_whole = !self.is_plain && reader.accept("whole");
        let whole = BTreeSet::from_iter(if has_whole { self.names(reader)? } else { vec![] });
        let is_listed = whole.is_subset(&names.iter().copied().collect());
        ensure!(is_listed, Malformed: "a whole name is not listed");
        Ok(Statement { names, whole, formula })
    }

    pub(super) fn term(&mut self, reader: &mut Reader<'a>, depth: usize) -> Checked<Term> {
        check_limit(depth, MAX_NESTING, "nesting")?;
        self.pay(4)?;
        match reader.token()? {
            "(" if self.is_plain && reader.accept("^") => {
                let (base, count) = (self.term(reader, depth + 1)?, BigInt::from(reader.count()?));
                let exponent = reader.expect(")").map(|_| self.number(count.into()))?;
                self.power("^", base, exponent)
            }
            "(" => {
                let word = if self.is_plain { reader.one_of(OPERATORS) } else { reader.token() }?;
                if let Some(kind) = ["sum", "product"].into_iter().find(|&kind| kind == word) {
                    return self.series(kind, reader, depth + 1);
                }
                let condition =
                    (word == "if").then(|| self.formula(reader, depth + 1)).transpose()?;
                let parts = reader.rest_of_list(|reader| self.term(reader, depth + 1))?;
                self.call(word, condition.into_iter().chain(parts).collect())
            }
            token if token.starts_with(['#', '$']) => self.abbreviated(token),
            token if token.starts_with(char::is_alphabetic) => self.name(token),
            token => Ok(self.number(reader::rational(token, self.work)?)),
        }
    }

    fn series(&mut self, word: &'static str, text: &mut Reader<'a>, depth: usize) -> Checked<Term> {
        let (names, body) = (self.names(text)?, self.term(text, depth)?);
        ensure!(!names.is_empty(), Malformed: "a series needs an index");
        self.check_names(&names, body)?;
        let parts = text.rest_of_list(|reader| self.term(reader, depth))?;
        ensure!(parts.len() == names.len() + 1, Malformed: "`{word}` has the wrong number of arguments");
        let summand = self.apply("summand", &[vec![body], names].concat());
        Ok(self.make(Head::Series(word, summand), parts))
    }

    fn call(&mut self, word: &str, parts: Vec<Term>) -> Checked<Term> {
        if let Some(operator) = OPERATORS.iter().find(|&&known| known == word && word != "^") {
            ensure!(parts.len() >= 2, Malformed: "`{operator}` needs two operands or more");
            return Ok(self.apply(operator, &parts));
        }
        let (word, count, body) = function(word).ok_or_else(|| unexpected("a function", word))?;
        let fits = parts.len() == count || count == MANY && !parts.is_empty();
        ensure!(fits, Malformed: "`{word}` has the wrong number of arguments");
        let meaning = match word {
            "^" | "root" => return self.power(word, parts[0], parts[1]),
            _ if body.is_empty() => return Ok(self.apply(word, &parts)),
            "min" | "logsumexp" => {
                let [all, each] = if word == "min" { ["max", body] } else { ["+", "(exp $0)"] };
                let members = parts.iter().map(|&part| self.fill(each, &[part]));
                let joined = members.collect::<Checked<Vec<_>>>().map(|m| self.apply(all, &m))?;
                self.fill(body, &[joined])?
            }
            _ => self.fill(body, &parts)?,
        };
        Ok(self.make(Head::Defined(word), [vec![meaning], parts].concat()))
    }

    /// The term or formula of a template, with the given terms for `$0`, `$1` and so on.
    pub(super) fn fill(&mut self, template: &'a str, given: &[Term]) -> Checked<Term> {
        let head = template.split(['(', ' ', ')']).nth(1).unwrap_or_default();
        let is_formula = CONNECTIVES[..3].contains(&head) || RELATIONS.contains(&head);
        let read = if is_formula { Self::formula } else { Self::term };
        let outer = std::mem::replace(&mut self.given, given.to_vec());
        let instance = read(self, &mut Reader::new(template), 0);
        self.given = outer;
        instance
    }

    /// A power or a root. Only those of a whole degree are primitive.
    fn power(&mut self, word: &'static str, base: Term, degree: Term) -> Checked<Term> {
        let number = self.as_number(degree);
        let number = number.ok_or_else(|| fault!(Malformed: "`{word}` needs a number"))?;
        let (above, below) = (number.numer().abs(), number.denom().clone());
        check_limit(Ord::max(&above, &below), &MAX_EXPONENT.into(), "an exponent")?;
        let is_degree = below.is_one() && *number.numer() > One::one();
        ensure!(word == "^" || is_degree, Malformed: "a root's degree is 2, 3 or more");
        let template = match (number.is_negative(), below.is_one()) {
            (false, true) => return Ok(self.apply(word, &[base, degree])),
            (false, false) => "(^ (root $0 $2) $1)",
            (true, true) => "(/ 1 (^ $0 $1))",
            (true, false) => "(/ 1 (^ (root $0 $2) $1))",
        };
        let [above, below] = [above, below].map(|count| self.number(count.into()));
        let meaning = self.fill(template, &[base, above, below])?;
        Ok(self.make(Head::Defined("^"), vec![meaning, base, degree]))
    }

    pub(super) fn formula(&mut self, reader: &mut Reader<'a>, depth: usize) -> Checked<Term> {
        check_limit(depth, MAX_NESTING, "nesting")?;
        self.pay(4)?;
        match reader.token()? {
            "(" => {}
            token if token.starts_with('@') => return self.abbreviated(token),
            token => return Err(unexpected("a formula", token)),
        }
        let connectives = if self.is_plain { &CONNECTIVES[..3] } else { CONNECTIVES };
        let word = reader.one_of(&[connectives, RELATIONS].concat())?;
        if RELATIONS.contains(&word) {
            let (left, right) = (self.term(reader, depth)?, self.term(reader, depth)?);
            return reader.expect(")").map(|_| self.compare(left, word, right));
        }
        let members = reader.rest_of_list(|reader| self.formula(reader, depth + 1))?;
        let fits = matches!((word, members.len()), ("and" | "or", _) | ("not", 1) | ("if", 3));
        ensure!(fits, Malformed: "`{word}` has the wrong number of members");
        Ok(self.apply(word, &members))
    }
}
