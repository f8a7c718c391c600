//! Gives each column of a table its role. The user's word comes first, then a name that can mean nothing else, then a
//! name that hints.

use super::{
    Attempt, Choices, Column, Grounds, Kind, Role, UNUSED, Unread, listed,
    names::{is_among, is_error_of, plain},
    sheet::Sheet,
    text::{self, Line, quoted},
};
use crate::{
    error::{Error, Result},
    formats::File,
};
use std::collections::{BTreeMap, BTreeSet};

/// A column with this many different values holds results, and no parameter that parts the rows into groups.
pub(super) const MOST_VALUES: usize = 64;

/// More settings, or points, than any reader accepts.
pub(super) const MOST_KEYS: usize = 300_000;

/// The role of a column that `where` names, if it has no other.
const FILTER: Role = Role { name: "where", ..UNUSED };

pub struct Table<'a> {
    pub sheet: Sheet<'a>,
    pub kind: &'static Kind,
    pub columns: Vec<Column<'a>>,
    pub notes: Vec<String>,
    /// Roles of which the user said that no column has them.
    absent: Vec<&'static str>,
    /// For each column that `where` names, the values to keep.
    filters: BTreeMap<usize, Vec<String>>,
}

impl<'a> Table<'a> {
    pub(super) fn new(file: &'a File, text: &'a str, kind: &'static Kind) -> Attempt<Self> {
        let is_name = |name: &str| kind.knows(name);
        let sheet = Sheet::new(file, text, &is_name, &kind.is_value)?;
        let column = |index: usize| {
            let name = sheet.header.get(index).filter(|name| !name.is_empty());
            let plain = name.filter(|_| sheet.is_named()).map_or(String::new(), |name| plain(name));
            Column {
                name: name.cloned().unwrap_or_else(|| format!("column {}", index + 1)),
                plain,
                ..Column::default()
            }
        };
        // A header may name the axis and the label, and leave the record unnamed.
        let is_partial =
            sheet.header.iter().all(|name| is_name(name)) && sheet.width > sheet.header.len() + 1;
        let width = if sheet.header.is_empty() || is_partial { sheet.width } else { sheet.header.len() };
        let columns = (0..width).map(column).collect();
        Ok(Self { sheet, kind, columns, notes: Vec::new(), absent: Vec::new(), filters: BTreeMap::new() })
    }

    /// By its name, or else by its position from 1.
    pub fn find(&self, name: &str) -> Option<usize> {
        let exact = self.columns.iter().position(|column| column.name == name);
        let position = || name.trim_start_matches("column").trim().parse::<usize>().ok()?.checked_sub(1);
        let only = |is_meant: &dyn Fn(&Column) -> bool| match self.select(is_meant)[..] {
            [only] => Some(only),
            _ => None,
        };
        (exact.or_else(|| only(&|column| column.name.eq_ignore_ascii_case(name))))
            .or_else(|| position().filter(|&index| index < self.columns.len()))
            .or_else(|| only(&|column| !column.plain.is_empty() && column.plain == name.to_lowercase()))
    }

    /// What `columns` and `where` should call it.
    pub fn key(&self, index: usize) -> String {
        let name = &self.columns[index].name;
        let is_usable = !name.contains([',', ':', '&', '#', '%', '='])
            && name != "none"
            && self.find(name) == Some(index);
        if is_usable { name.clone() } else { format!("column {}", index + 1) }
    }

    pub(super) fn assign(&mut self, choices: &Choices, honoured: &mut BTreeSet<String>) -> Attempt<()> {
        for (role, name) in &choices.columns {
            let roles = self.kind.roles.iter().chain([&UNUSED]);
            let Some(role) = roles.clone().find(|own| own.name.eq_ignore_ascii_case(role)) else {
                let names = roles.map(|role| role.name).collect::<Vec<_>>().join(", ");
                let message =
                    format!("columns has the role {}, and the roles here are {names}.", quoted(role));
                return Err(Error::in_setting("columns", message).into());
            };
            match self.find(name) {
                Some(index) if self.columns[index].role.is_some_and(|(other, _)| other != role.name) => {
                    return Err(Error::in_setting(
                        "columns",
                        format!("columns gives {} two roles.", quoted(name)),
                    )
                    .into());
                }
                Some(index) => self.give(index, role, Grounds::Given),
                None if name == "none" => self.absent.push(role.name),
                None if role.name == UNUSED.name => continue,
                None => return Err(self.lacks("columns", name)),
            }
            honoured.insert(name.clone());
        }
        for (name, value) in &choices.filters {
            let index = self.find(name).ok_or_else(|| self.lacks("where", name))?;
            self.filters.entry(index).or_default().push(value.clone());
            honoured.insert(name.clone());
        }
        for role in self.kind.roles {
            // A column that the user passed over for its own role is no candidate for another.
            let taken = if self.is_given(role) { &UNUSED } else { role };
            self.give_each(taken, Grounds::Name, |column| is_among(role.names, &column.plain));
        }
        for column in self.columns.iter_mut().filter(|column| column.role.is_none()) {
            let is_index = column.name == "#" || is_among("index idx row unnamed_0", &column.plain);
            let role = (self.kind.by_pattern)(&column.plain).or(is_index.then_some(&UNUSED));
            column.role = role.map(|role| (role.name, Grounds::Name));
        }
        self.survey();
        for role in self.kind.roles {
            if let ([only], []) = (
                &self.spare(|column| is_among(role.hints, &column.plain) && column.fits(role))[..],
                &self.all(role)[..],
            ) && !self.is_given(role)
            {
                self.give(*only, role, Grounds::Hint);
            }
        }
        for &index in self.filters.keys() {
            self.columns[index].role.get_or_insert((FILTER.name, Grounds::Given));
        }
        self.require_rows()?;
        Ok(self.require_plain_hints()?)
    }

    /// A table with none of the names that were given, and none that are known, is not what the user meant.
    fn lacks(&self, setting: &str, name: &str) -> Unread {
        let names: Vec<&str> = self.columns.iter().map(|column| column.name.as_str()).collect();
        let error = self.sheet.file.ask(
            setting,
            &format!("has no column {}, which {setting} names. It has {}.", quoted(name), listed(&names)),
        );
        let is_known = |column: &Column| {
            column.role.is_some() || self.kind.roles.iter().any(|role| is_among(role.names, &column.plain))
        };
        if self.sheet.is_named() && !self.columns.iter().any(is_known) {
            Unread::Stray(error)
        } else {
            error.into()
        }
    }

    /// Notes the values of the spare columns, and sets aside those that are empty or number the rows.
    fn survey(&mut self) {
        let spare = self.spare(|_| true);
        if spare.is_empty() {
            return;
        }
        let (mut offsets, mut rows) = (vec![[true; 2]; spare.len()], 0);
        for line in self.sheet.lines() {
            let cells = self.sheet.cells(line);
            let is_kept = self.keeps(&cells);
            for (&index, counts_from) in
                spare.iter().zip(&mut offsets).take_while(|(index, _)| **index < cells.len())
            {
                let (cell, values) = (cells[index], &mut self.columns[index].values);
                for (start, counts) in counts_from.iter_mut().enumerate() {
                    *counts = *counts && cell.parse() == Ok(rows + start);
                }
                if is_kept && values.len() < MOST_VALUES && !cell.is_empty() && !values.contains(&cell) {
                    values.push(cell);
                }
            }
            rows += 1;
        }
        for (index, counts_from) in spare.into_iter().zip(offsets) {
            // pandas leaves its index unnamed, and keeps it through sorting and joining.
            let is_corner = index == 0 && self.sheet.header.first().is_some_and(String::is_empty);
            let values = &self.columns[index].values;
            let is_index = counts_from.contains(&true) && rows > 2
                || is_corner
                    && !self.sheet.header[1..].iter().all(|name| text::is_number(name))
                    && values.iter().all(|value| value.parse::<u64>().is_ok());
            let is_wanted = |role: &Role| {
                is_among(role.hints, &self.columns[index].plain) && !self.has(role) && !self.is_given(role)
            };
            if is_index && !self.kind.roles.iter().any(is_wanted) || values.is_empty() {
                self.give(index, &UNUSED, Grounds::Content);
            }
        }
    }

    fn keeps(&self, cells: &[&str]) -> bool {
        self.filters.iter().all(|(&index, values)| {
            let cell = cells.get(index).copied().unwrap_or_default();
            let is_equal = |value: &String| {
                value.eq_ignore_ascii_case(cell)
                    || text::number(value).is_some_and(|value| text::number(cell) == Some(value))
            };
            values.iter().any(is_equal)
        })
    }

    fn require_rows(&self) -> Attempt<()> {
        let Some((&index, _)) = self.filters.first_key_value() else { return Ok(()) };
        if self.sheet.lines().any(|line| self.keeps(&self.sheet.cells(line))) {
            return Ok(());
        }
        let values: BTreeSet<&str> = self
            .sheet
            .lines()
            .take(MOST_KEYS)
            .filter_map(|line| self.sheet.cells(line).get(index).copied())
            .collect();
        let (name, values) = (quoted(&self.columns[index].name), listed(&Vec::from_iter(values)));
        Err(Unread::Stray(
            self.sheet
                .file
                .ask("where", &format!("has no row that where keeps. Column {name} holds {values}.")),
        ))
    }

    pub(super) fn select(&self, is_meant: impl Fn(&Column) -> bool) -> Vec<usize> {
        (0..self.columns.len()).filter(|&index| is_meant(&self.columns[index])).collect()
    }

    /// Those of the columns without a role.
    pub fn spare(&self, is_meant: impl Fn(&Column) -> bool) -> Vec<usize> {
        self.select(|column| column.role.is_none() && is_meant(column))
    }

    pub fn all(&self, role: &Role) -> Vec<usize> {
        self.select(|column| column.has(role))
    }

    pub fn has(&self, role: &Role) -> bool {
        self.columns.iter().any(|column| column.has(role))
    }

    pub fn grounds(&self, role: &Role) -> Option<Grounds> {
        self.columns.iter().find(|column| column.has(role))?.role.map(|(_, grounds)| grounds)
    }

    /// Whether the user said which column has this role, or that none has.
    pub fn is_given(&self, role: &Role) -> bool {
        self.grounds(role) == Some(Grounds::Given) || self.absent.contains(&role.name)
    }

    pub fn give(&mut self, index: usize, role: &Role, grounds: Grounds) {
        self.columns[index].role = Some((role.name, grounds));
    }

    pub fn give_each(&mut self, role: &Role, grounds: Grounds, is_meant: impl Fn(&Column) -> bool) {
        self.spare(is_meant).into_iter().for_each(|index| self.give(index, role, grounds));
    }

    /// The spare columns that are named as the error of this one.
    pub fn errors_of(&self, index: usize) -> Vec<usize> {
        self.spare(|column| is_error_of(&column.plain, &self.columns[index].plain))
    }

    /// The rows that `where` keeps, each with a cell for every column that is used.
    pub fn rows(&self) -> impl Iterator<Item = Result<(Line<'a>, Vec<&'a str>)>> + '_ {
        let needed = self
            .columns
            .iter()
            .rposition(|column| column.role.is_some() && !column.has(&UNUSED))
            .map_or(0, |last| last + 1);
        let row = move |line| self.sheet.row(line, needed, self.columns.len()).map(|cells| (line, cells));
        self.sheet.lines().map(row).filter(|row| !row.as_ref().is_ok_and(|(_, cells)| !self.keeps(cells)))
    }

    pub fn number(&self, line: Line, cells: &[&str], index: usize) -> Result<f64> {
        let Column { name, role, .. } = &self.columns[index];
        self.sheet.number(line, cells[index], role.map_or(name, |(role, _)| role))
    }

    /// `cause` follows the cell, and ends the sentence.
    pub fn refuse_cell(&self, line: Line, cells: &[&str], index: usize, cause: &str) -> Error {
        let name = self.sheet.header.get(index).map_or_else(|| (index + 1).to_string(), |name| quoted(name));
        self.sheet
            .file
            .refuse_line(line.number, format!("column {name} holds {}, {cause}", quoted(cells[index])))
    }

    pub fn note(&mut self, sentence: impl std::fmt::Display) {
        self.notes.push(format!("{}: {sentence}", self.sheet.file.name));
    }
}
