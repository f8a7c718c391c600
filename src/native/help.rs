//! The studies and their settings as plain text, for `--help` and Python's `describe`.

use crate::{
    error::Result,
    settings::{Fallback, Field},
    study::{self, Definition, STUDIES},
};

/// The columns of a narrow terminal, and those before the text beside a name.
const WIDTH: usize = 100;
const MARGIN: usize = 16;

/// A name in the margin, and beside it paragraphs that are broken between words.
fn entry(name: &str, paragraphs: &[&str]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in paragraphs {
        for (index, word) in paragraph.split_whitespace().enumerate() {
            let fits = |line: &&mut String| MARGIN + line.chars().count() + word.chars().count() < WIDTH;
            match lines.last_mut().filter(|_| index > 0).filter(fits) {
                Some(line) => line.extend([" ", word]),
                None => lines.push(word.to_owned()),
            }
        }
    }
    format!("  {name:0$} {1}\n", MARGIN - 3, lines.join(&format!("\n{:MARGIN$}", "")))
}

/// Each study's question, and the names of its settings.
pub fn studies() -> String {
    let describe = |study: &Definition| {
        let names: Vec<&str> = study.fields().iter().map(|field| field.setting.name).collect();
        entry(study.name, &[study.question, &format!("Settings: {}", names.join(", "))])
    };
    STUDIES.iter().map(describe).collect()
}

fn setting(Field { setting, default, is_list, .. }: &Field) -> String {
    let default = match default {
        Fallback::Fixed("") => "none".to_owned(),
        Fallback::Fixed(text) => (*text).to_owned(),
        Fallback::Derived(text) if text.is_empty() => "what suits the other settings".to_owned(),
        Fallback::Derived(text) => format!("{text}, or what suits the other settings"),
    };
    let list = if *is_list { ", or a comma list" } else { "" };
    let accepts = format!("{}: {}{list} [default: {default}]", setting.label, setting.range());
    entry(setting.name, &[&accepts, setting.help])
}

/// The meaning, range and default of each setting of one study, and its presets. `text` is the study's name, or any
/// settings string or link that names it.
pub fn study(text: &str) -> Result<String> {
    let study = if text.contains('=') { study::parse(text)?.0 } else { Definition::named(text)? };
    let data = match (study.needs_data, study.takes_data || study.reads_circuit) {
        (true, _) => " It needs your data.",
        (_, true) => " It can read your data.",
        _ => "",
    };
    let settings: String = study.fields().iter().map(setting).collect();
    let mut text = format!("study={}\n{}{data}\n\nSettings:\n{settings}", study.name, study.question);
    if !study.presets.is_empty() {
        text += "\nExamples:\n";
    }
    for preset in study.presets {
        let settings = format!("study={}&{}", study.name, preset.settings);
        text += &format!("  {}\n    '{}'\n", preset.label, settings.trim_end_matches('&'));
    }
    Ok(text)
}
