//! entlab: how machines learn entanglement.
//!
//! Data flows one way: link → settings → units of work → merged tally → report → figures.
//! The physics needs none of that: [`circuit`] and [`simulate`] are a plain synchronous library.
//! A module uses only those declared above it.

// Unit tests run natively. wasm-pack builds them even when it is asked for tests/wasm.rs alone.
#![cfg(not(all(test, target_arch = "wasm32")))]

pub mod error;

pub mod limits;

pub mod pace;

mod bisection;

pub mod circuit;

pub mod shots;

pub mod simulate;

pub mod report;

pub mod two_qubit;

pub mod tomography;

pub mod learn;

pub mod known;

pub mod analysis;

pub mod formats;

pub mod settings;

pub mod plot;

pub mod study;

#[cfg(not(target_arch = "wasm32"))]
pub mod native;

#[cfg(target_arch = "wasm32")]
pub mod wasm;
