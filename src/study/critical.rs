//! The critical point, from exact and from learned entropies (Figs 3b–d, 6 and 7).

pub mod collapse_figures;
mod fields;
mod figures;
mod maps;
mod report;

use super::{
    Definition, Preset, Study,
    ensemble::{Cell, Schedule, require_noiseless_clifford, require_simulable},
    learnability::grading::grade,
    teaching::Teacher,
};
use crate::{
    analysis::{Ansatz, Method},
    circuit::{Circuit, GateSet},
    error::{Error, Result},
    formats::File,
    pace::{Pace, Pending},
    report::{Report, Tally},
    settings::{Settings, table::*},
    simulate::{self, Purifier},
};
use fields::{DYNAMICAL_EXPONENT, READING, SCALED_TIME, is_haar, is_rate};

pub static DEFINITION: Definition = Definition {
    name: "critical",
    question: "At what measurement rate does the reference qubit change from hidden to learnable?",
    fields: fields::FIELDS,
    presets: &[
        Preset { label: "Quick crossing", settings: "protocol=crossing" },
        Preset {
            label: "Sharp crossing",
            settings: "L=12,16,24,32&p=0.13,0.14,0.15,0.16,0.17,0.18,0.19&circuits=3000",
        },
        Preset {
            label: "Sharper, to L = 48",
            settings: "L=16,24,32,48&p=0.13,0.14,0.15,0.16,0.17,0.18,0.19&circuits=6000",
        },
        Preset { label: "Fig. 3b–d: decay rates", settings: "protocol=rate" },
        Preset { label: "Fig. 3b–d, two-step time", settings: "protocol=rate&reading=2" },
        Preset { label: "Fig. 6: z fitted too", settings: "protocol=rate&reading=2&z=auto" },
        Preset {
            label: "Fig. 7: exact, to L = 256",
            settings: "protocol=rate&L=64,128,256&p=0.1,0.12,0.14,0.16,0.18,0.2,0.22&circuits=10000&decoder=none",
        },
        Preset { label: "Haar gates, exact", settings: "gates=haar" },
        Preset { label: "Haar gates, to L = 14", settings: "gates=haar&L=8,10,12,14&circuits=1000" },
        Preset {
            label: "Figs 3b–d and 6, paper's size",
            settings: "protocol=rate&z=auto&circuits=1000&decoder=cnn&shots=5000&window=cone&axis=known",
        },
        Preset {
            label: "Fig. 7, paper's size",
            settings: "protocol=rate&reading=2&L=64,128,256&p=0.1,0.12,0.14,0.16,0.18,0.2,0.22&circuits=100000&decoder=none",
        },
    ],
    takes_data: false,
    plan,
    figures: figures::figures,
};

struct Critical {
    cells: Vec<Cell>,
    schedule: Schedule,
    teacher: Option<Teacher>,
    shots: Option<usize>,
    ansatz: Ansatz,
    /// The steps between the two entropies of a decay rate; nothing for the sharp protocol.
    rate_steps: Option<usize>,
    seconds: f64,
}

/// Refuses settings from which no fit could come, or only a misleading one.
fn check(settings: &Settings) -> Result<()> {
    let refuse = |setting: &str, message: &str| Err(Error::in_setting(setting, message));
    if is_haar(settings) {
        if settings.word(&DECODER) != "none" {
            return refuse(
                "decoder",
                "decoder must be none with gates=haar: a decoder only bounds a Haar circuit's entropy, and bounds are not fitted.",
            );
        }
        if is_rate(settings) {
            return refuse(
                "protocol",
                "protocol must be crossing with gates=haar: the paper's protocol counts purified circuits.",
            );
        }
    } else if settings.word(&DECODER) != "none" {
        require_noiseless_clifford(settings, "critical")?;
    }
    if let Some(noise) = [READOUT, DEPOLARIZE].iter().find(|noise| settings.real(noise) > 0.0) {
        return refuse(
            noise.name,
            &format!("{} must be 0: the exact entropy is that of noiseless circuits.", noise.name),
        );
    }
    if !is_rate(settings) && settings.number(&DYNAMICAL_EXPONENT) != Some(1.0) {
        return refuse(
            "z",
            "z must be 1 with protocol=crossing, which reads each size at a time proportional to L.",
        );
    }
    let scaled_time = settings.real(&SCALED_TIME);
    let is_unfit = |&width: &f64| (width * scaled_time - (width * scaled_time).round().max(1.0)).abs() > 1e-6;
    match settings.reals(&WIDTH).into_iter().find(is_unfit) {
        Some(width) => refuse(
            "tau",
            &format!("tau times L must be a whole number, which {scaled_time} × {width} is not."),
        ),
        None => Ok(()),
    }
}

/// With too few shots `parity` misses late purifications, most of all at large L, and the crossing moves.
fn require_enough_shots(teacher: &Teacher, cells: &[Cell], shots: usize) -> Result<()> {
    let enough = |Cell { template }: &Cell| {
        let bits = teacher.size(template, 1, None).bits;
        teacher.decoder.auto_shots((bits + 3.0 * bits.sqrt()) as usize, true)
    };
    let needed = cells.iter().map(enough).max().unwrap_or(0);
    if shots >= needed {
        return Ok(());
    }
    let message = format!(
        "shots must be auto or at least {needed} here, not {shots}: with fewer, parity misses late purifications \
         and p_c comes out wrong."
    );
    Err(Error::in_setting("shots", message))
}

fn plan(settings: &Settings, _: &[File]) -> Result<Box<dyn Study>> {
    check(settings)?;
    let (reading, circuits) = (settings.integer(&READING), settings.integer(&CIRCUITS) as u64);
    let cells =
        Cell::all(settings, |width| reading * (width as f64 * settings.real(&SCALED_TIME)).round() as usize);
    require_simulable(&cells)?;
    let (teacher, shots) =
        (Teacher::from_settings(settings)?, settings.number(&SHOTS).map(|shots| shots as usize));
    if let (Some(teacher), Some(shots), "parity") = (&teacher, shots, settings.word(&DECODER)) {
        require_enough_shots(teacher, &cells, shots)?;
    }
    let rate_steps = is_rate(settings).then_some(reading);
    let (mut seconds, mut slowest, mut batch) = (0.0, 0.0_f64, 1);
    for Cell { template } in &cells {
        let mut each = if is_haar(settings) {
            simulate::sampling_seconds(template, 1.0)
        } else {
            Purifier::seconds(template)
        };
        if let Some(teacher) = &teacher {
            let size = teacher.size(template, depths(template, rate_steps).len(), shots);
            each += teacher.seconds(template, size)?;
            batch = batch.max(teacher.decoder.batch(size));
        }
        seconds += each * circuits as f64;
        slowest = slowest.max(each);
    }
    let mut ansatz = Ansatz::default();
    if is_rate(settings) {
        let y_exponent = settings.number(&DYNAMICAL_EXPONENT).map_or(maps::Z_RANGE, |z| [z, z]);
        ansatz = Ansatz { method: Method::Paper, y_exponent, ..ansatz };
    }
    let schedule = Schedule::new(cells.len(), circuits, slowest, batch);
    Ok(Box::new(Critical { cells, schedule, teacher, shots, ansatz, rate_steps, seconds }))
}

/// The steps at which the entropy is needed. At step 0 it is 1.
fn depths(circuit: &Circuit, rate_steps: Option<usize>) -> Vec<usize> {
    let earlier = rate_steps.map(|steps| circuit.depth - steps).filter(|&depth| depth > 0);
    earlier.into_iter().chain([circuit.depth]).collect()
}

/// Adds one circuit to a histogram: all circuits, then those still mixed at each depth.
fn count_mixed(counts: &mut [u64], is_mixed: impl Iterator<Item = bool>) {
    counts.iter_mut().zip([true].into_iter().chain(is_mixed)).for_each(|(count, is)| *count += u64::from(is));
}

impl Study for Critical {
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
            let (cell, indices) = self.schedule.unit(unit);
            let circuits: Vec<Circuit> = indices.map(|index| self.cells[cell].circuit(index)).collect();
            let (mut tally, depths) = (Tally::default(), depths(&circuits[0], self.rate_steps));
            let exact = format!("{cell}/exact");
            if circuits[0].gates == GateSet::Haar {
                for circuit in &circuits {
                    // For the same cost, a new circuit tells more than another trajectory of this one.
                    let entropies =
                        simulate::haar_entropy(circuit, 1, &mut circuit.seed.named("shots").generator());
                    tally.observe(&exact, 0, entropies[circuit.depth - 1]);
                    pace.breathe().await?;
                }
                return Ok(tally);
            }
            let (counts, mut purifier) = (tally.counts_mut(&exact, depths.len() + 1), Purifier::default());
            for circuit in &circuits {
                let time = purifier.purification(circuit).map_or(usize::MAX, |found| found.time);
                count_mixed(counts, depths.iter().map(|&depth| depth < time));
            }
            if let Some(teacher) = &self.teacher {
                let grades = grade(teacher, &circuits, &depths, self.shots, &mut tally, pace).await?;
                let counts = tally.counts_mut(&format!("{cell}/learned"), depths.len() + 1);
                grades
                    .iter()
                    .for_each(|grade| count_mixed(counts, grade.iter().map(|is_learned| !is_learned)));
            }
            Ok(tally)
        })
    }

    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()> {
        report::write(self, tally, report);
        Ok(())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
