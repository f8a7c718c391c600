//! The instructions of a circuit, and what yields them.

use super::{Channel, Clifford, Place, Seed};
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

    /// In either letter case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Some(Self::ALL["XYZ".find(letter.to_ascii_uppercase())?])
    }
}

/// A product of Pauli operators on different sites. That of none is 1.
pub type Product = [(usize, Axis)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction<'a> {
    /// A gate on two sites. A one-qubit gate, such as [`Clifford::H`], names its site twice.
    Clifford(Clifford, [usize; 2]),
    /// The gate that [`super::haar_unitary`] draws from this seed.
    Haar(Seed, [usize; 2]),
    /// Its outcome is the next bit of the record, where 0 means +1.
    Measure(&'a Product),
    /// With this chance, one of the 15 Pauli errors on two sites.
    Depolarize(f64, [usize; 2]),
    /// Bell-pairs the reference, once, with a site that is untouched or was just measured in Z.
    PairReference(usize),
    EndStep,

    // The rest are for Clifford circuits only.
    /// Measures minus a product.
    MeasureNegated(&'a Product),
    /// Measures a site along an axis, keeps the outcome out of the record, and leaves the site at +1.
    Reset(usize, Axis),
    /// Applies a Pauli if a bit of the record is 1. The latest is 1 `back`.
    Feedback {
        back: usize,
        pauli: (usize, Axis),
    },
    /// With this chance, the latest bit of the record is flipped.
    Misread(f64),
    /// Pauli errors on the sites of a product, whose own Paulis matter only to a correlated channel.
    Noise(&'a Channel, &'a Product),
}

impl<'a> Instruction<'a> {
    /// If it adds a bit to the record, what that bit is about: a measured product, or a herald's site.
    #[inline(always)]
    pub fn recorded(self) -> Option<&'a Product> {
        match self {
            Self::Measure(product) | Self::MeasureNegated(product) => Some(product),
            Self::Noise(channel, product) if channel.is_heralded() => Some(product),
            _ => None,
        }
    }

    /// The sites that it acts on, each once.
    pub fn sites(self) -> impl Iterator<Item = usize> + 'a {
        let (named, product): (_, &Product) = match self {
            Self::Clifford(_, [first, second])
            | Self::Haar(_, [first, second])
            | Self::Depolarize(_, [first, second]) => {
                ([Some(first), (second != first).then_some(second)], &[])
            }
            Self::PairReference(site) | Self::Reset(site, _) | Self::Feedback { pauli: (site, _), .. } => {
                ([Some(site), None], &[])
            }
            Self::Measure(product) | Self::MeasureNegated(product) | Self::Noise(_, product) => {
                ([None; 2], product)
            }
            Self::EndStep | Self::Misread(_) => ([None; 2], &[]),
        };
        named.into_iter().flatten().chain(product.iter().map(|&(site, _)| site))
    }
}

/// A circuit whose sites start in |0⟩. The reference is one more qubit, numbered after them, and plays no part
/// unless an instruction pairs it, or the circuit [names](Source::reference) one of its sites instead.
pub trait Source {
    fn sites(&self) -> usize;

    fn steps(&self) -> usize;

    /// Whether every gate is a Clifford gate, so that stabilizers can simulate it.
    fn is_clifford(&self) -> bool;

    /// Whether an instruction pairs the reference.
    fn has_reference(&self) -> bool;

    /// The qubit whose outcome is a shot's label.
    fn reference(&self) -> usize {
        self.sites()
    }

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

    /// The chance that each bit of the record is flipped, once the circuit has run.
    fn readout_error(&self) -> f64 {
        0.0
    }

    /// The chance that the reference's outcome is flipped.
    fn label_error(&self) -> f64 {
        self.readout_error()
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
        places_of(self)
    }
}

pub(super) fn places_of(source: &(impl Source + ?Sized)) -> Vec<Place> {
    let (mut places, mut step) = (Vec::new(), 1);
    source.for_each(|instruction| {
        step += usize::from(matches!(instruction, Instruction::EndStep));
        places.extend(instruction.recorded().map(|product| Place {
            step,
            is_site: product.len() == 1,
            offset: source.coordinate(product.first().map_or(0, |&(site, _)| site)),
        }));
    });
    places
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
