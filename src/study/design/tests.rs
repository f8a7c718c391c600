use crate::{
    formats::{File, archive},
    known::Labelled,
    report::{Report, Row},
    study::{critical::Critical, export, figures, read, run_for_test},
};

const PLAN: &str = "study=critical&decoder=model&readout=0.005&depolarize=0.002";

fn rehearse(settings: &str) -> Report {
    run_for_test(&format!("{PLAN}&{settings}"), &[]).unwrap()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].as_f64().unwrap_or_else(|| panic!("{column} is empty in {row}"))
}

fn sum(report: &Report, column: &str) -> f64 {
    report.table("keys").iter().map(|row| number(row, column)).sum()
}

#[test]
fn a_million_shots_show_the_crossing_within_its_error() {
    let report = rehearse("total_shots=1000000");
    let fit = &report.table("fit")[0];
    let [p_c, error] = ["p_c", "p_c_err"].map(|column| number(fit, column));
    assert!((p_c - 0.15995).abs() < 2.5 * error && error <= 0.02 && fit["source"] == "model", "{fit}");
    assert!((990_000.0..=1e6).contains(&sum(&report, "shots")) && report.notes[0].contains("can be seen"));
    for row in report.table("keys") {
        assert!((number(row, "accuracy") - number(row, "planned_accuracy")).abs() < 0.01, "{row}");
    }
    let figures = figures(&report).unwrap();
    assert_eq!(
        Vec::from_iter(figures.iter().map(|figure| &*figure.id)),
        ["curves", "missed", "collapse", "accuracy"]
    );
    assert!(!serde_json::to_string(&figures).unwrap().contains("learn"));
}

#[test]
fn the_noiseless_curves_are_those_of_the_exact_study() {
    let settings = "L=4,8&p=0.1,0.2&tau=1&circuits=300";
    let exact = run_for_test(&format!("study=critical&decoder=none&{settings}"), &[]).unwrap();
    let rehearsal = run_for_test(&format!("study=critical&decoder=model&{settings}"), &[]).unwrap();
    for (entropy, purified) in exact.table("scaling").iter().zip(rehearsal.table("exact_scaling")) {
        assert!((number(entropy, "y") + number(purified, "y") - 1.0).abs() < 1e-12);
    }
    assert!(sum(&rehearsal, "keys") > 300.0 && sum(&rehearsal, "missed") == 0.0);
}

#[test]
fn there_is_no_critical_point_if_missed_keys_would_move_it_or_the_circuits_cannot_show_it() {
    for (settings, status, reason) in [
        ("shots=60", "missed-keys", "L = 16 missed"),
        ("total_shots=30000", "missed-keys", "Add shots"),
        ("circuits=10", "no-crossing", "more shots will not help"),
        ("start=product&circuits=50", "not-scale-free", "start=scrambled"),
    ] {
        let report = rehearse(settings);
        let (fit, figures) = (&report.table("fit")[0], figures(&report).unwrap());
        assert!(fit["status"] == status && fit["p_c"].is_null() && fit["nu"].is_null(), "{settings}: {fit}");
        assert!(report.notes[0].contains("cannot be seen") && report.table("crossings").is_empty());
        assert!(figures[0].caption.contains(reason) && figures[0].guides.is_empty(), "{settings}");
    }
}

#[test]
fn settings_that_a_rehearsal_cannot_honour_are_refused() {
    for (settings, name) in [
        ("gates=haar", "gates"),
        ("protocol=rate", "protocol"),
        ("z=auto", "z"),
        ("window=cone", "window"),
        ("shots=100&total_shots=1e6", "shots"),
        ("shots=1", "shots"),
        ("total_shots=100", "total_shots"),
        ("circuits=1e6", "circuits"),
    ] {
        let error = run_for_test(&format!("{PLAN}&{settings}"), &[]).unwrap_err();
        assert_eq!(error.setting.as_deref(), Some(name), "{error}");
    }
    let error = run_for_test("study=critical&total_shots=1e6", &[]).unwrap_err();
    assert_eq!(error.setting.as_deref(), Some("total_shots"));
}

const SMALL: &str = "L=4,6&p=0.15,0.3&tau=1&circuits=30&shots=200";

/// The manifest of a small design, then each circuit's shots from a device with `errors`, as lines of bits.
fn trip(errors: &str, change: impl Fn(&mut Vec<u8>)) -> Vec<File> {
    let zip = export::ensemble(&format!("{PLAN}&{SMALL}")).unwrap();
    let mut files = vec![archive::members(&zip, &mut 0.0).unwrap().remove(0)];
    let device = read::<Critical>(&format!("study=critical&{errors}&{SMALL}")).unwrap().0.design.unwrap();
    for (template, member) in device.templates.iter().flat_map(|own| (0..30).map(move |member| (own, member)))
    {
        let Some(labelled) = Labelled::without_reference(template.member(member)) else { continue };
        let shots = labelled.sample(200, &mut labelled.circuit.seed.named("device").generator());
        let line = |shot: usize| {
            let record = (0..shots.records.places().len()).map(|bit| shots.records.bit(shot, bit));
            let mut line = Vec::from_iter(record.map(|bit| b'0' + u8::from(bit)));
            line.insert(labelled.label_position(), b'0' + u8::from(shots.label(shot)));
            change(&mut line);
            line.into_iter().chain([b'\n'])
        };
        let name = export::circuit_name(template, member, 30) + ".01";
        files.push(File::new(name, Vec::from_iter((0..200).flat_map(line))));
    }
    files
}

#[test]
fn a_device_is_compared_with_its_plan() {
    for (errors, verdicts) in [
        ("readout=0.005&depolarize=0.002", ["as planned"; 2]),
        ("readout=0.03", ["worse than planned", "better than planned"]),
        ("depolarize=0.01", ["better than planned", "worse than planned"]),
        ("readout=0.5", ["not measured"; 2]),
    ] {
        let report = run_for_test("study=decode", &trip(errors, |_| {})).unwrap();
        assert_eq!(
            Vec::from_iter(report.table("errors").iter().map(|row| &row["verdict"])),
            verdicts,
            "{errors}"
        );
        let is_chance = verdicts[0] == "not measured";
        assert_eq!(sum(&report, "confirmed") < 2.0, is_chance, "{errors}");
        assert_eq!(report.table("fit")[0]["status"] == "missed-keys", is_chance, "{errors}");
        assert_eq!(report.table("exact_scaling"), rehearse(SMALL).table("exact_scaling"));
    }
}

#[test]
fn keys_without_shots_count_as_missed_and_points_without_any_are_left_out() {
    let mut files = trip("readout=0.005", |_| {});
    files.remove(1);
    files.retain(|file| !file.name.starts_with("L6_T6_p0.3"));
    let report = run_for_test("study=decode", &files).unwrap();
    assert_eq!((report.table("keys").len(), sum(&report, "missed")), (3, 1.0));
    assert!(
        ["1 of the design's 4 points", "as missed: 1"]
            .iter()
            .all(|part| report.notes.join(" ").contains(part))
    );
}

#[test]
fn shots_that_cannot_be_read_as_the_design_are_refused() {
    let refusal = |settings: &str, files: &[File]| {
        run_for_test(&format!("study=decode&{settings}"), files).unwrap_err()
    };
    let mut files = trip("readout=0.005", |_| {});
    for (settings, name) in [
        ("decoder=parity", "decoder"),
        ("shots=9", "shots"),
        ("window=cone", "window"),
        ("label=last", "label"),
    ] {
        assert_eq!(refusal(settings, &files).setting.as_deref(), Some(name));
    }
    let reversed = trip("readout=0.005", |line| line.reverse());
    assert!(refusal("", &reversed).message.contains("with format=qiskit."));
    assert_eq!(sum(&run_for_test("study=decode&format=qiskit", &reversed).unwrap(), "missed"), 0.0);

    let manifest = String::from_utf8(files[0].bytes.clone()).unwrap();
    files[0].bytes = manifest.replace("seed=1", "seed=2").into();
    assert!(refusal("", &files).message.contains("It was edited"));
    files[0] =
        archive::members(&export::ensemble(&format!("{PLAN}&{SMALL}")).unwrap(), &mut 0.0).unwrap().remove(1);
    assert!(refusal("", &files).message.contains("Add the design's manifest.json"));
}
