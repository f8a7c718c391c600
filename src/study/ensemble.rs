//! The settings that name random circuits for each L and p.

use crate::{
    circuit::{Brickwork, GateSet, Layout, Noise, Seed, Start},
    error::{Error, Result},
    settings::{Fallback, Setting, Settings, table::*},
};

/// What other settings' defaults may depend on.
#[derive(Clone, Copy)]
pub struct Physics {
    pub gates: GateSet,
    pub layout: Layout,
    pub noise: Noise,
}

impl Physics {
    /// A noiseless Clifford ring, unless the user says otherwise.
    pub fn read(settings: &mut Settings) -> Result<Self> {
        let (gates, layout) = (settings.one(&GATES, "clifford")?, settings.one(&LAYOUT, "ring")?);
        let noise =
            Noise { readout: settings.one(&READOUT, "0")?, depolarize: settings.one(&DEPOLARIZE, "0")? };
        if gates == GateSet::Ising && noise.depolarize > 0.0 {
            return Err(Error::in_setting(
                DEPOLARIZE.name,
                "depolarize must be 0 with gates=ising, which has no gates.",
            ));
        }
        Ok(Self { gates, layout, noise })
    }

    /// One default for stabilizer circuits and another for Haar gates, which cost far more.
    pub fn by_gates(&self, clifford: &str, haar: &str) -> Fallback {
        Fallback::Derived(if self.gates == GateSet::Haar { haar } else { clifford }.to_owned())
    }

    /// Reads a list of sizes that the layout allows.
    pub fn widths(
        &self,
        settings: &mut Settings,
        setting: &Setting<usize>,
        default: Fallback,
    ) -> Result<Vec<usize>> {
        let (name, widths) = (setting.name, settings.list(setting, default)?);
        match widths.iter().find(|&width| self.layout == Layout::Ring && width % 2 == 1) {
            Some(odd) => Err(Error::in_setting(
                name,
                format!(
                    "{name} must be an even number on a ring, not {odd}. With layout=line it may be odd."
                ),
            )),
            None => Ok(widths),
        }
    }

    /// Refuses noise by name. `reason` ends the sentence.
    pub fn require_noiseless(&self, reason: &str) -> Result<()> {
        let noises = [(READOUT.name, self.noise.readout), (DEPOLARIZE.name, self.noise.depolarize)];
        match noises.into_iter().find(|&(_, chance)| chance > 0.0) {
            Some((name, _)) => Err(Error::in_setting(name, format!("{name} must be 0: {reason}."))),
            None => Ok(()),
        }
    }

    /// Refuses Haar gates and noise by name, for a study that counts circuits as learned or not.
    pub fn require_noiseless_clifford(&self, study: &str) -> Result<()> {
        let reason = format!(
            "{study} counts circuits learned to 98%, which means something only for noiseless Clifford circuits"
        );
        if self.gates == GateSet::Haar {
            return Err(Error::in_setting(GATES.name, format!("gates must be clifford or ising: {reason}.")));
        }
        self.require_noiseless(&reason)
    }
}

#[derive(Clone)]
pub struct Ensemble {
    pub widths: Vec<usize>,
    pub rates: Vec<f64>,
    /// For each L and p.
    pub circuits: u64,
    pub seed: Seed,
    pub start: Start,
    pub physics: Physics,
}

impl Ensemble {
    /// Reads the settings after L and T. The defaults are those of `p`, `circuits` and `start`.
    pub fn read(
        settings: &mut Settings,
        widths: Vec<usize>,
        [rates, circuits, start]: [Fallback; 3],
    ) -> Result<Self> {
        Ok(Self {
            widths,
            rates: settings.list(&RATE, rates)?,
            circuits: settings.one(&CIRCUITS, circuits)?,
            seed: settings.seed()?,
            start: settings.one(&START, start)?,
            physics: Physics::read(settings)?,
        })
    }

    /// How many pairs of L and p there are.
    pub fn points(&self) -> f64 {
        (self.widths.len() * self.rates.len()) as f64
    }

    /// By L and then by p, the circuit whose [members](Brickwork::member) are drawn there. `depth` gives T from L.
    pub fn templates(&self, depth: impl Fn(usize) -> usize) -> Vec<Brickwork> {
        let (start, Physics { gates, layout, noise }) = (self.start, self.physics);
        let template = |width: usize, rate: f64| {
            let seed = self.seed.child(width as u64).child(rate.to_bits());
            Brickwork { layout, gates, start, noise, ..Brickwork::new(seed, width, depth(width), rate) }
        };
        self.widths
            .iter()
            .flat_map(|&width| self.rates.iter().map(move |&rate| template(width, rate)))
            .collect()
    }

    /// Parts of a curve's label, for [`super::curves::label`].
    pub fn label_parts(&self, width: usize, rate: f64) -> [(bool, String); 2] {
        [(self.rates.len() > 1, format!("p = {rate}")), (self.widths.len() > 1, format!("L = {width}"))]
    }
}
