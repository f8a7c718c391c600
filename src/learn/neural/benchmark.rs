//! How fast this machine trains: the real training loop, on random shots.

use super::{
    cnn::Convolutional,
    examples::{Input, examples},
    fitting::{Dataset, Fitting, Network, untrained},
    mlp::Perceptron,
    training::{Processor, Recipe, Trained, Trainer, join},
};
use crate::{
    circuit::{Place, Seed},
    error::{Error, Result},
    report::Row,
    row,
    shots::{Axis, Shots, bits},
};
use rand::Rng;
use web_time::Instant;

/// Many, so that random records of 16 bits still fill their batches when equal ones are merged.
const SHOTS: usize = 6_400;

#[derive(Clone, Copy)]
pub struct Workload {
    name: &'static str,
    description: &'static str,
    network: fn() -> Box<dyn Network>,
    batch: usize,
    members: usize,
}

pub const WORKLOADS: [Workload; 4] = [
    Workload {
        name: "cnn-cone",
        description: "cnn on the light-cone box at T = 6",
        network: || Box::new(Convolutional::of_paper([6, 14], 1_000)),
        batch: 100,
        members: 1,
    },
    Workload {
        name: "mlp-ensemble",
        description: "10 mlp decoders at once, 16 bits each",
        network: || Box::new(Perceptron::of_decoder(16)),
        batch: 256,
        members: 10,
    },
    Workload {
        name: "cnn-10x20",
        description: "CNN, 10×20 input, 16 filters, no padding",
        network: || Box::new(Convolutional { image: [10, 20], filters: 16, padded: false, hidden: 512 }),
        batch: 64,
        members: 1,
    },
    Workload {
        name: "mlp-wide",
        description: "MLP 16-256-128-64-1",
        network: || Box::new(Perceptron { widths: vec![16, 256, 128, 64, 1] }),
        batch: 256,
        members: 1,
    },
];

impl Workload {
    pub fn named(name: &str) -> Result<Self> {
        let found = WORKLOADS.into_iter().find(|work| work.name == name);
        found.ok_or_else(|| Error::refused(format!("There is no workload called {name}.")))
    }

    pub fn with_members(self, members: usize) -> Self {
        Self { members, ..self }
    }

    /// `weights` lets a peer check that it has built the same network.
    pub fn describe(&self) -> Row {
        let start = untrained(&*(self.network)(), &Processor::cpu(), &mut Seed(0).generator());
        let weights: usize = start.iter().map(|tensor| tensor.shape().num_elements()).sum();
        row! { "name" => self.name, "description" => self.description, "batch" => self.batch, "weights" => weights }
    }

    /// The seconds that so many steps take.
    pub async fn time(&self, steps: usize, trainer: Trainer<'_>) -> Result<f64> {
        Ok(self.train(&Recipe::fixed(steps, steps, |_| 0.001), trainer).await?.1)
    }

    /// From the same start and on the same shots on any device. Also gives the seconds taken.
    pub async fn train(&self, recipe: &Recipe, trainer: Trainer<'_>) -> Result<(Trained, f64)> {
        let (network, mut rng) = ((self.network)(), Seed(0).generator());
        let places = vec![Place::site(1, 0); network.inputs()];
        let mut shots = Shots::zeros(Axis::Z, places.into(), SHOTS);
        let inputs: Vec<_> = (0..network.inputs()).map(|row| Input { measurement: row, row }).collect();
        for input in &inputs {
            shots.records.column_mut(input.measurement).fill_with(|| rng.next_u64());
        }
        bits::xor(&mut shots.labels, shots.records.column(0));
        let sets = [shots];
        let mut training = examples(&sets, &inputs, trainer.pace).await?;
        training.truncate(training.len() / self.batch * self.batch);
        let validation = training[..self.batch].to_vec();
        let datasets = vec![Dataset { inputs, training, validation, rng: rng.clone() }; self.members];
        let mut fitting = Fitting::new(&*network, trainer.processor, datasets, self.batch);
        let start = join(&vec![untrained(&*network, trainer.processor, &mut rng); self.members]);

        let began = Instant::now();
        let trained = trainer.train(self.name, &mut fitting, start, recipe).await?;
        Ok((trained, began.elapsed().as_secs_f64()))
    }

    /// Trains for about `seconds`, after a first step that compiles any shaders.
    pub async fn samples_per_second(&self, seconds: f64, trainer: Trainer<'_>) -> Result<f64> {
        self.time(1, trainer).await?;
        let (mut steps, mut taken) = (1, self.time(1, trainer).await?);
        while taken < seconds / 2.0 {
            steps = (steps as f64 * (seconds / taken).min(8.0)) as usize;
            taken = self.time(steps, trainer).await?;
        }
        Ok((steps * self.batch * self.members) as f64 / taken)
    }
}
