//! The circuits of an entropy study as a zip, to run elsewhere. The decode study reads what comes back.

use super::{ensemble::Cell, entropy, parse};
use crate::{
    circuit::{Circuit, GateSet},
    error::{Error, Result},
    formats::{File, MOST_BYTES, archive, circuit_files, layout},
    settings::{link, table::*},
};

/// About the bytes of all of a circuit's files.
fn bytes(circuit: &Circuit) -> f64 {
    let per_gate = if circuit.gates == GateSet::Haar { 3.0 * 460.0 } else { 3.0 * 100.0 };
    4_000.0
        + per_gate * circuit.gate_count()
        + 170.0 * circuit.expected_measurements()
        + 80.0 * circuit.depth as f64
}

/// `text` is a settings string or a link, of the entropy study.
pub fn ensemble(text: &str) -> Result<File> {
    let (definition, settings) = parse(text)?;
    if definition.name != entropy::DEFINITION.name {
        return Err(Error::in_setting(
            "study",
            "study must be entropy: an export holds the circuits of that study.",
        ));
    }
    let (cells, count) = (Cell::all(&settings, |_| settings.integer(&DEPTH)), settings.integer(&CIRCUITS));
    let size: f64 = cells.iter().map(|cell| count as f64 * bytes(&cell.template)).sum();
    // Half of what decode accepts, so that the archive can come back beside its shots.
    if size > MOST_BYTES / 2.0 {
        let (size, limit) = (size / 1e6, MOST_BYTES / 2e6);
        let message = format!(
            "The archive would hold {size:.0} MB; the limit is {limit} MB. Lower circuits, or export one L and p at a time."
        );
        return Err(Error::in_setting("circuits", message));
    }
    let digits = (count - 1).to_string().len();
    let named = |cell: &Cell, index: usize| {
        let circuit = cell.circuit(index as u64);
        (format!("L{}_T{}_p{}_c{index:0digits$}", circuit.width, circuit.depth, circuit.rate), circuit)
    };
    let circuits: Vec<_> =
        cells.iter().flat_map(|cell| (0..count).map(move |index| named(cell, index))).collect();
    let manifest = layout::manifest(&link::write(&settings.pairs()), &circuits);
    let files = circuits.iter().flat_map(|(name, circuit)| circuit_files(name, circuit, &[]));
    Ok(File::new("ensemble.zip", archive::pack(&mut [manifest].into_iter().chain(files))?))
}
