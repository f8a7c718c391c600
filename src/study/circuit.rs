//! One circuit and its trajectories (Fig. 1).

use super::{
    Definition, Preset, Study,
    ensemble::{Cell, PHYSICS_FIELDS, require_simulable},
    teaching::{TEACHING_FIELDS, Teacher},
};
use crate::{
    circuit::{Circuit, GateSet},
    error::Result,
    formats::{File, circuit_files},
    limits::{require_memory, require_rows},
    pace::{Pace, Pending},
    report::{Estimate, Report, Row, Tally},
    row,
    settings::{Field, Settings, table::*},
    shots::{Axis, Window, bloch_entropy},
    simulate::{self, Batch, Purifier, Sampled, key_measurements},
};

/// Shots per axis that the report spells out. The files hold them all.
const SHOWN_SHOTS: usize = 16;

/// Haar shots are costly, so by default there are only those shown.
fn auto_shots(circuit: &Circuit) -> usize {
    if circuit.gates == GateSet::Haar { SHOWN_SHOTS } else { 500 }
}

pub static DEFINITION: Definition = Definition {
    name: "circuit",
    question: "Which measurements give away the state of the reference qubit?",
    fields: &[
        &[
            Field::list(&WIDTH, "12"),
            Field::one(&DEPTH, "24"),
            Field::list(&RATE, "0.16"),
            Field::one(&CIRCUITS, "1"),
            Field::one(&SEED, "1"),
            Field::one(&START, "product"),
        ],
        PHYSICS_FIELDS,
        &[Field::one(&DECODER, "none"), Field::one(&SHOTS, "auto")],
        TEACHING_FIELDS,
    ],
    // The seeds pick circuits that purify, through several key measurements.
    presets: &[
        Preset { label: "Fig. 1: three steps", settings: "L=8&T=3&p=0.3&seed=133" },
        Preset { label: "Mixed phase", settings: "L=16&T=32&p=0.05" },
        Preset { label: "Pure phase", settings: "L=16&T=16&p=0.3&seed=14" },
        Preset { label: "Haar gates", settings: "gates=haar&L=8&T=16&p=0.2" },
    ],
    takes_data: false,
    plan,
    figures: |_| Vec::new(),
};

struct Trajectories {
    circuits: Vec<Circuit>,
    shots: Option<usize>,
    teacher: Option<Teacher>,
    seconds: f64,
}

/// By L, then p, then index: the order of the `circuit` column. Unlike an ensemble's, these seeds ignore L and
/// p, so that moving a slider extends the same circuit.
pub fn circuits(settings: &Settings) -> impl Iterator<Item = Circuit> {
    let (parent, count) = (settings.seed().named("circuit"), settings.integer(&CIRCUITS) as u64);
    let cells = Cell::all(settings, |_| settings.integer(&DEPTH)).into_iter();
    cells.flat_map(move |cell| {
        (0..count).map(move |index| Circuit { seed: parent.child(index), ..cell.template })
    })
}

fn plan(settings: &Settings, _: &[File]) -> Result<Box<dyn Study>> {
    let (depth, count) = (settings.integer(&DEPTH), settings.real(&CIRCUITS));
    let shots = settings.number(&SHOTS).map(|shots| shots as usize);
    let teacher = Teacher::from_settings(settings)?;
    let cells = Cell::all(settings, |_| depth);
    require_simulable(&cells)?;
    let (mut rows, mut seconds) = (0.0, 0.0);
    for Cell { template } in &cells {
        let drawn = 3.0 * shots.unwrap_or(auto_shots(template)) as f64;
        // The shots' file has two characters for each bit.
        let bytes =
            simulate::sampling_bytes(template, drawn) + 2.0 * drawn * template.expected_measurements();
        require_memory(bytes, &format!("Keeping {drawn} shots of one circuit"), "Lower shots, L or T.")?;
        rows += count * template.expected_measurements().max(3.0 * depth as f64);
        seconds += count * simulate::sampling_seconds(template, drawn);
        if let Some(teacher) = &teacher {
            seconds += count * teacher.seconds(template, teacher.size(template, 1, shots))?;
        }
    }
    require_rows(rows, "Lower circuits, L or T.")?;
    Ok(Box::new(Trajectories {
        circuits: circuits(settings).collect(),
        shots,
        teacher,
        seconds: seconds + 2e-5 * rows,
    }))
}

impl Trajectories {
    /// The same shots for the report and for the files.
    fn sample(&self, circuit: &Circuit, traced: usize) -> Vec<Sampled> {
        let count = self.shots.unwrap_or(auto_shots(circuit));
        let batches = Axis::ALL.map(|axis| Batch { axis, count, traced: traced.min(count) });
        simulate::sample(circuit, &batches, &mut circuit.seed.named("trajectories").generator())
    }

    /// Shots per axis to spell out: fewer where there are many circuits or steps.
    fn shown_shots(&self) -> usize {
        (1_000 / (self.circuits.len() * self.circuits[0].depth)).clamp(1, SHOWN_SHOTS)
    }

    fn describe(&self, index: usize, rows: &mut Vec<(String, Row)>) {
        let circuit = &self.circuits[index];
        let mut push = |table: &str, row: Row| rows.push((table.to_owned(), row));
        let purification =
            (circuit.gates == GateSet::Clifford).then(|| Purifier::default().purification(circuit)).flatten();
        let key = purification.map(|purification| key_measurements(circuit, purification));
        push(
            "circuit",
            row! {
                "circuit" => index, "L" => circuit.width, "T" => circuit.depth, "p" => circuit.rate, "site" => circuit.middle(),
                "purification_time" => purification.map(|found| found.time),
                "axis" => purification.map(|found| found.axis.name()),
                "key_flipped" => key.as_ref().map(|key| key.flipped),
            },
        );

        let ring = circuit.ring();
        for step in 1..=circuit.depth {
            let cone = (1 - step as isize).max(*ring.start())..=(step as isize).min(*ring.end());
            let cone = if step >= circuit.middle() { ring.clone() } else { cone };
            let window = Window::Cone.offsets(step, &ring);
            push(
                "steps",
                row! {
                    "circuit" => index, "t" => step,
                    "first_gate" => circuit.layer(step as isize).next().map(|gate| gate.sites[0]),
                    "cone_from" => circuit.site(*cone.start()), "cone_to" => circuit.site(*cone.end()),
                    "box_from" => circuit.site(*window.start()), "box_to" => circuit.site(*window.end()),
                },
            );
        }

        for (measurement, place) in circuit.places().into_iter().enumerate() {
            let is_key = key.as_ref().is_some_and(|key| key.measurements.binary_search(&measurement).is_ok());
            push(
                "measurements",
                row! { "circuit" => index, "t" => place.step, "site" => circuit.site(place.offset), "key" => is_key },
            );
        }

        let sets = self.sample(circuit, self.shown_shots());
        for shot in 0..3 * (sets[0].paths.len() / circuit.depth) {
            let (Sampled { shots, paths }, within) = (&sets[shot % 3], shot / 3);
            let bits =
                (0..shots.records.places().len()).map(|measurement| shots.records.bit(within, measurement));
            let record: String = bits.map(|bit| if bit { '1' } else { '0' }).collect();
            let label = u8::from(shots.label(within));
            push(
                "shots",
                row! { "circuit" => index, "shot" => shot, "axis" => shots.axis.name(), "label" => label, "record" => record },
            );
            for (step, vector) in (1..).zip(&paths[within * circuit.depth..][..circuit.depth]) {
                // Six digits are all that single precision has.
                let [x, y, z] = vector.map(|component| (f64::from(component) * 1e6).round() / 1e6 + 0.0);
                let entropy = bloch_entropy([x, y, z]) + 0.0;
                push(
                    "trajectory",
                    row! { "circuit" => index, "shot" => shot, "t" => step, "x" => x, "y" => y, "z" => z, "entropy" => entropy },
                );
            }
        }
    }
}

impl Study for Trajectories {
    fn units(&self) -> u64 {
        self.circuits.len() as u64
    }

    fn seconds(&self) -> f64 {
        self.seconds
    }

    fn is_neural(&self) -> bool {
        self.teacher.as_ref().is_some_and(|teacher| teacher.decoder.is_neural())
    }

    fn run_unit<'a>(&'a self, unit: u64, pace: &'a Pace) -> Pending<'a, Result<Tally>> {
        Box::pin(async move {
            let (mut tally, mut rows) = (Tally::default(), Vec::new());
            let circuit = &self.circuits[unit as usize];
            self.describe(unit as usize, &mut rows);
            if let Some(teacher) = &self.teacher {
                let lessons = Vec::from_iter(teacher.lesson(circuit, vec![circuit.depth], self.shots));
                let exams = teacher.teach(lessons, &mut tally, pace).await?;
                for (axis, accuracy) in exams
                    .iter()
                    .filter_map(|exam| exam.score(circuit.depth))
                    .flat_map(|score| score.accuracies().collect::<Vec<_>>())
                {
                    let mut row = row! { "circuit" => unit, "axis" => axis.name() };
                    Estimate::write(Some(accuracy), &mut row, "accuracy");
                    rows.push(("score".to_owned(), row));
                }
            }
            tally.set_record(&unit.to_string(), &rows);
            Ok(tally)
        })
    }

    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()> {
        for unit in 0..self.units() {
            for (table, row) in tally.record::<Vec<(String, Row)>>(&unit.to_string()).unwrap_or_default() {
                report.push(&table, row);
            }
        }
        if self.circuits[0].noise.is_present() {
            report.notes.push(
                "Under noise, a trajectory is the reference's state given the errors that struck, which the record does \
                 not show. Key measurements are those of the noiseless circuit."
                    .into(),
            );
        }
        Ok(())
    }

    fn files(&self) -> Box<dyn Iterator<Item = Result<File>> + '_> {
        Box::new(self.circuits.iter().enumerate().flat_map(|(index, circuit)| {
            let sets: Vec<_> = self.sample(circuit, 0).into_iter().map(|set| set.shots).collect();
            circuit_files(&format!("circuit{index}"), circuit, &sets).into_iter().map(Ok)
        }))
    }
}
