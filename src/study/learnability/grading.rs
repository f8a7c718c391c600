//! Which circuits a decoder learns: what the studies that count circuits have in common.

use crate::{
    circuit::Circuit,
    error::Result,
    pace::Pace,
    report::{Report, Row, Tally},
    settings::{Setting, Settings, table::DECODER},
    study::{ensemble::require_noiseless_clifford, teaching::Teacher},
};

/// `decoder`, for a study that means nothing without one.
pub const REQUIRED_DECODER: Setting = Setting { words: DECODER.words.split_at(1).1, ..DECODER };

/// The teacher of such a study, which refuses Haar gates and noise.
pub fn required_teacher(decoder: &str, settings: &Settings, study: &str) -> Result<Teacher> {
    require_noiseless_clifford(settings, study)?;
    Ok(Teacher::named(decoder, settings)?.expect("none is not among the choices"))
}

/// For each of some circuits of one shape, whether it is learned at each of `depths`.
pub async fn grade(
    teacher: &Teacher,
    circuits: &[Circuit],
    depths: &[usize],
    shots: Option<usize>,
    tally: &mut Tally,
    pace: &Pace<'_>,
) -> Result<Vec<Vec<bool>>> {
    let mut grades = vec![vec![false; depths.len()]; circuits.len()];
    let Some(first) = circuits.first() else { return Ok(grades) };
    let batch = teacher.decoder.batch(teacher.size(first, depths.len(), shots));
    let mut lessons = (circuits.iter().enumerate())
        .filter_map(|(index, circuit)| Some((index, teacher.lesson(circuit, depths.to_vec(), shots)?)));
    loop {
        let (indices, lessons): (Vec<_>, Vec<_>) = lessons.by_ref().take(batch).unzip();
        if indices.is_empty() {
            return Ok(grades);
        }
        for (index, exam) in indices.into_iter().zip(teacher.teach(lessons, tally, pace).await?) {
            grades[index] = depths.iter().map(|&depth| exam.is_learned(depth)).collect();
        }
    }
}

/// Names a curve by those of `columns` that the report's settings vary, or else by the first.
pub fn curve_label(report: &Report, row: &Row, columns: &[&str]) -> String {
    let part = |column: &&str| match (*column, row[*column].as_str()) {
        (_, Some("full")) => "whole record".to_owned(),
        (_, Some("cone")) => "light cone".to_owned(),
        (_, Some(word)) => word.to_owned(),
        ("tp", None) => format!("t_p = {}", row["tp"]),
        (name, None) => format!("{name} = {}", row[name].as_f64().unwrap_or(0.0)),
    };
    let varies = |column: &&&str| report.settings.get(**column).is_some_and(Row::is_array);
    let parts: Vec<String> = columns.iter().filter(varies).map(part).collect();
    if parts.is_empty() { part(&columns[0]) } else { parts.join(", ") }
}
