//! Files of shots. Each reader gives rows of bits and says what its format knows of them; `gather` fills in the
//! rest from manifests, circuits, names and the user's answers.

mod arrangement;
mod arrays;
mod columns;
mod copies;
mod gather;
mod known;
mod names;
mod order;
mod results;
mod rows;
mod strings;
mod write;

pub use arrangement::MOST_BITS;
pub use gather::{Dataset, Recording, gather};
pub use names::Ensemble;
pub use order::{SPARE_SHOTS, check_order};
pub use write::write_csv;

use super::{
    File, Intake,
    intake::{
        Attempt, Unread,
        json::{self, Document},
        npy,
    },
    layout::{Description, Spot},
};
use crate::{
    error::{Error, Result},
    shots::Axis,
};
use rows::Rows;
use std::sync::Arc;

/// What the setting `format` can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    /// The first measurement is on the left.
    Stim01,
    StimB8,
    /// The first measurement is on the right.
    Qiskit,
}

/// Which bit of a shot is the label, in the order of measurement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// From 0.
    At(usize),
    Last,
    /// None is: one file holds the shots with label 0, and another those with label 1.
    File,
}

/// The user's answers. Each holds for every file, and a file that says otherwise is refused.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answers {
    pub format: Option<Format>,
    pub label: Option<Label>,
    pub axis: Option<Axis>,
    /// The record's length, without the label.
    pub bits: Option<usize>,
    /// L.
    pub sites: Option<usize>,
}

/// What is known of a file before it is read.
#[derive(Clone, Copy)]
struct Context<'a> {
    file: &'a File,
    answers: Answers,
    described: Option<&'a Description>,
    /// L, from the answers or the file's name.
    sites: Option<usize>,
}

impl Context<'_> {
    /// Whether the bits of a shot run from right to left. `usual` is the way of the file's format, if it has one.
    fn is_reversed(&self, usual: Option<bool>) -> Result<bool> {
        let question = "does not say which way its bits run. Set format=01 if the first measurement is on the left, as \
                        in Stim, or format=qiskit if it is on the right.";
        match self.answers.format {
            Some(Format::Stim01) => Ok(false),
            Some(Format::Qiskit) => Ok(true),
            _ => usual.ok_or_else(|| self.file.ask("format", question)),
        }
    }

    /// Refuses a format that cannot be honoured. `what` says what the file is.
    fn require_format(&self, allowed: &[Format], what: &str) -> Result<()> {
        match self.answers.format.filter(|format| !allowed.contains(format)) {
            Some(format) => {
                let word = ["csv", "01", "b8", "qiskit"][format as usize];
                Err(self.file.ask("format", &format!("is {what}, so format cannot be {word}.")))
            }
            None => Ok(()),
        }
    }

    /// Bits in a shot, label included, for a format that does not say.
    fn stated_width(&self) -> Result<usize> {
        let bits = self.answers.bits.or(self.described.map(|described| described.spots.len()));
        let question = "does not say how long a record is. Set bits to its number of measurements, without the label, \
                        or add the exported circuit or its manifest.";
        let label = usize::from(self.answers.label != Some(Label::File));
        Ok((bits.ok_or_else(|| self.file.ask("bits", question))? + label).max(1))
    }

    fn rows(&self, width: usize, count: usize) -> Result<Rows> {
        Rows::with_room(width, count).map_err(|cause| self.file.refuse(cause))
    }
}

/// The shots of one circuit and axis in a file, with what the file says of them.
#[derive(Default)]
struct Block {
    /// For the table of what was understood.
    format: &'static str,
    rows: Rows,
    /// Whether the rows were read from right to left. Nothing if names fix the order.
    is_reversed: Option<bool>,
    /// A name that stands for the file's, as those of a job's circuits do.
    own_name: Option<String>,
    /// Tells apart the circuits of one file.
    circuit: Option<String>,
    axis: Option<Axis>,
    ensemble: Ensemble,
    /// The label's place in a row, and where it came from.
    label: Option<(usize, String)>,
    /// One for each bit of the record.
    spots: Option<Arc<[Spot]>>,
    /// An image's steps and sites.
    extent: Option<[usize; 2]>,
}

impl Block {
    /// Of a format that holds nothing but bits.
    fn bare(format: &'static str, rows: Rows, is_reversed: bool) -> Self {
        Self { format, rows, is_reversed: Some(is_reversed), ..Self::default() }
    }
}

const EITHER_WAY: &[Format] = &[Format::Stim01, Format::Qiskit];

/// Any file but an array, which may need others beside it.
fn read(context: Context, intake: &mut Intake) -> Attempt<Vec<Block>> {
    let Context { file, answers, described, .. } = context;
    debug_assert!(!npy::is_npy(file));
    let is_named_text =
        ["csv", "tsv", "txt", "json", "01", "xlsx"].iter().any(|extension| file.has_extension(extension));
    if file.has_extension("b8") || answers.format == Some(Format::StimB8) && !is_named_text {
        context.require_format(&[Format::StimB8], "Stim's b8")?;
        return Ok(vec![strings::read_b8(context)?]);
    }
    let text = file.text().map_err(|unread| match unread {
        // Stim leaves the name of a file to its user.
        Unread::Stray(_)
            if !file.bytes.is_empty()
                && (file.has_extension("bin") || described.is_some() && !is_named_text) =>
        {
            file.ask("format", "is not text. If it is Stim's b8, set format=b8 or end its name in .b8.")
                .into()
        }
        other => other,
    })?;
    let blocks = if json::start(&text).is_some() {
        let blocks = results::read(context, &Document::parse(file, &text)?, intake)?;
        context.require_format(EITHER_WAY, "JSON")?;
        blocks
    } else if file.has_extension("01")
        || answers.format != Some(Format::Csv) && strings::are_lines(&text, context)
    {
        context.require_format(EITHER_WAY, "lines of bits")?;
        vec![strings::read_lines(context, &text, intake)?]
    } else {
        columns::read(context, &text, intake)?
    };
    Ok(blocks)
}

/// A setting that the file contradicts.
fn contradiction(file: &File, setting: &str, given: impl std::fmt::Display, found: &str) -> Error {
    file.ask(
        setting,
        &format!("{found}, but {setting} is {given}. Leave the setting out, or give this file apart."),
    )
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
