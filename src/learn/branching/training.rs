//! Trains the network in burn, on states that are drawn afresh for every step.

use super::{
    Design, Example, Head, KernelSource, Network, Observable, Schedule,
    arithmetic::Arithmetic,
    schedule::{TRAINED_SHOTS, VALIDATION_STATES},
};
use crate::{
    circuit::{Generator, Seed},
    error::Result,
    learn::neural::training::{Objective, Recipe, Review, Trainer, Weights, read, warm_cosine},
    pace::Pending,
    two_qubit::Family,
};
use burn::tensor::{Tensor, activation};
use rand::RngExt;
use rand_distr::StandardNormal;
use std::time::Duration;
use web_time::Instant;

const REVIEW_EVERY: usize = 50;
const PUBLISH_EVERY: Duration = Duration::from_millis(60);
/// One training state in so many has no rivals, so that confident mistakes are still corrected.
const UNCHOSEN_EVERY: usize = 8;
/// On the squared size of the kernels, in bits.
const KERNEL_PENALTY: f32 = 0.05;
/// What is left of a network's log-odds when it starts to learn for fewer shots.
const CONFIDENCE_KEPT: f32 = 0.25;
/// Keeps the root of a certain outcome's variance differentiable.
const LEAST_VARIANCE: f32 = 1e-4;

/// The first dimension counts networks.
impl Arithmetic for Tensor<3> {
    fn matmul(self, other: Self) -> Self {
        Tensor::matmul(self, other)
    }

    fn with_bias(self, bias: &Self) -> Self {
        self + bias.clone()
    }

    fn centred_square(self) -> Self {
        self.square() - 1.0
    }

    fn relu(self) -> Self {
        activation::relu(self)
    }
}

/// Trains `schedule.starts` networks briefly, and then the best of them in full.
pub async fn train(design: Design, schedule: Schedule, seed: Seed, trainer: Trainer<'_>) -> Result<Network> {
    let mut networks = Vec::new();
    for start in 0..schedule.starts {
        networks.push(Network::start(design, &mut seed.named("start").child(start as u64).generator()));
        trainer.pace.pause_if_due().await?;
    }
    if networks.len() > 1 {
        let trial = Schedule { steps: schedule.trial_steps, rivals: 1, ..schedule };
        let label = format!("{}: trying {} starts", design.name(), networks.len());
        networks = vec![Training::new(networks, trial, seed.named("audition"), trainer).run(&label).await?];
    }
    let trained =
        Training::new(networks, schedule, seed.named("training"), trainer).run(&design.name()).await?;
    Ok(trained.normalised())
}

/// Goes on training copies of a network, kernels and all, on values with the noise of a few counts of shots.
/// Each copy starts from the last.
pub async fn train_for_shots(
    exact: &Network,
    schedule: Schedule,
    seed: Seed,
    trainer: Trainer<'_>,
) -> Result<Vec<(u64, Network)>> {
    let schedule = Schedule { steps: schedule.shot_steps, rivals: 0, ..schedule };
    let (mut network, mut order, mut trained) = (exact.clone(), TRAINED_SHOTS, Vec::new());
    // Where one number decides, the least noisy observable is best at any count, and the fewest shots lead to it
    // soonest. Elsewhere they would make the kernels forget what more shots can use.
    let is_rising = matches!(exact.design.family, Family::Werner | Family::G1);
    if is_rising {
        network = network.with_new_head(1.0 / order[0] as f64, &mut seed.generator());
    } else {
        order.reverse();
    }
    for shots in order {
        if !is_rising {
            // Noise blurs the boundary, and a network that is still sure of it would first unlearn all else.
            let [_, _, layers] = network.parts_mut();
            layers.iter_mut().rev().take(2).for_each(|output| *output *= CONFIDENCE_KEPT);
        }
        let training = Training {
            shots: Some(shots),
            ..Training::new(vec![network], schedule, seed.child(shots), trainer)
        };
        network = training.run(&format!("{} for {shots} shots", exact.design.name())).await?.normalised();
        trained.push((shots, network.clone()));
    }
    Ok(trained)
}

/// Squares each Hermitian 2×2 matrix, given by its Pauli coefficients along the last dimension.
fn squared(factors: Tensor<3>) -> Tensor<3> {
    let axis = factors.clone().narrow(2, 1, 3) * factors.clone().narrow(2, 0, 1) * 2.0;
    Tensor::cat(vec![factors.square().sum_dim(2), axis], 2)
}

struct Training<'a> {
    /// Behind each value that the head sees; nothing for exact values.
    shots: Option<u64>,
    networks: Vec<Network>,
    /// The network with the lowest validation loss, as it was at the last review.
    leader: Network,
    /// The arrays of `networks` that training leaves alone.
    constants: Weights,
    validation: [Tensor<3>; 2],
    schedule: Schedule,
    step: usize,
    generator: Generator,
    trainer: Trainer<'a>,
    published: Option<Instant>,
}

/// The arrays at `places`, each stacked over the networks.
fn stack(networks: &[Network], places: std::ops::Range<usize>, trainer: Trainer) -> Weights {
    let stacked = |place: usize| {
        let (rows, columns) = networks[0].arrays[place].dim();
        let values = networks.iter().flat_map(|network| &network.arrays[place]).copied().collect();
        trainer.processor.tensor(values, [networks.len(), rows, columns])
    };
    places.map(stacked).collect()
}

/// States `[1, 16, count]`, and labels `[1, 1, count]` that are +1 for entangled and −1 for separable.
fn upload(examples: &[Example], trainer: Trainer) -> [Tensor<3>; 2] {
    let labels = examples.iter().map(|example| if example.entangled { 1.0 } else { -1.0 }).collect();
    [(Example::columns(examples).into_raw_vec_and_offset().0, 16), (labels, 1)]
        .map(|(values, rows)| trainer.processor.tensor(values, [1, rows, examples.len()]))
}

/// `[networks, 1, 1]`: the mean cross-entropy in bits.
fn cross_entropy(margins: Tensor<3>) -> Tensor<3> {
    activation::log_sigmoid(margins).mean_dim(2) * -std::f32::consts::LOG2_E
}

impl<'a> Training<'a> {
    fn new(networks: Vec<Network>, schedule: Schedule, seed: Seed, trainer: Trainer<'a>) -> Self {
        let (leader, mut generator) = (networks[0].clone(), seed.generator());
        let validation = Example::draw_many(leader.design.family, VALIDATION_STATES, &mut generator);
        let (constants, validation) =
            (stack(&networks, 0..leader.first_trained(), trainer), upload(&validation, trainer));
        Self {
            shots: None,
            networks,
            leader,
            constants,
            validation,
            schedule,
            step: 0,
            generator,
            trainer,
            published: None,
        }
    }

    /// Gives the leader's last weights. No state is seen twice, so there is no overfitting to stop early for.
    async fn run(mut self, label: &str) -> Result<Network> {
        let Design { family, head, .. } = self.leader.design;
        let rate: fn(f32) -> f32 = match (family, self.shots, head) {
            // A head for general states is slow to learn, and large steps would undo more than these few can mend.
            (Family::General, Some(1_000..), _) => |progress| 0.0003 * warm_cosine(progress),
            (Family::General, Some(_), _) => |progress| 0.003 * warm_cosine(progress),
            (.., Head::Square) => |progress| 0.01 * warm_cosine(progress),
            (.., Head::Paper) => |progress| 0.005 * warm_cosine(progress),
        };
        let recipe = Recipe::fixed(self.schedule.steps, REVIEW_EVERY, rate);
        let trainer = self.trainer;
        let start = stack(&self.networks, self.constants.len()..self.leader.arrays.len(), trainer);
        trainer.train(label, &mut self, start, &recipe).await?;
        Ok(self.leader)
    }

    fn on_device(&self, weights: &[Tensor<3>]) -> Network<Tensor<3>> {
        Network { design: self.leader.design, arrays: [&self.constants, weights].concat() }
    }

    /// The log-odds. Shot noise is drawn as a normal variable with the quantum variance ⟨O²⟩ − ⟨O⟩², so that the
    /// kernels feel how much of it they let in.
    fn logits(
        &self,
        network: &Network<Tensor<3>>,
        states: Tensor<3>,
        generator: &mut Generator,
    ) -> Tensor<3> {
        let Some(shots) = self.shots else { return network.forward(states) };
        let factors = [0, 1].map(|qubit| network.factors(qubit));
        let means = network.means_of(factors.clone(), states.clone());
        let variances = network.means_of(factors.map(squared), states) - means.clone().square();
        let (shape, size) = (means.dims(), 1.0 / (shots as f32).sqrt());
        let draws = (0..shape.iter().product()).map(|_| size * generator.sample::<f32, _>(StandardNormal));
        let noise = self.trainer.processor.tensor(draws.collect(), shape);
        network.judge(means + (variances + LEAST_VARIANCE).sqrt() * noise)
    }

    /// Most states are easy, and teach nothing. Choosing by the network's own doubt depends on the measured values
    /// alone, so it tells the network nothing of the boundary, and leaves the best verdict at each value as it was.
    fn next_batch(&mut self) -> Vec<Example> {
        let Schedule { steps, batch, rivals, .. } = self.schedule;
        let family = self.leader.design.family;
        let mut chosen = Example::draw_many(family, batch, &mut self.generator);
        let rounds = rivals * self.step / steps;
        if rounds > 0 {
            let contested = &mut chosen[batch / UNCHOSEN_EVERY..];
            let mut logits = self.leader.logits(contested);
            for _ in 0..rounds {
                let rivals = Example::draw_many(family, contested.len(), &mut self.generator);
                for (place, logit) in self.leader.logits(&rivals).into_iter().enumerate() {
                    if logit.abs() < logits[place].abs() {
                        (contested[place], logits[place]) = (rivals[place], logit);
                    }
                }
            }
        }
        self.step += 1;
        chosen
    }

    async fn follow_leader(&mut self, weights: &[Tensor<3>], reviews: &[Review]) -> Result<()> {
        let best =
            (0..reviews.len()).min_by(|&a, &b| reviews[a].loss.total_cmp(&reviews[b].loss)).unwrap_or(0);
        // One read for all, since each waits for the GPU.
        let own = weights.iter().map(|tensor| tensor.clone().narrow(0, best, 1).reshape([-1])).collect();
        let values = read(Tensor::<1>::cat(own, 0)).await?;
        self.leader = self.networks[best].clone();
        let trained = self.leader.arrays[self.constants.len()..].iter_mut().flatten();
        trained.zip(values).for_each(|(weight, value)| *weight = value);
        if self.shots.is_none() && self.published.is_none_or(|time| time.elapsed() >= PUBLISH_EVERY) {
            let mut event = Observable::summary(&self.leader.clone().normalised().observables());
            event["kind"] = "observables".into();
            event["name"] = self.leader.design.name().into();
            self.trainer.pace.publish(&event);
            self.published = Some(Instant::now());
        }
        Ok(())
    }
}

impl Objective for Training<'_> {
    fn loss(&mut self, weights: &[Tensor<3>], _: &[usize]) -> Tensor<1> {
        let [states, labels] = upload(&self.next_batch(), self.trainer);
        let network = self.on_device(weights);
        let mut generator = self.generator.clone();
        let mut loss = cross_entropy(self.logits(&network, states, &mut generator) * labels).sum();
        self.generator = generator;
        // Parts of a kernel that carry no signal would otherwise stay, and add shot noise and settings. In general
        // states, every part carries some.
        if network.design.source == KernelSource::Learned && network.design.family != Family::General {
            for kernels in network.kernels() {
                loss = loss + kernels.clone().square().sum() * KERNEL_PENALTY;
            }
        }
        loss
    }

    fn validate(&self, weights: &[Tensor<3>], members: &[usize], _: usize) -> Tensor<2> {
        let [states, labels] = self.validation.clone();
        let margins = self.logits(&self.on_device(weights), states, &mut Seed(0).generator()) * labels;
        let accuracy = margins.clone().greater_elem(0.0).float().mean_dim(2);
        Tensor::cat(vec![cross_entropy(margins), accuracy], 2).reshape([members.len(), 2])
    }

    fn reviewed<'a>(
        &'a mut self,
        weights: &'a [Tensor<3>],
        reviews: &'a [Review],
    ) -> Pending<'a, Result<()>> {
        Box::pin(self.follow_leader(weights, reviews))
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::{
        learn::{
            branching::{
                Factor,
                convolution::{dynamic, kernel_gradients},
                design::tests::design,
            },
            neural::training::Processor,
        },
        pace::Pace,
        two_qubit::DensityMatrix,
    };

    #[test]
    fn burn_and_the_plain_arrays_give_the_same_logits() {
        let (processor, pace, mut generator) = (Processor::cpu(), Pace::unattended(), Seed(1).generator());
        let trainer = Trainer { processor: &processor, pace: &pace };
        for head in [Head::Square, Head::Paper] {
            let design = Design { head, ..design(Family::General, 3, [2, 3]) };
            let mut network = Network::start(design, &mut generator);
            network.weights_mut().into_iter().for_each(|weight| *weight += 0.01);
            let examples = Example::draw_many(Family::General, 20, &mut generator);
            let arrays = stack(&[network.clone()], 0..network.arrays.len(), trainer);
            let [states, _] = upload(&examples, trainer);
            let logits = pollster::block_on(read(Network { design, arrays }.forward(states))).unwrap();
            for (ours, theirs) in network.logits(&examples).iter().zip(logits) {
                assert!((ours - theirs).abs() < 1e-4 * (1.0 + ours.abs()), "{ours} and {theirs}");
            }
        }
    }

    #[test]
    fn the_literal_gradient_is_hermitian_and_is_the_one_that_training_uses() {
        let (processor, pace, mut generator) = (Processor::cpu(), Pace::unattended(), Seed(2).generator());
        let trainer = Trainer { processor: &processor, pace: &pace };
        let network = Network::start(design(Family::G2, 1, [1, 1]), &mut generator);
        let (state, error) = (DensityMatrix::random(&mut generator), 0.7);
        let mut arrays = stack(std::slice::from_ref(&network), 0..network.arrays.len(), trainer);
        for array in &mut arrays[network.first_trained()..] {
            *array = array.clone().autodiff().require_grad();
        }
        let ours = Network { design: network.design, arrays };
        let [states, _] = upload(&[Example::of(&state)], trainer);
        let gradients = (ours.measure(states) * error).sum().backward();

        let factors = network.observables()[0].factors.map(Factor::matrix);
        let literal = kernel_gradients(&dynamic(state.matrix()), &factors, error);
        for (kernel, literal) in ours.kernels().iter().zip(literal) {
            assert!((&literal - literal.adjoint()).norm() < 1e-14);
            // The literal gradient is by the entries of Mᵀ, and is Σ σ·(∂/∂c_σ)/2 for M = Σ c_σ·σ.
            let by_coefficient = pollster::block_on(read(kernel.grad(&gradients).unwrap())).unwrap();
            let expected = Factor(std::array::from_fn(|pauli| f64::from(by_coefficient[pauli]) / 2.0));
            assert!((literal - expected.matrix()).norm() < 1e-6);
        }
    }
}
