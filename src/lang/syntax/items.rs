//! The grammar of files: imports, functions, constants and claims.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ast::{Clause, Expr, Function, Module, Name, Statement, Unknown, Use};
use super::diagnostic::{Diagnostic, Located, suggestion};
use super::expression::RELATIONS;
use super::lexer::Kind;
use super::parser::Parser;
use super::source::Source;
use crate::number::Relation;

const OPENING_WORDS: [&str; 14] = [
    "fn", "const", "claim", "source", "expect", "for", "let", "where", "forall", "assume", "check",
    "import", "use", "coq",
];

pub(crate) fn parse_file(source: Source) -> Located<Module> {
    let finish = |parser: &mut Parser| match parser.peek().kind {
        Kind::End => Ok(()),
        _ if parser.eat("import") => Err(parser.expected("a path in quotes")),
        _ => Err(parser.stray("`fn`, `const` or `claim`")),
    };
    parse(source, finish).map(|(module, ())| module)
}

/// An expression, after any definitions that it needs.
pub(crate) fn parse_expression(source: Source) -> Located<(Module, Expr)> {
    parse(source, |parser| {
        let expression = parser.expression()?;
        if parser.peek().kind != Kind::End {
            return Err(parser.expected("an operator or the end"));
        }
        Ok(expression)
    })
}

fn parse<T>(
    source: Source,
    finish: impl FnOnce(&mut Parser) -> Located<T>,
) -> Located<(Module, T)> {
    let source = Arc::new(source);
    let parsed = Parser::new(&source.text).and_then(|mut parser| {
        let module = parser.items(source.clone())?;
        finish(&mut parser).map(|rest| (module, rest))
    });
    parsed.map_err(|error| error.within(&source))
}

pub(crate) fn defined_twice(name: &Name) -> Diagnostic {
    Diagnostic::invalid(name.span, format!("`{}` is defined twice", name.text))
}

fn define<T>(table: &mut BTreeMap<String, T>, name: &Name, definition: T) -> Located<()> {
    table.insert(name.text.clone(), definition).map_or(Ok(()), |_| Err(defined_twice(name)))
}

impl Parser<'_> {
    /// The error for a token that opens nothing, and may be a misspelt keyword.
    fn stray(&self, expected: &str) -> Diagnostic {
        match suggestion(self.peek().text, OPENING_WORDS) {
            Some(help) if self.peek().kind == Kind::Name => self.expected(expected).with_help(help),
            _ => self.expected(expected),
        }
    }

    fn items(&mut self, source: Arc<Source>) -> Located<Module> {
        let (mut functions, mut constants) = (BTreeMap::new(), BTreeMap::new());
        let (mut statements, mut claims) = (Vec::new(), BTreeMap::new());
        let mut imports = Vec::new();
        loop {
            if self.eat("fn") {
                let name = self.name()?;
                self.expect("(")?;
                let parameters = self.separated(")", Self::name)?;
                self.expect("=")?;
                define(&mut functions, &name, Function { parameters, body: self.expression()? })?;
            } else if self.eat("const") {
                let name = self.name()?;
                self.expect("=")?;
                define(&mut constants, &name, self.expression()?)?;
            } else if self.eat("claim") {
                let statement = self.nested(Self::statement)?;
                define(&mut claims, &statement.name, statements.len())?;
                statements.push(statement);
            } else if self.ahead(1).kind == Kind::Text && self.eat("import") {
                let span = self.peek().span;
                imports.extend(self.text().map(|text| Name { text, span }));
            } else if !self.eat(";") {
                let imported = Vec::new();
                return Ok(Module {
                    source,
                    functions,
                    constants,
                    statements,
                    claims,
                    imports,
                    imported,
                });
            }
        }
    }

    fn statement(&mut self) -> Located<Statement> {
        let (name, title) = (self.name()?, self.text());
        let (mut citations, mut expects_refutation, mut clauses) = (Vec::new(), false, Vec::new());
        let mut coq = Vec::new();
        loop {
            if matches!(self.peek().text, "for" | "let" | "where") {
                clauses.extend(self.steps()?.into_iter().map(Clause::Step));
            } else if self.eat("check") {
                clauses.push(Clause::Check(self.expression()?));
            } else if self.eat("assume") {
                self.descend()?;
                clauses.push(Clause::Assume(self.expression()?));
            } else if self.eat("forall") {
                clauses.push(Clause::Forall(self.unknown()?));
                while self.eat(",") {
                    clauses.push(Clause::Forall(self.unknown()?));
                }
            } else if self.eat("use") {
                clauses.push(Clause::Use(self.using()?));
            } else if self.eat("source") {
                citations.push(self.text().ok_or_else(|| self.expected("a string"))?);
            } else if self.eat("coq") {
                coq.push(self.text().ok_or_else(|| self.expected("a theorem's name in quotes"))?);
            } else if self.eat("expect") {
                self.expect("refuted")?;
                expects_refutation = true;
            } else if !self.eat(";") {
                break;
            }
        }
        if !matches!(self.peek().text, "fn" | "const" | "claim" | "import" | "") {
            return Err(self.stray("an operator, a clause or the next claim"));
        }
        if !matches!(clauses.last(), Some(Clause::Check(_))) {
            let message = format!("the claim `{}` must end with a `check`", name.text);
            return Err(Diagnostic::invalid(name.span, message));
        }
        let citation = (!citations.is_empty()).then(|| citations.join("; "));
        Ok(Statement { name, title, citation, coq, expects_refutation, clauses })
    }

    /// `name(x = 1, y = 2)`.
    fn using(&mut self) -> Located<Use> {
        self.descend()?;
        let lemma = self.name()?;
        self.expect("(")?;
        let values = self.separated(")", |parser| {
            if parser.ahead(1).text != "=" {
                return Err(parser.expected("a variable of the lemma and its value, as in `x = 1`"));
            }
            let variable = parser.name()?;
            parser.advance();
            Ok((variable, parser.expression()?))
        })?;
        Ok(Use { lemma, values })
    }

    /// `x`, `x > 0`, `x in [0, 1)`, `alpha[3] >= 0` or `M[2, 2]`.
    fn unknown(&mut self) -> Located<Unknown> {
        self.descend()?;
        let name = self.name()?;
        let shape = if self.eat("[") { self.separated("]", Self::expression)? } else { Vec::new() };
        if let Some(third) = shape.get(2) {
            return Err(Diagnostic::invalid(
                third.span,
                "a variable is a number, a vector or a matrix",
            ));
        }
        let mut bounds = Vec::new();
        if let Some(relation) = self.operator(&RELATIONS) {
            bounds.push((relation, self.sum()?));
        } else if self.eat("in") {
            let above = self.operator(&[("[", Relation::AtLeast), ("(", Relation::Greater)]);
            let above = above.ok_or_else(|| self.expected("an interval such as `[0, 1]`"))?;
            bounds.push((above, self.expression()?));
            self.expect(",")?;
            let end = self.expression()?;
            let below = self.operator(&[("]", Relation::AtMost), (")", Relation::Less)]);
            bounds.push((below.ok_or_else(|| self.expected("`]` or `)`"))?, end));
        }
        Ok(Unknown { name, shape, bounds })
    }
}
