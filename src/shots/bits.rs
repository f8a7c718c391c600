//! Bit vectors as slices of words: bit i is bit i % 64 of word i / 64.

pub const fn words_for(bits: usize) -> usize {
    bits.div_ceil(64)
}

#[inline]
pub fn get(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

#[inline]
pub fn flip(words: &mut [u64], index: usize) {
    words[index / 64] ^= 1 << (index % 64);
}

#[inline]
pub fn xor(target: &mut [u64], source: &[u64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target ^= source);
}

/// All ones if `condition` holds, and otherwise zero.
#[inline(always)]
pub const fn mask(condition: bool) -> u64 {
    (condition as u64).wrapping_neg()
}

/// Clears the bits of the last word from `length` on.
#[inline]
pub fn trim(words: &mut [u64], length: usize) {
    if !length.is_multiple_of(64) {
        words[length / 64] &= (1 << (length % 64)) - 1;
    }
}

/// The indices of the set bits, ascending.
#[inline]
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let mut rest = word;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| index * 64 + rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            lowest
        })
    })
}

pub fn count_ones(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

/// In how many places two vectors differ.
pub fn distance(left: &[u64], right: &[u64]) -> usize {
    left.iter().zip(right).map(|(left, right)| (left ^ right).count_ones() as usize).sum()
}

/// Fills `target` with the `length` bits of `source` that begin at `start`.
pub fn copy_range(target: &mut [u64], source: &[u64], start: usize, length: usize) {
    let (source, shift) = (&source[start / 64..], start % 64);
    for (index, word) in target.iter_mut().enumerate() {
        let above = source.get(index + 1).map_or(0, |next| next << 1 << (63 - shift));
        *word = source[index] >> shift | above;
    }
    trim(target, length);
}

/// Swaps bit j of word i with bit i of word j, by exchanging ever smaller squares.
#[inline]
pub fn transpose(square: &mut [u64; 64]) {
    #[inline(always)]
    fn exchange<const SIDE: usize>(square: &mut [u64; 64]) {
        let mask = u64::MAX / ((1 << SIDE) + 1);
        for pair in square.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = pair.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differences = (*upper >> SIDE ^ *lower) & mask;
                *upper ^= differences << SIDE;
                *lower ^= differences;
            }
        }
    }
    exchange::<32>(square);
    exchange::<16>(square);
    exchange::<8>(square);
    exchange::<4>(square);
    exchange::<2>(square);
    exchange::<1>(square);
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_copied_range_has_the_same_ones(source: [u64; 4], start in 0..128usize, length in 0..128usize) {
            let mut copy = vec![0; words_for(length)];
            copy_range(&mut copy, &source, start, length);
            let expected: Vec<_> = (0..length).filter(|index| get(&source, start + index)).collect();
            prop_assert_eq!(ones(&copy).collect::<Vec<_>>(), expected);
        }
    }
}
