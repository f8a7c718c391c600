//! The share of random circuits learned, against shots (Fig. 2d), with Eq. 2 and Eq. 12.

use super::{
    Cost, Preset, Study, TallyOf,
    complexity::search::{Needs, Outcomes, SEARCH, ShotSearch, conditioned, find, typical_share},
    cost,
    curves::{curve, groups, label},
    decoding::Decoding,
    ensemble::{Ensemble, Physics},
    sweep::{Job, Sweep},
};
use crate::{
    circuit::Brickwork,
    error::Result,
    formats::File,
    pace::Pace,
    plot::{Figure, Scale, Style},
    report::{Column, Estimate, Report, bins},
    settings::{Fallback, Settings, table::*},
    simulate::Purifier,
    table, tally,
};

pub struct Learnability {
    ensemble: Ensemble,
    depth: usize,
    job: AtEachCount,
    search: u64,
}

/// Decodes each circuit from each number of shots.
#[derive(Clone)]
pub struct AtEachCount {
    decoding: Decoding,
    shot_counts: Vec<usize>,
}

tally! {
    pub struct Counts {
        /// The circuits by t_p, where 0 means still mixed.
        times: Vec<u64>,
        /// By number of shots.
        learned: Vec<u64>,
    }
}

table! {
    struct LearnabilityRow in "learnability" {
        width as "L": usize,
        rate as "p": f64,
        shots: usize,
        circuits: u64,
        learned: Option<Estimate>,
        purified: Option<Estimate>,
        predicted: Option<Estimate>,
    }
}

impl Job for AtEachCount {
    type Tally = Counts;

    fn cost(&self, template: &Brickwork) -> Cost {
        let each = self.shot_counts.iter().map(|&shots| self.decoding.cost(template, 1, Some(shots)));
        each.fold(cost::purification(template), Cost::and)
    }

    fn batch(&self, template: &Brickwork) -> usize {
        let size = self.decoding.size(template, 1, self.shot_counts.iter().copied().min());
        self.decoding.batch(template, size, self.shot_counts.len())
    }

    async fn run(&self, circuits: &[Brickwork], counts: &mut Counts, pace: &Pace<'_>) -> Result<()> {
        let (times, mut purifier) = (bins(&mut counts.times, circuits[0].depth + 1), Purifier::default());
        for circuit in circuits {
            times[purifier.purification(circuit).map_or(0, |found| found.time)] += 1;
        }
        for (count, &shots) in
            bins(&mut counts.learned, self.shot_counts.len()).iter_mut().zip(&self.shot_counts)
        {
            *count += self
                .decoding
                .learns(circuits, Some(shots), pace)
                .await?
                .into_iter()
                .map(u64::from)
                .sum::<u64>();
        }
        Ok(())
    }
}

/// Measures M(t_p), but only for times at which some circuit of the study purifies. The others have no weight in
/// Eq. 12, and a late one would take the whole budget of the search.
pub struct AtTimesSeen {
    search: ShotSearch,
    /// The study's own.
    templates: Vec<Brickwork>,
    /// How many of each to look through. Nothing if that would cost more than the search.
    circuits: Option<u64>,
}

impl AtTimesSeen {
    async fn may_be_seen(&self, wanted: &Brickwork, pace: &Pace<'_>) -> Result<bool> {
        let template = self.templates.iter().find(|own| (own.width, own.rate) == (wanted.width, wanted.rate));
        let (Some(template), Some(circuits)) = (template, self.circuits) else { return Ok(true) };
        Ok(find(&Brickwork { depth: wanted.depth, ..*template }, circuits, pace).await?.is_some())
    }
}

impl Job for AtTimesSeen {
    type Tally = Outcomes;

    fn cost(&self, template: &Brickwork) -> Cost {
        let (search, share) = (self.search.cost(template), typical_share(template));
        let Some(circuits) = self.circuits.map(|circuits| circuits as f64) else { return search };
        let looking = cost::purification(template).times(circuits.min(1.0 / share));
        looking.and(search.times((circuits * share).min(1.0)))
    }

    fn batch(&self, template: &Brickwork) -> usize {
        self.search.batch(template)
    }

    async fn run(&self, wanted: &[Brickwork], outcomes: &mut Outcomes, pace: &Pace<'_>) -> Result<()> {
        if self.may_be_seen(&wanted[0], pace).await? {
            self.search.run(wanted, outcomes, pace).await?;
        }
        Ok(())
    }
}

/// Eq. 12: the share of circuits whose t_p has M(t_p) ≤ `shots`. `needs` is by t_p, from 1.
fn predicted(times: &[u64], needs: &[Needs], shots: usize) -> Estimate {
    let (circuits, mut within_reach, mut variance) = (times.iter().sum(), 0, 0.0);
    for (&count, needs) in
        times[1..].iter().zip(needs).filter(|(_, needs)| needs.found > 0 && !needs.is_lower_limit())
    {
        let spare = shots as f64 - needs.shots.value;
        within_reach += if spare >= 0.0 { count } else { 0 };
        // The chance that M(t_p) truly lies on the other side.
        let doubt = 0.5 * libm::erfc(spare.abs() / needs.shots.error.max(1e-9) / std::f64::consts::SQRT_2);
        variance += doubt * (1.0 - doubt) * (count as f64 / circuits as f64).powi(2);
    }
    let share = Estimate::share(within_reach, circuits);
    Estimate { error: (share.error.powi(2) + variance).sqrt(), ..share }
}

impl Study for Learnability {
    const NAME: &str = "learnability";
    const QUESTION: &str = "What share of random circuits can a decoder learn from a given number of shots?";
    const PRESETS: &[Preset] = &[
        Preset { label: "Learned share (Fig. 2d)", settings: "circuits=1000" },
        Preset {
            label: "Learned share, a small CNN (Fig. 2d)",
            settings: "L=8&T=3&p=0.1,0.3&circuits=30&decoder=cnn&shots=10,30,100,300&axis=known",
        },
        Preset {
            label: "Learned share, paper's size (Fig. 2d)",
            settings: "circuits=1000&decoder=cnn&shots=100,300,1000,3000,10000&window=cone&axis=known",
        },
    ];

    /// The second sweep measures M(t_p) for Eq. 12, on circuits of its own.
    type Work = (Sweep<AtEachCount>, Sweep<AtTimesSeen>);

    fn read(settings: &mut Settings) -> Result<Self> {
        let widths = Physics::read(settings)?.widths(settings, &WIDTH, "64".into())?;
        let depth = settings.one(&DEPTH, "10")?;
        let ensemble =
            Ensemble::read(settings, widths, ["0.1,0.16,0.3,0.5", "300", "product"].map(Fallback::Fixed))?;
        ensemble.physics.require_noiseless_clifford(Self::NAME)?;
        let decoder = settings.one(&DECODER, "parity")?;
        let shots = if decoder.is_neural() { "10,30,100,300,1000,3000" } else { "1,2,4,8,16,32,64,128,256" };
        let shot_counts = settings.list(&SHOTS, Fallback::Derived(shots.into()))?;
        let job =
            AtEachCount { decoding: Decoding::read(settings, ensemble.physics.gates)?(decoder), shot_counts };
        Ok(Self { ensemble, depth, job, search: settings.one(&SEARCH, "10000")? })
    }

    /// Each t_p has a template and a histogram, which take about as much as a row.
    fn table_cells(&self) -> f64 {
        self.ensemble.points() * ((self.job.shot_counts.len() + self.depth) * LearnabilityRow::WIDTH) as f64
    }

    fn plan(&self, _: &[File]) -> Result<Self::Work> {
        let (templates, circuits) = (self.ensemble.templates(|_| self.depth), self.ensemble.circuits);
        let most_shots = self.job.shot_counts.iter().fold(1, |most, &shots| shots.max(most));
        // The paper's 20 circuits for each t_p, or fewer where those would outweigh the study itself.
        let per_time = (circuits / (2 * self.depth as u64)).clamp(2, 20);
        let search = ShotSearch::new(self.job.decoding, most_shots, self.search);
        let looked_through = (circuits <= self.search).then_some(circuits);
        let search = AtTimesSeen { search, templates: templates.clone(), circuits: looked_through };
        let needs = Sweep::new(search, conditioned(&templates, &Vec::from_iter(1..=self.depth)), per_time);
        Ok((Sweep::new(self.job.clone(), templates, circuits), needs))
    }

    fn report(
        &self,
        (sweep, search): &Self::Work,
        (counts, outcomes): &TallyOf<Self>,
        report: &mut Report,
    ) -> Result<()> {
        for (index, Counts { times, learned }) in counts.iter() {
            let (Brickwork { width, rate, .. }, circuits) = (sweep.templates[index], times.iter().sum());
            let at_time = |time| Some(search.job.search.needs(outcomes.get(index * self.depth + time)?));
            let needs: Option<Vec<Needs>> = (0..self.depth).map(at_time).collect();
            for (&shots, &learned) in self.job.shot_counts.iter().zip(learned) {
                let [learned, purified] =
                    [learned, circuits - times[0]].map(|count| Some(Estimate::share(count, circuits)));
                let predicted = needs.as_ref().map(|needs| predicted(times, needs, shots));
                report.push(LearnabilityRow { width, rate, shots, circuits, learned, purified, predicted });
            }
        }
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        let mut series = Vec::new();
        for (colour, rows) in
            groups(&report.rows::<LearnabilityRow>()?, |row| (row.width, row.rate)).iter().enumerate()
        {
            let label = label(&self.ensemble.label_parts(rows[0].width, rows[0].rate));
            let mut add = |name: &str, style, y: fn(&LearnabilityRow) -> Option<Estimate>| {
                series.push(curve(format!("{label}, {name}"), colour, style, rows, &|row| {
                    (row.shots as f64, y(row))
                }));
            };
            add("learned", Style::Points, |row| row.learned);
            add("predicted", Style::Dashed, |row| row.predicted);
            add("purified", Style::Line, |row| row.purified);
        }
        series.retain(|series| !series.points.is_empty());
        Ok(vec![Figure {
            id: "learnability".into(),
            title: "Share of circuits learned".into(),
            caption: format!(
                "Only a circuit that has purified can be learned, so each level line is a ceiling. The dashed \
                 prediction, the paper's Eq. 12, takes a circuit as learned once it has the mean shots that its purification time \
                 needs, measured on other circuits.{}",
                self.job.decoding.caveat()
            ),
            x: Scale::log("shots per axis"),
            y: Scale::linear("share of circuits").between(0.0, 1.0),
            series,
            ..Figure::default()
        }])
    }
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
