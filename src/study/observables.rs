//! Observables that a network learns in order to detect entanglement (arXiv 2205.13376).

#[cfg(feature = "neural")]
mod evaluation;
mod figures;
pub mod probe;

use super::{Definition, Preset, Study, teaching::device_choice};
use crate::{
    circuit::Seed,
    error::{Error, Result},
    formats::File,
    learn::{
        DeviceChoice,
        branching::{Design, Head, MOST_KERNELS, MOST_PATHS, Schedule, Source},
    },
    pace::{Pace, Pending},
    report::{Report, Row, Tally},
    settings::{Field, Setting, Settings, link, table::*},
    two_qubit::Family,
};

/// Each is kept in the report with its weights, which take up to 170 KB.
const MOST_NETWORKS: usize = 128;

/// The shots per expectation value at which each network is scored again.
const SHOT_COUNTS: [u64; 6] = [10, 100, 1_000, 10_000, 100_000, 1_000_000];

const FAMILY: Setting = Setting::choice(
    "family",
    "States",
    &[("werner", "Werner"), ("g1", "GI-Werner"), ("g2", "GII-Werner"), ("general", "General")],
    "One or more families to classify. The Werner families have one, two and three parameters; general states \
     have fifteen.",
);

const PATHS: Setting = Setting::integer(
    "paths",
    "Paths m",
    1,
    MOST_PATHS as u64,
    "The number of convolutional paths. With one kernel in each layer, each path measures one observable. \
     Automatic means just enough for each family and structure.",
)
.or_auto();

const KERNELS: Setting = Setting::integer(
    "kernels",
    "Kernels per layer",
    1,
    MOST_KERNELS as u64,
    "A path measures every product of a kernel from each of its two layers. Of two or more, one is the identity.",
);

const SECOND_KERNELS: Setting = Setting::integer(
    "kernels2",
    "Kernels in the second layer",
    1,
    MOST_KERNELS as u64,
    "For layers of different sizes. Automatic means as many as in the first.",
)
.or_auto();

const SOURCE: Setting = Setting::choice(
    "observables",
    "Observables",
    &[("learned", "Learned"), ("pauli", "Pauli"), ("random", "Random")],
    "Kernels that train with the head, or fixed ones to compare with: Pauli operators (ZZ, XX, YY, the other \
     correlations, then each qubit alone) or random Hermitian matrices.",
);

const HEAD: Setting = Setting::choice(
    "head",
    "Head",
    &[("square", "Squares"), ("paper", "The paper's")],
    "The dense layers that turn expectation values into a verdict: two whose units square their input, or the \
     paper's three or five, with ReLU units.",
);

const EFFORT: Setting = Setting::choice(
    "effort",
    "Effort",
    &[("quick", "Quick"), ("full", "Full")],
    "Full trains three to five times as long, and is scored on more states.",
);

pub static DEFINITION: Definition = Definition {
    name: "observables",
    question: "How few observables tell whether two qubits are entangled, and can a network find them?",
    fields: &[&[
        Field::list(&FAMILY, "g2"),
        Field::list(&KERNELS, "1"),
        Field::one(&SECOND_KERNELS, "auto"),
        Field::derived_list(&PATHS, default_paths),
        Field::list(&SOURCE, "learned"),
        Field::one(&HEAD, "square"),
        Field::one(&EFFORT, "quick"),
        Field::one(&SEED, "1"),
        Field::one(&DEVICE, "auto"),
    ]],
    presets: &[
        Preset { label: "Fig. 4a: accuracy against m", settings: "family=werner,g1,g2&paths=1,2,3,4" },
        Preset { label: "Fig. 4b: Werner", settings: "family=werner" },
        Preset { label: "Fig. 4c: GI-Werner", settings: "family=g1" },
        Preset { label: "Fig. 4d: GII-Werner", settings: "family=g2" },
        Preset {
            label: "Fig. 5a: general, against m",
            settings: "family=general&kernels=1,2&paths=6,8,9,12,15",
        },
        Preset { label: "Fig. 5b: general", settings: "family=general&kernels=4,2,1" },
        Preset {
            label: "Learned, Pauli or random",
            settings: "paths=1,2,3,4&observables=learned,pauli,random",
        },
    ],
    takes_data: false,
    plan,
    figures: figures::figures,
};

/// The fewest paths that can tell every state's label.
fn enough_paths(family: Family, kernels: [usize; 2]) -> usize {
    match family {
        Family::General => [15, 9, 3, 1][kernels[0].min(kernels[1]) - 1],
        Family::G2 if kernels[0] == 1 && kernels[1] == 1 => 2,
        _ => 1,
    }
}

/// Each family with each pair of layer sizes.
fn cases(settings: &Settings) -> Vec<(Family, [usize; 2])> {
    let second = settings.number(&SECOND_KERNELS).map(|count| count as usize);
    let mut cases = Vec::new();
    for family in settings.words(&FAMILY).into_iter().filter_map(Family::named) {
        let firsts = settings.integers(&KERNELS).into_iter();
        cases.extend(firsts.map(|first| (family, [first, second.unwrap_or(first)])));
    }
    cases
}

fn default_paths(settings: &Settings) -> String {
    match cases(settings)[..] {
        [(family, kernels)] => enough_paths(family, kernels).to_string(),
        _ => "auto".to_owned(),
    }
}

/// One unit of work.
#[cfg_attr(not(feature = "neural"), expect(dead_code))]
struct Candidate {
    design: Design,
    schedule: Schedule,
    /// The settings string that trains this network alone.
    link: String,
}

#[cfg_attr(not(feature = "neural"), expect(dead_code))]
struct Observables {
    candidates: Vec<Candidate>,
    /// The fresh states that each network is scored on.
    test_states: usize,
    /// How many of them are judged again from finite shots.
    shot_states: usize,
    seed: Seed,
    device: DeviceChoice,
}

fn plan(settings: &Settings, _: &[File]) -> Result<Box<dyn Study>> {
    let full = settings.word(&EFFORT) == "full";
    let head = Head::named(settings.word(&HEAD)).expect("every word is a head");
    let mut candidates = Vec::new();
    for (family, kernels) in cases(settings) {
        let mut counts = settings.integers(&PATHS);
        let enough = enough_paths(family, kernels);
        if !settings.words(&PATHS).is_empty() && !counts.contains(&enough) {
            counts.insert(counts.partition_point(|&count| count < enough), enough);
        }
        for source in settings.words(&SOURCE).into_iter().filter_map(Source::named) {
            for &paths in &counts {
                let design = Design { family, paths, kernels, source, head };
                design.check()?;
                let (schedule, link) = (Schedule::new(&design, full), link_alone(settings, &design));
                candidates.push(Candidate { design, schedule, link });
            }
        }
    }
    if candidates.len() > MOST_NETWORKS {
        let count = candidates.len();
        let message =
            format!("This would train {count} networks; the limit is {MOST_NETWORKS}. List fewer values.");
        return Err(Error::in_setting("paths", message));
    }
    let (test_states, shot_states) = if full { (400_000, 20_000) } else { (100_000, 5_000) };
    let (seed, device) = (settings.seed(), device_choice(settings));
    Ok(Box::new(Observables { candidates, test_states, shot_states, seed, device }))
}

fn link_alone(settings: &Settings, design: &Design) -> String {
    let (own, mut pairs) = (design.row(), settings.pairs());
    for (name, value) in &mut pairs {
        if let Some(single) = own.get(name.as_str()) {
            *value = single.as_str().map_or_else(|| single.to_string(), str::to_owned);
        }
    }
    link::write(&pairs)
}

impl Study for Observables {
    fn units(&self) -> u64 {
        self.candidates.len() as u64
    }

    fn seconds(&self) -> f64 {
        let seconds = |Candidate { design, schedule, .. }: &Candidate| {
            let estimates = self.shot_states * SHOT_COUNTS.len() * design.observables();
            let scoring = self.test_states as f64 * (design.seconds_per_verdict() + 0.8e-6);
            schedule.seconds(design) + scoring + 0.2e-6 * estimates as f64
        };
        self.candidates.iter().map(seconds).sum()
    }

    fn is_neural(&self) -> bool {
        true
    }

    #[cfg(feature = "neural")]
    fn run_unit<'a>(&'a self, unit: u64, pace: &'a Pace) -> Pending<'a, Result<Tally>> {
        use crate::learn::{
            branching::train,
            neural::training::{Processor, Trainer},
        };
        Box::pin(async move {
            let candidate @ &Candidate { design, schedule, .. } = &self.candidates[unit as usize];
            let work = design.multiplications() * schedule.batch;
            let processor = Processor::open(self.device, work as f64).await?;
            // Named after the design, so that a network is the same whatever else the settings list.
            let seed = self.seed.named(&design.name());
            let network = train(design, schedule, seed, Trainer { processor: &processor, pace }).await?;
            let mut tally = Tally::default();
            tally.note(processor.note());
            tally.set_record(&unit.to_string(), &self.evaluate(candidate, network, pace).await?);
            Ok(tally)
        })
    }

    #[cfg(not(feature = "neural"))]
    fn run_unit<'a>(&'a self, _: u64, _: &'a Pace) -> Pending<'a, Result<Tally>> {
        Box::pin(async { Err(Error::failed("This build of entlab has no networks.")) })
    }

    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()> {
        for tables in (0..self.units()).filter_map(|unit| tally.record::<Row>(&unit.to_string())) {
            for (table, rows) in tables.as_object().into_iter().flatten() {
                rows.as_array().into_iter().flatten().for_each(|row| report.push(table, row.clone()));
            }
        }
        Ok(())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use crate::study::Experiment;

    #[test]
    fn the_default_paths_are_the_papers() {
        for (settings, expected) in
            [("family=g1", 1), ("", 2), ("family=general", 15), ("family=general&kernels=2", 9)]
        {
            let experiment = Experiment::new(&format!("study=observables&{settings}"), &[]).unwrap();
            assert_eq!(experiment.settings.integer(&super::PATHS), expected);
        }
    }

    #[test]
    fn each_listed_structure_gets_its_own_paths() {
        let experiment = Experiment::new("study=observables&family=general&kernels=4,2,1", &[]).unwrap();
        assert!(experiment.link().contains("paths=auto"));
        assert_eq!(experiment.study.units(), 3);
    }

    #[test]
    fn too_many_observables_or_networks_are_refused() {
        for (settings, expected) in [
            ("paths=9&kernels=4", "(9;4,4) measures 135 observables"),
            (
                "family=werner,g1,g2,general&kernels=1,2,3&paths=1,2,3,4&observables=learned,pauli,random",
                "144 networks",
            ),
        ] {
            let error = Experiment::new(&format!("study=observables&{settings}"), &[]).err().unwrap();
            assert!(error.message.contains(expected), "{error}");
        }
    }

    #[cfg(feature = "neural")]
    #[test]
    fn one_learned_observable_classifies_g1_states_and_its_model_gives_verdicts() {
        use crate::{learn::branching::Model, study::run_for_test, two_qubit::Family};
        let report = run_for_test("study=observables&family=g1&device=cpu", &[]).unwrap();
        assert!(report.table("score")[0]["accuracy"].as_f64().unwrap() > 0.99);
        for error in report.table("errors") {
            assert!((error["p"].as_f64().unwrap() - 1.0 / 3.0).abs() < 0.05, "{error}");
        }
        let shots: Vec<_> =
            report.table("shots").iter().map(|row| row["accuracy"].as_f64().unwrap()).collect();
        assert!(shots[0] < 0.95 && shots[5] > 0.99, "{shots:?}");
        let model = Model::from_json(&report.table("models")[0]).unwrap();
        for (p, entangled) in [(0.2, false), (0.5, true)] {
            assert_eq!(model.classify(&Family::G1.member([p, 1.0, 0.0]).unwrap()).entangled, entangled);
        }
        let ids: Vec<_> =
            crate::study::figures(&report).unwrap().into_iter().map(|figure| figure.id).collect();
        assert_eq!(ids, ["errors-g1", "shots"]);
    }
}
