//! Tokens: parentheses, and whatever stands between them and white space.

use super::*;

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) text: &'a str,
    /// The end of the last token that was read.
    at: usize,
    last: &'a str,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        // A byte-order mark is skipped.
        Self { text, at: if text.starts_with('\u{feff}') { 3 } else { 0 }, last: "" }
    }

    pub(super) fn line(&self) -> usize {
        1 + self.text[..self.at].matches('\n').count()
    }

    /// The line of the last token, and its column too if the line has that word more than once.
    pub(super) fn place(&self) -> String {
        let (before, after) = self.text.split_at(self.at);
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.split('\n').next().unwrap_or_default();
        let earlier = before[..before.len() - self.last.len()].trim_start_matches('\u{feff}');
        let repeats = earlier.contains(self.last) || after.contains(self.last);
        let column = if repeats { format!(", column {}", 1 + earlier.len()) } else { "".into() };
        format!("line {}{column}", self.line())
    }

    pub(super) fn token(&mut self) -> Checked<&'a str> {
        let rest = self.text[self.at..].trim_ascii_start();
        ensure!(!rest.is_empty(), Malformed: "the certificate stops short");
        let length = rest.find(ends_token).unwrap_or(rest.len()).max(1);
        self.at = self.text.len() - rest.len() + length;
        self.last = &rest[..length];
        Ok(self.last)
    }

    pub(super) fn is_next(&self, word: &str) -> bool {
        self.clone().token().is_ok_and(|token| token == word)
    }

    /// Reads the word if it comes next.
    pub(super) fn accept(&mut self, word: &str) -> bool {
        self.is_next(word) && self.token().is_ok()
    }

    pub(super) fn one_of(&mut self, words: &[&'static str]) -> Checked<&'static str> {
        let token = self.token()?;
        let word = words.iter().copied().find(|&word| word == token);
        word.ok_or_else(|| unexpected(&format!("`{}`", words.join("` or `")), token))
    }

    /// Reads the word, and is ready for what follows it.
    pub(super) fn expect(&mut self, word: &'static str) -> Checked<&mut Self> {
        self.one_of(&[word]).map(|_| self)
    }

    /// Requires one of these words to come next, and leaves it unread.
    pub(super) fn expect_next(&mut self, words: &[&'static str]) -> Checked<()> {
        let start = *self;
        self.one_of(words).map(|_| *self = start)
    }

    /// Requires the text to end with this word. A file that was cut off, even within a number, is
    /// then malformed before any of its evidence is judged.
    pub(super) fn expect_last(&mut self, word: &str) -> Checked<()> {
        let text = self.text.trim_ascii_end();
        let is_last = text.rsplit(ends_token).next() == Some(word);
        self.at = if is_last { self.at } else { text.len() };
        verify!(is_last, Malformed: "the certificate stops short, or there is text after `{word}`")
    }

    /// Items up to a closing parenthesis.
    pub(super) fn rest_of_list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Checked<T>,
    ) -> Checked<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(")") {
            check_limit(items.len() + 1, MAX_LIST, "the items of a list")?;
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn list<T>(&mut self, item: impl FnMut(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        self.expect("(")?.rest_of_list(item)
    }

    pub(super) fn count(&mut self) -> Checked<usize> {
        let token = self.token()?;
        if !is_digits(token) {
            return Err(unexpected("a count", token));
        }
        token.parse().map_err(|_| fault!(TooLarge: "the limit on a count is {}", usize::MAX))
    }

    pub(super) fn index(&mut self, size: usize) -> Checked<usize> {
        let index = self.count()?;
        verify!(index < size, Malformed: "index {index} is not below {size}").map(|()| index)
    }

    pub(super) fn integer(&mut self, work: &Work) -> Checked<BigInt> {
        integer(self.token()?, work)
    }

    pub(super) fn rational(&mut self, work: &Work) -> Checked<Number> {
        rational(self.token()?, work)
    }

    pub(super) fn non_negative(&mut self, name: &str, work: &Work) -> Checked<Number> {
        let value = self.rational(work)?;
        verify!(!value.is_negative(), "{name} is negative").map(|()| value)
    }
}

pub(super) fn unexpected(wanted: &str, token: &str) -> Rejection {
    fault!(Malformed: "expected {wanted}, found {:?}", String::from_iter(token.chars().take(40)))
}

fn ends_token(c: char) -> bool {
    c.is_ascii_whitespace() || c == '(' || c == ')'
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn integer(token: &str, work: &Work) -> Checked<BigInt> {
    if !is_digits(token.strip_prefix('-').unwrap_or(token)) {
        return Err(unexpected("a number", token));
    }
    check_limit(token.len(), MAX_DIGITS, "the digits of a number")?;
    work.products(1, 4 * token.len() as u64, 4 * token.len() as u64)?;
    token.parse().map_err(|_| unexpected("a number", token))
}

pub(super) fn rational(token: &str, work: &Work) -> Checked<Number> {
    let (numerator, denominator) = token.split_once('/').unwrap_or((token, "1"));
    let (numerator, denominator) = (integer(numerator, work)?, integer(denominator, work)?);
    ensure!(denominator.is_positive(), Malformed: "a denominator must be positive");
    work.ratio(numerator, denominator)
}
