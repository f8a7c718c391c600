//! S_Q(t), exact and learned, and the distribution of purification times (Figs 2a, 3a and 5).

mod figures;
mod reliability;

use super::{
    Definition, Preset, Study, bounds,
    ensemble::{Cell, PHYSICS_FIELDS, Schedule, by_gates, require_simulable},
    teaching::{Exam, TEACHING_FIELDS, Teacher},
};
use crate::{
    circuit::{Circuit, GateSet, Noise},
    error::Result,
    formats::File,
    learn::Score,
    limits::{require_memory, require_rows},
    pace::{Pace, Pending},
    report::{Estimate, Report, Tally},
    row,
    settings::{Field, Settings, table::*},
    simulate::{Purifier, haar_entropy, mean_entropy, sampling_bytes, sampling_seconds},
};
use std::ops::Range;

/// Trajectories for a Haar circuit's exact entropy when no decoder's shots serve. Circuits differ far more
/// than one circuit's trajectories do.
const TRAJECTORIES: usize = 16;

pub static DEFINITION: Definition = Definition {
    name: "entropy",
    question: "How fast do measurements reveal the reference qubit, and can a decoder tell from the outcomes alone?",
    fields: &[
        &[
            Field::derived_list(&WIDTH, |settings| by_gates(settings, "12", "8")),
            Field::derived(&DEPTH, |settings| by_gates(settings, "24", "8")),
            Field::list(&RATE, "0.1,0.16,0.3"),
            Field::derived(&CIRCUITS, |settings| {
                let is_noisy = settings.real(&READOUT) + settings.real(&DEPOLARIZE) > 0.0;
                by_gates(settings, if is_noisy { "100" } else { "1000" }, "20")
            }),
            Field::one(&SEED, "1"),
            Field::one(&START, "product"),
        ],
        PHYSICS_FIELDS,
        &[
            Field::derived(&DECODER, |settings| by_gates(settings, "parity", "mlp")),
            Field::one(&SHOTS, "auto"),
        ],
        TEACHING_FIELDS,
    ],
    presets: &[
        Preset {
            label: "Fig. 2a: purification times",
            settings: "L=16&T=20&p=0.05,0.16,0.5&circuits=100000&decoder=none",
        },
        Preset { label: "Fig. 3a: learned entropy", settings: "L=32&T=10&p=0.1,0.3&circuits=1000&shots=500" },
        Preset {
            label: "Fig. 3a with the paper's network",
            settings: "L=32&T=3&p=0.1,0.3&circuits=20&decoder=cnn&shots=500&window=cone&axis=known",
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
            label: "Fig. 5: Haar gates",
            settings: "gates=haar&L=8&T=8&p=0.1,0.3&circuits=100&shots=5000",
        },
        Preset {
            label: "Fig. 5 with the paper's network",
            settings: "gates=haar&L=8&T=8&p=0.1,0.3&circuits=100&shots=5000&decoder=cnn",
        },
        Preset {
            label: "A noisy device",
            settings: "L=16&T=10&p=0.1,0.3&readout=0.01&depolarize=0.005&shots=2000",
        },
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
    require_simulable(&cells)?;
    require_rows(cells.len() as f64 * depth as f64, "Lower T, or list fewer values of L and p.")?;
    let teacher = Teacher::from_settings(settings)?;
    let shots = settings.number(&SHOTS).map(|shots| shots as usize);
    let (mut total, mut slowest, mut batch) = (0.0, 0.0_f64, 1);
    for Cell { template } in &cells {
        let mut seconds = match template.gates {
            GateSet::Clifford => Purifier::seconds(template),
            GateSet::Haar => {
                require_memory(
                    sampling_bytes(template, TRAJECTORIES as f64),
                    "The Haar trajectories",
                    "Lower L or T.",
                )?;
                sampling_seconds(template, TRAJECTORIES as f64)
            }
        };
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
    /// S_Q without noise, from the simulator.
    async fn simulate(
        &self,
        cell: usize,
        circuits: Range<u64>,
        tally: &mut Tally,
        pace: &Pace<'_>,
    ) -> Result<()> {
        let template = &self.cells[cell].template;
        let circuits =
            circuits.map(|index| Circuit { noise: Noise::default(), ..self.cells[cell].circuit(index) });
        match template.gates {
            GateSet::Clifford => {
                let mut purifier = Purifier::default();
                // Bin t counts the circuits with t_p = t, and bin 0 those that stay mixed.
                let times = tally.counts_mut(&format!("{cell}/times"), template.depth + 1);
                circuits.for_each(|circuit| {
                    times[purifier.purification(&circuit).map_or(0, |found| found.time)] += 1
                });
            }
            // The decoder's held-out shots serve, which makes the gap to its bound sharper.
            GateSet::Haar if self.teacher.is_some() && !template.noise.is_present() => {}
            GateSet::Haar => {
                for circuit in circuits {
                    let mut rng = circuit.seed.named("trajectories").generator();
                    tally_entropies(&haar_entropy(&circuit, TRAJECTORIES, &mut rng), cell, tally);
                    pace.breathe().await?;
                }
            }
        }
        Ok(())
    }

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
            let mut lessons = Vec::new();
            for index in indices.clone() {
                lessons.extend(teacher.lesson(
                    &self.cells[cell].circuit(index),
                    (1..=depth).collect(),
                    self.shots,
                ));
                pace.breathe().await?;
            }
            if template.gates == GateSet::Haar && !template.noise.is_present() {
                lessons
                    .iter()
                    .for_each(|lesson| tally_entropies(&mean_entropy(&lesson.paths, depth), cell, tally));
            }
            let mut exams = teacher.teach(lessons, tally, pace).await?;
            exams.resize_with(indices.count(), || Exam { stages: Vec::new(), held_out: Vec::new() });
            exams.iter().for_each(|exam| tally_exam(exam, cell, template, tally));
        }
        Ok(())
    }
}

fn tally_entropies(entropies: &[f64], cell: usize, tally: &mut Tally) {
    let key = format!("{cell}/entropy");
    (1..).zip(entropies).for_each(|(t, &entropy)| tally.observe(&key, t, entropy));
}

/// Scores each stretch of depths over which the decoder has no new stage.
fn tally_exam(exam: &Exam, cell: usize, template: &Circuit, tally: &mut Tally) {
    let depth = template.depth;
    for stretch in bounds::stretches(exam, depth) {
        let score = exam.score(stretch.start);
        bounds::observe(tally, cell, stretch.clone(), score);
        if template.is_noiseless_clifford() {
            let learned = u64::from(score.is_some_and(|score| score.is_learned()));
            tally.counts_mut(&format!("{cell}/learned"), depth + 1)[stretch]
                .iter_mut()
                .for_each(|count| *count += learned);
        } else {
            // The paper uses each depth's own networks, however badly they do.
            let latest = exam.stages.iter().rfind(|stage| stage.depth <= stretch.start);
            let latest = latest.map(|stage| Score { stage, held_out: &exam.held_out });
            tally.observe_all(
                &format!("{cell}/plug-in"),
                stretch,
                latest.map_or(1.0, |score| score.plug_in_entropy()),
            );
        }
    }
    if let Some(score) = exam.score(depth).filter(|_| !template.is_noiseless_clifford()) {
        reliability::tally_claims(score, tally);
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
            self.simulate(cell, circuits.clone(), &mut tally, pace).await?;
            if let Some(teacher) = &self.teacher {
                self.learn(teacher, cell, circuits, &mut tally, pace).await?;
            }
            Ok(tally)
        })
    }

    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()> {
        let is_noisy = self.cells[0].template.noise.is_present();
        for (cell, Cell { template }) in self.cells.iter().enumerate() {
            let times = tally.counts(&format!("{cell}/times"));
            let learned = tally.counts(&format!("{cell}/learned"));
            let entropy_key = format!("{cell}/entropy");
            let circuits = times.iter().sum::<u64>() + tally.observed(&entropy_key, 1);
            let mut mixed = circuits;
            for t in (1..=template.depth).filter(|_| circuits > 0) {
                let mut row =
                    row! { "L" => template.width, "p" => template.rate, "t" => t, "circuits" => circuits };
                let mut simulated = tally.mean(&entropy_key, t);
                if let Some(&purified) = times.get(t) {
                    mixed -= purified;
                    simulated = Some(Estimate::share(mixed, circuits));
                    let mut row = row.clone();
                    Estimate::write(Some(Estimate::share(purified, circuits)), &mut row, "share");
                    report.push("purification", row);
                }
                let bound = bounds::of_ensemble(tally, cell, t);
                // Away from noiseless Clifford circuits the bound is the only honest learned value.
                let learned =
                    learned.get(t).map(|&count| Estimate::share(circuits - count, circuits)).or(bound);
                Estimate::write(simulated.filter(|_| !is_noisy), &mut row, "exact");
                Estimate::write(learned, &mut row, "learned");
                Estimate::write(bound, &mut row, "bound");
                if is_noisy {
                    Estimate::write(simulated, &mut row, "noiseless");
                }
                if !template.is_noiseless_clifford() {
                    Estimate::write(tally.mean(&format!("{cell}/plug-in"), t), &mut row, "plug_in");
                }
                report.push("entropy", row);
            }
        }
        reliability::report(tally, report);
        if is_noisy {
            report.notes.push(
                "The entropy under noise is not computed exactly. The noiseless curve is a floor beneath it."
                    .into(),
            );
        }
        Ok(())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
