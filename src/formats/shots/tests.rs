use super::*;
use crate::{
    circuit::{Place, Seed},
    formats::tests::{npy, respellings},
};

/// Three shots along X: the label, then a record of ten bits, which fills no whole number of bytes.
const SHOTS: [&str; 3] = ["0 1100000001", "1 0010000011", "1 0111111110"];

const ANSWERS: Answers =
    Answers { format: None, label: Some(Label::Last), axis: Some(Axis::X), bits: None, sites: None };
const WITH_BITS: Answers = Answers { bits: Some(10), ..ANSWERS };

/// The first circuit's shots, written as in [`SHOTS`] and sorted.
fn shots_in(files: &[File], answers: Answers) -> Result<Vec<String>> {
    let recording = gather(files, answers, &mut Intake::default())?.recordings.remove(0);
    let places = recording.spots.iter().map(|spot| Place::site(spot.step, spot.site as isize)).collect();
    let set = &recording.sets[0];
    let [shots, _] = set.split([set.shots as usize, 0], &places, &mut Seed(1).generator());
    let written = |shot| {
        let record =
            (0..recording.spots.len()).map(|bit| if shots.records.bit(shot, bit) { '1' } else { '0' });
        format!("{} {}", u8::from(shots.label(shot)), record.collect::<String>())
    };
    let mut all: Vec<String> = (0..shots.count()).map(written).collect();
    all.sort();
    Ok(all)
}

fn refusal(name: &str, content: impl Into<Vec<u8>>, answers: Answers) -> crate::error::Error {
    shots_in(&[File::new(name, content)], answers).unwrap_err()
}

fn csv() -> String {
    let header: String = (0..10).map(|bit| format!(",t{}_q{}", 1 + bit / 4, bit % 4)).collect();
    let row = |shot: &str| format!("X{}\n", shot.replace(' ', "").replace('0', ",0").replace('1', ",1"));
    format!("axis,label{header}\n{}", SHOTS.map(row).concat())
}

#[test]
fn every_format_gives_the_same_shots() {
    let csv = csv();
    let (header, rows) = csv.split_once('\n').unwrap();
    let signs =
        SHOTS.map(|shot| shot[2..].bytes().map(|bit| if bit == b'0' { 1 } else { 255 }).collect::<Vec<u8>>());
    let images = signs.map(|signs| [&signs[..3], &[0], &signs[3..], &[0]].concat()).concat();
    for files in [
        vec![File::new("a.csv", csv.as_str())],
        vec![File::new(
            "a.csv",
            rows.lines().map(|row| format!("X{},{}\n", &row[3..], &row[2..3])).collect::<String>(),
        )],
        vec![File::new("a.csv", format!("axis,label\n{rows}"))],
        vec![File::new("a.csv", "label,bits\n0,1 000000011\n1,1 100000100\n1,0 111111110\n")],
        vec![File::new(
            "a.json",
            r#"{"ref": ["0", "1", "1"], "m": ["1000000011", "1100000100", "0111111110"]}"#,
        )],
        vec![File::new(
            "a.json",
            r#"{"results": [{"data": {"c": {"samples": ["0x203", "0x704", "0x5fe"], "num_bits": 11}}}]}"#,
        )],
        vec![File::new(
            "a.json",
            "[[1,1,0,0,0,0,0,0,0,1,0], [0,0,1,0,0,0,0,0,1,1,1], [0,1,1,1,1,1,1,1,1,0,1]]",
        )],
        vec![File::new(
            "a.txt",
            "Counter({(1,1,0,0,0,0,0,0,0,1,0): np.int64(1), (0,0,1,0,0,0,0,0,1,1,1): 1, (0,1,1,1,1,1,1,1,1,0,1): 1})",
        )],
        vec![File::new("a.csv", format!("{header}\n{}", rows.replace('1', "-1").replace('0', "1")))],
        vec![File::new("a.csv", format!("axis,label,a,b,c,d,e,f,g,h,i,j\n{rows}"))],
        vec![File::new("a.01", "11000000010\n00100000111\n01111111101\n")],
        vec![File::new("a.b8", [0b11, 0b010, 0b100, 0b111, 0b1111_1110, 0b101])],
        vec![File::new(
            "a.json",
            r#"{"0 10 00000011": 1, "1 11 00000100": 1, "1 01 11111110": 1, "0 00 00000000": 0}"#,
        )],
        vec![File::new("a.txt", "['0 1000000011', '1 1100000100', '1 0111111110']")],
        vec![File::new("a.txt", "0 1000000011\n1 1100000100\n1 0111111110\n")],
        vec![File::new("a.json", r#"{"counts": {"0x203": 1, "0x704": 1, "0x5fe": 1}}"#)],
        vec![
            File::new("a_images.npy", npy("|i1", "3, 3, 4", &images)),
            File::new("a_labels.npy", npy("|i1", "3,", &[1, 255, 255])),
        ],
    ] {
        assert_eq!(
            shots_in(&files, WITH_BITS).unwrap(),
            SHOTS,
            "{}",
            String::from_utf8_lossy(&files[0].bytes)
        );
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for (change, text) in respellings(&csv()) {
        assert_eq!(
            shots_in(&[File::new("a.csv", text)], Answers::default()),
            Ok(SHOTS.map(String::from).into()),
            "{change}"
        );
    }
}

#[test]
fn columns_in_any_order_are_sorted_by_place() {
    let file = File::new("a.csv", "t2_q0,label,t1_q10,t1_q9,axis\n1,0,0,0,Z\n0,1,1,0,Z\n");
    assert_eq!(shots_in(&[file], Answers::default()).unwrap(), ["0 001", "1 010"]);
}

#[test]
fn what_a_file_does_not_say_is_asked_and_never_guessed() {
    for (name, content, answers, setting) in [
        ("a.b8", &b"\x01\x02\x03\x04"[..], ANSWERS, "bits"),
        ("a.b8", b"\x01\x02\x03", WITH_BITS, "bits"),
        ("a.b8", b"\x01\x02\x03\xff", WITH_BITS, "bits"),
        ("a.01", b"01\n10\n", Answers { label: None, ..ANSWERS }, "label"),
        ("a.01", b"01\n10\n", Answers { label: Some(Label::At(2)), ..ANSWERS }, "label"),
        ("a.01", b"01\n10\n", Answers { axis: None, ..ANSWERS }, "label_axis"),
        ("a.txt", b"01\n10\n", ANSWERS, "format"),
        ("a.bin", b"\x01\x02", ANSWERS, "format"),
    ] {
        assert_eq!(refusal(name, content, answers).setting.as_deref(), Some(setting), "{name}");
    }
}

#[test]
fn damaged_shots_get_their_line_and_cause() {
    let table = |rows: &str| format!("axis,label,t1_q0,t1_q1\nX,0,1,1\n\n{rows}");
    for (name, content, expected) in [
        ("a.csv", table("X,1,0"), "a.csv, line 4: this row has 3 values, and the header has 4"),
        ("a.csv", table("X,1,0,0,1\n"), "line 4: this row has 5 values"),
        ("a.csv", table("X,1,n/a,0\n"), "line 4: column “t1_q0” holds “n/a”"),
        ("a.csv", table("X,1,2,0\n"), "line 4: column “t1_q0” holds “2”"),
        ("a.csv", table("W,1,1,0\n"), "line 4: column “axis” holds “W”, which is not X, Y or Z"),
        ("a.csv", table("X,-1,1,0\n"), "both 0 and −1"),
        ("a.csv", "axis,label,t1_q0\n".into(), "line 1: there are no rows"),
        ("a.csv", "axis,label,t1_q0,t1_q0\nX,0,0,0\n".into(), "two columns are named t1_q0"),
        ("a.01", "0101\n0110\n01".into(), "line 3: this shot has 2 bits, and the first has 4"),
        ("a.01", "0101\n01x0\n".into(), "line 2: found “x0”"),
        ("a.json", "{\n\"01\": 4,\n\"10\": 0.5}".into(), "line 3: in entry 2"),
        ("a.json", "{\n\"01\": 4,\n\"1".into(), "line 3: the file is cut short"),
        ("a.csv", String::new(), "empty"),
    ] {
        let message = refusal(name, content, ANSWERS).message;
        assert!(message.contains(expected), "{message}");
    }
    assert!(refusal("a.npy", npy("|i1", "3, 4", &[1; 11]), ANSWERS).message.contains("cut short"));
    assert!(
        refusal("a.npy", npy("|i1", "2, 1, 3", &[1, 0, 255, 0, 1, 1]), ANSWERS)
            .message
            .contains("same places")
    );
}

#[test]
fn files_are_one_circuit_only_if_their_names_differ_in_the_axis_alone() {
    let files = ["a_X.01", "b_X.01", "a_Z.01"].map(|name| File::new(name, "01\n10\n"));
    let recordings =
        gather(&files, Answers { axis: None, ..ANSWERS }, &mut Intake::default()).unwrap().recordings;
    let found: Vec<_> =
        recordings.iter().map(|recording| (recording.name.as_str(), recording.sets.len())).collect();
    assert_eq!(found, [("a", 2), ("b", 1)]);
    let twice = [files[0].clone(), files[0].clone()];
    assert!(gather(&twice, ANSWERS, &mut Intake::default()).err().unwrap().message.contains("along X too"));
}
