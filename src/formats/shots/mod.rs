//! Files of shots. Each reader gives rows of bits and says what its format knows of them; `gather` fills in the
//! rest from manifests, circuits, names and the user's answers.

mod arrays;
mod columns;
mod gather;
mod names;
mod rows;
mod strings;
mod write;

pub use gather::{Dataset, Recording, gather};
pub use write::write_csv;

use super::{
    File,
    layout::{Layout, Spot},
    npy,
};
use crate::{error::Result, shots::Axis};
use rows::Rows;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Stim01,
    StimB8,
    Qiskit,
    Npy,
}

impl Format {
    fn name(self) -> &'static str {
        ["CSV", "Stim 01", "Stim b8", "Qiskit", "NumPy"][self as usize]
    }
}

/// Which bit of a shot is the label, in the order of measurement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// From 0.
    At(usize),
    Last,
}

/// The user's answers. Each applies only to the files that do not say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answers {
    pub format: Option<Format>,
    pub label: Option<Label>,
    pub axis: Option<Axis>,
    /// The record's length, without the label.
    pub bits: Option<usize>,
}

/// What is known of a file before it is read.
#[derive(Clone, Copy)]
struct Context<'a> {
    answers: Answers,
    layout: Option<&'a Layout>,
    /// An array of labels that goes with an array of records.
    labels: Option<&'a File>,
}

/// The shots of one circuit and axis in a file.
struct Block {
    circuit: Option<String>,
    axis: Option<Axis>,
    rows: Rows,
}

/// What a file says by itself.
struct Reading {
    format: Format,
    blocks: Vec<Block>,
    label: Option<Label>,
    /// One for each bit of a row, though the label's means nothing.
    spots: Option<Vec<Spot>>,
    /// An image's steps and sites.
    extent: Option<[usize; 2]>,
    notes: Vec<String>,
}

impl Reading {
    /// Of a format that holds nothing but bits.
    fn bare(format: Format, rows: Rows) -> Self {
        let blocks = vec![Block { circuit: None, axis: None, rows }];
        Self { format, blocks, label: None, spots: None, extent: None, notes: Vec::new() }
    }
}

fn read(file: &File, context: Context) -> Result<Reading> {
    let answer = context.answers.format;
    if npy::is_npy(file) {
        return arrays::read(file, context);
    }
    let is_named_text =
        ["csv", "tsv", "txt", "json", "01"].iter().any(|extension| file.has_extension(extension));
    if file.has_extension("b8") || answer == Some(Format::StimB8) && !is_named_text {
        return strings::read_b8(file, context);
    }
    if file.is_binary() && !is_named_text {
        return Err(
            file.ask("format", "is not text. If it is Stim's b8, set format=b8 or end its name in .b8.")
        );
    }
    let text = file.text()?;
    if text.trim_start().starts_with(['{', '[']) {
        strings::read_json(file, &text, context)
    } else if file.has_extension("01") || answer != Some(Format::Csv) && strings::are_lines(&text, context) {
        strings::read_lines(file, &text, context)
    } else {
        columns::read(file, &text)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
