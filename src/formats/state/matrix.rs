//! Four rows of four complex numbers, in brackets or in columns.

use super::expression::{Digits, evaluate, is_number};
use crate::{
    error::Result,
    formats::{
        File,
        npy::Array,
        sheet::Sheet,
        text::{self, plural, quoted},
    },
    tomography::RoundedMatrix,
    two_qubit::{Complex, Operator},
};

/// A row's line, and its entries as written.
type TextRow = (usize, Vec<String>);

pub fn read_npy(file: &File) -> Result<RoundedMatrix> {
    let array = Array::read(file)?;
    if array.shape != [4, 4] {
        return Err(
            file.refuse(format!("its shape is {:?}, and a two-qubit density matrix is 4 by 4.", array.shape))
        );
    }
    let matrix = Operator::from_fn(|row, column| {
        let item = row * array.strides[0] + column * array.strides[1];
        Complex::new(array.real(item), array.imaginary(item))
    });
    if !matrix.iter().all(|entry| entry.norm_sqr().is_finite()) {
        return Err(file.refuse("an entry is not a finite number."));
    }
    Ok(RoundedMatrix::new(matrix, &|_| array.precision()))
}

pub fn read(file: &File, text: &str) -> Result<RoundedMatrix> {
    let mut rows = bracketed_rows(file, text)?;
    let mut scale = 1.0;
    if rows.is_empty() {
        (rows, scale) = plain_rows(file, text)?;
    }
    let (mut matrix, mut digits) = (Operator::zeros(), Digits::default());
    for (row, (line, entries)) in rows.iter().enumerate() {
        if row == 4 {
            return Err(
                file.refuse_line(*line, "this is a fifth row, and a two-qubit density matrix has four.")
            );
        }
        for (column, entry) in entries.iter().enumerate().take(4) {
            let not_a_number = || {
                file.refuse_line(
                    *line,
                    format!(
                        "entry {} of row {} is {}, which is not a finite number.",
                        column + 1,
                        row + 1,
                        quoted(entry)
                    ),
                )
            };
            matrix[(row, column)] = evaluate(entry, &mut digits).ok_or_else(not_a_number)? * scale;
        }
        if entries.len() != 4 {
            let found = plural(entries.len(), "number");
            return Err(file.refuse_line(
                *line,
                format!("row {} has {found}, and a two-qubit density matrix has four in each.", row + 1),
            ));
        }
    }
    if rows.len() < 4 {
        let (line, found) = (rows.last().map_or(1, |row| row.0), plural(rows.len(), "row"));
        return Err(file.refuse_line(
            line,
            format!("the matrix ends after {found} of four. The file may be cut short."),
        ));
    }
    Ok(RoundedMatrix::new(matrix, &|value| scale * rounding(value / scale, digits)))
}

/// Half of the last digit. Programs drop trailing zeros, so each number counts as written to as many decimals, or
/// as many significant digits, as any other: whichever is coarser. No one rounds a state to one decimal, so that
/// counts as two.
fn rounding(value: f64, digits: Digits) -> f64 {
    let Some(decimals) = digits.decimals else { return 0.0 };
    let by_significance = libm::log10(value.abs()).floor() + 1.0 - f64::from(digits.significant);
    0.5 * libm::pow(10.0, by_significance.max(-f64::from(decimals)) - f64::from(decimals == 1))
}

/// Splits at white space, but keeps `0.5 + 0.1 I` and NumPy's `0. +0.j` whole.
fn spaced_entries(text: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    let operators = ['+', '-', '−', '*', '/'];
    for word in text.split_whitespace() {
        let is_unit = ["i", "j", "im"].iter().any(|unit| unit.eq_ignore_ascii_case(word));
        let is_imaginary_part = word.starts_with(operators) && word.ends_with('j');
        match entries.last_mut() {
            Some(last)
                if last.ends_with(operators)
                    || is_unit
                    || word.chars().all(|letter| operators.contains(&letter)) =>
            {
                *last += word
            }
            Some(last) if is_imaginary_part && !last.contains('j') => *last += word,
            _ => entries.push(word.to_owned()),
        }
    }
    entries
}

/// The innermost brackets are rows. Within a single pair, as in MATLAB, so are lines and the parts between
/// semicolons. None if the text has no brackets but those of a title.
fn bracketed_rows(file: &File, text: &str) -> Result<Vec<TextRow>> {
    let (mut rows, mut group): (Vec<TextRow>, Vec<TextRow>) = Default::default();
    let (mut open, mut row, mut row_line) = (Vec::new(), String::new(), 0);
    let (mut is_dimensions, mut last_line) = (false, 1);
    for line in text::lines(text).filter(|line| !line.text.trim_start().starts_with('#')) {
        last_line = line.number;
        for (index, letter) in line.text.char_indices().chain([(line.text.len(), '\n')]) {
            let ends_row = match letter {
                '[' if row.ends_with("Sqrt") => {
                    open.push('(');
                    row.push('(');
                    false
                }
                ']' if open.pop_if(|bracket| *bracket == '(').is_some() => {
                    row.push(')');
                    false
                }
                '[' | '{' => {
                    // QuTiP prints `dims=[[2, 2], [2, 2]]` above the matrix.
                    is_dimensions |= line.text[..index].trim_end_matches(['=', ' ']).ends_with("dims");
                    open.push(letter);
                    row.clear();
                    false
                }
                ']' | '}' => open.pop().is_some(),
                ';' | '\n' if open.len() == 1 => true,
                _ if open.is_empty() => false,
                _ => {
                    if row.trim_start().is_empty() {
                        (row_line, row) = (line.number, String::new());
                    }
                    row.push(letter);
                    false
                }
            };
            if ends_row {
                let listed =
                    row.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(str::to_owned);
                let entries: Vec<String> =
                    if row.contains(',') { listed.collect() } else { spaced_entries(&row) };
                group.extend((!entries.is_empty()).then_some((row_line, entries)));
                row.clear();
            }
            if ends_row && open.is_empty() {
                let numbers = group.iter().flat_map(|row| &row.1).filter(|entry| is_number(entry)).count();
                rows.extend(group.drain(..).filter(|_| numbers >= 3 && !is_dimensions));
                is_dimensions = false;
            }
        }
    }
    if !open.is_empty() {
        return Err(
            file.refuse_line(last_line, "a bracket is still open at the end. The text may be cut short.")
        );
    }
    Ok(rows)
}

/// The rows of a spreadsheet or of MATLAB's display, and the factor that MATLAB may put above them.
fn plain_rows(file: &File, text: &str) -> Result<(Vec<TextRow>, f64)> {
    let is_scale = |line: &str| text::number(line.trim().strip_suffix('*')?.trim());
    let scale = text::lines(text).find_map(|line| is_scale(line.text)).filter(|&scale| scale > 0.0);
    let sheet = Sheet::new(file, text, &|_| false, &is_number)?;
    let (mut rows, mut block): (Vec<TextRow>, Vec<TextRow>) = Default::default();
    for line in sheet.lines().filter(|line| is_scale(line.text).is_none()) {
        // A narrow window shows the columns in blocks.
        if line.text.trim_start().starts_with("Column") {
            join_blocks(&mut rows, &mut block);
            continue;
        }
        let cells = sheet.cells(line);
        let entries = if sheet.is_spaced() {
            spaced_entries(&cells.join(" "))
        } else {
            cells.into_iter().map(str::to_owned).collect()
        };
        block.push((line.number, entries));
    }
    join_blocks(&mut rows, &mut block);
    drop_labels(&mut rows);
    Ok((rows, scale.unwrap_or(1.0)))
}

fn join_blocks(rows: &mut Vec<TextRow>, block: &mut Vec<TextRow>) {
    for (index, row) in block.drain(..).enumerate() {
        match rows.get_mut(index) {
            Some((_, entries)) => entries.extend(row.1),
            None => rows.push(row),
        }
    }
}

/// Drops a first row and a first column that number or name the basis.
fn drop_labels(rows: &mut Vec<TextRow>) {
    let are_labels = |labels: Vec<&str>| {
        let is_numbering =
            [["0", "1", "2", "3"], ["1", "2", "3", "4"], ["00", "01", "10", "11"], ["0", "1", "10", "11"]];
        is_numbering.iter().any(|numbering| labels.ends_with(numbering))
            || labels.len() >= 4 && !labels.iter().any(|label| is_number(label))
    };
    if rows.len() > 4 && are_labels(rows[0].1.iter().map(String::as_str).collect()) {
        rows.remove(0);
    }
    let firsts = rows.iter().filter_map(|row| row.1.first()).map(String::as_str).collect();
    if rows.iter().filter(|row| row.1.len() > 4).count() >= 3 && are_labels(firsts) {
        rows.iter_mut().filter(|row| !row.1.is_empty()).for_each(|row| _ = row.1.remove(0));
    }
}
