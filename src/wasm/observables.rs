//! The binding for observables.
