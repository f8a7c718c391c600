//! Renames, reorders and adds columns at random. Each reader must give the clean table's result or ask, and once it has
//! been told the roles, give that result.

use super::*;
use entlab::{
    circuit::{Generator, Place, Seed},
    formats::{Choices, Intake, shots, state},
};
use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};

const TABLES: u64 = 400;

/// Names that mean nothing to the readers.
const JUNK: [&str; 12] =
    ["foo", "C4", "col_b", "Messwert", "q", "data", "ch1 (a.u.)", "w", "result", "val2", "xi", "Größe"];

#[derive(Clone)]
struct Column {
    role: &'static str,
    /// What people call it.
    names: &'static [&'static str],
    cells: Vec<String>,
}

fn column<T: ToString>(
    role: &'static str,
    names: &'static [&'static str],
    cells: impl Iterator<Item = T>,
) -> Column {
    Column { role, names, cells: cells.map(|cell| cell.to_string()).collect() }
}

fn extra(rows: usize, rng: &mut Generator) -> Column {
    let kind = rng.random_range(0..8);
    let cell = |row: usize| match kind {
        0 => (row + 1).to_string(),
        1 => rng.random_range(1..50_000).to_string(),
        2 => format!("{:.2}", rng.random_range(0.01..30.0)),
        3 => format!("{:.4}", rng.random_range(-1.0..1.0)),
        4 => "7".into(),
        5 => "A".into(),
        6 => ["ok", "redo", "fine"][row % 3].into(),
        _ => (100 + 10 * row).to_string(),
    };
    column("unused", &["temperature", "power", "note", "run", "id"], (0..rows).map(cell))
}

fn check<T: PartialEq + std::fmt::Debug>(clean: &[Column], read: impl Fn(&[File], &mut Intake) -> Result<T>) {
    let table = |columns: &[Column], names: &[String], separator: &str| {
        let row = |row: usize| {
            Vec::from_iter(columns.iter().map(|column| column.cells[row].as_str())).join(separator) + "\n"
        };
        file(
            "a.csv",
            names.join(separator) + "\n" + &(0..columns[0].cells.len()).map(row).collect::<String>(),
        )
    };
    let usual: Vec<String> = clean.iter().map(|column| column.names[0].into()).collect();
    let expected = read(&table(clean, &usual, ","), &mut Intake::default()).unwrap();
    let mut unasked = 0;
    for seed in 0..TABLES {
        let (rng, mut columns) = (&mut Seed(seed).generator(), clean.to_vec());
        for _ in 0..rng.random_range(0..3) {
            columns.push(extra(clean[0].cells.len(), rng));
        }
        columns.shuffle(rng);
        let mut names: Vec<String> = Vec::new();
        for column in &columns {
            // Without their names, places are lost for good.
            let pool = if column.role != "bit" && rng.random_bool(0.25) { &JUNK } else { column.names };
            let name = pool.choose(rng).unwrap().to_string();
            let name = if rng.random_bool(0.2) { name.to_uppercase() } else { name };
            names.push(if names.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
                format!("{name}_{}", "z".repeat(names.len()))
            } else {
                name
            });
        }
        let files = table(&columns, &names, [",", ";", "\t"].choose(rng).unwrap());
        let shown = format!("seed {seed}:\n{:.200}", String::from_utf8_lossy(&files[0].bytes));
        match read(&files, &mut Intake::default()) {
            Ok(found) => {
                assert!(found == expected, "{shown}\n{found:?}");
                unasked += 1;
            }
            Err(error) => assert!(error.setting.is_some(), "{shown}\n{error}"),
        }
        let roles =
            columns.iter().zip(&names).map(|(column, name)| (column.role.to_owned(), name.clone())).collect();
        let told = read(&files, &mut Intake::new(Choices { columns: roles, filters: Vec::new() }));
        assert!(told.as_ref() == Ok(&expected), "{shown}\n{told:?}");
    }
    // A reader that always asked would pass otherwise.
    assert!(unasked > TABLES / 10, "{unasked}");
}

#[test]
fn scaling_tables() {
    let rows = || (0..15_u32).map(|row| (8 << (row / 5), f64::from(10 + row % 5) / 50.0));
    let clean = [
        column("L", &["L", "N", "size", "$L$"], rows().map(|row| row.0)),
        column("p", &["p", "x", "rate", "$p$"], rows().map(|row| row.1)),
        column(
            "y",
            &["y", "entropy", "I3", "S (bits)"],
            rows().map(|(size, rate)| format!("{:.4}", 1.0 + (0.24 - rate) * f64::from(size) / 4.0)),
        ),
        column("error", &["error", "err", "SEM", "std"], rows().map(|_| 0.004)),
    ];
    check(&clean, |files, intake| entlab::formats::scaling::read(files, intake).map(|table| table.points));
}

#[test]
fn tomography_counts() {
    let clean = [
        column(
            "setting",
            &["setting", "basis", "projection"],
            (0..16).map(|row| [row / 4, row % 4].map(|letter| &"HVDR"[letter..=letter]).concat()),
        ),
        column("counts", &["coincidences", "counts", "N", "N_c"], (0..16).map(|row| 200 + row * 977 % 1_700)),
        column("time", &["duration", "time (s)", "T", "exposure"], (0..16).map(|row| 10 + row * 7 % 6)),
    ];
    check(&clean, |files, intake| match state::read(files, intake)?.1 {
        state::Measured::Counts(counts) => {
            Ok(Vec::from_iter(counts.iter().map(|count| (count.ket, count.count, count.exposure))))
        }
        state::Measured::Matrix(_) => Ok(Vec::new()),
    });
}

#[test]
fn shots() {
    let bit = |place: usize| (0..16).map(move |row| row >> place & 1);
    let clean = [
        column("axis", &["axis", "basis"], (0..16).map(|row| ["X", "Z"][row / 8])),
        column(
            "label",
            &["label", "ref", "outcome"],
            bit(0).zip(bit(2)).map(|(first, second)| first ^ second),
        ),
        column("bit", &["t1_q3", "t1q3"], bit(0)),
        column("bit", &["t1_q10"], bit(1)),
        column("bit", &["t2_q4"], bit(2)),
        column("count", &["count", "counts", "weight", "n"], (0..16).map(|row| 5 + row * 7 % 9)),
    ];
    check(&clean, |files, intake| {
        let recording = shots::gather(files, Default::default(), intake)?.recordings.remove(0);
        let places = vec![Place::site(0, 0); recording.spots.len()].into();
        let sets = recording
            .sets
            .iter()
            .map(|set| set.split([set.shots as usize, 0], &places, &mut Seed(1).generator()));
        Ok((recording.spots.clone(), Vec::from_iter(sets)))
    });
}
