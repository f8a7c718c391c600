//! A XOR of a shot's bits that only noise can change, with the errors that change it.
//!
//! Each place where an error can strike has a nibble: first each bit of the record, then the label, and from a new
//! word on each gate. A bit's nibble is 1 if it is in the XOR. A gate's says which of X₁, Z₁, X₂ and Z₂ after it
//! would flip the XOR. So the XOR of two parities is that of their words.

use crate::shots::{Key, bits};

const LOW_BITS: u64 = 0x1111_1111_1111_1111;

/// The low bit of each nibble that is not zero.
#[inline(always)]
pub fn occupied(word: u64) -> u64 {
    (word | word >> 1 | word >> 2 | word >> 3) & LOW_BITS
}

/// At how many places an error matters.
pub fn count(words: impl Iterator<Item = u64>) -> usize {
    words.map(|word| occupied(word).count_ones() as usize).sum()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parity {
    pub words: Vec<u64>,
    /// The length of the record, and so the label's nibble.
    pub label: usize,
    /// Its value without noise.
    pub flipped: bool,
    /// The step of its last measurement.
    pub step: usize,
}

impl Parity {
    /// The word at which the gates begin.
    pub fn first_gate_word(&self) -> usize {
        bits::words_for(4 * (self.label + 1))
    }

    pub fn holds(&self, bit: usize) -> bool {
        bits::get(&self.words, 4 * bit)
    }

    pub fn add(&mut self, other: &Self) {
        bits::xor(&mut self.words, &other.words);
        self.flipped ^= other.flipped;
    }

    /// How many misread bits, and how many faulty gates, could each flip it.
    pub fn exposure(&self) -> [usize; 2] {
        let (bits, gates) = self.words.split_at(self.first_gate_word());
        [bits, gates].map(|words| count(words.iter().copied()))
    }

    /// Adds any of `others` for as long as that leaves fewer places at which an error matters.
    pub fn shorten(&mut self, others: &[Self]) {
        let mut length = count(self.words.iter().copied());
        loop {
            let before = length;
            for other in others.iter().rev() {
                let sum = count(self.words.iter().zip(&other.words).map(|(own, other)| own ^ other));
                if sum < length {
                    self.add(other);
                    length = sum;
                }
            }
            if length == before {
                return;
            }
        }
    }

    /// Its bits of the record. Without noise they give the label if it holds that, and otherwise 0.
    pub fn to_key(&self) -> Key {
        let held = bits::ones(&self.words).map(|index| index / 4);
        Key { measurements: held.take_while(|&bit| bit < self.label).collect(), flipped: self.flipped }
    }
}
