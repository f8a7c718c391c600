//! An experiment for a device: Clifford circuits for each L and p, and the shots that confirm each one's key.
//!
//! Under noise, bounds on S_Q rise with L at every p, and do not cross. The share of circuits whose key is confirmed
//! does. The critical study rehearses a design, [`export`] writes it out, and [`returned`] reads its shots.

pub mod export;
mod figures;
mod rehearsal;
mod report;
pub mod returned;

pub use figures::figures;
pub use rehearsal::Rehearsal;

use crate::{
    analysis::Ansatz,
    circuit::Brickwork,
    error::{Error, Result},
    pace::Pace,
    settings::{Setting, table::SHOTS},
    simulate::Purifier,
};

pub const TOTAL_SHOTS: Setting<u64> = Setting::integer(
    "total_shots",
    "Shots in all",
    1,
    1_000_000_000_000,
    "With decoder=model, the shots that the device will run, shared among the circuits that have a key. The automatic \
     total is enough to confirm nearly every key.",
);

/// For one circuit. A key that needs more is out of any device's reach.
const MOST_SHOTS: usize = 1_000_000;

/// In all, since every worker counts their keys before it can share out the shots.
const MOST_CIRCUITS: f64 = 1e6;

/// The fewest that a file of shots may hold.
const LEAST_SHOTS: usize = 2;

#[derive(Clone, Copy)]
pub enum Budget {
    /// For each circuit that has a key.
    Each(usize),
    Total(u64),
    Enough,
}

impl Budget {
    pub fn new(each: Option<usize>, total: Option<u64>) -> Result<Self> {
        let refuse = |message: String| Err(Error::in_setting(SHOTS.name, message));
        match (each, total) {
            (Some(_), Some(_)) => {
                refuse("shots must be auto when total_shots is given, which sets them.".into())
            }
            (Some(each @ LEAST_SHOTS..=MOST_SHOTS), _) => Ok(Self::Each(each)),
            (Some(_), _) => {
                refuse(format!("shots must be from {LEAST_SHOTS} to {MOST_SHOTS} with decoder=model."))
            }
            (None, _) => Ok(total.map_or(Self::Enough, Self::Total)),
        }
    }
}

#[derive(Clone)]
pub struct Design {
    /// By L and then by p.
    pub templates: Vec<Brickwork>,
    /// For each template, whether or not they have a key.
    pub circuits: u64,
    budget: Budget,
    ansatz: Ansatz,
}

/// The shots that confirm the weakest key that a template is likely to have, one that every gate and half the record
/// can flip, with three standard deviations to spare.
fn needed_shots(template: &Brickwork) -> f64 {
    let [of_bit, of_gate] = template.noise.contrasts().map(f64::abs);
    let contrast = libm::pow(of_bit, 1.0 + template.expected_measurements() / 2.0)
        * libm::pow(of_gate, template.gate_count());
    let root = (3.2 + 3.0 * (1.0 - contrast * contrast).sqrt()) / contrast;
    (16.0 + root * root).min(MOST_SHOTS as f64)
}

impl Design {
    pub fn new(templates: Vec<Brickwork>, circuits: u64, budget: Budget, ansatz: Ansatz) -> Result<Self> {
        let all = circuits as f64 * templates.len() as f64;
        if all > MOST_CIRCUITS {
            let message = format!(
                "The design has {all} circuits in all; the limit is {MOST_CIRCUITS}. Lower circuits."
            );
            return Err(Error::in_setting("circuits", message));
        }
        let least = LEAST_SHOTS as f64 * all;
        if matches!(budget, Budget::Total(total) if (total as f64) < least) {
            let message = format!(
                "total_shots must be at least {least} for {all} circuits. Raise it, or lower circuits."
            );
            return Err(Error::in_setting(TOTAL_SHOTS.name, message));
        }
        Ok(Self { templates, circuits, budget, ansatz })
    }

    /// Which template a circuit of this size and rate is drawn from.
    fn point(&self, width: usize, rate: f64) -> Option<usize> {
        self.templates.iter().position(|template| (template.width, template.rate) == (width, rate))
    }

    /// For each template, how many of its circuits have a key.
    async fn keys(&self, pace: &Pace<'_>) -> Result<Vec<u64>> {
        let (mut keys, mut purifier) = (vec![0; self.templates.len()], Purifier::default());
        for (count, template) in keys.iter_mut().zip(&self.templates) {
            for member in 0..self.circuits {
                *count += u64::from(purifier.purification(&template.member(member)).is_some());
                pace.pause_if_due().await?;
            }
        }
        Ok(keys)
    }

    /// For each template, the shots of each circuit with a key. A total is shared in proportion to need. One that
    /// falls short still meets the smaller needs, since nothing is gained by missing those keys too.
    fn allot(&self, keys: &[u64]) -> Vec<usize> {
        let needs = Vec::from_iter(self.templates.iter().map(needed_shots));
        let greatest = needs.iter().copied().fold(0.0, f64::max);
        let up_to = |level: f64| {
            let shots =
                |&need: &f64| if level < greatest { need.min(level) } else { need * (level / greatest) };
            Vec::from_iter(needs.iter().map(|need| (shots(need) as usize).min(MOST_SHOTS)))
        };
        let total = match self.budget {
            Budget::Each(shots) => return vec![shots; needs.len()],
            Budget::Enough => return up_to(greatest),
            Budget::Total(total) => total,
        };
        let (mut low, mut high) = (LEAST_SHOTS as f64, greatest * MOST_SHOTS as f64);
        for _ in 0..64 {
            let level = (low + high) / 2.0;
            let spent: u64 = up_to(level).iter().zip(keys).map(|(&shots, keys)| shots as u64 * keys).sum();
            if spent <= total { low = level } else { high = level }
        }
        up_to(low)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
