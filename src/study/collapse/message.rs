//! A fit's status in words.

use crate::analysis::{Analysis, Ansatz, FitStatus, Method, Window};

/// Why there is no result, or what a reader must know of one. Nothing if all is well.
pub fn message(analysis: &Analysis, ansatz: &Ansatz) -> Option<String> {
    let reason = match analysis.status {
        FitStatus::Ok => return narrowed(analysis, ansatz),
        FitStatus::PaperMethod => {
            let is_weak = analysis.crossings.iter().all(|pair| pair.at.is_none());
            return Some(format!(
                "These are the numbers of the paper's method, and no estimate of the critical point: they drift with \
                 the time, the sizes and the range of p by more than their errors.{}",
                if is_weak { " The curves change order only within their errors." } else { "" }
            ));
        }
        FitStatus::TooFewPoints => {
            "a fit needs at least two sizes, four values of p and eight points, inside the window if there is one."
                .into()
        }
        FitStatus::TooLittleData => "there is too little data to place it. Add samples, sizes, or values of p on \
                                     both sides of it."
            .into(),
        FitStatus::NoCrossing if ansatz.must_cross() || ansatz.method == Method::Paper => {
            "the curves do not cross by more than their errors. Try a wider range of p, or more data.".into()
        }
        FitStatus::NoCrossing => {
            "the data do not show a transition inside their range of p. Try a wider range, or more data.".into()
        }
        FitStatus::PoorFit => format!(
            "the fit is poor, even with corrections to scaling, in {}. Check that the errors are not too small, and \
             add values of p near the crossing or larger sizes.",
            if ansatz.window == Window::AUTOMATIC { "every window of p" } else { "the window that was set" }
        ),
        FitStatus::OnEdge(index) => {
            let name = ["p_c", "ν", if ansatz.method == Method::Paper { "z" } else { "the exponent of y" }][index];
            format!("{name} ended on the edge of its range, so the data do not settle it.")
        }
        FitStatus::NotScaleFree => {
            "the quantity is not scale-free. It changes with L even at p_c, so its curves cross elsewhere.".into()
        }
        FitStatus::MissedKeys => "keys that the shots did not confirm would move the crossing.".into(),
        FitStatus::Bounds => "these are upper bounds, and not entropies. The gap between the two changes with L \
                              and p, so the bounds do not cross at p_c."
            .into(),
    };
    Some(format!("There is no critical point to report: {reason}"))
}

fn narrowed(analysis: &Analysis, ansatz: &Ansatz) -> Option<String> {
    let fit = analysis.fit.as_ref().filter(|fit| fit.samples.len() < analysis.points.len())?;
    let ([low, high], smallest) = (fit.window(), fit.samples[0].size);
    (ansatz.window == Window::AUTOMATIC).then(|| {
        format!("The fit is to p from {low} to {high} and L from {smallest} up. Scaling does not hold beyond that.")
    })
}
