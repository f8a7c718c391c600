//! Finite-size scaling: decay rates, crossings, collapse and bootstrap.
