//! Circuits as data. A [`Source`] yields [`Instruction`]s, which the backends in [`crate::simulate`] run.

mod any;
mod brickwork;
mod chain;
mod channel;
mod clifford;
mod edits;
mod haar;
mod named;
mod operation;
mod seeding;
mod source;
mod synthesis;

pub use any::{Circuit, MOST_OPERATIONS};
pub use brickwork::{Brickwork, GateSet, Noise, Start};
pub use chain::{Chain, Layout, Place};
pub use channel::{Channel, ChannelKind};
pub use clifford::{Clifford, reorder_sign};
pub use edits::{Change, Edit, Edits, Effect, Entry, Slot, SlotKind};
pub use haar::{Unitary, haar_unitary};
pub use named::{STIM_GATES, StimGate};
pub use operation::Operation;
pub use seeding::{Generator, Seed};
pub use source::{Axis, Instruction, Listing, Product, Source};
pub use synthesis::NamedGate;
