//! Packed measurement records, with their places and the reference's outcomes. Bit 0 means outcome +1.

pub mod bits;
mod entropy;
mod window;

pub use entropy::{binary_entropy, bloch_entropy, bloch_length};
pub use window::Window;

pub use crate::circuit::Axis;

use crate::circuit::Place;
use std::{ops::Range, sync::Arc};

/// The records of many shots of one circuit.
///
/// Each measurement is a column with one bit per shot, so a parity of all shots is a XOR of whole words.
/// Bits past the last shot are zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Records {
    places: Arc<[Place]>,
    count: usize,
    columns: Vec<u64>,
}

impl Records {
    pub fn zeros(places: Arc<[Place]>, count: usize) -> Self {
        Self { columns: vec![0; places.len() * bits::words_for(count)], places, count }
    }

    /// Where each column was measured.
    pub fn places(&self) -> &Arc<[Place]> {
        &self.places
    }

    /// The number of shots.
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn column(&self, measurement: usize) -> &[u64] {
        let words = bits::words_for(self.count);
        &self.columns[measurement * words..][..words]
    }

    #[inline]
    pub fn column_mut(&mut self, measurement: usize) -> &mut [u64] {
        let words = bits::words_for(self.count);
        &mut self.columns[measurement * words..][..words]
    }

    pub fn bit(&self, shot: usize, measurement: usize) -> bool {
        bits::get(self.column(measurement), shot)
    }

    /// Each shot's value of a key.
    pub fn parity(&self, key: &Key) -> Vec<u64> {
        let mut parity = vec![bits::mask(key.flipped); bits::words_for(self.count)];
        bits::trim(&mut parity, self.count);
        key.measurements.iter().for_each(|&measurement| bits::xor(&mut parity, self.column(measurement)));
        parity
    }

    pub fn slice(&self, shots: Range<usize>) -> Self {
        let mut slice = Self::zeros(self.places.clone(), shots.len());
        for measurement in 0..self.places.len() {
            bits::copy_range(
                slice.column_mut(measurement),
                self.column(measurement),
                shots.start,
                shots.len(),
            );
        }
        slice
    }
}

/// Eq. 10: the reference's outcome is the XOR of some bits of the record and a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Key {
    /// Indices into the record, ascending.
    pub measurements: Vec<usize>,
    pub flipped: bool,
}

/// Shots that all measured the reference along one axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Shots {
    pub axis: Axis,
    pub records: Records,
    /// The reference's outcomes, packed like a column of the records.
    pub labels: Vec<u64>,
}

impl Shots {
    pub fn zeros(axis: Axis, places: Arc<[Place]>, count: usize) -> Self {
        Self { axis, records: Records::zeros(places, count), labels: vec![0; bits::words_for(count)] }
    }

    pub fn count(&self) -> usize {
        self.records.count
    }

    pub fn label(&self, shot: usize) -> bool {
        bits::get(&self.labels, shot)
    }

    pub fn slice(&self, shots: Range<usize>) -> Self {
        let mut labels = vec![0; bits::words_for(shots.len())];
        bits::copy_range(&mut labels, &self.labels, shots.start, shots.len());
        Self { axis: self.axis, records: self.records.slice(shots), labels }
    }
}
