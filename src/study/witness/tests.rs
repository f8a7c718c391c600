use crate::{
    formats::File,
    report::Report,
    study::{figures, run_for_test},
};

fn run(settings: &str) -> Report {
    run_for_test(&format!("study=witness&{settings}"), &[]).unwrap()
}

fn pairs(report: &Report, plan: &str) -> f64 {
    let row = report.table("plans").iter().find(|row| row["plan"] == plan).unwrap();
    row["pairs"].as_f64().unwrap_or(f64::INFINITY)
}

#[test]
fn learned_bases_need_no_more_pairs_than_aligned_ones_and_far_fewer_than_tomography() {
    let aligned = pairs(&run("bases=2"), "ZZ and XX");
    for seed in 1..=3 {
        let report = run(&format!("bases=2&turn=110&seed={seed}"));
        let learned = report.table("witness")[0]["pairs"].as_f64().unwrap();
        let tomography = pairs(&report, "16-setting tomography");
        assert!(
            learned <= 1.3 * aligned && 3.0 * learned <= tomography,
            "{learned}, {aligned}, {tomography}"
        );
        assert_eq!(["bases", "sheet"].map(|table| report.table(table).len()), [4, 8]);
        assert_eq!(figures(&report).unwrap().len(), 2);
    }
}

#[test]
fn a_source_that_cannot_be_proved_entangled_is_told_why_and_gets_no_sheet() {
    for (settings, expected) in [
        ("p=0.3", "separable"),
        ("p=1&bases=1", "One basis"),
        ("p=0.45&bases=2", "Try three"),
        ("p=0.335", "too slight"),
    ] {
        let report = run(settings);
        let row = &report.table("witness")[0];
        assert!(row["pairs"].is_null() && row["reason"].as_str().unwrap().contains(expected), "{row}");
        assert!(report.table("sheet").is_empty());
    }
}

#[test]
fn the_source_may_be_a_matrix_or_complete_counts() {
    let given = |path: &str| run_for_test("study=witness", &[File::new(path, std::fs::read(path).unwrap())]);
    for path in ["tests/cases/states/linear_inversion.txt", "tests/stored/pairs.csv"] {
        let row = given(path).unwrap().table("witness")[0].clone();
        assert!(row["bases"] == 3 && row["pairs"].as_f64().unwrap() < 70.0, "{row}");
    }
    assert!(given("tests/cases/states/two_bases.csv").unwrap_err().message.contains("study=state"));
}
