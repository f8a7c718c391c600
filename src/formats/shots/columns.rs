//! Shots with a column for each bit: our own CSV, and what people make of it.

use super::{Block, Format, Label, Reading, Rows, rows::Coding, strings::whole_count};
use crate::{
    error::Result,
    formats::{
        File,
        layout::{Spot, read_axis, read_spot},
        sheet::Sheet,
        text::{self, Line, quoted},
    },
};
use std::collections::BTreeMap;

const AXIS: &[&str] = &["axis", "basis"];
const LABEL: &[&str] = &["label", "reference", "ref", "outcome"];
const COUNT: &[&str] = &["count", "counts"];
const CIRCUIT: &[&str] = &["circuit"];

/// What each column is for.
struct Roles {
    axis: Option<usize>,
    count: Option<usize>,
    circuit: Option<usize>,
    has_label: bool,
    /// The label's column, if it is known, and then the record's.
    bits: Vec<usize>,
    spots: Option<Vec<Spot>>,
    ignored: Vec<usize>,
}

fn is_header(names: &[String]) -> bool {
    let is_known =
        |name: &&String| [AXIS, LABEL, COUNT].concat().contains(&name.as_str()) || read_spot(name).is_some();
    // A title may well hold one such word.
    let is_plain =
        |name: &String| !name.contains(' ') && text::number(name).is_none_or(|number| number.fract() == 0.0);
    let known = names.iter().filter(is_known).count();
    known >= 2 || known == 1 && names.len() >= 2 && names.iter().all(is_plain)
}

#[inline]
fn outcome(cell: &str) -> Option<f64> {
    match cell.as_bytes() {
        &[digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
        b"-1" => Some(-1.0),
        // A string of bits.
        [b'0', b'0' | b'1', ..] => None,
        _ if cell.eq_ignore_ascii_case("true") => Some(1.0),
        _ if cell.eq_ignore_ascii_case("false") => Some(0.0),
        _ => text::number(cell),
    }
}

impl Roles {
    fn of(sheet: &Sheet) -> Result<Self> {
        let header = &sheet.header;
        let (mut axis, mut label) = (sheet.column(AXIS), sheet.column(LABEL));
        let (count, circuit) = (sheet.column(COUNT), sheet.column(CIRCUIT));
        let has_index = sheet.has_index();
        if header.is_empty() {
            // Our own order: the axis, then the label.
            let first = sheet.lines().next().map(|line| sheet.cells(line)).unwrap_or_default();
            axis = first.iter().position(|cell| read_axis(cell).is_some());
            label = axis
                .filter(|&axis| axis == usize::from(has_index) && axis + 1 < first.len())
                .map(|axis| axis + 1);
        }
        let is_index = |column: usize| sheet.is_index(column) || column == 0 && has_index;
        let is_spare =
            |&column: &usize| ![axis, label, count, circuit].contains(&Some(column)) && !is_index(column);
        let spot = |column: usize| read_spot(header.get(column)?);
        let is_placed = (0..header.len()).any(|column| spot(column).is_some());
        let names_no_record = !(0..header.len()).any(|column| is_spare(&column));
        let width = if names_no_record { sheet.width.max(header.len()) } else { header.len() };
        let (record, ignored): (Vec<usize>, Vec<usize>) =
            (0..width).filter(is_spare).partition(|&column| !is_placed || spot(column).is_some());
        let header_line = sheet.header_line.map_or(1, |line| line.number);
        if is_placed && label.is_none() {
            return Err(sheet
                .file
                .refuse_line(header_line, "no column is named label, for the reference's outcome."));
        }
        let bits: Vec<usize> = label.into_iter().chain(record).collect();
        if bits.is_empty() {
            return Err(sheet.file.refuse_line(header_line, "there is no column of outcomes."));
        }
        // A record without measurements has all its places too.
        let spots = (is_placed || label.is_some() && bits.len() == 1)
            .then(|| bits.iter().map(|&column| spot(column).unwrap_or_default()).collect());
        Ok(Self { axis, count, circuit, has_label: label.is_some(), bits, spots, ignored })
    }
}

pub fn read(file: &File, text: &str) -> Result<Reading> {
    let sheet =
        Sheet::new(file, text, &is_header, &|cell| outcome(cell).is_some() || read_axis(cell).is_some())?;
    let roles = Roles::of(&sheet)?;
    let needed = 1 + roles
        .bits
        .iter()
        .chain([roles.axis, roles.count, roles.circuit].iter().flatten())
        .max()
        .unwrap_or(&0);
    let most = needed.max(sheet.header.len());
    let refuse = |line: Line, column: usize, cell: &str, cause: &str| {
        let name = sheet.header.get(column).map_or_else(|| (column + 1).to_string(), |name| quoted(name));
        file.refuse_line(line.number, format!("column {name} holds {}, {cause}", quoted(cell)))
    };
    let (mut blocks, mut block_of) = (Vec::new(), BTreeMap::new());
    let mut coding = Coding::new(roles.bits.len());
    for line in sheet.lines() {
        let cells = sheet.row(line, needed, most)?;
        let read_axis = |column: usize| {
            read_axis(cells[column])
                .ok_or_else(|| refuse(line, column, cells[column], "which is not X, Y or Z."))
        };
        let read_count = |column: usize| {
            let count = text::number(cells[column])
                .filter(|_| !cells[column].contains(',') && !text::may_be_grouped(cells[column], '.'));
            count
                .and_then(whole_count)
                .ok_or_else(|| refuse(line, column, cells[column], "which is not a plain whole number."))
        };
        let (axis, count) =
            (roles.axis.map(read_axis).transpose()?, roles.count.map(read_count).transpose()?);
        let circuit = roles.circuit.map(|column| cells[column]);
        let index = *block_of.entry((circuit, axis)).or_insert_with(|| {
            blocks.push(Block {
                circuit: circuit.map(str::to_owned),
                axis,
                rows: Rows::new(roles.bits.len()),
            });
            blocks.len() - 1
        });
        let row = blocks[index].rows.push(count);
        for (bit, &column) in roles.bits.iter().enumerate() {
            let value = outcome(cells[column]).unwrap_or(f64::NAN);
            coding.store(row, bit, value).map_err(|cause| refuse(line, column, cells[column], cause))?;
        }
    }
    let signed = coding.signed_columns();
    blocks.iter_mut().for_each(|block| block.rows.flip(&signed));
    let mut notes = Vec::from_iter(sheet.title_note());
    if let Some(&first) = roles.ignored.first() {
        let more = if roles.ignored.len() > 1 {
            format!(", and {} more,", roles.ignored.len() - 1)
        } else {
            String::new()
        };
        notes.push(format!(
            "{}: column {}{more} names no place, and was left out.",
            file.name,
            quoted(&sheet.header[first])
        ));
    }
    let label = roles.has_label.then_some(Label::At(0));
    Ok(Reading { format: Format::Csv, blocks, label, spots: roles.spots, extent: None, notes })
}
