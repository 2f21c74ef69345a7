//! The parser's cursor over the tokens.

use super::ast::{Name, Pattern};
use super::diagnostic::{At, Diagnostic, Located};
use super::lexer::{Kind, Token, tokenize, unquote};
use super::source::Span;
use crate::control;
use crate::lang::limits;

pub(super) struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    pub(super) depth: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str) -> Located<Self> {
        Ok(Self { tokens: tokenize(text)?, next: 0, depth: 0 })
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub(super) fn ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.next + count).min(self.tokens.len() - 1)]
    }

    pub(super) fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        token
    }

    /// From `start` to the last token taken.
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next - 1].span)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.next += usize::from(found);
        found
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let Token { kind, text, span } = self.peek();
        let found = match kind {
            Kind::End => "the end".to_owned(),
            Kind::Text => "a string".to_owned(),
            _ => format!("`{text:.40}`"),
        };
        let help = match text {
            "=" => Some("equality is written `==`".to_owned()),
            ":" => Some("a range is written `a..b`, and a whole column `M[.., j]`".to_owned()),
            _ => None,
        };
        Diagnostic::invalid(span, format!("expected {what}, found {found}")).with_help(help)
    }

    pub(super) fn expect(&mut self, text: &str) -> Located<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub(super) fn name(&mut self) -> Located<Name> {
        if self.peek().kind != Kind::Name {
            return Err(self.expected("a name"));
        }
        let token = self.advance();
        Ok(Name { text: token.text.to_owned(), span: token.span })
    }

    pub(super) fn text(&mut self) -> Option<String> {
        (self.peek().kind == Kind::Text).then(|| unquote(self.advance().text))
    }

    /// Goes one level deeper. The caller restores `depth`.
    pub(super) fn descend(&mut self) -> Located<()> {
        control::poll()?;
        self.depth += 1;
        limits::NESTING.check(self.depth).at(self.peek().span)
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Located<T>) -> Located<T> {
        let depth = self.depth;
        self.descend()?;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    /// Items between commas, up to and including `close`.
    pub(super) fn separated<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Located<T>,
    ) -> Located<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && self.peek().text != close {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    pub(super) fn pattern(&mut self) -> Located<Pattern> {
        let close = match self.peek().text {
            "[" => "]",
            "(" => ")",
            _ => return self.name().map(Pattern::Name),
        };
        let start = self.advance().span;
        let parts = self.nested(|parser| parser.separated(close, Self::pattern))?;
        Ok(Pattern::List(parts, self.since(start)))
    }

    /// Takes a comma that is followed by a pattern and then `binder`.
    pub(super) fn eat_comma_before(&mut self, binder: &str) -> bool {
        let start = self.next;
        let continues = self.eat(",") && self.pattern().is_ok() && self.peek().text == binder;
        self.next = start + usize::from(continues);
        continues
    }
}
