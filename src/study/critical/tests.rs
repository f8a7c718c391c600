use super::{Critical, job::Sums};
use crate::{
    circuit::Brickwork,
    report::{Report, Row},
    settings::Settings,
    study::{Study, figures, run_for_test},
};

fn run(settings: &str) -> Report {
    run_for_test(&format!("study=critical&{settings}"), &[]).unwrap()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].as_f64().unwrap_or_else(|| panic!("{column} is empty in {row}"))
}

#[test]
fn parity_learns_every_purified_circuit_and_so_gives_the_exact_fit() {
    let report = run("L=4,8,16&p=0.1,0.13,0.16,0.19,0.22&circuits=500");
    assert_eq!(report.table("scaling"), report.table("exact_scaling"));
    let fit = &report.table("fit")[0];
    let [p_c, error] = ["p_c", "p_c_err"].map(|name| fit[name].as_f64().unwrap());
    assert!((p_c - 0.16).abs() < 4.0 * error && error < 0.01, "{fit}");
    assert!(fit["source"] == "learned" && fit["p_c"] == report.table("exact_fit")[0]["p_c"]);
}

#[test]
fn the_first_decay_rate_has_its_closed_form() {
    let report = run("protocol=rate&L=16&p=0.2,0.5&circuits=20000&decoder=none");
    for row in report.table("scaling") {
        let [p, rate, error] = ["p", "y", "y_err"].map(|name| row[name].as_f64().unwrap());
        assert!((rate + (1.0 - 0.8 * p - 0.2 * p * p).ln()).abs() < 4.0 * error, "{row}");
    }
    assert_eq!(report.table("scaling").len(), 2);
}

#[test]
fn the_papers_protocol_keeps_its_numbers_and_maps_and_marks_them_as_its_own() {
    let report = run("protocol=rate&reading=2&decoder=none");
    let (fit, figures) = (&report.table("fit")[0], figures(&report).unwrap());
    // As the first release gave them.
    assert!(
        (number(fit, "p_c") - 0.118).abs() < 5e-4 && (number(fit, "p_c_err") - 0.013).abs() < 5e-4,
        "{fit}"
    );
    assert!(
        fit["status"] == "paper-method" && figures[1].caption.contains("no estimate of the critical point")
    );
    assert!(figures[0].guides.is_empty());
    let maps: Vec<_> = figures.iter().filter_map(|figure| figure.heatmap.as_ref()).collect();
    assert_eq!(maps.len(), 8);
    assert!(maps.iter().all(|map| map.values.len() == map.xs.len() * map.ys.len()));
}

#[test]
fn what_is_no_result_is_empty_and_the_figure_says_why() {
    for (settings, status, reason) in [
        ("p=0.2,0.22,0.24,0.26&decoder=none", "no-crossing", "do not cross"),
        ("start=product&decoder=none", "not-scale-free", "start=scrambled"),
        ("circuits=1", "too-little-data", "too little data"),
        ("L=16,32&tau=0.125&circuits=300&window=cone&p=0.3,0.4,0.5,0.6", "bounds", "missed circuits"),
    ] {
        let report = run(settings);
        let (fit, figures) = (&report.table("fit")[0], figures(&report).unwrap());
        assert_eq!(fit["status"], status);
        assert!(
            ["p_c", "p_c_err", "p_c_stat", "nu", "z"].iter().all(|column| fit[column].is_null()),
            "{fit}"
        );
        assert!(report.notes[0].contains(reason) && figures[0].caption.contains(reason), "{settings}");
        assert!(figures[0].guides.is_empty() && figures.iter().all(|figure| figure.id != "collapse"));
    }
}

#[test]
fn with_many_circuits_the_errors_cover_the_bias_of_small_rings() {
    let report = run("circuits=20000&decoder=none");
    let fit = &report.table("fit")[0];
    for (name, published) in [("p_c", 0.15995), ("nu", 1.26)] {
        let [value, error, noise] = ["", "_err", "_stat"].map(|end| number(fit, &format!("{name}{end}")));
        assert!((value - published).abs() < 2.0 * error && noise < error && error < value / 8.0, "{fit}");
    }
    let drift = figures(&report).unwrap().into_iter().find(|figure| figure.id == "drift").unwrap();
    assert_eq!((drift.series[0].points.len(), drift.series[1].points[0].y), (2, number(fit, "p_c")));
}

/// Counts of mixed circuits as they would be if times scaled as L^`z`.
fn fit_of_exponentials(z: f64) -> Report {
    let study = Critical::read(&mut Settings::new("critical", vec![("z".into(), "auto".into())])).unwrap();
    let sums = |template: &Brickwork| {
        let width = template.width as f64;
        let x = (template.rate - 0.16) * width.powf(0.8);
        let rate = 0.3 * (x + x.hypot(1.0)) / width.powf(z);
        let mixed = |quarter: u32| 1e6 * (-rate * f64::from(quarter) * width).exp();
        Sums { exact: (0..=4).map(|quarter| mixed(quarter) as u64).collect(), ..Sums::default() }
    };
    let templates = study.templates();
    let (sums, mut report) = (Vec::from_iter(templates.iter().map(sums)), Report::default());
    super::report::write(&study, &Vec::from_iter(templates.iter().zip(&sums)), &mut report);
    report
}

#[test]
fn z_follows_the_data() {
    for z in [0.8, 1.0, 1.25] {
        let report = fit_of_exponentials(z);
        let fit = &report.table("rate_fit")[0];
        assert!(
            (number(fit, "z") - z).abs() < 2.0 * number(fit, "z_err") && number(fit, "z_err") < 0.02,
            "{fit}"
        );
        assert!(z != 1.0 || report.table("fit")[0]["z"] == fit["z"]);
    }
}

#[test]
fn settings_that_would_mislead_are_refused() {
    for (settings, name) in [
        ("shots=50", "shots"),
        ("gates=haar&decoder=mlp", "decoder"),
        ("gates=haar&protocol=rate", "protocol"),
        ("decoder=none&readout=0.01", "readout"),
        ("protocol=rate&L=32,40", "tau"),
        ("z=0.9", "z"),
        ("z=auto&gates=haar", "z"),
        ("z=auto&L=6,8&tau=1", "tau"),
        ("p_from=0.2&p_to=0.1", "p_to"),
    ] {
        let error = run_for_test(&format!("study=critical&{settings}"), &[]).unwrap_err();
        assert_eq!(error.setting.as_deref(), Some(name), "{error}");
    }
}

/// p_c or ν from a table of fits, with its error.
fn fitted(report: &Report, table: &str, name: &str) -> [f64; 2] {
    let fit = &report.table(table)[0];
    [name, &format!("{name}_err")].map(|column| fit[column].as_f64().unwrap_or_else(|| panic!("{fit}")))
}

#[test]
fn the_ising_chain_has_the_critical_point_of_percolation() {
    let report = run("protocol=tripartite&gates=ising&L=8,16,32&circuits=2500");
    for (name, exact, precision) in [("p_c", 0.5, 0.01), ("nu", 4.0 / 3.0, 0.5)] {
        let [value, error] = fitted(&report, "fit", name);
        assert!((value - exact).abs() < 3.0 * error && error < precision, "{name} = {value} ± {error}");
    }
}

#[test]
fn the_chain_and_a_decoder_see_one_transition() {
    let report = run(
        "protocol=tripartite&L=8,16,32&p=0.1,0.13,0.16,0.19,0.22&circuits=2000&start=scrambled&decoder=parity",
    );
    let ([own, own_error], [learned, error]) =
        (fitted(&report, "fit", "p_c"), fitted(&report, "learned_fit", "p_c"));
    assert!((own - learned).abs() < 3.0 * own_error.hypot(error) && error < 0.01, "{own}, {learned}");
    assert!(figures(&report).unwrap().iter().any(|figure| figure.id == "learned"));
}
