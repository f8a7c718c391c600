//! What to measure next, when counts leave the verdict open.

use super::{
    Basis, Fit, Setting, Tomography,
    counts::Tallied,
    power::{MOST_PAIRS, fewest_pairs, means},
    verdict::BestFits,
};
use crate::two_qubit::{Complex, DensityMatrix, Ket, pauli_name};

/// The χ² to aim for. Its root is one above the threshold's, and noise moves that by about one.
const TARGET: f64 = 22.0;

/// A later choice must be better by this factor, so that ties go to the more usual one.
const CLEARLY: f64 = 0.9;

/// Enough to plan a proof on.
const CLEAR_NEGATIVITY: f64 = 0.15;

/// The nine Pauli bases, the most usual first.
const CANDIDATES: [[usize; 2]; 9] = [[2, 2], [0, 0], [1, 1], [0, 1], [1, 0], [2, 0], [0, 2], [2, 1], [1, 2]];

pub struct Advice {
    /// Its name, such as "XX", and the basis; nothing for all the same settings again.
    pub basis: Option<(String, Basis)>,
    /// To two figures.
    pub pairs: f64,
}

impl Fit<'_> {
    /// An entangled state that fits as well as any. Each round prefers states that the last one's
    /// partial transpose detects.
    fn most_entangled_state(&self) -> DensityMatrix {
        let plain = self.state();
        if self.counts.is_complete() {
            return plain;
        }
        let round = |state: DensityMatrix, _| {
            let mut witness = state.transposed_witness() / 4.0;
            // This makes it positive, so that brighter is never better.
            witness[0] += 0.51;
            let mut likelihood = self.counts.likelihood(0.0, 0.0);
            likelihood.preference = witness / likelihood.brightness();
            likelihood.maximise(false).state()
        };
        let (o, l, i) = (Complex::from(0.0), Complex::from(1.0), Complex::i());
        let starts = [[l, o, o, l], [o, l, l, o], [l, o, o, -l], [o, l, -l, o], [l, l, i, -i]];
        let found = starts.into_iter().map(|ket| (0..3).fold(DensityMatrix::pure(&Ket::from(ket)), round));
        let mut best = plain;
        // The usual Bell states come first, and the others are tried only if those fit badly.
        for next in found {
            best = if next.negativity() > best.negativity() { next } else { best };
            if best.negativity() > CLEAR_NEGATIVITY {
                break;
            }
        }
        // No real source is quite at the edge.
        best.mixed_with(&plain, 0.9)
    }

    /// The cheapest way to a proof, if the source is as entangled as the counts allow; nothing if there is none.
    pub fn advise(&self) -> Option<Advice> {
        let state = Some(self.most_entangled_state()).filter(DensityMatrix::is_entangled)?;
        let mut best: Option<Advice> = None;
        for axes in CANDIDATES.into_iter().map(Some).chain([None]) {
            let basis = axes.map(|[a, b]| (pauli_name(4 * a + b + 5), Basis::pauli([a, b])));
            let settings: Vec<Setting> = basis
                .as_ref()
                .map_or_else(|| self.counts.settings().collect(), |(_, basis)| basis.outcomes().into());
            let most = best.as_ref().map_or(MOST_PAIRS, |best| CLEARLY * best.pairs);
            if let Some(pairs) = fewest_pairs(TARGET, most, &|pairs| self.chi2_with(&state, &settings, pairs))
            {
                let unit = libm::pow(10.0, (libm::log10(pairs).floor() - 1.0).max(0.0));
                best = Some(Advice { basis, pairs: (pairs / unit).ceil() * unit });
            }
        }
        best
    }

    /// With so many more pairs from this state, and no noise in them.
    fn chi2_with(&self, state: &DensityMatrix, settings: &[Setting], pairs: f64) -> f64 {
        let own = state.expectations();
        let total = |counts: &mut dyn Iterator<Item = f64>| counts.sum::<f64>().max(1e-9);
        let brightness = total(&mut self.counts.rows.iter().map(|row| row.count))
            / total(&mut self.counts.rows.iter().map(|row| row.design.dot(&own)));
        let exposure = pairs / brightness / total(&mut settings.iter().map(|setting| setting.chance(&own)));
        let mean = means(state, settings, pairs);
        let added = settings.iter().map(|&setting| Tallied { setting, exposure, count: mean(&setting) });
        let counts = Tomography::of(self.counts.tallies.iter().copied().chain(added).collect());
        BestFits::new(&counts.likelihood(self.drift.size, self.allowance.spread())).chi2()
    }
}
