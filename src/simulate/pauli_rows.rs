//! A list of Pauli strings without their signs, stored by site.
//!
//! A cell holds the X bits and the Z bits of 64 rows at one site, and is one SIMD register. A gate is then a
//! 4×4 map on the cells of two sites, and multiplying many rows by one is a masked XOR for each cell.

use super::stabilizers::Rows;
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

/// A cell with an axis's Pauli in one row.
#[inline(always)]
pub fn pauli_cell(axis: Axis, row: usize) -> u64x2 {
    EVERY_ROW[[1, 3, 2][axis as usize]] & u64x2::splat(1 << (row % 64))
}

/// The rows of a block that anticommute with a product, given its cell at each site.
#[inline(always)]
pub fn anticommuting(product: &Product, cell: impl Fn(usize) -> u64x2) -> u64 {
    let mut rows = 0;
    for &(site, axis) in product {
        let [x, z] = cell(site).to_array();
        rows ^= (z & bits::mask(axis != Axis::Z)) ^ (x & bits::mask(axis != Axis::X));
    }
    rows
}

/// For each of a gate's two sites, what X₁, Z₁, X₂ and Z₂ become there.
pub struct GateMasks([[u64x2; 4]; 2]);

impl GateMasks {
    #[inline(always)]
    pub fn of(Clifford { images: [x1, z1, x2, z2], .. }: Clifford) -> Self {
        let mask = |image: u8| EVERY_ROW[usize::from(image & 3)];
        Self([
            [mask(x1), mask(z1), mask(x2), mask(z2)],
            [mask(x1 >> 2), mask(z1 >> 2), mask(x2 >> 2), mask(z2 >> 2)],
        ])
    }

    #[inline(always)]
    pub fn images(&self, [first, second]: [u64x2; 2]) -> [u64x2; 2] {
        let ([x1, z1], [x2, z2]) = (first.to_array(), second.to_array());
        let [x1, z1, x2, z2] = [u64x2::splat(x1), u64x2::splat(z1), u64x2::splat(x2), u64x2::splat(z2)];
        let image = |of: &[u64x2; 4]| (x1 & of[0]) ^ (z1 & of[1]) ^ (x2 & of[2]) ^ (z2 & of[3]);
        [image(&self.0[0]), image(&self.0[1])]
    }
}

/// With `ONE_BLOCK` there are at most 64 rows, and the compiler drops the loops over blocks.
#[derive(Default)]
pub struct PauliRows<const ONE_BLOCK: bool> {
    blocks: usize,
    /// Indexed by `site * blocks + block`.
    cells: Vec<u64x2>,
}

impl<const ONE_BLOCK: bool> PauliRows<ONE_BLOCK> {
    /// Starts again with a row for each of some Paulis on each site.
    pub fn fill(&mut self, sites: usize, axes: &[Axis]) {
        self.blocks = bits::words_for(sites * axes.len());
        assert!(!ONE_BLOCK || self.blocks == 1);
        self.cells.clear();
        self.cells.resize(sites * self.blocks, u64x2::ZERO);
        for (index, &axis) in axes.iter().enumerate() {
            (0..sites).for_each(|site| self.toggle(index * sites + site, &[(site, axis)]));
        }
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
        anticommuting(product, |site| self.cells[site * self.blocks() + block])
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
            self.cells[index] ^= pauli_cell(axis, row);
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
}

impl<const ONE_BLOCK: bool> Rows for PauliRows<ONE_BLOCK> {
    fn reset(&mut self, sites: usize, is_mixed: bool) {
        self.fill(sites, if is_mixed { &[Axis::Z, Axis::X] } else { &[Axis::Z] });
    }

    #[inline(always)]
    fn apply(&mut self, gate: Clifford, [first, second]: [usize; 2]) {
        let (blocks, masks) = (self.blocks(), GateMasks::of(gate));
        for block in 0..blocks {
            let (first, second) = (first * blocks + block, second * blocks + block);
            let [on_first, on_second] = masks.images([self.cells[first], self.cells[second]]);
            // The first site is written last, for a one-qubit gate, which names it twice.
            self.cells[second] = on_second;
            self.cells[first] = on_first;
        }
    }

    #[inline(always)]
    fn commutes(&mut self, product: &Product) -> bool {
        self.first_anticommuting(product).is_none()
    }

    /// Reduces each column by those before it. Entry r of the basis is a column whose first row is r, or zero.
    fn ranks(&mut self, region: &[usize]) -> Vec<usize> {
        let blocks = self.blocks();
        let (mut basis, mut column, mut rank) = (vec![0; 64 * blocks * blocks], vec![0; blocks], 0);
        let mut is_independent = |site: usize, part: usize| {
            (0..blocks).for_each(|block| column[block] = self.cell(site, block)[part]);
            for block in 0..blocks {
                while column[block] != 0 {
                    let earlier = &mut basis
                        [(64 * block + column[block].trailing_zeros() as usize) * blocks..][..blocks];
                    if earlier[block] == 0 {
                        earlier.copy_from_slice(&column[..blocks]);
                        return 1;
                    }
                    (block..blocks).for_each(|later| column[later] ^= earlier[later]);
                }
            }
            0
        };
        let rank_after = |&site: &usize| {
            rank += is_independent(site, 0) + is_independent(site, 1);
            rank
        };
        region.iter().map(rank_after).collect()
    }

    #[inline(always)]
    fn project(&mut self, product: &Product) {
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

/// A cell with one row's Pauli in every row.
#[inline(always)]
pub fn spread_lane(cell: u64x2, row: usize) -> u64x2 {
    u64x2::ZERO - ((cell >> (row % 64) as u32) & u64x2::splat(1))
}
