//! The binding for scaling.
