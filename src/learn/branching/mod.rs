//! The branching network, whose kernels are observables.
