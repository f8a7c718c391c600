//! Follows each circuit's state, and reads the entropies of its regions.

use crate::{
    circuit::{Brickwork, Circuit, Seed, Source},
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

pub(super) fn stem(Brickwork { width, depth, rate, .. }: &Brickwork) -> String {
    format!("L{width}_T{depth}_p{rate}")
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

    /// Adds the entropies at `steps` of one circuit, of the size and the gates of `outline`.
    pub(super) async fn follow(
        &self,
        state: &mut dyn Trajectory,
        outline: &Brickwork,
        steps: &[usize],
        sums: &mut Sums,
        pace: &Pace<'_>,
    ) -> Result<()> {
        let (width, mut paused) = (outline.width, 0);
        // So many steps take a millisecond or so.
        let stride =
            if outline.is_clifford() { (1 << 15) / width } else { (1 << 14) >> width.min(14) }.max(1);
        for (&step, means) in steps.iter().zip(bins(&mut sums.by_time, steps.len())) {
            while step >= paused + stride {
                paused += stride;
                state.run_to(paused);
                pace.pause_if_due().await?;
            }
            if step > paused {
                state.run_to(step);
            }
            let Quarters { half, mutual, tripartite, total } = Quarters::of(state, width);
            let [half, mutual, tripartite, total] = [half, mutual, tripartite, total].map(Mean::of);
            means.merge(Means { half, mutual, tripartite, total });
        }
        if self.has_profile {
            let entropies = state.entropies(&Vec::from_iter(0..width), &Vec::from_iter(0..=width));
            sums.profile.merge(entropies.into_iter().map(Mean::of).collect());
        }
        pace.pause_if_due().await
    }

    /// A circuit, and for Haar gates the outcomes that its entropies are of.
    pub(super) fn files_of(&self, stem: &str, circuit: Circuit) -> Vec<PlannedFile> {
        let (size, mut files) = (circuit.size(), circuit_files(stem, circuit.clone()));
        if !circuit.is_clifford() {
            let content = Box::new(move || {
                let mut state = PureState::new(&circuit, outcomes(&size));
                state.run_to(size.depth);
                state.record.iter().map(|&bit| b'0' + u8::from(bit)).chain([b'\n']).collect()
            });
            let (bytes, working_bytes) = (cost::most_measurements(&size), self.cost(&size).unit_bytes);
            files.push(PlannedFile { name: format!("{stem}_record.01"), bytes, working_bytes, content });
        }
        files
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
        let steps = self.steps(circuits[0].depth);
        for circuit in circuits {
            self.follow(&mut *trajectory(circuit, outcomes(circuit)), circuit, &steps, sums, pace).await?;
        }
        Ok(())
    }

    fn files(&self, template: &Brickwork) -> Vec<PlannedFile> {
        self.files_of(&format!("{}_c0", stem(template)), template.member(0).into())
    }
}
