//! Observables that a network learns in order to detect entanglement (arXiv 2205.13376).

#[cfg(feature = "neural")]
mod evaluation;
mod figures;
pub mod probe;
#[cfg(feature = "neural")]
mod shots;
mod tables;

use super::{Cost, Preset, Study, TallyOf, Work};
use crate::{
    circuit::Seed,
    error::{Error, Result},
    formats::File,
    learn::{
        DeviceChoice,
        branching::{Design, Head, KernelRow, KernelSource, MOST_KERNELS, MOST_PATHS, Schedule},
    },
    limits::NETWORKS,
    pace::Pace,
    plot::Figure,
    report::{Column, Indexed, Report},
    settings::{Fallback, Setting, Settings, link, table::DEVICE},
    two_qubit::Family,
};

/// The shots per expectation value at which each network is scored again.
const SHOT_COUNTS: [u64; 6] = [10, 100, 1_000, 10_000, 100_000, 1_000_000];
/// Enough dots to show where the errors fall.
const LISTED_ERRORS: usize = 400;
const MARGIN_BINS: usize = 20;

pub(super) const FAMILY: Setting<Family> = Setting::choice(
    "family",
    "States",
    &[
        (Family::Werner.name(), "Werner", Family::Werner),
        (Family::G1.name(), "GI-Werner", Family::G1),
        (Family::G2.name(), "GII-Werner", Family::G2),
        (Family::General.name(), "General", Family::General),
    ],
    "One or more families to classify. The Werner families have one, two and three parameters; general states \
     have fifteen.",
);

const PATHS: Setting<usize> = Setting::integer(
    "paths",
    "Paths m",
    1,
    MOST_PATHS as u64,
    "The number of convolutional paths. With one kernel in each layer, each path measures one observable. \
     Automatic means just enough for each family and structure.",
);

const KERNELS: Setting<usize> = Setting::integer(
    "kernels",
    "Kernels per layer",
    1,
    MOST_KERNELS as u64,
    "A path measures every product of a kernel from each of its two layers. Of two or more, one is the identity.",
);

const SECOND_KERNELS: Setting<usize> = Setting::integer(
    "kernels2",
    "Kernels in the second layer",
    1,
    MOST_KERNELS as u64,
    "For layers of different sizes. Automatic means as many as in the first.",
);

const SOURCE: Setting<KernelSource> = Setting::choice(
    "observables",
    "Observables",
    &[
        (KernelSource::Learned.name(), "Learned", KernelSource::Learned),
        (KernelSource::Pauli.name(), "Pauli", KernelSource::Pauli),
        (KernelSource::Random.name(), "Random", KernelSource::Random),
    ],
    "Kernels that train with the head, or fixed ones to compare with: Pauli operators (ZZ, XX, YY, the other \
     correlations, then each qubit alone) or random Hermitian matrices.",
);

const HEAD: Setting<Head> = Setting::choice(
    "head",
    "Head",
    &[(Head::Square.name(), "Squares", Head::Square), (Head::Paper.name(), "The paper's", Head::Paper)],
    "The dense layers that turn expectation values into a verdict: two whose units square their input, or the \
     paper's three or five, with ReLU units.",
);

const FULL_EFFORT: Setting<bool> = Setting::choice(
    "effort",
    "Effort",
    &[("quick", "Quick", false), ("full", "Full", true)],
    "Full trains three to five times as long, and is scored on more states.",
);

/// The fewest paths that can tell every state's label.
fn enough_paths(family: Family, kernels: [usize; 2]) -> usize {
    match family {
        Family::General => [15, 9, 3, 1][kernels[0].min(kernels[1]) - 1],
        Family::G2 if kernels[0] == 1 && kernels[1] == 1 => 2,
        _ => 1,
    }
}

/// One unit of work.
#[derive(Clone)]
#[cfg_attr(not(feature = "neural"), expect(dead_code))]
struct Candidate {
    design: Design,
    schedule: Schedule,
    /// The settings string that trains this network alone.
    link: String,
}

#[derive(Clone)]
#[cfg_attr(not(feature = "neural"), expect(dead_code))]
pub struct Observables {
    candidates: Vec<Candidate>,
    lists_paths: bool,
    /// The fresh states that each network is scored on.
    test_states: usize,
    /// How many of them are judged again from finite shots.
    shot_states: usize,
    seed: Seed,
    device: DeviceChoice,
}

fn link_alone(settings: &Settings, design: &Design) -> String {
    let (mut own, mut pairs) = (Default::default(), settings.pairs());
    Design::write(Some(design), &mut own, "");
    for (name, value) in &mut pairs {
        if let Some(single) = own.get(name.as_str()) {
            *value = single.as_str().map_or_else(|| single.to_string(), str::to_owned);
        }
    }
    link::write(&pairs)
}

impl Study for Observables {
    const NAME: &str = "observables";
    const QUESTION: &str =
        "How few observables tell whether two qubits are entangled, and can a network find them?";
    const PRESETS: &[Preset] = &[
        Preset { label: "Accuracy against m (Fig. 4a)", settings: "family=werner,g1,g2&paths=1,2,3,4" },
        Preset { label: "Werner states (Fig. 4b)", settings: "family=werner" },
        Preset { label: "GI-Werner states (Fig. 4c)", settings: "family=g1" },
        Preset { label: "GII-Werner states (Fig. 4d)", settings: "family=g2" },
        Preset {
            label: "General states, against m (Fig. 5a)",
            settings: "family=general&kernels=1,2&paths=6,8,9,12,15",
        },
        Preset { label: "General states, by kernels (Fig. 5b)", settings: "family=general&kernels=4,2,1" },
        Preset {
            label: "Learned, Pauli or random",
            settings: "paths=1,2,3,4&observables=learned,pauli,random",
        },
    ];

    type Work = Self;

    fn read(settings: &mut Settings) -> Result<Self> {
        let (families, firsts) = (settings.list(&FAMILY, "g2")?, settings.list(&KERNELS, "1")?);
        let (second, mut cases) = (settings.optional(&SECOND_KERNELS, "auto")?, Vec::new());
        for family in families {
            cases.extend(firsts.iter().map(|&first| (family, [first, second.unwrap_or(first)])));
        }
        let default = match cases[..] {
            [(family, kernels)] => enough_paths(family, kernels).to_string(),
            _ => "auto".to_owned(),
        };
        let listed = settings.optional_list(&PATHS, Fallback::Derived(default))?;
        let (sources, head) = (settings.list(&SOURCE, "learned")?, settings.one(&HEAD, "square")?);
        let full = settings.one(&FULL_EFFORT, "quick")?;
        let (seed, device) = (settings.seed()?, settings.one(&DEVICE, "auto")?);

        let mut candidates = Vec::new();
        for (family, kernels) in cases {
            let mut counts: Vec<usize> = listed.iter().flatten().copied().collect();
            let enough = enough_paths(family, kernels);
            if listed.contains(&None) && !counts.contains(&enough) {
                counts.insert(counts.partition_point(|&count| count < enough), enough);
            }
            for &source in &sources {
                for &paths in &counts {
                    let design = Design { family, paths, kernels, source, head };
                    design.check()?;
                    let (schedule, link) = (Schedule::new(&design, full), link_alone(settings, &design));
                    candidates.push(Candidate { design, schedule, link });
                }
            }
        }
        let count = candidates.len();
        if count > NETWORKS {
            let message =
                format!("This would train {count} networks; the limit is {NETWORKS}. List fewer values.");
            return Err(Error::in_setting("paths", message));
        }
        let (test_states, shot_states) = if full { (400_000, 20_000) } else { (100_000, 5_000) };
        Ok(Self { candidates, lists_paths: listed.len() > 1, test_states, shot_states, seed, device })
    }

    fn table_cells(&self) -> f64 {
        // No row is wider than a kernel's, and four weights take less room than a cell.
        let rows =
            |design: &Design| 2 * design.observables() + LISTED_ERRORS + MARGIN_BINS + SHOT_COUNTS.len() + 2;
        let cells = |Candidate { design, .. }: &Candidate| {
            rows(design) * KernelRow::WIDTH + design.multiplications() / 4
        };
        self.candidates.iter().map(cells).sum::<usize>() as f64
    }

    fn plan(&self, _: &[File]) -> Result<Self> {
        Ok(self.clone())
    }

    fn report(&self, _: &Self, tally: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        for (table, rows) in tally.iter().flat_map(|(_, found)| found).flat_map(|found| &found.tables) {
            rows.iter().for_each(|row| report.push_to(table, row.clone()));
        }
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        figures::figures(report, self.lists_paths)
    }
}

impl Work for Observables {
    /// Each network's finished rows. Nothing is summed, so the page's first bundle needs no networks to report.
    type Tally = Indexed<Option<Report>>;

    fn units(&self) -> u64 {
        self.candidates.len() as u64
    }

    fn cost(&self) -> Cost {
        let cost = |Candidate { design, schedule, .. }: &Candidate| {
            let estimates = self.shot_states
                * SHOT_COUNTS.len()
                * (design.observables() + if design.family == Family::General { 40 } else { 2 });
            let scoring = self.test_states as f64 * (design.seconds_per_verdict() + 0.8e-6);
            let seconds = schedule.seconds(design) + scoring + 0.2e-6 * estimates as f64;
            let unit_bytes = schedule.bytes(design) + 64.0 * self.test_states as f64;
            Cost {
                seconds,
                unit_bytes,
                shared_bytes: 0.0,
                remedy: (None, "Lower paths or kernels."),
                is_neural: true,
            }
        };
        self.candidates.iter().map(cost).sum()
    }

    #[cfg(feature = "neural")]
    async fn run_unit(&self, unit: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        use crate::learn::{
            branching::train,
            neural::training::{Processor, Trainer},
        };
        let candidate @ &Candidate { design, schedule, .. } = &self.candidates[unit as usize];
        let work = design.multiplications() * schedule.batch;
        let processor = Processor::open(self.device, work as f64).await?;
        // Named after the design, so that a network is the same whatever else the settings list.
        let seed = self.seed.named(&design.name());
        let trainer = Trainer { processor: &processor, pace };
        let found = self.evaluate(candidate, train(design, schedule, seed, trainer).await?, trainer).await?;
        pace.note(processor.note());
        Ok(Indexed::one(unit as usize, Some(found)))
    }

    #[cfg(not(feature = "neural"))]
    async fn run_unit(&self, _: u64, _: &Pace<'_>) -> Result<Self::Tally> {
        Err(Error::failed("This build of entlab has no networks."))
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;

    fn designs(settings: &str) -> Result<Vec<Design>> {
        let (study, _) = crate::study::read::<Observables>(&format!("study=observables&{settings}"))?;
        Ok(study.candidates.iter().map(|candidate| candidate.design).collect())
    }

    #[test]
    fn each_structure_gets_the_papers_paths_by_default() {
        let paths = |settings| Vec::from_iter(designs(settings).unwrap().iter().map(|design| design.paths));
        assert_eq!(["family=g1", "", "family=general"].map(paths), [[1], [2], [15]]);
        assert_eq!(paths("family=general&kernels=4,2,1"), [1, 9, 15]);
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
            let error = designs(settings).unwrap_err();
            assert!(error.message.contains(expected), "{error}");
        }
    }

    #[cfg(feature = "neural")]
    #[test]
    fn one_learned_observable_classifies_g1_states_and_its_model_gives_verdicts() {
        use crate::{learn::branching::Model, study::run_for_test};
        let report = run_for_test("study=observables&family=g1&device=cpu", &[]).unwrap();
        assert!(report.table("score")[0]["accuracy"].as_f64().unwrap() > 0.99);
        for error in report.table("errors") {
            assert!((error["p"].as_f64().unwrap() - 1.0 / 3.0).abs() < 0.05, "{error}");
        }
        let shots: Vec<_> =
            report.table("shots").iter().map(|row| row["accuracy"].as_f64().unwrap()).collect();
        assert!(shots[0] < 0.95 && shots[5] > 0.99, "{shots:?}");
        // The binomial distribution gives these for the rule ⟨ZZ⟩ > 1/3, and no rule does much better.
        for (row, exact) in report.table("shots").iter().zip([0.799, 0.925, 0.977]) {
            let cell = |column: &str| row[column].as_f64().unwrap();
            assert!((cell("baseline") - exact).abs() < 4.0 * cell("baseline_err"), "{row}");
            assert!(cell("accuracy") > exact - 4.0 * cell("accuracy_err"), "{row}");
            assert!(cell("false_entangled") > 0.0, "{row}");
        }
        let model = Model::from_json(&report.table("models")[0]).unwrap();
        for (p, entangled) in [(0.2, false), (0.5, true)] {
            assert_eq!(model.estimate(&Family::G1.member([p, 1.0, 0.0]).unwrap()).unwrap() > 0.5, entangled);
        }
        let ids: Vec<_> =
            crate::study::figures(&report).unwrap().into_iter().map(|figure| figure.id).collect();
        assert_eq!(ids, ["errors-g1", "shots", "false-entangled"]);
    }
}
