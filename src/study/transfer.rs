//! A decoder trained on a narrow circuit, and tested on the wide one around it (Fig. 4).

use super::{
    Cost, Preset, Study, TallyOf, cost,
    curves::{curve, groups, label},
    decoding::{Decoding, HELD_OUT_SHOTS, Trial},
    ensemble::{Ensemble, Physics},
    sweep::{Job, Sweep},
};
use crate::{
    circuit::{Axis, Brickwork, GateSet, Place},
    error::{Error, Result},
    formats::File,
    pace::Pace,
    plot::{Figure, Guide, Scale, Style},
    report::{Column, Estimate, Report, bins},
    settings::{Fallback, Setting, Settings, table::*},
    shots::{Records, Shots},
    simulate::{self, Batch},
    table, tally,
};
use std::sync::Arc;

const NARROW_WIDTHS: Setting<usize> = Setting {
    name: "LB",
    label: "Training widths",
    help: "The widths of the narrow circuits, which share the wide one's gates and measured places.",
    ..WIDTH
};

pub struct Transfer {
    ensemble: Ensemble,
    depth: usize,
    job: AtEachWidth,
}

#[derive(Clone)]
pub struct AtEachWidth {
    decoding: Decoding,
    shots: Option<usize>,
    widths: Vec<usize>,
}

tally! {
    pub struct Counts {
        circuits: u64,
        /// From their own shots.
        learned: u64,
        /// Of those, by training width.
        transferred: Vec<u64>,
    }
}

table! {
    struct TransferRow in "transfer" {
        width as "L": usize,
        rate as "p": f64,
        narrow as "LB": usize,
        ratio: Option<Estimate>,
        circuits: u64,
        learned: u64,
    }
}

/// Shots of a wide circuit, cut down to the places that a narrow one measures too.
fn cut_to(places: &Arc<[Place]>, wide: &Shots) -> Shots {
    let mut records = Records::zeros(places.clone(), wide.count());
    for (measurement, place) in places.iter().enumerate() {
        let found = wide.records.places().binary_search(place).expect("a wider circuit has the same places");
        records.column_mut(measurement).copy_from_slice(wide.records.column(found));
    }
    Shots { axis: wide.axis, records, labels: wide.labels.clone() }
}

/// Fresh shots, since a circuit was chosen for its score on the earlier ones.
fn test_shots(wide: &Brickwork) -> Vec<Shots> {
    let batches = Axis::ALL.map(|axis| Batch::new(axis, HELD_OUT_SHOTS));
    let sets = simulate::sample(wide, &batches, &mut wide.seed.named("transfer").generator());
    sets.into_iter().map(|set| set.shots).collect()
}

impl AtEachWidth {
    /// Trains on the narrow circuit's shots, and is scored on the wide one's.
    fn trial(&self, wide: &Brickwork, width: usize, test: &[Shots]) -> Option<Trial> {
        let mut trial = self.decoding.trial(&Brickwork { width, ..*wide }, vec![wide.depth], self.shots)?;
        for (held_out, query) in trial.held_out.iter_mut().zip(&mut trial.task.queries) {
            *held_out = cut_to(query.places(), &test[held_out.axis as usize]);
            query.clone_from(&held_out.records);
        }
        Some(trial)
    }

    fn trained_at_once(&self, template: &Brickwork) -> usize {
        self.decoding.decoder.batch(self.decoding.size(template, 1, self.shots))
    }
}

impl Job for AtEachWidth {
    type Tally = Counts;

    fn cost(&self, template: &Brickwork) -> Cost {
        let at = |width| self.decoding.cost(&Brickwork { width, ..*template }, 1, self.shots);
        let tests =
            cost::record_bytes(template, 3.0 * HELD_OUT_SHOTS as f64) * self.trained_at_once(template) as f64;
        // Only the circuits that were learned go on: about half.
        self.widths
            .iter()
            .map(|&width| at(width).times(0.5))
            .fold(at(template.width), Cost::and)
            .holding(tests)
    }

    fn batch(&self, template: &Brickwork) -> usize {
        self.decoding.batch(template, self.decoding.size(template, 1, self.shots), 1 + self.widths.len() / 4)
    }

    async fn run(&self, circuits: &[Brickwork], counts: &mut Counts, pace: &Pace<'_>) -> Result<()> {
        let is_learned = self.decoding.learns(circuits, self.shots, pace).await?;
        let learned: Vec<_> =
            circuits.iter().zip(is_learned).filter_map(|(wide, is)| is.then_some(wide)).collect();
        counts.circuits += circuits.len() as u64;
        counts.learned += learned.len() as u64;
        let transferred = bins(&mut counts.transferred, self.widths.len());
        for batch in learned.chunks(self.trained_at_once(&circuits[0])) {
            let tests: Vec<_> = batch.iter().map(|wide| test_shots(wide)).collect();
            for (count, &width) in transferred.iter_mut().zip(&self.widths) {
                let trials =
                    batch.iter().zip(&tests).filter_map(|(wide, test)| self.trial(wide, width, test));
                let evaluations = self.decoding.train(trials.collect(), pace).await?;
                *count += evaluations.iter().filter(|each| each.is_learned(circuits[0].depth)).count() as u64;
            }
        }
        Ok(())
    }
}

impl Study for Transfer {
    const NAME: &str = "transfer";
    const QUESTION: &str = "Can a decoder trained on a narrow circuit read the wide circuit around it?";
    const PRESETS: &[Preset] = &[
        Preset { label: "Narrow to wide (Fig. 4)", settings: "L=64&circuits=500" },
        Preset {
            label: "Narrow to wide, a small CNN (Fig. 4)",
            settings: "L=12&T=3&p=0.3&LB=4,6,8,10&circuits=20&decoder=cnn&shots=400&axis=known",
        },
        Preset {
            label: "Narrow to wide, paper's size (Fig. 4)",
            settings: "L=32,64&LB=4,8,12,16,20&circuits=200&decoder=cnn&shots=5000&axis=known",
        },
    ];

    type Work = Sweep<AtEachWidth>;

    fn read(settings: &mut Settings) -> Result<Self> {
        let physics = Physics::read(settings)?;
        physics.require_noiseless_clifford(Self::NAME)?;
        let (wide, depth) = (physics.widths(settings, &WIDTH, "32".into())?, settings.one(&DEPTH, "10")?);
        let narrowest = wide.iter().fold(usize::MAX, |least, &width| width.min(least));
        let ensemble =
            Ensemble::read(settings, wide, ["0.1,0.2,0.3", "200", "product"].map(Fallback::Fixed))?;

        // By default at most twelve even steps, to a little past 2T.
        let widest = narrowest.min(2 * depth + 4);
        let step = 2 * widest.div_ceil(24);
        let default = Vec::from_iter((step..=widest).step_by(step).map(|width| width.to_string())).join(",");
        let widths = physics.widths(settings, &NARROW_WIDTHS, Fallback::Derived(default))?;
        if let Some(width) = widths.iter().find(|&&width| width > narrowest) {
            let message = format!("LB must be at most L, which is {narrowest}, not {width}.");
            return Err(Error::in_setting(NARROW_WIDTHS.name, message));
        }
        let (decoder, shots) = (settings.one(&DECODER, "parity")?, settings.optional(&SHOTS, "auto")?);
        let decoding = Decoding::read(settings, physics.gates)?(decoder);
        Ok(Self { ensemble, depth, job: AtEachWidth { decoding, shots, widths } })
    }

    fn table_cells(&self) -> f64 {
        self.ensemble.points() * (self.job.widths.len() * TransferRow::WIDTH) as f64
    }

    fn plan(&self, _: &[File]) -> Result<Self::Work> {
        Ok(Sweep::new(self.job.clone(), self.ensemble.templates(|_| self.depth), self.ensemble.circuits))
    }

    fn report(&self, sweep: &Self::Work, tally: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        for (&Brickwork { width, rate, .. }, &Counts { circuits, learned, ref transferred }) in
            sweep.results(tally)
        {
            for (&narrow, &count) in self.job.widths.iter().zip(transferred) {
                let ratio = (learned > 0).then(|| Estimate::share(count, learned));
                report.push(TransferRow { width, rate, narrow, ratio, circuits, learned });
            }
            if learned == 0 && report.complete {
                report.notes.push(format!(
                    "At L = {width}, p = {rate} no circuit was learned, so there is no ratio."
                ));
            }
        }
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        let curve = |(colour, rows): (usize, &Vec<&TransferRow>)| {
            let label = label(&self.ensemble.label_parts(rows[0].width, rows[0].rate));
            curve(label, colour, Style::LinePoints, rows, &|row| (row.narrow as f64, row.ratio))
        };
        let layout = self.ensemble.physics.layout.name();
        let is_ising = self.ensemble.physics.gates == GateSet::Ising;
        let reach = if is_ising { "the reference's cluster" } else { "the light cone" };
        Ok(vec![Figure {
            id: "transfer".into(),
            title: "Trained narrow, tested wide".into(),
            caption: format!(
                "Of the wide circuits that can be learned from their own shots, the share that a decoder gets right \
                 after training on a {layout} of only L_B qubits. It nears 1 once that {layout} holds {reach}.{}",
                self.job.decoding.caveat()
            ),
            x: Scale::linear("training width L_B"),
            y: Scale::linear("share transferred").between(0.0, 1.0),
            series: groups(&report.rows::<TransferRow>()?, |row| (row.width, row.rate))
                .iter()
                .enumerate()
                .map(curve)
                .collect(),
            // The light cone is that of gates.
            guides: Vec::from_iter((self.ensemble.physics.gates != GateSet::Ising).then(|| Guide {
                label: "2T".into(),
                vertical: true,
                at: 2.0 * self.depth as f64,
            })),
            ..Figure::default()
        }])
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use crate::study::run_for_test;

    #[test]
    fn transfer_fails_from_a_sliver_and_is_whole_from_the_same_circuit() {
        let report = run_for_test("study=transfer&L=24&T=5&p=0.3&LB=2,10,24&circuits=150", &[]).unwrap();
        let ratios = [0, 1, 2].map(|row| report.table("transfer")[row]["ratio"].as_f64().unwrap());
        assert!(ratios[0] < 0.6 && ratios[1] > 0.85 && ratios[2] == 1.0, "{ratios:?}");
    }

    #[test]
    fn the_narrow_circuit_cannot_be_the_wider() {
        let error = run_for_test("study=transfer&L=8&LB=4,12", &[]).unwrap_err();
        assert_eq!(error.setting.as_deref(), Some("LB"));
    }
}
