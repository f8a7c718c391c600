//! The binding for training.
