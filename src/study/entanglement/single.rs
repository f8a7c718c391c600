//! The entanglement of single circuits, in place of an ensemble's: a user's own, or random ones with edits.

use super::{
    EntanglementRow, ProfileRow,
    job::{Regions, Sums, outcomes, stem},
};
use crate::{
    circuit::{Circuit, Source},
    error::Result,
    formats::PlannedFile,
    pace::Pace,
    report::{Column, Estimate, Indexed, Mean, Report},
    simulate::trajectory,
    study::{
        Cost, Work,
        cost::CELL_BYTES,
        own_circuit::{Custom, unused_note},
        sweep::Job,
    },
};

/// Each circuit is one unit.
pub struct Singles {
    pub job: Regions,
    /// Without their edits.
    pub circuits: Vec<Circuit>,
    pub custom: Custom,
    pub notes: Vec<String>,
}

impl Singles {
    /// A user's own circuit has no zigzag to avoid, so all its steps are read if they may be.
    fn steps(&self, circuit: &Circuit) -> Vec<usize> {
        let depth = circuit.steps();
        if circuit.is_own() && depth <= self.job.times {
            (1..=depth).collect()
        } else {
            self.job.steps(depth)
        }
    }

    pub fn write(&self, tally: &Indexed<Sums>, report: &mut Report) {
        report.notes.extend(self.notes.iter().cloned());
        for (circuit, sums) in
            tally.iter().filter_map(|(index, sums)| Some((self.circuits.get(index)?, sums)))
        {
            let (width, rate) = (circuit.sites(), (!circuit.is_own()).then_some(circuit.outline.rate));
            // Only a Haar circuit's entropies depend on the outcomes, and one run does not tell by how much.
            let error = if circuit.is_clifford() { 0.0 } else { f64::NAN };
            let exact = |mean: &Mean| mean.estimate().map(|found| Estimate { error, ..found });
            for (t, at) in self.steps(circuit).into_iter().zip(&sums.by_time) {
                let [half, total] = [&at.half, &at.total].map(exact);
                let [mutual, tripartite] =
                    [&at.mutual, &at.tripartite].map(|mean| exact(mean).filter(|_| width >= 4));
                report.push(EntanglementRow { width, rate, t, circuits: 1, half, mutual, tripartite, total });
            }
            for (size, mean) in sums.profile.iter().enumerate() {
                report.push(ProfileRow { width, rate, size, entropy: exact(mean) });
            }
            if width < 4 {
                report.notes.push("I2 and I3 are left empty: four quarters need four qubits.".into());
            }
        }
    }
}

impl Work for Singles {
    type Tally = Indexed<Sums>;

    fn units(&self) -> u64 {
        self.circuits.len() as u64
    }

    fn cost(&self) -> Cost {
        let each = |circuit: &Circuit| {
            // The host could not count the tables of a user's own circuit before it was read.
            let cells = self.job.times * EntanglementRow::WIDTH + (circuit.sites() + 1) * ProfileRow::WIDTH;
            let shared_bytes = if circuit.is_own() { CELL_BYTES * cells as f64 } else { 0.0 };
            self.custom.cost(circuit, Cost { shared_bytes, ..self.job.cost(&circuit.size()) })
        };
        self.circuits.iter().map(each).sum()
    }

    async fn run_unit(&self, unit: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        let ((circuit, effect), mut sums) =
            (self.custom.edits.apply(&self.circuits[unit as usize]), Sums::default());
        unused_note(&circuit, &effect).into_iter().for_each(|note| pace.note(note));
        let mut state = trajectory(&circuit, outcomes(&circuit.outline));
        self.job.follow(&mut *state, &circuit.outline, &self.steps(&circuit), &mut sums, pace).await?;
        Ok(Indexed::one(unit as usize, sums))
    }

    fn files(&self) -> impl Iterator<Item = PlannedFile> {
        self.circuits.iter().flat_map(|circuit| {
            let name = if circuit.is_own() {
                "circuit0".into()
            } else {
                format!("{}_edited", stem(&circuit.outline))
            };
            self.job.files_of(&name, self.custom.edits.apply(circuit).0)
        })
    }
}
