//! A two-qubit state: a density matrix, Pauli expectation values, or the counts of a tomography.

mod analysers;
mod counts;
mod expectations;
mod expression;
mod kwiat;
mod matrix;
mod reshape;
mod roles;

use super::{
    File, Intake, archive,
    intake::{Attempt, json::Document, listed, npy},
};
use crate::{
    error::{Error, Result},
    limits::STATE_BYTES,
    tomography::{Count, RoundedMatrix},
};
use matrix::Entries;
use reshape::Reshaped;

pub enum Measured {
    Matrix(Box<RoundedMatrix>),
    Counts(Vec<Count>),
}

/// What one file holds. A matrix may be only the real or the imaginary part of one.
enum Part {
    Whole(Measured),
    Matrix(Box<Entries>),
}

/// The one state in these files, and the name of its file.
pub fn read(files: &[File], intake: &mut Intake) -> Result<(String, Measured)> {
    let (mut names, mut parts) = (Vec::new(), Vec::new());
    for file in archive::unpack(files)? {
        if let Some(part) = intake.attempt(&file, |intake| read_file(&file, intake))? {
            names.push(file.name.clone());
            parts.push(part);
        }
    }
    let several = || {
        let names = listed(&names);
        Error::refused(format!(
            "Give one file with a density matrix or tomography counts. {names} each hold one."
        ))
    };
    let measured = match (parts.pop(), parts.pop(), parts.pop()) {
        (None, ..) => {
            return Err(intake.nothing_read("Give a file with a density matrix or tomography counts."));
        }
        (Some(Part::Whole(measured)), None, _) => measured,
        (Some(Part::Matrix(entries)), None, _) => entries.rounded(),
        (Some(Part::Matrix(last)), Some(Part::Matrix(first)), None) => {
            let whole =
                Entries::join(&first, &last).or_else(|| Entries::join(&last, &first)).ok_or_else(several)?;
            intake.notes.push(format!(
                "{} were taken as the real and imaginary parts of one matrix.",
                listed(&names)
            ));
            whole.rounded()
        }
        _ => return Err(several()),
    };
    intake.finish()?;
    Ok((names.swap_remove(0), measured))
}

fn read_file(file: &File, intake: &mut Intake) -> Attempt<Part> {
    if file.bytes.len() > STATE_BYTES {
        return Err(file.stray(format!(
            "it is past the limit of {} MB for a two-qubit state.",
            STATE_BYTES / 1_000_000
        )));
    }
    if npy::is_npy(file) {
        return Ok(Part::Matrix(Box::new(matrix::read_npy(file)?)));
    }
    let text = file.text()?;
    let reshaped = if reshape::is_json(&text) {
        let document = Document::parse(file, &text)?;
        match kwiat::from_json(file, document.root(), intake)? {
            Some(table) => Reshaped::Table(table),
            None => reshape::from_json(file, document.root(), intake, 0)?.ok_or_else(|| {
                file.stray("this JSON holds no counts by setting, no expectation values and no matrix.")
            })?,
        }
    } else if let Some(table) =
        kwiat::from_text(file, &text, intake)?.or_else(|| reshape::from_grid(file, &text))
    {
        Reshaped::Table(table)
    } else if matrix::is_like(file, &text) {
        Reshaped::Matrix(text.into_owned())
    } else {
        return Ok(Part::Whole(intake.table(file, &text, &roles::KIND, counts::read)?));
    };
    Ok(match reshaped {
        Reshaped::Matrix(text) => Part::Matrix(Box::new(matrix::read(file, &text, intake)?)),
        Reshaped::Table(text) => {
            // Its lines are no longer the file's.
            let table = File::new(format!("{} (as a table)", file.name), "");
            Part::Whole(intake.table(&table, &text, &roles::KIND, counts::read)?)
        }
    })
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
