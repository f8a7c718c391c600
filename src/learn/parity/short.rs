//! Keys of a few bits, found by trying them all. Unlike the random search, this covers the whole record and is not
//! slowed by noise.

use super::Column;
use crate::{
    error::Result,
    pace::Pace,
    shots::{Key, Shots, bits},
};

const MOST_BITS: usize = 4;

/// All pairs are tried up to so many, however few the shots: those of 7,746 measurements.
const LEAST_PAIRS: f64 = 3e7;

/// Each candidate is first tried on this many words of shots at least.
const LEAST_WORDS: usize = 4;

/// How many keys there are of exactly `length` out of `bits` measurements.
fn candidates(bits: usize, length: usize) -> f64 {
    (0..length).map(|chosen| bits.saturating_sub(chosen) as f64 / (chosen + 1) as f64).product()
}

/// Up to how many bits all keys are tried, given an effort in candidates.
pub fn longest(bits: usize, effort: f64) -> usize {
    let is_affordable = |&length: &usize| {
        candidates(bits, length) <= if length == 2 { effort.max(LEAST_PAIRS) } else { effort }
    };
    (2..=MOST_BITS).take_while(is_affordable).last().unwrap_or(1)
}

pub fn seconds(bits: usize, effort: f64) -> f64 {
    8e-9 * candidates(bits, longest(bits, effort))
}

/// The short key with the fewest errors, if they are fewer than `errors`. Of equals, the shortest.
pub async fn search(
    shots: &Shots,
    columns: &[Column],
    mut errors: usize,
    effort: f64,
    pace: &Pace<'_>,
) -> Result<Option<Key>> {
    let mut best = None;
    for length in 1..=longest(columns.len(), effort).min(columns.len()) {
        let affordable = (effort / candidates(columns.len(), length)) as usize;
        // On so many shots, a key that beats the best so far is six standard deviations ahead of guessing.
        let enough = 9.0 / (0.5 - errors as f64 / shots.count() as f64).powi(2);
        let words = affordable.min(enough as usize / 64 + 1).max(LEAST_WORDS).min(shots.labels.len());
        let screened = (64 * words).min(shots.count());
        let heads: Vec<u64> = columns
            .iter()
            .flat_map(|column| &shots.records.column(column.measurement)[..words])
            .copied()
            .collect();
        // All but the last of a candidate's columns, and the labels with them added.
        let (mut first, mut rest): (Vec<usize>, _) = ((0..length - 1).collect(), vec![0; words]);
        for round in 0_u64.. {
            rest.copy_from_slice(&shots.labels[..words]);
            first.iter().for_each(|&index| bits::xor(&mut rest, &heads[index * words..][..words]));
            let promising = promising(screened, shots.count(), errors);
            for (last, head) in
                heads.chunks_exact(words).enumerate().skip(first.last().map_or(0, |last| last + 1))
            {
                let misses = bits::distance(&rest, head);
                if misses.min(screened - misses) <= promising {
                    let chosen = first.iter().chain([&last]).map(|&index| columns[index].measurement);
                    let (key, own_errors) = with_better_constant(chosen.collect(), shots);
                    if own_errors < errors {
                        (best, errors) = (Some(key), own_errors);
                    }
                }
            }
            if !advance(&mut first, columns.len() - 1) {
                break;
            }
            if round % 64 == 0 {
                pace.pause_if_due().await?;
            }
        }
    }
    Ok(best)
}

/// The most misses in the first `screened` shots that earn a trial on all: three standard deviations better than
/// guessing, and not that much worse than the best key so far.
fn promising(screened: usize, shots: usize, errors: usize) -> usize {
    let (screened, rate) = (screened as f64, errors as f64 / shots as f64);
    (screened / 2.0 - 1.5 * screened.sqrt()).min(screened * rate + 3.0 * (screened * rate).sqrt()) as usize
}

fn with_better_constant(mut measurements: Vec<usize>, shots: &Shots) -> (Key, usize) {
    measurements.sort_unstable();
    let key = Key { measurements, flipped: false };
    let misses = bits::distance(&shots.records.parity(&key), &shots.labels);
    let hits = shots.count() - misses;
    (Key { flipped: hits < misses, ..key }, misses.min(hits))
}

/// Moves on to the next ascending choice of indices below `count`, if there is one.
fn advance(chosen: &mut [usize], count: usize) -> bool {
    let length = chosen.len();
    let Some(place) = (0..length).rfind(|&place| chosen[place] + length - place < count) else {
        return false;
    };
    let start = chosen[place] + 1;
    chosen[place..].iter_mut().zip(start..).for_each(|(index, next)| *index = next);
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_choice_comes_once() {
        for length in 0..=3 {
            let mut all = vec![Vec::from_iter(0..length)];
            let mut chosen = all[0].clone();
            while advance(&mut chosen, 7) {
                all.push(chosen.clone());
            }
            assert_eq!(all.len(), [1, 7, 21, 35][length]);
            assert_eq!(all.len() as f64, candidates(7, length).round());
            assert!(all.is_sorted_by(|earlier, later| earlier < later));
            assert!(all.iter().all(|chosen| chosen.is_sorted_by(|left, right| left < right && *right < 7)));
        }
    }
}
