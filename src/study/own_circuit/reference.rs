//! Which qubit of a user's own circuit is the reference.

use crate::{
    circuit::{Circuit, Instruction, Operation},
    error::{Error, Result},
    formats::stim::{MOST_QUBITS, Program},
    settings::Setting,
};

pub const REFERENCE: Setting<u64> = Setting::integer(
    "reference",
    "Reference qubit",
    0,
    MOST_QUBITS as u64 - 1,
    "In a circuit of your own, the qubit whose state is followed. Automatic is the one that a comment names, as in \
     “Qubit 3 is the reference”, or else the highest that is never measured.",
);

/// The site that an instruction measures alone.
fn measured_site(instruction: Instruction) -> Option<usize> {
    match instruction {
        Instruction::Measure(&[(site, _)]) | Instruction::MeasureNegated(&[(site, _)]) => Some(site),
        _ => None,
    }
}

/// The highest qubit that is acted on and never measured, or else the highest of all.
fn unmeasured(program: &Program) -> usize {
    let mut is_measured = vec![None; program.sites];
    for instruction in program.operations.iter().map(Operation::instruction) {
        let measures = measured_site(instruction).is_some();
        instruction.sites().for_each(|site| is_measured[site] = is_measured[site].max(Some(measures)));
    }
    is_measured.iter().rposition(|&known| known == Some(false)).unwrap_or(program.sites - 1)
}

/// Takes out a measurement of the reference that stands alone after the last `TICK`, as in the lab's own exports.
/// Gives its chance of being misread.
fn take_readout(operations: &mut Vec<Operation>, reference: usize) -> Option<f64> {
    let start = operations.iter().rposition(Operation::ends_step)? + 1;
    let (last, chance) = match &operations[start..] {
        [last] => (last, 0.0),
        [last, Operation::Plain(Instruction::Misread(chance))] => (last, *chance),
        _ => return None,
    };
    let is_readout = matches!(last.instruction(), Instruction::Measure(&[(site, _)]) if site == reference);
    is_readout.then(|| operations.truncate(start)).map(|()| chance)
}

/// The circuit with its reference, which `chosen` may name. `notes` is told of each guess.
pub fn with_reference(mut program: Program, chosen: Option<u64>, notes: &mut Vec<String>) -> Result<Circuit> {
    let reference = match chosen.or(program.reference) {
        Some(qubit) if qubit < program.sites as u64 => qubit as usize,
        Some(qubit) => {
            let origin = if chosen.is_some() { "" } else { ", which a comment names" };
            let message = format!(
                "reference must be one of the circuit's qubits, 0 to {}, not {qubit}{origin}.",
                program.sites - 1
            );
            return Err(Error::in_setting(REFERENCE.name, message));
        }
        None => {
            let qubit = unmeasured(&program);
            notes.push(format!("Qubit {qubit} is taken as the reference. Set reference to follow another."));
            qubit
        }
    };
    let misread = take_readout(&mut program.operations, reference);
    if misread.is_some() {
        notes.push(format!(
            "The last measurement, of qubit {reference} alone, is taken as the reading of the reference: it is made \
             along X, Y and Z in turn, and gives each shot's label."
        ));
    }
    let mut measured =
        program.operations.iter().filter_map(|operation| measured_site(operation.instruction()));
    if measured.any(|site| site == reference) {
        notes.push(format!(
            "The circuit measures the reference itself, qubit {reference}, which makes it pure."
        ));
    }
    Ok(program.into_circuit().with_reference(reference, misread.unwrap_or(0.0)))
}
