//! The critical point, from exact and from learned entropies (Figs 3b–d, 6 and 7).

mod figures;
mod job;
mod maps;
mod report;

use super::{
    Either, Preset, Study, TallyOf,
    collapse::{read_window, tables},
    decoding::Decoding,
    design::{self, Budget, Design, Rehearsal, TOTAL_SHOTS},
    ensemble::{Ensemble, Physics},
    model::{self, AnyDecoder},
    sweep::Sweep,
};
use crate::{
    analysis::{Ansatz, Method, Window},
    circuit::{Brickwork, GateSet, Layout},
    error::{Error, Result},
    formats::File,
    plot::Figure,
    report::Report,
    settings::{Fallback, Setting, Settings, table::*},
};
use job::{LateEntropies, Readings};

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    Crossing,
    Rate,
    Tripartite,
}

const PROTOCOL: Setting<Protocol> = Setting::choice(
    "protocol",
    "Protocol",
    &[
        ("crossing", "Sharp: late entropy", Protocol::Crossing),
        ("rate", "Paper's: early decay rate", Protocol::Rate),
        ("tripartite", "The chain's own I_3", Protocol::Tripartite),
    ],
    "The sharp protocol collapses the entropy itself, at a time that grows with L. The paper's collapses its \
     rate of decay after a few steps. The third needs no reference, and collapses the tripartite information.",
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
    "How time scales with size at p_c, as L^z. The sharp protocol assumes 1, or with auto fits it to S_Q at four \
     times. The paper's can also hold it at any value.",
);

pub struct Critical {
    protocol: Protocol,
    ensemble: Ensemble,
    scaled_time: f64,
    reading: usize,
    /// Nothing if it is fitted.
    z: Option<f64>,
    window: Window,
    job: LateEntropies,
    /// With `decoder=model`, the experiment that is rehearsed in place of the job.
    pub(super) design: Option<Design>,
}

impl Critical {
    /// Refuses settings from which no fit could come, or only a misleading one.
    fn check(&self, is_rehearsal: bool) -> Result<()> {
        let refuse = |setting: &str, message: &str| Err(Error::in_setting(setting, message));
        let (physics, is_learned) = (self.ensemble.physics, self.job.decoding.is_some());
        match (physics.gates, is_learned, self.protocol) {
            (GateSet::Haar, ..) if is_rehearsal => refuse(
                "gates",
                "gates must be clifford or ising with decoder=model here: a Haar circuit has no key to confirm.",
            ),
            (.., Protocol::Rate | Protocol::Tripartite) if is_rehearsal => refuse(
                "protocol",
                "protocol must be crossing with decoder=model, which counts the keys confirmed at one time.",
            ),
            _ if is_rehearsal && self.z != Some(1.0) => refuse("z", "z must be 1 with decoder=model."),
            _ if is_rehearsal => Ok(()),
            (GateSet::Haar, _, Protocol::Rate) => refuse(
                "protocol",
                "protocol must be crossing or tripartite with gates=haar: the paper's protocol counts purified circuits.",
            ),
            (GateSet::Haar, true, _) => refuse(
                "decoder",
                "decoder must be none with gates=haar: a decoder only bounds a Haar circuit's entropy, and bounds are not fitted.",
            ),
            (GateSet::Haar, ..) => {
                physics.require_noiseless("the exact entropy is that of noiseless circuits")
            }
            _ => physics.require_noiseless(
                "under noise, entropies do not cross. Set decoder=model to count the keys that shots confirm",
            ),
        }?;
        if self.protocol == Protocol::Tripartite {
            if self.z != Some(1.0) {
                return refuse(
                    "z",
                    "z must be 1 with protocol=tripartite, which reads each size at one time.",
                );
            }
            if let Some(width) = self.ensemble.widths.iter().find(|&width| width % 4 != 0) {
                return refuse(
                    "L",
                    &format!(
                        "L must be a multiple of 4 with protocol=tripartite, not {width}: I3 is of equal quarters."
                    ),
                );
            }
        }
        if self.protocol == Protocol::Crossing && self.z.is_some_and(|z| z != 1.0) {
            return refuse(
                "z",
                "z must be 1 or auto with protocol=crossing, which reads each size at a time proportional to L.",
            );
        }
        if self.job.readings == Readings::Quarters {
            if physics.gates == GateSet::Haar {
                return refuse(
                    "z",
                    "z must be 1 with gates=haar: it is fitted to counts of purified circuits.",
                );
            }
            if self.ensemble.widths.iter().any(|&width| !self.depth(width).is_multiple_of(4)) {
                return refuse(
                    "tau",
                    "tau times L must be a multiple of 4 with z=auto, which reads S_Q at four times.",
                );
            }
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

    fn depth(&self, width: usize) -> usize {
        self.reading * (width as f64 * self.scaled_time).round() as usize
    }

    fn templates(&self) -> Vec<Brickwork> {
        self.ensemble.templates(|width| self.depth(width))
    }

    fn ansatz(&self) -> Ansatz {
        let (y_exponent, sharp) =
            (self.z.map_or(maps::Z_RANGE, |z| [z, z]), Ansatz { window: self.window, ..Ansatz::default() });
        match self.protocol {
            // An Ising reference's curves are too alike for χ² to reveal their correction, which is known to move ν.
            Protocol::Crossing => {
                Ansatz { expects_correction: self.ensemble.physics.gates == GateSet::Ising, ..sharp }
            }
            Protocol::Tripartite => sharp,
            Protocol::Rate => Ansatz { method: Method::Paper, y_exponent, ..sharp },
        }
    }
}

impl Study for Critical {
    const NAME: &str = "critical";
    const QUESTION: &str =
        "At what measurement rate does the reference qubit change from hidden to learnable?";
    const PRESETS: &[Preset] = &[
        Preset { label: "Quick crossing, exact", settings: "circuits=5000&decoder=none" },
        Preset {
            label: "Crossing learned from shots",
            settings: "L=12,16,24,32&p=0.13,0.14,0.15,0.16,0.17,0.18,0.19&circuits=3000",
        },
        Preset {
            label: "Sharper, to L = 48",
            settings: "L=16,24,32,48&p=0.13,0.14,0.15,0.16,0.17,0.18,0.19&circuits=6000",
        },
        Preset { label: "The chain's own I_3", settings: "protocol=tripartite" },
        Preset {
            label: "One transition: I_3 beside a decoder",
            settings: "protocol=tripartite&L=8,16,32&p=0.1,0.13,0.16,0.19,0.22&circuits=2000&start=scrambled&decoder=parity",
        },
        Preset { label: "Percolation, measurements only", settings: "protocol=tripartite&gates=ising" },
        Preset {
            label: "Rehearse a trapped-ion ring",
            settings: "decoder=model&readout=0.005&depolarize=0.002&total_shots=1000000",
        },
        Preset {
            label: "Rehearse a superconducting line",
            settings: "decoder=model&layout=line&readout=0.01&depolarize=0.005&total_shots=20000000",
        },
        Preset { label: "How time scales: z", settings: "z=auto" },
        Preset { label: "Haar gates, exact", settings: "gates=haar&circuits=2000" },
        Preset { label: "Haar gates, to L = 14", settings: "gates=haar&L=8,10,12,14&circuits=1000" },
        Preset { label: "Early decay rates (Fig. 3b–d)", settings: "protocol=rate" },
        Preset { label: "Rates over two steps (Fig. 3b–d)", settings: "protocol=rate&reading=2" },
        Preset { label: "Rates do not settle z (Fig. 6)", settings: "protocol=rate&reading=2&z=auto" },
        Preset {
            label: "Exact rates, to L = 256 (Fig. 7)",
            settings: "protocol=rate&L=64,128,256&p=0.1,0.12,0.14,0.16,0.18,0.2,0.22&circuits=10000&decoder=none",
        },
        Preset {
            label: "Rates by the CNN, paper's size (Figs 3b–d, 6)",
            settings: "protocol=rate&z=auto&circuits=1000&decoder=cnn&shots=5000&window=cone&axis=known",
        },
        Preset {
            label: "Exact rates, paper's size (Fig. 7)",
            settings: "protocol=rate&reading=2&L=64,128,256&p=0.1,0.12,0.14,0.16,0.18,0.2,0.22&circuits=100000&decoder=none",
        },
    ];

    type Work = Either<Sweep<LateEntropies>, Sweep<Rehearsal>>;

    fn read(settings: &mut Settings) -> Result<Self> {
        let (protocol, physics) = (settings.one(&PROTOCOL, "crossing")?, Physics::read(settings)?);
        let fits_z = protocol == Protocol::Crossing && settings.optional(&DYNAMICAL_EXPONENT, "1")?.is_none();
        let needs_model =
            physics.noise.is_present() && physics.gates != GateSet::Haar && protocol == Protocol::Crossing;
        let is_rehearsal = model::is_chosen(settings, if needs_model { "model" } else { "none" })?;
        let percolating = "0.44,0.46,0.48,0.5,0.52,0.54,0.56";
        let near = "0.1,0.12,0.14,0.16,0.18,0.2,0.22";
        let [widths, rates, circuits, start, scaled_time, decoder] = match (protocol, physics.gates) {
            // Errors add up with size and depth, so many small circuits stand in for a few large ones.
            (_, GateSet::Ising) if is_rehearsal => {
                ["6,10,16", "0.35,0.4,0.45,0.5,0.55,0.6,0.65", "600", "scrambled", "1", "model"]
            }
            _ if is_rehearsal => {
                let [circuits, time] =
                    if physics.layout == Layout::Ring { ["600", "1.5"] } else { ["800", "1"] };
                ["6,10,16", "0.08,0.105,0.13,0.155,0.18,0.205,0.23", circuits, "scrambled", time, "model"]
            }
            (Protocol::Tripartite, GateSet::Clifford) => {
                ["32,64,128,256", "0.15,0.155,0.16,0.165,0.17", "2000", "product", "4", "none"]
            }
            (Protocol::Tripartite, GateSet::Haar) => {
                ["8,12,16", "0.11,0.14,0.17,0.2,0.23", "300", "product", "4", "none"]
            }
            (Protocol::Tripartite, GateSet::Ising) => {
                ["16,32,64", percolating, "4000", "product", "4", "none"]
            }
            (Protocol::Crossing, GateSet::Ising) => {
                ["8,16,24", percolating, "2000", "scrambled", "1", "parity"]
            }
            (Protocol::Rate, GateSet::Ising) => {
                ["32,48,64", percolating, "10000", "product", "0.0625", "parity"]
            }
            (Protocol::Rate, _) => {
                ["32,48,64", "0.05,0.1,0.15,0.2,0.25,0.3", "10000", "product", "0.0625", "parity"]
            }
            (_, GateSet::Haar) => {
                ["6,8,10", "0.1,0.13,0.15,0.17,0.19,0.21,0.24", "400", "scrambled", "2", "none"]
            }
            // A change of z looks much like a shift of p_c, and only many sizes and circuits tell them apart.
            _ if fits_z => [
                "8,12,16,24,32,48,64,96",
                "0.13,0.14,0.15,0.16,0.17,0.18,0.19",
                "50000",
                "scrambled",
                "4",
                "none",
            ],
            _ => ["8,16,24", near, "600", "scrambled", "4", "parity"],
        }
        .map(|text| Fallback::Derived(text.into()));
        let widths = physics.widths(settings, &WIDTH, widths)?;
        let ensemble = Ensemble::read(settings, widths, [rates, circuits, start])?;
        let scaled_time = settings.one(&SCALED_TIME, scaled_time)?;
        let (reading, z) = (settings.one(&READING, "1")?, settings.optional(&DYNAMICAL_EXPONENT, "1")?);
        let window = read_window(settings)?;
        let (decoder, shots) =
            (settings.optional(&model::DECODER, decoder)?, settings.optional(&SHOTS, "auto")?);
        let total_shots = settings.optional(&TOTAL_SHOTS, "auto")?;
        let reads = settings.one(&WINDOW, "full")?;
        let decoding = decoder.and_then(AnyDecoder::learner).map(Decoding::read(settings, physics.gates)?);
        let readings = match protocol {
            Protocol::Rate => Readings::LastTwo(reading),
            Protocol::Crossing if fits_z => Readings::Quarters,
            Protocol::Crossing => Readings::Last,
            Protocol::Tripartite => Readings::Regions,
        };
        let job = LateEntropies { decoding, shots, readings };
        let mut study = Self { protocol, ensemble, scaled_time, reading, z, window, job, design: None };
        study.check(is_rehearsal)?;
        if is_rehearsal {
            model::require_whole_record(reads)?;
            let budget = Budget::new(shots, total_shots)?;
            study.design =
                Some(Design::new(study.templates(), study.ensemble.circuits, budget, study.ansatz())?);
        } else if total_shots.is_some() {
            return Err(Error::in_setting(
                TOTAL_SHOTS.name,
                "total_shots must be auto unless decoder=model.",
            ));
        }
        Ok(study)
    }

    fn table_cells(&self) -> f64 {
        4.0 * tables::cells(self.ensemble.points(), self.ensemble.widths.len()) + maps::CELLS as f64
    }

    fn plan(&self, _: &[File]) -> Result<Self::Work> {
        if let Some(design) = &self.design {
            return Ok(Either::Right(Rehearsal::sweep(design)));
        }
        let templates = self.templates();
        self.require_enough_shots(&templates)?;
        Ok(Either::Left(Sweep::new(self.job, templates, self.ensemble.circuits)))
    }

    fn report(
        &self,
        work: &Self::Work,
        (entropies, keys): &TallyOf<Self>,
        report: &mut Report,
    ) -> Result<()> {
        match work {
            Either::Left(sweep) => report::write(self, &Vec::from_iter(sweep.results(entropies)), report),
            Either::Right(sweep) => sweep.job.report(keys, report),
        }
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        if self.design.is_some() { design::figures(report) } else { figures::figures(self, report) }
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
