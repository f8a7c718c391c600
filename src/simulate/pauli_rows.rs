//! A list of Pauli strings without their signs, stored by site.
//!
//! A cell holds the X bits and the Z bits of 64 rows at one site, and is one SIMD register. A gate is then a
//! 4×4 map on the cells of two sites, and multiplying many rows by one is a masked XOR for each cell.

use crate::{
    circuit::{Axis, Clifford, Product},
    shots::bits,
};
use wide::u64x2;

/// For a Pauli on one site (bit 0 is X, bit 1 is Z), a cell with that Pauli in every row.
static EVERY_ROW: [u64x2; 4] = [
    u64x2::from_array([0, 0]),
    u64x2::from_array([!0, 0]),
    u64x2::from_array([0, !0]),
    u64x2::from_array([!0, !0]),
];

/// With `ONE_BLOCK` there are at most 64 rows, and the compiler drops the loops over blocks.
#[derive(Default)]
pub struct PauliRows<const ONE_BLOCK: bool> {
    blocks: usize,
    /// Indexed by `site * blocks + block`.
    cells: Vec<u64x2>,
}

impl<const ONE_BLOCK: bool> PauliRows<ONE_BLOCK> {
    /// Starts again with one row for each site: that site's `axis` Pauli.
    pub fn reset(&mut self, sites: usize, axis: Axis) {
        self.blocks = bits::words_for(sites);
        self.cells.clear();
        self.cells.resize(sites * self.blocks, u64x2::ZERO);
        (0..sites).for_each(|site| self.toggle(site, &[(site, axis)]));
    }

    /// How many groups of 64 rows there are.
    #[inline(always)]
    pub fn blocks(&self) -> usize {
        if ONE_BLOCK { 1 } else { self.blocks }
    }

    /// The X bits and the Z bits.
    #[inline(always)]
    pub fn cell(&self, site: usize, block: usize) -> [u64; 2] {
        self.cells[site * self.blocks() + block].to_array()
    }

    /// The rows of a block that anticommute with a product.
    #[inline(always)]
    pub fn anticommuting(&self, product: &Product, block: usize) -> u64 {
        let mut rows = 0;
        for &(site, axis) in product {
            let [x, z] = self.cell(site, block);
            rows ^= (z & bits::mask(axis != Axis::Z)) ^ (x & bits::mask(axis != Axis::X));
        }
        rows
    }

    #[inline(always)]
    pub fn first_anticommuting(&self, product: &Product) -> Option<usize> {
        for block in 0..self.blocks() {
            let rows = self.anticommuting(product, block);
            if rows != 0 {
                return Some(block * 64 + rows.trailing_zeros() as usize);
            }
        }
        None
    }

    /// Multiplies a row by a product.
    #[inline(always)]
    pub fn toggle(&mut self, row: usize, product: &Product) {
        for &(site, axis) in product {
            let index = site * self.blocks() + row / 64;
            self.cells[index] ^= EVERY_ROW[[1, 3, 2][axis as usize]] & u64x2::splat(1 << (row % 64));
        }
    }

    /// The rank over GF(2) of the rows, cut to some sites.
    pub fn rank(&self, sites: &[usize]) -> usize {
        let mut basis: Vec<(usize, Vec<u64>)> = Vec::new();
        for (&site, part) in sites.iter().flat_map(|site| [(site, 0), (site, 1)]) {
            let mut column: Vec<u64> = (0..self.blocks()).map(|block| self.cell(site, block)[part]).collect();
            for (pivot, earlier) in &basis {
                if bits::get(&column, *pivot) {
                    bits::xor(&mut column, earlier);
                }
            }
            let pivot = bits::ones(&column).next();
            basis.extend(pivot.map(|pivot| (pivot, column)));
        }
        basis.len()
    }

    #[inline(always)]
    pub fn apply(&mut self, gate: Clifford, [first, second]: [usize; 2]) {
        let blocks = self.blocks();
        let on_first = gate.images.map(|image| EVERY_ROW[usize::from(image & 3)]);
        let on_second = gate.images.map(|image| EVERY_ROW[usize::from(image >> 2 & 3)]);
        for block in 0..blocks {
            let ([x1, z1], [x2, z2]) = (self.cell(first, block), self.cell(second, block));
            let [x1, z1, x2, z2] = [x1, z1, x2, z2].map(u64x2::splat);
            let image = |of: [u64x2; 4]| (x1 & of[0]) ^ (z1 & of[1]) ^ (x2 & of[2]) ^ (z2 & of[3]);
            // The first site is written last, for a one-qubit gate, which names it twice.
            self.cells[second * blocks + block] = image(on_second);
            self.cells[first * blocks + block] = image(on_first);
        }
    }

    /// For each site, a cell with `row`'s Pauli there in every row.
    #[inline(always)]
    pub fn spread(&self, row: usize) -> impl Iterator<Item = u64x2> {
        self.cells.chunks_exact(self.blocks()).map(move |site| spread_lane(site[row / 64], row))
    }

    /// The cells of one block, site by site.
    #[inline(always)]
    pub fn block_mut(&mut self, block: usize) -> impl Iterator<Item = &mut u64x2> {
        let blocks = self.blocks();
        self.cells.chunks_exact_mut(blocks).map(move |site| &mut site[block])
    }

    /// Measures a product, when the rows are stabilizers and only the group they generate matters.
    #[inline(always)]
    pub fn project(&mut self, product: &Product) {
        let Some(pivot) = self.first_anticommuting(product) else { return };
        let blocks = self.blocks();
        let pivot_block = if ONE_BLOCK { 0 } else { pivot / 64 };
        // The pivot's own block comes last, since multiplying the pivot by itself clears it.
        for block in (pivot_block..blocks).rev() {
            let rows = self.anticommuting(product, block);
            if rows != 0 {
                for cells in self.cells.chunks_exact_mut(blocks) {
                    cells[block] ^= spread_lane(cells[pivot_block], pivot) & u64x2::splat(rows);
                }
            }
        }
        self.toggle(pivot, product);
    }
}

#[inline(always)]
fn spread_lane(cell: u64x2, row: usize) -> u64x2 {
    u64x2::ZERO - ((cell >> (row % 64) as u32) & u64x2::splat(1))
}
