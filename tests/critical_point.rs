//! Scaling tables that have misled a fit, through `study=collapse`.

#![cfg(not(target_arch = "wasm32"))]

use entlab::{
    formats::File,
    limits::Memory,
    pace::Pace,
    report::Report,
    study::{self, Experiment},
};

fn fit(settings: &str, file: File) -> Report {
    let experiment =
        Experiment::new(&format!("study=collapse&{settings}"), &[file], Memory::DEFAULT).unwrap();
    pollster::block_on(experiment.run(&Pace::unattended())).unwrap()
}

fn case(name: &str) -> File {
    File::new(format!("{name}.csv"), std::fs::read(format!("tests/cases/scaling/{name}.csv")).unwrap())
}

/// p_c and ν are within two errors of the truth, and p_c's error is under `most`.
fn assert_finds(report: &Report, truth: [f64; 2], most: f64) {
    let row = &report.table("fit")[0];
    for (name, truth, most) in [("p_c", truth[0], most), ("nu", truth[1], 0.25)] {
        let [value, error] = ["", "_err"].map(|end| row[format!("{name}{end}")].as_f64().unwrap_or(f64::NAN));
        assert!((value - truth).abs() <= 2.0 * error && error < most, "{row}");
    }
}

#[test]
fn each_table_with_a_transition_gives_it() {
    for (name, truth, most) in [
        ("crossing_no_errors", [0.3, 4.0 / 3.0], 0.001),
        ("crossing_precise", [0.2603, 4.0 / 3.0], 0.0001),
        ("zero_errors", [0.25, 4.0 / 3.0], 0.015),
        ("wide_sweep", [0.25, 4.0 / 3.0], 0.001),
        ("correction", [0.4, 1.0], 0.008),
    ] {
        assert_finds(&fit("", case(name)), truth, most);
    }
}

#[test]
fn each_table_without_one_says_why_in_its_row_and_its_figure() {
    for (name, settings, status) in [
        ("flat_no_errors", "", "no-crossing"),
        ("bounds", "", "bounds"),
        ("bounds", "y_exponent=fit", "bounds"),
        ("wide_sweep", "p_from=0&p_to=1", "poor-fit"),
    ] {
        let report = fit(settings, case(name));
        let (row, figures) = (&report.table("fit")[0], study::figures(&report).unwrap());
        assert!(row["status"] == status && row["p_c"].is_null() && row["nu"].is_null(), "{row}");
        assert!(row["message"] == figures[0].caption && figures.iter().all(|figure| figure.id != "collapse"));
    }
}

#[test]
fn a_window_that_the_fit_chose_is_reported_and_drawn() {
    let report = fit("", case("wide_sweep"));
    let row = &report.table("fit")[0];
    assert!(row["p_from"] == 0.2 && row["p_to"] == 0.3 && row["message"].is_string(), "{row}");
    let is_marked =
        |point: &entlab::report::Row| point["fitted"] == (0.2..=0.3).contains(&point["p"].as_f64().unwrap());
    assert!(report.table("scaling").iter().all(is_marked));
    assert_eq!(
        Vec::from_iter(study::figures(&report).unwrap()[0].guides.iter().skip(1).map(|guide| guide.at)),
        [0.2, 0.3]
    );
}

#[test]
fn an_entropy_collapses_once_its_value_at_p_c_is_subtracted() {
    let lift =
        |line: &str| match Vec::from_iter(line.split(',').filter_map(|cell| cell.parse::<f64>().ok()))[..] {
            [size, p, y, error] => format!("{size},{p},{},{error}\n", y + 1.5 * size.ln()),
            _ => format!("{line}\n"),
        };
    let text: String = String::from_utf8(case("crossing_precise").bytes).unwrap().lines().map(lift).collect();
    let refused = fit("", File::new("entropy.csv", text.clone()));
    assert!(refused.table("fit")[0]["p_c"].is_null() && refused.notes[0].contains("subtract=critical"));
    let report = fit("subtract=critical", File::new("entropy.csv", text));
    assert_finds(&report, [0.2603, 4.0 / 3.0], 0.001);
    // The table was tanh(−x) before it was lifted.
    let collapse = study::figures(&report).unwrap().remove(1);
    assert!(
        collapse.series.iter().flat_map(|series| &series.points).all(|at| (at.y + at.x.tanh()).abs() < 0.01)
    );
}
