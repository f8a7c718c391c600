//! The studies and their settings, as `--help` lists them.

use entlab::{settings::Fallback, study::STUDIES};
use std::fmt::Write;

pub fn studies() -> String {
    let mut text = String::new();
    for study in STUDIES {
        let _ = writeln!(text, "study={}\n  {}", study.name, study.question);
        for field in study.fields() {
            let default = match field.default {
                Fallback::Fixed("") => "none",
                Fallback::Fixed(text) => text,
                Fallback::Derived(_) => "suits the other settings",
            };
            let (setting, list) = (field.setting, if field.is_list { ", or a comma list" } else { "" });
            let _ = writeln!(
                text,
                "    {:<12}{}: {}{list} [default: {default}]\n{:16}{}",
                setting.name,
                setting.label,
                setting.range(),
                "",
                setting.help
            );
        }
        text.push('\n');
    }
    text
}
