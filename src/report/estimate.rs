//! A number with its error bar.

/// A value and one standard error.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

impl Estimate {
    /// A share of trials. The error is the half-width of Wilson's 68% interval, which stays above zero
    /// when every trial went the same way.
    pub fn share(successes: u64, trials: u64) -> Self {
        let n = trials as f64;
        let value = successes as f64 / n;
        Self { value, error: (n * value * (1.0 - value) + 0.25).sqrt() / (n + 1.0) }
    }

    /// The mean of `count` values, from their sum and the sum of their squares. One value has no error: NaN.
    pub fn mean(count: f64, sum: f64, sum_of_squares: f64) -> Self {
        let value = sum / count;
        let variance = (sum_of_squares - sum * value).max(0.0) / (count - 1.0);
        Self { value, error: if count > 1.0 { (variance / count).sqrt() } else { f64::NAN } }
    }

    /// A value with no error bar.
    pub fn bare(value: f64) -> Self {
        Self { value, error: f64::NAN }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_has_the_binomial_error_and_never_none() {
        assert!((Estimate::share(5_000, 10_000).error - 0.005).abs() < 1e-6);
        assert!(Estimate::share(0, 100).error > 0.004);
    }

    #[test]
    fn a_mean_has_the_standard_error() {
        let estimate = Estimate::mean(4.0, 10.0, 30.0);
        assert_eq!(estimate.value, 2.5);
        assert!((estimate.error - (5.0_f64 / 12.0).sqrt()).abs() < 1e-12);
    }
}
