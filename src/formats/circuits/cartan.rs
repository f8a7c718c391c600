//! Any two-qubit gate is one-qubit gates, exp i(a·XX + b·YY + c·ZZ), and one-qubit gates again, up to a phase
//! (Kraus and Cirac, quant-ph/0011050). Indices are the first site's bit plus twice the second's.

use crate::two_qubit::{Complex, Operator, eigen};
use std::{array::from_fn, f64::consts::PI};

/// θ, φ and λ of OpenQASM's `U`.
type Euler = [f64; 3];

pub struct Cartan {
    /// For the first site, then the second.
    pub before: [Euler; 2],
    pub interaction: [f64; 3],
    pub after: [Euler; 2],
}

/// The eigenvalues of XX, YY and ZZ on each column of the magic basis.
const SIGNS: [[f64; 4]; 3] = [[1.0, -1.0, 1.0, -1.0], [-1.0, 1.0, 1.0, -1.0], [1.0, 1.0, -1.0, -1.0]];

/// Bell states with phases such that products of one-qubit gates become real rotations.
fn magic_basis() -> Operator {
    let (o, r) = (Complex::from(0.0), Complex::from(std::f64::consts::FRAC_1_SQRT_2));
    let i = r * Complex::i();
    Operator::from([[r, o, o, r], [i, o, o, -i], [o, i, i, o], [o, r, -r, o]])
}

impl Cartan {
    pub fn of(gate: &Operator) -> Self {
        let magic = magic_basis();
        let gate = product(&magic.adjoint(), gate, &magic);
        // gate = left · diag(e^{iθ}) · rightᵀ with both rotations real, so gateᵀ·gate shows `right` and 2θ.
        let (right, squares) = diagonalise(&(gate.transpose() * gate));
        let mut angles = squares.map(|square| angle(square) / 2.0);
        let turned = gate * right;
        let mut left = Operator::from_fn(|row, column| turned[(row, column)] * phase(-angles[column]));
        if is_reflection(&left) {
            left.column_mut(0).neg_mut();
            angles[0] += PI;
        }
        let locals = |rotation: &Operator| factor(&product(&magic, rotation, &magic.adjoint()));
        let interaction = SIGNS.map(|signs| (0..4).map(|k| signs[k] * angles[k] / 4.0).sum());
        Self { before: locals(&right.transpose()), interaction, after: locals(&left) }
    }
}

#[inline(never)]
fn product(left: &Operator, middle: &Operator, right: &Operator) -> Operator {
    left * middle * right
}

fn angle(number: Complex) -> f64 {
    libm::atan2(number.im, number.re)
}

fn phase(angle: f64) -> Complex {
    Complex::new(libm::cos(angle), libm::sin(angle))
}

/// The real eigenvectors of a symmetric unitary, as a rotation, and their eigenvalues.
fn diagonalise(symmetric: &Operator) -> (Operator, [Complex; 4]) {
    // Its real and imaginary parts commute, so any blend of them will do unless two eigenvalues meet in it.
    let blend = |turn: f64| eigen(&symmetric.map(|entry| (entry * phase(turn)).re.into()));
    let least_gap = |turn: f64| blend(turn).windows(2).map(|pair| pair[1].0 - pair[0].0).fold(2.0, f64::min);
    let turn = (0..7)
        .map(|index| f64::from(index) * PI / 7.0)
        .max_by(|&a, &b| least_gap(a).total_cmp(&least_gap(b)));
    let vectors = blend(turn.unwrap_or(0.0));
    let mut rotation = Operator::from_fn(|row, column| vectors[column].1[row]);
    if is_reflection(&rotation) {
        rotation.column_mut(0).neg_mut();
    }
    let diagonal = product(&rotation.transpose(), symmetric, &rotation);
    (rotation, from_fn(|index| diagonal[(index, index)]))
}

/// Whether a real orthogonal matrix has determinant −1.
fn is_reflection(orthogonal: &Operator) -> bool {
    orthogonal.map(|entry| entry.re).determinant() < 0.0
}

/// The two factors of a product gate, each read off the slice through its largest entry.
fn factor(gate: &Operator) -> [Euler; 2] {
    let largest = (0..16).max_by(|&a, &b| gate[a].norm_sqr().total_cmp(&gate[b].norm_sqr())).unwrap_or(0);
    let (row, column) = (largest % 4, largest / 4);
    [0, 1].map(|site| {
        let with = |index: usize, bit: usize| index & !(1 << site) | bit << site;
        euler(from_fn(|i| from_fn(|j| gate[(with(row, i), with(column, j))])))
    })
}

/// Of any multiple of a unitary.
fn euler([[a, b], [c, d]]: [[Complex; 2]; 2]) -> Euler {
    let common = angle(a * d - b * c) / 2.0;
    let (sum, difference) = (angle(d) - common, angle(c) - common);
    [2.0 * libm::atan2(c.norm_sqr().sqrt(), a.norm_sqr().sqrt()), sum + difference, sum - difference]
}
