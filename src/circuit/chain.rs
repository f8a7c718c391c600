//! Where the sites lie, as seen from the one that is Bell-paired with the reference.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Ring,
    /// Open ends.
    Line,
}

impl Layout {
    pub const fn name(self) -> &'static str {
        ["ring", "line"][self as usize]
    }
}

/// Where a measurement happens. Places sort in the order of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub step: usize,
    /// Whether it is of one site, and not of the bond from that site to the next.
    pub is_site: bool,
    /// The site's signed distance from the Bell-paired one.
    pub offset: isize,
}

impl Place {
    pub const fn site(step: usize, offset: isize) -> Self {
        Self { step, is_site: true, offset }
    }

    pub const fn bond(step: usize, offset: isize) -> Self {
        Self { step, is_site: false, offset }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chain {
    pub layout: Layout,
    pub width: usize,
    /// The Bell-paired site.
    pub origin: usize,
}

impl Chain {
    /// Those of all sites. A ring is cut opposite the origin.
    pub fn offsets(&self) -> RangeInclusive<isize> {
        let before = if self.layout == Layout::Ring { self.width / 2 } else { self.origin } as isize;
        -before..=self.width as isize - 1 - before
    }

    pub fn offset(&self, site: usize) -> isize {
        let first = *self.offsets().start();
        (site as isize - self.origin as isize - first).rem_euclid(self.width as isize) + first
    }

    pub fn site(&self, offset: isize) -> usize {
        (self.origin as isize + offset).rem_euclid(self.width as isize) as usize
    }

    /// The gates' light cone after a step: offsets 1 − t to t. It wraps on a ring, and stops at a line's ends.
    pub fn cone(&self, step: usize) -> RangeInclusive<isize> {
        let (first, last) = self.offsets().into_inner();
        match self.layout {
            Layout::Ring if 2 * step >= self.width => first..=last,
            _ => (1 - step as isize).max(first)..=(step as isize).min(last),
        }
    }

    /// The first step whose light cone holds an offset.
    pub fn cone_arrival(&self, offset: isize) -> usize {
        let direct = offset.max(1 - offset) as usize;
        if self.layout == Layout::Ring { direct.min(self.width.div_ceil(2)) } else { direct }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cone_spreads_to_neighbours_and_only_on_a_ring_past_the_ends() {
        for (width, origin) in (2..10).flat_map(|width| (0..width).map(move |origin| (width, origin))) {
            for layout in [Layout::Ring, Layout::Line] {
                let chain = Chain { layout, width, origin };
                for (site, step) in (0..width).flat_map(|site| (1..12).map(move |step| (site, step))) {
                    let turns: &[isize] = if layout == Layout::Ring { &[-1, 0, 1] } else { &[0] };
                    let distance = |turn| site as isize - origin as isize + turn * width as isize;
                    let inside = turns.iter().any(|turn| (1 - step..=step).contains(&distance(turn)));
                    let offset = chain.offset(site);
                    assert_eq!(chain.site(offset), site);
                    assert_eq!(chain.cone(step as usize).contains(&offset), inside, "{chain:?}");
                    assert_eq!(chain.cone_arrival(offset) <= step as usize, inside, "{chain:?}");
                }
            }
        }
    }
}
