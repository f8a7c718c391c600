//! Settings as text: `name=value` pairs joined by `&`, alone or after the `#` of an address.
//!
//! A link that the lab writes begins with `len`, the number of characters that follow, counted without
//! escapes. Without it, `circuits=1000` cut to `circuits=10` would be another valid experiment.

use super::quoted;
use crate::error::{Error, ErrorKind, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// The version of the settings' meanings, written as `v`.
pub const VERSION: &str = "1";

const LENGTH: &str = "len";

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b',').remove(b'.').remove(b'-').remove(b'_');

pub type Pairs = Vec<(String, String)>;

/// Whether a name in a link concerns only how the page shows the experiment.
pub fn is_for_page(name: &str) -> bool {
    ["screen", "lock", "embed", "exercise"].contains(&name) || name.starts_with("page.")
}

/// The pairs of a link or a settings string, without `len` once that has been checked.
pub fn read(text: &str) -> Result<Pairs> {
    let (pairs, stated) = read_unchecked(text)?;
    match stated {
        Some(stated) if stated.parse() != Ok(length(&pairs)) => {
            let cut = stated.parse().is_ok_and(|stated: usize| stated > length(&pairs));
            let cause = if cut { "was cut short or edited" } else { "was added to or edited" };
            let message = format!(
                "This link {cause}: it should have {} characters of settings and has {}. Ask for it again, or \
                 remove “{LENGTH}=…&” to run it as it stands.",
                quoted(&stated).trim_matches(['“', '”']),
                length(&pairs),
            );
            Err(Error::new(ErrorKind::LinkLength, message))
        }
        _ => Ok(pairs),
    }
}

/// The pairs as they stand, and the length that the link states.
pub fn read_unchecked(text: &str) -> Result<(Pairs, Option<String>)> {
    let text = text.trim();
    // An escaped # begins the settings only if no value has begun before it.
    let escaped = || text.split_once("%23").filter(|(address, _)| !address.contains('='));
    let mut settings =
        text.split_once('#').or_else(escaped).map_or(text, |(_, fragment)| fragment).to_owned();
    // Chat programs escape links whole, or as HTML. Our own values never hold a bare = or ;.
    if !settings.contains('=') {
        settings = unescape(&settings);
    }
    let mut pairs = Pairs::new();
    for pair in settings.replace("&amp;", "&").split('&').filter(|pair| !pair.is_empty()) {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let name = unescape(name).trim().to_owned();
        if pairs.iter().any(|(earlier, _)| *earlier == name) {
            return Err(Error::in_setting(&name, format!("{} is given twice.", quoted(&name))));
        }
        pairs.push((name, unescape(value)));
    }
    let stated = pairs.iter().position(|(name, _)| name == LENGTH).map(|index| pairs.remove(index).1);
    Ok((pairs, stated))
}

/// The text to put after `#`.
pub fn write(pairs: &[(String, String)]) -> String {
    let escape = |text| utf8_percent_encode(text, ESCAPED);
    let settings: String =
        pairs.iter().map(|(name, value)| format!("&{}={}", escape(name), escape(value))).collect();
    format!("{LENGTH}={}{settings}", length(pairs))
}

fn length(pairs: &[(String, String)]) -> usize {
    pairs.iter().map(|(name, value)| name.chars().count() + value.chars().count() + "&=".len()).sum()
}

fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn pairs() -> Pairs {
        [("v", "1"), ("p", "0.1,0.3"), ("circuits", "1000")]
            .map(|(name, value)| (name.into(), value.into()))
            .into()
    }

    #[test]
    fn every_cut_is_noticed() {
        let link = write(&pairs());
        for end in LENGTH.len()..link.len() {
            assert_eq!(read(&link[..end]).unwrap_err().kind, ErrorKind::LinkLength, "{}", &link[..end]);
        }
    }

    #[test]
    fn escaped_links_mean_the_same() {
        let link = write(&pairs());
        let escaped_whole = utf8_percent_encode(&link, NON_ALPHANUMERIC).to_string();
        for text in [link.replace('&', "&amp;"), link.replace(',', "%2C"), escaped_whole, format!("{link}\n")]
        {
            assert_eq!(read(&format!("https://example.org/lab/?from=chat#{text}")), Ok(pairs()));
        }
    }

    proptest! {
        #[test]
        fn any_value_survives(value: String) {
            let pairs = vec![("name".to_owned(), value)];
            prop_assert_eq!(read(&write(&pairs)), Ok(pairs));
        }
    }
}
