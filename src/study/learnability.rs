//! The share of random circuits learned, against shots (Fig. 2d), with Eq. 2 and Eq. 12.

pub mod grading;

use super::{
    Definition, Preset, Study,
    complexity::{
        SEARCH,
        ladder::{Ladder, conditioned},
    },
    ensemble::{Cell, PHYSICS_FIELDS, Schedule},
    teaching::{TEACHING_FIELDS, Teacher},
};
use crate::{
    circuit::Circuit,
    error::Result,
    formats::File,
    limits::require_rows,
    pace::{Pace, Pending},
    plot::{Figure, Scale, Series, Style},
    report::{Estimate, Report, Tally},
    row,
    settings::{Field, Setting, Settings, table::*},
    simulate::Purifier,
};
use grading::{REQUIRED_DECODER, curve_label, grade, required_teacher};

const SHOT_COUNTS: Setting = Setting { words: &[], ..SHOTS };

pub static DEFINITION: Definition = Definition {
    name: "learnability",
    question: "What share of random circuits can a decoder learn from a given number of shots?",
    fields: &[
        &[
            Field::list(&WIDTH, "64"),
            Field::one(&DEPTH, "10"),
            Field::list(&RATE, "0.1,0.16,0.3,0.5"),
            Field::one(&CIRCUITS, "300"),
            Field::one(&SEED, "1"),
            Field::one(&START, "product"),
        ],
        PHYSICS_FIELDS,
        &[Field::one(&REQUIRED_DECODER, "parity"), Field::derived_list(&SHOT_COUNTS, default_shots)],
        TEACHING_FIELDS,
        &[Field::one(&SEARCH, "10000")],
    ],
    presets: &[
        Preset { label: "Fig. 2d: learned share", settings: "circuits=1000" },
        Preset {
            label: "Fig. 2d with a small CNN",
            settings: "L=8&T=3&p=0.1,0.3&circuits=30&decoder=cnn&shots=10,30,100,300&axis=known",
        },
        Preset {
            label: "Fig. 2d, paper's size",
            settings: "circuits=1000&decoder=cnn&shots=100,300,1000,3000,10000&window=cone&axis=known",
        },
    ],
    takes_data: false,
    plan,
    figures,
};

fn default_shots(settings: &Settings) -> String {
    if settings.word(&DECODER) == "parity" { "1,2,4,8,16,32,64,128,256" } else { "10,30,100,300,1000,3000" }
        .into()
}

struct Learnability {
    cells: Vec<Cell>,
    shot_counts: Vec<usize>,
    schedule: Schedule,
    /// Measures M(t_p) for Eq. 12, on circuits of its own. Its teacher serves the random circuits too.
    ladder: Ladder,
    seconds: f64,
}

fn plan(settings: &Settings, _: &[File]) -> Result<Box<dyn Study>> {
    let teacher = required_teacher(settings.word(&DECODER), settings, "learnability")?;
    let (depth, circuits) = (settings.integer(&DEPTH), settings.integer(&CIRCUITS) as u64);
    let (cells, shot_counts) = (Cell::all(settings, |_| depth), settings.integers(&SHOT_COUNTS));
    require_rows(cells.len() as f64 * depth.max(shot_counts.len()) as f64, "Lower T, or list fewer values.")?;
    let (mut seconds, mut slowest, mut batch) = (0.0, 0.0_f64, 1);
    for Cell { template } in &cells {
        let mut each = Purifier::seconds(template);
        for &shots in &shot_counts {
            let size = teacher.size(template, 1, Some(shots));
            each += teacher.seconds(template, size)?;
            batch = batch.max(teacher.decoder.batch(size));
        }
        seconds += each * circuits as f64;
        slowest = slowest.max(each);
    }
    let conditioned = conditioned(&cells, &Vec::from_iter(1..=depth));
    let most_shots = shot_counts.iter().fold(1, |most, &shots| shots.max(most));
    // The paper's 20 circuits for each t_p, or fewer where those would outweigh the study itself.
    let per_time = (circuits / (2 * depth as u64)).clamp(2, 20);
    let ladder = Ladder::new(
        "needs".into(),
        teacher,
        conditioned,
        per_time,
        most_shots,
        settings.integer(&SEARCH) as u64,
    )?;
    let schedule = Schedule::new(cells.len(), circuits, slowest, batch);
    Ok(Box::new(Learnability { cells, shot_counts, schedule, seconds: seconds + ladder.seconds, ladder }))
}

impl Learnability {
    async fn run_random_circuits(&self, unit: u64, pace: &Pace<'_>) -> Result<Tally> {
        let (cell, indices) = self.schedule.unit(unit);
        let circuits: Vec<Circuit> = indices.map(|index| self.cells[cell].circuit(index)).collect();
        let (mut tally, mut purifier, depth) = (Tally::default(), Purifier::default(), circuits[0].depth);
        let times = tally.counts_mut(&format!("{cell}/times"), depth + 1);
        circuits
            .iter()
            .for_each(|circuit| times[purifier.purification(circuit).map_or(0, |found| found.time)] += 1);
        for (index, &shots) in self.shot_counts.iter().enumerate() {
            let grades =
                grade(&self.ladder.teacher, &circuits, &[depth], Some(shots), &mut tally, pace).await?;
            let learned = grades.iter().filter(|grade| grade[0]).count();
            tally.counts_mut(&format!("{cell}/learned"), self.shot_counts.len())[index] = learned as u64;
        }
        Ok(tally)
    }

    /// Eq. 12: the share of circuits whose t_p has M(t_p) ≤ `shots`. `times` counts circuits by t_p.
    fn predicted(&self, cell: usize, times: &[u64], shots: usize, tally: &Tally) -> Option<Estimate> {
        let (circuits, depth) = (times.iter().sum(), times.len() - 1);
        let (mut within_reach, mut variance) = (0, 0.0);
        for (time, &count) in times.iter().enumerate().skip(1) {
            let needs = self.ladder.needs(cell * depth + time - 1, tally)?;
            if needs.found == 0 || needs.is_lower_limit() {
                continue;
            }
            let spare = shots as f64 - needs.shots.value;
            within_reach += if spare >= 0.0 { count } else { 0 };
            // The chance that M(t_p) truly lies on the other side.
            let doubt =
                0.5 * libm::erfc(spare.abs() / needs.shots.error.max(1e-9) / std::f64::consts::SQRT_2);
            variance += doubt * (1.0 - doubt) * (count as f64 / circuits as f64).powi(2);
        }
        let share = Estimate::share(within_reach, circuits);
        Some(Estimate { error: (share.error.powi(2) + variance).sqrt(), ..share })
    }
}

impl Study for Learnability {
    fn units(&self) -> u64 {
        self.schedule.units() + self.ladder.units()
    }

    fn seconds(&self) -> f64 {
        self.seconds
    }

    fn is_neural(&self) -> bool {
        self.ladder.teacher.decoder.is_neural()
    }

    fn run_unit<'a>(&'a self, unit: u64, pace: &'a Pace) -> Pending<'a, Result<Tally>> {
        match unit.checked_sub(self.schedule.units()) {
            None => Box::pin(self.run_random_circuits(unit, pace)),
            Some(unit) => Box::pin(self.ladder.run_unit(unit, pace)),
        }
    }

    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()> {
        for (cell, Cell { template }) in self.cells.iter().enumerate() {
            let times = tally.counts(&format!("{cell}/times"));
            let circuits: u64 = times.iter().sum();
            for (&shots, &learned) in self.shot_counts.iter().zip(tally.counts(&format!("{cell}/learned"))) {
                let mut row = row! { "L" => template.width, "p" => template.rate, "shots" => shots, "circuits" => circuits };
                Estimate::write(Some(Estimate::share(learned, circuits)), &mut row, "learned");
                Estimate::write(Some(Estimate::share(circuits - times[0], circuits)), &mut row, "purified");
                Estimate::write(self.predicted(cell, times, shots, tally), &mut row, "predicted");
                report.push("learnability", row);
            }
        }
        Ok(())
    }
}

fn figures(report: &Report) -> Vec<Figure> {
    let mut figure = Figure {
        id: "learnability".into(),
        title: "Share of circuits learned".into(),
        caption: format!(
            "Only a circuit that has purified can be learned, so each level line is a ceiling (Eq. 2). The dashed \
             prediction (Eq. 12) takes a circuit as learned once it has the mean shots that its purification time \
             needs, measured on other circuits.{}",
            Teacher::caveat(&report.settings)
        ),
        x: Scale::log("shots per axis"),
        y: Scale::linear("share of circuits").between(0.0, 1.0),
        ..Figure::default()
    };
    let curves = [
        ("learned", "learned", Style::Points),
        ("predicted", "Eq. 12", Style::Dashed),
        ("purified", "purified", Style::Line),
    ];
    for (colour, rows) in report.groups("learnability", &["p", "L"]).iter().enumerate() {
        for (column, name, style) in curves {
            let label = format!("{}, {name}", curve_label(report, rows[0], &["p", "L"]));
            figure.series.push(Series::from_rows(label, colour, style, rows, "shots", column));
        }
    }
    figure.series.retain(|series| !series.points.is_empty());
    vec![figure]
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use crate::study::run_for_test;

    #[test]
    fn the_learned_share_rises_to_its_ceiling_and_so_does_the_prediction() {
        let report =
            run_for_test("study=learnability&L=16&T=6&p=0.3&circuits=400&shots=1,8,128", &[]).unwrap();
        let column =
            |name: &str| [0, 1, 2].map(|row| report.table("learnability")[row][name].as_f64().unwrap());
        let (learned, predicted, purified) = (column("learned"), column("predicted"), column("purified")[0]);
        assert!(learned[0] < learned[1] && learned[1] < purified);
        assert!((predicted[1] - learned[1]).abs() < 0.2, "{predicted:?}, {learned:?}");
        assert_eq!([learned[2], predicted[2]], [purified; 2]);
        // S_Q(6) = 0.267 at p = 0.3, from Stim.
        assert!((purified - 0.733).abs() < 0.07);
    }
}
