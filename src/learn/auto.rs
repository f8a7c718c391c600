//! The `auto` decoder: it tries `parity`, `linear` and `mlp`, and keeps at each depth the best on validation shots.
//! All three set the same shots aside for that.

use super::{
    Calibration, Decoded, Decoder, DeviceChoice, Linear, MOST_VALIDATION_SHOTS, Parity, Stage, Task,
    TaskCost, TaskSize, VALIDATION_SHARE, best_stage, neural::Mlp, validation_shots,
};
use crate::{
    error::Result,
    pace::{Pace, Pending},
    shots::Shots,
};

/// What a decoder must gain over a simpler one, in bits over all of an axis's validation shots. It is about three
/// standard deviations, so that luck seldom replaces a key or claims skill on a mixed circuit.
const MARGIN: f64 = 6.0;

/// The network learns from the last so many shots of each axis, which hold all the validation shots.
const NETWORK_SHOTS: usize = VALIDATION_SHARE * MOST_VALIDATION_SHOTS;

/// Longer records would cost the network far more time and memory than the other decoders.
const NETWORK_BITS: usize = 2_000;

/// The page fetches its networks, so that it and the command line try the same decoders.
const HAS_NETWORK: bool = cfg!(any(feature = "neural", target_arch = "wasm32"));

pub struct Auto;

impl Auto {
    /// Why records of this length get no network, if they do not.
    pub fn why_no_network(bits: usize) -> Option<String> {
        match (HAS_NETWORK, bits) {
            (false, _) => Some("this entlab was built without its neural networks".into()),
            (true, ..=NETWORK_BITS) => None,
            (true, _) => Some(format!("it leaves that out for records of over {NETWORK_BITS} bits")),
        }
    }
}

impl Decoder for Auto {
    fn name(&self) -> &'static str {
        "auto"
    }

    fn decode<'a>(
        &'a self,
        tasks: &'a [Task],
        device: DeviceChoice,
        pace: &'a Pace,
    ) -> Pending<'a, Result<Decoded>> {
        Box::pin(async move {
            let mut decoded = Decoded::default();
            for task in tasks {
                let mut contest = Contest { device, pace, stages: Vec::new(), notes: &mut decoded.notes };
                contest.run(task).await?;
                decoded.stages.push(contest.stages);
            }
            Ok(decoded)
        })
    }

    fn auto_shots(&self, bits: usize, noiseless_clifford: bool) -> usize {
        Parity.auto_shots(bits, noiseless_clifford)
    }

    fn cost(&self, size: TaskSize) -> TaskCost {
        let mut costs = vec![Parity.cost(size), Linear.cost(size)];
        if Self::why_no_network(size.bits as usize).is_none() {
            let shots = size.shots.min(NETWORK_SHOTS as f64);
            let mut network = Mlp::PerAxis.cost(TaskSize { shots, depths: size.depths.min(2), ..size });
            network.bytes +=
                size.axes as f64 * size.shots * (12.0 + 3.0 * size.spaced_depths() + size.bits / 32.0);
            costs.push(network);
        }
        TaskCost {
            seconds: costs.iter().map(|cost| cost.seconds).sum(),
            bytes: costs.iter().map(|cost| cost.bytes).sum(),
            ends_when_learned: false,
        }
    }

    fn is_neural(&self) -> bool {
        true
    }

    fn finds_keys(&self) -> bool {
        true
    }
}

/// Whether a stage has a confirmed key that is never wrong, which nothing can better.
fn explains_every_shot(stage: &Stage, task: &Task) -> bool {
    let explains = |shots: &Shots| {
        stage.keys[shots.axis as usize].as_ref().is_some_and(|key| shots.records.parity(key) == shots.labels)
    };
    stage.calibration.limit > 0.0 && task.training.iter().any(explains)
}

/// The decoders' attempts at one task, from the simplest on.
struct Contest<'a> {
    device: DeviceChoice,
    pace: &'a Pace<'a>,
    /// Those kept so far, by ascending depth.
    stages: Vec<Stage>,
    notes: &'a mut Vec<String>,
}

impl Contest<'_> {
    async fn run(&mut self, task: &Task) -> Result<()> {
        self.stages = self.attempt(&Parity, task).await?;
        let fewest = task.training.iter().map(|shots| validation_shots(shots.count())).min().unwrap_or(0);
        if fewest == 0 || self.stages.iter().any(|stage| explains_every_shot(stage, task)) {
            return Ok(());
        }
        let margin = MARGIN / fewest as f64;
        let linear = self.attempt(&Linear, task).await?;
        let linear_gains = self.keep_better(linear, margin);
        if Auto::why_no_network(task.places().len()).is_some() {
            return Ok(());
        }
        let last_shots = task
            .training
            .iter()
            .map(|shots| shots.slice(shots.count().saturating_sub(NETWORK_SHOTS)..shots.count()));
        let depths = task.spaced_depths();
        let mut task = Task {
            training: last_shots.collect(),
            queries: task.queries.clone(),
            depths: depths.clone(),
            ..*task
        };
        // Most circuits are Clifford's, where no network gains. One training shows that, and saves one for each depth.
        if !linear_gains && depths.len() > 1 {
            task.depths.drain(..depths.len() - 1);
            let whole_record = self.attempt(&Mlp::PerAxis, &task).await?;
            if !self.keep_better(whole_record, margin) {
                return Ok(());
            }
            task.depths = depths;
        }
        let network = self.attempt(&Mlp::PerAxis, &task).await?;
        self.keep_better(network, margin);
        Ok(())
    }

    async fn attempt(&mut self, decoder: &dyn Decoder, task: &Task) -> Result<Vec<Stage>> {
        let mut decoded = decoder.decode(std::slice::from_ref(task), self.device, self.pace).await?;
        self.notes.append(&mut decoded.notes);
        Ok(decoded.stages.remove(0))
    }

    /// Adds the stages that clearly beat those so far, and says whether any did.
    fn keep_better(&mut self, mut stages: Vec<Stage>, margin: f64) -> bool {
        let to_beat =
            |depth| best_stage(&self.stages, depth).map_or(Calibration::IGNORANT, |best| best.calibration);
        stages.retain(|stage| stage.calibration.loss + margin < to_beat(stage.depth).loss);
        let gains = !stages.is_empty();
        self.stages.append(&mut stages);
        self.stages.sort_by_key(|stage| stage.depth);
        gains
    }
}
