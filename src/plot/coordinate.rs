//! plotters' linear and logarithmic coordinates as one type, so that its charts are compiled once.

use super::{Scale, layer::FAR, text};
use plotters::coord::{
    combinators::{IntoLogRange, LogCoord},
    ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter},
    types::{RangedCoordf64, RangedCoordi64},
};
use std::ops::Range;

/// A value and its label.
type Tick = (f64, String);

pub struct Coordinate {
    log: bool,
    low: f64,
    high: f64,
    /// Steps and qubits get no ticks between whole numbers.
    is_whole: bool,
    /// Where the lowest and the highest value lie. They are the same in every layer's chart.
    pub ends: [i32; 2],
    pub ticks: Vec<Tick>,
}

/// Puts each value at that many units.
pub static UNITS: Coordinate =
    Coordinate { log: false, low: 0.0, high: FAR as f64, is_whole: true, ends: [0, FAR], ticks: Vec::new() };

impl Coordinate {
    /// Spans the scale's range, or else the `values`.
    pub fn new(scale: &Scale, values: &[f64]) -> Self {
        let blank = Self { log: scale.log, ticks: Vec::new(), ..UNITS };
        let extent = |values: &[f64]| {
            let admitted = values.iter().filter(|&&value| blank.admits(value));
            admitted.fold((f64::MAX, f64::MIN), |(low, high), &value| (value.min(low), value.max(high)))
        };
        let given = scale.range.map(|ends| extent(&ends)).filter(|(low, high)| low < high);
        let (low, high) = given.unwrap_or_else(|| extent(values));
        let (low, high) = match (high - low <= 1e-9 * high.abs() + 1e-250, scale.log) {
            (false, _) => (low, high),
            (true, true) if low > high => (1.0, 10.0),
            (true, true) => (low / 2.0, high * 2.0),
            (true, false) if low > high || low.abs() < 1e-200 => (0.0, 1.0),
            (true, false) => (low - low.abs() / 2.0, high + high.abs() / 2.0),
        };
        let is_whole = extent(values).1 > 1.0 && !values.iter().any(|value| value.fract().abs() > 0.0);
        Self { low, high, is_whole, ..blank }
    }

    /// Whether there is a place for `value`, within the ends or beyond them.
    pub fn admits(&self, value: f64) -> bool {
        value.abs() < 1e300 && (!self.log || value > 1e-200)
    }

    pub fn place(&self, value: f64) -> i32 {
        let from_zero = (0, self.ends[1] - self.ends[0]);
        let offset = if self.log {
            // An error bar that reaches zero runs off the chart.
            LogCoord::from(self.range().log_scale()).map(&value.max(f64::MIN_POSITIVE), from_zero)
        } else {
            RangedCoordf64::from(self.range()).map(&value, from_zero)
        };
        self.ends[0] + offset.clamp(-FAR, FAR)
    }

    /// Takes at most `most` ticks, at round values, and returns the width of their widest label in ems.
    pub fn choose_ticks(&mut self, most: usize) -> f64 {
        let most = most.max(3);
        let ticks = if self.log { self.log_ticks(most) } else { Vec::new() };
        // Two ticks do not show that an axis is logarithmic, but over decades even ones would crowd its end.
        let least = if self.high > 20.0 * self.low { 2 } else { 3 };
        self.ticks = if ticks.len() >= least { ticks } else { self.even_ticks(most) };
        self.ticks.iter().map(|(_, label)| text::width(label)).fold(0.0, f64::max)
    }

    fn even_ticks(&self, most: usize) -> Vec<Tick> {
        // plotters chooses among whole multiples of a power of ten: on fractions it loses the end ticks.
        let fine = libm::log10(self.high - self.low).floor() as i32 - 2;
        let exponent = if self.is_whole { fine.max(0) } else { fine };
        let unit = power(exponent);
        let range = (self.low / unit - 1e-4).ceil() as i64..=(self.high / unit + 1e-4).floor() as i64;
        let choose = |hint: usize| {
            let mut multiples = RangedCoordi64::from(*range.start()..*range.end()).key_points(hint);
            multiples.retain(|multiple| range.contains(multiple));
            multiples
        };
        // It counts the gaps at both ends as ticks.
        let multiples = (most..=most + 2).rev().map(choose).find(|all| all.len() <= most).unwrap_or_default();
        let zeros = (1..5).filter(|&zeros| multiples.iter().all(|one| one % 10_i64.pow(zeros) == 0)).count();
        let (step, exponent) = (10_i64.pow(zeros as u32), exponent + zeros as i32);
        let is_plain = (1e-3..1e6).contains(&self.low.abs().max(self.high.abs()));
        multiples.iter().map(|multiple| tick(multiple / step, exponent, is_plain)).collect()
    }

    /// plotters offers only powers of ten, and most figures here span one or two.
    fn log_ticks(&self, most: usize) -> Vec<Tick> {
        let [first, last] = [self.low, self.high].map(|end| libm::log10(end).floor() as i32);
        let (is_plain, stride) = (first >= -3 && last <= 3, (last - first) / most as i32 + 1);
        let mut ticks = Vec::new();
        for digits in [&[1, 2, 5][..], &[1, 3], &[1]] {
            ticks.clear();
            for exponent in (first..=last + 1).filter(|exponent| exponent % stride == 0) {
                ticks.extend(digits.iter().map(|&digit| tick(digit, exponent, is_plain)));
            }
            ticks.retain(|(value, _)| (0.999_999 * self.low..1.000_001 * self.high).contains(value));
            if ticks.len() <= most && last - first <= 2 {
                break;
            }
        }
        ticks
    }
}

impl Ranged for &Coordinate {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, _: (i32, i32)) -> i32 {
        self.place(*value)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().map(|tick| tick.0).filter(|_| !hint.weight().allow_light_points()).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for &Coordinate {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == *value).map_or(String::new(), |tick| text::markup(&tick.1))
    }
}

fn power(exponent: i32) -> f64 {
    libm::pow(10.0, f64::from(exponent))
}

/// The tick at `digits` × 10^`exponent`, labelled from the integers so that no rounding shows.
fn tick(digits: i64, exponent: i32, is_plain: bool) -> Tick {
    let value = digits as f64 * power(exponent);
    let label = if digits == 0 {
        "0".to_owned()
    } else if is_plain {
        format!("{value:.*}", (-exponent).max(0) as usize)
    } else {
        let places = digits.abs().ilog10() as i32;
        let (lead, exponent) = (digits as f64 / power(places), exponent + places);
        if lead == 1.0 { format!("10^{{{exponent}}}") } else { format!("{lead}×10^{{{exponent}}}") }
    };
    (value, label.replace('-', "−"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(log: bool, values: &[f64], most: usize) -> String {
        let mut coordinate = Coordinate::new(&Scale { log, ..Scale::default() }, values);
        coordinate.choose_ticks(most);
        coordinate.ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(false, &[0.0, 1.0], 6), "0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(false, &[0.13, 0.19], 4), "0.14 0.16 0.18");
        assert_eq!(labels(false, &[-0.7, -0.13], 4), "−0.6 −0.4 −0.2");
        assert_eq!(labels(false, &[1.0, 3.0], 9), "1 2 3");
        assert_eq!(labels(false, &[-2e-5, 2e-5], 3), "−2×10^{−5} 0 2×10^{−5}");
        assert_eq!(labels(true, &[8.0, 130.0], 6), "10 20 50 100");
        assert_eq!(labels(true, &[0.0, 1e-5, 0.5], 6), "10^{−5} 10^{−4} 10^{−3} 10^{−2} 10^{−1}");
        assert_eq!(labels(true, &[12.0, 18.0], 4), "12 14 16 18");
        assert_eq!(labels(true, &[2.1, 17.5], 7), "4 6 8 10 12 14 16");
    }
}
