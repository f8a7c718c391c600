//! One circuit and its trajectories (Fig. 1).

mod tables;

use super::{
    Cost, Preset, Study, TallyOf, Work, cost,
    decoding::Decoding,
    ensemble::{Ensemble, Physics},
};
use crate::{
    circuit::{Axis, Brickwork, GateSet, Source},
    error::Result,
    formats::{File, PlannedFile, circuit_files, shots::write_csv},
    pace::Pace,
    plot::Figure,
    report::{Estimate, Indexed, Report},
    settings::{Fallback, Settings, table::*},
    shots::{Key, Shots},
    simulate::{self, Batch, Purification, Purifier, Sampled, key_measurements},
};
use serde::{Deserialize, Serialize};

/// Shots per axis that the report spells out. The files hold them all.
const SHOWN_SHOTS: usize = 16;

#[derive(Clone)]
pub struct Trajectories {
    ensemble: Ensemble,
    templates: Vec<Brickwork>,
    pub decoding: Option<Decoding>,
    pub shots: Option<usize>,
}

/// What was found of one circuit.
#[derive(Serialize, Deserialize)]
pub struct Findings {
    key: Option<(Purification, Key)>,
    /// Each shown shot's bits, with the label last, and its path. The axes take turns.
    shown: Vec<(String, Vec<[f32; 3]>)>,
    accuracies: Vec<(Axis, Estimate)>,
}

impl Trajectories {
    /// By L, then p, then index: the order of the `circuit` column. Unlike an ensemble's, these seeds ignore L and
    /// p, so that moving a slider extends the same circuit.
    pub fn circuit(&self, number: u64) -> Brickwork {
        let Ensemble { seed, circuits, .. } = self.ensemble;
        Brickwork { seed: seed.named("circuit"), ..self.templates[(number / circuits) as usize] }
            .member(number % circuits)
    }

    /// Per axis. Haar shots are costly, so by default there are only those shown.
    pub fn drawn_shots(&self) -> usize {
        self.shots.unwrap_or(if self.ensemble.physics.gates == GateSet::Haar { SHOWN_SHOTS } else { 500 })
    }

    /// Per axis: fewer where there are many circuits or steps.
    fn shown_shots(&self) -> usize {
        let fitting = 1_000 / self.units() / self.templates[0].depth as u64;
        (fitting as usize).clamp(1, SHOWN_SHOTS).min(self.drawn_shots())
    }

    fn sampling_cost(&self, circuit: &Brickwork) -> Cost {
        cost::sampling(circuit, 3.0 * self.drawn_shots() as f64, 3.0 * self.shown_shots() as f64)
    }
}

/// The same shots for the report and for the files.
fn sample(circuit: &Brickwork, count: usize, traced: usize) -> Vec<Sampled> {
    let batches = Axis::ALL.map(|axis| Batch { axis, count, traced });
    simulate::sample(circuit, &batches, &mut circuit.seed.named("trajectories").generator())
}

impl Study for Trajectories {
    const NAME: &str = "circuit";
    const QUESTION: &str = "Which measurements give away the state of the reference qubit?";
    const IS_IN_CORE: bool = true;
    // The seeds pick circuits that purify, through several key measurements.
    const PRESETS: &[Preset] = &[
        Preset { label: "Three steps (Fig. 1)", settings: "L=8&T=3&p=0.3&seed=133" },
        Preset { label: "Mixed phase", settings: "L=16&T=32&p=0.05" },
        Preset { label: "Pure phase", settings: "L=16&T=16&p=0.3&seed=14" },
        Preset { label: "Measurements only", settings: "gates=ising&L=12&T=12&p=0.55&seed=38" },
        Preset { label: "Haar gates", settings: "gates=haar&L=8&T=16&p=0.2" },
    ];

    type Work = Self;

    fn read(settings: &mut Settings) -> Result<Self> {
        let widths = Physics::read(settings)?.widths(settings, &WIDTH, "12".into())?;
        let depth = settings.one(&DEPTH, "24")?;
        let ensemble = Ensemble::read(settings, widths, ["0.16", "1", "product"].map(Fallback::Fixed))?;
        let (decoder, shots) = (settings.optional(&DECODER, "none")?, settings.optional(&SHOTS, "auto")?);
        let decoding = decoder.map(Decoding::read(settings, ensemble.physics.gates)?);
        Ok(Self { templates: ensemble.templates(|_| depth), ensemble, decoding, shots })
    }

    fn table_cells(&self) -> f64 {
        let cells = |template| {
            tables::cells(template, self.ensemble.circuits as f64, 3.0 * self.shown_shots() as f64)
        };
        self.templates.iter().map(cells).sum()
    }

    fn plan(&self, _: &[File]) -> Result<Self> {
        Ok(self.clone())
    }

    fn report(&self, _: &Self, tally: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        for (number, findings) in tally.iter() {
            findings
                .iter()
                .for_each(|found| tables::write(number, &self.circuit(number as u64), found, report));
        }
        if self.ensemble.physics.noise.is_present() {
            report.notes.push(
                "Under noise, a trajectory is the reference's state given the errors that struck, which the record does \
                 not show. Key measurements are those of the noiseless circuit."
                    .into(),
            );
        }
        Ok(())
    }

    fn figures(&self, _: &Report) -> Result<Vec<Figure>> {
        Ok(Vec::new())
    }
}

impl Work for Trajectories {
    type Tally = Indexed<Option<Findings>>;

    fn units(&self) -> u64 {
        self.templates.len() as u64 * self.ensemble.circuits
    }

    fn cost(&self) -> Cost {
        let each = |template: &Brickwork| {
            // The key takes one lane for each measurement before the purification, which is seldom late.
            let key = template
                .is_clifford()
                .then(|| cost::tableau(template, cost::most_measurements(template)).times(0.0));
            let decoding = self.decoding.map(|decoding| decoding.cost(template, 1, self.shots));
            key.into_iter().chain(decoding).fold(self.sampling_cost(template), Cost::and)
        };
        let tables = Cost { seconds: 2e-6 * self.table_cells(), ..Cost::default() };
        self.templates.iter().map(each).sum::<Cost>().times(self.ensemble.circuits as f64).and(tables)
    }

    async fn run_unit(&self, unit: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        let circuit = self.circuit(unit);
        let purification =
            circuit.is_clifford().then(|| Purifier::default().purification(&circuit)).flatten();
        let key = purification.map(|purification| (purification, key_measurements(&circuit, purification)));

        let sets = sample(&circuit, self.drawn_shots(), self.shown_shots());
        let spell_out = |number: usize| {
            let (Sampled { shots, paths }, shot) = (&sets[number % 3], number / 3);
            let record =
                (0..shots.records.places().len()).map(|measurement| shots.records.bit(shot, measurement));
            let bits = record.chain([shots.label(shot)]).map(|bit| if bit { '1' } else { '0' });
            (bits.collect(), paths[shot * circuit.depth..][..circuit.depth].to_vec())
        };
        let (shown, mut accuracies) = ((0..3 * self.shown_shots()).map(spell_out).collect(), Vec::new());
        drop(sets);

        if let Some(decoding) = &self.decoding {
            let trials = Vec::from_iter(decoding.trial(&circuit, vec![circuit.depth], self.shots));
            for evaluation in decoding.train(trials, pace).await? {
                accuracies
                    .extend(evaluation.score(circuit.depth).iter().flat_map(|score| score.accuracies()));
            }
        }
        Ok(Indexed::one(unit as usize, Some(Findings { key, shown, accuracies })))
    }

    fn files(&self) -> impl Iterator<Item = PlannedFile> {
        (0..self.units()).flat_map(|number| {
            let (circuit, count, stem) =
                (self.circuit(number), self.drawn_shots(), format!("circuit{number}"));
            let content = Box::new(move || {
                let sets: Vec<Shots> = sample(&circuit, count, 0).into_iter().map(|set| set.shots).collect();
                write_csv(&sets, circuit.middle())
            });
            // Each bit has two characters, and each column a name.
            let bytes = (6.0 * count as f64 + 40.0) * (cost::most_measurements(&circuit) + 2.0);
            let working_bytes = self.sampling_cost(&circuit).unit_bytes + bytes;
            let shots = PlannedFile { name: format!("{stem}_shots.csv"), bytes, working_bytes, content };
            circuit_files(&stem, circuit).into_iter().chain([shots])
        })
    }
}
