//! The files of the Kwiat group's tomography code. Their kets are read as they are written, so it does not matter that
//! its R is our L.

use super::{
    analysers::{Polarisation, orthogonal},
    expression::{Digits, evaluate, is_number},
    matrix::{TextRow, bracketed_rows},
};
use crate::{
    error::Result,
    formats::{
        File, Intake,
        intake::{json::Json, names::is_among, sheet::Sheet},
        text::{Line, joined, lines, plural, quoted},
    },
    two_qubit::Complex,
};

/// What says nothing of the counts, or is read from their shape.
const BOOKKEEPING: &str = "nqubits ndetectors n_qubits n_detectors_per_qubit n_measurements_per_qubit";

fn header() -> String {
    joined(["duration", "coincidences", "ket", "ket", "ket", "ket"])
}

fn row(time: f64, count: f64, kets: [Polarisation; 2]) -> String {
    let amplitudes = kets.as_flattened().iter().map(|value| format!("{}{:+}i", value.re, value.im));
    joined([time.to_string(), count.to_string()].into_iter().chain(amplitudes))
}

fn numbers(file: &File, (line, cells): &TextRow) -> Result<Vec<Complex>> {
    let number = |cell: &String| {
        evaluate(cell, &mut Digits::default())
            .ok_or_else(|| file.refuse_line(*line, format!("{} is not a finite number.", quoted(cell))))
    };
    cells.iter().map(number).collect()
}

/// Python statements, of which `tomo_input` holds the rows; or those rows alone, in brackets or for two detectors a
/// side. Nothing for any other text.
pub fn from_text(file: &File, text: &str, intake: &mut Intake) -> Result<Option<String>> {
    let mut statements: Vec<(String, String)> = Vec::new();
    for Line { number, text: line } in lines(text).filter(|_| text.contains("tomo_input")) {
        match line.split_once('=').filter(|_| !line.trim_start().starts_with('#') && statements.len() < 100) {
            Some((name, value)) => {
                let name = name.trim().trim_start_matches("conf").trim_matches(['[', ']', '\'', '"']);
                statements.push((name.to_lowercase(), "\n".repeat(number - 1) + value));
            }
            None => statements.last_mut().into_iter().for_each(|(_, value)| *value += &format!("\n{line}")),
        }
    }
    let mut take =
        |name: &str| statements.extract_if(.., |(own, _)| own == name).last().map(|(_, value)| value);
    let rows = match take("tomo_input") {
        Some(input) => bracketed_rows(file, &input)?,
        None => match rows_alone(file, text) {
            Some(rows) => rows,
            None => return Ok(None),
        },
    };
    let corrects_drift = take("dodriftcorrection")
        .is_none_or(|value| !is_among("0 no false", value.to_lowercase().trim().trim_matches(['\'', '"'])));
    let mut list = |name: &str, length: usize, is_wanted: bool| -> Result<Vec<f64>> {
        let Some(value) = is_wanted.then(|| take(name)).flatten() else { return Ok(vec![1.0; length]) };
        let lists =
            bracketed_rows(file, &value)?.iter().map(|row| numbers(file, row)).collect::<Result<Vec<_>>>()?;
        match lists.concat() {
            values if values.is_empty() => Ok(vec![1.0; length]),
            values if values.len() == length => Ok(values.iter().map(|value| value.re).collect()),
            values => Err(file
                .refuse(format!("its {name} has {}, where {length} belong.", plural(values.len(), "value")))),
        }
    };
    let has_four_pairs = rows.first().is_some_and(|(_, cells)| cells.len() == 13);
    let (intensities, efficiencies) =
        (list("intensity", rows.len(), corrects_drift)?, list("efficiency", 4, has_four_pairs)?);
    let mut table = header();
    for (cells, intensity) in rows.iter().zip(intensities) {
        let values = numbers(file, cells)?;
        let (time, counts, kets) = match values[..] {
            [time, _, _, ref counts @ .., a, b, c, d] if counts.len() == 1 && !has_four_pairs => {
                (time, counts, [[a, b], [c, d]])
            }
            [time, _, _, _, _, ref counts @ .., a, b, c, d] if counts.len() == 4 && has_four_pairs => {
                (time, counts, [[a, b], [c, d]])
            }
            _ => {
                let cause = format!(
                    "this row has {}. For two qubits, all rows have 8, or 13 with two detectors a side.",
                    plural(values.len(), "value")
                );
                return Err(file.refuse_line(cells.0, cause));
            }
        };
        for (pair, count) in counts.iter().enumerate() {
            let kets =
                [0, 1].map(
                    |qubit| if pair >> (1 - qubit) & 1 == 1 { orthogonal(kets[qubit]) } else { kets[qubit] },
                );
            table += &row(time.re * intensity * efficiencies[pair], count.re, kets);
        }
    }
    let unused = statements.iter().map(|(name, _)| name.as_str()).filter(|name| !is_among(BOOKKEEPING, name));
    intake.note(file, "it was read as a file of the Kwiat group's code, without its singles.");
    intake.note_unused(file, &unused.collect::<Vec<_>>());
    Ok(Some(table))
}

/// Plain rows of eight are a table like any other, whose columns the user can name.
fn rows_alone(file: &File, text: &str) -> Option<Vec<TextRow>> {
    let bracketed =
        bracketed_rows(file, text).ok().filter(|rows| rows.len() > 5 && [8, 13].contains(&rows[0].1.len()));
    bracketed.or_else(|| {
        let sheet = Sheet::new(file, text, &|_| false, &is_number)
            .ok()
            .filter(|sheet| sheet.width == 13 && sheet.header.is_empty())?;
        let rows = sheet
            .lines()
            .map(|line| (line.number, sheet.cells(line).into_iter().map(str::to_owned).collect()));
        sheet.lines().all(|line| sheet.cells(line).into_iter().all(is_number)).then(|| rows.collect())
    })
}

/// Nothing for JSON of any other kind.
pub fn from_json(file: &File, root: Json, intake: &mut Intake) -> Result<Option<String>> {
    let (Some(states), Some(data)) = (root.get("measurement_states"), root.get("data")) else {
        return Ok(None);
    };
    let amplitudes = |ket: Json| {
        ket.items()
            .map(|part| evaluate(&part.text(), &mut Digits::default()))
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    };
    let states: Vec<(_, Option<Polarisation>)> =
        states.entries().take(1_000).map(|(name, ket)| (name, amplitudes(ket))).collect();
    let mut unused: Vec<String> = root
        .entries()
        .map(|(name, _)| name.into_owned())
        .filter(|name| !is_among("measurement_states data", name))
        .collect();
    let mut table = header();
    for (index, entry) in data.items().enumerate() {
        let ket = |name: Json| states.iter().find(|(own, _)| *own == name.text())?.1;
        let kets = entry
            .get("basis")
            .and_then(|basis| basis.items().map(ket).collect::<Option<Vec<_>>>()?.try_into().ok());
        // The singles come first.
        let counts = entry.get("counts").filter(|counts| [1, 3].contains(&counts.items().count()));
        let optional = |name: &str| entry.get(name).map_or(Some(1.0), Json::number);
        let time = optional("integration_time")
            .zip(optional("relative_intensity"))
            .map(|(time, intensity)| time * intensity);
        let Some(((kets, count), time)) =
            kets.zip(counts.and_then(|counts| counts.items().last()?.number())).zip(time)
        else {
            let cause =
                "is not two of its measurement_states, with two singles, their coincidences and a time.";
            return Err(file.refuse(format!("entry {} of its data {cause}", index + 1)));
        };
        table += &row(time, count, kets);
        let is_read = |name: &str| is_among("basis counts integration_time relative_intensity", name);
        unused.extend(
            entry
                .entries()
                .filter(|(name, _)| index == 0 && !is_read(name))
                .map(|(name, _)| name.into_owned()),
        );
    }
    unused.retain(|name| !is_among(BOOKKEEPING, name));
    intake.note(file, "it was read as a file of the Kwiat group's code, without its singles.");
    intake.note_unused(file, &unused);
    Ok(Some(table))
}
