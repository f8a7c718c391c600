//! Settles the roles that names leave open. A reader may work one out only where one answer is possible. While a spare
//! column could change the result, it asks.

use super::{
    Column, Grounds, Role, Table, UNUSED, listed,
    names::is_among,
    table::{MOST_KEYS, MOST_VALUES},
    text::quoted,
};
use crate::error::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};

impl Table<'_> {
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
        spare.into_iter().zip(open).for_each(|(index, role)| self.give(index, role, Grounds::Position));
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
                self.give(only, role, Grounds::Content);
                Ok(only)
            }
            (None, candidates) => Err(self.ask_which(role, candidates)),
        }
    }

    /// Asks about a column whose name suggests a role that is still open, and whose cells are no values at all.
    pub(super) fn require_plain_hints(&mut self) -> Result<()> {
        let any_value = Role { fits: self.kind.is_value, ..UNUSED };
        for role in self.kind.roles.iter().filter(|role| !self.has(role) && !self.is_given(role)) {
            if let [index, ..] =
                self.spare(|column| is_among(role.hints, &column.plain) && !column.fits(&any_value))[..]
            {
                let question = format!(
                    "has {}, which may be {}, but holds {} and not plain values. Mend it, or add unused:{} to columns.",
                    self.names(&[index]),
                    role.meaning,
                    quoted(self.columns[index].values[0]),
                    self.key(index)
                );
                return Err(self.ask(&[index], &question));
            }
        }
        Ok(())
    }

    /// Asks if the role is empty or only hinted at, while a spare column that `matters` could have it.
    pub fn require_no_rival(&mut self, role: &Role, matters: fn(&Column) -> bool) -> Result<()> {
        let rivals = self.spare(|column| column.might_fit(role) && matters(column));
        if rivals.is_empty()
            || self.is_given(role)
            || !matches!(self.grounds(role), None | Some(Grounds::Hint))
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
}
