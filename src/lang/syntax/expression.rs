//! The grammar of expressions, from the loosest operator to the tightest.

use super::ast::{Argument, Expr, ExprKind, Literal, Operator, Step};
use super::diagnostic::{At, Diagnostic, Located};
use super::lexer::Kind;
use super::parser::Parser;
use super::source::Span;
use crate::Rational;
use crate::number::Relation;

pub(super) const RELATIONS: [(&str, Relation); 6] = [
    ("==", Relation::Equal),
    ("!=", Relation::NotEqual),
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    (">", Relation::Greater),
    (">=", Relation::AtLeast),
];

impl Parser<'_> {
    fn node(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    pub(super) fn operator<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(text, _)| self.eat(text)).map(|&(_, operator)| operator)
    }

    /// `operand (operator operand)*`, joined only if there is an operator.
    fn chain<T: Copy>(
        &mut self,
        table: &[(&str, T)],
        operand: fn(&mut Self) -> Located<Expr>,
        join: impl FnOnce(Box<Expr>, Vec<(T, Expr)>) -> ExprKind,
    ) -> Located<Expr> {
        let (first, mut rest) = (operand(self)?, Vec::new());
        while let Some(operator) = self.operator(table) {
            rest.push((operator, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { self.node(first.span, join(first.into(), rest)) })
    }

    fn connective(
        &mut self,
        word: &str,
        operand: fn(&mut Self) -> Located<Expr>,
        join: fn(Vec<Expr>) -> ExprKind,
    ) -> Located<Expr> {
        self.chain(&[(word, ())], operand, |first, rest| {
            join([*first].into_iter().chain(rest.into_iter().map(|((), part)| part)).collect())
        })
    }

    pub(super) fn expression(&mut self) -> Located<Expr> {
        self.nested(|parser| parser.connective("or", Self::conjunction, ExprKind::Or))
    }

    fn conjunction(&mut self) -> Located<Expr> {
        self.connective("and", Self::negation, ExprKind::And)
    }

    fn negation(&mut self) -> Located<Expr> {
        let start = self.peek().span;
        if !self.eat("not") {
            return self.chain(&RELATIONS, Self::range, ExprKind::Comparison);
        }
        let operand = self.nested(Self::negation)?;
        Ok(self.node(start, ExprKind::Not(operand.into())))
    }

    fn range(&mut self) -> Located<Expr> {
        let span = self.peek().span;
        let at_dots = |parser: &Self| matches!(parser.peek().text, ".." | "..=");
        let start = match if at_dots(self) { None } else { Some(self.sum()?) } {
            Some(alone) if !at_dots(self) => return Ok(alone),
            start => start.map(Box::new),
        };
        let inclusive = self.advance().text == "..=";
        let is_open = !inclusive && matches!(self.peek().text, "]" | ",");
        let end = if is_open { None } else { Some(self.sum()?.into()) };
        Ok(self.node(span, ExprKind::Range { start, end, inclusive }))
    }

    pub(super) fn sum(&mut self) -> Located<Expr> {
        let table = [("+", Operator::Add), ("-", Operator::Subtract)];
        self.chain(&table, Self::product, ExprKind::Arithmetic)
    }

    fn product(&mut self) -> Located<Expr> {
        let table =
            [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
        self.chain(&table, Self::signed, ExprKind::Arithmetic)
    }

    fn signed(&mut self) -> Located<Expr> {
        let start = self.peek().span;
        if self.eat("-") {
            let operand = self.nested(Self::signed)?;
            return Ok(self.node(start, ExprKind::Negate(operand.into())));
        }
        self.eat("+");
        let base = self.postfix()?;
        if !self.eat("^") {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        Ok(self.node(start, ExprKind::Arithmetic(base.into(), vec![(Operator::Power, exponent)])))
    }

    fn postfix(&mut self) -> Located<Expr> {
        let (depth, mut target) = (self.depth, self.primary()?);
        loop {
            let start = target.span;
            let kind = if self.eat("[") {
                if self.peek().text == "]" {
                    return Err(self.expected("an index"));
                }
                ExprKind::Index(target.into(), self.separated("]", Self::expression)?)
            } else if self.eat(".") {
                ExprKind::Field(target.into(), self.name()?)
            } else {
                self.depth = depth;
                return Ok(target);
            };
            self.descend()?;
            target = self.node(start, kind);
        }
    }

    fn primary(&mut self) -> Located<Expr> {
        let token = self.peek();
        let mut literal = |value: Literal| {
            self.advance();
            ExprKind::Literal(value)
        };
        let kind = match (token.kind, token.text) {
            (Kind::Number, text) => literal(Literal::Number(number(text, token.span)?)),
            (Kind::Text, text) => literal(Literal::Text(super::lexer::unquote(text).into())),
            (_, "true" | "false") => literal(Literal::Bool(token.text == "true")),
            (_, "inf") => literal(Literal::Infinity),
            (Kind::Name, _) => self.variable_or_call()?,
            (_, "(") => self.bracketed(")")?,
            (_, "[") => self.bracketed("]")?,
            (_, "if") => self.conditional()?,
            (_, "let") => self.binding()?,
            _ => return Err(self.expected("an expression")),
        };
        Ok(self.node(token.span, kind))
    }

    fn variable_or_call(&mut self) -> Located<ExprKind> {
        let name = self.name()?;
        if !self.eat("(") {
            return Ok(ExprKind::Variable(name.text));
        }
        Ok(ExprKind::Call(name, self.separated(")", Self::argument)?))
    }

    fn argument(&mut self) -> Located<Argument> {
        let name = if self.ahead(1).text == "=" { Some(self.name()?) } else { None };
        if name.is_some() {
            self.advance();
        }
        let mut value = self.expression()?;
        if self.peek().text == "for" {
            let start = value.span;
            let kind = self.comprehension(value)?;
            value = self.node(start, kind);
        }
        Ok(Argument { name, value })
    }

    /// A list, a comprehension, or an expression in parentheses.
    fn bracketed(&mut self, close: &str) -> Located<ExprKind> {
        self.advance();
        if close == "]" && self.eat(close) {
            return Ok(ExprKind::List(Vec::new()));
        }
        let first = self.expression()?;
        if self.eat(",") {
            let rest = self.separated(close, Self::expression)?;
            return Ok(ExprKind::List([first].into_iter().chain(rest).collect()));
        }
        let kind = match (self.peek().text, close) {
            ("for", _) => self.comprehension(first)?,
            (_, ")") => first.kind,
            _ => ExprKind::List(vec![first]),
        };
        self.expect(close).map(|()| kind)
    }

    fn comprehension(&mut self, element: Expr) -> Located<ExprKind> {
        let (depth, mut steps) = (self.depth, Vec::new());
        while matches!(self.peek().text, "for" | "let" | "if" | "where") {
            steps.extend(self.steps()?);
        }
        self.depth = depth;
        Ok(ExprKind::Comprehension(element.into(), steps))
    }

    /// A `for` or a `let` with all its bindings, or a filter. Each is one level of nesting.
    pub(super) fn steps(&mut self) -> Located<Vec<Step>> {
        let (binder, step): (&str, fn(_, _) -> Step) = match self.advance().text {
            "for" => ("in", Step::For),
            "let" => ("=", Step::Let),
            _ => return self.descend().and_then(|()| Ok(vec![Step::Where(self.expression()?)])),
        };
        let mut steps = Vec::new();
        while steps.is_empty() || self.eat_comma_before(binder) {
            self.descend()?;
            let pattern = self.pattern()?;
            self.expect(binder)?;
            steps.push(step(pattern, self.expression()?));
        }
        Ok(steps)
    }

    fn conditional(&mut self) -> Located<ExprKind> {
        let mut after = |word| self.expect(word).and_then(|()| self.expression()).map(Box::new);
        Ok(ExprKind::If {
            condition: after("if")?,
            then: after("then")?,
            otherwise: after("else")?,
        })
    }

    /// `let a = …, b = … in …`, from its `let` or from a comma.
    fn binding(&mut self) -> Located<ExprKind> {
        self.advance();
        let pattern = self.pattern()?;
        self.expect("=")?;
        let value = self.expression()?.into();
        let body = if matches!(self.peek().text, "," | "let") {
            let (start, kind) = (self.peek().span, self.nested(Self::binding)?);
            self.node(start, kind)
        } else {
            self.expect("in")?;
            self.expression()?
        };
        Ok(ExprKind::Let { pattern, value, body: body.into() })
    }
}

fn number(text: &str, span: Span) -> Located<Rational> {
    match text.replace('_', "").parse() {
        Err(crate::Error::Invalid(_)) => {
            let help = text.contains(char::is_alphabetic).then(|| "a product needs `*`".to_owned());
            Err(Diagnostic::invalid(span, format!("`{text:.40}` is not a number")).with_help(help))
        }
        parsed => parsed.at(span),
    }
}
