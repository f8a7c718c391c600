//! The chance that noise flipped the key, given which detectors it flipped.
//!
//! A parity that a misread bits and b gates could flip has the mean sign (1 − 2q)^a · (1 − 16ε/15)^b, since 8 of a
//! gate's 15 errors flip it. The means of all XORs of the key and D detectors are the Walsh–Hadamard transform of
//! their joint distribution, so 2^(D+1) values give it exactly.

use super::parity::{Parity, count, occupied};
use crate::{
    circuit::Noise,
    shots::{Key, Records, binary_entropy, bits},
};

/// Beyond so many detectors, those most tied to the key are kept. Each doubles the work, which is a millisecond here.
pub const MOST_DETECTORS: usize = 14;

/// A pattern of detectors that is rarer than this cannot be told from rounding.
const LEAST_CHANCE: f64 = 1e-13;

pub struct Posterior {
    pub key: Key,
    /// The least and the most that the entropy of the recorded label, given the record, can be. They are equal
    /// unless detectors were left out.
    pub entropy: [f64; 2],
    /// The share of labels that it predicts. Nothing does better, unless detectors were left out.
    pub accuracy: f64,
    detectors: Vec<Key>,
    /// By pattern of flipped detectors, the chance that the key is right less the chance that it is wrong.
    contrasts: Vec<f64>,
}

impl Posterior {
    /// Each shot's expected outcome of the label, from −1 to 1.
    pub fn expectations(&self, records: &Records) -> Vec<f64> {
        let mut patterns = vec![0; records.count()];
        for (index, detector) in self.detectors.iter().enumerate() {
            bits::ones(&records.parity(detector)).for_each(|shot| patterns[shot] |= 1 << index);
        }
        let mut expectations =
            Vec::from_iter(patterns.into_iter().map(|pattern: usize| self.contrasts[pattern]));
        bits::ones(&records.parity(&self.key)).for_each(|shot| expectations[shot] *= -1.0);
        expectations
    }
}

/// The detectors that bear on a key. Sets of places have the low bit of each place's nibble.
#[derive(PartialEq)]
pub struct Selection<'a> {
    key: Parity,
    kept: Vec<&'a Parity>,
    /// The places of errors that can flip the key or a kept detector.
    places: Vec<u64>,
    /// Those of them that no other detector sees.
    unshared: Vec<u64>,
    noise: Noise,
}

impl<'a> Selection<'a> {
    /// Keeps detectors that share errors with the key, then those that share errors with them, and so on. The rest
    /// are independent of all these.
    pub fn of(key: &Parity, detectors: &'a [Parity], noise: Noise) -> Self {
        let mut key = key.clone();
        key.shorten(detectors);
        let places_of = |parity: &Parity| {
            let chance =
                |index| if index < parity.first_gate_word() { noise.readout } else { noise.depolarize };
            let words = parity.words.iter().enumerate();
            Vec::from_iter(words.map(|(index, &word)| occupied(word) & bits::mask(chance(index) > 0.0)))
        };
        let shared =
            |left: &[u64], right: &[u64]| count(left.iter().zip(right).map(|(left, right)| left & right));
        let (of_key, mut kept) = (places_of(&key), Vec::new());
        let mut places = of_key.clone();
        let mut others = Vec::from_iter(detectors.iter().map(|detector| (detector, places_of(detector))));
        while kept.len() < MOST_DETECTORS {
            let tie = |own: &[u64]| {
                (4 * shared(own, &of_key) + shared(own, &places)) * 1024 / shared(own, own).max(1)
            };
            let ties = others.iter().map(|(_, own)| (tie(own), shared(own, &places) > 0)).enumerate();
            let Some((best, _)) = ties.filter(|(_, (_, shares))| *shares).max_by_key(|&(_, tie)| tie) else {
                break;
            };
            let (detector, own) = others.remove(best);
            places.iter_mut().zip(own).for_each(|(word, own)| *word |= own);
            kept.push(detector);
        }
        let mut unshared = places.clone();
        for (_, own) in others {
            unshared.iter_mut().zip(own).for_each(|(word, own)| *word &= !own);
        }
        Self { key, kept, places, unshared, noise }
    }

    /// The chance of each pattern of the detectors, with the key right and then with it wrong, if errors strike only
    /// at `places`.
    fn distribution(&self, places: &[u64]) -> Vec<f64> {
        let used = Vec::from_iter((0..places.len()).filter(|&index| places[index] != 0));
        let first_gate = used.partition_point(|&index| index < self.key.first_gate_word());
        let packed = |parity: &Parity| {
            Vec::from_iter(used.iter().map(|&index| parity.words[index] & (15 * places[index])))
        };
        let parities = Vec::from_iter(self.kept.iter().copied().chain([&self.key]).map(packed));
        let [of_bits, of_gates] = self.noise.contrasts().map(|contrast| {
            Vec::from_iter(
                std::iter::successors(Some(1.0), |power| Some(power * contrast)).take(16 * used.len() + 1),
            )
        });
        let size = 1usize << parities.len();
        let (mut values, mut sum) = (vec![1.0 / size as f64; size], vec![0; used.len()]);
        // In a Gray code, each XOR is the last with one more parity.
        for index in 1..size {
            bits::xor(&mut sum, &parities[index.trailing_zeros() as usize]);
            let (bits, gates) = sum.split_at(first_gate);
            values[index ^ index >> 1] *=
                of_bits[count(bits.iter().copied())] * of_gates[count(gates.iter().copied())];
        }
        walsh_hadamard(&mut values);
        values.iter_mut().for_each(|chance| *chance = chance.max(0.0));
        values
    }

    pub fn posterior(&self) -> Posterior {
        let distribution = self.distribution(&self.places);
        let most = entropy(&distribution);
        // Someone who is told the errors that the other detectors see has no use for those, and knows no less.
        let least =
            if self.unshared == self.places { most } else { entropy(&self.distribution(&self.unshared)) };
        let overall: f64 = pairs(&distribution).map(|[right, wrong]| right - wrong).sum();
        let contrast = |[right, wrong]: [f64; 2]| {
            if right + wrong > LEAST_CHANCE { (right - wrong) / (right + wrong) } else { overall }
        };
        Posterior {
            key: self.key.to_key(),
            entropy: [least, most],
            accuracy: pairs(&distribution).map(|[right, wrong]| right.max(wrong)).sum::<f64>().min(1.0),
            detectors: self.kept.iter().map(|detector| detector.to_key()).collect(),
            contrasts: pairs(&distribution).map(contrast).collect(),
        }
    }
}

impl Noise {
    /// The factors by which a bit that may be misread, and a gate that may fail, each shrink a parity's mean sign.
    pub fn contrasts(self) -> [f64; 2] {
        [1.0 - 2.0 * self.readout, 1.0 - 16.0 / 15.0 * self.depolarize]
    }
}

fn pairs(distribution: &[f64]) -> impl Iterator<Item = [f64; 2]> {
    let (right, wrong) = distribution.split_at(distribution.len() / 2);
    right.iter().zip(wrong).map(|(&right, &wrong)| [right, wrong])
}

fn entropy(distribution: &[f64]) -> f64 {
    let seen = pairs(distribution).filter(|[right, wrong]| right + wrong > 0.0);
    seen.map(|[right, wrong]| (right + wrong) * binary_entropy(wrong / (right + wrong))).sum()
}

fn walsh_hadamard(values: &mut [f64]) {
    for half in (0..values.len().ilog2()).map(|level| 1 << level) {
        for block in values.chunks_exact_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(low, high)| (*low, *high) = (*low + *high, *low - *high));
        }
    }
}
