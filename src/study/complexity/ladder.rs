//! The conditional scheme: find circuits with a given t_p, and give a decoder ever more shots until it learns each.

use crate::{
    circuit::Circuit,
    error::Result,
    pace::Pace,
    report::{Estimate, Tally},
    simulate::Purifier,
    study::{
        ensemble::{Cell, Schedule},
        learnability::grading::grade,
        teaching::Teacher,
    },
};

/// The mean is over the easiest four fifths of the circuits: the paper's δ = 0.2.
const EASIEST: [u64; 2] = [4, 5];

/// One decoder's climb, for each cell. A cell's depth is its t_p.
pub struct Ladder {
    pub teacher: Teacher,
    pub cells: Vec<Cell>,
    pub seconds: f64,
    /// What its tallies' keys begin with.
    name: String,
    /// The shot counts to try.
    rungs: Vec<usize>,
    /// How many random circuits are tried for each one wanted.
    search: u64,
    schedule: Schedule,
}

/// What the circuits of one cell needed.
pub struct Needs {
    pub found: u64,
    pub not_found: u64,
    pub learned: u64,
    /// The mean over the easiest circuits, where one that was not learned counts as the top rung.
    pub shots: Estimate,
    pub standard_deviation: f64,
}

impl Needs {
    /// Too few circuits were learned for `shots` to be more than that.
    pub fn is_lower_limit(&self) -> bool {
        self.learned < easiest(self.found)
    }
}

fn easiest(circuits: u64) -> u64 {
    (circuits * EASIEST[0]).div_ceil(EASIEST[1])
}

/// From 1 to `most`, each at most √2 times the last, or one more.
fn rungs(most: usize) -> Vec<usize> {
    let next = |&shots: &usize| {
        ((shots as f64 * std::f64::consts::SQRT_2) as usize).clamp(shots + 1, most.max(shots + 1))
    };
    std::iter::successors(Some(1), |shots| Some(next(shots))).take_while(|&shots| shots <= most).collect()
}

/// Each cell at each purification time, with circuits of its own.
pub fn conditioned(cells: &[Cell], times: &[usize]) -> Vec<Cell> {
    let at = |Cell { template }: &Cell, depth: usize| {
        let seed = template.seed.named("purification time").child(depth as u64);
        Cell { template: Circuit { seed, depth, ..*template } }
    };
    cells.iter().flat_map(|cell| times.iter().map(move |&time| at(cell, time))).collect()
}

impl Ladder {
    pub fn new(
        name: String,
        teacher: Teacher,
        cells: Vec<Cell>,
        circuits: u64,
        most_shots: usize,
        search: u64,
    ) -> Result<Self> {
        let rungs = rungs(most_shots);
        let (mut seconds, mut slowest, mut batch) = (0.0, 0.0_f64, 1);
        for Cell { template } in &cells {
            let size = |shots| teacher.size(template, 1, Some(shots));
            teacher.seconds(template, size(most_shots))?;
            let typical = typical_shots(&teacher, template).min(most_shots as f64);
            let mut each = Purifier::seconds(template) * (search as f64).min(1.0 / typical_share(template));
            for &shots in rungs.iter().take_while(|&&shots| shots as f64 <= typical) {
                each += teacher.seconds(template, size(shots))?;
            }
            batch = batch.max(teacher.decoder.batch(size(typical as usize)));
            seconds += each * circuits as f64;
            slowest = slowest.max(each);
        }
        let schedule = Schedule::new(cells.len(), circuits, slowest, batch);
        Ok(Self { teacher, cells, seconds, name, rungs, search, schedule })
    }

    pub fn units(&self) -> u64 {
        self.schedule.units()
    }

    pub fn most_shots(&self) -> usize {
        self.rungs[self.rungs.len() - 1]
    }

    /// A histogram: the circuits first learned at each rung, then those never learned, then those never found.
    fn key(&self, cell: usize) -> String {
        format!("{}/{cell}/first", self.name)
    }

    async fn find(&self, cell: usize, wanted: u64, pace: &Pace<'_>) -> Result<Option<Circuit>> {
        let candidates = Cell { template: self.cells[cell].circuit(wanted) };
        let mut purifier = Purifier::default();
        for circuit in (0..self.search).map(|index| candidates.circuit(index)) {
            if purifier.purification(&circuit).is_some_and(|found| found.time == circuit.depth) {
                return Ok(Some(circuit));
            }
            pace.breathe().await?;
        }
        Ok(None)
    }

    pub async fn run_unit(&self, unit: u64, pace: &Pace<'_>) -> Result<Tally> {
        let (cell, wanted) = self.schedule.unit(unit);
        let (mut tally, top) = (Tally::default(), self.rungs.len());
        let (mut counts, mut unlearned) = (vec![0; top + 2], Vec::new());
        for index in wanted {
            match self.find(cell, index, pace).await? {
                Some(circuit) => unlearned.push(circuit),
                None => counts[top + 1] += 1,
            }
        }
        let depths = [self.cells[cell].template.depth];
        for (count, &shots) in counts.iter_mut().zip(&self.rungs) {
            let grades = grade(&self.teacher, &unlearned, &depths, Some(shots), &mut tally, pace).await?;
            let mut grades = grades.iter();
            *count = unlearned.extract_if(.., |_| grades.next().is_some_and(|grade| grade[0])).count() as u64;
        }
        counts[top] = unlearned.len() as u64;
        tally.counts_mut(&self.key(cell), top + 2).copy_from_slice(&counts);
        Ok(tally)
    }

    /// Nothing until a unit of the cell has run.
    pub fn needs(&self, cell: usize, tally: &Tally) -> Option<Needs> {
        let (&not_found, counts) = tally.counts(&self.key(cell)).split_last()?;
        let shots = self.rungs.iter().copied().chain([self.most_shots()]);
        let found = counts.iter().sum();
        let (shots, standard_deviation) = trimmed_mean(shots.zip(counts.iter().copied()), found);
        Some(Needs { found, not_found, learned: found - counts.last()?, shots, standard_deviation })
    }
}

/// The mean and standard deviation of the easiest of `total` values, given as an ascending histogram.
/// The mean's error is Tukey and McLaughlin's, in which the values cut off count as the largest one kept.
fn trimmed_mean(histogram: impl Iterator<Item = (usize, u64)>, total: u64) -> (Estimate, f64) {
    let (kept, mut left) = (easiest(total) as f64, easiest(total));
    let (mut sum, mut squares, mut largest) = (0.0, 0.0, 0.0);
    for (value, count) in histogram {
        let (value, taken) = (value as f64, count.min(left));
        left -= taken;
        sum += value * taken as f64;
        squares += value * value * taken as f64;
        largest = if taken > 0 { value } else { largest };
    }
    let (plain, cut) = (Estimate::mean(kept, sum, squares), total as f64 - kept);
    let winsorised = Estimate::mean(total as f64, sum + cut * largest, squares + cut * largest * largest);
    (
        Estimate { value: plain.value, error: winsorised.error * total as f64 / kept },
        plain.error * kept.sqrt(),
    )
}

/// A rough share of circuits with this t_p, for the time estimate alone.
fn typical_share(template: &Circuit) -> f64 {
    let (rate, time) = (template.rate, template.depth as f64);
    0.8 * rate / time * libm::exp(-2.5 * (rate - 0.16).powi(2) * (time - 1.0) * 2.0)
}

/// Roughly where a climb ends, for the time estimate alone.
fn typical_shots(teacher: &Teacher, template: &Circuit) -> f64 {
    let in_cone = template.rate * (template.depth * (template.depth + 1)) as f64;
    if teacher.decoder.is_neural() { 60.0 * libm::exp2(0.55 * in_cone) } else { 12.0 + 4.0 * in_cone }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rungs_end_at_the_budget_and_rise_by_at_most_root_two() {
        assert_eq!(rungs(1), [1]);
        assert_eq!(rungs(20), [1, 2, 3, 4, 5, 7, 9, 12, 16, 20]);
        assert!(rungs(50_000)[2..].windows(2).all(|pair| pair[1] * pair[1] <= 2 * pair[0] * pair[0]));
    }

    #[test]
    fn the_hardest_fifth_is_left_out_of_the_mean() {
        let (mean, deviation) = trimmed_mean([(2, 4), (4, 4), (900, 2)].into_iter(), 10);
        assert_eq!(mean.value, 3.0);
        assert!((deviation - (8.0_f64 / 7.0).sqrt()).abs() < 1e-12);
    }
}
