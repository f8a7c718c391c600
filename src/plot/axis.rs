//! One axis: its range, its ticks, and where a value falls on it.

use super::{Scale, text};

/// The values that an axis must show.
#[derive(Clone, Copy)]
pub struct Extent {
    log: bool,
    low: f64,
    high: f64,
    /// Steps and qubits get no ticks between whole numbers.
    is_whole: bool,
}

impl Extent {
    pub fn new(log: bool) -> Self {
        Self { log, low: f64::INFINITY, high: f64::NEG_INFINITY, is_whole: true }
    }

    pub fn include(&mut self, value: f64) {
        if value.abs() < 1e300 && (!self.log || value > 1e-300) {
            (self.low, self.high) = (self.low.min(value), self.high.max(value));
            self.is_whole &= value.fract() == 0.0;
        }
    }
}

pub struct Tick {
    pub value: f64,
    pub label: String,
}

#[derive(Clone, Copy)]
pub struct Axis {
    extent: Extent,
    /// The pixels of the lowest and the highest value.
    pub ends: [f64; 2],
}

impl Axis {
    pub fn new(scale: &Scale, data: Extent) -> Self {
        let mut extent = Extent::new(data.log);
        scale.range.into_iter().flatten().for_each(|end| extent.include(end));
        extent.is_whole = data.is_whole && data.high > 1.0;
        if extent.low >= extent.high {
            (extent.low, extent.high) = (data.low, data.high);
        }
        let Extent { log, low, high, .. } = extent;
        (extent.low, extent.high) = match (low > high, high - low <= 1e-9 * high.abs(), log) {
            (true, _, true) => (1.0, 10.0),
            (true, _, false) => (0.0, 1.0),
            (_, true, true) => (low / 2.0, high * 2.0),
            (_, true, false) if low == 0.0 => (0.0, 1.0),
            (_, true, false) => (low - low.abs() / 2.0, high + high.abs() / 2.0),
            _ => (low, high),
        };
        Self { extent, ends: [0.0, 1.0] }
    }

    /// From 0 at the lowest value to 1 at the highest. Not finite where a log axis has no place for it.
    pub fn share(&self, value: f64) -> f64 {
        let Extent { log, low, high, .. } = self.extent;
        if log { libm::log(value / low) / libm::log(high / low) } else { (value - low) / (high - low) }
    }

    pub fn pixel(&self, value: f64) -> f64 {
        self.ends[0] + self.share(value) * (self.ends[1] - self.ends[0])
    }

    /// At most `most` ticks, at round values.
    pub fn ticks(&self, most: usize) -> Vec<Tick> {
        let most = most.max(3);
        let ticks = if self.extent.log { self.log_ticks(most) } else { Vec::new() };
        // Two ticks do not show that an axis is logarithmic, but over decades even ones would crowd its end.
        let least = if self.extent.high > 20.0 * self.extent.low { 2 } else { 3 };
        if ticks.len() >= least { ticks } else { self.even_ticks(most) }
    }

    /// As many ticks as have room for their labels side by side.
    pub fn ticks_in_a_row(&self, size: f64) -> Vec<Tick> {
        let length = (self.ends[1] - self.ends[0]).abs();
        let ticks = self.ticks((length / (4.0 * size)).min(9.0) as usize);
        let room = widest(&ticks, size) + size;
        if room * ticks.len() as f64 > length + room { self.ticks((length / room) as usize) } else { ticks }
    }

    fn holds(&self, value: f64) -> bool {
        (-1e-6..=1.0 + 1e-6).contains(&self.share(value))
    }

    fn even_ticks(&self, most: usize) -> Vec<Tick> {
        let Extent { low, high, is_whole, .. } = self.extent;
        let finest = ((high - low) / most as f64).max(if is_whole { 1.0 } else { 1e-305 });
        let exponent = libm::log10(finest).floor() as i32;
        let multiples = |(digit, exponent): (i64, i32)| {
            let step = digit as f64 * power(exponent);
            (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64
        };
        let steps = [(1, exponent), (2, exponent), (5, exponent), (1, exponent + 1)];
        let fits = |step: &(i64, i32)| multiples(*step).count() <= most;
        let (digit, exponent) = steps.into_iter().find(fits).unwrap_or((2, exponent + 1));
        let is_plain = (1e-3..1e6).contains(&low.abs().max(high.abs()));
        multiples((digit, exponent)).map(|multiple| tick(multiple * digit, exponent, is_plain)).collect()
    }

    fn log_ticks(&self, most: usize) -> Vec<Tick> {
        let [first, last] = [self.extent.low, self.extent.high].map(|end| libm::log10(end).floor() as i32);
        let is_plain = first >= -3 && last <= 3;
        let stride = (last - first) / most as i32 + 1;
        let mut ticks = Vec::new();
        for digits in [&[1, 2, 5][..], &[1, 3], &[1]] {
            ticks.clear();
            for exponent in (first..=last + 1).filter(|exponent| exponent % stride == 0) {
                ticks.extend(digits.iter().map(|&digit| tick(digit, exponent, is_plain)));
            }
            ticks.retain(|tick| self.holds(tick.value));
            if ticks.len() <= most && (digits.len() == 1 || last - first <= 2) {
                break;
            }
        }
        ticks
    }
}

pub fn widest(ticks: &[Tick], size: f64) -> f64 {
    ticks.iter().map(|tick| text::width(&tick.label, size)).fold(0.0, f64::max)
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
    Tick { value, label: label.replace('-', "−") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(log: bool, values: &[f64], most: usize) -> String {
        let mut extent = Extent::new(log);
        values.iter().for_each(|&value| extent.include(value));
        let ticks = Axis::new(&Scale::default(), extent).ticks(most);
        ticks.iter().map(|tick| tick.label.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(false, &[0.0, 1.0], 6), "0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(false, &[0.13, 0.19], 4), "0.14 0.16 0.18");
        assert_eq!(labels(false, &[1.0, 3.0], 9), "1 2 3");
        assert_eq!(labels(false, &[-2e-5, 2e-5], 3), "−2×10^{−5} 0 2×10^{−5}");
        assert_eq!(labels(true, &[8.0, 130.0], 6), "10 20 50 100");
        assert_eq!(labels(true, &[0.0, 1e-5, 0.5], 6), "10^{−5} 10^{−4} 10^{−3} 10^{−2} 10^{−1}");
        assert_eq!(labels(true, &[12.0, 18.0], 4), "12 14 16 18");
        assert_eq!(labels(true, &[2.1, 17.5], 7), "4 6 8 10 12 14 16");
    }
}
