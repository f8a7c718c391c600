//! Which part of the record a decoder may read.

use crate::circuit::Place;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    Full,
    /// The light-cone box: at depth t, offsets −t to t + 1.
    Cone,
}

impl Window {
    /// The least depth whose window holds `place`.
    pub fn first_depth(self, place: Place) -> usize {
        match self {
            Self::Full => place.step,
            Self::Cone => place.step.max((-place.offset).max(place.offset - 1) as usize),
        }
    }

    /// The offsets that the window spans at `depth`, among those of the whole `ring`.
    pub fn offsets(self, depth: usize, ring: &RangeInclusive<isize>) -> RangeInclusive<isize> {
        match self {
            Self::Full => ring.clone(),
            Self::Cone => (-(depth as isize)).max(*ring.start())..=(depth as isize + 1).min(*ring.end()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_enters_the_window_when_the_box_reaches_it() {
        for (depth, offset) in (1..12).flat_map(|depth| (-8..8).map(move |offset| (depth, offset))) {
            let inside = Window::Cone.offsets(depth, &(-8..=7)).contains(&offset) && depth >= 2;
            assert_eq!(Window::Cone.first_depth(Place { step: 2, offset }) <= depth, inside);
        }
        assert_eq!(Window::Cone.first_depth(Place { step: 0, offset: 0 }), 0);
    }
}
