//! Each circuit's entropy after each step, from the simulator and from a decoder.

use super::{calibration, noisy};
use crate::{
    circuit::{Brickwork, Noise, Source},
    error::Result,
    learn::Score,
    pace::{Pace, Pending},
    report::{Mean, bins},
    simulate::{Purifier, reference_entropy},
    study::{
        Cost,
        bounds::{Bounds, add_over, stretches},
        cost,
        decoding::{Decoding, Evaluation},
        erased::HAS_STUDIES,
        model::{self, Model},
        sweep::{self, Job},
    },
    tally,
};

/// Trajectories for a Haar circuit's exact entropy when no decoder's shots serve. Circuits differ far more
/// than one circuit's trajectories do.
const TRAJECTORIES: usize = 16;

#[derive(Clone, Copy)]
pub struct Entropies {
    pub decoding: Option<Decoding>,
    pub shots: Option<usize>,
    pub model: Option<Model>,
}

tally! {
    /// Lists are by step.
    pub struct Sums {
        pub circuits: u64,
        /// The Clifford circuits that purify at each step, without noise.
        pub purified: Vec<u64>,
        /// Of Haar circuits, without noise.
        pub entropies: Vec<Mean>,
        /// The noiseless Clifford circuits that are learned.
        pub learned: Vec<u64>,
        pub bounds: Bounds,
        /// With the circuit known.
        pub model: Bounds,
        pub noisy: noisy::Sums,
        pub plug_in: Vec<Mean>,
        pub claims: calibration::Claims,
    }
}

impl Sums {
    fn add_entropies(&mut self, entropies: &[f64]) {
        (1..)
            .zip(entropies)
            .for_each(|(t, &entropy)| add_over(&mut self.entropies, t..t + 1, Mean::of(entropy)));
    }

    /// Scores each stretch of depths over which the decoder has no new stage.
    fn add_evaluation(&mut self, evaluation: &Evaluation, template: &Brickwork) {
        self.add_entropies(&evaluation.entropies);
        for stretch in stretches(evaluation, template.depth) {
            let score = evaluation.score(stretch.start);
            self.bounds.add(stretch.clone(), score);
            if template.is_noiseless_clifford() {
                add_over(&mut self.learned, stretch, score.is_some_and(|score| score.is_learned()).into());
            } else {
                // The paper uses each depth's own networks, however badly they do.
                let latest = evaluation.stages.iter().rfind(|stage| stage.depth <= stretch.start);
                let latest = latest.map(|stage| Score { stage, held_out: &evaluation.held_out });
                add_over(
                    &mut self.plug_in,
                    stretch,
                    Mean::of(latest.map_or(1.0, |score| score.plug_in_entropy())),
                );
            }
        }
        if let Some(score) = evaluation.score(template.depth).filter(|_| !template.is_noiseless_clifford()) {
            calibration::add(score, &mut self.claims);
        }
    }
}

impl Entropies {
    /// Adds what comes of knowing each circuit: its exact entropy under noise, and the model's bound.
    async fn add_known(&self, circuits: &[Brickwork], sums: &mut Sums, pace: &Pace<'_>) -> Result<()> {
        for circuit in circuits {
            if noisy::is_affordable(circuit) {
                noisy::add(circuit, &mut sums.noisy, pace).await?;
            }
            let Some(model) = self.model else { continue };
            let evaluation = model.evaluate(circuit, pace).await?;
            if self.decoding.is_none() {
                sums.add_entropies(&evaluation.entropies);
            }
            for stretch in stretches(&evaluation, circuit.depth) {
                sums.model.add(stretch.clone(), evaluation.score(stretch.start));
            }
        }
        Ok(())
    }
}

impl Job for Entropies {
    type Tally = Sums;

    fn cost(&self, template: &Brickwork) -> Cost {
        let mut exact = match template.is_clifford() {
            true => cost::purification(template),
            false => cost::sampling(template, TRAJECTORIES as f64, TRAJECTORIES as f64),
        };
        if HAS_STUDIES {
            if noisy::is_affordable(template) {
                exact = exact.and(model::error_model_cost(
                    template,
                    1.0 + template.rate * template.depth as f64 / 4.0,
                ));
            }
            exact = self.model.map_or(exact, |model| exact.and(model.cost(template)));
        }
        self.decoding.map_or(exact, |decoding| exact.and(decoding.cost(template, template.depth, self.shots)))
    }

    fn batch(&self, template: &Brickwork) -> usize {
        match self.decoding {
            Some(decoding) => {
                decoding.batch(template, decoding.size(template, template.depth, self.shots), 1)
            }
            None => match self.model.map(|model| model.total_shots(template)) {
                Some(shots) => sweep::batch(template, shots, shots / 8.0),
                None => sweep::batch(
                    template,
                    TRAJECTORIES as f64,
                    if noisy::is_affordable(template) { 64.0 } else { 0.0 },
                ),
            },
        }
    }

    async fn run(&self, circuits: &[Brickwork], sums: &mut Sums, pace: &Pace<'_>) -> Result<()> {
        let template = &circuits[0];
        sums.circuits += circuits.len() as u64;
        if template.is_clifford() {
            let mut purifier = Purifier::default();
            for found in circuits.iter().filter_map(|circuit| purifier.purification(circuit)) {
                bins(&mut sums.purified, found.time + 1)[found.time] += 1;
            }
        } else if self.decoding.is_none() && self.model.is_none() || template.noise.is_present() {
            // Otherwise the decoder's held-out shots serve, which makes the gap to its bound sharper.
            for circuit in circuits.iter().map(|&circuit| Brickwork { noise: Noise::default(), ..circuit }) {
                let mut rng = circuit.seed.named("trajectories").generator();
                sums.add_entropies(&reference_entropy(&circuit, TRAJECTORIES, &mut rng));
                pace.pause_if_due().await?;
            }
        }
        // Behind a box, since the code of an await stays in the first download even on a branch that is never taken.
        let known: Pending<_> = match HAS_STUDIES {
            true => Box::pin(self.add_known(circuits, sums, pace)),
            false => Box::pin(std::future::ready(Ok(()))),
        };
        known.await?;
        let Some(decoding) = &self.decoding else { return Ok(()) };
        let mut add = |_, evaluation| sums.add_evaluation(&evaluation, template);
        decoding.for_each(circuits, &Vec::from_iter(1..=template.depth), self.shots, pace, &mut add).await
    }
}
