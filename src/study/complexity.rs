//! The shots that a decoder needs, against the purification time (Figs 2b, 2c, 8 and 9).

mod figures;
pub mod search;

use super::{
    Preset, Study, TallyOf,
    decoding::Decoding,
    ensemble::{Ensemble, Physics},
    sweep::Sweep,
};
use crate::{
    error::Result,
    formats::File,
    plot::Figure,
    report::{Column, Estimate, Report},
    settings::{Fallback, Setting, Settings, table::*},
    table,
};
use search::{SEARCH, ShotSearch, conditioned};

const TIMES: Setting<usize> = Setting {
    name: "tp",
    label: "Purification times",
    help: "Only circuits that purify at exactly one of these steps are kept, and each ends there.",
    ..DEPTH
};

const MOST_SHOTS: Setting<usize> = Setting {
    label: "Most shots",
    help: "A circuit that is not learned from this many shots per axis counts as not learned. Automatic is 16,384.",
    ..SHOTS
};

pub struct Complexity {
    ensemble: Ensemble,
    times: Vec<usize>,
    /// Each decoder with each window. All are tried on the same circuits.
    decodings: Vec<Decoding>,
    most_shots: usize,
    search: u64,
}

table! {
    struct ComplexityRow in "complexity" {
        decoder: String,
        window: String,
        width as "L": usize,
        rate as "p": f64,
        tp: usize,
        shots: Option<Estimate>,
        shots_sd: Option<f64>,
        shots_at_least: Option<f64>,
        learned_fraction: Option<Estimate>,
        circuits: u64,
        not_learned: u64,
        not_found: u64,
    }
}

impl Study for Complexity {
    const NAME: &str = "complexity";
    const QUESTION: &str = "How many shots does a decoder need, the later the reference purifies?";
    const PRESETS: &[Preset] = &[
        Preset { label: "Phases and windows (Fig. 2b)", settings: "L=128&window=cone,full" },
        Preset {
            label: "CNN beside parity",
            settings: "L=16&p=0.3&tp=1,2,3,4&circuits=5&decoder=parity,cnn&shots=1000&axis=known",
        },
        Preset { label: "Two sizes (Fig. 2c)", settings: "L=64,128" },
        Preset { label: "Scrambled start (Fig. 8)", settings: "L=64&start=scrambled&window=cone,full" },
        Preset { label: "Four sizes (Fig. 9)", settings: "L=16,32,64,128&p=0.3&start=scrambled" },
        Preset {
            label: "Phases and windows, paper's size (Fig. 2b)",
            settings: "L=128&window=cone,full&decoder=parity,cnn&shots=50000&axis=known",
        },
        Preset {
            label: "Two sizes, paper's size (Fig. 2c)",
            settings: "L=64,128&decoder=parity,cnn&shots=50000&axis=known",
        },
        Preset {
            label: "Scrambled start, paper's size (Fig. 8)",
            settings: "L=128&start=scrambled&window=cone,full&decoder=parity,cnn&shots=50000&axis=known",
        },
        Preset {
            label: "Four sizes, paper's size (Fig. 9)",
            settings: "L=16,32,64,128&start=scrambled&decoder=cnn&shots=50000&axis=known",
        },
    ];

    type Work = Vec<Sweep<ShotSearch>>;

    fn read(settings: &mut Settings) -> Result<Self> {
        let widths = Physics::read(settings)?.widths(settings, &WIDTH, "32".into())?;
        let times = settings.list(&TIMES, "1,2,3,4,5,6")?;
        let ensemble = Ensemble::read(settings, widths, ["0.1,0.3", "20", "product"].map(Fallback::Fixed))?;
        ensemble.physics.require_noiseless_clifford(Self::NAME)?;
        let decoders = settings.list(&DECODER, "parity")?;
        let most_shots = settings.optional(&MOST_SHOTS, "auto")?.unwrap_or(16_384);
        let windows = settings.list(&WINDOW, "cone")?;
        let (knows_axis, device) = (settings.one(&AXIS, "all")?, settings.one(&DEVICE, "auto")?);
        let each =
            |decoder| windows.iter().map(move |&window| Decoding { decoder, window, knows_axis, device });
        let decodings = decoders.into_iter().flat_map(each).collect();
        Ok(Self { ensemble, times, decodings, most_shots, search: settings.one(&SEARCH, "10000")? })
    }

    fn table_cells(&self) -> f64 {
        self.ensemble.points() * (self.times.len() * self.decodings.len() * ComplexityRow::WIDTH) as f64
    }

    fn plan(&self, _: &[File]) -> Result<Self::Work> {
        let templates = conditioned(&self.ensemble.templates(|_| 0), &self.times);
        let search = |&decoding| ShotSearch::new(decoding, self.most_shots, self.search);
        Ok(self
            .decodings
            .iter()
            .map(|each| Sweep::new(search(each), templates.clone(), self.ensemble.circuits))
            .collect())
    }

    fn report(&self, sweeps: &Self::Work, tallies: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        let (mut found, mut learned, mut not_found) = (0, 0, 0);
        for (sweep, tally) in sweeps.iter().zip(tallies) {
            for (template, outcomes) in sweep.results(tally) {
                let needs = sweep.job.needs(outcomes);
                let is_mean = needs.found > 0 && !needs.is_lower_limit();
                report.push(ComplexityRow {
                    decoder: sweep.job.decoding.decoder.name().into(),
                    window: sweep.job.decoding.window.name().into(),
                    width: template.width,
                    rate: template.rate,
                    tp: template.depth,
                    shots: is_mean.then_some(needs.shots),
                    shots_sd: is_mean.then_some(needs.standard_deviation),
                    shots_at_least: needs.is_lower_limit().then_some(needs.shots.value),
                    learned_fraction: (needs.found > 0).then(|| Estimate::share(needs.learned, needs.found)),
                    circuits: needs.found,
                    not_learned: needs.found - needs.learned,
                    not_found: needs.not_found,
                });
                (found, learned, not_found) =
                    (found + needs.found, learned + needs.learned, not_found + needs.not_found);
            }
        }
        if learned < found {
            let (missed, most) = (found - learned, self.most_shots);
            report.notes.push(format!(
                "In {missed} of {found} cases the circuit was not learned within {most} shots."
            ));
        }
        if not_found > 0 {
            report.notes.push(format!(
                "In {not_found} of {} cases no circuit with the wanted purification time turned up among {} tried. \
                 Raise the setting search, or ask for likelier times.",
                found + not_found,
                self.search
            ));
        }
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        Ok(figures::figures(self, &report.rows()?))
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
