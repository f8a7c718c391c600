//! A stabilizer state for many shots at once.
//!
//! All shots of a Clifford circuit share their stabilizers up to sign. So there is one tableau, in the
//! manner of Aaronson and Gottesman, and each stabilizer has a vector of signs with one bit, or lane, per shot.
//! Gates leave those vectors alone; a measurement XORs a few of them.

use super::{pauli_rows::PauliRows, stabilizers::Rows};
use crate::{
    circuit::{Axis, Clifford, Instruction, Product, reorder_sign},
    shots::bits,
};
use wide::u64x2;

/// The k in i^k · X^x Z^z, modulo 4, for 64 rows: its low bits and its high bits.
#[derive(Clone, Copy, Default)]
struct Phases {
    low: u64,
    high: u64,
}

impl Phases {
    #[inline(always)]
    fn add(&mut self, rows: u64, phase: u8) {
        let low = rows & bits::mask(phase & 1 != 0);
        self.high ^= (self.low & low) ^ (rows & bits::mask(phase & 2 != 0));
        self.low ^= low;
    }

    fn sum(self, rows: u64) -> u32 {
        (self.low & rows).count_ones() + 2 * (self.high & rows).count_ones()
    }
}

/// Y = iXZ, so a Hermitian product has a factor i for each Y.
fn y_count(product: &Product) -> u32 {
    product.iter().filter(|(_, axis)| *axis == Axis::Y).count() as u32
}

pub struct Tableau {
    sites: usize,
    stabilizers: PauliRows<false>,
    /// Row r anticommutes with stabilizer r alone, which tells how to write a Pauli in the stabilizers.
    destabilizers: PauliRows<false>,
    /// The part of each stabilizer's sign that all lanes share.
    phases: Vec<Phases>,
    /// `words` words for each stabilizer: the lanes in which its sign is flipped.
    flips: Vec<u64>,
    words: usize,
    /// The pivot row of the measurement in hand, spread over each site's cell.
    pivot: Vec<u64x2>,
}

impl Tableau {
    /// |0…0⟩ in `64 * words` lanes.
    pub fn new(sites: usize, words: usize) -> Self {
        let (mut stabilizers, mut destabilizers) = (PauliRows::default(), PauliRows::default());
        stabilizers.fill(sites, &[Axis::Z]);
        destabilizers.fill(sites, &[Axis::X]);
        let phases = vec![Phases::default(); stabilizers.blocks()];
        Self {
            sites,
            stabilizers,
            destabilizers,
            phases,
            flips: vec![0; sites * words],
            words,
            pivot: Vec::new(),
        }
    }

    /// Runs an instruction other than noise and feedback, with the last qubit as the one to be paired. Returns
    /// whether it wrote a bit of the record in `outcomes`. `choose` writes each outcome that is undetermined, a
    /// reset's too.
    #[inline(always)]
    pub fn run(
        &mut self,
        instruction: Instruction,
        outcomes: &mut [u64],
        choose: impl FnOnce(&mut [u64]),
    ) -> bool {
        let product = match instruction {
            Instruction::Measure(product) | Instruction::MeasureNegated(product) => product,
            Instruction::Reset(site, axis) => &[(site, axis)],
            _ => {
                match instruction {
                    Instruction::Clifford(gate, sites) => self.apply(gate, sites),
                    Instruction::PairReference(site) => self.apply(Clifford::BELL, [self.sites - 1, site]),
                    _ => {}
                }
                return false;
            }
        };
        let signed = match self.collapse(product, outcomes) {
            Some(pivot) => {
                choose(outcomes);
                let flips = &mut self.flips[pivot * self.words..][..self.words];
                flips.copy_from_slice(outcomes);
                flips
            }
            None => &mut *outcomes,
        };
        match instruction {
            Instruction::MeasureNegated(_) => signed.iter_mut().for_each(|word| *word = !*word),
            Instruction::Reset(site, axis) => {
                self.apply_pauli(&[(site, if axis == Axis::Z { Axis::X } else { Axis::Z })], outcomes);
                return false;
            }
            _ => {}
        }
        true
    }

    /// Applies a product in some lanes.
    #[inline(never)]
    pub fn apply_pauli(&mut self, product: &Product, lanes: &[u64]) {
        for block in 0..self.phases.len() {
            for row in bits::ones(&[self.stabilizers.anticommuting(product, block)]) {
                bits::xor(&mut self.flips[(block * 64 + row) * self.words..][..self.words], lanes);
            }
        }
    }

    /// In some lanes, flips each sign that differs between two given ones.
    pub fn add_difference(&mut self, [first, second]: [usize; 2], lanes: &[u64]) {
        for flips in self.flips.chunks_exact_mut(self.words) {
            if bits::get(flips, first) != bits::get(flips, second) {
                bits::xor(flips, lanes);
            }
        }
    }

    #[inline]
    fn apply(&mut self, gate: Clifford, sites: [usize; 2]) {
        for (block, phases) in self.phases.iter_mut().enumerate() {
            let [[x1, z1], [x2, z2]] = sites.map(|site| self.stabilizers.cell(site, block));
            if x1 | z1 | x2 | z2 == 0 {
                continue;
            }
            // Each row becomes the product of the images of its factors, put back in order.
            let factors = [x1, z1, x2, z2];
            for right in 0..4 {
                phases.add(factors[right], gate.phase(right));
                for left in 0..right {
                    let reordered = bits::mask(reorder_sign(gate.images[left], gate.images[right]));
                    phases.high ^= factors[left] & factors[right] & reordered;
                }
            }
        }
        self.stabilizers.apply(gate, sites);
        self.destabilizers.apply(gate, sites);
    }

    /// Applies a two-qubit Pauli, as a nibble, in one lane.
    #[inline(always)]
    pub fn apply_error(&mut self, pauli: u8, sites: [usize; 2], lane: usize) {
        let has = |bit: u8| bits::mask(pauli & bit != 0);
        for block in 0..self.phases.len() {
            let ([x1, z1], [x2, z2]) =
                (self.stabilizers.cell(sites[0], block), self.stabilizers.cell(sites[1], block));
            let anticommuting = (z1 & has(1)) ^ (x1 & has(2)) ^ (z2 & has(4)) ^ (x2 & has(8));
            for row in bits::ones(&[anticommuting]) {
                bits::flip(&mut self.flips[(block * 64 + row) * self.words..], lane);
            }
        }
    }

    /// The axis along which a qubit is pure, if it is.
    pub fn pure_axis(&self, qubit: usize) -> Option<Axis> {
        Axis::ALL.into_iter().find(|&axis| self.stabilizers.first_anticommuting(&[(qubit, axis)]).is_none())
    }

    /// If a product has a definite value, writes it for every lane and returns true.
    pub fn peek(&self, product: &Product, outcomes: &mut [u64]) -> bool {
        if self.stabilizers.first_anticommuting(product).is_some() {
            return false;
        }
        // It is the product of the stabilizers whose destabilizers anticommute with it.
        let factors: Vec<(usize, u64)> = (0..self.phases.len())
            .map(|block| (block, self.destabilizers.anticommuting(product, block)))
            .filter(|&(_, rows)| rows != 0)
            .collect();
        let mut reorderings = 0;
        for other in 0..self.sites {
            let mut earlier_z = 0;
            for &(block, rows) in &factors {
                let [x, z] = self.stabilizers.cell(other, block).map(|part| part & rows);
                let running = [1, 2, 4, 8, 16, 32].iter().fold(z, |parity, shift| parity ^ parity << shift);
                reorderings ^= x & (running << 1 ^ earlier_z);
                earlier_z ^= bits::mask(running >> 63 == 1);
            }
        }
        let phase = factors.iter().map(|&(block, rows)| self.phases[block].sum(rows)).sum::<u32>();
        outcomes.fill(bits::mask(
            ((phase.wrapping_sub(y_count(product)) >> 1) + reorderings.count_ones()) & 1 == 1,
        ));
        for (block, rows) in factors {
            for row in bits::ones(&[rows]) {
                bits::xor(outcomes, &self.flips[(block * 64 + row) * self.words..][..self.words]);
            }
        }
        true
    }

    /// Measures a product. Writes its outcomes if they are determined, and otherwise returns the row that it
    /// becomes, whose flips are still to be chosen.
    fn collapse(&mut self, product: &Product, outcomes: &mut [u64]) -> Option<usize> {
        let Some(pivot) = self.stabilizers.first_anticommuting(product) else {
            self.peek(product, outcomes);
            return None;
        };
        self.pivot.clear();
        self.pivot.extend(self.stabilizers.spread(pivot));
        let (pivot_block, pivot_bit) = (pivot / 64, 1 << (pivot % 64));
        let pivot_phase = self.phases[pivot_block].sum(pivot_bit) as u8;
        let (pivot_flips, later_flips) = self.flips[pivot * self.words..].split_at_mut(self.words);

        for block in 0..self.phases.len() {
            // The pivot is among these rows, and so is cleared.
            let rows = self.stabilizers.anticommuting(product, block);
            if rows != 0 {
                let mut reorderings = 0;
                for (cell, factor) in self.stabilizers.block_mut(block).zip(&self.pivot) {
                    reorderings ^= cell.to_array()[1] & factor.to_array()[0];
                    *cell ^= *factor & u64x2::splat(rows);
                }
                self.phases[block].high ^= reorderings & rows;
                self.phases[block].add(rows, pivot_phase);
                for row in bits::ones(&[rows]).map(|row| block * 64 + row).filter(|&row| row != pivot) {
                    bits::xor(&mut later_flips[(row - pivot - 1) * self.words..][..self.words], pivot_flips);
                }
            }
            // The old stabilizer becomes the pivot's destabilizer.
            let replaced = if block == pivot_block { pivot_bit } else { 0 };
            let rows = self.destabilizers.anticommuting(product, block) | replaced;
            if rows != 0 {
                for (cell, factor) in self.destabilizers.block_mut(block).zip(&self.pivot) {
                    *cell = (*cell & u64x2::splat(!replaced)) ^ (*factor & u64x2::splat(rows));
                }
            }
        }

        self.stabilizers.toggle(pivot, product);
        self.phases[pivot_block].low &= !pivot_bit;
        self.phases[pivot_block].high &= !pivot_bit;
        self.phases[pivot_block].add(pivot_bit, y_count(product) as u8);
        Some(pivot)
    }
}
