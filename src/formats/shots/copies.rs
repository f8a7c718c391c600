//! Tells copies of a shot from honest repeats. A copy on each side of the held-out split would pass memory off as
//! skill, but short records must repeat, and each repeat is then a shot of its own.

use super::Rows;
use crate::{circuit::Seed, shots::bits};
use std::collections::BTreeMap;

/// By how many standard deviations each count must be moved, and still contradict independent shots.
const SIGMAS: f64 = 4.0;

/// So many different rows share a factor of two by chance once in a million files.
const ROWS_FOR_A_FACTOR: usize = 21;

/// The rank of the repeated rows is estimated from so many of them.
const RANKED_ROWS: usize = 64;

/// A row, by the index of its first occurrence, and how many shots have it.
type Kind = (usize, u64);

/// The rows with each shot once, if some were copies.
pub fn without_copies(rows: &Rows) -> Option<Rows> {
    let mut kinds = kinds(rows);
    let given = total(&kinds);
    if kinds.len() >= ROWS_FOR_A_FACTOR {
        let factor = kinds.iter().fold(0, |factor, &(_, count)| greatest_common_divisor(factor, count));
        kinds.iter_mut().for_each(|(_, count)| *count /= factor);
    }
    while let Some((copies, share)) = excess(&kinds) {
        let thinned = |count: u64| if count <= copies { 1 } else { (count as f64 * share).round() as u64 };
        kinds.iter_mut().for_each(|(_, count)| *count = thinned(*count));
    }
    if are_resampled(rows, &kinds) {
        kinds.iter_mut().for_each(|(_, count)| *count = 1);
    }
    (total(&kinds) < given).then(|| {
        let mut kept = Rows::new(rows.width);
        kinds.sort_unstable();
        kinds.iter().for_each(|&(first, count)| kept.push(Some(count)).copy_from_slice(rows.row(first)));
        kept
    })
}

fn total(kinds: &[Kind]) -> f64 {
    kinds.iter().map(|&(_, count)| count as f64).sum()
}

fn greatest_common_divisor(left: u64, right: u64) -> u64 {
    if right == 0 { left } else { greatest_common_divisor(right, left % right) }
}

fn hash(words: impl Iterator<Item = u64>) -> u64 {
    words.fold(Seed(0), Seed::child).0
}

/// The different rows, in an order that has nothing to do with the file's.
fn kinds(rows: &Rows) -> Vec<Kind> {
    let occurring = rows.counted().enumerate().filter(|&(_, (_, count))| count > 0);
    let mut hashed: Vec<_> = occurring.map(|(index, (row, _))| (hash(row.iter().copied()), index)).collect();
    hashed.sort_unstable();
    let kind = |equal: &[(u64, usize)]| {
        (equal[0].1, equal.iter().fold(0, |sum: u64, &(_, index)| sum.saturating_add(rows.count(index))))
    };
    hashed.chunk_by(|left, right| left.0 == right.0).map(kind).collect()
}

/// The least m such that too many rows occur exactly m times, and the share of shots that are then no copies.
///
/// Let f(m) rows occur m times. For independent shots from any distribution, the counts are Poisson's, and
/// m·f(m)² ≤ (m + 1)·f(m − 1)·f(m + 1) in expectation, by Cauchy and Schwarz.
fn excess(kinds: &[Kind]) -> Option<(u64, f64)> {
    let mut rows_by_count = BTreeMap::<u64, f64>::new();
    kinds.iter().for_each(|&(_, count)| *rows_by_count.entry(count).or_default() += 1.0);
    let rows_with = |count: u64| rows_by_count.get(&count).copied().unwrap_or(0.0);
    // The root of a count has a standard deviation of ½.
    let most = |count: u64| rows_with(count).sqrt() + SIGMAS / 2.0;
    let (&copies, &copied) = rows_by_count.range(2..u64::MAX).find(|&(&count, rows)| {
        let least = (rows.sqrt() - SIGMAS / 2.0).max(0.0);
        least * least > (1.0 + 1.0 / count as f64).sqrt() * most(count - 1) * most(count + 1)
    })?;
    Some((copies, (rows_with(1) + copied) / (rows_with(1) + copies as f64 * copied)))
}

/// Shots drawn again from a list have Poisson's counts too. But honest repeats come either from a small affine
/// space, as a noiseless Clifford circuit's do, or along with rows that are nearly equal.
fn are_resampled(rows: &Rows, kinds: &[Kind]) -> bool {
    let repeated: Vec<&Kind> = kinds.iter().filter(|&&(_, count)| count > 1).collect();
    let pairs: f64 = repeated.iter().map(|&&(_, count)| count as f64 * (count - 1) as f64).sum();
    let rank = affine_rank(repeated.iter().take(RANKED_ROWS).map(|&&(first, _)| rows.row(first)));
    let expected_pairs = total(kinds).powi(2) / libm::exp2(rank as f64);
    pairs > 100.0 * expected_pairs && 4 * nearly_equal(rows, kinds) < repeated.len()
}

fn affine_rank<'a>(mut rows: impl Iterator<Item = &'a [u64]>) -> usize {
    let Some(origin) = rows.next() else { return 0 };
    let mut basis: Vec<(usize, Vec<u64>)> = Vec::new();
    for row in rows {
        let mut rest = row.to_vec();
        bits::xor(&mut rest, origin);
        for (pivot, vector) in &basis {
            if bits::get(&rest, *pivot) {
                bits::xor(&mut rest, vector);
            }
        }
        let pivot = bits::ones(&rest).next();
        basis.extend(pivot.map(|pivot| (pivot, rest)));
    }
    basis.len()
}

/// How many different rows become equal to another when a quarter of their bits is hidden, over all quarters.
fn nearly_equal(rows: &Rows, kinds: &[Kind]) -> usize {
    let merged = |quarter: usize| {
        let mut shown = vec![u64::MAX; bits::words_for(rows.width)];
        (rows.width * quarter / 4..rows.width * (quarter + 1) / 4)
            .for_each(|bit| bits::flip(&mut shown, bit));
        let masked =
            |&(first, _): &Kind| hash(rows.row(first).iter().zip(&shown).map(|(row, shown)| row & shown));
        let mut hashes: Vec<u64> = kinds.iter().map(masked).collect();
        hashes.sort_unstable();
        hashes.dedup();
        kinds.len() - hashes.len()
    };
    (0..4).map(merged).sum()
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::{
        circuit::{Axis, Brickwork, GateSet, Noise},
        simulate::{self, Batch},
    };
    use rand::{Rng, RngExt, seq::IndexedRandom};

    fn rows_of(width: usize, values: &[u64]) -> Rows {
        let mut rows = Rows::new(width);
        values.iter().for_each(|&value| rows.push(None)[0] = value);
        rows
    }

    fn random(width: usize, count: usize) -> Vec<u64> {
        let mut rng = Seed(width as u64).generator();
        (0..count).map(|_| rng.next_u64() >> (64 - width)).collect()
    }

    fn shots_kept(width: usize, values: &[u64]) -> usize {
        without_copies(&rows_of(width, values)).map_or(values.len(), |rows| rows.shots() as usize)
    }

    #[test]
    fn a_file_listed_several_times_counts_once() {
        for (width, count) in [(6, 600), (11, 600), (16, 5_000), (45, 18), (45, 600)] {
            for times in [2, 3, 50] {
                assert_eq!(shots_kept(width, &random(width, count).repeat(times)), count, "{width} {times}");
            }
        }
    }

    #[test]
    fn a_batch_listed_twice_counts_once() {
        for (width, batch, tolerance) in [(45, 40, 0), (45, 1_000, 0), (18, 500, 20), (13, 1_500, 300)] {
            let values = random(width, 2_000);
            let kept = shots_kept(width, &[&values, &values[..batch]].concat());
            assert!(kept.abs_diff(2_000) <= tolerance, "{width} {batch}: {kept}");
        }
    }

    #[test]
    fn long_records_drawn_again_from_a_list_count_once() {
        let (values, mut rng) = (random(40, 300), Seed(1).generator());
        for count in [300, 3_000] {
            let mut drawn: Vec<u64> = (0..count).map(|_| *values.choose(&mut rng).unwrap()).collect();
            let kept = shots_kept(40, &drawn);
            drawn.sort_unstable();
            drawn.dedup();
            assert_eq!(kept, drawn.len());
        }
    }

    #[test]
    fn honest_repeats_all_count() {
        let mut rng = Seed(2).generator();
        for index in 0..600 {
            let gates = [GateSet::Clifford, GateSet::Haar, GateSet::Ising][index % 3];
            let error = [0.0, 0.0, 1e-4, 1e-3, 0.02][index % 5];
            let circuit = Brickwork {
                gates,
                noise: Noise {
                    readout: error,
                    depolarize: if gates == GateSet::Clifford { error } else { 0.0 },
                },
                ..Brickwork::new(Seed(index as u64), 4, rng.random_range(1..8), rng.random())
            };
            let batch = [Batch::new(Axis::Z, *[30, 300, 3_000].choose(&mut rng).unwrap())];
            let shots = simulate::sample(&circuit, &batch, &mut rng).remove(0).shots;
            let length = shots.records.places().len();
            let value = |shot| {
                let record = (0..length).map(|bit| shots.records.bit(shot, bit));
                record.fold(u64::from(shots.label(shot)), |value, bit| value << 1 | u64::from(bit))
            };
            let values: Vec<u64> = (0..shots.count()).map(value).collect();
            assert_eq!(shots_kept(length + 1, &values), values.len(), "circuit {index}");
        }
        let two_charges: Vec<u64> =
            (0..5_000).map(|_| 1 << rng.random_range(0..40) ^ 1 << rng.random_range(0..40)).collect();
        assert_eq!(shots_kept(40, &two_charges), 5_000);
    }
}
