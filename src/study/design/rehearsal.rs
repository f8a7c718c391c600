//! Runs a design on the simulator, with the errors of its plan.

use super::{
    Budget, Design, MOST_SHOTS, needed_shots,
    report::{self, Sums},
};
use crate::{
    circuit::Brickwork,
    error::Result,
    known::{Confirmation, ErrorModel, Labelled},
    pace::Pace,
    report::{Indexed, Report},
    study::{
        Cost, cost, model,
        sweep::{self, Job, Sweep},
    },
};
use std::sync::OnceLock;

pub struct Rehearsal {
    design: Design,
    /// [`Design::allot`], which the first unit on each worker works out.
    shots: OnceLock<Vec<usize>>,
}

impl Rehearsal {
    pub fn sweep(design: &Design) -> Sweep<Self> {
        Sweep::new(
            Self { design: design.clone(), shots: OnceLock::new() },
            design.templates.clone(),
            design.circuits,
        )
    }

    pub fn report(&self, tally: &Indexed<Sums>, report: &mut Report) {
        report::write(&self.design, &Vec::from_iter(tally.iter()), report);
    }

    /// About how many shots a circuit gets, and the most that it can.
    fn shots_of(&self, template: &Brickwork) -> [f64; 2] {
        let all = self.design.circuits as f64 * self.design.templates.len() as f64;
        match self.design.budget {
            Budget::Each(shots) => [shots as f64; 2],
            Budget::Enough => [needed_shots(template); 2],
            Budget::Total(total) => {
                [total as f64 / all, total as f64].map(|shots| shots.min(MOST_SHOTS as f64))
            }
        }
    }
}

impl Job for Rehearsal {
    type Tally = Sums;

    fn cost(&self, template: &Brickwork) -> Cost {
        let [usual, most] = self.shots_of(template);
        let model = model::error_model_cost(template, 1.0);
        let seconds = cost::sampling(template, usual, 0.0).seconds + 1e-8 * usual + model.seconds;
        let held = cost::record_bytes(template, most) + 24.0 * most + model.unit_bytes;
        Cost { seconds, ..cost::sampling(template, most, 0.0).holding(held) }
    }

    fn batch(&self, template: &Brickwork) -> usize {
        sweep::batch(template, 1.0, 24.0 + self.shots_of(template)[0] / 64.0)
    }

    async fn run(&self, circuits: &[Brickwork], sums: &mut Sums, pace: &Pace<'_>) -> Result<()> {
        let (design, first) = (&self.design, &circuits[0]);
        let allotted = match self.shots.get() {
            Some(allotted) => allotted,
            None => {
                let keys = design.keys(pace).await?;
                self.shots.get_or_init(|| design.allot(&keys))
            }
        };
        let count = allotted[design.point(first.width, first.rate).expect("a sweep keeps to its templates")];
        sums.circuits += circuits.len() as u64;
        for labelled in circuits.iter().copied().filter_map(Labelled::without_reference) {
            let posterior = ErrorModel::of(&labelled).posterior(first.depth);
            let shots = labelled.sample(count, &mut labelled.circuit.seed.named("shots").generator());
            sums.keys += 1;
            sums.add(Confirmation::of(&posterior, &shots), posterior.accuracy);
            pace.pause_if_due().await?;
        }
        Ok(())
    }
}
