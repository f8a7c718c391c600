//! A Clifford circuit with its label as one more measurement, made where the Bell pair would be.
//!
//! Nothing acts on the reference, so it may as well be measured at once. That leaves its partner in a random
//! eigenstate of the axis, which a device can prepare with no reference at all.

use crate::{
    circuit::{Axis, Brickwork, Circuit, Clifford, Generator, Instruction, Source, Start},
    shots::Shots,
    simulate::{Batch, Purifier, sample},
};

#[derive(Clone, Copy, Debug)]
pub struct Labelled {
    pub circuit: Brickwork,
    /// The only one along which the record tells anything of the label.
    pub axis: Axis,
    has_reference_qubit: bool,
}

impl Labelled {
    /// With the shots of `circuit` itself. Nothing if its reference stays mixed, so that it has no key.
    pub fn with_reference(circuit: Brickwork) -> Option<Self> {
        let axis = Purifier::default().purification(&circuit)?.axis;
        Some(Self { circuit, axis, has_reference_qubit: true })
    }

    /// On L qubits. The middle one is measured after an H, which is the label, and then turned onto the axis.
    pub fn without_reference(circuit: Brickwork) -> Option<Self> {
        Some(Self { has_reference_qubit: false, ..Self::with_reference(circuit)? })
    }

    /// The label's position among the measurements. Only that of step 0 can come before it.
    pub fn label_position(&self) -> usize {
        usize::from(self.circuit.start == Start::Scrambled)
    }

    /// The position among all measurements of a bit of the record.
    pub fn position(&self, measurement: usize) -> usize {
        measurement + usize::from(measurement >= self.label_position())
    }

    /// Every instruction, noise included, with no reference that a backend need know of.
    pub fn written(&self) -> Circuit {
        let (Brickwork { width, noise, .. }, mut operations) = (self.circuit, Vec::new());
        let mut add = |instruction: Instruction| {
            operations.push(instruction.into());
            if noise.readout > 0.0 && instruction.recorded().is_some() {
                operations.push(Instruction::Misread(noise.readout).into());
            }
        };
        Circuit::from(self.circuit).for_each(|instruction| match instruction {
            Instruction::PairReference(site) if self.has_reference_qubit => {
                add(Instruction::Clifford(Clifford::BELL, [width, site]));
                add(Instruction::Measure(&[(width, self.axis)]));
            }
            Instruction::PairReference(site) => {
                add(Instruction::Clifford(Clifford::H, [site; 2]));
                add(Instruction::Measure(&[(site, Axis::Z)]));
                if let Some(&turn) = [Clifford::H, Clifford::H_YZ].get(self.axis as usize) {
                    add(Instruction::Clifford(turn, [site; 2]));
                }
            }
            other => add(other),
        });
        Circuit::own(width + usize::from(self.has_reference_qubit), operations)
    }

    /// Shots with the circuit's noise, whose records leave out the label.
    pub fn sample(&self, count: usize, rng: &mut Generator) -> Shots {
        let all = sample(&self.written(), &[Batch::new(self.axis, count)], rng).remove(0).shots.records;
        let mut shots = Shots::zeros(self.axis, self.circuit.places().into(), count);
        shots.labels.copy_from_slice(all.column(self.label_position()));
        for measurement in 0..all.places().len() - 1 {
            shots.records.column_mut(measurement).copy_from_slice(all.column(self.position(measurement)));
        }
        shots
    }
}
