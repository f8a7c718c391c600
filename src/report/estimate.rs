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

/// Both numbers to the error's second figure. The page's tables and labels call this too.
impl std::fmt::Display for Estimate {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { value, error } = *self;
        if !error.is_normal() {
            return write!(to, "{value}");
        }
        let places = (1.0 - libm::log10(error.abs()).floor()).clamp(0.0, 22.0);
        if places <= 7.0 {
            return write!(to, "{value:.0$} ± {error:.0$}", places as usize);
        }
        // `Debug` writes small numbers with an exponent.
        let scale = libm::pow(10.0, places);
        write!(to, "{:?} ± {:?}", (value * scale).round() / scale, (error * scale).round() / scale)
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
    fn both_numbers_end_at_the_errors_second_figure() {
        let shown = |value, error| Estimate { value, error }.to_string();
        assert_eq!(shown(0.159_951, 0.001_04), "0.1600 ± 0.0010");
        assert_eq!(shown(12_345.6, 120.4), "12346 ± 120");
        assert_eq!(shown(3.214e-9, 1.23e-10), "3.21e-9 ± 1.2e-10");
        assert_eq!([shown(1.5, 0.0), shown(1.5, f64::NAN)], ["1.5", "1.5"]);
    }

    #[test]
    fn a_mean_has_the_standard_error() {
        let estimate = Estimate::mean(4.0, 10.0, 30.0);
        assert_eq!(estimate.value, 2.5);
        assert!((estimate.error - (5.0_f64 / 12.0).sqrt()).abs() < 1e-12);
    }
}
