//! Lines and numbers, as people type them.

use super::Attempt;
use crate::formats::File;
pub use crate::settings::quoted;
use std::borrow::Cow;

/// Sets off the cells of a table that was made from a workbook or from JSON. No cell holds it.
pub const CELL_BREAK: char = '\x1f';

impl File {
    /// UTF-8, or the UTF-16 that a byte-order mark announces.
    pub(in crate::formats) fn text(&self) -> Attempt<Cow<'_, str>> {
        let (text, ..) = encoding_rs::UTF_8.decode(&self.bytes);
        if text.trim().is_empty() {
            return Err(self.stray("the file is empty."));
        }
        if text.bytes().take(4_096).any(|byte| byte < b'\t') {
            return Err(self.stray(
                "this is not text in UTF-8 or UTF-16, nor .xlsx, .npy, .npz or .zip. Save it as one of those.",
            ));
        }
        Ok(text)
    }
}

/// One line of a table, from its cells.
pub fn joined(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let cell = |text: &str| text.replace(['\n', '\r', '"', CELL_BREAK], " ") + "\x1f";
    cells.into_iter().map(|text| cell(text.as_ref())).collect::<String>() + "\n"
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1, as an editor counts.
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// The text of a `#`, `%` or `//` comment. A spreadsheet's `#N/A` begins a damaged row, and no comment.
    pub fn comment(self) -> Option<&'a str> {
        let text = self.text.trim_start();
        let is_error = |rest: &str| {
            ["DIV/0", "N/A", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!"]
                .iter()
                .any(|error| rest.starts_with(error))
        };
        let rest = text
            .strip_prefix(['#', '%'])
            .filter(|rest| !is_error(rest))
            .or_else(|| text.strip_prefix("//"))?;
        Some(rest.trim_start_matches(' '))
    }
}

/// The lines that hold something, whichever way they end. Code fences and rows of bare separators do not.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let all = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let holds_something = |text: &str| {
        !text.starts_with("```")
            && text.chars().any(|letter| !letter.is_whitespace() && !",;\"\x1f".contains(letter))
    };
    (1..).zip(all).map(|(number, text)| Line { number, text }).filter(move |line| holds_something(line.text))
}

/// A finite number, with a point or a comma for decimals.
pub fn number(cell: &str) -> Option<f64> {
    let parsed = cell.parse().or_else(|_| cell.replace('−', "-").replace(',', ".").parse());
    parsed.ok().filter(|value: &f64| value.is_finite())
}

pub fn is_number(cell: &str) -> bool {
    number(cell).is_some()
}

/// Whether `mark` could as well set off thousands as decimals, as in 1,234.
pub fn may_be_grouped(cell: &str, mark: char) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim_start_matches(['-', '−', '+']).split_once(mark).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && is_digits(whole)
            && is_digits(rest)
    })
}

/// "1 shot", "2 shots".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_keep_an_editors_numbers() {
        let found: Vec<_> = lines("a\r\n\r\n;;\nb\rc\n  \nd").map(|line| (line.number, line.text)).collect();
        assert_eq!(found, [(1, "a"), (4, "b"), (5, "c"), (7, "d")]);
    }
}
