//! A two-qubit state: a density matrix, or the counts of a tomography.

mod counts;
mod expression;
mod matrix;

use super::{File, npy};
use crate::{
    error::Result,
    tomography::{Count, RoundedMatrix},
};

/// Thirty-six settings, repeated a hundred times, take a tenth of this.
const MOST_BYTES: usize = 2_000_000;

pub enum Measured {
    Matrix(Box<RoundedMatrix>),
    Counts(Vec<Count>),
}

pub fn read(file: &File) -> Result<Measured> {
    if file.bytes.len() > MOST_BYTES {
        return Err(file.refuse(format!(
            "it is past the limit of {} MB for a two-qubit state.",
            MOST_BYTES / 1_000_000
        )));
    }
    if npy::is_npy(file) {
        return Ok(Measured::Matrix(Box::new(matrix::read_npy(file)?)));
    }
    let text = file.text()?;
    Ok(match counts::read(file, &text)? {
        Some(counts) => Measured::Counts(counts),
        None => Measured::Matrix(Box::new(matrix::read(file, &text)?)),
    })
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
