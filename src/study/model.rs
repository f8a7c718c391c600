//! Stands between the simulator and the decoder that is told the circuit, as [`super::decoding`] does for learners.

use super::{Cost, cost, decoding::Evaluation};
use crate::{
    circuit::{Axis, Brickwork, Source},
    error::{Error, Result},
    known::{self, Labelled, MOST_DETECTORS},
    learn::{DECODERS, Decoder},
    pace::Pace,
    settings::{Setting, Settings, table},
    shots::{Shots, Window},
    simulate::{self, Batch},
};

/// What figures and tables call it. It is never called learned.
pub const LABEL: &str = "with the circuit known";

/// The value of `decoder`, in a study that can tell a decoder the circuit.
#[derive(Clone, Copy)]
pub enum AnyDecoder {
    Learner(&'static dyn Decoder),
    Model,
}

impl AnyDecoder {
    pub fn learner(self) -> Option<&'static dyn Decoder> {
        if let Self::Learner(decoder) = self { Some(decoder) } else { None }
    }
}

const WORDS: [(&str, &str, AnyDecoder); DECODERS.len() + 1] = {
    let (mut words, mut index) = ([(known::NAME, "Model", AnyDecoder::Model); DECODERS.len() + 1], 0);
    while index < DECODERS.len() {
        let (name, label, decoder) = DECODERS[index];
        words[index] = (name, label, AnyDecoder::Learner(decoder));
        index += 1;
    }
    words
};

pub const DECODER: Setting<AnyDecoder> = Setting {
    absent: table::DECODER.absent,
    ..Setting::choice(
        "decoder",
        "Decoder",
        &WORDS,
        "What predicts the reference's state. Three learn from shots: a search for a parity of the record, the paper's \
         convolutional network, and a small dense network. The model learns nothing, and is told the circuit.",
    )
};

/// Refuses a window for the model alone, which would be ignored.
pub fn require_whole_record(window: Window) -> Result<()> {
    let message = "window must be full with decoder=model, which reads the whole record.";
    if window == Window::Full { Ok(()) } else { Err(Error::in_setting(table::WINDOW.name, message)) }
}

/// Whether `decoder` is `model`, for the defaults of settings that come before it.
pub fn is_chosen(settings: &mut Settings, default: &'static str) -> Result<bool> {
    Ok(matches!(settings.optional(&DECODER, default)?, Some(AnyDecoder::Model)))
}

/// Making one Clifford circuit's error model, and so many posteriors from it.
pub fn error_model_cost(template: &Brickwork, posteriors: f64) -> Cost {
    let (bits, gates) = (cost::most_measurements(template) + 2.0, 2.0 * template.gate_count());
    // Few measurements are determined, unless they are dense.
    let density = (template.expected_measurements() / (template.width * template.depth) as f64).min(1.0);
    let (detectors, words) =
        (template.expected_measurements() * density * density, (bits + gates / 2.0) / 16.0 + 2.0);
    let patterns = libm::exp2((detectors / 2.0).min(MOST_DETECTORS as f64));
    let each = 20.0 * detectors * words + patterns * (40.0 + 2.0 * words.min(60.0));
    let nanoseconds =
        60.0 * gates + 12.0 * bits * bits + 3.0 * detectors * detectors * words + posteriors * each;
    let held = bits * (16.0 * words + bits / 4.0 + 12.0 * template.depth as f64 + 600.0) + 400.0 * gates;
    let replay = cost::tableau(template, bits).holding(held + 64.0 * (1 << MOST_DETECTORS) as f64);
    Cost { seconds: replay.seconds + 1e-9 * nanoseconds, ..replay }
}

/// Decoding so many shots of one circuit at every depth, once they are drawn.
pub fn decoding_cost(template: &Brickwork, shots: f64) -> Cost {
    let depths = template.depth as f64;
    let (own, stages) = match template.is_clifford() {
        true => (error_model_cost(template, 1.0), 1.0 + template.rate * depths / 4.0),
        false => (cost::sampling(template, shots, shots), depths),
    };
    let bytes = shots * (12.0 * depths + 64.0) + 2.0 * cost::record_bytes(template, shots);
    Cost { seconds: own.seconds + 2e-7 * shots * stages, ..own.holding(bytes) }
}

/// Scores the model on shots that played no part in its calibration.
pub async fn evaluate(
    circuit: Brickwork,
    validation: Vec<Shots>,
    held_out: Vec<Shots>,
    pace: &Pace<'_>,
) -> Result<Evaluation> {
    let queries = held_out.iter().map(|shots| shots.records.clone()).collect();
    let stages = known::Task { circuit, validation, queries }.decode(pace).await?;
    Ok(Evaluation { stages, held_out, entropies: Vec::new() })
}

/// The model on simulated circuits.
#[derive(Clone, Copy)]
pub struct Model {
    /// Validation shots for each axis, and absent for `auto`.
    pub shots: Option<usize>,
}

impl Model {
    /// For each axis, the validation shots and the held-out ones. A nearly pure state off the axes has a cross-entropy
    /// that scatters by several bits from shot to shot, so Haar circuits need more.
    fn shots(&self, circuit: &Brickwork) -> [usize; 2] {
        let ample = if circuit.is_clifford() { 1_000 } else { 4_000 };
        [self.shots.unwrap_or(ample), self.shots.unwrap_or(0).max(ample)]
    }

    pub fn total_shots(&self, template: &Brickwork) -> f64 {
        self.shots(template).iter().sum::<usize>() as f64 * if template.is_clifford() { 1.0 } else { 3.0 }
    }

    pub fn cost(&self, template: &Brickwork) -> Cost {
        let shots = self.total_shots(template);
        let traced = if template.is_clifford() { 0.0 } else { shots };
        cost::sampling(template, shots, traced).and(decoding_cost(template, shots))
    }

    /// A Clifford circuit gets shots along its key's axis alone, and none if it has no key.
    pub async fn evaluate(&self, circuit: &Brickwork, pace: &Pace<'_>) -> Result<Evaluation> {
        let axes = match circuit.is_clifford() {
            true => Vec::from_iter(Labelled::with_reference(*circuit).map(|labelled| labelled.axis)),
            false => Axis::ALL.to_vec(),
        };
        if axes.is_empty() {
            return Ok(Evaluation::default());
        }
        let [validation, count] = self.shots(circuit);
        let traced = if circuit.is_clifford() || circuit.noise.is_present() { 0 } else { count };
        let batches =
            Vec::from_iter(
                (axes.iter().map(|&axis| Batch::new(axis, validation)))
                    .chain(axes.iter().map(|&axis| Batch { axis, count, traced })),
            );
        let sets = simulate::sample(circuit, &batches, &mut circuit.seed.named(known::NAME).generator());
        let entropies = if traced > 0 { simulate::mean_entropy(&sets, circuit.depth) } else { Vec::new() };
        let mut validation = Vec::from_iter(sets.into_iter().map(|set| set.shots));
        let held_out = validation.split_off(axes.len());
        Ok(Evaluation { entropies, ..evaluate(*circuit, validation, held_out, pace).await? })
    }
}
