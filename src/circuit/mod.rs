//! Monitored brickwork circuits on a ring (Fig. 1a).
//!
//! Sites are numbered 0 to L − 1, and the reference qubit is Bell-paired with site L/2. Gates and measured
//! places are drawn from (seed, step, offset from that site), so a wider or deeper circuit extends this one.

mod clifford;
mod haar;
mod seeding;
mod synthesis;

pub use clifford::{Clifford, reorder_sign};
pub use haar::Unitary;
pub use seeding::{Generator, Seed};
pub use synthesis::NamedGate;

use std::ops::{ControlFlow, RangeInclusive};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateSet {
    Clifford,
    Haar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Product,
    /// 2L layers without measurement, then the middle site is measured, as step 0, before it is paired.
    Scrambled,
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

/// Where a measurement happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub step: usize,
    /// The site's signed distance from the Bell-paired one.
    pub offset: isize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    pub sites: [usize; 2],
    /// The random bits that choose the gate from its set.
    pub draw: Seed,
}

impl Gate {
    #[inline(always)]
    pub fn clifford(self) -> Clifford {
        Clifford::from_draw(self.draw.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Gate(Gate),
    /// A Z measurement of a site, whose outcome is the next bit of the record.
    Measure {
        site: usize,
        place: Place,
    },
    /// H on the reference, then CX from it to this site.
    PairReference {
        site: usize,
    },
    /// The end of a step from 1 to T.
    EndStep(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circuit {
    pub seed: Seed,
    /// L, which is even.
    pub width: usize,
    /// T.
    pub depth: usize,
    /// p.
    pub rate: f64,
    pub gates: GateSet,
    pub start: Start,
    pub noise: Noise,
}

impl Circuit {
    /// A noiseless Clifford circuit from the product state.
    pub fn new(seed: Seed, width: usize, depth: usize, rate: f64) -> Self {
        Self {
            seed,
            width,
            depth,
            rate,
            gates: GateSet::Clifford,
            start: Start::Product,
            noise: Noise::default(),
        }
    }

    /// The Bell-paired site.
    pub fn middle(&self) -> usize {
        self.width / 2
    }

    pub fn site(&self, offset: isize) -> usize {
        self.middle().wrapping_add_signed(offset)
    }

    /// The offsets of its sites.
    pub fn ring(&self) -> RangeInclusive<isize> {
        -(self.middle() as isize)..=self.middle() as isize - 1
    }

    pub fn is_noiseless_clifford(&self) -> bool {
        self.gates == GateSet::Clifford && !self.noise.is_present()
    }

    /// Layers of gates before the reference is paired.
    pub fn scrambling_layers(&self) -> usize {
        if self.start == Start::Scrambled { 2 * self.width } else { 0 }
    }

    /// The mean number of measurements in circuits like this one.
    pub fn expected_measurements(&self) -> f64 {
        self.rate * self.width as f64 * self.depth as f64 + f64::from(self.start == Start::Scrambled)
    }

    pub fn gate_count(&self) -> f64 {
        (self.depth + self.scrambling_layers()) as f64 * self.middle() as f64
    }

    /// One layer of gates. Odd steps pair offsets (0, 1), (2, 3), …; scrambling has steps up to 0.
    #[inline(always)]
    pub fn layer(&self, step: isize) -> impl Iterator<Item = Gate> {
        let (width, middle) = (self.width, self.middle());
        let layer = self.seed.child((2 * step) as u64);
        let first = (middle + 1).wrapping_add_signed(step) & 1;
        (0..middle).map(move |pair| {
            let left = first + 2 * pair;
            let draw = layer.child((left as i64 - middle as i64) as u64);
            if left + 1 < width {
                Gate { sites: [left, left + 1], draw }
            } else {
                // The gate that closes the ring is its own: no wider circuit has it.
                Gate { sites: [left, 0], draw: draw.child(0) }
            }
        })
    }

    /// Visits the sites measured in a step from 1 to T, in ascending order.
    #[inline(always)]
    fn for_each_measured(&self, step: usize, mut visit: impl FnMut(usize, Place)) {
        let layer = self.seed.child(2 * step as u64 + 1);
        let threshold = (self.rate * (1u64 << 53) as f64) as u64;
        let middle = self.middle() as isize;
        // Collecting 64 sites' coins in a word first spares a mispredicted branch for each.
        for first in (0..self.width).step_by(64) {
            let mut measured = 0u64;
            for lane in 0..(self.width - first).min(64) {
                let uniform = layer.child(((first + lane) as isize - middle) as i64 as u64).0 >> 11;
                measured |= u64::from(uniform < threshold) << lane;
            }
            while measured != 0 {
                let site = first + measured.trailing_zeros() as usize;
                visit(site, Place { step, offset: site as isize - middle });
                measured &= measured - 1;
            }
        }
    }

    /// Visits every operation in order. A break is heard at the end of a step, and only there.
    #[inline(always)]
    pub fn walk<B>(&self, mut visit: impl FnMut(Operation) -> ControlFlow<B>) -> Option<B> {
        for step in 1 - self.scrambling_layers() as isize..=self.depth as isize {
            if step == 1 {
                let site = self.middle();
                if self.start == Start::Scrambled {
                    let _ = visit(Operation::Measure { site, place: Place { step: 0, offset: 0 } });
                }
                let _ = visit(Operation::PairReference { site });
            }
            self.layer(step).for_each(|gate| _ = visit(Operation::Gate(gate)));
            if step >= 1 {
                self.for_each_measured(step as usize, |site, place| {
                    _ = visit(Operation::Measure { site, place })
                });
                if let ControlFlow::Break(found) = visit(Operation::EndStep(step as usize)) {
                    return Some(found);
                }
            }
        }
        None
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Operation)) {
        self.walk(|operation| {
            visit(operation);
            ControlFlow::<()>::Continue(())
        });
    }

    pub fn operations(&self) -> Vec<Operation> {
        let mut operations = Vec::new();
        self.for_each(|operation| operations.push(operation));
        operations
    }

    /// The measured places, in the order of the record.
    pub fn places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        if self.start == Start::Scrambled {
            places.push(Place { step: 0, offset: 0 });
        }
        (1..=self.depth).for_each(|step| self.for_each_measured(step, |_, place| places.push(place)));
        places
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_steps_pair_the_middle_site_with_its_right_neighbour() {
        for width in [4, 6, 8, 10] {
            let circuit = Circuit::new(Seed(1), width, 2, 0.5);
            let middle = circuit.middle();
            assert!(circuit.layer(1).any(|gate| gate.sites == [middle, middle + 1]));
            assert!(circuit.layer(2).any(|gate| gate.sites == [middle - 1, middle]));
            let mut sites: Vec<_> = circuit.layer(2).flat_map(|gate| gate.sites).collect();
            sites.sort();
            assert_eq!(sites, (0..width).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_wider_deeper_denser_circuit_extends_this_one() {
        let (narrow, wide) = (Circuit::new(Seed(3), 6, 4, 0.3), Circuit::new(Seed(3), 140, 9, 0.4));
        assert!(narrow.places().iter().all(|place| wide.places().contains(place)));
        for step in 1..=4 {
            for gate in narrow.layer(step) {
                let shared = wide
                    .layer(step)
                    .any(|other| other.draw == gate.draw && other.sites[0] == gate.sites[0] + 67);
                assert_eq!(shared, gate.sites[1] != 0);
            }
        }
    }

    #[test]
    fn rates_zero_and_one_measure_nothing_and_everything() {
        assert_eq!(Circuit::new(Seed(1), 70, 3, 0.0).places().len(), 0);
        assert_eq!(Circuit::new(Seed(1), 70, 3, 1.0).places().len(), 210);
    }
}
