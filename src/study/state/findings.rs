//! From a matrix or counts to the report's rows.

use super::{Measurement, network, tables::*};
use crate::{
    error::Result,
    pace::Pace,
    report::{Estimate, Report},
    tomography::{Advice, Assessment, DriftSource, Fit, Tomography, Verdict, p_value},
    two_qubit::{DensityMatrix, eigenvalues, partial_transpose},
};

/// Refits for the error bars, which are then good to 7%.
pub const RESAMPLES: usize = 100;

const BASIS: [&str; 4] = ["00", "01", "10", "11"];

impl Measurement {
    pub(super) fn of_matrix(&self, assessment: &Assessment) -> Report {
        let mut found = describe(assessment, None);
        if let Some(model) = &self.model {
            found.push(network::of_matrix(model, assessment));
        }
        found
    }

    pub(super) async fn of_counts(&self, counts: &Tomography, pace: &Pace<'_>) -> Result<Report> {
        let (fit, mut resampled, mut generator) =
            (counts.fit(self.allowance), Vec::new(), self.seed.generator());
        for _ in 0..RESAMPLES {
            resampled.push(fit.resample(&mut generator));
            pace.pause_if_due().await?;
        }
        let assessment = fit.assess(&resampled);
        let mut found = describe(&assessment, Some(test(&fit, assessment.verdict, &resampled)));
        CountRow::all(&fit).for_each(|row| found.push(row));
        fit.witness().iter().flat_map(OperatorRow::all).for_each(|row| found.push(row));
        if let Some(model) = &self.model {
            found.push(network::of_counts(model, &fit, &assessment, &resampled));
        }
        if !counts.is_complete() {
            found.notes.push(format!(
                "These settings fix {} of the 16 numbers of a state and its brightness. That is enough for the test, \
                 but not for a matrix or a negativity.",
                counts.rank()
            ));
        }
        if fit.drift.source == DriftSource::Raised {
            found.notes.push(format!(
                "No state fits these counts unless each is off by about {}, as drift, misaligned optics or a wrong \
                 label would make them. The errors and the test are widened to match.",
                percent(fit.drift.size)
            ));
        }
        Ok(found)
    }
}

fn percent(share: f64) -> String {
    format!("{}%", (1e3 * share).round() / 10.0)
}

fn test(fit: &Fit, verdict: Verdict, resampled: &[DensityMatrix]) -> TestColumns {
    let why = match fit.drift.source {
        DriftSource::Given => "as given",
        DriftSource::Assumed => "which these counts cannot rule out",
        DriftSource::Measured => "the most that these counts leave room for",
        DriftSource::Raised => "which these counts show",
    };
    let allowed = format!(
        "Besides shot noise, this allows for a drift of {} between counts, {why}, and for detectors that differ by {}.",
        percent(fit.drift.size),
        percent(fit.allowance.detectors)
    );
    let witness =
        fit.witness().filter(|witness| fit.counts.fixes(&witness.coefficients, 1e-3)).map(|witness| {
            let error = fit.error_of(&|state| witness.coefficients.dot(&state.expectations()), resampled);
            Estimate { value: witness.value, error }
        });
    let advice = (verdict == Verdict::Undecided).then(|| fit.advise());
    let next = advice.as_ref().and_then(Option::as_ref);
    TestColumns {
        p_value: p_value(fit.chi2()),
        chi2: fit.chi2(),
        chi2_shot_noise: fit.shot_noise_chi2(),
        witness,
        drift: fit.drift.size,
        drift_source: fit.drift.source.name().into(),
        detectors: fit.allowance.detectors,
        allowed,
        next_basis: next.map(|next| next.basis.as_ref().map_or("same".into(), |(name, _)| name.clone())),
        next_pairs: next.map(|next| next.pairs),
        advice: advice.as_ref().map(|advice| advice_in_words(advice.as_ref())),
    }
}

fn advice_in_words(advice: Option<&Advice>) -> String {
    let Some(Advice { basis, pairs }) = advice else {
        return "No one further basis is likely to give a proof: the state is separable or too close to it, or its \
                bases are turned. Given all 16 settings, study=witness finds the bases that suit it best."
            .into();
    };
    let what = basis.as_ref().map_or("the same settings again".into(), |(name, basis)| {
        format!("{name} ({})", basis.outcomes().map(|setting| setting.name().unwrap_or_default()).join(", "))
    });
    format!(
        "Measure {what} next, and add the counts to these. If the source is as entangled as they allow, about {pairs} \
         more pairs will prove it."
    )
}

fn describe(assessment: &Assessment, test: Option<TestColumns>) -> Report {
    let &Assessment { state, verdict, ref reason, eigenvalue_error, fidelity_error } = assessment;
    let if_fixed = |value, error: f64| error.is_finite().then_some(Estimate { value, error });
    let mut found = Report::default();
    found.push(StateRow {
        verdict: verdict.name().into(),
        negativity: if_fixed(state.negativity(), eigenvalue_error),
        fidelity: if_fixed(state.fidelity(), fidelity_error),
        source: if test.is_some() { "counts" } else { "matrix" }.into(),
        reason: reason.clone(),
        test,
    });
    if eigenvalue_error.is_nan() {
        return found;
    }
    for (index, entry) in state.matrix().transpose().iter().enumerate() {
        let [row, column] = [index / 4, index % 4].map(|place| BASIS[place].into());
        found.push(EntryRow { row, column, real: entry.re, imaginary: entry.im });
    }
    let transposed = eigenvalues(&partial_transpose(state.matrix()));
    for (rank, (state, value)) in (1..).zip(eigenvalues(state.matrix()).into_iter().zip(transposed)) {
        let error = if rank == 1 { eigenvalue_error } else { f64::NAN };
        found.push(SpectrumRow { rank, state, transposed: Estimate { value, error } });
    }
    found
}
