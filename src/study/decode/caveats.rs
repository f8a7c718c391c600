//! What the decode study says beside its numbers: which decoder won, and what it could not see.

use super::{Decode, ScoreRow, fields::Method};
use crate::{
    error::Result,
    formats::{listed, plural, shots::Recording},
    learn::{Auto, Parity},
    report::Report,
};

/// In records up to this long, the search for a noisy key seldom misses one that the shots could confirm.
const FULLY_SEARCHED_BITS: usize = 24;

impl Decode {
    /// The report must hold its scores.
    pub(super) fn write_caveats(&self, recordings: &[Recording], report: &mut Report) -> Result<()> {
        let rows = report.rows::<ScoreRow>()?;
        let circuits: Vec<&[ScoreRow]> = rows.chunk_by(ScoreRow::is_of_circuit_before).collect();
        let bits = |recording: &Recording| recording.spots.len();
        let longest = recordings.iter().map(bits).max().unwrap_or(0);
        if self.method == Method::Auto && !circuits.is_empty() {
            report.notes.push(winners(&circuits, longest));
        }
        let mut note = |applies: &dyn Fn(&Recording) -> bool, text: &str| {
            let count = recordings.iter().filter(|recording| applies(recording)).count();
            let scope = if count < recordings.len() {
                format!(" This concerns {count} of {} circuits.", recordings.len())
            } else {
                String::new()
            };
            report.notes.extend((count > 0).then(|| format!("{text}{scope}")));
        };
        note(
            &|recording| recording.sets.len() < 3,
            "Fewer than three axes were given. The bound uses those, and holds, but misses what the others would reveal.",
        );
        note(
            &|recording| !recording.has_places,
            "The files name no places, so the whole record counts as one step, t = 1.",
        );
        note(
            &|recording| self.is_short_of_shots(recording),
            "There are few shots for a record of this length, so the decoder may miss what is there. The bound still holds.",
        );
        let lacks_key = |rows: &&[ScoreRow]| rows.iter().all(|row| row.key.is_none());
        if self.finds_keys() && longest > FULLY_SEARCHED_BITS && circuits.iter().any(lacks_key) {
            let lengths = recordings.iter().flat_map(|recording| {
                let length = |shots| Parity::longest_key_always_tried(bits(recording), self.shares(shots)[0]);
                recording.sets.iter().map(move |set| length(set.shots))
            });
            report.notes.push(format!(
                "Where it found no key, parity had tried every one of up to {}. A longer key that noise often flips \
                 may have been missed.",
                plural(lengths.min().unwrap_or(0), "bit")
            ));
        }
        let impossible = circuits.iter().filter(|rows| rows[0].accuracy.is_none());
        let names: Vec<&str> = impossible.map(|rows| rows[0].circuit.as_str()).collect();
        report.notes.extend((!names.is_empty()).then(|| {
            format!(
                "The shots of {} predict their labels better than any state of a qubit allows, so their scores and \
                 bounds are left empty. Check for repeated shots, for one file given as several axes, and for a record \
                 that holds the label.",
                listed(&names)
            )
        }));
        Ok(())
    }
}

/// What `auto` tried, and what did best on the whole record.
fn winners(circuits: &[&[ScoreRow]], longest_record: usize) -> String {
    let tried = match Auto::why_no_network(longest_record) {
        None => "decoder=auto tries parity, then linear and mlp unless a key explains every shot.".to_owned(),
        Some(cause) => format!(
            "decoder=auto tries parity, then linear unless a key explains every shot, but not mlp: {cause}."
        ),
    };
    let outcome = |decoder: Option<&str>| {
        let count = circuits.iter().filter(|rows| rows[0].decoder.as_deref() == decoder).count();
        let scope =
            if circuits.len() > 1 { format!(" for {}", plural(count, "circuit")) } else { String::new() };
        let result = decoder.map_or("none beat guessing".to_owned(), |decoder| format!("{decoder} won"));
        (count > 0).then(|| result + &scope)
    };
    let outcomes: Vec<String> =
        [Some("parity"), Some("linear"), Some("mlp"), None].into_iter().filter_map(outcome).collect();
    format!("{tried} On validation shots, {}.", outcomes.join(", "))
}
