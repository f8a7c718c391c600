//! The reference qubit's entropy, in bits, from its Bloch vector.

/// The entropy of a coin that shows one side with this chance.
pub fn binary_entropy(chance: f64) -> f64 {
    [chance, 1.0 - chance].iter().filter(|&&side| side > 0.0).map(|&side| -side * libm::log2(side)).sum()
}

pub fn bloch_length(vector: [f64; 3]) -> f64 {
    vector.iter().map(|component| component * component).sum::<f64>().sqrt()
}

/// A vector outside the sphere stands for the likeliest physical state, which is pure.
pub fn bloch_entropy(vector: [f64; 3]) -> f64 {
    binary_entropy((1.0 + bloch_length(vector).min(1.0)) / 2.0)
}
