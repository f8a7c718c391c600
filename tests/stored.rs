//! Files as users stored them with a release. Never regenerate these: every later release must open them.

#![cfg(not(target_arch = "wasm32"))]

use entlab::{
    formats::{File, saved},
    limits::Memory,
    pace::Pace,
    report::{self, Report},
    study::{self, Experiment},
};
use serde_json::Value;

/// Each stored report, the data that it read, and its tables that are not a fit's or a network's.
const REPORTS: &[(&str, &[&str], &[&str])] = &[
    ("circuit", &[], CIRCUIT_TABLES),
    ("circuit-haar-noisy", &[], CIRCUIT_TABLES),
    ("circuit-noisy", &[], CIRCUIT_TABLES),
    ("entropy", &[], &["entropy", "purification"]),
    ("entropy-haar", &[], &["entropy", "calibration"]),
    ("entropy-noisy", &[], &["entropy", "purification", "calibration"]),
    ("complexity", &[], &["complexity"]),
    ("learnability", &[], &["learnability"]),
    ("transfer", &[], &["transfer"]),
    ("critical", &[], &["scaling", "exact_scaling"]),
    ("critical-haar", &[], &["scaling"]),
    ("observables", &[], &[]),
    ("decode", &["ensemble-1.zip", "ensemble-1-shots.zip"], &["entropy", "scaling", "score"]),
    ("collapse", &["scaling.csv"], &["scaling"]),
    ("state", &["pairs.csv"], &["counts", "matrix"]),
];

const CIRCUIT_TABLES: &[&str] = &["circuit", "steps", "measurements", "shots", "trajectory"];

/// The light-cone box now wraps round a ring, and which points a fit takes is the fit's choice.
const CHANGED_COLUMNS: &[&str] = &["box_from", "fitted"];

fn stored(name: &str) -> File {
    File::new(name, std::fs::read(format!("tests/stored/{name}")).unwrap())
}

fn open(name: &str) -> Report {
    saved::open(&stored(&format!("reports/{name}-1.json")), "a report", report::FORMAT).unwrap()
}

#[test]
fn every_stored_report_opens_and_draws() {
    for (name, ..) in REPORTS {
        let figures = study::figures(&open(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let has_points =
            figures.iter().flat_map(|figure| &figure.series).any(|series| !series.points.is_empty());
        assert_eq!(has_points, !name.starts_with("circuit"), "{name}");
    }
}

#[test]
fn every_stored_link_gives_the_same_numbers() {
    for &(name, data, tables) in REPORTS {
        let (then, data) = (open(name), Vec::from_iter(data.iter().map(|name| stored(name))));
        let experiment = Experiment::new(&then.link, &data, Memory::DEFAULT).unwrap();
        if tables.is_empty() {
            continue;
        }
        let now = pollster::block_on(experiment.run(&Pace::unattended())).unwrap();
        // A state is found by iteration, which may stop a little elsewhere.
        let is_near = |old: &Value, new: &Value| {
            name == "state"
                && old.as_f64().zip(new.as_f64()).is_some_and(|(old, new)| (old - new).abs() < 1e-6)
        };
        for table in tables {
            assert!(
                !then.table(table).is_empty() && then.table(table).len() == now.table(table).len(),
                "{name} {table}"
            );
            for (old, new) in then.table(table).iter().zip(now.table(table)) {
                for (column, cell) in old.as_object().unwrap() {
                    let is_kept = new.get(column).is_some_and(|own| own == cell || is_near(cell, own));
                    // The first release left the exact entropy empty under noise.
                    let is_new = name == "entropy-noisy" && column.starts_with("exact") && cell.is_null();
                    assert!(
                        is_kept || is_new || CHANGED_COLUMNS.contains(&column.as_str()),
                        "{name} {table} {column}: {old}, {new}"
                    );
                }
            }
        }
    }
}
