//! Turns dictionaries and grids of counts into a table with a row for each setting.

use super::{
    analysers::{letters, outcomes, paulis},
    expression::is_number,
};
use crate::{
    error::Result,
    formats::{
        File, Intake,
        intake::{
            json::{self, Json},
            listed,
            names::{is_among, plain},
            sheet::Sheet,
        },
        text::{self, joined, quoted},
    },
};

/// Counts lie no deeper than this in the dictionaries around them.
const MOST_LEVELS: usize = 3;

pub enum Reshaped {
    Table(String),
    Matrix(String),
}

/// Mathematica's braces and NumPy's brackets hold no names.
pub fn is_json(text: &str) -> bool {
    let start: String = json::start(text)
        .unwrap_or_default()
        .chars()
        .filter(|letter| !letter.is_whitespace())
        .take(3)
        .collect();
    let has_names = start.starts_with("[{") || ["[[\"", "[['", "[('"].contains(&start.as_str());
    has_names || start.starts_with('{') && !start.starts_with("{{") && text.contains(':')
}

fn is_setting(key: &str) -> bool {
    letters(key).is_some_and(|letters| letters.len() == 2)
}

fn is_basis(key: &str) -> bool {
    paulis(key).is_some_and(|paulis| paulis.len() == 2)
}

/// Nothing if the value holds no state.
pub fn from_json(file: &File, value: Json, intake: &mut Intake, level: usize) -> Result<Option<Reshaped>> {
    let rows = |list: Json| list.items().map(|row| joined(row.items().map(Json::text))).collect::<String>();
    if value.items().next().is_some_and(Json::is_list) {
        let is_named = value
            .items()
            .flat_map(Json::items)
            .any(|cell| is_setting(&cell.text()) || letters(&cell.text()).is_some());
        return Ok(Some(if is_named { Reshaped::Table(rows(value)) } else { Reshaped::Matrix(rows(value)) }));
    }
    let mut entries: Vec<_> = value.entries().collect();
    let mut unused =
        Vec::from_iter(entries.extract_if(.., |(key, _)| intake.is_given("unused", key)).map(|(key, _)| key));
    let keyed = |is_key: fn(&str) -> bool| entries.iter().filter(|(key, _)| is_key(key)).count();
    let [real_names, imaginary_names] =
        ["real re real_part rho_real", "imag im imaginary imag_part rho_imag"];
    let part = |names: &str| {
        entries
            .iter()
            .find(|(key, value)| value.is_list() && is_among(names, &plain(key)))
            .map(|&(_, value)| value)
    };
    let reshaped = if let (Some(real), Some(imaginary)) = (part(real_names), part(imaginary_names)) {
        let is_part =
            |key: &str| [real_names, imaginary_names].iter().any(|names| is_among(names, &plain(key)));
        unused.extend(
            entries.into_iter().filter(|(key, value)| !value.is_list() || !is_part(key)).map(|(key, _)| key),
        );
        Reshaped::Matrix(rows(real) + &rows(imaginary))
    } else if keyed(is_setting) > 1 || keyed(is_basis) > 0 {
        let is_key = if keyed(is_setting) > 1 { is_setting } else { is_basis };
        // A mistyped setting stays, and is refused.
        unused.extend(
            entries.extract_if(.., |(key, _)| !is_key(key) && key.chars().count() != 2).map(|(key, _)| key),
        );
        Reshaped::Table(by_key(file, &entries)?)
    } else if let Some(table) =
        value.to_table().filter(|_| entries.iter().all(|(_, list)| list.items().all(Json::is_scalar)))
    {
        Reshaped::Table(table)
    } else {
        unused.extend(
            entries
                .extract_if(.., |(key, value)| value.is_scalar() || is_among("metadata meta", key))
                .map(|(key, _)| key),
        );
        if let Some(table) = side_by_side(&entries) {
            Reshaped::Table(table)
        } else {
            let mut found = Vec::new();
            for (key, inner) in entries.iter().filter(|_| level < MOST_LEVELS) {
                found.extend(from_json(file, *inner, intake, level + 1)?.map(|reshaped| (key, reshaped)));
            }
            let Some((key, reshaped)) = found.into_iter().next() else { return Ok(None) };
            if entries.len() > 1 {
                let others: Vec<_> =
                    entries.iter().map(|(other, _)| other).filter(|other| *other != key).collect();
                let question = format!(
                    "has {} beside {}, and they could change the result. Leave out all but one, as in columns=unused:{}.",
                    listed(&others),
                    quoted(key),
                    others.first().unwrap_or(&key)
                );
                return Err(file.ask("columns", &question));
            }
            reshaped
        }
    };
    intake.note_unused(file, &unused);
    Ok(Some(reshaped))
}

/// `{"HH": 503}`, `{"HH": {"counts": 503, "time": 2}}`, `{"XX": 0.9}` or `{"XX": {"00": 475}}`.
fn by_key(file: &File, entries: &[(std::borrow::Cow<str>, Json)]) -> Result<String> {
    let (key, first) = &entries[0];
    let name = if is_basis(key) { "basis" } else { "setting" };
    if first.is_scalar() {
        let rows = entries.iter().map(|(key, value)| joined([key, &value.text()]));
        return Ok(
            joined([name, if is_basis(key) { "expectation" } else { "counts" }]) + &rows.collect::<String>()
        );
    }
    let are_outcomes = first.entries().next().is_some_and(|(key, _)| outcomes(&key).is_some());
    let names: Vec<String> = match are_outcomes {
        true => ["00", "01", "10", "11"].map(String::from).into(),
        false => first.entries().map(|(name, _)| name.into_owned()).take(100).collect(),
    };
    let mut table = joined([name].into_iter().chain(names.iter().map(String::as_str)));
    for (key, value) in entries {
        // Qiskit leaves out the outcomes that never came.
        let mut cells = vec![if are_outcomes { "0".into() } else { String::new() }; names.len()];
        for (inner, cell) in value.entries() {
            let column = match outcomes(&inner).filter(|_| are_outcomes).as_deref() {
                Some(&[first, second]) => Some(2 * usize::from(first) + usize::from(second)),
                _ => names.iter().position(|name| *name == inner).filter(|_| !are_outcomes),
            };
            let unlike = || {
                file.refuse(format!(
                    "{} has {}, where {} belong.",
                    quoted(key),
                    quoted(&inner),
                    listed(&names)
                ))
            };
            cells[column.ok_or_else(unlike)?] = cell.text().into_owned();
        }
        if value.entries().next().is_none() {
            return Err(file.refuse(format!(
                "{} holds {}, and no dictionary of numbers.",
                quoted(key),
                quoted(&value.text())
            )));
        }
        table += &joined([key.to_string()].into_iter().chain(cells));
    }
    Ok(table)
}

/// `{"counts": {"HH": 503}, "time": {"HH": 2}}`: a dictionary for each column, all with the same keys.
fn side_by_side(entries: &[(std::borrow::Cow<str>, Json)]) -> Option<String> {
    let columns: Vec<Vec<_>> = entries.iter().map(|(_, column)| column.entries().collect()).collect();
    let first = columns.first().filter(|first| columns.len() > 1 && first.len() > 1)?;
    let is_alike = |column: &Vec<(_, Json)>| {
        column.len() == first.len()
            && column.iter().zip(first).all(|(own, other)| own.0 == other.0 && own.1.is_scalar())
    };
    let are_keys_rows = first.iter().all(|(key, _)| is_setting(key)) || first[0].0 == "0";
    let row = |index: usize| {
        joined(
            [first[index].0.clone()].into_iter().chain(columns.iter().map(|column| column[index].1.text())),
        )
    };
    let header = joined(
        [if first[0].0 == "0" { "index" } else { "setting" }]
            .into_iter()
            .chain(entries.iter().map(|(name, _)| &**name)),
    );
    (are_keys_rows && columns.iter().all(is_alike))
        .then(|| header + &(0..first.len()).map(row).collect::<String>())
}

/// A grid with one analyser's letters or angles down the side and the other's along the top; or a row of settings above
/// a row of counts. Nothing for any other text.
pub fn from_grid(file: &File, text: &str) -> Option<String> {
    let sheet = Sheet::bare(file, text, &|cell| is_number(cell) || letters(cell).is_some()).ok()?;
    let rows: Vec<Vec<&str>> = sheet.lines().map(|line| sheet.cells(line)).collect();
    let (top, rows) = rows.split_first().filter(|(_, rows)| !rows.is_empty())?;
    if let [counts] = rows
        && top.len() > 4
        && top.len() == counts.len()
        && top.iter().all(|cell| is_setting(cell))
    {
        return Some(
            joined(["setting", "counts"])
                + &top
                    .iter()
                    .zip(counts)
                    .map(|(setting, count)| joined([setting, count]))
                    .collect::<String>(),
        );
    }
    let width = rows[0].len().checked_sub(1).filter(|&width| width > 1)?;
    let (corner, labels) =
        top.split_at_checked(top.len().checked_sub(width)?).filter(|(corner, _)| corner.len() <= 1)?;
    let sides = || labels.iter().chain(rows.iter().filter_map(|row| row.first()));
    let is_letter = |cell: &&str| letters(cell).is_some_and(|letters| letters.len() == 1);
    let angle = |cell: &&str| text::number(cell.trim_end_matches('°'));
    // Rows and columns that are merely numbered belong to a matrix.
    let are_angles = sides().all(|cell| angle(cell).is_some())
        && !corner.iter().any(|cell| is_number(cell))
        && labels.iter().filter_map(angle).any(|angle| angle.abs() > 11.0);
    let names = if are_angles { ["alpha", "beta", "counts"] } else { ["a", "b", "counts"] };
    let cell = |row: &Vec<&str>, column: usize| {
        let cells = [row[0], labels.get(column).unwrap_or(&""), row.get(column + 1).unwrap_or(&"")];
        joined(cells.map(|cell| cell.trim_end_matches('°')))
    };
    let cells = rows
        .iter()
        .flat_map(|row| (0..width.max(row.len().saturating_sub(1))).map(move |column| cell(row, column)));
    let is_grid = (are_angles || sides().all(is_letter))
        && rows.iter().all(|row| !row.is_empty())
        && width * rows.len() <= text.len();
    is_grid.then(|| joined(names) + &cells.collect::<String>())
}
