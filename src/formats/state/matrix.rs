//! Four rows of four complex numbers, in brackets or in columns.

use super::{
    Measured,
    analysers::{letters, paulis},
    expression::{Digits, evaluate, is_number},
    roles::KIND,
};
use crate::{
    error::Result,
    formats::{
        File, Intake,
        intake::{Attempt, Unread, npy::Array, sheet::Sheet},
        text::{self, plural, quoted},
    },
    tomography::RoundedMatrix,
    two_qubit::{Complex, Operator},
};

/// A row's line, and its entries as written.
pub type TextRow = (usize, Vec<String>);

/// A matrix as it was written.
#[derive(Clone, Copy)]
pub struct Entries {
    matrix: Operator,
    precision: Precision,
}

#[derive(Clone, Copy)]
enum Precision {
    /// The digits of the numbers, and the factor that MATLAB may put above them.
    Written(Digits, f64),
    Binary(f64),
}

impl Entries {
    pub fn rounded(&self) -> Measured {
        let error = |value: f64| match self.precision {
            Precision::Written(digits, scale) => scale * rounding(value / scale, digits),
            Precision::Binary(error) => error,
        };
        Measured::Matrix(Box::new(RoundedMatrix::new(self.matrix, &error)))
    }

    /// Nothing unless these look like the real and the imaginary part of one state: only the first has a trace.
    pub fn join(real: &Self, imaginary: &Self) -> Option<Self> {
        let is_real = |part: &Self| part.matrix.iter().all(|entry| entry.im == 0.0);
        let precision = match (real.precision, imaginary.precision) {
            (Precision::Written(own, scale), Precision::Written(other, _)) => {
                Precision::Written(own.finer(other), scale)
            }
            (own, _) => own,
        };
        let are_parts = is_real(real)
            && is_real(imaginary)
            && imaginary.matrix.trace().re.abs() < 0.1 * real.matrix.trace().re;
        are_parts.then(|| Self { matrix: real.matrix + imaginary.matrix * Complex::i(), precision })
    }
}

pub fn read_npy(file: &File) -> Attempt<Entries> {
    let array = Array::read(file)?;
    let &[.., row_stride, column_stride] = &array.strides[..] else {
        return Err(not_four_by_four(file, &array));
    };
    let part = |start: usize| {
        let entry = |item: usize| Complex::new(array.real(item), array.imaginary(item));
        let matrix =
            Operator::from_fn(|row, column| entry(start + row * row_stride + column * column_stride));
        Entries { matrix, precision: Precision::Binary(array.precision()) }
    };
    let entries = match array.shape[..] {
        [4, 4] => Some(part(0)),
        [2, 4, 4] => Entries::join(&part(0), &part(array.strides[0])),
        _ => None,
    };
    let entries = entries.ok_or_else(|| not_four_by_four(file, &array))?;
    if !entries.matrix.iter().all(|entry| entry.norm_sqr().is_finite()) {
        return Err(file.refuse("an entry is not a finite number.").into());
    }
    Ok(entries)
}

fn not_four_by_four(file: &File, array: &Array) -> Unread {
    file.stray(format!("its shape is {:?}, and a two-qubit density matrix is 4 by 4.", array.shape))
}

/// Whether the text is in brackets, or has the few rows of four numbers or more that a matrix has, damaged or not.
pub fn is_like(file: &File, text: &str) -> bool {
    let is_open = |error: crate::error::Error| {
        error.message.contains("bracket") && text.trim_start().starts_with(['[', '{'])
    };
    let is_small = |(rows, _): (Vec<TextRow>, f64)| {
        let numbers = |row: &TextRow| row.1.iter().filter(|entry| is_number(entry)).count();
        let is_kets = rows.len() > 5 && rows[0].1.len() > 5;
        rows.len() <= 9
            && 2 * rows.iter().filter(|row| numbers(row) >= 4).count() >= rows.len().max(1)
            && !is_kets
    };
    bracketed_rows(file, text).map_or_else(is_open, |rows| !rows.is_empty())
        || plain_rows(file, text).is_some_and(is_small) && !is_of_counts(file, text)
}

/// Whether its header or its rows' labels name what a matrix does not have, such as counts or the setting DD.
fn is_of_counts(file: &File, text: &str) -> bool {
    let Ok(sheet) = Sheet::new(file, text, &|name| KIND.knows(name), &KIND.is_value) else { return false };
    let is_setting = |cell: &&str| {
        let is_pair = paulis(cell).is_some_and(|found| found.len() == 2)
            || letters(cell).is_some_and(|found| found.len() == 2);
        is_pair && cell.contains(|letter: char| letter.is_alphabetic() && !"HVhv".contains(letter))
    };
    // The corner of a matrix may say “basis”.
    sheet.header.iter().skip(1).any(|name| KIND.knows(name))
        || sheet.lines().any(|line| sheet.cells(line).iter().any(is_setting))
}

pub fn read(file: &File, text: &str, intake: &mut Intake) -> Result<Entries> {
    let (mut rows, mut scale) = (bracketed_rows(file, text)?, 1.0);
    if rows.is_empty() {
        (rows, scale) = plain_rows(file, text).unwrap_or_default();
    }
    let width = if rows.len() == 4 && rows.iter().all(|row| row.1.len() == 8) { 8 } else { 4 };
    let (mut values, mut digits) = (Vec::new(), Digits::default());
    for (row, (line, entries)) in rows.iter().enumerate() {
        if row == 4 && rows.len() != 8 {
            let cause = "this is a fifth row. A two-qubit density matrix has four, or eight with its imaginary part below the real.";
            return Err(file.refuse_line(*line, cause));
        }
        for (column, entry) in entries.iter().enumerate().take(width) {
            let cause = || {
                format!(
                    "entry {} of row {} is {}, which is not a finite number.",
                    column + 1,
                    row + 1,
                    quoted(entry)
                )
            };
            values
                .push(evaluate(entry, &mut digits).ok_or_else(|| file.refuse_line(*line, cause()))? * scale);
        }
        if entries.len() != width {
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
    let order = basis_order(text);
    if order != [0, 1, 2, 3] {
        intake.note(file, "its labels list the basis in another order than HH, HV, VH, VV, and the matrix was sorted to match.");
    }
    let part = |start: usize, step: usize| Entries {
        matrix: Operator::from_fn(|row, column| values[start + order[row] * width + order[column] * step]),
        precision: Precision::Written(digits, scale),
    };
    // The parts may stand one above the other, side by side, or in pairs of columns. A state is Hermitian in only one way.
    let ways: &[[usize; 2]] = match (rows.len(), width) {
        (4, 4) => return Ok(part(0, 1)),
        (4, _) => &[[4, 1], [1, 2]],
        _ => &[[16, 1]],
    };
    let flaw = |entries: &Entries| {
        (entries.matrix - entries.matrix.adjoint()).norm() + (entries.matrix.trace().re - 1.0).abs()
    };
    let joined = ways.iter().filter_map(|&[start, step]| Entries::join(&part(0, step), &part(start, step)));
    let whole = joined.min_by(|left, right| flaw(left).total_cmp(&flaw(right)));
    intake.note(file, "its 32 numbers were taken as the real and imaginary parts of one matrix.");
    whole.ok_or_else(|| file.refuse("it has two matrices' worth of numbers, which are not the real and imaginary parts of one. Give one."))
}

/// Where HH, HV, VH and VV stand, by the last four labels. Earlier ones may be those of a title, such as HH + VV.
fn basis_order(text: &str) -> [usize; 4] {
    let label = |word: &str| ["HH", "HV", "VH", "VV"].iter().position(|name| word.eq_ignore_ascii_case(name));
    let labels: Vec<usize> = text.split(|letter: char| !letter.is_alphanumeric()).filter_map(label).collect();
    let last = &labels[labels.len().saturating_sub(4)..];
    let places = [0, 1, 2, 3].map(|label| last.iter().position(|&own| own == label));
    if places.contains(&None) { [0, 1, 2, 3] } else { places.map(Option::unwrap_or_default) }
}

/// Half of the last digit. Programs drop trailing zeros, so each number counts as written to as many decimals, or
/// as many significant digits, as any other: whichever is coarser. No one rounds a state to one decimal, so that
/// counts as two.
pub fn rounding(value: f64, digits: Digits) -> f64 {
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
pub fn bracketed_rows(file: &File, text: &str) -> Result<Vec<TextRow>> {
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
fn plain_rows(file: &File, text: &str) -> Option<(Vec<TextRow>, f64)> {
    let is_scale = |line: &str| text::number(line.trim().strip_suffix('*')?.trim());
    let scale = text::lines(text).find_map(|line| is_scale(line.text)).filter(|&scale| scale > 0.0);
    let sheet = Sheet::bare(file, text, &is_number).ok()?;
    let (mut rows, mut block): (Vec<TextRow>, Vec<TextRow>) = Default::default();
    for line in sheet.lines().filter(|line| is_scale(line.text).is_none()) {
        // A narrow window shows the columns in blocks.
        if line.text.trim_start().starts_with("Column") {
            join_blocks(&mut rows, &mut block);
            continue;
        }
        let cells = sheet.cells(line);
        let entries: Vec<String> = if sheet.is_spaced() {
            spaced_entries(&cells.join(" "))
        } else {
            cells.into_iter().map(str::to_owned).collect()
        };
        // The imaginary part may have a title and a header of its own.
        if block.len() != 4 || entries.iter().any(|entry| is_number(entry)) {
            block.push((line.number, entries));
        }
    }
    join_blocks(&mut rows, &mut block);
    drop_labels(&mut rows);
    Some((rows, scale.unwrap_or(1.0)))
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
