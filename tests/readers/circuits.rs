//! Circuits in Stim's language, and edits. tests/python/test_own_circuits.py holds them against Stim.

use super::*;
use entlab::{
    circuit::Source,
    error::ErrorKind,
    formats::stim,
    settings::link,
    study::{self, editor::Editor, entanglement::Entanglement, own_circuit::entropies},
};
use serde_json::{Value, json};

pub fn example(name: &str) -> String {
    std::fs::read_to_string(format!("www/circuit/examples/{name}.stim")).unwrap()
}

/// A link that holds a circuit.
fn typed(settings: &str, text: &str) -> String {
    link::write(&[link::read(settings).unwrap(), vec![("stim".into(), text.into())]].concat())
}

fn follow(text: &str) -> Report {
    run(&typed("study=circuit", text), &[]).unwrap()
}

fn column(report: &Report, table: &str, name: &str) -> Value {
    report.table(table).iter().map(|row| row[name].clone()).collect()
}

/// The purification time, the axis, whether the key is flipped, and its measurements.
fn outcome(report: &Report) -> Value {
    let keys = report.table("measurements").iter().enumerate().filter(|(_, row)| row["key"] == true);
    let row = &report.table("circuit")[0];
    json!([
        row["purification_time"],
        row["axis"],
        row["key_flipped"],
        Vec::from_iter(keys.map(|(bit, _)| bit))
    ])
}

fn has_note(report: &Report, words: &str) -> bool {
    report.notes.iter().any(|note| note.contains(words))
}

#[test]
fn the_examples_show_what_a_student_expects() {
    assert_eq!(outcome(&follow(&example("bell"))), json!([3, "Z", false, [0]]));
    assert_eq!(outcome(&follow(&example("ghz"))), json!([7, "X", false, [0, 1, 2]]));
    assert_eq!(outcome(&follow(&example("ghz").replace("MX 3", "M 3"))), json!([5, "Z", false, [0]]));

    // The message arrives whatever the outcomes were, but only once it is corrected.
    let teleportation = example("teleportation");
    assert_eq!(outcome(&follow(&teleportation)), json!([5, "Y", false, []]));
    let uncorrected = teleportation.split("CX rec").next().unwrap();
    assert_eq!(outcome(&follow(uncorrected)), json!([5, "Y", false, [0, 1]]));

    let swapping = example("swapping");
    let found = entropies(&swapping, &[vec![0], vec![3, 0]], &mut |_, _| true).unwrap();
    assert_eq!([&found[1], &found[5]], [&[1.0, 2.0], &[1.0, 0.0]]);
    assert_eq!(outcome(&follow(&swapping)), json!([null, null, null, []]));
    assert_eq!(outcome(&follow(&format!("{swapping}M 0"))), json!([6, "Z", false, [2]]));

    // Four parity checks leave the reference entangled. The first bit that is read does not.
    assert_eq!(outcome(&follow(&example("repetition"))), json!([11, "Z", false, [4]]));
}

#[test]
fn a_reset_hides_its_outcome_until_a_measurement_reveals_it() {
    let hidden = follow("H 2\nCX 2 0 2 1\nTICK\nR 0\nTICK");
    assert_eq!(outcome(&hidden), json!([2, "Z", null, []]));
    assert!(has_note(&hidden, "There is no key"));
    assert_eq!(outcome(&follow("H 2\nCX 2 0 2 1\nTICK\nR 0\nTICK\nM 0 !1")), json!([2, "Z", true, [1]]));
}

#[test]
fn the_reference_is_named_or_guessed_aloud() {
    let reference = |settings: &str, text: &str| {
        let report = run(settings, &file("a.stim", text)).unwrap();
        (number(&report, "circuit", "reference"), has_note(&report, "taken as the reference"))
    };
    assert_eq!(reference("study=circuit", "H 0 1 3\nM 3"), (1.0, true));
    assert_eq!(reference("study=circuit", "H 0 1 3 # qubit 3 is the reference"), (3.0, false));
    assert_eq!(reference("study=circuit&reference=0", "# Qubit 3 is the reference\nH 3"), (0.0, false));
    assert!(has_note(&follow("H 0\nM 0"), "measures the reference itself"));
    assert!(follow("H 0\nTICK\nM 0").table("measurements").is_empty());
    assert_eq!(question("study=circuit&reference=2", &file("a.stim", "H 1")), "reference");
    assert_eq!(question("study=circuit&reference=2", &[]), "reference");
}

#[test]
fn a_link_holds_a_typed_circuit_and_says_when_it_lacks_a_file() {
    let text = example("teleportation");
    let (from_link, from_file) = (follow(&text), run("study=circuit&L=20", &file("a.stim", &text)).unwrap());
    assert_eq!(run(&from_link.link, &[]).unwrap(), from_link);
    assert_eq!(from_link.tables, from_file.tables);
    assert!(has_note(&from_file, "Not used, since the circuit is your own: L."));
    assert!(!from_file.settings.contains_key("L") && from_link.source().len() < 200);
    assert_eq!(question(&from_file.link, &[]), "stim");
    assert_eq!(question(&from_link.link, &file("a.stim", &text)), "stim");
    assert_eq!(question("study=circuit", &[file("a.stim", "H 0"), file("b.stim", "H 0")].concat()), "stim");
    assert_eq!(question(&typed("study=circuit", &"H 0\n".repeat(25_001)), &[]), "stim");
}

#[test]
fn a_circuit_reads_the_same_however_it_was_saved() {
    let text = example("repetition");
    let tables = |bytes: Vec<u8>| run("study=circuit", &[File::new("a.stim", bytes)]).unwrap().tables;
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let changed = [
        text.replace('\n', "\r\n\r\n"),
        text.replace('\n', "\r"),
        text.to_lowercase(),
        format!("\u{feff}```\n{text}```"),
    ];
    for bytes in changed.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(tables(bytes), tables(text.clone().into()));
    }
}

#[test]
fn anything_else_is_refused_by_name_and_line() {
    for (line, cause) in [
        ("T 0", "“T” is not an instruction"),
        ("OPENQASM 2.0;", "“OPENQASM” is not an instruction"),
        ("MXY 0 1", "“MXY” is not an instruction"),
        ("RX(0.5) 0", "RX takes nothing in brackets"),
        ("CX sweep[0] 1", "no sweep bits"),
        ("CX 0 1 2", "in pairs"),
        ("CX 1 1", "qubit 1 twice"),
        ("CX 0 rec[-1]", "may only be the control"),
        ("CX rec[-2] 0", "rec[-2] is not in the record"),
        ("CX rec[-0] 0", "rec[-0] is not in the record"),
        ("H !0", "“!”"),
        ("H 0,1", "“0,1”"),
        ("H 16384", "past the limit"),
        ("H 99999999999999999999999", "past the limit"),
        ("X_ERROR 0", "one probability"),
        ("X_ERROR(nan) 0", "from 0 to 1"),
        ("X_ERROR(0.1 0", "is not closed"),
        ("PAULI_CHANNEL_1(0.5, 0.5, 0.1) 0", "more than 1"),
        ("MPP X0*Z0", "not Hermitian"),
        ("MPP X0*", "Paulis and their products"),
        ("MPP 0", "Paulis and their products"),
        ("MPAD 2", "only 0 and 1"),
        ("TICK 3", "no targets"),
        ("}", "closes no REPEAT"),
        ("REPEAT 2 {", "no closing"),
        ("REPEAT 0 {\n}", "1 or more"),
        ("REPEAT 4000001 {\n}", "more than 4000000 times"),
        ("REPEAT 3000 { REPEAT 3000 {", "more than 4000000 times"),
        ("REPEAT 3000000 { H 0 1", "more than 4000000 operations"),
    ] {
        let error = run("study=entanglement", &file("a.stim", format!("M 0\n\n{line}"))).unwrap_err();
        assert!(
            error.message.starts_with("a.stim, line 3: ") && error.message.contains(cause),
            "{line}: {error}"
        );
    }
    let error = run(&typed("study=circuit", "# nothing"), &[]).unwrap_err();
    assert!(error.message.starts_with("Line 1: ") && error.setting.as_deref() == Some("stim"));
}

#[test]
fn a_step_ends_at_each_tick_and_after_the_last_operation() {
    for (text, steps) in
        [("H 0", 1), ("H 0\nTICK", 1), ("TICK\nTICK\nH 0", 3), ("M 0\nTICK\nDETECTOR rec[-1]", 1)]
    {
        assert_eq!(stim::read(text).unwrap().into_circuit().steps(), steps, "{text}");
    }
}

#[test]
fn the_entropies_of_regions_can_be_refused_and_stopped() {
    for region in [vec![2], vec![1, 0, 1]] {
        assert_eq!(entropies("H 1", &[region], &mut |_, _| true).unwrap_err().kind, ErrorKind::Refused);
    }
    let stopped = entropies("H 1\nTICK\nH 1", &[vec![]], &mut |step, steps| step < steps);
    assert_eq!(stopped.unwrap_err().kind, ErrorKind::Stopped);
}

#[test]
fn the_entanglement_of_a_small_circuit_is_exact_and_is_drawn() {
    let link = typed("study=entanglement", &example("bell"));
    let (report, (study, _)) = (run(&link, &[]).unwrap(), study::read::<Entanglement>(&link).unwrap());
    assert_eq!(column(&report, "entanglement", "half"), json!([0.0, 1.0, 0.0]));
    assert_eq!(column(&report, "entanglement", "half_err"), json!([0.0, 0.0, 0.0]));
    assert_eq!(column(&report, "entanglement", "I3"), json!([null, null, null]));
    assert_eq!(study::figures(&report).unwrap()[0].series[0].points.len(), 3);
    assert_eq!(study.picture().unwrap().entropies, [0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!((study.arcs(2).unwrap(), study.panels().unwrap().len()), (vec![[0, 1]; 2], 1));
}

#[test]
fn edits_decide_when_the_reference_purifies_and_a_decoder_follows() {
    // The partner goes from site 4 to site 5, and from there to site 6.
    let settings = "study=circuit&L=8&T=3&p=0&decoder=parity&edits=t1_g4.SWAP,t2_g5.swap,t3_g6.none";
    assert_eq!(outcome(&run(&format!("{settings},t2_q5.Z"), &[]).unwrap()), json!([null, null, null, []]));
    let report = run(&format!("{settings},t3_q6.Y,t2_q0.Z,t9_q0.Z,t1_g5.CX"), &[]).unwrap();
    assert_eq!(outcome(&report), json!([3, "Y", true, [1]]));
    assert_eq!(report.table("score").iter().find(|row| row["axis"] == "Y").unwrap()["accuracy"], 1.0);
    assert_eq!(column(&report, "measurements", "pauli"), json!(["Z0", "Y6"]));
    assert_eq!(
        ["measurements_added", "gates_changed"].map(|name| number(&report, "circuit", name)),
        [2.0, 3.0]
    );
    assert!(has_note(&report, "were not used: t1_g5.CX, t9_q0.Z."));

    let haar = run(&format!("{settings},t3_q6.X&gates=haar").replace("parity", "none"), &[]).unwrap();
    assert!((number(&haar, "trajectory", "x").abs() - 1.0).abs() < 1e-5);
    for edits in ["t0_q1.Z", "t1_q1", "t1_q1.CX", "t1_g1.T", "t1_b1.X", "t1_q1.Z,t1_q1.none", "q1.Z"] {
        assert_eq!(question(&format!("study=circuit&edits={edits}"), &[]), "edits");
    }
    assert_eq!(question("study=entanglement&L=4096&edits=t1_q1.Z", &[]), "edits");
}

#[test]
fn edits_that_change_nothing_leave_every_shot_as_it_was() {
    for physics in ["start=scrambled&readout=0.1&depolarize=0.1", "gates=ising&p=0.5", "gates=haar&L=6&T=4"] {
        let plain = run(&format!("study=circuit&{physics}"), &[]).unwrap();
        let edited = run(&format!("study=circuit&{physics}&edits=t99_q0.Z"), &[]).unwrap();
        for table in ["circuit", "steps", "shots", "trajectory"] {
            assert_eq!(plain.table(table), edited.table(table), "{physics}");
        }
        assert_eq!(column(&plain, "measurements", "t"), column(&edited, "measurements", "t"));
    }
}

#[test]
fn a_decoder_learns_an_own_circuit_unless_it_would_miss_part_of_it() {
    let ghz = file("a.stim", example("ghz").replace("TICK\nMX 1", "MX 1 2"));
    let report = run("study=circuit&decoder=parity&axis=known", &ghz).unwrap();
    assert_eq!(column(&report, "score", "accuracy"), json!([1.0]));
    assert_eq!(question("study=circuit&decoder=cnn", &ghz), "decoder");
    assert_eq!(question("study=circuit&decoder=parity&window=cone", &ghz), "window");
}

#[test]
fn feedback_keeps_its_bit_through_edits_and_goes_with_it() {
    let text = |edits: &str| {
        let link =
            typed(&format!("study=entanglement&edits={edits}"), "M(0.1) 0 1 1\nTICK\nCX rec[-3] 2 rec[-1] 2");
        Editor::of(&link).unwrap().text().unwrap().replace('\n', "; ")
    };
    assert_eq!(text("t1_q1_2.none"), "M(0.1) 0; M(0.1) 1; TICK; CX rec[-2] 2; TICK; ");
    assert_eq!(
        text("t1_q0_2.X,t1_q1.Y"),
        "M(0.1) 0; MY(0.1) 1; M(0.1) 1; MX 0; TICK; CX rec[-4] 2; CX rec[-2] 2; TICK; "
    );
}

#[test]
fn an_edit_that_restores_the_original_vanishes() {
    let edit = |edits: &str, slot, content| {
        Editor::of(&format!("study=circuit&L=4&T=2&p=1&edits={edits}")).unwrap().edit(slot, content)
    };
    assert_eq!(edit("t2_g1.CX", "t1_q3", "none").unwrap(), "t1_q3.none,t2_g1.CX");
    assert_eq!(edit("t1_q3.none,t2_g1.CX", "t1_q3", "Z").unwrap(), "t2_g1.CX");
    assert_eq!(edit("t2_g1.CX", "t2_g1", "original").unwrap(), "none");
    assert!(edit("none", "t2_g0", "CX").is_err() && edit("none", "t2_g1", "T").is_err());
}

#[test]
fn marks_keep_their_order_and_do_not_overlap() {
    let link =
        typed("study=circuit&edits=t1_g2.none", "CX 0 2\nH 1 3 2\nMR(0.1) 0\nCZ 3 rec[-1]\nTICK\nMPP Y3*X1");
    let marks = Editor::of(&link).unwrap().marks().unwrap();
    let found =
        marks.iter().map(|mark| format!("{}.{} {} {}", mark.step, mark.column, mark.name, mark.paulis));
    assert_eq!(
        Vec::from_iter(found),
        ["1.0 CX ZX", "1.1 H ", "1.0 H ", "1.1 none ", "1.1 M(0.1) Z", "1.2 R Z", "1.2 Z Z", "2.0 MPP YX"]
    );
    assert_eq!((marks[4].bit, marks[6].control, marks[7].slot.as_deref()), (Some(0), Some(0), Some("t2_b3")));
}

#[test]
fn the_text_of_a_random_circuit_reads_back_as_the_same() {
    for physics in ["p=0.3&seed=14&edits=t1_g6.ISWAP,t2_q3.X", "gates=ising&p=0.6", "start=scrambled&p=0.4"] {
        let link = format!("study=circuit&{physics}");
        let (direct, editor) = (run(&link, &[]).unwrap(), Editor::of(&link).unwrap());
        assert_eq!(outcome(&follow(&editor.text().unwrap())), outcome(&direct));
        assert!(direct.table("circuit")[0]["axis"].is_string(), "{physics}");
        let last_bit = editor.marks().unwrap().iter().filter_map(|mark| mark.bit).max();
        assert_eq!(last_bit, Some(direct.table("measurements").len() - 1));
    }
}
