//! Files of shots.

mod write;

pub use write::{place_names, write_csv};
