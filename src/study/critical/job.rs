//! Each circuit's entropy at its last step, and for a decay rate at earlier ones.

use crate::{
    circuit::{Brickwork, Source},
    error::Result,
    pace::Pace,
    report::{Mean, Tally, bins},
    simulate::{Purifier, reference_entropy},
    study::{
        Cost, cost,
        decoding::{Decoding, Evaluation},
        entanglement::job::{self, Regions},
        sweep::{self, Job},
    },
    tally,
};

#[derive(Clone, Copy)]
pub struct LateEntropies {
    pub decoding: Option<Decoding>,
    pub shots: Option<usize>,
    pub readings: Readings,
}

/// When the entropy is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Readings {
    Last,
    /// And so many steps before, for the paper's decay rate.
    LastTwo(usize),
    /// After each quarter of the steps, for z.
    Quarters,
    /// At the last step, of the chain's own regions. A reference is followed too only for a decoder.
    Regions,
}

tally! {
    /// Lists hold all Clifford circuits, then those still mixed at each depth.
    pub struct Sums {
        pub exact: Vec<u64>,
        pub learned: Vec<u64>,
        pub haar: Mean,
        pub regions: job::Sums,
    }
}

const REGIONS: Regions = Regions { times: 1, has_profile: false };

fn without_reference(circuit: &Brickwork) -> Brickwork {
    // A seed of its own keeps the two crossings independent.
    Brickwork { has_reference: false, seed: circuit.seed.named("regions"), ..*circuit }
}

impl LateEntropies {
    fn follows_reference(&self) -> bool {
        self.readings != Readings::Regions || self.decoding.is_some()
    }

    /// The steps at which the entropy is needed. At step 0 it is 1.
    fn depths(&self, circuit: &Brickwork) -> Vec<usize> {
        let last = circuit.depth;
        match self.readings {
            Readings::LastTwo(steps) if steps < last => vec![last - steps, last],
            Readings::Quarters => (1..=4).map(|quarter| quarter * last / 4).collect(),
            _ => vec![last],
        }
    }
}

fn count_mixed(counts: &mut Vec<u64>, depths: &[usize], is_mixed: impl Fn(usize) -> bool) {
    let counts = bins(counts, depths.len() + 1);
    counts[0] += 1;
    counts[1..].iter_mut().zip(depths).for_each(|(count, &depth)| *count += u64::from(is_mixed(depth)));
}

impl Job for LateEntropies {
    type Tally = Sums;

    fn cost(&self, template: &Brickwork) -> Cost {
        let exact = if self.readings == Readings::Regions {
            REGIONS.cost(&without_reference(template))
        } else if template.is_clifford() {
            cost::purification(template)
        } else {
            cost::sampling(template, 1.0, 1.0)
        };
        let depths = self.depths(template).len();
        self.decoding.map_or(exact, |decoding| exact.and(decoding.cost(template, depths, self.shots)))
    }

    fn batch(&self, template: &Brickwork) -> usize {
        let size = |decoding: Decoding| decoding.size(template, self.depths(template).len(), self.shots);
        match self.decoding {
            Some(decoding) => decoding.batch(template, size(decoding), 1),
            None if self.readings == Readings::Regions => REGIONS.batch(template),
            None => sweep::batch(template, 1.0, 0.0),
        }
    }

    async fn run(&self, circuits: &[Brickwork], sums: &mut Sums, pace: &Pace<'_>) -> Result<()> {
        if self.readings == Readings::Regions {
            REGIONS
                .run(&Vec::from_iter(circuits.iter().map(without_reference)), &mut sums.regions, pace)
                .await?;
        }
        let (depths, mut purifier) = (self.depths(&circuits[0]), Purifier::default());
        for circuit in circuits.iter().filter(|_| self.follows_reference()) {
            if circuit.is_clifford() {
                let time = purifier.purification(circuit).map_or(usize::MAX, |found| found.time);
                count_mixed(&mut sums.exact, &depths, |depth| depth < time);
            } else {
                // For the same cost, a new circuit tells more than another trajectory of this one.
                let entropies = reference_entropy(circuit, 1, &mut circuit.seed.named("shots").generator());
                sums.haar.merge(Mean::of(entropies[circuit.depth - 1]));
                pace.pause_if_due().await?;
            }
        }
        let Some(decoding) = &self.decoding else { return Ok(()) };
        let mut count = |_, evaluation: Evaluation| {
            count_mixed(&mut sums.learned, &depths, |depth| !evaluation.is_learned(depth));
        };
        decoding.for_each(circuits, &depths, self.shots, pace, &mut count).await
    }
}
