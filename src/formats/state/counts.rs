//! Tomography counts: a row for each setting, named by its polarisations or given as two kets.

use super::expression::{Digits, evaluate, is_number};
use crate::{
    error::Result,
    formats::{
        File,
        sheet::Sheet,
        text::{self, Line, plural, quoted},
    },
    tomography::{Count, MOST_COUNTS},
    two_qubit::{Complex, Ket},
};

const COUNTS: &[&str] = &["coincidences", "counts", "count", "coincidence", "coinc", "cc", "n"];
const TIME: &[&str] = &["time", "duration", "seconds"];

/// In the columns of Kwiat's tomography code: the time, two singles, the coincidences, and two kets.
const KET_COLUMNS: usize = 8;

type Polarisation = [Complex; 2];

/// R and L are those of James et al., Phys. Rev. A 64, 052312. Swapping them conjugates the state, and changes
/// neither its negativity nor its fidelity.
fn polarisation(letter: char) -> Option<Polarisation> {
    let (one, i) = (Complex::from(1.0), Complex::i());
    Some(match letter.to_ascii_uppercase() {
        'H' => [one, 0.0.into()],
        'V' => [0.0.into(), one],
        'D' | 'P' => [one, one],
        'A' | 'M' => [one, -one],
        'R' => [one, -i],
        'L' => [one, i],
        _ => return None,
    })
}

fn ket([first, second]: [Polarisation; 2]) -> Ket {
    Ket::from_fn(|index, _| first[index / 2] * second[index % 2])
}

/// The letters of `HV`, `|HV>` or `H-V`, if all are polarisations.
fn letters(cell: &str) -> Option<Vec<Polarisation>> {
    let letters = cell.chars().filter(|letter| !"|<>⟨⟩:=-_/ '".contains(*letter));
    letters.map(polarisation).collect::<Option<Vec<_>>>().filter(|letters| !letters.is_empty())
}

/// A row's setting, from one cell or two, and the column after it.
fn setting(cells: &[&str]) -> Option<(Ket, usize)> {
    let mut found = Vec::new();
    for (column, cell) in cells.iter().enumerate() {
        found.extend(letters(cell).unwrap_or_default());
        if let [first, second] = found[..] {
            return Some((ket([first, second]), column + 1));
        }
    }
    None
}

/// Nothing if the text is no table of counts.
pub fn read(file: &File, text: &str) -> Result<Option<Vec<Count>>> {
    let is_header = |names: &[String]| {
        names.len() >= 2
            && names.iter().all(|name| text::number(name).is_none())
            && names.iter().any(|name| COUNTS.contains(&name.as_str()))
            && !names.iter().any(|name| ["for", "of", "from", "by", "in", "per"].contains(&name.as_str()))
    };
    // A dictionary reads as rows once its punctuation is gone.
    let is_dictionary = text.trim_start().starts_with('{') && text.contains(':');
    let text = if is_dictionary {
        text.replace(['{', '}', '"', '\'', ':'], " ").replace(',', "\n")
    } else {
        text.to_owned()
    };
    let is_value = |cell: &str| is_number(cell) || letters(cell).is_some();
    let Ok(sheet) = Sheet::new(file, &text, &is_header, &is_value) else { return Ok(None) };
    let rows: Vec<Vec<&str>> = sheet.lines().map(|line| sheet.cells(line)).collect();
    let has_kets = rows.len() > 5 && sheet.width == KET_COLUMNS && setting(&rows[0]).is_none();
    let named = rows
        .iter()
        .filter(|cells| setting(cells).is_some() && cells.iter().any(|cell| is_number(cell)))
        .count();
    // The rows of a matrix may be named HH, HV, VH and VV too.
    let is_matrix = rows.len() <= 5 && rows.iter().any(|cells| cells.len() > 4);
    if !has_kets && (2 * named < rows.len() || is_matrix) {
        return Ok(None);
    }
    let mut counts = Vec::new();
    for line in sheet.lines() {
        let most = if sheet.header.is_empty() { sheet.width } else { sheet.header.len() };
        counts.push(if has_kets { by_kets(&sheet, line)? } else { by_name(&sheet, line, most)? });
    }
    require_plain_counts(&sheet, &counts)?;
    Ok(Some(counts.into_iter().map(|(count, ..)| count).collect()))
}

/// A count, with its line and its text.
type Entry<'a> = (Count, Line<'a>, &'a str);

fn by_name<'a>(sheet: &Sheet<'a>, line: Line<'a>, most: usize) -> Result<Entry<'a>> {
    let (named, time) = (sheet.column(COUNTS), sheet.column(TIME));
    let cells = sheet.row(line, named.max(time).map_or(most, |column| column + 1), most)?;
    let refuse = |cause: String| sheet.file.refuse_line(line.number, cause);
    let unnamed = || refuse(format!("{} has no setting: two of H, V, D, A, R and L.", quoted(line.text)));
    let (ket, next) = setting(&cells).ok_or_else(unnamed)?;
    let column = match named {
        Some(column) => column,
        None if cells.len() == next + 1 => next,
        None if cells.len() == 2 => 0,
        None => {
            return Err(refuse(format!(
                "{} follow the setting. Name the column of counts “counts”.",
                plural(cells.len() - next, "value")
            )));
        }
    };
    let exposure = time.map_or(Ok(1.0), |column| sheet.number(line, cells[column], "the time"))?;
    let count = Count { ket, exposure, count: sheet.number(line, cells[column], "the count")? };
    Ok((count, line, cells[column]))
}

fn by_kets<'a>(sheet: &Sheet<'a>, line: Line<'a>) -> Result<Entry<'a>> {
    let cells = sheet.row(line, KET_COLUMNS, KET_COLUMNS)?;
    let mut values = Vec::new();
    for cell in &cells {
        let not_a_number =
            || sheet.file.refuse_line(line.number, format!("{} is not a finite number.", quoted(cell)));
        values.push(evaluate(cell, &mut Digits::default()).ok_or_else(not_a_number)?);
    }
    let ket = ket([[values[4], values[5]], [values[6], values[7]]]);
    Ok((Count { ket, exposure: values[0].re, count: values[3].re }, line, cells[3]))
}

fn require_plain_counts(sheet: &Sheet, entries: &[Entry]) -> Result<()> {
    for (Count { ket, exposure, count }, line, _) in entries {
        let length: f64 = ket.iter().map(Complex::norm_sqr).sum();
        let cause = match () {
            () if !(0.0..=MOST_COUNTS).contains(count) => {
                format!("the count is {count}, and must be from 0 to {MOST_COUNTS:e}.")
            }
            () if !(1e-12..=1e12).contains(exposure) => {
                format!("the time is {exposure}, and must be positive.")
            }
            () if !(1e-6..=1e6).contains(&length) => "a ket has no length, or one far from 1.".into(),
            () => continue,
        };
        return Err(sheet.file.refuse_line(line.number, cause));
    }
    // 34.749 among whole counts is more likely thousands than a fraction.
    let is_grouped = |entry: &&Entry| text::may_be_grouped(entry.2, '.');
    let others_are_whole = entries.iter().all(|entry| is_grouped(&entry) || !entry.2.contains('.'));
    match entries.iter().find(is_grouped).filter(|_| others_are_whole) {
        Some((_, line, cell)) => Err(sheet.ambiguous(*line, cell, "the count")),
        None => Ok(()),
    }
}
