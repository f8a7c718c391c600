//! What every reader must do, and the ways in which people save a table.

use super::{File, archive, scaling, shots, state};
use crate::{circuit::Seed, study::export};
use proptest::prelude::*;

/// A table of comma-separated values with a header, saved in each way that must change nothing.
pub fn respellings(clean: &str) -> Vec<(&'static str, String)> {
    let (header, rows) = clean.split_once('\n').unwrap();
    let indexed: String = rows.lines().enumerate().map(|(index, row)| format!("{index},{row}\n")).collect();
    let everything = format!("\u{feff}Run 7 of Tuesday\n\n,{}\n{indexed}\n", header.to_uppercase());
    vec![
        ("semicolons", clean.replace(',', ";").replace('.', ",")),
        ("tabs", clean.replace(',', "\t")),
        ("spaces", clean.replace(',', "  ")),
        ("a byte-order mark", format!("\u{feff}{clean}")),
        ("CRLF", clean.replace('\n', "\r\n")),
        ("an upper-case header", format!("{}\n{rows}", header.to_uppercase())),
        ("a title", format!("Run 7, second attempt\n{clean}")),
        ("blank rows", clean.replace('\n', "\n\n,,\n")),
        ("an unnamed index", format!(",{header}\n{indexed}")),
        ("a named index", format!("index,{header}\n{indexed}")),
        ("quotes", clean.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect()),
        ("all at once", everything.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
    ]
}

/// Version 1 of NumPy's format.
pub fn npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}\n");
    [&b"\x93NUMPY\x01\x00"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes(), data].concat()
}

/// One small, sound file of each kind.
fn samples() -> Vec<File> {
    let archive = export::ensemble("study=entropy&L=2&T=1&p=1&circuits=1").unwrap();
    let described = archive::unpack(std::slice::from_ref(&archive)).unwrap();
    let mut files: Vec<File> = described[..3].iter().map(|file| (**file).clone()).collect();
    let counts = "HVDR".chars().flat_map(|a| "HVDR".chars().map(move |b| format!("{a}{b},25\n")));
    let bits = File::new("L2_T1_p1_c0_X.01", "011\n101\n000\n");
    files.extend([
        File::new("a.csv", "axis,label,t1_q0,t2_q1,count\nX,0,1,-1,4\nX,1,0,1,2\nZ,1,1,1,3\n"),
        File::new("a.b8", [1, 7, 5, 2]),
        File::new("a.json", r#"{"1 01": 3, "0 10": 4}"#),
        File::new("a.json", r#"["0x1", "0x6"]"#),
        File::new("a.npy", npy("|i1", "2, 2, 2", &[1, 0, 255, 1, 255, 0, 1, 1])),
        File::new("a.npy", npy("<f4", "4, 4", &[0; 64])),
        File::new("a.csv", "L,p,y,error\n8,0.1,0.5,0.01\n16,0.1,0.6,0.01\n"),
        File::new("a_L8.dat", "# p y\n0.1 0.5\n0.2 0.4\n"),
        File::new("a.txt", "[[.5 0 0 .5+0.j]\n [0 0 0 0]\n [0 0 0 0]\n [1/2 0 0 5e-1]]"),
        File::new("a.txt", "{{1/2, 0, 0, I/Sqrt[4]}, {0, 0, 0, 0}, {0, 0, 0, 0}, {-I/2, 0, 0, 5.*^-1}}"),
        File::new("a.csv", ",a,b,c,d\n0,1,0,0,0\n1,0,0,0,0\n2,0,0,0,0\n3,0,0,0,0\n"),
        File::new("a.csv", counts.collect::<String>()),
        File::new("a.csv", "1,0,0,5,1,0,1,1i\n".repeat(6)),
        File::new("a.zip", archive::pack(&mut [bits.clone()].into_iter()).unwrap()),
        bits,
    ]);
    files
}

/// Every reader, and what the studies go on to do with a state or with shots.
fn read_every_way(file: &File, companion: &File) {
    let answers = shots::Answers {
        format: Some(shots::Format::Qiskit),
        label: Some(shots::Label::Last),
        axis: Some(crate::shots::Axis::Z),
        bits: Some(2),
    };
    for (files, answers) in
        [(vec![file.clone()], answers), (vec![file.clone(), companion.clone()], Default::default())]
    {
        for recording in shots::gather(&files, answers).map_or(Vec::new(), |dataset| dataset.recordings) {
            let places =
                recording.spots.iter().map(|&[step, _]| crate::circuit::Place::site(step, 0)).collect();
            for set in recording.sets.iter().filter(|set| set.shots < 1e4) {
                set.split([1, 1], &places, &mut Seed(1).generator());
            }
        }
    }
    _ = scaling::read(std::slice::from_ref(file));
    match state::read(file) {
        Ok(state::Measured::Matrix(matrix)) => _ = matrix.assess(),
        Ok(state::Measured::Counts(counts)) => {
            _ = crate::tomography::Tomography::new(&counts).map(|counts| counts.fit())
        }
        Err(_) => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(300))]

    #[test]
    fn no_reader_panics_on_a_damaged_file(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, "[-0-9,;.eijI/\\[\\]{}()\"' \t\n#XHVqt_é−]{0,3}|9{19}|1e300"), 1..4),
        byte: u8,
    ) {
        let samples = samples();
        for sample in &samples {
            let (mut edited, mut struck) = (sample.clone(), sample.clone());
            for (index, removed, inserted) in &edits {
                let start = index.index(edited.bytes.len() + 1);
                edited.bytes.splice(start..edited.bytes.len().min(start + removed), inserted.bytes());
                struck.bytes[index.index(sample.bytes.len())] = byte;
            }
            let cut = File::new(&sample.name, &sample.bytes[..edits[0].0.index(sample.bytes.len())]);
            for file in [edited, struck, cut] {
                read_every_way(&file, samples.last().unwrap());
            }
        }
    }

    #[test]
    fn no_reader_panics_on_any_bytes(bytes: Vec<u8>, text: String, name in "a\\.(csv|01|b8|json|npy|zip|stim)") {
        read_every_way(&File::new(&name, bytes), &File::new(&text, "01\n10\n"));
        read_every_way(&File::new(&name, text.as_str()), &File::new(&text, "01\n10\n"));
    }
}

#[test]
fn notes_in_an_archive_are_not_data() {
    let files =
        ["README", "LICENSE.txt", "notes.MD", ".DS_Store", "data_L8.dat"].map(|name| File::new(name, "1"));
    let zip = [File::new("all.zip", archive::pack(&mut files.clone().into_iter()).unwrap())];
    assert!(archive::unpack(&zip).unwrap().iter().map(|file| &**file).eq(&files[4..]));
}

#[test]
fn an_archive_gives_back_its_files_or_says_that_it_is_damaged() {
    let files = [File::new("a.01", "01\n"), File::new("b.b8", [0, 255])];
    let mut zip = [File::new("all.zip", archive::pack(&mut files.clone().into_iter()).unwrap())];
    assert!(archive::unpack(&zip).unwrap().iter().map(|file| &**file).eq(&files));
    zip[0].bytes[35] ^= 1;
    assert!(archive::unpack(&zip).unwrap_err().message.contains("damaged"));
}
