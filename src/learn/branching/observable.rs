//! Product observables, and what it takes to measure them.

use super::{
    Design,
    convolution::{Square, dynamic, to_json},
};
use crate::{
    circuit::Generator,
    report::Row,
    row, table,
    two_qubit::{Direction, Expectations, pauli_sum},
};
use nalgebra::{Matrix4, Vector3, Vector4};
use rand::RngExt;
use rand_distr::Binomial;

const QUBITS: [&str; 2] = ["A", "B"];

/// Axes within 1° count as one setting, and a factor this close to the identity needs no axis.
const ANGLE_TOLERANCE: f64 = std::f64::consts::PI / 180.0;

/// A Hermitian 2×2 matrix, as its coefficients of I, X, Y and Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factor(pub [f64; 4]);

impl Factor {
    pub fn matrix(self) -> Square {
        dynamic(&pauli_sum(self.0))
    }

    /// Its length is half the gap between the eigenvalues.
    fn bloch_vector(&self) -> Vector3<f64> {
        Vector3::from_column_slice(&self.0[1..])
    }

    /// That of the eigenstate with the larger eigenvalue; Z if they are equal.
    fn axis(&self) -> Direction {
        self.bloch_vector().try_normalize(0.0).unwrap_or(Direction::z())
    }

    fn needed_axis(&self) -> Option<Direction> {
        self.bloch_vector().try_normalize(ANGLE_TOLERANCE * self.0[0].abs())
    }

    /// Each eigenvalue with its projector.
    fn spectrum(&self) -> [(f64, Self); 2] {
        let ([x, y, z], radius) = (self.axis().into(), self.bloch_vector().norm());
        [0.5, -0.5].map(|half| (self.0[0] + 2.0 * half * radius, Self([0.5, half * x, half * y, half * z])))
    }
}

/// A⊗B.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observable {
    /// The network's path that measures it, from 0.
    pub path: usize,
    /// For qubits A and B, the factor's place among that qubit's kernels; nothing for the fixed identity.
    pub kernels: [Option<usize>; 2],
    pub factors: [Factor; 2],
}

table! {
    /// One factor of an observable: its Pauli coefficients, and its entries.
    pub struct KernelRow in "kernels" {
        design: Design,
        path: usize,
        observable: usize,
        qubit: String,
        kernel: Option<usize>,
        i as "I": f64,
        x as "X": f64,
        y as "Y": f64,
        z as "Z": f64,
        m00: f64,
        m01_re: f64,
        m01_im: f64,
        m11: f64,
    }
}

fn expectation([a, b]: [Factor; 2], state: &Expectations) -> f64 {
    (Matrix4::from_column_slice(state.as_slice()) * Vector4::from(a.0)).dot(&Vector4::from(b.0))
}

impl Observable {
    /// The product of Pauli operators at this index of [`Expectations`].
    pub fn pauli(index: usize) -> Self {
        let factors = [index / 4, index % 4].map(|pauli| Factor(Vector4::ith(pauli, 1.0).into()));
        Self { path: 0, kernels: [Some(0); 2], factors }
    }

    /// Of each product of Pauli operators.
    pub fn coefficients(&self) -> Expectations {
        Expectations::from_fn(|index, _| self.factors[0].0[index / 4] * self.factors[1].0[index % 4])
    }

    /// tr(ρ·A⊗B).
    pub fn expectation(&self, state: &Expectations) -> f64 {
        expectation(self.factors, state)
    }

    /// The mean of `shots` outcomes, each qubit being measured along its factor's axis.
    pub fn estimate(&self, state: &Expectations, shots: u64, generator: &mut Generator) -> f64 {
        let [on_a, on_b] = self.factors.map(|factor| factor.spectrum());
        let (mut sum, mut shots_left, mut chance_left) = (0.0, shots, 1.0);
        for outcome in 0..4 {
            let ((a, a_projector), (b, b_projector)) = (on_a[outcome / 2], on_b[outcome % 2]);
            let chance = expectation([a_projector, b_projector], state).max(0.0);
            let count = match Binomial::new(shots_left, chance / chance_left) {
                Ok(binomial) if outcome < 3 => generator.sample(binomial),
                // The last possible outcome, whose share of what is left may round to more than 1.
                _ => shots_left,
            };
            sum += a * b * count as f64;
            shots_left -= count;
            chance_left -= chance;
        }
        sum / shots as f64
    }

    /// Two rows for each observable, one for each factor. They count from 1.
    pub fn rows(observables: &[Self], design: Design) -> impl Iterator<Item = KernelRow> {
        (1..).zip(observables).flat_map(move |(observable, own)| {
            [0, 1].map(|qubit| {
                let (path, kernel) = (own.path + 1, own.kernels[qubit].map(|place| place + 1));
                // Adding zero turns −0 into 0.
                let [i, x, y, z] = own.factors[qubit].0.map(|value| value + 0.0);
                let (qubit, [m00, m01_re, m01_im, m11]) = (QUBITS[qubit].into(), [i + z, x, 0.0 - y, i - z]);
                KernelRow { design, path, observable, qubit, kernel, i, x, y, z, m00, m01_re, m01_im, m11 }
            })
        })
    }

    /// Such as "A₂", or "I" for the fixed identity.
    fn factor_name(&self, qubit: usize) -> String {
        let Some(place) = self.kernels[qubit] else { return "I".into() };
        let subscript = |digit: char| char::from_u32(u32::from('₀') + digit.to_digit(10)?);
        QUBITS[qubit].chars().chain((place + 1).to_string().chars().filter_map(subscript)).collect()
    }

    /// The observables as the page shows them: each qubit's kernels once, and the names of their products.
    pub fn summary(observables: &[Self]) -> Row {
        let mut factors = vec![Vec::new(); 2];
        for observable in observables {
            for (qubit, listed) in factors.iter_mut().enumerate() {
                if observable.kernels[qubit] == Some(listed.len()) {
                    let factor = observable.factors[qubit];
                    listed.push(row! {
                        "name" => observable.factor_name(qubit),
                        "pauli" => factor.0.to_vec(),
                        "matrix" => to_json(&factor.matrix()),
                    });
                }
            }
        }
        let product = |one: &Self| format!("{}⊗{}", one.factor_name(0), one.factor_name(1));
        row! {
            "factors" => factors,
            "products" => observables.iter().map(product).collect::<Vec<_>>(),
            "settings" => measurement_settings(observables),
        }
    }
}

/// How many pairs of axes, one for each qubit, a laboratory must measure along to get every expectation value.
pub fn measurement_settings(observables: &[Observable]) -> usize {
    let mut wanted: Vec<_> =
        observables.iter().map(|observable| observable.factors.map(|factor| factor.needed_axis())).collect();
    let parallel = |left: &Direction, right: &Direction| left.dot(right).abs() >= libm::cos(ANGLE_TOLERANCE);
    let mut settings: Vec<[Option<Direction>; 2]> = Vec::new();
    wanted.retain(|axes| *axes != [None, None]);
    // Correlations go first, since a one-qubit observable can share the setting of any with its axis.
    for correlations in [true, false] {
        for axes in wanted.iter().filter(|axes| axes.contains(&None) != correlations) {
            let serves = |setting: &[Option<Direction>; 2]| {
                let mut pairs = axes.iter().zip(setting);
                pairs.all(|(axis, set)| axis.is_none_or(|axis| set.is_some_and(|set| parallel(&axis, &set))))
            };
            if settings.iter().any(serves) {
                continue;
            }
            let has_room = |setting: &&mut [Option<Direction>; 2]| {
                (0..2).all(|qubit| axes[qubit].is_none() || setting[qubit].is_none())
            };
            match settings.iter_mut().find(has_room) {
                Some(setting) => *setting = [0, 1].map(|qubit| setting[qubit].or(axes[qubit])),
                None => settings.push(*axes),
            }
        }
    }
    settings.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        circuit::Seed,
        report::Estimate,
        two_qubit::{DensityMatrix, bell_ket},
    };

    fn product(factors: [Factor; 2]) -> Observable {
        Observable { path: 0, kernels: [Some(0); 2], factors }
    }

    fn paulis(names: &str) -> Vec<Observable> {
        let factor =
            |name: u8| Factor([b'I', b'X', b'Y', b'Z'].map(|pauli| f64::from(u8::from(pauli == name))));
        let pair = |pair: &str| product([0, 1].map(|at| factor(pair.as_bytes()[at])));
        names.split(' ').map(pair).collect()
    }

    #[test]
    fn settings_are_shared_wherever_axes_allow() {
        let tomography = "IX IY IZ XI YI ZI XX XY XZ YX YY YZ ZX ZY ZZ";
        for (names, expected) in [("II", 0), ("ZI IZ ZZ", 1), ("XI IY", 1), ("XI YI IZ", 2), (tomography, 9)]
        {
            assert_eq!(measurement_settings(&paulis(names)), expected, "{names}");
        }
        let mut observables = paulis("ZZ ZZ");
        observables[1].factors[0] = Factor([0.7, 0.001, 0.0, -2.0]);
        assert_eq!(measurement_settings(&observables), 1);
        observables[1].factors[0].0[1] = 0.1;
        assert_eq!(measurement_settings(&observables), 2);
    }

    #[test]
    fn estimates_have_the_quantum_mean_and_variance() {
        let mut generator = Seed(1).generator();
        let state = DensityMatrix::random(&mut generator).expectations();
        let factors = [Factor([0.3, -0.5, 0.2, 0.9]), Factor([-0.6, 0.1, 0.8, 0.4])];
        let squares = factors.map(|Factor(c)| {
            Factor([Vector4::from(c).norm_squared(), 2.0 * c[0] * c[1], 2.0 * c[0] * c[2], 2.0 * c[0] * c[3]])
        });
        let (observable, shots, trials) = (product(factors), 50, 20_000);
        let values: Vec<_> =
            (0..trials).map(|_| observable.estimate(&state, shots, &mut generator)).collect();
        let mean = Estimate::mean(
            trials as f64,
            values.iter().sum(),
            values.iter().map(|value| value * value).sum(),
        );
        let exact = observable.expectation(&state);
        assert!((mean.value - exact).abs() < 4.0 * mean.error);
        let variance = (expectation(squares, &state) - exact * exact) / shots as f64;
        assert!((mean.error.powi(2) * trials as f64 / variance - 1.0).abs() < 0.05);
    }

    #[test]
    fn a_certain_outcome_is_estimated_exactly() {
        let state = DensityMatrix::pure(&bell_ket()).expectations();
        for (observable, expected) in paulis("ZZ YY II").iter().zip([1.0, -1.0, 1.0]) {
            assert_eq!(observable.estimate(&state, 1000, &mut Seed(2).generator()), expected);
        }
    }
}
