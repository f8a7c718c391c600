//! Scores a network from finite shots, beside a simple rule that has no network.

use super::{Candidate, Observables, SHOT_COUNTS, evaluation::CHUNK, tables::ShotsRow};
use crate::{
    circuit::Generator,
    error::Result,
    learn::{
        branching::{Example, Network, Observable, train_for_shots},
        neural::training::Trainer,
    },
    report::Estimate,
    two_qubit::{Expectations, Family, eigenvalues, from_expectations, partial_transpose},
};
use ndarray::Array2;

/// The states on which the rule for `general` has its threshold tuned.
const TUNING_STATES: usize = 2_000;

/// How many states of each label, separable first, got each call.
#[derive(Default)]
struct Confusion([[u64; 2]; 2]);

impl Confusion {
    fn add(&mut self, example: &Example, is_called_entangled: bool) {
        self.0[usize::from(example.entangled)][usize::from(is_called_entangled)] += 1;
    }

    fn accuracy(&self) -> Estimate {
        Estimate::share(self.0[0][0] + self.0[1][1], self.0.iter().flatten().sum())
    }

    fn false_entangled(&self) -> Estimate {
        Estimate::share(self.0[0][1], self.0[0].iter().sum())
    }
}

/// The family's own criterion, on Pauli products from so many shots each. Positive means entangled.
fn rule(family: Family, example: &Example, shots: u64, generator: &mut Generator) -> f64 {
    let mut measure = |pauli| Observable::pauli(pauli).estimate(&example.expectations, shots, generator);
    match family {
        Family::Werner | Family::G1 => measure(15) - 1.0 / 3.0,
        // ⟨ZZ⟩ = p and ⟨ZI⟩ = p cos θ.
        Family::G2 => {
            let (p, along) = (measure(15).max(0.0), measure(12));
            p + 2.0 * (p * p - along * along).max(0.0).sqrt() - 1.0
        }
        Family::General => {
            let values = Expectations::from_fn(|pauli, _| if pauli == 0 { 1.0 } else { measure(pauli) });
            -eigenvalues(&partial_transpose(&from_expectations(&values)))[0]
        }
    }
}

/// Noise pushes the least eigenvalue down, so for `general` the rule's best threshold is not zero.
fn threshold(family: Family, shots: u64, generator: &mut Generator) -> f64 {
    if family != Family::General {
        return 0.0;
    }
    let examples = Example::draw_many(family, TUNING_STATES, generator);
    let scored = |example: &Example| (rule(family, example, shots, generator), example.entangled);
    let mut scores: Vec<_> = examples.iter().map(scored).collect();
    scores.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let gains = scores.iter().scan(0, |gain, &(score, entangled)| {
        *gain += if entangled { -1 } else { 1 };
        Some((*gain, score))
    });
    gains.max_by_key(|&(gain, _)| gain).map_or(0.0, |(_, score)| score)
}

impl Observables {
    /// A row for each count of shots, from the fewest. All have the same states, so that the curve is smooth.
    pub(super) async fn with_shots(
        &self,
        &Candidate { design, schedule, .. }: &Candidate,
        exact: &Network,
        trainer: Trainer<'_>,
    ) -> Result<Vec<ShotsRow>> {
        let seed = self.seed.named(&design.name()).named("shots");
        let (trained, mut rows) = (train_for_shots(exact, schedule, seed, trainer).await?, Vec::new());
        for shots in SHOT_COUNTS {
            let network = trained.iter().find(|(own, _)| *own == shots).map_or(exact, |(_, network)| network);
            let mut states = self.seed.named("test").generator();
            let [mut outcomes, mut rule_outcomes] =
                ["outcomes", "rule"].map(|name| self.seed.named(name).child(shots).generator());
            let (observables, threshold) =
                (network.observables(), threshold(design.family, shots, &mut rule_outcomes));
            let (mut own, mut simple) = (Confusion::default(), Confusion::default());
            for _ in 0..self.shot_states / CHUNK {
                let examples = Example::draw_many(design.family, CHUNK, &mut states);
                let values = Array2::from_shape_fn([observables.len(), CHUNK], |(observable, state)| {
                    observables[observable].estimate(&examples[state].expectations, shots, &mut outcomes)
                        as f32
                });
                for (example, logit) in examples.iter().zip(network.logits_of_values(values)) {
                    own.add(example, logit > 0.0);
                    simple.add(example, rule(design.family, example, shots, &mut rule_outcomes) > threshold);
                }
                trainer.pace.pause_if_due().await?;
            }
            rows.push(ShotsRow {
                design,
                accuracy: own.accuracy(),
                states: self.shot_states,
                shots,
                false_entangled: Some(own.false_entangled()),
                baseline: Some(simple.accuracy()),
                baseline_false_entangled: Some(simple.false_entangled()),
            });
        }
        Ok(rows)
    }
}
