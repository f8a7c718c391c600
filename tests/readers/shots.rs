use super::*;
use entlab::{
    circuit::{Generator, Seed},
    formats::archive,
    shots::binary_entropy,
};
use rand::RngExt;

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

fn says(report: &Report, words: &str) -> bool {
    report.notes.iter().any(|note| note.contains(words))
}

const DECODERS: &[&str] = if cfg!(feature = "neural") {
    &["auto", "parity", "linear", "mlp"]
} else {
    &["auto", "parity", "linear"]
};

/// Lines of random bits, each followed by its label.
fn made_up(shots: usize, bits: usize, mut label: impl FnMut(&[bool], &mut Generator) -> bool) -> String {
    let mut rng = Seed(bits as u64).generator();
    let mut line = || {
        let mut record: Vec<bool> = (0..bits).map(|_| rng.random()).collect();
        record.push(label(&record, &mut rng));
        record.iter().map(|&bit| if bit { '1' } else { '0' }).chain(['\n']).collect::<String>()
    };
    (0..shots).map(|_| line()).collect()
}

#[test]
fn a_mixed_circuits_shots_listed_twice_reveal_nothing() {
    for decoder in DECODERS {
        let report = decode(&format!("decoder={decoder}&device=cpu"), &case("shots/shots_twice.csv"));
        assert!(says(&report, "120 shots along X repeat") && says(&report, "60 shots count"), "{report:?}");
        for row in report.table("entropy") {
            let [bound, error] = ["bound", "bound_err"].map(|column| row[column].as_f64().unwrap());
            assert!(bound + 2.0 * error >= 1.0, "{decoder}: {row}");
        }
        assert!(*decoder != "auto" || number(&report, "entropy", "bound") == 1.0);
    }
}

#[test]
fn honest_repeats_of_a_short_record_all_count() {
    let shots = made_up(5_000, 5, |record, rng| record[1] ^ record[4] ^ rng.random_bool(0.1));
    let report = decode("label=last&device=cpu", &file("a_Z.01", shots));
    assert_eq!(number(&report, "score", "training_shots"), 4_000.0);
    assert!((number(&report, "entropy", "bound") - binary_entropy(0.1)).abs() < 0.08);
    assert!(report.table("score")[0]["key"] == "bit1 ⊕ bit4" && says(&report, "parity won"));
}

#[test]
fn shots_that_no_state_could_give_have_no_bound() {
    let shots = made_up(3_000, 6, |record, rng| record[2] ^ rng.random_bool(0.02));
    let files = ["X", "Y", "Z"].map(|axis| File::new(format!("copied_{axis}.01"), shots.as_str()));
    for decoder in DECODERS {
        let report = decode(&format!("label=last&decoder={decoder}&device=cpu"), &files);
        assert!(report.table("entropy")[0]["bound"].is_null(), "{decoder}: {report:?}");
        assert!(report.table("score").iter().all(|row| row["accuracy"].is_null()), "{decoder}");
        assert!(says(&report, "copied") && says(&report, "better than any state"), "{decoder}");
        entlab::study::figures(&report).unwrap();
    }
}

/// The label of these shots follows the number of +1s, which predicts 79% of them.
#[test]
fn a_charge_is_learned_by_counting_on_every_seed() {
    for decoder in DECODERS.iter().filter(|&&decoder| decoder != "parity") {
        let mut sum = 0.0;
        for seed in 1..=20 {
            let report =
                decode(&format!("decoder={decoder}&seed={seed}&device=cpu"), &case("shots/charge_Z.npz"));
            let accuracy = number(&report, "score", "accuracy");
            assert!(accuracy > 0.65 && number(&report, "entropy", "bound") < 1.0, "{decoder}, seed {seed}");
            sum += accuracy;
        }
        assert!(sum / 20.0 > if *decoder == "mlp" { 0.72 } else { 0.77 }, "{decoder}: {}", sum / 20.0);
    }
    let report = decode("device=cpu", &case("shots/charge_Z.npz"));
    assert!(report.table("score")[0]["decoder"] == "linear" && says(&report, "linear won"));
    assert_eq!(says(&report, "but not mlp"), !cfg!(feature = "neural"));
}

#[test]
#[cfg(feature = "neural")]
fn the_network_wins_where_neither_a_parity_nor_a_count_will_do() {
    let shots =
        made_up(3_000, 8, |record, _| if record[0] { record[1] ^ record[2] } else { record[3] ^ record[4] });
    let report = decode("label=last&device=cpu", &file("a_Z.01", shots));
    assert!(says(&report, "mlp won") && number(&report, "score", "accuracy") > 0.98, "{report:?}");
}

#[test]
fn a_short_noisy_key_is_found_anywhere_in_the_record() {
    let report = decode("label=last&bits=500&device=cpu", &case("shots/noisy500_Z.b8"));
    assert_eq!(report.table("score")[0]["key"], "bit0 ⊕ bit3");
    assert!(says(&report, "only among the 383 measurements"));
    for key in [&[7, 190][..], &[0, 101, 199]] {
        // Each bit is read with an error of 5%.
        let label = |record: &[bool], rng: &mut Generator| {
            key.iter().fold(rng.random_bool(0.05), |label, &bit| label ^ record[bit] ^ rng.random_bool(0.05))
        };
        let report = decode("label=last&decoder=parity", &file("a_Z.01", made_up(4_000, 200, label)));
        let names: Vec<String> = key.iter().map(|bit| format!("bit{bit}")).collect();
        assert_eq!(report.table("score")[0]["key"], names.join(" ⊕ "));
    }
}

#[test]
fn a_search_that_finds_no_key_says_how_far_it_went() {
    let shots = file("a_Z.01", made_up(1_000, 300, |_, rng| rng.random()));
    let report = decode("label=last&device=cpu", &shots);
    assert!(says(&report, "every one of up to 2 bits") && says(&report, "none beat guessing"), "{report:?}");
}

#[test]
fn a_site_off_the_chain_is_refused() {
    let shots = case("shots/ring_site0.csv");
    for settings in ["site=9999", "site=9999&window=cone", "site=12", "site=14&L=14"] {
        assert_eq!(question(&format!("study=decode&{settings}"), &shots), "site", "{settings}");
    }
    decode("site=13&L=14", &shots);
    assert_eq!(question("study=decode&label=last&site=0", &file("a_Z.01", "01\n10\n")), "site");
}

/// As a simulator gives them when it has one seed for every axis.
#[test]
fn a_mixed_circuits_shots_that_repeat_across_axes_reveal_nothing() {
    let shots = made_up(300, 16, |_, rng| rng.random());
    let files = ["X", "Y", "Z"].map(|axis| File::new(format!("a_{axis}.01"), shots.as_str()));
    for decoder in DECODERS {
        let report = decode(&format!("label=last&decoder={decoder}&device=cpu"), &files);
        assert!(number(&report, "entropy", "bound") > 0.95, "{decoder}");
    }
}
