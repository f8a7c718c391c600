//! Pauli strings stored row by row, each over only the sites that it spans, and the clipped gauge
//! (Nahum, Ruhman, Vijay and Haah, arXiv 1608.06950).
//!
//! Bit 2s of a string is X on site s, and bit 2s + 1 is Z.

/// A string's first and last set bits. Its word w is at `origin + w` of the words, which may wrap below zero.
#[derive(Clone, Copy)]
pub struct Extent {
    pub first: u32,
    pub last: u32,
    origin: u32,
}

impl Extent {
    const NONE: Self = Self { first: u32::MAX, last: 0, origin: 0 };

    #[inline(always)]
    pub fn words(&self) -> std::ops::Range<usize> {
        self.first as usize / 64..self.last as usize / 64 + 1
    }

    #[inline(always)]
    fn at(&self, word: usize) -> usize {
        self.origin.wrapping_add(word as u32) as usize
    }

    #[inline(always)]
    pub fn length(&self) -> u32 {
        self.last - self.first
    }
}

#[derive(Default)]
pub struct Strings {
    pub extents: Vec<Extent>,
    words: Vec<u64>,
    /// For each bit, the string that starts or ends there.
    owners: Vec<Extent>,
    /// Products of two strings, and the words in them, since this was last reset.
    pub work: usize,
}

impl Strings {
    pub fn clear(&mut self) {
        self.extents.clear();
        self.words.clear();
    }

    /// Adds a string whose words begin with word `first`, unless it is the identity.
    #[inline(always)]
    pub fn push(&mut self, first: usize, words: impl Iterator<Item = u64>) {
        let start = self.words.len();
        self.words.extend(words);
        let words = &self.words[start..];
        let (Some(low), Some(high)) =
            (words.iter().position(|&word| word != 0), words.iter().rposition(|&word| word != 0))
        else {
            return self.words.truncate(start);
        };
        self.extents.push(Extent {
            first: 64 * (first + low) as u32 + words[low].trailing_zeros(),
            last: 64 * (first + high) as u32 + words[high].ilog2(),
            origin: start.wrapping_sub(first) as u32,
        });
    }

    #[inline(always)]
    pub fn word(&self, extent: &Extent, word: usize) -> u64 {
        self.words[extent.at(word)]
    }

    /// Multiplies strings together until no two start on the same bit, or with `FROM_END` end on it, and drops
    /// those that vanish. The longer of two takes the product, so none grows. They end in the order of that bit.
    pub fn reduce<const FROM_END: bool>(&mut self, bits: usize) {
        self.owners.clear();
        self.owners.resize(bits, Extent::NONE);
        let (words, mut work) = (&mut self.words[..], 0);
        for mut string in self.extents.drain(..) {
            'string: loop {
                let owner = &mut self.owners[if FROM_END { string.last } else { string.first } as usize];
                if owner.first == u32::MAX {
                    *owner = string;
                    break;
                }
                if string.length() < owner.length() {
                    std::mem::swap(owner, &mut string);
                }
                let span = owner.words();
                for word in span.clone() {
                    words[string.at(word)] ^= words[owner.at(word)];
                }
                work += 4 + span.len();
                let (mut word, stop) = if FROM_END {
                    (span.end - 1, string.words().start)
                } else {
                    (span.start, string.words().end - 1)
                };
                while words[string.at(word)] == 0 {
                    if word == stop {
                        break 'string;
                    }
                    word = if FROM_END { word - 1 } else { word + 1 };
                }
                if FROM_END {
                    string.last = 64 * word as u32 + words[string.at(word)].ilog2();
                } else {
                    string.first = 64 * word as u32 + words[string.at(word)].trailing_zeros();
                }
            }
        }
        self.work += work;
        self.extents.extend(self.owners.iter().filter(|owner| owner.first != u32::MAX));
    }

    /// Brings the strings to the clipped gauge, where each is as short as it can be, in the order of their ends.
    pub fn clip(&mut self, bits: usize) {
        self.reduce::<false>(bits);
        // Two strings that ended on one bit end sooner after their product, so their true ends are found anew.
        for string in &mut self.extents {
            let word =
                string.words().rfind(|&word| self.words[string.at(word)] != 0).expect("its first bit is set");
            string.last = 64 * word as u32 + self.words[string.at(word)].ilog2();
        }
        self.reduce::<true>(bits);
    }
}
