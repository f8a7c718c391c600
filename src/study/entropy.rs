//! S_Q(t), exact and learned, and the distribution of purification times (Figs 2a, 3a and 5).

mod calibration;
mod figures;
mod job;

use super::{
    Preset, Study, TallyOf,
    decoding::Decoding,
    ensemble::{Ensemble, Physics},
    sweep::Sweep,
};
use crate::{
    circuit::{Brickwork, Source},
    error::Result,
    formats::File,
    plot::Figure,
    report::{Column, Estimate, Extra, Mean, Report},
    settings::{Settings, table::*},
    table,
};
use job::Entropies;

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
    ];

    type Work = Sweep<Entropies>;

    fn read(settings: &mut Settings) -> Result<Self> {
        let physics = Physics::read(settings)?;
        let widths = physics.widths(settings, &WIDTH, physics.by_gates("12", "8"))?;
        let depth = settings.one(&DEPTH, physics.by_gates("24", "8"))?;
        let circuits = physics.by_gates(if physics.noise.is_present() { "100" } else { "1000" }, "20");
        let ensemble = Ensemble::read(settings, widths, ["0.1,0.16,0.3".into(), circuits, "product".into()])?;
        let decoder = settings.optional(&DECODER, physics.by_gates("parity", "mlp"))?;
        let shots = settings.optional(&SHOTS, "auto")?;
        let decoding = decoder.map(Decoding::read(settings, physics.gates)?);
        Ok(Self { ensemble, depth, job: Entropies { decoding, shots } })
    }

    fn table_cells(&self) -> f64 {
        let unused = if self.ensemble.physics.noise.is_present() { 0 } else { 2 * Estimate::WIDTH };
        self.ensemble.points() * (self.depth * (EntropyRow::WIDTH - unused + PurificationRow::WIDTH)) as f64
    }

    fn plan(&self, _: &[File]) -> Result<Self::Work> {
        Ok(Sweep::new(self.job, self.ensemble.templates(|_| self.depth), self.ensemble.circuits))
    }

    fn report(&self, sweep: &Self::Work, tally: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        let is_noisy = self.ensemble.physics.noise.is_present();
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
                let bound = sums.bounds.of_ensemble(t);
                report.push(EntropyRow {
                    step,
                    exact: simulated.filter(|_| !is_noisy),
                    // Away from noiseless Clifford circuits the bound is the only honest learned value.
                    learned: sums
                        .learned
                        .get(t)
                        .map(|&count| Estimate::share(circuits - count, circuits))
                        .or(bound),
                    bound,
                    noiseless: Extra(is_noisy.then_some(simulated)),
                    plug_in: Extra((!template.is_noiseless_clifford()).then(|| mean(&sums.plug_in))),
                });
            }
        }
        calibration::report(tally.iter().map(|(_, sums)| &sums.claims), report);
        if is_noisy {
            let note =
                "The entropy under noise is not computed exactly. The noiseless curve is a floor beneath it.";
            report.notes.push(note.into());
        }
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        figures::figures(self, report)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
