//! Keys that explain most shots: information-set decoding.
//!
//! A trial solves for the key on a few shots chosen at random. It finds the key if at most two of those were
//! struck by an error (the variant of Lee and Brickell), which further shots in the same words then confirm.

use super::{CONSTANT, Column, distance, key_of, short, sort_columns, stage};
use crate::{
    circuit::Generator,
    error::Result,
    learn::{Calibration, Prediction, Stage, Task},
    pace::Pace,
    shots::{Key, Shots, bits},
};
use rand::RngExt;

/// The random search reads this many measurements at most: those nearest the light cone.
const MOST_COLUMNS: usize = 383;

/// Candidates are compared on this many shots at most.
const MOST_SHOTS: usize = 16_384;

/// Candidates tried on one axis for each shot given. More shots show that more effort is worth it.
const EFFORT: f64 = 1_200.0;

/// Until a key is found, searches are sized for one that is wrong this often.
const WORST_ERROR_RATE: f64 = 0.3;

/// A sum of columns on a trial's shots, and which columns it is the sum of.
#[derive(Clone, Copy)]
struct Sum<const WORDS: usize, const TAGS: usize> {
    shots: [u64; WORDS],
    columns: [u64; TAGS],
}

impl<const WORDS: usize, const TAGS: usize> Sum<WORDS, TAGS> {
    #[inline(always)]
    fn add_if(&mut self, condition: bool, other: &Self) {
        let mask = bits::mask(condition);
        self.shots.iter_mut().zip(other.shots).for_each(|(word, other)| *word ^= other & mask);
        self.columns.iter_mut().zip(other.columns).for_each(|(word, other)| *word ^= other & mask);
    }

    #[inline(always)]
    fn plus(mut self, other: &Self) -> Self {
        self.add_if(true, other);
        self
    }
}

/// One axis's search.
struct Search {
    shots: Shots,
    /// The constant, and then the record's columns in the order of the search, each of `shots.labels.len()` words.
    columns: Vec<u64>,
    /// The fewest errors of any key so far; at first, the most that chance cannot explain.
    errors: usize,
    best: Option<Vec<usize>>,
    /// The rest of the effort, in candidates.
    budget: f64,
    /// And that for short keys, which come last.
    short_effort: f64,
}

impl Search {
    fn new(shots: Shots, order: &[Column], shots_given: f64) -> Self {
        let (budget, short_effort) = (budget(shots_given), effort_for_short_keys(shots_given));
        let mut columns = shots.records.parity(&Key { measurements: Vec::new(), flipped: true });
        order.iter().for_each(|column| columns.extend_from_slice(shots.records.column(column.measurement)));
        // The best of n coin-tossing candidates is ahead by √(2 ln n) standard deviations.
        let candidates = libm::log(budget).min(order.len() as f64 * std::f64::consts::LN_2 + 1.0);
        let count = shots.count() as f64;
        let errors = (count - ((2.0 * candidates).sqrt() + 1.0) * count.sqrt()) / 2.0;
        Self { shots, columns, errors: errors.max(0.0) as usize, best: None, budget, short_effort }
    }

    fn error_rate(&self) -> f64 {
        self.errors as f64 / self.shots.count() as f64
    }

    /// Enough trials to meet a key among the first `unknowns` columns several times, if there is one.
    fn trials_needed(&self, unknowns: usize) -> f64 {
        let (rate, n) = (self.error_rate().clamp(0.01, WORST_ERROR_RATE), unknowns as f64);
        let odds = rate / (1.0 - rate);
        6.0 / (libm::pow(1.0 - rate, n) * (1.0 + n * odds + n * (n - 1.0) / 2.0 * odds * odds))
    }

    /// Keeps a candidate if it beats the best on all shots. Of equals, the one with earlier columns stays.
    fn consider(&mut self, tags: &[u64]) {
        let mut residual = self.shots.labels.clone();
        let words = residual.len();
        bits::ones(tags)
            .for_each(|column| bits::xor(&mut residual, &self.columns[column * words..][..words]));
        let errors = bits::count_ones(&residual);
        if errors < self.errors {
            (self.errors, self.best) = (errors, Some(bits::ones(tags).collect()));
        }
    }

    fn trials<const WORDS: usize, const TAGS: usize>(
        &mut self,
        unknowns: usize,
        trials: usize,
        rng: &mut Generator,
    ) {
        let words = self.shots.labels.len();
        let mut basis: Vec<(usize, Sum<WORDS, TAGS>)> = Vec::with_capacity(unknowns);
        for _ in 0..trials {
            let first = rng.random_range(0..words as u32) as usize;
            let gather = |vector: &[u64]| {
                let word = |index| if index < words { vector[(first + index) % words] } else { 0 };
                Sum { shots: std::array::from_fn(word), columns: [0; TAGS] }
            };
            let mut residual = gather(&self.shots.labels);
            basis.clear();
            for (index, column) in self.columns.chunks_exact(words).take(unknowns).enumerate() {
                let mut sum = gather(column);
                bits::flip(&mut sum.columns, index);
                // Each pivot is set in its own basis vector only, so the tests need not wait for the sums.
                let original = sum.shots;
                basis.iter().for_each(|(pivot, other)| sum.add_if(bits::get(&original, *pivot), other));
                let Some(pivot) = random_one(&sum.shots, rng) else { continue };
                basis.iter_mut().for_each(|(_, other)| other.add_if(bits::get(&other.shots, pivot), &sum));
                residual.add_if(bits::get(&residual.shots, pivot), &sum);
                basis.push((pivot, sum));
            }

            let used = gather(&self.columns[..words]).shots.iter().map(|word| word.count_ones()).sum::<u32>();
            let checks = f64::from(used) - basis.len() as f64;
            let rate = self.error_rate();
            let promising = (checks / 2.0 - 1.8 * checks.sqrt())
                .min(checks * rate + (checks * rate).sqrt())
                .max(0.0) as usize
                + 2;
            let zero = [0; WORDS];
            if bits::distance(&residual.shots, &zero) <= promising {
                self.consider(&residual.columns);
            }
            for (index, (_, first)) in basis.iter().enumerate() {
                let single = residual.plus(first);
                if bits::distance(&single.shots, &zero) <= promising {
                    self.consider(&single.columns);
                }
                for (_, second) in &basis[..index] {
                    if bits::distance(&single.shots, &second.shots) <= promising {
                        self.consider(&single.plus(second).columns);
                    }
                }
            }
        }
    }

    /// Searches the first `unknowns` columns with at most `share` of the remaining effort.
    async fn run(&mut self, unknowns: usize, share: f64, rng: &mut Generator, pace: &Pace<'_>) -> Result<()> {
        let per_trial = (unknowns * unknowns / 2 + 10 * unknowns) as f64;
        let (mut done, most) = (0.0, (share * self.budget / per_trial).max(4.0));
        while done < most.min(self.trials_needed(unknowns)) {
            let trials = (most.min(self.trials_needed(unknowns)) - done).min(32.0).ceil();
            if unknowns <= 128 {
                self.trials::<4, 2>(unknowns, trials as usize, rng);
            } else {
                self.trials::<8, 6>(unknowns, trials as usize, rng);
            }
            done += trials;
            pace.pause_if_due().await?;
        }
        self.budget = (self.budget - done * per_trial).max(0.0);
        Ok(())
    }
}

/// A set bit, searched from a random place on.
fn random_one<const WORDS: usize>(words: &[u64; WORDS], rng: &mut Generator) -> Option<usize> {
    let start = rng.random::<u32>() as usize % (64 * WORDS);
    let word = (0..WORDS).map(|step| (start / 64 + step) % WORDS).find(|&word| words[word] != 0)?;
    Some(64 * word + (start + words[word].rotate_right(start as u32 % 64).trailing_zeros() as usize) % 64)
}

/// The columns by when the light cone reaches them, and the lengths of the prefixes to search: each further
/// column makes a trial likelier to fail, so short prefixes come first.
fn search_order(task: &Task, columns: &[Column]) -> (Vec<Column>, Vec<usize>) {
    let reached = |column: &Column| {
        let place = task.places()[column.measurement];
        place.step.max(distance(place) - 1)
    };
    let mut order = columns.to_vec();
    sort_columns(&mut order, &|column| [reached(column), distance(task.places()[column.measurement]), 0]);
    order.truncate(MOST_COLUMNS);
    let mut prefixes: Vec<usize> = Vec::new();
    for length in 1..=order.len() {
        let last = prefixes.last().copied().unwrap_or(0);
        let ends_level = order.get(length).is_none_or(|next| reached(next) > reached(&order[length - 1]));
        if length == order.len()
            || (ends_level && length > last + last / 10)
            || length >= last + last / 2 + 12
        {
            prefixes.push(length);
        }
    }
    (order, if prefixes.is_empty() { vec![0] } else { prefixes })
}

/// What a report must say of a search among so many measurements.
pub fn caveat(bits: usize) -> Option<String> {
    (bits > MOST_COLUMNS).then(|| {
        format!(
            "Under noise, parity looks for long keys only among the {MOST_COLUMNS} measurements nearest the light cone, \
             or the middle of a record without places. The rest were searched for short keys alone."
        )
    })
}

pub fn seconds(bits: f64, shots: f64) -> f64 {
    4e-9 * budget(shots).min(libm::exp2(bits.min(99.0) / 2.2) * 470.0)
        + short::seconds(bits as usize, effort_for_short_keys(shots))
}

pub fn effort_for_short_keys(shots: f64) -> f64 {
    budget(shots) / 2.0
}

fn budget(shots: f64) -> f64 {
    EFFORT * shots.clamp(100.0, 100_000.0)
}

/// The best key so far on each axis, and a stage for each time that one was bettered.
struct Findings<'a> {
    task: &'a Task,
    validation: Vec<Shots>,
    keys: [Option<Key>; 3],
    stages: Vec<Stage>,
}

impl Findings<'_> {
    fn add_stage(&mut self) {
        let Self { task, validation, keys, stages } = self;
        let measurements = keys.iter().flatten().flat_map(|key| &key.measurements);
        let needed = measurements.map(|&measurement| task.first_depth(task.places()[measurement])).max();
        let depth = task.depths[task.depths.partition_point(|&depth| Some(depth) < needed)];
        let predictions: Vec<_> =
            validation.iter().map(|shots| Prediction::of_keys(keys, &shots.records)).collect();
        stages.push(stage(task, depth, keys.clone(), Calibration::fit(&predictions, validation)));
    }
}

pub async fn decode(task: &Task, columns: &[Column], pace: &Pace<'_>) -> Result<Vec<Stage>> {
    let (order, prefixes) = search_order(task, columns);
    let mut rng = task.seed.generator();
    let (training, validation) = task.set_aside_validation(MOST_SHOTS);
    let search = |(shots, given): (_, &Shots)| Search::new(shots, &order, given.count() as f64);
    let mut searches: Vec<_> = training.into_iter().zip(&task.training).map(search).collect();
    let mut findings = Findings { task, validation, keys: Default::default(), stages: Vec::new() };
    for (index, &length) in prefixes.iter().enumerate() {
        let mut improved = false;
        for search in &mut searches {
            let key = &mut findings.keys[search.shots.axis as usize];
            // Later columns can at best reveal a few errors to a key that is already found.
            let share = if key.is_some() { 0.1 } else { 1.0 } / (prefixes.len() - index) as f64;
            search.run(length + 1, share, &mut rng, pace).await?;
            if let Some(found) = search.best.take() {
                let name =
                    |index: usize| index.checked_sub(1).map_or(CONSTANT, |index| order[index].measurement);
                (*key, improved) = (Some(key_of(found.into_iter().map(name).collect())), true);
            }
        }
        if improved {
            findings.add_stage();
        }
        // A Bloch vector that is this long on one axis leaves little for the others.
        if searches.iter().any(|search| search.error_rate() < 0.1) {
            searches.retain(|search| search.error_rate() < 0.1);
        }
    }
    for Search { shots, errors, short_effort, .. } in &searches {
        if let Some(key) = short::search(shots, columns, *errors, *short_effort, pace).await? {
            findings.keys[shots.axis as usize] = Some(key);
            findings.add_stage();
        }
    }
    findings.stages.sort_by_key(|stage| stage.depth);
    Ok(findings.stages)
}
