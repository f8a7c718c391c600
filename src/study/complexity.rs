//! The shots that a decoder needs, against the purification time (Figs 2b, 2c, 8 and 9).

mod figures;
pub mod ladder;

use super::{
    Definition, Preset, Study,
    ensemble::{Cell, PHYSICS_FIELDS},
    learnability::grading::{REQUIRED_DECODER, required_teacher},
};
use crate::{
    error::Result,
    formats::File,
    limits::require_rows,
    pace::{Pace, Pending},
    report::{Estimate, Report, Tally},
    row,
    settings::{Field, Setting, Settings, table::*},
    shots::Window,
};
use ladder::{Ladder, conditioned};

const TIMES: Setting = Setting {
    name: "tp",
    label: "Purification times",
    help: "Only circuits that purify at exactly one of these steps are kept, and each ends there.",
    ..DEPTH
};

const MOST_SHOTS: Setting = Setting {
    label: "Most shots",
    help: "A circuit that is not learned from this many shots per axis counts as not learned. Automatic is 16,384.",
    ..SHOTS
};

pub const SEARCH: Setting = Setting::integer(
    "search",
    "Search budget",
    1,
    100_000_000,
    "How many random circuits are tried to find each one with the wanted purification time.",
);

pub static DEFINITION: Definition = Definition {
    name: "complexity",
    question: "How many shots does a decoder need, the later the reference purifies?",
    fields: &[
        &[
            Field::list(&WIDTH, "32"),
            Field::list(&RATE, "0.1,0.3"),
            Field::list(&TIMES, "1,2,3,4,5,6"),
            Field::one(&CIRCUITS, "20"),
            Field::one(&SEED, "1"),
            Field::one(&START, "product"),
        ],
        PHYSICS_FIELDS,
        &[
            Field::list(&REQUIRED_DECODER, "parity"),
            Field::one(&MOST_SHOTS, "auto"),
            Field::list(&WINDOW, "cone"),
            Field::one(&AXIS, "all"),
            Field::one(&DEVICE, "auto"),
            Field::one(&SEARCH, "10000"),
        ],
    ],
    presets: &[
        Preset { label: "Fig. 2b: phases and windows", settings: "L=128&window=cone,full" },
        Preset {
            label: "CNN beside parity",
            settings: "L=16&p=0.3&tp=1,2,3,4&circuits=5&decoder=parity,cnn&shots=1000&axis=known",
        },
        Preset { label: "Fig. 2c: two sizes", settings: "L=64,128" },
        Preset { label: "Fig. 8: scrambled start", settings: "L=64&start=scrambled&window=cone,full" },
        Preset { label: "Fig. 9: four sizes", settings: "L=16,32,64,128&p=0.3&start=scrambled" },
        Preset {
            label: "Fig. 2b, paper's size",
            settings: "L=128&window=cone,full&decoder=parity,cnn&shots=50000&axis=known",
        },
        Preset {
            label: "Fig. 2c, paper's size",
            settings: "L=64,128&decoder=parity,cnn&shots=50000&axis=known",
        },
        Preset {
            label: "Fig. 8, paper's size",
            settings: "L=128&start=scrambled&window=cone,full&decoder=parity,cnn&shots=50000&axis=known",
        },
        Preset {
            label: "Fig. 9, paper's size",
            settings: "L=16,32,64,128&start=scrambled&decoder=cnn&shots=50000&axis=known",
        },
    ],
    takes_data: false,
    plan,
    figures: figures::figures,
};

/// One ladder for each decoder and window, with their names. All climb on the same circuits.
struct Complexity(Vec<(Ladder, [String; 2])>);

fn plan(settings: &Settings, _: &[File]) -> Result<Box<dyn Study>> {
    let (times, decoders, windows) =
        (settings.integers(&TIMES), settings.words(&REQUIRED_DECODER), settings.words(&WINDOW));
    let cells = conditioned(&Cell::all(settings, |_| 0), &times);
    require_rows((cells.len() * decoders.len() * windows.len()) as f64, "List fewer values of L, p and tp.")?;
    let most_shots = settings.number(&MOST_SHOTS).map_or(16_384, |shots| shots as usize);
    let (circuits, search) = (settings.integer(&CIRCUITS) as u64, settings.integer(&SEARCH) as u64);
    let mut ladders: Vec<(Ladder, _)> = Vec::new();
    for decoder in decoders {
        for &window in &windows {
            let mut teacher = required_teacher(decoder, settings, "complexity")?;
            teacher.window = if window == "cone" { Window::Cone } else { Window::Full };
            let ladder = Ladder::new(
                format!("{decoder}/{window}"),
                teacher,
                cells.clone(),
                circuits,
                most_shots,
                search,
            )?;
            ladders.push((ladder, [decoder.to_owned(), window.to_owned()]));
        }
    }
    Ok(Box::new(Complexity(ladders)))
}

impl Study for Complexity {
    fn units(&self) -> u64 {
        self.0.iter().map(|(ladder, _)| ladder.units()).sum()
    }

    fn seconds(&self) -> f64 {
        self.0.iter().map(|(ladder, _)| ladder.seconds).sum()
    }

    fn is_neural(&self) -> bool {
        self.0.iter().any(|(ladder, _)| ladder.teacher.decoder.is_neural())
    }

    fn run_unit<'a>(&'a self, mut unit: u64, pace: &'a Pace) -> Pending<'a, Result<Tally>> {
        let mut index = 0;
        while unit >= self.0[index].0.units() {
            unit -= self.0[index].0.units();
            index += 1;
        }
        Box::pin(self.0[index].0.run_unit(unit, pace))
    }

    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()> {
        let (mut found, mut learned, mut not_found) = (0, 0, 0);
        for (ladder, [decoder, window]) in &self.0 {
            for (cell, Cell { template }) in ladder.cells.iter().enumerate() {
                let Some(needs) = ladder.needs(cell, tally) else { continue };
                let mut row = row! {
                    "decoder" => decoder.as_str(),
                    "window" => window.as_str(),
                    "L" => template.width,
                    "p" => template.rate,
                    "tp" => template.depth,
                };
                let is_mean = needs.found > 0 && !needs.is_lower_limit();
                Estimate::write(is_mean.then_some(needs.shots), &mut row, "shots");
                row["shots_sd"] = is_mean.then_some(needs.standard_deviation).into();
                row["shots_at_least"] = needs.is_lower_limit().then_some(needs.shots.value).into();
                let share = (needs.found > 0).then(|| Estimate::share(needs.learned, needs.found));
                Estimate::write(share, &mut row, "learned_fraction");
                row["circuits"] = needs.found.into();
                row["not_learned"] = (needs.found - needs.learned).into();
                row["not_found"] = needs.not_found.into();
                report.push("complexity", row);
                (found, learned, not_found) =
                    (found + needs.found, learned + needs.learned, not_found + needs.not_found);
            }
        }
        if learned < found {
            report.notes.push(format!(
                "In {} of {found} cases the circuit was not learned within {} shots.",
                found - learned,
                self.0[0].0.most_shots()
            ));
        }
        if not_found > 0 {
            report.notes.push(format!(
                "In {not_found} of {} cases no circuit with the wanted purification time turned up among {} tried. \
                 Raise the setting search, or ask for likelier times.",
                found + not_found,
                report.settings[SEARCH.name]
            ));
        }
        Ok(())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use crate::study::run_for_test;

    #[test]
    fn parity_needs_few_shots_and_more_for_later_purification() {
        let report = run_for_test("study=complexity&p=0.3&tp=1,6&window=full", &[]).unwrap();
        let [early, late] = [0, 1].map(|row| report.table("complexity")[row]["shots"].as_f64().unwrap());
        assert!(early < late && late <= 60.0, "{early}, {late}");
    }

    #[test]
    fn circuits_not_learned_or_not_found_are_counted_and_give_no_mean() {
        let report = run_for_test("study=complexity&p=0.3,0&tp=6&shots=3&search=500", &[]).unwrap();
        let [starved, impossible] = report.table("complexity") else { panic!("{report:?}") };
        assert!(starved["shots"].is_null() && starved["shots_at_least"].as_f64().unwrap() > 2.5);
        assert!(starved["circuits"] == 20 && starved["not_learned"].as_u64().unwrap() > 4);
        assert!(impossible["shots"].is_null() && impossible["shots_at_least"].is_null());
        assert_eq!(impossible["not_found"], 20);
        assert_eq!(report.notes.len(), 2);
    }

    #[test]
    fn the_studies_that_count_circuits_refuse_haar_gates_and_noise_by_name() {
        for study in ["complexity", "learnability", "transfer", "critical&decoder=parity"] {
            for (name, value) in [("gates", "haar"), ("readout", "0.01"), ("depolarize", "0.01")] {
                let error = run_for_test(&format!("study={study}&{name}={value}"), &[]).unwrap_err();
                assert!(error.message.contains(name), "{study}: {error}");
            }
        }
    }
}
