use super::*;
use entlab::formats::archive;

fn decode(settings: &str, files: &[File]) -> Report {
    run(&format!("study=decode&{settings}"), files).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_record_in_another_order_than_its_circuits_is_caught() {
    for (name, answer) in [
        ("control_counts", ""),
        ("cirq_data", ""),
        ("pytket_get_shots", "label=first"),
        ("qiskit_to_bool_array", "format=qiskit"),
    ] {
        let files = case(&format!("shots/{name}.zip"));
        if !answer.is_empty() {
            let error = run("study=decode", &files).unwrap_err();
            assert!(
                error.message.contains(&format!("100% with {answer}."))
                    && answer.starts_with(&error.setting.unwrap()),
                "{name}: {}",
                error.message
            );
        }
        assert_eq!(number(&decode(answer, &files), "scaling", "y"), 0.45, "{name}");
    }
    assert_eq!(question("study=decode&format=01", &case("shots/control_counts.zip")), "format");
}

#[test]
fn a_shuffled_record_is_refused() {
    let packed = case("shots/cirq_data.zip");
    let mut files: Vec<File> =
        archive::unpack(&packed).unwrap().into_iter().map(|file| file.into_owned()).collect();
    for file in files.iter_mut().filter(|file| file.name.ends_with(".csv")) {
        let text =
            String::from_utf8_lossy(&file.bytes).replace("record_0", "swap").replace("record_3", "record_0");
        file.bytes = text.replace("swap", "record_3").into();
    }
    assert!(run("study=decode", &files).unwrap_err().message.contains("shuffled"));
}

#[test]
fn shots_as_tools_save_them_give_their_keys() {
    for (name, settings, axis, key) in [
        ("registers_Z.json", "", "Z", "bit0"),
        ("left_to_right_Z.json", "format=01&label=last", "Z", "bit1"),
        ("apostrophe_Z.json", "label=last", "Z", "bit0"),
        ("bitstring_count.csv", "label=last&label_axis=Z&format=01", "Z", "bit0 ⊕ bit1"),
        ("zero_one_images_Z.npz", "", "Z", "t1_q1 ⊕ t2_q2"),
        ("first_paper.txt", "L=4", "Z", "t1_q1 ⊕ t2_q2 ⊕ 1"),
        ("ring_site0.csv", "window=cone&site=0", "Y", "t1_q11 ⊕ t2_q0 ⊕ 1"),
        ("first_paper.txt", "", "Z", "bit0 ⊕ bit2 ⊕ 1"),
        ("run_Z.npz", "", "Z", ""),
        ("meta_Z.npz", "", "Z", ""),
        ("nested.zip", "", "Z", ""),
    ] {
        let report = decode(settings, &case(&format!("shots/{name}")));
        let row = report
            .table("score")
            .iter()
            .find(|row| row["accuracy"] == 1.0)
            .unwrap_or_else(|| panic!("{name}"));
        assert!(row["axis"] == axis && (key.is_empty() || row["key"] == key), "{name}: {row}");
    }
    let runtime = decode("", &case("shots/runtime_encoder_X.json"));
    assert_eq!([number(&runtime, "files", "shots"), number(&runtime, "files", "bits")], [300.0, 4.0]);
    let charges = [case("shots/charge_Q2.json"), case("shots/charge_Q3.json")].concat();
    assert_eq!(number(&decode("label=file", &charges), "score", "accuracy"), 1.0);
    assert_eq!(question("study=decode&label=file", &charges[..1]), "label");
    assert_eq!(
        question("study=decode&label=last&label_axis=Z", &case("shots/bitstring_count.csv")),
        "format"
    );
}

#[test]
fn the_labs_own_shots_of_bonds_and_sites_come_back_with_their_places() {
    let experiment =
        Experiment::new("study=circuit&gates=ising&L=4&T=6&p=0.5&shots=300", &[], Memory::DEFAULT).unwrap();
    let files: Vec<File> = experiment.files().map(|file| file.make()).collect();
    assert!(String::from_utf8_lossy(&files[files.len() - 1].bytes).contains("_b"));
    assert!(number(&decode("", &files), "entropy", "bound") < 0.05);
}

#[test]
fn a_setting_is_honoured_or_refused() {
    for (name, settings) in [
        ("run_Z.npz", "label_axis=X"),
        ("run_Z.npz", "label=first"),
        ("run_Z.npz", "format=qiskit"),
        ("run_Z.npz", "bits=99"),
        ("run_Z.npz", "L=3"),
        ("run_Z.npz", "columns=label:absent"),
        ("run_Z.npz", "where=run:1"),
        ("registers_Z.json", "format=csv"),
        ("registers_Z.json", "format=b8"),
        ("ring_site0.csv", "label=3"),
        ("ring_site0.csv", "format=qiskit"),
    ] {
        let asked = question(&format!("study=decode&{settings}"), &case(&format!("shots/{name}")));
        assert_eq!(asked, settings.split('=').next().unwrap(), "{name}");
    }
}

#[test]
fn files_of_different_sizes_or_rates_are_never_averaged() {
    let shots = format!("axis,label,t1_q0\n{}", "Z,0,0\nZ,1,1\n".repeat(50));
    for (names, groups) in [
        (&["a.csv", "b.csv"][..], 1),
        (&["L8_p0.1_a.csv", "L8_p0.1_b.csv", "L8_p0.2_a.csv", "L16_p0.1_a.csv"], 3),
        (&["L8/a_Z.csv", "L16/a_Z.csv"], 2),
        (&["p05_a.csv", "p005_a.csv"], 2),
        (&["one/a_Z.csv", "two/a_Z.csv"], 1),
    ] {
        let report = decode("", &Vec::from_iter(names.iter().map(|name| File::new(*name, shots.as_str()))));
        assert_eq!(
            (report.table("entropy").len(), report.table("score").len()),
            (groups, names.len()),
            "{names:?}"
        );
    }
    let rows = "0.1,Z,0,0\n0.1,Z,1,1\n0.2,Z,0,1\n0.2,Z,1,0\n".repeat(50);
    assert_eq!(decode("", &file("a.csv", format!("p,axis,label,t1_q0\n{rows}"))).table("entropy").len(), 2);
    assert_eq!(
        question("study=decode", &file("a.csv", format!("noise,axis,label,t1_q0\n{rows}"))),
        "columns"
    );
}

#[test]
fn a_stray_file_is_set_aside_by_name_and_a_damaged_one_is_not() {
    let shots = case("shots/ring_site0.csv");
    let strays = [
        ("notes.txt", "Cooled down at noon."),
        ("job.json", r#"{"qubits": [0, 1], "coupling": [[0, 1], [1, 2]]}"#),
        ("photo.raw", "\0\u{1}"),
        ("log.csv", "day,rain\n1,0.5\n7,2\n"),
    ];
    let report =
        decode("", &[shots.clone(), strays.map(|(name, text)| File::new(name, text)).into()].concat());
    assert_eq!(report.table("score"), decode("", &shots).table("score"));
    for (name, _) in strays {
        assert!(
            report.table("read").iter().any(|row| row["file"] == name && row["role"] == "set aside"),
            "{name}"
        );
        assert!(report.notes.iter().any(|note| note.contains(name)), "{name}");
    }
    let damaged = File::new("b.csv", &shots[0].bytes[..shots[0].bytes.len() - 9]);
    assert!(
        run("study=decode", &[shots[0].clone(), damaged]).unwrap_err().message.starts_with("b.csv, line")
    );
}

#[test]
fn joined_files_that_hold_only_their_headers_have_no_rows() {
    for header in ["axis,label,bits\n", "X,0,L,0,0,0,0,0\n"] {
        let joined = file("a.csv", format!("Run 7\n{header}{header}"));
        let error = run("study=decode&columns=label:2,bits:3&format=01", &joined).unwrap_err();
        assert!(error.message.contains("no rows"), "{error}");
    }
}
