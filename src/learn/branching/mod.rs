//! The branching network, whose kernels are observables (arXiv 2205.13376).
//!
//! Only training needs burn. A trained [`Model`] runs anywhere.

mod array;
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

pub use design::{Design, Head, MOST_KERNELS, MOST_PATHS, Source};
pub use example::Example;
pub use model::{Classification, Model};
pub use network::Network;
pub use observable::{Factor, Observable, measurement_settings};
pub use schedule::Schedule;
#[cfg(feature = "neural")]
pub use training::train;
