//! Decoding with the circuit known. Nothing here is learned, and [`crate::learn`] can use none of it.
//!
//! A Clifford circuit's key follows from its gates, and its [`ErrorModel`] gives the best prediction under noise. Any
//! other circuit's records are replayed through the state vector.
//!
//! ```
//! use entlab::circuit::{Brickwork, Noise, Seed};
//! use entlab::known::{ErrorModel, Labelled};
//!
//! let noise = Noise { readout: 0.01, depolarize: 0.002 };
//! let circuit = Brickwork { noise, ..Brickwork::new(Seed(1), 8, 8, 0.5) };
//! let labelled = Labelled::with_reference(circuit).expect("p = 0.5 purifies early");
//! let posterior = ErrorModel::of(&labelled).posterior(8);
//! // The label itself is misread once in a hundred shots.
//! assert!(0.9 < posterior.accuracy && posterior.accuracy <= 0.99);
//! ```

mod confirmation;
mod error_model;
mod error_rates;
mod labelled;
mod parity;
mod posterior;

pub use confirmation::Confirmation;
pub use error_model::ErrorModel;
pub use error_rates::{Check, ErrorRates};
pub use labelled::Labelled;
pub use posterior::{MOST_DETECTORS, Posterior};

use crate::{
    circuit::{Brickwork, Circuit, Source},
    error::Result,
    learn::{Calibration, Prediction, Stage},
    pace::Pace,
    shots::{Key, Records, Shots},
    simulate::replay,
};

/// As written in a link.
pub const NAME: &str = "model";

/// What this decoder is told. Unlike a learner's task, it holds the circuit. It holds no held-out label either.
pub struct Task {
    pub circuit: Brickwork,
    /// One set for each axis given. They only shrink the predictions, in case the device is worse than its model.
    pub validation: Vec<Shots>,
    /// Records to predict.
    pub queries: Vec<Records>,
}

impl Task {
    /// The stages by ascending depth. A Clifford circuit that stays mixed has none.
    pub async fn decode(&self, pace: &Pace<'_>) -> Result<Vec<Stage>> {
        let records = || self.validation.iter().map(|shots| &shots.records).chain(&self.queries);
        let mut stages = Vec::new();
        if !self.circuit.is_clifford() {
            let (steps, mut paths) = (self.circuit.depth, Vec::new());
            for records in records() {
                paths.push(replay(&Circuit::from(self.circuit), records).paths);
                pace.pause_if_due().await?;
            }
            for depth in 1..=steps {
                let vectors =
                    |paths: &Vec<[f32; 3]>| paths.iter().skip(depth - 1).step_by(steps).copied().collect();
                stages.push(self.stage(depth, paths.iter().map(vectors).collect(), Default::default()));
                pace.pause_if_due().await?;
            }
        } else if let Some(labelled) = Labelled::with_reference(self.circuit) {
            let (model, axis) = (ErrorModel::of(&labelled), labelled.axis as usize);
            let along_axis = |expectation: f64| {
                let mut vector = [0.0; 3];
                vector[axis] = expectation as f32;
                vector
            };
            for (depth, posterior) in model.posteriors() {
                let vectors = |records| posterior.expectations(records).into_iter().map(along_axis).collect();
                let mut keys: [Option<Key>; 3] = Default::default();
                keys[axis] = Some(posterior.key.clone());
                stages.push(self.stage(depth, records().map(vectors).collect(), keys));
                pace.pause_if_due().await?;
            }
        }
        Ok(stages)
    }

    /// `vectors` has the Bloch vectors of each set of validation shots, and then of each query.
    fn stage(&self, depth: usize, vectors: Vec<Vec<[f32; 3]>>, keys: [Option<Key>; 3]) -> Stage {
        let mut of_validation = Vec::from_iter(vectors.into_iter().map(Prediction::Bloch));
        let predictions = of_validation.split_off(self.validation.len());
        let calibration = Calibration::fit(&of_validation, &self.validation);
        Stage { decoder: NAME, depth, predictions, calibration, keys }
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
