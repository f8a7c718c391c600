//! Scores a trained network on fresh states.

use super::{Candidate, LISTED_ERRORS, MARGIN_BINS, Observables, tables::*};
use crate::{
    error::Result,
    learn::{
        branching::{Design, Example, Model, Network, Observable, measurement_settings},
        neural::training::Trainer,
    },
    report::{Estimate, Report},
    two_qubit::{Family, eigenvalues, from_expectations, partial_transpose},
};

/// States judged at once.
pub(super) const CHUNK: usize = 250;

fn smallest_eigenvalue(example: &Example) -> f64 {
    eigenvalues(&partial_transpose(&from_expectations(&example.expectations)))[0]
}

fn share(successes: usize, states: usize) -> Estimate {
    Estimate::share(successes as u64, states as u64)
}

impl Observables {
    /// The network's rows of each table.
    pub(super) async fn evaluate(
        &self,
        candidate: &Candidate,
        network: Network,
        trainer: Trainer<'_>,
    ) -> Result<Report> {
        let (design, states, mut found) = (candidate.design, self.test_states, Report::default());
        // One stream for all networks, apart from every training stream.
        let mut generator = self.seed.named("test").generator();
        let (mut wrong, mut margins, mut purities) = (0, Vec::new(), [1.0_f64, 0.0]);
        for _ in 0..states / CHUNK {
            let examples = Example::draw_many(design.family, CHUNK, &mut generator);
            for (example, logit) in examples.iter().zip(network.logits(&examples)) {
                let is_wrong = (logit > 0.0) != example.entangled;
                wrong += usize::from(is_wrong);
                purities = [purities[0].min(example.purity()), purities[1].max(example.purity())];
                if is_wrong && wrong <= LISTED_ERRORS {
                    found.push(error_row(design, example));
                }
                match design.family {
                    Family::Werner => margins.push((example.parameters[0], is_wrong)),
                    Family::General => margins.push((smallest_eigenvalue(example), is_wrong)),
                    Family::G1 | Family::G2 => {}
                }
            }
            trainer.pace.pause_if_due().await?;
        }
        let (observables, accuracy) = (network.observables(), share(states - wrong, states));
        found.push(ScoreRow {
            design,
            accuracy,
            states,
            network: design.name(),
            values: observables.len(),
            measurement_settings: measurement_settings(&observables),
            paper: design.papers_accuracy(),
        });
        Observable::rows(&observables, design).for_each(|row| found.push(row));
        margin_rows(design, &margins).into_iter().for_each(|row| found.push(row));
        for row in self.with_shots(candidate, &network, trainer).await? {
            found.push(row);
        }
        found.push(Model { network, link: candidate.link.clone(), accuracy, purities }.saved());
        Ok(found)
    }
}

fn error_row(design: Design, example: &Example) -> ErrorRow {
    let parameter = |index: usize| design.family.parameters().get(index).map(|_| example.parameters[index]);
    let [p, theta, phi] = [0, 1, 2].map(parameter);
    ErrorRow { design, entangled: example.entangled, p, theta, phi, eigenvalue: smallest_eigenvalue(example) }
}

/// The share of states misjudged, in bins of p or of the smallest eigenvalue. The bins lie either side of the
/// boundary, and reach a little past most errors.
fn margin_rows(design: Design, states: &[(f64, bool)]) -> Vec<MarginRow> {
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
        let centre = first + width * (bin as f64 + 0.5);
        let [p, eigenvalue] =
            [Family::Werner, Family::General].map(|of| (design.family == of).then_some(centre));
        MarginRow { design, misjudged: share(wrong, all), states: all, p, eigenvalue }
    };
    bins.into_iter().enumerate().filter(|(_, [_, all])| *all > 0).map(row).collect()
}
