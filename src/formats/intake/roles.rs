//! Gives each column of a table its role.
//!
//! The user's word comes first, then a name that can mean nothing else, then a name that hints. A reader may work out
//! what is left only where one answer is possible. While a spare column could change the result, it asks.

use super::{
    Attempt, Choices, Unread, listed,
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
const MOST_VALUES: usize = 64;

/// More settings, or points, than any reader accepts.
const MOST_KEYS: usize = 300_000;

pub struct Role {
    /// As `columns` spells it.
    pub name: &'static str,
    /// Completes “the column of …”.
    pub meaning: &'static str,
    /// Plain names that settle it, set off by spaces.
    pub names: &'static str,
    /// Plain names that suggest it. They hold only while no spare column could have the role instead.
    pub hints: &'static str,
    /// Whether a cell could be of this role.
    pub fits: fn(&str) -> bool,
}

pub const UNUSED: Role =
    Role { name: "unused", meaning: "nothing that is used", names: "", hints: "", fits: |_| true };

/// The role of a column that `where` names, if it has no other.
const FILTER: Role = Role { name: "where", ..UNUSED };

/// What one reader looks for.
pub struct Kind {
    pub roles: &'static [Role],
    /// The role of a plain name that follows a pattern. It is [`UNUSED`] for a column that is known to change nothing.
    pub by_pattern: fn(&str) -> Option<&'static Role>,
    /// Further names, as written, by which the reader knows a column.
    pub is_name: fn(&str) -> bool,
    pub is_value: fn(&str) -> bool,
}

impl Kind {
    /// Whether a name, as written, is one of this reader's.
    pub fn knows(&self, name: &str) -> bool {
        let plain = plain(name);
        self.roles.iter().any(|role| is_among(role.names, &plain) || is_among(role.hints, &plain))
            || (self.is_name)(name)
    }
}

/// How a column came by its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Given,
    Name,
    Hint,
    Content,
    Position,
}

#[derive(Default)]
pub struct Column<'a> {
    /// As written, or `column 3`.
    pub name: String,
    pub plain: String,
    /// Nothing while it is spare.
    pub role: Option<(&'static str, Source)>,
    /// The first different values of a column that no name settled.
    pub values: Vec<&'a str>,
    /// Whether the question is about it.
    pub is_doubtful: bool,
}

impl Column<'_> {
    /// Most values suffice, so that a damaged cell is refused by its line and hides no column.
    pub fn fits(&self, role: &Role) -> bool {
        2 * self.values.iter().filter(|value| (role.fits)(value)).count() > self.values.len()
    }

    pub fn varies(&self) -> bool {
        self.values.len() > 1
    }

    pub fn has(&self, role: &Role) -> bool {
        self.role.is_some_and(|(name, _)| name == role.name)
    }
}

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
                Some(index) => self.give(index, role, Source::Given),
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
            self.give_each(taken, Source::Name, |column| is_among(role.names, &column.plain));
        }
        for column in self.columns.iter_mut().filter(|column| column.role.is_none()) {
            let is_index = column.name == "#" || is_among("index idx row unnamed_0", &column.plain);
            let role = (self.kind.by_pattern)(&column.plain).or(is_index.then_some(&UNUSED));
            column.role = role.map(|role| (role.name, Source::Name));
        }
        self.survey();
        for role in self.kind.roles {
            if let ([only], []) = (
                &self.spare(|column| is_among(role.hints, &column.plain) && column.fits(role))[..],
                &self.all(role)[..],
            ) && !self.is_given(role)
            {
                self.give(*only, role, Source::Hint);
            }
        }
        for &index in self.filters.keys() {
            self.columns[index].role.get_or_insert((FILTER.name, Source::Given));
        }
        self.require_rows()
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
                self.give(index, &UNUSED, Source::Content);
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

    fn select(&self, is_meant: impl Fn(&Column) -> bool) -> Vec<usize> {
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

    pub fn source(&self, role: &Role) -> Option<Source> {
        self.columns.iter().find(|column| column.has(role))?.role.map(|(_, source)| source)
    }

    /// Whether the user said which column has this role, or that none has.
    pub fn is_given(&self, role: &Role) -> bool {
        self.source(role) == Some(Source::Given) || self.absent.contains(&role.name)
    }

    pub fn give(&mut self, index: usize, role: &Role, source: Source) {
        self.columns[index].role = Some((role.name, source));
    }

    pub fn give_each(&mut self, role: &Role, source: Source, is_meant: impl Fn(&Column) -> bool) {
        self.spare(is_meant).into_iter().for_each(|index| self.give(index, role, source));
    }

    /// The spare columns that are named as the error of this one.
    pub fn errors_of(&self, index: usize) -> Vec<usize> {
        self.spare(|column| is_error_of(&column.plain, &self.columns[index].plain))
    }

    /// Gives the spare columns these roles in order, if nothing names them and they are as many.
    pub fn by_position(&mut self, roles: &[&Role]) -> Result<bool> {
        let (spare, open) =
            (self.spare(|_| true), roles.iter().filter(|role| !self.has(role) && !self.is_given(role)));
        let open: Vec<_> = open.collect();
        if self.sheet.is_named() || spare.len() != open.len() || spare.is_empty() {
            return Ok(false);
        }
        if let Some(line) = self.sheet.possible_header {
            let order: Vec<String> =
                open.iter().zip(&spare).map(|(role, index)| format!("{}:{}", role.name, index + 1)).collect();
            let question = format!(
                "has {} on line {}, which may name its columns, but not one by one. If they are in the usual order, set columns={}.",
                quoted(line.text),
                line.number,
                order.join(",")
            );
            return Err(self.ask(&spare, &question));
        }
        spare.into_iter().zip(open).for_each(|(index, role)| self.give(index, role, Source::Position));
        Ok(true)
    }

    /// `question` follows the file's name.
    pub fn ask(&mut self, about: &[usize], question: &str) -> Error {
        about.iter().for_each(|&index| self.columns[index].is_doubtful = true);
        self.sheet.file.ask("columns", question)
    }

    pub fn names(&self, columns: &[usize]) -> String {
        listed(&columns.iter().map(|&index| &self.columns[index].name).collect::<Vec<_>>())
    }

    /// Asks which of these has the role.
    pub fn ask_which(&mut self, role: &Role, candidates: &[usize]) -> Error {
        let question =
            match candidates.iter().find(|&&index| self.columns[index].varies()).or(candidates.first()) {
                Some(&first) => format!(
                    "does not say which column is {}, of {}. Name it, as in columns={}:{}.",
                    role.meaning,
                    self.names(candidates),
                    role.name,
                    self.key(first)
                ),
                None => format!(
                    "has no column for {}, among {}. Add one, or name it with columns={}:NAME.",
                    role.meaning,
                    self.names(&self.select(|_| true)),
                    role.name
                ),
            };
        self.ask(candidates, &question)
    }

    /// The column of a role that only one can have.
    pub fn one(&mut self, role: &Role) -> Result<Option<usize>> {
        match &self.all(role)[..] {
            [] => Ok(None),
            [only] => Ok(Some(*only)),
            several => Err(self.ask_which(role, several)),
        }
    }

    /// The column of a role that the table must have: the one named, or else the only one that could be it.
    pub fn require(&mut self, role: &Role) -> Result<usize> {
        match (self.one(role)?, &self.spare(|column| column.fits(role))[..]) {
            (Some(index), _) => Ok(index),
            (None, &[only]) if !self.is_given(role) => {
                self.give(only, role, Source::Content);
                Ok(only)
            }
            (None, candidates) => Err(self.ask_which(role, candidates)),
        }
    }

    /// Asks if the role is empty or only hinted at, while a spare column that `matters` could have it.
    pub fn require_no_rival(&mut self, role: &Role, matters: fn(&Column) -> bool) -> Result<()> {
        let rivals = self.spare(|column| column.fits(role) && matters(column));
        if rivals.is_empty() || self.is_given(role) || !matches!(self.source(role), None | Some(Source::Hint))
        {
            return Ok(());
        }
        if self.has(role) {
            return Err(self.ask_which(role, &[self.all(role), rivals].concat()));
        }
        let unused: Vec<String> =
            rivals.iter().take(8).map(|&index| format!("unused:{}", self.key(index))).collect();
        let question = format!(
            "has {}, which could be {} and change the result. Add {}:{} to columns, or else {}.",
            self.names(&rivals),
            role.meaning,
            role.name,
            self.key(rivals[0]),
            unused.join(",")
        );
        Err(self.ask(&rivals, &question))
    }

    /// Asks if a spare column tells apart rows that agree in `keys`, and so would be pooled. `what` names the keys.
    pub fn require_one_group(&mut self, keys: &[usize], what: &str) -> Result<()> {
        let spare = self.spare(|column| column.varies() && column.values.len() < MOST_VALUES);
        if spare.is_empty() {
            return Ok(());
        }
        let (mut first_rows, mut parting) = (BTreeMap::new(), BTreeSet::new());
        for row in self.rows() {
            if first_rows.len() > MOST_KEYS {
                break;
            }
            let (_, cells) = row?;
            let pick = |columns: &[usize]| {
                columns.iter().map(|&index| cells.get(index).copied()).collect::<Vec<_>>()
            };
            let (own, first) = (pick(&spare), first_rows.entry(pick(keys)).or_insert_with(|| pick(&spare)));
            parting.extend((0..spare.len()).filter(|&at| own[at] != first[at]).map(|at| spare[at]));
        }
        let Some(&index) = parting.iter().min_by_key(|&&index| self.columns[index].values.len()) else {
            return Ok(());
        };
        self.columns[index].is_doubtful = true;
        let (Column { name, values, .. }, key) = (&self.columns[index], self.key(index));
        let question = format!(
            "has rows for {what} that differ in {}, which takes the values {}. Keep one, as in where={key}:{}, or pool them \
             by adding unused:{key} to columns.",
            quoted(name),
            listed(values),
            values[0]
        );
        Err(self.sheet.file.ask("where", &question))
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
