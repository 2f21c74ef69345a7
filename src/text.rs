//! Users' text on its way to a terminal or a page.

use std::borrow::Cow;

/// Whether a terminal would act on the character instead of showing it. The last ranges reorder
/// the text around them.
fn is_command(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The escapes are JSON's, so JSON stays valid and keeps its meaning.
fn escape(text: &str, is_escaped: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&is_escaped) {
        return text.into();
    }
    let shown = |c: char| if is_escaped(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    text.chars().map(shown).collect::<String>().into()
}

/// What stands on a page for a character that its fonts lack, such as `[U+732B]`.
pub(crate) fn code_point(c: char) -> String {
    format!("[U+{:04X}]", c as u32)
}

/// One line of text, with whatever could move the cursor or change a colour spelt out.
#[cfg(feature = "lang")]
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    escape(text, is_command)
}

/// The same for several lines: their breaks stay.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |c| c != '\n' && is_command(c))
}
