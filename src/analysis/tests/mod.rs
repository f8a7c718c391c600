mod synthetic;

use super::*;
use crate::circuit::Seed;
use rand::RngExt;
use synthetic::{BIASED, CLEAN, Kind, NO_TRANSITION};

/// What the fitter made of some tables.
#[derive(Debug, Default)]
struct Score {
    tables: u32,
    ok: u32,
    /// Of those, the ones whose p_c, and whose ν, is within two errors of the truth.
    covered: [u32; 2],
}

impl Score {
    fn of(kinds: &[Kind], each: u64) -> Self {
        let mut score = Self::default();
        for table in kinds.iter().flat_map(|kind| (0..each).map(|index| kind.table(index))) {
            let analysis = Analysis::new(table.points, &table.ansatz);
            assert_eq!(analysis.solution.is_some(), analysis.status == FitStatus::Ok);
            score.tables += 1;
            let Some(Solution { parameters, .. }) = analysis.solution else { continue };
            score.ok += 1;
            for (index, truth) in [table.p_c, table.nu].into_iter().enumerate() {
                score.covered[index] += u32::from(is_near(parameters[index], truth, 2.0));
            }
        }
        score
    }

    fn covers(&self, share: f64) -> bool {
        self.covered.iter().all(|&covered| f64::from(covered) >= share * f64::from(self.ok))
    }
}

fn is_near(parameter: Parameter, truth: f64, errors: f64) -> bool {
    (parameter.value - truth).abs() <= errors * parameter.error
}

fn analyse(kind: Kind, index: u64, change: impl Fn(&mut Ansatz)) -> Analysis {
    let mut table = kind.table(index);
    change(&mut table.ansatz);
    Analysis::new(table.points, &table.ansatz)
}

#[test]
fn clean_tables_give_results_that_cover_the_truth() {
    let score = Score::of(&CLEAN, 24);
    assert!(20 * score.ok >= 19 * score.tables && score.covers(0.9), "{score:?}");
}

#[test]
fn errors_cover_a_correction_to_scaling_and_a_sweep_that_is_too_wide() {
    let score = Score::of(&[Kind::Factor, Kind::WideSweep], 40);
    assert!(10 * score.ok >= 9 * score.tables && score.covers(0.9), "{score:?}");
}

#[test]
fn tables_without_a_transition_give_no_result() {
    let score = Score::of(&NO_TRANSITION, 12);
    assert!(50 * score.ok <= score.tables, "{score:?}");
}

/// The median of each error over that of the plain fit, which is statistical alone.
fn widening(kind: Kind, tables: u64) -> [f64; 2] {
    let ratios = |index| {
        let table = kind.table(index);
        let analysis = Analysis::new(table.points, &table.ansatz);
        let (fit, solution) = analysis.fit.zip(analysis.solution)?;
        let plain = Fit::search(fit.samples, &table.ansatz)?.estimates();
        Some([0, 1].map(|index| solution.parameters[index].error / plain[index].error))
    };
    let ratios = Vec::from_iter((0..tables).filter_map(ratios));
    [0, 1].map(|index| quantile(&ascending(ratios.iter().map(|ratio| ratio[index]).collect()), 0.5))
}

#[test]
fn clean_tables_pay_less_than_a_doubling_of_their_errors() {
    let ratios = widening(Kind::Clean, 40);
    assert!(ratios.iter().all(|ratio| (1.0..2.0).contains(ratio)), "{ratios:?}");
}

/// The table in docs/fitter.md.
#[test]
#[ignore = "takes a minute"]
fn calibration() {
    let mut all = Score::default();
    for kind in CLEAN.into_iter().chain(BIASED).chain(NO_TRANSITION) {
        let score = Score::of(&[kind], 200);
        println!("{kind:?}: {score:?}");
        assert!(!CLEAN.contains(&kind) || score.ok >= 190);
        assert!(!NO_TRANSITION.contains(&kind) || score.ok <= 4);
        all.ok += score.ok;
        all.covered = [0, 1].map(|index| all.covered[index] + score.covered[index]);
    }
    println!("{all:?}; clean errors widen by {:.2?}", widening(Kind::Clean, 200));
    assert!(all.covers(0.9));
}

#[test]
fn each_failure_has_its_own_status() {
    use FitStatus::*;
    let p = |p| move |ansatz: &mut Ansatz| ansatz.window.p = p;
    assert_eq!(analyse(Kind::OnePhase, 1, |_| ()).status, NoCrossing);
    assert_eq!(analyse(Kind::OneSample, 1, |_| ()).status, TooLittleData);
    assert_eq!(analyse(Kind::NotScaleFree, 3, |_| ()).status, NotScaleFree);
    assert_eq!(analyse(Kind::WideSweep, 3, p([-9.0, 9.0])).status, PoorFit);
    assert_eq!(analyse(Kind::Clean, 1, p([0.24, 0.26])).status, TooFewPoints);
    assert_eq!(analyse(Kind::Clean, 1, |ansatz| ansatz.window.scaled = [50.0, 60.0]).status, TooFewPoints);
    assert_eq!(
        analyse(Kind::OrderParameter, 1, |ansatz| ansatz.y_exponent = [0.26, 1.0]).solution.map(|_| ()),
        None
    );
    assert_eq!(Analysis::new(Vec::new(), &Ansatz::default()).status, TooFewPoints);
}

#[test]
fn a_window_that_the_user_sets_is_kept_and_one_that_is_too_wide_is_narrowed() {
    let chosen = analyse(Kind::WideSweep, 3, |_| ()).fit.unwrap().window();
    assert!(chosen[0] > 0.15 && chosen[0] < 0.25 && chosen[1] > 0.35, "{chosen:?}");
    let set = analyse(Kind::WideSweep, 3, |ansatz| ansatz.window.p = [0.24, 0.36]);
    let inside = set.points.iter().filter(|point| (0.24..=0.36).contains(&point.x)).count();
    assert_eq!((set.status, set.fit.unwrap().samples.len()), (FitStatus::Ok, inside));
}

#[test]
fn the_result_does_not_depend_on_the_units_or_the_order_of_the_points() {
    let table = Kind::Factor.table(1);
    let [p_c, nu, _] = Analysis::new(table.points.clone(), &table.ansatz).solution.unwrap().parameters;
    let convert = |point: &Point| Point {
        x: 5.0 - 100.0 * point.x,
        y: 1e-6 * point.y,
        error: point.error.map(|error| 1e-6 * error),
        ..*point
    };
    let points = table.points.iter().rev().map(convert).collect();
    let [other_p_c, other_nu, _] = Analysis::new(points, &table.ansatz).solution.unwrap().parameters;
    assert!(is_near(p_c, (5.0 - other_p_c.value) / 100.0, 0.1) && is_near(nu, other_nu.value, 0.1));
    assert!((other_p_c.error / p_c.error / 100.0 - 1.0).abs() < 0.1);
}

#[test]
fn ragged_and_extreme_tables_end_in_a_status_and_never_in_a_result_that_is_not_finite() {
    for seed in 0..150 {
        let rng = &mut Seed(seed).generator();
        let mut pick = |values: &[f64]| values[rng.random_range(0..values.len())];
        let (scale, noise, slope) =
            (pick(&[1e-200, 1.0, 1.0, 1e200]), pick(&[0.0, 1e-3, 1.0]), pick(&[0.0, 1.0, 99.0]));
        let mut points = Vec::new();
        for size in [1e-3, 1.0, 8.0, 9.0, 64.0, 1e12] {
            for step in 0..pick(&[0.0, 0.0, 1.0, 2.0, 4.0, 9.0]) as u8 {
                let x = f64::from(step) + pick(&[0.0, 0.0, 1e-9, 0.5]);
                let y = scale
                    * ((slope * (x - 2.0) * f64::sqrt(size) / 20.0).tanh() + noise * pick(&[-1.0, 0.0, 0.7]));
                let error =
                    Some(scale * pick(&[-1.0, 0.0, noise, noise, noise])).filter(|error| *error >= 0.0);
                points.push(Point { size, x, y, error, samples: None });
            }
        }
        let method = [Method::Weighted, Method::Subtracted, Method::Paper][seed as usize % 3];
        let y_exponent = if seed % 2 == 0 { [0.0; 2] } else { Ansatz::FREE_EXPONENT };
        let analysis = Analysis::new(points, &Ansatz { method, y_exponent, ..Ansatz::default() });
        analysis.collapse();
        if analysis.status == FitStatus::Ok {
            let parameters = analysis.solution.unwrap().parameters;
            assert!(
                parameters.iter().all(|found| (found.value + found.error + found.statistical).is_finite()),
                "{seed}"
            );
        }
    }
}

#[test]
fn a_share_of_known_samples_without_an_error_gets_the_binomial_one() {
    let point = |x, y, error| Point { size: 8.0, x, y, error, samples: Some(98.0) };
    let weighed =
        weights::weigh(&[point(0.1, 1.0, Some(0.0)), point(0.2, 0.5, Some(0.04)), point(0.3, 0.5, None)]);
    for (sample, variance) in weighed.iter().zip([0.99 * 0.01 / 98.0, 0.0016, 0.25 / 98.0]) {
        assert!((sample.error.powi(2) - variance).abs() < 1e-12, "{sample:?}");
    }
}

#[test]
fn only_a_grid_that_was_rounded_widens_the_errors() {
    let is_widened = |rates: [f64; 5]| {
        allow_for_rounding(&mut rates.map(|x| Point {
            size: 8.0,
            x,
            y: 50.0 * x,
            error: Some(0.001),
            samples: None,
        }))
    };
    assert!(is_widened([0.2, 0.213, 0.225, 0.237, 0.25]));
    assert!(!is_widened([0.2, 0.2125, 0.225, 0.2375, 0.25]) && !is_widened([0.1, 0.13, 0.15, 0.18, 0.2]));
}

#[test]
fn the_papers_method_recovers_a_cubic_and_its_dynamical_exponent() {
    let mut points = Kind::Clean.table(0).points;
    for point in &mut points {
        let x = (point.x - 0.15) * point.size.powf(0.9 / 1.4);
        point.y = (2.0 + x + 0.2 * x * x + 0.1 * x * x * x) / point.size.powf(0.9);
        point.error = Some(1e-4 * point.y);
    }
    let ansatz = Ansatz { method: Method::Paper, y_exponent: [0.5, 1.5], ..Ansatz::default() };
    let found = Analysis::new(points, &ansatz).fit.unwrap().scaling();
    let misses = [found.p_c - 0.15, found.nu - 1.4, found.y_exponent - 0.9];
    assert!(misses.iter().all(|miss| miss.abs() < 1e-3), "{found:?}");
}
