//! Shots as a table: our own CSV, what people and tools make of it, and the files of the first paper's code.

use super::{
    Block, Context, EITHER_WAY, Ensemble, Format, Rows,
    rows::Coding,
    strings::{is_bit_string, whole_count, width_of, write_bits},
};
use crate::{
    error::Result,
    formats::{
        Intake,
        intake::{
            Attempt, Column, Grounds, Kind, Role, Table, UNUSED, Unread,
            names::{is_among, plain},
        },
        layout::{Spot, read_axis},
        text,
    },
    shots::Axis,
};
use std::{collections::BTreeMap, sync::Arc};

/// As many as an export may hold.
const MOST_CIRCUITS: usize = 100_000;

const BIT: Role = Role {
    name: "bit",
    meaning: "one measurement",
    names: "",
    hints: "",
    fits: |cell| outcome(cell).is_some_and(|value| [0.0, 1.0, -1.0].contains(&value)),
};
const BITS: Role = Role {
    name: "bits",
    meaning: "a string of bits",
    names: "bitstring bitstrings bit_string",
    hints: "bits record outcome state",
    fits: |cell| cell.len() > 1 && is_bit_string(cell),
};
pub const LABEL: Role = Role {
    name: "label",
    meaning: "the reference's outcome",
    names: "label labels reference ref label_0 reference_0 ref_0",
    hints: "outcome",
    ..BIT
};
const AXIS: Role = Role {
    name: "axis",
    meaning: "the reference's axis",
    names: "axis basis label_axis",
    hints: "",
    fits: |cell| read_axis(cell).is_some(),
};
const COUNT: Role = Role {
    name: "count",
    meaning: "how many shots a row stands for",
    names: "count counts frequency freq occurrences",
    hints: "",
    fits: |cell| text::number(cell).is_some_and(|count| count >= 0.0),
};
const CIRCUIT: Role = Role {
    name: "circuit",
    meaning: "the circuit of a row",
    names: "circuit circuit_id circuit_name",
    ..UNUSED
};
const SIZE: Role = Role { name: "L", meaning: "the number of sites", names: "l", ..COUNT };
const RATE: Role = Role { name: "p", meaning: "the rate of measurements", names: "p", ..COUNT };

static KIND: Kind = Kind {
    roles: &[BIT, BITS, LABEL, AXIS, COUNT, CIRCUIT, SIZE, RATE],
    by_pattern: |name| {
        Spot::read(name).map(|_| &BIT).or(is_among("shot shot_id repetition", name).then_some(&UNUSED))
    },
    is_name: |name| Spot::read(&plain(name)).is_some(),
    is_value: |cell| outcome(cell).is_some() || read_axis(cell).is_some() || (BITS.fits)(cell),
};

pub fn is_label(plain: &str) -> bool {
    is_among(LABEL.names, plain)
}

#[inline]
pub fn outcome(cell: &str) -> Option<f64> {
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

/// The order of plain names such as `record_2` and `record_10`, if they differ in their closing numbers alone.
pub fn numbered_order(names: &[String]) -> Option<Vec<usize>> {
    let stem = |name: &'_ str| name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len();
    let first = names.first().map(|name| &name[..stem(name)])?;
    let number =
        |(index, name): (usize, &String)| Some((name.strip_prefix(first)?.parse::<u64>().ok()?, index));
    let mut numbered = names.iter().enumerate().map(number).collect::<Option<Vec<_>>>()?;
    numbered.sort_unstable();
    Some(numbered.into_iter().map(|(_, index)| index).collect())
}

pub fn read(context: Context, text: &str, intake: &mut Intake) -> Attempt<Vec<Block>> {
    intake.table(context.file, text, &KIND, |table| {
        if is_first_papers(table) {
            return Ok(read_first_papers(context, table)?);
        }
        let record = settle(context, table)?;
        Ok(read_rows(context, table, record)?)
    })
}

/// The columns of the record, in the order of measurement.
struct Record {
    columns: Vec<usize>,
    /// For strings, and for columns whose names do not order them.
    is_reversed: Option<bool>,
    spots: Option<Arc<[Spot]>>,
}

fn settle(context: Context, table: &mut Table) -> Attempt<Record> {
    let is_known = table
        .columns
        .iter()
        .any(|column| column.role.is_some() && !column.has(&UNUSED) && !column.has(&CIRCUIT));
    if let ([axis], false) =
        (&table.spare(|column| column.fits(&AXIS))[..], table.has(&AXIS) || table.is_given(&AXIS))
    {
        table.give(*axis, &AXIS, Grounds::Content);
        // Our own order: the axis, then the label.
        let is_ours = !table.sheet.is_named() && table.sheet.possible_header.is_none() && !table.has(&LABEL);
        if is_ours && context.answers.label.is_none() && table.spare(|_| true).first() == Some(&(axis + 1)) {
            table.give(axis + 1, &LABEL, Grounds::Position);
        }
    }
    if !table
        .columns
        .iter()
        .any(|column| column.has(&BITS) || column.has(&BIT) && Spot::read(&column.plain).is_some())
    {
        // Counts of 10 and 11 look like strings of two bits, but strings are of one length.
        let are_strings = |column: &Column| {
            column.fits(&BITS) && column.values.iter().any(|value| value.starts_with('0') || value.len() > 3)
        };
        match table.spare(are_strings)[..] {
            [only] => table.give(only, &BITS, Grounds::Content),
            [] => table.give_each(&BIT, Grounds::Content, |column| column.fits(&BIT)),
            ref several => return Err(table.ask_which(&BITS, several).into()),
        }
    }
    let mut columns = [table.all(&BITS), table.all(&BIT)].concat();
    if columns.is_empty() && !table.has(&LABEL)
        || !is_known
            && !table.has(&BITS)
            && table.sheet.is_named()
            && table.spare(|_| true).len() >= columns.len()
    {
        let spare = table.spare(|_| true);
        let question = format!(
            "holds no shots that the lab can make out: {} are not outcomes, which are 0 or 1, or else ±1.",
            table.names(&spare)
        );
        return Err(Unread::Stray(table.ask(&spare, &question)));
    }
    let spots: Option<Vec<Spot>> =
        columns.iter().map(|&index| Spot::read(&table.columns[index].plain)).collect();
    let order =
        numbered_order(&Vec::from_iter(columns.iter().map(|&index| table.columns[index].plain.clone())));
    if spots.is_some() && !table.has(&LABEL) && context.answers.label != Some(super::Label::File) {
        let candidates = table.spare(|column| column.fits(&LABEL));
        return Err(table.ask_which(&LABEL, &candidates).into());
    }
    require_clear_bits(table, spots.is_some() || order.is_some())?;
    let spare = table.spare(|column| column.varies() || column.fits(&COUNT) && column.plain.is_empty());
    if let Some(&first) = spare.first() {
        let key = table.key(first);
        let question = format!(
            "has {}, which may count the shots of a row, part circuits or be a measurement. Add count:{key}, circuit:{key}, \
             bit:{key} or unused:{key} to columns, or keep some rows with where={key}:VALUE.",
            table.names(&spare)
        );
        return Err(table.ask(&spare, &question).into());
    }
    let is_reversed = if table.has(&BITS) {
        let first = table.rows().next().transpose()?.map(|(_, cells)| cells[columns[0]]).unwrap_or_default();
        Some(context.is_reversed(first.contains(' ').then_some(true))?)
    } else if spots.is_some() || order.is_some() {
        context.require_format(&[Format::Csv], "a table whose names order its bits")?;
        columns = order
            .filter(|_| spots.is_none())
            .map_or(columns.clone(), |order| order.iter().map(|&at| columns[at]).collect());
        None
    } else {
        context.require_format(&[&[Format::Csv], EITHER_WAY].concat(), "a table")?;
        let is_reversed = context.is_reversed(Some(false))?;
        if is_reversed {
            columns.reverse();
        }
        Some(is_reversed)
    };
    Ok(Record { columns, is_reversed, spots: spots.map(Arc::from) })
}

/// Among `m0`, `m1` and `m2`, a column `flag` is no measurement just because it holds 0 and 1. It may even be the label.
fn require_clear_bits(table: &mut Table, is_ordered: bool) -> Result<()> {
    let guessed: Vec<usize> = table
        .all(&BIT)
        .into_iter()
        .filter(|&index| table.columns[index].role == Some((BIT.name, Grounds::Content)))
        .collect();
    let mut families: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for &index in &guessed {
        let name = &table.columns[index].plain;
        families
            .entry(name.trim_end_matches(|letter: char| letter.is_ascii_digit()))
            .or_default()
            .push(index);
    }
    let odd: Vec<usize> = families.values().filter(|family| family.len() == 1).flatten().copied().collect();
    if is_ordered || odd.is_empty() || odd.len() == guessed.len() || !table.has(&LABEL) {
        return Ok(());
    }
    let key = table.key(odd[0]);
    let question = format!(
        "has {} among numbered measurements. Add bit:{key} or unused:{key} to columns.",
        table.names(&odd)
    );
    Err(table.ask(&odd, &question))
}

fn read_rows(context: Context, table: &mut Table, record: Record) -> Result<Vec<Block>> {
    let (label, axis, count) = (table.one(&LABEL)?, table.one(&AXIS)?, table.one(&COUNT)?);
    let (size, rate, circuits) = (table.one(&SIZE)?, table.one(&RATE)?, table.all(&CIRCUIT));
    let first = table.rows().next().transpose()?.map(|(_, cells)| cells).unwrap_or_default();
    // Each column's bits in a row. The label's is last.
    let (mut spans, mut width) = (Vec::new(), 0);
    for column in record.columns.iter().copied().chain(label) {
        let is_string = table.columns[column].has(&BITS);
        let bits = if is_string { width_of(first[column]) } else { 1 };
        spans.push((column, width..width + bits, is_string));
        width += bits;
    }
    let (mut blocks, mut block_of, mut coding) = (Vec::new(), BTreeMap::new(), Coding::new(width));
    for (index, row) in table.rows().enumerate() {
        let (line, cells) = row?;
        let refuse = |column: usize, cause: &str| table.refuse_cell(line, &cells, column, cause);
        let read_axis =
            |column: usize| read_axis(cells[column]).ok_or_else(|| refuse(column, "which is not X, Y or Z."));
        let read_count = |column: usize| {
            let count = text::number(cells[column])
                .filter(|_| !cells[column].contains(',') && !text::may_be_grouped(cells[column], '.'));
            count.and_then(whole_count).ok_or_else(|| refuse(column, "which is not a plain whole number."))
        };
        let (axis, count) = (axis.map(read_axis).transpose()?, count.map(read_count).transpose()?);
        let key: Vec<&str> = size.iter().chain(&rate).chain(&circuits).map(|&column| cells[column]).collect();
        let at = *block_of.entry((key.clone(), axis)).or_insert(blocks.len());
        if at == blocks.len() {
            if at == 3 * MOST_CIRCUITS {
                return Err(context.file.refuse_line(
                    line.number,
                    format!("this is past the limit of {MOST_CIRCUITS} circuits."),
                ));
            }
            let (sites, rate) = (
                size.map(read_count).transpose()?,
                rate.map(|column| table.number(line, &cells, column)).transpose()?,
            );
            blocks.push(Block {
                format: "CSV",
                rows: Rows::new(width),
                is_reversed: record.is_reversed,
                circuit: (!key.is_empty()).then(|| key.join(" ")),
                axis,
                ensemble: Ensemble { sites: sites.map(|sites| sites as usize), rate, ..Ensemble::default() },
                label: label.map(|_| (width - 1, "its own column".into())),
                spots: record.spots.clone(),
                ..Block::default()
            });
        }
        Rows::require_room(width, index).map_err(|cause| context.file.refuse(cause))?;
        let row = blocks[at].rows.push(count);
        for (column, bits, is_string) in &spans {
            if *is_string {
                let written = write_bits(row, bits.clone(), cells[*column], record.is_reversed == Some(true));
                written.map_err(|cause| context.file.refuse_line(line.number, cause))?;
            } else {
                let value = outcome(cells[*column]).unwrap_or(f64::NAN);
                coding.store(row, bits.start, value).map_err(|cause| refuse(*column, cause))?;
            }
        }
    }
    let mut signed = coding.signed_columns();
    // Strings are bits, whatever the columns beside them are.
    for bit in spans.into_iter().filter(|span| span.2).flat_map(|span| span.1) {
        signed[bit / 64] &= !(1 << (bit % 64));
    }
    blocks.iter_mut().for_each(|block| block.rows.flip(&signed));
    Ok(blocks)
}

/// Its rows are T × L cells, which are 0 for no measurement, 1 for −1 and 2 for +1; then X, Y and Z of the reference,
/// likewise; then the purification time.
fn is_first_papers(table: &Table) -> bool {
    let Some((_, cells @ [_, _, _, _, ..])) = table.columns.split_last() else { return false };
    let numbers = |column: &Column| column.values.iter().map(|value| text::number(value)).collect::<Vec<_>>();
    let is_coded = |column| {
        matches!(numbers(column)[..], [Some(0.0)] | [Some(1.0 | 2.0)] | [Some(1.0 | 2.0), Some(1.0 | 2.0)])
    };
    let has_two = cells.iter().filter(|column| numbers(column).contains(&Some(2.0))).count() > 1;
    table.sheet.header.is_empty()
        && cells.iter().all(|column| column.role.is_none() && is_coded(column))
        && has_two
}

fn read_first_papers(context: Context, table: &mut Table) -> Result<Vec<Block>> {
    context.require_format(&[Format::Csv], "a table of the first paper's code")?;
    let pixels = table.columns.len() - 4;
    let is_measured = |index: &usize| text::number(table.columns[*index].values[0]) != Some(0.0);
    let (measured, labels): (Vec<usize>, Vec<usize>) =
        (0..pixels + 3).filter(is_measured).partition(|&index| index < pixels);
    if labels.is_empty() {
        return Err(context.file.refuse(
            "its reference is 0 along X, Y and Z: it never purified, so there is no label to learn.",
        ));
    }
    if let Some(sites) = context.sites.filter(|&sites| sites == 0 || !pixels.is_multiple_of(sites)) {
        return Err(context.file.ask(
            "L",
            &format!("has {pixels} cells in a record, which are no whole number of steps of {sites} sites."),
        ));
    }
    (0..pixels).for_each(|index| table.give(index, &BIT, Grounds::Position));
    labels.iter().for_each(|&index| table.give(index, &LABEL, Grounds::Position));
    let more = if context.sites.is_some() { "" } else { " Set L to give its measurements their places." };
    table.note(format!("it was read as a file of the first paper's code, which has labels only along the purified axis.{more}"));
    let spots = context.sites.map(|sites| {
        measured.iter().map(|pixel| Spot::at(pixel / sites + 1, pixel % sites)).collect::<Arc<[Spot]>>()
    });
    let read = |label: usize| {
        let mut rows = Rows::new(measured.len() + 1);
        for row in table.rows() {
            let ((_, cells), row) = (row?, rows.push(None));
            let ones = measured
                .iter()
                .chain([&label])
                .enumerate()
                .filter(|&(_, &column)| text::number(cells[column]) == Some(1.0));
            ones.for_each(|(bit, _)| crate::shots::bits::flip(row, bit));
        }
        Ok(Block {
            format: "first paper",
            rows,
            axis: Some(Axis::ALL[label - pixels]),
            label: Some((measured.len(), "its own column".into())),
            spots: spots.clone(),
            extent: context.sites.map(|sites| [pixels / sites, sites]),
            ..Block::default()
        })
    };
    labels.into_iter().map(read).collect()
}
