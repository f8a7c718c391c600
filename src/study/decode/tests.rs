use crate::{
    circuit::{Axis, Brickwork, Seed},
    formats::{File, shots::write_csv, table::to_csv},
    report::Report,
    shots::binary_entropy,
    simulate::{self, Batch, Purifier},
    study::{entropy::Entropy, export, read, run_for_test},
};

fn shots_file(name: &str, circuit: &Brickwork, axes: &[Axis], count: usize) -> File {
    let batches: Vec<_> = axes.iter().map(|&axis| Batch::new(axis, count)).collect();
    let sets = simulate::sample(circuit, &batches, &mut circuit.seed.generator());
    File::new(name, write_csv(&sets.into_iter().map(|set| set.shots).collect::<Vec<_>>(), circuit.middle()))
}

/// A circuit that purifies at step 3, and its axis.
fn purifying_circuit() -> (Brickwork, Axis) {
    let purifies = |circuit: Brickwork| {
        Purifier::default()
            .purification(&circuit)
            .filter(|found| found.time == 3)
            .map(|found| (circuit, found.axis))
    };
    (0..).find_map(|seed| purifies(Brickwork::new(Seed(seed), 8, 5, 0.3))).unwrap()
}

fn decode(files: &[File]) -> Report {
    run_for_test("study=decode", files).unwrap()
}

fn bounds(report: &Report) -> Vec<f64> {
    report.table("entropy").iter().map(|row| row["bound"].as_f64().unwrap()).collect()
}

#[test]
fn the_bound_falls_when_the_circuit_purifies_even_if_the_rows_come_sorted() {
    let (circuit, axis) = purifying_circuit();
    let text = String::from_utf8(shots_file("", &circuit, &Axis::ALL, 600).bytes).unwrap();
    let mut lines: Vec<&str> = text.lines().collect();
    lines[1..].sort_unstable();
    let report = decode(&[File::new("sorted.csv", lines.join("\n"))]);
    let bounds = bounds(&report);
    assert!(bounds[..2] == [1.0; 2] && bounds[2..].iter().all(|&bound| bound < 0.02), "{bounds:?}");
    for row in report.table("score") {
        assert_eq!(row["accuracy"] == 1.0, row["axis"] == axis.name(), "{row}");
    }
}

#[test]
fn with_one_axis_the_bound_uses_that_axis() {
    let (circuit, own) = purifying_circuit();
    for axis in Axis::ALL {
        let report = decode(&[shots_file("a.csv", &circuit, &[axis], 600)]);
        let last = bounds(&report).pop().unwrap();
        assert!(if axis == own { last < 0.02 } else { last > 0.98 }, "{last}");
        assert!(report.notes.iter().any(|note| note.starts_with("Fewer than three axes")));
    }
}

#[test]
fn a_noisy_label_gives_its_binary_entropy() {
    let file = File::new("a_Z.json", r#"{"0 0": 4500, "0 1": 500, "1 0": 500, "1 1": 4500}"#);
    let report = run_for_test("study=decode&label=last", &[file]).unwrap();
    let error = report.table("entropy")[0]["bound_err"].as_f64().unwrap();
    assert!((bounds(&report)[0] - binary_entropy(0.1)).abs() < 3.0 * error && error < 0.03);
}

#[test]
fn circuits_with_the_same_places_are_never_pooled() {
    let file = |name: &str, rows: &str| File::new(name, format!("axis,label,t1_q0\n{}", rows.repeat(200)));
    let report = decode(&[file("a.csv", "Z,0,0\nZ,1,1\n"), file("b.csv", "Z,1,0\nZ,0,1\n")]);
    let keys: Vec<_> = report.table("score").iter().map(|row| row["key"].as_str().unwrap()).collect();
    assert_eq!(keys, ["t1_q0", "t1_q0 ⊕ 1"]);
    assert!(bounds(&report)[0] < 0.02);
}

#[test]
fn an_ensemble_comes_back_as_its_entropy_and_as_a_table_for_collapse() {
    let settings = "study=entropy&L=4,8&T=4&p=0.2,0.4&circuits=10&decoder=none";
    let mut files = vec![export::ensemble(settings).unwrap()];
    for template in read::<Entropy>(settings).unwrap().0.ensemble.templates(|_| 4) {
        for (index, circuit) in (0..10).map(|index| (index, template.member(index))) {
            let name = format!("L{}_T4_p{}_c{index}.csv", circuit.width, circuit.rate);
            files.push(shots_file(&name, &circuit, &Axis::ALL, 400));
        }
    }
    let (report, exact) = (decode(&files), run_for_test(settings, &[]).unwrap());
    assert_eq!(bounds(&report).len(), 16);
    for (bound, row) in bounds(&report).into_iter().zip(exact.table("entropy")) {
        assert!((bound - row["exact"].as_f64().unwrap()).abs() < 0.02, "{bound} for {row}");
    }
    let collapse =
        run_for_test("study=collapse", &[File::new("scaling.csv", to_csv(report.table("scaling")))]).unwrap();
    let last_steps = exact.table("entropy").iter().filter(|row| row["t"] == 4).map(|row| &row["exact"]);
    assert!(collapse.table("scaling").iter().map(|row| &row["y"]).eq(last_steps));

    files[1..].reverse();
    assert_eq!(decode(&files).table("entropy"), report.table("entropy"));
    files[1].name = "stray.csv".into();
    assert!(
        decode(&files)
            .notes
            .iter()
            .any(|note| note.starts_with("Set aside: stray.csv: no circuit given has this name"))
    );
}

#[test]
fn counts_beyond_memory_are_refused_before_they_are_spelled_out() {
    let file = File::new("a_Z.json", r#"{"0 0": 900000000000, "1 1": 900000000000}"#);
    assert!(run_for_test("study=decode&label=last", &[file]).err().unwrap().message.contains("GB of memory"));
}

#[test]
fn the_light_cone_wraps_on_a_ring_and_stops_at_the_end_of_a_line() {
    let rows = "Z,0,0,0,0\nZ,1,0,1,0\nZ,1,1,0,1\nZ,0,1,1,1\nZ,1,1,0,0\nZ,0,0,0,1\n".repeat(50);
    let file = [File::new("a.csv", format!("axis,label,t1_q11,t2_q0,t2_q5\n{rows}"))];
    let key = |more: &str| {
        let report = run_for_test(&format!("study=decode&window=cone&site=0{more}"), &file).unwrap();
        report.table("score")[0]["key"].clone()
    };
    assert_eq!(key(""), "t1_q11 ⊕ t2_q0");
    assert_ne!(key("&layout=line"), "t1_q11 ⊕ t2_q0");
}
