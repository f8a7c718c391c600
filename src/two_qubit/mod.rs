//! Two-qubit states: families, the partial transpose and entanglement.
