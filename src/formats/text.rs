//! Lines and numbers, as people type them.

use super::File;
use crate::error::Result;
pub(super) use crate::settings::quoted;
use std::borrow::Cow;

impl File {
    pub(super) fn text(&self) -> Result<Cow<'_, str>> {
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        if bytes.trim_ascii().is_empty() {
            return Err(self.refuse("the file is empty."));
        }
        if self.is_binary() {
            return Err(self.refuse("this is not UTF-8 text. From a spreadsheet, save it as “CSV UTF-8”."));
        }
        Ok(String::from_utf8_lossy(bytes))
    }

    pub(super) fn is_binary(&self) -> bool {
        self.bytes.iter().take(4_096).any(|&byte| byte < b'\t')
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1, as an editor counts.
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// The text of a `#`, `%` or `//` comment. A lone `#` before a separator names an index column.
    pub fn comment(self) -> Option<&'a str> {
        let text = self.text.trim_start();
        let rest = text.strip_prefix(['#', '%']).or_else(|| text.strip_prefix("//"))?;
        Some(rest.trim_start_matches(' '))
    }
}

/// The lines that hold something, whichever way they end. Code fences and rows of bare separators do not.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let all = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let holds_something = |text: &str| {
        !text.starts_with("```")
            && text.chars().any(|letter| !letter.is_whitespace() && !",;\"".contains(letter))
    };
    (1..).zip(all).map(|(number, text)| Line { number, text }).filter(move |line| holds_something(line.text))
}

/// A finite number, with a point or a comma for decimals.
pub fn number(cell: &str) -> Option<f64> {
    let parsed = cell.parse().or_else(|_| cell.replace('−', "-").replace(',', ".").parse());
    parsed.ok().filter(|value: &f64| value.is_finite())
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
