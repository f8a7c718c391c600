//! Scores a trained network on fresh states.

use super::{Candidate, Observables, SHOT_COUNTS};
use crate::{
    error::Result,
    learn::branching::{Design, Example, Model, Network, Observable, measurement_settings},
    pace::Pace,
    report::{Estimate, Row},
    row,
    two_qubit::{Family, eigenvalues, from_expectations, partial_transpose},
};

/// States judged at once.
const CHUNK: usize = 250;
/// Enough dots to show where the errors fall.
const LISTED_ERRORS: usize = 400;
const MARGIN_BINS: usize = 20;

fn smallest_eigenvalue(example: &Example) -> f64 {
    eigenvalues(&partial_transpose(&from_expectations(&example.expectations)))[0]
}

/// A row about this design, with a share in the columns `name` and `name_err`.
fn share_row(design: &Design, name: &str, successes: usize, states: usize) -> Row {
    let mut row = design.row();
    Estimate::write(Some(Estimate::share(successes as u64, states as u64)), &mut row, name);
    row["states"] = states.into();
    row
}

impl Observables {
    /// The network's rows of each table.
    pub(super) async fn evaluate(
        &self,
        candidate: &Candidate,
        network: Network,
        pace: &Pace<'_>,
    ) -> Result<Row> {
        let design = &candidate.design;
        // One stream for all networks, apart from every training stream.
        let mut generator = self.seed.named("test").generator();
        let (mut wrong, mut errors, mut margins, mut purities) = (0, Vec::new(), Vec::new(), [1.0_f64, 0.0]);
        for _ in 0..self.test_states / CHUNK {
            let examples = Example::draw_many(design.family, CHUNK, &mut generator);
            for (example, logit) in examples.iter().zip(network.logits(&examples)) {
                let is_wrong = (logit > 0.0) != example.entangled;
                wrong += usize::from(is_wrong);
                purities = [purities[0].min(example.purity()), purities[1].max(example.purity())];
                if is_wrong && errors.len() < LISTED_ERRORS {
                    errors.push(error_row(design, example));
                }
                match design.family {
                    Family::Werner => margins.push((example.parameters[0], is_wrong)),
                    Family::General => margins.push((smallest_eigenvalue(example), is_wrong)),
                    Family::G1 | Family::G2 => {}
                }
            }
            pace.breathe().await?;
        }
        let observables = network.observables();
        let accuracy = Estimate::share((self.test_states - wrong) as u64, self.test_states as u64);
        let mut score = share_row(design, "accuracy", self.test_states - wrong, self.test_states);
        score["network"] = design.name().into();
        score["values"] = observables.len().into();
        score["measurement_settings"] = measurement_settings(&observables).into();
        score["paper"] = design.papers_accuracy().into();
        let shots = self.evaluate_with_shots(&network, pace).await?;
        let (link, accuracy) = (candidate.link.clone(), [accuracy.value, accuracy.error]);
        Ok(row! {
            "score" => vec![score],
            "kernels" => Observable::rows(&observables, &design.row()),
            "errors" => errors,
            "margins" => margin_rows(design, &margins),
            "shots" => shots,
            "models" => vec![Model { network, link, accuracy, purities }.to_json()],
        })
    }

    /// The same states at each count of shots, so that the curve is smooth.
    async fn evaluate_with_shots(&self, network: &Network, pace: &Pace<'_>) -> Result<Vec<Row>> {
        let observables = network.observables();
        let [mut states, mut outcomes] = ["test", "outcomes"].map(|name| self.seed.named(name).generator());
        let mut right = [0; SHOT_COUNTS.len()];
        for _ in 0..self.shot_states / CHUNK {
            let examples = Example::draw_many(network.design.family, CHUNK, &mut states);
            for (right, shots) in right.iter_mut().zip(SHOT_COUNTS) {
                let logits = network.logits_of_values(CHUNK, &mut |observable, state| {
                    observables[observable].estimate(&examples[state].expectations, shots, &mut outcomes)
                        as f32
                });
                let verdicts = examples.iter().zip(logits);
                *right += verdicts.filter(|(example, logit)| (*logit > 0.0) == example.entangled).count();
                pace.breathe().await?;
            }
        }
        let row = |(right, shots): (usize, u64)| {
            let mut row = share_row(&network.design, "accuracy", right, self.shot_states);
            row["shots"] = shots.into();
            row
        };
        Ok(right.into_iter().zip(SHOT_COUNTS).map(row).collect())
    }
}

fn error_row(design: &Design, example: &Example) -> Row {
    let mut row = design.row();
    row["entangled"] = example.entangled.into();
    for (index, column) in ["p", "theta", "phi"].into_iter().enumerate() {
        row[column] = (index < design.family.parameters().len()).then(|| example.parameters[index]).into();
    }
    row["eigenvalue"] = smallest_eigenvalue(example).into();
    row
}

/// The share of states misjudged, in bins of p or of the smallest eigenvalue. The bins lie either side of the
/// boundary, and reach a little past most errors.
fn margin_rows(design: &Design, states: &[(f64, bool)]) -> Vec<Row> {
    let boundary = design.family.threshold(0.0).unwrap_or(0.0);
    let gaps: Vec<f64> =
        states.iter().filter(|state| state.1).map(|state| (state.0 - boundary).abs()).collect();
    let usual_gap = gaps.iter().sum::<f64>() / gaps.len().max(1) as f64;
    // Any narrower, and a bin would hold only a few states.
    let width = (usual_gap * 10.0 / MARGIN_BINS as f64).max(20.0 / states.len() as f64);
    let first = boundary - width * (MARGIN_BINS / 2) as f64;
    let mut bins = [[0; 2]; MARGIN_BINS];
    for &(at, is_wrong) in states.iter().filter(|state| state.0 >= first) {
        if let Some([wrong, all]) = bins.get_mut(((at - first) / width) as usize) {
            *wrong += usize::from(is_wrong);
            *all += 1;
        }
    }
    let row = |(bin, [wrong, all]): (usize, [usize; 2])| {
        let (mut row, centre) =
            (share_row(design, "misjudged", wrong, all), first + width * (bin as f64 + 0.5));
        row["p"] = (design.family == Family::Werner).then_some(centre).into();
        row["eigenvalue"] = (design.family == Family::General).then_some(centre).into();
        row
    };
    bins.into_iter().enumerate().filter(|(_, [_, all])| *all > 0).map(row).collect()
}
