//! The fifteen Pauli expectation values, which fix a matrix.

use super::{
    Measured,
    analysers::paulis,
    counts::pair,
    expression::{Digits, evaluate},
    matrix::rounding,
    roles::{BASIS, COUNTS, ERROR, EXPECTATION, OUTCOME, SHOTS, by_qubit},
};
use crate::{
    error::Result,
    formats::intake::{Grounds, Table, listed},
    tomography::RoundedMatrix,
    two_qubit::{from_expectations, pauli_name},
};

/// How many standard errors each value may be off, all at once, without changing the verdict.
const STANDARD_ERRORS: f64 = 3.0;

pub fn read(table: &mut Table) -> Result<Measured> {
    if table.has(&COUNTS) && !table.has(&EXPECTATION) {
        let candidates = table.spare(|column| column.fits(&OUTCOME));
        return Err(table.ask_which(&OUTCOME, &candidates));
    }
    for index in
        (0..table.columns.len().min(1_000)).flat_map(|index| table.errors_of(index)).collect::<Vec<_>>()
    {
        table.give(index, &ERROR, Grounds::Name);
    }
    let (bases, value) = (by_qubit(table, &BASIS), table.require(&EXPECTATION)?);
    table.require_one_group(&bases, "the same operator")?;
    if !table.has(&SHOTS) {
        table.require_no_rival(&ERROR, |_| true)?;
    }
    let (error, shots, file) = (table.one(&ERROR)?, table.one(&SHOTS)?, table.sheet.file);
    let (mut values, mut digits, mut largest_error) = ([None; 16], Digits::default(), 0.0_f64);
    for row in table.rows() {
        let (line, cells) = row?;
        let [first, second] = pair(table, line, &cells, &bases, paulis, "operator: two of I, X, Y and Z")?;
        let expectation = table.number(line, &cells, value)?;
        if expectation.abs() > 1.1 || first + second == 0 && expectation != 1.0 {
            return Err(table.refuse_cell(
                line,
                &cells,
                value,
                "which is no expectation value of this operator. Counts need a column of outcomes.",
            ));
        }
        if values[4 * first + second].replace(expectation).is_some() {
            return Err(
                file.refuse_line(line.number, format!("{} is given twice.", pauli_name(4 * first + second)))
            );
        }
        evaluate(cells[value], &mut digits);
        let number =
            |column: Option<usize>| column.map(|index| table.number(line, &cells, index)).transpose();
        let own = number(error)?.or(number(shots)?.map(|shots| 1.0 / shots.max(1.0).sqrt()));
        largest_error = largest_error.max(own.unwrap_or(0.0).abs().min(1.0));
    }
    values[0] = Some(1.0);
    let missing = (0..16).filter(|&index| values[index].is_none()).map(pauli_name);
    if let missing @ [_, ..] = &missing.collect::<Vec<_>>()[..] {
        return Err(file.refuse(format!(
            "a state takes 15 expectation values, and it lacks {}. Give them, or the counts.",
            listed(missing)
        )));
    }
    if error.or(shots).is_none() {
        table.note("it gives no errors or shots, so the verdict allows for the digits written, and not for shot noise.");
    }
    let values = values.map(|value| value.unwrap_or(0.0));
    // The real or imaginary part of an entry is a quarter of the sum of at most three of them.
    let slack = 0.75
        * (values[1..].iter().map(|&value| rounding(value, digits)).fold(0.0, f64::max)
            + STANDARD_ERRORS * largest_error);
    Ok(Measured::Matrix(Box::new(RoundedMatrix::new(from_expectations(&values.into()), &|_| slack))))
}
