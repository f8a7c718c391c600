//! Averages the circuits of each L, T and p, once each has been decoded alone.

use crate::{
    formats::shots::{Ensemble, Recording},
    report::{Estimate, Extra, Indexed, Report},
    study::{
        bounds::{self, Bounds},
        decoding::Evaluation,
    },
    table, tally,
};

/// No entropy is negative, so a circuit whose bound is this many errors below zero has shots that are not honest.
const IMPOSSIBLE_SIGMAS: f64 = 4.0;

/// Shot noise can take the bound of a pure state a little below zero. One below this is not shown.
const LOWEST_SHOWN: f64 = -0.05;

table! {
    pub struct BoundRow in "entropy" {
        width as "L": Option<usize>,
        rate as "p": Option<f64>,
        /// What the files' names say of p, if that does not fix its value.
        group: Extra<String>,
        t: usize,
        circuits: u64,
        bound: Option<Estimate>,
    }

    /// The last step, as `collapse` reads it.
    struct ScalingRow in "scaling" {
        width as "L": usize,
        rate as "p": f64,
        y: f64,
        error: f64,
        t: usize,
        quantity: String,
    }
}

tally! {
    /// Of one group's circuits.
    pub struct Sums {
        bounds: Bounds,
        learned: u64,
        /// Those that do not behave as noiseless Clifford circuits do, given enough shots.
        unclear: u64,
        /// Those whose bound no state can have.
        impossible: u64,
    }
}

/// What circuits must share to be averaged: their ensemble, and whether their steps are known.
fn key(recording: &Recording) -> (Ensemble, bool) {
    (recording.ensemble.clone(), recording.has_places)
}

struct Group {
    key: (Ensemble, bool),
    /// Of the deepest circuit. The others' bounds hold at later steps too.
    depth: usize,
    circuits: usize,
}

/// In order of L, then p.
pub struct Groups(Vec<Group>);

impl Groups {
    pub fn of(recordings: &[Recording]) -> Self {
        let mut groups = Self(Vec::new());
        for recording in recordings {
            let (key, index) = (key(recording), groups.index(recording));
            if groups.0.get(index).is_none_or(|group| group.key != key) {
                groups.0.insert(index, Group { key, depth: 0, circuits: 0 });
            }
            let group = &mut groups.0[index];
            (group.depth, group.circuits) = (group.depth.max(recording.extent[0]), group.circuits + 1);
        }
        groups
    }

    fn index(&self, recording: &Recording) -> usize {
        let key = key(recording);
        self.0.partition_point(|group| group.key < key)
    }

    pub fn rows(&self) -> f64 {
        self.0.iter().map(|group| group.depth as f64).sum()
    }

    /// `is_thorough` says that the decoder had all it needs to find any exact key. Returns whether a state
    /// could give the circuit's bounds.
    pub fn add(
        &self,
        recording: &Recording,
        evaluation: &Evaluation,
        is_thorough: bool,
        tally: &mut Indexed<Sums>,
    ) -> bool {
        let index = self.index(recording);
        let (depth, sums) = (self.0[index].depth, tally.entry(index));
        let mut is_possible = true;
        for stretch in bounds::stretches(evaluation, depth) {
            let score = evaluation.score(stretch.start);
            let bound = score.map(|score| score.bound());
            is_possible &= bound.is_none_or(|bound| bound.value + IMPOSSIBLE_SIGMAS * bound.error >= 0.0);
            sums.bounds.add(stretch, score);
        }
        sums.impossible += u64::from(!is_possible);
        // The best accuracy, in standard errors above guessing, and whether it is perfect.
        let (mut skill, mut is_perfect) = (0.0_f64, false);
        for (_, accuracy) in evaluation.score(depth).iter().flat_map(|score| score.accuracies()) {
            skill = skill.max((accuracy.value - 0.5) / accuracy.error);
            is_perfect |= accuracy.value == 1.0;
        }
        sums.learned += u64::from(is_perfect);
        sums.unclear += u64::from(!is_thorough || !is_perfect && skill > 5.0);
        is_possible
    }

    pub fn report(&self, tally: &Indexed<Sums>, report: &mut Report) {
        let is_clear = tally.iter().all(|(_, sums)| sums.unclear == 0);
        let mut is_any_too_low = false;
        for (index, Sums { bounds, learned, impossible, .. }) in tally.iter() {
            let (Group { key: (ensemble, _), depth, circuits: given }, circuits) =
                (&self.0[index], bounds.circuits());
            let mut mean = |t| {
                let mean = if *given == 1 { bounds.of_circuits(t) } else { bounds.of_ensemble(t) };
                let mean = mean.filter(|_| *impossible == 0)?;
                is_any_too_low |= mean.value < LOWEST_SHOWN;
                (mean.value >= LOWEST_SHOWN).then_some(mean)
            };
            let (width, rate, group) = (ensemble.sites, ensemble.rate, || Extra(ensemble.tag.clone()));
            (1..=*depth).for_each(|t| {
                report.push(BoundRow { width, rate, group: group(), t, circuits, bound: mean(t) })
            });
            if let (Some(width), Some(rate), Some(bound), 2..) = (width, rate, mean(*depth), given) {
                let share = Estimate::share(circuits - learned, circuits);
                let (quantity, Estimate { value: y, error }) =
                    if is_clear { ("unlearned share", share) } else { ("bound", bound) };
                report.push(ScalingRow { width, rate, y, error, t: *depth, quantity: quantity.into() });
            }
        }
        report.notes.extend(is_any_too_low.then(|| {
            format!(
                "A bound below {LOWEST_SHOWN} is left empty, since no entropy is negative. Either too few shots were \
                 held out, or some are repeated."
            )
        }));
    }
}
