use super::{verdict::poisson, *};
use crate::{
    circuit::{Generator, Seed},
    two_qubit::{Complex, Direction, Family, Operator, bell_ket, from_expectations, product_expectations},
};
use rand::RngExt;
use rand_distr::StandardNormal;

fn werner(weight: f64) -> DensityMatrix {
    DensityMatrix::pure(&bell_ket()).mixed_with(&DensityMatrix::maximally_mixed(), weight)
}

fn product(directions: [Direction; 2]) -> DensityMatrix {
    DensityMatrix::nearest(&from_expectations(&product_expectations(&directions)))
}

fn direction(rng: &mut Generator) -> Direction {
    Direction::from_fn(|_, _| rng.sample(StandardNormal)).normalize()
}

fn random_product(rng: &mut Generator) -> DensityMatrix {
    product([direction(rng), direction(rng)])
}

fn classical_mixture() -> DensityMatrix {
    product([Direction::z(); 2]).mixed_with(&product([-Direction::z(); 2]), 0.5)
}

fn nine_bases() -> Vec<Setting> {
    Basis::settings(&Vec::from_iter((0..9).map(|index| Basis::pauli([index / 3, index % 3]))))
}

fn usual(bases: usize) -> Vec<Setting> {
    Basis::settings(&Basis::usual(bases))
}

/// All lie on the edge of the separable set, where a false verdict is likeliest.
const SEPARABLE: [fn(&mut Generator) -> DensityMatrix; 9] = [
    |_| product([Direction::z(); 2]),
    random_product,
    |_| product([Direction::new(1.0, 0.0, 1.0).normalize(); 2]),
    |_| classical_mixture(),
    |rng| random_product(rng).mixed_with(&random_product(rng), 0.5),
    |rng| random_product(rng).mixed_with(&random_product(rng), 0.5).mixed_with(&random_product(rng), 0.7),
    |_| werner(1.0 / 3.0),
    // ⟨ZZ⟩ = ⟨XX⟩ = ½, which is the most that two bases allow.
    |_| {
        let along_x = product([Direction::x(); 2]).mixed_with(&product([-Direction::x(); 2]), 0.5);
        classical_mixture().mixed_with(&along_x, 0.5)
    },
    |rng| {
        let theta = rng.random_range(0.1..1.5);
        Family::G2.member([Family::G2.threshold(theta).unwrap(), theta, 0.0]).unwrap()
    },
];

/// Of so many sources, each with one of four sets of settings and one of five brightnesses.
fn false_verdicts(sources: usize, allowance: Allowance, flicker: f64, efficiency: f64) -> usize {
    let (mut rng, plans) = (Seed(1).generator(), [usual(2), usual(3), nine_bases(), tomography_settings()]);
    let is_false = |source: &usize| {
        let (state, weak) = (SEPARABLE[source % 9](&mut rng).expectations(), rng.random_range(0..4));
        let brightness = [30.0, 300.0, 3e3, 1e5, 1e7][source % 5];
        let counts = Tomography::from_settings(&plans[source % 4], |setting| {
            let is_weak = (setting.0[weak / 2].sum() < 0.0) == (weak % 2 == 0);
            let gain = (1.0 + flicker * rng.sample::<f64, _>(StandardNormal))
                * if is_weak { efficiency } else { 1.0 };
            poisson(brightness * gain * setting.chance(&state), &mut rng)
        });
        let fit = counts.fit(allowance);
        if fit.shows_entanglement() {
            println!(
                "state {}, settings {}, brightness {brightness}: χ² = {:.1}",
                source % 9,
                source % 4,
                fit.chi2()
            );
        }
        fit.shows_entanglement()
    };
    let count = (0..sources).filter(is_false).count();
    println!("{allowance:?}, flicker {flicker}, efficiency {efficiency}: {count} of {sources}");
    count
}

#[test]
fn separable_sources_are_seldom_called_entangled() {
    assert!(false_verdicts(2_000, Allowance::DEFAULT, 0.0, 1.0) <= 2);
    assert!(false_verdicts(2_000, Allowance::SHOT_NOISE, 0.0, 1.0) <= 2);
}

#[test]
fn nor_are_they_under_flicker_or_with_a_weak_detector() {
    for (flicker, efficiency) in [(0.05, 1.0), (0.0, 0.85), (0.05, 0.85)] {
        assert!(false_verdicts(2_000, Allowance::DEFAULT, flicker, efficiency) <= 20);
    }
    assert!(false_verdicts(400, Allowance::SHOT_NOISE, 0.05, 1.0) > 8, "without the allowance they are");
}

fn share_proved(state: &DensityMatrix, settings: &[Setting], pairs: f64, runs: usize) -> f64 {
    let mut rng = Seed(2).generator();
    let proves = |_: &usize| {
        Tomography::simulate(state, settings, pairs, &mut rng).fit(Allowance::DEFAULT).shows_entanglement()
    };
    (0..runs).filter(proves).count() as f64 / runs as f64
}

#[test]
fn two_bases_and_a_hundred_pairs_prove_entanglement_and_one_basis_never_does() {
    let share = share_proved(&werner(0.92), &usual(2), 100.0, 1_000);
    println!("proved in {share} of runs");
    assert!(share >= 0.9);
    assert_eq!(share_proved(&werner(1.0), &usual(1), 1e6, 20), 0.0);
}

fn exact(state: &DensityMatrix, settings: &[Setting], brightness: f64) -> Tomography {
    Tomography::from_settings(settings, |setting| brightness * setting.chance(&state.expectations()))
}

#[test]
fn two_bases_give_the_closed_form_and_the_textbook_witness() {
    // The best separable state has ⟨ZZ⟩ = ⟨XX⟩ = ½, so a quarter of its pairs disagree, against the source's 4%.
    for brightness in [50.0, 1e4, 1e9] {
        let counts = exact(&werner(0.92), &usual(2), brightness);
        let expected = 4.0 * brightness * (0.04 * (0.04_f64 / 0.25).ln() + 0.96 * (0.96_f64 / 0.75).ln());
        let fit = counts.fit(Allowance::SHOT_NOISE);
        assert!((fit.chi2() - expected).abs() < 0.03 + 1e-6 * expected, "{} for {expected}", fit.chi2());
        let witness = fit.witness().unwrap();
        for (pauli, coefficient) in witness.coefficients.iter().enumerate() {
            let expected = if pauli == 0 { 1.0 } else { -f64::from(pauli == 5 || pauli == 15) };
            assert!((coefficient - expected).abs() < 2e-3, "{pauli}: {coefficient}");
        }
        assert!((witness.value + 0.84).abs() < 2e-3);
    }
}

#[test]
fn a_witness_is_negative_on_the_counts_and_on_no_product_state() {
    let mut rng = Seed(3).generator();
    for settings in [usual(2), usual(3), nine_bases(), tomography_settings()] {
        let state = werner(1.0).mixed_with(&DensityMatrix::random(&mut rng), 0.9);
        let counts = Tomography::simulate(&state, &settings, 5e3, &mut rng);
        let witness = counts.fit(Allowance::DEFAULT).witness().unwrap();
        assert!(witness.value < -0.1 && witness.coefficients.dot(&state.expectations()) < 0.0);
        for _ in 0..5_000 {
            let product = product_expectations(&[direction(&mut rng), direction(&mut rng)]);
            let by_weights: f64 = settings
                .iter()
                .zip(&witness.weights)
                .map(|(own, weight)| weight * own.chance(&product))
                .sum();
            assert!(by_weights > -1e-3 && (by_weights - witness.coefficients.dot(&product)).abs() < 1e-9);
        }
    }
}

#[test]
fn bases_may_have_unequal_numbers_of_pairs() {
    let state = werner(0.9).expectations();
    let count = |setting: &Setting| setting.chance(&state) * if setting.0[0].z == 0.0 { 200.0 } else { 5e3 };
    let counts = Tomography::from_settings(&usual(2), count);
    let fit = counts.fit(Allowance::DEFAULT);
    assert!(fit.shows_entanglement() && fit.drift.source == DriftSource::Assumed);
}

#[test]
fn spare_settings_measure_the_drift() {
    let (mut rng, state) = (Seed(4).generator(), werner(0.36).expectations());
    for (flicker, source) in
        [(0.0, DriftSource::Measured), (0.02, DriftSource::Measured), (0.2, DriftSource::Raised)]
    {
        let counts = Tomography::from_settings(&nine_bases(), |setting| {
            poisson(
                1e6 * setting.chance(&state) * (1.0 + flicker * rng.sample::<f64, _>(StandardNormal)),
                &mut rng,
            )
        });
        let fit = counts.fit(Allowance::DEFAULT);
        assert_eq!(fit.drift.source, source);
        assert!(flicker > 0.0 || fit.shows_entanglement(), "a steady source proves even slight entanglement");
        assert!((0.6 * flicker..2.5 * flicker + 0.004).contains(&fit.drift.size), "{:?}", fit.drift);
    }
}

fn assess(counts: &Tomography, allowance: Allowance, rng: &mut Generator) -> Assessment {
    let fit = counts.fit(allowance);
    fit.assess(&Vec::from_iter((0..30).map(|_| fit.resample(rng))))
}

#[test]
fn enough_counts_decide_and_the_errors_cover_the_truth() {
    let mut rng = Seed(5).generator();
    for (weight, verdict) in
        [(1.0, Verdict::Entangled), (0.45, Verdict::Entangled), (0.15, Verdict::Separable)]
    {
        for (settings, allowance) in
            [(tomography_settings(), Allowance::SHOT_NOISE), (nine_bases(), Allowance::DEFAULT)]
        {
            let found =
                assess(&Tomography::simulate(&werner(weight), &settings, 4e5, &mut rng), allowance, &mut rng);
            assert_eq!(found.verdict, verdict, "{weight}: {}", found.reason);
            let miss = found.state.smallest_transposed_eigenvalue() - (1.0 - 3.0 * weight) / 4.0;
            assert!(
                miss.abs() < 4.0 * found.eigenvalue_error && found.eigenvalue_error < 0.04,
                "{weight}: {miss}"
            );
        }
    }
}

#[test]
fn only_what_the_settings_fix_has_an_error() {
    let mut rng = Seed(6).generator();
    for (settings, fixed) in
        [(usual(2), [false, false]), (usual(3), [false, true]), (nine_bases(), [true, true])]
    {
        let found = assess(&exact(&werner(0.9), &settings, 1e3), Allowance::DEFAULT, &mut rng);
        assert_eq!([found.eigenvalue_error, found.fidelity_error].map(f64::is_finite), fixed);
    }
    for rows in 1..16 {
        let found = assess(
            &exact(&classical_mixture(), &tomography_settings()[..rows], 1e3),
            Allowance::DEFAULT,
            &mut rng,
        );
        assert_eq!(found.verdict, Verdict::Undecided);
    }
}

#[test]
fn the_fit_finds_any_state_from_ample_counts() {
    let mut rng = Seed(7).generator();
    for _ in 0..20 {
        let state = DensityMatrix::random(&mut rng);
        let counts = Tomography::simulate(&state, &tomography_settings(), 4e9, &mut rng);
        assert!(counts.fit(Allowance::DEFAULT).state().distance(&state) < 1e-3);
    }
}

#[test]
fn following_the_advice_gives_a_proof() {
    let state = werner(0.92);
    let advice = exact(&state, &usual(1), 500.0).fit(Allowance::DEFAULT).advise().unwrap();
    let (name, basis) = advice.basis.unwrap();
    assert!(name == "XX" && advice.pairs < 200.0, "{name}, {}", advice.pairs);
    let count = |setting: &Setting| {
        setting.chance(&state.expectations()) * if setting.0[0].z == 0.0 { advice.pairs } else { 500.0 }
    };
    let both = Tomography::from_settings(&[usual(1), basis.outcomes().into()].concat(), count);
    assert!(both.fit(Allowance::DEFAULT).shows_entanglement());

    let third = exact(&werner(0.48), &usual(2), 2e3).fit(Allowance::DEFAULT).advise().unwrap();
    assert_eq!(third.basis.unwrap().0, "YY");
    assert!(
        exact(&product([Direction::z(); 2]), &usual(1), 500.0).fit(Allowance::DEFAULT).advise().is_none()
    );
}

#[test]
fn learned_bases_undo_local_rotations() {
    let (mut rng, pairs) = (Seed(8).generator(), |state: &_, settings: &[_]| {
        expected_pairs(state, settings, Allowance::DEFAULT)
    });
    let unturned = pairs(&werner(0.9), &usual(2)).unwrap();
    for _ in 0..5 {
        let state = werner(0.9).turned([direction(&mut rng) * 2.0, direction(&mut rng)]);
        let learned = pairs(&state, &Basis::settings(&learn_bases(&state, 2, &mut rng))).unwrap();
        let tomography = pairs(&state, &tomography_settings()).unwrap_or(f64::INFINITY);
        println!("{learned:.0} pairs, against {unturned:.0} unturned and {tomography:.0} for tomography");
        assert!(learned < 1.1 * unturned && 3.0 * learned < tomography);
    }
}

#[test]
fn three_learned_bases_prove_any_entanglement() {
    let mut rng = Seed(9).generator();
    let states: Vec<_> =
        (0..60).map(|_| DensityMatrix::random(&mut rng)).filter(|state| state.negativity() > 0.02).collect();
    for state in &states[..8] {
        let settings = Basis::settings(&learn_bases(state, 3, &mut rng));
        assert!(expected_pairs(state, &settings, Allowance::SHOT_NOISE).is_some_and(|pairs| pairs < 1e5));
    }
}

#[test]
fn the_pairs_needed_give_a_proof_nine_times_in_ten() {
    let (state, settings, mut rng) = (werner(0.9), usual(2), Seed(10).generator());
    let curve = [40.0, 56.0, 80.0, 113.0, 160.0].map(|pairs| {
        let chi2 =
            |_| Tomography::simulate(&state, &settings, pairs, &mut rng).fit(Allowance::DEFAULT).chi2();
        Power::new(pairs, &Vec::from_iter((0..150).map(chi2)))
    });
    let share = share_proved(&state, &settings, pairs_needed(&curve).unwrap().value, 600);
    assert!((share - SURE_ENOUGH).abs() < 0.06, "{share}");
}

#[test]
fn counts_from_a_family_fit_it_and_others_do_not() {
    let mut rng = Seed(11).generator();
    for family in [Family::Werner, Family::G1, Family::G2] {
        let membership = |state: &_, rng: &mut _| {
            Tomography::simulate(state, &tomography_settings(), 8e3, rng)
                .fit(Allowance::DEFAULT)
                .membership(family)
                .unwrap()
        };
        assert!((0..30).all(|_| membership(&family.draw(&mut rng).0, &mut rng).fits), "{family:?}");
        assert!(!membership(&classical_mixture(), &mut rng).fits, "{family:?}");
    }
}

fn diagonal(values: [f64; 4]) -> Operator {
    Operator::from_diagonal(&values.map(Complex::from).into())
}

#[test]
fn a_measured_matrix_may_be_a_little_short_of_a_state() {
    let assess = |matrix: Operator| RoundedMatrix::new(matrix, &|_| 5e-4).assess();
    assert_eq!(assess(diagonal([0.5, 0.0, 0.0, 0.5])).unwrap().verdict, Verdict::Separable);
    let noise = diagonal([0.01, -0.02, 0.0, 0.01]);
    let bell = assess(werner(1.0).matrix() + noise).unwrap();
    assert!(bell.verdict == Verdict::Entangled && bell.reason.contains("negative eigenvalue −0.02"));
    assert_eq!(assess(classical_mixture().matrix() + noise).unwrap().verdict, Verdict::Undecided);
    assert!(assess(werner(1.0).matrix() + noise.scale(5.0)).is_err());
}
