//! Averages the circuits of each L, T and p, once each has been decoded alone.

use crate::{
    formats::shots::Recording,
    report::{Estimate, Report, Tally},
    row,
    study::{bounds, teaching::Exam},
};

/// What circuits must share to be averaged.
#[derive(PartialEq, PartialOrd)]
struct Ensemble {
    /// L, p and T, if a manifest or a circuit gave them.
    shape: Option<(usize, f64, usize)>,
    has_places: bool,
}

impl Ensemble {
    fn of(recording: &Recording) -> Self {
        let shape = recording.layout.as_ref().map(|layout| (layout.width, layout.rate, layout.depth));
        Self { shape, has_places: recording.has_places }
    }
}

struct Group {
    ensemble: Ensemble,
    /// Of the deepest circuit. The others' bounds hold at later steps too.
    depth: usize,
    circuits: usize,
}

/// In order of L, then p.
pub struct Groups(Vec<Group>);

/// Counts the circuits that do not behave as noiseless Clifford circuits do, given enough shots.
const UNCLEAR: &str = "unclear";

impl Groups {
    pub fn of(recordings: &[Recording]) -> Self {
        let mut groups = Self(Vec::new());
        for recording in recordings {
            let (ensemble, index) = (Ensemble::of(recording), groups.index(recording));
            if groups.0.get(index).is_none_or(|group| group.ensemble != ensemble) {
                groups.0.insert(index, Group { ensemble, depth: 0, circuits: 0 });
            }
            let group = &mut groups.0[index];
            (group.depth, group.circuits) = (group.depth.max(recording.extent[0]), group.circuits + 1);
        }
        groups
    }

    fn index(&self, recording: &Recording) -> usize {
        let ensemble = Ensemble::of(recording);
        self.0.partition_point(|group| group.ensemble < ensemble)
    }

    pub fn rows(&self) -> f64 {
        self.0.iter().map(|group| group.depth as f64).sum()
    }

    /// `is_thorough` says that the decoder had all it needs to find any exact key.
    pub fn add(&self, recording: &Recording, exam: &Exam, is_thorough: bool, tally: &mut Tally) {
        let cell = self.index(recording);
        let depth = self.0[cell].depth;
        for stretch in bounds::stretches(exam, depth) {
            bounds::observe(tally, cell, stretch.clone(), exam.score(stretch.start));
        }
        // The best accuracy, in standard errors above guessing, and whether it is perfect.
        let (mut skill, mut is_perfect) = (0.0_f64, false);
        for (_, accuracy) in exam.score(depth).iter().flat_map(|score| score.accuracies()) {
            skill = skill.max((accuracy.value - 0.5) / accuracy.error);
            is_perfect |= accuracy.value == 1.0;
        }
        tally.counts_mut(&format!("{cell}/learned"), 1)[0] += u64::from(is_perfect);
        tally.counts_mut(UNCLEAR, 1)[0] += u64::from(!is_thorough || !is_perfect && skill > 5.0);
    }

    /// Writes `entropy`, and for circuits of known L and p, `scaling`: their last step, as `collapse` reads it.
    pub fn report(&self, tally: &Tally, report: &mut Report) {
        for (cell, Group { ensemble, depth, circuits: given }) in self.0.iter().enumerate() {
            let circuits = bounds::circuits(tally, cell);
            let mean = if *given == 1 { bounds::of_circuits } else { bounds::of_ensemble };
            let (width, rate) = ensemble.shape.map(|(width, rate, _)| (width, rate)).unzip();
            for t in (1..=*depth).filter(|_| circuits > 0) {
                let mut row = row! { "L" => width, "p" => rate, "t" => t, "circuits" => circuits };
                Estimate::write(mean(tally, cell, t), &mut row, "bound");
                report.push("entropy", row);
            }
            let Some(bound) = mean(tally, cell, *depth).filter(|_| width.is_some() && *given > 1) else {
                continue;
            };
            let learned = tally.counts(&format!("{cell}/learned"))[0];
            let (quantity, y) = match tally.counts(UNCLEAR) {
                [0] => ("unlearned share", Estimate::share(circuits - learned, circuits)),
                _ => ("bound", bound),
            };
            let row = row! { "L" => width, "p" => rate, "y" => y.value, "error" => y.error, "t" => *depth, "quantity" => quantity };
            report.push("scaling", row);
        }
    }
}
