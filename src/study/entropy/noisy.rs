//! The exact entropy of Clifford circuits under noise: that of the recorded label, given the record.

use crate::{
    circuit::{Brickwork, Source},
    error::Result,
    known::{ErrorModel, Labelled},
    pace::Pace,
    report::{Estimate, Mean},
    study::bounds::{add_over, of_ensemble},
};

/// Past either, one circuit would take more than about a tenth of a second.
const MOST_MEASUREMENTS: f64 = 1_000.0;
const MOST_GATES: f64 = 5_000.0;

/// The mean entropy counts as exact if it is known to within this many bits.
const TOLERANCE: f64 = 0.001;

pub fn is_affordable(template: &Brickwork) -> bool {
    let is_small =
        template.expected_measurements() <= MOST_MEASUREMENTS && template.gate_count() <= MOST_GATES;
    template.is_clifford() && template.noise.is_present() && is_small
}

/// By step: the middle of each circuit's range of entropy, half the range's width, and the best accuracy.
pub type Sums = Vec<((Mean, Mean), Mean)>;

pub async fn add(circuit: &Brickwork, sums: &mut Sums, pace: &Pace<'_>) -> Result<()> {
    // Until the reference purifies, its outcome is a fair coin with or without noise.
    let (mut start, mut values) = (1, ((Mean::of(1.0), Mean::of(0.0)), Mean::of(0.5)));
    if let Some(labelled) = Labelled::with_reference(*circuit) {
        for (depth, posterior) in ErrorModel::of(&labelled).posteriors() {
            add_over(sums, start..depth, values);
            let [least, most] = posterior.entropy;
            let entropy = (Mean::of((least + most) / 2.0), Mean::of((most - least) / 2.0));
            (start, values) = (depth, (entropy, Mean::of(posterior.accuracy)));
            pace.pause_if_due().await?;
        }
    }
    add_over(sums, start..circuit.depth + 1, values);
    Ok(())
}

/// The entropy and the best accuracy after a step. Nothing if the detectors that were left out could matter.
pub fn at(sums: &Sums, t: usize) -> Option<[Estimate; 2]> {
    let ((entropy, doubt), accuracy) = sums.get(t)?;
    (doubt.estimate()?.value <= TOLERANCE)
        .then_some([of_ensemble(entropy, 1.0)?, of_ensemble(accuracy, 0.5)?])
}
