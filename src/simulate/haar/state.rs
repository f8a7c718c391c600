//! A state vector over the live qubits and the reference.
//!
//! A qubit that was just measured, or never touched, is a classical bit and takes no room: it halves the vector.
//! Each element is one SIMD register, `[re, im]` with the reference in |0⟩ and then in |1⟩. Gates never act on
//! the reference, so every gate is the same loop whichever qubits it takes.

use crate::circuit::Unitary;
use nalgebra::Complex;
use std::array::from_fn;
use wide::f32x4;

/// A gate's qubit: a bit of the vector's index, or a classical value that the gate brings to life on top.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    Live(u32),
    Classical(bool),
}

/// By row and column: `[re, im]`.
pub type Entries = [[[f32; 2]; 4]; 4];

pub fn single_precision(gate: &Unitary) -> Entries {
    from_fn(|row| from_fn(|column| [gate[(row, column)].re as f32, gate[(row, column)].im as f32]))
}

#[derive(Default)]
pub struct StateVector(Vec<f32x4>);

#[inline(always)]
fn times_i(element: f32x4) -> f32x4 {
    let [a, b, c, d] = element.to_array();
    f32x4::from([b, a, d, c]) ^ f32x4::from([-0.0, 0.0, -0.0, 0.0])
}

/// Makes room for a zero at `bit` of an index.
#[inline(always)]
fn open_bit(index: usize, bit: u32) -> usize {
    index + (index >> bit << bit)
}

/// Sums lane by lane. Short runs in single precision keep the rounding small on long vectors.
#[inline(always)]
fn sum<const N: usize>(count: usize, term: impl Fn(usize) -> [f32x4; N]) -> [[f64; 4]; N] {
    let mut totals = [[0.0; 4]; N];
    for first in (0..count).step_by(256) {
        let mut partial = [f32x4::ZERO; N];
        for index in first..count.min(first + 256) {
            partial.iter_mut().zip(term(index)).for_each(|(sum, term)| *sum += term);
        }
        for (total, partial) in totals.iter_mut().zip(partial) {
            total.iter_mut().zip(partial.to_array()).for_each(|(total, lane)| *total += f64::from(lane));
        }
    }
    totals
}

impl StateVector {
    /// No live qubits, and the reference in |0⟩.
    pub fn new() -> Self {
        Self(vec![f32x4::from([1.0, 0.0, 0.0, 0.0])])
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    /// Bell-pairs the reference, still in |0⟩, with a classical qubit, which comes to life on top.
    pub fn pair_reference(&mut self, value: bool) {
        let length = self.0.len();
        self.0.resize(2 * length, f32x4::ZERO);
        for index in 0..length {
            let [re, im, ..] = (self.0[index] * std::f32::consts::FRAC_1_SQRT_2).to_array();
            self.0[index + length * usize::from(value)] = [re, im, 0.0, 0.0].into();
            self.0[index + length * usize::from(!value)] = [0.0, 0.0, re, im].into();
        }
    }

    /// Classical inputs become the next highest bits, in the order given.
    pub fn apply(&mut self, matrix: &Entries, inputs: [Input; 2]) {
        let top = self.0.len();
        match inputs {
            [Input::Live(first), Input::Live(second)] => {
                let (low, high) = (first.min(second), first.max(second));
                let base = |group| open_bit(open_bit(group, low), high);
                self.mix(matrix, [0, 1, 2, 3], [1 << first, 1 << second], [0, 1, 2, 3], base);
            }
            [Input::Live(first), Input::Classical(second)] => {
                let columns = [0, 1].map(|bit| bit + 2 * usize::from(second));
                self.mix(matrix, columns, [1 << first, top], [0, 1], |group| open_bit(group, first));
            }
            [Input::Classical(first), Input::Live(second)] => {
                let columns = [0, 2].map(|bit| bit + usize::from(first));
                self.mix(matrix, columns, [top, 1 << second], [0, 2], |group| open_bit(group, second));
            }
            [Input::Classical(first), Input::Classical(second)] => {
                self.mix(
                    matrix,
                    [usize::from(first) + 2 * usize::from(second)],
                    [top, 2 * top],
                    [0],
                    |group| group,
                );
            }
        }
    }

    /// In each group of four elements, reads the `N` slots `sources`, which stand for the matrix's `columns`,
    /// and writes all four.
    #[inline(always)]
    fn mix<const N: usize>(
        &mut self,
        matrix: &Entries,
        columns: [usize; N],
        strides: [usize; 2],
        sources: [usize; N],
        base: impl Fn(usize) -> usize,
    ) {
        let groups = self.0.len() / N;
        self.0.resize(4 * groups, f32x4::ZERO);
        let slots = [0, strides[0], strides[1], strides[0] + strides[1]];
        let mut entries = [[[f32x4::ZERO; 2]; N]; 4];
        for (entries, row) in entries.iter_mut().zip(matrix) {
            for (entry, column) in entries.iter_mut().zip(columns) {
                *entry = [f32x4::splat(row[column][0]), f32x4::splat(row[column][1])];
            }
        }
        // Left to itself, V8 spreads each entry over its lanes again in every turn of the loop.
        let entries = std::hint::black_box(entries);
        let elements = &mut self.0[..];
        for group in 0..groups {
            let base = base(group);
            let mut read = [[f32x4::ZERO; 2]; N];
            for (read, source) in read.iter_mut().zip(sources) {
                let element = elements[base + slots[source]];
                *read = [element, times_i(element)];
            }
            for (row, slot) in entries.iter().zip(slots) {
                let mut total = row[0][0] * read[0][0] + row[0][1] * read[0][1];
                for column in 1..N {
                    total += row[column][0] * read[column][0] + row[column][1] * read[column][1];
                }
                elements[base + slot] = total;
            }
        }
    }

    /// Applies X^x Z^z, as the two low bits of `pauli`, to a live qubit.
    pub fn apply_pauli(&mut self, pauli: u8, bit: u32) {
        for zero in (0..self.0.len() / 2).map(|index| open_bit(index, bit)) {
            let one = zero + (1 << bit);
            if pauli & 2 != 0 {
                self.0[one] = -self.0[one];
            }
            if pauli & 1 != 0 {
                self.0.swap(zero, one);
            }
        }
    }

    /// The squared norms of the parts in which a live qubit is 0 and 1.
    pub fn weights(&self, bit: u32) -> [f64; 2] {
        let squares = |index| {
            let zero = open_bit(index, bit);
            let (low, high) = (self.0[zero], self.0[zero + (1 << bit)]);
            [low * low, high * high]
        };
        sum(self.0.len() / 2, squares).map(|lanes| lanes.iter().sum())
    }

    /// Writes into `target` the normalised part in which a live qubit has `value`, without that qubit.
    pub fn project(&self, bit: u32, value: bool, weight: f64, target: &mut Self) {
        let (scale, offset) = (f32x4::splat(weight.sqrt().recip() as f32), usize::from(value) << bit);
        target.0.clear();
        target.0.extend((0..self.0.len() / 2).map(|index| self.0[open_bit(index, bit) + offset] * scale));
    }

    /// With the reference in |0⟩, the lower triangle of some qubits' density matrix, column by column. `kept` and
    /// `traced` list the values of those qubits and of the rest, as bits of the index.
    pub fn reduced(&self, kept: &[usize], traced: &[usize]) -> Vec<Complex<f64>> {
        let chunks = traced.len().div_ceil(4);
        // For each value of the kept qubits, the real and the imaginary parts of four amplitudes at a time.
        let mut rows = vec![[[0.0; 4]; 2]; kept.len() * chunks];
        for (row, high) in rows.chunks_exact_mut(chunks).zip(kept) {
            for (index, low) in traced.iter().enumerate() {
                [row[index / 4][0][index % 4], row[index / 4][1][index % 4], _, _] =
                    self.0[high | low].to_array();
            }
        }
        let mut matrix = vec![Complex::default(); kept.len() * kept.len()];
        for (column, right) in rows.chunks_exact(chunks).enumerate() {
            for (row, left) in rows.chunks_exact(chunks).enumerate().skip(column) {
                let (mut re, mut im) = (f32x4::ZERO, f32x4::ZERO);
                for (&[a, b], &[c, d]) in left.iter().zip(right) {
                    let [a, b, c, d] = [f32x4::from(a), f32x4::from(b), f32x4::from(c), f32x4::from(d)];
                    (re, im) = (re + (a * c + b * d), im + (b * c - a * d));
                }
                let total = |part: f32x4| part.to_array().map(f64::from).iter().sum();
                matrix[column * kept.len() + row] = Complex::new(total(re), total(im));
            }
        }
        matrix
    }

    /// The reference's ⟨X⟩, ⟨Y⟩ and ⟨Z⟩.
    pub fn bloch(&self) -> [f32; 3] {
        let products = |index: usize| {
            let element = self.0[index];
            let [re0, im0, re1, im1] = element.to_array();
            [element * element, f32x4::from([re0, im0, re0, im0]) * f32x4::from([re1, im1, im1, re1])]
        };
        let [squares, cross] = sum(self.0.len(), products);
        let (up, down) = (squares[0] + squares[1], squares[2] + squares[3]);
        [2.0 * (cross[0] + cross[1]), 2.0 * (cross[2] - cross[3]), up - down]
            .map(|part| (part / (up + down)) as f32)
    }
}
