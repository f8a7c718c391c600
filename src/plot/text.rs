//! Subscripts, superscripts and italic variables: the one reading of `S_Q`, for figures and for the page.

/// How a run of letters is set, by the name of its HTML element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Run {
    Plain,
    Var,
    Sub,
    Sup,
}

const SCRIPT_SIZE: f64 = 0.75;

/// Whether `letters[at]` is a word of one letter or digit.
fn is_lone(letters: &[char], at: usize) -> bool {
    let joins = |index: usize| letters.get(index).is_some_and(|c| c.is_alphabetic() || c.is_ascii_digit());
    joins(at) && !joins(at.wrapping_sub(1)) && !joins(at + 1)
}

/// The script that `letters[at]` opens, if any: its letters, and the index after it. A bare `_` counts only
/// between lone letters, so that a user's `order_param_L16` stays as it is.
fn script(letters: &[char], at: usize) -> Option<(&[char], usize)> {
    match (&letters[..at], &letters[at..]) {
        (_, ['_' | '^', '{', rest @ ..]) => {
            rest.iter().position(|&letter| letter == '}').map(|length| (&rest[..length], at + length + 3))
        }
        ([.., '_', _] | [.., '0'..='9'], ['_', ..]) => None,
        (_, ['_', ..]) if !is_lone(letters, at.wrapping_sub(1)) => None,
        (_, ['_' | '^', rest @ ..]) if is_lone(letters, at + 1) => Some((&rest[..1], at + 2)),
        _ => None,
    }
}

/// Splits text such as `S_Q(t)`, `λ_{min}` or `L^{1/ν}` into runs that are set alike.
pub fn runs(text: &str) -> Vec<(Run, String)> {
    let letters: Vec<char> = text.chars().collect();
    let (mut runs, mut at) = (Vec::<(Run, String)>::new(), 0);
    while let Some(&letter) = letters.get(at) {
        let is_word = "asI".contains(letter) || matches!(letters[..at], [.., '\'' | '’']);
        let is_variable = letter.is_alphabetic() && is_lone(&letters, at);
        let (run, (content, next)) = match script(&letters, at) {
            Some(script) => (if letter == '_' { Run::Sub } else { Run::Sup }, script),
            None if is_variable && (!is_word || script(&letters, at + 1).is_some()) => {
                (Run::Var, (&letters[at..=at], at + 1))
            }
            None => (Run::Plain, (&letters[at..=at], at + 1)),
        };
        match runs.last_mut() {
            Some((last, text)) if *last == run => text.extend(content),
            _ => runs.push((run, content.iter().collect())),
        }
        at = next;
    }
    runs
}

/// The content of an SVG `<text>`. plotters escapes all text, so the tags here have control characters for
/// `<`, `>` and `"` until [`with_tags`]. XML forbids those characters, and they are taken out of `text`.
pub fn markup(text: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let (mut markup, mut drop) = (String::new(), 0.0);
    for (run, content) in runs(&text.replace(is_forbidden, "")) {
        let (wanted, size, mut attributes) = match run {
            Run::Plain => (0.0, 1.0, String::new()),
            Run::Var => (0.0, 1.0, " font-style=\x03italic\x03".into()),
            _ => (if run == Run::Sub { 0.25 } else { -0.4 }, SCRIPT_SIZE, " font-size=\x0375%\x03".into()),
        };
        if wanted != drop {
            attributes += &format!(" dy=\x03{:.2}em\x03", (wanted - drop) / size);
        }
        markup += &format!("\x01tspan{attributes}\x02{content}\x01/tspan\x02");
        drop = wanted;
    }
    markup
}

pub fn with_tags(svg: &str) -> String {
    svg.replace('\x01', "<").replace('\x02', ">").replace('\x03', "\"")
}

/// In ems. A generous guess, since the reader's font is not known.
pub fn width(text: &str) -> f64 {
    let advance = |letter| match letter {
        'i' | 'j' | 'l' | ' ' | '.' | ',' | ':' | ';' | '|' => 0.3,
        'f' | 'r' | 't' | '(' | ')' | '-' | '/' => 0.39,
        'm' | 'w' | 'M' | 'W' | '%' => 0.92,
        'a'..='z' => 0.58,
        '0'..='9' => 0.61,
        '\u{2e80}'.. => 1.05,
        _ => 0.73,
    };
    let size = |run: Run| if matches!(run, Run::Sub | Run::Sup) { SCRIPT_SIZE } else { 1.0 };
    runs(text).iter().map(|(run, content)| size(*run) * content.chars().map(advance).sum::<f64>()).sum()
}

/// Breaks text between words, into lines no wider than `room` ems where the words allow.
pub fn wrap(text: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line) + width(word) + 0.3 <= room => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_are_found_and_file_names_are_left_alone() {
        let set_as = |text, run| -> String {
            runs(text).into_iter().filter(|one| one.0 == run).map(|one| one.1).collect()
        };
        assert_eq!(set_as("S_Q's rise at p_c, λ_{min}", Run::Sub), "Qcmin");
        assert_eq!(set_as("L^{1/ν} and 10^3", Run::Sup), "1/ν3");
        assert_eq!(set_as("I don't see a rise in I_3 with p", Run::Var), "Ip");
        for name in ["order_param_L16.dat", "shots_1.csv", "run_a_b", "t1_q3", "a_{open", "_", "x^"] {
            assert_eq!(runs(name).into_iter().map(|one| one.1).collect::<String>(), name);
        }
    }
}
