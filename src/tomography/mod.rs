//! A two-qubit state from measured counts or typed digits, and a verdict that allows for their errors.
