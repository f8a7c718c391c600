//! Follows each circuit's state, and reads the entropies of its regions.

use crate::{
    circuit::{Brickwork, Seed, Source},
    error::Result,
    formats::{PlannedFile, circuit_files},
    pace::Pace,
    report::{Estimate, Mean, Tally, bins},
    simulate::{PureState, Quarters, Trajectory, trajectory},
    study::{
        Cost, cost,
        sweep::{self, Job},
    },
    tally,
};

#[derive(Clone, Copy)]
pub struct Regions {
    /// At how many steps to read the quarters, at most.
    pub times: usize,
    /// Whether to read every first stretch of the chain at the last step.
    pub has_profile: bool,
}

tally! {
    pub struct Means {
        pub half: Mean,
        pub mutual: Mean,
        pub tripartite: Mean,
        pub total: Mean,
    }
}

tally! {
    pub struct Sums {
        pub by_time: Vec<Means>,
        /// By size, from 0.
        pub profile: Vec<Mean>,
    }
}

impl Sums {
    pub fn circuits(&self) -> u64 {
        self.by_time.first().map_or(0, |means| means.half.count())
    }
}

/// A few circuits may agree by chance, so the error is never less than half a bit in one more could move the mean.
pub fn estimate(mean: &Mean) -> Option<Estimate> {
    let (Estimate { value, error }, least) = (mean.estimate()?, 0.5 / (mean.count() + 1) as f64);
    Some(Estimate { value, error: if error < least { least } else { error } })
}

pub(super) fn outcomes(circuit: &Brickwork) -> Seed {
    circuit.seed.named("trajectories")
}

impl Regions {
    /// Ascending, to `depth`. All are odd or all even, since entropies zigzag with the layer that came last.
    pub fn steps(&self, depth: usize) -> Vec<usize> {
        let step = |index: usize| {
            let wanted = libm::pow(depth as f64, index as f64 / self.times as f64);
            depth - 2 * (libm::round((depth as f64 - wanted) / 2.0) as usize).min((depth - 1) / 2)
        };
        let mut steps: Vec<usize> = (1..=self.times).map(step).collect();
        steps.dedup();
        steps
    }
}

impl Job for Regions {
    type Tally = Sums;

    fn cost(&self, template: &Brickwork) -> Cost {
        cost::regions(template, (self.times.min(template.depth) + usize::from(self.has_profile)) as f64)
    }

    fn batch(&self, template: &Brickwork) -> usize {
        sweep::batch(
            template,
            if template.starts_mixed() { libm::exp2(template.width as f64) } else { 4.0 },
            2.0,
        )
    }

    async fn run(&self, circuits: &[Brickwork], sums: &mut Sums, pace: &Pace<'_>) -> Result<()> {
        let Brickwork { width, depth, .. } = circuits[0];
        let (steps, sites, sizes) = (self.steps(depth), Vec::from_iter(0..width), Vec::from_iter(0..=width));
        // Steps to a breath, which take a millisecond or so.
        let stride =
            if circuits[0].is_clifford() { (1 << 15) / width } else { (1 << 14) >> width.min(14) }.max(1);
        for circuit in circuits {
            let (mut state, mut now) = (trajectory(circuit, outcomes(circuit)), 0);
            for (&step, means) in steps.iter().zip(bins(&mut sums.by_time, steps.len())) {
                while step - now > stride {
                    now += stride;
                    state.run_to(now);
                    pace.breathe().await?;
                }
                now = step;
                state.run_to(step);
                let Quarters { half, mutual, tripartite, total } = Quarters::of(&mut *state, width);
                let [half, mutual, tripartite, total] = [half, mutual, tripartite, total].map(Mean::of);
                means.merge(Means { half, mutual, tripartite, total });
            }
            if self.has_profile {
                sums.profile.merge(state.entropies(&sites, &sizes).into_iter().map(Mean::of).collect());
            }
            pace.breathe().await?;
        }
        Ok(())
    }

    /// The first circuit, and for Haar gates the outcomes that its entropies are of.
    fn files(&self, template: &Brickwork) -> Vec<PlannedFile> {
        let (circuit, Brickwork { width, depth, rate, .. }) = (template.member(0), template);
        let stem = format!("L{width}_T{depth}_p{rate}_c0");
        let mut files = circuit_files(&stem, circuit);
        if !circuit.is_clifford() {
            let content = Box::new(move || {
                let mut state = PureState::new(&circuit, outcomes(&circuit));
                state.run_to(circuit.depth);
                state.record.iter().map(|&bit| b'0' + u8::from(bit)).chain([b'\n']).collect()
            });
            let (bytes, working_bytes) = (cost::most_measurements(&circuit), self.cost(&circuit).unit_bytes);
            files.push(PlannedFile { name: format!("{stem}_record.01"), bytes, working_bytes, content });
        }
        files
    }
}
