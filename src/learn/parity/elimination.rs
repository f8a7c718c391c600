//! Elimination over GF(2), one column at a time, until the columns so far explain a target.
//!
//! Vectors have one bit per shot. A basis vector's pivot is its lowest set bit. For each nibble of shots, a
//! table holds the 16 sums of basis vectors that clear that nibble's pivots (the method of four Russians),
//! so a reduction costs one XOR for every four shots, and skips the words that are already zero.

use crate::shots::bits;
use wide::u64x2;

/// Columns that are queued together share each table while it is in the cache, and their lookups overlap.
pub const QUEUE: usize = 32;

const NIBBLES: usize = 16;

/// An entry for each nibble of a word, and each of its values.
type Table<Entry> = [[Entry; 16]; NIBBLES];

/// The tables for one word of shots.
struct Tables {
    /// This word of the sum that clears the nibble's pivots.
    heads: Table<u64>,
    /// The pivots, within the nibble, of the basis vectors in that sum.
    terms: Table<u8>,
    /// The later words of that sum: a table for each of a vector's last pairs of words.
    tails: Vec<Table<u64x2>>,
}

/// Vectors, side by side, each less the basis vectors that its `terms` name by their pivots.
struct Reduced {
    pairs: usize,
    rests: Vec<u64x2>,
    terms: Vec<u64>,
    /// For each vector, a word before which it is zero.
    firsts: Vec<usize>,
}

pub struct Elimination {
    shots: usize,
    tables: Vec<Tables>,
    /// For each basis vector in order of arrival: its pivot and the caller's name for its column.
    basis: Vec<(usize, usize)>,
    /// And the terms that were taken from that column.
    history: Vec<u64>,
    target: Reduced,
    target_pivot: Option<usize>,
    queue: Reduced,
}

impl Reduced {
    fn new(vectors: usize, shots: usize) -> Self {
        let pairs = shots.div_ceil(128);
        let (rests, terms) = (vec![u64x2::ZERO; vectors * pairs], vec![0; 2 * vectors * pairs]);
        Self { pairs, rests, terms, firsts: Vec::with_capacity(vectors) }
    }

    fn load<'a>(&mut self, vectors: impl Iterator<Item = &'a [u64]>, shots: usize) {
        self.firsts.clear();
        self.terms.fill(0);
        self.rests.fill(u64x2::ZERO);
        for (index, vector) in vectors.enumerate() {
            let rest = &mut bytemuck::cast_slice_mut(&mut self.rests[index * self.pairs..])
                [..bits::words_for(shots)];
            rest.copy_from_slice(&vector[..rest.len()]);
            bits::trim(rest, shots);
            self.firsts.push(0);
        }
    }

    fn rest(&self, index: usize) -> &[u64x2] {
        &self.rests[index * self.pairs..][..self.pairs]
    }

    fn terms(&self, index: usize) -> &[u64] {
        &self.terms[2 * index * self.pairs..][..2 * self.pairs]
    }

    /// Clears the pivots in a vector's first word, and returns what is left of that word.
    #[inline]
    fn clear_word(&mut self, index: usize, tables: Option<&Tables>) -> u64 {
        let word = 2 * index * self.pairs + self.firsts[index];
        let mut head: u64 = bytemuck::cast_slice(&self.rests)[word];
        if let Some(tables) = tables {
            let (mut terms, mut values) = (0, [0; NIBBLES]);
            for (nibble, value) in values.iter_mut().enumerate() {
                *value = (head >> (4 * nibble) & 15) as usize;
                head ^= tables.heads[nibble][*value];
                terms |= u64::from(tables.terms[nibble][*value]) << (4 * nibble);
            }
            let end = (index + 1) * self.pairs;
            for (pair, table) in self.rests[end - tables.tails.len()..end].iter_mut().zip(&tables.tails) {
                *pair = table.iter().zip(values).fold(*pair, |sum, (entries, value)| sum ^ entries[value]);
            }
            bytemuck::cast_slice_mut(&mut self.rests)[word] = head;
            self.terms[word] ^= terms;
        }
        self.firsts[index] += usize::from(head == 0);
        head
    }

    /// Returns the lowest bit that the basis cannot clear, or nothing if the vector is in its span.
    fn reduce(&mut self, index: usize, tables: &[Tables]) -> Option<usize> {
        while self.firsts[index] < 2 * self.pairs {
            let head = self.clear_word(index, tables.get(self.firsts[index]));
            if head != 0 {
                return Some(self.firsts[index] * 64 + head.trailing_zeros() as usize);
            }
        }
        None
    }
}

impl Elimination {
    /// Works on the first `shots` bits of every vector.
    pub fn new(labels: &[u64], shots: usize) -> Self {
        let mut target = Reduced::new(1, shots);
        target.load([labels].into_iter(), shots);
        let target_pivot = target.reduce(0, &[]);
        let (tables, basis, history) = Default::default();
        Self { shots, tables, basis, history, target, target_pivot, queue: Reduced::new(QUEUE, shots) }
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

    /// Replaces the queue with up to `QUEUE` columns.
    pub fn enqueue<'a>(&mut self, columns: impl Iterator<Item = &'a [u64]>) {
        self.queue.load(columns, self.shots);
        // The last word still gains pivots, so each column has to visit it later in any case.
        for (word, tables) in self.tables.iter().enumerate().take(self.tables.len().saturating_sub(1)) {
            for index in 0..self.queue.firsts.len() {
                if self.queue.firsts[index] == word {
                    self.queue.clear_word(index, Some(tables));
                }
            }
        }
    }

    /// Adds the column at an index of the queue.
    pub fn add_queued(&mut self, index: usize, name: usize) {
        let Some(pivot) = self.queue.reduce(index, &self.tables) else { return };
        let (word, nibble, bit) = (pivot / 64, pivot % 64 / 4, 1 << (pivot % 4));
        let rest = self.queue.rest(index);
        while self.tables.len() <= word {
            let tails = vec![Default::default(); rest.len() - self.tables.len().div_ceil(2)];
            self.tables.push(Tables { heads: Default::default(), terms: Default::default(), tails });
        }
        let (tables, head): (_, u64) = (&mut self.tables[word], bytemuck::cast_slice(rest)[word]);
        // The entries that leave the new pivot set gain the new vector. Which they are is a coin toss: no branches.
        let gains: [u64; 16] = std::array::from_fn(|value| {
            let gain = bits::mask((value as u64 ^ tables.heads[nibble][value] >> (4 * nibble)) & bit != 0);
            tables.heads[nibble][value] ^= head & gain;
            tables.terms[nibble][value] ^= (bit & gain) as u8;
            gain
        });
        for (table, &pair) in tables.tails.iter_mut().rev().zip(rest.iter().rev()) {
            table[nibble].iter_mut().zip(gains).for_each(|(entry, gain)| *entry ^= pair & u64x2::splat(gain));
        }
        self.basis.push((pivot, name));
        self.history.extend_from_slice(self.queue.terms(index));
        if self.target_pivot == Some(pivot) {
            self.target_pivot = self.target.reduce(0, &self.tables);
        }
    }

    /// The names of the columns whose sum is the target, once it is explained.
    pub fn solution(&self) -> Vec<usize> {
        let mut terms = self.target.terms.clone();
        let mut names = Vec::new();
        for (&(pivot, name), earlier) in self.basis.iter().zip(self.history.chunks_exact(terms.len())).rev() {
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
            for (first, queued) in (0..).step_by(QUEUE).zip(columns.chunks(QUEUE)) {
                elimination.enqueue(queued.iter().map(Vec::as_slice));
                (0..queued.len()).for_each(|index| elimination.add_queued(index, first + index));
            }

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
