//! Unsigned stabilizers of a long chain, where most rows are short.
//!
//! As in [`super::pauli_rows`], a cell holds the X and Z bits of a block of 64 rows at one site. Here a block's
//! rows are neighbours of like length, so only a few blocks have anything in a given segment of the chain, and
//! only those tiles are visited. Gates and measurements lengthen the rows; every so often they are clipped and
//! grouped again.

mod strings;

use super::{
    pauli_rows::{GateMasks, anticommuting, pauli_cell, spread_lane},
    stabilizers::Rows,
};
use crate::{
    circuit::{Clifford, Product},
    shots::bits,
};
use strings::Strings;
use wide::u64x2;

/// Sites in a segment.
const SEGMENT: usize = 16;

/// Segments in a word of a string.
const PER_WORD: usize = 32 / SEGMENT;

/// Rows are grouped with others below the same one of these lengths, in bits.
const LENGTH_CLASSES: [u32; 3] = [64, 1024, u32::MAX];

/// Rows are regrouped when running has taken this many times the work that the last regrouping did.
const PATIENCE: usize = 4;

type Tile = [u64x2; SEGMENT];

#[derive(Default)]
pub struct Banded {
    segments: usize,
    /// Indexed by `block * segments + segment`.
    tiles: Vec<Tile>,
    /// For each tile, at least the rows that have a Pauli in it.
    occupied: Vec<u64>,
    /// For each segment, the blocks whose tiles are in use.
    blocks_at: Vec<Vec<u32>>,
    /// For each block, the segments that hold all of those.
    spans: Vec<std::ops::Range<usize>>,
    /// For each row, about how long it is, less the growth that all rows have had.
    lengths: Vec<i32>,
    growth: i32,
    /// The blocks that the measurement in hand anticommutes with, and their rows that do.
    hits: Vec<(usize, u64)>,
    strings: Strings,
    /// Whether `strings` are the rows, clipped.
    is_clipped: bool,
    /// The work to do before regrouping, in about nanoseconds.
    credit: isize,
}

impl Banded {
    /// Marks rows as having a Pauli in a tile, and gives the tile.
    #[inline(always)]
    fn occupy(&mut self, block: usize, segment: usize, rows: u64) -> &mut Tile {
        let index = block * self.segments + segment;
        if self.occupied[index] == 0 {
            self.list(block, segment);
        }
        self.occupied[index] |= rows;
        &mut self.tiles[index]
    }

    #[inline(never)]
    fn list(&mut self, block: usize, segment: usize) {
        if !self.blocks_at[segment].contains(&(block as u32)) {
            self.blocks_at[segment].push(block as u32);
            let span = &mut self.spans[block];
            *span = span.start.min(segment)..span.end.max(segment + 1);
        }
    }

    #[inline(always)]
    fn cell(&self, block: usize, site: usize) -> u64x2 {
        self.tiles[block * self.segments + site / SEGMENT][site % SEGMENT]
    }

    /// A gate that joins two segments can carry a block's rows into a tile that was not in use.
    #[inline(never)]
    fn apply_across(&mut self, masks: &GateMasks, sites: [usize; 2]) {
        let segments = sites.map(|site| site / SEGMENT);
        for side in 0..2 {
            for index in 0..self.blocks_at[segments[side]].len() {
                let block = self.blocks_at[segments[side]][index] as usize;
                let [x, z] = self.cell(block, sites[side]).to_array();
                if x | z != 0 {
                    self.occupy(block, segments[1 - side], x | z);
                }
            }
        }
        for &block in &self.blocks_at[segments[0]] {
            let [first, second] = segments.map(|segment| block as usize * self.segments + segment);
            let images = masks.images(sites.map(|site| self.cell(block as usize, site)));
            (self.tiles[first][sites[0] % SEGMENT], self.tiles[second][sites[1] % SEGMENT]) = images.into();
        }
    }

    /// Lists the rows that anticommute with a product, and says whether there are any.
    #[inline(always)]
    fn find_hits(&mut self, product: &Product) -> bool {
        self.hits.clear();
        for (index, &(site, _)) in product.iter().enumerate() {
            for &block in &self.blocks_at[site / SEGMENT] {
                let is_seen = |&(earlier, _): &(usize, _)| self.blocks_at[earlier / SEGMENT].contains(&block);
                let rows = anticommuting(product, |site| self.cell(block as usize, site));
                if rows != 0 && !product[..index].iter().any(is_seen) {
                    self.hits.push((block as usize, rows));
                }
            }
        }
        !self.hits.is_empty()
    }

    /// Multiplies every hit by the shortest, which clears that one, and returns its row.
    #[inline(never)]
    fn eliminate(&mut self) -> usize {
        let mut shortest = i64::MAX;
        for &(block, mut rows) in &self.hits {
            while rows != 0 {
                let row = 64 * block + rows.trailing_zeros() as usize;
                shortest = shortest.min(i64::from(self.lengths[row]) << 32 | row as i64);
                rows &= rows - 1;
            }
        }
        let pivot = shortest as u32 as usize;
        let (hits, first, bit) =
            (std::mem::take(&mut self.hits), pivot / 64 * self.segments, 1 << (pivot % 64));
        for segment in self.spans[pivot / 64].clone() {
            if self.occupied[first + segment] & bit == 0 {
                continue;
            }
            let (mut factor, mut any) = ([u64x2::ZERO; SEGMENT], u64x2::ZERO);
            for (factor, &cell) in factor.iter_mut().zip(&self.tiles[first + segment]) {
                *factor = spread_lane(cell, pivot);
                any |= *factor;
            }
            if any.to_array() != [0; 2] {
                for &(block, rows) in &hits {
                    let tile = self.occupy(block, segment, rows);
                    tile.iter_mut()
                        .zip(&factor)
                        .for_each(|(cell, &factor)| *cell ^= factor & u64x2::splat(rows));
                }
            }
            self.occupied[first + segment] &= !bit;
            self.credit -= (SEGMENT * (1 + hits.len()) / 2) as isize;
        }
        (self.hits, self.lengths[pivot]) = (hits, -self.growth);
        pivot
    }

    fn clear_tiles(&mut self) {
        for (segment, blocks) in self.blocks_at.iter_mut().enumerate() {
            for index in blocks.drain(..).map(|block| block as usize * self.segments + segment) {
                (self.tiles[index], self.occupied[index]) = ([u64x2::ZERO; SEGMENT], 0);
            }
        }
        self.spans.fill(std::ops::Range { start: usize::MAX, end: 0 });
    }

    /// Copies the rows out as strings, and clips them.
    fn clip(&mut self) {
        self.strings.clear();
        let mut squares: Vec<[u64; 64]> = Vec::new();
        for (block, span) in self.spans.iter().enumerate().filter(|(_, span)| !span.is_empty()) {
            let words = span.start / PER_WORD..span.end.div_ceil(PER_WORD);
            let (mut starts, mut ends) = ([0; 64], [0; 64]);
            let (mut seen, mut rows_in) = (0, Vec::new());
            squares.clear();
            for word in words.clone() {
                let tiles =
                    block * self.segments + word * PER_WORD..block * self.segments + (word + 1) * PER_WORD;
                let rows = self.occupied[tiles.clone()].iter().fold(0, |rows, more| rows | more);
                bits::ones(&[rows & !seen]).for_each(|row| starts[row] = squares.len());
                seen |= rows;
                rows_in.push(rows);
                squares.push([0; 64]);
                if let Some(square) = squares.last_mut().filter(|_| rows != 0) {
                    square.copy_from_slice(bytemuck::cast_slice(&self.tiles[tiles]));
                    bits::transpose(square);
                    self.strings.work += 400;
                }
            }
            for (index, &rows) in rows_in.iter().enumerate().rev() {
                bits::ones(&[rows & seen]).for_each(|row| ends[row] = index + 1);
                seen &= !rows;
            }
            for row in 0..64 {
                let own = squares[starts[row]..ends[row]].iter().map(|square| square[row]);
                self.strings.push(words.start + starts[row], own);
            }
        }
        self.strings.clip(2 * SEGMENT * self.segments);
        self.is_clipped = true;
    }

    /// Makes the strings the rows.
    fn group(&mut self) {
        self.clear_tiles();
        let mut extents = Vec::with_capacity(self.strings.extents.len());
        for (shorter, longer) in [0].into_iter().chain(LENGTH_CLASSES).zip(LENGTH_CLASSES) {
            extents.extend(
                self.strings.extents.iter().filter(|extent| (shorter..longer).contains(&extent.length())),
            );
        }
        let mut squares: Vec<[u64; 64]> = Vec::new();
        for (block, extents) in extents.chunks(64).enumerate() {
            let spans = extents.iter().map(strings::Extent::words);
            let words =
                spans.fold((usize::MAX, 0), |(start, end), span| (span.start.min(start), span.end.max(end)));
            squares.clear();
            squares.resize(words.1 - words.0, [0; 64]);
            for (row, extent) in extents.iter().enumerate() {
                self.lengths[64 * block + row] = extent.length() as i32 - self.growth;
                extent
                    .words()
                    .for_each(|word| squares[word - words.0][row] = self.strings.word(extent, word));
            }
            for (word, square) in
                (words.0..).zip(&mut squares).filter(|(_, square)| square.iter().any(|&row| row != 0))
            {
                bits::transpose(square);
                for (segment, cells) in (word * PER_WORD..).zip(square.chunks_exact(2 * SEGMENT)) {
                    let rows = cells.iter().fold(0, |rows, more| rows | more);
                    if rows != 0 {
                        bytemuck::cast_slice_mut(self.occupy(block, segment, rows)).copy_from_slice(cells);
                    }
                }
            }
        }
        self.credit = (PATIENCE * (std::mem::take(&mut self.strings.work) + 30 * extents.len())) as isize / 4;
    }

    /// The first and last site of each row in the clipped gauge.
    pub fn arcs(&mut self) -> Vec<[usize; 2]> {
        self.clip();
        self.strings
            .extents
            .iter()
            .map(|extent| [extent.first, extent.last].map(|bit| bit as usize / 2))
            .collect()
    }
}

impl Rows for Banded {
    fn reset(&mut self, sites: usize, is_mixed: bool) {
        self.clear_tiles();
        let per_site = 1 + usize::from(is_mixed);
        let blocks = bits::words_for(per_site * sites);
        self.segments = sites.div_ceil(32) * PER_WORD;
        self.tiles.resize(blocks * self.segments, [u64x2::ZERO; SEGMENT]);
        self.occupied.resize(blocks * self.segments, 0);
        self.blocks_at.resize(self.segments, Vec::new());
        self.spans.resize(blocks, std::ops::Range { start: usize::MAX, end: 0 });
        self.lengths.clear();
        self.lengths.resize(64 * blocks, 0);
        for row in 0..per_site * sites {
            let (site, bit) = (row / per_site, 1 << (row % 64));
            let part = if row % per_site == 0 { [0, bit] } else { [bit, 0] };
            self.occupy(row / 64, site / SEGMENT, bit)[site % SEGMENT] |= u64x2::from_array(part);
        }
        (self.growth, self.is_clipped, self.credit) = (0, false, (PATIENCE * 60 * sites) as isize);
    }

    #[inline(always)]
    fn apply(&mut self, gate: Clifford, sites: [usize; 2]) {
        let (masks, segment) = (GateMasks::of(gate), sites[0] / SEGMENT);
        if segment != sites[1] / SEGMENT {
            return self.apply_across(&masks, sites);
        }
        let [first, second] = sites.map(|site| site % SEGMENT);
        for &block in &self.blocks_at[segment] {
            let tile = &mut self.tiles[block as usize * self.segments + segment];
            let [on_first, on_second] = masks.images([tile[first], tile[second]]);
            // The first site is written last, for a one-qubit gate, which names it twice.
            tile[second] = on_second;
            tile[first] = on_first;
        }
    }

    #[inline(always)]
    fn project(&mut self, product: &Product) {
        if self.find_hits(product) {
            let pivot = self.eliminate();
            for &(site, axis) in product {
                self.occupy(pivot / 64, site / SEGMENT, 1 << (pivot % 64))[site % SEGMENT] ^=
                    pauli_cell(axis, pivot);
            }
        }
    }

    fn end_step(&mut self) {
        (self.growth, self.is_clipped) = (self.growth + 2, false);
        self.credit -= (SEGMENT * self.blocks_at.iter().map(Vec::len).sum::<usize>()) as isize;
        if self.credit < 0 {
            self.clip();
            self.group();
        }
    }

    fn commutes(&mut self, product: &Product) -> bool {
        !self.find_hits(product)
    }

    fn ranks(&mut self, region: &[usize]) -> Vec<usize> {
        if !self.is_clipped {
            self.clip();
            self.group();
        }
        let (mut mask, mut cut) = (vec![0_u64; self.segments / PER_WORD], Strings::default());
        region.iter().for_each(|site| mask[site / 32] |= 3 << (site % 32 * 2));
        for extent in &self.strings.extents {
            cut.push(
                extent.words().start,
                extent.words().map(|word| self.strings.word(extent, word) & mask[word]),
            );
        }
        // Once no two start on one bit, the rank up to a site is the number that have started.
        cut.reduce::<false>(64 * mask.len());
        let mut started = 0;
        let rank = |&site: &usize| {
            started +=
                cut.extents[started..].iter().take_while(|extent| extent.first as usize / 2 <= site).count();
            started
        };
        region.iter().map(rank).collect()
    }
}
