//! The `linear` decoder: logistic regression on the record's outcomes, for each axis alone. It learns labels that
//! follow a weighted count of the outcomes, as a conserved charge does, from far fewer shots than a network.

use super::{Calibration, Decoded, Decoder, DeviceChoice, Prediction, Stage, Task, TaskCost, TaskSize};
use crate::{
    error::Result,
    pace::{Pace, Pending},
    shots::{Records, Shots, bits},
};

/// More training shots than this, per axis, would hardly move the weights.
const MOST_SHOTS: usize = 65_536;

/// The penalties on the squared weights, each of which goes on from the fit before. The first leaves only the bias
/// and one weight that all outcomes share, which are never penalised: that is plain counting.
const PENALTIES: [f32; 8] = [f32::INFINITY, 1_024.0, 256.0, 64.0, 16.0, 4.0, 1.0, 0.25];

const STEPS_PER_PENALTY: usize = 4;

/// The search ends after so many penalties in a row that do no better on validation shots.
const PATIENCE: usize = 3;

/// Unequal weights must gain this much over counting, in nats over all validation shots, or the gain may be luck.
const LEAST_GAIN: f64 = 2.0;

/// The outcomes, as ±1, of the eight shots in each byte of a column.
static SIGNS: [[f32; 8]; 256] = {
    let (mut signs, mut index) = ([[1.0; 8]; 256], 0);
    while index < 8 * 256 {
        if (index / 8) >> (index % 8) & 1 == 1 {
            signs[index / 8][index % 8] = -1.0;
        }
        index += 1;
    }
    signs
};

pub struct Linear;

impl Decoder for Linear {
    fn name(&self) -> &'static str {
        "linear"
    }

    fn decode<'a>(
        &'a self,
        tasks: &'a [Task],
        _: DeviceChoice,
        pace: &'a Pace,
    ) -> Pending<'a, Result<Decoded>> {
        Box::pin(async move {
            let mut decoded = Decoded::default();
            for task in tasks {
                decoded.stages.push(stages(task, pace).await?);
            }
            Ok(decoded)
        })
    }

    fn auto_shots(&self, bits: usize, _noiseless_clifford: bool) -> usize {
        2_000.max(10 * bits)
    }

    fn cost(&self, size: TaskSize) -> TaskCost {
        let (axes, stages) = (size.axes as f64, size.spaced_depths());
        let fitted = size.shots.min(MOST_SHOTS as f64);
        TaskCost {
            seconds: axes
                * stages
                * (fitted * (6e-7 + 3e-9 * size.bits) + size.shots * (5e-8 + 1e-10 * size.bits)),
            bytes: axes * (size.shots * (8.0 + 3.0 * stages) + fitted * (32.0 + size.bits / 4.0))
                + 64.0 * size.bits,
            ends_when_learned: false,
        }
    }
}

/// A stage for each depth that does better than all before it.
async fn stages(task: &Task, pace: &Pace<'_>) -> Result<Vec<Stage>> {
    let (training, validation) = task.set_aside_validation(MOST_SHOTS);
    let (mut stages, mut best_loss) = (Vec::new(), Calibration::IGNORANT.loss);
    for depth in task.spaced_depths() {
        let readable = |&measurement: &usize| task.first_depth(task.places()[measurement]) <= depth;
        let measurements: Vec<usize> = (0..task.places().len()).filter(readable).collect();
        let mut models = Vec::new();
        for (training, validation) in training.iter().zip(&validation) {
            models.push((training.axis, Model::fit(&measurements, training, validation, pace).await?));
        }
        let predict = |records: &Records| {
            let mut vectors = vec![[0.0; 3]; records.count()];
            for (axis, model) in &models {
                let fields = vectors.iter_mut().zip(model.fields(records));
                fields.for_each(|(vector, field)| vector[*axis as usize] = libm::tanhf(field));
            }
            Prediction::Bloch(vectors)
        };
        let on_validation: Vec<_> = validation.iter().map(|shots| predict(&shots.records)).collect();
        let calibration = Calibration::fit(&on_validation, &validation);
        if calibration.loss < best_loss {
            best_loss = calibration.loss;
            let predictions = task.queries.iter().map(predict).collect();
            stages.push(Stage {
                decoder: Linear.name(),
                depth,
                predictions,
                calibration,
                keys: Default::default(),
            });
        }
    }
    Ok(stages)
}

/// The expected label is tanh(field), and the field is the bias plus the weighted sum of the outcomes, as ±1.
#[derive(Clone)]
struct Model<'a> {
    measurements: &'a [usize],
    weights: Vec<f32>,
    bias: f32,
}

impl<'a> Model<'a> {
    /// Of the fits under each penalty, the best on validation shots.
    async fn fit(
        measurements: &'a [usize],
        training: &Shots,
        validation: &Shots,
        pace: &Pace<'_>,
    ) -> Result<Self> {
        let mut fit =
            Fit::new(Self { measurements, weights: vec![0.0; measurements.len()], bias: 0.0 }, training);
        let mut fits: Vec<(f64, Self)> = Vec::new();
        let mut best = 0;
        for penalty in PENALTIES {
            for _ in 0..STEPS_PER_PENALTY {
                fit.step(penalty);
                pace.pause_if_due().await?;
            }
            let loss = fit.model.loss(validation);
            fits.push((loss, fit.model.clone()));
            if loss < fits[best].0 {
                best = fits.len() - 1;
            } else if fits.len() > best + PATIENCE {
                break;
            }
        }
        let beats_counting = fits[best].0 + LEAST_GAIN < fits[0].0;
        Ok(fits.swap_remove(if beats_counting { best } else { 0 }).1)
    }

    fn fields(&self, records: &Records) -> Vec<f32> {
        let mut fields = vec![[self.bias; 8]; 8 * bits::words_for(records.count())];
        for (&measurement, weight) in self.measurements.iter().zip(&self.weights) {
            for (fields, signs) in fields.iter_mut().zip(signs(records.column(measurement))) {
                fields.iter_mut().zip(signs).for_each(|(field, sign)| *field += weight * sign);
            }
        }
        let mut fields = fields.into_flattened();
        fields.truncate(records.count());
        fields
    }

    /// The negative log-likelihood.
    fn loss(&self, shots: &Shots) -> f64 {
        let labelled = self.fields(&shots.records).into_iter().zip(signs(&shots.labels).flatten());
        labelled.map(|(field, label)| f64::from(libm::log1pf(libm::expf(-2.0 * field * label)))).sum()
    }
}

fn signs(column: &[u64]) -> impl Iterator<Item = &'static [f32; 8]> {
    bytemuck::cast_slice::<u64, u8>(column).iter().map(|&byte| &SIGNS[usize::from(byte)])
}

/// Σ outcome × value over the shots. Values past the last shot must be zero.
fn correlation(column: &[u64], values: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (signs, values) in signs(column).zip(values.as_chunks::<8>().0) {
        (0..8).for_each(|lane| sums[lane] += signs[lane] * values[lane]);
    }
    sums.iter().sum()
}

fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// A model on its way to the least penalised loss on the training shots.
struct Fit<'a, 'b> {
    model: Model<'a>,
    shots: &'b Shots,
    fields: Vec<f32>,
    /// Of each measurement's outcomes. Steps move the bias so as to offset them.
    means: Vec<f32>,
    /// Of the sum of all outcomes.
    sum_variance: f32,
}

impl<'a, 'b> Fit<'a, 'b> {
    fn new(model: Model<'a>, shots: &'b Shots) -> Self {
        let count = shots.count() as f32;
        let mean = |&measurement: &usize| {
            1.0 - 2.0 * bits::count_ones(shots.records.column(measurement)) as f32 / count
        };
        let means: Vec<f32> = model.measurements.iter().map(mean).collect();
        let sum = Model { weights: vec![1.0; means.len()], bias: -means.iter().sum::<f32>(), ..model };
        let sums = sum.fields(&shots.records);
        Self {
            model,
            shots,
            fields: vec![0.0; shots.count()],
            means,
            sum_variance: dot(&sums, &sums) / count,
        }
    }

    /// Moves along the gradient, each part scaled by its curvature, as far as Newton's method says.
    fn step(&mut self, penalty: f32) {
        let Self { model, shots, means, .. } = self;
        let expected: Vec<f32> = self.fields.iter().map(|&field| libm::tanhf(field)).collect();
        let mut residuals: Vec<f32> =
            signs(&shots.labels).flatten().zip(&expected).map(|(label, expected)| label - expected).collect();
        residuals.resize(residuals.len().next_multiple_of(8), 0.0);
        // The floor keeps steps short where the labels are all but certain.
        let curvatures: Vec<f32> = expected.iter().map(|expected| 1.01 - expected * expected).collect();
        let (residual, curvature): (f32, f32) = (residuals.iter().sum(), curvatures.iter().sum());

        let centred = |(&measurement, mean): (&usize, &f32)| {
            correlation(shots.records.column(measurement), &residuals) - mean * residual
        };
        let mut gradient: Vec<f32> = model.measurements.iter().zip(&*means).map(centred).collect();
        let shared_gradient: f32 = gradient.iter().sum();
        let shared_move = shared_gradient / (curvature * self.sum_variance + 1.0);
        let (mut moves, mut slope, mut stiffness) =
            (vec![shared_move; means.len()], shared_move * shared_gradient, 0.0);
        if penalty.is_finite() {
            let count = means.len() as f32;
            let shared_weight = model.weights.iter().sum::<f32>() / count;
            for ((gradient, weight), step) in gradient.iter_mut().zip(&model.weights).zip(&mut moves) {
                *gradient -= shared_gradient / count + penalty * (weight - shared_weight);
                let own = *gradient / (curvature + penalty);
                (*step, slope, stiffness) =
                    (*step + own, slope + own * *gradient, stiffness + penalty * own * own);
            }
        }
        let direction = Model { bias: residual / curvature - dot(&moves, means), weights: moves, ..*model };
        let changes = direction.fields(&shots.records);
        slope += residual * residual / curvature;
        stiffness += changes
            .iter()
            .zip(&curvatures)
            .map(|(change, curvature)| change * change * curvature)
            .sum::<f32>();
        let length = if stiffness > 0.0 { slope / stiffness } else { 0.0 };

        model.bias += length * direction.bias;
        model.weights.iter_mut().zip(direction.weights).for_each(|(weight, step)| *weight += length * step);
        self.fields.iter_mut().zip(changes).for_each(|(field, change)| *field += length * change);
    }
}
