use super::*;
use crate::{analysis::fit::gaussian, circuit::Seed};

const TRUTH: Scaling = Scaling { p_c: 0.163, nu: 1.3, y_exponent: 0.0 };

/// Four sizes and `count` values of p from `first` on, about a known master curve.
fn synthetic(truth: Scaling, [first, step]: [f64; 2], count: u32, error: f64, seed: u64) -> Vec<Sample> {
    let mut rng = Seed(seed).generator();
    let mut samples = Vec::new();
    for size in [12.0_f64, 16.0, 24.0, 32.0] {
        for x in (0..count).map(|index| first + step * f64::from(index)) {
            let master = 1.0 / (1.0 + (1.0 + 4.0 * (x - truth.p_c) * size.powf(1.0 / truth.nu)).exp());
            let gain = size.powf(-truth.y_exponent);
            samples.push(Sample {
                size,
                x,
                y: (master + error * gaussian(&mut rng)) * gain,
                error: error * gain,
            });
        }
    }
    samples
}

fn near(estimate: Estimate, truth: f64, errors: f64) -> bool {
    (estimate.value - truth).abs() <= errors * estimate.error
}

#[test]
fn its_intervals_cover_the_truth_about_two_times_in_three() {
    let trials = 200;
    let mut covered = [0, 0];
    for seed in 0..trials {
        let analysis = Analysis::new(synthetic(TRUTH, [0.13, 0.01], 7, 0.008, seed), Ansatz::default());
        let [p_c, nu, _] = analysis.estimates().unwrap();
        covered[0] += u64::from(near(p_c, TRUTH.p_c, 1.0));
        covered[1] += u64::from(near(nu, TRUTH.nu, 1.0));
    }
    println!("covered {covered:?} of {trials}");
    // 68% of 200 is 136, with a standard deviation of 6.6.
    assert!(covered.iter().all(|count| (116..=156).contains(count)), "{covered:?}");
}

#[test]
fn it_recovers_three_exponents_from_wide_data_with_and_without_a_window() {
    for (seed, (nu, y_exponent)) in [(0.7, 0.125), (1.3, -1.75), (2.4, 0.5)].into_iter().enumerate() {
        let truth = Scaling { nu, y_exponent, ..TRUTH };
        for window in [Ansatz::default().window, [-1.0, 0.8]] {
            let ansatz = Ansatz { y_exponent: Ansatz::FREE_EXPONENT, window, ..Ansatz::default() };
            let samples = synthetic(truth, [0.06, 0.004], 60, 0.001, seed as u64);
            let found = Analysis::new(samples, ansatz).estimates().unwrap();
            for (estimate, truth) in found.into_iter().zip([truth.p_c, nu, y_exponent]) {
                assert!(near(estimate, truth, 4.0) && estimate.error < 0.03, "{found:?}");
            }
        }
    }
}

#[test]
fn the_drift_shows_a_smallest_size_that_is_out_of_line() {
    let mut samples = synthetic(TRUTH, [0.13, 0.005], 13, 0.002, 4);
    samples.iter_mut().filter(|sample| sample.size == 12.0).for_each(|sample| sample.y -= 0.02);
    let analysis = Analysis::new(samples, Ansatz::default());
    let [all, rest] = [analysis.estimates(), analysis.without_smallest()].map(|found| found.unwrap()[0]);
    assert!(near(rest, TRUTH.p_c, 3.0) && !near(rest, all.value, 3.0));
}

#[test]
fn without_errors_the_scatter_stands_in() {
    let mut samples = synthetic(TRUTH, [0.13, 0.005], 13, 0.004, 1);
    let with = Analysis::new(samples.clone(), Ansatz::default()).estimates().unwrap()[0];
    samples.iter_mut().for_each(|sample| sample.error = 0.0);
    let without = Analysis::new(samples, Ansatz::default()).estimates().unwrap()[0];
    assert!(near(without, with.value, 0.1) && (0.6..1.1).contains(&(without.error / with.error)));
}

#[test]
fn what_is_no_result_is_written_as_none() {
    let one_phase = synthetic(TRUTH, [0.17, 0.01], 7, 0.004, 2);
    let one_size = one_phase[..7].to_vec();
    let good = synthetic(TRUTH, [0.13, 0.01], 7, 0.004, 3);
    for (samples, ansatz, status) in [
        (one_phase, Ansatz::default(), "no-crossing"),
        (one_size, Ansatz::default(), "too-few-points"),
        (Vec::new(), Ansatz::default(), "too-few-points"),
        (good.clone(), Ansatz { window: [5.0, 6.0], ..Ansatz::default() }, "too-few-points"),
        (good, Ansatz { nu: [2.0, 3.0], ..Ansatz::default() }, "on-edge"),
    ] {
        let analysis = Analysis::new(samples, ansatz);
        assert_eq!(analysis.status().0, status);
        assert!(analysis.estimates().is_none() && analysis.status().1.is_some());
    }
}

#[test]
fn the_papers_method_recovers_a_cubic_and_its_dynamical_exponent() {
    let mut samples = synthetic(TRUTH, [0.1, 0.02], 7, 0.0, 0);
    for sample in &mut samples {
        let x = (sample.x - 0.15) * sample.size.powf(0.9 / 1.4);
        sample.y = (2.0 + x + 0.2 * x * x + 0.1 * x * x * x) / sample.size.powf(0.9);
        sample.error = 1e-4 * sample.y;
    }
    let ansatz = Ansatz { method: Method::Paper, y_exponent: [0.5, 1.5], ..Ansatz::default() };
    let found = Analysis::new(samples, ansatz).fit.unwrap().parameters;
    assert!(
        found.iter().zip([0.15, 1.4, 0.9]).all(|(found, truth)| (found - truth).abs() < 1e-3),
        "{found:?}"
    );
}
