//! What was made of a table, for the page to show and the report to record.

use super::{Grounds, Table, UNUSED};
use serde::Serialize;

const SHOWN_ROWS: usize = 5;
const SHOWN_LETTERS: usize = 24;

/// Of more neighbours than this with one role, such as a record's bits, only the first few and the last are shown.
const LONGEST_RUN: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Preview {
    /// The first of the files that were read alike, or the one that is asked about.
    pub file: String,
    pub files: usize,
    pub columns: Vec<PreviewColumn>,
    /// The name and meaning of each role that a column can be given.
    pub roles: Vec<[&'static str; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PreviewColumn {
    pub name: String,
    /// What `columns` and `where` call it.
    pub key: String,
    pub role: &'static str,
    /// How that was settled.
    pub by: &'static str,
    pub doubtful: bool,
    /// Those of the first rows.
    pub cells: Vec<String>,
    /// Its different values, if it is asked about.
    pub values: Vec<String>,
    /// How many columns with the same role follow, and are not shown.
    pub hidden: usize,
}

impl Preview {
    pub(super) fn of(table: &Table) -> Self {
        let rows: Vec<Vec<&str>> =
            table.sheet.lines().take(SHOWN_ROWS).map(|line| table.sheet.cells(line)).collect();
        let show = |index: usize, hidden: usize| {
            let column = &table.columns[index];
            let cell = |row: &Vec<&str>| {
                let cell = row.get(index).copied().unwrap_or_default();
                cell.chars().take(SHOWN_LETTERS).chain(cell.chars().nth(SHOWN_LETTERS).map(|_| '…')).collect()
            };
            PreviewColumn {
                name: column.name.clone(),
                key: table.key(index),
                role: column.role.map_or(UNUSED.name, |(role, _)| role),
                by: match column.role.map(|(_, source)| source) {
                    Some(Grounds::Given) => "your setting",
                    Some(Grounds::Name | Grounds::Hint) => "its name",
                    Some(Grounds::Content) => "its values",
                    Some(Grounds::Position) => "its position",
                    None => "",
                },
                doubtful: column.is_doubtful,
                cells: rows.iter().map(cell).collect(),
                values: column
                    .values
                    .iter()
                    .filter(|_| column.is_doubtful)
                    .map(|&value| value.into())
                    .collect(),
                hidden,
            }
        };
        let (mut columns, mut start) = (Vec::new(), 0);
        // The user must be able to give a role to any column that has none, within reason.
        let is_wide = table.columns.len() > 100;
        for run in
            table.columns.chunk_by(|left, right| left.role == right.role && (left.role.is_some() || is_wide))
        {
            let last = start + run.len() - 1;
            if run.len() > LONGEST_RUN {
                columns.extend([
                    show(start, 0),
                    show(start + 1, 0),
                    show(start + 2, run.len() - 4),
                    show(last, 0),
                ]);
            } else {
                columns.extend((start..=last).map(|index| show(index, 0)));
            }
            start = last + 1;
        }
        let roles = table.kind.roles.iter().chain([&UNUSED]).map(|role| [role.name, role.meaning]).collect();
        Self { file: table.sheet.file.name.clone(), files: 1, columns, roles }
    }

    fn runs(&self) -> impl Iterator<Item = &[PreviewColumn]> {
        self.columns
            .chunk_by(|left, right| (left.role, left.by) == (right.role, right.by) && left.role == "bit")
    }

    /// Equal for tables that were read alike, whatever the places of their records.
    pub(super) fn signature(&self) -> String {
        let name = |column: &PreviewColumn| {
            format!("{}:{},", column.role, if column.role == "bit" { "" } else { &column.name })
        };
        self.runs().map(|run| name(&run[0])).collect()
    }

    pub(super) fn account(&self) -> impl Iterator<Item = [String; 4]> {
        let file = if self.files > 1 {
            format!("{} and {} more", self.file, self.files - 1)
        } else {
            self.file.clone()
        };
        self.runs().map(move |run| {
            let name = match run {
                [first, .., last] => format!("{} … {}", first.name, last.name),
                [only] if only.hidden > 0 => format!("{} and {} more", only.name, only.hidden),
                _ => run[0].name.clone(),
            };
            [file.clone(), name, run[0].role.into(), run[0].by.into()]
        })
    }
}
