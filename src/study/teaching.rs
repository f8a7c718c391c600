//! Stands between the simulator and a decoder: draws shots, hands over some, and holds the rest out.

use crate::{
    circuit::{Circuit, GateSet},
    error::{Error, Result},
    learn::{self, Decoder, DeviceChoice, Score, Stage, Task, TaskSize, best_stage},
    limits::require_memory,
    pace::Pace,
    report::Tally,
    settings::{Field, Settings, table::*},
    shots::{Axis, Shots, Window},
    simulate::{self, Batch, Purifier},
};

/// Further shots per axis to score on: seven words of them.
pub const HELD_OUT_SHOTS: usize = 448;

/// How a decoder is taught, apart from `decoder` and `shots`, whose defaults differ between studies.
pub const TEACHING_FIELDS: &[Field] =
    &[Field::one(&WINDOW, "full"), Field::one(&AXIS, "all"), Field::one(&DEVICE, "auto")];

pub fn device_choice(settings: &Settings) -> DeviceChoice {
    match settings.word(&DEVICE) {
        "cpu" => DeviceChoice::Cpu,
        "gpu" => DeviceChoice::Gpu,
        _ => DeviceChoice::Auto,
    }
}

pub struct Teacher {
    pub decoder: Box<dyn Decoder>,
    pub window: Window,
    /// The paper's shortcut: the true axis only, and nothing for a circuit that stays mixed.
    pub knows_axis: bool,
}

/// One circuit's shots, before training.
pub struct Lesson {
    pub task: Task,
    pub held_out: Vec<Shots>,
    /// For Haar circuits, the reference's true Bloch vector in each held-out shot after each step.
    pub paths: Vec<[f32; 3]>,
}

/// And after it.
pub struct Exam {
    pub stages: Vec<Stage>,
    pub held_out: Vec<Shots>,
}

impl Exam {
    /// Nothing if the decoder found nothing by this depth.
    pub fn score(&self, depth: usize) -> Option<Score<'_>> {
        best_stage(&self.stages, depth).map(|stage| Score { stage, held_out: &self.held_out })
    }

    pub fn is_learned(&self, depth: usize) -> bool {
        self.score(depth).is_some_and(|score| score.is_learned())
    }
}

impl Teacher {
    /// Nothing for `decoder=none`.
    pub fn from_settings(settings: &Settings) -> Result<Option<Self>> {
        Self::named(settings.word(&DECODER), settings)
    }

    pub fn named(decoder: &str, settings: &Settings) -> Result<Option<Self>> {
        let window = if settings.word(&WINDOW) == "cone" { Window::Cone } else { Window::Full };
        let knows_axis = settings.word(&AXIS) == "known";
        if knows_axis && settings.word(&GATES) == "haar" {
            return Err(Error::in_setting(
                "axis",
                "axis must be all: a Haar circuit has no one axis of purification.",
            ));
        }
        Ok(learn::decoder(decoder, device_choice(settings))?.map(|decoder| Self {
            decoder,
            window,
            knows_axis,
        }))
    }

    /// The typical task for circuits like `template`. `shots` is per axis, and absent for `auto`.
    pub fn size(&self, template: &Circuit, depths: usize, shots: Option<usize>) -> TaskSize {
        let columns = self.window.offsets(template.depth, &template.ring()).count();
        let bits = template.expected_measurements() * columns as f64 / template.width as f64;
        let noiseless_clifford = template.is_noiseless_clifford();
        let shots = shots
            .unwrap_or_else(|| self.decoder.auto_shots(bits.min(1e9) as usize, noiseless_clifford))
            as f64;
        let image = [template.depth + usize::from(template.scrambling_layers() > 0), columns];
        TaskSize { bits, image, depths, axes: if self.knows_axis { 1 } else { 3 }, shots, noiseless_clifford }
    }

    /// The seconds that one circuit takes, from drawing shots to the score. Refuses what cannot fit in memory.
    pub fn seconds(&self, template: &Circuit, size: TaskSize) -> Result<f64> {
        let shots = size.axes as f64 * (size.shots + HELD_OUT_SHOTS as f64);
        let cost = self.decoder.cost(size);
        let bytes =
            (simulate::sampling_bytes(template, shots) + cost.bytes) * self.decoder.batch(size) as f64;
        let work = format!(
            "Decoding L = {}, T = {}, p = {} with {} shots per axis",
            template.width, template.depth, template.rate, size.shots
        );
        require_memory(bytes, &work, "Lower L, T or shots, or set window=cone or decoder=none.")?;
        let purified = 1.0 - 1.0 / (1.0 + template.rate * template.depth as f64);
        let share = match (self.knows_axis, size.noiseless_clifford && cost.ends_when_learned) {
            (true, true) => purified / size.depths as f64,
            (true, false) => purified,
            (false, true) => Purifier::mixed_share(template),
            (false, false) => 1.0,
        };
        Ok(simulate::sampling_seconds(template, shots) + share * cost.seconds)
    }

    /// Draws shots to decode at `depths`. Nothing if the paper's shortcut skips the circuit.
    pub fn lesson(&self, circuit: &Circuit, mut depths: Vec<usize>, shots: Option<usize>) -> Option<Lesson> {
        let mut axes = Axis::ALL.to_vec();
        if self.knows_axis {
            let purification = Purifier::default().purification(circuit)?;
            axes = vec![purification.axis];
            depths.retain(|&depth| depth >= purification.time);
        }
        let deepest = *depths.last()?;
        let noiseless_clifford = circuit.is_noiseless_clifford();
        let shots = shots.unwrap_or_else(|| {
            let bits =
                circuit.places().iter().filter(|&&place| self.window.first_depth(place) <= deepest).count();
            self.decoder.auto_shots(bits, noiseless_clifford)
        });
        let traced = if circuit.gates == GateSet::Haar { HELD_OUT_SHOTS } else { 0 };
        let batches: Vec<Batch> = (axes.iter().map(|&axis| Batch::new(axis, shots)))
            .chain(axes.iter().map(|&axis| Batch { axis, count: HELD_OUT_SHOTS, traced }))
            .collect();
        let mut rng = circuit.seed.named("shots").child(shots as u64).generator();
        let (mut training, paths): (Vec<_>, Vec<_>) = simulate::sample(circuit, &batches, &mut rng)
            .into_iter()
            .map(|set| (set.shots, set.paths))
            .unzip();
        let held_out = training.split_off(axes.len());
        let queries = held_out.iter().map(|shots| shots.records.clone()).collect();
        let seed = circuit.seed.named("decoder");
        let task = Task {
            training,
            queries,
            depths,
            window: self.window,
            ring: circuit.ring(),
            noiseless_clifford,
            seed,
        };
        Some(Lesson { task, held_out, paths: paths.concat() })
    }

    /// Trains on a batch of lessons. The decoder's notes go into the tally.
    pub async fn teach(&self, lessons: Vec<Lesson>, tally: &mut Tally, pace: &Pace<'_>) -> Result<Vec<Exam>> {
        let (tasks, held_out): (Vec<_>, Vec<_>) =
            lessons.into_iter().map(|lesson| (lesson.task, lesson.held_out)).unzip();
        let decoded = self.decoder.decode(&tasks, pace).await?;
        decoded.notes.into_iter().for_each(|note| tally.note(note));
        pace.breathe().await?;
        Ok(decoded
            .stages
            .into_iter()
            .zip(held_out)
            .map(|(stages, held_out)| Exam { stages, held_out })
            .collect())
    }

    /// What a figure must say of how it was made, from a report's settings.
    pub fn caveat(settings: &serde_json::Map<String, serde_json::Value>) -> &'static str {
        if settings.get("axis").is_some_and(|axis| axis == "known") {
            " Decoders were told the axis of purification, and circuits that stay mixed were skipped: the paper's shortcut."
        } else {
            ""
        }
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::{
        circuit::{Noise, Seed},
        shots::bits,
        simulate::key_measurements,
        study::parse,
    };
    use rand::seq::SliceRandom;

    fn parity() -> Teacher {
        Teacher::from_settings(&parse("study=entropy&decoder=parity").unwrap().1).unwrap().unwrap()
    }

    fn examine(lesson: Lesson) -> Exam {
        pollster::block_on(parity().teach(vec![lesson], &mut Tally::default(), &Pace::unattended()))
            .unwrap()
            .remove(0)
    }

    #[test]
    fn parity_learns_nothing_from_shuffled_labels() {
        for index in 0..200 {
            let noise = Noise { readout: if index % 10 == 0 { 0.01 } else { 0.0 }, depolarize: 0.0 };
            let circuit = Circuit { noise, ..Circuit::new(Seed(index), 16, 6, 0.3) };
            // With 20 shots some key always fits the training labels.
            let mut lesson =
                parity().lesson(&circuit, vec![6], Some(if index % 4 == 1 { 20 } else { 500 })).unwrap();
            for shots in &mut lesson.task.training {
                let mut labels: Vec<bool> = (0..shots.count()).map(|shot| shots.label(shot)).collect();
                labels.shuffle(&mut Seed(index).generator());
                shots.labels.fill(0);
                (0..labels.len())
                    .filter(|&shot| labels[shot])
                    .for_each(|shot| bits::flip(&mut shots.labels, shot));
            }
            let exam = examine(lesson);
            assert!(!exam.is_learned(6) && exam.score(6).is_none_or(|score| score.bound().value >= 1.0));
        }
    }

    #[test]
    fn under_noise_parity_comes_within_two_points_of_the_true_key() {
        let (mut purified, mut close) = (0, 0);
        for index in 0..150 {
            let noise = Noise { readout: 0.01, depolarize: 0.005 };
            let circuit = Circuit { noise, ..Circuit::new(Seed(4).child(index), 16, 10, 0.3) };
            let Some(purification) = Purifier::default().purification(&circuit) else { continue };
            let exam = examine(parity().lesson(&circuit, (1..=10).collect(), Some(2_000)).unwrap());
            let (axis, shots) = (purification.axis as usize, &exam.held_out[purification.axis as usize]);
            let misses = bits::distance(
                &shots.records.parity(&key_measurements(&circuit, purification)),
                &shots.labels,
            );
            let found = exam.score(10).map_or(0, |score| score.stage.predictions[axis].correct(shots));
            purified += 1;
            close += u32::from(found as f64 >= (shots.count() - misses) as f64 - 0.02 * shots.count() as f64);
        }
        println!("{close} of {purified}");
        assert!(10 * close >= 9 * purified, "{close} of {purified}");
    }
}
