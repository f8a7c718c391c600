//! The networks, in burn, and their one training loop.

#[cfg(feature = "neural")]
pub mod training;
