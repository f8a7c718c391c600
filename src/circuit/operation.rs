//! Instructions that own their products and channels, so that a circuit can keep them.

use super::{Channel, Instruction, Product};
use std::sync::Arc;

/// Copies share their parts, which keeps a long `REPEAT` small.
#[derive(Clone, Debug)]
pub enum Operation {
    /// An instruction that borrows nothing.
    Plain(Instruction<'static>),
    Measure {
        product: Arc<Product>,
        is_negated: bool,
    },
    Noise(Arc<Channel>, Arc<Product>),
}

impl Operation {
    pub fn instruction(&self) -> Instruction<'_> {
        match self {
            Self::Plain(instruction) => *instruction,
            Self::Measure { product, is_negated: false } => Instruction::Measure(product),
            Self::Measure { product, is_negated: true } => Instruction::MeasureNegated(product),
            Self::Noise(channel, product) => Instruction::Noise(channel, product),
        }
    }

    pub fn ends_step(&self) -> bool {
        matches!(self, Self::Plain(Instruction::EndStep))
    }
}

impl From<Instruction<'_>> for Operation {
    fn from(instruction: Instruction) -> Self {
        use Instruction::*;
        Self::Plain(match instruction {
            Measure(product) => return Self::Measure { product: product.into(), is_negated: false },
            MeasureNegated(product) => return Self::Measure { product: product.into(), is_negated: true },
            Noise(channel, product) => return Self::Noise(channel.clone().into(), product.into()),
            Clifford(gate, sites) => Clifford(gate, sites),
            Haar(seed, sites) => Haar(seed, sites),
            Depolarize(chance, sites) => Depolarize(chance, sites),
            PairReference(site) => PairReference(site),
            EndStep => EndStep,
            Reset(site, axis) => Reset(site, axis),
            Feedback { back, pauli } => Feedback { back, pauli },
            Misread(chance) => Misread(chance),
        })
    }
}
