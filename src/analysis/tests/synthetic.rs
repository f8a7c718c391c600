//! Seeded tables whose right answer is known, of each kind that has misled a fit.

use crate::{
    analysis::{Ansatz, Method, Point, paper::gaussian},
    circuit::{Generator, Seed},
};
use rand::RngExt;

/// Sizes, values of p and a master curve. Each table draws one, so that no rule can suit a single layout.
pub struct Design {
    pub p_c: f64,
    pub nu: f64,
    sizes: &'static [f64],
    /// The number of values of p, and how far they reach to either side: in p, or if `is_scaled` in x.
    rates: (usize, f64),
    is_scaled: bool,
    master: fn(f64) -> f64,
    error: f64,
}

const DESIGNS: [Design; 4] = [
    // Close sizes and nearly straight curves, where a correction looks most like a shift of p_c.
    Design {
        p_c: 0.16,
        nu: 1.3,
        sizes: &[12.0, 16.0, 24.0, 32.0],
        rates: (7, 0.03),
        is_scaled: false,
        master: |x| 1.0 / (1.0 + (1.0 + 4.0 * x).exp()),
        error: 0.008,
    },
    // Curves that saturate.
    Design {
        p_c: 0.25,
        nu: 4.0 / 3.0,
        sizes: &[8.0, 16.0, 32.0, 64.0],
        rates: (9, 0.1),
        is_scaled: false,
        master: |x| 1.0 / (1.0 + (2.0 * x).exp()),
        error: 0.004,
    },
    // Each size on a grid of its own.
    Design {
        p_c: 0.4,
        nu: 1.0,
        sizes: &[12.0, 24.0, 48.0],
        rates: (11, 2.0),
        is_scaled: true,
        master: |x| 0.5 + 0.1 * x + 0.01 * x * x,
        error: 0.01,
    },
    // Precise data.
    Design {
        p_c: 0.3,
        nu: 4.0 / 3.0,
        sizes: &[8.0, 16.0, 32.0],
        rates: (11, 0.1),
        is_scaled: false,
        master: |x| 0.5 - 0.5 * x.tanh(),
        error: 0.001,
    },
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Clean,
    CleanWithoutErrors,
    /// Precise data whose p_c is one of the values of p.
    OnAGridPoint,
    /// Only four or five values of p.
    Sparse,
    /// Shares of so few samples at the largest size that some errors are zero.
    ZeroErrors,
    /// A clean order parameter, with its exponent fitted.
    OrderParameter,
    /// A clean entropy that grows with ln L at p_c, with that subtracted.
    Entropy,
    /// A factor 1 + 1/L.
    Factor,
    /// A term in 1/√L.
    SlowOffset,
    /// Values of p so far out that scaling fails there.
    WideSweep,
    /// An order parameter, fitted as if its curves crossed at p_c.
    NotScaleFree,
    /// Errors stated at half their size.
    UnderstatedErrors,
    /// One sample for each point.
    OneSample,
    Flat,
    FlatWithoutErrors,
    FlatWithFreeExponent,
    /// All values of p above p_c.
    OnePhase,
    OnePhaseWithFreeExponent,
    /// Curves that rise with L at every p.
    Bounds,
    BoundsWithFreeExponent,
    /// Curves that meet at one end, and come to a limit as L grows.
    Crossover,
    CrossoverSubtracted,
}

use Kind::*;

pub const CLEAN: [Kind; 7] =
    [Clean, CleanWithoutErrors, OnAGridPoint, Sparse, ZeroErrors, OrderParameter, Entropy];
pub const BIASED: [Kind; 6] = [Factor, SlowOffset, WideSweep, NotScaleFree, UnderstatedErrors, OneSample];
pub const NO_TRANSITION: [Kind; 9] = [
    Flat,
    FlatWithoutErrors,
    FlatWithFreeExponent,
    OnePhase,
    OnePhaseWithFreeExponent,
    Bounds,
    BoundsWithFreeExponent,
    Crossover,
    CrossoverSubtracted,
];

pub struct Table {
    pub points: Vec<Point>,
    pub ansatz: Ansatz,
    pub p_c: f64,
    pub nu: f64,
}

impl Kind {
    pub fn table(self, index: u64) -> Table {
        let design = &DESIGNS[index as usize % DESIGNS.len()];
        let rng = &mut Seed(index).named(&format!("{self:?}")).generator();
        let (count, reach) =
            (if self == Sparse { rng.random_range(4..=5) } else { design.rates.0 }, design.rates.1);
        // The grid is not centred on p_c.
        let lopsided = if self == OnAGridPoint { 0.0 } else { rng.random_range(-0.15..0.15) };
        let mut points = Vec::new();
        for &size in design.sizes {
            let reach = if design.is_scaled { reach / size.powf(1.0 / design.nu) } else { reach };
            let near = (0..count).map(|step| 2.0 * step as f64 / (count - 1) as f64 - 1.0 + lopsided);
            let far: &[f64] = if self == WideSweep { &[-4.0, -3.0, -2.0, 2.0, 3.0] } else { &[] };
            for place in near.chain(far.iter().copied()) {
                let place = if matches!(self, OnePhase | OnePhaseWithFreeExponent) {
                    0.7 + place / 2.0
                } else {
                    place
                };
                points.push(self.point(design, size, place, place * reach, rng));
            }
        }
        let ansatz = match self {
            OrderParameter | FlatWithFreeExponent | OnePhaseWithFreeExponent | BoundsWithFreeExponent => {
                Ansatz { y_exponent: Ansatz::FREE_EXPONENT, ..Ansatz::default() }
            }
            Entropy | CrossoverSubtracted => Ansatz { method: Method::Subtracted, ..Ansatz::default() },
            _ => Ansatz::default(),
        };
        Table { points, ansatz, p_c: design.p_c, nu: design.nu }
    }

    /// At p = p_c + `u`. `place` runs from about −1 to 1 over the design's values of p.
    fn point(self, design: &Design, size: f64, place: f64, u: f64, rng: &mut Generator) -> Point {
        let Design { master, sizes, .. } = design;
        let at_size = |size: f64| master(u * size.powf(1.0 / design.nu));
        let (scaling, rank) = (at_size(size), sizes.iter().position(|&other| other == size).unwrap());
        let mean = match self {
            OrderParameter | NotScaleFree => scaling * (sizes[0] / size).powf(0.25),
            Entropy => 4.0 * scaling + 1.5 * size.ln(),
            Factor => scaling * (1.0 + 1.0 / size),
            SlowOffset => scaling + 0.2 / size.sqrt(),
            WideSweep => {
                scaling
                    + 0.02
                        * (master(-0.1) - master(0.1)).signum()
                        * size.sqrt()
                        * (-place - 1.2).max(0.0).powi(2)
            }
            Flat | FlatWithoutErrors | FlatWithFreeExponent => 0.5,
            Bounds | BoundsWithFreeExponent => 1.0 - (1.0 - at_size(sizes[0])) * (sizes[0] / size).sqrt(),
            Crossover => at_size(sizes[0]) + 0.3 * (u + 0.1).max(0.0) * sizes[0] / size,
            CrossoverSubtracted => at_size(sizes[0]) + size.ln(),
            _ => scaling,
        };
        let point = Point { size, x: design.p_c + u, y: mean, error: None, samples: None };
        if matches!(self, ZeroErrors | OneSample) {
            let samples = if self == OneSample { 1 } else { [20_000, 20_000, 5_000, 6][rank] };
            let y = (0..samples).filter(|_| rng.random_bool(mean)).count() as f64 / f64::from(samples);
            return Point { y, error: Some((y * (1.0 - y) / f64::from(samples)).sqrt()), ..point };
        }
        // A third thing to fit takes better data.
        let noise =
            design.error / if matches!(self, OnAGridPoint | OrderParameter | Entropy) { 10.0 } else { 1.0 };
        let error = match self {
            CleanWithoutErrors | FlatWithoutErrors => None,
            UnderstatedErrors => Some(noise / 2.0),
            _ => Some(noise),
        };
        Point { y: mean + noise * gaussian(rng), error, ..point }
    }
}
