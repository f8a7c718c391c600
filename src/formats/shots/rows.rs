//! Shots as files hold them, a row each, and their shuffle into the columns that decoders read.

use crate::{
    circuit::{Generator, Place},
    shots::{Axis, Shots, bits},
};
use rand::{RngExt, seq::SliceRandom};
use std::sync::Arc;

/// For the rows of one file.
const MOST_BYTES: f64 = 1e9;

#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// Bits in a row, the label's included. At least one.
    pub width: usize,
    /// Each row takes whole words.
    words: Vec<u64>,
    /// How many shots each row stands for. Empty if each stands for one.
    repeats: Vec<u64>,
}

impl Rows {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    /// The error is the cause, if so many rows would not fit in memory.
    pub fn with_room(width: usize, rows: usize) -> Result<Self, String> {
        Self::require_room(width, rows)?;
        Ok(Self { words: Vec::with_capacity(rows * bits::words_for(width)), ..Self::new(width) })
    }

    pub fn require_room(width: usize, rows: usize) -> Result<(), String> {
        match 8.0 * rows as f64 * bits::words_for(width) as f64 {
            ..=MOST_BYTES => Ok(()),
            bytes => Err(format!(
                "its {rows} shots of {width} bits would need {:.1} GB of memory; the limit is {} GB. Give fewer.",
                bytes / 1e9,
                MOST_BYTES / 1e9
            )),
        }
    }

    /// The rows of both, each with one more bit: 0 for the first's, and 1 for the second's.
    pub fn labelled(halves: [&Self; 2]) -> Self {
        let mut all = Self::new(halves[0].width + 1);
        for (half, is_one) in halves.into_iter().zip([false, true]) {
            for (old, count) in half.counted() {
                let row = all.push(Some(count));
                row[..old.len()].copy_from_slice(old);
                row[half.width / 64] |= u64::from(is_one) << (half.width % 64);
            }
        }
        all
    }

    /// Appends a row of zeros to fill in. All rows have a count, or none has.
    pub fn push(&mut self, count: Option<u64>) -> &mut [u64] {
        let start = self.words.len();
        self.words.resize(start + bits::words_for(self.width), 0);
        self.repeats.extend(count);
        &mut self.words[start..]
    }

    pub fn bytes(&self) -> f64 {
        8.0 * (self.words.capacity() + self.repeats.capacity()) as f64
    }

    pub fn row(&self, index: usize) -> &[u64] {
        let stride = bits::words_for(self.width);
        &self.words[index * stride..][..stride]
    }

    /// How many shots a row stands for.
    pub fn count(&self, index: usize) -> u64 {
        self.repeats.get(index).copied().unwrap_or(1)
    }

    /// Each row, with its count.
    pub fn counted(&self) -> impl Iterator<Item = (&[u64], u64)> {
        let counts = self.repeats.iter().copied().chain(std::iter::repeat(1));
        self.words.chunks_exact(bits::words_for(self.width)).zip(counts)
    }

    /// Not a whole type, since counts may add up to anything.
    pub fn shots(&self) -> f64 {
        self.counted().map(|(_, count)| count as f64).sum()
    }

    /// In how many shots a bit is 1.
    pub fn ones(&self, bit: usize) -> f64 {
        self.counted().filter(|(row, _)| bits::get(row, bit)).map(|(_, count)| count as f64).sum()
    }

    pub fn flip(&mut self, mask: &[u64]) {
        self.words.chunks_exact_mut(mask.len()).for_each(|row| bits::xor(row, mask));
    }

    /// A row's index for each shot, in random order: files may come sorted, or as counts.
    pub fn shuffled(&self, rng: &mut Generator) -> Vec<u32> {
        let rows = (0..).zip(self.counted());
        let mut order: Vec<u32> =
            rows.flat_map(|(index, (_, count))| std::iter::repeat_n(index, count as usize)).collect();
        order.shuffle(rng);
        order
    }

    /// The rows of at most so many shots, one from each equal stretch of them.
    pub fn spread(&self, most: usize, rng: &mut Generator) -> Vec<u32> {
        let (stretch, mut order, mut passed) = ((self.shots() / most as f64).max(1.0), Vec::new(), 0.0);
        let mut next = stretch * rng.random::<f64>();
        for (index, (_, count)) in (0..).zip(self.counted()) {
            passed += count as f64;
            while next < passed && order.len() < most {
                order.push(index);
                next = stretch * (order.len() as f64 + rng.random::<f64>());
            }
        }
        order
    }

    /// These rows as shots. `measurements` gives each bit's index in the record, and nothing for the label.
    pub fn to_shots(
        &self,
        order: &[u32],
        axis: Axis,
        places: Arc<[Place]>,
        measurements: &[Option<usize>],
    ) -> Shots {
        let mut shots = Shots::zeros(axis, places, order.len());
        let stride = bits::words_for(self.width);
        for (block, rows) in order.chunks(64).enumerate() {
            for (word, measurements) in measurements.chunks(64).enumerate() {
                let mut square = [0; 64];
                for (line, &row) in square.iter_mut().zip(rows) {
                    *line = self.words[row as usize * stride + word];
                }
                bits::transpose(&mut square);
                for (&measurement, line) in measurements.iter().zip(square) {
                    match measurement {
                        Some(measurement) => shots.records.column_mut(measurement)[block] = line,
                        None => shots.labels[block] = line,
                    }
                }
            }
        }
        shots
    }
}

/// Turns values that are bits or ±1 into bits. A 1 is bit 1 beside 0, and bit 0 beside −1, so each column is
/// stored as "is 1" and flipped once the whole file has shown which it holds.
pub struct Coding {
    /// For each column, the last value seen other than 1.
    others: Vec<Option<i8>>,
}

impl Coding {
    pub fn new(width: usize) -> Self {
        Self { others: vec![None; width] }
    }

    /// The error is the cause, to follow the value.
    #[inline]
    pub fn store(&mut self, row: &mut [u64], column: usize, value: f64) -> Result<(), &'static str> {
        if value == 1.0 {
            bits::flip(row, column);
        } else if value != 0.0 && value != -1.0 {
            return Err("which is not an outcome: 0 or 1, or else +1 or −1.");
        } else if self.others[column].replace(value as i8).is_some_and(|earlier| earlier != value as i8) {
            return Err(
                "so this measurement has both 0 and −1 among its shots. All shots must be of one circuit.",
            );
        }
        Ok(())
    }

    /// The columns to flip. One that holds only 1 follows the rest.
    pub fn signed_columns(&self) -> Vec<u64> {
        let mut mask = vec![0; bits::words_for(self.others.len())];
        let any_signed = self.others.contains(&Some(-1));
        let signed = self.others.iter().enumerate().filter(|&(_, &other)| any_signed && other != Some(0));
        signed.for_each(|(column, _)| bits::flip(&mut mask, column));
        mask
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn transposing_swaps_the_indices_of_every_bit(words in prop::collection::vec(any::<u64>(), 64)) {
            let mut square: [u64; 64] = words.clone().try_into().unwrap();
            bits::transpose(&mut square);
            prop_assert!((0..4_096).all(|at| bits::get(&square, at) == bits::get(&words, at % 64 * 64 + at / 64)));
        }
    }
}
