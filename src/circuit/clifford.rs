//! The 11,520 two-qubit Clifford gates: 720 symplectic maps times 16 choices of sign.
//!
//! A two-qubit Pauli is a nibble: from the low bit, X and Z on the first site, then on the second.
//! It stands for X^x Z^z on each site, so a Hermitian Pauli carries a factor i for each Y.

use super::{Axis, Product, Unitary};
use nalgebra::{Complex, Vector4};

const MAP_COUNT: usize = 720;

/// For each map, the images of X₁, Z₁, X₂ and Z₂, in lexicographic order.
static MAPS: [[u8; 4]; MAP_COUNT] = symplectic_maps();

/// Whether moving `right`'s X parts left past `left`'s Z parts gives a minus sign.
#[inline(always)]
pub const fn reorder_sign(left: u8, right: u8) -> bool {
    ((left >> 1) & right & 0b0101).count_ones() & 1 == 1
}

const fn anticommute(left: u8, right: u8) -> bool {
    reorder_sign(left, right) != reorder_sign(right, left)
}

const fn y_count(pauli: u8) -> u8 {
    ((pauli >> 1) & pauli & 0b0101).count_ones() as u8
}

const fn symplectic_maps() -> [[u8; 4]; MAP_COUNT] {
    let mut maps = [[0; 4]; MAP_COUNT];
    let (mut found, mut first) = (0, 0u16);
    while first < 256 {
        let (x1, z1) = ((first >> 4) as u8, (first & 15) as u8);
        let mut second = if anticommute(x1, z1) { 0 } else { 256u16 };
        while second < 256 {
            let (x2, z2) = ((second >> 4) as u8, (second & 15) as u8);
            if anticommute(x1, x2) || anticommute(z1, x2) {
                second += 16;
                continue;
            }
            if anticommute(x2, z2) && !anticommute(x1, z2) && !anticommute(z1, z2) {
                maps[found] = [x1, z1, x2, z2];
                found += 1;
            }
            second += 1;
        }
        first += 1;
    }
    assert!(found == MAP_COUNT);
    maps
}

/// A gate U, known by U·P·U† for P = X₁, Z₁, X₂, Z₂.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clifford {
    pub images: [u8; 4],
    /// Bit j is set where the j-th Hermitian image has a minus sign.
    pub signs: u8,
}

impl Clifford {
    pub const COUNT: usize = MAP_COUNT * 16;
    pub const IDENTITY: Self = Self { images: [1, 2, 4, 8], signs: 0 };
    /// Swaps X and Z on the first site.
    pub const H: Self = Self { images: [2, 1, 4, 8], signs: 0 };
    /// Swaps Y and Z on the first site.
    pub const H_YZ: Self = Self { images: [1, 3, 4, 8], signs: 1 };
    /// From the first site to the second.
    pub const CX: Self = Self { images: [5, 2, 4, 10], signs: 0 };
    /// H on the first site, then CX from it to the second.
    pub const BELL: Self = Self { images: [2, 5, 4, 10], signs: 0 };

    #[inline(always)]
    pub fn from_index(index: usize) -> Self {
        Self { images: MAPS[index >> 4], signs: (index & 15) as u8 }
    }

    /// The gate for 64 random bits: uniform to one part in 10¹¹.
    #[inline(always)]
    pub fn from_draw(draw: u64) -> Self {
        Self::from_index((((draw >> 14) * Self::COUNT as u64) >> 50) as usize)
    }

    /// The k in "the j-th image is i^k · X^x Z^z".
    #[inline(always)]
    pub fn phase(self, generator: usize) -> u8 {
        (y_count(self.images[generator]) + 2 * (self.signs >> generator & 1)) & 3
    }

    /// Up to a global phase. U|00⟩ is the state that the images of Z₁ and Z₂ stabilize, and those of X₁ and X₂
    /// turn it into the other columns.
    pub fn unitary(self) -> Unitary {
        let apply = |generator: usize, state: Vector4<Complex<f64>>| {
            let [x, z] =
                [0, 1].map(|part| self.images[generator] >> part).map(|bits| bits & 1 | bits >> 1 & 2);
            Vector4::from_fn(|row, _| {
                let from = row as u8 ^ x;
                let turns = u32::from(self.phase(generator)) + 2 * (from & z).count_ones();
                (0..turns % 4).fold(state[usize::from(from)], |entry, _| entry * Complex::i())
            })
        };
        // Any vector serves that no stabilizer state is orthogonal to.
        let start = Vector4::new(1.0, 2.0, 4.0, 8.0).map(Complex::from);
        let first = [1, 3].into_iter().fold(start, |state, z| state + apply(z, state)).normalize();
        Unitary::from_columns(&[first, apply(0, first), apply(2, first), apply(0, apply(2, first))])
    }

    /// The gates that turn a product of one or more Paulis into Z on its first site. Each is its own inverse.
    pub fn gathering(product: &Product) -> impl DoubleEndedIterator<Item = (Self, [usize; 2])> + Clone {
        let to_z =
            |&(site, axis): &(usize, Axis)| Some((*[Self::H, Self::H_YZ].get(axis as usize)?, [site; 2]));
        let gather = product[1..].iter().map(|&(site, _)| (Self::CX, [site, product[0].0]));
        product.iter().filter_map(to_z).chain(gather)
    }

    /// This gate followed by `next`.
    pub fn then(self, next: Self) -> Self {
        let mut product = Self { images: [0; 4], signs: 0 };
        for (generator, image) in product.images.iter_mut().enumerate() {
            let mut phase = self.phase(generator);
            for factor in (0..4).filter(|factor| self.images[generator] >> factor & 1 == 1) {
                phase += next.phase(factor) + 2 * u8::from(reorder_sign(*image, next.images[factor]));
                *image ^= next.images[factor];
            }
            product.signs |= ((phase + 4 - y_count(*image)) >> 1 & 1) << generator;
        }
        product
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::circuit::{Brickwork, Instruction, Seed, Source};
    use std::collections::{BTreeMap, BTreeSet};

    #[test]
    fn the_gates_are_distinct_and_closed_under_products() {
        let group: BTreeSet<_> = (0..Clifford::COUNT).map(Clifford::from_index).collect();
        assert_eq!(group.len(), 11_520);
        for factor in [Clifford::BELL, Clifford::from_index(4_321)] {
            assert_eq!(group.iter().map(|gate| gate.then(factor)).collect::<BTreeSet<_>>(), group);
        }
    }

    #[test]
    fn circuits_draw_every_gate_equally_often() {
        let mut counts = BTreeMap::new();
        for index in 0..7_200 {
            Brickwork::new(Seed(1).child(index), 32, 10, 0.0).for_each(|instruction| {
                if let Instruction::Clifford(gate, _) = instruction {
                    *counts.entry(gate).or_insert(0.0) += 1.0;
                }
            });
        }
        assert_eq!(counts.len(), Clifford::COUNT);
        let chi_squared: f64 = counts.values().map(|count| (count - 100.0) * (count - 100.0) / 100.0).sum();
        let freedom = Clifford::COUNT as f64 - 1.0;
        assert!((chi_squared - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "χ² = {chi_squared}");
    }
}
