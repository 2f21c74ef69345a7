//! Trees in the Newick format. The parser does not recurse, so any depth is safe.

use std::collections::HashSet;

use super::limits::TREE_NODES;
use super::message::{attempt, fault, missing_lengths, place_of, quoted, within};
use super::spelling::ExactReader;
use crate::loss::Tree;
use crate::{Error, Rational, Result, control};

struct Clade {
    name: String,
    parent: Option<usize>,
    length: Option<Rational>,
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    nodes: Vec<Clade>,
    leaves: HashSet<String>,
    numbers: ExactReader,
    /// Whether comments nest. They do until one is found that would then never close.
    has_nested_comments: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        let numbers = ExactReader::default();
        Self {
            text,
            rest: text,
            nodes: Vec::new(),
            leaves: HashSet::new(),
            numbers,
            has_nested_comments: true,
        }
    }

    /// The line and column at which `rest`, a tail of the text, starts.
    fn place(&self, rest: &str) -> String {
        place_of(self.text, (self.text.len() - rest.len()).min(self.text.trim_end().len()))
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Error {
        fault(self.place(self.rest), cause)
    }

    /// Passes over white space and `[comments]`.
    fn skip_blanks(&mut self) -> Result<()> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('[') {
            control::poll()?;
            let nested = self.has_nested_comments.then(|| matching_bracket(self.rest)).flatten();
            self.has_nested_comments = nested.is_some();
            let end = nested.or_else(|| self.rest.find(']'));
            let end = end.ok_or_else(|| self.fault("the comment is never closed"))?;
            self.rest = self.rest[end + 1..].trim_start();
        }
        Ok(())
    }

    fn eat(&mut self, mark: char) -> Result<bool> {
        self.skip_blanks()?;
        Ok(self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some())
    }

    fn bare_word(&mut self) -> &'a str {
        let end = self.rest.find(['(', ')', '[', ']', ',', ':', ';', '\n']);
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word.trim_end()
    }

    /// A name, which may be empty. Within quotes, a doubled quote stands for one.
    fn name(&mut self) -> Result<String> {
        let Some(quote) = self.rest.chars().next().filter(|letter| matches!(letter, '\'' | '"'))
        else {
            return Ok(self.bare_word().into());
        };
        let mut parts = Vec::new();
        while let Some(inside) = self.rest.strip_prefix(quote) {
            let (part, rest) =
                inside.split_once(quote).ok_or_else(|| self.fault("the quote is never closed"))?;
            parts.push(part);
            self.rest = rest;
        }
        Ok(parts.join(&quote.to_string()))
    }

    /// Reads the `name:length` of a node.
    fn describe(&mut self, node: usize, is_leaf: bool) -> Result<()> {
        self.skip_blanks()?;
        let start = self.rest;
        let mut name = self.name()?;
        if is_leaf && name.is_empty() {
            name = format!("leaf {}", self.leaves.len());
        }
        if is_leaf && !self.leaves.insert(name.clone()) {
            return Err(fault(self.place(start), format!("a second leaf named {}", quoted(&name))));
        }
        self.nodes[node].name = name;
        if self.eat(':')? {
            self.skip_blanks()?;
            let (start, word) = (self.rest, self.bare_word());
            let length = self.numbers.read(word).map_err(|e| within(self.place(start), e))?;
            if length.is_negative() {
                return Err(fault(self.place(start), format!("the length {word} is negative")));
            }
            self.nodes[node].length = Some(length);
        }
        Ok(())
    }

    fn add_node(&mut self, parent: Option<usize>) -> Result<usize> {
        control::poll()?;
        self.nodes.push(Clade { name: String::new(), parent, length: None });
        TREE_NODES.check(self.nodes.len())?;
        Ok(self.nodes.len() - 1)
    }

    fn tree(&mut self) -> Result<()> {
        let mut node = self.add_node(None)?;
        loop {
            while self.eat('(')? {
                node = self.add_node(Some(node))?;
            }
            self.describe(node, true)?;
            loop {
                let Some(parent) = self.nodes[node].parent else { return self.end() };
                if self.eat(',')? {
                    node = self.add_node(Some(parent))?;
                    break;
                }
                if !self.eat(')')? {
                    return Err(self.fault("expected `,` or `)`"));
                }
                node = parent;
                self.describe(node, false)?;
            }
        }
    }

    fn end(&mut self) -> Result<()> {
        let is_closed = self.eat(';')?;
        self.skip_blanks()?;
        match self.rest {
            "" => Ok(()),
            _ if is_closed => Err(self.fault("text follows the `;`: a file holds one tree")),
            _ if self.nodes.len() == 1 => {
                Err(self.fault("text comes before the tree: pass over it with the option `skip`"))
            }
            _ => Err(self.fault("expected `;`, since every `(` is closed")),
        }
    }
}

/// Where the `[` that starts a text is closed. Biopython writes `\[` and `\]` within comments.
fn matching_bracket(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut brackets =
        text.match_indices(['[', ']']).filter(|(at, _)| !text[..*at].ends_with('\\'));
    let closing = brackets.find(|&(_, bracket)| {
        depth += if bracket == "[" { 1 } else { -1 };
        depth == 0
    });
    closing.map(|(at, _)| at)
}

/// Whether the text is Newick, sound or not. A table may start with `(` too, as in `(blank),a,b`,
/// but it has several lines, closes its brackets, and does not end a line with `;`.
pub(super) fn recognizes(text: &str) -> Result<bool> {
    let is_one_statement = text
        .split_once(';')
        .is_some_and(|(tree, rest)| tree.contains('(') && rest.trim().is_empty());
    if is_one_statement || attempt(Parser::new(text).eat('('))? != Some(true) {
        return Ok(is_one_statement);
    }
    Ok(!text.trim().contains('\n')
        || text.matches(['(', '[']).count() > text.matches([')', ']']).count()
        || text.lines().any(|line| line.trim_end().ends_with(';'))
        || attempt(Parser::new(text).tree())?.is_some())
}

pub(super) fn read(text: &str, warnings: &mut Vec<String>) -> Result<Tree> {
    let mut parser = Parser::new(text);
    parser.tree()?;
    let edges = &parser.nodes[1..];
    let missing = edges.iter().filter(|node| node.length.is_none()).count();
    warnings.extend(missing_lengths(missing, edges.len()));
    if parser.nodes[0].length.as_ref().is_some_and(|length| !length.is_zero()) {
        warnings.push("the length above the root was left out".into());
    }
    let with_length = |Clade { name, parent, length }| {
        (name, parent, parent.map_or(Rational::ZERO, |_| length.unwrap_or(Rational::ONE)))
    };
    Tree::from_parents(parser.nodes.into_iter().map(with_length).collect())
}
