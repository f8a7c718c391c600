use super::*;
use crate::{
    circuit::Seed,
    two_qubit::{Complex, bell_ket},
};
use rand_distr::StandardNormal;

fn product(first: [Complex; 2], second: [Complex; 2]) -> Ket {
    Ket::from_fn(|index, _| first[index / 2] * second[index % 2])
}

/// Every pair of the first `letters` of H, V, D, R, A and L. `brightness` is the count of a certain outcome.
fn measure(state: &DensityMatrix, letters: usize, brightness: f64, rng: &mut Generator) -> Tomography {
    let (o, l, i) = (Complex::from(0.0), Complex::from(1.0), Complex::i());
    let polarisations = &[[l, o], [o, l], [l, l], [l, -i], [l, -l], [l, i]][..letters];
    let mut counts = Vec::new();
    for ket in polarisations.iter().flat_map(|&a| polarisations.iter().map(move |&b| product(a, b))) {
        let mean = brightness * (DensityMatrix::pure(&ket).matrix() * state.matrix()).trace().re;
        counts.push(Count {
            ket,
            exposure: 1.0,
            count: Poisson::new(mean).map_or(0.0, |poisson| rng.sample(poisson)),
        });
    }
    Tomography::new(&counts).unwrap()
}

fn werner(weight: f64) -> DensityMatrix {
    DensityMatrix::pure(&bell_ket()).mixed_with(&DensityMatrix::maximally_mixed(), weight)
}

fn random_product(rng: &mut Generator) -> DensityMatrix {
    let mut qubit = || [(); 2].map(|()| Complex::new(rng.sample(StandardNormal), rng.sample(StandardNormal)));
    DensityMatrix::pure(&product(qubit(), qubit()))
}

fn basis_state(index: usize) -> DensityMatrix {
    DensityMatrix::pure(&Ket::from_fn(|row, _| f64::from(row == index).into()))
}

/// All lie on the edge of the separable set, where a false verdict is likeliest.
#[test]
fn separable_states_are_called_entangled_less_than_once_in_a_hundred() {
    type Draw = fn(&mut Generator) -> DensityMatrix;
    let kinds: [(&str, Draw); 6] = [
        ("HH", |_| basis_state(0)),
        ("pure product", random_product),
        ("HH and VV", |_| basis_state(0).mixed_with(&basis_state(3), 0.5)),
        ("two products", |rng| random_product(rng).mixed_with(&random_product(rng), 0.5)),
        ("three products", |rng| {
            random_product(rng).mixed_with(&random_product(rng), 0.5).mixed_with(&random_product(rng), 0.7)
        }),
        ("Werner at 1/3", |_| werner(1.0 / 3.0)),
    ];
    let (mut rng, trials) = (Seed(1).generator(), 600);
    for (name, draw) in kinds {
        let is_false = |trial: &usize| {
            let (letters, brightness) = ([4, 6][trial % 2], [50.0, 2e3, 1e6][trial % 3]);
            measure(&draw(&mut rng), letters, brightness, &mut rng).fit().shows_entanglement()
        };
        let false_verdicts = (0..trials).filter(is_false).count();
        println!("{name}: {false_verdicts} of {trials}");
        assert!(100 * false_verdicts <= trials, "{name}: {false_verdicts} of {trials}");
    }
}

#[test]
fn enough_counts_decide_and_the_errors_cover_the_truth() {
    let mut rng = Seed(2).generator();
    for (weight, verdict) in
        [(1.0, Verdict::Entangled), (0.42, Verdict::Entangled), (0.2, Verdict::Separable)]
    {
        for letters in [4, 6] {
            let tomography = measure(&werner(weight), letters, 4e4, &mut rng);
            let fit = tomography.fit();
            let resampled: Vec<DensityMatrix> =
                (0..30).map(|_| tomography.resample(&fit, &mut rng)).collect();
            let found = fit.assess(&resampled);
            assert_eq!((found.verdict, fit.dispersion), (verdict, 1.0));
            let miss = found.state.smallest_transposed_eigenvalue() - (1.0 - 3.0 * weight) / 4.0;
            assert!(
                miss.abs() < 4.0 * found.eigenvalue_error && found.eigenvalue_error < 0.01,
                "{weight}: {miss}"
            );
        }
    }
}

#[test]
fn the_fit_finds_any_state_from_ample_counts() {
    let mut rng = Seed(3).generator();
    for _ in 0..20 {
        let state = DensityMatrix::random(&mut rng);
        assert!(measure(&state, 4, 1e9, &mut rng).fit().state.distance(&state) < 1e-3);
    }
}

#[test]
fn too_few_settings_are_refused() {
    let counts = vec![Count { ket: bell_ket(), exposure: 1.0, count: 9.0 }; 16];
    assert!(Tomography::new(&counts).err().unwrap().contains("fix only 1 of the 16"));
}
