use crate::{
    report::Report,
    study::{figures, run_for_test},
};

fn run(settings: &str) -> Report {
    run_for_test(&format!("study=critical&{settings}"), &[]).unwrap()
}

#[test]
fn parity_learns_every_purified_circuit_and_so_gives_the_exact_fit() {
    let report = run("L=4,8,16&p=0.1,0.13,0.16,0.19,0.22&circuits=500");
    assert_eq!(report.table("scaling"), report.table("exact_scaling"));
    let fit = &report.table("fit")[0];
    let [p_c, error] = ["p_c", "p_c_err"].map(|name| fit[name].as_f64().unwrap());
    assert!((p_c - 0.16).abs() < 4.0 * error && error < 0.01, "{fit}");
    assert!(
        fit["source"] == "learned" && fit["z"] == 1.0 && fit["p_c"] == report.table("exact_fit")[0]["p_c"]
    );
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
fn the_papers_protocol_draws_its_maps() {
    let figures = figures(&run("protocol=rate&reading=2&circuits=1500&decoder=none")).unwrap();
    let maps: Vec<_> = figures.iter().filter_map(|figure| figure.heatmap.as_ref()).collect();
    assert_eq!(maps.len(), 8);
    assert!(maps.iter().all(|map| map.values.len() == map.xs.len() * map.ys.len()));
}

#[test]
fn curves_from_one_phase_give_a_reason_and_no_numbers() {
    let report = run("p=0.2,0.22,0.24,0.26&circuits=300&decoder=none");
    assert!(report.table("fit")[0]["p_c"].is_null() && report.notes[0].contains("do not cross"));
    assert!(figures(&report).unwrap().iter().all(|figure| figure.id != "collapse"));
}

#[test]
fn settings_that_would_mislead_are_refused() {
    for (settings, name) in [
        ("shots=50", "shots"),
        ("gates=haar&decoder=mlp", "decoder"),
        ("gates=haar&protocol=rate", "protocol"),
        ("decoder=none&readout=0.01", "readout"),
        ("protocol=rate&L=32,40", "tau"),
        ("z=auto", "z"),
    ] {
        let error = run_for_test(&format!("study=critical&{settings}"), &[]).unwrap_err();
        assert_eq!(error.setting.as_deref(), Some(name), "{error}");
    }
}
