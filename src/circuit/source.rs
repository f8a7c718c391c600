//! The instructions of a circuit, and what yields them.

use super::{Clifford, Place, Seed};
use std::ops::ControlFlow;

/// A Pauli operator, or the axis along which a qubit is measured. As a number it indexes a Bloch vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    pub fn name(self) -> &'static str {
        ["X", "Y", "Z"][self as usize]
    }
}

/// A product of Pauli operators on one or more different sites.
pub type Product = [(usize, Axis)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction<'a> {
    /// A gate on two sites. A one-qubit gate, such as [`Clifford::H`], names its site twice.
    Clifford(Clifford, [usize; 2]),
    /// The gate that [`super::haar_unitary`] draws from this seed.
    Haar(Seed, [usize; 2]),
    /// Its outcome is the next bit of the record, where 0 means +1.
    Measure(&'a Product),
    /// Measures a site's Z as the next bit of the record, and returns the site to |0⟩.
    Reset(usize),
    /// With this chance, one of the 15 Pauli errors on two sites.
    Depolarize(f64, [usize; 2]),
    /// Bell-pairs the reference, once, with a site that is untouched or was just measured in Z.
    PairReference(usize),
    EndStep,
}

/// A circuit whose sites start in |0⟩. The reference is one more qubit, numbered after them, and plays no part
/// unless an instruction pairs it.
pub trait Source {
    fn sites(&self) -> usize;

    fn steps(&self) -> usize;

    /// Whether every gate is a Clifford gate, so that stabilizers can simulate it.
    fn is_clifford(&self) -> bool;

    /// Whether an instruction pairs the reference.
    fn has_reference(&self) -> bool;

    /// Whether the sites start maximally mixed instead.
    fn starts_mixed(&self) -> bool {
        false
    }

    /// Makes each instruction that follows so many steps, and visits it. A break is heard at the end of a step,
    /// if not before.
    fn walk_after<B>(&self, steps: usize, visit: impl FnMut(Instruction) -> ControlFlow<B>) -> Option<B>;

    /// Where a site lies along the chain.
    fn coordinate(&self, site: usize) -> isize {
        site as isize
    }

    /// The chance that a recorded bit is flipped, the reference's too.
    fn readout_error(&self) -> f64 {
        0.0
    }

    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(Instruction)) {
        self.walk_after(
            0,
            #[inline(always)]
            |instruction| {
                visit(instruction);
                ControlFlow::<()>::Continue(())
            },
        );
    }

    /// Where each bit of the record is measured. A product of several sites counts as a bond from its first.
    fn places(&self) -> Vec<Place> {
        let (mut places, mut step) = (Vec::new(), 1);
        self.for_each(|instruction| match instruction {
            Instruction::Measure(&[(site, _)]) | Instruction::Reset(site) => {
                places.push(Place::site(step, self.coordinate(site)))
            }
            Instruction::Measure(product) => places.push(Place::bond(step, self.coordinate(product[0].0))),
            Instruction::EndStep => step += 1,
            _ => {}
        });
        places
    }
}

/// A circuit written out in full.
#[derive(Clone, Copy, Debug)]
pub struct Listing<'a> {
    pub sites: usize,
    pub instructions: &'a [Instruction<'a>],
}

impl Source for Listing<'_> {
    fn sites(&self) -> usize {
        self.sites
    }

    fn steps(&self) -> usize {
        self.instructions.iter().filter(|&&instruction| instruction == Instruction::EndStep).count()
    }

    fn is_clifford(&self) -> bool {
        !self.instructions.iter().any(|instruction| matches!(instruction, Instruction::Haar(..)))
    }

    fn has_reference(&self) -> bool {
        self.instructions.iter().any(|instruction| matches!(instruction, Instruction::PairReference(_)))
    }

    fn walk_after<B>(&self, steps: usize, visit: impl FnMut(Instruction) -> ControlFlow<B>) -> Option<B> {
        let later =
            self.instructions.split_inclusive(|&instruction| instruction == Instruction::EndStep).skip(steps);
        later.flatten().copied().try_for_each(visit).break_value()
    }
}
