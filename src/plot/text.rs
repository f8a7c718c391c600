//! Labels with subscripts, superscripts and italic variables, which plotters cannot set.

#[derive(Clone, Copy, Debug, PartialEq)]
enum Level {
    Base,
    Sub,
    Super,
}

#[derive(Clone, Copy, Debug)]
struct Glyph {
    letter: char,
    level: Level,
    italic: bool,
}

const SCRIPT_SIZE: f64 = 0.75;

/// Whether `letters[at]` is a word of one letter.
fn is_lone(letters: &[char], at: usize) -> bool {
    let joins = |index: usize| letters.get(index).is_some_and(|&c| c.is_alphanumeric() || "'’".contains(c));
    joins(at) && !joins(at.wrapping_sub(1)) && !joins(at + 1)
}

/// The script that `letters[at]` opens: its text, and the index after it. A bare `_` counts only between
/// lone letters, so that a user's `order_param_L16` stays as it is.
fn script(letters: &[char], at: usize) -> Option<(&[char], usize)> {
    if letters.get(at + 1) == Some(&'{') {
        let end = at + letters[at..].iter().position(|&letter| letter == '}')?;
        return Some((&letters[at + 2..end], end + 1));
    }
    let has_base = letters[at] == '^' || is_lone(letters, at.wrapping_sub(1));
    (has_base && is_lone(letters, at + 1)).then(|| (&letters[at + 1..at + 2], at + 2))
}

fn glyphs(text: &str) -> Vec<Glyph> {
    // XML forbids control characters and these two.
    let is_allowed = |letter: &char| !letter.is_control() && !matches!(letter, '\u{fffe}' | '\u{ffff}');
    let letters: Vec<char> = text.chars().filter(is_allowed).collect();
    let (mut glyphs, mut at) = (Vec::new(), 0);
    while let Some(&letter) = letters.get(at) {
        if let Some((inner, next)) = matches!(letter, '_' | '^').then(|| script(&letters, at)).flatten() {
            let level = if letter == '_' { Level::Sub } else { Level::Super };
            glyphs.extend(inner.iter().map(|&letter| Glyph { letter, level, italic: false }));
            at = next;
        } else {
            let italic = letter.is_alphabetic() && !"asI".contains(letter) && is_lone(&letters, at);
            glyphs.push(Glyph { letter, level: Level::Base, italic });
            at += 1;
        }
    }
    glyphs
}

/// The content of a `<text>` element whose font has this size.
pub fn markup(text: &str, size: f64) -> String {
    let (mut markup, mut drop) = (String::new(), 0);
    for run in glyphs(text).chunk_by(|a, b| (a.level, a.italic) == (b.level, b.italic)) {
        let (wanted, style) = match run[0] {
            Glyph { level: Level::Sub, .. } => (0.25, r#" font-size="75%""#),
            Glyph { level: Level::Super, .. } => (-0.4, r#" font-size="75%""#),
            Glyph { italic: true, .. } => (0.0, r#" font-style="italic""#),
            _ => (0.0, ""),
        };
        let wanted = (wanted * size) as i32;
        markup += &format!(r#"<tspan dy="{}"{style}>"#, wanted - drop);
        drop = wanted;
        for glyph in run {
            match glyph.letter {
                '<' => markup += "&lt;",
                '>' => markup += "&gt;",
                '&' => markup += "&amp;",
                letter => markup.push(letter),
            }
        }
        markup += "</tspan>";
    }
    markup
}

/// A generous guess, since the reader's font is not known.
pub fn width(text: &str, size: f64) -> f64 {
    let advance = |glyph: &Glyph| {
        let em = match glyph.letter {
            'i' | 'j' | 'l' | ' ' | '.' | ',' | ':' | ';' | '|' => 0.3,
            'f' | 'r' | 't' | '(' | ')' | '-' | '/' => 0.39,
            'm' | 'w' | 'M' | 'W' | '%' => 0.92,
            'a'..='z' => 0.58,
            '0'..='9' => 0.61,
            '\u{2e80}'.. => 1.05,
            _ => 0.73,
        };
        if glyph.level == Level::Base { em } else { em * SCRIPT_SIZE }
    };
    size * glyphs(text).iter().map(advance).sum::<f64>()
}

/// Breaks text between words, into lines no wider than `room` where the words allow.
pub fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line, size) + width(word, size) + 0.3 * size <= room => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_level(text: &str, level: Level) -> String {
        glyphs(text).iter().filter(|glyph| glyph.level == level).map(|glyph| glyph.letter).collect()
    }

    #[test]
    fn scripts_are_found_and_file_names_are_left_alone() {
        assert_eq!(at_level("S_Q(t) at p_c, λ_{min}", Level::Sub), "Qcmin");
        assert_eq!(at_level("L^{1/ν} and 10^3", Level::Super), "1/ν3");
        for name in ["order_param_L16.dat", "shots_1.csv", "t1_q3", "a_{open", "_", "x^"] {
            assert_eq!(at_level(name, Level::Base), name);
        }
    }
}
