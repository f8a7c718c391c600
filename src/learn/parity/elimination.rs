//! Elimination over GF(2), one column at a time, until the columns so far explain a target.
//!
//! Vectors have one bit per shot. A basis vector's pivot is its lowest set bit. For each nibble of shots, a
//! table holds the 16 sums of basis vectors that clear that nibble's pivots (the method of four Russians),
//! so a reduction costs one XOR for every four shots, and skips the words that are already zero.

use crate::shots::bits;
use wide::u64x2;

const NIBBLES: usize = 16;
const ENTRIES: usize = 16;

/// The tables for one word of shots.
struct Tables {
    /// By nibble and its value: this word of the sum that clears the nibble's pivots.
    heads: [[u64; ENTRIES]; NIBBLES],
    /// The pivots, within the nibble, of the basis vectors in that sum.
    terms: [[u8; ENTRIES]; NIBBLES],
    /// The later words of those sums, `tail_length` pairs for each, padded at the front.
    tails: Vec<u64x2>,
    tail_length: usize,
}

/// A vector, less the basis vectors named in `terms` by their pivots.
#[derive(Clone)]
struct Reduced {
    rest: Vec<u64x2>,
    terms: Vec<u64>,
    /// The words before this one are zero.
    word: usize,
}

pub struct Elimination {
    words: usize,
    shots: usize,
    tables: Vec<Tables>,
    /// For each basis vector in order of arrival: its pivot and the caller's name for its column.
    basis: Vec<(usize, usize)>,
    /// And the terms that were taken from that column, `words` words each.
    history: Vec<u64>,
    target: Reduced,
    target_pivot: Option<usize>,
    column: Reduced,
}

impl Reduced {
    fn load(&mut self, vector: &[u64], shots: usize) {
        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.rest);
        words.fill(0);
        words[..self.terms.len()].copy_from_slice(&vector[..self.terms.len()]);
        bits::trim(words, shots);
        self.terms.fill(0);
        self.word = 0;
    }

    fn head(&mut self, word: usize) -> &mut u64 {
        &mut bytemuck::cast_slice_mut(&mut self.rest)[word]
    }

    /// Returns the lowest bit that the basis cannot clear, or nothing if the vector is in its span.
    fn reduce(&mut self, tables: &[Tables]) -> Option<usize> {
        while self.word < self.terms.len() {
            let word = self.word;
            let mut head = *self.head(word);
            if let Some(tables) = tables.get(word) {
                let (mut terms, mut rows) = (0, [0; NIBBLES]);
                for (nibble, row) in rows.iter_mut().enumerate() {
                    let value = (head >> (4 * nibble) & 15) as usize;
                    head ^= tables.heads[nibble][value];
                    terms |= u64::from(tables.terms[nibble][value]) << (4 * nibble);
                    *row = nibble * ENTRIES + value;
                }
                let first = self.rest.len() - tables.tail_length;
                let tail = &mut self.rest[first..];
                for four in rows.chunks_exact(4) {
                    let row = |index: usize| {
                        &tables.tails[four[index] * tables.tail_length..][..tables.tail_length]
                    };
                    for (pair, (((a, b), c), d)) in
                        tail.iter_mut().zip(row(0).iter().zip(row(1)).zip(row(2)).zip(row(3)))
                    {
                        *pair ^= (*a ^ *b) ^ (*c ^ *d);
                    }
                }
                *self.head(word) = head;
                self.terms[word] ^= terms;
            }
            if head != 0 {
                return Some(word * 64 + head.trailing_zeros() as usize);
            }
            self.word += 1;
        }
        None
    }
}

impl Elimination {
    /// Works on the first `shots` bits of every vector.
    pub fn new(target: &[u64], shots: usize) -> Self {
        let words = bits::words_for(shots);
        let column = Reduced { rest: vec![u64x2::ZERO; words.div_ceil(2)], terms: vec![0; words], word: 0 };
        let mut reduced = column.clone();
        reduced.load(target, shots);
        let target_pivot = reduced.reduce(&[]);
        let (tables, basis, history) = Default::default();
        Self { words, shots, tables, basis, history, target: reduced, target_pivot, column }
    }

    /// About the memory that so many shots take at full rank.
    pub fn bytes(shots: f64) -> f64 {
        0.4 * shots * shots + 64.0 * shots
    }

    pub fn rank(&self) -> usize {
        self.basis.len()
    }

    pub fn explains_target(&self) -> bool {
        self.target_pivot.is_none()
    }

    pub fn add_column(&mut self, name: usize, column: &[u64]) {
        self.column.load(column, self.shots);
        let Some(pivot) = self.column.reduce(&self.tables) else { return };
        let (word, nibble, bit) = (pivot / 64, pivot % 64 / 4, 1 << (pivot % 4));
        while self.tables.len() <= word {
            let tail_length = self.column.rest.len() - self.tables.len().div_ceil(2);
            let tails = vec![u64x2::ZERO; NIBBLES * ENTRIES * tail_length];
            self.tables.push(Tables {
                heads: [[0; ENTRIES]; NIBBLES],
                terms: [[0; ENTRIES]; NIBBLES],
                tails,
                tail_length,
            });
        }
        let head = *self.column.head(word);
        let tables = &mut self.tables[word];
        let tail = &self.column.rest[self.column.rest.len() - tables.tail_length..];
        for value in 0..ENTRIES {
            if (value ^ (tables.heads[nibble][value] >> (4 * nibble)) as usize) & bit != 0 {
                tables.heads[nibble][value] ^= head;
                tables.terms[nibble][value] ^= bit as u8;
                let entry = &mut tables.tails[(nibble * ENTRIES + value) * tables.tail_length..];
                entry.iter_mut().zip(tail).for_each(|(entry, pair)| *entry ^= *pair);
            }
        }
        self.basis.push((pivot, name));
        self.history.extend_from_slice(&self.column.terms);
        if self.target_pivot.is_some_and(|lowest| lowest / 64 == word) {
            self.target_pivot = self.target.reduce(&self.tables);
        }
    }

    /// The names of the columns whose sum is the target, once it is explained.
    pub fn solution(&self) -> Vec<usize> {
        let mut terms = self.target.terms.clone();
        let mut names = Vec::new();
        for (&(pivot, name), earlier) in self.basis.iter().zip(self.history.chunks_exact(self.words)).rev() {
            if bits::get(&terms, pivot) {
                names.push(name);
                bits::xor(&mut terms, earlier);
            }
        }
        names
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::circuit::Seed;
    use proptest::prelude::*;
    use rand::RngExt;

    /// The obvious way, for comparison.
    fn naive_rank(mut vectors: Vec<Vec<u64>>) -> usize {
        let mut rank = 0;
        while let Some(vector) = vectors.pop() {
            let Some(pivot) = bits::ones(&vector).next() else { continue };
            vectors
                .iter_mut()
                .filter(|other| bits::get(other, pivot))
                .for_each(|other| bits::xor(other, &vector));
            rank += 1;
        }
        rank
    }

    proptest! {
        #[test]
        fn agrees_with_naive_elimination(seed: u64, shots in 1..330usize, count in 1..340usize, density in 0.005..0.5) {
            let mut rng = Seed(seed).generator();
            let mut random = || {
                let mut vector = vec![0; bits::words_for(shots)];
                (0..shots).filter(|_| rng.random_bool(density)).for_each(|shot| bits::flip(&mut vector, shot));
                vector
            };
            let columns: Vec<_> = (0..count).map(|_| random()).collect();
            let mut target = random();
            if seed % 2 == 0 {
                target.fill(0);
                columns.iter().step_by(3).for_each(|column| bits::xor(&mut target, column));
            }
            let mut elimination = Elimination::new(&target, shots);
            columns.iter().enumerate().for_each(|(name, column)| elimination.add_column(name, column));

            prop_assert_eq!(elimination.rank(), naive_rank(columns.clone()));
            let spanned = naive_rank([columns.clone(), vec![target.clone()]].concat()) == elimination.rank();
            prop_assert_eq!(elimination.explains_target(), spanned);
            if spanned {
                elimination.solution().iter().for_each(|&name| bits::xor(&mut target, &columns[name]));
                prop_assert_eq!(bits::ones(&target).count(), 0);
            }
        }
    }
}
