//! The branching network, whose kernels are observables (arXiv 2205.13376).
//!
//! Only training needs burn. A trained [`Model`] runs anywhere.

mod arithmetic;
pub mod convolution;
mod design;
mod example;
mod model;
mod network;
mod observable;
mod schedule;
mod start;
#[cfg(feature = "neural")]
mod training;

pub use design::{Design, Head, KernelSource, MOST_KERNELS, MOST_PATHS};
pub use example::Example;
pub use model::{Model, SavedModel};
pub use network::Network;
pub use observable::{Factor, KernelRow, Observable, measurement_settings};
pub use schedule::Schedule;
#[cfg(feature = "neural")]
pub use training::{train, train_for_shots};
