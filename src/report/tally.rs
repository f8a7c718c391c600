//! What units of work return. Merging is exact and does not depend on order.

use super::Estimate;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Real numbers are summed in fixed point, because floating-point sums depend on their order.
const FIXED_POINT: f64 = (1u64 << 40) as f64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// Histograms, which add bin by bin.
    counts: BTreeMap<String, Vec<u64>>,
    /// Per bin: how many values, their sum and the sum of their squares.
    moments: BTreeMap<String, Vec<[i128; 3]>>,
    /// Results that do not add up. Only one unit writes each key.
    records: BTreeMap<String, Value>,
    notes: BTreeSet<String>,
}

/// The bins of `key`, grown to at least `length`.
fn bins<'a, T: Clone + Default>(
    map: &'a mut BTreeMap<String, Vec<T>>,
    key: &str,
    length: usize,
) -> &'a mut [T] {
    let bins = map.entry(key.to_owned()).or_default();
    bins.resize(length.max(bins.len()), T::default());
    bins
}

impl Tally {
    /// A histogram of at least `length` bins to add to.
    pub fn counts_mut(&mut self, key: &str, length: usize) -> &mut [u64] {
        bins(&mut self.counts, key, length)
    }

    /// A histogram; empty if no unit has written it.
    pub fn counts(&self, key: &str) -> &[u64] {
        self.counts.get(key).map_or(&[], Vec::as_slice)
    }

    /// Adds one finite value to the mean of a bin.
    pub fn observe(&mut self, key: &str, bin: usize, value: f64) {
        self.observe_all(key, bin..bin + 1, value);
    }

    /// Adds one finite value to the mean of each bin in a range.
    pub fn observe_all(&mut self, key: &str, range: std::ops::Range<usize>, value: f64) {
        assert!(value.is_finite(), "{key} was given {value}");
        let [fixed, fixed_square] =
            [value, value * value].map(|moment| (moment * FIXED_POINT).round() as i128);
        for [count, sum, squares] in &mut bins(&mut self.moments, key, range.end)[range] {
            *count += 1;
            *sum += fixed;
            *squares += fixed_square;
        }
    }

    /// How many values a bin has observed.
    pub fn observed(&self, key: &str, bin: usize) -> u64 {
        self.moments.get(key).and_then(|bins| bins.get(bin)).map_or(0, |moments| moments[0] as u64)
    }

    /// The mean of a bin's values, if it has any.
    pub fn mean(&self, key: &str, bin: usize) -> Option<Estimate> {
        let &[count, sum, squares] = self.moments.get(key)?.get(bin)?;
        (count > 0)
            .then(|| Estimate::mean(count as f64, sum as f64 / FIXED_POINT, squares as f64 / FIXED_POINT))
    }

    pub fn set_record(&mut self, key: &str, record: &impl Serialize) {
        self.records.insert(key.to_owned(), serde_json::to_value(record).expect("records are plain data"));
    }

    pub fn record<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.records.get(key)?).ok()
    }

    /// Adds a sentence to the report's notes. Repeats count once.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.insert(note.into());
    }

    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.notes.iter()
    }

    pub fn merge(&mut self, other: Self) {
        for (key, counts) in other.counts {
            bins(&mut self.counts, &key, counts.len())
                .iter_mut()
                .zip(counts)
                .for_each(|(sum, count)| *sum += count);
        }
        for (key, moments) in other.moments {
            let sums = bins(&mut self.moments, &key, moments.len()).as_flattened_mut();
            sums.iter_mut().zip(moments.as_flattened()).for_each(|(sum, moment)| *sum += moment);
        }
        self.records.extend(other.records);
        self.notes.extend(other.notes);
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn merging_ignores_order_and_survives_json(values in prop::collection::vec((0..4usize, -9.0..9.0f64), 1..30)) {
            let units = values.iter().map(|&(bin, value)| {
                let mut tally = Tally::default();
                tally.counts_mut("counts", bin + 1)[bin] += 1;
                tally.observe("values", bin, value);
                tally
            });
            let (mut forward, mut backward) = (Tally::default(), Tally::default());
            units.clone().for_each(|unit| forward.merge(unit));
            for unit in units.rev() {
                backward.merge(serde_json::from_str(&serde_json::to_string(&unit).unwrap()).unwrap());
            }
            prop_assert_eq!(forward, backward);
        }
    }
}
