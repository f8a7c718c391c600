//! Random numbers addressed by name, so that any part of an experiment can be drawn alone.
//! Released links depend on every constant here.

use rand::SeedableRng;

/// A generator whose stream is the same on every platform and in every version.
pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// An independent seed for each `index`: that output of the SplitMix64 stream which starts here.
    #[inline(always)]
    pub const fn child(self, index: u64) -> Self {
        let mut mixed = self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ (mixed >> 31))
    }

    /// An independent seed for each purpose, such as "shots".
    pub fn named(self, purpose: &str) -> Self {
        // Far from the small indices that numbered children use.
        purpose.bytes().fold(self, |seed, byte| seed.child(1 << 62 | u64::from(byte)))
    }

    pub fn generator(self) -> Generator {
        Generator::seed_from_u64(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng;

    #[test]
    fn children_are_the_splitmix_stream() {
        let mut stream = rand_xoshiro::SplitMix64::seed_from_u64(7);
        assert!((0..9).all(|index| Seed(7).child(index).0 == stream.next_u64()));
    }
}
