//! A decoder trained on a narrow circuit, and tested on the wide one around it (Fig. 4).

use super::{
    Definition, Preset, Study,
    ensemble::{Cell, PHYSICS_FIELDS, Schedule},
    learnability::grading::{REQUIRED_DECODER, curve_label, grade, required_teacher},
    teaching::{HELD_OUT_SHOTS, Lesson, TEACHING_FIELDS, Teacher},
};
use crate::{
    circuit::{Circuit, Place},
    error::{Error, Result},
    formats::File,
    limits::require_rows,
    pace::{Pace, Pending},
    plot::{Figure, Guide, Scale, Series, Style},
    report::{Estimate, Report, Row, Tally},
    row,
    settings::{Field, Setting, Settings, table::*},
    shots::{Axis, Records, Shots},
    simulate::{self, Batch},
};
use std::sync::Arc;

const NARROW_WIDTHS: Setting = Setting {
    name: "LB",
    label: "Training widths",
    help: "The widths of the narrow circuits, which share the wide one's gates and measured places.",
    ..WIDTH
};

pub static DEFINITION: Definition = Definition {
    name: "transfer",
    question: "Can a decoder trained on a narrow circuit read the wide circuit around it?",
    fields: &[
        &[
            Field::list(&WIDTH, "32"),
            Field::one(&DEPTH, "10"),
            Field::list(&RATE, "0.1,0.2,0.3"),
            Field::derived_list(&NARROW_WIDTHS, default_widths),
            Field::one(&CIRCUITS, "200"),
            Field::one(&SEED, "1"),
            Field::one(&START, "product"),
        ],
        PHYSICS_FIELDS,
        &[Field::one(&REQUIRED_DECODER, "parity"), Field::one(&SHOTS, "auto")],
        TEACHING_FIELDS,
    ],
    presets: &[
        Preset { label: "Fig. 4: narrow to wide", settings: "L=64&circuits=500" },
        Preset {
            label: "Fig. 4 with a small CNN",
            settings: "L=12&T=3&p=0.3&LB=4,6,8,10&circuits=20&decoder=cnn&shots=400&axis=known",
        },
        Preset {
            label: "Fig. 4, paper's size",
            settings: "L=32,64&LB=4,8,12,16,20&circuits=200&decoder=cnn&shots=5000&axis=known",
        },
    ],
    takes_data: false,
    plan,
    figures,
};

fn narrowest(settings: &Settings) -> usize {
    settings.integers(&WIDTH).into_iter().min().unwrap_or(0)
}

/// At most twelve even steps, to a little past 2T.
fn default_widths(settings: &Settings) -> String {
    let widest = narrowest(settings).min(2 * settings.integer(&DEPTH) + 4);
    let step = 2 * widest.div_ceil(24);
    (step..=widest).step_by(step).map(|width| width.to_string()).collect::<Vec<_>>().join(",")
}

struct Transfer {
    cells: Vec<Cell>,
    widths: Vec<usize>,
    schedule: Schedule,
    teacher: Teacher,
    shots: Option<usize>,
    seconds: f64,
}

fn plan(settings: &Settings, _: &[File]) -> Result<Box<dyn Study>> {
    let teacher = required_teacher(settings.word(&DECODER), settings, "transfer")?;
    let (depth, circuits) = (settings.integer(&DEPTH), settings.integer(&CIRCUITS) as u64);
    let (cells, widths) = (Cell::all(settings, |_| depth), settings.integers(&NARROW_WIDTHS));
    if let Some(width) = widths.iter().find(|&&width| width > narrowest(settings)) {
        let message = format!("LB must be at most L, which is {}, not {width}.", narrowest(settings));
        return Err(Error::in_setting(NARROW_WIDTHS.name, message));
    }
    require_rows((cells.len() * widths.len()) as f64, "List fewer values of L, p and LB.")?;
    let shots = settings.number(&SHOTS).map(|shots| shots as usize);
    let (mut seconds, mut slowest, mut batch) = (0.0, 0.0_f64, 1);
    for Cell { template } in &cells {
        let size = teacher.size(template, 1, shots);
        let mut each = teacher.seconds(template, size)?;
        for narrow in widths.iter().map(|&width| Circuit { width, ..*template }) {
            // Only the circuits that were learned go on: about half.
            each += 0.5 * teacher.seconds(&narrow, teacher.size(&narrow, 1, shots))?;
        }
        batch = batch.max(teacher.decoder.batch(size));
        seconds += each * circuits as f64;
        slowest = slowest.max(each);
    }
    let schedule = Schedule::new(cells.len(), circuits, slowest, batch);
    Ok(Box::new(Transfer { cells, widths, schedule, teacher, shots, seconds }))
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
fn test_shots(wide: &Circuit) -> Vec<Shots> {
    let batches = Axis::ALL.map(|axis| Batch::new(axis, HELD_OUT_SHOTS));
    let sets = simulate::sample(wide, &batches, &mut wide.seed.named("transfer").generator());
    sets.into_iter().map(|set| set.shots).collect()
}

impl Transfer {
    /// Trains on the narrow circuit's shots, and is examined on the wide one's.
    fn lesson(&self, wide: &Circuit, width: usize, test: &[Shots]) -> Option<Lesson> {
        let mut lesson = self.teacher.lesson(&Circuit { width, ..*wide }, vec![wide.depth], self.shots)?;
        for (held_out, query) in lesson.held_out.iter_mut().zip(&mut lesson.task.queries) {
            *held_out = cut_to(query.places(), &test[held_out.axis as usize]);
            query.clone_from(&held_out.records);
        }
        Some(lesson)
    }
}

impl Study for Transfer {
    fn units(&self) -> u64 {
        self.schedule.units()
    }

    fn seconds(&self) -> f64 {
        self.seconds
    }

    fn is_neural(&self) -> bool {
        self.teacher.decoder.is_neural()
    }

    fn run_unit<'a>(&'a self, unit: u64, pace: &'a Pace) -> Pending<'a, Result<Tally>> {
        Box::pin(async move {
            let (cell, indices) = self.schedule.unit(unit);
            let circuits: Vec<Circuit> = indices.map(|index| self.cells[cell].circuit(index)).collect();
            let (mut tally, depth) = (Tally::default(), circuits[0].depth);
            let grades = grade(&self.teacher, &circuits, &[depth], self.shots, &mut tally, pace).await?;
            let learned: Vec<_> =
                circuits.iter().zip(grades).filter_map(|(wide, grade)| grade[0].then_some(wide)).collect();
            // The circuits tried, those learned from their own shots, and of these the ones learned at each width.
            let mut counts = vec![0; 2 + self.widths.len()];
            counts[..2].copy_from_slice(&[circuits.len() as u64, learned.len() as u64]);
            for batch in
                learned.chunks(self.teacher.decoder.batch(self.teacher.size(&circuits[0], 1, self.shots)))
            {
                let tests: Vec<_> = batch.iter().map(|wide| test_shots(wide)).collect();
                for (count, &width) in counts[2..].iter_mut().zip(&self.widths) {
                    let lessons =
                        batch.iter().zip(&tests).filter_map(|(wide, test)| self.lesson(wide, width, test));
                    let exams = self.teacher.teach(lessons.collect(), &mut tally, pace).await?;
                    *count += exams.iter().filter(|exam| exam.is_learned(depth)).count() as u64;
                }
            }
            tally.counts_mut(&cell.to_string(), counts.len()).copy_from_slice(&counts);
            Ok(tally)
        })
    }

    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()> {
        for (cell, Cell { template }) in self.cells.iter().enumerate() {
            let &[circuits, learned, ref transferred @ ..] = tally.counts(&cell.to_string()) else {
                continue;
            };
            for (&width, &count) in self.widths.iter().zip(transferred) {
                let mut row = row! { "L" => template.width, "p" => template.rate, "LB" => width };
                Estimate::write((learned > 0).then(|| Estimate::share(count, learned)), &mut row, "ratio");
                (row["circuits"], row["learned"]) = (circuits.into(), learned.into());
                report.push("transfer", row);
            }
            if learned == 0 && report.complete {
                let Circuit { width, rate, .. } = template;
                report.notes.push(format!(
                    "At L = {width}, p = {rate} no circuit was learned, so there is no ratio."
                ));
            }
        }
        Ok(())
    }
}

fn figures(report: &Report) -> Vec<Figure> {
    let curve = |(colour, rows): (usize, &Vec<&Row>)| {
        Series::from_rows(
            curve_label(report, rows[0], &["p", "L"]),
            colour,
            Style::LinePoints,
            rows,
            "LB",
            "ratio",
        )
    };
    let cone = report.settings.get("T").and_then(Row::as_f64).map(|depth| 2.0 * depth);
    vec![Figure {
        id: "transfer".into(),
        title: "Trained narrow, tested wide".into(),
        caption: format!(
            "Of the wide circuits that can be learned from their own shots, the share that a decoder gets right \
             after training on a ring of only L_B qubits. It nears 1 once that ring holds the light cone.{}",
            Teacher::caveat(&report.settings)
        ),
        x: Scale::linear("training width L_B"),
        y: Scale::linear("share transferred").between(0.0, 1.0),
        series: report.groups("transfer", &["p", "L"]).iter().enumerate().map(curve).collect(),
        guides: Vec::from_iter(cone.map(|at| Guide { label: "2T".into(), vertical: true, at })),
        heatmap: None,
    }]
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
