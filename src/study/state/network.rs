//! A network's estimate for a measured state. It holds only within the network's family, so it is given only if the
//! data fit that family, and is never surer than they are.

use super::tables::NetworkRow;
use crate::{
    learn::branching::{Example, Model},
    tomography::{Assessment, Fit, THRESHOLD, Verdict, p_value},
    two_qubit::DensityMatrix,
};

/// The share of an observable that the settings may miss. Learned axes are a degree or two from the ideal ones.
const UNMEASURED: f64 = 0.1;

/// The probability of entanglement, or why there is none.
type Answer = Result<f64, String>;

pub fn of_matrix(model: &Model, assessment: &Assessment) -> NetworkRow {
    row(
        model,
        model.estimate(&assessment.state).and_then(|own| supported(model, own, assessment.verdict, 0.0)),
    )
}

pub fn of_counts(
    model: &Model,
    fit: &Fit,
    assessment: &Assessment,
    resampled: &[DensityMatrix],
) -> NetworkRow {
    let answer = within_family(model, fit, assessment).and_then(|(side, doubt)| {
        let probabilities = model.probabilities(&Vec::from_iter(resampled.iter().map(Example::of)));
        supported(model, probabilities.iter().sum::<f64>() / resampled.len() as f64, side, doubt)
    });
    row(model, answer)
}

/// What the counts show if the state is of the network's family, and that finding's p-value.
fn within_family(model: &Model, fit: &Fit, assessment: &Assessment) -> Result<(Verdict, f64), String> {
    let (observables, family) = (model.network.observables(), model.network.design.family);
    if !observables.iter().all(|observable| fit.counts.fixes(&observable.coefficients(), UNMEASURED)) {
        return Err("These counts lack settings that the network's observables need.".into());
    }
    let Some(membership) = fit.membership(family) else {
        // The family has every state, so the verdict stands for it, but the network has seen only typical ones.
        let doubt = p_value(if assessment.verdict == Verdict::Entangled { fit.chi2() } else { THRESHOLD });
        return model.unfamiliar(&assessment.state).map_or(Ok((assessment.verdict, doubt)), Err);
    };
    if !membership.fits {
        return Err(format!(
            "No {} state fits these counts, and the network knows no others.",
            family.name()
        ));
    }
    let side = match () {
        () if membership.margin < THRESHOLD => Verdict::Undecided,
        () if membership.member.is_entangled() => Verdict::Entangled,
        () => Verdict::Separable,
    };
    Ok((side, p_value(membership.margin)))
}

fn supported(model: &Model, probability: f64, side: Verdict, doubt: f64) -> Answer {
    if side == Verdict::Undecided {
        return Err("Both separable and entangled states of the network's family fit these data.".into());
    }
    if (probability > 0.5) != (side == Verdict::Entangled) {
        return Err("The network errs on states like this one: the data contradict it.".into());
    }
    let doubt = doubt.max(1.0 - model.accuracy.value).max(p_value(THRESHOLD)).min(0.5);
    Ok(probability.clamp(doubt, 1.0 - doubt))
}

fn row(model: &Model, answer: Answer) -> NetworkRow {
    let word = |&probability: &f64| if probability >= 0.5 { Verdict::Entangled } else { Verdict::Separable };
    NetworkRow {
        network: model.name(),
        family: model.network.design.family.name().into(),
        verdict: answer.as_ref().ok().map(|probability| word(probability).name().into()),
        probability: answer.as_ref().ok().copied(),
        unfamiliar: answer.err(),
    }
}
