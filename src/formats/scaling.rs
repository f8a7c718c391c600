//! Scaling tables: one file with the columns `L,p,y,error`, or a file of `p y error` for each size.

use super::{
    File, archive,
    sheet::Sheet,
    text::{self, quoted},
};
use crate::{
    analysis::Point,
    error::{Error, Result},
};

/// A fit's bootstrap takes seconds at this size, and published collapses have a few hundred points.
const MOST_POINTS: usize = 20_000;

const ROLES: [&str; 4] = ["L", "p", "y", "error"];

/// The names that each role goes by.
const NAMES: [&[&str]; 4] = [
    &["l", "size", "system size", "system_size"],
    &["p", "x", "rate"],
    &["y", "value", "s_q", "entropy"],
    &["error", "y_err", "err", "yerr", "dy", "y_error", "errors", "sigma", "stderr", "std_err", "sem", "se"],
];

pub struct Table {
    pub points: Vec<Point>,
    pub is_bound: bool,
    pub notes: Vec<String>,
}

pub fn read(files: &[File]) -> Result<Table> {
    let mut table = Table { points: Vec::new(), is_bound: false, notes: Vec::new() };
    // The bits of L and p, then the file and line.
    let mut origins: Vec<[u64; 4]> = Vec::new();
    let files = archive::unpack(files)?;
    for (index, file) in (0..).zip(&files) {
        let text = file.text()?;
        let sheet = Sheet::new(file, &text, &is_header, &|cell| text::number(cell).is_some())?;
        let size = size_in(&file.name)
            .or_else(|| text::lines(&text).take(20).find_map(|line| size_in(line.comment()?)));
        let columns = columns(&sheet, size.is_some(), &mut table.notes)?;
        let needed = 1 + columns.iter().flatten().max().unwrap_or(&0);
        let most = if sheet.header.is_empty() { sheet.width } else { sheet.header.len() };
        let quantity = sheet.column(&["quantity"]);
        for line in sheet.lines() {
            let cells = sheet.row(line, needed, most)?;
            let value = |role: usize| {
                columns[role].map(|column| sheet.number(line, cells[column], ROLES[role])).transpose()
            };
            let (size, x, y, error) = (value(0)?.or(size), value(1)?, value(2)?, value(3)?);
            let [size, x, y, error] = [size, x, y, error].map(|value| value.unwrap_or(0.0) + 0.0);
            if size <= 0.0 || error < 0.0 {
                let cause = if size <= 0.0 {
                    format!("L is {size}, and must be positive.")
                } else {
                    format!("error is {error}, and cannot be negative.")
                };
                return Err(file.refuse_line(line.number, cause));
            }
            if table.points.len() == MOST_POINTS {
                return Err(
                    file.refuse_line(line.number, format!("this is past the limit of {MOST_POINTS} points."))
                );
            }
            table.is_bound |= quantity.and_then(|column| cells.get(column)) == Some(&"bound");
            table.points.push(Point { size, x, y, error: columns[3].map(|_| error), samples: None });
            origins.push([size.to_bits(), x.to_bits(), index, line.number as u64]);
        }
        table.notes.extend(sheet.title_note());
    }
    origins.sort_unstable();
    if let Some(&[[size, x, first_file, first_line], [_, _, file, line]]) =
        origins.windows(2).find(|pair| pair[0][..2] == pair[1][..2])
    {
        let (size, x, first) = (f64::from_bits(size), f64::from_bits(x), &files[first_file as usize].name);
        let cause =
            format!("L = {size}, p = {x} is also on line {first_line} of {first}. Give one row for each.");
        return Err(files[file as usize].refuse_line(line as usize, cause));
    }
    if table.points.is_empty() {
        return Err(Error::refused(
            "There is no table to fit. Give a file with the columns L, p, y and error.",
        ));
    }
    Ok(table)
}

fn is_header(names: &[String]) -> bool {
    let roles =
        NAMES.iter().filter(|aliases| names.iter().any(|name| aliases.contains(&name.as_str()))).count();
    // `L = 16, p from 0 to 1` is a title.
    roles >= 2 && names.iter().all(|name| text::number(name).is_none() && !name.contains('='))
}

/// The size in `L128`, `L=128`, `L_128` or `size 128`.
fn size_in(text: &str) -> Option<f64> {
    let tagged = |start: usize| {
        let (before, rest) = text.split_at_checked(start)?;
        let rest = rest.strip_prefix("size").or_else(|| rest.strip_prefix('L'));
        let rest = rest
            .or_else(|| text[start..].strip_prefix('l').filter(|_| !before.ends_with(char::is_alphabetic)))?;
        let digits = rest
            .trim_start_matches(['=', '_', ' ', '-'])
            .split(|letter: char| !letter.is_ascii_digit())
            .next()?;
        digits.parse().ok().filter(|_| !before.ends_with(char::is_uppercase))
    };
    (0..text.len().min(200)).find_map(tagged)
}

/// The column of each role. Those that no name settles take the spare columns in order.
fn columns(sheet: &Sheet, has_size: bool, notes: &mut Vec<String>) -> Result<[Option<usize>; 4]> {
    let file = sheet.file;
    let mut columns = NAMES.map(|names| sheet.column(names));
    let is_named = !sheet.header.is_empty();
    let has_index = sheet.has_index();
    let width = if is_named { sheet.header.len() } else { sheet.width };
    let is_index = |column: usize| sheet.is_index(column) || column == 0 && has_index && width > 3;
    let is_spare = |&column: &usize| !columns.contains(&Some(column)) && !is_index(column);
    let spare: Vec<usize> = (0..width).filter(is_spare).collect();
    let mut open: Vec<usize> = (usize::from(has_size)..3).filter(|&role| columns[role].is_none()).collect();
    if open.is_empty() {
        return Ok(columns);
    }
    let line = sheet.header_line.or_else(|| sheet.lines().next()).map_or(1, |line| line.number);
    // Without a size in the name, three bare columns could be `L p y` or `p y error`.
    if open[0] == 0 && (spare.len() < open.len() || !is_named && spare.len() < 4) {
        let cause = "nothing gives the size. Name the columns L, p, y and error, or put it in the file's name, as in data_L16.dat.";
        return Err(file.refuse_line(line, cause));
    }
    if !is_named && spare.len() > open.len() {
        open.push(3);
    }
    if spare.len() != open.len() {
        let cause = format!(
            "it is not clear which column is {}. Name the columns L, p, y and error.",
            ROLES[open[0]]
        );
        return Err(file.refuse_line(line, cause));
    }
    for (&role, &column) in open.iter().zip(&spare) {
        columns[role] = Some(column);
        if is_named {
            notes.push(format!(
                "{}: column {} was taken as {}.",
                file.name,
                quoted(&sheet.header[column]),
                ROLES[role]
            ));
        }
    }
    Ok(columns)
}
