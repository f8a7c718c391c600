//! What units of work return. Merging is exact and does not depend on order.

use super::Estimate;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeSet;

/// A result that adds up over units. [`tally!`](crate::tally) makes one of a struct whose fields are.
pub trait Tally: Default + Serialize + DeserializeOwned {
    fn merge(&mut self, other: Self);
}

/// Declares a struct that is a [`Tally`], merged field by field.
#[macro_export]
macro_rules! tally {
    ($(#[$doc:meta])* $vis:vis struct $name:ident { $($(#[$about:meta])* $own:vis $field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Default, serde::Serialize, serde::Deserialize)]
        $vis struct $name { $($(#[$about])* $own $field: $kind,)* }

        impl $crate::report::Tally for $name {
            fn merge(&mut self, other: Self) {
                $($crate::report::Tally::merge(&mut self.$field, other.$field);)*
            }
        }
    };
}

impl Tally for u64 {
    fn merge(&mut self, other: Self) {
        *self += other;
    }
}

/// A result that only one unit writes.
impl<T: Serialize + DeserializeOwned> Tally for Option<T> {
    fn merge(&mut self, other: Self) {
        *self = self.take().or(other);
    }
}

/// Bins, which add one by one.
impl<T: Tally> Tally for Vec<T> {
    fn merge(&mut self, other: Self) {
        bins(self, other.len()).iter_mut().zip(other).for_each(|(sum, bin)| sum.merge(bin));
    }
}

/// The bins, grown to at least `length`.
pub fn bins<T: Default>(bins: &mut Vec<T>, length: usize) -> &mut [T] {
    bins.resize_with(length.max(bins.len()), T::default);
    bins
}

impl<A: Tally, B: Tally> Tally for (A, B) {
    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
        self.1.merge(other.1);
    }
}

/// Sentences, of which repeats count once.
impl Tally for BTreeSet<String> {
    fn merge(&mut self, other: Self) {
        self.extend(other);
    }
}

/// Tallies by index, where a unit writes only a few of very many.
#[derive(Default, Serialize, Deserialize)]
pub struct Indexed<T>(Vec<(usize, Box<T>)>);

impl<T: Tally> Indexed<T> {
    pub fn one(index: usize, tally: T) -> Self {
        Self(vec![(index, Box::new(tally))])
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        Some(&self.0[self.0.binary_search_by_key(&index, |entry| entry.0).ok()?].1)
    }

    pub fn entry(&mut self, index: usize) -> &mut T {
        let place = self.0.partition_point(|entry| entry.0 < index);
        if self.0.get(place).is_none_or(|entry| entry.0 != index) {
            self.0.insert(place, (index, Box::default()));
        }
        &mut self.0[place].1
    }

    /// Those that have been written, in order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.0.iter().map(|(index, tally)| (*index, &**tally))
    }
}

impl<T: Tally> Tally for Indexed<T> {
    fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(index, tally)| self.entry(index).merge(*tally));
    }
}

/// Real numbers are summed in fixed point, because floating-point sums depend on their order.
const FIXED_POINT: f64 = (1u64 << 40) as f64;

/// How many values there are, their sum and the sum of their squares.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Mean(u64, i128, i128);

impl Mean {
    /// Of one finite value.
    pub fn of(value: f64) -> Self {
        assert!(value.is_finite(), "a mean was given {value}");
        let [sum, squares] = [value, value * value].map(|moment| (moment * FIXED_POINT).round() as i128);
        Self(1, sum, squares)
    }

    pub fn count(&self) -> u64 {
        self.0
    }

    pub fn estimate(&self) -> Option<Estimate> {
        let &Self(count, sum, squares) = self;
        (count > 0)
            .then(|| Estimate::mean(count as f64, sum as f64 / FIXED_POINT, squares as f64 / FIXED_POINT))
    }
}

impl Tally for Mean {
    fn merge(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1, self.2 + other.2);
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn merging_ignores_order_and_survives_json(values in prop::collection::vec((0..4usize, -9.0..9.0f64), 1..30)) {
            let units = values.iter().map(|&(bin, value)| Indexed::one(bin, (vec![1; bin], Mean::of(value))));
            let [mut forward, mut backward] = <[Indexed<(Vec<u64>, Mean)>; 2]>::default();
            units.clone().for_each(|unit| forward.merge(unit));
            for unit in units.rev() {
                backward.merge(serde_json::from_str(&serde_json::to_string(&unit).unwrap()).unwrap());
            }
            prop_assert_eq!(forward.iter().map(|(_, (_, mean))| mean.count()).sum::<u64>(), values.len() as u64);
            prop_assert_eq!(serde_json::to_string(&forward).unwrap(), serde_json::to_string(&backward).unwrap());
        }
    }
}
