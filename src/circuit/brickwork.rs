//! Monitored brickwork circuits (Fig. 1a).
//!
//! Gates and measured places are drawn from (seed, step, offset from site L/2) as they are needed, so a circuit
//! takes no memory, and a wider or deeper one extends it.

use super::{Axis, Chain, Clifford, Instruction, Layout, Place, Seed, Source};
use std::ops::ControlFlow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateSet {
    Clifford,
    Haar,
    /// No gates. In their place a step measures XX on each bond with chance 1 − p (Lang and Büchler, arXiv
    /// 2006.09748).
    Ising,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Product,
    /// 2L layers without measurement, or for an Ising chain one cluster of all sites. The middle site is then
    /// measured, as step 0, before it is paired.
    Scrambled,
    /// The maximally mixed state, for a circuit without a reference.
    Mixed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Noise {
    /// The chance that a recorded bit is flipped, the reference's too.
    pub readout: f64,
    /// The chance of a uniform non-identity Pauli pair after each gate of the brickwork.
    pub depolarize: f64,
}

impl Noise {
    pub fn is_present(self) -> bool {
        self != Self::default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brickwork {
    pub seed: Seed,
    /// L, which is even on a ring.
    pub width: usize,
    /// T.
    pub depth: usize,
    /// p.
    pub rate: f64,
    pub layout: Layout,
    pub gates: GateSet,
    pub start: Start,
    pub noise: Noise,
    /// Whether the reference is Bell-paired with the middle site.
    pub has_reference: bool,
}

impl Brickwork {
    /// A noiseless Clifford ring from the product state, with a reference.
    pub fn new(seed: Seed, width: usize, depth: usize, rate: f64) -> Self {
        let (layout, gates, start) = (Layout::Ring, GateSet::Clifford, Start::Product);
        Self { seed, width, depth, rate, layout, gates, start, noise: Noise::default(), has_reference: true }
    }

    /// One of an endless ensemble of independent circuits like this one.
    #[inline]
    pub fn member(&self, index: u64) -> Self {
        Self { seed: self.seed.child(index), ..*self }
    }

    pub fn middle(&self) -> usize {
        self.width / 2
    }

    pub fn chain(&self) -> Chain {
        Chain { layout: self.layout, width: self.width, origin: self.middle() }
    }

    pub fn is_noiseless_clifford(&self) -> bool {
        self.is_clifford() && !self.noise.is_present()
    }

    /// Layers of gates before the first step.
    pub fn scrambling_layers(&self) -> usize {
        if self.start == Start::Scrambled && self.gates != GateSet::Ising { 2 * self.width } else { 0 }
    }

    pub(super) fn has_step_zero(&self) -> bool {
        self.has_reference && self.start == Start::Scrambled
    }

    /// The mean number of measurements in circuits like this one.
    pub fn expected_measurements(&self) -> f64 {
        let per_site = if self.gates == GateSet::Ising { 1.0 } else { self.rate };
        per_site * self.width as f64 * self.depth as f64 + f64::from(self.has_step_zero())
    }

    /// On a ring. A line has a few less, and an Ising chain counts pairs of bonds.
    pub fn gate_count(&self) -> f64 {
        (self.depth + self.scrambling_layers()) as f64 * self.middle() as f64
    }

    /// The left site of a layer's first gate. Odd steps pair offsets (0, 1), (2, 3), …
    pub fn first_gate(&self, step: isize) -> usize {
        (self.middle() + 1).wrapping_add_signed(step) & 1
    }

    /// The draw and the sites of each gate in a layer. Scrambling has steps up to 0.
    #[inline(always)]
    fn layer(&self, step: isize) -> impl Iterator<Item = (Seed, [usize; 2])> {
        let (width, middle, first) = (self.width, self.middle(), self.first_gate(step));
        let layer = self.seed.child((2 * step) as u64);
        let gates = if self.layout == Layout::Ring { middle } else { (width - first) / 2 };
        (0..gates).map(move |pair| {
            let left = first + 2 * pair;
            let draw = layer.child((left as i64 - middle as i64) as u64);
            // The gate that closes the ring is its own: no wider circuit has it.
            if left + 1 < width { (draw, [left, left + 1]) } else { (draw.child(0), [left, 0]) }
        })
    }

    /// Visits the sites measured in a step from 1 to T, in ascending order.
    #[inline(always)]
    fn for_each_measured(&self, step: usize, visit: impl FnMut(usize)) {
        self.for_each_chosen(self.seed.child(2 * step as u64 + 1), self.width, self.rate, visit);
    }

    /// Visits the left site of each bond that an Ising chain measures in a step.
    #[inline(always)]
    fn for_each_bond(&self, step: usize, visit: impl FnMut(usize)) {
        let bonds = self.width - usize::from(self.layout == Layout::Line);
        let bonds = if self.gates == GateSet::Ising { bonds } else { 0 };
        self.for_each_chosen(self.seed.child(2 * step as u64), bonds, 1.0 - self.rate, visit);
    }

    #[inline(always)]
    fn for_each_chosen(&self, coins: Seed, sites: usize, chance: f64, mut visit: impl FnMut(usize)) {
        let threshold = (chance * (1u64 << 53) as f64) as u64;
        // Collecting 64 sites' coins in a word first spares a mispredicted branch for each.
        for first in (0..sites).step_by(64) {
            let mut measured = 0u64;
            for lane in 0..(sites - first).min(64) {
                let uniform = coins.child(self.coordinate(first + lane) as i64 as u64).0 >> 11;
                measured |= u64::from(uniform < threshold) << lane;
            }
            while measured != 0 {
                visit(first + measured.trailing_zeros() as usize);
                measured &= measured - 1;
            }
        }
    }
}

impl Source for Brickwork {
    fn sites(&self) -> usize {
        self.width
    }

    fn steps(&self) -> usize {
        self.depth
    }

    fn is_clifford(&self) -> bool {
        self.gates != GateSet::Haar
    }

    fn has_reference(&self) -> bool {
        self.has_reference
    }

    fn starts_mixed(&self) -> bool {
        self.start == Start::Mixed
    }

    #[inline(always)]
    fn walk_after<B>(&self, steps: usize, mut visit: impl FnMut(Instruction) -> ControlFlow<B>) -> Option<B> {
        let is_ising = self.gates == GateSet::Ising;
        if steps == 0 && is_ising && self.start == Start::Scrambled {
            (1..self.width)
                .for_each(|site| _ = visit(Instruction::Clifford(Clifford::BELL, [site, site - 1])));
        }
        let first = if steps == 0 { 1 - self.scrambling_layers() as isize } else { steps as isize + 1 };
        for step in first..=self.depth as isize {
            if step == 1 && self.has_reference {
                if self.has_step_zero() {
                    _ = visit(Instruction::Measure(&[(self.middle(), Axis::Z)]));
                }
                _ = visit(Instruction::PairReference(self.middle()));
            }
            for (draw, sites) in self.layer(step) {
                _ = match self.gates {
                    GateSet::Clifford => visit(Instruction::Clifford(Clifford::from_draw(draw.0), sites)),
                    GateSet::Haar => visit(Instruction::Haar(draw, sites)),
                    GateSet::Ising => break,
                };
                if self.noise.depolarize > 0.0 {
                    _ = visit(Instruction::Depolarize(self.noise.depolarize, sites));
                }
            }
            if is_ising {
                let bond = |left: usize| [(left, Axis::X), ((left + 1) % self.width, Axis::X)];
                self.for_each_bond(step as usize, |left| _ = visit(Instruction::Measure(&bond(left))));
            }
            if step >= 1 {
                self.for_each_measured(
                    step as usize,
                    #[inline(always)]
                    |site| _ = visit(Instruction::Measure(&[(site, Axis::Z)])),
                );
                if let ControlFlow::Break(found) = visit(Instruction::EndStep) {
                    return Some(found);
                }
            }
        }
        None
    }

    #[inline(always)]
    fn coordinate(&self, site: usize) -> isize {
        site as isize - self.middle() as isize
    }

    fn readout_error(&self) -> f64 {
        self.noise.readout
    }

    fn places(&self) -> Vec<Place> {
        let mut places = Vec::from_iter(self.has_step_zero().then_some(Place::site(0, 0)));
        for step in 1..=self.depth {
            self.for_each_bond(step, |left| places.push(Place::bond(step, self.coordinate(left))));
            self.for_each_measured(step, |site| places.push(Place::site(step, self.coordinate(site))));
        }
        places
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_steps_pair_the_middle_site_with_its_right_neighbour() {
        for width in [4, 6, 8, 10] {
            let circuit = Brickwork::new(Seed(1), width, 2, 0.5);
            let middle = circuit.middle();
            assert!(circuit.layer(1).any(|(_, sites)| sites == [middle, middle + 1]));
            assert!(circuit.layer(2).any(|(_, sites)| sites == [middle - 1, middle]));
            let mut sites: Vec<_> = circuit.layer(2).flat_map(|(_, sites)| sites).collect();
            sites.sort();
            assert_eq!(sites, (0..width).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_wider_deeper_denser_ring_extends_a_ring_or_a_line() {
        let wide = Brickwork::new(Seed(3), 140, 9, 0.4);
        for (layout, width, gates) in [(Layout::Ring, 6, 6), (Layout::Line, 6, 5), (Layout::Line, 7, 6)] {
            let narrow = Brickwork { layout, ..Brickwork::new(Seed(3), width, 4, 0.3) };
            assert!(narrow.places().iter().all(|place| wide.places().contains(place)));
            assert_eq!(narrow.layer(1).chain(narrow.layer(2)).count(), gates);
            for step in 1..=4 {
                for (draw, sites) in narrow.layer(step) {
                    let shared = wide.layer(step).any(|other| other == (draw, sites.map(|site| site + 67)));
                    assert_eq!(shared, sites[1] != 0);
                }
            }
        }
    }

    #[test]
    fn rates_zero_and_one_measure_nothing_and_everything() {
        assert_eq!(Brickwork::new(Seed(1), 70, 3, 0.0).places().len(), 0);
        assert_eq!(Brickwork::new(Seed(1), 70, 3, 1.0).places().len(), 210);
    }
}
