//! S_Q(t), exact and learned, and the distribution of purification times (Figs 2a, 3a and 5).

mod figures;

use super::{
    Definition, Preset, Study,
    ensemble::{Cell, PHYSICS_FIELDS, Schedule},
    teaching::{Exam, TEACHING_FIELDS, Teacher},
};
use crate::{
    error::Result,
    formats::File,
    limits::require_rows,
    pace::{Pace, Pending},
    report::{Estimate, Report, Tally},
    row,
    settings::{Field, Settings, table::*},
    simulate::Purifier,
};
use std::ops::Range;

pub static DEFINITION: Definition = Definition {
    name: "entropy",
    question: "How fast do measurements reveal the reference qubit, and can a decoder tell from the outcomes alone?",
    fields: &[
        &[
            Field::list(&WIDTH, "12"),
            Field::one(&DEPTH, "24"),
            Field::list(&RATE, "0.1,0.16,0.3"),
            Field::one(&CIRCUITS, "1000"),
            Field::one(&SEED, "1"),
            Field::one(&START, "product"),
        ],
        PHYSICS_FIELDS,
        &[Field::one(&DECODER, "parity"), Field::one(&SHOTS, "auto")],
        TEACHING_FIELDS,
    ],
    presets: &[
        Preset {
            label: "Fig. 2a: purification times",
            settings: "L=16&T=20&p=0.05,0.16,0.5&circuits=100000&decoder=none",
        },
        Preset { label: "Fig. 3a: learned entropy", settings: "L=32&T=10&p=0.1,0.3&circuits=1000&shots=500" },
    ],
    takes_data: false,
    plan,
    figures: figures::figures,
};

struct Entropy {
    cells: Vec<Cell>,
    schedule: Schedule,
    teacher: Option<Teacher>,
    shots: Option<usize>,
    seconds: f64,
}

fn plan(settings: &Settings, _: &[File]) -> Result<Box<dyn Study>> {
    let (depth, circuits) = (settings.integer(&DEPTH), settings.integer(&CIRCUITS) as u64);
    let cells = Cell::all(settings, |_| depth);
    require_rows(cells.len() as f64 * depth as f64, "Lower T, or list fewer values of L and p.")?;
    let teacher = Teacher::from_settings(settings)?;
    let shots = settings.number(&SHOTS).map(|shots| shots as usize);
    let (mut total, mut slowest, mut batch) = (0.0, 0.0_f64, 1);
    for Cell { template } in &cells {
        let mut seconds = Purifier::seconds(template);
        if let Some(teacher) = &teacher {
            let size = teacher.size(template, depth, shots);
            seconds += teacher.seconds(template, size)?;
            batch = batch.max(teacher.decoder.batch(size));
        }
        total += seconds * circuits as f64;
        slowest = slowest.max(seconds);
    }
    let schedule = Schedule::new(cells.len(), circuits, slowest, batch);
    Ok(Box::new(Entropy { cells, schedule, teacher, shots, seconds: total }))
}

impl Entropy {
    async fn learn(
        &self,
        teacher: &Teacher,
        cell: usize,
        circuits: Range<u64>,
        tally: &mut Tally,
        pace: &Pace<'_>,
    ) -> Result<()> {
        let template = &self.cells[cell].template;
        let depth = template.depth;
        let batch = teacher.decoder.batch(teacher.size(template, depth, self.shots));
        for first in circuits.clone().step_by(batch) {
            let indices = first..circuits.end.min(first + batch as u64);
            let lesson =
                |index| teacher.lesson(&self.cells[cell].circuit(index), (1..=depth).collect(), self.shots);
            let mut exams = teacher.teach(indices.clone().filter_map(lesson).collect(), tally, pace).await?;
            exams.resize_with(indices.count(), || Exam { stages: Vec::new(), held_out: Vec::new() });
            exams.iter().for_each(|exam| tally_exam(exam, cell, depth, tally));
        }
        Ok(())
    }
}

/// Scores each stretch of depths over which the decoder's best stage stays the same.
fn tally_exam(exam: &Exam, cell: usize, depth: usize, tally: &mut Tally) {
    let mut starts: Vec<usize> =
        [1].into_iter().chain(exam.stages.iter().map(|stage| stage.depth)).chain([depth + 1]).collect();
    starts.dedup();
    for stretch in starts.windows(2).map(|pair| pair[0]..pair[1]) {
        let score = exam.score(stretch.start);
        let learned = u64::from(score.is_some_and(|score| score.is_learned()));
        tally.counts_mut(&format!("{cell}/learned"), depth + 1)[stretch.clone()]
            .iter_mut()
            .for_each(|count| *count += learned);
        tally.observe_all(&format!("{cell}/bound"), stretch, score.map_or(1.0, |score| score.bound().value));
    }
}

impl Study for Entropy {
    fn units(&self) -> u64 {
        self.schedule.units()
    }

    fn seconds(&self) -> f64 {
        self.seconds
    }

    fn is_neural(&self) -> bool {
        self.teacher.as_ref().is_some_and(|teacher| teacher.decoder.is_neural())
    }

    fn run_unit<'a>(&'a self, unit: u64, pace: &'a Pace) -> Pending<'a, Result<Tally>> {
        Box::pin(async move {
            let (cell, circuits) = self.schedule.unit(unit);
            let mut tally = Tally::default();
            let mut purifier = Purifier::default();
            // Bin t counts the circuits with t_p = t, and bin 0 those that stay mixed.
            let times = tally.counts_mut(&format!("{cell}/times"), self.cells[cell].template.depth + 1);
            for index in circuits.clone() {
                times[purifier
                    .purification(&self.cells[cell].circuit(index))
                    .map_or(0, |found| found.time)] += 1;
            }
            if let Some(teacher) = &self.teacher {
                self.learn(teacher, cell, circuits, &mut tally, pace).await?;
            }
            Ok(tally)
        })
    }

    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()> {
        for (cell, Cell { template }) in self.cells.iter().enumerate() {
            let times = tally.counts(&format!("{cell}/times"));
            let learned = tally.counts(&format!("{cell}/learned"));
            let circuits: u64 = times.iter().sum();
            let mut mixed = circuits;
            for (t, &purified) in times.iter().enumerate().skip(1) {
                mixed -= purified;
                let point =
                    row! { "L" => template.width, "p" => template.rate, "t" => t, "circuits" => circuits };
                let mut row = point.clone();
                Estimate::write(Some(Estimate::share(mixed, circuits)), &mut row, "exact");
                Estimate::write(
                    learned.get(t).map(|&count| Estimate::share(circuits - count, circuits)),
                    &mut row,
                    "learned",
                );
                Estimate::write(tally.mean(&format!("{cell}/bound"), t), &mut row, "bound");
                report.push("entropy", row);
                let mut row = point;
                Estimate::write(Some(Estimate::share(purified, circuits)), &mut row, "share");
                report.push("purification", row);
            }
        }
        Ok(())
    }
}
