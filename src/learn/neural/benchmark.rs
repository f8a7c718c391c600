//! How fast this machine trains: the real training loop, on random shots.

use super::{
    cnn::Convolutional,
    examples::{Input, examples},
    fitting::{Fitting, Network, Pupil, untrained},
    mlp::Perceptron,
    training::{Processor, Recipe, Trainer, join},
};
use crate::{
    circuit::{Place, Seed},
    error::{Error, Result},
    learn::DeviceChoice,
    pace::Pace,
    report::Row,
    row,
    shots::{Axis, Shots, bits},
};
use burn::tensor::activation::{relu, silu};
use rand::Rng;
use web_time::Instant;

/// Many, so that random records of 16 bits still fill their batches when equal ones are merged.
const SHOTS: usize = 6_400;

struct Workload {
    name: &'static str,
    description: &'static str,
    network: fn() -> Box<dyn Network>,
    batch: usize,
    members: usize,
}

const WORKLOADS: [Workload; 4] = [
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
        network: || Box::new(Perceptron { widths: vec![16, 64, 64, 3], activation: silu }),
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
        network: || Box::new(Perceptron { widths: vec![16, 256, 128, 64, 1], activation: relu }),
        batch: 256,
        members: 1,
    },
];

pub fn workloads() -> Vec<Row> {
    WORKLOADS.iter().map(|work| row! { "name" => work.name, "description" => work.description }).collect()
}

/// Trains for about `seconds`, after a first step that compiles any shaders.
pub async fn measure(name: &str, device: DeviceChoice, seconds: f64, pace: &Pace<'_>) -> Result<Row> {
    let work = WORKLOADS.iter().find(|work| work.name == name);
    let work = work.ok_or_else(|| Error::refused(format!("There is no workload called {name}.")))?;
    let (network, processor) = ((work.network)(), Processor::open(device, 0.0).await?);
    let mut rng = Seed(0).generator();
    let mut shots = Shots::zeros(Axis::Z, vec![Place { step: 1, offset: 0 }; network.inputs()].into(), SHOTS);
    let inputs: Vec<_> = (0..network.inputs()).map(|row| Input { measurement: row, row }).collect();
    for input in &inputs {
        shots.records.column_mut(input.measurement).fill_with(|| rng.next_u64());
    }
    bits::xor(&mut shots.labels, shots.records.column(0));
    let sets = [shots];
    let mut training = examples(&sets, &inputs, pace).await?;
    training.truncate(training.len() / work.batch * work.batch);
    let pupil = |_| Pupil {
        inputs: inputs.clone(),
        training: training.clone(),
        validation: training[..1].to_vec(),
        rng: rng.clone(),
    };
    let mut fitting = Fitting::new(&*network, &processor, (0..work.members).map(pupil).collect(), work.batch);
    let start = join(&vec![untrained(&*network, &processor, &mut rng); work.members]);

    let trainer = Trainer { processor: &processor, pace };
    let mut time = async |steps: usize| {
        let began = Instant::now();
        trainer
            .train(work.name, &mut fitting, start.clone(), &Recipe::fixed(steps, steps, |_| 0.001))
            .await?;
        Ok::<_, Error>(began.elapsed().as_secs_f64())
    };
    time(1).await?;
    let (mut steps, mut taken) = (1, time(1).await?);
    while taken < seconds / 2.0 {
        steps = (steps as f64 * (seconds / taken).min(8.0)) as usize;
        taken = time(steps).await?;
    }
    let samples = (steps * work.batch * work.members) as f64;
    Ok(row! { "name" => work.name, "device" => processor.name(), "samplesPerSecond" => samples / taken })
}
