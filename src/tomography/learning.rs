//! Learns the local bases that prove a state's entanglement with the fewest pairs.
//!
//! Each pair adds 2·D to the test's χ², where D is the relative entropy between the state's outcomes and those of
//! the separable state that mimics them best. The bases climb the gradient of D, and the mimic answers each step.

use super::{Basis, Tomography};
use crate::{
    circuit::Generator,
    two_qubit::{DensityMatrix, Direction, Expectations},
};
use nalgebra::Matrix3;
use rand::RngExt;
use rand_distr::StandardNormal;

/// The mimic is fitted to so many pairs in each basis, with no noise.
const PAIRS: f64 = 1e6;
const MOST_STEPS: usize = 40;
/// In radians: a climb's first step, the step at which it ends, and the one for derivatives.
const FIRST_TURN: f64 = 0.2;
const LAST_TURN: f64 = 0.004;
const NUDGE: f64 = 1e-5;
/// Later bases must be better by this factor, so that ties go to the more usual ones.
const CLEARLY: f64 = 1.005;

struct Attempt {
    bases: Vec<Basis>,
    mimic: Expectations,
    /// D, in nats for each pair.
    evidence: f64,
}

fn relative_entropy(basis: &Basis, state: &Expectations, mimic: &Expectations) -> f64 {
    let chances = basis.outcomes().map(|setting| [state, mimic].map(|of| setting.chance(of).max(1e-12)));
    chances.iter().map(|[own, mimicked]| own * libm::log(own / mimicked)).sum()
}

impl Attempt {
    fn new(bases: Vec<Basis>, state: &Expectations) -> Self {
        let counts =
            Tomography::from_settings(&Basis::settings(&bases), |setting| PAIRS * setting.chance(state));
        let fitted = counts.likelihood(0.0, 0.0).maximise(true);
        let evidence = (fitted.deviance - fitted.tolerance).max(0.0) / (2.0 * PAIRS * bases.len() as f64);
        Self { bases, mimic: fitted.coefficients / fitted.coefficients[0], evidence }
    }

    /// The mimic is at a minimum, so its own change adds nothing to the gradient.
    fn stepped(&self, state: &Expectations, turn: f64) -> Vec<Basis> {
        let slope = |basis: &Basis, qubit: usize, axis: usize| {
            let [up, down] = [NUDGE, -NUDGE].map(|nudge| {
                let mut nudged = *basis;
                nudged.0[qubit] = (nudged.0[qubit] + Direction::ith(axis, nudge)).normalize();
                relative_entropy(&nudged, state, &self.mimic)
            });
            up - down
        };
        let gradient = |basis| [0, 1].map(|qubit| Direction::from_fn(|axis, _| slope(basis, qubit, axis)));
        let gradients: Vec<_> = self.bases.iter().map(gradient).collect();
        let length = gradients.iter().flatten().map(Direction::norm_squared).sum::<f64>().sqrt().max(1e-30);
        let step = |(basis, slopes): (&Basis, [Direction; 2])| {
            Basis([0, 1].map(|qubit| (basis.0[qubit] + slopes[qubit] * (turn / length)).normalize()))
        };
        self.bases.iter().zip(gradients).map(step).collect()
    }

    fn climbed(mut self, state: &Expectations) -> Self {
        let mut turn = FIRST_TURN;
        for _ in 0..MOST_STEPS {
            if turn < LAST_TURN || self.evidence == 0.0 {
                break;
            }
            let next = Self::new(self.stepped(state, turn), state);
            if next.evidence > self.evidence * 1.0001 {
                (self, turn) = (next, 1.3 * turn);
            } else {
                turn /= 2.5;
            }
        }
        self
    }
}

/// The three bases in which an operator's correlations are diagonal, the strongest first.
fn principal_bases(operator: &Expectations) -> Vec<Basis> {
    let found = Matrix3::from_fn(|a, b| operator[4 * a + b + 5]).svd(true, true);
    let (Some(of_a), Some(of_b)) = (found.u, found.v_t) else { unreachable!("both were asked for") };
    (0..3).map(|rank| Basis([of_a.column(rank).into(), of_b.row(rank).transpose()])).collect()
}

/// One to three bases. Three can prove any entanglement, since the partial transpose's witness is diagonal in three.
pub fn learn_bases(state: &DensityMatrix, count: usize, generator: &mut Generator) -> Vec<Basis> {
    let witness = state.transposed_witness();
    let state = state.expectations();
    let mut starts = vec![Basis::usual(count)];
    for frame in [principal_bases(&state), principal_bases(&witness)] {
        let choices = if count == 2 { 3 } else { 1 };
        starts.extend((0..choices).map(|first| (0..count).map(|next| frame[(first + next) % 3]).collect()));
    }
    let better =
        |best: Attempt, next: Attempt| if next.evidence > CLEARLY * best.evidence { next } else { best };
    let attempts = starts.into_iter().map(|bases| Attempt::new(bases, &state));
    let mut best = attempts.reduce(better).expect("there is a start").climbed(&state);
    // Those starts are symmetric, and may be saddles. Partly entangled states do better with tilted bases.
    for shake in [0.6, 0.4, 0.3, 0.2, 0.1] {
        let mut shaken =
            |along: Direction| along.map(|part| part + shake * generator.sample::<f64, _>(StandardNormal));
        let bases =
            best.bases.iter().map(|basis| Basis(basis.0.map(|along| shaken(along).normalize()))).collect();
        best = better(best, Attempt::new(bases, &state).climbed(&state));
    }
    // An axis and its opposite are one measurement.
    let upright = |along: Direction| along * along[along.iamax()].signum();
    best.bases.iter().map(|basis| Basis(basis.0.map(upright))).collect()
}
