//! A bound on S_Q(t) from the user's own shots, of one circuit or many.

mod averages;
mod fields;
mod figures;

use super::{
    Definition, Study,
    definition::reading_files,
    teaching::{Exam, Lesson, Teacher, device_choice},
};
use crate::{
    circuit::{Place, Seed},
    error::{Error, Result},
    formats::{
        File,
        layout::spot_name,
        shots::{Dataset, Recording, gather},
    },
    learn::{self, Prediction, Task, TaskSize},
    limits::{require_memory, require_rows},
    pace::{Pace, Pending},
    report::{Estimate, Report, Row, Tally},
    row,
    settings::{Settings, table::WINDOW},
    shots::Window,
};
use averages::Groups;
use fields::{DECODER, SHOTS, SITE};
use std::{ops::Range, sync::Arc};

/// One shot in so many is held out.
const HELD_OUT_EVERY: f64 = 5.0;

/// Longer keys are cut short in the table of scores.
const SHOWN_KEY_BITS: usize = 64;

pub static DEFINITION: Definition = Definition {
    name: "decode",
    question: "How much do your own measurement records reveal about the reference qubit?",
    fields: fields::FIELDS,
    presets: &[],
    takes_data: true,
    plan: reading_files(plan),
    figures: figures::figures,
};

struct Decode {
    dataset: Dataset,
    groups: Groups,
    teacher: Teacher,
    site: Option<usize>,
    most_shots: f64,
    seed: Seed,
    /// Each unit's recordings.
    batches: Vec<Range<usize>>,
    seconds: f64,
}

fn plan(settings: &Settings, files: &[File]) -> Result<Box<dyn Study>> {
    let decoder =
        learn::decoder(settings.word(&DECODER), device_choice(settings))?.expect("the setting has no `none`");
    let window = if settings.word(&WINDOW) == "cone" { Window::Cone } else { Window::Full };
    let dataset = gather(files, fields::answers(settings))?;
    let mut study = Decode {
        groups: Groups::of(&dataset.recordings),
        dataset,
        teacher: Teacher { decoder, window, knows_axis: false },
        site: settings.number(&SITE).map(|site| site as usize),
        most_shots: settings.number(&SHOTS).unwrap_or(f64::INFINITY),
        seed: settings.seed(),
        batches: Vec::new(),
        // The worker that decodes reads the files again.
        seconds: files.iter().map(|file| 2e-8 * file.bytes.len() as f64).sum(),
    };
    let recordings = &study.dataset.recordings;
    require_rows(study.groups.rows(), "Decode fewer values of L and p at a time.")?;
    for (index, recording) in recordings.iter().enumerate() {
        study.require_geometry(recording)?;
        let (size, shots) = (study.size(recording), recording.sets.iter().map(|set| set.shots).sum::<f64>());
        let (cost, batch) = (study.teacher.decoder.cost(size), study.teacher.decoder.batch(size));
        let bytes = shots * (4.0 + recording.spots.len() as f64 / 4.0) + cost.bytes;
        let work = format!("Decoding the {shots} shots of {}", recording.name);
        require_memory(bytes, &work, "Lower shots, or give fewer of them.")?;
        study.seconds += cost.seconds + shots * (5e-8 + 3e-10 * size.bits);
        // Networks train together only on tasks of one shape.
        let is_alike = |other: &Recording| {
            other.extent == recording.extent
                && other
                    .sets
                    .iter()
                    .map(|set| (set.axis, set.shots))
                    .eq(recording.sets.iter().map(|set| (set.axis, set.shots)))
        };
        let fits = |held: usize| held < batch && require_memory(bytes * (held + 1) as f64, "", "").is_ok();
        match study.batches.last_mut() {
            Some(last) if fits(last.len()) && is_alike(&recordings[last.start]) => last.end += 1,
            _ => study.batches.push(index..index + 1),
        }
    }
    Ok(Box::new(study))
}

impl Decode {
    /// The Bell-paired site, if the user or the circuit says.
    fn known_site(&self, recording: &Recording) -> Option<usize> {
        let stated = self.site.or(recording.layout.as_ref().map(|layout| layout.site));
        stated.filter(|_| recording.has_places)
    }

    /// Over the whole record, the site decides only the order of a search.
    fn site(&self, recording: &Recording) -> usize {
        self.known_site(recording).unwrap_or(recording.extent[1].div_ceil(2).min(recording.extent[1] - 1))
    }

    fn require_geometry(&self, recording: &Recording) -> Result<()> {
        let name = &recording.name;
        if let Some((layout, site)) =
            recording.layout.as_ref().zip(self.site).filter(|(layout, site)| layout.site != *site)
        {
            let message =
                format!("site is {site}, but circuit {name} has its Bell pair at site {}.", layout.site);
            return Err(Error::in_setting("site", message));
        }
        match self.teacher.window {
            Window::Cone if !recording.has_places => Err(Error::in_setting(
                "window",
                format!("window must be full: the shots of {name} name no places."),
            )),
            Window::Cone if self.known_site(recording).is_none() => Err(Error::in_setting(
                "site",
                format!("The light cone of {name} starts at the Bell pair. Set site to its qubit."),
            )),
            _ => Ok(()),
        }
    }

    fn ring(&self, recording: &Recording) -> std::ops::RangeInclusive<isize> {
        let site = self.site(recording) as isize;
        -site..=(recording.extent[1] as isize - 1 - site).max(0)
    }

    /// How many of a set's shots are for training, and how many are held out.
    fn shares(&self, shots: f64) -> [usize; 2] {
        let training = (shots - (shots / HELD_OUT_EVERY).ceil()).min(self.most_shots);
        [training as usize, (shots - training) as usize]
    }

    fn size(&self, recording: &Recording) -> TaskSize {
        let depth = recording.extent[0];
        let has_step_zero = recording.spots.first().is_some_and(|spot| spot[0] == 0);
        TaskSize {
            bits: recording.spots.len() as f64,
            image: [
                depth + usize::from(has_step_zero),
                self.teacher.window.offsets(depth, &self.ring(recording)).count(),
            ],
            depths: depth,
            axes: recording.sets.len(),
            shots: recording.sets.iter().map(|set| self.shares(set.shots)[0] as f64).fold(0.0, f64::max),
            noiseless_clifford: false,
        }
    }

    fn lesson(&self, recording: &Recording) -> Lesson {
        let site = self.site(recording) as isize;
        let places: Arc<[Place]> =
            recording.spots.iter().map(|&[step, own]| Place { step, offset: own as isize - site }).collect();
        // By content, so that neither a file's name nor the order of files changes a result.
        let seed =
            recording.spots.iter().flatten().fold(self.seed, |seed, &number| seed.child(number as u64));
        let (mut training, mut held_out) = (Vec::new(), Vec::new());
        for set in &recording.sets {
            let [first, second] =
                set.split(self.shares(set.shots), &places, &mut seed.named(set.axis.name()).generator());
            training.push(first);
            held_out.push(second);
        }
        let task = Task {
            training,
            queries: held_out.iter().map(|shots| shots.records.clone()).collect(),
            depths: (1..=recording.extent[0]).collect(),
            window: self.teacher.window,
            ring: self.ring(recording),
            noiseless_clifford: false,
            seed: seed.named("decoder"),
        };
        Lesson { task, held_out, paths: Vec::new() }
    }

    /// A row for each axis, at the last step.
    fn scores(&self, recording: &Recording, exam: &Exam) -> Vec<Row> {
        let stage = exam.score(usize::MAX).map(|score| score.stage);
        let no_opinion = Prediction::Outcomes(Default::default());
        let mut rows = Vec::new();
        for (index, (shots, set)) in exam.held_out.iter().zip(&recording.sets).enumerate() {
            let correct = stage.map_or(&no_opinion, |stage| &stage.predictions[index]).correct(shots);
            let mut row = row! { "circuit" => recording.name.as_str(), "axis" => shots.axis.name() };
            Estimate::write(
                Some(Estimate::share(correct as u64, shots.count() as u64)),
                &mut row,
                "accuracy",
            );
            let key = stage.filter(|stage| stage.calibration.scale[shots.axis as usize] > 0.0);
            let key = key.and_then(|stage| stage.keys[shots.axis as usize].as_ref()).map(|key| {
                let name = |&bit: &usize| {
                    if recording.has_places { spot_name(recording.spots[bit]) } else { format!("bit{bit}") }
                };
                let mut terms: Vec<String> = key.measurements.iter().take(SHOWN_KEY_BITS).map(name).collect();
                terms.extend((key.measurements.len() > SHOWN_KEY_BITS).then(|| "…".to_owned()));
                terms.extend((key.flipped || terms.is_empty()).then(|| u8::from(key.flipped).to_string()));
                terms.join(" ⊕ ")
            });
            row["training_shots"] = self.shares(set.shots)[0].into();
            row["held_out_shots"] = shots.count().into();
            row["key"] = key.into();
            rows.push(row);
        }
        rows
    }

    fn is_short_of_shots(&self, recording: &Recording) -> bool {
        let needed =
            self.teacher.decoder.auto_shots(recording.spots.len(), true).min(recording.spots.len() + 64);
        recording.sets.iter().any(|set| self.shares(set.shots)[0] < needed)
    }

    fn caveats(&self, report: &mut Report) {
        let recordings = &self.dataset.recordings;
        let mut note = |applies: &dyn Fn(&Recording) -> bool, text: &str| {
            let count = recordings.iter().filter(|recording| applies(recording)).count();
            let scope = if count < recordings.len() {
                format!(" This concerns {count} of {} circuits.", recordings.len())
            } else {
                String::new()
            };
            report.notes.extend((count > 0).then(|| format!("{text}{scope}")));
        };
        note(
            &|recording| recording.sets.len() < 3,
            "Fewer than three axes were given. The bound uses those, and holds, but misses what the others would reveal.",
        );
        note(
            &|recording| !recording.has_places,
            "The files name no places, so the whole record counts as one step, t = 1.",
        );
        note(
            &|recording| self.is_short_of_shots(recording),
            "There are few shots for a record of this length, so the decoder may miss what is there. The bound still holds.",
        );
    }
}

impl Study for Decode {
    fn units(&self) -> u64 {
        self.batches.len() as u64
    }

    fn seconds(&self) -> f64 {
        self.seconds
    }

    fn is_neural(&self) -> bool {
        self.teacher.decoder.is_neural()
    }

    fn understood(&self) -> &[Row] {
        &self.dataset.understood
    }

    fn run_unit<'a>(&'a self, unit: u64, pace: &'a Pace) -> Pending<'a, Result<Tally>> {
        Box::pin(async move {
            let (mut tally, batch) = (Tally::default(), self.batches[unit as usize].clone());
            let lessons = self.dataset.recordings[batch.clone()]
                .iter()
                .map(|recording| self.lesson(recording))
                .collect();
            for (index, exam) in batch.zip(self.teacher.teach(lessons, &mut tally, pace).await?) {
                let recording = &self.dataset.recordings[index];
                let is_thorough =
                    recording.sets.len() == 3 && self.teacher.window == Window::Full && !self.is_neural();
                self.groups.add(
                    recording,
                    &exam,
                    is_thorough && !self.is_short_of_shots(recording),
                    &mut tally,
                );
                tally.set_record(&index.to_string(), &Row::from(self.scores(recording, &exam)));
            }
            Ok(tally)
        })
    }

    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()> {
        self.dataset.understood.iter().for_each(|row| report.push("files", row.clone()));
        for index in 0..self.dataset.recordings.len() {
            let rows = tally.record::<Row>(&index.to_string()).unwrap_or_default();
            rows.as_array().into_iter().flatten().for_each(|row| report.push("score", row.clone()));
        }
        report.notes.extend(self.dataset.notes.iter().cloned());
        self.caveats(report);
        self.groups.report(tally, report);
        Ok(())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
