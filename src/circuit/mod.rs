//! Circuits as data. A [`Source`] yields [`Instruction`]s, which the backends in [`crate::simulate`] run.

mod brickwork;
mod chain;
mod clifford;
mod haar;
mod seeding;
mod source;
mod synthesis;

pub use brickwork::{Brickwork, GateSet, Noise, Start};
pub use chain::{Chain, Layout, Place};
pub use clifford::{Clifford, reorder_sign};
pub use haar::{Unitary, haar_unitary};
pub use seeding::{Generator, Seed};
pub use source::{Axis, Instruction, Listing, Product, Source};
pub use synthesis::NamedGate;
