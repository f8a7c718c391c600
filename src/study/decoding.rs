//! Stands between the simulator and a decoder: draws shots, hands over some, and holds the rest out.

use super::{Cost, cost, sweep};
use crate::{
    circuit::{Axis, Brickwork, Chain, GateSet, Source},
    error::{Error, Result},
    learn::{Decoder, DeviceChoice, Score, Stage, Task, TaskSize, best_stage},
    pace::Pace,
    settings::{Settings, table::*},
    shots::{Shots, Window},
    simulate::{self, Batch, Purification, Purifier},
};

/// Further shots per axis to score on: seven words of them.
pub const HELD_OUT_SHOTS: usize = 448;

/// The most that one stage's predictions or keys take.
const STAGE_BYTES: f64 = 20e3;

/// A decoder, and what it is shown.
#[derive(Clone, Copy)]
pub struct Decoding {
    pub decoder: &'static dyn Decoder,
    pub window: Window,
    /// The paper's shortcut: the true axis only, from the purification time on, and nothing for a mixed circuit.
    pub knows_axis: bool,
    pub device: DeviceChoice,
}

/// One circuit's shots, before training.
pub struct Trial {
    pub task: Task,
    pub held_out: Vec<Shots>,
    /// For a noiseless Haar circuit, the true S_Q of the held-out shots after each step.
    pub entropies: Vec<f64>,
}

/// And after it. The default is that of a circuit which the paper's shortcut skips.
#[derive(Default)]
pub struct Evaluation {
    pub stages: Vec<Stage>,
    pub held_out: Vec<Shots>,
    pub entropies: Vec<f64>,
}

impl Evaluation {
    /// Nothing if the decoder found nothing by this depth.
    pub fn score(&self, depth: usize) -> Option<Score<'_>> {
        best_stage(&self.stages, depth).map(|stage| Score { stage, held_out: &self.held_out })
    }

    pub fn is_learned(&self, depth: usize) -> bool {
        self.score(depth).is_some_and(|score| score.is_learned())
    }
}

fn traced_shots(circuit: &Brickwork) -> usize {
    if circuit.gates == GateSet::Haar && !circuit.noise.is_present() { HELD_OUT_SHOTS } else { 0 }
}

impl Decoding {
    /// Reads `window`, `axis` and `device`, and gives what puts a decoder with them.
    pub fn read(
        settings: &mut Settings,
        gates: GateSet,
    ) -> Result<impl Fn(&'static dyn Decoder) -> Self + use<>> {
        let (window, knows_axis) = (settings.one(&WINDOW, "full")?, settings.one(&AXIS, "all")?);
        if knows_axis && gates == GateSet::Haar {
            let message = "axis must be all: a Haar circuit has no one axis of purification.";
            return Err(Error::in_setting(AXIS.name, message));
        }
        let device = settings.one(&DEVICE, "auto")?;
        Ok(move |decoder| Self { decoder, window, knows_axis, device })
    }

    /// The typical task for circuits like `template`. `shots` is per axis, and absent for `auto`.
    pub fn size(&self, template: &Brickwork, depths: usize, shots: Option<usize>) -> TaskSize {
        self.size_for(template.expected_measurements(), template, depths, shots)
    }

    fn size_for(
        &self,
        measurements: f64,
        template: &Brickwork,
        depths: usize,
        shots: Option<usize>,
    ) -> TaskSize {
        let columns = self.window.offsets(template.depth, &template.chain()).count();
        let bits = measurements * columns as f64 / template.width as f64;
        let noiseless_clifford = template.is_noiseless_clifford();
        let shots = shots
            .unwrap_or_else(|| self.decoder.auto_shots(bits.min(1e9) as usize, noiseless_clifford))
            as f64;
        let image = [template.depth + usize::from(template.scrambling_layers() > 0), columns];
        TaskSize { bits, image, depths, axes: if self.knows_axis { 1 } else { 3 }, shots, noiseless_clifford }
    }

    /// The time for one circuit, from drawing shots to the score, and the memory for as many as train at once.
    pub fn cost(&self, template: &Brickwork, depths: usize, shots: Option<usize>) -> Cost {
        let size = self.size(template, depths, shots);
        let largest = self.size_for(cost::most_measurements(template), template, depths, shots);
        let drawn = |size: TaskSize| size.axes as f64 * (size.shots + HELD_OUT_SHOTS as f64);
        let sampling = |size| cost::sampling(template, drawn(size), 3.0 * traced_shots(template) as f64);
        let (training, is_neural) = (self.decoder.cost(size), self.decoder.is_neural());

        let purified = 1.0 - 1.0 / (1.0 + template.rate * template.depth as f64);
        let share = match (self.knows_axis, size.noiseless_clifford && training.ends_when_learned) {
            (true, true) => purified / size.depths as f64,
            (true, false) => purified,
            (false, true) => cost::mixed_share(template),
            (false, false) => 1.0,
        };
        let finds_exact_keys = size.noiseless_clifford && !is_neural;
        let stages = if finds_exact_keys { 3.0 } else { (largest.bits + 1.0).min(depths as f64) };
        // A decoder may copy the shots, to set some aside for validation.
        let copies = if finds_exact_keys { 1.2 } else { 2.2 };
        let each = copies * cost::record_bytes(template, drawn(largest))
            + self.decoder.cost(largest).bytes
            + stages * STAGE_BYTES;
        let held = each * self.decoder.batch(size) as f64 - cost::record_bytes(template, drawn(largest));
        let mut cost = sampling(largest).holding(held);
        if cost.remedy.0.is_none() {
            cost.remedy.1 = "Lower L, T or shots, or set window=cone or decoder=none.";
        }
        Cost { seconds: sampling(size).seconds + share * training.seconds, is_neural, ..cost }
    }

    /// The batch of a sweep that decodes each circuit so many times.
    pub fn batch(&self, template: &Brickwork, size: TaskSize, times: usize) -> usize {
        if self.decoder.is_neural() {
            return self.decoder.batch(size);
        }
        let repeats = if size.noiseless_clifford { 16.0 + size.shots / 64.0 } else { size.shots };
        sweep::batch(template, size.shots, times as f64 * repeats)
    }

    /// Draws shots to decode at `depths`. Nothing if the paper's shortcut skips the circuit.
    pub fn trial(&self, circuit: &Brickwork, depths: Vec<usize>, shots: Option<usize>) -> Option<Trial> {
        let purification = self.knows_axis.then(|| Purifier::default().purification(circuit)).flatten();
        self.trial_of(circuit, (circuit, circuit.chain()), purification, depths, shots)
    }

    /// The same for any source. `circuit` is a brickwork with its seed, its depth and its kinds of gate and noise.
    pub fn trial_of(
        &self,
        source: &impl Source,
        (circuit, chain): (&Brickwork, Chain),
        purification: Option<Purification>,
        mut depths: Vec<usize>,
        shots: Option<usize>,
    ) -> Option<Trial> {
        let mut axes = Axis::ALL.to_vec();
        if self.knows_axis {
            let purification = purification?;
            axes = vec![purification.axis];
            depths.retain(|&depth| depth >= purification.time);
        }
        let (deepest, window) = (*depths.last()?, self.window);
        let noiseless_clifford = circuit.is_noiseless_clifford();
        let shots = shots.unwrap_or_else(|| {
            let bits =
                source.places().iter().filter(|&&place| window.first_depth(place, &chain) <= deepest).count();
            self.decoder.auto_shots(bits, noiseless_clifford)
        });
        let traced = traced_shots(circuit);
        let batches: Vec<Batch> = (axes.iter().map(|&axis| Batch::new(axis, shots)))
            .chain(axes.iter().map(|&axis| Batch { axis, count: HELD_OUT_SHOTS, traced }))
            .collect();
        let sets = simulate::sample(
            source,
            &batches,
            &mut circuit.seed.named("shots").child(shots as u64).generator(),
        );
        let entropies = if traced > 0 { simulate::mean_entropy(&sets, circuit.depth) } else { Vec::new() };
        let mut training: Vec<Shots> = sets.into_iter().map(|set| set.shots).collect();
        let held_out = training.split_off(axes.len());
        let queries = held_out.iter().map(|shots| shots.records.clone()).collect();
        let seed = circuit.seed.named("decoder");
        let task = Task { training, queries, depths, window, chain, noiseless_clifford, seed };
        Some(Trial { task, held_out, entropies })
    }

    /// Trains on a batch of trials.
    pub async fn train(&self, trials: Vec<Trial>, pace: &Pace<'_>) -> Result<Vec<Evaluation>> {
        let (tasks, kept): (Vec<_>, Vec<_>) =
            trials.into_iter().map(|trial| (trial.task, (trial.held_out, trial.entropies))).unzip();
        let decoded = self.decoder.decode(&tasks, self.device, pace).await?;
        decoded.notes.into_iter().for_each(|note| pace.note(note));
        pace.pause_if_due().await?;
        let evaluation = |(stages, (held_out, entropies))| Evaluation { stages, held_out, entropies };
        Ok(decoded.stages.into_iter().zip(kept).map(evaluation).collect())
    }

    /// Decodes some circuits of one template at each of `depths`, and visits each with its index, in any order.
    pub async fn for_each(
        &self,
        circuits: &[Brickwork],
        depths: &[usize],
        shots: Option<usize>,
        pace: &Pace<'_>,
        visit: &mut dyn FnMut(usize, Evaluation),
    ) -> Result<()> {
        let Some(first) = circuits.first() else { return Ok(()) };
        let batch = self.decoder.batch(self.size(first, depths.len(), shots));
        let (mut indices, mut trials) = (Vec::new(), Vec::new());
        for (index, circuit) in circuits.iter().enumerate() {
            match self.trial(circuit, depths.to_vec(), shots) {
                Some(trial) => {
                    indices.push(index);
                    trials.push(trial);
                }
                None => visit(index, Evaluation::default()),
            }
            if trials.len() == batch || index + 1 == circuits.len() && !trials.is_empty() {
                let evaluations = self.train(std::mem::take(&mut trials), pace).await?;
                indices.drain(..).zip(evaluations).for_each(|(index, evaluation)| visit(index, evaluation));
            } else {
                pace.pause_if_due().await?;
            }
        }
        Ok(())
    }

    /// Whether each of some circuits of one template is learned at its last step.
    pub async fn learns(
        &self,
        circuits: &[Brickwork],
        shots: Option<usize>,
        pace: &Pace<'_>,
    ) -> Result<Vec<bool>> {
        let (mut learned, depth) =
            (vec![false; circuits.len()], circuits.first().map_or(0, |first| first.depth));
        let mut keep = |index: usize, evaluation: Evaluation| learned[index] = evaluation.is_learned(depth);
        self.for_each(circuits, &[depth], shots, pace, &mut keep).await?;
        Ok(learned)
    }

    /// What a figure's caption must add of how it was made.
    pub fn caveat(&self) -> &'static str {
        if !self.knows_axis {
            return "";
        }
        " Decoders were told the axis and the time of purification, and circuits that stay mixed were skipped: the \
         paper's shortcut."
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::{
        circuit::{Noise, Seed},
        shots::bits,
        simulate::key_measurements,
    };
    use rand::seq::SliceRandom;

    const PARITY: Decoding = Decoding {
        decoder: &crate::learn::Parity,
        window: Window::Full,
        knows_axis: false,
        device: DeviceChoice::Cpu,
    };

    fn evaluate(trial: Trial) -> Evaluation {
        pollster::block_on(PARITY.train(vec![trial], &Pace::unattended())).unwrap().remove(0)
    }

    #[test]
    fn parity_learns_nothing_from_shuffled_labels() {
        for index in 0..200 {
            let noise = Noise { readout: if index % 10 == 0 { 0.01 } else { 0.0 }, depolarize: 0.0 };
            let circuit = Brickwork { noise, ..Brickwork::new(Seed(index), 16, 6, 0.3) };
            // With 20 shots some key always fits the training labels.
            let mut trial =
                PARITY.trial(&circuit, vec![6], Some(if index % 4 == 1 { 20 } else { 500 })).unwrap();
            for shots in &mut trial.task.training {
                let mut labels: Vec<bool> = (0..shots.count()).map(|shot| shots.label(shot)).collect();
                labels.shuffle(&mut Seed(index).generator());
                shots.labels.fill(0);
                (0..labels.len())
                    .filter(|&shot| labels[shot])
                    .for_each(|shot| bits::flip(&mut shots.labels, shot));
            }
            let evaluation = evaluate(trial);
            assert!(
                !evaluation.is_learned(6)
                    && evaluation.score(6).is_none_or(|score| score.bound().value >= 1.0)
            );
        }
    }

    #[test]
    fn under_noise_parity_comes_within_two_points_of_the_true_key() {
        let (mut purified, mut close) = (0, 0);
        for index in 0..150 {
            let noise = Noise { readout: 0.01, depolarize: 0.005 };
            let circuit = Brickwork { noise, ..Brickwork::new(Seed(4).child(index), 16, 10, 0.3) };
            let Some(purification) = Purifier::default().purification(&circuit) else { continue };
            let evaluation = evaluate(PARITY.trial(&circuit, (1..=10).collect(), Some(2_000)).unwrap());
            let (axis, shots) =
                (purification.axis as usize, &evaluation.held_out[purification.axis as usize]);
            let misses = bits::distance(
                &shots.records.parity(&key_measurements(&circuit, purification)),
                &shots.labels,
            );
            let found = evaluation.score(10).map_or(0, |score| score.stage.predictions[axis].correct(shots));
            purified += 1;
            close += u32::from(found as f64 >= (shots.count() - misses) as f64 - 0.02 * shots.count() as f64);
        }
        println!("{close} of {purified}");
        assert!(10 * close >= 9 * purified);
    }
}
