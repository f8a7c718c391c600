//! Damages sound files at random. No reader may panic, hang or take memory out of all proportion.
//!
//! For a long run: `FUZZ_ROUNDS=10000000 FUZZ_SEED=2 cargo test --release --test readers fuzz -- --nocapture`.

use super::*;
use entlab::{
    circuit::{Generator, Seed},
    formats::archive,
    study::export,
};
use rand::{RngExt, seq::IndexedRandom};
use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    collections::BTreeSet,
};

/// No file here passes 30 KB. A damaged archive may claim up to the limit of 500 MB, which is reserved and not filled.
const MOST_BYTES: isize = 600_000_000;

/// Allocations stand in for time, which a test on a busy machine cannot measure.
const MOST_ALLOCATIONS: usize = 20_000_000;

thread_local! {
    /// The bytes held, their peak, and the number of allocations.
    static USE: Cell<(isize, isize, usize)> = const { Cell::new((0, 0, 0)) };
}

struct Counting;

// SAFETY: all requests go to the system's allocator as they are.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (held, peak, count) = USE.get();
        let held = held + layout.size() as isize;
        USE.set((held, peak.max(held), count + 1));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        let (held, peak, count) = USE.get();
        USE.set((held - layout.size() as isize, peak, count));
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const TOKENS: &str = ", ; \t \n \r \" ' [ ] { } ( ) : # = - + . e i j / 0 1 2 -1 00 11 0x 1e300 1e-300 nan 99999999999999999999 \
                      65536 é − ° \u{1f} \u{feff} X Y Z H V R HH XX IZ L p y L=8 L16 error label axis count counts time rate t1_q0 t0_q99999 \
                      circuit basis outcome alpha hwp1 qwp1 ket shots seed null True np.int64( tomo_input Sqrt[ Columns \
                      * ! rec[-1] rec[-3] X0 Y1 Z1 16383 \nREPEAT\t9{ \n} \nTICK \nM\t0 \nR\t1 \nCX \nMPP \nSPP \nMPAD \nE(.5) (0.1)";

fn mutate(file: &mut File, others: &[Vec<File>], rng: &mut Generator) {
    // Damage inside an archive gets past its checksums.
    if file.bytes.starts_with(b"PK") && rng.random_bool(0.9) {
        let Ok(mut members) = archive::members(file, &mut 0.0) else { return };
        if let Some(member) = rng.random_range(0..=members.len()).checked_sub(1) {
            mutate(&mut members[member], others, rng);
        }
        file.bytes = archive::pack(&mut members.into_iter()).unwrap_or_default();
        return;
    }
    let length = file.bytes.len();
    let limit = if rng.random_bool(0.4) { length.min(130) } else { length };
    let start = rng.random_range(0..=limit);
    let end = length.min(start + [0, 1, 1, 2, 5, 30][rng.random_range(0..6)]);
    let tokens: Vec<&str> = TOKENS.split(' ').chain([" "]).collect();
    let token = *tokens.choose(rng).unwrap();
    let piece = |bytes: &[u8], rng: &mut Generator| {
        let start = rng.random_range(0..=bytes.len());
        bytes[start..bytes.len().min(start + rng.random_range(0..80))].to_vec()
    };
    let new = match rng.random_range(0..12) {
        0 => return file.bytes.truncate(start),
        1 => return file.name = others.choose(rng).unwrap()[0].name.clone(),
        2 => {
            let old =
                String::from_utf8_lossy(&file.bytes[start..end.max(length.min(start + 1))]).into_owned();
            return file.bytes = String::from_utf8_lossy(&file.bytes).replacen(&old, token, 300).into();
        }
        3 => vec![rng.random(); end - start],
        4 => piece(&others.choose(rng).unwrap()[0].bytes, rng),
        5 => piece(&file.bytes, rng).repeat(rng.random_range(1..20)),
        6 => token.repeat(rng.random_range(1..300)).into(),
        _ => token.into(),
    };
    file.bytes.splice(start..end, new);
    file.bytes.truncate(30_000);
}

/// An input that is refused in a new way is kept to damage further, which leads the search into the readers' corners.
fn fuzz(study: &str, mut corpus: Vec<Vec<File>>, settings: &[&str]) {
    let variable =
        |name: &str, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (rounds, seed) = (variable("FUZZ_ROUNDS", 3_000), variable("FUZZ_SEED", 1));
    let (rng, mut outcomes) = (&mut Seed(seed).generator(), BTreeSet::new());
    for round in 0..rounds {
        let mut files = corpus.choose(rng).unwrap().clone();
        for _ in 0..rng.random_range(1..4) {
            let index = rng.random_range(0..files.len());
            mutate(&mut files[index], &corpus, rng);
        }
        let settings = format!("study={study}&{}", settings.choose(rng).unwrap());
        USE.set((0, 0, 0));
        let planned = std::panic::catch_unwind(|| {
            let experiment = Experiment::new(&settings, &files, Memory::DEFAULT)?;
            // Whatever the reader of circuits accepts must also run, and be written out again.
            if ["circuit", "entanglement"].contains(&study) && experiment.bytes(1) < 12e6 {
                pollster::block_on(experiment.run(&Pace::unattended())).unwrap();
                experiment.files().for_each(|file| drop(file.make()));
            }
            Result::Ok(experiment.preview())
        });
        let (_, peak, allocations) = USE.get();
        let Some(planned) = planned.ok().filter(|_| peak < MOST_BYTES && allocations < MOST_ALLOCATIONS)
        else {
            let shown: Vec<_> =
                files.iter().map(|file| (&file.name, file.bytes.escape_ascii().to_string())).collect();
            panic!("round {round}, {settings}, {peak} bytes in {allocations} allocations: {shown:?}");
        };
        let message = planned.map_or_else(|error| error.message, |_| settings);
        let words = message.split(['“', '”']).step_by(2).flat_map(str::split_whitespace);
        let kind: String =
            words.filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())).take(7).collect();
        if outcomes.insert(kind) && corpus.len() < 2_000 {
            corpus.push(files);
        }
        if (round + 1) % 20_000 == 0 {
            println!("{study}: {} inputs, {} kinds of outcome", round + 1, outcomes.len());
        }
    }
}

fn corpus(folder: &str, texts: &[&str]) -> Vec<Vec<File>> {
    let shorten = |mut file: File| {
        let end = file.bytes.iter().take(1_500).rposition(|&byte| byte == b'\n');
        file.bytes.truncate(
            end.filter(|_| file.name.ends_with(".csv") && !file.name.contains("utf16")).unwrap_or(usize::MAX),
        );
        vec![file]
    };
    let cases = case(folder).into_iter().filter(|file| file.bytes.len() < 20_000).map(shorten);
    cases.chain(texts.iter().map(|text| file("a_L8_Z.txt", text))).collect()
}

fn npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<File> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}\n");
    vec![File::new(
        "a_L8_Z.npy",
        [&b"\x93NUMPY\x01\x00"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes(), data].concat(),
    )]
}

#[test]
fn fuzz_shots() {
    let texts = [
        "011\n101\n000\n",
        r#"["0x1", "0x6"]"#,
        "Counter({(0, 1): 4, (1, 1): 5})",
        r#"{"results": [{"header": {"name": "a_X", "memory_slots": 3}, "data": {"counts": {"0x1": 4}}}, {"data": {"c": {"samples": ["0x1", "0x0"], "num_bits": 2}}}]}"#,
        r#"{"X": {"01": 3}, "Z": [[0, 1], [1, 1]], "L": 4}"#,
        "L,p,circuit,axis,label,m0,m1,count\n4,0.1,a,X,0,1,-1,4\n4,0.1,a,X,1,0,1,2\n",
    ];
    let mut corpus = corpus("shots", &texts);
    let ensemble = [export::ensemble("study=entropy&L=2&T=3&p=1&circuits=1").unwrap()];
    let shots = File::new("L2_T3_p1_c0_X.01", "0110110\n1011011\n0000001\n".repeat(30));
    corpus.extend(
        archive::unpack(&ensemble).unwrap()[..3]
            .iter()
            .map(|described| vec![(**described).clone(), shots.clone()]),
    );
    corpus.extend([
        vec![File::new("a.b8", [1, 7, 5, 2])],
        npy("|i1", "2, 2, 2", &[1, 0, 255, 1, 255, 0, 1, 1]),
        npy("|b1", "2, 3", &[1, 0, 1, 0, 0, 1]),
    ]);
    corpus.push([case("shots/charge_Q2.json"), case("shots/charge_Q3.json")].concat());
    let settings = [
        "",
        "",
        "label=last",
        "label=last&format=qiskit&bits=2",
        "label=first&format=01&label_axis=Z",
        "label=file",
        "L=4&window=cone&site=1",
        "columns=label:2,bits:1&format=01",
        "where=axis:X",
    ];
    fuzz("decode", corpus, &settings);
}

#[test]
fn fuzz_scaling_tables() {
    let texts = [
        "# p y\n0.1 0.5\n0.2 0.4\n",
        "L;p;seed;S\n8;0,1;1;4\n8;0,1;2;5\n",
        r#"[{"L": 8, "p": 0.1, "y": 1}, {"L": 9, "p": 0.1, "y": 2}]"#,
        "p,8,16,err_L8\n0.1,1,2,3\n",
    ];
    let mut corpus = corpus("scaling", &texts);
    corpus.extend([case("scaling/sample_size"), npy("|i1", "2, 3", &[1, 2, 3, 4, 5, 6])]);
    fuzz("collapse", corpus, &["", "", "where=r:0.1", "columns=y:3,error:none", "columns=L:1,p:2,unused:4"]);
}

#[test]
fn fuzz_states() {
    let texts = [
        "[[.5 0 0 .5+0.j]\n [0 0 0 0]\n [0 0 0 0]\n [1/2 0 0 5e-1]]",
        "{{1/2, 0, 0, I/Sqrt[4]}, {0, 0, 0, 0}, {0, 0, 0, 0}, {-I/2, 0, 0, 5.*^-1}}",
        ",HH,HV,VV,VH\nHH,1,0,0,0\nHV,0,0,0,0\nVV,0,0,0,0\nVH,0,0,0,0\n",
        ",H,V,D,R\nH,1,2,3,4\nV,1,2,3,4\nD,1,2,3,4\nR,1,2,3,4\n",
        "hwp1,qwp_first1,hwp2,qwp_first2,cc\n0,0,45,0,12\n22.5,45,0,0,7\n",
        "basis,outcome,counts\nXX,00,4\nXX,01,2\nXX,10,1\nXX,11,9\n",
        "{'IX':0,'IY':0,'IZ':0,'XI':0,'XX':1,'XY':0,'XZ':0,'YI':0,'YX':0,'YY':-1,'YZ':0,'ZI':0,'ZX':0,'ZY':0,'ZZ':0.9}",
        r#"{"counts": {"HH": 4, "HV": 2}, "time": {"HH": 1, "HV": 2}}"#,
        &"1,0,0,5,1,0,1,1i\n".repeat(6),
        &"1,0,0,0,0,5,6,7,8,1,0,1,1i\n".repeat(6),
    ];
    let mut corpus = corpus("states", &texts);
    corpus.extend([npy("<f4", "4, 4", &[0; 64]), npy("|i1", "2, 4, 4", &[1; 32])]);
    fuzz(
        "state",
        corpus,
        &[
            "",
            "",
            "",
            "columns=rate:C4,time:2,repeats:1",
            "columns=angle:1,angle:2",
            "columns=counts:3",
            "where=run:A",
        ],
    );
}

#[test]
fn fuzz_circuits() {
    let texts = [
        "QUBIT_COORDS(1, 2) 5\nRX 0 1\nMPP(0.1) !X0*Y1*Z2 Z0*Z0\nSPP_DAG X0*Y3\nDETECTOR(0) rec[-1]\nTICK\nMYY 0 !1\nXCZ 2 rec[-2]",
        "H[tag] 0\nREPEAT 3 {\nREPEAT 2 {\nISWAP 0 1\nMRY !0\nTICK\n}\nCY rec[-2] 1\n}\nMPAD 0 1\nTICK\nMX(0.2) 1",
        "E(0.2) X0 Z1\nELSE_CORRELATED_ERROR(1) Y2\nHERALDED_ERASE(0.5) 0\nPAULI_CHANNEL_1(0, .1, .2) 1\nDEPOLARIZE2(0.3) 0 2\nCZ 1 rec[-1]",
        "H 2\nCX 2 0 2 1\nTICK\nR 0\nTICK\nM 1\nCX rec[-1] 2",
    ];
    let examples = ["teleportation", "repetition"].map(circuits::example);
    let corpus = Vec::from_iter(
        texts.into_iter().chain(examples.iter().map(String::as_str)).map(|text| file("a.stim", text)),
    );
    let edits = "edits=t1_q0.none,t1_q1.X,t1_b0.YZ,t2_g0.CZ,t2_q0_2.Z,t1_g0.none";
    fuzz("circuit", corpus.clone(), &["shots=9", "shots=9&reference=1", &format!("shots=9&{edits}")]);
    fuzz("entanglement", corpus, &["times=3", &format!("times=3&{edits}")]);
}
