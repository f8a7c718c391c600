//! The conditional scheme: find circuits with a given t_p, and give a decoder ever more shots until it learns each.

use crate::{
    circuit::Brickwork,
    error::Result,
    pace::Pace,
    report::{Estimate, bins},
    settings::Setting,
    simulate::Purifier,
    study::{Cost, cost, decoding::Decoding, sweep::Job},
    tally,
};

pub const SEARCH: Setting<u64> = Setting::integer(
    "search",
    "Search budget",
    1,
    100_000_000,
    "How many random circuits are tried to find each one with the wanted purification time.",
);

/// The mean is over the easiest four fifths of the circuits: the paper's δ = 0.2.
const EASIEST: [u64; 2] = [4, 5];

/// One decoder's search for the shots that circuits need. A template's depth is their t_p.
pub struct ShotSearch {
    pub decoding: Decoding,
    /// The shot counts to try.
    grid: Vec<usize>,
    /// How many random circuits are tried for each one wanted.
    budget: u64,
}

tally! {
    pub struct Outcomes {
        /// The circuits first learned at each count of the grid.
        learned: Vec<u64>,
        not_learned: u64,
        not_found: u64,
    }
}

/// What the circuits of one template needed.
pub struct Needs {
    pub found: u64,
    pub not_found: u64,
    pub learned: u64,
    /// The mean over the easiest circuits, where one that was not learned counts as the grid's last.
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
fn grid(most: usize) -> Vec<usize> {
    let next = |&shots: &usize| {
        ((shots as f64 * std::f64::consts::SQRT_2) as usize).clamp(shots + 1, most.max(shots + 1))
    };
    std::iter::successors(Some(1), |shots| Some(next(shots))).take_while(|&shots| shots <= most).collect()
}

/// Each template at each purification time, with circuits of its own.
pub fn conditioned(templates: &[Brickwork], times: &[usize]) -> Vec<Brickwork> {
    let at = |template: &Brickwork, depth: usize| Brickwork {
        seed: template.seed.named("purification time").child(depth as u64),
        depth,
        ..*template
    };
    templates.iter().flat_map(|template| times.iter().map(move |&time| at(template, time))).collect()
}

/// The first of so many members of `candidates` that purifies at its last step.
pub async fn find(candidates: &Brickwork, budget: u64, pace: &Pace<'_>) -> Result<Option<Brickwork>> {
    let mut purifier = Purifier::default();
    for circuit in (0..budget).map(|index| candidates.member(index)) {
        if purifier.purification(&circuit).is_some_and(|found| found.time == circuit.depth) {
            return Ok(Some(circuit));
        }
        pace.pause_if_due().await?;
    }
    Ok(None)
}

impl ShotSearch {
    pub fn new(decoding: Decoding, most_shots: usize, budget: u64) -> Self {
        Self { decoding, grid: grid(most_shots), budget }
    }

    fn most_shots(&self) -> usize {
        self.grid[self.grid.len() - 1]
    }

    pub fn needs(&self, &Outcomes { ref learned, not_learned, not_found }: &Outcomes) -> Needs {
        let histogram = self.grid.iter().copied().zip(learned.iter().copied());
        let learned = learned.iter().sum();
        let found = learned + not_learned;
        let (shots, standard_deviation) =
            trimmed_mean(histogram.chain([(self.most_shots(), not_learned)]), found);
        Needs { found, not_found, learned, shots, standard_deviation }
    }
}

impl Job for ShotSearch {
    type Tally = Outcomes;

    fn cost(&self, template: &Brickwork) -> Cost {
        let finding =
            cost::purification(template).times((self.budget as f64).min(1.0 / typical_share(template)));
        let typical = typical_shots(&self.decoding, template);
        // A search seldom goes far, but must have room to.
        let at = |&shots: &usize| {
            self.decoding.cost(template, 1, Some(shots)).times(f64::from(shots as f64 <= typical))
        };
        self.grid.iter().map(at).fold(finding, Cost::and)
    }

    fn batch(&self, template: &Brickwork) -> usize {
        let size = self.decoding.size(template, 1, Some(self.most_shots().min(256)));
        self.decoding.batch(template, size, self.grid.len().min(8))
    }

    async fn run(&self, wanted: &[Brickwork], outcomes: &mut Outcomes, pace: &Pace<'_>) -> Result<()> {
        let mut unlearned = Vec::new();
        for candidates in wanted {
            unlearned.extend(find(candidates, self.budget, pace).await?);
        }
        outcomes.not_found += (wanted.len() - unlearned.len()) as u64;
        for (count, &shots) in bins(&mut outcomes.learned, self.grid.len()).iter_mut().zip(&self.grid) {
            let mut learned = self.decoding.learns(&unlearned, Some(shots), pace).await?.into_iter();
            *count += unlearned.extract_if(.., |_| learned.next() == Some(true)).count() as u64;
        }
        outcomes.not_learned += unlearned.len() as u64;
        Ok(())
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
pub fn typical_share(template: &Brickwork) -> f64 {
    let (rate, time) = (template.rate, template.depth as f64);
    0.8 * rate / time * libm::exp(-2.5 * (rate - 0.16).powi(2) * (time - 1.0) * 2.0)
}

/// Roughly where a search ends, for the time estimate alone.
fn typical_shots(decoding: &Decoding, template: &Brickwork) -> f64 {
    let in_cone = template.rate * (template.depth * (template.depth + 1)) as f64;
    if decoding.decoder.is_neural() { 60.0 * libm::exp2(0.55 * in_cone) } else { 12.0 + 4.0 * in_cone }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_ends_at_the_budget_and_rises_by_at_most_root_two() {
        assert_eq!(grid(1), [1]);
        assert_eq!(grid(20), [1, 2, 3, 4, 5, 7, 9, 12, 16, 20]);
        assert!(grid(50_000)[2..].windows(2).all(|pair| pair[1] * pair[1] <= 2 * pair[0] * pair[0]));
    }

    #[test]
    fn the_hardest_fifth_is_left_out_of_the_mean() {
        let (mean, deviation) = trimmed_mean([(2, 4), (4, 4), (900, 2)].into_iter(), 10);
        assert_eq!(mean.value, 3.0);
        assert!((deviation - (8.0_f64 / 7.0).sqrt()).abs() < 1e-12);
    }
}
