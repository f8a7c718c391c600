//! Whether a fit is a result, and if not, why.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FitStatus {
    /// The curves are seen to cross near p_c, and the model fits.
    Ok,
    /// The paper's method gave numbers, which drift with the time and are no estimate of p_c.
    PaperMethod,
    TooFewPoints,
    /// There are too few samples, or the errors would be as large as what they measure.
    TooLittleData,
    NoCrossing,
    /// No model fits in any window.
    PoorFit,
    /// The index of the parameter: p_c, ν, or the exponent of y.
    OnEdge(usize),
    /// y at p_c changes with L, so the curves cross elsewhere if at all.
    NotScaleFree,
    /// y is only a bound on the quantity that scales.
    Bounds,
    /// Noise hid enough keys to move the crossing.
    MissedKeys,
}

impl FitStatus {
    pub fn word(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::PaperMethod => "paper-method",
            Self::TooFewPoints => "too-few-points",
            Self::TooLittleData => "too-little-data",
            Self::NoCrossing => "no-crossing",
            Self::PoorFit => "poor-fit",
            Self::OnEdge(_) => "on-edge",
            Self::NotScaleFree => "not-scale-free",
            Self::Bounds => "bounds",
            Self::MissedKeys => "missed-keys",
        }
    }
}
