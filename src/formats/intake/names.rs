//! What the names of columns and files say.

/// Words that mark a column as the error of another, as in `I3_err`.
const ERROR_WORDS: &str = "err error errors errorbar stderr sem se sigma unc uncertainty";

/// Whether a list of words, set off by spaces, has this one.
pub fn is_among(words: &str, name: &str) -> bool {
    !name.is_empty() && words.split(' ').any(|word| word == name)
}

/// A column's name in lower case, with `_` between words, and without units or markup: `time` for `Time (s)`, and `p`
/// for `$p$`.
pub fn plain(name: &str) -> String {
    let lower = name.to_lowercase();
    let bare = lower.split(['(', '[']).next().filter(|bare| !bare.trim().is_empty()).unwrap_or(&lower);
    let mut words: Vec<&str> =
        bare.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.len() > 1 && words[0].len() > 1 {
        words.pop_if(|word| is_among("s sec ms deg degrees rad", word));
    }
    // A percentage is not the quantity that its name says.
    words.extend(name.contains('%').then_some("percent"));
    words.join("_")
}

pub fn has_error_word(plain: &str) -> bool {
    plain.split('_').any(|word| is_among(ERROR_WORDS, word))
}

/// Whether one plain name is that of the other's error: `i3_err`, `err_i3`, `i3err` or `di3`.
pub fn is_error_of(error: &str, value: &str) -> bool {
    let after = error.strip_prefix(value).map(|rest| rest.trim_start_matches('_'));
    let before = error.strip_suffix(value).map(|rest| rest.trim_end_matches('_'));
    !value.is_empty()
        && (after.is_some_and(|word| is_among(ERROR_WORDS, word))
            || before.is_some_and(|word| is_among(ERROR_WORDS, word) || is_among("d delta δ", word)))
}

/// The digits that follow each mention of `tag`, as in `L16`, `L_16` or `p = 0.2`. A tag is a word of its own, or a
/// capital after small letters.
fn tagged<'a>(text: &'a str, tag: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.char_indices().take(400).filter_map(move |(start, letter)| {
        let (before, rest) = text.split_at(start);
        let rest = rest.get(tag.len()..).filter(|_| rest[..tag.len()].eq_ignore_ascii_case(tag))?;
        let is_joined = |last: char| last.is_alphabetic() && (last.is_uppercase() || letter.is_lowercase());
        let rest = rest.trim_start_matches(['=', ':', '_', ' ', '-']);
        let whole = rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len());
        // Some write 0p25, to keep the point out of a file's name.
        let fraction = rest[whole..]
            .strip_prefix(['.', 'p'])
            .filter(|_| rest[whole..].starts_with('.') || &rest[..whole] == "0");
        let decimals = fraction.map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
        let end = if decimals > 0 { whole + 1 + decimals } else { whole };
        (whole > 0 && !before.ends_with(is_joined)).then(|| (before, &rest[..end]))
    })
}

/// Each L that a file's name, a comment or a column's name states. A sample size or a step size is none.
pub fn sizes(text: &str) -> Vec<f64> {
    let is_of_system = |before: &str| {
        let word =
            before.trim_end_matches([' ', '_', '-']).rsplit(|letter: char| !letter.is_alphabetic()).next();
        let word = word.unwrap_or("").to_lowercase();
        word.is_empty() || is_among("system lattice linear chain data", &word)
    };
    let found = tagged(text, "L").chain(tagged(text, "size").filter(|(before, _)| is_of_system(before)));
    let mut sizes: Vec<f64> =
        found.filter_map(|(_, digits)| digits.split('.').next()?.parse().ok()).collect();
    sizes.dedup();
    sizes
}

/// The first number after any of these tags, as it is written.
pub fn first_tagged<'a>(text: &'a str, tags: &[&'a str]) -> Option<&'a str> {
    tags.iter().find_map(|tag| tagged(text, tag).next()).map(|(_, digits)| digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_the_systems_and_no_other() {
        for text in
            ["data_L16.dat", "orderParamL16", "l=16", "system size: 16", "size16", "runs/L_16/p0.2.csv"]
        {
            assert_eq!(sizes(text), [16.0], "{text}");
        }
        for text in ["sample size = 1000", "batch_size_64", "trial 3", "HTML5", "model2"] {
            assert_eq!(sizes(text), [0.0; 0], "{text}");
        }
        assert_eq!(first_tagged("step3_L8_p0p25_c1.01", &["p"]), Some("0p25"));
    }
}
