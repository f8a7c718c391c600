//! One circuit and its trajectories (Fig. 1).

mod tables;

use super::{
    Cost, Preset, Study, TallyOf, Work, cost,
    decoding::Decoding,
    ensemble::{Ensemble, Physics},
    erased::HAS_STUDIES,
    own_circuit::{self, Custom, REFERENCE},
};
use crate::{
    circuit::{Axis, Brickwork, Circuit, Effect, Instruction, Source},
    error::{Error, Result},
    formats::{File, PlannedFile, circuit_files, shots::write_csv},
    pace::Pace,
    plot::Figure,
    report::{Estimate, Indexed, Report},
    settings::{Fallback, Settings, table::*},
    shots::{Key, Shots, Window, bits},
    simulate::{self, Batch, Purification, Purifier, Sampled, key_measurements, purification_and_key},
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
    pub custom: Custom,
    reference: Option<u64>,
    /// The user's own circuit, once it is planned. Its size is then the one template.
    own: Option<Circuit>,
    notes: Vec<String>,
}

/// What was found of one circuit.
#[derive(Serialize, Deserialize)]
pub struct Findings {
    key: Option<(Purification, Option<Key>)>,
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

    pub fn unedited(&self, number: u64) -> Circuit {
        self.own.clone().unwrap_or_else(|| self.circuit(number).into())
    }

    fn edited(&self, number: u64) -> (Circuit, Effect) {
        let circuit = self.unedited(number);
        if HAS_STUDIES { self.custom.edits.apply(&circuit) } else { (circuit, Effect::default()) }
    }

    /// Per axis. Haar shots are costly, so by default there are only those shown.
    pub fn drawn_shots(&self) -> usize {
        self.shots.unwrap_or(if self.templates[0].is_clifford() { 500 } else { SHOWN_SHOTS })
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

/// The random circuit that it is, unless it is edited or the user's own. The backends are compiled for such a one, and
/// the page's first download has them for no other.
#[inline(always)]
fn as_brickwork(circuit: &Circuit) -> Option<&Brickwork> {
    if HAS_STUDIES { circuit.brickwork() } else { Some(&circuit.outline) }
}

fn find_key(circuit: &Circuit) -> Option<(Purification, Option<Key>)> {
    let Some(brickwork) = as_brickwork(circuit) else { return purification_and_key(circuit) };
    let purification = Purifier::default().purification(brickwork)?;
    Some((purification, Some(key_measurements(brickwork, purification))))
}

/// The same shots for the report and for the files.
fn sample(circuit: &Circuit, count: usize, traced: usize) -> Vec<Sampled> {
    let batches = Axis::ALL.map(|axis| Batch { axis, count, traced });
    let rng = &mut circuit.outline.seed.named("trajectories").generator();
    match as_brickwork(circuit) {
        Some(brickwork) => simulate::sample(brickwork, &batches, rng),
        None => simulate::sample(circuit, &batches, rng),
    }
}

/// Refuses a decoder that would not be shown the whole of a user's own circuit.
fn require_decodable(circuit: &Circuit, decoding: &Decoding) -> Result<()> {
    if decoding.window != Window::Full {
        return Err(Error::in_setting(
            WINDOW.name,
            "window must be full: a circuit of your own has no light cone.",
        ));
    }
    if decoding.decoder.name() != "cnn" {
        return Ok(());
    }
    // For each site, the latest step that has a bit there.
    let (mut latest, chain) = (vec![0; circuit.sites()], circuit.chain());
    for place in circuit.places() {
        let (step, site) = (place.step, chain.site(place.offset));
        if std::mem::replace(&mut latest[site], step) == step {
            let message = format!(
                "The CNN's image has one cell for each qubit and step, but step {step} has two bits at qubit {site}. \
                 Put a TICK between them, or choose another decoder."
            );
            return Err(Error::in_setting(DECODER.name, message));
        }
    }
    Ok(())
}

/// The lanes of an own circuit's key: one for each measurement and reset, in each row and in each bit that feedback
/// reads.
fn key_bytes(circuit: &Circuit) -> f64 {
    let (mut lanes, mut rows) = (1, circuit.sites() + 2);
    circuit.for_each(|instruction| {
        lanes +=
            usize::from(instruction.recorded().is_some() || matches!(instruction, Instruction::Reset(..)));
        rows += usize::from(matches!(instruction, Instruction::Feedback { .. }));
    });
    8.0 * bits::words_for(lanes) as f64 * rows as f64 + 150.0 * lanes as f64
}

impl Study for Trajectories {
    const NAME: &str = "circuit";
    const QUESTION: &str = "Which measurements give away the state of the reference qubit?";
    const READS_CIRCUIT: bool = true;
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
        let (custom, reference) = (Custom::read(settings)?, settings.optional(&REFERENCE, "auto")?);
        if reference.is_some() && !custom.is_own() {
            let message =
                "reference must be auto: a random circuit's is a further qubit, paired with its middle one.";
            return Err(Error::in_setting(REFERENCE.name, message));
        }
        let templates = if custom.is_own() { Vec::new() } else { ensemble.templates(|_| depth) };
        templates.iter().try_for_each(|template| custom.require_editable(template))?;
        Ok(Self { templates, ensemble, decoding, shots, custom, reference, own: None, notes: Vec::new() })
    }

    fn table_cells(&self) -> f64 {
        let cells = |template| {
            tables::cells(template, self.ensemble.circuits as f64, 3.0 * self.shown_shots() as f64)
        };
        self.templates.iter().map(cells).sum()
    }

    fn fits_core(&self) -> bool {
        self.custom.is_empty()
    }

    fn plan(&self, data: &[File]) -> Result<Self> {
        let mut work = self.clone();
        if !HAS_STUDIES {
            return Ok(work);
        }
        let Some(program) = self.custom.program(data, &mut work.notes)? else { return Ok(work) };
        let mut own = own_circuit::with_reference(program, self.reference, &mut work.notes)?;
        own.outline.seed = self.ensemble.seed.named("circuit");
        let (edited, _) = self.custom.edits.apply(&own);
        self.decoding.iter().try_for_each(|decoding| require_decodable(&edited, decoding))?;
        (work.templates, work.ensemble.circuits, work.own) = (vec![edited.size()], 1, Some(own));
        Ok(work)
    }

    fn report(&self, work: &Self, tally: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        report.notes.extend(work.notes.iter().cloned());
        for (number, findings) in tally.iter().filter_map(|(number, found)| Some((number, found.as_ref()?))) {
            let (circuit, effect) = work.edited(number as u64);
            tables::write(number, &circuit, &effect, findings, report);
            report.notes.extend(
                own_circuit::unused_note(&circuit, &effect).filter(|note| !report.notes.contains(note)),
            );
            if matches!(findings.key, Some((_, None))) {
                report.notes.push(
                    "There is no key. The reference ends pure in each run, but its sign depends on what a reset \
                     erased, so to anyone who has only the record it is still mixed."
                        .into(),
                );
            }
        }
        if work.templates[0].noise.is_present() {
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
            let job = key.into_iter().chain(decoding).fold(self.sampling_cost(template), Cost::and);
            let Some(own) = self.own.as_ref().filter(|_| HAS_STUDIES) else {
                return self.custom.cost(&(*template).into(), job);
            };
            // The host could not count its tables before it was read.
            let shared_bytes = cost::CELL_BYTES * self.table_cells();
            self.custom.cost(own, Cost { shared_bytes, ..job.holding(key_bytes(own)) })
        };
        let tables = Cost { seconds: 2e-6 * self.table_cells(), ..Cost::default() };
        self.templates.iter().map(each).sum::<Cost>().times(self.ensemble.circuits as f64).and(tables)
    }

    async fn run_unit(&self, unit: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        let (circuit, _) = self.edited(unit);
        let (depth, key) = (circuit.steps(), circuit.is_clifford().then(|| find_key(&circuit)).flatten());

        let sets = sample(&circuit, self.drawn_shots(), self.shown_shots());
        let spell_out = |number: usize| {
            let (Sampled { shots, paths }, shot) = (&sets[number % 3], number / 3);
            let record =
                (0..shots.records.places().len()).map(|measurement| shots.records.bit(shot, measurement));
            let bits = record.chain([shots.label(shot)]).map(|bit| if bit { '1' } else { '0' });
            (bits.collect(), paths[shot * depth..][..depth].to_vec())
        };
        let (shown, mut accuracies) = ((0..3 * self.shown_shots()).map(spell_out).collect(), Vec::new());
        drop(sets);

        if let Some(decoding) = &self.decoding {
            let trial = match as_brickwork(&circuit) {
                Some(brickwork) => decoding.trial(brickwork, vec![depth], self.shots),
                None => {
                    let (purification, outline) =
                        (key.as_ref().map(|key| key.0), (&circuit.size(), circuit.chain()));
                    decoding.trial_of(&circuit, outline, purification, vec![depth], self.shots)
                }
            };
            for evaluation in decoding.train(Vec::from_iter(trial), pace).await? {
                accuracies.extend(evaluation.score(depth).iter().flat_map(|score| score.accuracies()));
            }
        }
        Ok(Indexed::one(unit as usize, Some(Findings { key, shown, accuracies })))
    }

    fn files(&self) -> impl Iterator<Item = PlannedFile> {
        (0..self.units()).flat_map(|number| {
            let ((circuit, _), count, stem) =
                (self.edited(number), self.drawn_shots(), format!("circuit{number}"));
            let (size, files) = (circuit.size(), circuit_files(&stem, circuit.clone()));
            let content = Box::new(move || {
                let sets: Vec<Shots> = sample(&circuit, count, 0).into_iter().map(|set| set.shots).collect();
                write_csv(&sets, circuit.chain().origin)
            });
            // Each bit has two characters, and each column a name.
            let bytes = (6.0 * count as f64 + 40.0) * (cost::most_measurements(&size) + 2.0);
            let working_bytes = self.sampling_cost(&size).unit_bytes + bytes;
            files.into_iter().chain([PlannedFile {
                name: format!("{stem}_shots.csv"),
                bytes,
                working_bytes,
                content,
            }])
        })
    }
}
