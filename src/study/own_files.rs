//! What the studies of users' files share: the settings `columns` and `where`, and the record of what was read.

use crate::{
    error::{Error, Result},
    formats::{Choices, Intake},
    report::Report,
    settings::{Setting, Settings},
    table,
};

const COLUMNS: Setting<String> = Setting::text(
    "columns",
    "Roles of columns",
    "Pairs of role:name, such as counts:C4,time:exposure. A role that is left out is worked out or asked for.",
);

const FILTERS: Setting<String> = Setting {
    absent: ("all", "All rows"),
    ..Setting::text(
        "where",
        "Rows to keep",
        "Pairs of name:value, such as r:0.1. Only rows with those values are read.",
    )
};

table! {
    struct ReadRow in "read" { file: String, column: Option<String>, role: String, by: String, }
}

pub fn choices(settings: &mut Settings) -> Result<Choices> {
    let (columns, filters) = (settings.optional(&COLUMNS, "auto")?, settings.optional(&FILTERS, "all")?);
    Choices::parse(&columns.unwrap_or_default(), &filters.unwrap_or_default())
}

/// What was made of the files.
pub struct Account(Intake);

impl Account {
    /// Runs a reader. A refusal takes the tables with it, so that the page can show what it is about.
    pub fn of<T>(choices: &Choices, read: impl FnOnce(&mut Intake) -> Result<T>) -> Result<(T, Self)> {
        let mut account = Self(Intake::new(choices.clone()));
        match read(&mut account.0) {
            Ok(found) => Ok((found, account)),
            Err(error) => Err(Error { preview: account.preview(), ..error }),
        }
    }

    /// The first rows and the roles of the tables, and the files set aside, as JSON.
    pub fn preview(&self) -> Option<String> {
        let set_aside: Vec<_> = self.0.set_aside.iter().map(|(name, error)| [name, &error.message]).collect();
        Some(serde_json::json!({ "tables": self.0.previews, "setAside": set_aside }).to_string())
    }

    pub fn note(&mut self, sentence: String) {
        self.0.notes.push(sentence);
    }

    pub fn write(&self, report: &mut Report) {
        report.notes.splice(..0, self.0.notes.iter().cloned());
        for [file, column, role, by] in self.0.account() {
            report.push(ReadRow { file, column: Some(column).filter(|name| !name.is_empty()), role, by });
        }
    }
}
