//! Data rescaled by one choice of p_c and exponents, and how well they then fall onto one curve.

use super::{least_squares::sum_of_squares, master_curve::MasterCurve};

/// A point with the error that it is fitted with. Before rescaling, x is p.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// L, which is positive.
    pub size: f64,
    pub x: f64,
    pub y: f64,
    pub error: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaling {
    pub p_c: f64,
    pub nu: f64,
    /// The power of L that multiplies y: β/ν for an order parameter, z for a decay rate.
    pub y_exponent: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// y·L^a against (p − p_c)·L^(1/ν), with a spline, judged by χ².
    Weighted,
    /// The same for y(p) − y(p_c), as an entropy needs that grows with ln L at p_c. Each size's y(p_c) is fitted.
    Subtracted,
    /// Eq. 9: y·L^z against (p − p_c)·L^(z/ν), with an unweighted cubic, judged by Σ (ŷ − y)²/y².
    Paper,
}

impl Method {
    /// Samples are in order of size.
    pub fn rescale(self, samples: &[Sample], scaling: Scaling) -> Vec<Sample> {
        let x_exponent = if self == Self::Paper { scaling.y_exponent } else { 1.0 } / scaling.nu;
        // Samples of one size come together, so each size costs two powers.
        let (mut size, mut stretch, mut gain) = (f64::NAN, 0.0, 0.0);
        let rescale = |sample: &Sample| {
            if sample.size != size {
                size = sample.size;
                (stretch, gain) = (libm::pow(size, x_exponent), libm::pow(size, scaling.y_exponent));
            }
            Sample {
                size,
                x: (sample.x - scaling.p_c) * stretch,
                y: sample.y * gain,
                error: sample.error * gain,
            }
        };
        samples.iter().map(rescale).collect()
    }
}

pub struct Collapse {
    /// The samples, rescaled.
    pub points: Vec<Sample>,
    curve: MasterCurve,
    pub(super) residuals: Vec<f64>,
}

impl Collapse {
    pub fn new(samples: &[Sample], scaling: Scaling, method: Method, segments: usize) -> Self {
        let mut points = method.rescale(samples, scaling);
        let mut curve = MasterCurve::fit(&points, segments, method);
        if method == Method::Subtracted {
            curve.subtract_heights(&mut points);
        }
        let residual = |point: &Sample| {
            (curve.at(point.x) - point.y) / if method == Method::Paper { point.y } else { point.error }
        };
        Self { residuals: points.iter().map(residual).collect(), points, curve }
    }

    /// χ², or the paper's normalised error.
    pub fn misfit(&self) -> f64 {
        sum_of_squares(&self.residuals)
    }

    /// Enough points of the master curve to draw it.
    pub fn outline(&self) -> impl Iterator<Item = [f64; 2]> {
        let [low, high] = self.curve.span();
        (0..=100)
            .map(move |index| low + (high - low) * f64::from(index) / 100.0)
            .map(|x| [x, self.curve.at(x)])
    }
}
