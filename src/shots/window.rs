//! Which part of the record a decoder may read.

use crate::circuit::{Chain, Place};
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    Full,
    /// The light-cone box: at depth t, offsets −t to t + 1, which is the light cone of the next step.
    Cone,
}

impl Window {
    pub const fn name(self) -> &'static str {
        ["full", "cone"][self as usize]
    }

    /// The least depth whose window holds `place`.
    pub fn first_depth(self, place: Place, chain: &Chain) -> usize {
        match self {
            Self::Full => place.step,
            Self::Cone => place.step.max(chain.cone_arrival(place.offset) - 1),
        }
    }

    /// The offsets that the window spans at `depth`.
    pub fn offsets(self, depth: usize, chain: &Chain) -> RangeInclusive<isize> {
        match self {
            Self::Full => chain.offsets(),
            Self::Cone => chain.cone(depth + 1),
        }
    }
}
