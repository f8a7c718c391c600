//! S_Q(t), exact and learned, and the distribution of purification times (Figs 2a, 3a and 5).

mod calibration;
mod figures;
mod job;
mod noisy;

use super::{
    Preset, Study, TallyOf,
    decoding::Decoding,
    ensemble::{Ensemble, Physics},
    model::{self, AnyDecoder, Model},
    sweep::Sweep,
};
use crate::{
    circuit::{Brickwork, GateSet, Source},
    error::Result,
    formats::File,
    plot::Figure,
    report::{Column, Estimate, Extra, Mean, Report},
    settings::{Setting, Settings, table::*},
    table,
};
use job::Entropies;

/// Whether the model runs beside the decoder.
const BESIDE: Setting<bool> = Setting::choice(
    "beside",
    "Beside it",
    &[("none", "Nothing", false), ("model", "Model", true)],
    "Also shows the bound of a decoder that is told the circuit. The gap between the two is the price of learning.",
);

pub struct Entropy {
    pub ensemble: Ensemble,
    pub depth: usize,
    job: Entropies,
}

table! {
    #[derive(Clone, Copy)]
    struct Step in "" { width as "L": usize, rate as "p": f64, t: usize, circuits: u64, }

    struct EntropyRow in "entropy" {
        step: Step,
        exact: Option<Estimate>,
        learned: Option<Estimate>,
        bound: Option<Estimate>,
        noiseless: Extra<Option<Estimate>>,
        plug_in: Extra<Option<Estimate>>,
        /// The bound with the circuit known.
        model: Extra<Option<Estimate>>,
        best_accuracy: Extra<Option<Estimate>>,
    }

    struct PurificationRow in "purification" { step: Step, share: Estimate, }
}

impl Study for Entropy {
    const NAME: &str = "entropy";
    const QUESTION: &str = "How fast do measurements reveal the reference qubit, and can a decoder tell from the outcomes alone?";
    const IS_IN_CORE: bool = true;
    const PRESETS: &[Preset] = &[
        Preset {
            label: "Purification times (Fig. 2a)",
            settings: "L=16&T=20&p=0.05,0.16,0.5&circuits=100000&decoder=none",
        },
        Preset {
            label: "Learned entropy (Fig. 3a)",
            settings: "L=32&T=10&p=0.1,0.3&circuits=1000&shots=500",
        },
        Preset {
            label: "The paper's network falls behind (Fig. 3a)",
            settings: "L=32&T=8&p=0.1,0.3&circuits=20&decoder=cnn&shots=500&window=cone&axis=known",
        },
        Preset {
            label: "Size matters late",
            settings: "L=8,16,32&T=64&p=0.1,0.22&start=scrambled&decoder=none&circuits=4000",
        },
        Preset {
            label: "Haar gates, exact",
            settings: "gates=haar&L=8&T=16&p=0.1,0.3&circuits=200&decoder=none",
        },
        Preset {
            label: "Haar gates, learned (Fig. 5)",
            settings: "gates=haar&L=8&T=8&p=0.1,0.3&circuits=100&shots=5000",
        },
        Preset {
            label: "Haar gates, the paper's network (Fig. 5)",
            settings: "gates=haar&L=8&T=8&p=0.1,0.3&circuits=100&shots=5000&decoder=cnn",
        },
        Preset {
            label: "A noisy device",
            settings: "L=16&T=10&p=0.1,0.3&readout=0.01&depolarize=0.005&shots=2000",
        },
        Preset {
            label: "Haar gates, circuit known",
            settings: "gates=haar&L=8&T=8&p=0.1,0.3&circuits=40&decoder=model",
        },
        Preset {
            label: "The price of learning",
            settings: "L=12&T=12&p=0.28&circuits=200&start=scrambled&readout=0.015&depolarize=0.005&shots=300&beside=model",
        },
    ];

    type Work = Sweep<Entropies>;

    fn read(settings: &mut Settings) -> Result<Self> {
        let physics = Physics::read(settings)?;
        let widths = physics.widths(settings, &WIDTH, physics.by_gates("12", "8"))?;
        let depth = settings.one(&DEPTH, physics.by_gates("24", "8"))?;
        let circuits = physics.by_gates(if physics.noise.is_present() { "100" } else { "1000" }, "20");
        let ensemble = Ensemble::read(settings, widths, ["0.1,0.16,0.3".into(), circuits, "product".into()])?;
        let decoder = settings.optional(&model::DECODER, physics.by_gates("parity", "mlp"))?;
        let is_model = matches!(decoder, Some(AnyDecoder::Model));
        let has_model = settings.one(&BESIDE, "none")? || is_model;
        let shots = settings.optional(&SHOTS, "auto")?;
        if is_model {
            model::require_whole_record(settings.one(&WINDOW, "full")?)?;
        }
        let decoding = decoder.and_then(AnyDecoder::learner).map(Decoding::read(settings, physics.gates)?);
        // Beside a learner, `shots` is the learner's, and the model shows what could be had.
        let model = has_model.then_some(Model { shots: shots.filter(|_| decoding.is_none()) });
        Ok(Self { ensemble, depth, job: Entropies { decoding, shots, model } })
    }

    fn fits_core(&self) -> bool {
        self.job.model.is_none() && !self.ensemble.physics.noise.is_present()
    }

    fn table_cells(&self) -> f64 {
        let for_noise = if self.ensemble.physics.noise.is_present() { 0 } else { 3 };
        let unused = (for_noise + usize::from(self.job.model.is_none())) * Estimate::WIDTH;
        self.ensemble.points() * (self.depth * (EntropyRow::WIDTH - unused + PurificationRow::WIDTH)) as f64
    }

    fn plan(&self, _: &[File]) -> Result<Self::Work> {
        Ok(Sweep::new(self.job, self.ensemble.templates(|_| self.depth), self.ensemble.circuits))
    }

    fn report(&self, sweep: &Self::Work, tally: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        let (is_noisy, mut lacks_exact) = (self.ensemble.physics.noise.is_present(), false);
        for (template @ &Brickwork { width, rate, .. }, sums) in sweep.results(tally) {
            let (circuits, mut mixed) = (sums.circuits, sums.circuits);
            for t in 1..=self.depth {
                let (step, mean) =
                    (Step { width, rate, t, circuits }, |means: &[Mean]| means.get(t)?.estimate());
                let mut simulated = mean(&sums.entropies);
                if template.is_clifford() {
                    let purified = sums.purified.get(t).copied().unwrap_or(0);
                    mixed -= purified;
                    simulated = Some(Estimate::share(mixed, circuits));
                    report.push(PurificationRow { step, share: Estimate::share(purified, circuits) });
                }
                let (bound, model) = (sums.bounds.of_ensemble(t), sums.model.of_ensemble(t));
                let under_noise = noisy::at(&sums.noisy, t);
                lacks_exact |= is_noisy && under_noise.is_none();
                report.push(EntropyRow {
                    step,
                    exact: if is_noisy { under_noise.map(|[entropy, _]| entropy) } else { simulated },
                    // Away from noiseless Clifford circuits the bound is the only honest learned value.
                    learned: sums
                        .learned
                        .get(t)
                        .map(|&count| Estimate::share(circuits - count, circuits))
                        .or(bound),
                    bound: bound.or(model),
                    noiseless: Extra(is_noisy.then_some(simulated)),
                    plug_in: Extra((!template.is_noiseless_clifford()).then(|| mean(&sums.plug_in))),
                    model: Extra(self.job.model.map(|_| model)),
                    best_accuracy: Extra(
                        (is_noisy && template.is_clifford())
                            .then(|| under_noise.map(|[_, accuracy]| accuracy)),
                    ),
                });
            }
        }
        calibration::report(tally.iter().map(|(_, sums)| &sums.claims), report);
        if lacks_exact {
            let cause = match self.ensemble.physics.gates {
                GateSet::Haar => "is not computed for Haar gates",
                _ => "is left empty where the circuits have too many measurements to compute it",
            };
            report.notes.push(format!(
                "The exact entropy under noise {cause}. The noiseless curve is a floor beneath it."
            ));
        }
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        figures::figures(self, report)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
