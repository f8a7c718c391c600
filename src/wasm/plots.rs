//! The binding for plots.
