//! The one way in for users' files: bytes to cells, then cells to roles.
//!
//! Nothing is dropped in silence. Each file is read or set aside by name, each column has a role or is shown as
//! unused, and each of the user's [`Choices`] is honoured or refused.

mod choices;
pub(super) mod json;
pub(super) mod names;
pub(super) mod npy;
mod preview;
mod questions;
mod roles;
pub(super) mod sheet;
mod table;
pub(super) mod text;
#[cfg(any(feature = "files", not(target_arch = "wasm32")))]
pub(super) mod workbook;

pub use choices::Choices;
pub use preview::{Preview, PreviewColumn};
pub(super) use roles::{Column, Grounds, Kind, Role, UNUSED};
pub(super) use table::Table;

use super::File;
use crate::error::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use text::quoted;

/// What lies beside data in a folder, and is never data itself.
const OTHER_EXTENSIONS: &str = "md rst tex bib pdf png jpg jpeg gif svg eps html py pyc ipynb jl m nb r c cpp h rs \
                                js sh toml yml yaml ini cfg doc docx ppt pptx";

/// More names than this are left to the table of what was read.
const MOST_NAMED: usize = 5;

/// Why a reader gave nothing for a file.
pub(super) enum Unread {
    /// It holds nothing of the kind sought. Among files that do, it is set aside.
    Stray(Error),
    /// It is of that kind, and damaged or unclear. The rest would give a wrong answer without it.
    Refused(Error),
}

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

pub(super) type Attempt<T> = std::result::Result<T, Unread>;

/// The user's choices, and the account of what was made of their files. It is kept after a refusal too, so that the
/// page can show the table that it asks about.
#[derive(Default)]
pub struct Intake {
    choices: Choices,
    /// The settings of [`Choices`] that applied to some file, and the columns that they named.
    honoured: BTreeSet<String>,
    /// One for all the tables that have the same columns in the same roles.
    pub previews: Vec<Preview>,
    preview_of: BTreeMap<String, usize>,
    /// Of the last table that was set aside, to show if nothing else is read.
    stray_preview: Option<Preview>,
    /// Each file's name, and why.
    pub set_aside: Vec<(String, Error)>,
    pub notes: Vec<String>,
}

impl Intake {
    pub fn new(choices: Choices) -> Self {
        Self { choices, ..Self::default() }
    }

    pub(super) fn is_other(file: &File) -> bool {
        let name = file.base_name().to_ascii_lowercase();
        ["readme", "license", "licence"].contains(&name.split('.').next().unwrap_or(""))
            || OTHER_EXTENSIONS.split(' ').any(|extension| file.has_extension(extension))
    }

    /// Runs a reader on a file, and sets the file aside if it is a stray.
    pub(super) fn attempt<T>(
        &mut self,
        file: &File,
        read: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Result<Option<T>> {
        let is_other = Self::is_other(file);
        let outcome = match is_other {
            true => Err(file.stray("by its name it is a note, a picture or a program, and not data.")),
            false => read(self),
        };
        match outcome {
            Ok(value) => Ok(Some(value)),
            // A job's log has numbers in it, and may or may not be its data.
            Err(Unread::Refused(error)) if !file.has_extension("log") => Err(error),
            Err(Unread::Stray(error) | Unread::Refused(error)) => {
                // The cause that is worth giving, should nothing else be read, comes first.
                self.set_aside.push((file.name.clone(), error));
                let last = self.set_aside.len() - 1;
                self.set_aside.swap(if is_other { last } else { 0 }, last);
                Ok(None)
            }
        }
    }

    /// Finds the table in `text`, gives its columns the roles that the user and their names say, and lets `read`
    /// settle the rest.
    pub(super) fn table<'a, T>(
        &mut self,
        file: &'a File,
        text: &'a str,
        kind: &'static Kind,
        read: impl FnOnce(&mut Table<'a>) -> Attempt<T>,
    ) -> Attempt<T> {
        let mut table = Table::new(file, text, kind)?;
        let outcome = table.assign(&self.choices, &mut self.honoured).and_then(|()| read(&mut table));
        let preview = Preview::of(&table);
        match &outcome {
            Err(Unread::Stray(_)) => self.stray_preview = Some(preview),
            Err(Unread::Refused(_)) => self.previews.push(preview),
            Ok(_) => {
                let index = *self.preview_of.entry(preview.signature()).or_insert(self.previews.len());
                match self.previews.get_mut(index) {
                    Some(alike) => alike.files += 1,
                    None => self.previews.push(preview),
                }
                self.notes.extend(table.sheet.notes().into_iter().chain(table.notes));
            }
        }
        outcome
    }

    /// Whether the user gave this role to a part of a file that is no table, such as an array or a register.
    pub(super) fn is_given(&mut self, role: &str, name: &str) -> bool {
        let is_meant = |(own, column): &&(String, String)| {
            own.eq_ignore_ascii_case(role) && column.eq_ignore_ascii_case(name)
        };
        let found = self.choices.columns.iter().find(is_meant);
        self.honoured.extend(found.map(|(_, column)| column.clone()));
        found.is_some()
    }

    pub(super) fn note(&mut self, file: &File, sentence: impl std::fmt::Display) {
        self.notes.push(format!("{}: {sentence}", file.name));
    }

    /// Names the parts of a file that were not read.
    pub(super) fn note_unused(&mut self, file: &File, names: &[impl AsRef<str>]) {
        if !names.is_empty() {
            let verb = if names.len() == 1 { "was" } else { "were" };
            self.note(file, format!("{} {verb} not used.", listed(names)));
        }
    }

    /// The refusal when no file was read: that of the likeliest file, or else `otherwise`.
    pub(super) fn nothing_read(&mut self, otherwise: &str) -> Error {
        if self.set_aside.is_empty() {
            return Error::refused(otherwise);
        }
        let (name, error) = self.set_aside.remove(0);
        self.previews.extend(self.stray_preview.take().filter(|preview| preview.file.starts_with(&name)));
        error
    }

    /// Refuses any choice that applied to nothing, and names what was set aside.
    pub(super) fn finish(&mut self) -> Result<()> {
        let Choices { columns, filters } = &self.choices;
        let names = (columns.iter().map(|(_, name)| ("columns", name)))
            .chain(filters.iter().map(|(name, _)| ("where", name)));
        if let Some((setting, name)) = names.into_iter().find(|(_, name)| !self.honoured.contains(*name)) {
            let message = format!("{setting} names {}, but no file has such a column.", quoted(name));
            return Err(Error::in_setting(setting, message));
        }
        self.set_aside.sort_by(|left, right| left.0.cmp(&right.0));
        self.previews.retain(|preview| {
            preview.files > 1
                || self.set_aside.binary_search_by_key(&&preview.file, |(name, _)| name).is_err()
        });
        let causes = self.set_aside.iter().take(MOST_NAMED);
        self.notes.extend(causes.map(|(_, error)| format!("Set aside: {}", error.message)));
        if let Some(rest @ [_, ..]) = self.set_aside.get(MOST_NAMED..) {
            self.notes
                .push(format!("{} more files were set aside. The table “read” names them.", rest.len()));
        }
        // An ensemble's files would say the same thousands of times.
        let mut times = BTreeMap::new();
        let sentence = |note: &str| note.split_once(": ").map_or(note, |(_, sentence)| sentence).to_owned();
        self.notes.retain(|note| {
            note.starts_with("Set aside")
                || *times.entry(sentence(note)).and_modify(|n| *n += 1).or_insert(0) == 0
        });
        for note in &mut self.notes {
            if let Some(others @ 1..) = times.get(&sentence(note)) {
                *note += &format!(" The same holds for {others} more.");
            }
        }
        Ok(())
    }

    /// The file, column and role of all that was given, and how that role was settled.
    pub fn account(&self) -> impl Iterator<Item = [String; 4]> + '_ {
        let aside = |(name, error): &(String, Error)| {
            let cause = error.message.strip_prefix(name.as_str()).unwrap_or(&error.message);
            [
                name.clone(),
                String::new(),
                "set aside".into(),
                cause.trim_start_matches([':', ',', ' ']).into(),
            ]
        };
        self.previews.iter().flat_map(Preview::account).chain(self.set_aside.iter().map(aside))
    }
}

/// “a”, “b” and “c”, cut short if there are many.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    let mut shown: Vec<String> = names.iter().take(8).map(|name| quoted(name.as_ref())).collect();
    shown.extend((names.len() > 8).then(|| format!("{} more", names.len() - 8)));
    match shown.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}
