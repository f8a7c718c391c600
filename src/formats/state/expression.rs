//! Complex numbers as NumPy, MATLAB, Mathematica, Julia and spreadsheets print them: `(0.5+0.j)`,
//! `0.5000 - 0.1000i`, `-(I/2)`, `1.5*^-3`, `1/sqrt(2)`.

use crate::two_qubit::Complex;

/// Deeper than any printed number, and far shallower than the stack.
const MOST_BRACKETS: usize = 8;

/// How finely a set of numbers was written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digits {
    /// The most places after the point in any of them. Nothing if all are whole numbers and fractions.
    pub decimals: Option<i32>,
    pub significant: i32,
}

impl Digits {
    pub fn finer(self, other: Self) -> Self {
        Self {
            decimals: self.decimals.max(other.decimals),
            significant: self.significant.max(other.significant),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    digits: &'a mut Digits,
}

/// Notes the digits of each decimal that it meets.
pub fn evaluate(entry: &str, digits: &mut Digits) -> Option<Complex> {
    let plain = entry.to_lowercase().replace('−', "-").replace(',', ".").replace("*^", "e");
    // NumPy 2 prints `np.float64(0.5)`.
    let rest = plain
        .trim()
        .strip_prefix("np.")
        .map_or(&*plain, |call| call.trim_start_matches(char::is_alphanumeric));
    let mut parser = Parser { rest, digits };
    let value = parser.sum(0)?;
    (parser.rest.trim().is_empty() && value.norm_sqr().is_finite()).then_some(value)
}

pub fn is_number(entry: &str) -> bool {
    evaluate(entry, &mut Digits::default()).is_some()
}

impl Parser<'_> {
    fn take(&mut self, token: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take_sign(&mut self) -> Option<f64> {
        [("+", 1.0), ("-", -1.0)].into_iter().find_map(|(token, sign)| self.take(token).then_some(sign))
    }

    fn take_imaginary_unit(&mut self) -> bool {
        ["im", "i", "j"].into_iter().any(|unit| self.take(unit))
    }

    fn sum(&mut self, depth: usize) -> Option<Complex> {
        let (mut sum, mut sign) = (Complex::from(0.0), self.take_sign().or(Some(1.0)));
        while let Some(outer) = sign {
            // Old versions of numpy.savetxt write `+-`.
            let inner = self.take_sign().unwrap_or(1.0);
            sum += self.product(depth)? * (outer * inner);
            sign = self.take_sign();
        }
        Some(sum)
    }

    fn product(&mut self, depth: usize) -> Option<Complex> {
        let mut product = self.factor(depth)?;
        loop {
            if self.take("/") {
                product /= self.factor(depth)?;
            } else if self.take_imaginary_unit() {
                product *= Complex::i();
            } else if self.take("*")
                || ["(", "sqrt"].iter().any(|start| self.rest.trim_start().starts_with(start))
            {
                product *= self.factor(depth)?;
            } else {
                return Some(product);
            }
        }
    }

    fn factor(&mut self, depth: usize) -> Option<Complex> {
        let is_root = self.take("sqrt");
        if self.take("(") {
            let inner = (depth < MOST_BRACKETS).then(|| self.sum(depth + 1))?.filter(|_| self.take(")"))?;
            return if is_root { (inner.im == 0.0).then(|| inner.re.sqrt().into()) } else { Some(inner) };
        }
        if is_root {
            return None;
        }
        if self.take_imaginary_unit() { Some(Complex::i()) } else { self.literal().map(Complex::from) }
    }

    fn literal(&mut self) -> Option<f64> {
        let text = self.rest.trim_start();
        let after_digits = |text: &str| {
            text.find(|letter: char| !letter.is_ascii_digit() && letter != '.').unwrap_or(text.len())
        };
        let (mantissa, mut rest) = text.split_at(after_digits(text));
        let mut exponent = 0;
        // Mathematica marks machine precision with a backtick.
        rest = rest.trim_start_matches('`');
        if let Some(power) = rest.strip_prefix('e') {
            let sign = usize::from(power.starts_with(['+', '-']));
            let (power, after) = power.split_at(sign + after_digits(&power[sign..]));
            (exponent, rest) = (i32::from(power.parse::<i16>().ok()?), after);
        }
        let value = format!("{mantissa}e{exponent}").parse().ok()?;
        let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32) - exponent;
        if decimals > 0 {
            let significant = mantissa.trim_start_matches(['0', '.']).replace('.', "").len() as i32;
            self.digits.decimals = self.digits.decimals.max(Some(decimals));
            self.digits.significant = self.digits.significant.max(significant);
        }
        self.rest = rest;
        Some(value)
    }
}
