//! The critical point, from exact and from learned entropies (Figs 3b–d, 6 and 7).

mod figures;
mod job;
mod maps;
mod report;

use super::{
    Preset, Study, TallyOf,
    collapse::tables,
    decoding::Decoding,
    ensemble::{Ensemble, Physics},
    sweep::Sweep,
};
use crate::{
    analysis::{Ansatz, Method},
    circuit::{Brickwork, GateSet},
    error::{Error, Result},
    formats::File,
    plot::Figure,
    report::Report,
    settings::{Fallback, Setting, Settings, table::*},
};
use job::LateEntropies;

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    Crossing,
    Rate,
}

const PROTOCOL: Setting<Protocol> = Setting::choice(
    "protocol",
    "Protocol",
    &[
        ("crossing", "Sharp: late entropy", Protocol::Crossing),
        ("rate", "Paper's: early decay rate", Protocol::Rate),
    ],
    "The sharp protocol collapses the entropy itself, at a time that grows with L. The paper's collapses its \
     rate of decay after a few steps.",
);

const SCALED_TIME: Setting<f64> = Setting::real(
    "tau",
    "Time over size",
    1.0 / 4_096.0,
    64.0,
    "Each size is read at time τ·L, which must be a whole number.",
);

const READING: Setting<usize> = Setting::integer(
    "reading",
    "Steps per unit of time",
    1,
    2,
    "The paper's text makes its unit of time one layer of gates with its measurements. Its numbers fit two.",
);

const DYNAMICAL_EXPONENT: Setting<f64> = Setting::real(
    "z",
    "Dynamical exponent z",
    maps::Z_RANGE[0],
    maps::Z_RANGE[1],
    "The paper's protocol can fit z, or hold it fixed. The sharp one assumes 1.",
);

pub struct Critical {
    protocol: Protocol,
    ensemble: Ensemble,
    scaled_time: f64,
    reading: usize,
    /// Nothing if it is fitted.
    z: Option<f64>,
    job: LateEntropies,
}

impl Critical {
    /// Refuses settings from which no fit could come, or only a misleading one.
    fn check(&self) -> Result<()> {
        let refuse = |setting: &str, message: &str| Err(Error::in_setting(setting, message));
        let (physics, is_learned) = (self.ensemble.physics, self.job.decoding.is_some());
        match (physics.gates, is_learned, self.protocol) {
            (GateSet::Haar, true, _) => refuse(
                "decoder",
                "decoder must be none with gates=haar: a decoder only bounds a Haar circuit's entropy, and bounds are not fitted.",
            ),
            (GateSet::Haar, _, Protocol::Rate) => refuse(
                "protocol",
                "protocol must be crossing with gates=haar: the paper's protocol counts purified circuits.",
            ),
            (_, true, _) => physics.require_noiseless_clifford(Self::NAME),
            _ => physics.require_noiseless("the exact entropy is that of noiseless circuits"),
        }?;
        if self.protocol == Protocol::Crossing && self.z != Some(1.0) {
            return refuse(
                "z",
                "z must be 1 with protocol=crossing, which reads each size at a time proportional to L.",
            );
        }
        let (tau, time) = (self.scaled_time, |width: usize| width as f64 * self.scaled_time);
        match self
            .ensemble
            .widths
            .iter()
            .find(|&&width| (time(width) - time(width).round().max(1.0)).abs() > 1e-6)
        {
            Some(width) => {
                refuse("tau", &format!("tau times L must be a whole number, which {tau} × {width} is not."))
            }
            None => Ok(()),
        }
    }

    /// With too few shots `parity` misses late purifications, most of all at large L, and the crossing moves.
    fn require_enough_shots(&self, templates: &[Brickwork]) -> Result<()> {
        let parity = self.job.decoding.filter(|decoding| decoding.decoder.name() == "parity");
        let (Some(parity), Some(shots)) = (parity, self.job.shots) else { return Ok(()) };
        let enough = |template: &Brickwork| {
            let bits = parity.size(template, 1, None).bits;
            parity.decoder.auto_shots((bits + 3.0 * bits.sqrt()) as usize, true)
        };
        let needed = templates.iter().map(enough).max().unwrap_or(0);
        if shots >= needed {
            return Ok(());
        }
        let message = format!(
            "shots must be auto or at least {needed} here, not {shots}: with fewer, parity misses late purifications \
             and p_c comes out wrong."
        );
        Err(Error::in_setting("shots", message))
    }

    fn ansatz(&self) -> Ansatz {
        let y_exponent = self.z.map_or(maps::Z_RANGE, |z| [z, z]);
        match self.protocol {
            Protocol::Crossing => Ansatz::default(),
            Protocol::Rate => Ansatz { method: Method::Paper, y_exponent, ..Ansatz::default() },
        }
    }
}

impl Study for Critical {
    const NAME: &str = "critical";
    const QUESTION: &str =
        "At what measurement rate does the reference qubit change from hidden to learnable?";
    const PRESETS: &[Preset] = &[
        Preset { label: "Quick crossing", settings: "protocol=crossing" },
        Preset {
            label: "Sharp crossing",
            settings: "L=12,16,24,32&p=0.13,0.14,0.15,0.16,0.17,0.18,0.19&circuits=3000",
        },
        Preset {
            label: "Sharper, to L = 48",
            settings: "L=16,24,32,48&p=0.13,0.14,0.15,0.16,0.17,0.18,0.19&circuits=6000",
        },
        Preset { label: "Fig. 3b–d: decay rates", settings: "protocol=rate" },
        Preset { label: "Fig. 3b–d, two-step time", settings: "protocol=rate&reading=2" },
        Preset { label: "Fig. 6: z fitted too", settings: "protocol=rate&reading=2&z=auto" },
        Preset {
            label: "Fig. 7: exact, to L = 256",
            settings: "protocol=rate&L=64,128,256&p=0.1,0.12,0.14,0.16,0.18,0.2,0.22&circuits=10000&decoder=none",
        },
        Preset { label: "Haar gates, exact", settings: "gates=haar" },
        Preset { label: "Haar gates, to L = 14", settings: "gates=haar&L=8,10,12,14&circuits=1000" },
        Preset {
            label: "Figs 3b–d and 6, paper's size",
            settings: "protocol=rate&z=auto&circuits=1000&decoder=cnn&shots=5000&window=cone&axis=known",
        },
        Preset {
            label: "Fig. 7, paper's size",
            settings: "protocol=rate&reading=2&L=64,128,256&p=0.1,0.12,0.14,0.16,0.18,0.2,0.22&circuits=100000&decoder=none",
        },
    ];

    type Work = Sweep<LateEntropies>;

    fn read(settings: &mut Settings) -> Result<Self> {
        let (protocol, physics) = (settings.one(&PROTOCOL, "crossing")?, Physics::read(settings)?);
        // The defaults for the sharp protocol, for the same with Haar gates, and for the paper's.
        let pick = |clifford, haar, paper: &str| match protocol {
            Protocol::Crossing => physics.by_gates(clifford, haar),
            Protocol::Rate => Fallback::Derived(paper.into()),
        };
        let widths = physics.widths(settings, &WIDTH, pick("8,16,24", "6,8,10", "32,48,64"))?;
        let near = "0.1,0.12,0.14,0.16,0.18,0.2,0.22";
        let rates = pick(near, "0.1,0.13,0.15,0.17,0.19,0.21,0.24", "0.05,0.1,0.15,0.2,0.25,0.3");
        let defaults = [rates, pick("600", "400", "10000"), pick("scrambled", "scrambled", "product")];
        let ensemble = Ensemble::read(settings, widths, defaults)?;
        let scaled_time = settings.one(&SCALED_TIME, pick("4", "2", "0.0625"))?;
        let (reading, z) = (settings.one(&READING, "1")?, settings.optional(&DYNAMICAL_EXPONENT, "1")?);
        let decoder = settings.optional(&DECODER, physics.by_gates("parity", "none"))?;
        let shots = settings.optional(&SHOTS, "auto")?;
        let decoding = decoder.map(Decoding::read(settings, physics.gates)?);
        let job =
            LateEntropies { decoding, shots, rate_steps: (protocol == Protocol::Rate).then_some(reading) };
        let study = Self { protocol, ensemble, scaled_time, reading, z, job };
        study.check().map(|()| study)
    }

    fn table_cells(&self) -> f64 {
        2.0 * tables::cells(self.ensemble.points(), self.ensemble.widths.len()) + maps::CELLS as f64
    }

    fn plan(&self, _: &[File]) -> Result<Self::Work> {
        let depth = |width: usize| self.reading * (width as f64 * self.scaled_time).round() as usize;
        let templates = self.ensemble.templates(depth);
        self.require_enough_shots(&templates)?;
        Ok(Sweep::new(self.job, templates, self.ensemble.circuits))
    }

    fn report(&self, sweep: &Self::Work, tally: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        report::write(self, &Vec::from_iter(sweep.results(tally)), report);
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        figures::figures(self, report)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
